"""Comparisons as they are written: chains, rounding, and the refusal of those that have two readings."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING

from exact.core.arithmetic import is_rational
from exact.core.gambles import Event
from exact.core.terms import Apply, Sort, Term, number
from exact.errors import InputError
from exact.language import comparisons, rules
from exact.language.evaluation import FAILURES, Source
from exact.language.rules import PARENTHESES, is_gamble_like, negation, operate
from exact.language.syntax import Node
from exact.numbers.rationals import power, shorten

if TYPE_CHECKING:
    from exact.language.scope import Scope

_DIRECTIONS = ({"<", "<=", "="}, {">", ">=", "="})


def comparison(scope: Scope, node: Node, *, is_statement: bool = False) -> Term:
    """A chain of comparisons. Gambles compare to an event, unless the chain stands as a statement."""
    signs, children = node.words, node.children
    if len(signs) == 1:
        return _link(scope, node, scope.term(children[0]), scope.term(children[1]), is_statement)
    if not any(set(signs) <= direction for direction in _DIRECTIONS):
        raise InputError(f"'{shorten(node.text)}' has two readings. Use parentheses, or join comparisons with 'and'")
    terms = [scope.term(child) for child in children]
    has_sum_inside = any(
        child.is_arithmetic and is_gamble_like(scope, x) for child, x in zip(children[1:-1], terms[1:])
    )
    if has_sum_inside and ("=" in signs or is_gamble_like(scope, terms[0])):
        raise InputError(f"'{shorten(node.text)}' has two readings. {PARENTHESES}, as in (X = 1) + (Y = 2)")
    links = node.links()
    chain = operate(
        scope, "and", *(_link(scope, each, terms[k], terms[k + 1], is_statement) for k, each in enumerate(links))
    )
    steps = [f"at step {k} of {len(links)}, {shorten(link.text, 100)}" for k, link in enumerate(links, 1)]
    return scope.file.values.quote(Source(chain, "", steps)) if chain.sort is Sort.TRUTH else chain


def _link(scope: Scope, node: Node, left: Term, right: Term, is_statement: bool) -> Term:
    [sign] = node.words
    if sign == "~":
        return _rounds_to(scope, node, left)
    if sign == "in":
        return _within(scope, node, left, right, node.text)
    if sign == "not in":
        return operate(scope, "not", _within(scope, node, left, right, " in ".join(x.text for x in node.children)))
    if sign == "implies":
        return _implies(scope, node, left, right, is_statement)
    if node.joined_by == "not" and not node.grouped and _has_complement(scope, left) and _has_complement(scope, right):
        first, second = (shorten(child.text, 30) for child in node.children)
        raise InputError(
            f"'not {first} {sign} {second}' has two readings. "
            f"Write (not {first}) {sign} {second}, or not ({first} {sign} {second})"
        )
    result = comparisons.compare(scope, sign, left, right, node.text)
    if result.sort is not Sort.EVENT:
        if sign == "=" and node.children[1].kind == "number" and left.sort is Sort.NUMBER and not scope.assuming:
            _hint_at_rounding(scope, result, node.children[1])
        return result
    are_outcomes = sign in ("=", "!=") and rules.is_outcome(left) and rules.is_outcome(right)
    if is_statement or are_outcomes:  # two outcomes are the same or not, wherever they stand
        return _as_statement(scope, node, result, (left, right))
    is_suspect = sign in ("=", "!=") and not _is_count(scope, node, left, right)
    if is_suspect and _is_empty(scope, result if sign == "=" else negation(result)):
        raise InputError(f"the two sides of '{shorten(node.text)}' are never equal. {PARENTHESES}")
    return result


def _has_complement(scope: Scope, term: Term) -> bool:
    """Whether the term is an event or a set of gambles."""
    if term.sort is Sort.SET:
        return all(each.sort in (Sort.EVENT, Sort.NUMBER) for each in rules.items(scope, term))
    return term.sort is Sort.EVENT or rules.overloads(scope, "not", term)


def _hint_at_rounding(scope: Scope, equation: Term, literal: Node) -> None:
    if "." in literal.text:
        hint = f"it does round to those digits, which is written ~ {shorten(literal.text)}"
        scope.file.values.source(equation).rounding = _half(literal), hint


def _is_count(scope: Scope, node: Node, left: Term, right: Term) -> bool:
    """Whether any arithmetic only works out a whole number, as in ``count(h) = n - k``."""
    sums = [term for child, term in zip(node.children, (left, right)) if child.is_arithmetic]
    values = [scope.value(term) if term.sort is Sort.NUMBER else None for term in sums]
    return all(is_rational(value) and value.denominator == 1 for value in values)


def _is_empty(scope: Scope, event: Term) -> bool:
    try:
        value = scope.value(event)
    except FAILURES:
        return False
    return isinstance(value, Event) and (type(value) is Event or not scope.file.process) and value.is_empty


def _as_statement(scope: Scope, node: Node, agreement: Term, sides: tuple[Term, ...]) -> Term:
    """A comparison as a statement: two gambles are the same or differ, or one event includes another."""
    [sign] = node.words
    sorts = (Sort.EVENT, Sort.SET, *((Sort.GAMBLE, Sort.LIST, Sort.TABLE) if sign in ("=", "!=") else ()))
    if sign in ("<", ">") or any(side.sort not in sorts or comparisons.has_variables(scope, side) for side in sides):
        written = shorten(node.text)
        if "gambles" in scope.file.arbitrary:
            raise InputError(f"'{written}' compares a gamble. For f >= g everywhere, write min(f - g) >= 0")
        raise InputError(
            f"'{written}' compares a gamble, so it has two readings. "
            f"Write everywhere({written}), or compare its lower(..) or upper(..)"
        )
    could_be_statements = all(side.sort is Sort.EVENT for side in sides)
    if could_be_statements and all(_is_statement(scope, child) for child in node.children):
        raise InputError(
            f"'{shorten(node.text)}' has two readings. Write everywhere(..) around each comparison to relate "
            "two statements, or around the whole to relate two events. For A != B, write somewhere(A != B)"
        )
    if sign != "!=":
        return rules.everywhere(scope, agreement, node.text)
    same = Apply("=", agreement.parts, Sort.EVENT)
    return negation(rules.everywhere(scope, same, " = ".join(child.text for child in node.children)))


def _is_statement(scope: Scope, node: Node) -> bool:
    """Whether a node that gives an event, as ``(f = g)`` or ``(A <= B and B <= C)`` does, could be a statement."""
    if not any(part.kind in ("compare", "call") for part in node.walk()):
        return False
    try:
        with scope.file.fresh_trail():
            found = scope.statement(node)
            return found.sort is Sort.TRUTH or comparisons.compares_events(found)
    except InputError:
        return False


def _implies(scope: Scope, node: Node, left: Term, right: Term, is_statement: bool) -> Term:
    if Sort.MODEL in (left.sort, right.sort):
        return operate(scope, "implies", left, right, text=node.text)
    if not all(child.grouped for child in node.children):
        raise InputError("between statements or events, write (S) implies (T), with each side in parentheses")
    if node.joined_by and not node.grouped:
        raise InputError(
            "'implies' beside 'and', 'or' or 'not' has two readings. Write (S and T) implies (U), "
            "or S and ((T) implies (U))"
        )
    if left.sort is right.sort is Sort.TRUTH:
        return Apply("implies", [left, right], Sort.TRUTH)
    result = operate(scope, "or", operate(scope, "not", left), right)
    return _as_statement(scope, node, result, ()) if is_statement and result.sort is Sort.EVENT else result


def _rounds_to(scope: Scope, node: Node, value: Term) -> Term:
    literal, sign = node.children[1], 1
    if literal.kind == "prefix" and literal.word != "not":
        literal, sign = literal.children[0], -1 if literal.word == "-" else 1
    if literal.kind != "number" or literal.grouped:
        raise InputError("'~' needs a decimal on its right, as in x ~ 0.33, since its digits say how to round")
    if scope.assuming:
        raise InputError("'~' could assess a point or an interval. Write =, or a <= P(f) <= b")
    ends = [number(sign * literal.number + way * _half(literal)) for way in (-1, 1)]
    return comparisons.inside(scope, value, comparisons.as_interval(scope, Apply("list", ends, Sort.LIST)), node.text)


def _half(literal: Node) -> Fraction:
    """Half a unit in the last digit of a number."""
    written = literal.text.strip("() ").replace("−", "-")
    exponent = int(Decimal(written.rstrip("%")).as_tuple().exponent)
    return power(Fraction(10), exponent - 2 * written.endswith("%")) / 2


def _within(scope: Scope, node: Node, item: Term, collection: Term, text: str) -> Term:
    if not comparisons.is_interval(scope, collection, shorten(node.children[1].text)):
        return comparisons.within(scope, item, collection, text)
    inside = comparisons.inside(scope, item, comparisons.as_interval(scope, collection), text)
    if collection.sort is Sort.TUPLE and inside.sort is Sort.EVENT and _is_empty(scope, inside):
        raise InputError(f"'{shorten(text)}' is empty, since (a, b) is an open interval. A set is {{a, b}}")
    return inside

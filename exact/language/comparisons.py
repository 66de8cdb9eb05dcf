"""Comparisons: chains, rounding, membership, and the refusal of those that have two readings."""

from __future__ import annotations

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from math import floor
from typing import TYPE_CHECKING, Any

from exact.core.answers import Bounds
from exact.core.gambles import Event, Gamble
from exact.core.tables import label
from exact.errors import InputError
from exact.language.operators import PARENTHESES, is_gamble_like, joined, operate
from exact.language.syntax import Node
from exact.language.truths import Truth, derived, negation
from exact.language.values import Builder, Family, Infinity, Interval, Members, Span, Variable, is_number
from exact.models.desirability import GambleSet
from exact.numbers.rationals import power, shorten

if TYPE_CHECKING:
    from exact.language.scope import Scope

DIRECTIONS = ({"<", "<=", "="}, {">", ">=", "="})


def comparison(scope: Scope, node: Node, *, is_statement: bool = False) -> Any:
    """A chain of comparisons. Gambles compare to an event, unless the chain stands as a statement."""
    signs, children = node.value, node.children
    if len(signs) == 1:
        return _link(scope, node, scope.traced(children[0]), scope.traced(children[1]), is_statement)
    if not any(set(signs) <= direction for direction in DIRECTIONS):
        raise InputError(f"'{shorten(node.text)}' has two readings. Use parentheses, or join comparisons with 'and'")
    values = [scope.traced(child) for child in children]
    inner = zip(children[1:-1], values[1:])
    if ("=" in signs or varies(scope, values[0])) and any(is_arithmetic(c) and varies(scope, v) for c, v in inner):
        raise InputError(f"'{shorten(node.text)}' has two readings. {PARENTHESES}, as in (X = 1) + (Y = 2)")
    parts = enumerate(links(node))
    return joined(scope, "and", [_link(scope, link, values[k], values[k + 1], is_statement) for k, link in parts])


def varies(scope: Scope, value: Any) -> bool:
    """Whether the value depends on the outcome. A topic's own gambles have a method ``compare``."""
    return not is_number(value) and (is_gamble_like(scope, value) or hasattr(type(value), "compare"))


def links(node: Node) -> list[Node]:
    return [node.with_parts((sign,), node.children[start : start + 2]) for start, sign in enumerate(node.value)]


def is_arithmetic(node: Node) -> bool:
    return node.kind == "chain" and not node.grouped and node.value[0] in "+-*/^"


def _link(scope: Scope, node: Node, left: Any, right: Any, is_statement: bool) -> Any:
    [sign] = node.value
    if sign == "~":
        return _rounds_to(scope, node, left)
    if sign == "in":
        return _within(scope, node, left, right)
    if sign == "not in":
        positive = node.with_parts(("in",), node.children)
        positive.source = " in ".join(child.text for child in node.children)
        positive.start_pos, positive.end_pos = 0, len(positive.source)
        return operate(scope, "not", (_within(scope, positive, left, right),))
    if sign == "implies":
        return _implies(scope, node, left, right, is_statement)
    if node.joined_by == "not" and not node.grouped and _has_complement(left) and _has_complement(right):
        first, second = (shorten(child.text, 30) for child in node.children)
        raise InputError(
            f"'not {first} {sign} {second}' has two readings. "
            f"Write (not {first}) {sign} {second}, or not ({first} {sign} {second})"
        )
    result = operate(scope, sign, (left, right), node)
    if not isinstance(result, Event):
        return _with_rounding_hint(result, node, left) if sign == "=" else result
    if is_statement:
        return _as_wholes(scope, node, result, (left, right))
    if sign in ("=", "!=") and not _is_count(node, left, right) and (result if sign == "=" else ~result).is_empty:
        raise InputError(f"the two sides of '{shorten(node.text)}' are never equal. {PARENTHESES}")
    return result


def _has_complement(value: Any) -> bool:
    """Whether the value is an event or a set of gambles."""
    if isinstance(value, Members):
        return all(isinstance(item, Event) or is_number(item) for item in value)
    return isinstance(value, Event | Builder | GambleSet)


def _with_rounding_hint(result: Any, node: Node, value: Any) -> Any:
    literal = node.children[1]
    is_miss = isinstance(result, Truth) and result.holds is False and is_number(value)
    if is_miss and literal.kind == "number" and "." in literal.text and abs(value - literal.value) <= _half(literal):
        return replace(result, note=f"it does round to those digits, which is written ~ {shorten(literal.text)}")
    return result


def _is_count(node: Node, left: Any, right: Any) -> bool:
    """Whether any arithmetic only works out a whole number, as in ``count(h) = n - k``."""
    sides = zip(node.children, (left, right))
    return all(is_number(value) and value.denominator == 1 for child, value in sides if is_arithmetic(child))


def _as_wholes(scope: Scope, node: Node, agreement: Event, sides: tuple[Any, ...]) -> Truth:
    """A comparison as a statement: two gambles are the same or differ, or one event includes another."""
    [sign] = node.value
    kinds = Gamble | Members | list if sign in ("=", "!=") else Event | Members
    if sign in ("<", ">") or not all(isinstance(side, kinds) and not has_variables(side) for side in sides):
        written = shorten(node.text)
        raise InputError(
            f"'{written}' compares a gamble, so it has two readings. "
            f"Write everywhere({written}), or compare its lower(..) or upper(..)"
        )
    if all(_is_statement(scope, child) for child in node.children):
        raise InputError(
            f"'{shorten(node.text)}' has two readings. Write everywhere(..) around each side to relate two statements, "
            "or around the whole to relate two events"
        )
    if sign == "!=":
        return negation(everywhere(scope, ~agreement, " = ".join(child.text for child in node.children)))
    return everywhere(scope, agreement, node.text)


def _is_statement(scope: Scope, node: Node) -> bool:
    """Whether a comparison that gives an event, as ``(f = g)`` does, could also stand as a statement."""
    try:
        with scope.file.fresh_trail():
            return node.kind == "compare" and isinstance(scope.statement(node), Truth)
    except InputError:
        return False


def everywhere(scope: Scope, event: Event, text: str = "") -> Truth:
    """Whether an event is sure."""
    scope.file.use_outcomes()
    missed = (~event).vector.support()
    scope.file.trail.needs_outcomes |= bool(missed)
    note = f"not at the outcome {label(event.space.outcome(missed[0]))}" if missed else ""
    return Truth(not missed, text=text, note=note)


def _implies(scope: Scope, node: Node, left: Any, right: Any, is_statement: bool) -> Any:
    if hasattr(left, "lower") or hasattr(right, "lower"):  # models
        return operate(scope, "implies", (left, right), node)
    if not all(child.grouped for child in node.children):
        raise InputError("between statements or events, write (S) implies (T), with each side in parentheses")
    if node.joined_by and not node.grouped:
        raise InputError(
            "'implies' beside 'and', 'or' or 'not' has two readings. Write (S and T) implies (U), "
            "or S and ((T) implies (U))"
        )
    if not isinstance(left, Truth) and not is_gamble_like(scope, left):
        return operate(scope, "implies", (left, right), node)
    result = operate(scope, "or", (operate(scope, "not", (left,)), right))
    return _as_wholes(scope, node, result, ()) if is_statement and isinstance(result, Event) else result


def _rounds_to(scope: Scope, node: Node, value: Any) -> Any:
    literal, sign = node.children[1], 1
    if literal.kind == "prefix" and literal.value != "not":
        literal, sign = literal.children[0], -1 if literal.value == "-" else 1
    if literal.kind != "number" or literal.grouped:
        raise InputError("'~' needs a decimal on its right, as in x ~ 0.33, since its digits say how to round")
    if scope.assuming:
        raise InputError("'~' could assess a point or an interval. Write =, or a <= P(f) <= b")
    half = _half(literal)
    return _inside(scope, node, value, Interval(sign * literal.value - half, sign * literal.value + half))


def _half(literal: Node) -> Fraction:
    """Half a unit in the last digit of a number."""
    written = literal.text.strip("() ").replace("−", "-")
    exponent = int(Decimal(written.rstrip("%")).as_tuple().exponent)
    return power(Fraction(10), exponent - 2 * written.endswith("%")) / 2


def _inside(scope: Scope, node: Node, value: Any, interval: Interval) -> Any:
    ends = [
        (">=" if interval.low_closed else ">", interval.low),
        ("<=" if interval.high_closed else "<", interval.high),
    ]
    return joined(scope, "and", [operate(scope, sign, (value, end), node) for sign, end in ends if end is not None])


def _within(scope: Scope, node: Node, item: Any, collection: Any) -> Any:
    is_gamble = is_gamble_like(scope, item) and not isinstance(item, Event | Members | list)
    if isinstance(collection, Interval) or _is_interval(scope, node, collection):
        inside = _inside(scope, node, item, scope.interval(collection))
        if type(collection) is tuple and getattr(inside, "is_empty", False):
            raise InputError(f"'{shorten(node.text)}' is empty, since (a, b) is an open interval. A set is {{a, b}}")
        return inside
    if varies(scope, item) and not is_gamble_like(scope, item):
        return operate(scope, "in", (item, collection), node)
    if isinstance(collection, Span):
        numbers = scope.gamble(item) if is_gamble else item
        if isinstance(numbers, Gamble) and numbers.vector.denominator != 1:
            raise InputError(f"{collection} has whole numbers only. For all numbers between its ends, write [a, b]")
        inside = _inside(scope, node, numbers, Interval(collection.first, collection.last))
        if is_gamble:
            return inside
        return joined(
            scope,
            "and",
            [inside, operate(scope, "=", (derived(floor(scope.number(item)), "floor", (item,)), item), node)],
        )
    if isinstance(collection, Event):
        return Truth(scope.outcome(item) in collection, text=node.text)
    if type(collection) not in (list, tuple, Members, Family):
        return operate(scope, "in", (item, collection), node)
    members, is_joint = scope.items(collection), not is_gamble and has_variables(item)
    if is_gamble and not members:
        return scope.world.compare("!=", item, item)
    if (is_gamble and not any(isinstance(member, Gamble) for member in members)) or (members and is_joint):
        return joined(scope, "or", [operate(scope, "=", (item, member), node) for member in members])
    found = joined(scope, "or", [equal(scope, item, member) for member in members])
    return replace(found, text=node.text) if isinstance(found, Truth) else found


def _is_interval(scope: Scope, node: Node, ends: Any) -> bool:
    """Whether what follows ``in`` is an interval. Two numbers are one only if they are written as one."""
    if type(ends) not in (list, tuple) or len(ends) != 2 or not any(map(_is_end, ends)):
        return False
    written = node.children[1]
    if written.kind == "name" and (binding := scope.binding(written.value)):
        written = binding.node or written
    if written.kind in ("list", "tuple") and all(end.kind not in ("for", "range") for end in written.children):
        return not any(isinstance(end, str) for end in ends)
    raise InputError(
        f"{shorten(node.children[1].text)} has two items, so 'in' has two readings. For such a list L, "
        "write [L[1], L[2]] for the interval, or {x for x in L} for the set"
    )


def has_variables(value: Any) -> bool:
    """Whether the value is a variable, a run such as ``X[1..3]``, or a list that holds one."""
    if type(value) in (list, tuple):
        return any(map(has_variables, value))
    return isinstance(value, Variable) or hasattr(value, "numbered")


def _is_end(value: Any) -> bool:
    """Whether the value is a number of any kind: also a formula, bounds, or a closed form, which has a ``ball``."""
    kind = type(value)
    if isinstance(value, Gamble):
        return False
    return (
        is_number(value)
        or isinstance(value, Infinity | Bounds)
        or hasattr(value, "free_symbols")
        or hasattr(kind, "ball")
    )


def equal(scope: Scope, left: Any, right: Any) -> Any:
    """The statement that two values are the same, gambles being the same if they agree everywhere."""
    if has_variables(left) or has_variables(right):
        raise InputError("a variable has no single value to compare")
    result = operate(scope, "=", (left, right))
    return everywhere(scope, result) if isinstance(result, Event) else result

"""Loops, which are unrolled while a line is resolved."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from exact.core.arithmetic import is_rational
from exact.core.printing import spelled
from exact.core.progress import track
from exact.core.tables import label
from exact.core.terms import Apply, Constant, Role, Sort, Symbol, Term, free_symbols
from exact.errors import InputError
from exact.language import rules
from exact.language.comparisons import members
from exact.language.evaluation import FAILURES, Source
from exact.language.operations import MIRRORED
from exact.language.syntax import Node
from exact.numbers.rationals import shorten

if TYPE_CHECKING:
    from exact.language.scope import Scope

_FEW_TURNS = 100


def instances(scope: Scope, clauses: Sequence[Node], *, may_repeat: bool = False) -> Iterator[Scope]:
    """A scope for each turn of nested loops that passes the filters.

    Where a turn that comes twice changes nothing, the members of a set ``may_repeat``.
    """
    if not clauses:
        yield scope
    elif clauses[0].kind == "filter":
        [condition], asking = clauses[0].children, scope.asking()
        needed = scope.file.trail.needs_outcomes
        passes = asking.decided(asking.statement(condition), condition.text)
        tells_names_apart = condition.kind == "compare" and all(side.kind == "name" for side in condition.children)
        if may_repeat or tells_names_apart:  # it picks instances of a law, and gives no value that a law could use
            scope.file.trail.needs_outcomes = needed
        if passes:
            yield from instances(scope, clauses[1:], may_repeat=may_repeat)
    else:
        yield from _turns(scope, clauses, _collection(scope, clauses[0]), may_repeat)


def unrolled(scope: Scope, node: Node) -> Iterator[tuple[Scope, Node]]:
    """What stands inside any loops of a node, with the scope of each turn."""
    if node.kind != "for":
        yield scope, node
        return
    for inner in instances(scope, node.children[1:], may_repeat=True):
        yield from unrolled(inner, node.children[0])


def _collection(scope: Scope, loop: Node) -> Term:
    [node], parameters = loop.children, scope.file.parameters
    for name in set(loop.words).intersection(parameters.symbols if parameters else ()):
        raise InputError(
            f"a loop cannot set the parameter {name}. For some of its values, write ({name} < 1) implies (S). "
            "For a new name, choose another"
        )
    collection = scope.asking().term(node)
    is_pair = node.kind in ("list", "tuple") and len(node.children) == 2
    if is_pair and all(each.sort is Sort.NUMBER for each in collection.parts):
        first, last = (shorten(child.text) for child in node.children)
        raise InputError(
            f"a loop over {shorten(node.text)} has two readings. Write {{{first}, {last}}} or {first}..{last}"
        )
    return collection


def _turns(scope: Scope, clauses: Sequence[Node], collection: Term, may_repeat: bool) -> Iterator[Scope]:
    names, found = clauses[0].words, members(scope, collection, may_repeat=may_repeat)
    repeats = scope.repeated(len(found))
    opening = f"{scope.where}{', ' * bool(scope.where)}{', '.join(names)} = "
    for item in track(found, "Unrolling a loop", len(found)):
        parts = [item] if len(names) == 1 else rules.items(scope, item)
        if len(parts) != len(names):
            raise InputError(f"the loop has {len(names)} names, but an item has {len(parts)} parts")
        inner = scope.inner(dict(zip(names, parts)))
        inner.where, inner.repeats = opening + shorten(_spelled(scope, item)), repeats
        yield from instances(inner, clauses[1:], may_repeat=may_repeat)


def _spelled(scope: Scope, item: Term, *, is_part: bool = False) -> str:
    """An item as it was written, or by its value if a word made it."""
    if isinstance(item, Apply) and item.operator in ("list", "each", "tuple"):
        return ", ".join(_spelled(scope, part, is_part=True) for part in item.parts).join(
            "[]" if item.sort is Sort.LIST else "()"
        )
    if is_part and item.sort is Sort.NUMBER and not scope.file.parameters and scope.subject is None:
        return label(scope.value(item))
    if isinstance(item, Constant) or (isinstance(item, Apply) and item.operator == "[]"):
        value = scope.value(item)
        return label(value if item.sort is Sort.NUMBER else str(value).partition("\n")[0])
    return label(spelled(item))


def require_turns(scope: Scope, count: int, consequence: str) -> None:
    """Refuse a loop with no turn, unless a loop or a call around it may give it some at another time."""
    if not count and not scope.where and not scope.calls:
        raise InputError(f"the loop is empty, so {consequence}")


def for_all(scope: Scope, node: Node) -> Term:
    """The statement that every instance is true."""
    return _for_all(scope, node.children[0], node.children[1:], _collection(scope, node.children[1]))


def _for_all(scope: Scope, body: Node, clauses: Sequence[Node], collection: Term) -> Term:
    is_plain = collection.sort is Sort.RANGE and len(clauses) == len(clauses[0].words) == 1
    if is_plain and (size := scope.span(collection).size):
        has_average = any(node.kind == "attribute" and node.word.casefold() == "average" for node in body.walk())
        if has_average and body.kind == "chain" and body.words[0] == "and":
            return rules.operate(scope, "and", *(_for_all(scope, part, clauses, collection) for part in body.children))
        if (has_average or size > _FEW_TURNS) and (found := _at_every_index(scope, body, clauses[0], collection)):
            return found
    turns = _turns(scope, clauses, collection, may_repeat=True)
    return conjunction(scope, [(inner, inner.statement(body)) for inner in turns], body)


def _at_every_index(scope: Scope, body: Node, loop: Node, span: Term) -> Term | None:
    """Bounds on ``s.average(f, n)`` for all ``n`` of a range, as questions about the whole range."""
    index = Symbol(loop.words[0], Sort.NUMBER, Role.BOUND)
    try:
        with scope.file.fresh_trail() as trail:
            term = scope.inner({index.name: index}).statement(body)
    except (InputError, *FAILURES):  # the shape of the term rests on the index, so each turn is resolved on its own
        return None
    bounds = [_bound_on_average(part, index) for part in _conjuncts(term)]
    found = [bound for bound in bounds if bound is not None and is_rational(scope.value(bound[2]))]
    if not found or len(found) < len(bounds):
        return None
    scope.file.trail.include(trail)
    questions = ((*average.parts[:2], Constant(sign, Sort.LABEL), end, span) for average, sign, end in found)
    return rules.operate(scope, "and", *(rules.call(scope, "<stays>", *each, text=body.text) for each in questions))


def _conjuncts(term: Term) -> list[Term]:
    if rules.operator_of(term) != "and":
        return [term.bare]
    return [conjunct for part in term.bare.parts for conjunct in _conjuncts(part)]


def _bound_on_average(term: Term, index: Symbol) -> tuple[Term, str, Term] | None:
    if (sign := rules.operator_of(term)) not in MIRRORED or sign == "!=":
        return None
    for average, way, end in (
        (term.parts[0].bare, sign, term.parts[1]),
        (term.parts[1].bare, MIRRORED[sign], term.parts[0]),
    ):
        is_average = rules.operator_of(average) == "average" and len(average.parts) == 3 and average.parts[2] is index
        if is_average and not any(index in free_symbols(part) for part in (*average.parts[:2], end)):
            return average, way, end
    return None


def conjunction(scope: Scope, turns: Sequence[tuple[Scope, Term]], body: Node) -> Term:
    """The statement that the statement of each turn is true."""
    require_turns(scope, len(turns), "this would hold whatever it said")
    parts = [rules.require_statement(inner, part, body.text) for inner, part in turns]
    places = [f"at {inner.turn_within(scope)}" for inner, _ in turns]
    return scope.file.values.quote(Source(Apply("all", parts, Sort.TRUTH), "", places))

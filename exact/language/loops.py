"""Loops, which are unrolled while a line is resolved."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from exact.core.arithmetic import is_rational
from exact.core.gambles import Event
from exact.core.parameters.discrete import is_discrete
from exact.core.parameters.formulas import Formula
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
_MOST_ITEMS = 10_000


class _Items:
    """The items of nested loops. An inner loop makes its own anew each time, and equal ones get one term."""

    def __init__(self) -> None:
        self._met: dict[object, tuple[Term, str]] = {}

    def spelled(self, scope: Scope, item: Term) -> tuple[Term, str]:
        """The term that stands for an item, and how a report names it."""
        if type(item) is not Constant or type(item.value) not in (int, Event) or len(self._met) > _MOST_ITEMS:
            return item, shorten(_spelled(scope, item))
        if (found := self._met.get(key := (type(item.value), item.sort, item.value))) is None:
            found = self._met[key] = item, shorten(_spelled(scope, item))
        return found


def instances(
    scope: Scope, clauses: Sequence[Node], *, may_repeat: bool = False, items: _Items | None = None
) -> Iterator[Scope]:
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
            yield from instances(scope, clauses[1:], may_repeat=may_repeat, items=items)
    else:
        yield from _turns(scope, clauses, _collection(scope, clauses[0]), may_repeat, items or _Items())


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


def _turns(scope: Scope, clauses: Sequence[Node], collection: Term, may_repeat: bool, items: _Items) -> Iterator[Scope]:
    names, found = clauses[0].words, members(scope, collection, may_repeat=may_repeat)
    repeats = scope.repeated(len(found))
    opening = f"{scope.where}{', ' if scope.where else ''}{', '.join(names)} = "
    for member in track(found, "Unrolling a loop", len(found)):
        item, words = items.spelled(scope, member)
        parts = [item] if len(names) == 1 else rules.items(scope, item)
        if len(parts) != len(names):
            raise InputError(f"the loop has {len(names)} names, but an item has {len(parts)} parts")
        inner = scope.inner(dict(zip(names, parts)))
        inner.where, inner.repeats = opening + words, repeats
        yield from instances(inner, clauses[1:], may_repeat=may_repeat, items=items)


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


class SharedCalls:
    """The calls in a body that leave out a variable of its loops, as ``lower(A)`` does in a law about ``A`` and ``B``.

    Turns that agree on the variables that such a call names have one term for it, which is evaluated and stated once.
    """

    def __init__(self, scope: Scope, clauses: Sequence[Node], body: Node) -> None:
        self._body, self._trail, self._values = body, scope.file.trail, scope.file.values
        self._terms: dict[tuple[object, ...], tuple[Term, object]] = {}
        variables = {name for clause in clauses for name in clause.words}
        # With arbitrary events a verdict rests on what each single turn has met, so those turns stay apart.
        calls = (node for node in body.walk() if node.kind == "call" and not scope.file.arbitrary)
        named = ((node, [name for name in variables if node.mentions(name)]) for node in calls)
        self._variables = {node: names for node, names in named if len(names) < len(variables)}

    def statement(self, turn: Scope) -> Term:
        """The term of the body in a turn."""
        turn.shared = self if self._variables else None
        term, turn.shared = turn.statement(self._body), None
        return term

    def term(self, turn: Scope, call: Node, resolve: Callable[[Scope, Node], Term]) -> Term:
        names, file = self._variables.get(call), turn.file
        if names is None or file.trail is not self._trail or file.values is not self._values:
            return resolve(turn, call)  # with another trail, what the call has met would be missing from one of them
        items = [binding and binding.meaning for binding in map(turn.binding, names)]
        if (found := self._terms.get(key := (call, *map(id, items)))) is None:
            found = self._terms[key] = (
                file.values.share(resolve(turn, call)),
                items,
            )  # held, so that no id is used again
        return found[0]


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
    shared, turns = SharedCalls(scope, clauses, body), []
    for inner in _turns(scope, clauses, collection, may_repeat=True, items=_Items()):
        turns.append((inner, shared.statement(inner)))
    return conjunction(scope, turns, body)


def _at_every_index(scope: Scope, body: Node, loop: Node, span: Term) -> Term | None:
    """Bounds on ``s.average(f, n)`` for all ``n`` of a range, as questions about the whole range."""
    index = Symbol(loop.words[0], Sort.NUMBER, Role.BOUND)
    try:
        with scope.file.fresh_trail() as trail:
            term = scope.inner({index.name: index}).statement(body)
    except (InputError, *FAILURES):  # the shape of the term rests on the index, so each turn is resolved on its own
        return None
    bounds = [_bound_on_average(part, index) for part in _conjuncts(term)]
    found = [bound for bound in bounds if bound is not None and _is_about_a_range(scope, bound[0], bound[2])]
    if not found or len(found) < len(bounds):
        return None
    scope.file.trail.include(trail)
    questions = ((*average.parts[:2], Constant(sign, Sort.LABEL), end, span) for average, sign, end in found)
    return rules.operate(scope, "and", *(rules.call(scope, "<stays>", *each, text=body.text) for each in questions))


def _is_about_a_range(scope: Scope, average: Term, end: Term) -> bool:
    """Not if the number of repeats in the sequence, or a power or a sum in the bound, holds a parameter."""
    bound = scope.value(end)
    is_number = is_rational(bound) or (isinstance(bound, Formula) and not is_discrete(bound.term))
    return is_number and hasattr(scope.value(average.parts[0]), "stays")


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

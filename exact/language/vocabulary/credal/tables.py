"""Tables of lower and upper probabilities, masses, and other functions of events."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

from exact.core.gambles import Event
from exact.core.tables import Table
from exact.errors import ExactError, InputError
from exact.language import logic
from exact.language.errors import placed
from exact.language.lines import Line
from exact.language.scope import Scope
from exact.language.syntax import Node
from exact.language.values import Function, describe
from exact.language.vocabulary.credal.sets import SETS, own_gamble, unwrapped
from exact.language.words import Words

words = Words()

_FUNCTIONS = "SetFunction ProbabilityTable Masses"


@dataclass(frozen=True, repr=False)
class Masses:
    """Numbers for some events, and 0 for all others. The space may be too large for a whole table."""

    values: dict[Event, Fraction]

    def __repr__(self) -> str:
        return str(Table.abridged("Masses", (), map(list, self.values.items()), len(self.values)))


def _equations(scope: Scope, entry: Node, usage: str) -> Iterator[tuple[Scope, Node, Fraction]]:
    for inner, row in logic.unrolled(scope, entry):
        if row.kind != "compare" or row.value != ("=",):
            raise InputError(f"write each row as {usage}")
        yield inner, row.children[0], inner.number(inner.evaluate(row.children[1]))


def _rows(scope: Scope, line: Line, sides: tuple[str, ...], usage: str) -> dict[str, dict[Event, Fraction]]:
    """The number of each event, by the word around the event."""
    if line.block is None:
        raise InputError(f"write '{line.keyword} NAME:', and below it indented rows such as {usage}")
    found: dict[str, dict[Event, Fraction]] = {side: {} for side in sides}
    for row in line.block:
        try:
            for inner, node, number in (each for entry in row.entries for each in _equations(scope, entry, usage)):
                side = ""
                if sides != ("",) and node.kind == "call" and len(node.children) == 2:
                    side, node = node.children[0].text.casefold(), node.children[1]
                if side not in sides or node.kind == "conditional":
                    raise InputError(f"write each row as {usage}")
                event = inner.event(inner.evaluate(node))
                if event in found[side]:
                    raise InputError(f"{event} already has a value in this block")
                found[side][event] = number
        except ExactError as error:
            raise placed(error, scope.file.name, row.number) from None
    return found


@words.statement("table", block="rows")
def _table(scope: Scope, line: Line) -> None:
    from exact.models.credal import ProbabilityTable

    rows = _rows(scope, line, ("lower", "upper"), "lower({a, b}) = 1/4 or upper({a}) = 1/2")
    scope.define(line.node, ProbabilityTable(scope.space, **rows))


@words.statement("masses", block="rows")
def _masses(scope: Scope, line: Line) -> None:
    scope.define(line.node, Masses(_rows(scope, line, ("",), "{a, b} = 1/4")[""]))


words.expose("ProbabilityTable", "dominated=is_dominated", "coherent=is_coherent", "axioms=satisfies", "model")


def _axiom(name: str, scope: Scope, table: Any) -> Any:
    return table.satisfies(name)


for _name in ("p1", "p2", "p3", "p4"):
    words.method("ProbabilityTable", _name)(partial(_axiom, _name))


@words.method("ProbabilityTable", "undominated")
def _undominated(scope: Scope, table: Any) -> Any:
    return scope.operate("not", scope.as_truth(table.is_dominated(), "the table is dominated"))


@words.method("ProbabilityTable", "lower upper")
def _entry_or_extension(scope: Scope, table: Any, *arguments: Any, **keys: Any) -> None:
    raise InputError(
        "this has two readings. Write T.model.lower(f) for the natural extension of a table T, "
        "or T.lower_probabilities(A) for the entry of a whole one"
    )


def _function(scope: Scope, value: Any) -> Any:
    from exact.models.credal import ProbabilityTable, SetFunction

    if isinstance(value, Masses):
        return SetFunction(scope.space, value.values, default=0)
    if not isinstance(value, ProbabilityTable | SetFunction):
        raise InputError(f"a set function is needed here, not {describe(value)}")
    return value.lower_probabilities() if isinstance(value, ProbabilityTable) else value


@words.function("set_function")
def _set_function(scope: Scope, rule: Any) -> Any:
    from exact.models.credal import SetFunction

    if not isinstance(rule, Function):
        raise InputError("write set_function(A -> ..), with a number for each event A")
    scope.repeated(2 ** min(scope.space.size, 64))
    return SetFunction(scope.space, lambda outcomes: scope.number(rule(scope.space.event(outcomes))))


def _at(scope: Scope, function: Any, event: Any) -> Any:
    return function if event is None else function.value(scope.event(event))


def _probabilities(side: str, scope: Scope, target: Any, event: Any = None) -> Any:
    from exact.models.credal import ProbabilityTable, lower_probabilities

    is_table = isinstance(target, ProbabilityTable)
    lower = target.lower_probabilities() if is_table else lower_probabilities(unwrapped(target))
    return _at(scope, lower if side == "lower" else lower.conjugate(), event)


def _derived(name: str, scope: Scope, target: Any, event: Any = None) -> Any:
    return _at(scope, getattr(_function(scope, target), name)(), event)


for _name in ("lower", "upper"):
    words.method(f"Model ProbabilityTable {SETS}", f"{_name}_probabilities")(partial(_probabilities, _name))
for _name in ("moebius", "moebius_inverse", "conjugate"):
    words.method(_FUNCTIONS, _name)(partial(_derived, _name))


@words.method(_FUNCTIONS, "completely_monotone")
def _completely_monotone(scope: Scope, target: Any) -> Any:
    return _function(scope, target).is_completely_monotone()


@words.method(_FUNCTIONS, "n_monotone")
def _n_monotone(scope: Scope, target: Any, n: Any) -> Any:
    return _function(scope, target).is_n_monotone(scope.whole(n))


@words.method(_FUNCTIONS, "choquet")
def _choquet(scope: Scope, target: Any, gamble: Any) -> Any:
    function = _function(scope, target)
    return function.choquet(own_gamble(scope, function, gamble))


@words.method("SetFunction Masses", "()")
def _value(scope: Scope, target: Any, event: Any) -> Any:
    return _function(scope, target).value(scope.event(event))


@words.operator("= !=", "SetFunction Masses")
def _equals(scope: Scope, sign: str, left: Any, right: Any) -> Any:
    if sign == "!=":
        return scope.operate("not", scope.operate("=", left, right))
    return _function(scope, left).equals(_function(scope, right))

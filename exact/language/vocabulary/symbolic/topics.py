"""Parameters in geometric sequences, in MuHy and in the likelihood."""

from __future__ import annotations

from typing import Any

from exact.core.measures import Measure
from exact.errors import InputError
from exact.language.operators import joined
from exact.language.scope import Scope
from exact.language.values import describe
from exact.language.vocabulary.exchangeability.maps import only_run
from exact.language.vocabulary.symbolic.parameters import shown
from exact.language.words import Words

words = Words()


class Formulas:
    """A list of formulas, or of such lists, that is compared with a list item by item."""

    def __init__(self, items: Any) -> None:
        self.items = [Formulas(item) if isinstance(item, tuple) else item for item in items]


words.expose("ParametricSequence", "liminf(gamble)", "limsup(gamble)")


@words.method("ParametricSequence", "corner")
def _corner(scope: Scope, source: Any, phase: Any, gamble: Any = None) -> Any:
    if gamble is not None:
        return source.corner(scope.whole(phase), scope.gamble(gamble))
    return Formulas(source.corner(scope.whole(phase), source.space.event([x])) for x in source.space)


@words.method("ParametricSequence", "corners")
def _corners(scope: Scope, source: Any) -> Formulas:
    return Formulas(source.cluster_set())


@words.method("ParametricSequence", "cluster_set")
def _cluster_set(scope: Scope, source: Any, gamble: Any = None) -> Formulas:
    if gamble is None:
        raise InputError("with a parameter, ask for the corners of the cluster set, or for cluster_set(f) of a gamble")
    return Formulas([source.liminf(scope.gamble(gamble)), source.limsup(scope.gamble(gamble))])


@words.operator("= !=", "Formulas")
def _same(scope: Scope, sign: str, left: Any, right: Any) -> Any:
    sides = [side.items if isinstance(side, Formulas) else side for side in (left, right)]
    if not all(type(side) is list or isinstance(side, Measure) for side in sides):
        raise InputError(f"a list of formulas cannot be compared with {describe(right)}. Write [a, b]")
    first, second = map(list, sides)
    if len(first) != len(second):
        raise InputError(f"a list of {len(first)} cannot be compared with one of {len(second)}")
    same = joined(scope, "and", [scope.operate("=", *pair) for pair in zip(first, second)])
    return same if sign == "=" else scope.operate("not", same)


@words.shown("Formulas")
def _shown(scope: Scope, found: Formulas) -> str:
    parts = (_shown(scope, item) if isinstance(item, Formulas) else shown(scope, item) for item in found.items)
    return f"[{', '.join(f'({part})' if ' for ' in part and part[0] != '[' else part for part in parts)}]"


@words.function("muhy")
def _muhy(scope: Scope, gamble: Any, *, given: Any) -> Any:
    from exact.theorems.urns import muhy_formula

    return muhy_formula(scope.gamble(gamble), given)


@words.function("likelihood")
def _likelihood(scope: Scope, observed: Any, *, given: Any) -> Any:
    from exact.theorems.urns import likelihood_formula

    return likelihood_formula(only_run(scope).space, observed, given)

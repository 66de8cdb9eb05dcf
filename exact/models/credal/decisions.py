"""The criteria that compare options by their lower and upper previsions."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from exact.core.answers import Ends
from exact.core.arguments import proportion
from exact.core.certificates import Json
from exact.core.interface import AnyModel, Side
from exact.core.parameters.formulas import ScalarLike
from exact.core.parameters.questions import lifted
from exact.core.tables import Table
from exact.core.terms import Sort
from exact.models.credal.options import Choice, Decision, Options, Rejection, read_decision
from exact.numbers.rationals import text


def _shown(ends: Ends) -> str:
    low, high = ends
    return text(low) if low == high else f"from {text(low)} to {text(high)}"


def _table(decision: Decision, previsions: dict[Side, list[Ends]]) -> str:
    cells = ([low if low == high else _shown((low, high)) for low, high in row] for row in zip(*previsions.values()))
    rows = [[decision.name(place), *row] for place, row in enumerate(cells)]
    return Table("The previsions of the options:", ["option", *previsions], rows).text()


def _outscored(
    decision: Decision, defence: list[Ends], attack: list[Ends], why: Callable[[int, int], str]
) -> dict[int, Rejection]:
    """The options whose ``defence`` is below the ``attack`` of another. ``why`` words that for a pair."""
    places = range(len(attack))
    best = max(places, key=lambda place: attack[place][0])
    floor, rejected = attack[best][0], {}
    inexact = [place for place in places if attack[place][0] != attack[place][1]]
    for place, (low, high) in enumerate(defence):
        if high < floor:
            rejected[place] = decision.beaten(best, floor - high, why(place, best))
            continue
        for rival in places if low != high else inexact:
            if rival != place and low < attack[rival][1]:
                decision.undecided(place, rival)
    return rejected


def _mixed(lower: Ends, upper: Ends, optimism: Fraction) -> Ends:
    return lower[0] + optimism * (upper[0] - lower[0]), lower[1] + optimism * (upper[1] - lower[1])


def _best(criterion: str, decision: Decision, optimism: Fraction, what: str, query: Json | None = None) -> Choice:
    """The options with the greatest mixture of their lower and upper previsions."""
    shares: dict[Side, Fraction] = {"lower": 1 - optimism, "upper": optimism}
    previsions = {side: decision.previsions(side) for side, share in shares.items() if share}

    def why(place: int, best: int) -> str:
        return f"its {what} is {_shown(scores[place])}, and {decision.name(best)} has {_shown(scores[best])}"

    scores, *others = previsions.values()
    if others:
        scores = [_mixed(lower, upper, optimism) for lower, upper in zip(scores, *others)]
    values = {name: low for name, (low, high) in zip(decision.names, scores) if low == high}
    rejected = _outscored(decision, scores, scores, why)
    return decision.choice(criterion, rejected, lambda: _table(decision, previsions), query=query, values=values)


@lifted(Sort.SET)
def gamma_maximin(beliefs: AnyModel, options: Options) -> Choice:
    """The options with the greatest lower prevision.

    ``beliefs`` is any kind of model.
    ``options`` is a dict from names to gambles, or a list, whose options are named by position from 0.
    The answer lists names. Its ``rejected`` has a ``Rejection`` for each other option, and ``values`` the scores.

    >>> from exact import Model, Space, gamma_maximin
    >>> choice = gamma_maximin(Model(Space("ab"), []), {"bet": [3, 0], "cash": [1, 1]})
    >>> print(*choice, "|", choice.rejected["bet"])
    cash | its lower prevision is 0, and cash has 1
    """
    return _best("gamma_maximin", read_decision(beliefs, options), Fraction(0), "lower prevision")


@lifted(Sort.SET)
def gamma_maximax(beliefs: AnyModel, options: Options) -> Choice:
    """The options with the greatest upper prevision. The parameters and witnesses are those of ``gamma_maximin``.

    >>> from exact import Model, Space, gamma_maximax
    >>> list(gamma_maximax(Model(Space("ab"), []), {"bet": [3, 0], "cash": [1, 1]}))
    ['bet']
    """
    return _best("gamma_maximax", read_decision(beliefs, options), Fraction(1), "upper prevision")


@lifted(Sort.SET)
def hurwicz(beliefs: AnyModel, options: Options, *, optimism: ScalarLike) -> Choice:
    """The options with the greatest ``optimism * upper + (1 - optimism) * lower`` prevision.

    ``optimism`` is from 0 to 1. The other parameters and the witnesses are those of ``gamma_maximin``.

    >>> from exact import Model, Space, hurwicz
    >>> list(hurwicz(Model(Space("ab"), []), {"bet": [3, 0], "cash": [1, 1]}, optimism="1/3"))
    ['bet', 'cash']
    """
    share = proportion(optimism, "optimism")
    return _best("hurwicz", read_decision(beliefs, options), share, "Hurwicz value", {"optimism": text(share)})


@lifted(Sort.SET)
def interval_dominance(beliefs: AnyModel, options: Options) -> Choice:
    """The options whose upper prevision is not below the lower prevision of another.

    The parameters are those of ``gamma_maximin``. The answer's ``rejected`` has a ``Rejection`` for each other option.

    >>> from exact import Model, Space, interval_dominance
    >>> list(interval_dominance(Model(Space("ab"), []), [[3, 2], [2, 0], [1, 0]]))
    [0, 1]
    """
    decision = read_decision(beliefs, options)
    lower, upper = decision.previsions("lower"), decision.previsions("upper")

    def why(place: int, best: int) -> str:
        rival = f"the lower prevision {_shown(lower[best])} of {decision.name(best)}"
        return f"its upper prevision {_shown(upper[place])} is below {rival}"

    rejected = _outscored(decision, upper, lower, why)
    return decision.choice("interval_dominance", rejected, lambda: _table(decision, {"lower": lower, "upper": upper}))

"""Exact previsions under infinite exchangeability.

Every expectation is then a mixture of those under independent draws, which are polynomials in the chances. A mixture
that respects the assessments bounds a prevision from the inside. It is the value if, at some stakes, the polynomial of
the gamble less that price and less the assessed bets is nonnegative for all chances.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from exact.core.answers import Value
from exact.core.certificates import Json
from exact.core.gambles import Event, Gamble
from exact.core.interface import Query, Side
from exact.core.spaces import Space
from exact.core.variables.counts import count_vectors
from exact.errors import InconsistentError
from exact.models.desirability.model import Model
from exact.models.exchangeability.extension import ExchangeableFamily
from exact.models.exchangeability.mixtures import MixtureFrame
from exact.models.exchangeability.polynomials import Averages
from exact.numbers.rational_functions import current_point
from exact.numbers.rationals import text
from exact.numbers.vectors import Vector
from exact.solver.problem import Optimal, Row
from exact.solver.program import LinearProgram
from exact.solver.simplices import (
    NegativeAtPoint,
    Shares,
    coefficient,
    descended,
    grid,
    nonnegativity,
    shares_of,
    slopes,
    value_at,
    zeros_on_edges,
)

if TYPE_CHECKING:
    from flint import fmpq_mpoly

MAX_TERMS, MAX_DEGREE, MAX_OUTCOMES = 300, 40, 8
_ROUNDS = 5  # of new points
_GRID = 100


class ExactLimit(NamedTuple):
    """The ``value`` in a ``model`` on some mixtures, with the ``stakes`` and the ``proof`` that none does better."""

    model: Model
    value: Value
    stakes: list[Fraction]
    proof: Json


def is_small(size: int, categories: int) -> bool:
    """Whether polynomials about so many variables are worked with."""
    return size <= MAX_DEGREE and categories <= MAX_OUTCOMES and count_vectors(size, categories) <= MAX_TERMS


def _stakes(
    target: fmpq_mpoly, bets: Sequence[fmpq_mpoly], points: Sequence[Shares], zeros: Sequence[Shares]
) -> tuple[list[Fraction], Fraction] | None:
    """Stakes that leave the target least at the zeros, and the greatest margin that they leave at other points."""

    def row(values: Sequence[Fraction], margin: Fraction = Fraction(0), *, equal: bool = False) -> Row:
        first, *others = values
        *entries, bound = Vector.of([*(-each for each in others), -margin, -first]).numerators
        return Row(entries, bound, equal)

    polynomials, rows = [target, *bets], [Row([0] * len(bets) + [-1], -1)]
    for point in points:
        distance = min((sum((x - y) ** 2 for x, y in zip(point, zero)) for zero in zeros), default=1)
        rows.append(row([value_at(each, point) for each in polynomials], distance + Fraction(0), equal=not distance))
    for zero in zeros:
        rows += map(row, zip(*(slopes(each, zero) for each in polynomials)))
    best = LinearProgram(len(bets) + 1, rows).minimise([0] * len(bets) + [-1])
    if not isinstance(best, Optimal):
        return None
    return [best.point.get(place, Fraction(0)) for place in range(len(bets))], -best.value


def _less_bets(target: fmpq_mpoly, stakes: Sequence[Fraction], bets: Sequence[fmpq_mpoly]) -> fmpq_mpoly:
    return target - sum((coefficient(stake) * bet for stake, bet in zip(stakes, bets)), 0 * target)


def _written(stakes: Sequence[Fraction]) -> Json:
    return {str(place): text(stake) for place, stake in enumerate(stakes) if stake}


def _condition(weight: fmpq_mpoly, one: fmpq_mpoly, bets: Sequence[fmpq_mpoly], points: list[Shares]) -> Json | None:
    """The proof that the condition has a positive lower probability."""
    for _ in range(_ROUNDS):
        if (found := _stakes(weight, bets, points, [])) is None or found[1] <= 0:
            return None
        stakes, chance = found[0], found[1] / 2
        try:
            cuts = nonnegativity(_less_bets(weight - coefficient(chance) * one, stakes, bets))
            return None if cuts is None else {"at_least": text(chance), "stakes": _written(stakes), "cuts": cuts}
        except NegativeAtPoint as dip:
            points = [*points, dip.point]
    return None


def exact_limit(
    family: ExchangeableFamily, side: Side, gamble: Gamble, given: Event | None, hints: Sequence[Shares]
) -> ExactLimit | None:
    """None if the value is not found. ``hints`` are chances that are worth mixing."""
    size, categories, sign = family.least(gamble, given), len(family.group.base), 1 if side == "lower" else -1
    if not is_small(size, categories):
        return None
    averages, shares = Averages.of(family, size, gamble, given), shares_of(categories)
    gain, weight, *bets = (averages.expected(x, shares) for x in (averages.gain, averages.weight, *averages.bets))
    one = sum(shares[1:], shares[0]) ** size
    points = list(dict.fromkeys([*hints, *grid(categories, _GRID), *(x for bet in bets for x in zeros_on_edges(bet))]))
    proof: Json = {}
    if weight != one:
        if (condition := _condition(weight, one, bets, points)) is None:
            return None
        proof["condition"] = condition
    for _ in range(_ROUNDS):
        model = family.model_on(MixtureFrame(Space(points), None, family.prior.frame.groups))
        try:
            [value] = model._previsions([gamble], Query(side, given))
        except InconsistentError:
            return None
        zeros = [points[place] for place in value.measure.vector.support()]
        target = sign * (gain - coefficient(value) * weight)
        stakes, _ = _stakes(target, bets, points, zeros) or ([Fraction(0)] * len(bets), None)
        rest = _less_bets(target, stakes, bets)
        try:
            # Cuts would find a shallow dip only after many halvings, each of which splits the range of a parameter.
            if current_point() and value_at(rest, lowest := descended(rest, one, zeros[0])) < 0:
                raise NegativeAtPoint(lowest)
            cuts = nonnegativity(rest, [point for point in zeros if not value_at(rest, point)])
        except NegativeAtPoint as dip:
            better = [dip.point, descended(rest, one, dip.point)]
            if all(value_at(weight, point) > 0 for point in grid(categories, 1)):
                better.append(descended(sign * gain, weight, zeros[0]))
            if set(better) <= set(points):
                return None
            points = list(dict.fromkeys([*points, *better]))
            continue
        if cuts is None:
            return None
        return ExactLimit(model, value, stakes, proof | {"stakes": _written(stakes), "cuts": cuts})
    return None

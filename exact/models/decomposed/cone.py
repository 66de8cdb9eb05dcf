"""The cone of a decomposed model. Its vectors are sums of features, and its layers are their expectations."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from random import Random
from typing import NamedTuple

import numpy as np

from exact.core.certificates import Json
from exact.core.progress import track
from exact.models.decomposed.blocks import BlockAssignment
from exact.models.decomposed.gates import Summands
from exact.models.decomposed.junction import Junction
from exact.models.decomposed.program import Findings, TreeProgram, is_small
from exact.models.desirability.cone import Bet, Cone, Lower
from exact.models.desirability.witnesses import Combination, Layers
from exact.numbers.sparse import dense, padded, stored
from exact.numbers.vectors import Rational, Sparse, Vector, cleared, combine
from exact.solver import Infeasible, Optimal, Row
from exact.solver.problem import ScaledSparse

_FAIR_SHARE = Fraction(1, 200)


class SplitBet(NamedTuple):
    """A ``Bet`` whose gain and weight are sums of terms."""

    gain: Summands
    weight: Summands | None
    price: Rational = 0
    closed: bool = False

    @property
    def terms(self) -> Summands:
        return self.gain | (self.weight or {})


class Tight(NamedTuple):
    """The layers show that each of these bets is at its natural extension."""

    layers: Layers
    bets: list[int]


class TreeCone(Cone):
    """The natural extension of some bets, for questions about the terms that the junction has."""

    def __init__(self, junction: Junction, bets: Sequence[SplitBet], useful: list[Sequence[BlockAssignment]]) -> None:
        self.junction, self.findings = junction, Findings(useful)
        super().__init__(len(junction.features), list(map(self.bet, bets)))
        self.ones = Vector.indicator([0], self.size)

    def vector(self, summands: Summands) -> Vector:
        features, numbers = self.junction.features, [self.junction.numbers[term] for term in summands]
        whole, denominator = cleared([c / features[k].denominator for k, c in zip(numbers, summands.values())])
        return Vector(stored(len(features), 0, dict(zip(numbers, whole))), denominator)

    def bet(self, bet: SplitBet) -> Bet:
        return Bet(
            self.vector(bet.gain), None if bet.weight is None else self.vector(bet.weight), bet.price, bet.closed
        )

    def program(self, width: int, rows: Sequence[Row]) -> TreeProgram:
        return TreeProgram(self.junction, self.findings, width, rows)

    def _reach(self, constraints: list[Vector], tests: list[Vector]) -> Optimal:
        """Often one measure gives each test a fair share. A program whose total is fixed finds it much sooner."""
        if not is_small(self.junction):
            rows = [Row(self.ones.numerators, 1, equal=True), *(Row(vector.numerators) for vector in constraints)]
            rows += [Row(test.numerators, _FAIR_SHARE * test.denominator) for test in tests]
            if not isinstance(point := self.program(self.size, rows).feasible_point(), Infeasible):
                return Optimal(Fraction(0), ScaledSparse.of(point), ScaledSparse([], [], 1))
        return super()._reach(constraints, tests)

    def _reach_unforced(self, constraints: list[Vector], tests: list[Vector]) -> None:
        """The signs of the factors of features say nothing about outcomes."""

    def least(self, vector: Vector) -> Fraction:
        """The least payoff."""
        return Fraction(self.junction.cheapest(np.array(dense(vector.numerators), object))[0]) / vector.denominator

    def written(self, layers: Layers) -> Json:
        return {"layers": [self.junction.written(self.findings.masses(layer)) for layer in layers.masses]}

    def membership(self, vector: Vector) -> Combination | Layers:
        is_zero = self.least(vector) == 0 == self.least(-vector)  # its features may cancel
        return Layers([]) if is_zero else super().membership(vector)

    def payoff_of(self, stakes: Sparse) -> Vector:
        return combine([(stake, self.payoff(index)) for index, stake in stakes.items()])

    def tightness(self, bounds: Sequence[int]) -> Iterator[Tight | tuple[int, Lower]]:
        """Groups of bets that are tight, and each of the others with its true price. The cone is consistent."""
        assert isinstance(self.nonpositivity, Layers)
        layers, left, unsettled = self.nonpositivity.masses, self.every_bet, dict.fromkeys(bounds)
        for place, layer in enumerate(layers):
            later = self.spared(left, layer)
            while (reached := sorted(unsettled.keys() & set(left) - set(later))) and (
                met := self._met(reached, point := self._near_bounds(left, reached))
            ):
                yield Tight(Layers([*layers[:place], point]), met)
                for index in met:
                    del unsettled[index]
            left = later
        for index in track(list(unsettled), "Checking each bound", len(unsettled)):
            lower = self.lower(self.bets[index].gain, self.bets[index].weight)
            yield (index, lower) if lower.value > self.bets[index].price else Tight(lower.above, [index])

    def _met(self, indices: Sequence[int], point: Sparse) -> list[int]:
        missed = set(self.spared(indices, point))
        return [index for index in self.without_gain(indices, point) if index not in missed]

    def _near_bounds(self, left: Sequence[int], wanted: Sequence[int]) -> Sparse:
        """A layer that reaches the wanted bets and gains the least from them, so that it meets many at once."""
        count, draw = len(wanted), Random(len(wanted))
        rows = [Row(padded(self.payoff(index).numerators, count, {})) for index in left]
        for weight in dict.fromkeys(map(self.weight, wanted)):
            rows.append(Row(padded(weight.numerators, count, {}), weight.denominator))
        for place, loss in enumerate(-self.payoff(index) for index in wanted):
            rows.append(Row(padded(loss.numerators, count, {place: loss.denominator})))
        # Unequal costs keep it from resting between a lower and an upper bound.
        best = self.program(self.size + count, rows).minimise([0] * self.size + [draw.randint(64, 128) for _ in wanted])
        assert isinstance(best, Optimal)
        return {feature: value for feature, value in best.point.items() if feature < self.size}

"""Natural extension as linear algebra: what follows from finitely many open and closed bets.

A vector t is in the cone when t = sum of stake * payoff + s, with the stakes and s nonnegative and
not all zero, and s > 0 wherever an open bet with a positive stake is in force.

Only the order of the field is used, so the numbers may be rational functions at a point.
"""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, reduce
from itertools import compress, repeat
from operator import gt, lt, or_
from typing import NamedTuple

from exact.models.desirability.witnesses import Combination, Layers, Limit, Shortfall, added
from exact.numbers.rational_functions import current_point
from exact.numbers.sparse import dense, padded
from exact.numbers.vectors import Rational, Sparse, Vector, dot, quotient
from exact.solver import Infeasible, LinearProgram, Optimal, Row

_CACHED_PROGRAMS = 16
# A condition gets a program of its own after so many questions, and at once on so few outcomes.
_RATIOS, _FEW_OUTCOMES = 4, 4
_LARGE = 400  # outcomes times bets
# From so many conditions on, and up to so many entries, a look at the signs comes before each program.
_MANY_TESTS, _MOST_SIGNS = 8, 50_000_000


class Bet(NamedTuple):
    """The payoff ``gain - price * weight``, in force where the weight is positive. No weight means 1.

    A closed bet is desirable itself. An open one is desirable once any part of its weight is added.
    """

    gain: Vector
    weight: Vector | None = None
    price: Rational = 0
    closed: bool = False


class FacialReduction(NamedTuple):
    """What is left of the bets once layers have ruled out all they can. Each layer exposes a face of the last cone.

    The bets at ``stakes`` pay at most the targets times ``factors``, and less wherever an open bet
    that is left is in force.
    """

    layers: list[Sparse]
    left: tuple[int, ...]
    stakes: Sparse
    factors: list[Rational]


@dataclass(frozen=True)
class Prices:
    """The program for the lower previsions under one condition, over the bets that can take part."""

    program: LinearProgram
    scales: list[int]
    reduction: FacialReduction

    def stakes(self, multipliers: Sparse, denominator: int = 1) -> Sparse:
        left = self.reduction.left
        stakes = {}
        for row, y in multipliers.items():
            if row:
                scale = self.scales[row - 1]
                stakes[left[row - 1]] = y if scale == denominator else y * quotient(scale, denominator)
        return stakes

    def lower(self, gain: Vector) -> Lower | Combination:
        """The least expectation, or else bets that pay less than zero wherever the condition holds."""
        result = self.program.minimise(gain.numerators)
        if isinstance(result, Infeasible):
            return Combination(self.stakes(result.multipliers))
        assert isinstance(result, Optimal)  # the gain vanishes where the weight does
        return Lower(self, result, gain.denominator)


class Lower(NamedTuple):
    """A lower prevision, with its proofs from below and from above."""

    prices: Prices
    optimum: Optimal
    denominator: int

    @property
    def value(self) -> Fraction:
        return self.optimum.value / self.denominator

    @property
    def below(self) -> Limit:
        stakes, reduction = self.prices.stakes(self.optimum.multipliers, self.denominator), self.prices.reduction
        return Limit(stakes, reduction.stakes, 0, reduction.factors[0]) if reduction.stakes else Limit(stakes)

    @property
    def above(self) -> Layers:
        return Layers([*self.prices.reduction.layers, self.optimum.point])


class Cone:
    """The natural extension of some bets on ``size`` outcomes.

    The questions about previsions and desirability assume that it is consistent.
    """

    def __init__(self, size: int, bets: Sequence[Bet]) -> None:
        self.size, self.bets = size, bets
        self.ones = Vector.constant(1, size)
        self.every_bet = tuple(range(len(bets)))
        self.unconditional = all(bet.weight is None and not bet.closed for bet in bets)
        self._payoffs: dict[int, Vector] = {}
        self._conditional: dict[Vector, Prices] = {}
        self._asked: Counter[Vector] = Counter()
        self._known_signs: dict[int, tuple[Vector, tuple[int, int]]] = {}

    def program(self, width: int, rows: Sequence[Row]) -> LinearProgram:
        """A program whose first ``size`` variables are those that a vector weighs."""
        return LinearProgram(width, rows)

    def weight(self, index: int) -> Vector:
        weight = self.bets[index].weight
        return self.ones if weight is None else weight

    def payoff(self, index: int) -> Vector:
        if index not in self._payoffs:
            self._payoffs[index] = self.bets[index].gain.plus(-self.bets[index].price, self.weight(index))
        return self._payoffs[index]

    def unit(self, outcome: int) -> Vector:
        return Vector.indicator([outcome], self.size)

    def witness_of(self, index: int) -> Vector:
        """The vector whose positive expectation under a layer rules out this bet."""
        return self.payoff(index) if self.bets[index].closed else self.weight(index)

    def without_gain(self, indices: Sequence[int], mass: Sparse) -> list[int]:
        """Those of the bets whose expected payoff under the mass function is zero."""
        return Vector.orthogonal({index: self.payoff(index) for index in indices}, mass)

    def expose_faces(self, targets: Sequence[Vector], *, closed_too: bool = False) -> FacialReduction:
        """Rule out the bets that no combination at most a sum of the targets can use.

        Each round finds one mass function that reaches as many conditions as any can. Closed bets
        need not be ruled out, unless ``closed_too``.
        """
        return self._expose_faces(targets, [], self.every_bet, closed_too)

    def _expose_faces(
        self, targets: Sequence[Vector], layers: list[Sparse], left: tuple[int, ...], closed_too: bool
    ) -> FacialReduction:
        limits = [-target for target in targets]
        if len(self._known_signs) > 3 * len(self.bets):  # most belong to earlier targets
            self._known_signs = {}
        while wanted := [index for index in left if closed_too or not self.bets[index].closed]:
            closed = {index: Fraction(1) for index in wanted if self.bets[index].closed}
            conditions = dict.fromkeys(self.weight(index) for index in wanted if index not in closed)
            tests = [*conditions, *map(self.payoff, closed)]
            constraints = [*map(self.payoff, left), *limits]
            if mass := self._reach_unforced(constraints, tests):
                layers.append(mass)
                left = self.spared(left, mass)
                continue
            best = self._reach(constraints, tests)
            if best.value == len(tests):
                rows = range(len(constraints))
                found = [best.multipliers.get(row, 0) * constraints[row].denominator for row in rows]
                stakes = {index: Fraction(1) * stake for index, stake in zip(left, found) if stake}
                return FacialReduction(layers, left, added(stakes, closed), found[len(left) :])
            mass = {outcome: share for outcome, share in best.point.items() if outcome < self.size}
            layers.append(mass)
            left = self.spared(left, mass)
        return FacialReduction(layers, left, {}, [0] * len(targets))

    def spared(self, indices: Sequence[int], mass: Sparse) -> tuple[int, ...]:
        """Those of the bets that the layer does not rule out."""
        return tuple(Vector.orthogonal({index: self.witness_of(index) for index in indices}, mass))

    def _expose_for_condition(self, weight: Vector) -> FacialReduction:
        """As ``expose_faces([weight])``. The condition's lower probability settles the first round, and often all."""
        if all(bet.closed for bet in self.bets):
            return self.expose_faces([weight])
        chance = self.lower(weight)
        if chance.value > 0:
            return FacialReduction([], self.every_bet, chance.below.stakes, [1])
        mass = chance.optimum.point
        return self._expose_faces([weight], [mass], self.spared(self.every_bet, mass), closed_too=False)

    def _reach(self, constraints: list[Vector], tests: list[Vector]) -> Optimal:
        """Minimise the total by which the tests fall short of 1. Each one ends 0 or 1 short."""
        size, count = len(tests[0]), len(tests)
        rows = [Row(padded(vector.numerators, count, {})) for vector in constraints]
        for place, test in enumerate(tests):
            rows.append(Row(padded(test.numerators, count, {place: test.denominator}), test.denominator))
        best = self.program(size + count, rows).minimise(array("q", [0]) * size + array("q", [1]) * count)
        assert isinstance(best, Optimal)
        return best

    def _reach_unforced(self, constraints: list[Vector], tests: list[Vector]) -> Sparse | None:
        """A layer, if one can be found after leaving out the outcomes that the signs alone force to have no mass.

        Under a chain of null conditions that leaves little or nothing to solve in each round.
        """
        if len(tests) < _MANY_TESTS or self.size * len(constraints) > _MOST_SIGNS or current_point():
            return None
        signs = list(map(self._signs, constraints))
        everything = possible = _flags([True] * self.size)
        while forcing := [losses for gains, losses in signs if losses & possible and not gains & possible]:
            possible &= ~reduce(or_, forcing)
        reachable = [test for test in tests if self._signs(test)[0] & possible]
        if possible == everything or not reachable:
            return None
        binding = [vector for vector, (_, losses) in zip(constraints, signs) if losses & possible]
        possible &= reduce(or_, (self._signs(vector)[0] for vector in binding + reachable))  # the others never help
        outcomes = list(compress(range(self.size), possible.to_bytes(self.size)))
        narrowed = list(dict.fromkeys(test.take(outcomes) for test in reachable))
        best = self._reach([vector.take(outcomes) for vector in binding], narrowed)
        if best.value == len(narrowed):
            return None
        return {outcomes[place]: share for place, share in best.point.items() if place < len(outcomes)}

    def _signs(self, vector: Vector) -> tuple[int, int]:
        """Where the vector is positive, and where it is negative."""
        known = self._known_signs.get(id(vector))
        if known is None:
            entries = dense(vector.numerators)
            signs = _flags(map(gt, entries, repeat(0))), _flags(map(lt, entries, repeat(0)))
            known = self._known_signs[id(vector)] = vector, signs  # the vector is held, so that its id stays its own
        return known[1]

    def _prices(self, weight: Vector, reduction: FacialReduction) -> Prices:
        rows, scales = [Row(weight.numerators, weight.denominator, equal=True)], []
        for index in reduction.left:
            bet = self.bets[index]
            sparse = bet.weight is None and weight is self.ones
            vector = bet.gain if sparse else self.payoff(index)
            scale = vector.denominator
            rows.append(Row(vector.numerators, (bet.price * scale if scale > 1 else bet.price) if sparse else 0))
            scales.append(scale)
        return Prices(self.program(self.size, rows), scales, reduction)

    @cached_property
    def credal(self) -> Prices:
        """The program whose feasible points are the credal set."""
        return self.regular_prices(self.ones)

    def regular_prices(self, weight: Vector) -> Prices:
        """The program over the measures in the credal set that reach the condition."""
        return self._prices(weight, FacialReduction([], self.every_bet, {}, []))

    def prices(self, weight: Vector | None) -> Prices:
        """The program for natural extension under a condition."""
        if weight is None:
            return self.credal
        if weight not in self._conditional:
            if len(self._conditional) >= _CACHED_PROGRAMS:
                self._conditional.clear()
                self._asked.clear()
            self._conditional[weight] = self._prices(weight, self._expose_for_condition(weight))
        return self._conditional[weight]

    def least_ratio(self, gain: Vector, weight: Vector, regular: bool) -> tuple[Prices, Optimal] | None:
        """What the program of a condition would find, by Dinkelbach's method on the credal set.

        None unless that is quicker, and the condition has a positive lower probability.
        """
        prices = self.credal
        if self.size <= _FEW_OUTCOMES or not prices.program.remembers or all(bet.closed for bet in self.bets):
            return None
        self._asked[weight] += 1
        if self._asked[weight] > _RATIOS or not (chance := self.lower(weight)).optimum.value:
            return None
        best = chance.optimum
        while best.value:
            outcomes, masses, _ = best.primal
            top, bottom = (dot(map(each.numerators.__getitem__, outcomes), masses) for each in (gain, weight))
            cost = [bottom * x - top * y for x, y in zip(gain.numerators, weight.numerators)]
            best = self.lower(Vector(cost)).optimum
        if not regular:
            prices = replace(prices, reduction=FacialReduction([], self.every_bet, chance.below.stakes, [1]))
        multipliers = best.dual._replace(denominator=best.dual.denominator * bottom)
        return prices, Optimal(Fraction(top * weight.denominator, bottom), best.primal, multipliers)

    def lower(self, gain: Vector, weight: Vector | None = None) -> Lower:
        """The supremum of the mu for which ``gain - mu * weight`` is in the cone."""
        lower = self.prices(weight).lower(gain)
        assert isinstance(lower, Lower)
        return lower

    @cached_property
    def sure_loss(self) -> Combination | Layers:
        """Bets that lose at every outcome, or else one measure that respects them all."""
        point = self.credal.program.feasible_point()
        if isinstance(point, Infeasible):
            return Combination(self.credal.stakes(point.multipliers))
        return Layers([point])

    def note_member(self, measure: Sparse) -> None:
        """A measure that respects every bet spares a large model the search for one."""
        if self.size * len(self.bets) >= _LARGE:
            self.__dict__.setdefault("sure_loss", Layers([measure]))

    @cached_property
    def nonpositivity(self) -> Combination | Layers:
        """Bets that put zero in the cone, or else layers that rule out every bet."""
        if self.unconditional:
            return self.sure_loss
        reduction = self.expose_faces([], closed_too=True)
        return Combination(reduction.stakes) if reduction.left else Layers(reduction.layers)

    @cached_property
    def partial_loss(self) -> Combination | Layers:
        """Bets that never gain and may lose, or else layers that rule them all out or end positive."""
        if isinstance(self.nonpositivity, Layers):
            return self.nonpositivity
        reduction = self.expose_faces([])
        if not all(self.bets[index].closed for index in reduction.left):
            return Combination(reduction.stakes)
        payoffs = [self.payoff(index) for index in reduction.left]
        rows = [Row(payoff.numerators, -sum(payoff.numerators)) for payoff in payoffs]
        above_one = LinearProgram(self.size, rows).feasible_point()
        if isinstance(above_one, Infeasible):
            found = above_one.multipliers.items()
            return Combination({reduction.left[row]: y * payoffs[row].denominator for row, y in found})
        positive = {outcome: above_one.get(outcome, Fraction(0)) + 1 for outcome in range(self.size)}
        return Layers([*reduction.layers, positive])

    def _lower_over(self, reduction: FacialReduction, vector: Vector) -> Lower:
        lower = self._prices(self.ones, reduction._replace(stakes={})).lower(vector)
        assert isinstance(lower, Lower)
        return lower

    def membership(self, vector: Vector) -> Combination | Layers:
        """Why the vector is in the cone, or why not. Zero needs no layers of its own."""
        if not any(vector.numerators):
            return Layers([])
        lower = self.lower(vector)
        if lower.value != 0:
            return Combination(lower.below.stakes) if lower.value > 0 else lower.above
        reduction = self.expose_faces([vector])
        lower = self._lower_over(reduction, vector)
        if lower.value < 0:
            return lower.above
        return Combination(added(lower.below.stakes, reduction.stakes, 1 + reduction.factors[0]))

    def limit(self, vector: Vector, margin: Vector) -> Limit | Shortfall:
        """Whether ``vector + eps * margin`` is in the cone for every ``eps > 0``. The margin is in it."""
        reduction = self.expose_faces([vector, margin])
        lower = self._lower_over(reduction, vector)
        if lower.value < 0:
            gained = margin.weigh(lower.optimum.point)
            return Shortfall(-lower.value / gained / 2 if gained > 0 else Fraction(1), lower.above)
        support = self.membership(margin) if min(margin.numerators) < 0 else Combination({})
        assert isinstance(support, Combination)
        direction = added(reduction.stakes, support.stakes)
        return Limit(lower.below.stakes, direction, reduction.factors[0], reduction.factors[1] + 1)

    def meets(self, bet: Bet) -> Combination | Limit | Shortfall:
        """Whether the cone holds all that a bet declares desirable."""
        if bet.closed:
            found = self.membership(bet.gain)
            return Shortfall(Fraction(0), found) if isinstance(found, Layers) else found
        if bet.weight is not None and not set(bet.gain.support()) <= set(bet.weight.support()):
            return self.limit(bet.gain.plus(-bet.price, bet.weight), bet.weight)
        lower = self.lower(bet.gain, bet.weight)
        return lower.below if lower.value >= bet.price else Shortfall((bet.price - lower.value) / 2, lower.above)


def _flags(truths: Iterable[bool]) -> int:
    """A set of outcomes, with a byte for each."""
    return int.from_bytes(bytes(truths))

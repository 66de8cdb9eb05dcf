"""A credal set as linear algebra: the normalised images of the nonnegative weights that respect some bets.

A ``Hull`` has one weight for each point, and no bets. A ``ConstraintShape`` has one for each outcome of a model.
Marginals and conditioning change only the map from weights to masses, so neither lists any vertex.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import count
from operator import mul
from typing import NamedTuple

from exact.core.certificates import Json
from exact.models.desirability.assessments import Assessment
from exact.models.desirability.cone import Cone, Lower, Prices
from exact.numbers.vectors import Sparse, Vector, combine, quotient, sparse_json
from exact.solver import Batch, Infeasible, LinearProgram, Row


class Minimum(NamedTuple):
    """``weights`` give a member that attains a least expectation. Bets at ``stakes`` show that none is below."""

    weights: Sparse
    stakes: Sparse

    def to_json(self) -> Json:
        return {"weights": sparse_json(self.weights), "stakes": sparse_json(self.stakes)}


class Minima(NamedTuple):
    """The least expectations of some gambles. ``proof(i)`` is built when it is asked for."""

    values: list[Fraction]
    proof: Callable[[int], Minimum]


class Separation(NamedTuple):
    """No member expects a loss from ``gamble``, as bets at ``stakes`` show, but the measure in question does."""

    gamble: Vector
    stakes: Sparse

    def to_json(self) -> Json:
        return {"gamble": self.gamble.to_json(), "stakes": sparse_json(self.stakes)}


def normalised(masses: Sequence[int]) -> Vector:
    """The mass function in proportion to whole numbers."""
    return Vector(masses, sum(masses))


class Shape:
    """``size`` counts the outcomes and ``width`` the weights. Bet ``k`` has ``payoffs[k]`` and ``names[k]``."""

    size: int
    width: int
    payoffs: Sequence[Vector] = ()
    names: Sequence[Assessment] = ()

    def pull(self, gamble: Vector) -> Vector:
        """What each weight adds to the expectation of a gamble."""
        raise NotImplementedError

    def push(self, weights: Sparse) -> Vector:
        """The member that these weights give."""
        raise NotImplementedError

    def mapped(self, size: int, targets: Sequence[int], kept: Vector) -> Shape:
        """The shape after the mass of each outcome ``x`` is multiplied by ``kept[x]`` and moved to ``targets[x]``."""
        raise NotImplementedError

    def minima(self, gambles: Sequence[Vector]) -> Minima:
        """The least expectation of each gamble. The set must not be empty."""
        raise NotImplementedError

    def minimum(self, gamble: Vector) -> tuple[Fraction, Minimum]:
        values, proof = self.minima([gamble])
        return values[0], proof(0)

    def any_member(self) -> Sparse:
        """The weights of some member. The set must not be empty."""
        return self.minimum(Vector.constant(0, self.size))[1].weights

    def blend(self, parts: Iterable[tuple[Fraction, Sparse]]) -> Sparse:
        """The weights of a mixture of members, from the share and the weights of each."""
        totals, blended = self.pull(Vector.constant(1, self.size)), dict[int, Fraction]()
        for share, weights in parts:
            scale = share / totals.weigh(weights)
            for index, weight in weights.items():
                blended[index] = blended.get(index, 0) + scale * weight
        return {index: weight for index, weight in sorted(blended.items()) if weight}

    def locate_many(self, measures: Sequence[Vector]) -> Iterator[Sparse | Separation]:
        """For each mass function, weights that give exactly it, or else the proof that there are none."""
        raise NotImplementedError

    def locate(self, masses: Vector) -> Sparse | Separation:
        return next(self.locate_many([masses]))


class Hull(Shape):
    """The mixtures of some nonnegative vectors, each of which stands for the measure in proportion to it."""

    def __init__(self, points: Sequence[Vector]) -> None:
        self.points, self.size, self.width = points, len(points[0]), len(points)

    def pull(self, gamble: Vector) -> Vector:
        return Vector.of([point.dot(gamble) for point in self.points])

    def push(self, weights: Sparse) -> Vector:
        return normalised(combine([(share, self.points[index]) for index, share in weights.items()]).numerators)

    @cached_property
    def measures(self) -> dict[Vector, int]:
        """The distinct measures, each with the position of a point that gives it."""
        found: dict[Vector, int] = {}
        for index, point in enumerate(self.points):
            if any(point.numerators):
                found.setdefault(normalised(point.numerators), index)
        return found

    def mapped(self, size: int, targets: Sequence[int], kept: Vector) -> Hull:
        images = []
        for point in self.points:
            masses = [0] * size
            for target, mass in zip(targets, map(mul, point.numerators, kept.numerators)):
                masses[target] += mass
            images.append(Vector(masses, point.denominator * kept.denominator))
        return Hull(images)

    def minima(self, gambles: Sequence[Vector]) -> Minima:
        points = [(point.numerators, point.denominator, index) for point, index in self.measures.items()]
        values, places = [], []
        for gamble in gambles:
            payoffs, top, bottom, place = gamble.numerators, 1, 0, 0
            for masses, total, index in points:
                expected = sum(map(mul, masses, payoffs))
                if expected * bottom < top * total:
                    top, bottom, place = expected, total, index
            values.append(quotient(top, bottom * gamble.denominator))
            places.append(place)
        return Minima(values, lambda i: Minimum({places[i]: Fraction(1)}, {}))

    @cached_property
    def _gauge(self) -> LinearProgram:
        """The gambles ``h >= 0`` with expectation at least 1 at every point. A member never expects less."""
        return LinearProgram(self.size, [Row(point.numerators, point.denominator) for point in self.measures])

    def locate_many(self, measures: Sequence[Vector]) -> Iterator[Sparse | Separation]:
        unknown = [masses.numerators for masses in measures if masses not in self.measures]
        batch, places = self._gauge.minimise_many(unknown) if unknown else None, count()
        indices = list(self.measures.items())
        for masses in measures:
            if masses in self.measures:
                yield {self.measures[masses]: Fraction(1)}
                continue
            assert isinstance(batch, Batch)
            best = batch.optimum(next(places))
            if best.value < masses.denominator:
                yield Separation(Vector.from_sparse(best.point, self.size).plus(-1, Vector.constant(1, self.size)), {})
            else:
                shares = ((*indices[row], y / masses.denominator) for row, y in best.multipliers.items())
                yield {j: y * point.denominator / self.total(j) for point, j, y in shares}

    def total(self, index: int) -> Fraction:
        """The mass of a point."""
        return quotient(sum(self.points[index].numerators), self.points[index].denominator)


class ConstraintShape(Shape):
    """The measures that respect the bets of a cone, after weight ``j`` times ``kept[j]`` goes to ``targets[j]``.

    It ``is_plain`` if the weights are the masses themselves.
    """

    def __init__(
        self, cone: Cone, names: Sequence[Assessment], image: tuple[int, Sequence[int], Vector] | None = None
    ) -> None:
        self.cone, self.names, self.width, self.is_plain = cone, names, cone.size, image is None
        self.size, self.targets, self.kept = image or (cone.size, range(cone.size), cone.ones)

    @cached_property
    def payoffs(self) -> list[Vector]:  # type: ignore[override]
        return [self.cone.payoff(index) for index in range(len(self.cone.bets))]

    @property
    def is_rational(self) -> bool:
        """Whether no parameter is left in it."""
        return all(each.is_rational for each in (*self.payoffs, self.kept))

    @cached_property
    def _prices(self) -> Prices:
        return self.cone.credal if self.kept == self.cone.ones else self.cone.regular_prices(self.kept)

    def pull(self, gamble: Vector) -> Vector:
        return gamble if self.is_plain else gamble.take(self.targets).times(self.kept)

    def push(self, weights: Sparse) -> Vector:
        masses, kept = [0] * self.size, self.kept.numerators
        for index, share in zip(weights, Vector.of(list(weights.values())).numerators):
            masses[self.targets[index]] += share * kept[index]
        return normalised(masses)

    def mapped(self, size: int, targets: Sequence[int], kept: Vector) -> ConstraintShape:
        return ConstraintShape(self.cone, self.names, (size, [targets[x] for x in self.targets], self.pull(kept)))

    def minima(self, gambles: Sequence[Vector]) -> Minima:
        gains = [self.pull(gamble) for gamble in gambles]
        batch = self._prices.program.minimise_many([gain.numerators for gain in gains])
        assert not isinstance(batch, Infeasible)

        def proof(place: int) -> Minimum:
            lower = Lower(self._prices, batch.optimum(place), gains[place].denominator)
            return Minimum(lower.optimum.point, lower.below.stakes)

        fractions = zip(batch.numerators, batch.denominators, gains)
        return Minima([quotient(top, bottom * gain.denominator) for top, bottom, gain in fractions], proof)

    def lowest_points(self, gambles: Sequence[Sequence[int]]) -> Iterator[Vector]:
        """For each gamble, a member that expects least from it, with no proof."""
        batch = self._prices.program.minimise_many([self.pull(Vector(gamble)).numerators for gamble in gambles])
        assert not isinstance(batch, Infeasible)
        return (self.push(batch.optimum(place).point) for place in range(len(gambles)))

    def locate_many(self, measures: Sequence[Vector]) -> Iterator[Sparse | Separation]:
        return map(self._test if self.is_plain else self._preimage, measures)

    def _preimage(self, masses: Vector) -> Sparse | Separation:
        vectors = [*(self.pull(Vector.indicator([x], self.size)) for x in range(self.size)), *self.payoffs]
        rows = [Row(row.numerators, mass * row.denominator, equal=True) for row, mass in zip(vectors, masses)]
        rows += [Row(payoff.numerators) for payoff in self.payoffs]
        found = LinearProgram(self.width, rows).feasible_point()
        if not isinstance(found, Infeasible):
            return found
        factors = {row: y * vectors[row].denominator for row, y in found.multipliers.items()}
        gamble = Vector.from_sparse({x: -y for x, y in factors.items() if x < self.size}, self.size)
        return Separation(gamble, {row - self.size: y for row, y in factors.items() if row >= self.size})

    def _test(self, masses: Vector) -> Sparse | Separation:
        for index, payoff in enumerate(self.payoffs):
            if payoff.dot(masses) < 0:
                return Separation(payoff, {index: Fraction(1)})
        return {outcome: masses[outcome] for outcome in masses.support()}


def is_plain(shape: Shape) -> bool:
    """Whether the set is cut out by bets on its own outcomes."""
    return isinstance(shape, ConstraintShape) and shape.is_plain

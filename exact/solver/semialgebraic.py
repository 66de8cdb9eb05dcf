"""Systems of strict and weak polynomial inequalities: a rational solution, or the proof that there is none.

An affine system is always decided. Any other is searched along lines, on which its roots are isolated exactly.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import pairwise
from random import Random
from typing import TYPE_CHECKING, TypeAlias

from exact.numbers.algebraic import Real, from_flint, real_roots, simplest_between, to_flint
from exact.numbers.intervals import Interval
from exact.numbers.rational_functions import ring_of, univariate
from exact.numbers.vectors import Vector, dot
from exact.solver.inequalities import Inequality, equation, infimum, relative_interior, solve_affine
from exact.solver.polyhedra import extreme_rays
from exact.solver.positivity import Condition, Product, refutation, simple_points

if TYPE_CHECKING:
    from flint import fmpq

Values: TypeAlias = tuple[Fraction, ...]

_BY_CORNERS = range(3, 10)  # parameters: with fewer a linear program is as quick, and with more there are too many
_WALKS = 6  # from different starts
_DENOMINATORS = (30, 100, 300, 1000, 10**4, 10**6, 10**9)
_NEAR = Fraction(1, 1000)


def affine(conditions: Sequence[Condition]) -> list[Condition]:
    return [condition for condition in conditions if condition.degree == 1]


class Polyhedra:
    """The affine ones among some conditions on some parameters."""

    def __init__(self, names: Sequence[str]) -> None:
        self.size, self.ring, self.random = len(names), ring_of(tuple(names)), Random(0)
        self._cones: dict[tuple[Condition, ...], list[tuple[int, ...]]] = {}
        self._forms: dict[Condition, Inequality] = {}

    def inequality(self, condition: Condition) -> Inequality:
        """The factors of the parameters, and then the constant."""
        if condition not in self._forms:
            entries = [0] * (self.size + 1)
            for powers, coefficient in condition.polynomial.top.terms():
                entries[(*powers, 1).index(1)] = int(coefficient)
            self._forms[condition] = Inequality(Vector(entries), condition.strict)
        return self._forms[condition]

    def contradiction(self, conditions: Sequence[Condition]) -> list[Product] | None:
        """A sum of the affine conditions that is false, if they have no common point."""
        places = [place for place, condition in enumerate(conditions) if condition.degree == 1]
        found = solve_affine(self.size, [self.inequality(conditions[place]) for place in places])
        return None if isinstance(found, Vector) else [Product(y, (places[row],)) for row, y in found.items()]

    def implied(self, conditions: Sequence[Condition], goal: Condition) -> list[Product] | None:
        """A multiple of an affine goal, as a sum of a constant and of the conditions, which have a common point."""
        system = [*conditions, goal.negated()]
        if (terms := self.contradiction(system)) is None:
            return None
        spare = -sum(weight * self.inequality(system[place]).form[-1] for weight, (place,), _ in terms)
        kept = [term for term in terms if term.factors != (len(conditions),)]
        return [*kept, Product(Fraction(spare), ())] if spare else kept

    def irredundant(self, known: Sequence[Condition], wanted: Sequence[Condition]) -> list[Condition]:
        """The wanted conditions that the others and the known ones are not seen to imply. All hold somewhere."""
        kept = [each for each in dict.fromkeys(wanted) if each not in known and each.strengthened() not in known]
        doubtful = kept
        if kept and self._has_few_corners([*known, *kept]):
            kept, doubtful = self._facets(known, kept)
        for each in doubtful[::-1]:
            others = [other for other in kept if other != each]
            if self.is_plainly_empty([*known, *others, each.negated()]):
                kept = others
        return kept

    def _facets(self, known: Sequence[Condition], wanted: list[Condition]) -> tuple[list[Condition], list[Condition]]:
        """Those whose face lies in that of no other as strict, and among them those that are equations."""
        rays = self._generators([*known, *wanted])

        def face(condition: Condition) -> frozenset[int]:
            form = self.inequality(condition).form.numerators
            return frozenset(place for place, ray in enumerate(rays) if not dot(form, ray))

        faces = {condition: face(condition) for condition in (*known, *wanted)}
        equations = [each for each in wanted if len(faces[each]) == len(rays)]
        faces = {each: own for each, own in faces.items() if len(own) < len(rays)}
        for each in wanted[::-1]:
            if each in faces:
                others = (own for other, own in faces.items() if other != each and other.strict >= each.strict)
                if not any(rays[place][-1] for place in faces[each]) or any(faces[each] <= own for own in others):
                    del faces[each]
        return [each for each in wanted if each in faces or each in equations], equations

    def _centre(self, conditions: Sequence[Condition], spread: int = 1) -> Vector:
        """A point in the relative interior of the closure, if there is one, with its denominator last."""
        rays = self._generators(conditions)
        weights = [self.random.randint(1, spread) for _ in rays] if spread > 1 else [1] * len(rays)
        return Vector([dot(weights, column) for column in zip(*rays)] or [0] * (self.size + 1))

    def _has_few_corners(self, conditions: Sequence[Condition]) -> bool:
        return self.size in _BY_CORNERS and all(condition.degree == 1 for condition in conditions)

    def is_plainly_empty(self, conditions: Sequence[Condition]) -> bool:
        """Whether a short proof shows that there is no solution. For affine conditions there always is one."""
        if self._has_few_corners(conditions):
            centre = self._centre(conditions)
            return not (centre[-1] and all(self.inequality(each).holds_at(centre) for each in conditions))
        if any(each.negated() in conditions for each in conditions[-1:]) or self.contradiction(conditions) is not None:
            return True
        is_curved = any(condition.degree > 1 for condition in conditions)
        return is_curved and refutation(conditions, extra_degree=0, squares=False) is not None

    def holds_on(self, where: Sequence[Condition], condition: Condition) -> bool:
        """Whether a condition is seen to hold all over a region that is not empty. Most often its corners tell."""
        if condition in where:
            return True
        if self._has_few_corners([*where, condition]):
            form = self.inequality(condition).form.numerators
            least = min(dot(form, ray) for ray in self._generators(where))
            if least < 0 or not condition.strict:
                return least >= 0
        return self.is_plainly_empty([*where, condition.negated()])

    def _generators(self, conditions: Sequence[Condition]) -> list[tuple[int, ...]]:
        """Of the cone over the closure of the affine conditions. The last entry of a vertex is its denominator."""
        if (key := tuple(affine(conditions))) not in self._cones:
            rows = [self.inequality(condition).form.numerators for condition in key]
            rays, lines = extreme_rays(self.size + 1, [(*[0] * self.size, 1), *rows])
            self._cones[key] = [*rays, *lines, *(tuple(-x for x in line) for line in lines)]
        return self._cones[key]

    def vertices(self, conditions: Sequence[Condition]) -> list[Values] | None:
        """Those of the closure of the affine conditions, or None if that is unbounded."""
        rays = self._generators(conditions)
        if not all(ray[-1] for ray in rays):
            return None
        return [tuple(Fraction(x, ray[-1]) for x in ray[:-1]) for ray in rays]

    def generic(self, conditions: Sequence[Condition]) -> list[Fraction]:
        """An unremarkable point in the relative interior of a region that is not empty."""
        if self._has_few_corners(conditions):
            *point, denominator = self._centre(conditions, spread=500)
            return [x / denominator for x in point]
        system = list(map(self.inequality, conditions))
        inner, level = relative_interior(self.size, system)
        direction = self._direction([list(system[place].form.numerators[:-1]) for place in level])
        homogeneous, step = Vector.of([*inner, Fraction(1)]), Fraction(1, 1009)
        for form, _ in system:
            if (slope := dot(form.numerators, direction)) < 0:
                step = min(step, form.dot(homogeneous) / (1009 - 2 * slope))
        return [x + step * d for x, d in zip(inner, direction)]

    def implicit_equations(self, conditions: Sequence[Condition]) -> list[Condition]:
        """The affine conditions that hold with equality all over a region that is not empty."""
        if self._has_few_corners(flat := affine(conditions)):
            centre = self._centre(flat)
            return [each for each in flat if not self.inequality(each).form.dot(centre)]
        return [flat[place] for place in relative_interior(self.size, list(map(self.inequality, flat)))[1]]

    def _direction(self, level: list[list[int]], least: int = 1, most: int = 500) -> list[int]:
        """A random direction along which the forms stay constant."""
        shares = [self.random.randint(least, most) for _ in range(self.size)]
        if not level:
            return shares
        from flint import fmpz_mat

        basis = fmpz_mat(level).nullspace()[0].tolist()
        return [dot(map(int, line), shares) for line in basis]

    def interval(self, conditions: Sequence[Condition]) -> Interval[Fraction]:
        """What the affine conditions leave to the only parameter."""
        left = Interval[Fraction](None, None)
        for (factor, constant), strict in map(self.inequality, affine(conditions)):
            end = -constant / factor
            left &= (
                Interval(end, None, low_closed=not strict)
                if factor > 0
                else Interval(None, end, high_closed=not strict)
            )
        return left

    def chosen(self, conditions: Sequence[Condition], choose: Callable[[Interval[Fraction]], Fraction]) -> Values:
        """A point of a region that is not empty: each value in turn, from the interval that is left to it."""
        system, point = list(map(self.inequality, affine(conditions))), []
        for place in range(self.size):
            unit = Vector.indicator([place], self.size)
            low, high = infimum(system, unit), infimum(system, -unit)
            ends = [low, None if high is None else -high]
            closed = (end is not None and self._allows(system, place, end) for end in ends)
            point.append(value := choose(Interval(ends[0], ends[1], *closed)))
            system += self._fixed(place, value)
        return tuple(point)

    def _fixed(self, place: int, value: Fraction) -> list[Inequality]:
        return equation(Vector.from_sparse({place: 1, self.size: -value}, self.size + 1))

    def _allows(self, system: list[Inequality], place: int, value: Fraction) -> bool:
        return isinstance(solve_affine(self.size, system + self._fixed(place, value)), Vector)


class Systems(Polyhedra):
    """Polynomial conditions on some parameters."""

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__(names)
        self._decided: dict[tuple[Condition, ...], Values | list[Product] | None] = {}

    def decide(self, conditions: Sequence[Condition], *, briefly: bool = False) -> Values | list[Product] | None:
        """An unremarkable solution, or a sum of products that is false, or None if neither was found."""
        if self._decided.get(key := tuple(conditions)) is None:
            self._decided[key] = next((found for found in self._attempts(key, briefly) if found is not None), None)
        return self._decided[key]

    def _attempts(self, conditions: Sequence[Condition], briefly: bool) -> Iterator[Values | list[Product] | None]:
        """The cheap ones come first."""
        if not self._has_few_corners(conditions) or self.is_plainly_empty(conditions):
            yield self.contradiction(conditions)
        start = tuple(self.generic(affine(conditions)))
        yield start if len(affine(conditions)) == len(conditions) else self._walk(conditions, start, self.size)
        yield refutation(conditions, extra_degree=0, squares=False)
        for values in simple_points(conditions):
            yield self._jiggled(conditions, tuple(map(from_flint, values)))
        yield refutation(conditions, extra_degree=0)
        for walk in range(0 if briefly else _WALKS):
            start = self._jiggled(affine(conditions), start)
            yield self._walk(conditions, start, 8 * self.size)
            if walk == 1:
                yield refutation(conditions)

    def _walk(self, conditions: Sequence[Condition], point: Values, steps: int) -> Values | None:
        """From a point that meets the affine conditions, move along lines to where the others fail the least."""
        for step in range(steps):
            if not _shortfall(conditions, point)[0]:
                return point
            reached = self._along(conditions, point, self._heading(conditions, step))
            point = _shortened(conditions, min(reached, key=partial(_shortfall, conditions), default=point))
        return None if _shortfall(conditions, point)[0] else point

    def _jiggled(self, conditions: Sequence[Condition], point: Values) -> Values:
        """Another solution, which is less likely to be special."""
        for step in range(self.size + 1):
            reached = self._along(conditions, point, self._heading(conditions, step or self.size))
            point = next((other for other in reached if not _shortfall(conditions, other)[0]), point)
        return point

    def _heading(self, conditions: Sequence[Condition], step: int) -> list[int]:
        """Each axis in turn, and then as many random directions. All keep the affine equations."""
        weak = {condition.polynomial for condition in conditions if not condition.strict}
        equations = [each for each in affine(conditions) if not each.strict and -each.polynomial in weak]
        level = [list(self.inequality(each).form.numerators[:-1]) for each in equations]
        if step // self.size % 2 == 0 and not any(form[step % self.size] for form in level):
            return [int(place == step % self.size) for place in range(self.size)]
        return self._direction(level, -3, 3)

    def _along(self, conditions: Sequence[Condition], point: Values, direction: list[int]) -> list[Values]:
        """The points on a line that meet the affine conditions: one between each two roots, and the rational roots.

        The turning points count as roots, since a narrow set of solutions lies around one.
        """
        line = ring_of(("s",))
        moved = [to_flint(x) + d * line.gen(0) for x, d in zip(point, direction)]
        on_line = [univariate(each.polynomial.top.compose(*moved, ctx=line)) for each in conditions]
        curves = (curve for each in on_line for curve in (each, each.derivative()) if curve.degree() > 0)
        roots = sorted({root for curve in curves for root in real_roots(curve)})
        steps = [self._between(low, high) for low, high in pairwise([None, *roots, None])]
        self.random.shuffle(steps)
        steps += map(_rounded, roots)
        reached = (tuple(x + step * d for x, d in zip(point, direction)) for step in steps)
        return [other for other in reached if not _shortfall(affine(conditions), other)[0]]

    def _between(self, low: Real | None, high: Real | None) -> Fraction:
        for _ in range(self.random.randint(1, 4)):
            middle = simplest_between(low, high)
            low, high = self.random.choice([(low, middle), (middle, high)])
        return middle


def _rounded(root: Real) -> Fraction:
    """The root if it is rational, and otherwise a simple number near it."""
    return root if isinstance(root, Fraction) else simplest_between(*root.bounds(_NEAR))


def _shortened(conditions: Sequence[Condition], point: Values) -> Values:
    """A point with small denominators that does nearly as well, since each step along a line makes them longer."""
    failing, amount = _shortfall(conditions, point)
    for limit in _DENOMINATORS:
        near = tuple(x.limit_denominator(limit) for x in point)
        if not _shortfall(affine(conditions), near)[0] and _shortfall(conditions, near) <= (failing, amount * 21 / 20):
            return near
    return point


def _shortfall(conditions: Sequence[Condition], point: Values) -> tuple[int, fmpq]:
    """How many conditions fail at a point, and by how much in all."""
    values = list(map(to_flint, point))
    failing = [condition.polynomial.top(*values) for condition in conditions if not condition.holds_at(values)]
    return len(failing), -sum(failing, to_flint(0))

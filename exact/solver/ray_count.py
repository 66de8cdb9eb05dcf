"""Refusing a cone with too many extreme rays to list, before the listing starts.

Random costs have their minima on random rays. If a sample has almost no rays that are equal, or near each other, the
rays are many. Rays that are drawn with unequal chances only meet more often, so this errs towards listing them.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from itertools import combinations, count
from math import comb, isqrt
from operator import mul
from random import Random

from exact.core.progress import track
from exact.errors import LimitError
from exact.solver.echelon import independent
from exact.solver.problem import Infeasible, Optimal, Row
from exact.solver.program import LinearProgram

MAX_RAYS = 200_000
MAX_ENTRIES = 50_000_000

_FIRST_DRAWS = 12
_EXPECTED_MEETINGS = 6  # in a sample from a cone that is just at the limit
_MOST_REPEATS = 2
_NEAR = 2  # the largest distance at which two rays count as near

Rows = Sequence[Sequence[int]]
Tight = frozenset[int]  # the inequalities that a ray meets with equality. Those on the coordinates come first


def most_rays(width: int, rows: int) -> int:
    """A bound on the extreme rays of a cone with that many inequalities, from McMullen's upper bound theorem."""
    halves = range(min(width, rows, 40) // 2 + 1)  # larger ones could only raise a bound that is already far too high
    return 2 * max(comb(rows - half, half) for half in halves)


def ray_limit(width: int) -> int:
    return min(MAX_RAYS, MAX_ENTRIES // width)


def too_many_rays(width: int) -> LimitError:
    return LimitError(
        f"at most about {ray_limit(width):,} vertices or facets are listed here, and a random sample shows that there "
        "are more. Lower and upper previsions need no such list"
    )


def require_few_rays(width: int, inequalities: Rows, equalities: Rows, *, nonnegative: bool = False) -> None:
    """Refuse ``{x : a . x >= 0, e . x == 0}``, or its ``nonnegative`` part, if it seems to have too many rays."""
    limit = ray_limit(max(width, 1))
    if most_rays(width, len(inequalities) + width * nonnegative) > limit:
        section = _Section(width, inequalities, equalities, nonnegative)
        if section.most_vertices() > limit and _shows_more(section, limit):
            raise too_many_rays(width)


def require_few_optima(width: int, optima: Callable[[list[list[int]]], Iterable[Hashable]]) -> None:
    """Refuse a polytope that seems to have too many vertices. ``optima`` gives the one where each cost is least."""
    random, drawn = Random(0), list[Hashable]()
    enough = isqrt(2 * _EXPECTED_MEETINGS * ray_limit(width))
    while len(drawn) - len(set(drawn)) <= _MOST_REPEATS:
        if len(drawn) >= enough:
            raise too_many_rays(width)
        number = min(len(drawn) or _FIRST_DRAWS, enough - len(drawn))
        drawn += optima([random.choices(range(10_000), k=width) for _ in range(number)])


class _Section:
    """A polytope with a vertex for each ray. A coordinate of either sign is the difference of two variables."""

    def __init__(self, width: int, inequalities: Rows, equalities: Rows, nonnegative: bool) -> None:
        self._width, self._inequalities, self._equalities = width, inequalities, equalities
        self._signs = width * nonnegative
        span = width if nonnegative else len(independent([*inequalities, *equalities]))
        self._rank = span - 1  # of the constraints that a ray meets with equality
        self._terms = self._signs or len(inequalities)
        self._random = Random(0)

    def most_vertices(self) -> int:
        """McMullen's upper bound theorem."""
        dimension, facets = self._rank - len(independent(self._equalities)), self._signs + len(self._inequalities)
        if not 0 < dimension < facets:
            return 1
        down, up = dimension // 2, (dimension + 1) // 2
        return comb(facets - up, down) + comb(facets - down - 1, up - 1)

    def _split(self, row: Sequence[int]) -> Sequence[int]:
        return row if self._signs else [*row, *(-entry for entry in row)]

    def _positive_form(self, weights: list[int]) -> Sequence[int]:
        """A weighted sum of the coordinates, or else of the inequalities at about one length."""
        if self._signs:
            return weights
        lengths = [max(map(abs, row)) or 1 for row in self._inequalities]
        longest = max(lengths)
        factors = [weight * (longest // length) for weight, length in zip(weights, lengths)]
        return self._split([sum(map(mul, factors, column)) for column in zip(*self._inequalities)])

    @cached_property
    def _program(self) -> LinearProgram:
        total = self._positive_form([1] * self._terms)
        rows = [Row(self._split(row)) for row in self._inequalities]
        rows += [Row(self._split(row), equal=True) for row in self._equalities]
        return LinearProgram(len(total), [*rows, Row(total, 1, equal=True)])

    def sample(self, number: int) -> list[Tight]:
        """The vertices at which so many random costs are least. There is none if the polytope is empty."""
        costs = [self._positive_form(self._random.choices(range(10_000), k=self._terms)) for _ in range(number)]
        found = self._program.minimise_many(costs)
        return [] if isinstance(found, Infeasible) else [self._tight(found.optimum(k)) for k in range(number)]

    def _tight(self, optimum: Optimal) -> Tight:
        masses = {x: int(mass) for x, mass in zip(optimum.primal.indices, optimum.primal.numerators) if mass}
        rows = self._program.rows[: len(self._inequalities)]
        slacks = (sum(map(mul, map(row.coefficients.__getitem__, masses), masses.values())) for row in rows)
        tight = (number for number, slack in enumerate(slacks, self._signs) if not slack)
        return frozenset(range(self._signs)).difference(masses).union(tight)

    def distance(self, one: Tight, other: Tight) -> int:
        """The dimension of the least face that has both vertices."""
        common = one & other
        columns = [x for x in range(self._width) if not self._signs or x not in common]
        rows = [*self._equalities, *(self._inequalities[k - self._signs] for k in common if k >= self._signs)]
        zeros = self._width - len(columns)
        return self._rank - zeros - len(independent([[row[x] for x in columns] for row in rows]))

    def are_within(self, radius: int, one: Tight, other: Tight) -> bool:
        could_be = self._rank - len(one & other) - len(self._equalities) <= radius
        return could_be and self.distance(one, other) <= radius


def _shows_more(section: _Section, limit: int) -> bool:
    """Whether a sample of the vertices shows more of them than the limit."""
    drawn = section.sample(_FIRST_DRAWS)
    if not drawn:
        return False
    apart, radius = min(section.distance(drawn[0], other) for other in drawn[1:4]), _NEAR
    for _ in track(count(), "Estimating the number of vertices or facets"):
        if len(drawn) - len(set(drawn)) > _MOST_REPEATS:
            break
        while radius and any(section.are_within(radius, *pair) for pair in combinations(drawn, 2)):
            radius -= 1
        neighbours = max(comb(apart, radius), 1)  # about how many lie within the radius of one vertex
        missing = isqrt(2 * _EXPECTED_MEETINGS * limit // neighbours) - len(drawn)
        if missing <= 0:
            return True
        drawn += section.sample(min(missing, len(drawn)))
    return False

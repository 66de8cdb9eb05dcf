"""The vertices of the measures that expect no loss from some gambles."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import permutations
from math import comb, isqrt
from random import Random

from exact.errors import LimitError
from exact.numbers.vectors import Vector, combine, dot, primitive
from exact.solver import Infeasible, LinearProgram, Optimal, Row
from exact.solver.echelon import independent
from exact.solver.polyhedra import extreme_rays

MAX_ENTRIES = 50_000_000
MAX_VERTICES = 200_000
_MOST_REPEATS = 2
_FEW_ROWS = 20  # up to here the order of the rows matters less than finding a good one

Rows = list[tuple[int, ...]]


def rays_of(size: int, payoffs: Sequence[Vector]) -> Rows:
    """Whole numbers in proportion to each vertex."""
    if bounds := _intervals(size, payoffs):
        return _of_intervals(*bounds)
    units = [tuple(Vector.indicator([outcome], size).numerators) for outcome in range(size)]
    rows = dict.fromkeys([*units, *(primitive(p.numerators) for p in payoffs if min(p.numerators) < 0)])
    flat = [row for row in rows if tuple(-entry for entry in row) in rows]
    sides = [row for row in rows if tuple(-entry for entry in row) not in rows]
    if len(sides) > _FEW_ROWS:
        limit = min(MAX_VERTICES, MAX_ENTRIES // size)
        if _most_vertices(size - 1 - len(independent(flat)), len(sides)) > limit:
            _require_few_vertices(size, list(rows)[size:], limit)
        sides = nearest_first(size, sides, flat)
    return extreme_rays(size, sides, flat)[0]


def _most_vertices(dimension: int, facets: int) -> int:
    """McMullen's upper bound theorem."""
    if not 0 < dimension < facets:
        return 1
    down, up = dimension // 2, (dimension + 1) // 2
    return comb(facets - up, down) + comb(facets - down - 1, up - 1)


def _require_few_vertices(size: int, payoffs: Rows, limit: int) -> None:
    """Refuse if random gambles almost never have their minima at the same vertex.

    Vertices that are drawn with unequal chances only repeat more often, so this errs towards listing them.
    """
    program = LinearProgram(size, [*map(Row, payoffs), Row([1] * size, 1, equal=True)])
    random, seen, drawn = Random(0), set[tuple[tuple[int, Fraction], ...]](), 0
    total = isqrt(12 * limit)  # among so many, about 6 pairs coincide if there are just ``limit`` vertices
    while drawn < total:
        count = min(max(2 * drawn, 40), total - drawn)
        found = program.minimise_many([random.choices(range(10_000), k=size) for _ in range(count)])
        if isinstance(found, Infeasible):
            return
        seen.update(tuple(found.optimum(place).point.items()) for place in range(count))
        drawn += count
        if drawn - len(seen) > _MOST_REPEATS:
            return
    raise LimitError(
        f"at most about {limit:,} vertices are listed here, and this set has more: {drawn:,} random gambles had their "
        f"minima at {len(seen):,} different ones. Lower and upper previsions need no list of vertices"
    )


def rays_in_any_field(size: int, payoffs: Sequence[Vector]) -> list[Vector]:
    """The vertices, by cutting the simplex with one gamble after another (double description)."""
    corners = [(Vector.indicator([x], size), frozenset(range(size)) - {x}) for x in range(size)]
    for place, payoff in enumerate(payoffs, size):
        gains = [payoff.dot(point) for point, _ in corners]
        kept = [(p, tight | {place} if gain == 0 else tight) for (p, tight), gain in zip(corners, gains) if gain >= 0]
        for i, j in permutations(range(len(corners)), 2):
            (inner, first), (outer, second) = corners[i], corners[j]
            if gains[i] > 0 > gains[j] and sum(first & second <= tight for _, tight in corners) == 2:
                share = gains[i] / (gains[i] - gains[j])
                kept.append((combine([(1 - share, inner), (share, outer)]), first & second | {place}))
        corners = kept
    return [point for point, _ in corners]


def nearest_first(size: int, sides: Rows, flat: Rows) -> Rows:
    """By distance from the centre of the largest ball inside, so that early polytopes resemble the last one."""
    norms = [isqrt(size * dot(row, row) - sum(row) ** 2) or 1 for row in sides]
    rows = [Row((*row, -norm)) for row, norm in zip(sides, norms)] + [Row((*row, 0)) for row in flat]
    best = LinearProgram(size + 1, [*rows, Row((*[1] * size, 0), 1, equal=True)]).minimise([*[0] * size, -1])
    if not isinstance(best, Optimal):
        return sides
    centre = Vector.from_sparse(best.point, size + 1).numerators
    distances = [(dot(row, centre) << 32) // norm for row, norm in zip(sides, norms)]
    return [row for _, row in sorted(zip(distances, sides))]


def _intervals(size: int, payoffs: Sequence[Vector]) -> tuple[list[Fraction], list[Fraction]] | None:
    """The bounds on each mass, if every gamble is about one outcome only."""
    lower, upper = [Fraction(0)] * size, [Fraction(1)] * size
    for payoff in payoffs:
        entries = payoff.numerators
        least, most = min(entries), max(entries)
        if least >= 0:
            continue
        if least < most and entries.count(least) == size - 1:
            outcome = entries.index(most)
            lower[outcome] = max(lower[outcome], Fraction(-least, most - least))
        elif least < most and entries.count(most) == size - 1:
            outcome = entries.index(least)
            upper[outcome] = min(upper[outcome], Fraction(most, most - least))
        else:
            return None
    return lower, upper


def _of_intervals(lower: list[Fraction], upper: list[Fraction]) -> Rows:
    """At a vertex every mass is at a bound, but for at most one that is ``free``.

    The widest intervals are settled first, so that a choice which leaves a reachable total can be completed.
    """
    size, scaled = len(lower), Vector.of([*lower, *upper])
    low, high = list(scaled.numerators[:size]), list(scaled.numerators[size:])
    widths = [b - a for a, b in zip(low, high)]
    spare, room = scaled.denominator - sum(low), sum(widths)
    if min(widths) < 0 or not 0 <= spare <= room:
        return []
    bound, loose = [(spare, 0)], list[tuple[int, int, int]]()  # the mass left, the raised outcomes, and the free one
    for outcome in sorted(filter(widths.__getitem__, range(size)), key=widths.__getitem__, reverse=True):
        width, bit = widths[outcome], 1 << outcome
        room -= width
        loose = [
            *(state for state in loose if state[0] < room + widths[state[2]]),
            *((left - width, raised | bit, free) for left, raised, free in loose if left > width),
            *((left, raised, outcome) for left, raised in bound if 0 < left < room + width),
        ]
        bound = [
            *(state for state in bound if state[0] <= room),
            *((left - width, raised | bit) for left, raised in bound if left >= width),
        ]
        if (len(bound) + len(loose)) * size > MAX_ENTRIES:
            raise LimitError(f"the vertices of probability intervals may have at most {MAX_ENTRIES:,} masses in all")
    rays, places = [], range(size)
    for left, raised, free in [*loose, *((0, raised, 0) for _, raised in bound)]:
        masses = [high[x] if raised >> x & 1 else low[x] for x in places]
        masses[free] += left
        rays.append(tuple(masses))
    return rays

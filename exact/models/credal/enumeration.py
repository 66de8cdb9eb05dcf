"""The vertices of the measures that expect no loss from some gambles."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import comb, isqrt
from random import Random

from exact.errors import LimitError
from exact.numbers.vectors import Vector, dot, primitive
from exact.solver import LinearProgram, Optimal, Row
from exact.solver.polyhedra import extreme_rays
from exact.solver.ray_count import MAX_ENTRIES, ray_limit, require_few_rays, too_many_rays

_FACE, _FACES = 8, 30  # the outcomes of a sampled face, and the most faces that are sampled
_ODDS = 400
_FEW_ROWS = 20  # up to here the order of the rows matters less than finding a good one

Rows = list[tuple[int, ...]]


def rays_of(size: int, payoffs: Sequence[Vector]) -> Rows:
    """Whole numbers in proportion to each vertex."""
    if bounds := _intervals(size, payoffs):
        return _of_intervals(*bounds)
    if size * size > MAX_ENTRIES:
        raise LimitError(f"vertices are listed on at most {isqrt(MAX_ENTRIES):,} outcomes")
    cuts = [primitive(payoff.numerators) for payoff in payoffs if min(payoff.numerators) < 0]
    if size >= 3 * _FACE and _faces_show_more(size, cuts, ray_limit(size)):
        raise too_many_rays(size)
    require_few_rays(size, *_sides_and_flat(cuts), nonnegative=True)
    return _listed(size, cuts)


def _listed(size: int, cuts: Rows) -> Rows:
    sides, flat = _sides_and_flat([*(tuple(Vector.indicator([x], size).numerators) for x in range(size)), *cuts])
    if len(sides) > _FEW_ROWS:
        sides = nearest_first(size, sides, flat)
    return extreme_rays(size, sides, flat, is_counted=True)[0]


def _faces_show_more(size: int, cuts: Rows, limit: int) -> bool:
    """Bet half of a capital on each estimate. A set within the limit multiplies it by ``n`` once in ``n`` at most."""
    random, capital = Random(0), Fraction(1)
    for _ in range(_FACES):
        capital *= Fraction(limit + _estimate_from_face(size, cuts, random), 2 * limit)
        if not Fraction(1, 8) < capital < _ODDS:
            break
    return capital >= _ODDS


def _estimate_from_face(size: int, cuts: Rows, random: Random) -> int:
    """The vertices with all their mass on a few random outcomes, each weighed by 1 over its chance to be among them.

    The mean of this is at most the number of vertices. It sees those that random gambles seldom reach.
    """
    outcomes = random.sample(range(size), _FACE)
    restricted = (tuple(cut[x] for x in outcomes) for cut in cuts)
    rays = _listed(_FACE, [cut for cut in restricted if min(cut) < 0])
    return sum(comb(size, used) // comb(_FACE, used) for used in (_FACE - ray.count(0) for ray in rays))


def _sides_and_flat(rows: Rows) -> tuple[Rows, Rows]:
    """The inequalities, and those that come with their opposites."""
    distinct = dict.fromkeys(rows)
    is_flat = {row: tuple(-entry for entry in row) in distinct for row in distinct}
    return [row for row in distinct if not is_flat[row]], [row for row in distinct if is_flat[row]]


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

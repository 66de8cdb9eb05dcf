"""That a list of measures is the list of the vertices of a polytope."""

from collections.abc import Iterable, Sequence
from functools import cache
from operator import mul
from statistics import mode

from ...allowance import keep, room, spend
from ...arithmetic.polyhedra import PolyhedralCone, Row, positions, primitive, unit
from ...arithmetic.vectors import Vector
from ...reading import require


def require_vertices(size: int, payoffs: Iterable[Vector], points: Sequence[Vector]) -> None:
    """One or more measures are exactly the vertices of the set of those that expect no loss from the payoffs."""
    rows = list(dict.fromkeys([*(unit(x, size) for x in range(size)), *(primitive(each.entries) for each in payoffs)]))
    spend(10 * len(rows) * size)
    keep(4 * len(rows) * size)
    # Each row is split into its commonest value and the rest, which is often sparse.
    shifts = list(map(mode, rows))
    rests = [{x: entry - shift for x, entry in enumerate(row) if entry != shift} for row, shift in zip(rows, shifts)]
    work = 2 * sum(map(len, rests)) + 15 * len(rests)
    tight = []
    for point in points:
        spend(work, point.bits)
        mass_at, mask = point.entries.__getitem__, 0
        for place, (shift, rest) in enumerate(zip(shifts, rests)):
            slack = sum(map(mul, rest.values(), map(mass_at, rest)), shift * point.scale)
            require(slack >= 0, "a vertex does not respect a constraint")
            if slack == 0:
                mask |= 1 << place
        tight.append(mask)
    require_all_rays(rows, tight, size, 0, "vertex")


def require_all_rays(rows: Sequence[Row], listed: Sequence[int], width: int, lineality: int, item: str) -> None:
    """Some members of the cone ``rows . x >= 0`` are exactly its extreme rays, one on each.

    Each member is given by the rows that are zero at it, and there is at least one. The lines of the cone have the
    dimension ``lineality``. The graph of a polytope is connected, so a list of its vertices is complete if it has
    both ends of each edge that it meets. An edge is known by the rows that are zero on it.
    """
    require(len(set(listed)) == len(listed), f"a {item} is listed twice")
    everywhere = listed[0]
    for mask in listed:
        everywhere &= mask

    @cache
    def span() -> PolyhedralCone:
        return PolyhedralCone.whole(width).cut(rows[place] for place in positions(everywhere))

    # Between the listed members only these rows are zero, so a ray here would lead to members beyond them.
    require(not everywhere or not span().rays, f"a {item} is missing")
    degree = (len(span().lines) if everywhere else width) - lineality - 1
    loose_ends: set[int] = set()
    for mask in listed:
        places = list(positions(mask ^ everywhere))
        spend(10 + 12 * len(places), len(rows))
        if len(places) == degree:
            # Leaving one row is an edge. Its other end shows that this row is independent of the rest.
            edges = [mask ^ (1 << place) for place in places]
        else:
            tangent = span().cut(rows[place] for place in places)
            require(len(tangent.lines) == lineality + 1, f"a listed one is no {item}")
            spend(5 * len(tangent.tight) * len(places), len(rows))
            edges = [everywhere | sum(1 << places[k] for k in positions(each >> span().cuts)) for each in tangent.tight]
        loose_ends.symmetric_difference_update(edges)
        room(2 * len(loose_ends), len(rows))
    require(not loose_ends, f"a {item} is missing, or a listed one is no {item}")

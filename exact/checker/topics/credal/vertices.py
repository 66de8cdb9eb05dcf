"""That a list of measures is the list of the vertices of a polytope."""

from collections.abc import Iterable, Sequence
from statistics import mode

from ...allowance import keep, spend
from ...kernel.linear import Vector
from ...kernel.polyhedra import primitive, require_all_rays, unit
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
        masses, mask = point.entries, 0
        for place, (shift, rest) in enumerate(zip(shifts, rests)):
            slack = shift * point.scale + sum(entry * masses[x] for x, entry in rest.items())
            require(slack >= 0, "a vertex does not respect a constraint")
            if slack == 0:
                mask |= 1 << place
        tight.append(mask)
    require_all_rays(rows, tight, size, 0, "vertex")

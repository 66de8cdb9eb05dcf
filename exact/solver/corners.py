"""The simplex method with a memory, for a tiny program that is asked many questions.

Each feasible basis is pivoted to once. It keeps its edges, so a later cost only multiplies by them to find its way.
"""

from __future__ import annotations

from collections.abc import Sequence
from operator import mul

from exact.solver.problem import Batch, Optimal
from exact.solver.simplex import Tableau

# How many numbers the corners of one program may hold.
MEMORY = 100_000


class Corner:
    """A feasible basis: its ``point`` over ``denominator``, and the direction of each edge that leaves it."""

    __slots__ = ("denominator", "edges", "name", "neighbours", "point", "tableau")

    def __init__(self, tableau: Tableau, movable: list[int], name: int) -> None:
        self.name = name  # has a bit for each variable in which the basis differs from the first
        *directions, self.point = zip(*tableau.variables())
        self.tableau, self.denominator = tableau, tableau.denominator * tableau.scale
        self.edges = [directions[s] for s in movable]
        self.neighbours: dict[int, Corner] = {}

    def optimum(self, cost: Sequence[int]) -> Optimal:
        """The proof that a cost which falls along no edge is least here."""
        return self.tableau.optimum(self.tableau.objective(cost))


class Corners:
    """The corners that have been reached from a feasible tableau."""

    def __init__(self, start: Tableau) -> None:
        self._movable = start.movable()
        self._first = Corner(start, self._movable, 0)
        self._known = {0: self._first}
        self._by_cheapest = [self._first] * start.width  # where the last cost with that least entry ended
        self._most = MEMORY // ((start.width + 10) * (start.width + len(start.lines)))

    def least(self, cost: list[int]) -> Corner | None:
        """An optimal corner. None if the cost has no bound, or if the steepest edges may be leading in a circle."""
        cheapest = cost.index(min(cost))
        corner, steps = self._by_cheapest[cheapest], 0
        while True:
            steepest, way = 0, -1
            for place, edge in enumerate(corner.edges):
                if (change := sum(map(mul, cost, edge))) < 0:
                    slope = (change << 16) // sum(map(abs, edge))  # rounded down, so it stays negative
                    if slope < steepest:
                        steepest, way = slope, place
            if way < 0:
                self._by_cheapest[cheapest] = corner
                return corner
            following = corner.neighbours.get(way) or self._neighbour(corner, way)
            if following is None or steps > Tableau.patience:
                return None
            corner, steps = following, steps + 1

    def _neighbour(self, corner: Corner, way: int) -> Corner | None:
        """The corner at the other end of an edge, if it has one."""
        tableau, s = corner.tableau, self._movable[way]
        if (r := tableau.leaving(s)) is None:
            return None
        name = corner.name ^ 1 << tableau.free[s] ^ 1 << tableau.basic[r]
        if name not in self._known:
            tableau = tableau.copy()
            tableau.pivot(r, s)
            if len(self._known) > self._most:
                return Corner(tableau, self._movable, name)
            self._known[name] = Corner(tableau, self._movable, name)
        corner.neighbours[way] = self._known[name]
        return self._known[name]

    def minimise_many(self, vectors: Sequence[Sequence[int]]) -> Batch | None:
        """Try every cost on every corner at once. None if one has no bound, or if the numbers are too large."""
        from exact.solver.system import PART, integer_array

        corners, width, ways = [self._first], len(self._first.point), len(self._movable)
        for corner in corners:
            for way in range(ways):
                if (other := corner.neighbours.get(way) or self._neighbour(corner, way)) and other not in corners:
                    corners.append(other)
            if len(corners) > self._most:
                return None
        costs = integer_array(vectors, width)
        edges = integer_array([corner.edges[way] for way in range(ways) for corner in corners], width)
        points = integer_array([corner.point for corner in corners], width)
        cost_size = width * max(1, int(costs.max()), -int(costs.min()))
        # Floats add and multiply integers below 2^53 without error.
        if cost_size * max(int(edges.max(initial=1)), -int(edges.min(initial=0))) >= 2**53:
            return None
        edges, step, chosen = edges.astype(float), PART // (1 + edges.size) + 1, []
        for i in range(0, len(costs), step):
            part = costs[i : i + step].T.astype(float)
            optimal = (edges @ part >= 0).reshape(ways, len(corners), part.shape[1]).all(0)
            if not optimal.any(0).all():
                return None
            chosen += optimal.argmax(0).tolist()
        if cost_size * int(points.max()) >= 2**63:
            points = points.astype(object)
        numerators = (costs * points.take(chosen, 0)).sum(1).tolist()
        denominators = [corners[place].denominator for place in chosen]
        return Batch(numerators, denominators, lambda i: corners[chosen[i]].optimum(costs[i].tolist()))

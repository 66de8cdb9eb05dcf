"""The simplex method with a memory, for a small program that is asked many questions.

Each feasible basis is pivoted to once. A line of its tableau is packed into one integer, with a field of bits for each
free variable and the constant above them all. Packing is linear, so a pivot or an objective takes a few operations a
line, and one mask tests all the signs. Every entry is a minor of the rows, so Hadamard's bound sizes the fields.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, repeat
from math import dist, isqrt, prod
from operator import index, lshift, mul

from exact.numbers.vectors import quotient
from exact.solver.problem import Batch, Optimal, ScaledSparse
from exact.solver.simplex import Tableau

# How many bits the corners of one program may hold.
MEMORY = 100_000_000
# A longer walk may be going in a circle.
MOST_STEPS = 60
# A walk starts from the best of at most so many corners at which earlier ones ended.
MOST_STARTS = 100


class Corner:
    """A feasible basis, with the packed lines of its tableau, and one for each ``x_j`` in ``variables``."""

    __slots__ = ("basic", "denominator", "free", "is_start", "lines", "name", "neighbours", "owner", "variables")

    def __init__(
        self, owner: Corners, name: int, basic: list[int], free: list[int], lines: list[int], denominator: int
    ) -> None:
        self.name = name  # has a bit for each variable in which the basis differs from the first
        self.owner, self.basic, self.free, self.lines, self.denominator = owner, basic, free, lines, denominator
        self.neighbours: dict[int, Corner] = {}  # by the sign bit of the edge
        self.is_start = False
        self.variables = variables = [0] * (len(free) + len(basic))
        for j, line in zip(basic, lines):
            variables[j] = line
        for j, shift in zip(free, owner.shifts):
            variables[j] = denominator << shift
        del variables[len(free) :]

    def __call__(self, cost: Sequence[int]) -> Optimal:
        """The proof that a cost which falls along no edge is least here."""
        owner, width, bottom = self.owner, len(self.free), self.denominator * self.owner.scale
        *prices, top = owner.unpacked(sum(map(mul, map(index, cost), self.variables)))
        columns, tight = [j for j in self.basic if j < width], [s for s, j in enumerate(self.free) if j >= width]
        point = ScaledSparse(columns, [self.variables[j] + owner.bias >> owner.top for j in columns], bottom)
        multipliers = ScaledSparse([self.free[s] - width for s in tight], [prices[s] for s in tight], self.denominator)
        return Optimal(quotient(top, bottom), point, multipliers)


class Corners:
    """The corners that have been reached from a feasible tableau, for costs with entries smaller than ``room``.

    With ``bias`` added to a line, each field holds its entry plus ``half``: its high bit says that it is not negative.
    """

    def __init__(self, start: Tableau[int], rows: Sequence[Sequence[int]], room: int) -> None:
        lengths = [isqrt(sum(map(mul, row, row))) + 1 for row in rows]
        bits = (start.width * room * prod(sorted(lengths)[-start.width :])).bit_length() + 1
        self.room, self.scale, self.half, self.mask = room, start.scale, 1 << bits - 1, (1 << bits) - 1
        *self.shifts, self.top = shifts = range(0, bits * start.width + 1, bits)
        self.bias = sum([self.half << shift for shift in self.shifts])
        self._movable = start.movable()
        self._signs = sum([self.half << shifts[s] for s in self._movable])
        self._bits, self._lengths = bits, [1] * start.width + lengths
        lines = [sum(map(lshift, line, shifts)) for line in start.lines]
        self._known = {0: Corner(self, 0, start.basic, start.free, lines, start.denominator)}
        self._starts: list[Corner] = []
        self._places: list[tuple[float, ...]] = []
        self._start_at(self._known[0])
        self._most = MEMORY // ((self.top + start.scale.bit_length() + 500) * (start.width + len(lines) + 8))

    def unpacked(self, line: int) -> list[int]:
        line, mask, half = line + self.bias, self.mask, self.half
        return [(line >> shift & mask) - half for shift in self.shifts] + [line >> self.top]

    def least(self, cost: tuple[int, ...]) -> tuple[int, int, Corner] | None:
        """The minimum, as numerator and denominator, and its corner.

        None if the cost has no room or no bound, or if the walk may be going in a circle.
        """
        if (largest := max(map(abs, cost))) >= self.room:
            return None
        direction = tuple([x / largest for x in cost]) if largest >> 30 else cost  # a long cost would hide the places
        distances = list(map(dist, repeat(direction), self._places))
        corner, signs, steps = self._starts[distances.index(max(distances))], self._signs, 0
        while falling := ~(objective := sum(map(mul, cost, corner.variables), self.bias)) & signs:
            following = corner.neighbours.get(falling) or self._descend(corner, objective, falling)
            if following is None or steps > MOST_STEPS:
                return None
            corner, steps = following, steps + 1
        if not corner.is_start and len(self._starts) < MOST_STARTS:
            self._start_at(corner)
        return objective >> self.top, corner.denominator * self.scale, corner

    def minimise_many(self, vectors: Sequence[Sequence[int]]) -> Batch | None:
        """Try all the costs on each corner that one of them leads to. None as for `least`, or past 64 bits."""
        import numpy as np

        from exact.solver.system import integer_array

        costs, corners = integer_array(vectors, len(self.shifts)), list[Corner]()
        if (largest := max(int(costs.max()), -int(costs.min()), 1)) >= self.room:
            return None
        left, (numerators, chosen) = np.arange(len(costs)), np.zeros((2, len(costs)), np.int64)
        while len(left):
            if not (found := self.least(tuple(costs[left[0]].tolist()))):
                return None
            table = list(map(self.unpacked, found[2].variables))
            if max(map(abs, chain(*table))) * len(table) * largest >> 63:
                return None
            objectives = np.array(table, np.int64).T @ costs[left].T
            numerators[left], chosen[left] = objectives[-1], len(corners)
            left = left[objectives[self._movable].min(0, initial=0) < 0]
            corners.append(found[2])
        denominators = [corners[place].denominator * self.scale for place in chosen.tolist()]
        return Batch(numerators.tolist(), denominators, lambda i: corners[chosen[i]](costs[i].tolist()))

    def _start_at(self, corner: Corner) -> None:
        """Its place is its point, shrunk towards 0. Of such places, the farthest from a cost has the least product."""
        point = [line + self.bias >> self.top for line in corner.variables]
        size = sum(point) << 10 or 1
        corner.is_start = True
        self._starts.append(corner)
        self._places.append(tuple([x / size for x in point]))

    def _descend(self, corner: Corner, objective: int, falling: int) -> Corner | None:
        """The corner at the other end of the steepest edge, if it has one. A slack counts by the length of its row."""
        steepest = way = 0
        while falling:
            s = (falling.bit_length() - 1) // self._bits
            falling ^= self.half << self.shifts[s]
            slope = ((objective >> self.shifts[s] & self.mask) - self.half) * self._lengths[corner.free[s]]
            if slope < steepest:
                steepest, way = slope, s
        return corner.neighbours.get(self.half << self.shifts[way]) or self._neighbour(corner, way)

    def _neighbour(self, corner: Corner, s: int) -> Corner | None:
        """Raise ``free[s]`` until a line stops it, and pivot there as a `Tableau` does."""
        shift, bias, top, mask, half = self.shifts[s], self.bias, self.top, self.mask, self.half
        weights, r, reach, new = [], -1, 1, 0
        for place, line in enumerate(corner.lines):
            line += bias
            weights.append(weight := (line >> shift & mask) - half)
            if weight < 0 and (line >> top) * new < reach * -weight:
                r, reach, new = place, line >> top, -weight
        if not new:
            return None
        name = corner.name ^ 1 << corner.free[s] ^ 1 << corner.basic[r]
        if (other := self._known.get(name)) is None:
            old, basic, free = corner.denominator, corner.basic.copy(), corner.free.copy()
            basic[r], free[s] = free[s], basic[r]
            step = corner.lines[r] - (old << shift)
            lines = [(line * new + weight * step) // old for line, weight in zip(corner.lines, weights)]
            lines[r] = step + (new << shift)
            other = Corner(self, name, basic, free, lines, new)
            if len(self._known) > self._most:
                return other
            self._known[name] = other
        corner.neighbours[half << shift] = other
        return other

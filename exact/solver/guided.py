"""Solve a program by a float search and an exact proof, and repair whatever the search gets wrong."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from exact.core.progress import track
from exact.solver import adjugates, dual, pivoting
from exact.solver.lockstep import Lockstep
from exact.solver.problem import Basis, Batch, Infeasible, Optimal, Result, Row, Unbounded
from exact.solver.proof import Prover
from exact.solver.system import Array, Matrix, System, integer_array

if TYPE_CHECKING:
    from exact.solver.highs import Search, Sifting

# Rounds of refinement before exact pivoting takes over.
ROUNDS = 12
# The lockstep search keeps an inverse for each query, as large as the program's shorter side.
LOCKSTEP_SIDE = 64
# It prices the whole program at each step. For each of the first few queries, that pays for so many entries.
LOCKSTEP_ENTRIES = 25_000
# A program is narrow if one side is so many times the other.
NARROW = 30
# From so many entries on, most of them not zero, a dense search beats HiGHS.
DENSE_FROM = 8000


class Guided:
    """The solver for all but tiny programs. A ``solvable`` one is known to have an optimum for its cost."""

    def __init__(self, system: System, solvable: bool = False) -> None:
        self.system = system
        self.solvable = solvable
        self.prover = Prover(system)
        self._magnified: Guided | None = None
        self._has_guessed = False
        self._sides = sorted([system.height + int(system.equal.sum()), system.width])

    @classmethod
    def of(cls, width: int, rows: Sequence[Row]) -> "Guided":
        """The solver for these rows."""
        exact = integer_array([row.coefficients for row in rows], width)
        return cls(System(exact, [row.bound for row in rows], [row.equal for row in rows]))

    def minimise(self, cost: Sequence[int]) -> Result:
        """The least ``cost . x``, with its proof."""
        return self._minimise(Matrix(integer_array([cost], self.system.width)))

    def minimise_many(self, vectors: Sequence[Sequence[int]]) -> Batch | Infeasible:
        """The minimum of each cost. All of them must be bounded."""
        together, parts = self._suits_lockstep(len(vectors)), []
        step = self._lockstep.queries if together else 16
        for start in track(range(0, len(vectors), step), "Solving", -(-len(vectors) // step)):
            costs = Matrix(integer_array(vectors[start : start + step], self.system.width))
            part = self._together(costs) if together else Batch.collect(self._in_turn(costs))
            if isinstance(part, Infeasible):
                return part
            parts.append(part)
        return Batch.joined(parts) if len(parts) > 1 else parts[0]

    def _together(self, costs: Matrix) -> Batch | Infeasible:
        searcher = self._magnified or self
        columns, rows = searcher._lockstep.search(costs.floats)
        proved = adjugates.prove(self.system, costs, columns, rows) if len(rows) >= 6 else None
        batch, unproved = proved or (None, range(len(rows)))
        if batch and not unproved:
            return batch
        if self._magnify(Basis.of(columns[0], rows[0]), costs):
            return self._together(costs)
        rest = Batch.collect(self._finish(Basis.of(columns[i], rows[i]), costs, i) for i in unproved)
        return rest if batch is None or isinstance(rest, Infeasible) else batch.patched(unproved, rest)

    def _in_turn(self, costs: Matrix) -> Iterator[Result]:
        for which, cost in enumerate(costs.floats):
            guess = (self._magnified or self)._guess(cost)
            if self._magnify(guess, costs):
                guess = (self._magnified or self)._guess(cost)
            yield self._finish(guess, costs, which)

    def _magnify(self, guess: Basis | None, costs: Matrix) -> bool:
        """Search a magnified copy from now on, if the first guess shows that floats see the region as one point."""
        if self._has_guessed or guess is None:
            return False
        self._has_guessed = True
        attempt = self.prover.attempt(guess, costs, 0) if self.system.has_long_bounds else None
        system = attempt and not attempt.optimum and self.system.magnified(attempt.point)
        self._magnified = Guided(system) if system else None
        return self._magnified is not None

    def _guess(self, cost: Array) -> Basis | None:
        if self._is_dense:
            if guess := dual.basis(self.system, cost):
                return guess
            self._is_dense = False  # the method does not suit this program after all
        return self._search.basis(cost)

    @cached_property
    def _is_dense(self) -> bool:
        short, long = self._sides
        is_large = short * long >= DENSE_FROM and long < NARROW * short
        return bool(is_large and 2 * np.count_nonzero(self.system.floats) > short * long)

    def _minimise(self, cost: Matrix) -> Result:
        if not self._suits_lockstep(1):
            return next(self._in_turn(cost))
        columns, rows = self._lockstep.search(cost.floats)
        return self._finish(Basis.of(columns[0], rows[0]), cost, 0)

    def _suits_lockstep(self, count: int) -> bool:
        short, long = self._sides
        fits = short <= LOCKSTEP_SIDE and short * long <= LOCKSTEP_ENTRIES * min(count, 8)
        return fits and (count >= 4 or long >= NARROW * short)

    @cached_property
    def _lockstep(self) -> Lockstep:
        return Lockstep(self.system)

    @cached_property
    def _search(self) -> "Search | Sifting":
        from exact.solver.highs import Search, Sifting

        short, long = self._sides
        return Sifting(self.system) if long >= max(NARROW * short, 1000) else Search(self.system)

    def _finish(self, guess: Basis | None, costs: Matrix, which: int) -> Result:
        """The proved result, however wrong the guess is."""
        found = self._refine(guess, costs, which)
        if isinstance(found, Optimal):
            return found
        if not self.solvable:
            point = self._feasible_point
            if isinstance(point, Infeasible):
                return point
            if not found and costs.exact[which].min() < 0 and (ray := self._ray(costs.exact[which])):
                return Unbounded(point, ray)
        found = found or self._refine(Basis((), ()), costs, which) or Basis((), ())
        if isinstance(found, Optimal):
            return found
        return pivoting.finish(self.prover, found, Matrix(costs.exact[which, None]))

    def _refine(self, guess: Basis | None, costs: Matrix, which: int) -> Optimal | Basis | None:
        """The optimum, or else the last true basis that refinement reached from the guess."""
        seen: list[Basis] = []
        while guess and guess not in seen and (attempt := self.prover.attempt(guess, costs, which)):
            if attempt.optimum:
                return attempt.optimum
            if not seen:
                from exact.solver.highs import Refinement

                refinement = Refinement(self.system, costs, which)
            seen.append(guess)
            guess = refinement.improve(attempt) if len(seen) <= ROUNDS else None
        return seen[-1] if seen else None

    @cached_property
    def _feasible_point(self) -> dict[int, Fraction] | Infeasible:
        """Minimise one more variable, which makes up for the rows that fail at 0. An equality counts as two rows."""
        system = self.system
        flipped = (system.equal & (system.tops != 0)).nonzero()[0].tolist()
        origins = [*range(system.height), *flipped]
        bounds = [*system.bounds, *(-system.bounds[i] for i in flipped)]
        # Its coefficient is on the scale of the row.
        extra = [[1 << max(0, system.exponents[i] - 2) if bound > 0 else 0] for i, bound in zip(origins, bounds)]
        opposite = integer_array((-system.exact[flipped].astype(object)).tolist(), system.width)
        matrix = np.hstack([np.vstack([system.exact, opposite]), integer_array(extra, 1)])
        relaxed = System(matrix, bounds, [system.equal[i] and not bound for i, bound in zip(origins, bounds)])
        best = _optimum(relaxed, np.repeat([0, 1], [system.width, 1]))
        if not best.value:
            return best.point
        found = best.multipliers
        multipliers = {i: y for i, y in found.items() if i < system.height}
        for k, i in enumerate(flipped, system.height):
            multipliers[i] = multipliers.get(i, 0) - found.get(k, Fraction(0))
        return Infeasible({i: y for i, y in sorted(multipliers.items()) if y})

    def _ray(self, cost: Array) -> dict[int, Fraction] | None:
        """A direction in which the rows keep holding and the cost falls, if there is one."""
        system = self.system
        matrix = np.vstack([system.exact, np.full(system.width, -1)])
        best = _optimum(System(matrix, [0] * system.height + [-1], [*system.equal, False]), cost)
        return best.point if best.value else None


def _optimum(system: System, cost: Array) -> Optimal:
    result = Guided(system, solvable=True)._minimise(Matrix(cost[None]))
    assert isinstance(result, Optimal)
    return result

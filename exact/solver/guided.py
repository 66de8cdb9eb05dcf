"""Solve a program by a float search and an exact proof, and repair whatever the search gets wrong."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np

from exact.core.progress import track
from exact.solver import pivoting
from exact.solver.enclosure import Enclosure
from exact.solver.problem import Basis, Batch, Infeasible, Optimal, Result, Row, Unbounded
from exact.solver.proof import BasisProver
from exact.solver.search import BasisGuesser
from exact.solver.system import Array, Guesses, Matrix, System, integer_array
from exact.solver.threads import one_thread

# Rounds of refinement before exact pivoting takes over.
ROUNDS = 12
# From so many basic variables on, in all the guesses of a batch, an enclosure is the quicker proof.
ENCLOSED_FROM = 16


class FloatGuidedSolver:
    """The solver for all but tiny programs. A ``solvable`` one is known to have an optimum for its cost."""

    @one_thread()
    def __init__(self, system: System, solvable: bool = False) -> None:
        self.system = system
        self.solvable = solvable
        self.prover = BasisProver(system)
        magnified = system.magnified()
        self._moved = magnified and magnified[1]
        self.searcher = BasisGuesser(magnified[0] if magnified else system.for_search())

    @classmethod
    def of(cls, width: int, rows: Sequence[Row]) -> "FloatGuidedSolver":
        """The solver for these rows."""
        exact = integer_array([row.coefficients for row in rows], width)
        return cls(System(exact, [row.bound for row in rows], [row.equal for row in rows]))

    @one_thread()
    def minimise(self, cost: Sequence[int]) -> Result:
        """The least ``cost . x``, with its proof."""
        return self._minimise(Matrix(integer_array([cost], self.system.width)))

    @one_thread()
    def minimise_many(self, vectors: Sequence[Sequence[int]]) -> Batch | Infeasible:
        """The minimum of each cost. All of them must be bounded."""
        parts, step = [], self.searcher.step(len(vectors))
        for start in track(range(0, len(vectors), step), "Solving", -(-len(vectors) // step)):
            part = self._together(Matrix(integer_array(vectors[start : start + step], self.system.width)))
            if isinstance(part, Infeasible):
                return part
            parts.append(part)
        return Batch.joined(parts) if len(parts) > 1 else parts[0]

    def _together(self, costs: Matrix) -> Batch | Infeasible:
        guesses = self._guesses(costs)
        batch, unproved = self._enclosed(costs, guesses) or (None, range(len(costs.floats)))
        if batch and not unproved:
            return batch
        rest = Batch.collect(self._finish(guesses.basis(i), costs, i) for i in unproved)
        return rest if batch is None or isinstance(rest, Infeasible) else batch.patched(unproved, rest)

    def _minimise(self, cost: Matrix) -> Result:
        guesses = self._guesses(cost)
        batch, unproved = self._enclosed(cost, guesses) or (None, [0])
        return batch.optimum(0) if batch and not unproved else self._finish(guesses.basis(0), cost, 0)

    def _guesses(self, costs: Matrix) -> Guesses:
        moved, guesses = self._moved, self.searcher.guesses(costs.floats)
        if moved is not None and not guesses.columns[:, moved].all():  # the region reaches beyond its magnified part
            self._moved, self.searcher = None, BasisGuesser(self.system.for_search())
            return self.searcher.guesses(costs.floats)
        return guesses

    def _enclosed(self, costs: Matrix, guesses: Guesses) -> tuple[Batch, list[int]] | None:
        def solved(which: int) -> Optimal:
            with one_thread():
                attempt = self.prover.attempt(guesses.basis(which), costs, which)
            assert attempt and attempt.optimum
            return attempt.optimum

        if np.count_nonzero(guesses.columns) < ENCLOSED_FROM or not self._enclosure:
            return None
        with np.errstate(all="ignore"):
            return self._enclosure.prove(costs, guesses, solved)

    @cached_property
    def _enclosure(self) -> Enclosure | None:
        return Enclosure.of(self.system)

    def _finish(self, guess: Basis, costs: Matrix, which: int) -> Result:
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
    result = FloatGuidedSolver(system, solvable=True)._minimise(Matrix(cost[None]))
    assert isinstance(result, Optimal)
    return result

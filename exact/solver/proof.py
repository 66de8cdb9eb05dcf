"""The exact solutions that belong to a basis, and the proof that they are optimal."""

from fractions import Fraction
from math import lcm
from operator import mul
from typing import NamedTuple, TypeAlias

import numpy as np
from flint import fmpz_mat

from exact.solver import lifting
from exact.solver.problem import Basis, Optimal, Sparse
from exact.solver.system import Array, Matrix, System

# How many numbers the remembered vertices of one program may hold.
MEMORY = 200_000
# From this size of a basis on, refinement in floats solves it faster than FLINT.
LIFTING_FROM = 19

Solved: TypeAlias = tuple[Sparse, bool, Sparse]  # the point, whether it is feasible, and the multipliers


class Vertex(NamedTuple):
    """A basic solution, and the transposed square system of its basis."""

    point: Sparse
    feasible: bool
    transposed: fmpz_mat


class Attempt(NamedTuple):
    """The primal and dual solutions of a basis, and the optimum if they prove one."""

    point: Sparse
    multipliers: Sparse
    optimum: Optimal | None


class Prover:
    """Solves the square system of a basis exactly, and checks the result against the whole program."""

    def __init__(self, system: System) -> None:
        self.system = system
        self._vertices: dict[Basis, Vertex] = {}

    def attempt(self, basis: Basis, costs: Matrix, which: int) -> Attempt | None:
        """What ``basis`` gives for cost number ``which``, or None if it is no basis."""
        system, (columns, rows) = self.system, basis
        if len(columns) != len(rows):
            return None
        basic_costs = costs.exact[which].take(columns).tolist()
        solved = self._by_lifting(basis, basic_costs) or self._by_flint(basis, basic_costs)
        if solved is None:
            return None
        point, is_feasible, multipliers = solved
        optimum = None
        if (
            is_feasible
            and all(system.equal[i] for i, y in zip(basis.rows, multipliers.numerators) if y < 0)
            and not len(system.violated_columns(multipliers, costs, which, basis.columns))
        ):
            value = Fraction(sum(map(mul, basic_costs, point.numerators)), point.denominator)
            optimum = Optimal(value, point, multipliers)
        return Attempt(point, multipliers, optimum)

    def _by_lifting(self, basis: Basis, basic_costs: list[int]) -> Solved | None:
        if len(basis.rows) < LIFTING_FROM or self.system.bits > lifting.MOST_BITS:
            return None
        square, right, scale = self._square(basis)
        solutions = lifting.solve_both(square, right, basic_costs)
        if solutions is None:
            return None
        (numerators, denominator), multipliers = solutions
        point = Sparse(list(basis.columns), numerators, denominator * scale)
        return point, self._is_feasible(point, basis), Sparse(list(basis.rows), *multipliers)

    def _by_flint(self, basis: Basis, basic_costs: list[int]) -> Solved | None:
        vertex = self._vertices.get(basis) or self._vertex(basis)
        if vertex is None:
            return None
        if len(self._vertices) * (10 + len(basis.rows) ** 2) > MEMORY:
            self._vertices.clear()
        self._vertices[basis] = vertex
        return vertex.point, vertex.feasible, Sparse(list(basis.rows), *_solve(vertex.transposed, basic_costs))

    def _vertex(self, basis: Basis) -> Vertex | None:
        entries, right, scale = self._square(basis)
        square = fmpz_mat(entries.tolist())
        try:
            numerators, denominator = _solve(square, right)
        except ZeroDivisionError:
            return None
        point = Sparse(list(basis.columns), numerators, denominator * scale)
        return Vertex(point, self._is_feasible(point, basis), square.transpose())

    def _square(self, basis: Basis) -> tuple[Array, list[int], int]:
        """The matrix of a basis, and its bounds over their common denominator."""
        system = self.system
        tops, bottoms = system.tops.take(basis.rows).tolist(), system.bottoms.take(basis.rows).tolist()
        scale = lcm(*bottoms)
        right = [top * (scale // bottom) for top, bottom in zip(tops, bottoms)]
        return system.exact[np.array(basis.rows, int)[:, None], np.array(basis.columns, int)], right, scale

    def _is_feasible(self, point: Sparse, basis: Basis) -> bool:
        return min(point.numerators, default=0) >= 0 and not len(self.system.violated_rows(point, basis.rows))


def _solve(square: fmpz_mat, right: list[int]) -> tuple[list[int], int]:
    """The solution, as numerators over one positive denominator."""
    numerators, denominator = square.solve(fmpz_mat(len(right), 1, right)).numer_denom()  # type: ignore[attr-defined]
    return list(map(int, numerators.entries())), int(denominator)

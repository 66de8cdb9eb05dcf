"""The exact solutions that belong to a basis, and the proof that they are optimal."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np
from flint import fmpz_mat

from exact.numbers.rationals import reduced
from exact.numbers.vectors import cleared, dot
from exact.solver.problem import Basis, Optimal, ScaledSparse
from exact.solver.system import Matrix, System


class BasicSolutions(NamedTuple):
    """The primal and dual solutions of a basis, and the optimum if they prove one."""

    point: ScaledSparse
    multipliers: ScaledSparse
    optimum: Optimal | None


class BasisProver:
    """Solves the square system of a basis exactly, and checks the result against the whole program."""

    def __init__(self, system: System) -> None:
        self.system = system

    def attempt(self, basis: Basis, costs: Matrix, which: int) -> BasicSolutions | None:
        """What ``basis`` gives for cost number ``which``, or None if it is no basis."""
        system, columns, rows = self.system, list(basis.columns), list(basis.rows)
        if len(columns) != len(rows):
            return None
        basic_costs = costs.exact[which].take(columns).tolist()
        right, scale = cleared([system.bounds[i] for i in rows])
        square = fmpz_mat(system.exact[np.array(rows, int)[:, None], np.array(columns, int)].tolist())
        try:
            numerators, denominator = _solve(square, right)
        except ZeroDivisionError:
            return None
        point = ScaledSparse(columns, numerators, denominator * scale)
        multipliers, optimum = ScaledSparse(rows, *_solve(square.transpose(), basic_costs)), None
        if (
            min(numerators, default=0) >= 0
            and all(system.equal[i] for i, y in zip(rows, multipliers.numerators) if y < 0)
            and not len(system.violated_rows(point, rows))
            and not len(system.violated_columns(multipliers, costs, which, columns))
        ):
            optimum = Optimal(reduced(Fraction, dot(basic_costs, numerators), point.denominator), point, multipliers)
        return BasicSolutions(point, multipliers, optimum)


def _solve(square: fmpz_mat, right: list[int]) -> tuple[list[int], int]:
    """The solution, as numerators over one positive denominator."""
    numerators, denominator = square.solve(fmpz_mat(len(right), 1, right)).numer_denom()  # type: ignore[attr-defined]
    return list(map(int, numerators.entries())), int(denominator)

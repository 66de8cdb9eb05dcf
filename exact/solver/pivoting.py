"""The last resort: exact pivoting, on a set of columns that grows until no other column matters."""

import numpy as np
from flint import fmpz

from exact.numbers.vectors import cleared
from exact.solver import rounded
from exact.solver.problem import Basis, Infeasible, Optimal, Result, Row, ScaledSparse, Unbounded
from exact.solver.proof import BasisProver
from exact.solver.simplex import integer_tableau
from exact.solver.system import Matrix, sample

# The first precision of the fixed-point search. It is tried while it is far below that of exact pivoting.
BITS = 256


def finish(prover: BasisProver, basis: Basis, cost: Matrix) -> Result:
    """The proved result, from any basis."""
    system, bits = prover.system, BITS
    columns = np.union1d(np.array(basis.columns, int), sample(np.arange(system.width), 4 * system.height))
    exact_bits = sum(sorted(system.exponents)[-system.width :])
    while True:
        rows = list(map(Row, system.exact[:, columns].tolist(), system.bounds, system.equal))
        entries, names = cost.exact[0, columns].tolist(), columns.tolist()
        start = Basis(np.searchsorted(columns, basis.columns).tolist(), basis.rows)
        if min(system.height, system.width) > 8 and 2 * bits < exact_bits:
            guess = rounded.search(rows, entries, start, bits)
            guess = Basis(tuple(names[j] for j in guess.columns), guess.rows)
            missing = columns[:0]
            if attempt := prover.attempt(guess, cost, 0):
                if attempt.optimum:
                    return attempt.optimum
                basis, missing = guess, np.setdiff1d(system.violated_columns(attempt.multipliers, cost, 0), columns)
            if not len(missing):
                bits *= 4
        else:
            result = _solve(rows, entries, start, names)
            if isinstance(result, Unbounded):
                return result
            if isinstance(result, Infeasible):
                multipliers = ScaledSparse(list(result.multipliers), *cleared(result.multipliers.values()))
                missing = system.violated_columns(multipliers, Matrix(0 * cost.exact), 0)
            else:
                basis, missing = result.basis, system.violated_columns(result.dual, cost, 0)
            if not len(missing):
                return result
        columns = np.union1d(columns, sample(missing, 2 * system.height))


def _solve(rows: list[Row], cost: list[int], start: Basis, names: list[int]) -> Result:
    """Pivot in FLINT's integers, and give the columns in the result their true ``names``."""
    tableau = integer_tableau(len(cost), rows)
    tableau.convert(fmpz)
    tableau.move_to(start)
    tableau.walk(cost)
    tableau.convert(int)
    result = tableau.minimise(cost)
    if isinstance(result, Unbounded):
        return Unbounded(*({names[j]: x for j, x in vector.items()} for vector in result))
    if isinstance(result, Optimal):
        point = result.primal._replace(indices=[names[j] for j in result.primal.indices])
        return Optimal(result.value, point, result.dual)
    return result

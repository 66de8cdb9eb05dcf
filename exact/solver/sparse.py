"""Large programs whose rows are mostly constant, solved without ever writing out the matrix.

One more variable, the total of the others, carries the constant part of each row, and then the rows are sparse.
HiGHS guesses a basis. Sparse elimination solves it exactly, and the result is tested against every row and column.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from heapq import heapify, heappop, heappush
from itertools import accumulate, chain
from typing import TypeAlias

import numpy as np
from flint import fmpq, fmpq_mat

from exact.numbers.algebraic import from_flint
from exact.numbers.sparse import MostlyConstant
from exact.numbers.vectors import cleared
from exact.solver import highs
from exact.solver.problem import Infeasible, Optimal, Row, ScaledSparse
from exact.solver.system import approximate

SparseRow: TypeAlias = dict[int, int]  # the nonzero coefficients of a row

# Once every column has more entries than this, elimination would fill the rest in, and FLINT solves it as a whole.
# That is not so for a band, whose length is many times its columns' entries.
DENSE_COLUMN, BAND = 12, 50


class SparseProgram:
    """The points ``x >= 0`` with ``lines[i] . x >= bounds[i]``, and equality where ``equal``."""

    def __init__(self, width: int, lines: list[SparseRow], bounds: list[Fraction], equal: list[bool]) -> None:
        self.width, self.lines, self.bounds, self.equal = width, lines, bounds, equal
        exponents = [max(map(abs, line.values()), default=0).bit_length() for line in lines]
        self._floats = highs.SparseRows(
            np.fromiter(accumulate(map(len, lines), initial=0), np.int32),
            np.fromiter(chain(*lines), np.int32),
            np.array([approximate(a, 1, -e) for line, e in zip(lines, exponents) for a in line.values()]),
            np.array([approximate(b.numerator, b.denominator, -e) for b, e in zip(bounds, exponents)]),
            np.array(equal, bool),
        )

    def minimise(self, cost: Sequence[int]) -> Optimal | None:
        """The proved optimum, or None if the search finds none."""
        exponent = max(map(abs, cost)).bit_length()
        basis = highs.sparse_basis(self._floats, np.array([approximate(c, 1, -exponent) for c in cost]))
        if basis is None or len(basis.columns) != len(basis.rows):
            return None
        basic = set(basis.columns)
        square = [{j: a for j, a in self.lines[i].items() if j in basic} for i in basis.rows]
        transposed: dict[int, SparseRow] = {j: {} for j in basis.columns}
        for i, line in zip(basis.rows, square):
            for j, a in line.items():
                transposed[j][i] = a
        point = solve_square(square, [self.bounds[i] for i in basis.rows])
        multipliers = solve_square(list(transposed.values()), [cost[j] for j in transposed])
        if point is None or multipliers is None:
            return None
        primal = ScaledSparse(list(point), *cleared(as_fractions(point).values()))
        dual = ScaledSparse(list(multipliers), *cleared(as_fractions(multipliers).values()))
        value = sum(cost[j] * x for j, x in zip(primal.indices, primal.numerators))
        bound = sum(self.bounds[i] * y for i, y in zip(dual.indices, dual.numerators) if y)
        is_proved = (
            self._holds(primal) and self._bounds(dual, cost) and value * dual.denominator == bound * primal.denominator
        )
        return Optimal(Fraction(value, primal.denominator), primal, dual) if is_proved else None

    def _holds(self, point: ScaledSparse) -> bool:
        x = dict(zip(point.indices, point.numerators))
        for line, bound, is_equality in zip(self.lines, self.bounds, self.equal):
            total = sum([a * x.get(j, 0) for j, a in line.items()])
            slack = total * bound.denominator - bound.numerator * point.denominator
            if slack < 0 or (is_equality and slack):
                return False
        return all(x >= 0 for x in point.numerators)

    def _bounds(self, multipliers: ScaledSparse, cost: Sequence[int]) -> bool:
        reduced = [c * multipliers.denominator for c in cost]
        for i, y in zip(multipliers.indices, multipliers.numerators):
            if y < 0 and not self.equal[i]:
                return False
            for j, a in self.lines[i].items():
                reduced[j] -= a * y
        return all(c >= 0 for c in reduced)

    def contradiction(self) -> Infeasible | None:
        """The proof that no point exists, if the search finds one.

        It minimises one more variable, which makes up for the rows that fail at 0. An equality counts as two rows.
        """
        origins = [(i, 1) for i in range(len(self.lines))] + [(i, -1) for i, flag in enumerate(self.equal) if flag]
        bounds = [sign * self.bounds[i] for i, sign in origins]
        lines = [{j: sign * a for j, a in self.lines[i].items()} for i, sign in origins]
        for line, bound in zip(lines, bounds):
            if bound > 0:
                line[self.width] = max(map(abs, line.values()), default=1)
        best = SparseProgram(self.width + 1, lines, bounds, [False] * len(lines)).minimise([0] * self.width + [1])
        if best is None or not best.value:
            return None
        multipliers: dict[int, Fraction] = defaultdict(Fraction)
        for place, y in best.multipliers.items():
            i, sign = origins[place]
            multipliers[i] += sign * y
        return Infeasible({i: y for i, y in sorted(multipliers.items()) if y})


class WithTotal:
    """A program in which variable ``width`` is the total of the others, as the last row says."""

    def __init__(self, width: int, rows: Sequence[Row]) -> None:
        self.width, self.height = width, len(rows)
        lines = [*(self._line(row.coefficients) for row in rows), dict.fromkeys(range(width), 1) | {width: -1}]
        bounds = [*(Fraction(row.bound) for row in rows), Fraction(0)]
        self._program = SparseProgram(width + 1, lines, bounds, [*(row.equal for row in rows), True])

    def _line(self, coefficients: Sequence[int]) -> SparseRow:
        if type(coefficients) is not MostlyConstant:
            return {j: a for j, a in enumerate(coefficients) if a}
        usual = coefficients.usual
        return {j: a - usual for j, a in coefficients.others.items()} | ({self.width: usual} if usual else {})

    def minimise(self, cost: Sequence[int]) -> Optimal | Infeasible | None:
        """The proved result, or None if the search fails.

        The multipliers of the other rows are a proof by themselves: adding the inequality of the total's column to that
        of any other column cancels the multiplier of the last row.
        """
        if best := self._program.minimise([*cost, 0]):
            return Optimal(best.value, _below(best.primal, self.width), _below(best.dual, self.height))
        found = self._program.contradiction()
        return found and Infeasible({i: y for i, y in found.multipliers.items() if i < self.height})


def _below(vector: ScaledSparse, limit: int) -> ScaledSparse:
    kept = {index: numerator for index, numerator in zip(vector.indices, vector.numerators) if index < limit}
    return ScaledSparse(list(kept), list(kept.values()), vector.denominator)


def solve_square(lines: Sequence[SparseRow], right: Sequence[int | Fraction]) -> dict[int, fmpq] | None:
    """The solution of a square system, or None if it is singular. The column with the fewest entries goes first."""
    rows = {i: {j: fmpq(a) for j, a in line.items()} for i, line in enumerate(lines)}
    constants = [fmpq(b.numerator, b.denominator) for b in right]
    columns: dict[int, set[int]] = defaultdict(set)
    for i, row in rows.items():
        for j in row:
            columns[j].add(i)
    queue = [(len(holders), j) for j, holders in columns.items()]
    heapify(queue)
    eliminated = []
    while queue:
        count, j = heappop(queue)
        if j not in columns or count != len(columns[j]):
            continue
        if not 0 < count <= max(DENSE_COLUMN, len(rows) // BAND):
            break
        chosen = min(columns[j], key=lambda i: len(rows[i]))
        pivot_row, holders = rows.pop(chosen), columns.pop(j) - {chosen}
        pivot = pivot_row.pop(j)
        for i in holders:
            factor = rows[i].pop(j) / pivot
            constants[i] -= factor * constants[chosen]
            for k, a in pivot_row.items():
                rows[i][k] = rows[i].get(k, 0) - factor * a
                columns[k].add(i)
                if not rows[i][k]:
                    del rows[i][k]
                    columns[k].remove(i)
        for k in pivot_row:
            columns[k].remove(chosen)
            heappush(queue, (len(columns[k]), k))
        eliminated.append((j, pivot, pivot_row, constants[chosen]))
    solution = _solve_dense(list(rows.values()), list(columns), [constants[i] for i in rows])
    if solution is None:
        return None
    for j, pivot, pivot_row, constant in reversed(eliminated):
        solution[j] = (constant - sum(a * solution[k] for k, a in pivot_row.items())) / pivot
    return solution


def as_fractions(values: Mapping[int, fmpq]) -> dict[int, Fraction]:
    return {key: from_flint(x) for key, x in values.items()}


def _solve_dense(rows: list[dict[int, fmpq]], columns: list[int], right: list[fmpq]) -> dict[int, fmpq] | None:
    size = len(rows)
    if len(columns) != size:
        return None
    square = fmpq_mat(size, size, [row.get(j, 0) for row in rows for j in columns])
    try:
        return dict(zip(columns, square.solve(fmpq_mat(size, 1, right)).entries()))
    except ZeroDivisionError:
        return None

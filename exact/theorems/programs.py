"""Linear programs over formulas: solve at one point, then lift the basis to rational functions."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import nullcontext
from fractions import Fraction
from functools import cached_property, reduce
from typing import Any

from exact.checker.kernel.rational_functions import Ratio
from exact.numbers.vectors import cleared
from exact.solver import FieldProgram, Infeasible, LinearProgram, Optimal, Row, plain_pivoting
from exact.solver.problem import Basis, Sparse
from exact.theorems.points import Workspace

_PIVOTING = 60_000


def _whole(numbers: Sequence[Any]) -> tuple[Sequence[int], int]:
    """Rationals times their common denominator, and that."""
    return (numbers, 1) if set(map(type, numbers)) <= {int} else cleared(numbers)


def _eliminated(lines: list[list[Any]]) -> tuple[list[Any], Any]:
    """The solution of a square system with its right side as the last column, as tops over one bottom (Bareiss)."""
    size, previous = len(lines), 1
    for k in range(size):
        first = min((i for i in range(k, size) if lines[i][k]), key=lambda i: len(lines[i][k]))
        lines[k], lines[first] = lines[first], lines[k]
        pivot, rest = lines[k][k], lines[k][k + 1 :]
        for line in lines[k + 1 :]:
            factor = line[k]
            line[k + 1 :] = [(x * pivot - factor * y) / previous for x, y in zip(line[k + 1 :], rest)]
        previous = pivot
    tops: list[Any] = []
    for k in reversed(range(size)):
        known = sum(x * top for x, top in zip(lines[k][k + 1 :], tops))
        tops.insert(0, (lines[k][-1] * previous - known) / lines[k][k])
    return tops, previous


class LiftedProgram:
    """As ``LinearProgram``, with formulas among the numbers. A result is optimal at the workspace's point."""

    def __init__(self, field: Workspace, width: int, rows: Sequence[Any]) -> None:
        self.field, self.width, self.rows = field, width, rows
        self._varies = [Ratio in set(map(type, row.coefficients)) for row in rows]
        # Pivoting from the origin ends on small bases, which hold on large pieces, and loads no float solver.
        self._is_small = width * len(rows) * min(width, len(rows)) <= _PIVOTING

    @cached_property
    def _at_point(self) -> tuple[Any, list[int]]:
        """The program at the point, and the factor by which each row is scaled in it."""
        value, rows, scales = self.field.cell.value, [], []
        for row, varies in zip(self.rows, self._varies):
            numbers = list(map(value, row.coefficients)) if varies else row.coefficients
            whole, scale = (numbers, 1) if self.field.cell.root else _whole(numbers)
            rows.append(Row(whole, value(row.bound) * scale, row.equal))
            scales.append(scale)
        return (FieldProgram if self.field.cell.root else LinearProgram)(self.width, rows), scales

    def minimise(self, cost: Sequence[Any]) -> Optimal | Infeasible:
        (program, scales), probe = self._at_point, self.field.cell
        numbers = list(map(probe.value, cost))
        whole, scale = (numbers, 1) if probe.root else _whole(numbers)
        with plain_pivoting() if self._is_small else nullcontext():
            found = program.minimise(whole)
        is_constant = not any(self._varies) and Ratio not in {type(x) for x in (*cost, *(r.bound for r in self.rows))}
        if isinstance(found, Infeasible):
            return Infeasible({i: y * scales[i] for i, y in found.multipliers.items()}) if is_constant else self._why()
        if not is_constant:
            return self._lifted(found.basis, cost)
        dual = found.dual
        multipliers = [y * scales[i] for i, y in zip(dual.indices, dual.numerators)]
        return Optimal(found.value / scale, found.primal, Sparse(dual.indices, multipliers, dual.denominator * scale))

    def feasible_point(self) -> dict[int, Any] | Infeasible:
        found = self.minimise([0] * self.width)
        return found if isinstance(found, Infeasible) else found.point

    def _why(self) -> Infeasible:
        """The multipliers of the least shrinking of the bounds that makes the program feasible."""
        rows = [Row([*row.coefficients, row.bound], row.bound, row.equal) for row in self.rows]
        least = LiftedProgram(self.field, self.width + 1, rows).minimise([0] * self.width + [1])
        assert isinstance(least, Optimal)
        return Infeasible(least.multipliers)

    def _lifted(self, basis: Basis, cost: Sequence[Any]) -> Optimal:
        rows = [self.rows[i] for i in basis.rows]
        matrix = [[row.coefficients[j] for j in basis.columns] for row in rows]
        primal = self._solved(matrix, [row.bound for row in rows])
        dual = self._solved(list(zip(*matrix)), [cost[j] for j in basis.columns])
        value = sum((y * row.bound for y, row in zip(dual, rows)), Fraction(0))
        return Optimal(value, Sparse(basis.columns, primal, 1), Sparse(basis.rows, dual, 1))

    def _solved(self, matrix: Sequence[Sequence[Any]], right: Sequence[Any]) -> list[Any]:
        if not any(type(number) is Ratio or number for number in right):
            return [Fraction(0)] * len(right)
        field, lines = self.field, []
        for line, last in zip(matrix, right):
            parts = list(map(field.fraction, (*line, last)))
            common = reduce(lambda x, y: x if x == y else x * (y / x.gcd(y)), (bottom for _, bottom in parts))
            lines.append([top * (common / bottom) for top, bottom in parts])
        tops, bottom = _eliminated(lines)
        shared = reduce(lambda x, y: x.gcd(y), tops, bottom)
        inverse = 1 / field.ratio(field.from_ring(bottom / shared))
        return [field.ratio(field.from_ring(top / shared)) * inverse for top in tops]

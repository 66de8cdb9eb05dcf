"""Linear programs over rational functions: solve at the current point, then solve that basis over polynomials.

The point records the signs under which the basis stays feasible and optimal.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property, reduce, total_ordering
from typing import TYPE_CHECKING, TypeAlias

from exact.numbers.algebraic import Algebraic, from_flint, polynomial, to_flint
from exact.numbers.rational_functions import (
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    POSITIVE,
    ZERO,
    FieldNumber,
    Point,
    RationalFunction,
    from_polynomial,
    from_quotient,
    univariate,
)
from exact.numbers.rings import are_whole, stand_in
from exact.numbers.vectors import Rational, cleared, is_negligible
from exact.solver.field import FieldProgram
from exact.solver.problem import Basis, Infeasible, Optimal, Result, Row, ScaledSparse, Unbounded

if TYPE_CHECKING:
    from flint import fmpq, fmpq_mpoly, fmpq_poly


# What minimises whole costs over rows with whole coefficients, given the width and the rows.
Solver: TypeAlias = Callable[[int, Sequence[Row]], Callable[[Sequence[int]], Result]]


@total_ordering
class Residue:
    """A number in the field that an algebraic number generates, as a polynomial in it."""

    def __init__(self, value: fmpq_poly, root: Algebraic, minimal: fmpq_poly) -> None:
        self.value, self.root, self.minimal = value % minimal, root, minimal

    def _with(self, value: fmpq_poly) -> Residue:
        return Residue(value, self.root, self.minimal)

    @cached_property
    def _inverse(self) -> Residue:
        return self._with(self.value.xgcd(self.minimal)[1])

    def __add__(self, other: Residue | Fraction | int) -> Residue:
        return self._with(self.value + _raw(other))

    def __mul__(self, other: Residue | Fraction | int) -> Residue:
        return self._with(self.value * _raw(other))

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Residue:
        return self * -1

    def __truediv__(self, other: Residue | Fraction | int) -> Residue:
        return self * (other._inverse if isinstance(other, Residue) else 1 / Fraction(other))

    def __rtruediv__(self, other: Fraction | int) -> Residue:
        return self._inverse * other

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Residue | Fraction | int) and not self.value - _raw(other)

    def __lt__(self, other: Residue | Fraction | int) -> bool:
        return self.root.sign_of(self.value - _raw(other)) < 0


def _raw(number: Residue | Fraction | int) -> fmpq_poly | fmpq:
    return number.value if isinstance(number, Residue) else to_flint(number)


def value_at(point: Point, number: FieldNumber) -> Rational:
    """A number at a point that is no pole of it: a rational, or a Residue that stands in for one."""
    if not isinstance(number, RationalFunction):
        return number
    if point.root:
        minimal = polynomial(point.root.coefficients)
        top, bottom = (Residue(univariate(part), point.root, minimal) for part in (number.top, number.divisor))
        return stand_in(top / bottom)
    value = point.rational_value(number.top)
    return from_flint(value / point.rational_value(number.bottom) if number.bottom else value)


def _vary(numbers: Sequence[FieldNumber]) -> bool:
    return not isinstance(numbers, array) and any(
        issubclass(kind, RationalFunction) for kind in set(map(type, numbers))
    )


def _eliminated(lines: list[list[fmpq_mpoly]]) -> tuple[list[fmpq_mpoly], fmpq_mpoly]:
    """The solution of a square system with its right side as the last column, as tops over one bottom (Bareiss)."""
    size, previous = len(lines), lines[0][0].context().constant(1)
    for k in range(size):
        first = min((i for i in range(k, size) if lines[i][k]), key=lambda i: len(lines[i][k]))
        lines[k], lines[first] = lines[first], lines[k]
        pivot, rest = lines[k][k], lines[k][k + 1 :]
        for line in lines[k + 1 :]:
            factor = line[k]
            line[k + 1 :] = [(x * pivot - factor * y) / previous for x, y in zip(line[k + 1 :], rest)]
        previous = pivot
    tops: list[fmpq_mpoly] = []
    for k in reversed(range(size)):
        known = sum(x * top for x, top in zip(lines[k][k + 1 :], tops))
        tops.insert(0, (lines[k][-1] * previous - known) / lines[k][k])
    return tops, previous


def _sparse(indices: Sequence[int], entries: Sequence[FieldNumber]) -> dict[int, Fraction]:
    """The entries that are not zero at the point. The others are only known to be nonnegative around it."""
    pairs = sorted(zip(indices, entries))
    return {i: stand_in(x) for i, x in pairs if not is_negligible(x)}


class LiftedProgram:
    """As ``LinearProgram``, with rational functions among the numbers. No cost may be unbounded."""

    def __init__(self, point: Point, width: int, rows: Sequence[Row], solver: Solver) -> None:
        self.point, self.width, self.rows, self._solver = point, width, rows, solver
        self._varying_rows = [_vary(row.coefficients) for row in rows]
        self._bounds_vary = _vary([row.bound for row in rows])
        self._latest: Optimal | None = None

    def _evaluated(self, numbers: Sequence[FieldNumber]) -> tuple[Sequence[int], int]:
        """The numbers at the point, times a factor that makes rational ones whole, and that factor."""
        if are_whole(numbers):
            return numbers, 1
        values = [value_at(self.point, number) for number in numbers]
        return (stand_in(values), 1) if self.point.root else cleared(values)

    @cached_property
    def _at_point(self) -> tuple[Callable[[Sequence[int]], Result], list[int]]:
        """What minimises at the point, and the factor by which each row is scaled."""
        rows, scales = [], []
        for row in self.rows:
            coefficients, scale = self._evaluated(row.coefficients)
            rows.append(Row(coefficients, value_at(self.point, row.bound) * scale, row.equal))
            scales.append(scale)
        return FieldProgram(self.width, rows).minimise if self.point.root else self._solver(self.width, rows), scales

    def minimise(self, cost: Sequence[FieldNumber]) -> Optimal | Infeasible:
        (minimise, scales), (costs, scale) = self._at_point, self._evaluated(cost)
        found = minimise(costs)
        assert not isinstance(found, Unbounded)
        matrix_varies = any(self._varying_rows)
        if isinstance(found, Infeasible):
            if matrix_varies or self.point.root:
                return self._contradiction()
            multipliers = {i: y * scales[i] for i, y in found.multipliers.items()}
            self.point.has_sign(self._bound(multipliers), POSITIVE)
            return Infeasible(multipliers)
        basis = found.basis
        is_rational = not (matrix_varies or self.point.root)  # and so is the inverse of the basis
        masses = found.point if is_rational and not self._bounds_vary else self._primal(basis)
        if not is_rational or _vary(cost):
            multipliers = self._dual(basis, cost)
        else:
            multipliers = {i: y * scales[i] / scale for i, y in found.multipliers.items()}
        value = self._bound(multipliers)
        self._latest = Optimal(value, _padded(basis.columns, masses), _padded(basis.rows, multipliers))
        self._latest.point, self._latest.multipliers = masses, multipliers
        return self._latest

    def _bound(self, multipliers: dict[int, Fraction]) -> Fraction:
        return sum((y * self.rows[i].bound for i, y in multipliers.items()), Fraction(0))

    def feasible_point(self) -> dict[int, Fraction] | Infeasible:
        """The latest optimum if there is one, since it needs no further signs."""
        found = self._latest or self.minimise([0] * self.width)
        return found if isinstance(found, Infeasible) else found.point

    def _contradiction(self) -> Infeasible:
        """The multipliers of the least shrinking of the bounds that makes the program feasible."""
        rows = [Row(stand_in([*row.coefficients, row.bound]), row.bound, row.equal) for row in self.rows]
        least = LiftedProgram(self.point, self.width + 1, rows, self._solver).minimise([0] * self.width + [1])
        assert isinstance(least, Optimal)
        self.point.has_sign(least.value, POSITIVE)
        return Infeasible(least.multipliers)

    def _primal(self, basis: Basis) -> dict[int, Fraction]:
        """The basic solution, which must be nonnegative and meet the other rows."""
        lines: list[list[FieldNumber]] = [
            [*(row.coefficients[j] for j in basis.columns), row.bound] for row in self.rows
        ]
        tight = set(basis.rows)
        others = [(line, row.equal) for i, (line, row) in enumerate(zip(lines, self.rows)) if i not in tight]
        solution = self._solved([lines[i] for i in basis.rows], others)
        for entry in solution:
            self.point.has_sign(entry, NONNEGATIVE)
        return _sparse(basis.columns, solution)

    def _dual(self, basis: Basis, cost: Sequence[FieldNumber]) -> dict[int, Fraction]:
        """The multipliers, which must be nonnegative on inequalities and leave no reduced cost negative."""
        lines = [[*(-self.rows[i].coefficients[j] for i in basis.rows), -cost[j]] for j in range(self.width)]
        basic = set(basis.columns)
        others = [(line, False) for j, line in enumerate(lines) if j not in basic]
        solution = self._solved([lines[j] for j in basis.columns], others)
        for i, entry in zip(basis.rows, solution):
            if not self.rows[i].equal:
                self.point.has_sign(entry, NONNEGATIVE)
        return _sparse(basis.rows, solution)

    def _solved(
        self, square: list[list[FieldNumber]], others: list[tuple[list[FieldNumber], bool]]
    ) -> list[FieldNumber]:
        """The solution of a square system. It meets each other line as an inequality, or if so marked exactly."""
        ring = self.point.ring
        tops, bottom = _eliminated([self._cleared(line) for line in square]) if square else ([], ring.constant(1))
        common = reduce(lambda x, y: x.gcd(y), tops, bottom)
        tops, bottom = [top / common for top in tops], bottom / common
        like_bottom = NONNEGATIVE if self.point.has_sign(from_polynomial(bottom), POSITIVE) else NONPOSITIVE
        self.point.has_sign(from_polynomial(bottom), NEGATIVE)
        for line, equal in others:
            slack = sum(x * top for x, top in zip(self._cleared(line), [*tops, -bottom]) if x) + ring.constant(0)
            self.point.has_sign(from_polynomial(slack), ZERO if equal else like_bottom)
        return [from_quotient(top, bottom) for top in tops]

    def _cleared(self, line: Sequence[FieldNumber]) -> list[fmpq_mpoly]:
        """The polynomials that a line becomes, times a multiple of its denominators that is positive at the point."""
        constant = self.point.ring.constant
        tops = [x.top if isinstance(x, RationalFunction) else constant(to_flint(x)) for x in line]
        bottoms = [x.bottom if isinstance(x, RationalFunction) else None for x in line]
        if not any(bottoms):
            return tops
        common = reduce(lambda x, y: x * (y / x.gcd(y)), filter(None, bottoms))
        common = common if RationalFunction(common) > 0 else -common
        self.point.has_sign(RationalFunction(common), POSITIVE)
        return [top * (common / bottom if bottom else common) for top, bottom in zip(tops, bottoms)]


def _padded(indices: Sequence[int], entries: dict[int, Fraction]) -> ScaledSparse:
    return ScaledSparse(indices, stand_in([entries.get(index, 0) for index in indices]), 1)

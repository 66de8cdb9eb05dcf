"""Systems of strict and weak linear inequalities, in variables of any sign.

By Motzkin's transposition theorem, a homogeneous system has no solution exactly when nonnegative multipliers
add its forms up to zero and use a strict one. An affine system is the homogeneous one in a further variable,
which is positive and stands for 1.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from exact.numbers.vectors import Sparse, Vector
from exact.solver.problem import Infeasible, Optimal, Row
from exact.solver.program import LinearProgram


class Inequality(NamedTuple):
    """``form . x > 0``, or ``>= 0`` if not ``strict``. In an affine system the last entry is the constant term."""

    form: Vector
    strict: bool = False

    def holds_at(self, point: Vector) -> bool:
        value = self.form.dot(point)
        return value > 0 if self.strict else value >= 0

    def negated(self) -> Inequality:
        return Inequality(-self.form, not self.strict)


def equation(form: Vector) -> list[Inequality]:
    """The two inequalities that say ``form . x = 0``."""
    return [Inequality(form), Inequality(-form)]


def solve(system: Sequence[Inequality]) -> Vector | Sparse:
    """A solution of one or more homogeneous inequalities, or else Motzkin's multipliers, by position.

    >>> list(solve([Inequality(Vector([1, -1]), strict=True), Inequality(Vector([0, 1]))]))
    [Fraction(1, 1), Fraction(0, 1)]
    >>> solve([Inequality(Vector([1]), strict=True), Inequality(Vector([-1]))])
    {0: Fraction(1, 1), 1: Fraction(1, 1)}
    """
    size = len(system[0].form)
    rows = [Row(_split(form.numerators), int(strict)) for form, strict in system]
    found = LinearProgram(2 * size, rows).feasible_point()
    if isinstance(found, Infeasible):
        return {row: y * system[row].form.denominator for row, y in found.multipliers.items()}
    return Vector.of([found.get(x, 0) - found.get(size + x, 0) for x in range(size)])


def solve_affine(size: int, system: Sequence[Inequality]) -> Vector | Sparse:
    """A point with ``size`` entries, or else multipliers that add the system up to a false statement on constants."""
    found = solve([*system, Inequality(Vector.indicator([size], size + 1), strict=True)])
    if isinstance(found, Vector):
        return Vector(found.numerators[:size], found.numerators[size])
    return {row: y for row, y in found.items() if row < len(system)}


def relative_interior(size: int, system: Sequence[Inequality]) -> tuple[Vector, list[int]]:
    """A point in the relative interior of an affine system that has a solution, and its implicit equalities.

    Those are the positions of the inequalities that every solution meets with equality. The point meets all the
    others strictly.
    """
    level: set[int] = set()
    while True:
        found = solve_affine(size, [Inequality(form, row not in level) for row, (form, _) in enumerate(system)])
        if isinstance(found, Vector):
            return found, sorted(level)
        if level.issuperset(found):
            raise ValueError("the system has no solution")
        level.update(found)


def infimum(system: Sequence[Inequality], cost: Vector) -> Fraction | None:
    """The infimum of ``cost . x`` over an affine system that has a solution, or None if it is unbounded below."""
    rows = [Row(_split(form.numerators[:-1]), -form.numerators[-1]) for form, _ in system]
    found = LinearProgram(2 * len(cost), rows).minimise(_split(cost.numerators))
    return found.value / cost.denominator if isinstance(found, Optimal) else None


def _split(coefficients: Sequence[int]) -> list[int]:
    """The coefficients of the variables' positive parts, and then of their negative parts."""
    return [*coefficients, *(-entry for entry in coefficients)]

"""Linear programs over any ordered field."""

from collections.abc import Sequence
from fractions import Fraction

from exact.numbers.vectors import Rational, quotient
from exact.solver.problem import Infeasible, Optimal, Result
from exact.solver.simplex import Tableau


class FieldProgram:
    """As `LinearProgram`, for numbers with ``+ - * /`` and comparisons that mix with int and Fraction.

    >>> from fractions import Fraction
    >>> from exact.solver import Row
    >>> FieldProgram(2, [Row((Fraction(1, 3), 1), 1)]).minimise((1, 4)).value
    Fraction(3, 1)
    """

    def __init__(self, width: int, rows: Sequence[tuple[Sequence[Rational], Rational, bool]]) -> None:
        self.width = width
        self.rows = tuple(rows)
        matrix, bounds = [row[0] for row in self.rows], [row[1] for row in self.rows]
        self._tableau = Tableau[Rational](width, matrix, bounds, [row[2] for row in self.rows], 1, divide=quotient)

    def minimise(self, cost: Sequence[Rational], start: Optimal | None = None) -> Result:
        """The least ``cost . x``. ``start`` is an optimum of a program of the same shape, to begin from."""
        if start is not None:
            self._tableau.move_to(start.basis)
        return self._tableau.minimise(cost)

    def feasible_point(self) -> dict[int, Fraction] | Infeasible:
        """The nonzero entries of some feasible point, or the proof that there is none."""
        result = self.minimise([0] * self.width)
        return result if isinstance(result, Infeasible) else result.point

"""A search in fixed-point arithmetic of any precision, for programs that are beyond floats."""

from collections.abc import Sequence
from contextlib import suppress

from flint import fmpz

from exact.solver.problem import Basis, Row
from exact.solver.simplex import Tableau


def search(rows: Sequence[Row], cost: Sequence[int], start: Basis, bits: int) -> Basis:
    """A guess at an optimal basis, by pivoting from ``start`` with so many bits after the point."""
    tableau = _Rounded(len(cost), rows, bits)
    with suppress(_GoingInCircles):
        tableau.move_to(start)
        tableau.walk(cost)
    return tableau.basis()


class _GoingInCircles(Exception):
    """Rounding defeats the rule against cycling, so the number of pivots is limited."""


class _Rounded(Tableau[int]):
    """A tableau whose denominator stays ``2 ** bits``. What is left in the lower half of the bits counts as 0."""

    def __init__(self, width: int, rows: Sequence[Row], bits: int) -> None:
        matrix, bounds = [], []
        for coefficients, bound, _ in rows:
            size = _size(coefficients)
            matrix.append([x << bits >> size for x in coefficients])
            bounds.append((bound.numerator << bits >> size) // bound.denominator)
        super().__init__(width, matrix, bounds, [row.equal for row in rows], 1)
        self.bits, self.denominator, self.noise = bits, 1 << bits, 1 << bits // 2
        self.patience = width + len(rows)  # Bland's rule is slow, and these programs stall for long.
        self.pivots_left = 50 + 10 * self.patience
        if bits > 512:  # Python's own integers are faster up to here.
            self.convert(fmpz)

    def objective(self, cost: Sequence[int]) -> list[int]:
        size = _size(cost)
        return self._denoised([x >> size for x in super().objective(cost)])

    def pivot(self, r: int, s: int, objective: Sequence[int] = ()) -> list[int]:
        self.pivots_left -= 1
        if self.pivots_left < 0:
            raise _GoingInCircles
        bits, pivot_line = self.bits, self.lines[r]
        solved = [(-x << bits) // pivot_line[s] for x in pivot_line]
        solved[s] = (self.denominator << bits) // pivot_line[s]

        changing = [(j, y) for j, y in enumerate(self._denoised(solved)) if y]
        low, high = -self.noise, self.noise

        def substitute(line: Sequence[int]) -> list[int]:
            result = list(line)
            if weight := line[s]:
                result[s] = 0
                for j, y in changing:
                    x = result[j] + (weight * y >> bits)
                    result[j] = 0 if low < x < high else x
            return result

        self.lines = [self._denoised(solved) if line is pivot_line else substitute(line) for line in self.lines]
        self.basic[r], self.free[s] = self.free[s], self.basic[r]
        return substitute(objective) if objective else []

    def _denoised(self, line: list[int]) -> list[int]:
        return [0 if abs(x) < self.noise else x for x in line]


def _size(vector: Sequence[int]) -> int:
    return max(map(abs, vector)).bit_length()

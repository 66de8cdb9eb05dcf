"""The dual simplex method in floats, on a dense tableau. Unless a program is large and sparse, it beats HiGHS.

The basic variables are ``tableau @ free + values``, and the cost is ``prices @ free``. A pivot subtracts the product
of a column and a line from the tableau.
"""

import numpy as np

from exact.solver.system import Array, Floats, Guesses, unrelated

# Up to so many entries each pivot is applied at once. Beyond, so many are gathered and applied in one matrix product.
SMALL, GATHERED = 15_000, 32
TOLERANCE = 1e-11


class Dual:
    """The search for one program. It gives up unless a pivot on each equality leaves no price negative."""

    def __init__(self, program: Floats) -> None:
        self._program, (height, width) = program, program.matrix.shape
        self._equalities = program.equal.nonzero()[0].tolist()
        # Raising the prices by tiny, unrelated amounts removes the ties that stall the method.
        self._ties = 1e-10 * unrelated(width)
        self._names = np.arange(width + height)

    def search(self, cost: Array) -> Guesses | None:
        """A guess at an optimal basis."""
        (matrix, bounds, _), names, width = self._program, self._names.copy(), len(cost)
        tableau = np.zeros((len(bounds) + 1, width + 1))
        tableau[:-1, :-1], tableau[:-1, -1], tableau[-1, :-1] = matrix, -bounds, cost + self._ties
        prices, basic, free = tableau[-1, :-1], names[width:], names[:width]
        for r in self._equalities:
            line = tableau[r, :-1]
            s = np.where(line > 1e-9, prices / line, np.inf).argmin()
            if not line[s] > 1e-9:
                return None
            _pivot(tableau, r, s)
            basic[r], free[s] = free[s], basic[r]
            tableau[:, s], prices[s] = 0, 1  # its slack never comes back
        if not (prices.min() >= 0 and (_walk if matrix.size <= SMALL else _large)(tableau, basic, free)):
            return None
        is_free = np.zeros((1, len(names)), bool)
        is_free.put(free, True)
        return Guesses(~is_free[:, :width], is_free[:, width:])


def from_any_basis(tableau: Array, basic: Array, free: Array, ties: Array, tolerance: float) -> None:
    """Pivot the names to an optimal basis. The last line of the tableau is the prices, and its last column the values.

    First it is made feasible under made-up prices. Then the same method makes its transpose feasible.
    """
    if tableau[:-1, -1].min() < -tolerance:
        tableau = np.concatenate([tableau, abs(tableau[-1:]) + ties[: len(free) + 1]])
        _walk(tableau, basic, free, tolerance)
        tableau = tableau[:-1]
    if tableau[-1, :-1].min() < -tolerance:
        transposed = np.negative(tableau.T, order="C")
        transposed[-1], transposed[:, -1] = abs(tableau[:, -1]) + ties[: len(basic) + 1], tableau[-1]
        _walk(transposed, free, basic, tolerance)


def _walk(tableau: Array, basic: Array, free: Array, tolerance: float = TOLERANCE) -> bool:
    """Pivot until no value is negative, by edges that were steep a few pivots ago. Whether that succeeded."""
    body = tableau[: len(basic), :-1]
    values, prices = tableau[: len(basic), -1], tableau[-1, :-1]
    for step in range(50 + 4 * min(body.shape)):
        if not step & 3:
            lengths = np.sqrt(np.vecdot(body, body) + 1e-3)
        r = (values / lengths).argmin()
        if values[r] > -tolerance:
            return True
        line = body[r]
        s = (line / abs(prices)).argmax()
        if not line[s] > 1e-12:
            break
        _pivot(tableau, r, s)
        basic[r], free[s] = free[s], basic[r]
    return False


def _pivot(tableau: Array, r: int | np.intp, s: np.intp) -> None:
    pivot = tableau[r, s]
    line, column = tableau[r] / pivot, tableau[:, s, None].copy()
    line[s] = 1 - 1 / pivot
    column[r, 0] = pivot + 1
    tableau -= column.dot(line[None])


def _large(tableau: Array, basic: Array, free: Array) -> bool:
    """As `_walk`, with steepest-edge pricing."""
    tableau, values, prices = tableau[:-1, :-1].copy(), tableau[:-1, -1].copy(), tableau[-1, :-1]
    columns, lines = np.empty((GATHERED, len(basic))), np.empty((GATHERED, len(free)))
    for _ in range(10 + min(tableau.shape) // 3):
        rough = tableau.astype(np.float32)  # good enough for the lengths of the edges
        lengths = np.vecdot(rough, rough) + np.float64(1e-3)
        for count in range(GATHERED):
            np.maximum(prices, 1e-15, out=prices)
            scores = values / np.sqrt(lengths)
            if not scores[r := scores.argmin()] < -TOLERANCE:
                return True
            earlier_columns, earlier_lines = columns[:count], lines[:count]
            line = tableau[r] - earlier_columns[:, r] @ earlier_lines
            s = (line / prices).argmax()
            if not (pivot := line[s]) > 1e-9:
                return False
            column = tableau[:, s] - earlier_lines[:, s] @ earlier_columns
            column[r] += 1
            line[s] -= 1
            line /= pivot
            products = rough @ line.astype(np.float32) - (earlier_lines @ line) @ earlier_columns
            lengths += column * (column * (line @ line) - 2 * products)
            np.maximum(lengths, 1e-4, out=lengths)
            columns[count], lines[count] = column, line
            values -= column * (values[r] / pivot)
            prices -= line * prices[s]
            basic[r], free[s] = free[s], basic[r]
        tableau -= columns.T @ lines
    return False

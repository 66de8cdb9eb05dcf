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
        names, width = self._names.copy(), len(cost)
        method = _small if self._program.matrix.size <= SMALL else _large
        if not method(self._program, self._equalities, cost + self._ties, names[width:], names[:width]):
            return None
        is_free = np.zeros((1, len(names)), bool)
        is_free.put(names[:width], True)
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


def _small(program: Floats, equalities: list[int], cost: Array, basic: Array, free: Array) -> bool:
    tableau = np.zeros((len(basic) + 1, len(free) + 1))
    tableau[:-1, :-1], tableau[:-1, -1], tableau[-1, :-1] = program.matrix, -program.bounds, cost
    prices = tableau[-1, :-1]
    for r in equalities:
        line = tableau[r, :-1]
        s = np.where(line > 1e-9, prices / line, np.inf).argmin()
        if not line[s] > 1e-9:
            return False
        _pivot(tableau, r, s)
        basic[r], free[s] = free[s], basic[r]
        tableau[:, s], prices[s] = 0, 1  # its slack never comes back
    return bool(prices.min() >= 0) and _walk(tableau, basic, free)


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


def _large(program: Floats, equalities: list[int], prices: Array, basic: Array, free: Array) -> bool:
    """With steepest-edge pricing."""
    height, width = program.matrix.shape
    tableau, values, equalities = program.matrix.copy(), -program.bounds, equalities.copy()
    columns, lines = np.empty((GATHERED, height)), np.empty((GATHERED, width))
    if not equalities and prices.min() < 0:
        return False
    for _ in range(10 + min(height, width) // 3):
        rough = tableau.astype(np.float32)  # good enough for the lengths of the edges
        lengths = np.vecdot(rough, rough) + np.float64(1e-3)
        for count in range(GATHERED):
            is_equality = bool(equalities)
            scores = values / np.sqrt(lengths)
            r = equalities.pop() if is_equality else scores.argmin()
            if not is_equality and not scores[r] < -TOLERANCE:
                return True
            earlier_columns, earlier_lines = columns[:count], lines[:count]
            line = tableau[r] - earlier_columns[:, r] @ earlier_lines
            s = np.where(line > 0, prices / line, np.inf).argmin() if is_equality else (line / prices).argmax()
            pivot = line[s]
            if not pivot > 1e-9:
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
            if is_equality:
                prices[s] = np.inf  # its slack never comes back
                if not equalities and prices.min() < 0:
                    return False
            np.maximum(prices, 1e-15, out=prices)
            basic[r], free[s] = free[s], basic[r]
        tableau -= columns.T @ lines
    return False

"""A float dual simplex method with steepest-edge pricing. On a large dense program it beats HiGHS, which is sparse.

The basic variables are ``tableau @ free + values``, and the cost is ``prices @ free``. A pivot subtracts the product
of a column and a line from the tableau. These factors are gathered, and applied together in one matrix product.
"""

import numpy as np

from exact.solver.problem import Basis
from exact.solver.system import Array, System

GATHERED = 32
TOLERANCE = 1e-11


def basis(system: System, cost: Array) -> Basis | None:
    """A guess at an optimal basis. None unless a pivot on each equality leaves no price negative."""
    height, width = system.height, system.width
    tableau, values = system.floats.copy(), -system.search_bounds()
    # Raising the prices by tiny, unrelated amounts removes the ties that stall the method.
    prices = cost + 1e-10 * (2 + np.sin(np.arange(width)))
    basic, free = np.arange(width, width + height), np.arange(width)
    equalities = system.equal.nonzero()[0].tolist()
    columns, lines = np.empty((GATHERED, height)), np.empty((GATHERED, width))
    if not equalities and prices.min() < 0:
        return None
    with np.errstate(all="ignore"):
        for _ in range(10 + min(height, width) // 3):
            rough = tableau.astype(np.float32)  # good enough for the lengths of the edges
            lengths = np.einsum("ij,ij->i", rough, rough) + np.float64(1e-3)
            for count in range(GATHERED):
                is_equality = bool(equalities)
                scores = values / np.sqrt(lengths)
                r = equalities.pop() if is_equality else scores.argmin()
                if not is_equality and not scores[r] < -TOLERANCE:
                    rows = np.sort(free[free >= width]) - width
                    return Basis(tuple(np.sort(basic[basic < width]).tolist()), tuple(rows.tolist()))
                earlier_columns, earlier_lines = columns[:count], lines[:count]
                line = tableau[r] - earlier_columns[:, r] @ earlier_lines
                s = np.where(line > 0, prices / line, np.inf).argmin() if is_equality else (line / prices).argmax()
                pivot = line[s]
                if not pivot > 1e-9:
                    return None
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
                        return None
                np.maximum(prices, 1e-15, out=prices)
                basic[r], free[s] = free[s], basic[r]
            tableau -= columns.T @ lines
    return None

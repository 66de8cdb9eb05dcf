"""The revised primal simplex method in floats, for programs with few rows or few columns."""

import numpy as np

from exact.solver.system import HUGE, Array, Floats, Guesses, unrelated

# The most floats that the queries of one search should hold. Beyond that they fall out of the processor's cache.
WORKING_SET = 100_000
# One query pivots among about so many columns or entries, whichever is more, before it prices them all again.
CANDIDATES, ENTRIES = 400, 12_000
SIFTING_ROUNDS = 60


class Primal:
    """The search for one program. A program with more rows than columns is searched through its dual."""

    def __init__(self, program: Floats) -> None:
        matrix, bounds, self._equal = program
        self._bounds = np.concatenate([bounds, -bounds[self._equal]])
        self._dual = len(self._bounds) > matrix.shape[1]
        height, width = sorted([len(self._bounds), matrix.shape[1]])
        self.queries = max(2, WORKING_SET // (height * height + width))
        # The variables are the slacks, a costly one that helps every row to hold, and the true ones.
        self._matrix = np.empty((height, height + 1 + width))
        self._matrix[:, :height], self._matrix[:, height] = -np.eye(height), 1
        true = self._matrix[:, height + 1 :]
        np.concatenate([matrix, -matrix[self._equal]], out=true.T if self._dual else true)
        if self._dual:
            true *= -1
        # Loosening the rows by tiny, unrelated amounts removes the ties that stall the method.
        self._loosening = 1e-11 * unrelated(height)
        self._latest: Array | None = None  # a feasible basis

    def search(self, cost: Array) -> Guesses | None:
        """A guess at an optimal basis. In a wide program the search starts from that of the last cost."""
        bounds, cost, basis = (-cost, -self._bounds, None) if self._dual else (self._bounds, cost, self._latest)
        height, bounds = len(bounds), bounds - self._loosening
        costs = np.zeros(self._matrix.shape[1])
        costs[height] = 1
        if basis is None:
            basis = np.arange(height)
            if bounds.max() > 0:
                basis[bounds.argmax()] = height
                basis = _sift(self._matrix, bounds, costs, basis)
        if basis is None or height in basis:
            return None
        costs[height], costs[height + 1 :] = HUGE, cost
        basis = self._latest = _sift(self._matrix, bounds, costs, basis)
        return None if basis is None else self._guesses(basis[None])

    def in_lockstep(self, costs: Array) -> Guesses:
        """For each float cost, a guess at an optimal basis. All of them advance at once."""
        bounds = self._bounds[None].repeat(len(costs), 0)
        if self._dual:
            bounds, costs = -costs, -bounds
        costs = np.concatenate([np.zeros(bounds.shape), np.full((len(bounds), 1), HUGE), costs], 1)
        return self._guesses(_iterate(self._matrix, bounds - self._loosening, costs))

    def _guesses(self, bases: Array) -> Guesses:
        count, height = bases.shape
        basic = np.zeros((count, self._matrix.shape[1]), bool)
        basic[np.arange(count)[:, None], bases] = True
        columns, both_sides = basic[:, height + 1 :], ~basic[:, :height]
        if self._dual:
            columns, both_sides = both_sides, columns
        rows = both_sides[:, : len(self._equal)]
        rows[:, self._equal] |= both_sides[:, len(self._equal) :]
        return Guesses(columns, rows)


def _sift(matrix: Array, bounds: Array, costs: Array, basis: Array) -> Array | None:
    """Improve a feasible basis among a few of the columns, then price them all and choose others."""
    height, width = matrix.shape
    stretch, basis = width // max(CANDIDATES, ENTRIES // height) + 1, basis.copy()
    starts, names = np.arange(height, width - stretch + 1, stretch), np.arange(width if stretch == 1 else 0)
    table = np.zeros((height + 1, height + 2))
    table[-1, -2] = 1
    for _ in range(SIFTING_ROUNDS):
        try:
            inverse = np.linalg.inv(matrix.take(basis, 1))
        except np.linalg.LinAlgError:
            return None
        prices = costs[basis].dot(inverse)
        noise = 1e-12 + 1e-14 * abs(prices).sum()
        if stretch > 1:
            reduced = -prices @ matrix
            reduced += costs
            if not reduced[best := reduced.argmin()] < -noise or best in basis:
                break
            # Neighbouring columns tend to be alike, so take the best of each stretch.
            others = starts + reduced[height : starts[-1] + stretch].reshape(-1, stretch).argmin(1)
            names = np.concatenate([np.arange(height), basis, others, [best]])
        table[:-1, :-2], table[:-1, -1], table[-1, :-2] = inverse, inverse.dot(bounds), -prices
        columns = np.zeros((height + 2, len(names)))
        columns[:-2], columns[-2] = matrix.take(names, 1), costs[names]
        _walk(table, columns, names, basis, noise)
        if stretch == 1:
            break
    return basis


def _walk(table: Array, columns: Array, names: Array, basis: Array, noise: float) -> None:
    """Pivot while one of the named columns lowers the cost.

    The table times a column is that column in the basis, and then its reduced cost. Its own last column is the values.
    """
    prices, values = table[-1], table[:-1, -1]
    for _ in range(100 + 20 * len(basis)):
        entering = prices.dot(columns).argmin()
        column = table.dot(columns[:, entering])
        leaving = (column[:-1] / abs(values)).argmax()
        pivot = column[leaving]
        if not (column[-1] < -noise and pivot > 1e-11):
            return
        column[leaving] = pivot - 1
        table -= column[:, None].dot(table[leaving, None] / pivot)
        basis[leaving] = names[entering]


def _iterate(matrix: Array, bounds: Array, costs: Array) -> Array:
    """Each query has a table: its basis inverse, beside its basic values."""
    count, height = bounds.shape
    each = running = np.arange(count)
    final = np.empty((count, height), int)
    basis = np.arange(height)[None].repeat(count, 0)
    basic_costs = np.zeros((count, 1, height))
    table = np.concatenate([-np.eye(height)[None].repeat(count, 0), -bounds[:, :, None]], 2)
    # First the costly variable enters on the worst row. Where all rows hold, that row's slack stays.
    leaving = bounds.argmax(1)
    entering = np.where(bounds[each, leaving] > 0, height, leaving)
    column = -matrix.T[entering]
    for _ in range(100 + 20 * height):
        line = table[each, leaving] / column[each, leaving, None]
        table -= np.einsum("qi,qj->qij", column, line)
        table[each, leaving] = line
        basis[each, leaving] = entering
        basic_costs[each, 0, leaving] = costs[each, entering]

        prices = (basic_costs @ table)[:, 0, :-1]
        reduced = prices @ matrix
        np.subtract(costs, reduced, out=reduced)
        entering = reduced.argmin(1)
        column = (table[:, :, :-1] @ matrix.T[entering, :, None])[:, :, 0]
        speeds = column / (abs(table[:, :, -1]) + 1e-14) * (column > 1e-9)
        leaving = speeds.argmax(1)
        noise = 1e-12 + 1e-14 * abs(prices).sum(1)
        going = (reduced[each, entering] < -noise) & (speeds[each, leaving] > 0)
        if not going.all():
            final[running] = basis
            kept = going.nonzero()[0]
            if not len(kept):
                return final
            state = running, table, basis, basic_costs, costs, column, entering, leaving
            running, table, basis, basic_costs, costs, column, entering, leaving = (a.take(kept, 0) for a in state)
            each = each[: len(kept)]
    final[running] = basis
    return final

"""A float search for programs with about as many rows as variables, or more.

It finds where the optimum is by splitting, and pivots from there.

On the flat of the equalities, the variables and the slacks together are ``z = normals @ t + offsets >= 0``. The method
of Peaceman and Rachford reflects a point in turn in the orthant and in the flat of all ``z``, moved by the cost.
Averages of the points tend to ``z`` minus its prices, so their order names a basis. A step is one matrix product for
all the costs, and a hundred steps leave a few pivots where the simplex method takes one or two for each variable.
"""

from collections.abc import Callable

import numpy as np

from exact.solver import dual
from exact.solver.system import Array, Floats, Guesses, unrelated

STRIDE = 20  # reflections in one average
PULL = 0.5  # of the cost, beside the size of a typical point
ILL = 1e7  # an entry of an inverse that shows its basis to be singular
RIDGE, APART = 1e-13, 1e-4  # what makes a Gram matrix definite, and a distance far above the effect of that
SLACK = 1e-10  # by which a value or a price may be negative
# The most floats that the tableaus of one search should hold.
WORKING_SET = 500_000


def _reflection(left: Array, right: Array) -> Callable[[Array, Array], object]:
    """The function that writes ``points @ (left @ right - I)`` into its second argument."""
    if len(left) > 2.5 * len(right) and len(left) > 200:  # then the factors are the quicker
        return lambda points, result: np.subtract(points.dot(left).dot(right), points, result)
    matrix = left @ right
    matrix.flat[:: len(matrix) + 1] -= 1
    return lambda points, result: points.dot(matrix, result)


class Splitting:
    """The search for one program. It raises ``LinAlgError`` if the equalities are not independent."""

    def __init__(self, program: Floats) -> None:
        matrix, bounds, self._equal = program
        self._width, equalities = matrix.shape[1], matrix[self._equal]
        self._is_sparse = 2 * np.count_nonzero(matrix) < matrix.size  # then many guesses are singular
        self.queries = max(4, WORKING_SET // (matrix.size + self._width**2))
        onto = np.linalg.solve(equalities @ equalities.T, equalities)
        normals = np.concatenate([np.eye(self._width), matrix[~self._equal]])
        offsets = normals @ (bounds[self._equal] @ onto)
        offsets[self._width :] -= bounds[~self._equal]
        normals -= (normals @ equalities.T).dot(onto)

        # Rows that are far from the centre would only slow the search down, so they weigh less.
        lengths = np.maximum(np.sqrt(np.vecdot(normals, normals)), 1e-6)
        distances = np.sort(abs(offsets) / lengths)
        unit = max(distances[len(distances) // 2], 1e-6 * distances[-1]) or 1
        lengths = np.maximum(lengths, abs(offsets) / unit)
        normals /= lengths[:, None]
        offsets /= lengths * unit

        rough = normals.astype(np.float32)
        self._lift = np.linalg.inv(rough.T @ rough + equalities.T @ equalities).astype(np.float32) @ rough.T
        self._nearest = (offsets - normals @ (self._lift @ offsets)).astype(np.float32)
        self._reflect = _reflection(2 * rough, self._lift)

        # Tiny changes let a singular basis be inverted, which shows it to be so.
        normals += 1e-15 * np.resize(unrelated(997), normals.shape)
        self._normals = np.concatenate([normals, equalities])
        self._offsets = np.concatenate([offsets, np.zeros(len(equalities))])
        self._ties = 1e-9 * unrelated(len(self._normals) + 1)

    def search(self, costs: Array) -> Guesses:
        """For each float cost, a guess at an optimal basis."""
        size, tight = self._width - self._equal.sum(), np.zeros((len(costs), len(self._nearest)), bool)
        names = self._order(costs)
        if self._is_sparse:
            names = np.array([self._independent(order, size) for order in names])
        tableaus, is_singular = self._tableaus(costs, names[:, :size], names[:, size:])
        if is_singular.any():
            mended = names[is_singular] = np.array([self._independent(order, size) for order in names[is_singular]])
            tableaus[is_singular] = self._tableaus(costs[is_singular], mended[:, :size], mended[:, size:])[0]
        least = np.minimum(tableaus[:, :-1, -1].min(1), tableaus[:, -1, :-1].min(1))
        for query in (least < -SLACK).nonzero()[0].tolist():
            dual.from_any_basis(tableaus[query], names[query, size:], names[query, :size], self._ties, SLACK)
        tight[np.arange(len(costs))[:, None], names[:, :size]] = True
        rows = self._equal[None].repeat(len(costs), 0)
        rows[:, ~self._equal] = tight[:, self._width :]
        return Guesses(~tight[:, : self._width], rows)

    def _order(self, costs: Array) -> Array:
        """For each cost, the entries of ``z``, from the likeliest to be zero at the optimum to the least likely."""
        pull = costs.astype(np.float32) @ self._lift
        pull *= PULL * np.sqrt(self._nearest.dot(self._nearest) / (np.vecdot(pull, pull) + 1e-30))[:, None]
        point = self._nearest - pull
        shift, reflect = 2 * point, self._reflect
        points, weights = np.empty((STRIDE, *point.shape), np.float32), np.full(STRIDE, 1 / STRIDE, np.float32)
        steps = list(points)
        for _ in range(round(0.47 * self._width**0.5)):
            for following in steps:
                reflect(abs(point), following)
                following += shift
                point = following
            point = weights.dot(points.reshape(STRIDE, -1)).reshape(shift.shape)
        return np.argsort(point, 1)

    def _independent(self, order: Array, size: int) -> Array:
        """The same order, but that the first entries pass over those that depend on earlier ones."""
        count = size + size // 8 + 2
        while True:
            lines = self._normals[order[:count]]
            # The diagonal of Cholesky's factor is the distance of each line from the span of the earlier ones.
            is_new = np.linalg.cholesky(lines @ lines.T + RIDGE * np.eye(len(lines))).diagonal() > APART
            if is_new.sum() >= size or count >= min(len(order), 8 * size):
                return np.concatenate([order[:count][np.argsort(~is_new, stable=True)], order[count:]])
            count += count // 2

    def _tableaus(self, costs: Array, free: Array, basic: Array) -> tuple[Array, Array]:
        """The basic entries of ``z`` and the cost, as functions of the free ones, and which bases seem singular."""
        count, size = free.shape
        equalities = np.arange(len(self._nearest), len(self._normals))[None].repeat(count, 0)
        inverses = np.linalg.inv(self._normals[np.concatenate([free, equalities], 1)])[:, :, :size]
        tableaus = np.empty((count, basic.shape[1] + 1, size + 1))
        np.matmul(self._normals[basic], inverses, out=tableaus[:, :-1, :-1])
        np.matmul(costs[:, None], inverses, out=tableaus[:, -1:, :-1])
        np.matmul(tableaus[:, :, :-1], -self._offsets[free, None], out=tableaus[:, :, -1:])
        tableaus[:, :-1, -1] += self._offsets[basic]
        return tableaus, inverses.max((1, 2)) > ILL

"""A float search for programs that are about square: find where the optimum is by splitting, and pivot from there.

On the flat of the equalities, the variables and the slacks together are ``z = normals @ t + offsets >= 0``. The method
of Peaceman and Rachford reflects a point in turn in the orthant and in the flat of all ``z``, moved by the cost.
Averages of the points tend to ``z`` minus its prices, so their order names a basis. A step is one matrix product for
all the costs, and a hundred steps leave a few pivots where the simplex method takes one or two for each variable.
"""

import numpy as np

from exact.solver import dual
from exact.solver.system import Array, Floats, Guesses, unrelated

STRIDE = 20  # reflections in one average
FAR = 2  # times the median distance from the centre
ILL = 1e7  # an entry of a tableau that shows its basis to be singular
# The most floats that the tableaus of one search should hold.
WORKING_SET = 200_000


class Splitting:
    """The search for one program. It raises ``LinAlgError`` if the equalities are not independent."""

    def __init__(self, program: Floats) -> None:
        matrix, bounds, self._equal = program
        self._width, equalities = matrix.shape[1], matrix[self._equal]
        self.queries = max(4, WORKING_SET // (matrix.size + self._width**2))
        onto = np.linalg.solve(equalities @ equalities.T, equalities)
        normals = np.concatenate([np.eye(self._width), matrix[~self._equal]])
        offsets = normals @ (bounds[self._equal] @ onto)
        offsets[self._width :] -= bounds[~self._equal]
        normals -= (normals @ equalities.T).dot(onto)

        # Rows that are far from the centre would only slow the search down, so they weigh less.
        lengths = np.sqrt(np.vecdot(normals, normals)) + 1e-6
        distances = np.sort(abs(offsets) / lengths)
        unit = max(distances[len(distances) // 2], 1e-6 * distances[-1]) or 1
        lengths = np.maximum(lengths, abs(offsets) / (FAR * unit))
        normals /= lengths[:, None]
        offsets /= lengths * unit

        rough = normals.astype(np.float32)
        self._lift = np.linalg.inv(rough.T @ rough + equalities.T @ equalities).astype(np.float32) @ rough.T
        self._reflection = rough @ (2 * self._lift)
        self._nearest = (offsets - self._reflection @ offsets.astype(np.float32) / 2).astype(np.float32)
        self._reflection.flat[:: len(offsets) + 1] -= 1

        # Tiny changes remove ties, and still smaller ones let a singular basis be inverted.
        ties = 1e-9 * unrelated(len(offsets))
        self._tilt = ties @ normals
        normals += 1e-13 * np.resize(unrelated(997), normals.shape)
        self._normals = np.concatenate([normals, equalities])
        self._offsets = np.concatenate([offsets + ties, np.zeros(len(equalities))])

    def search(self, costs: Array) -> Guesses:
        """For each float cost, a guess at an optimal basis."""
        size, tight = self._width - self._equal.sum(), np.zeros((len(costs), len(self._nearest)), bool)
        names, doubtful = self._order(costs), np.arange(len(costs))
        for _ in range(3):
            tableaus = self._tableaus(costs[doubtful], names[doubtful, :size], names[doubtful, size:])
            least = np.minimum(tableaus[:, :-1, -1].min(1), tableaus[:, -1, :-1].min(1))
            singular = []
            for place in (least < 0).nonzero()[0].tolist():
                query, tableau = doubtful[place], tableaus[place]
                if abs(tableau[:, -1]).max() + abs(tableau[-1]).max() > ILL:
                    singular.append(query)
                dual.from_any_basis(tableau, names[query, size:], names[query, :size])
            if not len(doubtful := np.array(singular, int)):
                break
        tight[np.arange(len(costs))[:, None], names[:, :size]] = True
        rows = self._equal[None].repeat(len(costs), 0)
        rows[:, ~self._equal] = tight[:, self._width :]
        return Guesses(~tight[:, : self._width], rows)

    def _order(self, costs: Array) -> Array:
        """For each cost, the entries of ``z``, from the likeliest to be zero at the optimum to the least likely."""
        pull = costs.astype(np.float32) @ self._lift
        pull *= np.sqrt(self._nearest.dot(self._nearest) / (np.vecdot(pull, pull) + 1e-30))[:, None]
        point = self._nearest - pull
        shift, reflection = 2 * point, self._reflection
        points, weights = np.empty((STRIDE, *point.shape), np.float32), np.full(STRIDE, 1 / STRIDE, np.float32)
        steps = list(points)
        for _ in range(round(0.55 * self._width**0.5)):
            for following in steps:
                abs(point).dot(reflection, following)
                following += shift
                point = following
            point = weights.dot(points.reshape(STRIDE, -1)).reshape(shift.shape)
        return np.argsort(point, 1)

    def _tableaus(self, costs: Array, free: Array, basic: Array) -> Array:
        """The basic entries of ``z`` and the cost, as functions of the free ones."""
        count, size = free.shape
        equalities = np.arange(len(self._nearest), len(self._normals))[None].repeat(count, 0)
        inverses = np.linalg.inv(self._normals[np.concatenate([free, equalities], 1)])[:, :, :size]
        tableaus = np.empty((count, basic.shape[1] + 1, size + 1))
        np.matmul(self._normals[basic], inverses, out=tableaus[:, :-1, :-1])
        np.matmul((costs + self._tilt)[:, None], inverses, out=tableaus[:, -1:, :-1])
        np.matmul(tableaus[:, :, :-1], -self._offsets[free, None], out=tableaus[:, :, -1:])
        tableaus[:, :-1, -1] += self._offsets[basic]
        return tableaus

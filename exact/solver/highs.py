"""The float search by HiGHS, from scratch or from an exact solution that is nearly right."""

from threading import Lock
from typing import NamedTuple

import numpy as np
from highspy import Highs, HighsBasis, HighsBasisStatus, HighsModelStatus

from exact.solver.problem import Basis
from exact.solver.proof import BasicSolutions
from exact.solver.system import HUGE, Array, Floats, Guesses, Matrix, System, approximate, sample, unrelated

# Refinement looks at this many columns for each row.
COLUMNS_PER_ROW = 20
SIFTING_ROUNDS = 60
BOX = 1e6
TOLERANCE = 1e-9


class HighsSearch:
    """One HiGHS model, kept across the costs."""

    def __init__(self, program: Floats) -> None:
        matrix, bounds, equal = program
        self._highs = _model(matrix, bounds, np.where(equal, bounds, np.inf))
        self._highs.setOptionValue("simplex_scale_strategy", 0)
        self._highs.setOptionValue("dual_simplex_cost_perturbation_multiplier", 0.0)
        self._columns = np.arange(matrix.shape[1])
        # Ties go to the variables that do most for the rows that fail at 0.
        use = np.where(equal, 0, bounds.clip(0)) @ matrix
        self._ties = 2 - use / (abs(use).max() or 1) + unrelated(len(use)) / 100
        self._lock = Lock()

    def search(self, cost: Array) -> Guesses | None:
        """A guess at an optimal basis. For an unrelated cost a cold start is faster than a warm one."""
        with self._lock:  # HiGHS lets other threads run meanwhile.
            self._highs.clearSolver()
            for each in (cost + 1e-6 * self._ties, cost) if cost.any() else (self._ties,):
                self._highs.changeColsCost(len(cost), self._columns, each)
                masks = _run(self._highs)
        return masks and Guesses(masks[0][None], masks[1][None])


class Sifting:
    """The search for a very tall program: solve with a few of the rows, add some that fail, and go on.

    A very wide program is searched through its dual, which is tall.
    """

    def __init__(self, program: Floats) -> None:
        self._program = program

    def search(self, cost: Array) -> Guesses | None:
        """A guess at an optimal basis."""
        (matrix, bounds, equal), none = self._program, np.zeros(len(cost), bool)
        if len(bounds) > len(cost):
            masks = _sift(matrix, bounds, equal, cost, none)
            return masks and Guesses(masks[0][None], masks[1][None])
        # The multipliers are the variables, with their signs turned so that the matrix needs no copy.
        masks = _sift(matrix.T, -cost, none, bounds, equal, sign=-1)
        return masks and Guesses(masks[1][None], masks[0][None])


def _sift(
    matrix: Array, bounds: Array, equal: Array, cost: Array, free: Array, sign: int = 1
) -> tuple[Array, Array] | None:
    """As `_run`, for ``matrix @ x >= bounds`` with ``sign * x >= 0`` where ``x`` is not ``free``."""
    height, width = matrix.shape
    upper = np.where(equal, bounds, np.inf)
    rows = np.union1d(equal.nonzero()[0], sample(np.arange(height), 2 * width))
    highs, columns = _model(matrix[rows], bounds[rows], upper[rows]), np.arange(width)
    highs.setOptionValue("simplex_scale_strategy", 0)
    highs.changeColsCost(width, columns, cost)
    # A box keeps the cost bounded while rows are missing.
    highs.changeColsBounds(width, columns, np.where(free | (sign < 0), -BOX, 0), np.where(free | (sign > 0), BOX, 0))
    for rounds_left in reversed(range(SIFTING_ROUNDS)):
        if (masks := _run(highs)) is None:
            return None
        basic, binding = masks
        slacks = matrix @ np.array(highs.getSolution().col_value) - bounds
        failing = np.setdiff1d((slacks < -TOLERANCE).nonzero()[0], rows, assume_unique=True)
        if not len(failing) or not rounds_left:
            break
        loose = np.setdiff1d(slacks[rows].argsort()[3 * width :], (binding | equal[rows]).nonzero()[0])
        highs.deleteRows(len(loose), loose)
        # Neighbouring rows tend to be alike, so take the worst of each stretch.
        stretches = np.array_split(failing, min(len(failing), 2 * width))
        new = np.array([stretch[slacks[stretch].argmin()] for stretch in stretches])
        _add_rows(highs, matrix[new], bounds[new], upper[new])
        rows = np.concatenate([np.delete(rows, loose), new])
    tight = np.zeros(height, bool)
    tight[rows] = binding
    return basic, tight


class SparseRows(NamedTuple):
    """Row ``i`` has its ``values`` at the ``columns`` from ``starts[i]`` up to ``starts[i + 1]``."""

    starts: Array
    columns: Array
    values: Array
    bounds: Array
    equal: Array


def sparse_basis(rows: SparseRows, cost: Array) -> Basis | None:
    """A guess at an optimal basis. Presolving turns the rows with one entry into bounds, which saves a pivot each."""
    bounds = rows.bounds.clip(-HUGE, HUGE)
    highs = _model(np.zeros((0, len(cost))), bounds[:0], bounds[:0])
    upper = np.where(rows.equal, bounds, np.inf)
    highs.addRows(len(bounds), bounds, upper, len(rows.values), rows.starts[:-1], rows.columns, rows.values)
    highs.changeColsCost(len(cost), np.arange(len(cost)), cost)
    highs.setOptionValue("presolve", "on")
    highs.setOptionValue("presolve_rule_off", 1 << 13)  # its search for parallel columns takes quadratic time
    highs.setOptionValue("simplex_iteration_limit", 1000 + 50 * (len(bounds) + len(cost)))
    masks = _run(highs)
    return masks and Basis.of(*masks)


class Refinement:
    """Iterative refinement: move the origin to an exact basic solution, magnify its faults, and search on.

    The slacks are variables of their own here, so that the multipliers can be magnified as their costs.
    """

    def __init__(self, system: System, costs: Matrix, which: int) -> None:
        self.system, self.costs, self.which = system, costs, which
        self._primal_zoom: int | None = None
        self._dual_zoom: int | None = None

    def improve(self, attempt: BasicSolutions) -> Basis | None:
        """A guess at a better basis, or None if HiGHS finds no optimum."""
        system, (point, multipliers, _) = self.system, attempt
        columns, rows = self._promising_columns(attempt), np.arange(system.height)
        width, places = len(columns), np.searchsorted(columns, point.indices)
        fixed = np.concatenate([np.zeros(width, bool), system.equal])
        exponents = np.array([0] * width + system.exponents)

        values = np.concatenate([np.zeros(width, object), system.slacks(point, rows)])
        values[places] = point.numerators
        bottoms = np.concatenate([np.ones(width, object), system.bottoms]) * point.denominator
        wrong = (values < 0) | (fixed & (values > 0))
        float_values, self._primal_zoom = _magnify(values, bottoms, -exponents, wrong, self._primal_zoom)

        reduced = system.reduced_costs(multipliers, self.costs.exact[self.which], columns)
        prices = np.concatenate([reduced, np.zeros(system.height, object)])
        prices[width:][multipliers.indices] = multipliers.numerators
        prices[fixed] = 0
        bottoms = np.full(len(prices), multipliers.denominator, object)
        float_prices, self._dual_zoom = _magnify(prices, bottoms, exponents, prices < 0, self._dual_zoom)

        zeros, everything = np.zeros(system.height), np.arange(len(prices))
        highs = _model(system.floats[:, columns], zeros, zeros)
        highs.addCols(system.height, zeros, zeros, zeros, system.height, rows, rows, zeros - 1)
        highs.changeColsBounds(len(prices), everything, -float_values, np.where(fixed, -float_values, np.inf))
        highs.changeColsCost(len(prices), everything, float_prices)
        basic = everything >= width
        basic[places] = True
        basic[width:][multipliers.indices] = False
        start, statuses = HighsBasis(), (HighsBasisStatus.kLower, HighsBasisStatus.kBasic)
        start.col_status = [statuses[flag] for flag in basic.tolist()]
        start.row_status = [statuses[0]] * system.height
        highs.setBasis(start)
        if (masks := _run(highs)) is None:
            return None
        basic, tight = masks
        return Basis(tuple(columns[basic[:width]].tolist()), tuple(rows[tight & ~basic[width:]].tolist()))

    def _promising_columns(self, attempt: BasicSolutions) -> Array:
        """The basic columns, those of least reduced cost, and an even sample of the rest."""
        system, count = self.system, COLUMNS_PER_ROW * self.system.height
        if system.width <= 2 * count:
            return np.arange(system.width)
        weights = np.zeros(system.height)
        weights[attempt.multipliers.indices] = system.float_weights(
            attempt.multipliers, self.costs.exponents[self.which]
        )
        reduced = weights.clip(-1e150, 1e150) @ system.floats + self.costs.floats[self.which]
        least, spread = reduced.argpartition(count)[:count], sample(np.arange(system.width), count)
        return np.unique(np.concatenate([np.array(attempt.point.indices, int), least, spread]))


def _magnify(tops: Array, bottoms: Array, exponents: Array, wrong: Array, zoom: int | None) -> tuple[Array, int]:
    """``tops / bottoms * 2 ** (exponents + zoom)`` in floats, and the zoom.

    The new zoom brings the largest ``wrong`` entry near 1. If none is wrong the old zoom stays, and if there
    is no old zoom, the largest entry is brought near 1.
    """
    numbers = list(zip(tops, bottoms, exponents.tolist()))
    if zoom is None or wrong.any():
        chosen = (numbers[i] for i in (wrong if wrong.any() else tops).nonzero()[0])
        zoom = -max((top.bit_length() - bottom.bit_length() + e for top, bottom, e in chosen), default=0)
    return np.clip([approximate(top, bottom, e + zoom) for top, bottom, e in numbers], -HUGE, HUGE), zoom


def _model(matrix: Array, lower: Array, upper: Array) -> Highs:
    """The rows over nonnegative variables. Entries are at most 1, since HiGHS omits a row with a huge one."""
    height, width = matrix.shape
    highs = Highs()  # type: ignore[no-untyped-call]
    options = {
        "output_flag": False,
        "presolve": "off",
        "small_matrix_value": 1e-12,
        "primal_feasibility_tolerance": TOLERANCE,
        "dual_feasibility_tolerance": TOLERANCE,
        "simplex_iteration_limit": 1000 + 50 * (height + width),
    }
    for name, value in options.items():
        highs.setOptionValue(name, value)
    highs.addVars(width, np.zeros(width), np.full(width, np.inf))
    _add_rows(highs, matrix, lower, upper)
    return highs


def _add_rows(highs: Highs, matrix: Array, lower: Array, upper: Array) -> None:
    rows, columns = (matrix != 0).nonzero()
    starts = np.searchsorted(rows, np.arange(len(matrix)))
    highs.addRows(len(matrix), lower, upper, len(rows), starts, columns, matrix[rows, columns])


def _run(highs: Highs) -> tuple[Array, Array] | None:
    """Masks of the basic columns and the tight rows at the optimum, if HiGHS finds one."""
    highs.run()
    if highs.getModelStatus() != HighsModelStatus.kOptimal or not highs.getNumNz():
        return None
    # In this list, row i is written as -1 - i.
    basic = highs.getBasicVariables()[1]  # type: ignore[attr-defined]
    columns, rows = np.zeros(highs.getNumCol(), bool), np.ones(highs.getNumRow(), bool)
    columns[basic[basic >= 0]] = True
    rows[-1 - basic[basic < 0]] = False
    return columns, rows


def nearest_combination(lines: list[list[int]]) -> tuple[list[int] | None, list[float]]:
    """Look for nonnegative weights on the columns that sum to 1 on the last line, and to 0 on the others.

    Return the columns that are used, if such weights seem to exist, and a price for each line. Under the prices of
    a failure no column is positive, so only a new column that is positive can help.
    """
    matrix = np.array(lines, dtype=float)
    height, width = matrix.shape
    right = np.zeros(height)
    right[-1] = 1
    misses = np.eye(height)[:, :-1]  # what the lines but the last may be missed by, at a cost
    highs = _model(np.hstack([matrix / np.abs(matrix).max(axis=0), misses, -misses]), right, right)
    count = 2 * (height - 1)
    highs.changeColsCost(count, np.arange(width, width + count), np.ones(count))
    if _run(highs) is None:
        return None, []
    solution = highs.getSolution()
    weights = np.array(solution.col_value)
    used = (weights[:width] > TOLERANCE).nonzero()[0].tolist()
    return used if weights[width:].sum() < 100 * TOLERANCE else None, list(solution.row_dual)


def empty_model() -> Highs:
    """A model with the usual options, to which the caller adds rows and columns."""
    return _model(np.zeros((0, 0)), np.zeros(0), np.zeros(0))

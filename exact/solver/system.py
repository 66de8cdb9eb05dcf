"""A linear program as arrays, with exact tests of a point and of multipliers."""

from array import array
from collections.abc import Sequence
from fractions import Fraction
from itertools import chain
from math import frexp, inf
from operator import index, neg
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact.solver.problem import Basis, ScaledSparse

Array = NDArray[Any]

# Exact products with fewer terms than this cost less than the float filter.
FILTER_FROM = 300
# Large products are formed in parts of about so many terms, to bound the memory.
PART = 250_000
# The largest magnitude that a float search is given.
HUGE = 1e9
# A region is too thin for floats if it is less than 2^-30 across. Its magnified copy reaches so many times further.
THIN_BITS, MARGIN = 30, 256


class Floats(NamedTuple):
    """What a search is given: ``matrix @ x >= bounds``, with equality where ``equal``. No entry exceeds 1 in size."""

    matrix: Array
    bounds: Array
    equal: Array


class Guesses(NamedTuple):
    """For each of some costs, a mask of the variables that may be positive and one of the rows that are tight."""

    columns: Array
    rows: Array

    @classmethod
    def none(cls, width: int, height: int) -> "Guesses":
        """For one cost, what is no basis."""
        return cls(np.arange(width)[None] == 0, np.zeros((1, height), bool))

    def basis(self, which: int) -> Basis:
        return Basis.of(self.columns[which], self.rows[which])


class Matrix:
    """Integer vectors, in ``exact``, and each divided by ``2 ** exponents[i]``, in ``floats``.

    ``exact`` holds int64 or Python integers. Each float is at most 1 in size, and as exact as
    `_surely_positive` needs.
    """

    def __init__(self, exact: Array) -> None:
        self.exact = exact
        shifts: Array | int = 0
        try:
            floats = exact.astype(float)
        except OverflowError:
            shifts = np.array([max(0, x.bit_length() - 1000) for x in abs(exact).max(1)])
            floats = (exact >> shifts.astype(object)[:, None]).astype(float)
        exponents = np.frexp(abs(floats).max(1, initial=0))[1]
        floats *= np.ldexp(1.0, -exponents)[:, None]
        self.floats: Array = floats
        self.exponents: list[int] = (exponents + shifts).tolist()


def integer_array(vectors: Sequence[Sequence[int]], width: int) -> Array:
    """The vectors as rows: of int64 if they fit, else of Python integers. Other numbers are refused, not cut off."""
    try:
        packed = [v if type(v) is array and v.typecode == "q" else array("q", iter(v)) for v in vectors]
    except OverflowError:
        return np.fromiter(map(index, chain(*vectors)), object, len(vectors) * width).reshape(-1, width)
    return np.frombuffer(b"".join(packed), np.int64).reshape(len(vectors), width)


def approximate(top: int, bottom: int, exponent: int = 0) -> float:
    """The float nearest to ``top / bottom * 2 ** exponent``, for a positive ``bottom``. It may be infinite."""
    try:
        return (top << exponent) / bottom if exponent >= 0 else top / (bottom << -exponent)
    except OverflowError:
        return inf if top > 0 else -inf


def unrelated(count: int) -> Array:
    """So many numbers from 1 to 3, with no simple relation among them."""
    return 2 + np.sin(np.arange(count) ** 2)


def sample(indices: Array, count: int) -> Array:
    """About ``count`` of the indices, evenly spread."""
    return indices[:: max(1, len(indices) // count)]


class System(Matrix):
    """The constraints ``exact @ x >= tops / bottoms``, with equality where ``equal``."""

    def __init__(self, exact: Array, bounds: Sequence[int | Fraction], equal: Sequence[bool]) -> None:
        super().__init__(exact)
        self.height, self.width = exact.shape
        self.bits = max(self.exponents)
        self.bounds = bounds
        self.equal = np.array(equal, bool)
        tops, bottoms = zip(*[bound.as_integer_ratio() for bound in bounds])
        self.tops, self.bottoms = np.array(tops, object), np.array(bottoms, object)
        self.float_bounds = np.array(list(map(approximate, tops, bottoms, map(neg, self.exponents))))

    def for_search(self, bounds: Array | None = None) -> Floats:
        """The program in floats, with its own bounds or others. The row that fails most at 0 gets a bound of 1."""
        bounds = self.float_bounds.clip(-1e150, 1e150) if bounds is None else bounds
        size = np.where(self.equal, abs(bounds), bounds).max(initial=0) or abs(bounds).max(initial=0)
        return Floats(self.floats, np.maximum(bounds / max(size, 1e-150), -HUGE), self.equal)

    def slacks(self, point: ScaledSparse, rows: Array) -> Array:
        """``a . x - b`` on ``rows``, times their ``bottoms`` and the point's denominator."""
        products = _combine(self.exact.T, self.bits, point, rows)
        return products * self.bottoms[rows] - self.tops[rows] * point.denominator  # type: ignore[no-any-return]

    def magnified(self) -> tuple[Floats, Array] | None:
        """The program on a larger scale, near a point where all rows are all but tight. None if there is no such point.

        Least squares find the point, some bits at a time. The new origin lies a little below it, and the mask has the
        variables in which it is not the old one. Where those are positive, both programs have the same bases.
        """
        if self.height <= self.width or not max(self.bottoms) >> THIN_BITS:
            return None
        gram = self.floats.T @ self.floats
        try:
            if not np.linalg.cholesky(gram).diagonal().min() > 1e-4:
                return None
        except np.linalg.LinAlgError:
            return None
        solver, every_row = np.linalg.inv(gram) @ self.floats.T, np.arange(self.height)
        tops, bottoms = self.tops, self.bottoms << np.array(self.exponents, object)
        bounds, point = self.float_bounds.clip(-1e150, 1e150), np.zeros(self.width)
        for _ in range(max(self.bottoms).bit_length() // THIN_BITS + 2):
            step, size = solver @ bounds, abs(bounds).max()
            missed = bounds - self.floats @ step
            if not (thickness := abs(missed).max()) <= size * 2.0**-THIN_BITS:
                below = np.minimum(point + step, MARGIN * thickness)
                return (self.for_search(missed + self.floats @ below), below < point + step) if point.any() else None
            zoom = max(0, THIN_BITS + 10 - frexp(size)[1])
            digits = np.rint(np.ldexp(step, zoom))
            moved = _combine(
                self.exact.T, self.bits, ScaledSparse(range(self.width), list(map(int, digits)), 1), every_row
            )
            tops = (tops << zoom) - moved * self.bottoms
            bounds = np.array(list(map(approximate, tops, bottoms))).clip(-1e150, 1e150)
            point = (np.ldexp(point, min(zoom, 500)) + digits).clip(-1e150, 1e150)
        return None

    def reduced_costs(self, multipliers: ScaledSparse, cost: Array, columns: Array) -> Array:
        """``c - sum y a`` on ``columns``, times the denominator of the multipliers."""
        scaled = cost[columns].astype(object) * multipliers.denominator
        return scaled - _combine(self.exact, self.bits, multipliers, columns)  # type: ignore[no-any-return]

    def violated_rows(self, point: ScaledSparse, known: Sequence[int] = ()) -> Array:
        """The rows that ``point`` does not satisfy, apart from those that are ``known`` to hold."""
        doubtful = np.ones(self.height, bool)
        if (self.height - len(known)) * len(point.indices) >= FILTER_FROM:
            weights = [approximate(x, point.denominator) for x in point.numerators]
            doubtful = self.equal | ~_surely_positive(weights, point.indices, self.floats.T, -self.float_bounds)
        doubtful.put(known, False)
        if not len(rows := doubtful.nonzero()[0]):
            return rows
        slacks = self.slacks(point, rows)
        return rows[(slacks < 0) | (self.equal[rows] & (slacks > 0))]  # type: ignore[no-any-return]

    def violated_columns(
        self, multipliers: ScaledSparse, costs: Matrix, which: int, known: Sequence[int] = ()
    ) -> Array:
        """The columns where the combination of rows exceeds cost number ``which``, apart from the ``known`` ones."""
        doubtful = np.ones(self.width, bool)
        if (self.width - len(known)) * len(multipliers.indices) >= FILTER_FROM:
            weights = self.float_weights(multipliers, costs.exponents[which])
            doubtful = ~_surely_positive(weights, multipliers.indices, self.floats, costs.floats[which])
        doubtful.put(known, False)
        if not len(columns := doubtful.nonzero()[0]):
            return columns
        return columns[self.reduced_costs(multipliers, costs.exact[which], columns) < 0]

    def float_weights(self, multipliers: ScaledSparse, cost_exponent: int) -> list[float]:
        """Minus the multipliers, as they apply to the scaled rows and a scaled cost."""
        rows, numerators, denominator = multipliers
        return [approximate(-y, denominator, self.exponents[i] - cost_exponent) for i, y in zip(rows, numerators)]


def _combine(matrix: Array, bits: int, weights: ScaledSparse, places: Array) -> Array:
    """``weights.numerators @ matrix`` at ``places``, in Python integers. No entry exceeds ``2 ** bits`` in size."""
    lines = np.array([i for i, x in zip(weights.indices, weights.numerators) if x], int)[:, None]
    factors = [x for x in weights.numerators if x]
    vector = np.array(factors, np.int64 if sum(map(abs, factors)) << bits < 2**63 else object)
    step = PART // max(1, len(factors)) + 1
    result = np.empty(len(places), object)
    for j in range(0, len(places), step):
        result[j : j + step] = vector.dot(matrix[lines, places[j : j + step]])
    return result


def _surely_positive(weights: list[float], lines: Sequence[int], matrix: Array, offset: Array) -> Array:
    """Where the exact numbers behind ``weights @ matrix[lines] + offset`` are certain to give a positive result.

    Each float is off by at most ``u = 2^-52`` times its size, plus ``t = 2^-999``, and the matrix is at most 1 in
    size. So for ``k`` weights, in any order of summation, the error is below
    ``(k + 4) u (|weights| @ |matrix| + |offset|) + 2 t (sum |weights| + k + 1)``. The margin is more than twice
    that, to cover its own rounding. After an overflow nothing is sure.
    """
    with np.errstate(all="ignore"):
        vector, total, rounding = np.array(weights), sum(map(abs, weights)), (len(weights) + 4) * 2.0**-51
        if 8 * len(lines) < len(matrix):
            estimate = vector @ matrix[list(lines)] + offset
        else:  # Zeros add no error, and this spares a large copy.
            spread = np.zeros(len(matrix))
            spread.put(lines, weights)
            estimate = spread @ matrix + offset
        margin = abs(offset) * rounding + (total + len(weights) + 1) * 2.0**-990
        sure = estimate > margin + total * rounding
        close = (~sure & (estimate > margin)).nonzero()[0]
        if len(close) > len(lines) + 100:  # Then the sharper bound pays.
            sizes = sum(abs(weight * matrix[i, close]) for i, weight in zip(lines, weights))
            sure[close] = estimate[close] > margin[close] + sizes * rounding
        return sure & (estimate < inf)  # type: ignore[no-any-return]

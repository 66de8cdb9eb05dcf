"""Prove the minima of a batch from the leading digits of its solutions, without finding those solutions exactly.

Let ``B x = b`` and ``y B = c`` be the square system of a basis, in integers, and let ``H >= |det B|``. Every entry of
``x`` and ``y``, every slack, every reduced cost and the value is a multiple of ``1 / det B``. So one that exceeds
``-1 / H`` is not negative, and a fraction ``p / q`` that is nearer to the value than ``1 / (q H)`` is the value.

`lifting` gives integers with ``B X = 2^N b - r`` and ``Y B = 2^N c - s``. Then ``2^N x = X + B^-1 r``, likewise for
``y``, and ``4^N c x = 2^N c X + Y r + s B^-1 r``. An integer matrix ``R`` with ``R B`` near ``2^30 I`` shows that ``B``
has an inverse, and bounds its entries. That bounds each term with ``B^-1``.

Floats only hold integers here. Where a sum could reach 2^53, a test of the sizes comes with it.
"""

from collections.abc import Callable
from math import lcm

import numpy as np

from exact.numbers.vectors import quotient
from exact.solver import lifting
from exact.solver.lifting import STEP
from exact.solver.problem import Batch, Optimal, ScaledSparse
from exact.solver.system import Array, Guesses, Matrix, System

# The common denominator of the bounds may have so many bits.
MOST_SCALE = 512
# Every row and column is tested on every digit. With more than so many for a small basis, that is too slow.
LONGEST = 5000
_ONE = 2.0**30


class Enclosure:
    """The prover for one program. Its arrays have a spare row and column of zeros, to pad small bases with."""

    def __init__(self, system: System, scale: int) -> None:
        self.system, self.scale = system, scale
        self._matrix = np.zeros((system.height + 1, system.width + 1))
        self._matrix[:-1, :-1] = system.exact
        self._bounds = lifting.digits_of([*(system.tops * (scale // system.bottoms)), 0])
        self._equalities = system.equal.nonzero()[0]

    @classmethod
    def of(cls, system: System) -> "Enclosure | None":
        """None unless the numbers of the program are short enough, and its sides alike enough."""
        scale, (short, long) = 1, sorted(system.exact.shape)
        if long > max(LONGEST, 30 * short):
            return None
        for bottom in set(system.bottoms):
            if (scale := lcm(scale, bottom)) >> MOST_SCALE:
                return None
        return cls(system, scale) if system.bits <= lifting.MOST_BITS else None

    def prove(
        self, costs: Matrix, guesses: Guesses, solved: Callable[[int], Optimal]
    ) -> tuple[Batch, list[int]] | None:
        """The batch that the guesses give, and the queries for which it is not proved.

        ``solved`` finds the point and the multipliers of a proved guess, where the digits are too few for that.
        """
        bits = max(self.system.bits, *costs.exponents)
        columns, rows = _padded(guesses)
        count, size = columns.shape
        if bits > lifting.MOST_BITS:
            return None
        squares = self._matrix[rows[:, :, None], columns[:, None, :]]
        squares.reshape(count, -1)[:, :: size + 1] += columns < 0
        if (inverted := _inverses(squares, size << bits)) is None:
            return None
        inverses, largest = inverted
        # Hadamard's bound, with each squared length rounded up to a power of two.
        height_bits = (int(np.frexp(np.vecdot(squares, squares))[1].sum(1).max()) + 1) // 2

        reach = size << bits  # of a row or a cost, on a basis
        expected = reach * size * largest * reach  # error, if no residual exceeds the reach
        fractional = (height_bits + expected.bit_length() + 1) // STEP + 1
        each, whole = np.arange(count)[:, None], len(self._bounds)
        cost = np.zeros((count, self.system.width + 1))
        cost[:, :-1] = costs.exact
        given = np.zeros((whole, 2, count, size))
        given[:, 0], given[-1, 1] = self._bounds[:, rows], cost[each, columns]
        if (lifted := lifting.lift(squares, inverses, given, fractional, reach)) is None:
            return None
        digits, residuals = lifted
        residual, precision = int(abs(residuals).max()), STEP * fractional
        error = size * largest * residual  # of an entry of X or Y
        if (2 * reach * error) << height_bits >= 1 << precision or reach * error >> 52:
            return None
        if int(abs(digits).max()) * size * residual >> 62:
            return None
        is_feasible = self._are_feasible(digits, columns, rows, cost, reach * error).tolist()

        terms = np.zeros((len(digits) + fractional, count), np.int64)
        terms[: len(digits)] = np.vecdot(digits[:, 0], given[-1, 1])
        terms[fractional:] += np.vecdot(digits[:, 1].astype(np.int64), residuals[0].astype(np.int64))
        values = [
            _fraction(near, 2 * precision, size * residual * error, height_bits) if is_sound else None
            for near, is_sound in zip(lifting.joined(terms.T), is_feasible)
        ]

        def optimum(i: int) -> Optimal:
            real, value = columns[i] >= 0, values[i]
            assert value
            both = lifting.solutions(digits[:, :, i, real], precision, residual, reach, value[1])
            if both is None:
                return solved(i)
            (numerators, denominator), multipliers = both
            point = ScaledSparse(columns[i, real].tolist(), numerators, denominator * self.scale)
            return Optimal(
                quotient(value[0], value[1] * self.scale), point, ScaledSparse(rows[i, real].tolist(), *multipliers)
            )

        numerators = [value[0] if value else 0 for value in values]
        denominators = [value[1] * self.scale if value else 1 for value in values]
        return Batch(numerators, denominators, optimum), [i for i, value in enumerate(values) if not value]

    def _are_feasible(self, digits: Array, columns: Array, rows: Array, cost: Array, error: int) -> Array:
        """Whether ``X`` and ``Y`` miss no constraint of the program or of its dual by more than the error."""
        (height, width), rounds, count = self._matrix.shape, len(digits), len(cost)
        each, whole, sides = np.arange(count)[:, None], len(self._bounds), height + width
        points, multipliers = np.zeros((rounds, count, width)), np.zeros((rounds, count, height))
        points[:, each, columns], multipliers[:, each, rows] = digits[:, 0], digits[:, 1]
        slacks = (points.reshape(-1, width) @ self._matrix.T).reshape(multipliers.shape)
        slacks[:whole] -= self._bounds[:, None]
        reduced = -(multipliers.reshape(-1, height) @ self._matrix).reshape(points.shape)
        reduced[whole - 1] += cost
        multipliers[:, :, self._equalities] = -slacks[:, :, self._equalities]  # those are free, and these must be 0
        total = np.zeros((count, 2 * sides))
        # Each term is below 2^52. So a total is exact until it is beyond that, and then it keeps its sign and grows.
        for terms in np.concatenate([points, slacks, multipliers, reduced], 2):
            total *= 2.0**STEP
            total += terms
        return total.min(1) >= -error  # type: ignore[no-any-return]


def _padded(guesses: Guesses) -> tuple[Array, Array]:
    """The columns and the rows of each guess, after as many -1 as make all of one size. No basis counts as empty."""
    sizes = guesses.columns.sum(1)
    is_square = sizes == guesses.rows.sum(1)
    size = max(1, int((sizes * is_square).max()))
    columns, rows = (np.where(mask & is_square[:, None], np.arange(mask.shape[1]), -1) for mask in guesses)
    columns.sort(1)
    rows.sort(1)
    return columns[:, -size:], rows[:, -size:]


def _inverses(squares: Array, reach: int) -> tuple[Array, int] | None:
    """Float inverses, and a proved bound on the entries of the true ones."""
    count, size, _ = squares.shape
    try:
        inverses = np.linalg.inv(squares)
    except np.linalg.LinAlgError:
        return None
    rounded = np.rint(inverses * _ONE)
    largest, misses = abs(rounded).max(), rounded @ squares
    misses.reshape(count, -1)[:, :: size + 1] -= _ONE
    if not (largest * reach < 2.0**52 and abs(misses).max() * size <= _ONE / 2):
        return None
    # In the norm of row sums, R B / 2^30 is within 1/2 of I, so its inverse is at most 2. That times R / 2^30 is B^-1.
    return inverses, (2 * int(largest) >> 30) + 1


def _fraction(near: int, bits: int, error: int, height_bits: int) -> tuple[int, int] | None:
    """The number within the error of ``near``, over ``2^bits``, if its denominator has at most ``height_bits``."""
    bottom = lifting.denominator(near, bits, height_bits)
    top = (near * bottom + (1 << bits - 1)) >> bits
    distance = abs(near * bottom - (top << bits)) + bottom * error
    return (top, bottom) if bottom > 0 and not distance >> bits - height_bits else None

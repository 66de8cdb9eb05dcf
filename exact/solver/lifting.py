"""The exact solutions of a square system and of its transpose, by iterative refinement in floats.

Each round finds the next 32 bits of both solutions from one float inverse, and keeps the residual exactly: floats add
and multiply integers below 2^53 without error. Continued fractions then find the denominator. See Wan, *An algorithm
to solve integer linear systems exactly using numerical methods*.

The proof does not depend on the inverse. The digits are integers ``X`` with ``B X = 2^N b - r``. If integers ``n``
and ``d`` have ``d X = 2^N n + e``, then ``2^N (B n - d b) = -(d r + B e)``. Once that is less than ``2^N`` in size,
the integers ``B n - d b`` are zero.
"""

from collections.abc import Sequence
from itertools import count
from operator import lshift
from typing import TypeAlias

import numpy as np

from exact.solver.system import Array

ScaledVector: TypeAlias = tuple[list[int], int]  # numerators over one positive denominator

STEP = 32
MOST_BITS = 16  # of an entry of the matrix. Longer ones leave a residual that floats cannot hold
_OFFSET = 1 << 63  # makes a digit positive


def digits_of(numbers: Sequence[int]) -> Array:
    """A column of digits for each number. The highest comes first, and has the sign."""
    length = max(map(abs, numbers)).bit_length() // STEP + 1
    packed = b"".join([number.to_bytes(4 * length, "big", signed=True) for number in numbers])
    digits = np.frombuffer(packed, ">u4").reshape(-1, length).T.astype(float)
    digits[0] = np.frombuffer(packed, ">i4")[::length]
    return digits


def lift(squares: Array, inverses: Array, given: Array, fractional: int, reach: int) -> tuple[Array, Array] | None:
    """The digits of the solutions, and the last residuals. None if floats cannot hold them.

    Like the result, ``given`` is indexed by the digit, the side (``x`` or ``y``), the system and the entry. No row or
    column of a system has a greater sum of sizes than ``reach``.
    """
    matrices, inverses = np.array([squares, squares.mT]), np.array([inverses, inverses.mT])
    digits, residuals = np.empty((2, len(given) + fractional, *given.shape[1:], 1))
    shifted = np.zeros(digits.shape[1:])
    for place, (digit, residual) in enumerate(zip(digits, residuals)):
        if place < len(given):
            shifted += given[place, ..., None]
        np.rint(inverses @ shifted, digit)
        np.subtract(shifted, matrices @ digit, residual)
        shifted = residual * 2.0**STEP
    # Then no sum on the way has reached 2^53. A NaN fails these tests too.
    if not (abs(digits).max() * reach < 2.0**51 and abs(residuals).max() < 2.0 ** (51 - STEP)):
        return None
    return digits[..., 0], residuals[-1, ..., 0]


def solutions(
    digits: Array, bits: int, slack: int, reach: int, factor: int
) -> tuple[ScaledVector, ScaledVector] | None:
    """``x`` and ``y`` from the digits of one system. Their denominators are sought among the multiples of a factor."""
    size = digits.shape[2]
    scaled = joined(digits.reshape(len(digits), 2 * size).T.astype(np.int64))
    first = _rationals(scaled[:size], bits, slack, reach, factor)
    second = first and _rationals(scaled[size:], bits, slack, reach, first[1])
    return (first, second) if first and second else None


def joined(digits: Array) -> list[int]:
    """The integers that have these rows of digits, the highest first. A digit is any int64."""
    if digits.size <= 100 or digits.shape[1] <= 5:
        return [sum(map(lshift, row[::-1], count(0, STEP))) for row in digits.tolist()]
    # Every other digit has 64 bits to itself.
    positive = (digits[:, ::-1].astype(np.uint64) + _OFFSET).astype("<u8")
    offset = sum(_OFFSET << STEP * place for place in range(digits.shape[1]))
    even, odd = (_as_bytes(positive[:, start::2]) for start in (0, 1))
    return [
        int.from_bytes(low, "little") + (int.from_bytes(high, "little") << STEP) - offset
        for low, high in zip(even, odd)
    ]


def _as_bytes(rows: Array) -> list[bytes]:
    return list(np.ascontiguousarray(rows).view(f"V{rows[0].nbytes}").ravel().tolist())


def _rationals(scaled: list[int], bits: int, slack: int, reach: int, bottom: int) -> ScaledVector | None:
    """The fractions near ``scaled / 2^bits``, over a multiple of ``bottom``, if they are proved to solve the system.

    No entry of the residual exceeds ``slack``, and no row of the matrix has a greater sum of sizes than ``reach``.
    """
    half, mask = 1 << bits - 1, (1 << bits) - 1
    allowed = half // reach >> 8  # less than the proof needs, so that a wrong denominator is noticed
    while bottom * slack < half:
        rounded = [bottom * entry + half for entry in scaled]
        wrong = next((total for total in rounded if abs((total & mask) - half) >= allowed), None)
        if wrong is None:
            return [total >> bits for total in rounded], bottom
        factor = denominator(wrong - half, bits, (bits - bottom.bit_length() - reach.bit_length()) // 2)
        if factor <= 1:
            return None
        bottom *= factor
    return None


def denominator(top: int, bits: int, most_bits: int) -> int:
    """A guess at the ``q`` below ``2^most_bits`` for which ``q * top / 2^bits`` is all but whole.

    Euclid's algorithm runs until the remainder is that small. The low bits of each remainder carry its ``q``.
    """
    low = max(most_bits, 0) + 3
    larger, smaller = 1 << bits + low, (((top | 1) & (1 << bits) - 1) << low) + 1
    enough = 1 << bits + 2  # a remainder of 2^(bits - most_bits - 1), with its low bits
    while smaller > enough:
        larger, smaller = smaller, larger % smaller
    carried = smaller & (1 << low) - 1
    return min(carried, (1 << low) - carried)

"""The exact solutions of a square system and of its transpose, by iterative refinement in floats.

Each round finds the next 32 bits of both solutions from one float inverse, and keeps the residual exactly: floats add
and multiply integers below 2^53 without error. Continued fractions then find the denominator. See Wan, *An algorithm
to solve integer linear systems exactly using numerical methods*.

The proof does not depend on the inverse. The digits are integers ``X`` with ``B X = 2^N b - r``. If integers ``n``
and ``d`` have ``d X = 2^N n + e``, then ``2^N (B n - d b) = -(d r + B e)``. Once that is less than ``2^N`` in size,
the integers ``B n - d b`` are zero.
"""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from exact.solver.system import Array

Solution: TypeAlias = tuple[list[int], int]  # numerators over one positive denominator

STEP = 32
MOST_BITS = 16  # of an entry of the matrix. Longer ones leave a residual that floats cannot hold
_OFFSET = 1 << 62  # makes a digit positive


def solve_both(square: Array, right: Sequence[int], left: Sequence[int]) -> tuple[Solution, Solution] | None:
    """``x`` and ``y`` with ``square @ x == right`` and ``y @ square == left``, or None if floats are not enough."""
    floats = square.astype(float)
    sign, log_determinant = np.linalg.slogdet(floats)
    if not sign or not log_determinant > -1:
        return None
    inverse = np.linalg.inv(floats)
    matrices, inverses = np.array([floats, floats.T]), np.array([inverse, inverse.T])
    reach = int(abs(matrices).sum(2).max())
    determinant_bits = int(log_determinant * 1.4427) + 2
    fractional = (2 * determinant_bits + 2 * reach.bit_length() + 20) // STEP + 1
    whole = max(map(abs, (*right, *left))).bit_length() // STEP + 1

    fed = b"".join(entry.to_bytes(4 * whole, "big", signed=True) for entry in (*right, *left))
    shape = 2, len(square), 1, whole
    given = np.frombuffer(fed, ">u4").reshape(shape).astype(float)
    given[..., 0] = np.frombuffer(fed, ">i4").reshape(shape)[..., 0]
    rounds = whole + fractional
    digits, residuals = np.zeros((2, rounds + 1, *shape[:3]))
    residual = residuals[0]
    with np.errstate(all="ignore"):
        for place in range(rounds):
            shifted = residual * 2.0**STEP
            if place < whole:
                shifted += given[..., place]
            digit = np.rint(inverses @ shifted, out=digits[place + 1])
            residual = np.subtract(shifted, matrices @ digit, out=residuals[place + 1])
        # Then no sum on the way has reached 2^53. A NaN fails these tests too.
        if not (abs(digits).max() * reach < 2.0**52 and abs(residuals).max() < 2.0 ** (51 - STEP)):
            return None
    scaled = _joined(digits.reshape(rounds + 1, -1).T)
    bits, slack = STEP * fractional, int(abs(residual).max())
    first = _rationals(scaled[: len(square)], bits, slack, reach)
    second = first and _rationals(scaled[len(square) :], bits, slack, reach)
    return (first, second) if first and second else None


def _joined(digits: Array) -> list[int]:
    """The integers that have these rows of digits, the highest first. Every other digit has 64 bits to itself."""
    positive = (digits[:, ::-1].astype(np.int64) + _OFFSET).astype("<u8")
    offset = sum(_OFFSET << STEP * place for place in range(digits.shape[1]))
    even, odd = (_as_bytes(positive[:, start::2]) for start in (0, 1))
    return [
        int.from_bytes(low, "little") + (int.from_bytes(high, "little") << STEP) - offset
        for low, high in zip(even, odd)
    ]


def _as_bytes(rows: Array) -> list[bytes]:
    return list(np.ascontiguousarray(rows).view(f"V{rows[0].nbytes}").ravel().tolist())


def _rationals(scaled: list[int], bits: int, slack: int, reach: int) -> Solution | None:
    """The fractions near ``scaled / 2^bits``, if they are proved to solve the system.

    No entry of the residual exceeds ``slack``, and no row of the matrix has a greater sum of sizes than ``reach``.
    """
    half, mask = 1 << bits - 1, (1 << bits) - 1
    allowed = half // reach >> bits // 4  # far less than the proof needs, so that a wrong denominator is noticed
    denominator = 1
    while denominator * slack < half:
        rounded = [denominator * entry + half for entry in scaled]
        wrong = next((total for total in rounded if abs((total & mask) - half) >= allowed), None)
        if wrong is None:
            return [total >> bits for total in rounded], denominator
        factor = _denominator((wrong - half) & mask, bits, (1 << bits // 2) // denominator)
        if factor == 1:
            return None
        denominator *= factor
    return None


def _denominator(top: int, bits: int, most: int) -> int:
    """That of the last convergent of ``top / 2^bits`` whose denominator is at most ``most``."""
    bottom, before, latest = 1 << bits, 0, 1
    while top:
        quotient, rest = divmod(bottom, top)
        following = before + quotient * latest
        if following > most:
            break
        bottom, top, before, latest = top, rest, latest, following
    return latest

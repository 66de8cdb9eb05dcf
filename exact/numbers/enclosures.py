"""Rational bounds on transcendental numbers, from FLINT's ball arithmetic."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from math import ceil, floor
from threading import RLock
from typing import TYPE_CHECKING

from exact.limits import require_digits
from exact.numbers.algebraic import to_flint

if TYPE_CHECKING:
    from flint import arb

_precision_in_use = RLock()


@contextmanager
def working_precision(bits: int) -> Iterator[None]:
    """Compute with balls of that many bits. FLINT has one precision for the whole process, so threads take turns."""
    from flint import ctx

    with _precision_in_use, ctx.workprec(bits):
        yield


def ball(number: int | Fraction) -> arb:
    """A rational as a ball at the working precision."""
    from flint import arb

    return arb(to_flint(number))


def enclose(compute: Callable[[], arb], places: int) -> tuple[Fraction, Fraction]:
    """Decimals with that many places on either side of a number, each at least one unit from it."""
    unit, bits = Fraction(1, 10**places), 128 + 4 * places
    while True:
        require_digits(bits // 16)
        with working_precision(bits):
            found = compute()
            if found.is_finite() and found.rad() < ball(unit):
                ends = (found.lower().man_exp(), found.upper().man_exp())
                low, high = (int(mantissa) * Fraction(2) ** int(exponent) / unit for mantissa, exponent in ends)
                return (floor(low) - 1) * unit, (ceil(high) + 1) * unit
        bits *= 2

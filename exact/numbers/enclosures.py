"""Rational bounds on transcendental numbers, from FLINT's ball arithmetic."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from math import ceil, floor
from typing import Any

from exact.limits import require_digits
from exact.numbers.algebraic import to_flint


def ball(number: int | Fraction) -> Any:
    """A rational as a ball at the working precision."""
    from flint import arb

    return arb(to_flint(number))


def enclose(compute: Callable[[], Any], places: int) -> tuple[Fraction, Fraction]:
    """Decimals with that many places on either side of a number, each at least one unit from it."""
    from flint import ctx

    unit, bits = Fraction(1, 10**places), 128 + 4 * places
    while True:
        require_digits(bits // 16)
        with ctx.workprec(bits):
            found = compute()
            if found.is_finite() and found.rad() < ball(unit):
                ends = (found.lower().man_exp(), found.upper().man_exp())
                low, high = (int(mantissa) * Fraction(2) ** int(exponent) / unit for mantissa, exponent in ends)
                return (floor(low) - 1) * unit, (ceil(high) + 1) * unit
        bits *= 2

"""Sums of rational multiples of the logarithms of rationals. Their signs are decided exactly."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from math import gcd
from typing import TYPE_CHECKING, TypeAlias

from exact.numbers.enclosures import ball, working_precision

if TYPE_CHECKING:
    from flint import arb

Logarithms: TypeAlias = list[tuple[Fraction, Fraction]]  # each factor, and the positive number whose log it multiplies


def cancel(terms: Iterable[tuple[Fraction, Fraction]]) -> bool:
    """Is the sum zero? The logarithms of coprime whole numbers are linearly independent over the rationals."""
    waiting = [pair for factor, x in terms for pair in ((x.numerator, factor), (x.denominator, -factor))]
    coprime: dict[int, Fraction] = {}
    while waiting:
        number, factor = waiting.pop()
        if number == 1 or factor == 0:
            continue
        other = next((known for known in coprime if gcd(known, number) > 1), None)
        if other is None:
            coprime[number] = factor
            continue
        common, other_factor = gcd(other, number), coprime.pop(other)
        (rest, count), (other_rest, other_count) = _without(number, common), _without(other, common)
        waiting += [(rest, factor), (other_rest, other_factor), (common, count * factor + other_count * other_factor)]
    return not coprime


def _without(number: int, divisor: int) -> tuple[int, int]:
    """What is left when the divisor is taken out as often as it goes, and how often that is."""
    if number % divisor:
        return number, 0
    rest, count = _without(number // divisor, divisor * divisor)
    return (rest, 2 * count + 1) if rest % divisor else (rest // divisor, 2 * count + 2)


def as_ball(terms: Logarithms) -> arb:
    """The sum, at the working precision."""
    return sum((ball(factor) * ball(x).log() for factor, x in terms), ball(0))


def sign(terms: Logarithms) -> int:
    """-1, 0 or 1."""
    bits = 64
    while True:
        with working_precision(bits):
            total = as_ball(terms)
            if total > 0 or total < 0:
                return 1 if total > 0 else -1
        if bits == 64 and cancel(terms):
            return 0
        bits *= 4

"""Bounds on exponential decay, and on divergences by the Gamma function.

Decimal rounds ``exp``, ``ln`` and ``sqrt`` correctly.
"""

from decimal import Context, Decimal, localcontext
from fractions import Fraction
from math import prod

from ...allowance import bits_of, spend
from ...arithmetic import reals
from ...printing import show
from ...reading import Json, Verified, fields, integer, rational, require, vector
from .previsions import show_range

_DIGITS = 70
_SHIFT = 1000
_STIRLING = ((1, 12), (-1, 360), (1, 1260), (-1, 1680), (1, 1188), (-691, 360360))
_ERROR = Fraction(1, 10**40)  # from 1000 on, the next term of Stirling's series is below 1e-41


def _decimal(number: Fraction) -> Decimal:
    spend(20, bits_of(number), bits_of(number))
    return Decimal(number.numerator) / Decimal(number.denominator)


def check_decay(problem: Json, low: Fraction, high: Fraction, proof: Json) -> Verified:
    fields(problem, "kind factor rate")
    factor, rate = integer(problem["factor"], 1), rational(problem["rate"])
    require(0 <= rate <= 500_000 and low < high, "the rate or the bounds are out of range")
    value = reals.multiply(Fraction(factor), reals.exp(-rate))
    name = f"{show(factor)} exp(-{show(rate)})"
    require(reals.compare(low, value) <= 0 <= reals.compare(high, value), f"{name} is out of the bounds")
    return Verified(f"{name} is {show_range(low, high)}")


def _log_gamma(x: Fraction) -> Decimal:
    """Less the constant of Stirling's series, which is taken at ``x + 1000``."""
    spend(20 * _SHIFT)
    start = _decimal(x)
    far = start + _SHIFT
    series = sum(Decimal(top) / bottom / far ** (2 * k + 1) for k, (top, bottom) in enumerate(_STIRLING))
    return (far - Decimal("0.5")) * far.ln() - far + series - Decimal(prod(start + i for i in range(_SHIFT))).ln()


def _divergence(point: Fraction, offset: Fraction, steps: int | None) -> Fraction:
    """From chances ``point`` to ``point + offset / i``, within _ERROR. A product of ``1 + x / i`` is a Gamma ratio."""
    require(0 < point < 1 and 0 < point + offset < 1, "a chance is not between 0 and 1")
    total = Decimal(0)
    with localcontext(Context(prec=_DIGITS, Emax=10**9, Emin=-(10**9))):
        for mass, shift in ((point, offset), (1 - point, -offset)):
            for sign, start in [(1, 1)] if steps is None else [(1, 1), (-1, steps + 1)]:
                total += sign * _decimal(mass) * (_log_gamma(start + shift / mass) - _log_gamma(Fraction(start)))
    return Fraction(total)


def check_divergence(problem: Json, low: Fraction, high: Fraction, proof: Json) -> Verified:
    fields(problem, "kind point offset steps")
    point, offset = rational(problem["point"]), rational(problem["offset"])
    steps = None if problem["steps"] is None else integer(problem["steps"], below=10**9)
    value = _divergence(point, offset, steps)
    require(low <= max(value - _ERROR, Fraction(0)) and value + _ERROR <= high, "the divergence is out of the bounds")
    count = "all" if steps is None else steps
    name = f"from chances {show(point)} to {show(point)} + ({show(offset)})/i, on {count} steps"
    return Verified(f"the Kullback-Leibler divergence {name}, is {show_range(low, high)}")


def check_pinsker(problem: Json, low: Fraction, high: Fraction, proof: Json) -> Verified:
    fields(problem, "kind point offsets")
    point, offsets = rational(problem["point"]), vector(problem["offsets"], 2)
    values = [_divergence(point, offset, None) for offset in offsets]
    with localcontext(Context(prec=_DIGITS)):
        total = Fraction(sum(_decimal(abs(value) / 2).sqrt() for value in values))
    error = Fraction(2, 10**20)  # a square root is off by at most the root of _ERROR
    require(low <= max(total - error, Fraction(0)) and total + error <= high, "Pinsker's bound is out of the bounds")
    laws = " and ".join(f"{show(point)} + ({show(offset)})/i" for offset in offsets)
    return Verified(f"Pinsker's bound on the distance between the chances {laws} is {show_range(low, high)}")

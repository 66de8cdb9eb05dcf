"""Reading and writing exact numbers."""

from __future__ import annotations

import re
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from math import isfinite, log10
from numbers import Rational, Real
from typing import TypeAlias

from exact.errors import InputError, LimitError, ParameterError
from exact.limits import MAX_DIGITS, require_digits

Number: TypeAlias = int | Fraction | Decimal | str

_DECIMAL = r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
_NUMBER = re.compile(rf"({_DECIMAL})(?:\s*/\s*({_DECIMAL}))?")
_SHORT_BITS = 2000  # below any limit that Python lets a host program put on str(int)


def rational(number: object) -> Fraction:
    """The exact value of an int, Fraction, Decimal, sympy Rational, numpy integer or string.

    A float is refused, because it is already rounded.

    >>> from exact import rational
    >>> print(rational("0.25"), rational("1e-3"), rational("-2/6"))
    1/4 1/1000 -1/3
    """
    if type(number) is Fraction:
        return number
    if type(number) is int:
        return Fraction(number)
    if isinstance(number, Rational):
        return Fraction(int(number.numerator), int(number.denominator))
    if isinstance(number, str):
        return _parse(number)
    if isinstance(number, Decimal):
        return _from_decimal(number)
    if getattr(number, "free_symbols", None):
        raise ParameterError(f"a number is needed here, but {number} holds a parameter")
    refuse_float(number)
    raise InputError(f"{excerpt(number)} is not an exact number")


def whole(number: object, what: str, least: int = 0) -> int:
    """A whole number of at least ``least``. ``what`` names it in the error."""
    value = rational(number)
    if value.denominator != 1 or value < least:
        raise InputError(f"{what} must be a whole number of at least {least}, not {shorten(text(value))}")
    return value.numerator


def refuse_float(number: object) -> None:
    """Raise, with the spelling to use, if the number is a float of any kind."""
    if not isinstance(number, Real) or isinstance(number, Rational):
        return
    value = float(number)
    if not isfinite(value):
        raise InputError(f"{value} is not a finite number")
    simple = Fraction(value).limit_denominator(1000)
    spelling = simple if float(simple) == value else value
    raise InputError(f'the float {value} may already be rounded. Write "{spelling}" or a Fraction')


def power(base: Fraction, exponent: int) -> Fraction:
    """``base ** exponent``, refused in advance if it is past the limit on digits."""
    if base == 0 and exponent < 0:
        raise InputError("a negative power of 0 divides by zero")
    height = max(abs(base.numerator), base.denominator)
    if height == 1:
        return base ** (exponent and 2 - exponent % 2)
    require_digits(int(min(abs(exponent), 10 * MAX_DIGITS) * log10(height)) + 1)
    return base**exponent


def _parse(written: str) -> Fraction:
    match = _NUMBER.fullmatch(written.strip().replace("−", "-"))
    if not match:
        raise InputError(f"{shorten(written)!r} is not a number. Write it like 3, 1/3, 0.25 or 1e-30")
    try:
        top, bottom = (_from_decimal(Decimal(part)) for part in match.groups("1"))
    except ArithmeticError:
        raise LimitError(f"the exponent of {shorten(written)!r} is too large") from None
    if not bottom:
        raise InputError(f"{shorten(written)!r} divides by zero")
    return top / bottom


def _from_decimal(number: Decimal) -> Fraction:
    _, digits, exponent = number.as_tuple()
    if not isinstance(exponent, int):
        raise InputError(f"{number} is not a finite number")
    require_digits(max(len(digits) + max(exponent, 0), -exponent))
    return Fraction(number)


def text(number: int | Fraction) -> str:
    """A rational of any length as ``-7/3``. Unlike ``str``, this has no limit of 4300 digits."""
    if not hasattr(number, "denominator"):  # a number of another ordered field writes itself
        return str(number)
    top, bottom = number.numerator, number.denominator
    return _digits(top) if bottom == 1 else f"{_digits(top)}/{_digits(bottom)}"


def _digits(number: int) -> str:
    return str(number) if number.bit_length() < _SHORT_BITS else str(Decimal(number))


def rounded(number: int | Fraction, digits: int = 6) -> Decimal:
    """A rational to that many significant digits."""
    context = Context(prec=digits, Emax=MAX_EMAX, Emin=MIN_EMIN)
    return context.divide(Decimal(number.numerator), Decimal(number.denominator))


def with_decimal(number: int | Fraction, digits: int = 6) -> str:
    """A rational and its decimal form, as ``1/4 = 0.25`` or ``1/3 ≈ 0.333333``."""
    if number.denominator == 1:
        return text(number)
    near = rounded(number, digits)
    return f"{text(number)} {'=' if near == number else '≈'} {near:g}"


def shorten(written: str, width: int = 60) -> str:
    """Text with its middle left out, if it is long."""
    return written if len(written) <= width else f"{written[: width // 2]}…{written[-width // 4 :]}"


def excerpt(thing: object) -> str:
    """A short ``repr`` of what a user gave, for an error."""
    try:
        return shorten(repr(thing))
    except ValueError:  # it holds an integer that is too long for repr
        return shorten(text(thing)) if isinstance(thing, int | Fraction) else f"a {type(thing).__name__}"

"""Reading and writing exact numbers."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from functools import wraps
from math import gcd, inf, isfinite, log10
from numbers import Rational, Real
from typing import TYPE_CHECKING, Any, TypeAlias, TypeGuard, TypeVar

from exact.errors import InputError, LimitError, ParameterError
from exact.limits import MAX_DIGITS, require_digits
from exact.numbers.rings import FieldElement

if TYPE_CHECKING:
    from exact.numbers.algebraic import Algebraic

Number: TypeAlias = int | Fraction | Decimal | str
Kind = TypeVar("Kind", bound=Fraction)
Other = TypeVar("Other")

_DECIMAL = r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
_NUMBER = re.compile(rf"({_DECIMAL})(?:\s*/\s*({_DECIMAL}))?")
_SHORT_BITS = 2000  # below any limit that Python lets a host program put on str(int)


def rational(number: object) -> Fraction:
    """The exact value of a ``number``: an int, Fraction, Decimal, sympy Rational, numpy integer or string.

    A float is refused, because it is already rounded.

    >>> from exact import rational
    >>> print(rational("0.25"), rational("1e-3"), rational("-2/6"))
    1/4 1/1000 -1/3
    """
    if type(number) is int:
        return _as_it_is(Fraction, number, 1)
    if _holds_ints(number):
        return number if type(number) is Fraction else _as_it_is(Fraction, number._numerator, number._denominator)
    if isinstance(number, Rational) and not is_numpy(number, "timedelta64"):
        return Fraction(int(number.numerator), int(number.denominator))
    if isinstance(number, str):
        return _parse(number)
    if isinstance(number, Decimal):
        return _from_decimal(number)
    if is_numpy(number, "bool_"):
        return Fraction(bool(number))
    as_number: Callable[[object], Fraction] | None = getattr(type(number), "as_number", None)
    if as_number:  # a formula, which is a number while a question about it is solved
        return as_number(number)
    if getattr(number, "free_symbols", None):
        raise ParameterError(f"a number is needed here, but {number} holds a parameter")
    refuse_float(number)
    raise InputError(f"{excerpt(number)} is not an exact number")


def _holds_ints(number: Any) -> TypeGuard[Exact]:
    """Whether this is a ``Fraction`` or an ``Exact`` of Python integers. Those of numpy would wrap around."""
    kind = type(number)
    is_ours = kind is Fraction or kind is Exact or Exact in kind.__mro__  # isinstance is slow on a number
    return is_ours and type(number._numerator) is int and type(number._denominator) is int


def _as_it_is(kind: type[Kind], top: int, bottom: int) -> Kind:
    """A fraction that is in lowest terms. Most of the time of the constructor goes to looking at its arguments."""
    number = object.__new__(kind)
    number._numerator, number._denominator = top, bottom  # type: ignore[attr-defined]
    return number


def reduced(kind: type[Kind], top: int, bottom: int) -> Kind:
    """``top / bottom`` as a kind of ``Fraction``, for Python integers with a positive ``bottom``."""
    common, number = gcd(top, bottom), object.__new__(kind)
    number._numerator, number._denominator = top // common, bottom // common  # type: ignore[attr-defined]
    return number


def is_numpy(thing: object, kind: str) -> bool:
    """Whether this is of the numpy class of that name. It does not load numpy."""
    return isinstance(thing, getattr(sys.modules.get("numpy"), kind, ()))


def is_float(thing: object) -> TypeGuard[float]:
    """Whether this is a float of any precision."""
    return isinstance(thing, Real) and not isinstance(thing, Rational)


def whole(number: object, what: str, least: int = 0) -> int:
    """A whole number of at least ``least``. ``what`` names it in the error."""
    if type(number) is int and number >= least:
        return number
    try:
        value = rational(number)
    except ParameterError:
        raise ParameterError(f"{what} cannot hold a parameter here, since it fixes the shape of the problem") from None
    if value.denominator != 1 or value < least:
        raise InputError(f"{what} must be a whole number of at least {least}, not {shorten(text(value))}")
    return value.numerator


def refuse_float(number: object) -> None:
    """Raise, with the spelling to use, if the number is a float of any kind."""
    if isinstance(number, complex):
        raise InputError(f"{number} is not an exact number")
    if not (is_float(number) or getattr(type(number), "is_Float", None) is True):  # sympy's Float is no numbers.Real
        return
    value = float(str(number)) if is_numpy(number, "floating") else float(number)  # type: ignore[arg-type]
    if not isfinite(value):
        raise InputError(f"{value} is not a finite number")
    simple = Fraction(value).limit_denominator(1000)
    spelling = simple if float(simple) == value else value
    raise InputError(f'the float {value} may already be rounded. Write "{spelling}" or a Fraction, or use from_floats')


def _comparison(name: str) -> Callable[[Fraction, object], object]:
    compare = getattr(Fraction, name)

    def comparison(self: Fraction, other: object) -> object:
        if type(other) is int or _holds_ints(other) or (isinstance(other, float) and abs(other) == inf):
            return compare(self, other)
        if isinstance(other, str | Fraction):
            return compare(self, rational(other))
        refuse_float(other)
        return compare(self, other)

    return comparison


def _stands_for_fraction(number: object) -> bool:
    """A float that is also rational is a typed literal."""
    return isinstance(number, str | Fraction) or (isinstance(number, float) and isinstance(number, Rational))


def _arithmetic(name: str) -> Callable[..., object]:
    operate = getattr(Fraction, name)

    @wraps(operate)
    def operation(self: Fraction, *others: object, **options: object) -> object:
        operands = others and [rational(other) if _stands_for_fraction(other) else other for other in others]
        return for_users(operate(self, *operands, **options))

    return operation


def _binary(name: str) -> Callable[[Fraction, object], object]:
    """As ``_arithmetic``, and quick on whole numbers and fractions."""
    operate, general = getattr(Fraction, name), _arithmetic(name)

    @wraps(operate)
    def operation(self: Fraction, other: object) -> object:
        if type(other) is int or _holds_ints(other):
            result = operate(self, other)
            result.__class__ = Exact  # it is new, and both classes have the same slots
            return result
        return general(self, other)

    return operation


class Exact(Fraction):
    """A ``Fraction`` as users get it. A string stands for the number that it spells, and comparing with a float raises.

    A plain ``Fraction`` is silently unequal to both ``"1/5"`` and ``0.2``. Arithmetic on an ``Exact`` gives another.

    >>> fifth = 1 - Exact(4, 5)
    >>> fifth == "1/5", fifth < "0.21"
    (True, True)
    """

    __slots__ = ()
    _numerator: int
    _denominator: int
    __hash__ = Fraction.__hash__

    if not TYPE_CHECKING:  # the types are those of Fraction
        __eq__ = _comparison("__eq__")
        __lt__, __le__ = _comparison("__lt__"), _comparison("__le__")
        __gt__, __ge__ = _comparison("__gt__"), _comparison("__ge__")
        __add__, __radd__ = _binary("__add__"), _binary("__radd__")
        __sub__, __rsub__ = _binary("__sub__"), _binary("__rsub__")
        __mul__, __rmul__ = _binary("__mul__"), _binary("__rmul__")
        __truediv__, __rtruediv__ = _binary("__truediv__"), _binary("__rtruediv__")
        __mod__, __rmod__ = _arithmetic("__mod__"), _arithmetic("__rmod__")
        __pos__, __neg__ = _arithmetic("__pos__"), _arithmetic("__neg__")
        __abs__, __pow__ = _arithmetic("__abs__"), _arithmetic("__pow__")
        __round__, limit_denominator = _arithmetic("__round__"), _arithmetic("limit_denominator")

    def __str__(self) -> str:
        return text(self)

    def __repr__(self) -> str:
        return f"Fraction({_digits(self.numerator)}, {_digits(self.denominator)})"


def for_users(number: Other) -> Other | Fraction:
    """A ``Fraction`` as an ``Exact``. A number of another kind stays as it is."""
    return _as_it_is(Exact, *rational(number).as_integer_ratio()) if type(number) is Fraction else number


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


def text(number: FieldElement | Algebraic) -> str:
    """A rational of any length as ``-7/3``. Unlike ``str``, this has no limit of 4300 digits."""
    if type(number) is int and number.bit_length() < _SHORT_BITS:
        return str(number)
    if type(number) is Fraction:
        top, bottom = number._numerator, number._denominator  # type: ignore[attr-defined]
        if top.bit_length() + bottom.bit_length() < _SHORT_BITS:
            return str(top) if bottom == 1 else f"{top}/{bottom}"
    if not isinstance(number, (int, Fraction, Rational)):  # a formula or a number of another field writes itself
        return getattr(number, "code", None) or str(number)
    top, bottom = int(number.numerator), int(number.denominator)
    return _digits(top) if bottom == 1 else f"{_digits(top)}/{_digits(bottom)}"


def quotient_text(top: int, bottom: int) -> str:
    """The ``text`` of ``top / bottom``, for Python integers with a positive ``bottom``."""
    common = gcd(top, bottom)
    if top.bit_length() + bottom.bit_length() >= _SHORT_BITS:
        return text(_as_it_is(Fraction, top // common, bottom // common))
    return str(top // common) if common == bottom else f"{top // common}/{bottom // common}"


def _digits(number: int) -> str:
    return str(number) if int(number).bit_length() < _SHORT_BITS else str(Decimal(number))


def rounded(number: int | Fraction, digits: int = 6) -> Decimal:
    """A rational to that many significant digits."""
    context = Context(prec=digits, Emax=MAX_EMAX, Emin=MIN_EMIN)
    return context.divide(Decimal(number.numerator), Decimal(number.denominator))


def with_decimal(number: int | Fraction, digits: int = 6) -> str:
    """A rational and its decimal form, as ``1/4 = 0.25`` or ``1/3 ≈ 0.333333``."""
    if not isinstance(number, Rational):  # it holds a parameter
        return str(number)
    if number.denominator == 1:
        return text(number)
    near = rounded(number, digits)
    return f"{text(number)} {'=' if near == number else '≈'} {near:g}"


def brief(number: int | Fraction, width: int = 24) -> str:
    """A rational as it is, or as a decimal that says that it is rounded if it is longer than the width."""
    if not isinstance(number, Rational):  # it holds a parameter
        return str(number)
    written = text(number)
    if len(written) <= width:
        return written
    near = rounded(number)
    return f"{'' if near == number else '≈'}{near:g}"


def shorten(written: str, width: int = 60) -> str:
    """Text with its middle left out, if it is long."""
    return written if len(written) <= width else f"{written[: width // 2]}…{written[-width // 4 :]}"


def excerpt(thing: object) -> str:
    """A short ``repr`` of what a user gave, for an error."""
    try:
        return shorten(repr(thing))
    except ValueError:  # it holds an integer that is too long for repr
        return shorten(text(thing)) if isinstance(thing, int | Fraction) else f"a {type(thing).__name__}"

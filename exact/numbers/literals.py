"""Numbers typed at a prompt, which are floats to other libraries and exact to this one."""

from __future__ import annotations

import operator
from collections.abc import Callable
from fractions import Fraction
from math import ceil, floor, trunc
from numbers import Rational
from typing import TYPE_CHECKING

from exact.numbers.rationals import text


def literal(value: Fraction) -> Literal | Fraction:
    """A ``Literal``, unless the value is too large for a float."""
    try:
        return Literal(value)
    except OverflowError:
        return value


def _binary(operate: Callable[..., object], *, reflected: bool = False) -> Callable[[Literal, object], object]:
    def method(self: Literal, other: object) -> object:
        is_typed = isinstance(other, int | Literal)
        if not is_typed and not isinstance(other, float | Fraction):
            return NotImplemented
        own = self.exact if is_typed or isinstance(other, Fraction) else float(self)
        other = other.exact if isinstance(other, Literal) else other
        result = operate(other, own) if reflected else operate(own, other)
        return literal(result) if is_typed and type(result) is Fraction else result

    return method


def _unary(operate: Callable[..., object]) -> Callable[..., object]:
    def method(self: Literal, *digits: int) -> object:
        result = operate(self.exact, *digits)
        return literal(result) if type(result) is Fraction else result

    return method


class Literal(float):
    """A float that remembers its ``exact`` value, and keeps it through arithmetic with integers and other literals.

    >>> tenth = Literal(Fraction(1, 10))
    >>> tenth + 2 * tenth, tenth / 3, float(tenth / 3)
    (0.3, 1/30, 0.03333333333333333)
    """

    __slots__ = ("exact",)
    exact: Fraction

    def __new__(cls, value: Fraction) -> Literal:
        number = super().__new__(cls, value)
        number.exact = Fraction(value)
        return number

    @property
    def numerator(self) -> int:
        return self.exact.numerator

    @property
    def denominator(self) -> int:
        return self.exact.denominator

    def __bool__(self) -> bool:
        return bool(self.exact)

    def __reduce__(self) -> tuple[object, ...]:
        return Literal, (self.exact,)

    def __repr__(self) -> str:
        """As a float, unless that would lose something."""
        shortest = float.__repr__(self)
        return shortest if Fraction(shortest) == self.exact else text(self.exact)

    if not TYPE_CHECKING:  # the types are those of float
        __add__, __radd__ = _binary(operator.add), _binary(operator.add, reflected=True)
        __sub__, __rsub__ = _binary(operator.sub), _binary(operator.sub, reflected=True)
        __mul__, __rmul__ = _binary(operator.mul), _binary(operator.mul, reflected=True)
        __truediv__, __rtruediv__ = _binary(operator.truediv), _binary(operator.truediv, reflected=True)
        __floordiv__, __rfloordiv__ = _binary(operator.floordiv), _binary(operator.floordiv, reflected=True)
        __mod__, __rmod__ = _binary(operator.mod), _binary(operator.mod, reflected=True)
        __pow__, __rpow__ = _binary(operator.pow), _binary(operator.pow, reflected=True)
        __eq__, __ne__ = _binary(operator.eq), _binary(operator.ne)
        __lt__, __le__ = _binary(operator.lt), _binary(operator.le)
        __gt__, __ge__ = _binary(operator.gt), _binary(operator.ge)
        __pos__, __neg__, __abs__ = _unary(operator.pos), _unary(operator.neg), _unary(abs)
        __round__, __floor__, __ceil__ = _unary(round), _unary(floor), _unary(ceil)
        __int__ = __trunc__ = _unary(trunc)
        __hash__ = float.__hash__  # so that it finds a float in the index of a DataFrame


Rational.register(Literal)

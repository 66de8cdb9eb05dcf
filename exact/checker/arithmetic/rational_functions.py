"""Rational functions of parameters, ordered by their signs on a cell.

A comparison is answered only if the answer is the same all over the cell. So whatever another part of the
checker accepts when it computes with these numbers, it accepts at each point of the cell.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextvars import ContextVar
from fractions import Fraction
from math import gcd, lcm
from typing import TypeAlias, cast

from ..allowance import bits_of, room, spend
from ..printing import show
from ..reading import Rejected, require
from .polynomials import MAX_DEGREE, sign

# A polynomial maps monomials to whole numbers other than 0. A monomial is one integer: its lowest 16 bits
# hold the total degree, and each further 16 the power of one parameter. So a product of monomials is a sum.
Terms: TypeAlias = dict[int, int]
Key: TypeAlias = tuple[tuple[int, int], ...]
BITS, MASK = 16, 0xFFFF
MAX_PRODUCTS = 2_000_000


class Undefined(Rejected):
    """A formula has no value in the cell."""


class Cell:
    """A set of values of the parameters. Of this one, nothing is known."""

    def signs(self, key: Key) -> set[int]:
        """The signs that a polynomial may have in the cell."""
        return {-1, 0, 1}

    def holds(self, key: Key, allowed: set[int]) -> bool:
        """Whether the polynomial has one of these signs, which must not vary over the cell."""
        signs = self.signs(key)
        require(signs <= allowed or not signs & allowed, "a sign is not shown to be the same all over a piece")
        return signs <= allowed

    def vertices(self) -> list[tuple[Fraction, ...]]:
        """Points whose convex hull holds the cell."""
        raise Rejected("a piece is not known to be a polytope")


class Order:
    """The parameters, and the cell in which they lie at present. ``asked`` counts the comparisons that needed it."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names, self.cell, self.asked = names, Cell(), 0

    def monomial(self, name: str, power: int) -> int:
        require(name in self.names, lambda: f"{name[:40]!r} is neither a number nor a parameter")
        return power + (power << BITS * (self.names.index(name) + 1))

    def powers(self, monomial: int) -> list[int]:
        return [monomial >> BITS * place & MASK for place in range(1, len(self.names) + 1)]

    def token(self, terms: Terms) -> str:
        """A polynomial as a formula holds it, such as ``+3*x^2*y-1``."""
        spend(len(terms) * (20 + 3 * len(self.names)))
        parts = []
        for monomial, c in terms.items():
            parts.append(f"+{show(c)}" if c > 0 else show(c))
            parts += [f"*{name}^{power}" for name, power in zip(self.names, self.powers(monomial)) if power]
        return "".join(parts)

    def ratio(self, top: Terms, scale: int = 1, factors: dict[Key, int] | None = None) -> Formula:
        """A Ratio, or a Fraction if no parameter is left."""
        if not top or not (factors or any(top)):
            return Fraction(top.get(0, 0), scale)
        return Ratio(self, top, scale, factors or {})


# That of the cell on which formulas are being read.
open_order: ContextVar[Order | None] = ContextVar("open_order", default=None)


def _bits(terms: Terms) -> int:
    return max(map(int.bit_length, terms.values()), default=0)


def key_of(terms: Terms) -> Key:
    """The positive multiple of a polynomial whose coefficients have no common factor."""
    bits = _bits(terms)
    spend(20 + 10 * len(terms), bits, bits // 10)
    common = gcd(*terms.values())
    return tuple(sorted((monomial, c // common) for monomial, c in terms.items()))


def times(first: Terms, second: Terms) -> Terms:
    require(len(first) * len(second) <= MAX_PRODUCTS, "a polynomial has too many terms")
    own, theirs = _bits(first), _bits(second)
    spend(20 + 4 * len(first) * len(second), own, theirs)
    room(3 * len(first) * len(second), own + theirs)
    product: Terms = {}
    for monomial, c in first.items():
        for other, d in second.items():
            product[monomial + other] = product.get(monomial + other, 0) + c * d
    require(max(monomial & MASK for monomial in product) <= MAX_DEGREE, "the degree of a polynomial is too high")
    return {monomial: c for monomial, c in product.items() if c}


class Ratio:
    """``top`` over ``scale`` and over powers of ``factors``. All that is below the line is positive on the cell."""

    __slots__ = ("_text", "factors", "order", "scale", "top")

    def __init__(self, order: Order, top: Terms, scale: int, factors: dict[Key, int]) -> None:
        self.order, self.top, self.scale, self.factors, self._text = order, top, scale, factors, ""

    def _over(self, scale: int, factors: dict[Key, int]) -> Terms:
        """The top, once the bottom is widened to a multiple of it."""
        top, wider = self.top, scale // self.scale
        spend(30 + 3 * len(top) + 10 * len(factors), self.scale.bit_length(), wider.bit_length())
        if factors is not self.factors:
            for key, power in factors.items():
                for _ in range(power - self.factors.get(key, 0)):
                    top = times(top, dict(key))
        return dict(top) if wider == 1 else {monomial: c * wider for monomial, c in top.items()}

    def __add__(self, other: Operand) -> Formula:
        if not isinstance(other, Ratio):
            if not other:
                return self
            other = Ratio(self.order, {0: other.numerator}, other.denominator, {})
        scale, factors = lcm(self.scale, other.scale), self.factors
        if factors != other.factors:
            factors = {key: max(factors.get(key, 0), other.factors.get(key, 0)) for key in factors | other.factors}
        top = self._over(scale, factors)
        for monomial, c in other._over(scale, factors).items():
            if total := top.pop(monomial, 0) + c:
                top[monomial] = total
        return self.order.ratio(top, scale, factors)

    def __mul__(self, other: Operand) -> Formula:
        if not isinstance(other, Ratio):
            factor, below = other.numerator, other.denominator
            if below == 1 and factor in (0, 1):
                return self if factor else Fraction(0)
            spend(30 + 3 * len(self.top), _bits(self.top) + self.scale.bit_length(), bits_of(other))
            top = {monomial: c * factor for monomial, c in self.top.items()}
            return Ratio(self.order, top, self.scale * below, self.factors)
        mine, theirs = self.factors, other.factors
        factors = {key: mine.get(key, 0) + theirs.get(key, 0) for key in mine | theirs}
        require(sum(factors.values()) <= MAX_DEGREE, "the degree of a polynomial is too high")
        return Ratio(self.order, times(self.top, other.top), self.scale * other.scale, factors)

    def __rtruediv__(self, other: Operand) -> Formula:
        side = sign(stand_in(self))
        if not side:
            raise Undefined("division by zero")
        bottom = Ratio(self.order, {0: side * self.scale}, 1, {})._over(1, self.factors)
        factors = {key_of(top_of(self * side)): 1} if any(self.top) else {}
        return self.order.ratio(bottom, gcd(*self.top.values()), factors) * other

    def __truediv__(self, other: Operand) -> Formula:
        return self * (Fraction(1) / other)

    def __pow__(self, exponent: int) -> Formula:
        product: Formula = self if exponent else Fraction(1)
        for _ in range(exponent - 1):
            require(len(top_of(product)) * len(self.top) * exponent <= 5 * MAX_PRODUCTS, "a power has too many terms")
            product *= self
        return product

    def __neg__(self) -> Formula:
        return self * -1

    def __sub__(self, other: Operand) -> Formula:
        return self + -other

    def __rsub__(self, other: Operand) -> Formula:
        return -self + other

    __radd__ = __add__
    __rmul__ = __mul__

    def _compared(self, other: Operand, allowed: set[int]) -> bool:
        top = top_of(self - other)
        if not any(top):  # a constant
            return sign(top.get(0, 0)) in allowed
        self.order.asked += 1
        return self.order.cell.holds(key_of(top), allowed)

    def __lt__(self, other: Operand) -> bool:
        return self._compared(other, {-1})

    def __le__(self, other: Operand) -> bool:
        return self._compared(other, {-1, 0})

    def __eq__(self, other: Operand) -> bool:  # type: ignore[override]  # only numbers are compared
        return self._compared(other, {0})

    def __ge__(self, other: Operand) -> bool:
        return self._compared(other, {0, 1})

    def __gt__(self, other: Operand) -> bool:
        return self._compared(other, {1})

    def __bool__(self) -> bool:
        return self != 0

    def __str__(self) -> str:
        """The number as a formula."""
        if not self._text:
            below = [f"{show(self.scale)} /"] if self.scale > 1 else []
            below += [f"{self.order.token(dict(key))} /" for key, power in self.factors.items() for _ in range(power)]
            self._text = " ".join([self.order.token(self.top), *below])
        return self._text


Formula: TypeAlias = Fraction | Ratio
Operand: TypeAlias = int | Formula


def top_of(number: Operand) -> Terms:
    """A polynomial that has the sign of the number all over the cell."""
    if isinstance(number, Ratio):
        return number.top
    return {0: number.numerator} if number else {}


def over_one_bottom(order: Order, numbers: Sequence[Operand]) -> list[Terms]:
    """The tops of some numbers, once all have the same bottom, which is positive on the cell."""
    ratios = [x if isinstance(x, Ratio) else Ratio(order, top_of(x), x.denominator, {}) for x in numbers]
    scale, keys = lcm(*(x.scale for x in ratios)), {key for x in ratios for key in x.factors}
    factors = {key: max(x.factors.get(key, 0) for x in ratios) for key in keys}
    return [x._over(scale, factors) if x.top else {} for x in ratios]


def stand_in(formula: Operand) -> Fraction:
    """The same object, for the topics, which use only the arithmetic and the order of a Fraction."""
    return cast(Fraction, formula)


def is_affine(number: Operand) -> bool:
    if not isinstance(number, Ratio):
        return True
    return not number.factors and all(monomial & MASK <= 1 for monomial in number.top)


def affine_form(order: Order, number: Operand) -> list[Fraction]:
    """The factor of each parameter in an affine function, and then its constant."""
    require(is_affine(number), "a formula is not affine")
    spend(20 * len(order.names))
    if not isinstance(number, Ratio):
        return [*[Fraction(0)] * len(order.names), Fraction(number)]
    monomials = [*(order.monomial(name, 1) for name in order.names), 0]
    return [Fraction(number.top.get(monomial, 0), number.scale) for monomial in monomials]

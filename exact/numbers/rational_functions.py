"""Rational functions of parameters, as an ordered field. FLINT is loaded on first use.

They are ordered by their values at the current ``Point``, which records each sign that a comparison rested on.
So code that is written for any ordered field runs on them unchanged, and its result is right wherever the
recorded signs stay the same.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from functools import lru_cache, reduce
from math import prod
from typing import TYPE_CHECKING, TypeAlias

from exact.errors import ParameterError
from exact.numbers.algebraic import (
    Algebraic,
    Real,
    evaluate,
    from_flint,
    primitive_scale,
    real_text,
    sum_text,
    to_flint,
)
from exact.numbers.rationals import text

if TYPE_CHECKING:
    from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpq_poly
    from sympy import Expr

Monomials: TypeAlias = list[tuple[tuple[int, ...], int]]  # the powers and the coefficient of each
Signs: TypeAlias = frozenset[int]

NEGATIVE, ZERO, POSITIVE = frozenset([-1]), frozenset([0]), frozenset([1])
NONNEGATIVE, NONPOSITIVE, ANY_SIGN = ZERO | POSITIVE, ZERO | NEGATIVE, NEGATIVE | ZERO | POSITIVE
# The signs of left - right at which each relation holds.
SIGNS_OF_RELATION = {
    "<": NEGATIVE,
    "<=": NONPOSITIVE,
    "=": ZERO,
    "!=": ANY_SIGN - ZERO,
    ">=": NONNEGATIVE,
    ">": POSITIVE,
}


class Code(str):
    """A number as certificates state it. It remembers the ``source`` from which it was written."""

    source: object

    @staticmethod
    def of(source: object, written: str) -> Code:
        code = Code(written)
        code.source = source
        return code


@lru_cache(maxsize=256)
def ring_of(names: tuple[str, ...]) -> fmpq_mpoly_ctx:
    """The polynomials in these names. FLINT takes only ASCII."""
    from flint import fmpq_mpoly_ctx

    return fmpq_mpoly_ctx.get(tuple(name.encode("unicode_escape").decode() for name in names), "deglex")


def _names(ring: fmpq_mpoly_ctx) -> list[str]:
    return [name.encode().decode("unicode_escape") for name in ring.names()]


def univariate(polynomial: fmpq_mpoly) -> fmpq_poly:
    """A polynomial in the only parameter, in the type whose roots can be found."""
    from flint import fmpq_poly

    coefficients = [to_flint(0)] * (polynomial.total_degree() + 1)
    for (power,), coefficient in polynomial.terms():
        coefficients[power] = coefficient
    return fmpq_poly(coefficients)


def from_polynomial(top: fmpq_mpoly) -> RationalFunction | Fraction:
    return from_flint(top.leading_coefficient()) if top.is_constant() else RationalFunction(top)


def from_quotient(top: fmpq_mpoly, bottom: fmpq_mpoly) -> RationalFunction | Fraction:
    """The quotient in lowest terms."""
    common = top.gcd(bottom) * bottom.leading_coefficient()
    top, bottom = top / common, bottom / common
    return from_polynomial(top) if bottom.is_one() else RationalFunction(top, bottom)


class RationalFunction:
    """``top / bottom`` in lowest terms, and not constant. ``bottom`` is monic, or None for a polynomial.

    With no current point, ``==`` says whether two are the same function, and there is no order.

    >>> with ordered_at(point := Point(["e"], [Fraction(1, 3)])):
    ...     e = point.parameter("e")
    ...     print(min(e, (1 - e**2) / (2 + 2 * e) + e / 4), *(f"| {p}: {sorted(signs)}" for p, signs in point.needed()))
    e | 1 + e: [-1, 1] | e - 2/5: [-1, 0]
    """

    __slots__ = ("_key", "bottom", "top")
    __array_ufunc__ = None  # so that numpy integers defer to the methods below
    denominator = 1  # with ``numerator``, so that code which clears denominators leaves it as it is

    def __init__(self, top: fmpq_mpoly, bottom: fmpq_mpoly | None = None) -> None:
        self.top, self.bottom, self._key = top, bottom, ""

    @property
    def numerator(self) -> RationalFunction:
        return self

    def as_number(self) -> RationalFunction:
        return self

    def __add__(self, other: FieldNumber) -> Element:
        if not isinstance(other, RationalFunction):
            if not isinstance(other, int | Fraction):
                return NotImplemented
            if not other:
                return self
            constant = to_flint(other)
            return RationalFunction(self.top + (constant * self.bottom if self.bottom else constant), self.bottom)
        if self.bottom is None and other.bottom is None:
            return from_polynomial(self.top + other.top)
        mine, theirs = self.divisor, other.divisor
        if mine == theirs:
            return from_quotient(self.top + other.top, mine)
        return from_quotient(self.top * theirs + other.top * mine, mine * theirs)

    def __mul__(self, other: FieldNumber) -> Element:
        if not isinstance(other, RationalFunction):
            if not isinstance(other, int | Fraction):
                return NotImplemented
            return RationalFunction(self.top * to_flint(other), self.bottom) if other else Fraction(0)
        if self.bottom is None and other.bottom is None:
            return RationalFunction(self.top * other.top)
        return from_quotient(self.top * other.top, self.divisor * other.divisor)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> RationalFunction:
        return RationalFunction(-self.top, self.bottom)

    def __sub__(self, other: FieldNumber) -> Element:
        return self + -other

    def __rsub__(self, other: FieldNumber) -> Element:
        return -self + other

    def __rtruediv__(self, other: FieldNumber) -> Element:
        if not self:
            raise ZeroDivisionError
        return from_quotient(self.divisor, self.top) * other

    def __truediv__(self, other: FieldNumber) -> Element:
        return self * (Fraction(1) / other)

    def __pow__(self, exponent: int) -> Element:
        if exponent <= 0:
            return 1 / self**-exponent if exponent else Fraction(1)
        return RationalFunction(self.top**exponent, self.bottom and self.bottom**exponent)

    def __abs__(self) -> RationalFunction:
        return self if self >= 0 else -self

    @property
    def divisor(self) -> fmpq_mpoly:
        """The bottom, also if it is 1."""
        return self.bottom or self.top.context().constant(1)

    def _compared(self, other: FieldNumber, signs: Signs) -> bool:
        if (point := current_point()) is None:
            raise ParameterError(f"a number is needed here, but {self} holds a parameter")
        return point.has_sign(self - other, signs)

    def __lt__(self, other: FieldNumber) -> bool:
        return self._compared(other, NEGATIVE)

    def __le__(self, other: FieldNumber) -> bool:
        return self._compared(other, NONPOSITIVE)

    def __ge__(self, other: FieldNumber) -> bool:
        return self._compared(other, NONNEGATIVE)

    def __gt__(self, other: FieldNumber) -> bool:
        return self._compared(other, POSITIVE)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, RationalFunction | Fraction | int):
            return NotImplemented
        if current_point() is None:
            return isinstance(other, RationalFunction) and self.key == other.key
        return self._compared(other, ZERO)

    def __bool__(self) -> bool:
        return self != 0

    def vanishes(self) -> bool:
        """Whether it is zero at the current point. A no is not recorded, so nothing but brevity may rest on it."""
        point = current_point()
        return point is not None and point.sign(self.top) == 0 and self == 0

    @property
    def key(self) -> str:
        """Text that is the same exactly for the same function."""
        self._key = self._key or f"{self.top}:{self.bottom}"
        return self._key

    def __hash__(self) -> int:
        return hash(self.key)

    @property
    def names(self) -> list[str]:
        """The parameters of its field."""
        return _names(self.top.context())

    def whole_parts(self) -> tuple[Monomials, Monomials]:
        """The top and the bottom with whole coefficients that have no common factor, the lowest degree first."""
        parts = [list(self.top.terms()), list(self.divisor.terms())]
        scale = primitive_scale([coefficient for part in parts for _, coefficient in part])
        top, bottom = ([(tuple(map(int, powers)), int(c * scale)) for powers, c in part] for part in parts)
        return sorted(top, key=_rank), sorted(bottom, key=_rank)

    @property
    def code(self) -> Code:
        """As certificates state it, such as ``+1-3*x^2*y^1 +2 /``."""
        names = self.names

        def token(monomials: Monomials) -> str:
            parts = []
            for powers, c in monomials:
                parts.append(f"+{text(c)}" if c > 0 else text(c))
                parts += [f"*{name}^{n}" for name, n in zip(names, powers) if n]
            return "".join(parts)

        top, bottom = map(token, self.whole_parts())
        return Code.of(self, top if bottom == "+1" else f"{top} {bottom} /")

    def at(self, point: Sequence[Real]) -> Real | None:
        """The value at a point, or None at a pole."""
        if isinstance(root := point[0], Algebraic):
            bottom = univariate(self.divisor)
            return evaluate(univariate(self.top), root, bottom) if root.sign_of(bottom) else None
        values = [to_flint(value) for value in point if not isinstance(value, Algebraic)]
        below = self.divisor(*values)
        return from_flint(self.top(*values) / below) if below else None

    def expression(self, symbols: Sequence[Expr]) -> Expr:
        """The same function of some sympy symbols."""
        top, bottom = (sum(c * prod(map(pow, symbols, powers)) for powers, c in part) for part in self.whole_parts())
        return top / bottom

    def __str__(self) -> str:
        top, bottom = self.whole_parts()
        if self.bottom is None:
            return _sum_text(self.names, top, bottom[0][1])
        sign = -1 if not any(bottom[0][0]) and bottom[0][1] < 0 else 1  # 1 - e, rather than e - 1
        above, below = _sum_text(self.names, top, sign), _sum_text(self.names, bottom, sign)
        above = above if len(top) == 1 else f"({above})"
        return f"{above}/{below}" if below.isidentifier() else f"{above}/({below})"

    __repr__ = __str__

    def __reduce__(self) -> tuple[object, ...]:
        return from_monomials, (self.names, *self.whole_parts())


Element: TypeAlias = Fraction | RationalFunction
FieldNumber: TypeAlias = int | Element


def from_monomials(names: Sequence[str], top: Monomials, bottom: Monomials | None = None) -> Element:
    ring = ring_of(tuple(names))
    above = ring.from_dict(dict(top))
    return from_polynomial(above) if bottom is None else from_quotient(above, ring.from_dict(dict(bottom)))


def content(numbers: Sequence[FieldNumber]) -> Element:
    """The positive divisor that leaves polynomials with whole coefficients and no common factor.

    There must be a rational function among the numbers, and some number must not be zero at the current point.
    """
    functions = [each for each in numbers if isinstance(each, RationalFunction)]
    constants = [functions[0].top.context().constant(to_flint(x)) for x in numbers if isinstance(x, int | Fraction)]
    top = reduce(lambda first, second: first.gcd(second), [*(each.top for each in functions), *constants])
    bottom = reduce(lambda first, second: first * second / first.gcd(second), (each.divisor for each in functions))
    polynomials = [each.top * bottom / each.divisor for each in functions] + [each * bottom for each in constants]
    scale = primitive_scale([coefficient for each in polynomials for coefficient in (each / top).coeffs()])
    common = from_quotient(top / scale, bottom)
    return common if common > 0 else -common


def roots_in_field(coefficients: Sequence[Element], names: Sequence[str]) -> list[Element]:
    """Each root of a polynomial that is a rational function of these names, as often as it is one.

    The constant coefficient comes first, and is not 0.
    """
    wider = (*names, "#")  # which no parameter is called
    unknown = RationalFunction(ring_of(wider).gen(len(names)))

    def widened(number: Element) -> Element:
        if not isinstance(number, RationalFunction):
            return number
        return from_monomials(wider, *([((*powers, 0), c) for powers, c in part] for part in number.whole_parts()))

    polynomial = sum(widened(c) * unknown**power for power, c in enumerate(coefficients))
    roots: list[Element] = []
    for factor, times in polynomial.top.factor()[1] if isinstance(polynomial, RationalFunction) else ():
        if factor.degrees()[-1] == 1:
            terms = RationalFunction(factor).whole_parts()[0]
            constant, slope = ([(powers[:-1], c) for powers, c in terms if powers[-1] == own] for own in (0, 1))
            roots += [-from_monomials(names, constant, slope)] * times
    return roots


def _rank(monomial: tuple[tuple[int, ...], int]) -> tuple[int, list[int]]:
    return sum(monomial[0]), [-power for power in monomial[0]]


def _sum_text(names: Sequence[str], monomials: Monomials, divisor: int) -> str:
    """A polynomial as a person writes it: it starts with a positive term if it has one."""

    def product(powers: tuple[int, ...]) -> str:
        return "*".join(f"{name}^{power}" if power > 1 else name for name, power in zip(names, powers) if power)

    terms = [(Fraction(c, divisor), product(powers)) for powers, c in monomials]
    leading = next((place for place, (c, _) in enumerate(terms) if c > 0), 0)
    return sum_text(terms[leading:] + terms[:leading][::-1])


class Point:
    """A value of each parameter. With one parameter it may be irrational, and is then the ``root``."""

    def __init__(self, names: Sequence[str], values: Sequence[Real]) -> None:
        self.names, self.values = tuple(names), tuple(values)
        self.root = next((value for value in values if isinstance(value, Algebraic)), None)
        self._rationals = [to_flint(value) for value in values if not isinstance(value, Algebraic)]
        self._needed: dict[str, tuple[fmpq_mpoly, int, Signs]] = {}

    @property
    def ring(self) -> fmpq_mpoly_ctx:
        return ring_of(self.names)

    def parameter(self, name: str) -> RationalFunction:
        return RationalFunction(self.ring.gen(self.names.index(name)))

    def rational_value(self, polynomial: fmpq_mpoly) -> fmpq:
        """The value of a polynomial here, if the point is rational."""
        return polynomial(*self._rationals)

    def sign(self, polynomial: fmpq_mpoly) -> int:
        """The sign of a polynomial here. It is not recorded."""
        if self.root:
            return self.root.sign_of(univariate(polynomial))
        value = polynomial(*self._rationals)
        return (value > 0) - (value < 0)

    def has_sign(self, number: FieldNumber, signs: Signs) -> bool:
        """Whether a number has one of these signs here. What keeps that answer the same is recorded."""
        if not isinstance(number, RationalFunction):
            return (number > 0) - (number < 0) in signs
        if number.bottom is not None and not self._polynomial_has_sign(number.bottom, POSITIVE):
            self._polynomial_has_sign(number.bottom, NEGATIVE)
            signs = _opposite(signs)
        return self._polynomial_has_sign(number.top, signs)

    def _polynomial_has_sign(self, polynomial: fmpq_mpoly, signs: Signs) -> bool:
        leading = polynomial.leading_coefficient()
        signs = signs if leading > 0 else _opposite(signs)
        if polynomial.is_constant():
            return 1 in signs
        monic = polynomial / leading
        key = str(monic)
        _, sign, allowed = self._needed.get(key) or (monic, self.sign(monic), ANY_SIGN)
        self._needed[key] = monic, sign, allowed & signs if sign in signs else allowed - signs
        return sign in signs

    def needed(self) -> list[tuple[RationalFunction, Signs]]:
        """Polynomials, each with the signs under which all comparisons so far would have had the same answers."""
        return [(RationalFunction(polynomial), signs) for polynomial, _, signs in self._needed.values()]

    def __str__(self) -> str:
        return ", ".join(f"{name} = {real_text(value)}" for name, value in zip(self.names, self.values))


@lru_cache(maxsize=8)
def _opposite(signs: Signs) -> Signs:
    return frozenset(-sign for sign in signs)


_current: ContextVar[Point | None] = ContextVar("point", default=None)
current_point = _current.get


def roughly(number: FieldNumber) -> float:
    """The value at the current point as a float. Nothing is recorded, so it may only guide a search."""
    if not isinstance(number, RationalFunction):
        return float(number)
    point = current_point()
    value = point and number.at(point.values)
    return float(value or 0)


@contextmanager
def unrecorded() -> Iterator[None]:
    """A context for guessing at the current point. What is guessed must be confirmed outside it."""
    point = current_point()
    with ordered_at(point and Point(point.names, point.values)):
        yield


@contextmanager
def ordered_at(point: Point | None) -> Iterator[None]:
    """A context in which this point is the current one."""
    token = _current.set(point)
    try:
        yield
    finally:
        _current.reset(token)

"""Real numbers such as ``log(n) / sqrt(n)``, for margins, windows and bounds. No comparison is rounded."""

from __future__ import annotations

import operator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from math import ceil, lcm
from typing import Any, TypeAlias

from exact.errors import InputError, LimitError
from exact.numbers.enclosures import ball, enclose
from exact.numbers.rationals import power, rational, shorten, text

MAX_ROOT = 1000
MAX_PARTS = 200
MAX_EXPONENT = 200_000
_SPARE_BITS = 1 << 14  # beyond the size of the rationals, before two numbers count as too close

_ON_BALLS: dict[str, Any] = {
    "+": operator.add,
    "*": operator.mul,
    "/": operator.truediv,
    "exp": lambda x: x.exp(),
    "log": lambda x: x.log(),
    "pi": lambda: ball(1).pi(),
}


class TooClose(LimitError):
    """Two numbers agree to every digit that was worked out."""


@dataclass(frozen=True, repr=False)
class ClosedForm:
    """An operation on rationals and other closed forms."""

    operation: str
    parts: tuple[Any, ...]

    def __post_init__(self) -> None:
        if self.extent[0] > MAX_PARTS:
            raise LimitError(f"a number with roots, exp or log may have {MAX_PARTS} parts")

    @cached_property
    def extent(self) -> tuple[int, int]:
        """How many parts there are in all, and how many bits the rationals have."""
        extents = list(map(_extent, self.parts))
        return 1 + sum(parts for parts, _ in extents), sum(bits for _, bits in extents)

    def ball(self) -> Any:
        """An enclosure at the working precision."""
        return _ON_BALLS[self.operation](*map(_ball, self.parts))

    def __ceil__(self) -> int:
        above = ceil(enclose(self.ball, 1)[0])
        return above + (compare(self, Fraction(above)) > 0)

    def __floor__(self) -> int:
        return ceil(self) - 1  # ``ceil`` has shown that it is no whole number

    def __repr__(self) -> str:
        if self.operation.isalpha():
            return self.operation + "".join(f"({spelled(part)})" for part in self.parts)
        return f" {self.operation} ".join(map(_grouped, self.parts))


class Root(ClosedForm):
    """The parts ``r, d`` stand for ``|r|^(1/d)`` with the sign of ``r``. No lower power of it is rational."""

    def ball(self) -> Any:
        radicand, degree = self.parts
        return ball(abs(radicand)).root(degree) * (1 if radicand > 0 else -1)

    def __repr__(self) -> str:
        radicand, degree = self.parts
        size = f"sqrt({text(abs(radicand))})" if degree == 2 else f"{_grouped(abs(radicand))}^(1/{degree})"
        return size if radicand > 0 else f"-{size}"


Closed: TypeAlias = Fraction | ClosedForm


def _extent(x: Closed) -> tuple[int, int]:
    return x.extent if isinstance(x, ClosedForm) else (1, x.numerator.bit_length() + x.denominator.bit_length())


def _ball(x: Closed) -> Any:
    return x.ball() if isinstance(x, ClosedForm) else ball(x)


def spelled(x: Closed) -> str:
    return str(x) if isinstance(x, ClosedForm) else text(x)


def _grouped(x: Closed) -> str:
    is_bare = x.operation.isalpha() if isinstance(x, ClosedForm) else x.denominator == 1
    return spelled(x) if is_bare else f"({spelled(x)})"


def as_root(x: Closed) -> Any:
    """The radicand and the degree, if this is a rational or a root of one."""
    return x.parts if isinstance(x, Root) else None if isinstance(x, ClosedForm) else (x, 1)


def _root(radicand: Fraction, degree: int) -> Closed:
    from flint import fmpz

    size = abs(radicand)
    for factor in range(2, degree + 1):
        while degree % factor == 0:
            top, bottom = (int(fmpz(part).root(factor)) for part in size.as_integer_ratio())
            if (top**factor, bottom**factor) != size.as_integer_ratio():
                break
            size, degree = Fraction(top, bottom), degree // factor
    signed = size if radicand > 0 else -size
    return signed if degree == 1 else Root("root", (signed, degree))


def compare(x: Closed, y: Closed | int) -> int:
    """The sign of ``x - y``."""
    from flint import ctx

    other, bits = y if isinstance(y, ClosedForm) else Fraction(y), 64
    if not isinstance(x, ClosedForm) and not isinstance(other, ClosedForm):
        return (x > other) - (x < other)
    while x != other:
        with ctx.workprec(bits):
            gap = _ball(x) - _ball(other)
            if gap > 0 or gap < 0:
                return 1 if gap > 0 else -1
        if bits > _SPARE_BITS + 2 * (_extent(x)[1] + _extent(other)[1]):
            raise TooClose(f"{shorten(spelled(x))} is too close to {shorten(spelled(other))} to compare. Simplify it")
        bits *= 4
    return 0


def times(x: Closed, y: Closed) -> Closed:
    if x == 0 or y == 0:
        return Fraction(0)
    first, second = as_root(x), as_root(y)
    if first and second and (degree := lcm(first[1], second[1])) <= MAX_ROOT:
        size = power(abs(first[0]), degree // first[1]) * power(abs(second[0]), degree // second[1])
        return _root(size if (first[0] > 0) == (second[0] > 0) else -size, degree)
    return y if x == 1 else x if y == 1 else ClosedForm("*", (x, y))


def over(x: Closed, y: Closed) -> Closed:
    if not compare(y, 0):
        raise InputError("division by zero")
    if root := as_root(y):
        return times(x, _root(1 / root[0], root[1]))
    return Fraction(x == y) if x in (0, y) else ClosedForm("/", (x, y))


def plus(x: Closed, y: Closed) -> Closed:
    if not isinstance(x, ClosedForm) and not isinstance(y, ClosedForm):
        return x + y
    return y if x == 0 else x if y == 0 else ClosedForm("+", (x, y))


def minus(x: Closed, y: Closed) -> Closed:
    return Fraction(0) if x == y else plus(x, times(Fraction(-1), y))


def exp(x: Closed) -> Closed:
    if compare(x, MAX_EXPONENT) > 0 or compare(x, -MAX_EXPONENT) < 0:
        raise LimitError(f"exp takes numbers from -{MAX_EXPONENT:,} to {MAX_EXPONENT:,}, and powers are no larger")
    if isinstance(x, ClosedForm) and x.operation == "log":
        return x.parts[0]  # type: ignore[no-any-return]
    return Fraction(1) if x == 0 else ClosedForm("exp", (x,))


def log(x: Closed) -> Closed:
    if compare(x, 0) <= 0:
        raise InputError(f"the logarithm needs a positive number, not {shorten(spelled(x))}")
    if isinstance(x, ClosedForm) and x.operation == "exp":
        return x.parts[0]  # type: ignore[no-any-return]
    return Fraction(0) if x == 1 else ClosedForm("log", (x,))


def raised(x: Closed, y: Closed) -> Closed:
    sign = compare(x, 0)
    if sign < 0:
        if isinstance(y, ClosedForm) or y.denominator > 1:
            raise InputError(f"{shorten(spelled(x))} is negative, so it has whole powers only")
        return times(Fraction(-1 if y % 2 else 1), raised(times(Fraction(-1), x), y))
    if not sign:
        return power(Fraction(0), compare(y, 0))
    if (root := as_root(x)) and not isinstance(y, ClosedForm) and (share := y / root[1]).denominator <= MAX_ROOT:
        return _root(power(root[0], share.numerator), share.denominator)
    return exp(times(y, log(x)))


def closed(number: Any) -> Closed:
    """An exact number, or a sympy number made of rationals, ``pi``, sums, products, powers, ``exp`` and ``log``."""
    if isinstance(number, ClosedForm):
        return number
    if not getattr(number, "is_number", False) or number.is_Number:
        return rational(number)
    operations: dict[str, Any] = {
        "Add": lambda *parts: reduce(plus, parts),
        "Mul": lambda *parts: reduce(times, parts),
        "Pow": raised,
        "exp": exp,
        "log": log,
        "Exp1": lambda: exp(Fraction(1)),
        "Pi": lambda: ClosedForm("pi", ()),
    }
    if type(number).__name__ not in operations:
        raise InputError(f"{shorten(str(number))} is not made of rationals, pi, + - * /, powers, exp and log")
    return operations[type(number).__name__](*map(closed, number.args))  # type: ignore[no-any-return]

"""Real numbers that are made from rationals by arithmetic, powers, ``exp`` and ``log``.

Two such numbers are ordered by enclosing each between decimals, with more digits until the enclosures are apart.
``Decimal`` rounds arithmetic in the direction asked, and ``exp`` and ``ln`` to the nearest number, so one step
outwards is a bound. Enclosures never show equality. That needs the same normal form, in which a root of a
rational has the least degree that it can have, or a difference whose logarithms of rationals cancel.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from functools import cached_property, partial, reduce
from itertools import product
from math import floor, gcd, lcm
from typing import TypeAlias

from ..allowance import bits_of, room, spend
from ..reading import require

MAX_DEGREE = 1000

_ZERO, _ONE = Fraction(0), Fraction(1)


@dataclass(frozen=True)
class Root:
    """``|radicand| ^ (1 / degree)``, with the sign of the radicand. No lower power of it is rational."""

    radicand: Fraction
    degree: int


@dataclass(frozen=True)
class Applied:
    """One of ``+``, ``*``, ``/``, ``exp`` and ``log``, on operands at which it is defined."""

    operation: str
    operands: tuple["Real", ...]

    def __post_init__(self) -> None:
        spend(20 * self.size)  # operands may be shared, but a comparison of two forms visits each use

    @cached_property
    def size(self) -> int:
        return 1 + sum(operand.size if isinstance(operand, Applied) else 1 for operand in self.operands)


Real: TypeAlias = Fraction | Root | Applied


class _Imprecise(Exception):
    """At this precision a divisor, or the argument of a logarithm, may be zero."""


def _interval(x: Real, down: Context, up: Context) -> tuple[Decimal, Decimal]:
    spend(60 + down.prec // 4)
    if isinstance(x, Fraction):
        spend(20, bits_of(x), bits_of(x) // 10)
        top, bottom = Decimal(x.numerator), Decimal(x.denominator)
        return down.divide(top, bottom), up.divide(top, bottom)
    if isinstance(x, Root):
        exponent = Applied("/", (Applied("log", (abs(x.radicand),)), Fraction(x.degree)))
        low, high = _interval(Applied("exp", (exponent,)), down, up)
        return (low, high) if x.radicand > 0 else (high.copy_negate(), low.copy_negate())
    intervals = [_interval(operand, down, up) for operand in x.operands]
    low, high = intervals[-1]
    if x.operation in ("/", "log") and low <= 0 <= high:
        raise _Imprecise
    if x.operation in ("exp", "log"):
        spend(4 * down.prec**2 + down.prec**3 // 300)
        if x.operation == "exp":
            return down.next_minus(down.exp(low)), up.next_plus(up.exp(high))
        low, high = down.ln(low), up.ln(high)
        return low and down.next_minus(low), high and up.next_plus(high)  # a logarithm of 0 is exact
    method = {"+": Context.add, "*": Context.multiply, "/": Context.divide}[x.operation]
    corners = list(product(*intervals))
    return min(method(down, a, b) for a, b in corners), max(method(up, a, b) for a, b in corners)


def _decimals(x: Real, digits: int) -> tuple[Decimal, Decimal]:
    down, up = (Context(digits, rounding, MIN_EMIN, MAX_EMAX) for rounding in (ROUND_FLOOR, ROUND_CEILING))
    try:
        return _interval(x, down, up)
    except _Imprecise:
        return _decimals(x, 2 * digits)


def enclose(x: Real, digits: int) -> tuple[Fraction, Fraction]:
    """Rationals on either side of a number, from arithmetic with that many significant digits."""
    if isinstance(x, Fraction):
        return x, x
    low, high = _decimals(x, digits)
    bits = 4 * (digits + max(abs(low.adjusted()), abs(high.adjusted())))
    room(4, bits)
    spend(4, bits, bits // 20)
    return Fraction(low), Fraction(high)


def compare(x: Real, y: Real) -> int:
    """The sign of ``x - y``. Equal numbers with different normal forms use up the allowance."""
    if isinstance(x, Fraction) and isinstance(y, Fraction):
        if x == y:
            return 0
        return 1 if x > y else -1
    spend(sum(20 * side.size for side in (x, y) if isinstance(side, Applied)))
    digits = 20
    while x != y:
        (x_low, x_high), (y_low, y_high) = _decimals(x, digits), _decimals(y, digits)
        if x_low > y_high:
            return 1
        if x_high < y_low:
            return -1
        if digits == 20 and are_same_sum_of_logarithms(x, y):
            break
        digits *= 2
    return 0


def _linear(x: Real, factor: Fraction) -> Iterator[tuple[Fraction, Real]]:
    """A multiple of a number, as a sum of multiples of numbers that are no sums."""
    spend(30, bits_of(factor), bits_of(factor))
    match x:
        case Applied("+", (first, second)):
            yield from _linear(first, factor)
            yield from _linear(second, factor)
        case Applied("*", (Fraction() as scale, rest)) | Applied("*", (rest, Fraction() as scale)):
            yield from _linear(rest, factor * scale)
        case _:
            yield factor, x


def are_same_sum_of_logarithms(x: Real, y: Real) -> bool:
    """Whether they are equal by the laws of logarithms of rationals. A quotient is multiplied out by a rational."""
    match x, y:
        case (Applied("/", (top, bottom)), Fraction() as ratio) | (Fraction() as ratio, Applied("/", (top, bottom))):
            return are_same_sum_of_logarithms(top, Applied("*", (ratio, bottom)))
    constant, logarithms = _ZERO, []
    for factor, term in (*_linear(x, _ONE), *_linear(y, -_ONE)):
        match term:
            case Fraction():
                constant += factor * term
            case Applied("log", (Fraction() as argument,)):
                logarithms += [(factor, argument.numerator), (-factor, argument.denominator)]
            case _:
                return False
    return constant == 0 and _cancel(logarithms)


def _cancel(waiting: list[tuple[Fraction, int]]) -> bool:
    """Whether the sum of ``factor * log(number)`` is zero. Common divisors are split off until the rest are coprime."""
    coprime: list[tuple[Fraction, int]] = []
    while waiting:
        factor, number = waiting.pop()
        spend(30 + len(coprime), number.bit_length(), number.bit_length())
        if factor == 0 or number == 1:
            continue
        for place, (other_factor, other) in enumerate(coprime):
            if (common := gcd(number, other)) > 1:
                del coprime[place]
                waiting += [(factor, number // common), (other_factor, other // common)]
                waiting.append((factor + other_factor, common))
                break
        else:
            coprime.append((factor, number))
    return not coprime


def entropy(masses: Iterable[Fraction]) -> Real:
    """The sum of ``p log(1 / p)`` over some masses."""
    counted = sorted(Counter(mass for mass in masses if mass).items())
    terms = [multiply(count * mass, log(1 / mass)) for mass, count in counted]
    while len(terms) > 1:  # in pairs, so that the sum stays shallow
        terms = [reduce(add, terms[start : start + 2]) for start in range(0, len(terms), 2)]
    return terms[0]


def _whole_root(number: int, degree: int) -> int:
    """The greatest whole number whose power is at most a positive one, by Newton's method from above."""
    root = 1 << -(-number.bit_length() // degree)
    while True:
        spend(4, number.bit_length(), number.bit_length())
        better = ((degree - 1) * root + number // root ** (degree - 1)) // degree
        if better >= root:
            return root
        root = int(better)


def _root(radicand: Fraction, degree: int) -> Real:
    """The normal form of the root of a rational that is not zero, with its sign."""
    size = abs(radicand)
    for factor in range(2, degree + 1):
        while degree % factor == 0:
            root = Fraction(_whole_root(size.numerator, factor), _whole_root(size.denominator, factor))
            if root**factor != size:
                break
            size, degree = root, degree // factor
    signed = size if radicand > 0 else -size
    return signed if degree == 1 else Root(signed, degree)


def _as_root(x: Fraction | Root) -> Root:
    return x if isinstance(x, Root) else Root(x, 1)


def _whole_power(base: Fraction, exponent: int) -> Fraction:
    bits = bits_of(base) * abs(exponent) if abs(base) != 1 else 0
    room(2, bits)
    spend(2, bits, bits // 8)
    return base**exponent


def add(x: Real, y: Real) -> Real:
    if isinstance(x, Fraction) and isinstance(y, Fraction):
        spend(20, bits_of(x), bits_of(y))
        return x + y
    if _ZERO in (x, y):
        return x if y == 0 else y
    return Applied("+", (x, y))


def subtract(x: Real, y: Real) -> Real:
    return _ZERO if x == y else add(x, multiply(-_ONE, y))


def multiply(x: Real, y: Real) -> Real:
    if _ZERO in (x, y):
        return _ZERO
    if not isinstance(x, Applied) and not isinstance(y, Applied):
        first, second = _as_root(x), _as_root(y)
        if (degree := lcm(first.degree, second.degree)) <= MAX_DEGREE:
            size = _whole_power(abs(first.radicand), degree // first.degree)
            size *= _whole_power(abs(second.radicand), degree // second.degree)
            return _root(size if first.radicand * second.radicand > 0 else -size, degree)
    if _ONE in (x, y):
        return x if y == 1 else y
    return Applied("*", (x, y))


def divide(x: Real, y: Real) -> Real:
    require(compare(y, _ZERO) != 0, "a divisor is zero")
    if not isinstance(y, Applied):
        divisor = _as_root(y)
        return multiply(x, _root(1 / divisor.radicand, divisor.degree))
    if x in (_ZERO, y):
        return _ONE if x == y else _ZERO
    return Applied("/", (x, y))


def exp(x: Real) -> Real:
    if isinstance(x, Applied) and x.operation == "log":
        return x.operands[0]
    return _ONE if x == 0 else Applied("exp", (x,))


def log(x: Real) -> Real:
    require(compare(x, _ZERO) > 0, "the argument of a logarithm is not positive")
    if isinstance(x, Applied) and x.operation == "exp":
        return x.operands[0]
    return _ZERO if x == 1 else Applied("log", (x,))


def power(x: Real, y: Real) -> Real:
    """``x ^ y``, where a negative number has only whole powers and ``0 ^ 0`` is 1."""
    sign = compare(x, _ZERO)
    if sign < 0:
        require(isinstance(y, Fraction) and y.denominator == 1, "a negative number has only whole powers")
        size = power(multiply(-_ONE, x), y)
        return multiply(-_ONE, size) if isinstance(y, Fraction) and y % 2 else size
    if sign == 0:
        require(compare(y, _ZERO) >= 0, "a divisor is zero")
        return _ONE if compare(y, _ZERO) == 0 else _ZERO
    if not isinstance(x, Applied) and isinstance(y, Fraction):
        base = _as_root(x)
        share = y / base.degree
        if share.denominator <= MAX_DEGREE:
            return _root(_whole_power(base.radicand, share.numerator), share.denominator)
    return exp(multiply(y, log(x)))


def rounded_down(x: Real) -> Fraction:
    digits = 20
    low, high = enclose(x, digits)
    while high - low >= 1:
        digits *= 2
        low, high = enclose(x, digits)
    nearest = Fraction(floor(high))
    return nearest if nearest <= low or compare(x, nearest) >= 0 else nearest - 1


def _folded(step: Callable[[Real, Real], Real], *operands: Real) -> Real:
    return reduce(step, operands)


OPERATIONS: dict[str, Callable[..., Real]] = {
    "+": partial(_folded, add),
    "-": subtract,
    "*": partial(_folded, multiply),
    "/": divide,
    "^": power,
    "neg": lambda x: subtract(_ZERO, x),
    "abs": lambda x: multiply(Fraction(compare(x, _ZERO)), x),
    "min": partial(_folded, lambda x, y: x if compare(x, y) <= 0 else y),
    "max": partial(_folded, lambda x, y: x if compare(x, y) >= 0 else y),
    "floor": rounded_down,
    "ceil": lambda x: -rounded_down(subtract(_ZERO, x)),
    "sqrt": lambda x: power(x, Fraction(1, 2)),
    "exp": exp,
    "log": log,
}

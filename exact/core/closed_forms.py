"""Real numbers such as ``log(n) / sqrt(n)``, for margins, windows and bounds. No comparison is rounded."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial, reduce
from math import ceil, floor, lcm
from typing import TYPE_CHECKING, Any, TypeAlias

from exact.core.terms import Apply, Constant, Sort, Term, fold, number, walk
from exact.errors import InputError, LimitError
from exact.numbers.enclosures import ball, enclose, working_precision
from exact.numbers.logarithms import Logarithms, cancel
from exact.numbers.rationals import power, rational, shorten

if TYPE_CHECKING:
    from flint import arb

MAX_ROOT = 1000
MAX_PARTS = 200
MAX_EXPONENT = 200_000
_SPARE_BITS = 1 << 14  # beyond the size of the rationals, before two numbers count as too close

_ON_BALLS: dict[str, Callable[..., arb]] = {
    "+": operator.add,
    "*": operator.mul,
    "/": operator.truediv,
    "neg": operator.neg,
    "sqrt": lambda x: x.sqrt(),
    "exp": lambda x: x.exp(),
    "log": lambda x: x.log(),
    "pi": lambda: ball(1).pi(),
}


class TooClose(LimitError):
    """Two numbers agree to every digit that was worked out."""


@dataclass(frozen=True, repr=False)
class ClosedForm:
    """A real number, as a ``term`` of rationals, ``pi``, ``+ * /``, ``exp``, ``log`` and roots of rationals."""

    term: Term

    def __post_init__(self) -> None:
        if fold(self.term, lambda _, sizes: 1 + sum(sizes)) > MAX_PARTS:
            raise LimitError(f"a number with roots, exp or log may have {MAX_PARTS} parts")

    def ball(self) -> arb:
        """An enclosure at the working precision."""
        return fold(self.term, _ball_of)

    def __ceil__(self) -> int:
        above = ceil(enclose(self.ball, 1)[0])
        return above + 1 if compare(self, Fraction(above)) > 0 else above

    def __floor__(self) -> int:
        above = ceil(self)
        return above - 1 if compare(self, Fraction(above)) < 0 else above

    def __repr__(self) -> str:
        return repr(self.term)


@dataclass(frozen=True, repr=False)
class Root(ClosedForm):
    """``|radicand|^(1/degree)``, with the sign of the radicand. No lower power of it is rational."""

    radicand: Fraction
    degree: int

    @staticmethod
    def of(radicand: Fraction, degree: int) -> Root:
        size = _applied("sqrt", abs(radicand)) if degree == 2 else _applied("^", abs(radicand), Fraction(1, degree))
        return Root((size if radicand > 0 else _applied("neg", size)).term, radicand, degree)


Closed: TypeAlias = Fraction | ClosedForm


def term_of(x: Closed) -> Term:
    return x.term if isinstance(x, ClosedForm) else number(x)


def _applied(operator: str, *operands: Closed) -> ClosedForm:
    return ClosedForm(Apply(operator, map(term_of, operands), Sort.NUMBER))


def _rational_of(term: Term) -> Fraction | None:
    return rational(term.value) if isinstance(term, Constant) else None


def _ball_of(term: Term, parts: list[arb]) -> arb:
    if not isinstance(term, Apply):
        return ball(_rational_of(term) or 0)
    if term.operator == "^" and (share := _rational_of(term.parts[1])):
        return parts[0].root(share.denominator)
    return _ON_BALLS[term.operator](*parts)


def _argument(x: Closed, operator: str) -> Closed | None:
    """The number of which this is the ``exp`` or the ``log``, if it is written so."""
    if not (isinstance(x, ClosedForm) and isinstance(x.term, Apply) and x.term.operator == operator):
        return None
    return _from_term(x.term.parts[0])


def _from_term(term: Term) -> Closed:
    """The number whose term this is. A root is known as one again."""
    if not isinstance(term, Apply):
        return _rational_of(term) or Fraction(0)
    if term.operator == "neg":
        return times(Fraction(-1), _from_term(term.parts[0]))
    if term.operator in ("sqrt", "^"):
        radicand, share = [*map(_from_term, term.parts), Fraction(1, 2)][:2]
        return raised(radicand, share)
    return ClosedForm(term)


def bits_of(x: Closed) -> int:
    """How many bits its rationals have."""
    rationals = filter(None, map(_rational_of, walk(term_of(x))))
    return sum(value.numerator.bit_length() + value.denominator.bit_length() for value in rationals)


def _ball(x: Closed) -> arb:
    return x.ball() if isinstance(x, ClosedForm) else ball(x)


def spelled(x: Closed) -> str:
    return repr(term_of(x))


def as_root(x: Closed) -> tuple[Fraction, int] | None:
    """The radicand and the degree, if this is a rational or a root of one."""
    if isinstance(x, Root):
        return x.radicand, x.degree
    return None if isinstance(x, ClosedForm) else (x, 1)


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
    return signed if degree == 1 else Root.of(signed, degree)


def _linear(term: Term, factor: Fraction) -> Iterator[tuple[Fraction, Term]]:
    """A multiple of a term, as a sum of multiples of terms that are no sums."""
    operator = term.operator if isinstance(term, Apply) else ""
    if operator == "+":
        for part in term.parts:
            yield from _linear(part, factor)
    elif operator == "*" and (first := _rational_of(term.parts[0])):
        yield from _linear(term.parts[1], factor * first)
    elif operator == "*" and (second := _rational_of(term.parts[1])):
        yield from _linear(term.parts[0], factor * second)
    else:
        yield factor, term


def _is_same_sum_of_logarithms(x: Term, y: Term) -> bool:
    """Whether they are equal by the laws of logarithms of rationals. A quotient is multiplied out by a rational."""
    for quotient, other in ((x, y), (y, x)):
        if isinstance(quotient, Apply) and quotient.operator == "/" and _rational_of(other):
            return _is_same_sum_of_logarithms(quotient.parts[0], Apply("*", [other, quotient.parts[1]], Sort.NUMBER))
    constant, logarithms = Fraction(0), Logarithms()
    for factor, term in (*_linear(x, Fraction(1)), *_linear(y, Fraction(-1))):
        if (value := _rational_of(term)) is not None:
            constant += factor * value
        elif isinstance(term, Apply) and term.operator == "log" and (argument := _rational_of(term.parts[0])):
            logarithms.append((factor, argument))
        else:
            return False
    return constant == 0 and cancel(logarithms)


def compare(x: Closed, y: Closed | int) -> int:
    """The sign of ``x - y``."""
    other, bits = y if isinstance(y, ClosedForm) else Fraction(y), 64
    if not isinstance(x, ClosedForm) and not isinstance(other, ClosedForm):
        return (x > other) - (x < other)
    while x != other:
        with working_precision(bits):
            gap = _ball(x) - _ball(other)
            if gap > 0 or gap < 0:
                return 1 if gap > 0 else -1
        if bits == 64 and _is_same_sum_of_logarithms(term_of(x), term_of(other)):
            break
        if bits > _SPARE_BITS + 2 * (bits_of(x) + bits_of(other)):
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
    if x == 1:
        return y
    return x if y == 1 else _applied("*", x, y)


def over(x: Closed, y: Closed) -> Closed:
    if not compare(y, 0):
        raise InputError("division by zero")
    if root := as_root(y):
        return times(x, _root(1 / root[0], root[1]))
    return Fraction(x == y) if x in (0, y) else _applied("/", x, y)


def plus(x: Closed, y: Closed) -> Closed:
    if not isinstance(x, ClosedForm) and not isinstance(y, ClosedForm):
        return x + y
    if x == 0:
        return y
    return x if y == 0 else _applied("+", x, y)


def minus(x: Closed, y: Closed) -> Closed:
    return Fraction(0) if x == y else plus(x, times(Fraction(-1), y))


def exp(x: Closed) -> Closed:
    if compare(x, MAX_EXPONENT) > 0 or compare(x, -MAX_EXPONENT) < 0:
        raise LimitError(f"exp takes numbers from -{MAX_EXPONENT:,} to {MAX_EXPONENT:,}, and powers are no larger")
    if (inverse := _argument(x, "log")) is not None:
        return inverse
    return Fraction(1) if x == 0 else _applied("exp", x)


def log(x: Closed) -> Closed:
    if compare(x, 0) <= 0:
        raise InputError(f"the logarithm needs a positive number, not {shorten(spelled(x))}")
    if (inverse := _argument(x, "exp")) is not None:
        return inverse
    return Fraction(0) if x == 1 else _applied("log", x)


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


def closed(value: Any) -> Closed:
    """An exact number, or a sympy number made of rationals, ``pi``, sums, products, powers, ``exp`` and ``log``."""
    if isinstance(value, ClosedForm):
        return value
    if not getattr(value, "is_number", False) or value.is_Number:
        return rational(value)
    if type(value).__name__ not in _OF_SYMPY:
        raise InputError(f"{shorten(str(value))} is not made of rationals, pi, + - * /, powers, exp and log")
    return _OF_SYMPY[type(value).__name__](*map(closed, value.args))


_OF_SYMPY: dict[str, Callable[..., Closed]] = {
    "Add": lambda *parts: reduce(plus, parts),
    "Mul": lambda *parts: reduce(times, parts),
    "Pow": raised,
    "exp": exp,
    "log": log,
    "Exp1": partial(exp, Fraction(1)),
    "Pi": lambda *_: _applied("pi"),
}
_OF_TWO: dict[str, Callable[[Closed, Closed], Closed]] = {
    "+": plus,
    "*": times,
    "-": minus,
    "/": over,
    "^": raised,
    "min": lambda x, y: x if compare(x, y) <= 0 else y,
    "max": lambda x, y: x if compare(x, y) >= 0 else y,
}
_OF_ONE: dict[str, Callable[[Closed], Closed]] = {
    "neg": lambda x: minus(Fraction(0), x),
    "abs": lambda x: times(Fraction(compare(x, 0)), x),
    "floor": lambda x: Fraction(floor(x)),
    "ceil": lambda x: Fraction(ceil(x)),
    "sqrt": lambda x: raised(x, Fraction(1, 2)),
    "exp": exp,
    "log": log,
}


def calculate(sign: str, operands: Sequence[Closed]) -> Closed:
    """The result of an operator of terms."""
    return reduce(_OF_TWO[sign], operands) if sign in _OF_TWO else _OF_ONE[sign](*operands)


def with_digits(x: ClosedForm) -> str:
    """The number, with its first digits if they are known."""
    with working_precision(256 + bits_of(x)):
        found = x.ball()
        return f"{x} ≈ {found.str(6, radius=False)}" if found.rel_accuracy_bits() > 30 else str(x)

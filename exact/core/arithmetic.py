"""The operators of terms, on rationals and on numbers that are known only between bounds."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import product
from typing import TypeGuard

from exact.core.answers import Bounds, Evidence, ends
from exact.errors import InputError, UndecidedError
from exact.limits import MAX_DIGITS, multinomial_digits, require_digits
from exact.numbers.rationals import power, shorten, text
from exact.numbers.relations import TERM_RELATIONS
from exact.numbers.vectors import Rational

_PLAIN = frozenset([int, Fraction])
_SAFE_BITS = int(MAX_DIGITS * math.log2(10))  # no number of so many bits has too many digits


def is_rational(value: object) -> TypeGuard[Rational]:
    return type(value) is int or Fraction in type(value).__mro__  # isinstance runs in Python for an abstract class


def are_rational(values: Sequence[object]) -> TypeGuard[Sequence[Rational]]:
    return _PLAIN.issuperset(map(type, values)) or all(map(is_rational, values))


def within_limit(number: Rational) -> Rational:
    """The number, unless it has too many digits."""
    height = max(abs(number.numerator), number.denominator)
    if height.bit_length() > _SAFE_BITS:
        require_digits(MAX_DIGITS + 1 if height >= 10**MAX_DIGITS else MAX_DIGITS)
    return number


def calculate(sign: str, numbers: Sequence[Rational]) -> Rational:
    """The result of one of the ``OPERATORS``: an int if it is whole, and otherwise a plain ``Fraction``."""
    result = OPERATORS[sign](*numbers)
    if type(result) is int and result.bit_length() <= _SAFE_BITS:
        return result
    if result.denominator == 1:
        return within_limit(result.numerator)
    return within_limit(result if type(result) is Fraction else Fraction(result))


def _in_halves(combine: Callable[[Rational, Rational], Rational], numbers: Sequence[Rational]) -> Rational:
    """Long numbers meet only at the end, so the time is about that of the last step."""
    if len(numbers) <= 2:
        return reduce(combine, numbers)
    middle = len(numbers) // 2
    return within_limit(combine(_in_halves(combine, numbers[:middle]), _in_halves(combine, numbers[middle:])))


def _quotient(top: Rational, bottom: Rational) -> Fraction:
    if not bottom:
        raise InputError("division by zero")
    return Fraction(top, bottom)


def _whole(number: Rational, least: int | None = None) -> int:
    if number.denominator != 1 or (least is not None and number < least):
        bound = "" if least is None else f" of at least {least}"
        raise InputError(f"a whole number{bound} is needed here, not the number {shorten(text(number))}")
    return number.numerator


def _factorial(n: Rational) -> int:
    require_digits(math.lgamma(min(_whole(n, 0), 10**6) + 1) / math.log(10))
    return math.factorial(n.numerator)


def _binomial(n: Rational, k: Rational) -> int:
    top, chosen = _whole(n, 0), _whole(k)
    fewer = min(chosen, top - chosen)
    if fewer <= 0:
        return int(fewer == 0)
    if top < 10**12:
        require_digits(multinomial_digits([fewer, top - fewer]) - 1)
    else:  # floats lose the logarithms of such factorials, so this is a lower bound on the digits
        require_digits(min(fewer, 10**6) * (math.log10(top) - math.log10(fewer)))
    return math.comb(top, fewer)


OPERATORS: dict[str, Callable[..., Rational]] = {
    "+": lambda *numbers: _in_halves(operator.add, numbers),
    "*": lambda *numbers: _in_halves(operator.mul, numbers),
    "-": operator.sub,
    "/": _quotient,
    "^": lambda base, exponent: power(Fraction(base), _whole(exponent)),
    "neg": operator.neg,
    "abs": abs,
    "floor": math.floor,
    "ceil": math.ceil,
    "min": lambda *numbers: min(numbers),
    "max": lambda *numbers: max(numbers),
    "factorial": _factorial,
    "binomial": _binomial,
}


def enclosed(sign: str, numbers: Sequence[Rational | Bounds]) -> Bounds:
    """Bounds on the result of an operator that is monotone in each operand, or of ``abs``."""
    if len(numbers) > 2:
        middle = len(numbers) // 2
        return enclosed(sign, [enclosed(sign, numbers[:middle]), enclosed(sign, numbers[middle:])])
    if sign in ("^", "factorial", "binomial"):
        raise UndecidedError(f"'{sign}' is not worked out for a number that is known only between bounds")
    low, high = ends(numbers[-1])
    if sign == "/" and low <= 0 <= high and low < high:
        raise UndecidedError("a divisor is known only between bounds that allow zero")
    results = [calculate(sign, corner) for corner in product(*map(ends, numbers))]
    if sign == "abs" and low <= 0 <= high:
        results.append(0)
    return Bounds(min(results), max(results), Evidence(None, "by arithmetic on bounds"))


def holds_for(relation: str, least: int, greatest: int) -> bool | None:
    """Whether ``x relation y`` holds, if the sign of ``x - y`` is from ``least`` to ``greatest``. None if it may."""
    holds = TERM_RELATIONS[relation]
    found = {bool(holds(sign, 0)) for sign in range(least, greatest + 1)}
    return found.pop() if len(found) == 1 else None


def compared(relation: str, left: Rational | Bounds, right: Rational | Bounds) -> bool | None:
    """Whether a relation holds for all numbers within the bounds, for none, or (None) only for some."""
    (left_low, left_high), (right_low, right_high) = ends(left), ends(right)
    return holds_for(relation, _order(left_low, right_high), _order(left_high, right_low))


def _order(x: Rational, y: Rational) -> int:
    return (x > y) - (x < y)

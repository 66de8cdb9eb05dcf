"""Arithmetic and logic on what is known: exact numbers, bounds on a number, and truth values that may be undecided."""

import operator
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import ceil, comb, factorial, floor
from typing import TypeAlias, TypeGuard, TypeVar

from ...allowance import bits_of, keep, spend
from ...reading import RELATIONS, Rejected, array, integer, rational, require

Item = TypeVar("Item")
Number: TypeAlias = int | Fraction
Truth: TypeAlias = bool | None  # None is undecided

_SHORT_WHOLE = re.compile("-?[0-9]{1,30}")
_EXACT = frozenset([int, Fraction])

# The kinds whose answer is two bounds on one number. Other pairs of numbers are no interval.
ENCLOSURES = (
    "chains.limit_bounds",
    "credal.lower_entropy",
    "credal.upper_entropy",
    "datamodels.bounds",
    "datamodels.quotient_bounds",
    "estimation.decay",
    "estimation.divergence",
    "estimation.pinsker",
    "exchangeability.lower",
    "exchangeability.upper",
    "networks.bounds",
    "variances.by_previsions",
)


class Undefined(Rejected):
    """An operation has no value at these numbers."""


@dataclass(frozen=True)
class Bounds:
    """A number of which only ``low <= x <= high`` is known."""

    low: Number
    high: Number


@dataclass(frozen=True)
class Infinite:
    """``inf`` or ``-inf``. It can only be compared."""

    sign: int


INFINITE: dict[object, Infinite] = {"inf": Infinite(1), "-inf": Infinite(-1)}


def read_number(written: object) -> Number:
    return int(written) if type(written) is str and _SHORT_WHOLE.fullmatch(written) else _plain(rational(written))


def read_operand(written: object, earlier: Sequence[object]) -> object:
    """The position of an earlier value, a number in a string, or a truth value."""
    if type(written) is int:
        return earlier[written if 0 <= written < len(earlier) else integer(written, 0, len(earlier))]
    return written if type(written) is bool else INFINITE.get(written) or read_number(written)


def read_bounds(written: object) -> Number | Bounds:
    """A number, ``[low, high]`` or ``{"lower": low, "upper": high}``."""
    if type(written) is dict:
        written = [written["lower"], written["upper"]]
    low, high = map(read_number, array(written, 2) if type(written) is list else [written, written])
    return between(low, high)


def between(low: Number, high: Number) -> Number | Bounds:
    require(low <= high, "the bounds are in the wrong order")
    return low if low == high else Bounds(low, high)


def exact(value: object) -> Number:
    if type(value) is int or type(value) is Fraction:
        return value
    raise Rejected(
        "an exact number is needed, not bounds" if isinstance(value, Bounds) else "an exact number is needed"
    )


def are_exact(values: Collection[object]) -> TypeGuard[Sequence[Number]]:
    return _EXACT.issuperset(map(type, values))


def all_exact(values: Collection[object]) -> Collection[Number]:
    """The same values, each of which must be ``exact``."""
    return values if are_exact(values) else list(map(exact, values))


def whole(value: object) -> int:
    if exact(value).denominator != 1:
        raise Undefined("a whole number was expected")
    return exact(value).numerator


def ends(value: object) -> tuple[Number, Number]:
    return (value.low, value.high) if isinstance(value, Bounds) else (exact(value), exact(value))


def truth(value: object) -> Truth:
    if value is None or isinstance(value, bool):
        return value
    raise Rejected("a truth value is needed")


def _plain(number: Number) -> Number:
    """Whole numbers are kept as ints, which are quicker."""
    return number.numerator if number.denominator == 1 else number


def _natural(number: Number) -> int:
    if number < 0:
        raise Undefined("a number of at least 0 was expected")
    return whole(number)


def _quotient(top: Number, bottom: Number) -> Fraction:
    if bottom == 0:
        raise Undefined("a divisor is zero")
    return Fraction(top, bottom)


def _power(base: Number, exponent: Number) -> Number:
    power: Number = base ** abs(whole(exponent))
    return power if exponent >= 0 else _quotient(1, power)


OPERATIONS: dict[str, Callable[..., Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _quotient,
    "^": _power,
    "neg": operator.neg,
    "abs": abs,
    "floor": floor,
    "ceil": ceil,
    "min": min,
    "max": max,
    "factorial": lambda n: factorial(_natural(n)),
    "binomial": lambda n, k: comb(_natural(n), whole(k)) if whole(k) >= 0 else 0,
}
ASSOCIATIVE = ("+", "*", "min", "max", "and", "or")


def in_halves(join: Callable[[Item, Item], Item], items: Sequence[Item]) -> Item:
    """An associative operation on one or more items. Long results meet only at the end, which is far quicker."""
    if len(items) < 2:
        return items[0]
    middle = len(items) // 2
    return join(in_halves(join, items[:middle]), in_halves(join, items[middle:]))


def _result_bits(operation: str, numbers: Sequence[Number]) -> int:
    """About how many bits the result can have."""
    if operation == "binomial":
        return bits_of(numbers[0]) * max(1, floor(min(numbers[1], numbers[0] - numbers[1])))
    if operation in ("^", "factorial") and numbers[0] not in (-1, 0, 1):
        return bits_of(numbers[0]) * max(1, abs(int(numbers[-1])))
    return sum(map(bits_of, numbers))


def _on_numbers(operation: str, numbers: Sequence[Number]) -> Number:
    if (bits := _result_bits(operation, numbers)) <= 1000:
        spend(20)
    else:
        bits = min(bits, 2**100)
        spend(20, bits // 4, bits // 16)
        keep(1, bits)
    result = OPERATIONS[operation](*numbers)
    return result if type(result) is int else _plain(result)


def _on_bounds(operation: str, operands: Sequence[object]) -> Number | Bounds:
    """Each of these operations is extreme at the ends of its operands, or for ``abs`` and ``^`` at zero."""
    ranges: list[tuple[Number, ...]] = [ends(operand) for operand in operands]
    require(operation not in ("factorial", "binomial"), f"'{operation}' needs exact numbers here, not bounds")
    if operation == "^":
        whole(operands[1])
    if operation == "/":
        require(not ranges[1][0] <= 0 <= ranges[1][1], "a divisor may be zero")
    if operation in ("abs", "^") and ranges[0][0] < 0 < ranges[0][1]:
        ranges[0] += (0,)
    results = [_on_numbers(operation, corner) for corner in product(*ranges)]
    return between(min(results), max(results))


def calculate(operation: str, operands: Sequence[object]) -> Number | Bounds:
    """One of the ``OPERATIONS``. On bounds, it gives bounds on every possible result."""
    if not operands:
        return {"+": 0, "*": 1}[operation]
    if operation in ASSOCIATIVE and len(operands) != 2:
        numbers = [operand if isinstance(operand, Bounds) else exact(operand) for operand in operands]
        return in_halves(lambda left, right: calculate(operation, (left, right)), numbers)
    if len(operands) > 2:
        raise Rejected(f"'{operation}' has too many operands")
    return _on_numbers(operation, operands) if are_exact(operands) else _on_bounds(operation, operands)


def compare(relation: str, left: object, right: object) -> Truth:
    """True if the relation holds for all numbers that the two sides may be, and false if it holds for none."""
    if are_exact(sides := (left, right)):
        (top, bottom), (other_top, other_bottom) = sides[0].as_integer_ratio(), sides[1].as_integer_ratio()
        bits, other_bits = top.bit_length() + bottom.bit_length(), other_top.bit_length() + other_bottom.bit_length()
        spend(20, 2 * bits, other_bits // 8)
        excess = top * other_bottom - other_top * bottom
        if excess == 0:
            return 0 in RELATIONS[relation]
        return (1 if excess > 0 else -1) in RELATIONS[relation]
    if isinstance(left, Infinite) or isinstance(right, Infinite):
        left, right = (side.sign if isinstance(side, Infinite) else 0 * ends(side)[0] for side in (left, right))
    (left_low, left_high), (right_low, right_high) = ends(left), ends(right)
    spend(20, bits_of(left_low) + bits_of(left_high), (bits_of(right_low) + bits_of(right_high)) // 16)
    possible = set()
    if left_low < right_high:
        possible.add(-1)
    if left_high > right_low:
        possible.add(1)
    if left_low <= right_high and right_low <= left_high:
        possible.add(0)
    if possible <= RELATIONS[relation]:
        return True
    return None if possible & RELATIONS[relation] else False


def connect(connective: str, operands: Sequence[object]) -> Truth:
    """``not``, ``and``, ``or`` or ``implies``. An undecided operand counts only if it matters."""
    truths = [truth(operand) for operand in operands]
    if connective == "not":
        [only] = truths
        return None if only is None else not only
    if connective == "implies":
        premise, conclusion = truths
        return connect("or", [connect("not", [premise]), conclusion])
    deciding = {"or": True, "and": False}[connective]
    if deciding in truths:
        return deciding
    return None if None in truths else not deciding

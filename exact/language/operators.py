"""What the signs mean for numbers, statements and gambles. All other values bring their own operators."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import product
from math import log2
from typing import TYPE_CHECKING, Any

from exact.core.answers import Answer, Bounds, Verdict, ends
from exact.core.gambles import RELATIONS as PYTHON_RELATIONS
from exact.core.gambles import Gamble
from exact.errors import InputError
from exact.language.errors import Undecided
from exact.language.truths import Enclosure, Truth, derived, junction, negation, result_of
from exact.language.values import Members, Span, describe, is_number
from exact.language.words import vocabulary
from exact.limits import MAX_DIGITS, require_digits
from exact.numbers.rationals import power, shorten

if TYPE_CHECKING:
    from exact.language.scope import Scope
    from exact.language.syntax import Node

RELATIONS = {sign.replace("==", "="): holds for sign, holds in PYTHON_RELATIONS.items()}
ARITHMETIC: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "neg": operator.neg,
}
PARENTHESES = "A comparison inside arithmetic needs parentheses"
_LOGIC = ("and", "or", "not")
_SAFE_BITS = int(MAX_DIGITS * log2(10))  # no number of so many bits has too many digits


def operate(scope: Scope, sign: str, operands: Sequence[Any], node: Node | None = None) -> Any:
    """The result of an operator. ``node`` is the source that a report quotes for it."""
    if sign in ARITHMETIC and all(map(is_number, operands)):
        result = _arithmetic(sign, operands)
        if result is not NotImplemented:
            return derived(result, sign, operands)
    elif sign in ("+", "-", "*", "/", "neg") and all(map(_is_bounded, operands)):
        return _enclosed(sign, operands)
    elif sign in RELATIONS and all(map(_is_bounded, operands)):
        return Truth(_compared(sign, *operands), sign, operands, node.text if node else "")
    elif sign in _LOGIC and all(isinstance(each, Truth) for each in operands):
        return negation(operands[0]) if sign == "not" else junction(sign, operands)
    values = scope.file.trail.flattened(operands)
    if _are_native(scope, sign, values):
        return _on_gambles(scope, sign, values)
    for word in vocabulary.typed("operator", sign, *values):
        result = word.action(scope, sign, *values)
        if result is not NotImplemented:
            return _recorded(scope, result, operands, node.text if node else "")
    return _otherwise(scope, sign, values)


def joined(scope: Scope, operation: str, values: Sequence[Any]) -> Any:
    """The ``and`` or the ``or`` of statements, or of events."""
    if all(isinstance(value, Truth) for value in values):
        return junction(operation, values)
    return reduce(lambda left, right: operate(scope, operation, (left, right)), values)


def _recorded(scope: Scope, result: Any, operands: Sequence[Any], text: str) -> Any:
    if result is None or isinstance(result, bool):
        return Truth(result, operands=operands, text=text)
    if isinstance(result, Answer):
        scope.file.trail.answers.append((text, result))
    return result_of(result, text)


def _arithmetic(sign: str, operands: Sequence[Any]) -> Any:
    if sign == "^":
        base, exponent = operands
        return power(Fraction(base), exponent.numerator) if exponent.denominator == 1 else NotImplemented
    if sign == "/" and not operands[1]:
        raise InputError("division by zero")
    return within_limit(Fraction(*operands) if sign == "/" else ARITHMETIC[sign](*operands))


def within_limit(number: int | Fraction) -> int | Fraction:
    height = max(abs(number.numerator), number.denominator)
    if height.bit_length() > _SAFE_BITS:
        require_digits(MAX_DIGITS + (height >= 10**MAX_DIGITS))
    return number


def _is_bounded(value: Any) -> bool:
    return is_number(value) or isinstance(value, Bounds)


def _enclosed(sign: str, operands: Sequence[Any]) -> Enclosure:
    low, high = ends(operands[-1])
    if sign == "/" and low <= 0 <= high and low < high:
        raise Undecided("a divisor is known only between bounds that allow zero")
    return Enclosure([_arithmetic(sign, corner) for corner in product(*map(ends, operands))], sign, operands)


def _compared(sign: str, left: Any, right: Any) -> bool | None:
    """Whether a relation holds for all numbers within the bounds, for none, or only for some."""
    (a, b), (c, d) = ends(left), ends(right)
    least, most = (a > d) - (a < d), (b > c) - (b < c)
    found = {RELATIONS[sign](order, 0) for order in range(least, most + 1)}
    return found.pop() if len(found) == 1 else None


def is_gamble_like(scope: Scope, value: Any) -> bool:
    """A gamble or an event in any spelling, but not a list or a set of other things."""
    if type(value) is list:
        return all(is_number(item) or hasattr(item, "free_symbols") for item in value)
    if isinstance(value, Members):
        return all(isinstance(item, Gamble | str) or type(item) is tuple or is_number(item) for item in value)
    return scope.world.is_gamble(value)


def _are_native(scope: Scope, sign: str, values: list[Any]) -> bool:
    gambles = [value for value in values if is_gamble_like(scope, value)]
    if not gambles or not (sign in ARITHMETIC or sign in RELATIONS or sign in _LOGIC):
        return False
    if sign in ("=", "!=") and all(isinstance(value, Members) or type(value) is list for value in values):
        return False
    return all(is_number(value) or isinstance(value, str) or is_gamble_like(scope, value) for value in values)


def _on_gambles(scope: Scope, sign: str, values: list[Any]) -> Any:
    world = scope.world
    if sign in RELATIONS:
        return world.compare(sign, *values)
    if sign in _LOGIC:
        first, *others = map(world.event, values)
        return ~first if sign == "not" else first & others[0] if sign == "and" else first.union(*others)
    if sign == "-" and all(isinstance(value, Members) for value in values):
        first, second = map(world.event, values)
        if not (first & second).is_empty and not (second & ~first).is_empty:
            one, other = (shorten(str(value), 30) for value in values)
            raise InputError(
                f"{one} - {other} has two readings. Write {one} and not {other} for the event, "
                f"or 1*{one} - {other} for the gamble"
            )
    if sign == "^" and not is_number(values[1]):
        return _power_of(scope, *values)
    operands = [world.gamble(v) if world.is_gamble(v) or isinstance(v, str) else v for v in values]
    if sign == "^" and type(operands[0]) is Gamble and operands[1].denominator == 1:
        power(max(operands[0].max(), -operands[0].min()), abs(operands[1].numerator))  # refuses before the others
    result = ARITHMETIC[sign](*operands)
    if type(result) is Gamble:
        within_limit(result.vector.denominator)
        if isinstance(entries := result.vector.numerators, tuple):
            within_limit(max(map(abs, entries)))
    return result


def _power_of(scope: Scope, base: Any, exponent: Any) -> Any:
    if scope.world.is_gamble(base):
        raise InputError(f"a gamble has powers by numbers only, not by {describe(exponent)}. For A^c, write not A")
    return scope.gamble(exponent).powers_of(scope.number(base))


def _otherwise(scope: Scope, sign: str, values: list[Any]) -> Any:
    """A gamble with a formula, or Python's arithmetic on a topic's own objects."""
    is_statement = [isinstance(value, Truth | Verdict) for value in values]
    if sign in ARITHMETIC and any(is_statement):
        raise InputError("a statement is not a number. Write cases(statement, 1, 0)")
    formulas = [hasattr(value, "free_symbols") for value in values]
    gambles = [scope.world.is_gamble(value) for value in values]
    if any(gambles) and all(map(operator.or_, formulas, gambles)) and (sign in ARITHMETIC or sign in RELATIONS):
        return _on_gambles(scope, sign, values)
    if sign in ARITHMETIC and all(map(is_number, values)):
        raise InputError("the exponent must be a whole number")
    if sign in ARITHMETIC and not any(isinstance(value, str | list | tuple | dict | Span | Bounds) for value in values):
        try:
            return ARITHMETIC[sign](*values)
        except TypeError:
            pass
    spelled = "-" if sign == "neg" else sign
    advice = f". {PARENTHESES}" * (sign in ARITHMETIC and any(isinstance(value, str) for value in values))
    raise InputError(f"'{spelled}' does not apply to {' and '.join(map(describe, values))}{advice}")

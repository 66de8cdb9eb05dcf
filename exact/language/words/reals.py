"""``sqrt``, ``log``, ``exp`` and powers that are not whole."""

from __future__ import annotations

from fractions import Fraction
from typing import Annotated

from exact.core import closed_forms
from exact.core.answers import Bounds, Evidence, ends
from exact.core.arithmetic import enclosed, holds_for, is_rational
from exact.core.closed_forms import Closed, ClosedForm, TooClose, closed, compare
from exact.core.gambles import Gamble
from exact.core.terms import Sort
from exact.errors import InputError, LimitError, UndecidedError
from exact.language.errors import TooLong
from exact.language.file import File
from exact.language.operations import MIRRORED, PYTHON, infinite_sign
from exact.language.signatures import vocabulary as words
from exact.language.values import Truth, declare, describe, sort_of
from exact.models.desirability.assumptions import PrevisionSum
from exact.numbers.enclosures import enclose

_PLACES_BESIDE_BOUNDS = 25

declare(ClosedForm, Sort.NUMBER, "a number with roots, exp or log")


def _real(file: File, value: object) -> Closed:
    if is_rational(value) or isinstance(value, ClosedForm):
        return closed(value)
    if isinstance(value, Bounds) and not value.width:
        return closed(value.lower)
    if isinstance(value, PrevisionSum):
        raise InputError("an assumption needs exact rationals, not a number with roots, exp or log")
    if sort_of(value) in (Sort.NUMBER, Sort.GAMBLE, Sort.EVENT):
        raise UndecidedError(f"roots, exp and log are worked out for plain numbers, and not for {describe(value)}")
    raise InputError(f"a number is needed here, not {describe(value)}")


Real = Annotated[Closed, _real]


@words.function("sqrt exp log")
def _of_one(file: File, word: str, x: object) -> Fraction | ClosedForm:
    """``sqrt`` is the square root.
    ``log`` is the natural logarithm.
    ``exp`` is the exponential function.
    """
    if sort_of(x) is not Sort.NUMBER:
        raise InputError(f"'{word}' takes a number, not {describe(x)}")
    return _calculate(word, _real(file, x))


@words.operator("+ - * / ^ neg abs floor ceil min max", ClosedForm)
def _arithmetic(file: File, word: str, *operands: object) -> Fraction | ClosedForm | Bounds:
    if any(isinstance(each, Bounds) for each in operands):
        return enclosed(word, [each if isinstance(each, Bounds) else _between(_real(file, each)) for each in operands])
    return _calculate(word, *(_real(file, each) for each in operands))


def _between(number: Closed) -> Fraction | Bounds:
    if not isinstance(number, ClosedForm):
        return number
    return Bounds(*enclose(number.ball, _PLACES_BESIDE_BOUNDS), Evidence(None, "by its first digits"))


@words.function("<root>")
def _calculate(word: str, *operands: Real) -> Fraction | ClosedForm:
    try:
        return closed_forms.calculate("^" if word == "<root>" else word, operands)
    except TooClose:
        raise
    except LimitError as limit:  # the number itself is too large
        raise TooLong(str(limit)) from None


@words.operator(" ".join(MIRRORED), ClosedForm)
def _compare(file: File, word: str, left: object, right: object) -> object:
    if isinstance(right, Gamble):
        word, left, right = MIRRORED[word], right, left
    if isinstance(left, Gamble):
        orders = left.map(lambda value: compare(value, _real(file, right)))
        return orders.compare("==" if word == "=" else word, 0)
    if any(infinite := [infinite_sign(left), infinite_sign(right)]):
        return PYTHON[word](*infinite)
    sides = [list(ends(side)) if isinstance(side, Bounds) else [_real(file, side)] for side in (left, right)]
    try:
        signs = {compare(x, y) for x in sides[0] for y in sides[1]}
    except TooClose as error:
        return Truth(None, str(error))
    return holds_for(word, min(signs), max(signs))


@words.operator("shown", ClosedForm)
def _shown(number: ClosedForm) -> str:
    return closed_forms.with_digits(number)

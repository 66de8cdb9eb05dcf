"""The values that a formula has on the pieces of its range."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import TypeGuard

from exact.core.parameters.point_values import Compound, Points
from exact.numbers.algebraic import Algebraic, Real, real_text
from exact.numbers.rational_functions import Element, FieldNumber, RationalFunction
from exact.numbers.rationals import rational
from exact.theorems.findings import PieceValue


def _real_at(number: Element | Algebraic, point: Sequence[Real]) -> Real:
    if (value := number.at(point) if isinstance(number, RationalFunction) else number) is None:
        raise ZeroDivisionError
    return value


def rational_at(number: FieldNumber, point: Sequence[Real]) -> Fraction:
    """The value at a rational point."""
    return rational(_real_at(number, point) if isinstance(number, RationalFunction) else number)


def value_at(value: PieceValue, point: Sequence[Real]) -> PieceValue:
    if isinstance(value, Compound) and all(isinstance(x, Fraction) for x in point):
        return value.substituted(partial(rational_at, point=point))
    if isinstance(value, Points):
        items = value.items
        if all(isinstance(x, Fraction) for x in point):  # a gamble holds no other numbers
            items = tuple(item._substituted(partial(rational_at, point=point)) for item in items)
        return Points.of(([_real_at(entry, point) for entry in row] for row in value.points), items)
    return _real_at(value, point) if isinstance(value, RationalFunction) else value


def is_number(value: object) -> TypeGuard[Element]:
    return isinstance(value, Fraction | RationalFunction)


def same(first: PieceValue, second: PieceValue, point: Sequence[Real] | None) -> bool:
    """Whether two values are the same formula, or else agree at the point if there is one."""
    if isinstance(first, bool) == isinstance(second, bool) and first == second:
        return True
    if point is None or not all(is_number(each) or isinstance(each, Points) for each in (first, second)):
        return False
    try:
        return bool(value_at(first, point) == value_at(second, point))
    except ZeroDivisionError:  # the formula of a neighbouring piece has a pole there
        return False


def written(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return real_text(value) if isinstance(value, Fraction | Algebraic) else str(value)


def height(point: Sequence[Real]) -> tuple[int, ...]:
    """Less for a simpler point: rational, then with small denominators, then near 0, then positive."""
    rationals = [x for x in point if isinstance(x, Fraction)]
    sizes = [(x.denominator, abs(x.numerator), x < 0) for x in rationals]
    return len(point) - len(rationals), *map(sum, zip(*sizes))


def agree_where(first: object, second: object, equations: Sequence[RationalFunction]) -> bool:
    """Whether two values are the same wherever each of some affine functions is zero."""
    if not (is_number(first) and is_number(second)):
        return False
    difference = first - second
    if not isinstance(difference, RationalFunction):
        return difference == 0
    left = [*(equation.top for equation in equations), difference.top]
    while len(left) > 1:
        if form := left.pop(0):
            left = [polynomial % form for polynomial in left]
    return not left[0] and difference.bottom is None

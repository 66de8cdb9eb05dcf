"""A piecewise polynomial as a person writes it: with ``max`` and ``min``, if a short such form exists.

A value that is at least another all over a piece is known to be so. So a maximum of minima is right if none of the
minima exceeds the value on any piece, and on each piece one of them reaches it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

from exact.numbers.rational_functions import Element, RationalFunction
from exact.theorems.findings import PieceValue
from exact.theorems.intervals import Where
from exact.theorems.values import is_number, written

if TYPE_CHECKING:
    from sympy import Expr

MOST_COMPARISONS = 3000


@dataclass(frozen=True)
class Extremum:
    """The ``max`` of the minima of some groups of values, or the ``min`` of their maxima."""

    outer: str
    groups: tuple[tuple[Element, ...], ...]

    @property
    def size(self) -> int:
        return sum(map(len, self.groups))

    def terms(self) -> list[str]:
        """The arguments of the outer function."""
        inner = "min" if self.outer == "max" else "max"
        return [_applied(inner, list(map(written, group))) for group in self.groups]

    def __str__(self) -> str:
        (first, *_), (second, *_) = self.groups[0], self.groups[-1]
        if self.outer == "max" and self.size == 2 == len(self.groups) and first + second == 0:
            return f"abs({min(self.terms(), key=lambda term: (term[0] == '-', len(term)))})"
        return _applied(self.outer, self.terms())

    def expression(self, converted: Callable[[Element], Expr]) -> Expr:
        """As a sympy expression, given the way to convert a value."""
        import sympy

        outer, inner = (sympy.Max, sympy.Min) if self.outer == "max" else (sympy.Min, sympy.Max)
        return outer(*(inner(*map(converted, group)) for group in self.groups))


def _applied(function: str, terms: list[str]) -> str:
    return f"{function}({', '.join(terms)})" if terms[1:] else terms[0]


def _groups(reaching: list[set[int]], within: list[set[int]]) -> list[set[int]] | None:
    """Few small sets, each of which meets every set of ``within``, such that each of ``reaching`` includes one."""
    groups: list[set[int]] = []
    for offered in sorted(reaching, key=len):
        if any(group <= offered for group in groups):
            continue
        if not all(offered & each for each in within):
            return None
        for value in sorted(offered, reverse=True):
            if all((offered - {value}) & each for each in within):
                offered = offered - {value}
        groups.append(offered)
    return groups


def extremum(
    valued: Sequence[tuple[Where, PieceValue]], is_nonnegative: Callable[[Where, RationalFunction], bool], most: int
) -> Extremum | None:
    """The form with at most so many terms, of which hardly any is repeated, if there is one."""
    pieces = [(where, value) for where, value in valued if is_number(value)]
    if len(pieces) < len(valued):
        return None
    values = sorted(dict.fromkeys(value for _, value in pieces), key=_simplicity)
    if not 1 < len(values) <= most or len(values) * len(pieces) > MOST_COMPARISONS:
        return None
    if any(isinstance(value, RationalFunction) and value.bottom is not None for value in values):
        return None

    def is_at_least(where: Where, first: Element, second: Element) -> bool:
        gap = first - second
        return is_nonnegative(where, gap) if isinstance(gap, RationalFunction) else gap >= 0

    above = [{i for i, other in enumerate(values) if is_at_least(where, other, own)} for where, own in pieces]
    below = [{i for i, other in enumerate(values) if is_at_least(where, own, other)} for where, own in pieces]
    forms = [
        Extremum(outer, tuple(tuple(values[i] for i in group) for group in sorted(map(sorted, groups))))
        for outer, groups in (("max", _groups(above, below)), ("min", _groups(below, above)))
        if groups is not None
    ]
    best = min(forms, key=lambda form: (form.size, -len(form.groups)), default=None)
    return best if best and best.size <= len(values) + 1 else None


def _simplicity(value: Element) -> tuple[int, str]:
    return 0 if isinstance(value, Fraction) else len(value.top), written(value)

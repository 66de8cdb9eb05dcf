"""Affine forms whose squares may prove a polynomial inequality.

On either side of a hyperplane, the square of its form is a product of two conditions. So a cut supplies the square.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction

from exact.checker.kernel.rational_functions import Key, key_of
from exact.numbers.vectors import cleared
from exact.theorems.points import Workspace


def _key(field: Workspace, row: list[Fraction]) -> Iterator[Key]:
    """The form with these factors and then this constant, unless it is constant."""
    if any(row[:-1]):
        monomials = [*(field.monomial(name, 1) for name in field.names), 0]
        yield key_of({monomial: c for monomial, c in zip(monomials, cleared(row)[0]) if c})


def completed_squares(field: Workspace, polynomial: Key) -> Iterator[Key]:
    """The forms that completing the square gives, one parameter after another, if the polynomial is quadratic."""
    size = len(field.names)
    matrix = [[Fraction(0)] * (size + 1) for _ in range(size + 1)]
    for monomial, c in polynomial:
        places = [place for place, power in enumerate(field.powers(monomial)) for _ in range(power)]
        if len(places) > 2:
            return
        i, j = [*places, size, size][:2]
        matrix[i][j] += c
        matrix[j][i] += c
    for place in range(size):
        if (row := matrix[place])[place] > 0:
            yield from _key(field, row)
            matrix = [[x - line[place] * y / row[place] for x, y in zip(line, row)] for line in matrix]


def from_middles(field: Workspace, polynomial: Key, middles: Mapping[str, Fraction]) -> Iterator[Key]:
    """Each parameter of a nonlinear term, less the middle of its range."""
    terms = [powers for monomial, _ in polynomial if sum(powers := field.powers(monomial)) > 1]
    for place, name in enumerate(field.names):
        if any(powers[place] for powers in terms):
            yield from _key(field, [*(Fraction(other == name) for other in field.names), -middles[name]])

"""Affine forms whose squares may prove a polynomial inequality.

On either side of a hyperplane, the square of its form is a product of two conditions. So a cut supplies the square.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from exact.numbers.algebraic import to_flint

if TYPE_CHECKING:
    from flint import fmpq_mpoly


def completed_squares(polynomial: fmpq_mpoly) -> Iterator[fmpq_mpoly]:
    """The forms that completing the square gives, one parameter after another, if the polynomial is quadratic."""
    for place in range(polynomial.context().nvars() if polynomial.total_degree() == 2 else 0):
        slope = polynomial.derivative(place)
        if (curvature := slope.derivative(place).leading_coefficient()) > 0:
            yield slope
            polynomial -= slope**2 / (2 * curvature)


def from_middles(polynomial: fmpq_mpoly, middles: Sequence[Fraction]) -> Iterator[fmpq_mpoly]:
    """Each parameter of a nonlinear term, less the middle of its range."""
    curved = [powers for powers in polynomial.monoms() if sum(powers) > 1]
    for place, middle in enumerate(middles):
        if any(powers[place] for powers in curved):
            yield polynomial.context().gen(place) - to_flint(middle)

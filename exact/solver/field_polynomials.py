"""Polynomials whose coefficients are rational functions of parameters.

FLINT has no such type. This one has the few methods of its ``fmpq_mpoly`` that ``simplices.py`` uses.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from math import prod
from operator import add
from typing import TYPE_CHECKING, TypeAlias

from exact.numbers.algebraic import to_flint
from exact.numbers.rational_functions import (
    Element,
    FieldNumber,
    RationalFunction,
    current_point,
    from_quotient,
    ring_of,
)

if TYPE_CHECKING:
    from flint import fmpq, fmpq_mpoly

Powers: TypeAlias = tuple[int, ...]


class FieldPolynomial:
    """In ``size`` unknowns. No coefficient is compared with 0, so arithmetic rests on no sign."""

    def __init__(self, coefficients: Mapping[Powers, FieldNumber], size: int) -> None:
        self._coefficients = {powers: c for powers, c in coefficients.items() if isinstance(c, RationalFunction) or c}
        self._size = size

    def context(self) -> FieldPolynomial:
        return self

    def nvars(self) -> int:
        return self._size

    def gen(self, place: int) -> FieldPolynomial:
        return FieldPolynomial({tuple(int(other == place) for other in range(self._size)): Fraction(1)}, self._size)

    def gens(self) -> list[FieldPolynomial]:
        return list(map(self.gen, range(self._size)))

    def terms(self) -> Iterable[tuple[Powers, FieldNumber]]:
        return self._coefficients.items()

    def __len__(self) -> int:
        return len(self._coefficients)

    def degree(self) -> int:
        return max(map(sum, self._coefficients), default=-1)

    def _lifted(self, other: FieldPolynomial | FieldNumber) -> FieldPolynomial:
        return other if isinstance(other, FieldPolynomial) else FieldPolynomial({(0,) * self._size: other}, self._size)

    def _total(self, terms: Iterable[tuple[Powers, FieldNumber]]) -> FieldPolynomial:
        sums: dict[Powers, FieldNumber] = {}
        for powers, c in terms:
            sums[powers] = sums.get(powers, 0) + c
        return FieldPolynomial(sums, self._size)

    def __add__(self, other: FieldPolynomial | FieldNumber) -> FieldPolynomial:
        return self._total([*self.terms(), *self._lifted(other).terms()])

    def __mul__(self, other: FieldPolynomial | FieldNumber) -> FieldPolynomial:
        others = self._lifted(other).terms()
        return self._total((tuple(map(add, own, theirs)), c * d) for own, c in self.terms() for theirs, d in others)

    __radd__ = __add__
    __rmul__ = __mul__

    def __sub__(self, other: FieldPolynomial | FieldNumber) -> FieldPolynomial:
        return self + -1 * other

    def __pow__(self, exponent: int) -> FieldPolynomial:
        return prod([self] * exponent, start=self._lifted(1))

    def __eq__(self, other: object) -> bool:
        """Whether the two are the same for all values of the parameters."""
        return isinstance(other, FieldPolynomial) and not len(self - other)

    __hash__ = None  # type: ignore[assignment]

    def __call__(self, *values: FieldPolynomial | FieldNumber) -> FieldPolynomial | FieldNumber:
        return sum((c * prod(map(pow, values, powers)) for powers, c in self.terms()), Fraction(0))

    def compose(self, *polynomials: FieldPolynomial) -> FieldPolynomial:
        return self._lifted(self(*polynomials))

    def derivative(self, place: int = 0) -> FieldPolynomial:
        return self._total(
            ((*powers[:place], powers[place] - 1, *powers[place + 1 :]), c * powers[place])
            for powers, c in self.terms()
            if powers[place]
        )

    def roots(self) -> list[tuple[Element, int]]:
        """If only the first unknown occurs: the roots that are rational functions, each with its order."""
        point = current_point()
        assert point is not None
        functions = [c for _, c in self.terms() if isinstance(c, RationalFunction)]
        common = prod({str(c.divisor): c.divisor for c in functions}.values(), start=point.ring.constant(1))
        cleared: dict[Powers, fmpq] = {}
        for (power, *_), c in self.terms():
            top = c.top * (common / c.divisor) if isinstance(c, RationalFunction) else common * to_flint(c)
            cleared |= {(power, *powers): factor for powers, factor in top.terms()}
        factors = (
            ring_of(("unknown", *(f"p{place}" for place in range(len(point.names))))).from_dict(cleared).factor()[1]
        )

        def part(terms: Sequence[tuple[Powers, fmpq]], power: int) -> fmpq_mpoly:
            return point.ring.from_dict({powers[1:]: c for powers, c in terms if powers[0] == power})

        linear = ((list(factor.terms()), order) for factor, order in factors if factor.degrees()[0] == 1)
        return [(from_quotient(-part(terms, 0), part(terms, 1)), order) for terms, order in linear]

"""The iid envelope over a segment, where the least ratio is an algebraic number."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import TYPE_CHECKING

from exact.models.processes.linear import iid_expectation
from exact.numbers.algebraic import (
    Algebraic,
    Real,
    evaluate,
    from_flint,
    polynomial,
    real_roots,
    sign_at,
    simplest_between,
    to_flint,
)

if TYPE_CHECKING:
    from flint import fmpq_poly

_ENDS = Fraction(0), Fraction(1)


class SegmentRatio:
    """A ratio of two polynomials in the weight of the segment's first end, from their Bernstein coefficients."""

    def __init__(self, top: Sequence[int], bottom: Sequence[int]) -> None:
        weights = polynomial([0, 1]), polynomial([1, -1])
        self.top, self.bottom = (iid_expectation(part, len(part) - 1, weights) for part in (top, bottom))
        slope = self.top.derivative() * self.bottom - self.top * self.bottom.derivative()
        self._factors: list[fmpq_poly] = [factor for factor, _ in slope.factor()[1]] if slope else []

    def rational_turning_points(self) -> list[Fraction]:
        return [from_flint(-factor[0] / factor[1]) for factor in self._factors if factor.degree() == 1]

    def rational_least(self, low: Fraction, high: Fraction) -> tuple[Fraction, Algebraic, list[Real]] | None:
        """The least value if it is rational and taken at an irrational point, that point, and all where it is taken."""
        for factor in self._factors:
            top, bottom = self.top % factor, self.bottom % factor
            if factor.degree() == 1 or not bottom or top % bottom or (top // bottom).degree() > 0:
                continue
            value, points = from_flint((top // bottom)[0]), real_roots(factor, *_ENDS)
            if points and low <= value < high:
                gain = self.top - self.bottom * to_flint(value)
                roots = real_roots(gain, *_ENDS)
                if all(sign_at(gain, simplest_between(*gap)) > 0 for gap in pairwise([_ENDS[0], *roots, _ENDS[1]])):
                    assert isinstance(points[0], Algebraic)
                    return value, points[0], roots
        return None

    def least(self, unit: Fraction) -> Real:
        """The infimum where the denominator is positive, times ``unit``."""
        common = self.top.gcd(self.bottom)
        top, bottom = self.top // common, self.bottom // common
        points = [*_ENDS, *(root for factor in self._factors for root in real_roots(factor, *_ENDS))]
        values = [evaluate(top * to_flint(unit), point, bottom) for point in points]
        return min(values) if unit > 0 else max(values)

"""Exact Euclidean geometry in the simplex. Distances are compared by their squares.

A ``CredalSet`` answers linear questions by programs. These are about distances, on averages with thousands of digits,
so they have points of their own, which are never reduced.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import isqrt, lcm
from typing import NamedTuple, TypeAlias

from exact.core.measures import Measure
from exact.core.spaces import Space
from exact.numbers.rational_functions import current_point
from exact.numbers.vectors import Vector, dot, quotient
from exact.solver.echelon import first_dependence

Weights: TypeAlias = Mapping[int, Fraction]
_BITS = 96


class ScaledPoint(NamedTuple):
    """The vector ``entries / scale``. It is not reduced, since a gcd costs more than all else on long numbers."""

    entries: tuple[int, ...]
    scale: int

    @staticmethod
    def of(measure: Measure) -> ScaledPoint:
        return ScaledPoint(tuple(measure.vector.numerators), measure.vector.denominator)

    def measure(self, space: Space) -> Measure:
        return Measure(space, Vector(*self))

    def minus(self, other: ScaledPoint) -> ScaledPoint:
        pairs = zip(self.entries, other.entries)
        return ScaledPoint(tuple([a * other.scale - b * self.scale for a, b in pairs]), self.scale * other.scale)

    def floats(self) -> tuple[float, ...]:
        """A guide for searches."""
        return tuple(entry / self.scale for entry in self.entries)


def squared_distance(a: ScaledPoint, b: ScaledPoint) -> Fraction:
    gap, scale = a.minus(b)
    return quotient(dot(gap, gap), scale * scale)


def step_count(a: ScaledPoint, b: ScaledPoint, gap: Fraction) -> int:
    """The fewest equal steps from ``a`` to ``b`` that are shorter than ``gap``."""
    return isqrt(int(squared_distance(a, b) / gap**2)) + 1


def combination(points: Sequence[ScaledPoint], weights: Weights) -> ScaledPoint:
    """A convex combination, in lowest terms."""
    scale = lcm(*(weight.denominator * points[place].scale for place, weight in weights.items()))
    shares = [w.numerator * (scale // (w.denominator * points[place].scale)) for place, w in weights.items()]
    found = Vector([dot(shares, column) for column in zip(*(points[place].entries for place in weights))], scale)
    return ScaledPoint(tuple(found.numerators), found.denominator)


def between(a: ScaledPoint, b: ScaledPoint, share: Fraction) -> ScaledPoint:
    return combination((a, b), {0: 1 - share, 1: share})


def is_within(x: ScaledPoint, ends: Sequence[ScaledPoint], radius: Fraction) -> bool:
    """Whether ``x`` is at most ``radius`` from one point, or from the segment between two."""
    if not current_point() and (excess := x.scale.bit_length() - _BITS) > _BITS:
        # Cutting the digits moves each coordinate by less than 2 ** (1 - _BITS), which a smaller radius makes up for.
        rough = ScaledPoint(tuple([entry >> excess for entry in x.entries]), x.scale >> excess)
        top = (radius.numerator << _BITS) // radius.denominator - 2 * len(x.entries)
        if top > 0 and _within(rough, ends, top, 1 << _BITS):
            return True
    return _within(x, ends, radius.numerator, radius.denominator)


def _within(x: ScaledPoint, ends: Sequence[ScaledPoint], top: int, bottom: int) -> bool:
    (gap, scale), (edge, edge_scale) = x.minus(ends[0]), ends[-1].minus(ends[0])
    along, length = dot(gap, edge), dot(edge, edge)
    if along <= 0:
        return dot(gap, gap) * bottom**2 <= (top * scale) ** 2
    if along * edge_scale >= length * scale:
        return _within(x, ends[1:], top, bottom)
    return (dot(gap, gap) * length - along**2) * bottom**2 <= (top * scale) ** 2 * length


def nearest(points: Sequence[ScaledPoint], x: ScaledPoint) -> dict[int, Fraction]:
    """The weights of the point of a convex hull that is nearest to ``x``. Its support is affinely independent."""
    return shortest([point.minus(x) for point in points])


def shortest(vectors: Sequence[ScaledPoint]) -> dict[int, Fraction]:
    """The weights of the shortest vector in a convex hull, by Wolfe's method."""
    scale = lcm(*(vector.scale for vector in vectors))
    rows = [[entry * (scale // vector.scale) for entry in vector.entries] for vector in vectors]
    weights = {min(range(len(rows)), key=lambda place: dot(rows[place], rows[place])): Fraction(1)}
    while True:
        shares = Vector.of(list(weights.values()))
        current = [dot(shares.numerators, column) for column in zip(*(rows[place] for place in weights))]
        height, entering = min((dot(row, current), place) for place, row in enumerate(rows))
        if height * shares.denominator >= dot(current, current):
            return dict(sorted(weights.items()))
        weights[entering] = Fraction(0)
        while min((aim := dict(zip(weights, _affine_minimum([rows[place] for place in weights])))).values()) < 0:
            step = min(w / (w - aim[place]) for place, w in weights.items() if aim[place] < 0)
            weights = {place: moved for place, w in weights.items() if (moved := w + step * (aim[place] - w))}
        weights = {place: weight for place, weight in aim.items() if weight}


def _affine_minimum(rows: list[list[int]]) -> list[Fraction]:
    """The weights of the shortest vector in the affine hull of some that are affinely independent."""
    bordered = [[*(dot(a, b) for b in rows), 1] for a in rows] + [[1] * len(rows) + [0]]
    solution = first_dependence([*map(Vector, bordered), Vector([0] * len(rows) + [1])])
    assert solution is not None
    return solution[:-1]

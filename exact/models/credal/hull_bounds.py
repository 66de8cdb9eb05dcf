"""Assessments that cut out the hull of some points with parameters, at all their values.

The facets differ from piece to piece. But each facet, and each equality, has a normal that is orthogonal to some of
the points and some unit vectors, ``size - 1`` in all. So it is enough to bound every such gamble by its extremes.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from math import comb
from operator import mul

from exact.core.measures import Measure
from exact.core.parameters.formulas import FormulaLike, formula, maximum, minimum, scalar, total
from exact.errors import LimitError
from exact.models.desirability.assessments import P, ResolvedAssessment
from exact.models.desirability.frames import Frame

MAX_NORMALS = 200


def _determinant(rows: Sequence[Sequence[FormulaLike]]) -> FormulaLike:
    return total(formula(entry) * cofactor for entry, cofactor in zip(rows[0], _normal(rows[1:]))) if rows else 1


def _normal(rows: Sequence[Sequence[FormulaLike]]) -> list[FormulaLike]:
    """The cross product of vectors that are one fewer than their length."""
    minors = ([[*row[:place], *row[place + 1 :]] for row in rows] for place in range(len(rows) + 1))
    return [scalar(formula(_determinant(minor)) * (-1) ** place) for place, minor in enumerate(minors)]


def hull_bounds(points: Sequence[Measure]) -> tuple[ResolvedAssessment, ...]:
    space, size = points[0].space, points[0].space.size
    masses: list[list[FormulaLike]] = [[point[outcome] for outcome in space] for point in points]
    units: list[list[FormulaLike]] = [[int(place == own) for place in range(size)] for own in range(size)]
    gambles = units[:1] if size == 2 else units  # which are enough for a segment of coins, and for one point
    if size > 2 and len(points) > 1:
        if comb(len(points) + size, size - 1) > MAX_NORMALS:
            raise LimitError("with parameters, this needs a set with fewer points or outcomes. Give it by its bounds")
        gambles = [_normal(rows) for rows in combinations([*masses, *units], size - 1)]
    bounds = []
    for gamble in gambles:
        expectations = [total(map(mul, point, gamble)) for point in masses]
        bounds += [P(space.gamble(gamble)) >= minimum(*expectations), P(space.gamble(gamble)) <= maximum(*expectations)]
    return Frame(space).read(bounds)

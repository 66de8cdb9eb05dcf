"""The least ratio of two iid expectations over a polytope, by cutting simplices in two.

On a simplex each expectation is a weighted average of its Bernstein coefficients, so their least ratio is a bound.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from heapq import heappop, heappush
from itertools import combinations, count, pairwise
from math import comb
from operator import add
from typing import NamedTuple, TypeAlias

from exact.core.variables.counts import count_vectors
from exact.core.variables.diagrams import CountDiagram, Diagram, require_states
from exact.models.processes.limits import require_work, work
from exact.models.processes.linear import WholeMasses, denominator_bits, multiset_expectations, multisets
from exact.models.processes.segments import SegmentRatio
from exact.numbers.rationals import text

VertexWeights: TypeAlias = tuple[Fraction, ...]  # weights of the vertices of the polytope
Cut: TypeAlias = list[int | str]  # the two ends of an edge, and the share of it at which it is cut

_CUT_COST = 2000  # what a cut costs whatever the degree
_PATIENCE = 100  # cuts that may still be spent on exactness once the bounds are close enough
_FACTORED_DEGREE = 300


@dataclass
class Subsimplex:
    """A simplex, with the coefficients of the numerator and the denominator until it is cut."""

    corners: list[VertexWeights]
    top: list[int]
    bottom: list[int]
    cut: Cut | None = None
    halves: list[Subsimplex] = field(default_factory=list)

    def floor(self) -> Fraction | None:
        """The least ratio of coefficients, or None if the denominator vanishes throughout."""
        least, per = 1, 0
        for top, bottom in zip(self.top, self.bottom):
            if bottom and (top < least if bottom == per else not per or top * per < least * bottom):
                least, per = top, bottom
        return Fraction(least, per) if per else None


class RatioBounds(NamedTuple):
    """Bounds on the least ratio, the point that attains ``high``, and the cuts that prove ``low``, in preorder."""

    low: Fraction
    high: Fraction
    point: VertexWeights
    cuts: list[Cut | None]
    ratio: SegmentRatio | None  # on a segment


def _halved(coefficients: list[int], lines: Sequence[Sequence[int]], share: Fraction, degree: int) -> list[list[int]]:
    """De Casteljau's rule along an edge. The new corner replaces its second end, and then its first."""
    kept, moved, whole = share.denominator - share.numerator, share.numerator, share.denominator
    if len(set(coefficients)) == 1:
        return [[coefficients[0] * whole**degree] * len(coefficients)] * 2
    powers = [whole**exponent for exponent in range(degree, -1, -1)]
    near, far = coefficients.copy(), coefficients.copy()
    for line in lines:
        row = [coefficients[place] for place in line]
        for level in range(len(line)):
            near[line[level]], far[line[-1 - level]] = row[0] * powers[level], row[-1] * powers[level]
            row = list(map(add, row, row[1:])) if whole == 2 else [kept * x + moved * y for x, y in pairwise(row)]
    return [near, far]


def _preorder(cells: list[Subsimplex]) -> Iterator[Cut | None]:
    pending = cells[::-1]
    while pending:
        cell = pending.pop()
        yield cell.cut
        pending += cell.halves[::-1]


def covering_cells(top: Diagram, bottom: Diagram, rows: Sequence[WholeMasses]) -> list[Subsimplex]:
    """Simplices that cover the polytope: the first vertex with each choice of enough others."""
    size, degree = min(len(rows), top.outcomes), top.length
    cells, terms = comb(len(rows) - 1, size - 1), count_vectors(degree, size)
    require_states(cells * terms)
    states = comb(degree + top.outcomes - 2, degree) if isinstance(top, CountDiagram) else top.states()
    require_work(cells * terms * max(states, degree) * top.outcomes, denominator_bits([rows[0]] * degree))
    found = []
    for others in combinations(range(1, len(rows)), size - 1):
        corners = [tuple(Fraction(i == vertex) for i in range(len(rows))) for vertex in (0, *others)]
        chosen = [rows[vertex] for vertex in (0, *others)]
        found.append(Subsimplex(corners, multiset_expectations(top, chosen), multiset_expectations(bottom, chosen)))
    return found


def least_ratio(
    top: Diagram, bottom: Diagram, rows: Sequence[WholeMasses], width: Fraction, budget: int
) -> RatioBounds | None:
    """Cut the simplex of least bound until the bounds meet. None if the denominator is always zero."""
    roots = covering_cells(top, bottom, rows)
    size, degree = len(roots[0].corners), top.length
    terms = multisets(size, degree)
    pure = [terms.index(tuple(degree if i == corner else 0 for i in range(size))) for corner in range(size)]
    ratios = [Fraction(u, w) for u, w in set(zip(top.leaves, bottom.leaves)) if w]
    least, greatest = min(ratios), max(ratios)
    waiting: list[tuple[Fraction, int, Subsimplex]] = []
    attained: list[tuple[Fraction, VertexWeights]] = []  # the best so far, once there is one
    order = count()

    @cache
    def lines(first: int, second: int) -> list[list[int]]:
        grouped = defaultdict(list)
        for place, counts in enumerate(terms):
            grouped[tuple(c for i, c in enumerate(counts) if i not in (first, second))].append(place)
        return [line[::-1] for line in grouped.values()]

    def admit(cell: Subsimplex) -> None:
        at_corners = [(Fraction(cell.top[i], cell.bottom[i]), p) for i, p in zip(pure, cell.corners) if cell.bottom[i]]
        attained[:] = sorted(attained + at_corners, key=lambda pair: pair[0])[:1]
        floor = cell.floor()
        if floor is not None and (not attained or floor < attained[0][0]):
            heappush(waiting, (floor, next(order), cell))
        else:
            cell.top = cell.bottom = []

    def squared_length(cell: Subsimplex, edge: tuple[int, int]) -> Fraction:
        step = [(x - y, row) for x, y, row in zip(cell.corners[edge[0]], cell.corners[edge[1]], rows) if x != y]
        return Fraction(sum(sum(d * row[x] for d, row in step) ** 2 for x in range(top.outcomes)))

    on_segment = size == len(rows) == 2 and degree <= _FACTORED_DEGREE
    ratio = SegmentRatio(roots[0].top, roots[0].bottom) if on_segment else None
    turning = ratio.rational_turning_points() if ratio else []
    for root in roots:
        admit(root)
    patience = _PATIENCE
    while waiting:
        if attained:
            gap, best = attained[0][0] - waiting[0][0], attained[0][0]
            patience -= gap <= width
            if budget <= 0 or patience < 0 or gap <= width * min(Fraction(1), best - least, greatest - best):
                break
        cell = heappop(waiting)[2]
        first, second = max(combinations(range(size), 2), key=lambda edge: squared_length(cell, edge))
        start, end = cell.corners[first], cell.corners[second]
        inside = ((start[0] - point) / (start[0] - end[0]) for point in turning if end[0] < point < start[0])
        share = next(inside, Fraction(1, 2))
        middle = tuple(x + share * (y - x) for x, y in zip(start, end))
        budget -= _CUT_COST + work(len(cell.top) * degree // size, max(cell.bottom).bit_length()) // 4
        halves = (_halved(part, lines(first, second), share, degree) for part in (cell.top, cell.bottom))
        for replaced, upper, lower in zip((second, first), *halves):
            cell.halves.append(
                Subsimplex([middle if i == replaced else p for i, p in enumerate(cell.corners)], upper, lower)
            )
            admit(cell.halves[-1])
        cell.cut, cell.top, cell.bottom = [first, second, text(share)], [], []
    if not attained:
        return None
    high, point = attained[0]
    return RatioBounds(min(high, waiting[0][0]) if waiting else high, high, point, list(_preorder(roots)), ratio)

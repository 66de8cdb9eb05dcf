"""Whether the averages in a range come near every point of a target.

Each part is cut into simplices, and those are halved until one average is near all vertices of each cell.
Floats only choose which average to try.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from fractions import Fraction
from itertools import combinations
from math import dist
from typing import TYPE_CHECKING, NamedTuple

from exact.core.answers import Verdict
from exact.core.certificates import Json
from exact.limits import OutOfBudget
from exact.numbers.vectors import dot, sparse_json
from exact.sequences.geometry import ScaledPoint, between, combination, is_within, nearest, squared_distance
from exact.sequences.pieces import ConvexSet, IndexRange, OutsideRegions, RunningAverages
from exact.sequences.triangulation import triangulate
from exact.sequences.tubes import DistanceQuestion, undecided

if TYPE_CHECKING:
    from exact.sequences.base import Sequence

_SLACK = 1e-12
_HALF = Fraction(1, 2)
_SAMPLED = 100_000
_DEEPEST = 400


class UncoveredPoint(Exception):
    """No average is near a point."""

    def __init__(self, point: ScaledPoint, pieces: list[IndexRange]) -> None:
        self.point, self.pieces = point, pieces


class _Visit(NamedTuple):
    place: tuple[float, ...]
    at: int
    average: ScaledPoint


class _HalfSpace:
    """The half-space that faces ``x`` and does not touch the ball around a centre."""

    def __init__(self, centre: ScaledPoint, radius: Fraction, x: ScaledPoint) -> None:
        self.centre, self.radius, self.normal = centre, radius, x.minus(centre).entries
        self.length = dot(self.normal, self.normal)

    def holds(self, x: ScaledPoint) -> bool:
        (gap, scale), radius = x.minus(self.centre), self.radius
        height = dot(gap, self.normal)
        return height > 0 and (height * radius.denominator) ** 2 > (radius.numerator * scale) ** 2 * self.length

    def to_json(self) -> Json:
        return {}


class Cover:
    """The search for a cover by the averages at some indices. If it may ``explore``, it looks for more."""

    def __init__(
        self, path: RunningAverages, question: DistanceQuestion, indices: Iterable[int], *, explore: bool
    ) -> None:
        self.path, self.question, self.explore = path, question, explore
        self.reach = float(min(question.radius, Fraction(2)))
        self.visits: list[_Visit] = []
        for index in dict.fromkeys(indices):
            self._note(index)

    def _note(self, index: int) -> _Visit:
        average = self.path.at(index)
        self.visits.append(_Visit(average.floats(), index, average))
        return self.visits[-1]

    def proof(self) -> list[Json]:
        """For each part, how it is cut into simplices and how those are covered."""
        found = []
        for part in self.question.target._points:
            simplices = triangulate(part)
            cells = [[part[place] for place in simplex.vertices] for simplex in simplices]
            found.append({"simplices": simplices, "cells": self._steps(cells)})
        return found

    def _steps(self, cells: list[list[ScaledPoint]]) -> list[int | list[int]]:
        """For each cell, breadth first: an index near all of it, or the two vertices between which it is halved."""
        steps: list[int | list[int]] = []
        waiting = deque((cell, list[_Visit](), 0) for cell in cells)
        while waiting:
            self.path.budget.spend()
            cell, inherited, seen = waiting.popleft()
            places = [vertex.floats() for vertex in cell]
            centre = [sum(column) / len(cell) for column in zip(*places)]
            spread = max(dist(centre, place) for place in places)
            near = [v for v in inherited + self.visits[seen:] if dist(v.place, centre) <= self.reach + spread + _SLACK]
            seen, best = len(self.visits), min(near, key=lambda visit: dist(visit.place, centre), default=None)
            if not (best and self._covers(best, cell, places)):
                best = self._search(cell, best, spread)
            if self._covers(best, cell, places):
                steps.append(best.at)
            elif cell[0].scale.bit_length() > _DEEPEST + max(vertex.scale for vertex in cells[0]).bit_length():
                raise OutOfBudget
            else:
                i, j = max(combinations(range(len(cell)), 2), key=lambda e: squared_distance(cell[e[0]], cell[e[1]]))
                steps.append([i, j])
                middle = between(cell[i], cell[j], _HALF)
                waiting += (([*cell[:place], middle, *cell[place + 1 :]], near, seen) for place in (i, j))
        return steps

    def _covers(self, visit: _Visit, cell: list[ScaledPoint], places: list[tuple[float, ...]]) -> bool:
        likely = all(dist(visit.place, place) <= self.reach + _SLACK for place in places)
        return likely and all(is_within(visit.average, [vertex], self.question.radius) for vertex in cell)

    def _search(self, cell: list[ScaledPoint], best: _Visit | None, spread: float) -> _Visit:
        """An average near the middle of a cell, which is the best known one if that is near."""
        middle = combination(cell, dict.fromkeys(range(len(cell)), Fraction(1, len(cell))))
        radius, start, stop = self.question[1:]
        if best and is_within(best.average, [middle], radius):
            if not self.explore and spread < self.reach / 64:
                raise OutOfBudget
            return best
        if not self.explore:
            raise OutOfBudget
        closer = {radius / 2, radius * 7 / 8, radius - Fraction(spread)}
        for attempt in [*sorted(each for each in closer if 0 < each < radius), radius]:

            def around(x: ScaledPoint, attempt: Fraction = attempt) -> list[ConvexSet]:
                return [] if is_within(x, [middle], attempt) else [_HalfSpace(middle, attempt, x)]

            try:
                pieces = self.path.pieces(start, stop, around)
            except OutsideRegions as inside_the_ball:
                return self._note(inside_the_ball.index)
        raise UncoveredPoint(middle, pieces)


def coverage_holds(sequence: Sequence, question: DistanceQuestion, parts: list[Json]) -> Verdict:
    reason = f"{question.span}, the averages come within {question.distance} of every point of {question.target}"
    return question.verdict("coverage", sequence, True, {"parts": parts}, reason)


def comes_within(sequence: Sequence, question: DistanceQuestion, budget: int) -> Verdict:
    target, _, start, stop = question
    path = RunningAverages(sequence._described(stop), len(target.space), budget)
    try:
        known = path.deciding(start, stop) if path.cost(start, stop) <= min(_SAMPLED, budget // 2) else [start, stop]
        cover = Cover(path, question, known, explore=True)
        for vertex in dict.fromkeys(vertex for part in target._points for vertex in part):
            cover._steps([[vertex]])  # a vertex is the plainest counterexample
        return coverage_holds(sequence, question, cover.proof())
    except OutOfBudget:
        return undecided(budget)
    except UncoveredPoint as missed:
        point, pieces = missed.point, missed.pieces
    weights = [nearest(part, point) for part in target._points]
    part = next(j for j, shares in enumerate(weights) if combination(target._points[j], shares) == point)
    measure, proof = point.measure(target.space), {"part": part, "point": sparse_json(weights[part]), "pieces": pieces}
    reason = f"{question.span}, no average is within {question.distance} of {measure}, which is in the target"
    return question.verdict("coverage", sequence, False, proof, reason, point=measure)

"""Sets of measures that averages may cluster on: finite unions of points, segments and polytopes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from functools import cached_property
from itertools import pairwise
from typing import TypeAlias, cast

from exact.core.answers import Evidence, Value, Verdict
from exact.core.arguments import in_order, positive
from exact.core.certificates import Certificate
from exact.core.interface import AnyModel, UncertaintyModel
from exact.core.labelled import in_rows
from exact.core.measures import Measure
from exact.core.parameters.expressions import written
from exact.core.parameters.formulas import Symbolic
from exact.core.parameters.gambles import ParametricMeasure
from exact.core.parameters.holders import formulas_of, per_point
from exact.core.parameters.questions import lifted
from exact.core.spaces import GambleLike, MeasureLike, Space, require_space
from exact.core.tables import Table, Tabular, listed
from exact.core.terms import Sort
from exact.errors import InputError, LimitError
from exact.numbers.rationals import Number, shorten, text
from exact.numbers.vectors import sparse_json
from exact.sequences import attainability, tours
from exact.sequences.descriptions import as_json
from exact.sequences.geometry import ScaledPoint, combination, nearest, squared_distance
from exact.sequences.letters import MeasuresLike, points_of, read_measure, read_measures, require_numbers, shown

TargetLike: TypeAlias = "Target | Measure | AnyModel"
PartLike: TypeAlias = "MeasureLike | Iterable[MeasureLike] | AnyModel"
MAX_VERTICES = 5_000


class Target(Tabular):
    """A finite union of convex parts, on a space.

    A part is a measure, a ``CredalSet``, or the hull of a list of measures.

    >>> from exact import Space, Target
    >>> space = Space("abc")
    >>> bent = Target(space, [[[1, 0, 0], [0, 1, 0]], [[0, 1, 0], [0, 0, 1]]])
    >>> print(bool(bent.is_connected()), bent.squared_distance(["1/2", 0, "1/2"]))
    True 3/8
    """

    def __init__(self, space: Space, parts: Iterable[PartLike]) -> None:
        require_space(space)
        if isinstance(parts, Measure | str | Mapping | Set) or not isinstance(parts, Iterable):
            raise InputError("give the parts of a target as a list")
        self.space = space
        self.parts = tuple(dict.fromkeys(_part(space, part) for part in parts))
        if not self.parts or not all(self.parts):
            raise InputError("a target needs at least one part, and each part at least one point")
        if sum(map(len, self.parts)) > MAX_VERTICES:
            raise LimitError(f"the parts of a target may have at most {MAX_VERTICES:,} vertices in all")

    @staticmethod
    def hull(space: Space, points: Iterable[MeasureLike]) -> Target:
        """One convex part, from ``points`` that are measures on a space: one point, a segment or a polytope.

        >>> from exact import Space, Target
        >>> ["1/2", "1/2", 0] in Target.hull(Space("abc"), [[1, 0, 0], [0, 1, 0]])
        True
        """
        require_space(space)
        return Target(space, [[read_measure(space, point) for point in in_rows(points)]])

    @staticmethod
    def path(space: Space, points: Iterable[MeasureLike], *, closed: bool = False) -> Target:
        """The polygonal line through some measures on a space, its ``points``, and if ``closed`` back to the first.

        >>> from exact import Space, Target
        >>> ["1/2", 0, "1/2"] in Target.path(Space("abc"), [[1, 0, 0], [0, 1, 0], [0, 0, 1]], closed=True)
        True
        """
        require_space(space)
        corners = [read_measure(space, point) for point in in_rows(in_order(points, "the points of a path"))]
        return Target(space, list(pairwise(corners + corners[:1] * (closed and len(corners) > 2))) or corners)

    def union(self, *others: TargetLike) -> Target:
        """The target with its own parts and those of the ``others``.

        >>> from exact import Space, Target
        >>> [0, 1] in Target.hull(Space("ht"), [[1, 0]]).union(Space("ht").measure([0, 1]))
        True
        """
        return Target(self.space, [part for each in (self, *others) for part in as_target(each, self.space).parts])

    @cached_property
    def formulas(self) -> Symbolic | None:
        """Internal. The formulas in its vertices, as one tuple."""
        return formulas_of(self.parts)

    def _argument(self, name: str, value: GambleLike) -> object:
        if name == "measure":
            return read_measure(self.space, value)
        return [shown(self.space, letter) for letter in read_measures(self.space, value)]

    @per_point
    def _points(self) -> list[list[ScaledPoint]]:
        return [list(map(ScaledPoint.of, part)) for part in self.parts]

    @per_point
    def _links(self) -> list[attainability.Link]:
        return attainability.links(self._points)

    @lifted(Sort.NUMBER)
    def squared_distance(self, measure: MeasureLike) -> Value:
        """The square of the Euclidean distance from a measure to the target. Its ``measure`` is a nearest point.

        >>> from exact import Space, Target
        >>> distance = Target.hull(Space("abc"), [[1, 0, 0], [0, 1, 0]]).squared_distance([0, 0, 1])
        >>> print(distance, distance.measure)
        3/2 (a: 1/2, b: 1/2)
        """
        given = read_measure(self.space, measure)
        x = ScaledPoint.of(given)
        weights = [nearest(part, x) for part in self._points]
        value, point = min((squared_distance(x, y), y) for y in map(combination, self._points, weights))
        closest = point.measure(self.space)

        def certify() -> Certificate:
            problem = {"kind": "sequences.distance", "space": self.space, "point": given, "target": self}
            return Certificate(as_json(problem), text(value), {"nearest": list(map(sparse_json, weights))})

        def reason() -> str:
            return f"the nearest point to {given} is {closest}" if value else f"{given} is in {self}"

        return Value(value, Evidence(certify, reason, measure=closest))

    def __contains__(self, measure: MeasureLike) -> bool:
        return bool(self.squared_distance(measure) == 0)

    def is_connected(self) -> Verdict:
        """Whether the parts hang together. A no has the two ``halves``, as targets.

        >>> from exact import Space, Target
        >>> Target(Space("ht"), [[[1, 0]], [[0, 1]]]).is_connected().status
        'refuted'
        """
        return self.is_attainable()

    @lifted(Sort.TRUTH)
    def is_attainable(self, measures: MeasuresLike = None) -> Verdict:
        """Whether some sequence from ``measures``, or of outcomes, has averages that cluster on exactly this set.

        By Fröhlich and Williamson's Theorem 3.4, that is when it is connected and inside their convex hull.
        A no has the two ``halves``, or a ``point`` and a ``gamble`` that it expects more of than any of them do.

        >>> from exact import Space, Target
        >>> print(Target.hull(Space("ht"), [[1, 0]]).is_attainable([["1/3", "2/3"], ["2/3", "1/3"]]).point)
        (h: 1)
        """
        return attainability.decide(self, read_measures(self.space, measures))

    def tour(self, gap: Number) -> tuple[Measure, ...]:
        """A closed walk in the target, in steps below ``gap``, that comes nearer than that to all of it (A.14).

        >>> from exact import Space, Target, rational
        >>> walk = Target.hull(Space("ht"), [[1, 0], [0, 1]]).tour("1/2")
        >>> all(2 * (p["h"] - q["h"]) ** 2 < rational("1/4") for p, q in zip(walk, walk[1:] + walk[:1]))
        True
        """
        self._require_connected()
        return tuple(centre.measure(self.space) for centre in tours.centres(self, positive(gap)))

    def cover(self, radius: Number) -> tuple[Measure, ...]:
        """Points of the target such that each of its points is nearer than ``radius`` to one of them (A.12).

        >>> from exact import Space, Target
        >>> print(*Target.hull(Space("ht"), [["1/3", "2/3"]]).cover("1/2"))
        (h: 1/3, t: 2/3)
        """
        return tuple(dict.fromkeys(x for part in self.parts for x in Target(self.space, [part]).tour(radius)))

    def chain(self, first: MeasureLike, last: MeasureLike, gap: Number) -> tuple[Measure, ...]:
        """Points of the target that lead from ``first`` to ``last`` in steps below ``gap`` (A.13).

        >>> from exact import Space, Target
        >>> print(*Target.hull(Space("ht"), [[1, 0], [0, 1]]).chain([1, 0], [0, 1], 1))
        (h: 1) (h: 1/2, t: 1/2) (t: 1)
        """
        ends = [read_measure(self.space, end) for end in (first, last)]
        for end in ends:
            if end not in self:
                raise InputError(f"a chain must start and end in the target, but {end} is outside it")
        self._require_connected()
        points = tours.chain([*self._points, *([ScaledPoint.of(end)] for end in ends)], positive(gap))
        return tuple(point.measure(self.space) for point in points)

    def _require_connected(self) -> None:
        require_numbers(self)
        if not (verdict := self.is_connected()):
            raise InputError(verdict.reason)

    def to_json(self) -> list[list[list[str]]]:
        """Internal. The target as certificates state it."""
        return [[vertex.to_json() for vertex in part] for part in self.parts]

    def __eq__(self, other: object) -> bool:
        """Whether the two are described by the same parts."""
        return self.parts == other.parts if isinstance(other, Target) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.parts)

    def __str__(self) -> str:
        return listed((f"the {_kind(part)} {_vertices(part)}" for part in self.parts), len(self.parts), 3)

    def _table(self) -> Table:
        rows = ((_kind(part), _vertices(part)) for part in self.parts)
        return Table.abridged("Target", (), rows, len(self.parts))


def _kind(part: tuple[Measure, ...]) -> str:
    return {1: "point", 2: "segment"}.get(len(part), "hull")


def _vertices(part: tuple[Measure, ...]) -> str:
    return listed((f"[{', '.join(_masses(vertex))}]" for vertex in part), len(part), 4)


def _masses(vertex: Measure) -> Iterable[str]:
    return map(written, vertex.terms) if isinstance(vertex, ParametricMeasure) else map(text, vertex)


def _part(space: Space, given: PartLike) -> tuple[Measure, ...]:
    points = points_of(given)
    if isinstance(points, list | tuple) and all(isinstance(x, Measure | list | tuple | dict) for x in points):
        return tuple(dict.fromkeys(read_measure(space, point) for point in points))
    return (read_measure(space, cast("MeasureLike", points)),)


def as_target(given: object, space: Space | None = None) -> Target:
    if not isinstance(given, Target | Measure | UncertaintyModel):
        raise InputError(
            f"a Target, a Measure or a CredalSet is needed here, not {shorten(str(given))}. "
            "For a list of points, write Target.hull or Target.path"
        )
    (space or given.space).require_same(given.space, "target")
    return given if isinstance(given, Target) else Target(given.space, [given])

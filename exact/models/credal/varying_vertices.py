"""The vertices of a credal set with parameters. Even their number may differ from piece to piece."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any, NoReturn, cast

from exact.core.answers import Answer, Evidence, Value, Verdict
from exact.core.certificates import Certificate, Json
from exact.core.measures import Measure
from exact.core.parameters.formulas import Formula, Key, Statement, Symbolic
from exact.core.parameters.questions import Points, deferred
from exact.core.spaces import MeasureLike
from exact.core.terms import Sort
from exact.errors import ParameterError
from exact.numbers.rationals import text

if TYPE_CHECKING:
    from exact.models.credal.sets import CredalSet


class VaryingVertices(Symbolic):
    """What ``vertices()`` gives if the set holds parameters. ``solved()`` lists them on each piece of the range.

    >>> from exact import CredalSet, Parameters, Space
    >>> e = Parameters({"e": "[0, 1]"})["e"]
    >>> vertices = CredalSet(Space("ht"), [[e, 1 - e], ["1/2", "1/2"], [1, 0]]).vertices()
    >>> vertices
    {[1, 0], [e, 1 - e]} for e in [0, 1/2]; {[1, 0], [1/2, 1/2]} for e in (1/2, 1]
    >>> print(vertices.size, vertices.contains(["1/2", "1/2"]), *vertices.at(e=0))
    2 true for e in [1/2, 1]; false for e in [0, 1/2) (h: 1) (t: 1)
    """

    def __init__(self, members: CredalSet) -> None:
        listed = deferred(Sort.SET, "vertices", members.vertices, ["vertices", members])
        super().__init__(listed.term, listed.parameters)
        self.members = members

    @property
    def size(self) -> Formula:
        """Their number."""
        return cast(
            Formula, deferred(Sort.NUMBER, "size(vertices)", partial(_size, self.members), ["size", self.members])
        )

    def contains(self, measure: MeasureLike) -> Statement:
        """The statement that the measure is a vertex."""
        return self._among([measure], are_all=False)

    def equals(self, measures: Iterable[MeasureLike]) -> Statement:
        """The statement that each of the measures is a vertex, and no other is. Some may coincide."""
        return self._among(measures, are_all=True)

    def _among(self, measures: Iterable[MeasureLike], *, are_all: bool) -> Statement:
        read = list(map(self.members.space.measure, measures))
        ask, words = partial(_among, self.members, read, are_all), f"being {'the vertices' if are_all else 'a vertex'}"
        return cast(Statement, deferred(Sort.TRUTH, words, ask, [words, self.members, read]))

    def __eq__(self, other: Any) -> Statement:  # type: ignore[override]
        return self.equals(other)

    def __ne__(self, other: Any) -> Statement:  # type: ignore[override]
        return ~self.equals(other)

    __hash__ = Symbolic.__hash__

    def __contains__(self, measure: MeasureLike) -> bool:
        return bool(self.contains(measure))

    def at(self, point: Mapping[Key, object] | None = None, /, **values: object) -> list[Measure]:
        """The vertices where the parameters have these rational values."""
        found = cast(Points, super().at(point, **values))
        return list(map(self.members.space.measure, sorted(found.points, reverse=True)))

    def __iter__(self) -> NoReturn:
        raise ParameterError(
            "these vertices depend on a parameter, so they are no one list. Show them, or compare them"
        )

    __len__ = __iter__


def _evidence(members: CredalSet, query: Json, answer: object) -> Evidence:
    listed = members.vertices().certificate
    problem = listed.problem | {"kind": "form.vertices"} | query
    return Evidence(lambda: Certificate(problem, answer, listed.proof | {"vertices": listed.answer}), "")


def _size(members: CredalSet) -> Answer:
    size = Fraction(len(members.vertices()))
    return Value(size, _evidence(members, {}, text(size)))


def _among(members: CredalSet, measures: list[Measure], are_all: bool) -> Answer:
    found, given = ([measure.vector for measure in side] for side in (members.vertices(), measures))
    holds = all(each in found for each in given) and (not are_all or all(each in given for each in found))
    return Verdict(
        holds, _evidence(members, {"measures": [each.to_json() for each in measures], "all": are_all}, holds)
    )

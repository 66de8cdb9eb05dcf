"""The set of measures that a data model chooses from."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from exact.core.answers import Listing
from exact.core.certificates import Json
from exact.core.measures import Measure
from exact.core.spaces import Space
from exact.core.tables import listed
from exact.errors import InputError
from exact.models.processes.linear import Masses
from exact.numbers.vectors import integer_rows


def checked_measure(measure: object, space: Space | None = None) -> Measure:
    """A measure on at least two outcomes. With a space, it may also be given by its masses."""
    read = space.measure(measure) if space else measure  # type: ignore[arg-type]
    if not isinstance(read, Measure):
        raise InputError("a data model needs measures with numbers as masses, made with space.measure([...])")
    if len(read.space) < 2:
        raise InputError("a data model needs at least two outcomes")
    return read


@dataclass(frozen=True)
class MeasureSet:
    """Finitely many measures in ascending order, or their convex hull."""

    members: tuple[Measure, ...]
    convex: bool
    vertices: Listing[Measure] | None = field(default=None, compare=False)  # of the credal set that was given

    @staticmethod
    def of(measures: Any) -> MeasureSet:
        """From a list of measures, which is that finite set, or from a credal set or a model, which is convex."""
        if isinstance(measures, MeasureSet):
            return measures
        credal = measures.credal_set() if hasattr(measures, "credal_set") else measures
        convex = hasattr(credal, "vertices")
        given = credal.vertices() if convex else credal
        members = [given] if isinstance(given, Measure) or not isinstance(given, Iterable) else list(given)
        if not members:
            raise InputError("a data model needs at least one measure, but this set is empty")
        space = checked_measure(members[0]).space
        ordered = sorted({checked_measure(member, space) for member in members}, key=tuple)
        return MeasureSet(tuple(ordered), convex, given if convex else None)

    @property
    def space(self) -> Space:
        return self.members[0].space

    @cached_property
    def corners(self) -> tuple[Measure, ...]:
        """Members with the same hull. Of many coins, two are enough."""
        return self.members[:: max(1, len(self.members) - 1)] if len(self.space) == 2 else self.members

    @cached_property
    def rows(self) -> list[Masses]:
        """The masses of the corners, over one denominator."""
        return list(map(tuple, integer_rows([corner.vector for corner in self.corners])))

    def __contains__(self, measure: Measure) -> bool:
        if measure in self.members or not self.convex:
            return measure in self.members
        from exact.models.credal import CredalSet

        return bool(CredalSet(self.space, self.members).contains(measure))

    def to_json(self) -> Json:
        stated = {"measures": [member.to_json() for member in self.members], "convex": self.convex}
        return stated if self.vertices is None else {**stated, "set": self.vertices.certificate.problem["set"]}

    def premises(self) -> Json:
        """The proof that the members are the vertices of the credal set."""
        if self.vertices is None:
            return {}
        return {"set": {"answer": self.vertices.certificate.answer, "proof": self.vertices.certificate.proof}}

    def __str__(self) -> str:
        members = f"{{{listed(map(str, self.members), len(self.members), 4)}}}"
        return f"the convex hull of {members}" if self.convex else f"the finite set {members}"

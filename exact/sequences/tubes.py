"""Whether every average in a range is near a target."""

from __future__ import annotations

from collections.abc import Sequence as Listed
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from exact.core.answers import Evidence, Verdict
from exact.core.certificates import Json
from exact.core.tables import listed
from exact.errors import InputError
from exact.limits import OutOfBudget
from exact.numbers.rationals import rational
from exact.numbers.vectors import sparse_json
from exact.sequences.averages import certifier, count_piece, frequencies, span
from exact.sequences.descriptions import abridged
from exact.sequences.geometry import ScaledPoint, Weights, combination, is_within, nearest
from exact.sequences.pieces import ConvexSet, IndexRange, OutsideRegions, RunningAverages
from exact.sequences.targets import Target

if TYPE_CHECKING:
    from exact.sequences.base import Sequence


class DistanceQuestion(NamedTuple):
    """The terms of a question about the distance between a target and the averages in a range."""

    target: Target
    radius: Fraction
    start: int
    stop: int

    def verdict(
        self, kind: str, sequence: Sequence, holds: bool, proof: Json, reason: str, **details: object
    ) -> Verdict:
        certify = certifier(kind, sequence, self.stop, holds, proof, **self._asdict())
        return Verdict(holds, Evidence(certify, reason, "", **details))

    @property
    def distance(self) -> str:
        return abridged(rational(self.radius))

    @property
    def span(self) -> str:
        return span(self.start, self.stop)


def undecided(budget: int) -> Verdict:
    return Verdict(
        None, Evidence(None, f"neither a proof nor a counterexample was found in a budget of {budget:,} steps")
    )


class Tube:
    """The points near one part of a target. For a polytope it notes the points or segments of it that show so."""

    def __init__(self, target: Target, part: int, radius: Fraction, segment: Listed[Weights] = ()) -> None:
        self.part, self.vertices, self.radius = part, target._points[part], radius
        self.witnesses = [segment] if segment and len(self.vertices) > 2 else []
        self.ends = [combination(self.vertices, end) for end in segment] if self.witnesses else self.vertices

    def holds(self, x: ScaledPoint) -> bool:
        if len(self.ends) <= 2 and is_within(x, self.ends, self.radius):
            return True
        if len(self.vertices) <= 2:
            return False
        weights = nearest(self.vertices, x)
        if not is_within(x, ends := [combination(self.vertices, weights)], self.radius):
            return False
        self.ends = ends
        self.witnesses.append([weights])
        return True

    def to_json(self) -> Json:
        near = [list(map(sparse_json, witness)) for witness in self.witnesses]
        return {"part": self.part, **({"near": near} if near else {})}


def tube_holds(sequence: Sequence, question: DistanceQuestion, pieces: list[IndexRange]) -> Verdict:
    reason = f"{question.span}, every average is within {question.distance} of {question.target}"
    return question.verdict("tube", sequence, True, {"pieces": pieces}, reason)


def stays_within(sequence: Sequence, question: DistanceQuestion, budget: int) -> Verdict:
    target, given, start, stop = question
    path = RunningAverages(sequence._described(stop), len(target.space), budget)
    if (radius := rational(given)) < 0:
        raise InputError("a radius cannot be negative")
    count_piece("the proof about the distances", sequence, target, given, start)

    def around(x: ScaledPoint) -> list[ConvexSet]:
        return [tube for part in range(len(target.parts)) if (tube := Tube(target, part, radius)).holds(x)]

    try:
        return tube_holds(sequence, question, path.pieces(start, stop, around))
    except OutOfBudget:
        return undecided(budget)
    except OutsideRegions as outside:
        index, average = outside.index, frequencies(sequence, outside.index)
    proof = {
        "index": index,
        "nearest": [sparse_json(nearest(part, ScaledPoint.of(average))) for part in target._points],
    }
    reason = (
        f"at index {abridged(index)} the average is [{listed(map(abridged, average), path.size)}], more than "
        f"{question.distance} from the target: its squared distance is {abridged(target.squared_distance(average))}"
    )
    return question.verdict("tube", sequence, False, proof, reason, index=index, average=average)

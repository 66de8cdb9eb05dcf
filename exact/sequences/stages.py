"""The stages of a construction, each confirmed at every index."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import inf
from typing import NamedTuple, TypeAlias

from exact.core.answers import Verdict
from exact.core.arguments import positive
from exact.core.certificates import Json
from exact.core.progress import track
from exact.core.tables import Table, Tabular
from exact.errors import InputError
from exact.limits import OutOfBudget
from exact.numbers.rationals import Number, text
from exact.sequences import coverage, tubes
from exact.sequences.descriptions import abridged
from exact.sequences.finite import FiniteSequence
from exact.sequences.pieces import IndexRange, RunningAverages
from exact.sequences.targets import Target
from exact.sequences.tours import Leg

TolerancesLike: TypeAlias = Number | Iterable[Number | tuple[Number, Number]]


class Tolerance(NamedTuple):
    """The gap between centres, and the radius of the ball around each."""

    epsilon: Fraction
    delta: Fraction

    @property
    def radius(self) -> Fraction:
        return 2 * self.delta

    @property
    def reach(self) -> Fraction:
        return self.epsilon + self.delta


def read_tolerances(given: object) -> list[Tolerance]:
    """One tolerance or a list, where each is a number or a pair ``(epsilon, delta)``."""
    items = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    pairs = [item if isinstance(item, tuple | list) else (item, item) for item in items]
    if not pairs or any(len(pair) != 2 for pair in pairs):
        raise InputError("give one or more tolerances, each a number or a pair (epsilon, delta)")
    found = [Tolerance(*map(positive, pair)) for pair in pairs]
    for number, (earlier, later) in enumerate(zip([Tolerance(Fraction(2), Fraction(2)), *found], found), 1):
        if later.epsilon > earlier.epsilon or later.delta > earlier.delta:
            raise InputError(f"tolerances must be at most 2 and must not increase, but number {number} does")
    return found


class StagePlan(NamedTuple):
    """What a stage claims, and why: where each block ends, the leg it follows, and the indices that cover."""

    tolerance: Tolerance
    start: int
    blocks: list[tuple[int, Leg]]
    visits: list[int]


@dataclass(frozen=True, repr=False)
class Stage(Tabular):
    """A range of a constructed sequence, with two verdicts.

    By ``tube``, its averages stay within ``radius = 2 delta`` of the target. By ``coverage``, those at the
    indices ``visits`` come within ``reach = epsilon + delta`` of all of it.

    >>> from exact import Space, Target, construct
    >>> stage = construct(Target.hull(Space("ht"), [["3/5", "2/5"], ["2/5", "3/5"]]), ["1/8"]).stages[0]
    >>> print(stage.radius, bool(stage.tube), bool(stage.coverage))
    1/4 True True
    """

    epsilon: Fraction
    delta: Fraction
    radius: Fraction
    reach: Fraction
    start: int
    """The first index of the range."""
    stop: int
    """The last index of the range."""
    visits: tuple[int, ...]
    tube: Verdict
    coverage: Verdict

    def _table(self) -> Table:
        return Table(
            f"Stage from index {abridged(self.start)} to {abridged(self.stop)}: "
            f"within {text(self.radius)} of the target, and within {text(self.reach)} of each of its points"
        )


def confirm(sequence: FiniteSequence, target: Target, plan: StagePlan) -> tuple[Stage, Json] | None:
    """The stage and its proof, if the plan's claims hold at every index."""
    (tolerance, start, blocks, visits), stop = plan, plan.blocks[-1][0]
    path, pieces, first = RunningAverages(sequence._node, len(target.space), inf), [], start
    for last, leg in track(blocks, "Confirming a stage", len(blocks)):
        if first <= last:
            tube = tubes.Tube(target, leg.part, tolerance.radius, leg.weights)
            if not all(tube.holds(path.at(index)) for index in path.deciding(first, last)):
                return None
            pieces.append(IndexRange(last, tube))
            first = last + 1
    near, far = (tubes.DistanceQuestion(target, each, start, stop) for each in (tolerance.radius, tolerance.reach))
    try:
        parts = coverage.Cover(path, far, visits, explore=False).proof()
    except OutOfBudget:
        return None
    verdicts = tubes.tube_holds(sequence, near, pieces), coverage.coverage_holds(sequence, far, parts)
    stage = Stage(*tolerance, tolerance.radius, tolerance.reach, start, stop, tuple(dict.fromkeys(visits)), *verdicts)
    return stage, {"pieces": pieces, "parts": parts}

"""The one driver: solve at a point, find how far that solution reaches, and go on until the range is covered."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import TypeAlias

from exact.core.certificates import Json
from exact.core.parameters.formulas import total
from exact.core.parameters.questions import NotDecided
from exact.core.parameters.ranges import Parameters
from exact.errors import InputError
from exact.numbers.rational_functions import ordered_at
from exact.theorems.findings import OUTSIDE
from exact.theorems.intervals import IntervalCover
from exact.theorems.problems import ParametricProblem
from exact.theorems.regions import RegionCover

Cover: TypeAlias = IntervalCover | RegionCover


def cover_of(problem: ParametricProblem, decisive: Sequence[object] = ()) -> Cover:
    """The range cut into pieces, each with its finding. One with a ``decisive`` outcome settles what is asked."""
    for group in problem.ranges.tied if problem.parameters is not problem.ranges else ():
        if group.symbols.keys().isdisjoint(problem.names):
            _require_values(group)
    with ordered_at(None):
        cover = IntervalCover(problem) if len(problem.names) == 1 else RegionCover(problem, decisive)
    if all(piece.finding.outcome is OUTSIDE for piece in cover.pieces) and not cover.obstacle:
        raise InputError(f"the range is empty: there is no {problem.parameters}")
    if isinstance(cover, RegionCover) and cover.curved_cells and not (cover.obstacle or cover.is_settled):
        return certified(cover)  # the checker may need a sign that no proof is found for, which leaves it undecided
    return cover


def certified(cover: Cover) -> Cover:
    """The same range, cut so that the checker can follow each piece."""
    if cover.is_certified:
        return cover
    cover.problem.is_certifying = True
    with ordered_at(None):
        return type(cover)(cover.problem)


def proof_of(cover: Cover) -> tuple[Cover, Json]:
    """The certified cover, and the proofs on its pieces."""
    if (cover := certified(cover)).obstacle:
        raise NotDecided(f"no certificate was found: {cover.obstacle}")
    return cover, cover.problem.stated.proofs([piece.finding for piece in cover.pieces])


@lru_cache(maxsize=64)
def _require_values(parameters: Parameters) -> None:
    """Raise if the range is empty. A claim that does not use these parameters would not notice."""
    cover_of(ParametricProblem(total(parameters[name] for name in parameters.symbols), None))

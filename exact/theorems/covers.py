"""The one driver: solve at a point, find how far that solution reaches, and go on until the range is covered."""

from __future__ import annotations

from functools import lru_cache
from typing import TypeAlias

from exact.core.parameters.formulas import total
from exact.core.parameters.ranges import Parameters
from exact.errors import InputError
from exact.numbers.rational_functions import ordered_at
from exact.theorems.intervals import Line
from exact.theorems.problems import OUTSIDE, Problem
from exact.theorems.regions import Regions

Cover: TypeAlias = Line | Regions


def cover_of(problem: Problem) -> Cover:
    """The range cut into pieces, each with its finding."""
    for group in problem.ranges.tied if problem.parameters is not problem.ranges else ():
        if group.symbols.keys().isdisjoint(problem.names):
            _require_values(group)
    with ordered_at(None):
        cover = Line(problem) if len(problem.names) == 1 else Regions(problem)
    if all(piece.finding.outcome is OUTSIDE for piece in cover.pieces) and not cover.obstacle:
        raise InputError(f"the range is empty: there is no {problem.parameters}")
    return cover


@lru_cache(maxsize=64)
def _require_values(parameters: Parameters) -> None:
    """Raise if the range is empty. A claim that does not use these parameters would not notice."""
    cover_of(Problem(total(parameters[name] for name in parameters.symbols), None))

"""What is found at one point of a range."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from exact.core.certificates import Json
from exact.core.parameters.point_values import PointValue
from exact.numbers.algebraic import Algebraic
from exact.numbers.rational_functions import Point, RationalFunction, Signs

OUTSIDE, INCONSISTENT, UNDECIDED = "outside", "inconsistent", "undecided"
PieceValue: TypeAlias = PointValue | Algebraic | str  # a text is one of those three


@dataclass(frozen=True)
class Finding:
    """The ``outcome`` at a point, and wherever each polynomial in ``needed`` has one of its signs.

    ``searched`` is the finding as it was before the checker added its signs. ``parts`` has the answer to each
    question, and then the two sides if the formula is a comparison.
    """

    point: Point
    outcome: PieceValue
    proof: Json = field(default_factory=dict)
    parts: Sequence[PointValue] = ()
    searched: Finding | None = None
    needed: Sequence[tuple[RationalFunction, Signs]] = ()
    obstacle: str = ""

"""What is found at one point of a range."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from exact.core.certificates import Json
from exact.numbers.rational_functions import (
    Point,
    RationalFunction,
    Signs,
)

OUTSIDE, INCONSISTENT, UNDECIDED = "outside", "inconsistent", "undecided"


@dataclass(frozen=True)
class Finding:
    """The ``outcome`` at a point, and wherever each polynomial in ``needed`` has one of its signs.

    ``searched`` is the finding as it was before the checker added its signs. ``parts`` has the answer to each
    question, and then the two sides if the formula is a comparison.
    """

    point: Point
    outcome: Any
    proof: Json = field(default_factory=dict)
    parts: Sequence[Any] = ()
    searched: Finding | None = None
    needed: Sequence[tuple[RationalFunction, Signs]] = ()
    obstacle: str = ""

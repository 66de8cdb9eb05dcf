"""What gambles and measures share."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from exact.core.tables import Tabular
from exact.numbers.vectors import Vector

if TYPE_CHECKING:
    from exact.core.spaces import Outcome, Space


class Valued(Tabular):
    """One exact number for each outcome of a space."""

    __slots__ = ("space", "vector")

    def __init__(self, space: Space, vector: Vector) -> None:
        self.space = space
        self.vector = vector

    def __getitem__(self, outcome: Outcome) -> Fraction:
        return self.vector[self.space.index(outcome)]

    def __iter__(self) -> Iterator[Fraction]:
        return iter(self.vector)

    def items(self) -> Iterator[tuple[Outcome, Fraction]]:
        """Each outcome with its number."""
        return zip(self.space, self)

    def to_json(self) -> Any:
        """The numbers as certificates state them."""
        return self.vector.to_json()

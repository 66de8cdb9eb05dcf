"""Probability mass functions."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import TYPE_CHECKING

from exact.core.tables import Table, label, listed
from exact.core.valued import Valued
from exact.errors import InputError
from exact.numbers.rationals import text
from exact.numbers.vectors import Vector

if TYPE_CHECKING:
    from exact.core.spaces import EventLike, GambleLike, Space


class Measure(Valued):
    """A probability mass function. Make one with ``Space.measure``.

    >>> from exact import Space
    >>> p = Space("abc").measure(["1/2", "1/3", "1/6"])
    >>> print(p["b"], p.expectation([0, 3, 6]), p.given(["b", "c"]))
    1/3 2 (b: 2/3, c: 1/3)
    """

    __slots__ = ()

    def __init__(self, space: Space, vector: Vector) -> None:
        masses = vector.numerators
        if min(masses) < 0:
            where = masses.index(min(masses))
            raise InputError(f"the mass of {label(space.outcome(where))} is negative: {text(vector[where])}")
        if sum(masses) != vector.denominator:
            raise InputError(f"the masses sum to {text(Fraction(sum(masses), vector.denominator))}, not to 1")
        super().__init__(space, vector)

    @staticmethod
    def proportional(space: Space, weights: Mapping[int, Fraction]) -> Measure:
        """The measure in proportion to weights that are given by position, and are not all zero."""
        numerators = Vector.from_sparse(weights, len(space)).numerators
        return Measure(space, Vector(numerators, sum(numerators)))

    def expectation(self, gamble: GambleLike) -> Fraction:
        """The expectation of a gamble, which for an event is its probability."""
        return self.vector.dot(self.space.gamble(gamble).vector)

    def given(self, event: EventLike) -> Measure:
        """The measure conditioned on an event of positive probability, by Bayes' rule."""
        condition = self.space.event(event)
        kept = self.vector.times(condition.vector).numerators
        if not any(kept):
            raise InputError(f"the condition {condition} has probability zero under this measure")
        return Measure(self.space, Vector(kept, sum(kept)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Measure):
            return NotImplemented
        return self.space == other.space and self.vector == other.vector

    def __hash__(self) -> int:
        return hash(self.vector)

    def __str__(self) -> str:
        support = self.vector.support()
        masses = (f"{label(self.space.outcome(index))}: {text(self.vector[index])}" for index in support)
        return f"({listed(masses, len(support))})"

    def _table(self) -> Table:
        return Table.abridged("Measure", (), self.items(), self.space.size)

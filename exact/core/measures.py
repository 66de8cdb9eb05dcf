"""Probability mass functions."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import TYPE_CHECKING

from exact.core.tables import Table, label, listed
from exact.core.valued import Valued, is_table
from exact.errors import IN_PYTHON, InputError, ParameterError
from exact.numbers.rationals import brief, for_users, refuse_float, shorten, text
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
    _as_a_model = "a measure. The model of one measure is CredalSet(space, [measure])"

    def __init__(self, space: Space, vector: Vector) -> None:
        super().__init__(space, vector)
        masses = vector.numerators
        if min(masses) < 0:
            where = masses.index(min(masses))
            raise InputError(f"the mass of {label(space.outcome(where))} is negative: {text(vector[where])}")
        if sum(masses) != vector.denominator:
            total = shorten(text(Fraction(sum(masses), vector.denominator)))
            raise InputError(f"the masses sum to {total}, not to 1{IN_PYTHON}normalize=True scales them")

    @staticmethod
    def from_sparse(space: Space, weights: Mapping[int, Fraction]) -> Measure:
        """Internal. The measure in proportion to weights that are given by position, and are not all zero."""
        numerators = Vector.from_sparse(weights, len(space)).numerators
        return Measure(space, Vector(numerators, sum(numerators)))

    def expectation(self, gamble: GambleLike) -> Fraction:
        """The expectation of a gamble, which for an event is its probability."""
        read = self.space.gamble(gamble)
        try:
            return for_users(self.vector.dot(read.vector))
        except ParameterError:  # the answer is a formula
            return sum((mass * value for mass, value in zip(self.vector, read)), Fraction(0))

    def given(self, event: EventLike) -> Measure:
        """The measure conditioned on an event of positive probability, by Bayes' rule."""
        condition = self.space.event(event)
        kept = self.vector.times(condition.vector).numerators
        if not any(kept):
            raise InputError(f"the condition {condition} has probability zero under this measure")
        return Measure(self.space, Vector(kept, sum(kept)))

    def __eq__(self, other: object) -> bool:
        """Whether the masses agree. The other may be written as a list, an array, a dict or a Series."""
        if isinstance(other, Measure):
            return self.space == other.space and self.vector == other.vector
        refuse_float(other)
        if isinstance(other, str):
            raise InputError("a measure cannot be compared with a string. Give a list or a dict of its masses")
        return self.vector == self.space.gamble(other).vector if is_table(other) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.vector)

    def __str__(self) -> str:
        support = self.vector.support()
        masses = (f"{label(self.space.outcome(index))}: {brief(self.vector[index])}" for index in support)
        return f"({listed(masses, len(support))})"

    def _table(self) -> Table:
        return Table.abridged("Measure", (), self.items(), self.space.size)

"""Gambles and measures whose values are formulas. They have a ``vector`` only while a question is being solved."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING

from exact.core.gambles import Gamble
from exact.core.measures import Measure
from exact.core.parameters.expressions import workspace
from exact.core.parameters.formulas import (
    Formula,
    Scalar,
    Symbolic,
    conjunction,
    formula,
    maximum,
    minimum,
    provided,
    scalar,
    together,
    total,
)
from exact.core.tables import label, listed
from exact.core.terms import Term
from exact.core.valued import is_table
from exact.errors import InputError
from exact.numbers.rational_functions import current_point
from exact.numbers.rationals import rational, shorten, text
from exact.numbers.rings import stand_in
from exact.numbers.vectors import Vector

if TYPE_CHECKING:
    from exact.core.spaces import EventLike, GambleLike, Outcome, Space


class Entries:
    """A number or a formula for each outcome."""

    def __init__(self, space: Space, entries: Iterable[Scalar]) -> None:
        self.space, self.entries = space, tuple(entries)

    @cached_property
    def formulas(self) -> Symbolic:
        return together(entry for entry in self.entries if isinstance(entry, Formula))

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        return tuple(formula(entry).term for entry in self.entries)

    @property
    def vector(self) -> Vector:
        point = workspace(lambda: f"numbers are needed here, but {self._listed()} holds a parameter")
        return point.kept(self, self._at_point)

    def _at_point(self) -> Vector:
        return Vector.of(list(map(rational, self.entries)))

    def _listed(self, most: int = 4) -> str:
        shown = (shorten(entry.text if isinstance(entry, Formula) else text(entry)) for entry in self.entries)
        return f"[{listed(shown, len(self.entries), most)}]"

    def __getitem__(self, outcome: Outcome) -> Fraction:
        return stand_in((self.vector if current_point() else self.entries)[self.space.index(outcome)])

    def __iter__(self) -> Iterator[Fraction]:
        return iter(self.vector) if current_point() else map(stand_in, self.entries)

    def to_json(self) -> list[str]:
        return [entry.code if isinstance(entry, Formula) else text(entry) for entry in self.entries]

    def __eq__(self, other: object) -> bool:
        """Whether the two agree for all values of the parameters. With no ranges, whether they are written alike."""
        is_gamble = isinstance(self, Gamble)
        if is_table(other):
            other = (self.space.gamble if is_gamble else self.space.measure)(other)
        elif is_gamble and isinstance(other, Set):
            other = self.space.event(other)
        elif is_gamble and isinstance(other, Real | Decimal | str | Formula):
            other = self.space.gamble([other] * len(self.entries))
        if not isinstance(other, Gamble if is_gamble else Measure):
            return NotImplemented
        if self.space != other.space:
            try:  # gambles on variables may be written with different ones
                return isinstance(self, Gamble) and isinstance(other, Gamble) and self - other == 0
            except InputError:
                return False
        if isinstance(other, Entries) and self.terms == other.terms:
            return True
        if current_point():
            return self.vector == other.vector
        same = conjunction(formula(own) == value for own, value in zip(self.entries, getattr(other, "entries", other)))
        return same.parameters is not None and bool(same.for_all())

    def __hash__(self) -> int:
        return hash(self.terms)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.space, self.entries)


class ParametricGamble(Entries, Gamble):  # type: ignore[override]
    """A gamble with a formula among its values."""

    def min(self) -> Fraction:
        return min(self.vector) if current_point() else stand_in(minimum(*self.entries))

    def max(self) -> Fraction:
        return max(self.vector) if current_point() else stand_in(maximum(*self.entries))

    def map(self, function: Callable[..., object]) -> Gamble:
        return self.space.gamble([function(value) for value in self.entries])

    def __pow__(self, exponent: int) -> Gamble:
        return self.map(lambda value: formula(value) ** exponent)

    def pulled_back(self, space: Space, indices: Iterable[int]) -> Gamble:
        return parametric_gamble(space, [self.entries[index] for index in indices])

    @cached_property
    def linear_parts(self) -> list[tuple[Scalar, Gamble]]:
        """Factors and gambles with numbers, whose products sum to it. So a linear map need only take numbers."""
        varying = {term: entry for term, entry in zip(self.terms, self.entries) if isinstance(entry, Formula)}
        constant = self.space.gamble([0 if isinstance(entry, Formula) else entry for entry in self.entries])
        events = (self.space.gamble([int(term == own) for own in self.terms]) for term in varying)
        return [(Fraction(1), constant), *zip(varying.values(), events)]

    def __str__(self) -> str:
        return self._listed(12)


class ParametricMeasure(Entries, Measure):  # type: ignore[override]
    """A mass function with a formula among its masses. That it is one is checked wherever it is used."""

    def _at_point(self) -> Vector:
        rational(self.guarded(0))
        return super()._at_point()

    def guarded(self, value: object) -> Formula:
        """The value, defined only where the masses are nonnegative and sum to 1."""
        signs = (formula(mass) >= 0 for mass in self.entries)
        return provided(value, conjunction([total(self.entries) == 1, *signs]))

    def __getitem__(self, outcome: Outcome) -> Fraction:
        mass = super().__getitem__(outcome)
        return mass if current_point() else stand_in(self.guarded(mass))

    def expectation(self, gamble: GambleLike) -> Fraction:
        return stand_in(self.guarded(total(mass * value for mass, value in zip(self, self.space.gamble(gamble)))))

    def given(self, event: EventLike) -> Measure:
        condition = self.space.event(event)
        chance = self.expectation(condition)
        return ParametricMeasure(self.space, [mass * inside / chance for mass, inside in zip(self, condition)])

    def __str__(self) -> str:
        masses = (f"{label(outcome)}: {formula(mass).text}" for outcome, mass in self.items())
        return f"({listed(masses, self.space.size)})"


def parametric_gamble(space: Space, values: Sequence[object]) -> Gamble:
    """The gamble with these values, which is an ordinary one if no parameter is left in them."""
    entries = list(map(scalar, values))
    is_plain = not any(isinstance(entry, Formula) for entry in entries)
    return space.gamble(entries) if is_plain else ParametricGamble(space, entries)


def parametric_measure(space: Space, masses: Sequence[object]) -> Measure:
    entries = list(map(scalar, masses))
    is_plain = not any(isinstance(entry, Formula) for entry in entries)
    return space.measure(entries) if is_plain else ParametricMeasure(space, entries)

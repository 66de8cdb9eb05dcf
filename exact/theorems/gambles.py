"""Gambles and measures whose values are formulas."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any, NoReturn

from exact.core.gambles import Gamble
from exact.core.measures import Measure
from exact.core.spaces import EventLike, GambleLike, Outcome, Space
from exact.core.tables import label, listed
from exact.errors import InputError, ParameterError
from exact.numbers.rationals import rational, shorten
from exact.theorems.formulas import Formula, Opaque, Statement, formula, maximum, minimum, total


def entry(value: Any) -> Formula | Fraction:
    """A value of a gamble or a bound of an assessment: a number, or a formula in parameters alone."""
    found = formula(value)
    if found.leaves:
        raise InputError(f"{shorten(found.text)} is an answer that varies, so it cannot be part of a gamble or a bound")
    if found.names:
        return found
    constant: Fraction = rational(found.code) if len(found.tokens) == 1 else found.at()
    return constant


class _Entries:
    """What parametric gambles and measures share."""

    entries: tuple[Any, ...]
    space: Space

    @property
    def vector(self) -> NoReturn:
        shown = listed((shorten(label(value)) for value in self.entries), len(self.entries), 4)
        raise ParameterError(f"numbers are needed here, but [{shown}] holds a parameter")

    def __getitem__(self, outcome: Outcome) -> Any:
        return self.entries[self.space.index(outcome)]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.entries)

    def to_json(self) -> list[str]:
        return [formula(value).code for value in self.entries]

    def __eq__(self, other: Any) -> bool:
        return type(other) is type(self) and (self.space, self.to_json()) == (other.space, other.to_json())

    def __hash__(self) -> int:
        return hash(tuple(self.to_json()))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.space, self.entries)


class ParametricGamble(_Entries, Gamble):  # type: ignore[misc]
    """A gamble with a formula among its values."""

    def __init__(self, space: Space, entries: Sequence[Any]) -> None:
        self.space, self.entries = space, tuple(entries)

    def min(self) -> Any:
        return minimum(*self.entries)

    def max(self) -> Any:
        return maximum(*self.entries)

    def map(self, function: Callable[[Any], Any]) -> Gamble:
        return self.space.gamble([function(value) for value in self.entries])

    def __pow__(self, exponent: int) -> Gamble:
        return self.map(lambda value: formula(value) ** exponent)

    def pulled_back(self, space: Space, indices: Iterable[int]) -> Gamble:
        return parametric_gamble(space, [self.entries[index] for index in indices])


class ParametricMeasure(_Entries, Measure):  # type: ignore[misc]
    """A mass function with a formula among its masses. That it is one is checked wherever it is used."""

    def __init__(self, space: Space, entries: Sequence[Any]) -> None:
        self.space, self.entries = space, tuple(entries)

    def guarded(self, value: Any) -> Formula:
        """The value, defined only where the masses are nonnegative and sum to 1."""
        signs = (formula(mass) >= 0 for mass in self.entries)
        valid = reduce(Statement.__and__, signs, total(self.entries) == 1)
        guard = Formula(["0", *valid.tokens, "@if"], valid.parameters)
        return total([guard, value])

    def __getitem__(self, outcome: Outcome) -> Any:
        return self.guarded(super().__getitem__(outcome))

    def expectation(self, gamble: GambleLike) -> Any:
        return self.guarded(total(mass * value for mass, value in zip(self, self.space.gamble(gamble))))

    def given(self, event: EventLike) -> Measure:
        condition = self.space.event(event)
        chance = self.expectation(condition)
        return ParametricMeasure(self.space, [mass * inside / chance for mass, inside in zip(self, condition)])

    def __str__(self) -> str:
        masses = (f"{label(outcome)}: {label(mass)}" for outcome, mass in self.items())
        return f"({listed(masses, self.space.size)})"


def parametric_gamble(space: Space, values: Sequence[Any]) -> Gamble:
    """The gamble with these values, which is an ordinary one if no parameter is left in them."""
    entries = list(map(entry, values))
    return space.gamble(entries) if all(type(x) is Fraction for x in entries) else ParametricGamble(space, entries)


def parametric_measure(space: Space, masses: Sequence[Any]) -> Measure:
    return ParametricMeasure(space, list(map(entry, masses)))


def pointwise(operation: Callable[[Any, Any], Any], gamble: Gamble, other: Any) -> Gamble:
    """The operation at each outcome, on a gamble and a gamble, a number or a formula."""
    if isinstance(other, Opaque):
        return NotImplemented  # type: ignore[no-any-return]
    if isinstance(other, Gamble) and other.space != gamble.space and hasattr(gamble.space, "parts"):
        from exact.core.variables.layouts import aligned

        gamble, other = aligned(gamble, other)
    space = gamble.space
    others = space.gamble(other) if isinstance(other, Gamble | list | tuple | dict) else [entry(other)] * len(space)
    try:
        return parametric_gamble(space, list(map(operation, gamble, others)))
    except ZeroDivisionError:
        raise InputError("division by zero") from None


def formulas_in(*values: Any) -> list[Formula]:
    """The formulas among some numbers and the values of some gambles."""
    flat = (x for value in values for x in (value.entries if isinstance(value, _Entries) else [value]))
    return [value for value in flat if isinstance(value, Formula)]

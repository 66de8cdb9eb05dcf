"""Numbered variables, and gambles on some of them."""

from __future__ import annotations

from collections.abc import Hashable, KeysView, ValuesView
from dataclasses import dataclass
from fractions import Fraction
from numbers import Rational
from typing import TYPE_CHECKING, cast, overload

from exact.core.gambles import Event, Gamble
from exact.core.spaces import GambleLike, Outcome, Space
from exact.core.tables import Table, Tabular, label
from exact.core.terms import Constant, Sort
from exact.core.variables.gambles import VariableEvent, VariableGamble
from exact.core.variables.layouts import Layout, Part, Variable, arity, consecutive, merged_spans, placed
from exact.core.variables.leaves import Count
from exact.errors import InputError
from exact.numbers.rationals import shorten, text, whole
from exact.numbers.vectors import Vector


class _Events(dict[Outcome, VariableEvent]):
    """The event that a variable takes each value."""

    def compare(self, relation: str, other: object) -> Event:
        """The event that the variable is ``==`` or ``!=`` a value, or another variable."""
        if relation not in ("==", "!="):
            raise InputError(f"values that are not numbers compare by '==' and '!=', not by {shorten(repr(relation))}")
        if isinstance(other, _Events):
            first, *others = (event * other.get(value, 0) for value, event in self.items())
            same = sum(others, first).as_event()
        else:
            same = list(self.values())[Space(self).index(other)]
        return same if relation == "==" else ~same


if TYPE_CHECKING:

    class OneVariable(VariableGamble):
        """``X[i]`` for a type checker, which cannot see whether the values are numbers. A label gives its event."""

        @overload
        def __getitem__(self, outcome: str | tuple[Hashable, ...]) -> VariableEvent: ...
        @overload
        def __getitem__(self, outcome: int | Fraction) -> Fraction: ...
        def __getitem__(self, outcome: Outcome) -> VariableEvent | Fraction: ...
        def keys(self) -> KeysView[Outcome]: ...
        def values(self) -> ValuesView[VariableEvent]: ...


@dataclass(frozen=True, repr=False)
class Variables(Tabular):
    """Variables ``X[1]`` to ``X[length]``, each with a value in ``space``. With no length they never end.

    Gambles made here depend only on the variables that they name, and combine with each other freely.

    >>> from exact import Exchangeable, Space, Variables
    >>> coin = Space("ht")
    >>> X = Variables(coin, 1000)
    >>> last = X.at(coin.event(["h"]), 1000)
    >>> print(Exchangeable(coin, 1000).lower(last, given=X.count("h").compare(">=", 600)))
    3/5
    """

    space: Space
    length: int | None = None
    name: str = "X"
    """The letter that they are printed with."""

    def __post_init__(self) -> None:
        if not isinstance(self.space, Space):
            raise InputError("variables need the Space of one of them first, such as Space(['h', 't'])")
        if not isinstance(self.name, str):
            raise InputError("the name of the variables must be a string")
        if self.length is not None:
            object.__setattr__(self, "length", whole(self.length, "the number of variables", least=1))

    def position(self, number: object) -> int:
        """Internal. The number of a variable, which must exist."""
        position = whole(number, "the number of a variable", least=1)
        if self.length is not None and position > self.length:
            raise InputError(f"there is no {label(self.name)}[{shorten(text(position))}] in {self}")
        return position

    def variable(self, number: int) -> Variable:
        """Internal. One of them, as gambles list it among their ``variables``."""
        return Variable(self.name, self.space, self.position(number))

    def __getitem__(self, number: int) -> OneVariable:
        """One variable: a gamble if its values are numbers, and otherwise a dict from its values to their events."""
        if all(isinstance(value, Rational) for value in self.space):
            return cast("OneVariable", self.at(list(self.space), number))
        events = {value: self.at(self.space.event([value]), number) for value in self.space}
        return cast("OneVariable", _Events(events))

    __iter__ = None  # Python would count from 0

    @overload
    def at(self, gamble: Event, *positions: int) -> VariableEvent: ...
    @overload
    def at(self, gamble: GambleLike, *positions: int) -> Gamble: ...
    def at(self, gamble: GambleLike, *positions: int) -> Gamble:
        """A gamble on ``space``, ``space**r`` or ``CountSpace(space, r)``, about the variables at these ``positions``.

        Events stay so.
        """
        if not isinstance(gamble, Gamble):
            gamble = (self.space if len(positions) == 1 else self.space ** len(positions)).gamble(gamble)
        numbers = list(map(self.position, positions))
        size, counted = self.arity(gamble)
        if not numbers or len(set(numbers)) != size or len(numbers) != size:
            raise InputError(f"the gamble is about {size} variables, so name {size} different ones")
        spans = [(number, number) for number in numbers]
        groups = [merged_spans(spans)] if counted else [(span,) for span in spans]
        return placed(gamble, [Part(self.name, group, self.space) for group in groups])

    def count(self, *outcomes: Outcome, start: int = 1, stop: int | None = None) -> Gamble:
        """How many of the variables from ``start`` to ``stop``, both included, take one of the outcomes."""
        if stop is None and self.length is None:
            raise InputError(f"{self} never ends, so say where the count stops")
        first, last = self.position(start), self.position(self.length if stop is None else stop)
        if first > last:
            raise InputError(f"the count starts at {shorten(text(first))}, after its stop at {shorten(text(last))}")
        counted = Event(self.space, Vector.indicator(map(self.space.index, outcomes), len(self.space)))
        if first == last:
            return self.starting(counted * 1, first)
        return VariableGamble(Constant(Count(Part(self.name, ((first, last),), self.space), counted), Sort.GAMBLE))

    def arity(self, gamble: Gamble) -> tuple[int, bool]:
        """Internal. How many variables the gamble's space is about, and whether through their counts."""
        return arity(self.space, gamble)

    def starting(self, gamble: Gamble, start: int = 1) -> Gamble:
        """Internal. The gamble about consecutive variables from ``start`` on, unless it names its own."""
        if isinstance(gamble.space, Layout):
            return gamble
        size, _ = self.arity(gamble)
        if self.length is not None and start + size - 1 > self.length:
            raise InputError(f"the gamble is about {size} variables, but there are {self.length - start + 1}")
        return consecutive(gamble, Variable(self.name, self.space, start))

    def __str__(self) -> str:
        return f"{label(self.name)}[1..{shorten(text(self.length)) if self.length else ''}]"

    def _table(self) -> Table:
        return Table(f"Variables {self} in {self.space.names()}")

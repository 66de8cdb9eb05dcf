"""Credal sets for the next state of a process, stored by the states that they can lead to.

The masses may be numbers of any ordered field. A recursion first scales all rows to whole masses with one total.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from operator import add, itemgetter, mul, sub
from typing import Self, TypeAlias

from exact.core.spaces import Space
from exact.core.tables import label, listed
from exact.core.variables.diagrams import mix
from exact.numbers.vectors import Rational

Masses: TypeAlias = Mapping[int, Rational]  # by state. A state that is left out has none


def expected(masses: Masses, values: Sequence[Rational]) -> Rational:
    total: Rational = sum(map(mul, masses.values(), map(values.__getitem__, masses)))
    return total


class TransitionRow:
    """A credal set on the states. ``least`` is a state of least value, which only an ``OpenRow`` looks at."""

    def numbers(self) -> Iterator[Rational]:
        """All that it is written with."""
        raise NotImplementedError

    def mapped(self, function: Callable[[Rational], Rational]) -> Self:
        """The row with each of those numbers replaced."""
        raise NotImplementedError

    def lowest(self, values: Sequence[Rational], least: int) -> Masses:
        """A vertex under which the values have their least expectation."""
        raise NotImplementedError

    def lower(self, values: Sequence[Rational], least: int) -> Rational:
        """That expectation."""
        return expected(self.lowest(values, least), values)

    def lower_each(self, columns: Sequence[Iterable[Rational]]) -> Sequence[Rational]:
        """``lower`` for many gambles. Column ``y`` has the value of each at state ``y``."""
        return [self.lower(values, values.index(min(values))) for values in zip(*columns)]

    def successors(self) -> Iterable[int]:
        """The states to which some member gives mass."""
        raise NotImplementedError

    def within(self, is_allowed: Sequence[bool]) -> TransitionRow | None:
        """The members that give mass to allowed states only, if there are any."""
        raise NotImplementedError

    def describe(self, states: Space) -> str:
        raise NotImplementedError


def _shown(states: Space, masses: Mapping[int, object]) -> str:
    return f"({listed((f'{label(states.outcome(x))}: {label(mass)}' for x, mass in masses.items()), len(masses), 6)})"


@dataclass(frozen=True)
class PointRow(TransitionRow):
    """The convex hull of one or more measures."""

    points: tuple[Masses, ...]

    def numbers(self) -> Iterator[Rational]:
        return (mass for point in self.points for mass in point.values())

    def mapped(self, function: Callable[[Rational], Rational]) -> Self:
        return type(self)(tuple({state: function(mass) for state, mass in point.items()} for point in self.points))

    def lowest(self, values: Sequence[Rational], least: int) -> Masses:
        if len(self.points) == 1:
            return self.points[0]
        return min(self.points, key=lambda point: expected(point, values))

    def lower(self, values: Sequence[Rational], least: int) -> Rational:
        return min([expected(point, values) for point in self.points])

    def lower_each(self, columns: Sequence[Iterable[Rational]]) -> Sequence[Rational]:
        states = sorted(self.successors())
        dense = [[point.get(state, 0) for state in states] for point in self.points]
        used, total = [columns[state] for state in states], sum(dense[0])
        if len(dense) == 1 or len(used) == 1:
            return list(mix(dense[0], used))
        if len(used) == 2:
            low, high = min(dense)[0], max(dense)[0]
            return [total * y + (x - y) * (low if x > y else high) for x, y in zip(*used)]
        last = list(used.pop())  # gains over the last state save one product for each point
        gains = [list(map(sub, column, last)) for column in used]
        return list(map(add, map(mul, repeat(total), last), map(min, *(mix(point, gains) for point in dense))))

    def successors(self) -> Iterable[int]:
        return {state for point in self.points for state in point}

    def within(self, is_allowed: Sequence[bool]) -> TransitionRow | None:
        kept = tuple(point for point in self.points if all(is_allowed[state] for state in point))
        return PointRow(kept) if kept else None

    def describe(self, states: Space) -> str:
        shown = " or ".join(_shown(states, point) for point in self.points[:4])
        return f"{shown} or …" if len(self.points) > 4 else shown


@dataclass(frozen=True)
class IntervalRow(TransitionRow):
    """Each state has its ``floor``. The ``spare`` mass goes to any states, to each at most its ``room``."""

    floor: Masses
    room: Masses
    spare: Rational

    def numbers(self) -> Iterator[Rational]:
        return iter((*self.floor.values(), *self.room.values(), self.spare))

    def mapped(self, function: Callable[[Rational], Rational]) -> Self:
        floor, room = ({state: function(mass) for state, mass in part.items()} for part in (self.floor, self.room))
        return type(self)(floor, room, function(self.spare))

    def lowest(self, values: Sequence[Rational], least: int) -> Masses:
        masses, left = dict(self.floor), self.spare
        for state in sorted(self.room, key=values.__getitem__):
            if left == 0:
                break
            share = min(left, self.room[state])
            masses[state] = masses.get(state, 0) + share
            left -= share
        return masses

    def successors(self) -> Iterable[int]:
        return {*self.floor, *(self.room if self.spare != 0 else ())}

    def within(self, is_allowed: Sequence[bool]) -> TransitionRow | None:
        room = {state: mass for state, mass in self.room.items() if is_allowed[state]}
        if all(is_allowed[state] for state in self.floor) and sum(room.values()) >= self.spare:
            return IntervalRow(self.floor, room, self.spare)
        return None

    def describe(self, states: Space) -> str:
        floors = {state: self.floor.get(state, 0) for state in sorted(self.successors())}
        bounds = {x: f"[{label(low)}, {label(low + self.room.get(x, 0))}]" for x, low in floors.items()}
        return _shown(states, bounds)


@dataclass(frozen=True)
class OpenRow(TransitionRow):
    """Each state has its ``floor``, and the ``spare`` mass, which is positive, goes to any of the ``size`` states."""

    floor: Masses
    spare: Rational
    size: int

    def numbers(self) -> Iterator[Rational]:
        return iter((*self.floor.values(), self.spare))

    def mapped(self, function: Callable[[Rational], Rational]) -> Self:
        floor = {state: function(mass) for state, mass in self.floor.items()}
        return type(self)(floor, function(self.spare), self.size)

    def lowest(self, values: Sequence[Rational], least: int) -> Masses:
        return {**self.floor, least: self.floor.get(least, 0) + self.spare}

    def successors(self) -> Iterable[int]:
        return range(self.size)

    def within(self, is_allowed: Sequence[bool]) -> TransitionRow | None:
        return IntervalRow(self.floor, dict.fromkeys(range(self.size), self.spare), self.spare).within(is_allowed)

    def describe(self, states: Space) -> str:
        return f"at least {_shown(states, self.floor)}" if self.floor else "anything"


def least_state(values: Sequence[Rational]) -> int:
    return min(enumerate(values), key=itemgetter(1))[0]

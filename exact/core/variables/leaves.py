"""The leaves of a gamble over variables: tables on a few of them, and events that a machine decides step by step."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

from exact.core.certificates import Json
from exact.core.gambles import Event, Gamble
from exact.core.spaces import Space
from exact.core.tables import label, listed
from exact.core.variables.counts import Counts, CountSpace
from exact.core.variables.diagrams import CountDiagram, Diagram, Move, Stretch, explore, tabulated
from exact.core.variables.layouts import Layout, Part, Variable, positions_in
from exact.limits import require_enumerable
from exact.numbers.vectors import Vector

STEPS = "X"  # the name of the variables that are the steps of a data model


@dataclass(frozen=True)
class Order:
    """The order in which a diagram reads variables. With none listed, it is that of their numbers, from 1.

    Each layer has a column for each of the ``outcomes``. A variable with fewer values uses the first columns.
    """

    outcomes: int
    variables: tuple[Variable, ...] | None = None

    @cached_property
    def _places(self) -> Mapping[tuple[str, int], int]:
        return {(variable.name, variable.number): place for place, variable in enumerate(self.variables or ())}

    def places(self, part: Part) -> Sequence[int]:
        """When the variables of a part are read, counted from 0."""
        numbers = [number for start, stop in part.spans for number in range(start, stop + 1)]
        if self.variables is None:
            return [number - 1 for number in numbers]
        return [self._places[part.name, number] for number in numbers]

    def start_of(self, parts: Sequence[Part]) -> int | None:
        """Where the variables of these parts begin, if they are read one after the other and fill every column."""
        places = [place for part in parts for place in self.places(part)]
        is_run = places == list(range(places[0], places[0] + len(places)))
        return places[0] if is_run and all(part.base.size == self.outcomes for part in parts) else None


class LocalGamble:
    """A gamble on some variables that is not made from other gambles."""

    if TYPE_CHECKING:

        @property
        def layout(self) -> Layout:
            """What its table is over."""

    @property
    def scope(self) -> Sequence[Part]:
        """The variables that it mentions, in a few parts."""
        raise NotImplementedError

    def table(self) -> LocalTable:
        raise NotImplementedError

    def stretch(self, order: Order) -> Stretch:
        """Its diagram."""
        raise NotImplementedError

    def shifted(self, steps: int) -> Self:
        """The same gamble on the variables whose numbers are that much greater."""
        raise NotImplementedError


@dataclass(frozen=True)
class LocalTable(LocalGamble):
    """A value for each outcome of a layout."""

    layout: Layout
    vector: Vector
    is_event: bool = field(default=False, compare=False)

    @property
    def scope(self) -> Sequence[Part]:
        return self.layout.parts

    def table(self) -> LocalTable:
        return self

    def on(self, finer: Layout) -> Vector:
        """Its values on a layout that tells more apart."""
        return self.vector if finer == self.layout else self.vector.take(positions_in(self.layout, finer))

    def shifted(self, steps: int) -> Self:
        return replace(self, layout=Layout(part.shifted(steps) for part in self.scope))

    def stretch(self, order: Order) -> Stretch:
        parts, leaves, denominator = self.scope, self.vector.numerators, self.vector.denominator
        if not parts:
            return Stretch(0, Diagram(order.outcomes, 0, leaves, (), denominator))
        start = order.start_of(parts)
        if start is not None and all(part.size == 1 for part in parts):
            diagram = tabulated(order.outcomes, len(parts), leaves)
        elif start is not None and len(parts) == 1:
            diagram = CountDiagram.of(order.outcomes, parts[0].size, leaves)
        else:
            start, diagram = self._explored(order)
        return Stretch(start, replace(diagram, denominator=denominator))

    def _explored(self, order: Order) -> Stretch:
        """A state has the counts so far in each part."""
        parts = self.scope
        owners = {place: owner for owner, part in enumerate(parts) for place in order.places(part)}
        start = min(owners)

        def move_at(step: int) -> Move[tuple[Counts, ...]]:
            if (owner := owners.get(start + step - 1)) is None:
                return lambda state, _: state

            def move(state: tuple[Counts, ...], outcome: int) -> tuple[Counts, ...]:
                counts = list(state[owner])
                counts[min(outcome, len(counts) - 1)] += 1
                return (*state[:owner], tuple(counts), *state[owner + 1 :])

            return move

        def payoff(state: tuple[Counts, ...]) -> int:
            seen = (part.base.outcome(c.index(1)) if part.size == 1 else c for part, c in zip(parts, state))
            return self.vector.numerators[self.layout.index(tuple(seen))]

        nothing = tuple((0,) * len(part.base) for part in parts)
        return Stretch(start, explore(order.outcomes, max(owners) - start + 1, nothing, move_at, payoff))

    def __str__(self) -> str:
        if not self.is_event:
            return f"{Gamble(self.layout, self.vector)} on {self.layout.names()}"
        parts, members = self.scope, self.vector.support()
        if len(members) == 1 and parts:
            values = zip(parts, self.layout.outcome(members[0]))
            return f"{{{listed((f'{part} = {label(value)}' for part, value in values), len(parts))}}}"
        if len(parts) == 1:
            return f"{{{parts[0]} in {Event(self.layout.factors[0], self.vector)}}}"
        return f"{Event(self.layout, self.vector)} on {self.layout.names()}"


@dataclass(frozen=True)
class Count(LocalGamble):
    """How many variables of a part take a value in the ``event``. It is a table over counts, and also a sum."""

    part: Part
    event: Event

    @property
    def scope(self) -> Sequence[Part]:
        return [self.part]

    @property
    def layout(self) -> Layout:
        return Layout(self.scope)

    @cached_property
    def _table(self) -> LocalTable:
        return LocalTable(self.layout, CountSpace(self.part.base, self.part.size).count(*self.event.outcomes).vector)

    def table(self) -> LocalTable:
        return self._table

    def summands(self) -> list[LocalTable]:
        return [LocalTable(Layout([each.part]), self.event.vector, is_event=True) for each in self.part.variables()]

    def stretch(self, order: Order) -> Stretch:
        return self.table().stretch(order)

    def shifted(self, steps: int) -> Self:
        return replace(self, part=self.part.shifted(steps))

    def __str__(self) -> str:
        [(start, stop)] = self.part.spans
        return f"count({self.event}, {label(self.part.name)}[{label(start)}..{label(stop)}])"


@dataclass(frozen=True, repr=False)
class PathEvent(LocalGamble):
    """An event about ``length`` steps in ``space``, after the first ``skipped``, that is defined by its diagram."""

    space: Space
    length: int
    skipped: int = field(default=0, kw_only=True)

    def build(self) -> Diagram:
        """The diagram, as if no step were skipped. It pays 0 or 1."""
        raise NotImplementedError

    def to_json(self) -> Json:
        """The event as certificates state it, as if no step were skipped."""
        raise NotImplementedError

    def describe(self) -> str:
        raise NotImplementedError

    @cached_property
    def diagram(self) -> Diagram:
        return self.build()

    @property
    def scope(self) -> Sequence[Part]:
        return [Part(STEPS, ((self.skipped + 1, self.skipped + self.length),), self.space)]

    @property
    def layout(self) -> Layout:
        return Layout(variable.part for variable in self.scope[0].variables())

    def table(self) -> LocalTable:
        layout, states = self.layout, [0]
        require_enumerable(layout.size)
        for time in range(self.length):
            layer = self.diagram.layer(time)
            states = [column[state] for state in states for column in layer]
        return LocalTable(layout, Vector([self.diagram.leaves[state] for state in states]), is_event=True)

    def stretch(self, order: Order) -> Stretch:
        start = order.start_of(self.scope)
        return self.table().stretch(order) if start is None else Stretch(start, self.diagram)

    def shifted(self, steps: int) -> Self:
        return replace(self, skipped=self.skipped + steps)

    def __str__(self) -> str:
        return f"({self.describe()}{f', from step {self.skipped + 1} on' if self.skipped else ''})"

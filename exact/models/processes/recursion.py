"""Backward recursion: the least expectation when each measure is chosen knowing the past.

The credal set for a step may depend on the state before it, as in a Markov chain. The adaptive data model has one
row for all states. The law of iterated lower expectation gives the value of each past from those one step longer,
and two pasts have one value if they end in the same row and in the same state of the gamble's diagram.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import lcm, log2
from operator import add
from typing import TypeAlias

from exact.core.progress import track
from exact.core.variables.diagrams import Diagram, Layer
from exact.limits import require_digits
from exact.models.processes.limits import require_work
from exact.models.processes.rows import Element, Masses, OpenRow, Row, least_state

Table: TypeAlias = Sequence[Sequence[Element]]  # table[row][state of the diagram]


@dataclass(frozen=True)
class Transitions:
    """The ``first`` state has its own row. After state ``x`` comes ``rows[after[x]]``. Masses sum to ``total``."""

    first: Row
    rows: Sequence[Row]
    after: Sequence[int]
    total: int = 1

    @cached_property
    def whole(self) -> Transitions:
        """The same with whole masses, as far as they are rational."""
        scale = lcm(*{mass.denominator for row in (self.first, *self.rows) for mass in row.numbers()})
        first, *rows = (
            row.mapped(lambda mass: mass.numerator * (scale // mass.denominator)) for row in (self.first, *self.rows)
        )
        return Transitions(first, rows, self.after, self.total * scale)

    @cached_property
    def size(self) -> int:
        """How many numbers the rows have."""
        return sum(1 for row in self.rows for _ in row.numbers())

    @cached_property
    def _is_open(self) -> bool:
        return any(isinstance(row, OpenRow) for row in (self.first, *self.rows))

    def rows_at(self, time: int) -> Sequence[Row]:
        """Those for the step that follows this many."""
        return self.rows if time else [self.first]

    def lower(self, values: Sequence[Element], time: int = 1) -> list[Element]:
        """The lower expectation of a gamble on the states, for each of the rows at that time."""
        least = least_state(values) if self._is_open else 0
        return [row.lower(values, least) for row in self.rows_at(time)]

    def lowest(self, values: Sequence[Element], time: int = 1) -> list[Masses]:
        """The measures that attain those."""
        least = least_state(values) if self._is_open else 0
        return [row.lowest(values, least) for row in self.rows_at(time)]

    def step(self, values: Sequence[Element]) -> list[Element]:
        """The lower transition operator: the lower expectation after each state."""
        return list(map(self.lower(values).__getitem__, self.after))

    def columns(self, diagram: Diagram, time: int, later: Table) -> list[Iterable[Element]]:
        """For each next state, the entries of ``later`` that it leads to from the states of the diagram in turn."""
        if len(self.rows) == 1:
            return diagram.branches(time, later[0])
        return [map(later[row].__getitem__, column) for row, column in zip(self.after, diagram.layer(time))]

    def require_affordable(self, diagram: Diagram) -> None:
        bits = diagram.length * log2(self.total)
        require_digits(bits * 0.30103)
        require_work(diagram.states() * max(self.size, len(self.after)), int(bits))


def lower_values(diagram: Diagram, transitions: Transitions, rewards: Sequence[Layer | None] = ()) -> Iterator[Table]:
    """The least expected payoff from each past, from the last time to the first, times ``total`` for each step.

    ``rewards[time][outcome][state]`` is paid on the way, in addition to the leaves.
    """
    transitions.require_affordable(diagram)
    values: Table = [diagram.leaves] * len(transitions.rows)
    yield values
    for time in track(reversed(range(diagram.length)), "steps", diagram.length):
        columns, rows = transitions.columns(diagram, time, values), transitions.rows_at(time)
        if rewards and (paid := rewards[time]):
            scale = transitions.total ** (diagram.length - 1 - time)
            columns = [map(add, column, map(scale.__mul__, own)) for column, own in zip(columns, paid)]
        if len(rows) == 1:
            values = [rows[0].lower_each(columns)]
        elif diagram.width(time) > len(rows):
            listed = list(map(list, columns))
            values = [row.lower_each(listed) for row in rows]
        else:
            values = list(zip(*(transitions.lower(gamble) for gamble in zip(*columns))))
        yield values


def lower_value(diagram: Diagram, transitions: Transitions, rewards: Sequence[Layer | None] = ()) -> Element:
    """The least expected payoff, times ``total`` for each step."""
    return deque(lower_values(diagram, transitions, rewards), maxlen=1)[0][0][0]

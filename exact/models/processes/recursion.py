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
from typing import TYPE_CHECKING, Any, TypeAlias

from exact.core.progress import track
from exact.core.variables.diagrams import Diagram, Layer
from exact.limits import require_digits
from exact.models.processes.limits import require_work
from exact.models.processes.rows import Masses, OpenRow, TransitionRow, least_state
from exact.numbers.rings import are_whole
from exact.numbers.vectors import Rational

if TYPE_CHECKING:
    from exact.models.processes.batches import RowBatch

_MANY_ROWS = 16  # from here on, numpy is faster

ValueTable: TypeAlias = Sequence[Sequence[Rational]]  # [row][state of the diagram]. Whole if the masses and leaves are


@dataclass(frozen=True)
class Transitions:
    """The ``first`` state has its own row. After state ``x`` comes ``rows[after[x]]``. Masses sum to ``total``."""

    first: TransitionRow
    rows: Sequence[TransitionRow]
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

    @cached_property
    def _batch(self) -> RowBatch | None:
        if len(self.rows) < _MANY_ROWS or self.total * len(self.after) >> 62:
            return None
        if any(type(mass) is not int for row in self.rows for mass in row.numbers()):
            return None
        from exact.models.processes.batches import RowBatch

        return RowBatch(self.rows, len(self.after))

    def rows_at(self, time: int) -> Sequence[TransitionRow]:
        """Those for the step that follows this many."""
        return self.rows if time else [self.first]

    def lower(self, values: Sequence[Rational], time: int = 1) -> Sequence[Rational]:
        """The lower expectation of a gamble on the states, for each of the rows at that time."""
        rows = self.rows_at(time)
        if len(rows) > 1 and type(values[0]) is int and values.count(values[0]) == len(values):
            return [values[0] * self.total] * len(rows)  # as once an event is settled
        if time and self._batch and are_whole(values):
            return self._batch.lower(values)
        least = least_state(values) if self._is_open else 0
        return [row.lower(values, least) for row in rows]

    def lowest(self, values: Sequence[Rational], time: int = 1) -> list[Masses]:
        """The measures that attain those."""
        least = least_state(values) if self._is_open else 0
        return [row.lowest(values, least) for row in self.rows_at(time)]

    def step(self, values: Sequence[Rational]) -> list[Rational]:
        """The lower transition operator: the lower expectation after each state. Whole masses keep values whole."""
        return list(map(self.lower(values).__getitem__, self.after))

    def columns(self, diagram: Diagram, time: int, later: ValueTable) -> Sequence[Iterable[Rational]]:
        """For each next state, the entries of ``later`` that it leads to from the states of the diagram in turn."""
        if len(self.rows) == 1:
            return diagram.branches(time, later[0])
        return [map(later[row].__getitem__, column) for row, column in zip(self.after, diagram.layer(time))]

    def require_affordable(self, diagram: Diagram) -> None:
        bits = diagram.length * log2(self.total)
        require_digits(bits * 0.30103)
        require_work(diagram.states() * max(self.size, len(self.after)), int(bits))


def lower_values(
    diagram: Diagram, transitions: Transitions, rewards: Sequence[Layer | None] = ()
) -> Iterator[ValueTable]:
    """The least expected payoff from each past, from the last time to the first, times ``total`` for each step.

    ``rewards[time][outcome][state]`` is paid on the way, in addition to the leaves.
    """
    transitions.require_affordable(diagram)
    values: ValueTable = [diagram.leaves] * len(transitions.rows)
    yield values
    for time in track(reversed(range(diagram.length)), "steps", diagram.length):
        paid = rewards[time] if rewards else None
        scale = transitions.total ** (diagram.length - 1 - time) if paid else 1
        is_wide = len(transitions.rows) < _MANY_ROWS and diagram.width(time) >= len(transitions.rows)
        values = (_row_by_row if is_wide else _state_by_state)(diagram, transitions, time, values, paid, scale)
        yield values


def _row_by_row(
    diagram: Diagram, transitions: Transitions, time: int, later: ValueTable, paid: Layer | None, scale: int
) -> ValueTable:
    """One step for few rows, each of which takes all states of the diagram at once."""
    columns, rows = transitions.columns(diagram, time, later), transitions.rows_at(time)
    if paid:
        columns = [map(add, column, map(scale.__mul__, own)) for column, own in zip(columns, paid)]
    if len(rows) > 1:
        columns = list(map(list, columns))
    return [row.lower_each(columns) for row in rows]


def _state_by_state(
    diagram: Diagram, transitions: Transitions, time: int, later: ValueTable, paid: Layer | None, scale: int
) -> ValueTable:
    """One step for many rows, which take each state of the diagram together."""
    by_state, layer = later.columns if isinstance(later, _Transposed) else list(zip(*later)), diagram.layer(time)
    found = []
    for state in range(diagram.width(time)):
        gamble = [by_state[column[state]][row] for column, row in zip(layer, transitions.after)]
        if paid:
            gamble = [value + scale * own[state] for value, own in zip(gamble, paid)]
        found.append(transitions.lower(gamble, time))
    return _Transposed(found)


@dataclass(frozen=True)
class _Transposed(Sequence[Sequence[Rational]]):
    """A table that is stored by its columns."""

    columns: Sequence[Sequence[Rational]]

    def __len__(self) -> int:
        return len(self.columns[0])

    def __getitem__(self, row: Any) -> Any:
        return [column[row] for column in self.columns]


def lower_value(diagram: Diagram, transitions: Transitions, rewards: Sequence[Layer | None] = ()) -> Rational:
    """The least expected payoff, times ``total`` for each step."""
    return deque(lower_values(diagram, transitions, rewards), maxlen=1)[0][0][0]

"""The adaptive data model, which is the Markov chain with one row for the first state and after every state."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import mul

from exact.core.measures import Measure
from exact.core.spaces import Outcome
from exact.core.tables import Table, Tabular
from exact.core.variables.diagrams import Diagram, mix
from exact.errors import InputError
from exact.models.processes.linear import WholeMasses
from exact.models.processes.recursion import Transitions, lower_values
from exact.models.processes.rows import PointRow
from exact.numbers.rings import stand_in


def choosing_among(rows: Sequence[WholeMasses]) -> Transitions:
    """The chain in which any of these rows may come first, and after every state. They have one sum."""
    hull = PointRow(tuple(dict(enumerate(row)) for row in rows))
    return Transitions(hull, [hull], [0] * len(rows[0]), sum(rows[0]))


def least_values(diagram: Diagram, rows: Sequence[WholeMasses]) -> Iterator[Sequence[int]]:
    """The least expected payoff from each state, from the last time to the first."""
    return (stand_in(table[0]) for table in lower_values(diagram, choosing_among(rows)))


def _picks(diagram: Diagram, rows: Sequence[WholeMasses]) -> Iterator[list[int]]:
    """The best row in each state, from the last time to the first."""
    for time, later in zip(reversed(range(diagram.length)), least_values(diagram, rows)):
        columns = list(map(list, diagram.branches(time, later)))
        by_state = zip(*(mix(row, columns) for row in rows))
        yield [min(range(len(rows)), key=means.__getitem__) for means in by_state]


def chance_under_best(gain: Diagram, event: Diagram, rows: Sequence[WholeMasses]) -> int:
    """The probability of an event on the same graph, under the policy that expects least from the gain."""
    chances = event.leaves
    for time, picks in zip(reversed(range(gain.length)), _picks(gain, rows)):
        futures = zip(*event.branches(time, chances))
        chances = [sum(map(mul, rows[pick], after)) for pick, after in zip(picks, futures)]
    chance: int = chances[0]
    return chance


@dataclass(frozen=True, repr=False, eq=False)
class Policy(Tabular):
    """The choice that attains a value in the adaptive model. Call it with the outcomes so far.

    >>> from exact import Adaptive, Space
    >>> coin = Space("ht")
    >>> model = Adaptive([coin.measure(["1/3", "2/3"]), coin.measure(["2/3", "1/3"])])
    >>> policy = model.lower((coin**2).event([("h", "h"), ("t", "t")])).choice
    >>> print(policy(["h"]), policy(["t"]))
    (h: 1/3, t: 2/3) (h: 2/3, t: 1/3)
    """

    _measures: Sequence[Measure]
    _rows: Sequence[WholeMasses]
    _diagram: Diagram

    @cached_property
    def _best(self) -> Sequence[Sequence[int]]:
        return [array("i", picks) for picks in _picks(self._diagram, self._rows)][::-1]

    def __call__(self, past: Iterable[Outcome]) -> Measure:
        outcomes, state = list(map(self._measures[0].space.index, past)), 0
        if len(outcomes) >= self._diagram.length:
            raise InputError(f"this policy chooses the first {self._diagram.length} measures only")
        for time, outcome in enumerate(outcomes):
            state = self._diagram.following(time, state, outcome)
        return self._measures[self._best[len(outcomes)][state]]

    def _table(self) -> Table:
        return Table(f"Policy for {self._diagram.length} steps. Call it with the outcomes so far")

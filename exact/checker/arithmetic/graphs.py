"""A gamble on the first steps of a process, as a layered graph whose paths end in its payoffs."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from itertools import compress
from typing import Generic, NamedTuple, TypeVar

from ..allowance import bits_of, room, spend
from ..reading import require
from .counts import number_of_count_vectors

MAX_STATES = 10_000_000
TOO_LARGE = "the problem is too large to check"
Payoff = TypeVar("Payoff", bound=Hashable, covariant=True)  # a number, or a tuple while gambles are combined
Entry = TypeVar("Entry")
Key = TypeVar("Key", bound=Hashable)


@cache
def _occurs(outcome: int, total: int, outcomes: int) -> bytes:
    """For each count vector, whether it has the outcome at least once."""
    if outcome:
        return b"".join(_occurs(outcome - 1, rest, outcomes - 1) for rest in range(total, -1, -1))
    with_it = number_of_count_vectors(total - 1, outcomes) if total else 0  # these come last
    return bytes(number_of_count_vectors(total, outcomes) - with_it) + b"\1" * with_it


def numbered(items: Iterable[Key]) -> tuple[list[int], list[Key]]:
    """The number of each item, and the distinct items in order."""
    numbers: dict[Key, int] = {}
    return [numbers.setdefault(item, len(numbers)) for item in items], list(numbers)


class Graph(NamedTuple, Generic[Payoff]):
    """``layers[time][outcome][state]`` is the next state. Without layers, the states are the count vectors.

    While gambles are combined, a graph may begin after some ``skipped`` steps. Outcomes may share a column.
    """

    outcomes: int
    length: int
    payoffs: Sequence[Payoff]
    layers: list[Sequence[Sequence[int]]] | None = None
    skipped: int = 0

    @property
    def end(self) -> int:
        return self.skipped + self.length

    def states(self) -> int:
        """How many there are before the end."""
        if self.layers is None:
            return number_of_count_vectors(self.length - 1, self.outcomes + 1) if self.length else 0
        return sum(len(layer[0]) for layer in self.layers)

    def branches(self, time: int, later: Sequence[Entry]) -> list[Sequence[Entry]]:
        """For each outcome, the entries of ``later`` that it leads to from the states in turn."""
        if self.layers is not None:
            return [list(map(later.__getitem__, column)) for column in self.layers[time]]
        return [list(compress(later, _occurs(x, time + 1, self.outcomes))) for x in range(self.outcomes)]

    def next_states(self, time: int, later: int) -> Sequence[Sequence[int]]:
        """For each outcome, which of the ``later`` states it leads to from the states in turn."""
        return self.branches(time, range(later)) if self.layers is None else self.layers[time]

    def paying(self, payoffs: Iterable[Key]) -> "Graph[Key]":
        spend(15 * len(self.payoffs), bits_of(self.payoffs[0]))
        return Graph(self.outcomes, self.length, list(payoffs), self.layers, self.skipped)

    def merged(self) -> "Graph[Payoff]":
        """The same gamble, with one state for each distinct future. Those at the start all stay."""
        require(self.states() <= MAX_STATES, TOO_LARGE)
        spend(15 * len(self.payoffs) + (40 + self.outcomes) * self.length)
        try:
            classes, payoffs = numbered(self.payoffs)
        except TypeError:  # formulas have no hash, since equal ones may be written differently, so they stay apart
            classes, payoffs = list(range(len(self.payoffs))), list(self.payoffs)
        layers: list[Sequence[Sequence[int]]] = []
        for time in reversed(range(self.length)):
            layer = self.next_states(time, len(classes))
            distinct = {id(column): column for column in layer}
            spend(6 * len(distinct) * len(layer[0]) + 40 * len(distinct))
            room(3 * (self.length - time) * (len(distinct) * len(layer[0]) + self.outcomes))
            futures = list(zip(*(map(classes.__getitem__, column) for column in distinct.values())))
            if time:
                classes, futures = numbered(futures)
            columns = dict(zip(distinct, zip(*futures)))
            layers.append([columns[id(column)] for column in layer])
        return self._replace(payoffs=payoffs, layers=layers[::-1])

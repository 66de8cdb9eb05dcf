"""The rule for recurrences: a bound on an expectation over many steps, from the last step back.

A gamble on the first steps of a process is a layered graph. If the measure of each step is chosen knowing the past,
the least expectation from a state is the least, over the measures, of the expectation of that from the next state.
If the measures are fixed in advance instead, that recurrence still bounds each unfinished choice from below.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import compress, repeat
from operator import add, mul
from typing import Any, NamedTuple, TypeAlias, TypeVar

from ..allowance import bits_of, grant, keep, room, spend
from ..reading import Json, array, integer, require
from .counts import number_of_count_vectors

MAX_STATES = 10_000_000
MAX_WORK = 600_000_000
_PASSES = 6  # a proof may follow one graph for the witness, the bound and the condition, twice for a quotient
TOO_LARGE = "the problem is too large to check"
BEATEN = "some choice of measures may do better than the bound"

Row: TypeAlias = tuple[int, ...]  # masses, still to be divided by their sum
Payoff: TypeAlias = Any  # a number, or a tuple of them while gambles are combined
Entry = TypeVar("Entry")
Key = TypeVar("Key", bound=Hashable)


def afford(operations: int, bits: int = 0) -> None:
    """Reject a recursion that would take many minutes, before it starts."""
    work = max(operations * (1 + bits // 2000), bits * bits // 2000)
    require(work <= MAX_WORK, TOO_LARGE)
    grant(_PASSES * work)
    spend(operations, bits // 4)
    spend(1, bits, bits)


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


class Graph(NamedTuple):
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

    def paying(self, payoffs: Iterable[Payoff]) -> "Graph":
        spend(15 * len(self.payoffs), bits_of(self.payoffs[0]))
        return self._replace(payoffs=list(payoffs))

    def merged(self) -> "Graph":
        """The same gamble, with one state for each distinct future. Those at the start all stay."""
        require(self.states() <= MAX_STATES, TOO_LARGE)
        spend(15 * len(self.payoffs) + (40 + self.outcomes) * self.length)
        classes, payoffs = numbered(self.payoffs)
        layers: list[Sequence[Sequence[int]]] = []
        for time in reversed(range(self.length)):
            layer = self.branches(time, range(len(classes))) if self.layers is None else self.layers[time]
            distinct = {id(column): column for column in layer}
            spend(6 * len(distinct) * len(layer[0]) + 40 * len(distinct))
            room(3 * (self.length - time) * (len(distinct) * len(layer[0]) + self.outcomes))
            futures = list(zip(*(map(classes.__getitem__, column) for column in distinct.values())))
            if time:
                classes, futures = numbered(futures)
            columns = dict(zip(distinct, zip(*futures)))
            layers.append([columns[id(column)] for column in layer])
        return self._replace(payoffs=payoffs, layers=layers[::-1])


def mix(row: Row, columns: Sequence[Sequence[int]]) -> list[int]:
    """The sum of each mass times its column."""
    total = map(mul, repeat(row[0]), columns[0])
    for mass, column in zip(row[1:], columns[1:]):
        total = map(add, total, map(mul, repeat(mass), column))
    return list(total)


def least_values(graph: Graph, rows: Sequence[Row]) -> Iterator[Sequence[int]]:
    """From the last time back, the least expectation from each state if rows of one sum are chosen knowing the past."""
    afford(graph.states() * graph.outcomes * len(rows), graph.length * (sum(rows[0]) - 1).bit_length())
    values = graph.payoffs
    yield values
    for time in reversed(range(graph.length)):
        columns = graph.branches(time, values)
        means = [mix(row, columns) for row in rows]
        values = list(map(min, *means)) if len(rows) > 1 else means[0]
        yield values


def check_branching(graph: Graph, rows: Sequence[Row], opened: Json) -> None:
    """No rows that are fixed in advance give a negative expectation.

    A node is a time and the law of the state after some choice of rows. The proof lists nodes, each as a parent and
    a row. Each child of a listed node is listed too, or cannot go negative even if the rest is chosen knowing the past.
    """
    graph = graph.merged()
    layers = graph.layers or []
    bits = sum(rows[0]).bit_length()
    keep(graph.states(), graph.length * bits // 2 + 1)
    floors = list(least_values(graph, rows))[::-1]

    def child(node: tuple[int, Row], row: Row) -> tuple[int, Row]:
        time, law = node
        moved = [0] * len(floors[time + 1])
        spend(20 + 3 * len(row) * len(law) + len(moved), time * bits)
        for mass, next_states in zip(row, layers[time]):
            for state, weight in zip(next_states, law):
                moved[state] += mass * weight
        return time + 1, tuple(moved)

    nodes: list[tuple[int, Row]] = [(0, (1,))]
    steps = array(opened)
    afford(len(steps) * graph.states() // graph.length)
    for parent, row in steps:
        nodes.append(child(nodes[integer(parent)], rows[integer(row)]))
    listed = set(nodes)
    for time, law in listed:
        spend(len(rows) * graph.outcomes * 10)
        spend(len(law) * graph.outcomes * 2, time * bits, (graph.length - time) * bits)
        floor_by_outcome = [sum(map(mul, law, column)) for column in graph.branches(time, floors[time + 1])]
        for row in rows:
            require(sum(map(mul, row, floor_by_outcome)) >= 0 or child((time, law), row) in listed, BEATEN)

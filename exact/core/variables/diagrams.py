"""A gamble on variables that are read in turn, as a layered graph of what must be remembered of the past.

Outcomes that act alike in a layer share one column object, so that many outcomes cost little more than few.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from itertools import compress, repeat
from math import comb
from operator import add, mul
from typing import NamedTuple, Self, TypeAlias, TypeVar

from exact.core.progress import track
from exact.core.variables.counts import count_vectors
from exact.errors import LimitError
from exact.numbers.rings import FieldElement, InRing, stand_in

Item = TypeVar("Item")
State = TypeVar("State", bound=Hashable)

Layer: TypeAlias = Sequence[Sequence[int]]  # layer[outcome][state] is the next state
Move: TypeAlias = Callable[[State, int], State]  # from a state and an outcome, the next state

MAX_STATES = 5_000_000
MAX_CATEGORIES = 200


def require_states(states: int) -> None:
    """Refuse to store that many states."""
    if states > MAX_STATES:
        raise LimitError(f"this gamble tells more than {MAX_STATES:,} kinds of past apart. Try fewer steps")


@dataclass(frozen=True)
class Diagram:
    """States are numbered from 0 at each time. State 0 starts, and the last states pay the ``leaves``.

    The gamble's values are the leaves divided by the ``denominator``. With parameters, the leaves lie in their field.
    """

    outcomes: int
    length: int
    leaves: Sequence[int]
    layers: Sequence[Layer] = ()
    denominator: int = 1

    def width(self, time: int) -> int:
        """The number of states after that many steps."""
        return len(self.layers[time][0]) if time < self.length else len(self.leaves)

    def states(self) -> int:
        """The number of states before the end."""
        return sum(map(self.width, range(self.length)))

    def layer(self, time: int) -> Layer:
        """Where each outcome leads from each state."""
        return self.layers[time]

    def following(self, time: int, state: int, outcome: int) -> int:
        """Where one outcome leads from one state."""
        return self.layer(time)[outcome][state]

    def branches(self, time: int, later: Sequence[Item]) -> list[Iterable[Item]]:
        """For each outcome, the entries of ``later`` that it leads to from the states in turn."""
        return [map(later.__getitem__, column) for column in self.layers[time]]

    def paying(self, leaves: Iterable[FieldElement]) -> Self:
        """The same graph with other payoffs. A recursion that works in any field may give it those of one."""
        return replace(self, leaves=stand_in(list(leaves)))

    def reduced(self) -> Diagram:
        """The smallest diagram of the same gamble: states with the same future are one, but for those at the start."""
        require_states(self.states())
        classes, leaves = _numbered(self.leaves)
        layers = []
        for time in reversed(range(self.length)):
            layer = self.layer(time)
            distinct = {id(column): column for column in layer}
            futures = list(zip(*(map(classes.__getitem__, column) for column in distinct.values())))
            if time:
                classes, futures = _numbered(futures)
            merged = dict(zip(distinct, (array("i", column) for column in zip(*futures))))
            layers.append([merged[id(column)] for column in layer])
        return Diagram(self.outcomes, self.length, leaves, layers[::-1], self.denominator)

    def shifted(self, steps: int) -> Diagram:
        """The diagram that first lets some steps pass."""
        if not steps:
            return self
        whole = self.reduced()
        return replace(whole, length=self.length + steps, layers=[*[_ignored(self.outcomes, 1)] * steps, *whole.layers])


def _ignored(outcomes: int, width: int) -> Layer:
    """The layer in which each state stays, whatever the outcome."""
    return [range(width)] * outcomes


class CountDiagram(Diagram):
    """The states are the count vectors, in the order of ``CountSpace``. No layer is stored."""

    @staticmethod
    def of(outcomes: int, length: int, leaves: Iterable[int], denominator: int = 1) -> CountDiagram:
        if outcomes > MAX_CATEGORIES:
            raise LimitError(f"a gamble on steps counts at most {MAX_CATEGORIES} different outcomes")
        return CountDiagram(outcomes, length, list(leaves), (), denominator)

    def width(self, time: int) -> int:
        return count_vectors(time, self.outcomes)

    def states(self) -> int:
        return comb(self.length + self.outcomes - 1, self.outcomes)

    def layer(self, time: int) -> Layer:
        columns = self.branches(time, range(self.width(time + 1)))
        return [column if isinstance(column, range) else list(column) for column in columns]

    def branches(self, time: int, later: Sequence[Item]) -> list[Iterable[Item]]:
        if self.outcomes == 2:
            return [later[1:], later[:-1]]
        # Adding one outcome keeps the order, and reaches the vectors in which it occurs.
        return [compress(later, _occurs.__wrapped__(x, time + 1, self.outcomes)) for x in range(self.outcomes)]


@lru_cache(maxsize=4096)
def _occurs(outcome: int, total: int, outcomes: int) -> bytes:
    if outcome:
        return b"".join(_occurs(outcome - 1, rest, outcomes - 1) for rest in range(total, -1, -1))
    size = count_vectors(total, outcomes)
    return (b"\1" * (count_vectors(total - 1, outcomes) if total else 0)).rjust(size, b"\0")


def _numbered(items: Iterable[Item]) -> tuple[list[int], list[Item]]:
    numbers: dict[Item, int] = {}
    return [numbers.setdefault(item, len(numbers)) for item in items], list(numbers)


def explore(
    outcomes: int, length: int, start: State, move_at: Callable[[int], Move[State]], payoff: Callable[[State], int]
) -> Diagram:
    """The diagram of a machine. At step ``j``, from 1, it goes to ``move_at(j)(state, outcome)``."""
    states, layers, stored = [start], [], 0
    for step in track(range(1, length + 1), "states", length):
        stored += len(states)
        require_states(stored)
        move = move_at(step)
        numbers: dict[State, int] = {}
        layers.append(
            [array("i", [numbers.setdefault(move(s, x), len(numbers)) for s in states]) for x in range(outcomes)]
        )
        states = list(numbers)
    return Diagram(outcomes, length, list(map(payoff, states)), layers).reduced()


def tabulated(outcomes: int, length: int, values: Sequence[int]) -> Diagram:
    """The diagram of a gamble that is listed for every sequence, the last step varying fastest."""
    classes, leaves = _numbered(values)
    layers = []
    for _ in range(length):
        classes, futures = _numbered(zip(*[iter(classes)] * outcomes))
        shared: dict[Sequence[int], Sequence[int]] = {}
        layers.append([shared.setdefault(column, column) for column in zip(*futures)])
    return Diagram(outcomes, length, leaves, layers[::-1])


class Stretch(NamedTuple):
    """A diagram that reads the variables after the first ``start``."""

    start: int
    diagram: Diagram


def _paired(first: Diagram, second: Diagram, payoff: Callable[[int, int], int]) -> Diagram:
    """The diagram that pays a function of what two others pay. It keeps the starting states of the first."""
    states, layers, stored = [(state, 0) for state in range(first.width(0))], [], 0
    length = max(first.length, second.length)
    for time in track(range(length), "states", length):
        stored += len(states)
        require_states(stored)
        left, right = (
            part.layer(time) if time < part.length else _ignored(part.outcomes, len(part.leaves))
            for part in (first, second)
        )
        numbers: dict[tuple[int, int], int] = {}
        columns: dict[tuple[int, int], Sequence[int]] = {}
        layer = []
        for one, other in zip(left, right):
            if (key := (id(one), id(other))) not in columns:
                columns[key] = array("i", [numbers.setdefault((one[s], other[t]), len(numbers)) for s, t in states])
            layer.append(columns[key])
        layers.append(layer)
        states = list(numbers)
    leaves = [payoff(first.leaves[s], second.leaves[t]) for s, t in states]
    return Diagram(first.outcomes, length, leaves, layers).reduced()


def _on_same_counts(stretches: Sequence[Stretch]) -> bool:
    places = {(start, diagram.length) for start, diagram in stretches}
    return len(places) == 1 and all(isinstance(diagram, CountDiagram) for _, diagram in stretches)


def joined(stretches: Sequence[Stretch], operation: Callable[[int, int], int]) -> Stretch:
    """What an associative and commutative operation makes of the leaves of one or more diagrams.

    Each one is joined to the layers that it overlaps, and no others. So a long sum or conjunction of local
    gambles needs only a running value, and takes time in proportion to its states.
    """
    (start, first), *others = sorted(stretches, key=lambda stretch: (stretch.start, stretch.diagram.length))
    if not others or _on_same_counts(stretches):
        together = zip(*(diagram.leaves for _, diagram in stretches))
        return Stretch(start, first.paying(reduce(operation, leaves) for leaves in together))
    first = first.reduced()
    outcomes, leaves, layers, settled = first.outcomes, first.leaves, list(first.layers), 0
    done = 0  # the layers that no later stretch reaches, which have ``settled`` states
    for later, diagram in others:
        layers += [_ignored(outcomes, len(leaves))] * (later - start - len(layers))
        settled += sum(len(layer[0]) for layer in layers[done : later - start])
        require_states(settled)
        done = later - start
        tail = _paired(Diagram(outcomes, len(layers) - done, leaves, layers[done:]), diagram.reduced(), operation)
        layers[done:], leaves = tail.layers, tail.leaves
    return Stretch(start, Diagram(outcomes, len(layers), leaves, layers).reduced())


def called_off(gamble: Diagram, event: Diagram) -> tuple[Diagram, Diagram]:
    """A gamble that pays 0 outside an event, and that event, on one graph."""
    if _on_same_counts([Stretch(0, gamble), Stretch(0, event)]):
        return gamble.paying(map(mul, gamble.leaves, event.leaves)), event
    numbers: dict[tuple[int, int], int] = {}  # of the distinct pairs of payoffs
    both = _paired(gamble.reduced(), event.reduced(), lambda x, met: numbers.setdefault((x * met, met), len(numbers)))
    pairs = list(numbers)
    return both.paying(pairs[leaf][0] for leaf in both.leaves), both.paying(pairs[leaf][1] for leaf in both.leaves)


def mix(masses: Sequence[InRing], columns: Sequence[Iterable[InRing | int]]) -> Iterable[InRing]:
    """The sum of each mass times its column, entry by entry, over any ring."""
    total = map(mul, repeat(masses[0]), columns[0])
    for mass, column in zip(masses[1:], columns[1:]):
        total = map(add, total, map(mul, repeat(mass), column))
    return total


def expected_payoffs(diagram: Diagram, steps: Sequence[Sequence[InRing]]) -> Sequence[InRing | int]:
    """The expected payoff from each state when the last steps have these masses, over any ring."""
    values: Sequence[InRing | int] = diagram.leaves
    for back, masses in enumerate(track(reversed(steps), "steps", len(steps)), 1):
        values = list(mix(masses, diagram.branches(diagram.length - back, values)))
    return values

"""A gamble on the first steps of a process, as a layered graph of what must be remembered of the past."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import compress, repeat
from math import comb
from operator import add, mul
from typing import Any, Self, TypeAlias

from exact.core.progress import track
from exact.core.variables.counts import count_vectors
from exact.errors import LimitError

Layer: TypeAlias = Sequence[Sequence[int]]  # layer[outcome][state] is the next state
Move: TypeAlias = Callable[[Any, int], Hashable]

MAX_STATES = 5_000_000


def require_states(states: int) -> None:
    """Refuse to store that many states."""
    if states > MAX_STATES:
        raise LimitError(f"this gamble tells more than {MAX_STATES:,} kinds of past apart. Try fewer steps")


@dataclass(frozen=True)
class Diagram:
    """States are numbered from 0 at each time. State 0 starts, and the last states pay the ``leaves``."""

    outcomes: int
    length: int
    leaves: Sequence[Any]
    layers: Sequence[Layer] = ()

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

    def branches(self, time: int, later: Sequence[Any]) -> list[Iterable[Any]]:
        """For each outcome, the entries of ``later`` that it leads to from the states in turn."""
        return [map(later.__getitem__, column) for column in self.layers[time]]

    def paying(self, leaves: Iterable[Any]) -> Self:
        """The same graph with other payoffs."""
        return replace(self, leaves=list(leaves))

    def reduced(self) -> Diagram:
        """The smallest diagram of the same gamble: states with the same future are one."""
        require_states(self.states())
        classes, leaves = _numbered(self.leaves)
        layers = []
        for time in reversed(range(self.length)):
            classes, futures = _numbered(zip(*self.branches(time, classes)))
            layers.append([array("i", column) for column in zip(*futures)])
        return Diagram(self.outcomes, self.length, leaves, layers[::-1])

    def shifted(self, steps: int) -> Diagram:
        """The diagram that first lets some steps pass."""
        whole = self.reduced()
        layers = [*[[[0]] * self.outcomes] * steps, *whole.layers]
        return Diagram(self.outcomes, self.length + steps, whole.leaves, layers)


class CountDiagram(Diagram):
    """The states are the count vectors, in the order of ``CountSpace``. No layer is stored."""

    def width(self, time: int) -> int:
        return count_vectors(time, self.outcomes)

    def states(self) -> int:
        return comb(self.length + self.outcomes - 1, self.outcomes)

    def layer(self, time: int) -> Layer:
        columns = self.branches(time, range(self.width(time + 1)))
        return [column if isinstance(column, range) else list(column) for column in columns]

    def branches(self, time: int, later: Sequence[Any]) -> list[Iterable[Any]]:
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


def _numbered(items: Iterable[Any]) -> tuple[list[int], list[Any]]:
    numbers: dict[Any, int] = {}
    return [numbers.setdefault(item, len(numbers)) for item in items], list(numbers)


def explore(
    outcomes: int, length: int, start: Hashable, move_at: Callable[[int], Move], payoff: Callable[[Any], Any]
) -> Diagram:
    """The diagram of a machine. At step ``j``, from 1, it goes to ``move_at(j)(state, outcome)``."""
    states, layers, stored = [start], [], 0
    for step in track(range(1, length + 1), "states", length):
        stored += len(states)
        require_states(stored)
        move = move_at(step)
        numbers: dict[Hashable, int] = {}
        layers.append(
            [array("i", [numbers.setdefault(move(s, x), len(numbers)) for s in states]) for x in range(outcomes)]
        )
        states = list(numbers)
    return Diagram(outcomes, length, list(map(payoff, states)), layers).reduced()


def tabulated(outcomes: int, length: int, values: Sequence[Any]) -> Diagram:
    """The diagram of a gamble that is listed for every sequence, the last step varying fastest."""
    classes, leaves = _numbered(values)
    layers = []
    for _ in range(length):
        classes, futures = _numbered(zip(*[iter(classes)] * outcomes))
        layers.append(list(zip(*futures)))
    return Diagram(outcomes, length, leaves, layers[::-1])


def joined(first: Diagram, second: Diagram, payoff: Callable[[Any, Any], Any]) -> Diagram:
    """The diagram that pays a function of what two others pay."""
    if isinstance(first, CountDiagram) and isinstance(second, CountDiagram) and first.length == second.length:
        return first.paying(map(payoff, first.leaves, second.leaves))
    first, second = first.reduced(), second.reduced()

    def move_at(step: int) -> Move:
        left, right = (
            part.layer(step - 1) if step <= part.length else [range(len(part.leaves))] * part.outcomes
            for part in (first, second)
        )
        return lambda state, outcome: (left[outcome][state[0]], right[outcome][state[1]])

    length = max(first.length, second.length)
    return explore(first.outcomes, length, (0, 0), move_at, lambda s: payoff(first.leaves[s[0]], second.leaves[s[1]]))


def joined_all(diagrams: Sequence[Diagram], operation: Callable[[Any, Any], Any]) -> Diagram:
    """The same for an associative operation on one or more. Halving keeps the number of large joins small."""
    middle = len(diagrams) // 2
    if not middle:
        return diagrams[0]
    return joined(joined_all(diagrams[:middle], operation), joined_all(diagrams[middle:], operation), operation)


def called_off(gamble: Diagram, event: Diagram) -> tuple[Diagram, Diagram]:
    """A gamble that pays 0 outside an event, and that event, on one graph."""
    both = joined(gamble, event, lambda value, inside: (value * inside, inside))
    return both.paying(value for value, _ in both.leaves), both.paying(inside for _, inside in both.leaves)


def mix(masses: Sequence[Any], columns: Sequence[Iterable[Any]]) -> Iterable[Any]:
    """The sum of each mass times its column, entry by entry, over any ring."""
    total = map(mul, repeat(masses[0]), columns[0])
    for mass, column in zip(masses[1:], columns[1:]):
        total = map(add, total, map(mul, repeat(mass), column))
    return total


def fold(diagram: Diagram, steps: Sequence[Sequence[Any]]) -> Sequence[Any]:
    """The expected payoff from each state when the last steps have these masses, over any ring."""
    values = diagram.leaves
    for back, masses in enumerate(track(reversed(steps), "steps", len(steps)), 1):
        values = list(mix(masses, diagram.branches(diagram.length - back, values)))
    return values

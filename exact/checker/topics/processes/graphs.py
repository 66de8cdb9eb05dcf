"""Gambles on the first steps of a process as layered graphs, and the expectations of their integer payoffs."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, compress, repeat
from math import comb, factorial, prod
from operator import add, mul, sub
from typing import Any, NamedTuple

from ...allowance import bits_of, room, spend
from ...reading import common_denominator, require

MAX_STEPS = 100_000
MAX_STATES = 10_000_000
MAX_WORK = 600_000_000

Row = tuple[int, ...]  # masses, still to be divided by their sum


def afford(operations: int, bits: int = 0) -> None:
    """Reject a recursion that would take many minutes, before it starts."""
    require(max(operations * (1 + bits // 2000), bits * bits // 2000) <= MAX_WORK, "the problem is too large to check")
    spend(operations, bits // 4)
    spend(1, bits, bits)


def integers(values: Sequence[Fraction]) -> tuple[list[int], int]:
    """Numerators over the least common denominator, and that denominator."""
    scale = common_denominator(values)
    return [value.numerator * (scale // value.denominator) for value in values], scale


def count_vectors(total: int, places: int) -> Iterator[Row]:
    """In ascending order."""
    if places == 2:
        return zip(range(total + 1), range(total, -1, -1))
    cuts = combinations_with_replacement(range(total + 1), places - 1)
    return (tuple(map(sub, (*cut, total), (0, *cut))) for cut in cuts)


@cache
def _occurs(outcome: int, total: int, places: int) -> bytes:
    """Which count vectors have the outcome at least once."""
    if outcome:
        return b"".join(_occurs(outcome - 1, rest, places - 1) for rest in range(total, -1, -1))
    return (b"\1" * (comb(total + places - 2, total - 1) if total else 0)).rjust(comb(total + places - 1, total), b"\0")


class Graph(NamedTuple):
    """``layers[time][outcome][state]`` is the next state. Without layers, the states are the count vectors."""

    outcomes: int
    length: int
    payoffs: Sequence[Any]
    layers: list[Any] | None = None

    def states(self) -> int:
        """How many there are before the end."""
        if self.layers is None:
            return comb(self.length + self.outcomes - 1, self.outcomes)
        return sum(len(layer[0]) for layer in self.layers)

    def branches(self, time: int, later: Sequence[Any]) -> list[Sequence[Any]]:
        """For each outcome, the entries of ``later`` that it leads to from the states in turn."""
        if self.layers is not None:
            return [list(map(later.__getitem__, column)) for column in self.layers[time]]
        return [list(compress(later, _occurs(x, time + 1, self.outcomes))) for x in range(self.outcomes)]

    def paying(self, payoffs: Iterable[Any]) -> "Graph":
        spend(15 * len(self.payoffs), bits_of(self.payoffs[0]))
        return self._replace(payoffs=list(payoffs))

    def merged(self) -> "Graph":
        """The same gamble, with one state for each distinct future."""
        require(self.states() <= MAX_STATES, "the problem is too large to check")
        spend((6 * self.states() + 40 * self.length) * self.outcomes + 15 * len(self.payoffs))
        room((self.states() + 20 * self.length) * self.outcomes * 3)
        classes, payoffs = numbered(self.payoffs)
        layers = []
        for time in reversed(range(self.length)):
            classes, futures = numbered(zip(*self.branches(time, classes)))
            layers.append(list(zip(*futures)))
        return Graph(self.outcomes, self.length, payoffs, layers[::-1])


def numbered(items: Iterable[Any]) -> tuple[list[int], list[Any]]:
    """The number of each item, and the distinct items in order."""
    numbers: dict[Any, int] = {}
    return [numbers.setdefault(item, len(numbers)) for item in items], list(numbers)


def machine(
    outcomes: int, length: int, start: Hashable, move: Callable[[int, Any, int], Any], payoff: Callable[[Any], Any]
) -> Graph:
    """The graph of a machine that goes to ``move(step, state, outcome)``, with steps counted from 1."""
    states, layers, stored = [start], [], 0
    for step in range(1, length + 1):
        stored += len(states) * outcomes
        require(stored <= 4 * MAX_STATES, "the problem is too large to check")
        spend(20 * len(states) * outcomes + 40)
        room(3 * stored + 30 * len(states) * outcomes)
        reached, states = numbered(move(step, state, x) for state in states for x in range(outcomes))
        layers.append([reached[x::outcomes] for x in range(outcomes)])
    return Graph(outcomes, length, list(map(payoff, states)), layers).merged()


def paired(first: Graph, second: Graph) -> Graph:
    """The graph that pays both payoffs."""
    if first.layers is second.layers is None and first.length == second.length:
        return first.paying(zip(first.payoffs, second.payoffs))
    first, second = first.merged(), second.merged()
    left, right = first.layers or [], second.layers or []

    def move(step: int, state: tuple[int, int], x: int) -> tuple[int, int]:
        one = left[step - 1][x][state[0]] if step <= first.length else state[0]
        return one, right[step - 1][x][state[1]] if step <= second.length else state[1]

    length = max(first.length, second.length)
    return machine(first.outcomes, length, (0, 0), move, lambda s: (first.payoffs[s[0]], second.payoffs[s[1]]))


def combined(graphs: Sequence[Graph], operation: Callable[[Any], Any]) -> Graph:
    """The graph that pays the sum, the product or the least of what some others pay."""
    middle = len(graphs) // 2
    if not middle:
        return graphs[0]
    both = paired(combined(graphs[:middle], operation), combined(graphs[middle:], operation))
    return both.paying(map(operation, both.payoffs))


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


def count_law(times: dict[Row, int]) -> Iterator[int]:
    """The law of the count vector, after one row repeated or after some coins repeated."""
    (row, total), *_ = times.items()
    if len(row) > 2:
        bits = total * (sum(row) * total).bit_length()
        spend(comb(total + len(row) - 1, total) * len(row) * 3, bits // 2, bits // 2)
        terms = [[(mass**count, factorial(count)) for count in range(total + 1)] for mass in row]
        chosen = (list(map(list.__getitem__, terms, counts)) for counts in count_vectors(total, len(row)))
        orders = factorial(total)
        yield from (orders // prod(f for _, f in parts) * prod(p for p, _ in parts) for parts in chosen)
        return
    # The product P of (tails + heads x)^times solves Q P' = R P, with Q the product of the distinct factors.
    q, r, law, zeros, degree = [1], [0], [1], 0, 0
    for (heads, tails), power in times.items():
        law[0] *= (tails or heads) ** power
        if tails:
            r = [tails * a + heads * b + power * heads * c for a, b, c in zip([*r, 0], [0, *r], [*q, 0])]
            q, degree = [tails * a + heads * b for a, b in zip([*q, 0], [0, *q])], degree + power
        else:
            zeros += power
    yield from [0] * zeros
    for j in range(degree + 1):  # law holds the latest coefficients, the last first
        yield law[0]
        following = sum([(r[i] - (j - i) * q[i + 1]) * term for i, term in enumerate(law[: len(q) - 1])])
        law = [following // (q[0] * (j + 1)), *law[: len(q)]]


def expectation(graph: Graph, steps: Sequence[Row]) -> int:
    """Under the product of the rows, times the product of their sums."""
    first = dict(Counter(steps).most_common(8 if graph.outcomes == 2 else 1)) if graph.layers is None else {}
    rest, values = [row for row in steps if row not in first], graph.payoffs
    cells = (len(rest) + 1) * len(values) if graph.layers is None else graph.states()
    afford(cells * graph.outcomes // 2, sum((sum(row) - 1).bit_length() for row in steps))
    for back, row in enumerate(reversed(rest), 1):
        values = mix(row, graph.branches(graph.length - back, values))
    return sum(map(mul, count_law(first), values)) if first else int(values[0])


def multiset_values(graph: Graph, rows: Sequence[Row]) -> list[int]:
    """On counts, the expectation for each number of times that each row is used, in ascending order."""
    size = comb(graph.length + len(rows) + graph.outcomes - 2, graph.length)
    afford(4 * size * graph.outcomes, graph.length * (sum(rows[0]) - 1).bit_length())
    law: Callable[[int], list[int]] = lambda total: list(count_law({rows[-1]: total}))  # noqa: E731
    law = cache(law) if len(rows) > 2 else law

    def using(values: Sequence[int], left: int, index: int) -> Iterator[int]:
        if index == len(rows) - 1 or not left:
            yield sum(map(mul, law(left), values))
            return
        for rest in range(left, -1, -1):
            yield from using(values, rest, index + 1)
            values = mix(rows[index], graph.branches(rest - 1, values))

    return list(using(graph.payoffs, graph.length, 0))


def on_counts(graph: Graph) -> Graph:
    """The average payoff over the orders of each count vector, times a positive number."""
    if graph.layers is None:
        return graph
    afford(graph.states() * graph.outcomes * comb(graph.length + graph.outcomes - 1, graph.length))
    units = [(graph.length + 1) ** x for x in range(graph.outcomes)]  # a count vector is one integer here
    sums: Sequence[dict[int, int]] = [{0: payoff} for payoff in graph.payoffs]
    for time in reversed(range(graph.length)):
        earlier = []
        for branches in zip(*graph.branches(time, sums)):
            total: dict[int, int] = {}
            for unit, later in zip(units, branches):
                for counts, payoff in later.items():
                    total[counts + unit] = total.get(counts + unit, 0) + payoff
            earlier.append(total)
        sums = earlier
    vectors = count_vectors(graph.length, graph.outcomes)
    payoffs = [sums[0][sum(map(mul, units, counts))] * prod(map(factorial, counts)) for counts in vectors]
    return Graph(graph.outcomes, graph.length, payoffs)

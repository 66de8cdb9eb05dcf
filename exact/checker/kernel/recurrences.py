"""The rule for recurrences: a bound on an expectation over many steps, from the last step back.

A gamble on the first steps of a process is a layered graph. If the measure of each step is chosen knowing the past,
the least expectation from a state is the least, over the measures, of the expectation of that from the next state.
If the measures are fixed in advance instead, that recurrence still bounds each unfinished choice from below.
"""

from collections.abc import Iterator, Sequence
from itertools import repeat
from operator import add, mul
from typing import TypeAlias

from ..allowance import grant, keep, spend
from ..arithmetic.graphs import TOO_LARGE, Graph
from ..reading import Json, array, integer, require

MAX_WORK = 600_000_000
_PASSES = 6  # a proof may follow one graph for the witness, the bound and the condition, twice for a quotient
BEATEN = "some choice of measures may do better than the bound"

Row: TypeAlias = tuple[int, ...]  # masses, still to be divided by their sum


def afford(operations: int, bits: int = 0) -> None:
    """Reject a recursion that would take many minutes, before it starts."""
    work = max(operations * (1 + bits // 2000), bits * bits // 2000)
    require(work <= MAX_WORK, TOO_LARGE)
    grant(_PASSES * work)
    spend(operations, bits // 4)
    spend(1, bits, bits)


def mix(row: Row, columns: Sequence[Sequence[int]]) -> list[int]:
    """The sum of each mass times its column."""
    total = map(mul, repeat(row[0]), columns[0])
    for mass, column in zip(row[1:], columns[1:]):
        total = map(add, total, map(mul, repeat(mass), column))
    return list(total)


def least_values(graph: Graph[int], rows: Sequence[Row]) -> Iterator[Sequence[int]]:
    """From the last time back, the least expectation from each state if rows of one sum are chosen knowing the past."""
    afford(graph.states() * graph.outcomes * len(rows), graph.length * (sum(rows[0]) - 1).bit_length())
    values = graph.payoffs
    yield values
    for time in reversed(range(graph.length)):
        columns = graph.branches(time, values)
        means = [mix(row, columns) for row in rows]
        values = list(map(min, *means)) if len(rows) > 1 else means[0]
        yield values


def check_branching(graph: Graph[int], rows: Sequence[Row], opened: Json) -> None:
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
    for parent, place in steps:
        nodes.append(child(nodes[integer(parent)], rows[integer(place)]))
    listed = set(nodes)
    for time, law in listed:
        spend(len(rows) * graph.outcomes * 10)
        spend(len(law) * graph.outcomes * 2, time * bits, (graph.length - time) * bits)
        floor_by_outcome = [sum(map(mul, law, column)) for column in graph.branches(time, floors[time + 1])]
        for row in rows:
            require(sum(map(mul, row, floor_by_outcome)) >= 0 or child((time, law), row) in listed, BEATEN)

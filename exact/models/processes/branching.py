"""Branch and bound: the least expectation when a measure is chosen for each step in advance.

A node is the law of the state after some steps. The adaptive model bounds all that can follow it.
"""

from __future__ import annotations

from collections.abc import Sequence
from heapq import heappop, heappush
from operator import mul
from typing import NamedTuple

from exact.core.variables.diagrams import Diagram, expected_payoffs, mix
from exact.models.processes.adaptive import least_values
from exact.models.processes.limits import work
from exact.models.processes.linear import WholeMasses, denominator_bits

_NODE_COST = 50  # what a node costs whatever its width


class BranchAndBound(NamedTuple):
    """Bounds on the least expectation, the steps that attain ``high``, and the nodes that prove ``low``.

    Node 0 is the start. Node ``i`` follows the node ``opened[i - 1][0]`` by the row ``opened[i - 1][1]``.
    """

    low: int
    high: int
    steps: list[int]
    opened: list[tuple[int, int]]


def _arrivals(diagram: Diagram, time: int, law: Sequence[int]) -> list[list[int]]:
    """For each outcome, the law of the next state if that outcome were sure."""
    arrivals = []
    for column in diagram.layer(time):
        moved = [0] * diagram.width(time + 1)
        for state, mass in zip(column, law):
            moved[state] += mass
        arrivals.append(moved)
    return arrivals


def _means(
    diagram: Diagram, time: int, law: Sequence[int], later: Sequence[int], rows: Sequence[WholeMasses]
) -> list[int]:
    """The expectation of ``later`` one step on, under each row."""
    given = [sum(map(mul, law, column)) for column in diagram.branches(time, later)]
    return [sum(map(mul, row, given)) for row in rows]


def _greedy(diagram: Diagram, rows: Sequence[WholeMasses], values: Sequence[Sequence[int]]) -> tuple[int, list[int]]:
    """Take at each step the row that is best if ``values`` tell the future."""
    law, steps = [1], []
    for time in range(diagram.length):
        means = _means(diagram, time, law, values[time + 1], rows)
        steps.append(means.index(min(means)))
        law = list(mix(rows[steps[-1]], _arrivals(diagram, time, law)))
    return sum(map(mul, law, diagram.leaves)), steps


def _improved(diagram: Diagram, rows: Sequence[WholeMasses], steps: list[int]) -> tuple[int, list[int]]:
    """One sweep, which changes each step in turn to the best row for the others."""
    values = [diagram.leaves]
    for time in reversed(range(diagram.length)):
        values.append(list(mix(rows[steps[time]], diagram.branches(time, values[-1]))))
    return _greedy(diagram, rows, values[::-1])


def search(diagram: Diagram, rows: Sequence[WholeMasses], budget: int) -> BranchAndBound:
    """Open the node of least bound, until none can beat the best steps known or the budget ends."""
    diagram = diagram.reduced()
    floors = list(least_values(diagram, rows))[::-1]
    bits = denominator_bits([rows[0]] * diagram.length)
    best, steps = _greedy(diagram, rows, floors)
    if best > floors[0][0]:
        alike = [expected_payoffs(diagram, [row] * diagram.length)[0] for row in rows]  # with one row at every step
        constant = min(alike), [alike.index(min(alike))] * diagram.length
        sweep = work(4 * diagram.states() * diagram.outcomes, bits)
        for value, start in ((best, steps), constant):
            while budget > 2 * sweep and (better := _improved(diagram, rows, start))[0] < value:
                (value, start), budget = better, budget - sweep
            best, steps = min((best, steps), (value, start))

    laws: list[tuple[int, ...]] = []
    opened: list[tuple[int, int]] = []
    seen: set[tuple[int, tuple[int, ...]]] = set()
    waiting: list[tuple[int, int, int, int]] = []  # bound, minus the time, parent, row

    def open_node(time: int, law: tuple[int, ...]) -> None:
        for row, bound in enumerate(_means(diagram, time, law, floors[time + 1], rows)):
            if bound < best:
                heappush(waiting, (bound, -time - 1, len(laws), row))
        laws.append(law)

    open_node(0, (1,))
    while waiting and waiting[0][0] < best and budget > 0:
        bound, before, parent, row = heappop(waiting)
        time = -before
        if time == diagram.length:
            best, steps = bound, [row]
            while parent:
                parent, row = opened[parent - 1]
                steps.append(row)
            steps.reverse()
            break
        law = tuple(mix(rows[row], _arrivals(diagram, time - 1, laws[parent])))
        budget -= _NODE_COST + work(3 * len(law) * diagram.outcomes, 4 * bits)
        if (time, law) not in seen:
            seen.add((time, law))
            opened.append((parent, row))
            open_node(time, law)
    return BranchAndBound(min(best, waiting[0][0]) if waiting else best, best, steps, opened)

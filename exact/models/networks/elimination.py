"""The backward recursion of a credal network: the nodes are summed out of one table, children before parents.

Nodes are numbered, and all numbers are whole. A table over some nodes is flat, with the last node fastest.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exact.errors import LimitError

Array: TypeAlias = NDArray[Any]
Choice: TypeAlias = list[Array]  # for each step, the vertex of each row

MAX_ENTRIES = 5_000_000  # in the tables of all steps, times the number of vertices


class Local(NamedTuple):
    """A node: for each joint value of its ``parents``, a row of vertices whose ``size`` masses sum to ``total``."""

    size: int
    parents: tuple[int, ...]
    rows: Sequence[Sequence[Sequence[int]]]
    total: int


class Factor(NamedTuple):
    """A table over some nodes."""

    nodes: tuple[int, ...]
    entries: Sequence[int]


@dataclass
class Step:
    """Summing out one node. Its arrays are indexed by the row, then by the context, then by the node's state.

    A context is a joint value of the other nodes that stay in the table.
    """

    node: int
    local: Local
    source: Array  # the position of each entry in the table before this step
    is_possible: Array | None  # by the parts of the condition that enter here

    @cached_property
    def vertices(self) -> Array:
        """By row, state and vertex. A short row repeats its first vertex."""
        most = max(map(len, self.local.rows))
        padded = [[*row, *[row[0]] * (most - len(row))] for row in self.local.rows]
        return np.array(padded, dtype=object).transpose(0, 2, 1)

    @cached_property
    def rough_vertices(self) -> Array:
        return (self.vertices / self.local.total).astype(float)

    @cached_property
    def rows(self) -> Array:
        return np.arange(len(self.source))

    @cached_property
    def work(self) -> int:
        """About how many operations it takes, with what the calls themselves cost."""
        return self.source.size * int(self.vertices.shape[2]) + 300

    def spread(self, table: Array) -> Array:
        """The table before this step, by row, context and state."""
        entries: Array = table[self.source]
        return entries if self.is_possible is None else entries * self.is_possible

    def chosen(self, vertices: Array, picks: Array) -> Array:
        """One vertex of each row, as a column."""
        return vertices[self.rows, :, picks, None]

    def candidates(self, row: int) -> Sequence[int]:
        """The vertices that matter. If only one state is possible, those that give it least and most."""
        vertices = self.local.rows[row]
        if self.is_possible is None or len(states := np.flatnonzero(self.is_possible[row].any(axis=0))) != 1:
            return range(len(vertices))
        masses = [vertex[states[0]] for vertex in vertices]
        return sorted({masses.index(min(masses)), masses.index(max(masses))})


def steps_for(locals_: Sequence[Local], about: tuple[int, ...], condition: Sequence[Factor]) -> list[Step]:
    """The steps for a table over the nodes ``about``, times the indicators in ``condition``."""
    sizes, scope, waiting = [local.size for local in locals_], list(about), list(condition)
    children = _children(locals_, {*about, *(node for event in condition for node in event.nodes)})
    ready, steps, entries = {node for node, count in children.items() if not count}, [], 0

    def kept_after(node: int) -> list[int]:
        tied = (other for event in waiting if node in event.nodes for other in event.nodes)
        return [other for other in dict.fromkeys([*locals_[node].parents, *scope, *tied]) if other != node]

    while ready:
        node = min(ready, key=lambda each: (prod(sizes[other] for other in kept_after(each)), each))
        local, axes = locals_[node], [*kept_after(node), node]
        entries += prod(sizes[axis] for axis in axes) * max(map(len, local.rows))
        if entries > MAX_ENTRIES:
            raise LimitError(
                f"this question is too wide for the network: it ties {len(axes)} nodes together, "
                f"and its tables may have at most {MAX_ENTRIES:,} entries in all"
            )
        shape, is_possible = (len(local.rows), -1, local.size), None
        for event in [event for event in waiting if set(axes).issuperset(event.nodes)]:
            inside = np.array(event.entries, dtype=bool)[_positions(sizes, event.nodes, axes).reshape(shape)]
            is_possible = inside if is_possible is None else is_possible & inside
            waiting.remove(event)
        steps.append(Step(node, local, _positions(sizes, scope, axes).reshape(shape), is_possible))
        scope = axes[:-1]
        ready.remove(node)
        for parent in local.parents:
            children[parent] -= 1
            if not children[parent]:
                ready.add(parent)
    return steps


def _children(locals_: Sequence[Local], asked: set[int]) -> dict[int, int]:
    """The nodes asked about and their ancestors, each with its number of children among them. No others matter."""
    children, unseen = dict.fromkeys(asked, 0), list(asked)
    while unseen:
        for parent in locals_[unseen.pop()].parents:
            if parent not in children:
                unseen.append(parent)
            children[parent] = children.get(parent, 0) + 1
    return children


def _positions(sizes: Sequence[int], scope: Sequence[int], axes: Sequence[int]) -> Array:
    """For each joint value of ``axes``, its position in a table over ``scope``, which is a part of them."""
    strides = {node: prod(sizes[later] for later in scope[place + 1 :]) for place, node in enumerate(scope)}
    positions = np.zeros(1, dtype=np.intp)
    for axis in axes:
        positions = (positions[:, None] + strides.get(axis, 0) * np.arange(sizes[axis])).ravel()
    return positions


def expectation(steps: Sequence[Step], table: Array, choice: Choice) -> int:
    """That of the table times the condition in one Bayesian network, times the product of the totals."""
    for step, picks in zip(steps, choice):
        table = (step.spread(table) @ step.chosen(step.vertices, picks)).ravel()
    return int(table[0])


def earlier_weights(step: Step, weights: Array, masses: Array, size: int) -> Array:
    """In floats, how much each entry counts before a step, from how much each does after it."""
    flows = weights.reshape(len(step.source), -1, 1) * masses
    return np.bincount(
        step.source.ravel(), (flows if step.is_possible is None else flows * step.is_possible).ravel(), size
    )

"""Variable elimination in a credal network: each node in turn is multiplied into one table, and summed out.

Nodes are numbered, and a table over some is flat, with the last node fastest. All numbers are whole, unless there are
parameters. Then they may be any of their field.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from exact.numbers.rational_functions import current_point, roughly
from exact.numbers.vectors import Rational
from exact.solver.system import Array

# By node, the vertex of each row. A node that is left out takes its first.
PickedVertices: TypeAlias = Mapping[int, Array]

SUM = -1  # in place of a node, for a step that only sums one out


def floats(table: Array, unit: Rational = 1) -> Array:
    """The entries divided by a unit. They only guide the search, so a parameter counts as its present value."""
    if current_point():
        return np.vectorize(roughly, otypes=[float])(table) / (roughly(unit) or 1)  # type: ignore[no-any-return]
    return (table / unit).astype(float)


def magnitude(table: Array) -> Rational:
    """About the largest absolute entry, and never 0."""
    return (Fraction(abs(floats(table)).max()) if current_point() else abs(table).max()) or 1


class NodeTable(NamedTuple):
    """A node: for each joint value of its ``parents``, a row of vertices whose ``size`` masses sum to ``total``."""

    size: int
    parents: tuple[int, ...]
    rows: Sequence[Sequence[Sequence[int]]]
    total: int
    is_memory: bool = False  # whether it is no variable, but remembers what a long gamble needs of some


class Factor(NamedTuple):
    """A table over some nodes."""

    nodes: tuple[int, ...]
    entries: Sequence[int]


@dataclass
class EliminationStep:
    """The turn of one node. Its arrays are indexed by the row, then by the context, then by the node's state.

    A context is a joint value of the nodes other than its parents that stay in the table.
    """

    node: int
    local: NodeTable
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
        return floats(self.vertices, self.local.total)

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

    def picks(self, choice: PickedVertices) -> Array:
        return choice[self.node] if self.node in choice else np.zeros_like(self.rows)

    def candidates(self, row: int) -> Sequence[int]:
        """The vertices that matter. If only one state is possible, those that give it least and most."""
        vertices = self.local.rows[row]
        if self.is_possible is None or len(states := np.flatnonzero(self.is_possible[row].any(axis=0))) != 1:
            return range(len(vertices))
        masses = [vertex[states[0]] for vertex in vertices]
        return sorted({masses.index(min(masses)), masses.index(max(masses))})


def expectation(steps: Sequence[EliminationStep], table: Array, choice: PickedVertices) -> int:
    """That of the table times the condition in one Bayesian network, times the product of the totals."""
    for step in steps:
        table = (step.spread(table) @ step.vertices[step.rows, :, step.picks(choice), None]).ravel()
    return table[0]  # type: ignore[no-any-return]


def earlier_weights(step: EliminationStep, weights: Array, masses: Array, size: int) -> Array:
    """In floats, how much each entry counts before a step, from how much each does after it."""
    flows = weights.reshape(len(step.source), -1, 1) * masses
    return np.bincount(
        step.source.ravel(), (flows if step.is_possible is None else flows * step.is_possible).ravel(), size
    )

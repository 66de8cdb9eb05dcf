"""The order in which the nodes take their turns, and the steps that follow from it.

Any order gives a valid bound. With children before parents, each node is summed out at its turn, which is tightest
for most rows. But a node with many rows may then be in conflict in all of them, unless its turn comes late.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import nullcontext, suppress
from functools import cached_property
from math import prod

import networkx
import numpy as np

from exact.errors import LimitError
from exact.models.networks.elimination import SUM, EliminationStep, Factor, NodeTable
from exact.solver.system import Array

MAX_ENTRIES = 5_000_000  # in the tables of all steps, times the number of vertices
_MANY_ROWS, _MANY_NODES = 6, 12
_SMALL_STEP = 100  # entries
_TOP = -1


class EliminationPlan:
    """The ``steps`` for a table over the nodes ``about``, times the indicators in ``condition``.

    Only those nodes and their ancestors matter. The ``order`` is empty until one of the public methods fills it.
    """

    def __init__(self, locals_: Sequence[NodeTable], about: tuple[int, ...], condition: Sequence[Factor]) -> None:
        self._locals, self._sizes = locals_, [local.size for local in locals_]
        self._scope, self._waiting, self.entries = list(about), list(condition), 0
        self._left = self._ancestry({*about, *(node for event in condition for node in event.nodes)})
        self._children = Counter(parent for node in self._left for parent in locals_[node].parents)  # that are left
        self.order: list[int] = []
        self.steps: list[EliminationStep] = []

    @property
    def nodes_left(self) -> int:
        return len(self._left)

    def _ancestry(self, nodes: set[int]) -> set[int]:
        found, unseen = set(nodes), list(nodes)
        while unseen:
            new = set(self._locals[unseen.pop()].parents) - found
            found |= new
            unseen += new
        return found

    def narrowest(self) -> EliminationPlan:
        """Children before parents, with small tables first."""
        ready = {node for node in self._left if not self._children[node]}
        while ready:
            self._take(node := min(ready, key=self._cost))
            ready.remove(node)
            ready.update(x for x in self._locals[node].parents if x in self._left and not self._children[x])
        return self

    def by_branches(self) -> EliminationPlan:
        """Children before parents, with one branch finished before the next, so that their cases do not multiply.

        The nodes in the table come first, since a row is only in conflict over those.
        """
        while self._left:
            node = min(self._scope or self._left, key=lambda each: (self._graph.nodes[each]["height"], each))
            self._take_below(node)
            self._take(node)
        return self

    def delaying(self) -> EliminationPlan:
        """The node with most rows waits until only it and its parents are in the table, so that it has no conflict."""
        late = max(self._left, key=lambda node: len(self._locals[node].rows))
        if len(self._locals[late].rows) < _MANY_ROWS:
            return self.by_branches()
        ancestry = self._ancestry({late})
        self._take_below(late)
        while others := set(self._scope) - {late, *self._locals[late].parents}:
            children = {node for node in self._left if not others.isdisjoint(self._locals[node].parents)}
            node = min(children or others, key=self._cost)
            if node not in ancestry:
                self._take_below(node)
            self._take(node)
        self._take(late)
        return self.narrowest()

    @cached_property
    def _graph(self) -> networkx.DiGraph:
        """With the height of each node, and one more node above all."""
        graph = networkx.DiGraph([(parent, node) for node in self._left for parent in self._locals[node].parents])
        networkx.add_star(graph, [_TOP, *self._left])
        for height, layer in enumerate(networkx.topological_generations(graph.reverse())):
            graph.add_nodes_from(layer, height=height)
        return graph

    def _take_below(self, top: int) -> None:
        for node in self.below(top):
            self._take(node)

    def below(self, top: int = _TOP) -> list[int]:
        """The descendants of a node that are left, or all nodes, depth first and the deepest branch first."""

        def deepest_first(children: Iterable[int]) -> list[int]:
            return sorted(self._left.intersection(children), key=lambda x: (-self._graph.nodes[x]["height"], x))

        return list(networkx.dfs_postorder_nodes(self._graph, top, sort_neighbors=deepest_first))[:-1]

    def _cost(self, node: int) -> tuple[int, int]:
        return prod(self._sizes[other] for other in self._kept(node, self._locals[node])), node

    def _kept(self, node: int, local: NodeTable) -> list[int]:
        """The nodes in the table after a step. One that has children left stays."""
        tied = (other for event in self._waiting if node in event.nodes for other in event.nodes)
        others = [other for other in dict.fromkeys([*local.parents, *self._scope, *tied]) if other != node]
        return [*others, node] if self._children[node] else others

    def _take(self, node: int) -> None:
        local = self._locals[node]
        self._add(node, local, node)
        self.order.append(node)
        self._left.remove(node)
        for parent in local.parents:
            self._children[parent] -= 1
            if not self._children[parent] and parent not in self._left:
                size = self._sizes[parent]
                self._add(parent, NodeTable(size, (), [[[1] * size]], 1), SUM)

    def _add(self, node: int, local: NodeTable, name: int) -> None:
        kept = self._kept(node, local)
        self.entries += prod(self._sizes[other] for other in kept) * local.size * max(map(len, local.rows))
        if self.entries > MAX_ENTRIES:
            raise LimitError(
                f"this question is too wide for the network: it ties {len({node, *kept})} nodes together, "
                f"and its tables may have at most {MAX_ENTRIES:,} entries in all"
            )
        axes = list(dict.fromkeys([*kept, node]))

        def positions(scope: Sequence[int]) -> Array:
            found = _positions(self._sizes, scope, axes)
            return (found.repeat(local.size) if node in kept else found).reshape(len(local.rows), -1, local.size)

        masks = [positions([node]) == np.arange(local.size)] if node in kept else []
        for event in [event for event in self._waiting if set(axes).issuperset(event.nodes)]:
            masks.append(np.array(event.entries, dtype=bool)[positions(event.nodes)])
            self._waiting.remove(event)
        self.steps.append(
            EliminationStep(name, local, positions(self._scope), np.all(masks, axis=0) if masks else None)
        )
        self._scope = kept


def narrow_plan(locals_: Sequence[NodeTable], about: tuple[int, ...], condition: Sequence[Factor]) -> EliminationPlan:
    """Small tables first. In a long network that may start many branches at once, so finishing each is tried too."""
    greedy, plans = EliminationPlan(locals_, about, condition), []
    if greedy.nodes_left >= _MANY_NODES:
        with suppress(LimitError):
            plans.append(EliminationPlan(locals_, about, condition).by_branches())
    if not plans or plans[0].entries > _SMALL_STEP * len(plans[0].steps):
        with suppress(LimitError) if plans else nullcontext():
            plans.append(greedy.narrowest())
    return min(plans, key=lambda plan: plan.entries)


def _positions(sizes: Sequence[int], scope: Sequence[int], axes: Sequence[int]) -> Array:
    """For each joint value of ``axes``, its position in a table over ``scope``, which is a part of them."""
    strides = {node: prod(sizes[later] for later in scope[place + 1 :]) for place, node in enumerate(scope)}
    positions = np.zeros(1, dtype=np.intp)
    for axis in axes:
        positions = (positions[:, None] + strides.get(axis, 0) * np.arange(sizes[axis])).ravel()
    return positions

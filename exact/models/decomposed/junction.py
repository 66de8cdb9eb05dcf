"""Gambles laid out on a tree, as sums of features that are each a table on the entries of one bag.

An entry of a bag is a joint value of its variables, with the running values that its children pass up. A running
value is the sum or the product, so far, of a term that no bag holds whole. What a bag passes up is its *state*: the
values of the variables that it shares with its parent, and the running values that are not yet complete.

A joint outcome is an entry of each bag, such that each child is in the state that its parent's entry expects. Masses on
the entries that agree on every state are therefore the marginals of a joint measure, and all marginals do agree.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from exact.models.decomposed.gates import Circuit, Gate
from exact.models.decomposed.trees import TooWide, Tree
from exact.numbers.rationals import text
from exact.numbers.vectors import cleared
from exact.solver.system import Array

MAX_RUNNING = 2_000_000  # entries of bags that have running values
_TABLED = 10_000_000  # floats that are kept to save calls

Entry: TypeAlias = tuple[int, int]  # a bag, and a position among its entries
Masses: TypeAlias = dict[Entry, Fraction]


class Feature(NamedTuple):
    """A term times its ``denominator``, which is ``whole[positions[entry]]`` at each entry of the ``bag``."""

    bag: int
    positions: Array
    whole: Array
    denominator: int
    exponent: int
    floats: Array  # the whole numbers divided by 2 ** exponent, so that none is larger than 1


@dataclass
class JunctionNode:
    """The entries of one bag, in the order of their states."""

    cells: Array  # the joint value of the variables
    states: Array
    starts: Array  # the first entry in each state
    expected: dict[int, Array]  # the state of each child
    has_running: bool = False  # whether a state says more than the shared variables do
    features: list[int] = field(default_factory=list)


class _PartialGate(NamedTuple):
    """How many ``parts`` of a gate have been met, and what they come to."""

    parts: int
    values: Array


class Junction:
    """The ``features`` of some terms on a tree. The first is the constant 1."""

    def __init__(self, circuit: Circuit, tree: Tree, terms: Iterable[Gate]) -> None:
        self.circuit, self.numbers = (
            circuit,
            {term: place for place, term in enumerate(dict.fromkeys([circuit.one, *terms]))},
        )
        self.is_local = all(tree.home(term.scope) is not None for term in self.numbers)
        self.tree = tree if self.is_local else tree.binary()
        self.nodes: list[JunctionNode] = []
        self.features: dict[int, Feature] = {}
        self._local: dict[int, list[Gate]] = defaultdict(list)  # the gates that each bag holds whole
        self._users: dict[Gate, list[Gate]] = {}  # the gates that no bag holds, by their parts
        self._passed: dict[int, dict[Gate, _PartialGate]] = {}  # by the state
        self._room = MAX_RUNNING
        for term in self.numbers:
            self._place(term)
        for place in range(len(self.tree.bags)):
            self._build(place)
        self.size = sum(len(node.cells) for node in self.nodes)

    def _place(self, gate: Gate) -> None:
        if gate in self._users:
            return
        self._users[gate] = []
        if (home := self.tree.home(gate.scope)) is not None:
            self._local[home].append(gate)
            return
        for part in gate.parts:
            self._place(part)
            self._users[part].append(gate)

    def _build(self, place: int) -> None:
        circuit, bag = self.circuit, self.tree.bags[place]
        cells, expected = self._entries(place)
        met: dict[Gate, _PartialGate] = {}
        complete: list[Gate] = []

        def meet(gate: Gate, more: _PartialGate) -> None:
            if earlier := met.get(gate):
                more = _PartialGate(earlier.parts + more.parts, gate.applied([earlier.values, more.values]))
            met[gate] = more
            if more.parts == len(gate.parts):
                complete.append(gate)

        for child, states in expected.items():
            for gate, passed in self._passed.pop(child).items():
                meet(gate, _PartialGate(passed.parts, passed.values[states]))
        tables = {}
        for gate in self._local[place]:
            index = circuit.positions(sorted(gate.scope), bag.variables)
            table, index = tables[gate] = circuit.table(gate), index if len(cells) == len(index) else index[cells]
            for user in self._users[gate]:
                meet(user, _PartialGate(1, table[index]))
        for gate in complete:  # the list grows meanwhile
            values = gate.applied([met.pop(gate).values])
            tables[gate] = _coded(values.tolist())
            for user in self._users[gate]:
                meet(user, _PartialGate(1, values))
        node, order = self._node(place, cells, expected, met)
        self.nodes.append(node)
        for gate, (table, index) in tables.items():
            if gate in self.numbers:
                node.features.append(self.numbers[gate])
                self.features[self.numbers[gate]] = _feature(place, index if order is None else index[order], table)

    def _entries(self, place: int) -> tuple[Array, dict[int, Array]]:
        """Each joint value of the bag, with each choice of states of its children that agrees with it."""
        bag = self.tree.bags[place]
        cells, expected = _counting(self.circuit.cells(bag.variables)), dict[int, Array]()
        for child in bag.children:
            node, below = self.nodes[child], self.tree.bags[child]
            shared = self.circuit.positions(below.separator, bag.variables)
            shared = shared if len(cells) == len(shared) else shared[cells]
            if not node.has_running:
                expected[child] = shared
                continue
            counts = np.bincount(node.cells[node.starts] // self.circuit.cells(below.variables[below.shared :]))
            repeats = counts[shared]
            self._require_room(int(repeats.sum()))
            copied = np.repeat(np.arange(len(cells)), repeats)
            within = np.arange(len(copied)) - (repeats.cumsum() - repeats)[copied]
            cells, expected = cells[copied], {other: states[copied] for other, states in expected.items()}
            expected[child] = (counts.cumsum() - counts)[shared][copied] + within
        return cells, expected

    def _require_room(self, entries: int) -> None:
        if entries > self._room:
            raise TooWide(
                f"the tree decomposition has width {self.tree.width}, and with the running sums and products of the "
                f"gambles that span its bags, it has more than {MAX_RUNNING:,} joint values"
            )

    def _node(
        self, place: int, cells: Array, expected: dict[int, Array], running: dict[Gate, _PartialGate]
    ) -> tuple[JunctionNode, Array | None]:
        """The node, and the order into which it puts the entries, if they need another."""
        bag = self.tree.bags[place]
        shared = self.circuit.positions(bag.separator, bag.variables)
        self._passed[place] = {}
        if not running and len(cells) == len(shared):
            count = self.circuit.cells(bag.separator)
            return JunctionNode(cells, shared, _counting(len(cells))[:: len(cells) // count], expected), None
        self._require_room(len(cells))
        self._room -= len(cells) * max(1, len(running) // 4)
        states = shared[cells].astype(int)
        for each in running.values():
            distinct, codes = _coded(each.values.tolist())
            states = np.unique(states * len(distinct) + codes, return_inverse=True)[1]
        order = states.argsort(kind="stable")
        starts = np.unique(states[order], return_index=True)[1]
        self._passed[place] = {gate: each._replace(values=each.values[order[starts]]) for gate, each in running.items()}
        in_order = {child: own[order] for child, own in expected.items()}
        return JunctionNode(cells[order], states[order], starts, in_order, bool(running)), order

    def cheapest(self, weights: Array) -> tuple[int | float, list[Array]]:
        """The least value of the sum of weight * feature, and the best entry for each state of each bag.

        Whole weights, as objects, give it exactly. Floats go with the ``floats`` of the features.
        """
        passed, best = dict[int, Array](), []
        for place, (node, cost) in enumerate(zip(self.nodes, self._costs(weights))):
            for child, states in node.expected.items():
                cost += passed.pop(child).take(states)
            if len(node.starts) == 1 or (not node.has_running and len(cost) == node.cells[-1] + 1):
                best.append(cost.reshape(len(node.starts), -1).argmin(1) + node.starts)
            else:
                hits = (cost == np.minimum.reduceat(cost, node.starts).take(node.states)).nonzero()[0]
                best.append(hits[hits.searchsorted(node.starts)])
            passed[place] = cost.take(best[-1])
        return passed[len(self.nodes) - 1][0], best

    def _costs(self, weights: Array) -> Iterator[Array]:
        """For each bag, the sum of weight * feature over its own features."""
        is_exact = weights.dtype == object
        for place, node in enumerate(self.nodes):
            if not is_exact and place in self._tables:
                numbers, table = self._tables[place]
                yield weights.take(numbers).dot(table)
                continue
            cost = np.zeros(len(node.cells), weights.dtype)
            for number in filter(weights.item, node.features):
                feature = self.features[number]
                cost += (weights[number] * (feature.whole if is_exact else feature.floats)).take(feature.positions)
            yield cost

    @cached_property
    def _tables(self) -> dict[int, tuple[Array, Array]]:
        """The features of each small bag, with their floats at each entry. There a call costs more than its work."""
        tables, most = {}, _TABLED // len(self.nodes)
        for place, node in enumerate(self.nodes):
            if 0 < len(node.features) * len(node.cells) <= most:
                own = map(self.features.__getitem__, node.features)
                tables[place] = np.array(node.features), np.array([each.floats.take(each.positions) for each in own])
        return tables

    def expectations(self, masses: Masses) -> dict[int, Fraction]:
        """The sum of mass * feature, for each feature where that is not zero."""
        by_bag: dict[int, dict[int, Fraction]] = defaultdict(dict)
        for (place, entry), mass in masses.items():
            by_bag[place][entry] = mass
        found = {}
        for place, own in by_bag.items():
            shares, denominator = cleared(own.values())
            for number in self.nodes[place].features:
                feature = self.features[number]
                if total := feature.whole[feature.positions[list(own)]].dot(np.array(shares, object)):
                    found[number] = Fraction(total, denominator)
        return found

    def written(self, masses: Masses) -> list[list[list[int | str]]]:
        """For each bag, rows of a cell and its mass. With running values, its own and each child's state follow."""
        tables: list[list[list[int | str]]] = [[] for _ in self.nodes]
        for (place, entry), mass in sorted(masses.items()):
            node = self.nodes[place]
            states = [] if self.is_local else [own.item(entry) for own in (node.states, *node.expected.values())]
            tables[place].append([node.cells.item(entry), text(mass), *states])
        return tables

    def marginals(self, masses: Masses) -> dict[int, Mapping[int, Fraction]]:
        """The masses of the values of each variable in the tree."""
        found: dict[int, dict[int, Fraction]] = defaultdict(lambda: defaultdict(Fraction))
        for (place, entry), mass in masses.items():
            bag, cell = self.tree.bags[place], self.nodes[place].cells.item(entry)
            for variable in reversed(bag.variables[bag.shared :]):
                cell, value = divmod(cell, self.circuit.sizes[variable])
                found[variable][value] += mass
        return dict(sorted(found.items()))


@lru_cache(maxsize=64)
def _counting(size: int) -> Array:
    return np.arange(size)


def _coded(values: list[int | Fraction]) -> tuple[Array, Array]:
    """The distinct values, and the position of each value among them."""
    places = {value: place for place, value in enumerate(dict.fromkeys(values))}
    return np.array(list(places), object), np.array(list(map(places.__getitem__, values)))


def _feature(bag: int, index: Array, table: Array) -> Feature:
    whole, denominator = cleared(table.tolist())
    exponent = (max(map(abs, whole)) - 1).bit_length()
    values = np.array(whole, object)
    return Feature(bag, index, values, denominator, exponent, (values / (1 << exponent)).astype(float))

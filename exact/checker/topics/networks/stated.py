"""A credal network as stated: a directed acyclic graph, and the vertices of a credal set for each row of each node."""

from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import islice, product
from math import prod
from typing import NamedTuple

from ...allowance import keep, spend
from ...printing import listed, named, show, show_numbers
from ...reading import (
    Json,
    Rejected,
    Space,
    array,
    as_json,
    fields,
    integer,
    over_common_denominator,
    rational,
    require,
    scaled_vector,
    string,
)
from ..credal.sets import listed_vertices
from ..credal.stated import read_set, require_same_outcomes


class Node(NamedTuple):
    """It has a row of vertices for each joint value of its parents, the last fastest. Each sums to ``total``."""

    size: int
    parents: list[int]
    rows: list[list[list[int]]]
    total: int

    @staticmethod
    def units(size: int) -> list[list[int]]:
        keep(size**2)
        spend(size**2)
        return [[int(x == y) for x in range(size)] for y in range(size)]

    def vacuous(self) -> "Node":
        return Node(self.size, [], [Node.units(self.size)], 1)


class Table(NamedTuple):
    """A gamble: ``entries / denominator`` for the joint values of some nodes, the last fastest.

    With ``layers`` it is a diagram. That reads the nodes in turn from state 0, and the entries are by its last state.
    """

    nodes: list[int]
    entries: list[int]
    denominator: int
    layers: Sequence[list[list[int]]] = ()  # by time, state and value, the next state

    def on_memories(self, nodes: list[Node]) -> "Table":
        """Add a node for the state of a diagram after each layer. The gamble is a table on the last of them."""
        for time, (place, layer) in enumerate(zip(self.nodes, self.layers)):
            units = Node.units(max(map(max, layer)) + 1)
            rows = [[units[following]] for state in layer for following in state]
            nodes.append(Node(len(units), [len(nodes) - 1, place] if time else [place], rows, 1))
        return Table([len(nodes) - 1], self.entries, self.denominator) if self.layers else self


def different(written: Json, count: int) -> list[int]:
    """Some of so many nodes."""
    places = [integer(place, below=count) for place in array(written)]
    require(len(set(places)) == len(places), "a node is listed twice")
    return places


class Network:
    def __init__(self, written: Json, proofs: Json) -> None:
        self._written = array(written)
        for node in self._written:
            fields(node, "name space parents rows", "sets")
        self.names = [named(string(node["name"])) for node in self._written]
        require(len(set(self.names)) == len(self.names), "two nodes have the same name")
        self.spaces = [Space(node["space"]) for node in self._written]
        self._sets: list[dict[int, str]] = []  # by node and row, the text of a set whose points are not stated
        unused = iter(array(proofs))
        self.nodes = [self._node(node, space, unused) for node, space in zip(self._written, self.spaces)]
        try:
            TopologicalSorter({place: node.parents for place, node in enumerate(self.nodes)}).prepare()
        except CycleError:
            raise Rejected("the graph has a cycle") from None

    def places(self, written: Json) -> list[int]:
        return different(written, len(self.spaces))

    def _size(self, places: Sequence[int]) -> int:
        return prod(self.spaces[place].size for place in places)

    def _node(self, written: Json, space: Space, proofs: Iterator[Json]) -> Node:
        parents = self.places(written["parents"])
        rows = [[array(each, space.size) for each in array(row)] for row in array(written["rows"], self._size(parents))]
        points = [[list(map(rational, each)) for each in row] for row in rows]
        texts = {}
        for key, stated in written.get("sets", {}).items():
            proof = next(proofs, as_json({}))
            place, members = integer(key, below=len(rows)), read_set(stated, proof["set"])
            require_same_outcomes(members.space, space)
            if rows[place]:
                listed_vertices(stated, rows[place], proof, space)
            else:  # with parameters, the points may differ from cell to cell
                texts[place] = members.text
                points[place] = [list(map(each.at, range(space.size))) for each in members.generators(proof)]
        every_point = [point for row in points for point in row]
        masses, total = over_common_denominator([mass for point in every_point for mass in point])
        spend(30 * len(masses))
        numbers = iter(masses)
        whole = [[list(islice(numbers, space.size)) for _ in row] for row in points]
        require(all(whole), "a row has no vertex")
        is_measure = all(mass >= 0 for mass in masses) and all(sum(each) == total for row in whole for each in row)
        require(is_measure, "a vertex is no measure")
        self._sets.append(texts)
        return Node(space.size, parents, whole, total)

    def table(self, written: Json) -> Table:
        fields(written, "nodes values", "layers")
        places, layers, size = self.places(written["nodes"]), [], 1
        for place, layer in zip(places, array(written["layers"], len(places)) if "layers" in written else ()):
            layers.append([list(map(integer, array(state, self.spaces[place].size))) for state in array(layer, size)])
            reached = {following for state in layers[-1] for following in state}
            size = len(reached)
            require(max(reached) < size, "a state of a diagram is never reached")
        entries, denominator = scaled_vector(as_json(array(written["values"])), size if layers else self._size(places))
        return Table(places, list(entries), denominator, layers)

    def event(self, written: Json) -> Table:
        table = self.table(written)
        require(table.denominator == 1 and set(table.entries) <= {0, 1}, "a condition is not an event")
        return table

    def _values(self, places: Sequence[int]) -> Iterator[str]:
        for states in product(*(range(self.spaces[place].size) for place in places)):
            yield " and ".join(f"{self.names[p]} = {self.spaces[p].label(x)}" for p, x in zip(places, states))

    def show_table(self, table: Table) -> str:
        is_whole = table.denominator == 1 and all(type(entry) is int for entry in table.entries)
        if is_whole and set(table.entries) == {0, 1} and not table.layers:
            members = (values for values, entry in zip(self._values(table.nodes), table.entries) if entry)
            return f"({listed(members, sum(table.entries), 4, ' or ')})"
        over = "" if table.denominator == 1 else f"/{show(table.denominator)}"
        names = listed((self.names[place] for place in table.nodes), len(table.nodes))
        how = f"by the diagram {listed(map(str, table.layers), len(table.layers), 3)[:300]} " if table.layers else ""
        return f"[{listed(map(show, table.entries), len(table.entries))}]{over} {how}on ({names})"

    def _show_rows(self) -> Iterator[str]:
        for name, space, node, written, sets in zip(self.names, self.spaces, self.nodes, self._written, self._sets):
            for place, (values, row) in enumerate(zip(self._values(node.parents), written["rows"])):
                points = listed((show_numbers(list(map(rational, each))) for each in row), len(row), 4, " or ")
                yield f"{name} in {space}{' given ' if values else ''}{values}: {sets.get(place, points)}"

    def __str__(self) -> str:
        rows = listed(self._show_rows(), sum(len(node.rows) for node in self.nodes), 8, "; ")
        return f"in the credal network under strong independence with {rows}"

"""The nodes of a credal network, from the forms in which users give them."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import TYPE_CHECKING, Any

from exact.core.answers import Listing
from exact.core.certificates import Json
from exact.core.measures import Measure
from exact.core.parameters.holders import varies
from exact.core.spaces import Outcome, Space
from exact.core.tables import label, listed
from exact.core.variables import Variable
from exact.errors import InconsistentError, InputError, LimitError
from exact.models.chains.description import RowLike, SparseMeasures, dense_masses, local_of, model_of
from exact.models.credal.sets import CredalSet, credal_set_of
from exact.models.credal.shapes import Hull
from exact.models.credal.spanned import VaryingHull
from exact.numbers.rationals import excerpt
from exact.numbers.vectors import Vector

if TYPE_CHECKING:
    from networkx import DiGraph

MAX_ROWS = 1_000_000  # of one node


class NodeError(InputError):
    """A fault that shows at the node at this ``place``. A reader of files adds the line."""

    def __init__(self, cause: str, place: int = 0) -> None:
        super().__init__(cause)
        self.place = place


@dataclass(frozen=True)
class LocalCredalSet:
    """The measures whose hull is a local credal set. If it was given by constraints, ``proof`` lists its vertices."""

    points: tuple[Vector, ...]
    proof: Listing[Measure] | None = field(default=None, compare=False)

    def credal_set(self, states: Space) -> CredalSet:
        return CredalSet(states, [Measure(states, point) for point in self.points])

    def to_json(self) -> tuple[list[list[str]], Json | None]:
        """Its points as certificates state them, and the set of which they are the vertices."""
        stated = self.proof.certificate.problem["set"] if self.proof else None
        return [point.to_json() for point in self.points], stated

    def premise(self) -> Json | None:
        """The proof that its points span its set."""
        return self.proof.certificate.proof if self.proof else None


@dataclass(frozen=True)
class VaryingCredalSet(VaryingHull):
    """A local credal set with parameters. It is stated as that set, since its points differ from piece to piece."""

    def credal_set(self, states: Space) -> CredalSet:
        return self.members

    def to_json(self) -> tuple[list[list[str]], Json | None]:
        return [], self.members.polytope.statement


@dataclass(frozen=True)
class NetworkNode:
    """It has a row for each joint value of the nodes at the places ``parents``, with the last parent fastest."""

    name: Hashable
    variable: Variable
    parents: tuple[int, ...]
    rows: tuple[LocalCredalSet | VaryingCredalSet, ...]

    @property
    def states(self) -> Space:
        return self.variable.space

    @property
    def is_precise(self) -> bool:
        return all(
            row.is_one_point if isinstance(row, VaryingCredalSet) else len(set(row.points)) == 1 for row in self.rows
        )

    def to_json(self) -> Json:
        written = [row.to_json() for row in self.rows]
        rows = [points for points, _ in written]
        sets = {str(place): stated for place, (_, stated) in enumerate(written) if stated}
        stated = {"name": str(self.variable), "space": self.states.to_json(), "parents": list(self.parents)}
        return stated | {"rows": rows} | ({"sets": sets} if sets else {})


def row_of(states: Space, given: RowLike) -> LocalCredalSet | VaryingCredalSet:
    """From a model, a measure, a list of measures, or a dict from states to their masses or to bounds on them."""
    local = local_of(states, given)
    if isinstance(local, SparseMeasures) and not varies(local):
        return LocalCredalSet(tuple(states.measure(dense_masses(states, point)).vector for point in local.points))
    local = model_of(states, local)
    if varies(local):
        return VaryingCredalSet(CredalSet(states, [local]) if isinstance(local, Measure) else credal_set_of(local))
    if isinstance(local, Measure):
        return LocalCredalSet((local.vector,))
    if isinstance(local, CredalSet) and isinstance(local.polytope.shape, Hull):
        return LocalCredalSet(tuple(point.vector for point in local.points))
    try:
        vertices = credal_set_of(local).vertices()
    except InconsistentError as error:
        raise InputError(str(error)) from None
    if not vertices:
        raise InputError("no measure respects its bounds")
    return LocalCredalSet(tuple(vertex.vector for vertex in vertices), vertices)


def joint_values(parents: Sequence[Variable]) -> Iterator[tuple[Outcome, ...]]:
    """In the order of the rows."""
    if prod(parent.space.size for parent in parents) > MAX_ROWS:
        raise LimitError(f"the parents of a node may have at most {MAX_ROWS:,} joint values")
    return product(*(parent.space for parent in parents))


def spelled_row(variable: Variable, parents: Sequence[Variable], values: Sequence[Outcome]) -> str:
    """As in "first given ill = yes"."""
    given = " and ".join(f"{parent} = {label(value)}" for parent, value in zip(parents, values))
    return f"{variable} given {given}" if parents else str(variable)


def require_acyclic(variables: Sequence[Variable], parents: Sequence[Sequence[int]]) -> None:
    """Refuse a cycle, at the last of its nodes."""
    import networkx

    graph = networkx.DiGraph([(parent, child) for child, own in enumerate(parents) for parent in own])
    if not networkx.is_directed_acyclic_graph(graph):
        cycle = [child for _, child in networkx.find_cycle(graph)]
        names = [str(variables[place]) for place in (*cycle, cycle[0])]
        path = " -> ".join(names if len(names) < 12 else [*names[:9], "...", names[-1]])
        raise NodeError(f"{variables[max(cycle)]} is its own ancestor, on the cycle {path}", max(cycle))


def variable_for(name: Hashable, states: Space) -> Variable:
    """A node that is a number, as in a file, is written ``X3``."""
    return Variable(name if isinstance(name, str) else f"X{label(name)}", states)


def from_graph(graph: DiGraph) -> list[NetworkNode]:
    """See ``credal_network``."""
    import networkx

    if not isinstance(graph, networkx.DiGraph) or graph.is_multigraph() or not len(graph):
        raise InputError(f"a network needs a networkx DiGraph with one or more nodes, not {excerpt(graph)}")
    places = {name: place for place, name in enumerate(graph)}
    variables = [variable_for(name, _states(name, graph.nodes[name])) for name in graph]
    if len({variable.name for variable in variables}) < len(variables):
        raise InputError("two nodes are written alike. A node that is no string, such as 3, is written X3")
    parents = [tuple(places[parent] for parent in _parents(graph, name)) for name in graph]
    require_acyclic(variables, parents)
    return [
        NetworkNode(
            name, variable, own, _rows(variable, [variables[place] for place in own], graph.nodes[name]["local"])
        )
        for name, variable, own in zip(graph, variables, parents)
    ]


def _states(name: Hashable, attributes: Mapping[str, Any]) -> Space:
    if missing := [key for key in ("states", "local") if key not in attributes]:
        raise InputError(f"the node {label(name)} needs the attribute '{missing[0]}'")
    states = attributes["states"]
    return states if isinstance(states, Space) else Space(states)


def _parents(graph: DiGraph, name: Hashable) -> list[Hashable]:
    """Several must be listed, since copying a graph may reorder its edges."""
    found, stated = list(graph.predecessors(name)), graph.nodes[name].get("parents")
    if stated is None and len(found) < 2:
        return found
    if not isinstance(stated, list | tuple) or len(stated) != len(found) or any(x not in stated for x in found):
        raise InputError(
            f"the node {label(name)} needs the attribute 'parents', which lists "
            f"{listed(map(label, found), len(found))} in the order in which its rows name their values"
        )
    return list(stated)


def _rows(
    variable: Variable, parents: Sequence[Variable], local: object
) -> tuple[LocalCredalSet | VaryingCredalSet, ...]:
    if parents and isinstance(local, Mapping):
        local = {_key(variable, parents, key): row for key, row in local.items()}
    elif parents and not callable(local):
        raise InputError(f"{variable} has parents, so give its rows as a dict from their values, or as a function")
    rows = []
    for values in joint_values(parents):
        if parents and isinstance(local, dict) and values not in local:
            raise InputError(f"there is no row for {spelled_row(variable, parents, values)}")
        if parents and callable(local):
            given = local(*values)
        else:
            given = local[values] if parents and isinstance(local, dict) else local
        try:
            rows.append(row_of(variable.space, given))
        except InputError as error:
            if type(error) is not InputError:
                raise
            raise InputError(f"in the row for {spelled_row(variable, parents, values)}, {error}") from None
    return tuple(rows)


def _key(variable: Variable, parents: Sequence[Variable], key: object) -> tuple[Outcome, ...]:
    values = (key,) if len(parents) == 1 else key
    if isinstance(values, tuple) and len(values) == len(parents):
        pairs = list(zip((parent.space for parent in parents), values))
        if all(value in space for space, value in pairs):
            return tuple(space.outcome(space.index(value)) for space, value in pairs)
    names = listed(map(str, parents), len(parents))
    raise InputError(f"{variable} has a row for {excerpt(key)}, which is no value of {names}")

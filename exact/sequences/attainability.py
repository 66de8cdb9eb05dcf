"""Whether a target is connected and inside the hull of some measures."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import combinations, product
from typing import TYPE_CHECKING, NamedTuple

from exact.core.answers import Evidence, Verdict
from exact.core.certificates import Certificate, Json
from exact.core.gambles import Gamble
from exact.numbers.vectors import Vector, quotient, sparse_json
from exact.sequences.descriptions import abridged, as_json, letter_json
from exact.sequences.geometry import ScaledPoint, Weights, combination, nearest, shortest
from exact.sequences.letters import Letter, as_point, expected_payoff

if TYPE_CHECKING:
    from networkx import Graph

    from exact.sequences.targets import Target

Parts = Sequence[Sequence[ScaledPoint]]
Box = list[tuple[Fraction, Fraction]]  # the least and greatest mass of each outcome


class Link(NamedTuple):
    """Two parts, and a common point by its weights in each."""

    parts: tuple[int, int]
    weights: tuple[Weights, Weights]


def closest(first: Sequence[ScaledPoint], second: Sequence[ScaledPoint]) -> tuple[Weights, Weights, ScaledPoint]:
    """The weights of the nearest points of two hulls, and the first of these points less the second."""
    pairs = list(product(range(len(first)), range(len(second))))
    gaps = [first[i].minus(second[j]) for i, j in pairs]
    weights, sides = shortest(gaps), (dict[int, Fraction](), dict[int, Fraction]())
    for place, weight in weights.items():
        for side, vertex in zip(sides, pairs[place]):
            side[vertex] = side.get(vertex, 0) + weight
    return *sides, combination(gaps, weights)


def links(parts: Parts) -> list[Link]:
    """A spanning forest of the parts that meet. Shared vertices are tried first, since they cost nothing."""
    if len(parts) == 1:
        return []
    from networkx.utils import UnionFind

    groups, found, owners = UnionFind(range(len(parts))), [], dict[ScaledPoint, tuple[int, int]]()
    for j, part in enumerate(parts):
        for place, vertex in enumerate(part):
            i, other = owners.setdefault(vertex, (j, place))
            if groups[i] != groups[j]:
                groups.union(i, j)
                found.append(Link((i, j), ({other: Fraction(1)}, {place: Fraction(1)})))
    boxes = [_box(part) for part in parts]
    for i, j in combinations(range(len(parts)), 2):
        if len(found) == len(parts) - 1:
            break
        if groups[i] != groups[j] and _gap_in_one_outcome(boxes[i], boxes[j]) is None:
            here, there, gap = closest(parts[i], parts[j])
            if not any(gap.entries):
                groups.union(i, j)
                found.append(Link((i, j), (here, there)))
    return found


def _box(part: Sequence[ScaledPoint]) -> Box:
    columns = zip(*([quotient(entry, point.scale) for entry in point.entries] for point in part))
    return [(min(column), max(column)) for column in columns]


def _gap_in_one_outcome(first: Box, second: Box) -> list[int] | None:
    """A gamble on one outcome that is greater on the first box than on the second, if there is one."""
    for outcome, ((low, high), (other_low, other_high)) in enumerate(zip(first, second)):
        if low > other_high or high < other_low:
            sign = 1 if low > other_high else -1
            return [sign if place == outcome else 0 for place in range(len(first))]
    return None


def graph_of(size: int, found: Sequence[Link]) -> Graph:
    import networkx as nx

    graph = nx.empty_graph(size)
    graph.add_edges_from((*link.parts, {"link": link}) for link in found)
    return graph


def decide(target: Target, letters: Sequence[Letter]) -> Verdict:
    space, parts, hull = target.space, target._points, [as_point(target.space, letter) for letter in letters]

    def verdict(holds: bool, proof: Callable[[], Json], reason: str, **details: object) -> Verdict:
        def certify() -> Certificate:
            stated = {"space": space.to_json(), "measures": list(map(letter_json, letters)), "target": target.to_json()}
            return Certificate({"kind": "sequences.attainable", **stated}, holds, as_json(proof()))

        return Verdict(holds, Evidence(certify, reason, "", **details))

    if len(target._links) < len(parts) - 1:
        from networkx import node_connected_component

        inside = sorted(node_connected_component(graph_of(len(parts), target._links), 0))
        outside = sorted(set(range(len(parts))) - set(inside))
        halves = tuple(type(target)(space, [target.parts[place] for place in side]) for side in (inside, outside))
        reason = f"the target is not connected: nothing joins {halves[0]} to {halves[1]}"
        return verdict(False, lambda: _apart(parts, inside, outside), reason, halves=halves)
    weights = {vertex: nearest(hull, vertex) for part in parts for vertex in part}
    for vertex, shares in weights.items():
        if any(gap := vertex.minus(combination(hull, shares)).entries):
            lifted = [entry - min(gap) for entry in gap]
            gamble, point = Gamble(space, Vector(lifted, max(lifted))), vertex.measure(space)
            reason = (
                f"the target leaves the hull of the measures: {point} expects "
                f"{abridged(point.expectation(gamble))} of {gamble}, "
                f"and they expect at most {abridged(max(expected_payoff(gamble, letter) for letter in letters))}"
            )
            return verdict(False, {"gamble": gamble}.copy, reason, point=point, gamble=gamble)
    proof = {
        "inside": [sparse_json(weights[vertex]) for part in parts for vertex in part],
        "links": [{"parts": link.parts, "weights": list(map(sparse_json, link.weights))} for link in target._links],
    }
    return verdict(True, proof.copy, "the target is connected, and inside the hull of the measures")


def _apart(parts: Parts, inside: list[int], outside: list[int]) -> Json:
    boxes = [_box(part) for part in parts]
    gambles = [
        _gap_in_one_outcome(boxes[i], boxes[j]) or closest(parts[i], parts[j])[2].entries
        for i, j in product(inside, outside)
    ]
    return {"half": inside, "gambles": gambles}

"""Walks inside a connected target that come near all of it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, pairwise
from math import comb
from typing import TYPE_CHECKING, NamedTuple

from exact.errors import LimitError
from exact.sequences.attainability import Parts, graph_of, links
from exact.sequences.geometry import ScaledPoint, Weights, between, combination, step_count
from exact.sequences.triangulation import triangulate

if TYPE_CHECKING:
    from networkx import Graph

    from exact.sequences.targets import Target

MAX_CENTRES = 200_000
_FIRST: Weights = {0: Fraction(1)}


class Leg(NamedTuple):
    """A straight stretch inside one part, with its ends as points and by their weights in that part."""

    part: int
    ends: tuple[ScaledPoint, ScaledPoint]
    weights: tuple[Weights, Weights]

    def backwards(self) -> Leg:
        return Leg(self.part, self.ends[::-1], self.weights[::-1])


def require_few(centres: int, most: int = MAX_CENTRES) -> None:
    if centres > most:
        raise LimitError(f"this tolerance needs more than {most:,} centres on this target")


def _snake(total: int, size: int, forward: bool = True) -> Iterator[tuple[int, ...]]:
    """The ends of the rows of a simplex's grid, to and fro, as ``size`` whole numbers with that total."""
    if size == 2:
        yield from [(total, 0), (0, total)][:: 1 if forward else -1]
        return
    for last in range(total + 1)[:: 1 if forward else -1]:
        for others in _snake(total - last, size - 1, forward == (last % 2 == 0)):
            yield *others, last


def _sweep(part: Sequence[ScaledPoint], gap: Fraction) -> list[Weights]:
    """The corners of a walk from a polytope's first vertex that comes within three quarters of ``gap`` of all of it."""
    corners = [_FIRST]
    for cell, _ in triangulate(part):
        # Rounding to the grid moves a point by at most len(cell) / 4 of a step along the longest edge.
        fine = gap * Fraction(3, max(3, len(cell)))
        total = max(step_count(part[i], part[j], fine) for i, j in combinations(cell, 2))
        require_few(len(corners) + comb(total + len(cell) - 2, total))
        corners += ({i: Fraction(n, total) for i, n in zip(cell, row) if n} for row in _snake(total, len(cell)))
    return corners


def _legs(parts: Parts, part: int, corners: Sequence[Weights]) -> list[Leg]:
    points = [combination(parts[part], corner) for corner in corners]
    return [
        Leg(part, ends, weights) for ends, weights in zip(pairwise(points), pairwise(corners)) if ends[0] != ends[1]
    ]


def _skeleton(target: Target) -> Graph:
    """The graph of the segments, cut where parts meet, and of spokes from each polytope's first vertex to there."""
    import networkx as nx

    parts, graph = target._points, nx.Graph()
    meetings: list[list[Weights]] = [[] for _ in parts]
    for link in target._links:
        for part, weights in zip(link.parts, link.weights):
            meetings[part].append(weights)
    for part, met in enumerate(meetings):
        if len(parts[part]) == 2:
            legs = _legs(parts, part, [_FIRST, *sorted(met, key=lambda weights: weights.get(1, 0)), {1: Fraction(1)}])
        else:
            legs = [leg for weights in met for leg in _legs(parts, part, [_FIRST, weights])]
        graph.add_node(parts[part][0])
        graph.add_edges_from((*leg.ends, {"leg": leg}) for leg in legs)
    return graph


def legs(target: Target, gap: Fraction, *, closed: bool = True) -> list[Leg]:
    """A walk from the first vertex along every segment and over every polytope, and if ``closed`` back."""
    import networkx as nx

    parts, graph = target._points, _skeleton(target)
    sweeps: dict[ScaledPoint, list[int]] = {}
    for part, vertices in enumerate(parts):
        if len(vertices) > 2:
            sweeps.setdefault(vertices[0], []).append(part)
    walk: list[Leg] = []
    walked, needed = set(), 0

    def sweep_at(hub: ScaledPoint) -> None:
        nonlocal needed
        for part in sweeps.pop(hub, ()):
            corners = _sweep(parts[part], gap)
            walk.extend(_legs(parts, part, corners))
            needed = len(walk)
            walk.extend(_legs(parts, part, [corners[-1], _FIRST]))

    sweep_at(parts[0][0])
    for a, b in nx.eulerian_circuit(nx.eulerize(graph), parts[0][0]) if graph.edges else ():
        leg = graph.edges[a, b]["leg"]
        walk.append(leg if leg.ends[0] == a else leg.backwards())
        if leg.ends not in walked:
            walked.add(leg.ends)
            needed = len(walk)
        sweep_at(b)
    return walk if closed else walk[:needed]


def along(a: ScaledPoint, b: ScaledPoint, gap: Fraction) -> Iterator[ScaledPoint]:
    """The fewest equally spaced points after ``a``, up to ``b``, in steps below ``gap``."""
    count = step_count(a, b, gap)
    return (between(a, b, Fraction(step, count)) for step in range(1, count + 1))


def _subdivided(corners: Sequence[ScaledPoint], gap: Fraction) -> list[ScaledPoint]:
    stretches = [(a, b) for a, b in pairwise(corners) if a != b]
    require_few(sum(step_count(a, b, gap) for a, b in stretches))
    return [corners[0], *(point for a, b in stretches for point in along(a, b, gap))]


def centres(target: Target, gap: Fraction) -> list[ScaledPoint]:
    return _subdivided([target._points[0][0], *(leg.ends[1] for leg in legs(target, gap))], gap)


def chain(parts: Parts, gap: Fraction) -> list[ScaledPoint]:
    """A chain through connected parts, from the last but one to the last. These two are points."""
    from networkx import shortest_path

    graph = graph_of(len(parts), links(parts))
    crossed = (graph.edges[pair]["link"] for pair in pairwise(shortest_path(graph, len(parts) - 2, len(parts) - 1)))
    return _subdivided([combination(parts[link.parts[0]], link.weights[0]) for link in crossed], gap)

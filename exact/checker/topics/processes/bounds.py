"""Proofs that no choice of measures gives a graph a negative expectation, where there are too many to try."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, pairwise
from math import comb
from operator import add, mul

from ...allowance import keep, spend
from ...kernel.polynomials import Point, Polynomial, primitive, sign_between
from ...reading import Json, array, integer, rational, require
from .graphs import Graph, Row, afford, count_vectors, least_values, mix, multiset_values, on_counts

BEATEN = "some choice of measures may do better than the bound"


def check_branching(graph: Graph, rows: Sequence[Row], opened: Json) -> None:
    """Each child of a listed node is listed too, up to its law, or cannot go negative even if chosen adaptively."""
    graph = graph.merged()
    keep(graph.states(), graph.length * sum(rows[0]).bit_length() // 2 + 1)
    floors = list(least_values(graph, rows))[::-1]

    def child(node: tuple[int, Row], row: Row) -> tuple[int, Row]:
        time, law = node
        moved = [0] * len(floors[time + 1])
        spend(20 + 3 * len(row) * len(law) + len(moved), time * sum(row).bit_length())
        for mass, column in zip(row, (graph.layers or [])[time]):
            for state, weight in zip(column, law):
                moved[state] += mass * weight
        return time + 1, tuple(moved)

    nodes: list[tuple[int, Row]] = [(0, (1,))]
    steps = array(opened)
    afford(len(steps) * graph.states() // graph.length)
    for parent, row in steps:
        nodes.append(child(nodes[integer(parent)], rows[integer(row)]))
    listed, bits = set(nodes), sum(rows[0]).bit_length()
    for time, law in listed:
        spend(len(rows) * graph.outcomes * 10)
        spend(len(law) * graph.outcomes * 2, time * bits, (graph.length - time) * bits)
        means = [[sum(map(mul, law, column))] for column in graph.branches(time, floors[time + 1])]
        require(all(mix(row, means)[0] >= 0 or child((time, law), row) in listed for row in rows), BEATEN)


def check_subdivision(graph: Graph, rows: Sequence[Row], cuts: Json) -> None:
    """The simplices of the first row with enough others cover the hull. Each piece has nonnegative coefficients."""
    size, degree, steps = min(len(rows), graph.outcomes), graph.length, iter(array(cuts))
    require(comb(len(rows) - 1, size - 1) <= len(cuts), "a simplex is left out")
    counted = on_counts(graph)
    for others in combinations(rows[1:], size - 1):
        pending = [multiset_values(counted, [rows[0], *others])]
        while pending:
            coefficients, cut = pending.pop(), next(steps, "missing")
            if cut is None:
                require(min(coefficients) >= 0, BEATEN)
            else:
                pending += reversed(_halves(coefficients, size, degree, array(cut, 3)))


def _halves(coefficients: list[int], size: int, degree: int, cut: Json) -> tuple[list[int], list[int]]:
    """De Casteljau's rule: the coefficients when a point of an edge replaces its second end, and its first."""
    second, share = integer(cut[1], below=size), rational(cut[2])
    first, (moved, whole) = integer(cut[0], below=second), share.as_integer_ratio()
    require(0 < share < 1, "a cut is not inside its edge")
    afford(len(coefficients) * degree, max(map(abs, coefficients)).bit_length() + degree * whole.bit_length())
    lines = defaultdict(list)
    for place, counts in enumerate(count_vectors(degree, size)):
        lines[counts[:first] + counts[first + 1 : second] + counts[second + 1 :]].append(place)
    near, far, scales = coefficients.copy(), coefficients.copy(), [whole**power for power in range(degree, -1, -1)]
    for line in lines.values():  # from the second end to the first
        row = [coefficients[place] for place in line]
        for level in range(len(line)):
            far[line[level]], near[line[-1 - level]] = row[0] * scales[level], row[-1] * scales[level]
            row = list(map(add, row, row[1:])) if whole == 2 else mix((moved, whole - moved), [row, row[1:]])
    return near, far


def on_segment(graph: Graph, rows: Sequence[Row]) -> Polynomial:
    """A positive multiple of the iid expectation, as a polynomial in the weight of the first of two rows."""
    require(len(rows) == 2 and graph.length <= 100, "roots serve only on a segment, up to 100 steps")
    differences, coefficients = multiset_values(on_counts(graph), rows), []
    for power in range(graph.length + 1):
        coefficients.append(comb(graph.length, power) * differences[0])
        differences = [y - x for x, y in pairwise(differences)]
    return primitive(coefficients)


def check_roots(graph: Graph, rows: Sequence[Row], roots: Json) -> None:
    """The expectation is positive between each listed point and the next."""
    polynomial, points = on_segment(graph, rows), list(map(Point, ["0", *array(roots), "1"]))
    require(all(a.compare(b) == -1 and sign_between(polynomial, a, b) == 1 for a, b in pairwise(points)), BEATEN)


def attained_at_root(gain: Graph, condition: Graph, rows: Sequence[Row], root: Json) -> bool:
    """Whether at an inner point of the segment the gain is at most 0, and the condition is possible."""
    point = Point(root)
    inside = point.sign_of([0, 1, -1]) > 0
    return inside and point.sign_of(on_segment(gain, rows)) <= 0 < point.sign_of(on_segment(condition, rows))

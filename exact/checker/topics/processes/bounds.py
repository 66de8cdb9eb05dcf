"""Proofs that no measure in a convex hull, used at every step, gives a graph a negative expectation.

That expectation is a polynomial in the weights of the hull's vertices. Its sign is shown from its Bernstein
coefficients on ever smaller simplices, or on a segment from its roots.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, pairwise
from math import comb
from operator import add

from ...arithmetic.counts import count_vectors
from ...arithmetic.graphs import Graph
from ...arithmetic.polynomials import Point, Polynomial, primitive, sign_between
from ...kernel.recurrences import BEATEN, Row, afford, mix
from ...reading import Json, array, as_json, integer, rational, require
from .expectations import multiset_values, on_counts


def check_subdivision(graph: Graph[int], rows: Sequence[Row], cuts: Json) -> None:
    """The simplices of the first row with enough others cover the hull. Each piece has nonnegative coefficients."""
    size, degree = min(len(rows), graph.outcomes), graph.length
    steps = iter(array(cuts))
    require(comb(len(rows) - 1, size - 1) <= len(cuts), "a simplex is left out")
    counted = on_counts(graph)
    for others in combinations(rows[1:], size - 1):
        pending = [multiset_values(counted, [rows[0], *others])]
        while pending:
            coefficients, cut = pending.pop(), next(steps, "missing")
            if cut is None:
                require(min(coefficients) >= 0, BEATEN)
            else:
                pending += reversed(_halves(coefficients, size, degree, as_json(array(cut, 3))))


def _halves(coefficients: list[int], size: int, degree: int, cut: Json) -> tuple[list[int], list[int]]:
    """De Casteljau's rule: the coefficients when a point of an edge replaces its second end, and its first."""
    second = integer(cut[1], below=size)
    first = integer(cut[0], below=second)
    share = rational(cut[2])
    moved, whole = share.as_integer_ratio()
    require(0 < share < 1, "a cut is not inside its edge")
    afford(len(coefficients) * degree, max(map(abs, coefficients)).bit_length() + degree * whole.bit_length())
    lines = defaultdict(list)
    for place, counts in enumerate(count_vectors(degree, size)):
        lines[counts[:first] + counts[first + 1 : second] + counts[second + 1 :]].append(place)
    near, far = coefficients.copy(), coefficients.copy()
    scales = [whole**power for power in range(degree, -1, -1)]
    for line in lines.values():  # from the second end to the first
        row = [coefficients[place] for place in line]
        for level in range(len(line)):
            far[line[level]] = row[0] * scales[level]
            near[line[-1 - level]] = row[-1] * scales[level]
            row = list(map(add, row, row[1:])) if whole == 2 else mix((moved, whole - moved), [row, row[1:]])
    return near, far


def on_segment(graph: Graph[int], rows: Sequence[Row]) -> Polynomial:
    """A positive multiple of the iid expectation, as a polynomial in the weight of the first of two rows."""
    require(len(rows) == 2 and graph.length <= 100, "roots serve only on a segment, up to 100 steps")
    differences = multiset_values(on_counts(graph), rows)
    coefficients = []
    for power in range(graph.length + 1):
        coefficients.append(comb(graph.length, power) * differences[0])
        differences = [y - x for x, y in pairwise(differences)]
    return primitive(coefficients)


def check_roots(graph: Graph[int], rows: Sequence[Row], roots: Json) -> None:
    """The expectation is positive between each listed point and the next."""
    polynomial = on_segment(graph, rows)
    points = [Point("0"), *map(Point, array(roots)), Point("1")]
    require(all(a.compare(b) == -1 and sign_between(polynomial, a, b) == 1 for a, b in pairwise(points)), BEATEN)


def attained_at_root(gain: Graph[int], condition: Graph[int], rows: Sequence[Row], root: Json) -> bool:
    """Whether at an inner point of the segment the gain is at most 0, and the condition is possible."""
    point = Point(root)
    inside = point.sign_of([0, 1, -1]) > 0
    return inside and point.sign_of(on_segment(gain, rows)) <= 0 < point.sign_of(on_segment(condition, rows))

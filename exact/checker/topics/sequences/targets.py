"""Targets, which are unions of convex hulls of measures: whether one is attainable, and whether it is a cluster set."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from operator import mul

from ...allowance import bits_of, keep, spend
from ...arithmetic.vectors import Vector, cleared, combine
from ...printing import listed
from ...reading import (
    Json,
    Scalar,
    Space,
    Verified,
    array,
    boolean,
    fields,
    integer,
    mass_function,
    rational,
    require,
    vector,
    weights,
)
from .words import read_letter, show_letter, with_limits

Part = Sequence[Vector]


def read_target(written: Json, space: Space) -> list[Part]:
    parts: list[Part] = [[cleared(mass_function(x, space.size)) for x in array(part)] for part in array(written)]
    require(min(map(len, parts)) > 0, "a part of the target is empty")
    return parts


def show_target(parts: list[Part]) -> str:
    hulls = (f"hull({listed(map(Vector.shown, part), len(part))})" for part in parts)
    return f"the target {listed(hulls, len(parts), separator=' with ')}"


def show_letters(written: Json, space: Space) -> str:
    return listed((show_letter(read_letter(letter, space), space) for letter in written), len(written))


def as_vector(letter: dict[int, Fraction], space: Space) -> Vector:
    keep(space.size)
    return cleared([letter.get(outcome, 0) for outcome in range(space.size)])


def dot(left: Sequence[int], right: Sequence[Scalar]) -> Scalar:
    spend(5 + len(left) * (1 if type(right[0]) is int else 30), bits_of(left[0]), bits_of(right[0]))
    total: Scalar = sum(map(mul, left, right))
    return total


def minus(a: Vector, b: Vector) -> Vector:
    spend(10 + 2 * len(a.entries), a.scale.bit_length(), b.scale.bit_length())
    return Vector([x * b.scale - y * a.scale for x, y in zip(a.entries, b.entries)], a.scale * b.scale)


def mixture(part: Part, written: Json) -> Vector:
    """A point of a convex hull, from its weights."""
    shares = weights(written, len(part))
    require(sum(shares.values()) == 1, "the weights of a mixture do not sum to 1")
    return combine([(share, part[place]) for place, share in shares.items()])


def same(a: Vector, b: Vector) -> bool:
    return not any(minus(a, b).entries)


def squared_distance(x: Vector, parts: list[Part], nearest: Json) -> Fraction:
    """From a point to a target, given the weights of the nearest point of each part."""
    found = []
    for part, shares in zip(parts, array(nearest, len(parts))):
        y = mixture(part, shares)
        away, scale = minus(x, y)
        require(all(dot(minus(vertex, y).entries, away) <= 0 for vertex in part), "a point is not the nearest")
        found.append(dot(away, away) * Fraction(1, scale**2))
    return min(found)


def distance(problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind space point target")
    space = Space(problem["space"])
    x = cleared(mass_function(problem["point"], space.size))
    parts = read_target(problem["target"], space)
    found = squared_distance(x, parts, proof["nearest"])
    require(rational(answer) == found, "the nearest point is at another distance")
    return Verified(f"the squared distance from {x.shown()} to {show_target(parts)} on {space} is {answer}")


def _expectations(part: Part, gamble: Sequence[Fraction]) -> list[Fraction]:
    return [dot(point.entries, gamble) / point.scale for point in part]


def _connected(parts: list[Part], links: Json) -> None:
    neighbours: list[list[int]] = [[] for _ in parts]
    for link in array(links):
        i, j = map(integer, array(link["parts"]))
        here, there = array(link["weights"])
        require(same(mixture(parts[i], here), mixture(parts[j], there)), "two parts do not meet at the given point")
        neighbours[i].append(j)
        neighbours[j].append(i)
    reached, waiting = {0}, [0]
    while waiting:
        fresh = set(neighbours[waiting.pop()]) - reached
        reached |= fresh
        waiting += fresh
    require(len(reached) == len(parts), "the links do not join all parts")


def attainable(problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind space measures target")
    space = Space(problem["space"])
    parts = read_target(problem["target"], space)
    hull = [as_vector(read_letter(letter, space), space) for letter in array(problem["measures"])]
    vertices = [vertex for part in parts for vertex in part]
    target, measures = f"{show_target(parts)} on {space}", show_letters(problem["measures"], space)
    if boolean(answer):
        for vertex, shares in zip(vertices, array(proof["inside"], len(vertices))):
            require(same(mixture(hull, shares), vertex), "a vertex is not the given mixture of the measures")
        _connected(parts, proof["links"])
        return Verified(f"{target} is connected and inside the hull of the measures {measures}")
    if "gamble" in proof:
        gamble = vector(proof["gamble"], space.size)
        require(max(_expectations(vertices, gamble)) > max(_expectations(hull, gamble)), "the gamble separates nothing")
        return Verified(f"{target} leaves the hull of the measures {measures}")
    half = {integer(place) for place in array(proof["half"])}
    others = [part for place, part in enumerate(parts) if place not in half]
    require(bool(half and others), "one of the two halves is empty")
    gambles = array(proof["gambles"], len(half) * len(others))
    for (place, other), written in zip(product(sorted(half), others), gambles):
        gamble = vector(written, space.size)
        require(min(_expectations(parts[place], gamble)) > max(_expectations(other, gamble)), "two parts may meet")
    return Verified(f"{target} is not connected")


def _places(a: Vector, b: Vector, points: Part) -> list[Fraction]:
    """Where points are on the line from ``a``, at 0, to another point ``b``, at 1. Empty if one is off that line."""
    edge, scale = minus(b, a)
    gaps = [minus(point, a) for point in points]
    # Cauchy and Schwarz's inequality is strict exactly for a point off the line.
    if any(dot(gap, edge) ** 2 < dot(gap, gap) * dot(edge, edge) for gap, _ in gaps):
        return []
    spend(30 * len(gaps), 4 * scale.bit_length(), 4 * scale.bit_length())
    return [dot(gap, edge) * Fraction(scale, gap_scale) / dot(edge, edge) for gap, gap_scale in gaps]


def _on_lines(part: Part, others: list[Part]) -> bool:
    """Whether a convex part is a point or a segment that lies in the union of other points and segments."""
    a = part[0]
    b = next((vertex for vertex in part if not same(vertex, a)), None)
    if b is None:
        return any(_holds(other, a) for other in others)
    own = _places(a, b, part)
    reached = min(own, default=0)
    collinear = filter(None, (_places(a, b, other) for other in others))
    for low, high in sorted((min(places), max(places)) for places in collinear):
        if low <= reached:
            reached = max(reached, high)
    return bool(own) and reached >= max(own)


def _holds(part: Part, x: Vector) -> bool:
    """Whether a part that lies on a line through ``x`` holds it."""
    return same(part[0], x) or min(_places(x, part[0], part), default=1) <= 0


def clusters_on(problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind sequence target")
    sequence = with_limits(problem["sequence"])
    parts = read_target(problem["target"], sequence.space)
    corners = list(map(cleared, sequence.corners()))
    edges: list[Part] = [[corner, following] for corner, following in zip(corners, corners[1:] + corners[:1])]
    equal = all(_on_lines(part, edges) for part in parts) and all(_on_lines(edge, parts) for edge in edges)
    require(boolean(answer) == equal, f"the cluster set {'is' if equal else 'is not'} the target")
    return Verified(f"the cluster set of {sequence} {'is' if equal else 'is not'} {show_target(parts)}")

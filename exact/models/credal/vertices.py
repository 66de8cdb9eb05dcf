"""The extreme points of a credal set."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from operator import mul

from exact.core.answers import Evidence
from exact.core.certificates import Json
from exact.core.measures import Measure
from exact.core.parameters.listings import VectorListing
from exact.models.credal.enumeration import Rows, rays_of
from exact.models.credal.polytope import Polytope
from exact.models.credal.shapes import ConstraintShape, Hull, Separation, Shape, is_plain, normalised
from exact.numbers.rational_functions import current_point
from exact.numbers.vectors import Sparse, Vector, sparse_json
from exact.solver.polyhedra import extreme_rays
from exact.solver.ray_count import require_few_optima

_BATCH = 4
_SAMPLED_FROM = 12  # outcomes. On fewer, only the facets of the growing hull are counted


def _in_order(rays: Rows) -> list[Vector]:
    """By falling mass of the first outcome, so that the order is the same on every machine."""
    return list(map(normalised, sorted(rays, key=lambda ray: (ray[0] / sum(ray), ray), reverse=True)))


def _lowest(points: Sequence[Vector], gamble: Vector) -> Vector:
    """The point that expects least from a gamble. Ties go by lexicographic order, so it is a vertex."""
    best, payoffs = points[0], list(gamble.numerators)
    least = sum(map(mul, best.numerators, payoffs))
    for point in points:
        expected = sum(map(mul, point.numerators, payoffs))
        excess = expected * best.denominator - least * point.denominator
        if excess < 0 or (excess == 0 and tuple(point) < tuple(best)):
            best, least = point, expected
    return best


def _of_hull(points: Sequence[Vector]) -> list[Vector]:
    """Each point is tested against the vertices known so far, and a failure reveals another (Clarkson's method)."""
    known, waiting = {min(points, key=tuple): None}, list(points)
    while waiting:
        batch, waiting = waiting[: _BATCH + len(known)], waiting[_BATCH + len(known) :]
        found = zip(batch, Hull(list(known)).locate_many(batch))
        outside = {point: proof.gamble for point, proof in found if isinstance(proof, Separation)}
        waiting += outside
        known.update(dict.fromkeys(_lowest(waiting, gamble) for gamble in outside.values()))
    return [point for point in points if point in known]


def _inequalities(rays: Rows, lines: Rows) -> list[Vector]:
    """Each facet of a hull, and each of its equalities both ways."""
    return [*map(Vector, rays), *map(Vector, lines), *(-Vector(line) for line in lines)]


def _of_image(region: ConstraintShape) -> list[Vector]:
    """Grow a hull from inside until each of its facets holds on the whole set. Hidden vertices are never listed."""
    if region.size >= _SAMPLED_FROM:
        require_few_optima(region.size, region.lowest_points)
    points = {region.push(region.any_member()): None}
    valid: set[Vector] = set()
    while True:
        rays, lines = extreme_rays(region.size, [point.numerators for point in points])
        sides = _inequalities(rays, lines)
        doubtful = [side for side in sides if side not in valid]
        values, proof = region.minima(doubtful)
        valid.update(side for side, value in zip(doubtful, values) if value >= 0)
        beyond = [region.push(proof(place).weights) for place, value in enumerate(values) if value < 0]
        if not beyond:
            return _in_order(extreme_rays(region.size, rays, lines)[0])
        points.update(dict.fromkeys(beyond))


def extreme_points(shape: Shape) -> list[Vector]:
    """The vertices of a shape."""
    if isinstance(shape, Hull):
        return _of_hull(list(shape.measures))
    assert isinstance(shape, ConstraintShape)
    if not shape.is_rational:  # the other methods need whole numbers
        return _of_hull(list(dict.fromkeys(spanning_points(shape)[0])))
    return _in_order(rays_of(shape.size, shape.payoffs)) if shape.is_plain else _of_image(shape)


def weights_of(shape: Shape, member: Vector) -> Sparse:
    """Weights that give a measure which is known to be in the set."""
    found = shape.locate(member)
    assert not isinstance(found, Separation)
    return found


def _exposing(points: list[Vector], place: int) -> Vector:
    """A gamble from which only this one of the points expects a loss."""
    others = points[:place] + points[place + 1 :]
    if not others:
        return Vector.constant(Fraction(-1), len(points[0]))
    found = Hull(others).locate(points[place])
    assert isinstance(found, Separation)
    return found.gamble


def _completeness(shape: Shape, points: list[Vector]) -> Json:
    """For an image of a polytope: the facets of the hull of its vertices, and the stakes by which each holds on it."""
    if is_plain(shape) or not points:
        return {}
    facets = _inequalities(*extreme_rays(shape.size, [point.numerators for point in points]))
    least = shape.minima(facets).proof
    valid = [sparse_json(least(place).stakes) for place in range(len(facets))]
    return {"facets": [facet.to_json() for facet in facets], "valid": valid}


def spanning_points(shape: Shape) -> tuple[list[Vector], Callable[[], Json]]:
    """Measures whose hull is the set, in the order in which the checker lists them, and the proof of that."""
    if isinstance(shape, Hull):
        return [normalised(point.numerators) for point in shape.points if any(point.numerators)], dict
    assert isinstance(shape, ConstraintShape)
    if not shape.is_rational:
        sides = [*(Vector.indicator([x], shape.width) for x in range(shape.width)), *shape.payoffs]
        found = map(Vector, extreme_rays(shape.width, [side.numerators for side in sides])[0])
        rays = ({x: ray[x] for x in ray.support()} for ray in found)
        total = shape.pull(Vector.constant(1, shape.size))
        members = [weights for weights in rays if total.weigh(weights)]
        return list(map(shape.push, members)), lambda: {"members": list(map(sparse_json, members)), "every_ray": True}
    points = extreme_points(shape)
    return points, lambda: {"members": members_proof(shape, points)} | _completeness(shape, points)


def members_proof(shape: Shape, points: list[Vector]) -> list[Json]:
    return [sparse_json(found) for found in shape.locate_many(points) if not isinstance(found, Separation)]


def _proof(polytope: Polytope, points: list[Vector]) -> Json:
    shape = polytope.shape
    if polytope.sure_loss is not None:
        return {"stakes": sparse_json(polytope.sure_loss)}
    if not (isinstance(shape, Hull) or current_point()):
        # Of a plain set, the checker follows the edges by itself.
        return {} if is_plain(shape) else {"members": members_proof(shape, points)} | _completeness(shape, points)
    spanning, spanning_proof = spanning_points(shape)
    exposing = [_exposing(points, place).to_json() for place in range(len(points))]
    proof = {"members": members_proof(shape, points), "exposing": exposing}
    proof["mixtures"] = members_proof(Hull(points), spanning)
    return proof if isinstance(shape, Hull) else proof | {"spanning": spanning_proof()}


def vertices(polytope: Polytope) -> VectorListing[Measure]:
    """The extreme points, with a certificate that none is missing."""
    space = polytope.space
    points = [] if current_point() and polytope.sure_loss is not None else extreme_points(polytope.shape)
    if not points:
        reason = "the assessments incur sure loss, so no measure respects them"
    elif isinstance(polytope.shape, Hull):
        reason = "no vertex is a mixture of the others, and each point of the set is a mixture of them"
    elif is_plain(polytope.shape):
        reason = "each is the only measure that meets its tight constraints, and every edge from one leads to another"
    else:
        reason = "each is in the set, none is a mixture of the others, and each facet of their hull holds on the set"
    evidence = Evidence(
        lambda: polytope.certificate("credal.vertices", {}, [p.to_json() for p in points], _proof(polytope, points)),
        reason,
    )
    return VectorListing([Measure(space, point) for point in points], evidence, "Vertices", space)

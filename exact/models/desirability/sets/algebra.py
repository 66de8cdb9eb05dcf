"""Sums, hulls, images and complements of unions of pieces, worked out through each piece's generators."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import TypeAlias

from exact.core.spaces import Space
from exact.models.desirability.sets.pieces import Comparison, Piece, Pieces, inequalities_of, require_few
from exact.numbers.rational_functions import current_point
from exact.numbers.vectors import Vector, dot, primitive
from exact.solver.inequalities import Inequality

Ray: TypeAlias = tuple[int, ...]  # a gamble times t, followed by t. With t = 0 it is a direction


def _both_ways(lines: Iterable[Ray]) -> list[Ray]:
    return [side for line in lines for side in (line, tuple(-entry for entry in line))]


def _in_order(rays: Iterable[Ray]) -> list[Ray]:
    """The same order on every run. With parameters it is that of their text, which rests on no sign."""
    return sorted(rays, key=str) if current_point() else sorted(rays)


@dataclass(frozen=True)
class Polyhedron:
    """A polyhedron that need not be closed, by its generators (Bagnara, Hill and Zaffanella, 2005).

    It has the combinations of ``points`` and ``limits`` that use at least one point. The limits span its closure.
    """

    points: frozenset[Ray]
    limits: frozenset[Ray]

    @staticmethod
    def solving(size: int, system: Iterable[Inequality]) -> Polyhedron:
        """Each strict form must be at least a further variable, which is positive at a point."""
        from exact.solver.polyhedra import extreme_rays

        rows = [[*[0] * size, 0, 1], [*[0] * size, 1, -1], *([*form.numerators, -strict] for form, strict in system)]
        rays, lines = extreme_rays(size + 2, rows)
        return Polyhedron(
            frozenset(primitive(ray[:-1]) for ray in rays if ray[-1]),
            frozenset(ray[:-1] for ray in rays + _both_ways(lines) if not ray[-1]),
        )

    def reduced(self) -> Polyhedron:
        """The same piece from its extreme rays, and a point inside each least face that it meets."""
        from exact.solver.polyhedra import extreme_rays

        limits = _in_order(self.limits)
        facets, equalities = extreme_rays(len(limits[0]), limits)
        rays, lines = extreme_rays(len(limits[0]), facets, equalities)
        faces = {frozenset(facet for facet in facets if not dot(facet, point)) for point in self.points}
        least = (face for face in faces if not any(face < other for other in faces))
        spans = ([ray for ray in rays if not any(dot(facet, ray) for facet in face)] for face in least)
        points = frozenset(primitive(map(sum, zip(*span))) for span in spans)
        return Polyhedron(points, frozenset(rays + _both_ways(lines)))

    @cached_property
    def _description(self) -> tuple[list[tuple[Ray, bool]], list[Ray]]:
        """The inequalities, each with whether it is strict, and the equalities."""
        from exact.solver.polyhedra import extreme_rays

        limits = _in_order(self.limits)
        lifted = [*((*limit, 0) for limit in limits), *((*point, 1) for point in _in_order(self.points))]
        rays, lines = extreme_rays(len(lifted[0]), lifted)
        faces: dict[frozenset[Ray], tuple[Ray, bool]] = {}
        for *form, slack in sorted(rays, key=lambda ray: ray[-1] < 0):  # a strict form replaces a weak one
            faces[frozenset(limit for limit in limits if not dot(form, limit))] = primitive(form), slack < 0
        faces.pop(self.limits, None)
        excluded = [face for face, (_, strict) in faces.items() if strict]
        needed = [each for face, each in faces.items() if not any(face < other for other in excluded)]
        return [each for each in needed if any(each[0][:-1])], [line[:-1] for line in lines]

    @cached_property
    def inequalities(self) -> list[Inequality]:
        inequalities, equalities = self._description
        return [Inequality(Vector(form), strict) for form, strict in inequalities] + [
            Inequality(Vector(side), False) for side in _both_ways(equalities)
        ]

    def piece(self, space: Space) -> Piece:
        inequalities, equalities = self._description
        related = [(form, ">" if strict else ">=") for form, strict in inequalities] + [(e, "=") for e in equalities]
        return tuple(
            Comparison(space.gamble(form[:-1]), relation, -Vector(form)[space.size]) for form, relation in related
        )

    def includes(self, other: Polyhedron) -> bool:
        return all(
            all(dot(form.numerators, limit) >= 0 for limit in other.limits)
            and (not strict or all(dot(form.numerators, point) for point in other.points))
            for form, strict in self.inequalities
        )

    def __add__(self, other: Polyhedron) -> Polyhedron:
        def sums(first: Iterable[Ray], second: Iterable[Ray]) -> Iterator[Ray]:
            for (*f, s), (*g, t) in product(first, second):
                if s and t:
                    yield primitive([*(x * t + y * s for x, y in zip(f, g)), s * t])

        directions = (limit for limit in self.limits | other.limits if not limit[-1])
        return Polyhedron(
            frozenset(sums(self.points, other.points)), frozenset([*sums(self.limits, other.limits), *directions])
        )

    def scaled(self) -> Polyhedron:
        """All positive multiples of the members."""
        zero = (0,) * (len(next(iter(self.points))) - 1)
        return Polyhedron(self.points, frozenset([(*zero, 1), *(primitive([*limit[:-1], 0]) for limit in self.limits)]))

    def mapped(self, function: Callable[[Ray], Vector]) -> Polyhedron:
        return Polyhedron(
            *(frozenset(primitive(function(ray).numerators) for ray in rays) for rays in (self.points, self.limits))
        )

    def absorbing(self, other: Polyhedron) -> Polyhedron | None:
        """The union with a piece of this one's closure, if the union is one piece."""
        hull = Polyhedron(self.points | other.points, self.limits | other.limits)
        for form, strict in self.inequalities:
            values = {limit: dot(form.numerators, limit) for limit in hull.limits}
            face = frozenset(limit for limit, value in values.items() if not value)
            added = frozenset(point for point in hull.points if strict and not dot(form.numerators, point))
            if any(value < 0 for value in values.values()) or (added and not other.includes(Polyhedron(added, face))):
                return None
        return hull


def irredundant(parts: Iterable[Polyhedron]) -> list[Polyhedron]:
    """The same union, with no empty piece, none inside another, and no generator to spare."""
    kept: list[Polyhedron] = []
    for part in parts:
        if not part.points or any(old.includes(part) for old in kept):
            continue
        part = part.reduced()
        kept = [*(old for old in kept if not part.includes(old)), part]
        require_few(len(kept))
    return kept


def convex_parts(size: int, pieces: Pieces) -> list[Polyhedron]:
    return irredundant(Polyhedron.solving(size, inequalities_of(piece)) for piece in pieces)


def conical_hulls(parts: Iterable[Polyhedron]) -> Iterator[list[Polyhedron]]:
    """The hull of the first piece, of the first two, and so on."""
    hull: list[Polyhedron] = []
    for cone in map(Polyhedron.scaled, parts):
        grown = []
        for old in hull:
            both = (old + cone).reduced()
            whole = both.absorbing(old)
            if whole:
                grown.append(whole.absorbing(cone) or whole)
            else:
                grown += [both.absorbing(cone) or both, old]
        hull = irredundant([*grown, cone])
        yield hull


def complement(size: int, parts: Iterable[Polyhedron]) -> list[Polyhedron]:
    """A gamble is outside when it breaks an inequality of each piece."""
    outside = [Polyhedron.solving(size, [])]
    for part in parts:
        cases = product(outside, part.inequalities)
        outside = irredundant(Polyhedron.solving(size, [*old.inequalities, each.negated()]) for old, each in cases)
    return outside

"""The facets of a credal set, and the equalities that all its members satisfy."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Literal

from exact.core.answers import Evidence
from exact.core.certificates import Certificate, Json
from exact.core.gambles import Gamble
from exact.core.parameters.listings import VectorListing
from exact.core.progress import track
from exact.core.tables import Table, Tabular, label
from exact.errors import LimitError
from exact.models.credal.polytope import Polytope
from exact.models.credal.shapes import Hull, is_plain
from exact.models.credal.vertices import extreme_points, weights_of
from exact.models.desirability.assessments import P, ResolvedAssessment
from exact.models.desirability.frames import Frame
from exact.numbers.rationals import for_users
from exact.numbers.vectors import Sparse, Vector, primitive, quotient, sparse_json
from exact.solver import Infeasible, LinearProgram, Row
from exact.solver.echelon import independent
from exact.solver.polyhedra import extreme_rays

MAX_FACET_OUTCOMES = 2000  # each outcome takes a linear program on all of them


@dataclass(frozen=True, repr=False)
class Constraint(Tabular):
    """The expectation of ``gamble`` is ``>=``, ``<=`` or ``=`` the ``bound``.

    >>> from exact import CredalSet, Space
    >>> [facet, _] = CredalSet(Space("ab"), [["1/3", "2/3"], [1, 0]]).facets()
    >>> print(facet, "|", facet.payoff)
    P({a}) >= 1/3 | [2/3, -1/3]
    """

    gamble: Gamble
    relation: Literal[">=", "<=", "="]
    """How the expectation stands to the bound."""
    bound: Fraction

    @property
    def payoff(self) -> Gamble:
        """The gamble whose expectation is at least 0, or for an equality exactly 0."""
        return self.bound - self.gamble if self.relation == "<=" else self.gamble - self.bound

    @property
    def assessments(self) -> tuple[ResolvedAssessment, ...]:
        """The same constraint, for a ``Model``."""
        lower, upper = map(Frame(self.gamble.space).resolved, P(self.gamble).between(self.bound, self.bound))
        return {">=": (lower,), "<=": (upper,), "=": (lower, upper)}[self.relation]

    def _substituted(self, value_of: Callable[[Fraction], Fraction]) -> Constraint:
        """The same at one value of its parameters, with small whole values again."""
        values = Vector.of(list(map(value_of, self.gamble.vector)))
        scaled = Vector(primitive(values.numerators))
        factor = next((new / old for new, old in zip(scaled, values) if old), 1)
        gamble = self.gamble if self.gamble.vector.is_rational else Gamble(self.gamble.space, scaled)
        return Constraint(gamble, self.relation, for_users(value_of(self.bound) * factor))

    def _table(self) -> Table:
        return Table(f"P({self.gamble}) {self.relation} {label(self.bound)}")


def _constraint(polytope: Polytope, payoff: Vector, support: Collection[int] | None = None) -> Constraint:
    """The plainest way to write an equality, or an inequality for measures with that ``support``.

    Adding a constant or scaling changes nothing, so the gamble gets small whole values and as many zeros as it can.
    """
    entries = {x: entry for x, entry in enumerate(primitive(payoff.numerators)) if support is None or x in support}
    counts = Counter(entries.values())
    shift = max(reversed(counts), key=lambda entry: (counts[entry], type(entry) is int and entry == 0))
    sign = -1 if all(entry <= shift for entry in counts) else 1
    values = dict(zip(entries, primitive(sign * (entry - shift) for entry in entries.values())))
    step = next(quotient(entries[x] - shift, value) for x, value in values.items() if value)
    gamble, bound = polytope.gamble(Vector.from_sparse(values, len(payoff))), for_users(-shift / step)
    if support is None:
        return Constraint(gamble, "=", bound)
    return Constraint(gamble, ">=" if sign > 0 else "<=", bound)


def _strict_member(size: int, zero: Sequence[Vector], positive: Sequence[Vector]) -> Sparse | None:
    """Weights under which the first gambles have expectation zero and the others a positive one."""
    rows = [Row(gamble.numerators, equal=True) for gamble in zero]
    rows += [Row(gamble.numerators, 1) for gamble in (*positive, Vector.constant(1, size))]
    found = LinearProgram(size, rows).feasible_point()
    return None if isinstance(found, Infeasible) else found


class FacetDescription:
    """The facets and equalities of a set that is not empty. One cut out by assessments lists no vertex for them."""

    def __init__(self, polytope: Polytope) -> None:
        if polytope.shape.size > MAX_FACET_OUTCOMES:
            raise LimitError(f"facets and equalities are listed on at most {MAX_FACET_OUTCOMES:,} outcomes")
        polytope.require_members()
        self.polytope, self.shape, self.size = polytope, polytope.shape, polytope.shape.size
        sides, flat = self._from_bets() if is_plain(self.shape) else self._from_points()
        highest = self.shape.minima([-Vector.indicator([x], self.size) for x in range(self.size)]).values
        support = {outcome for outcome, mass in enumerate(highest) if mass}
        equalities, space = [_constraint(polytope, side) for side in flat], polytope.space
        facets = [_constraint(polytope, side, support) for side in sides]
        reason = "the facets and equalities cut out the set, and none of them can be spared"
        self.facets = VectorListing(facets, Evidence(lambda: self.certificate, reason), "Facets", space, flat)
        self.equalities = VectorListing(equalities, Evidence(lambda: self.certificate, reason), "Equalities", space)

    @cached_property
    def _given(self) -> list[Vector]:
        return [*self.shape.payoffs, *(Vector.indicator([x], self.size) for x in range(self.size))]

    @cached_property
    def _points(self) -> list[Vector]:
        return list(self.shape.measures) if isinstance(self.shape, Hull) else extreme_points(self.shape)

    def _from_bets(self) -> tuple[list[Vector], list[Vector]]:
        given = list(dict.fromkeys(self._given))
        room = self.shape.minima([-side for side in given]).values
        level = [side for side, most in zip(given, room) if not most]
        flat = [level[place] for place in independent([side.numerators for side in level])]
        sides = [side for side, most in zip(given, room) if most]
        for place in track(range(len(sides) - 1, -1, -1), "Dropping redundant constraints", len(sides)):
            if _strict_member(self.size, [*flat, sides[place]], sides[:place] + sides[place + 1 :]) is None:
                del sides[place]
        return sides, flat

    def _from_points(self) -> tuple[list[Vector], list[Vector]]:
        rays, lines = extreme_rays(self.size, [point.numerators for point in self._points])
        return [Vector(ray) for ray in reversed(rays) if len(rays) > 1], list(map(Vector, lines))

    def _spanning(self, sides: list[Vector], flat: list[Vector]) -> list[Json]:
        """Each given constraint as a sum of facets, equalities of either sign, and a constant."""
        terms = [*sides, *flat, *(-side for side in flat), Vector.constant(1, self.size)]
        cone = [Vector.of(row) for row in zip(*terms)]
        sums = []
        for given in self._given:
            rows = [Row(row.numerators, entry * row.denominator, equal=True) for row, entry in zip(cone, given)]
            found = LinearProgram(len(terms), rows).feasible_point()
            assert not isinstance(found, Infeasible)
            sums.append(sparse_json(found))
        return sums

    @cached_property
    def certificate(self) -> Certificate:
        sides, flat = ([each.payoff.vector for each in part] for part in (self.facets, self.equalities))
        valid = [*sides, *flat, *(-side for side in flat)]
        least = self.shape.minima(valid).proof
        proof: Json = {"valid": [sparse_json(least(place).stakes) for place in range(len(valid))]}
        if is_plain(self.shape):
            tight = [([side], sides[:place] + sides[place + 1 :]) for place, side in enumerate(sides)]
            members = [_strict_member(self.size, flat + on, off) or {} for on, off in [*tight, ([], sides)]]
            proof["spanning"] = self._spanning(sides, flat)
        else:
            members = [weights_of(self.shape, point) for point in self._points]
        proof["members"] = list(map(sparse_json, members))
        answer = {"facets": [side.to_json() for side in sides], "equalities": [side.to_json() for side in flat]}
        return self.polytope.certificate("credal.facets", {}, answer, proof)

"""Sets of values of several parameters, as answers show them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

from exact.numbers.algebraic import Real, to_flint
from exact.numbers.rational_functions import RationalFunction, from_monomials, from_polynomial
from exact.numbers.rationals import rational, text
from exact.solver.positivity import Condition
from exact.solver.semialgebraic import Polyhedra
from exact.theorems.findings import PieceValue
from exact.theorems.values import agree_where

if TYPE_CHECKING:
    from sympy import Basic, Expr

_MOST_MERGED = 60
_MOST_CURVED = 16
_MOST_PAIRED = 12

Conditions: TypeAlias = list[Condition]
ValuedPieces: TypeAlias = list[tuple[Conditions, PieceValue]]


@dataclass(frozen=True)
class Region:
    """The points at which some conditions hold."""

    conditions: tuple[Condition, ...]

    def holds(self, point: Sequence[Real]) -> bool:
        values = [to_flint(rational(x)) for x in point]
        return all(condition.holds_at(values) for condition in self.conditions)

    def text(self, names: list[str]) -> str:
        parts = dict.fromkeys(self._text(condition, names) for condition in self.conditions)
        return " and ".join(parts) or "the whole range"

    def _text(self, condition: Condition, names: list[str]) -> str:
        """With the positive terms on the left, and the first parameter among them."""
        monomials, _ = condition.polynomial.whole_parts()
        side = 1 if next(c for powers, c in monomials if any(powers)) > 0 else -1
        left = [(powers, side * c) for powers, c in monomials if any(powers) and side * c > 0]
        right = [(powers, -side * c) for powers, c in monomials if not any(powers) or side * c < 0]
        relation = (">" if side > 0 else "<") + ("" if condition.strict else "=")
        is_equation = Condition(-condition.polynomial, False) in self.conditions
        scale = left[0][1] if len(left) == 1 else 1
        first, second = (from_monomials(names, part) / scale for part in (left, right))
        bound = text(second) if isinstance(second, Fraction) else second
        return f"{first} {'=' if is_equation else relation} {bound}"

    def relation(self, symbols: list[Expr]) -> Basic:
        """As a sympy condition."""
        import sympy

        sides = ((polynomial.expression(symbols), strict) for polynomial, strict in self.conditions)
        return sympy.And(*((side > 0 if strict else side >= 0).canonical for side, strict in sides))


def equations(polyhedra: Polyhedra, conditions: Sequence[Condition], where: Sequence[Condition]) -> Conditions:
    """The conditions that hold with equality all over a region."""
    weak = (each for each in conditions if not each.strict)
    return [each for each in weak if polyhedra.is_plainly_empty([*where, each.strengthened()])]


def shown_region(polyhedra: Polyhedra, known: Sequence[Condition], where: Sequence[Condition]) -> Region:
    """A region, without what the known conditions already say."""
    kept = polyhedra.irredundant(known, where)
    opposites = (Condition(-each.polynomial, False) for each in equations(polyhedra, kept, where))
    return Region(tuple(dict.fromkeys([*kept, *opposites])))


def _envelope(polyhedra: Polyhedra, group: list[Conditions]) -> Conditions:
    """The conditions of any of the regions that hold on all of them."""
    conditions = (each for where in group for each in where)
    offered = dict.fromkeys(form for each in conditions for form in (each, each.weakened()))
    return [each for each in offered if all(polyhedra.holds_on(where, each) for where in group)]


def with_shared_values(polyhedra: Polyhedra, pieces: ValuedPieces) -> ValuedPieces:
    """The pieces, each with the first formula that gives its value. Those of the highest dimension offer first."""
    levels = [polyhedra.implicit_equations(where) for where, _ in pieces]
    offered: list[PieceValue] = []
    values = {}
    for place in sorted(range(len(pieces)), key=lambda place: len(levels[place])):
        own, level = pieces[place][1], [each.polynomial for each in levels[place]]
        values[place] = next((other for other in offered if agree_where(other, own, level)), own)
        offered += [own] if values[place] is own else []
    shared = [each.polynomial for each in levels[0] if all(each in level for level in levels)] if pieces else []
    short = {id(value): _shortest(value, shared) for value in offered}
    return [(where, short[id(values[place])]) for place, (where, _) in enumerate(pieces)]


def _shortest(value: PieceValue, equations: Sequence[RationalFunction]) -> PieceValue:
    """A polynomial with few terms that has the same value wherever some affine functions are zero."""
    while isinstance(value, RationalFunction) and value.bottom is None:
        own = value.top.to_dict()
        others = (
            value.top - equation.top * own[powers] / coefficient
            for equation in equations
            for powers, coefficient in equation.top.terms()
            if powers in own
        )
        if len(best := min(others, key=len, default=value.top)) >= len(value.top):
            break
        value = from_polynomial(best)
    return value


def merged_regions(polyhedra: Polyhedra, pieces: ValuedPieces) -> list[tuple[Region, PieceValue]]:
    """Disjoint pieces with their values. Those with one value are joined if they make up a region."""
    is_curved = any(condition.degree > 1 for where, _ in pieces for condition in where)
    if len(pieces) > (_MOST_CURVED if is_curved else _MOST_MERGED):
        common = set.intersection(*(set(where) for where, _ in pieces))
        return [(Region(tuple(each for each in where if each not in common)), value) for where, value in pieces]
    groups: dict[tuple[bool, PieceValue], list[Conditions]] = {}
    for where, value in with_shared_values(polyhedra, pieces):
        groups.setdefault((isinstance(value, bool), value), []).append(where)
    everywhere = [where for where, _ in pieces]
    outer, found = _envelope(polyhedra, everywhere), []
    for (_, value), group in groups.items():
        found += [(shown_region(polyhedra, outer, where), value) for where in _joined(polyhedra, group, everywhere)]
    return found


def _are_apart(polyhedra: Polyhedra, first: Conditions, second: Conditions) -> bool:
    return any(each.negated() in second for each in first) or polyhedra.is_plainly_empty(first + second)


def _joined(polyhedra: Polyhedra, group: list[Conditions], everywhere: list[Conditions]) -> list[Conditions]:
    """Few disjoint regions that make up a group of pieces: one if that will do, or else what joining pairs leaves."""

    def hull(members: list[Conditions]) -> Conditions | None:
        conditions = _envelope(polyhedra, members)
        others = (where for where in everywhere if where not in members)
        return conditions if all(map(partial(_are_apart, polyhedra, conditions), others)) else None

    if len(group) > 1 and (whole := hull(group)) is not None:
        return [whole]
    if len(group) > _MOST_PAIRED:
        return group
    clusters: list[tuple[list[Conditions], Conditions]] = []
    waiting = [([where], where) for where in group]
    while waiting:
        members, region = waiting.pop()
        unions = ((cluster, hull(members + cluster[0])) for cluster in clusters)
        cluster, union = next(((cluster, union) for cluster, union in unions if union is not None), (None, None))
        if cluster is None or union is None:
            clusters.append((members, region))
        else:
            clusters.remove(cluster)
            waiting.append((members + cluster[0], union))
    return [region for _, region in clusters]

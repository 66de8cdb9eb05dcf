"""Several parameters: cutting their space into the polyhedra on which one proof holds."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import islice
from math import ceil, floor
from typing import Any, NamedTuple

from exact.core.certificates import Json
from exact.core.progress import track
from exact.numbers.algebraic import simplest_between, sum_text
from exact.numbers.rational_functions import Point
from exact.numbers.rationals import text
from exact.theorems.inequalities import Condition, Lemma, Polyhedra, from_products
from exact.theorems.intervals import Cell, Piece
from exact.theorems.problems import OUTSIDE, UNDECIDED, Finding, Problem
from exact.theorems.squares import completed_squares, from_middles
from exact.theorems.values import agree_where

MAX_CELLS = 20_000
SAMPLES = 200
_MOST_MERGED = 60
_MOST_SQUARES = 4


class Polyhedron(NamedTuple):
    """The points at which each ``factors . x + constant`` is nonnegative, or positive if it is ``strict``."""

    forms: tuple[tuple[list[int], int, bool], ...]

    def holds(self, point: Sequence[Any]) -> bool:
        values = ((sum(c * x for c, x in zip(a, point)) + b, strict) for a, b, strict in self.forms)
        return all(value > 0 if strict else value >= 0 for value, strict in values)

    def text(self, names: list[str]) -> str:
        parts = []
        for a, b, strict in self.forms:
            is_level = ([-c for c in a], -b, False) in self.forms
            side = 1 if next(filter(None, a)) > 0 else -1
            relation = "=" if is_level else (">" if side > 0 else "<") + "=" * (not strict)
            parts.append(f"{sum_text([(side * c, name) for c, name in zip(a, names)])} {relation} {text(-side * b)}")
        return " and ".join(dict.fromkeys(parts)) or "the whole range"

    def relation(self, symbols: list[Any]) -> Any:
        """As a sympy condition."""
        import sympy

        sums = ((sum(c * x for c, x in zip(a, symbols)), -b, strict) for a, b, strict in self.forms)
        return sympy.And(*(total > bound if strict else total >= bound for total, bound, strict in sums))


class Regions:
    """``pieces`` cover the space, unless there is an ``obstacle``. Where one is unproved, only its sample is known."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.names, self.obstacle = problem, problem.names, ""
        self.polyhedra = Polyhedra(problem.names)
        self._steps: list[Json] = []
        self._unproved: list[list[Condition]] = []
        self._pending: list[list[Condition]] = [[]]
        self.pieces = list(track(islice(self._sweep(), MAX_CELLS), "Covering the range"))
        if self._pending:
            self.obstacle = f"the range needs more than {MAX_CELLS:,} pieces"
            self._unproved += [region for region in self._pending if not self.polyhedra.contradiction(region)]

    def _sweep(self) -> Iterator[Piece]:
        while self._pending:
            region = self._pending.pop()
            if weights := self.polyhedra.contradiction(region):
                self._steps.append({"empty": [[text(weight), place] for place, weight in weights.items()]})
                continue
            finding = self.problem.solved_at(self.polyhedra.generic(region))
            goals = (
                {}
                if finding.outcome is UNDECIDED
                else {goal: _factors(goal, finding.point) for goal in _goals(finding)}
            )
            parts = list(dict.fromkeys(part for factors in goals.values() for part in factors))
            cuts = self._irredundant(region, [part for part in parts if part.degree == 1])
            for more in self._further_cuts(region + cuts, parts, finding.point):
                if (lemmas := self._lemmas(region + cuts + more, parts, goals)) is not None:
                    cuts += more
                    break
            self._pending += [[*region, *cuts[:place], cut.negated()] for place, cut in enumerate(cuts)]
            if lemmas is None or finding.outcome is UNDECIDED:
                self.obstacle = finding.obstacle or "the pieces are not polyhedra, and no short proof was found"
                self._unproved.append(region + cuts)
                finding = replace(finding, outcome=UNDECIDED, parts=())
            written = [[str(cut.polynomial.code), cut.strict] for cut in cuts]
            self._steps.append({"cuts": written, "lemmas": lemmas})
            yield Piece(region + cuts, finding)

    def _further_cuts(self, cell: list[Condition], parts: list[Condition], point: Point) -> Iterator[list[Condition]]:
        """None at first, and then those that supply squares for the parts that are not affine."""
        yield []
        curved = [part.polynomial.top for part in parts if part.degree > 1]
        middles = list(map(self.problem.parameters.middle, self.names))
        for forms in (completed_squares, partial(from_middles, middles=middles)):
            found = (form for polynomial in curved for form in forms(polynomial))
            sides = dict.fromkeys(Condition.of(form if point.sign(form) >= 0 else -form) for form in found)
            cuts = [side for side in sides if not self.polyhedra.contradiction([*cell, side.negated()])]
            if 0 < len(cuts) <= _MOST_SQUARES:
                yield cuts

    def _irredundant(self, region: list[Condition], wanted: list[Condition]) -> list[Condition]:
        kept = [each for each in wanted if each not in region and each.strengthened() not in region]
        for each in kept[::-1]:
            others = [other for other in kept if other != each]
            if self.polyhedra.contradiction([*region, *others, each.negated()]):
                kept = others
        return kept

    def _lemmas(
        self, known: list[Condition], parts: list[Condition], goals: dict[Condition, Any]
    ) -> list[Lemma] | None:
        """Each factor from the conditions of the cell, and then each goal from its factors."""
        places = {each.weakened(): place for place, each in enumerate(known)}
        places |= {each: place for place, each in enumerate(known) if each.strict}
        lemmas: list[Lemma] = []
        facets: dict[int, Condition] = {}
        for part in (part for part in parts if part not in places):
            if part.degree > 1:
                facets = facets or {known.index(each): each for each in self._irredundant([], known)}
            lemma = self.polyhedra.implied(known, part) if part.degree == 1 else from_products(facets, part)
            if lemma is None:
                return None
            places[part] = len(known) + len(lemmas)
            lemmas.append(lemma)
        return lemmas + [[["1", *(places[part] for part in factors)]] for factors in goals.values() if factors[1:]]

    def to_json(self) -> Any:
        return self._steps

    def candidates(self, is_wanted: Callable[[Any], bool]) -> list[tuple[Any, ...]]:
        """A simple point in each piece that has a wanted outcome, or else one that trials find in the unproved ones."""
        wanted = [where for where, finding in self.pieces if is_wanted(finding.outcome)]
        if wanted or not self._unproved:
            return [self.polyhedra.chosen(where, lambda left: left.simplest()[0]) for where in wanted[:_MOST_MERGED]]
        if is_wanted(
            self.problem.searched_at(middle := tuple(map(self.problem.parameters.middle, self.names))).outcome
        ):
            return [self._rounded(list(middle), is_wanted)]
        for trial in track(range(SAMPLES), "Searching for a value", SAMPLES):
            turn = trial // len(self._unproved)
            depth = min(turn, 2) + turn // 10 * (turn % 2)  # the simplest point first, and simple ones half the time
            region = self._unproved[trial % len(self._unproved)]
            point = self.polyhedra.chosen(region, lambda left: self._some_value(left, depth))  # noqa: B023
            if is_wanted(self.problem.searched_at(point).outcome):
                return [self._rounded(list(point), is_wanted)]
        return []

    def _rounded(self, point: list[Fraction], is_wanted: Callable[[Any], bool]) -> tuple[Fraction, ...]:
        """The point with each value in turn made as simple as the wanted outcome allows."""
        for place, value in [*enumerate(point)] * 2:
            near = (
                Fraction(way(value * d), d) for d in range(1, min(point[place].denominator, 9)) for way in (floor, ceil)
            )
            tries = ([*point[:place], other, *point[place + 1 :]] for other in near)
            point = next((each for each in tries if is_wanted(self.problem.searched_at(each).outcome)), point)
        return tuple(point)

    def _some_value(self, left: Cell, depth: int) -> Any:
        """An end of the interval, or the simplest number in a random part of it."""
        random = self.polyhedra.random
        ends = [end for end, closed in ((left.low, left.low_closed), (left.high, left.high_closed)) if closed]
        if ends and depth and random.random() < 0.5:
            return random.choice(ends)
        for _ in range(0 if left.is_point else random.randint(0, depth)):
            middle = simplest_between(left.low, left.high)
            below = Cell(left.low, middle, left.low_closed, high_closed=False)
            above = Cell(middle, left.high, False, left.high_closed)
            left = random.choice([below, above])
        return left.simplest()[0]

    def merged(self, value_of: Callable[[Finding], Any]) -> list[tuple[Polyhedron, Any]]:
        """The pieces in the range with their values. Those with one value are joined if they make up a polyhedron."""
        inside = [piece for piece in self.pieces if piece.finding.outcome is not OUTSIDE]
        values = [value_of(finding) for _, finding in inside]
        everywhere = [where for where, _ in inside]
        if len(inside) > _MOST_MERGED:
            return [(self._polyhedron(where), value) for where, value in zip(everywhere, values)]
        levels = [[level.polynomial for level in self._level(where, where)] for where in everywhere]
        solid = list(dict.fromkeys(value for value, level in zip(values, levels) if not level))
        groups: dict[Any, list[list[Condition]]] = {}
        for where, own, level in zip(everywhere, values, levels):
            value = next((other for other in solid if agree_where(other, own, level)), own)
            groups.setdefault((type(value), value), []).append(where)
        outer, found = self._envelope(everywhere), []
        for (_, value), group in groups.items():
            hull = self._envelope(group)
            is_exact = all(where in group or self.polyhedra.contradiction(hull + where) for where in everywhere)
            found += [(self._shown(outer, where), value) for where in ([hull] if is_exact else group)]
        return found

    def text(self, where: list[Condition]) -> str:
        return self._shown([], where).text(self.names)

    def _envelope(self, group: list[list[Condition]]) -> list[Condition]:
        """The conditions of any of the regions that hold on all of them."""
        each = dict.fromkeys(Condition(key, s) for where in group for key, strict in where for s in {strict, False})
        return [
            c for c in each if all(c in where or self.polyhedra.contradiction([*where, c.negated()]) for where in group)
        ]

    def _shown(self, outer: list[Condition], where: list[Condition]) -> Polyhedron:
        kept = self._irredundant(outer, list(dict.fromkeys(where)))
        return self._polyhedron(kept + [Condition(-c.polynomial, False) for c in self._level(kept, where)])

    def _level(self, conditions: list[Condition], where: list[Condition]) -> list[Condition]:
        """The conditions that hold with equality all over a region."""
        return [c for c in conditions if not c.strict and self.polyhedra.contradiction([*where, c.strengthened()])]

    def _polyhedron(self, conditions: list[Condition]) -> Polyhedron:
        system = map(self.polyhedra.inequality, dict.fromkeys(conditions))
        return Polyhedron(tuple((list(form.numerators[:-1]), form.numerators[-1], strict) for form, strict in system))


def _goals(finding: Finding) -> Iterator[Condition]:
    """Conditions that hold at the sample, and give each polynomial a sign that the proof allows."""
    for polynomial, allowed in finding.needed:
        sign = finding.point.sign(polynomial.top)
        for side in [sign] if sign else [side for side in (1, -1) if -side not in allowed]:
            yield Condition.of(side * polynomial.top, 0 not in allowed)


def _factors(goal: Condition, point: Point) -> list[Condition]:
    """Irreducible conditions that hold at the point, and whose product is the goal."""
    if goal.degree == 1:
        return [goal]
    content, powers = goal.polynomial.top.factor()
    factors = [factor for factor, power in powers for _ in range(power)]
    signs = list(map(point.sign, factors))
    flipped = [sign < 0 for sign in signs]
    if (content < 0) != sum(flipped) % 2:  # then a factor vanishes at the point, and may take either sign
        flipped[signs.index(0)] = True
    return [Condition.of(-factor if flip else factor, goal.strict) for factor, flip in zip(factors, flipped)]

"""Systems of strict and weak polynomial inequalities: a point of an affine one, or a proof from its parts."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations_with_replacement
from math import comb
from random import Random
from typing import Any, NamedTuple, TypeAlias

from exact.checker.kernel.rational_functions import MASK, Key, times
from exact.numbers.rationals import text
from exact.solver import Infeasible, LinearProgram, Optimal, Row
from exact.theorems.intervals import Cell
from exact.theorems.points import Workspace

MAX_PRODUCTS = 3000

Lemma: TypeAlias = list[list[Any]]  # each entry is a weight, then the positions of the conditions that it multiplies


class Condition(NamedTuple):
    """The polynomial is nonnegative, or positive if the condition is strict."""

    key: Key
    strict: bool

    @property
    def degree(self) -> int:
        return max(monomial & MASK for monomial, _ in self.key)

    def negated(self) -> Condition:
        return Condition(opposite(self.key), not self.strict)


def opposite(key: Key) -> Key:
    return tuple((monomial, -c) for monomial, c in key)


class Polyhedra:
    """Affine conditions on the parameters of a field."""

    def __init__(self, field: Workspace) -> None:
        self.size = len(field.names)
        self.monomials = [field.monomial(name, 1) for name in field.names]
        self.random = Random(0)

    def form(self, condition: Condition) -> tuple[list[int], int]:
        terms = dict(condition.key)
        return [terms.get(monomial, 0) for monomial in self.monomials], terms.get(0, 0)

    def _rows(self, conditions: Sequence[Condition], margins: Sequence[bool]) -> list[Row]:
        """Over the positive and negative parts of the parameters, and a margin of at most 1."""
        forms = map(self.form, conditions)
        rows = [Row([*a, *(-c for c in a), -int(margin)], -b) for (a, b), margin in zip(forms, margins)]
        return [*rows, Row([0] * (2 * self.size) + [-1], -1)]

    def _point(self, found: Optimal) -> list[Fraction]:
        return [Fraction(found.point.get(i, 0) - found.point.get(i + self.size, 0)) for i in range(self.size)]

    def _widest(self, conditions: Sequence[Condition], margins: Sequence[bool]) -> Optimal | dict[int, Fraction]:
        """A point with a margin where one is asked, or else weights under which the conditions leave none."""
        found = LinearProgram(2 * self.size + 1, self._rows(conditions, margins)).minimise([0] * (2 * self.size) + [-1])
        if isinstance(found, Optimal) and found.value < 0:
            return found
        assert isinstance(found, Optimal | Infeasible)
        return {row: y for row, y in found.multipliers.items() if row < len(conditions)}

    def contradiction(self, conditions: Sequence[Condition]) -> dict[int, Fraction] | None:
        """Weights under which the conditions add up to something false, if they have no common point."""
        found = self._widest(conditions, [condition.strict for condition in conditions])
        return None if isinstance(found, Optimal) else found

    def implied(self, conditions: Sequence[Condition], goal: Condition) -> Lemma | None:
        """The goal as a sum of the conditions, which have a common point, and a constant."""
        system = [*conditions, goal.negated()]
        if (weights := self.contradiction(system)) is None:
            return None
        spare = -sum(weight * self.form(system[place])[1] for place, weight in weights.items())
        lemma: Lemma = [[text(weight), place] for place, weight in weights.items() if place < len(conditions)]
        return lemma + [[text(spare)]] * (spare > 0)

    def generic(self, conditions: Sequence[Condition]) -> list[Fraction]:
        """An unremarkable point in the relative interior of a region that is not empty."""
        loose = [True] * len(conditions)
        while not isinstance(found := self._widest(conditions, loose), Optimal):
            loose = [is_loose and place not in found for place, is_loose in enumerate(loose)]
        forms = [self.form(condition)[0] for condition in conditions]
        direction = self._direction([form for form, is_loose in zip(forms, loose) if not is_loose])
        slope = max((abs(sum(map(int.__mul__, form, direction))) for form in forms), default=0)
        step = -found.value / (2 * slope + 1009)
        return [x + step * d for x, d in zip(self._point(found), direction)]

    def _direction(self, level: list[list[int]]) -> list[int]:
        """A random direction along which the forms stay constant."""
        shares = [self.random.randint(1, 500) for _ in range(self.size)]
        if not level:
            return shares
        from flint import fmpz_mat

        basis = fmpz_mat(level).nullspace()[0].tolist()
        return [sum(int(entry) * share for entry, share in zip(line, shares)) for line in basis]

    def chosen(self, conditions: Sequence[Condition], choose: Callable[[Cell], Any]) -> tuple[Fraction, ...]:
        """A point of a region that is not empty: each value in turn, from the interval that is left to it."""
        system, point = list(conditions), []
        for place, monomial in enumerate(self.monomials):
            program, ends = LinearProgram(2 * self.size + 1, self._rows(system, [False] * len(system))), []
            for side in (1, -1):
                cost = [side * ((i == place) - (i == place + self.size)) for i in range(2 * self.size + 1)]
                found = program.minimise(cost)
                ends.append(side * found.value if isinstance(found, Optimal) else None)
            closed = (end is not None and not self.contradiction(system + _fixed(monomial, end)) for end in ends)
            point.append(value := choose(Cell(ends[0], ends[1], *closed)))
            system += _fixed(monomial, value)
        return tuple(point)


def _fixed(monomial: int, value: Fraction) -> list[Condition]:
    key = ((0, -value.numerator), (monomial, value.denominator))
    return [Condition(key, False), Condition(opposite(key), False)]


def from_products(conditions: dict[int, Condition], goal: Condition) -> Lemma | None:
    """The goal as a positive combination of products of the conditions (Handelman), if a short one exists."""
    degree = goal.degree + (comb(len(conditions) + goal.degree + 1, len(conditions)) <= MAX_PRODUCTS)
    if comb(len(conditions) + degree, degree) > MAX_PRODUCTS:
        return None
    choices = [choice for size in range(degree + 1) for choice in combinations_with_replacement(conditions, size)]
    products = [reduce(times, (dict(conditions[place].key) for place in choice), {0: 1}) for choice in choices]
    wanted = dict(goal.key)
    rows = [  # the goal is scaled by 1 plus the last variable
        Row(
            [*(product.get(monomial, 0) for product in products), -wanted.get(monomial, 0)],
            wanted.get(monomial, 0),
            True,
        )
        for monomial in sorted(set(wanted).union(*products))
    ]
    if goal.strict:
        rows.append(Row([*(int(all(conditions[place].strict for place in choice)) for choice in choices), 0], 1))
    found = LinearProgram(len(choices) + 1, rows).feasible_point()
    if isinstance(found, Infeasible):
        return None
    return [[text(weight), *choices[column]] for column, weight in found.items() if column < len(choices)]

"""Strict and weak polynomial inequalities in parameters: a point of an affine system, or a proof from its parts."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement
from math import comb, gcd, lcm, prod
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from exact.numbers.rational_functions import RationalFunction, ring_of
from exact.numbers.rationals import text
from exact.numbers.vectors import Sparse, Vector, dot
from exact.solver import Infeasible, LinearProgram, Row
from exact.solver.inequalities import Inequality, equation, infimum, relative_interior, solve_affine
from exact.theorems.intervals import Cell

if TYPE_CHECKING:
    from flint import fmpq_mpoly

MAX_PRODUCTS = 3000

Lemma: TypeAlias = list[list[Any]]  # each entry is a weight, then the positions of the conditions that it multiplies


class Condition(NamedTuple):
    """The polynomial is nonnegative, or positive if the condition is strict. Its coefficients are coprime integers."""

    polynomial: RationalFunction
    strict: bool

    @staticmethod
    def of(polynomial: fmpq_mpoly, strict: bool = False) -> Condition:
        """From any polynomial that is not constant."""
        coefficients = polynomial.coeffs()
        scale = lcm(*(int(c.denominator) for c in coefficients))
        common = gcd(*(int(c.numerator) for c in coefficients))
        return Condition(RationalFunction(polynomial * scale / common), strict)

    @property
    def degree(self) -> int:
        return int(self.polynomial.top.total_degree())

    def negated(self) -> Condition:
        return Condition(-self.polynomial, not self.strict)

    def weakened(self) -> Condition:
        return Condition(self.polynomial, False)

    def strengthened(self) -> Condition:
        return Condition(self.polynomial, True)


class Polyhedra:
    """Affine conditions on some parameters."""

    def __init__(self, names: Sequence[str]) -> None:
        self.size, self.ring, self.random = len(names), ring_of(tuple(names)), Random(0)
        self._forms: dict[Condition, Inequality] = {}

    def inequality(self, condition: Condition) -> Inequality:
        """The factors of the parameters, and then the constant."""
        if condition not in self._forms:
            entries = [0] * (self.size + 1)
            for powers, coefficient in condition.polynomial.top.terms():
                entries[(*powers, 1).index(1)] = int(coefficient)
            self._forms[condition] = Inequality(Vector(entries), condition.strict)
        return self._forms[condition]

    def contradiction(self, conditions: Sequence[Condition]) -> Sparse | None:
        """Weights under which the conditions add up to something false, if they have no common point."""
        found = solve_affine(self.size, list(map(self.inequality, conditions)))
        return None if isinstance(found, Vector) else found

    def implied(self, conditions: Sequence[Condition], goal: Condition) -> Lemma | None:
        """The goal as a sum of the conditions, which have a common point, and a constant."""
        system = [*conditions, goal.negated()]
        if (weights := self.contradiction(system)) is None:
            return None
        spare = -sum(weight * self.inequality(system[place]).form[-1] for place, weight in weights.items())
        lemma: Lemma = [[text(weight), place] for place, weight in weights.items() if place < len(conditions)]
        return [*lemma, [text(spare)]] if spare else lemma

    def generic(self, conditions: Sequence[Condition]) -> list[Fraction]:
        """An unremarkable point in the relative interior of a region that is not empty."""
        system = list(map(self.inequality, conditions))
        inner, level = relative_interior(self.size, system)
        direction = self._direction([list(system[place].form.numerators[:-1]) for place in level])
        homogeneous, step = Vector.of([*inner, Fraction(1)]), Fraction(1, 1009)
        for form, _ in system:
            if (slope := dot(form.numerators, direction)) < 0:
                step = min(step, form.dot(homogeneous) / (1009 - 2 * slope))
        return [x + step * d for x, d in zip(inner, direction)]

    def _direction(self, level: list[list[int]]) -> list[int]:
        """A random direction along which the forms stay constant."""
        shares = [self.random.randint(1, 500) for _ in range(self.size)]
        if not level:
            return shares
        from flint import fmpz_mat

        basis = fmpz_mat(level).nullspace()[0].tolist()
        return [dot(map(int, line), shares) for line in basis]

    def chosen(self, conditions: Sequence[Condition], choose: Callable[[Cell], Any]) -> tuple[Fraction, ...]:
        """A point of a region that is not empty: each value in turn, from the interval that is left to it."""
        system, point = list(map(self.inequality, conditions)), []
        for place in range(self.size):
            unit = Vector.indicator([place], self.size)
            low, high = infimum(system, unit), infimum(system, -unit)
            ends = [low, None if high is None else -high]
            closed = (end is not None and self._allows(system, place, end) for end in ends)
            point.append(value := choose(Cell(ends[0], ends[1], *closed)))
            system += self._fixed(place, value)
        return tuple(point)

    def _fixed(self, place: int, value: Fraction) -> list[Inequality]:
        return equation(Vector.from_sparse({place: 1, self.size: -value}, self.size + 1))

    def _allows(self, system: list[Inequality], place: int, value: Fraction) -> bool:
        return isinstance(solve_affine(self.size, system + self._fixed(place, value)), Vector)


def from_products(conditions: dict[int, Condition], goal: Condition) -> Lemma | None:
    """The goal as a positive combination of products of the conditions (Handelman), if a short one exists."""
    degree = goal.degree + (comb(len(conditions) + goal.degree + 1, len(conditions)) <= MAX_PRODUCTS)
    if comb(len(conditions) + degree, degree) > MAX_PRODUCTS:
        return None
    choices = [choice for size in range(degree + 1) for choice in combinations_with_replacement(conditions, size)]
    one = goal.polynomial.divisor
    products = [prod((conditions[place].polynomial.top for place in choice), start=one).to_dict() for choice in choices]
    wanted = goal.polynomial.top.to_dict()
    rows = []
    for monomial in sorted(set(wanted).union(*products)):  # the goal is scaled by 1 plus the last variable
        own = int(wanted.get(monomial, 0))
        rows.append(Row([*(int(product.get(monomial, 0)) for product in products), -own], own, True))
    if goal.strict:
        rows.append(Row([*(int(all(conditions[place].strict for place in choice)) for choice in choices), 0], 1))
    found = LinearProgram(len(choices) + 1, rows).feasible_point()
    if isinstance(found, Infeasible):
        return None
    return [[text(weight), *choices[column]] for column, weight in found.items() if column < len(choices)]

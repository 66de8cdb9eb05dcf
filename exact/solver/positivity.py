"""Proofs that some polynomial inequalities have no common solution.

A product of the inequalities, times a square, is nonnegative at each solution. It is positive if all its factors
are strict and it has no square. So if a positive combination of such terms is the zero polynomial, and one of them is
positive, there is no solution. The empty product is 1. Up to a given degree, and with given squares, finding such a
combination is a linear program (Handelman; Krivine and Stengle's Positivstellensatz).

To prove an inequality from others, refute its negation together with them.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, islice, product
from math import comb, prod
from random import Random
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from exact.numbers.algebraic import primitive_scale, to_flint
from exact.numbers.rational_functions import RationalFunction, from_polynomial
from exact.numbers.rationals import text
from exact.solver.problem import Infeasible, Row
from exact.solver.program import LinearProgram

if TYPE_CHECKING:
    from flint import fmpq, fmpq_mpoly

MAX_COLUMNS = 4000
MAX_ENTRIES = 1_000_000  # monomials times columns
_WITHOUT_FLOATS = 400  # entries, up to which a program is solved without loading the float solver
_EXACTLY = 100_000
ROUNDS = 10  # of new squares, at each degree
GRID_POINTS = 1500
_SIMPLE = "0 1 1/2 -1 2 1/3 2/3 1/4 3/4 3 -2 -1/2 3/2 1/5 2/5 3/5 4/5 4 1/6 5/6 1/10 9/10"
_SIMPLE += " 5 -3 6 8 10 -10 20 50 100 1/100 99/100"
SIMPLE = tuple(map(Fraction, _SIMPLE.split()))


Prices: TypeAlias = dict[tuple[int, ...], float]  # of each monomial, under which no column so far is positive


class Condition(NamedTuple):
    """The polynomial is nonnegative, or positive if the condition is strict. Its coefficients are coprime integers."""

    polynomial: RationalFunction
    strict: bool

    @staticmethod
    def of(polynomial: fmpq_mpoly, strict: bool = False) -> Condition:
        """From a positive multiple of the polynomial, which is not constant."""
        return Condition(RationalFunction(_primitive(polynomial)), strict)

    @property
    def degree(self) -> int:
        return int(self.polynomial.top.total_degree())

    def holds_at(self, values: Sequence[fmpq]) -> bool:
        value = self.polynomial.top(*values)
        return value > 0 if self.strict else value >= 0

    def negated(self) -> Condition:
        return Condition(-self.polynomial, not self.strict)

    def weakened(self) -> Condition:
        return Condition(self.polynomial, False)

    def strengthened(self) -> Condition:
        return Condition(self.polynomial, True)


class Product(NamedTuple):
    """A positive ``weight``, times the conditions at some positions, times the square of ``root`` if there is one."""

    weight: Fraction
    factors: tuple[int, ...]
    root: RationalFunction | None = None

    def to_json(self) -> list[str | int]:
        """As the checker's rule in ``kernel/products.py`` reads it."""
        square = [] if self.root is None else [{"square": str(self.root.code)}]
        return [text(self.weight), *self.factors, *square]  # type: ignore[list-item]


def _primitive(polynomial: fmpq_mpoly) -> fmpq_mpoly:
    return polynomial * primitive_scale(polynomial.coeffs())


def _used(conditions: Iterable[Condition]) -> list[int]:
    """The positions of the variables that occur."""
    degrees = zip(*(condition.polynomial.top.degrees() for condition in conditions))
    return [place for place, powers in enumerate(degrees) if any(powers)]


def simple_points(conditions: Sequence[Condition]) -> Iterator[tuple[fmpq, ...]]:
    """The solutions on a grid of simple numbers. A variable that does not occur is 0."""
    size, used = conditions[0].polynomial.top.context().nvars(), _used(conditions)
    width = max(3, int(GRID_POINTS ** (1 / len(used))))
    axes = [[to_flint(0)] for _ in range(size)]
    for place in used:
        own = [condition for condition in conditions if _used([condition]) == [place]]
        allowed = (x for x in map(to_flint, SIMPLE) if all(condition.holds_at([x] * size) for condition in own))
        axes[place] = list(islice(allowed, width))
    points: Iterable[tuple[fmpq, ...]] = product(*axes)
    if prod(map(len, axes)) > 2 * GRID_POINTS:
        random = Random(0)
        points = (tuple(map(random.choice, axes)) for _ in range(GRID_POINTS))
    hardest_first = conditions[::-1]
    return (point for point in points if all(condition.holds_at(point) for condition in hardest_first))


def _completed_squares(polynomial: fmpq_mpoly) -> Iterator[fmpq_mpoly]:
    """The forms that completing the square gives, one variable after another, if the polynomial is quadratic."""
    for place in range(polynomial.context().nvars() if polynomial.total_degree() == 2 else 0):
        slope = polynomial.derivative(place)
        if (curvature := slope.derivative(place).leading_coefficient()) > 0:
            yield _primitive(slope)
            polynomial -= slope**2 / (2 * curvature)


class _Column(NamedTuple):
    """A product of conditions, times a square, or else one side of an equation times a monomial of any sign."""

    polynomial: fmpq_mpoly
    factors: tuple[int, ...]
    root: fmpq_mpoly | None = None
    multiplier: fmpq_mpoly | None = None


class _CombinationSearch:
    """The combinations up to one degree."""

    def __init__(self, conditions: Sequence[Condition], degree: int) -> None:
        self.conditions, self.degree, self.used = conditions, degree, _used(conditions)
        self.ring = conditions[0].polynomial.top.context()
        weak = {each.polynomial.key: place for place, each in enumerate(conditions) if not each.strict}
        opposites = {place: weak.get((-conditions[place].polynomial).key) for place in weak.values()}
        self.equations = {place: other for place, other in opposites.items() if other is not None}
        self.products = list(islice(self._products(), MAX_COLUMNS + 1))
        self.monomial_count = comb(len(self.used) + degree, degree)

    def _products(self) -> Iterator[_Column]:
        places = [place for place in range(len(self.conditions)) if place not in self.equations]
        found = [_Column(self.ring.constant(1), ())]
        for column in found:
            yield column
            room = self.degree - column.polynomial.total_degree()
            for place in places:
                if place >= max(column.factors, default=0) and self.conditions[place].degree <= room:
                    polynomial = column.polynomial * self.conditions[place].polynomial.top
                    found.append(_Column(polynomial, (*column.factors, place)))

    def _monomials(self, degree: int) -> list[fmpq_mpoly]:
        variables, one = [self.ring.gen(place) for place in self.used], self.ring.constant(1)
        choices = (each for size in range(degree + 1) for each in combinations_with_replacement(variables, size))
        return [prod(choice, start=one) for choice in choices]

    def fits(self, columns: int) -> bool:
        return columns <= MAX_COLUMNS and columns * self.monomial_count <= MAX_ENTRIES

    def plain_columns(self) -> list[_Column]:
        multiples = [
            _Column(sign * monomial * self.conditions[place].polynomial.top, (place,), None, sign * monomial)
            for place, other in self.equations.items()
            if place < other
            for monomial in self._monomials(self.degree - self.conditions[place].degree)
            for sign in (1, -1)
        ]
        return self.products + multiples

    def solve(self, columns: Sequence[_Column], *, priced: bool = False) -> list[Product] | Prices:
        """A combination, or else perhaps prices. Floats pick the few columns on which it is solved exactly."""
        by_monomial: dict[tuple[int, ...], list[int]] = defaultdict(lambda: [0] * len(columns))
        for place, column in enumerate(columns):
            for powers, coefficient in column.polynomial.terms():
                by_monomial[powers][place] = int(coefficient)
        lines = [*by_monomial.values(), list(map(self._is_positive, columns))]
        used: Sequence[int] | None = range(len(columns))
        prices: list[float] = []
        fits_floats = all(max(map(abs, line)).bit_length() < 500 for line in lines)
        if fits_floats and (priced or len(columns) * len(lines) > _WITHOUT_FLOATS):
            from exact.solver.highs import nearest_combination

            used, prices = nearest_combination(lines)
        if used and len(used) * len(lines) <= _EXACTLY:
            rows = [Row([line[place] for place in used], int(line is lines[-1]), True) for line in lines]
            found = LinearProgram(
                len(used), [row for row in rows if row.bound or any(row.coefficients)]
            ).feasible_point()
            if not isinstance(found, Infeasible):
                return [term for place, weight in found.items() for term in self._terms(columns[used[place]], weight)]
        return dict(zip(by_monomial, prices))

    def _is_positive(self, column: _Column) -> int:
        return int(column.root is None and all(self.conditions[place].strict for place in column.factors))

    def _terms(self, column: _Column, weight: Fraction) -> Iterator[Product]:
        """For an equation ``p = 0``, any multiple ``4 q p`` is ``(q + 1)^2 p + (q - 1)^2 (-p)``."""
        parts = [(weight, column.factors, column.root)]
        if column.multiplier is not None:
            other = (self.equations[column.factors[0]],)
            parts = [(weight / 4, column.factors, column.multiplier + 1), (weight / 4, other, column.multiplier - 1)]
        for share, factors, polynomial in parts:
            root = Fraction(1) if polynomial is None else from_polynomial(polynomial)
            if isinstance(root, RationalFunction):
                yield Product(share, factors, root)
            elif root:
                yield Product(share * root**2, factors)

    def _roots(self, column: _Column, zeros: Sequence[tuple[fmpq, ...]]) -> list[fmpq_mpoly]:
        """A basis of what may be squared beside a product. Every term must vanish at each of the ``zeros``."""
        from flint import fmpq_mat

        monomials = self._monomials((self.degree - column.polynomial.total_degree()) // 2)
        points = [point for point in zeros if column.polynomial(*point)]
        if not points:
            return monomials
        echelon, rank = fmpq_mat([[monomial(*point) for monomial in monomials] for point in points]).rref()
        pivots = {next(j for j in range(len(monomials)) if echelon[i, j]): i for i in range(rank)}
        free = (j for j in range(len(monomials)) if j not in pivots)
        return [_primitive(monomials[j] - sum(echelon[i, j] * monomials[k] for k, i in pivots.items())) for j in free]

    def with_squares(self, zeros: Sequence[tuple[fmpq, ...]], hints: Sequence[fmpq_mpoly]) -> list[Product] | None:
        """Start from the squares of sums and differences, and add those that the last failure calls for."""
        roomy = [column for column in self.products if column.polynomial.total_degree() + 2 <= self.degree]
        bases = [(column, self._roots(column, zeros)) for column in roomy]
        columns = [each for each in self.plain_columns() if not any(each.polynomial(*point) for point in zeros)]
        for column, basis in bases:
            pairs = (first + sign * second for first, second in combinations(basis, 2) for sign in (1, -1))
            room = (self.degree - column.polynomial.total_degree()) // 2
            roots = [*basis, *pairs, *(hint for hint in hints if hint.total_degree() <= room)]
            columns += [_squared(column, root) for root in roots]
            if not self.fits(len(columns)):
                return None
        for _ in range(ROUNDS if columns else 0):
            if isinstance(found := self.solve(columns, priced=True), list):
                return found
            wanted = [_squared(column, root) for column, basis in bases for root in _gaining(column, basis, found)]
            if not wanted or not self.fits(len(columns := columns + wanted)):
                break
        return None


def _squared(column: _Column, root: fmpq_mpoly) -> _Column:
    return _Column(column.polynomial * root**2, column.factors, root)


def _gaining(column: _Column, basis: list[fmpq_mpoly], prices: Prices) -> list[fmpq_mpoly]:
    """A polynomial with short coefficients whose square, times the product, is positive under the prices."""
    import numpy as np

    def value(polynomial: fmpq_mpoly) -> float:
        return sum(float(c) * prices.get(powers, 0) for powers, c in polynomial.terms())

    if len(basis) < 2 or not prices:
        return []
    matrix = np.array([[value(column.polynomial * first * second) for second in basis] for first in basis])
    direction = np.linalg.eigh(matrix)[1][:, -1]
    for height in (1, 2, 3, 4, 6, 12, 60):
        factors = np.round(direction * height / abs(direction).max())
        if factors @ matrix @ factors > 1e-9:
            return [_primitive(sum((int(c) * part for c, part in zip(factors, basis)), 0 * basis[0]))]
    return []


def refutation(
    conditions: Sequence[Condition], *, extra_degree: int = 2, squares: bool = True, hints: Iterable[fmpq_mpoly] = ()
) -> list[Product] | None:
    """Terms that sum to zero, of which one is positive at each solution, or None if none were found.

    Their degree exceeds the highest among the conditions by at most ``extra_degree``. With ``squares``, each term may
    have one, of a polynomial that is searched for or is among the ``hints``.

    >>> from exact.numbers.rational_functions import ring_of
    >>> x, y = ring_of(("x", "y")).gens()
    >>> for term in refutation([Condition.of(x), Condition.of(x * (2 * x * y - x**2 - y**2), strict=True)]):
    ...     print(*term)
    1 (1,) None
    1 (0,) y - x
    """
    if not conditions:
        return None
    least = max(condition.degree for condition in conditions)
    zeros: list[tuple[fmpq, ...]] | None = None
    completed = (form for condition in conditions for form in _completed_squares(-condition.polynomial.top))
    roots = [*map(_primitive, hints), *completed]
    for degree in range(least, least + extra_degree + 1):
        search = _CombinationSearch(conditions, degree)
        if not search.fits(len(columns := search.plain_columns())):
            break
        if isinstance(found := search.solve(columns), list):
            return found
        if squares and degree > 1:
            if zeros is None:
                zeros = list(simple_points([condition.weakened() for condition in conditions]))
            if squared := search.with_squares(zeros, roots):
                return squared
    return None

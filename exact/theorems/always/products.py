"""The nonnegative polynomials from which stakes and slacks are made: products of facts and squares, up to a degree."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextvars import ContextVar
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement, permutations, product
from math import comb, prod
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from exact.limits import Budget
from exact.numbers.algebraic import from_flint
from exact.theorems.always.partial import Fact
from exact.theorems.always.trees import Sum, WeightedProduct

if TYPE_CHECKING:
    from flint import fmpq_mpoly, fmpq_mpoly_ctx

# From a monomial to its coefficient. A monomial has a byte for each power, so that a product of monomials is a sum.
Packed: TypeAlias = dict[int, int | Fraction]

MAX_PRODUCTS = 12_000
MAX_SQUARED = 12  # numbers whose sums and differences are squared


class TooMany(Exception):
    """There are more products than a search may use."""


# Of the search that is under way. A unit is about a microsecond.
budget = ContextVar[Budget]("budget")


def spend(work: int) -> None:
    budget.get().spend(work)


def packed(polynomial: fmpq_mpoly) -> Packed:
    return {
        int.from_bytes(bytes(map(int, powers)), "little"): int(c.numerator) if c.denominator == 1 else from_flint(c)
        for powers, c in polynomial.terms()
    }


def times(first: Packed, second: Packed) -> Packed:
    found: Packed = {}
    spend(3 + len(first) * len(second) // 2)
    for monomial, c in first.items():
        for other, d in second.items():
            found[monomial + other] = found.get(monomial + other, 0) + c * d
    return {monomial: c for monomial, c in found.items() if c}


class Degrees(NamedTuple):
    """The degrees of a polynomial in the numbers, and in the arbitrary gambles."""

    numbers: int
    gambles: int

    @staticmethod
    def of(polynomial: fmpq_mpoly, count: int) -> Degrees:
        """The first ``count`` variables are numbers."""
        powers = polynomial.monoms()
        return Degrees(
            *(max((int(sum(x[part])) for x in powers), default=0) for part in (slice(count), slice(count, None)))
        )


class FactProduct(NamedTuple):
    """A product of facts and squares. With a ``multiplier`` of any sign, its first fact is one side of an equation."""

    polynomial: Packed
    degrees: Degrees
    facts: tuple[Fact, ...] = ()
    roots: tuple[fmpq_mpoly, ...] = ()
    multiplier: fmpq_mpoly | None = None

    @property
    def is_positive(self) -> bool:
        return not self.roots and self.multiplier is None and all(fact.strict for fact in self.facts)

    @property
    def cost(self) -> float:
        """Proofs read best if they have few pieces of low degree, with short roots."""
        size = sum(abs(float(c)) for c in self.polynomial.values())
        return (1 + self.degrees.numbers + len(self.roots)) * (size if self.roots else 1)

    def times(self, other: FactProduct) -> FactProduct:
        degrees = Degrees(self.degrees[0] + other.degrees[0], self.degrees[1] + other.degrees[1])
        polynomial = times(self.polynomial, other.polynomial)
        return FactProduct(polynomial, degrees, self.facts + other.facts, self.roots + other.roots, self.multiplier)

    def products(self, weight: Fraction) -> Sum:
        """For an equation ``p = 0``, any multiple ``4 q p`` is ``(q + 1)^2 p + (q - 1)^2 (-p)``."""
        if self.multiplier is None:
            return [WeightedProduct(weight, self.facts, self.roots)]
        turned = (self.facts[0].opposite(), *self.facts[1:])
        return [
            WeightedProduct(weight / 4, self.facts, (*self.roots, self.multiplier + 1)),
            WeightedProduct(weight / 4, turned, (*self.roots, self.multiplier - 1)),
        ]


ONE = FactProduct({0: 1}, Degrees(0, 0))


def of_fact(fact: Fact, count: int) -> FactProduct:
    return FactProduct(packed(fact.polynomial), Degrees.of(fact.polynomial, count), (fact,))


def of_square(root: fmpq_mpoly, count: int) -> FactProduct:
    spend(50 + 5 * len(root) ** 2)
    return FactProduct(packed(square := root * root), Degrees.of(square, count), (), (root,))


def divides(piece: FactProduct, monomial: int | None) -> bool:
    """Whether each of its monomials divides this one, if there is one. A power has seven bits."""
    if monomial is None:
        return True
    eighths = int.from_bytes(b"\x80" * (max(monomial, *piece.polynomial, 0).bit_length() // 8 + 1), "little")
    return all((monomial | eighths) - own & eighths == eighths for own in piece.polynomial)


def all_products(factors: Sequence[FactProduct], most: Degrees, within: int | None = None) -> list[FactProduct]:
    """Each product of the factors within the degrees, whose monomials divide ``within``. The empty one is first."""
    found = [(ONE, 0)]
    for piece, start in found:
        spend((len(factors) - start) // 4)
        room = Degrees(most[0] - piece.degrees[0], most[1] - piece.degrees[1])
        fitting = (k for k in range(start, len(factors)) if fits(factors[k], room)) if any(room) else ()
        longer = ((piece.times(factors[place]), place) for place in fitting)
        found += [each for each in longer if divides(each[0], within)]
        if len(found) > MAX_PRODUCTS:
            raise TooMany
    return [piece for piece, _ in found]


def fits(piece: FactProduct, room: Degrees) -> bool:
    return piece.degrees[0] <= room[0] and piece.degrees[1] <= room[1]


def monomials(ring: fmpq_mpoly_ctx, variables: Sequence[int], degree: int) -> Iterator[fmpq_mpoly]:
    if comb(len(variables) + max(degree, 0), len(variables)) > MAX_PRODUCTS:
        raise TooMany
    for size in range(degree + 1):
        for choice in combinations_with_replacement(variables, size):
            yield prod(map(ring.gen, choice), start=ring.constant(1))


def roots_from(
    basis: Sequence[fmpq_mpoly], plain: Sequence[fmpq_mpoly], ratios: Iterable[Fraction]
) -> Iterator[fmpq_mpoly]:
    """The basis, its sums and differences, and for the ``plain`` ones among it those in some ratios."""
    yield from basis
    for first, second in combinations(basis, 2):
        yield from (first + second, first - second)
    for ratio, sign, (first, second) in product(ratios, (1, -1), permutations(plain, 2)):
        yield ratio.numerator * first + sign * ratio.denominator * second


def squares(roots: Iterable[fmpq_mpoly], count: int) -> list[FactProduct]:
    distinct = {Fact.of(root * root).key: root for root in roots if not root.is_constant()}
    return [of_square(root, count) for root in distinct.values()]


class NumberProducts:
    """The products of some facts on the numbers at the positions ``variables``.

    A narrow choice of them has no number to a higher power than a fact has. That leaves room for a high degree.
    Squares are of the numbers that the facts multiply, or that have a power in the ``multiplied`` polynomials.
    """

    def __init__(
        self,
        ring: fmpq_mpoly_ctx,
        variables: Sequence[int],
        facts: Sequence[Fact],
        ratios: Sequence[Fraction],
        multiplied: Iterable[fmpq_mpoly],
        *,
        is_narrow: bool,
    ) -> None:
        powers = (max(1, *each) for each in zip(*(fact.polynomial.degrees() for fact in facts)))
        self._within = int.from_bytes(bytes(map(int, powers)), "little") if is_narrow else None
        self.ring, self.variables, self._ratios, count = ring, variables, ratios, ring.nvars()
        known = set(facts)
        self._sides = [of_fact(fact, count) for fact in facts if not fact.strict and fact.opposite() in known]
        sides = {side.facts[0] for side in self._sides}
        self._factors = [of_fact(fact, count) for fact in facts if fact not in sides]
        keys = {fact.key for fact in facts}
        signed = (
            ring.gen(place) for place in variables if keys.isdisjoint([str(ring.gen(place)), str(-ring.gen(place))])
        )
        self._factors += squares(signed, count)
        products = [x for fact in facts for x in fact.polynomial.monoms() if sum(x) > 1]
        products += [tuple(int(power > 1) for power in each.degrees()) for each in multiplied]
        curved = {k for x in products for k, power in enumerate(x) if power and k in variables}
        self._curved = [ring.constant(1), *map(ring.gen, sorted(curved))]
        self.up_to, self.with_squares, self.signed = map(cache, (self._up_to, self._with_squares, self._signed))

    def _up_to(self, degree: int) -> list[FactProduct]:
        found = all_products(self._factors, Degrees(degree, 0), self._within)
        for side in self._sides:
            for monomial in monomials(self.ring, self.variables, degree - side.degrees.numbers):
                factor = FactProduct(packed(monomial), Degrees(int(monomial.total_degree()), 0))
                found.append(side if monomial.is_one() else side.times(factor)._replace(multiplier=monomial))
            if len(found) > MAX_PRODUCTS:
                raise TooMany
        return found

    def _with_squares(self, degree: int) -> list[FactProduct]:
        """Also with one square in the numbers that the facts multiply."""
        if degree < 2 or self._within is not None or len(self._curved) > MAX_SQUARED:
            return self.up_to(degree)
        own = squares(
            roots_from(self._curved, self._curved if len(self._curved) < 5 else (), self._ratios), self.ring.nvars()
        )
        if len(own) * len(self.up_to(degree - 2)) > MAX_PRODUCTS:
            raise TooMany
        return self.up_to(degree) + [piece.times(square) for square in own for piece in self.up_to(degree - 2)]

    def _signed(self, degree: int) -> list[FactProduct]:
        """Each monomial and its negative, for a factor of any sign."""
        found = (sign * each for each in monomials(self.ring, self.variables, degree) for sign in (1, -1))
        pieces = (FactProduct(packed(each), Degrees(int(each.total_degree()), 0), multiplier=each) for each in found)
        return [piece for piece in pieces if divides(piece, self._within)]

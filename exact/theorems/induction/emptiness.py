"""Proofs that the signs which are known on a branch contradict each other.

Equations are substituted first. Then two inequalities at a time are combined so that the highest power of an unknown
cancels, as in Fourier and Motzkin's method. What that leaves open goes to ``solver.positivity``.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from exact.numbers.algebraic import from_flint, primitive_scale, to_flint
from exact.numbers.rational_functions import NONNEGATIVE, POSITIVE, ZERO, RationalFunction
from exact.solver.positivity import Condition, refutation, simple_points
from exact.theorems.induction.knowledge import Factored, KnownSigns
from exact.theorems.induction.unknowns import Polynomial
from exact.theorems.induction.values import WorkLedger

_DEPTH = 5  # combinations in a row
_MOST_TERMS = 400
_PROGRAM_WORK = 15_000  # what one linear program is charged


class Addend(NamedTuple):
    """A positive ``weight``, times some facts, times the square of ``root`` if there is one."""

    weight: Fraction
    factors: Sequence[DerivedFact]
    root: Polynomial | None = None


@dataclass(frozen=True, eq=False)
class DerivedFact:
    """A polynomial is at least 0, or is positive if the fact is ``strict``.

    That is ``known`` from its factors, or it is a sum of ``addends``, or it is another fact ``rounded``.
    """

    polynomial: Polynomial
    strict: bool
    known: Factored | None = None
    addends: Sequence[Addend] = ()
    rounded: DerivedFact | None = None
    is_case: bool = False  # whether the branch itself says so

    @cached_property
    def degrees(self) -> list[int]:
        return list(map(int, self.polynomial.degrees()))

    @property
    def premises(self) -> list[DerivedFact]:
        return [self.rounded] if self.rounded else [factor for addend in self.addends for factor in addend.factors]


def _sum(*products: Sequence[DerivedFact]) -> DerivedFact:
    return _weighted([Addend(Fraction(1), factors) for factors in products])


def _weighted(addends: Sequence[Addend]) -> DerivedFact:
    total = 0 * next(factor.polynomial for addend in addends for factor in addend.factors)
    for weight, factors, root in addends:
        product = to_flint(weight) if root is None else to_flint(weight) * root**2
        for factor in factors:
            product = product * factor.polynomial
        total += product
    strict = any(root is None and all(factor.strict for factor in factors) for _, factors, root in addends)
    return DerivedFact(total, strict, addends=addends)


class Equation(NamedTuple):
    """A polynomial that is 0, as a sum of multiples of those that are known to be."""

    polynomial: Polynomial
    multiples: Sequence[tuple[Polynomial, Polynomial]]

    def times(self, factor: Polynomial) -> Equation:
        return Equation(factor * self.polynomial, [(factor * own, zero) for own, zero in self.multiples])

    def fact(self) -> DerivedFact:
        known = [
            DerivedFact(x * zero, False, Factored(Fraction(1), [x, zero]), is_case=True) for x, zero in self.multiples
        ]
        return _sum(*([each] for each in known)) if known[1:] else known[0]


def leading(polynomial: Polynomial, place: int) -> tuple[int, Polynomial]:
    """The degree in an unknown, and the coefficient of that power."""
    degree = max(int(polynomial.degrees()[place]), 0)
    return degree, polynomial // polynomial.context().gen(place) ** degree


class EmptinessSearch:
    """A search on one branch. ``derived`` has all that it found to follow, the latest cases first."""

    def __init__(self, known: KnownSigns, ledger: WorkLedger) -> None:
        self.known, self.unknowns, self.ledger = known, known.unknowns, ledger
        self.facts: list[DerivedFact] = []
        self.equations: list[Equation] = []
        self.derived: list[DerivedFact] = []
        self._certain: dict[str, DerivedFact | None] = {}
        for polynomial, signs in reversed(known.split.values()):
            if signs == ZERO:
                self.equations.append(Equation(polynomial, [(polynomial**0, polynomial)]))
            else:
                way = Fraction(1 if signs <= NONNEGATIVE else -1)
                known_so = Factored(way, [polynomial])
                self.facts.append(DerivedFact(to_flint(way) * polynomial, 0 not in signs, known_so, is_case=True))
        self.given, self.given_equations = list(self.facts), list(self.equations)

    @property
    def given_polynomials(self) -> list[Polynomial]:
        return [each.polynomial for each in self.given_equations] + [each.polynomial for each in self.given]

    def certain(self, polynomial: Polynomial) -> DerivedFact | None:
        """That a polynomial is at least 0, if its coefficients or its factors show it."""
        if (key := str(polynomial)) not in self._certain:
            self.ledger.spend(10 + len(polynomial))
            is_zero = polynomial.is_zero()
            factored = Factored(Fraction(0), []) if is_zero else self.known.factored(RationalFunction(polynomial))
            if (signs := self.known.of_factors(factored)) == NONNEGATIVE:
                finer = self.known.factored(RationalFunction(polynomial), is_split=True)
                if self.known.of_factors(finer) == POSITIVE:
                    factored, signs = finer, POSITIVE
            self._certain[key] = DerivedFact(polynomial, 0 not in signs, factored) if signs <= NONNEGATIVE else None
        return self._certain[key]

    def _absurd(self, fact: DerivedFact) -> DerivedFact | None:
        opposite = self.certain(-fact.polynomial)
        if opposite is None or not (fact.strict or opposite.strict):
            return None
        return fact if fact.addends and fact.polynomial.is_constant() else _sum([fact], [opposite])

    def _tidy(self, fact: DerivedFact) -> DerivedFact:
        """With small coefficients, and rounded if all its unknowns are whole."""
        if fact.polynomial.is_constant():
            return fact
        if self.unknowns.are_whole(fact.polynomial):
            whole = fact.polynomial * primitive_scale(fact.polynomial.coeffs())
            constant = int(whole(*[0] * self.unknowns.ring.nvars()))
            common = int(1 / primitive_scale((whole - constant).coeffs()))
            if fact.strict or constant % common:
                return DerivedFact(
                    (whole - constant) / common + (constant - fact.strict) // common, False, rounded=fact
                )
        return fact

    def _own_sign(self, place: int) -> Iterator[DerivedFact]:
        unknown = self.unknowns.ring.gen(place)
        return map(self._tidy, filter(None, map(self.certain, (unknown, -unknown))))

    # Equations

    def _pivot(self) -> tuple[Equation, int, DerivedFact] | None:
        """An equation, an unknown that is linear in it, and the positive coefficient of that."""
        found = []
        for equation in self.equations:
            for place in self.unknowns.places(equation.polynomial):
                for way in (equation, equation.times(-(equation.polynomial**0))):
                    degree, coefficient = leading(way.polynomial, place)
                    if degree == 1 and (fact := self.certain(coefficient)) and fact.strict:
                        kind = self.unknowns.made[place].kind
                        rank = kind == "whole", kind == "real", len(coefficient), not coefficient.is_one(), -place
                        found.append((rank, way, place, fact))
        return min(found, key=lambda each: each[0])[1:] if found else None

    def _substitute(self, equation: Equation, place: int, coefficient: DerivedFact) -> None:
        unknown = self.unknowns.ring.gen(place)

        def cancelling(polynomial: Polynomial) -> Equation | None:
            degree, top = leading(polynomial, place)
            self.ledger.spend(len(polynomial))
            return equation.times(-top * unknown ** (degree - 1)) if degree else None

        def in_fact(fact: DerivedFact) -> DerivedFact:
            while multiple := cancelling(fact.polynomial):
                fact = _sum([coefficient, fact], [multiple.fact()])
            return fact

        def in_equation(other: Equation) -> Equation:
            while multiple := cancelling(other.polynomial):
                scaled = other.times(coefficient.polynomial)
                other = Equation(scaled.polynomial + multiple.polynomial, [*scaled.multiples, *multiple.multiples])
            return other

        self.facts = list(map(in_fact, [*self.facts, *self._own_sign(place)]))
        self.equations = [each for each in map(in_equation, self.equations) if not each.polynomial.is_zero()]

    def _both_ways(self, equation: Equation) -> list[DerivedFact]:
        return [self._tidy(each.fact()) for each in (equation, equation.times(-(equation.polynomial**0)))]

    def _without_equations(self) -> DerivedFact | None:
        while True:
            for above, below in map(self._both_ways, self.equations):
                if found := self._absurd(above) or self._absurd(below) or self._absurd(_sum([above], [below])):
                    return found
            if (pivot := self._pivot()) is None:
                break
            self._substitute(*pivot)
        self.facts += [fact for equation in self.equations for fact in self._both_ways(equation)]
        return None

    # Inequalities

    def _combinations(self, fact: DerivedFact) -> Iterator[DerivedFact]:
        places = self.unknowns.places(fact.polynomial)
        special = [place for place in places if not self.unknowns.made[place].is_parameter]
        for place in [*reversed(special), *(place for place in reversed(places) if place not in special)]:
            degree, top = leading(fact.polynomial, place)
            way = 1 if self.certain(top) else -1
            if (mine := self.certain(way * top)) is None:
                continue
            own = () if self.unknowns.made[place].kind == "whole" else self._own_sign(place)
            for other in (other for other in (*self.facts, *own) if other.degrees[place] > 0 and other is not fact):
                lower, coefficient = leading(other.polynomial, place)
                theirs = self.certain(-way * coefficient) if 0 < lower <= degree else None
                if theirs and (gap := self.certain(self.unknowns.ring.gen(place) ** (degree - lower))):
                    yield _sum([theirs, fact], [mine, gap, other])

    def by_elimination(self, most: int) -> DerivedFact | None:
        """A contradiction, from at most so many combinations."""
        if found := self._without_equations():
            return found
        self.facts = list(map(self._tidy, self.facts))
        waiting, seen = deque((fact, 0) for fact in self.facts), set[tuple[str, bool]]()
        for fact in self.facts:
            if found := self._absurd(fact):
                return found
        self.derived = list(self.facts)
        while waiting and len(seen) < most:
            fact, depth = waiting.popleft()
            for exact in self._combinations(fact):
                polynomial = (combined := self._tidy(exact)).polynomial
                self.ledger.spend(40 + 3 * len(polynomial))
                key = str(polynomial * primitive_scale(polynomial.coeffs())), combined.strict
                if key in seen or len(polynomial) > _MOST_TERMS:
                    continue
                seen.add(key)
                if found := self._absurd(combined):
                    return self._absurd(exact) or found
                if not self.certain(polynomial):
                    self.derived.append(combined)
                    if depth < _DEPTH:
                        waiting.append((combined, depth + 1))
        return None

    def by_products(self) -> DerivedFact | None:
        """A contradiction by products and squares. It follows ``by_elimination``."""
        places = self.unknowns.places(*(fact.polynomial for fact in self.facts))
        facts = [*self.facts, *(fact for place in places for fact in self._own_sign(place))]
        facts = list({(str(x.polynomial), x.strict): x for x in facts if not x.polynomial.is_constant()}.values())
        conditions = [Condition.of(fact.polynomial, fact.strict) for fact in facts]
        if not facts or len(places) > 6 or max(condition.degree for condition in conditions) > 8:
            return None
        self.ledger.spend(_PROGRAM_WORK // 10)
        if next(simple_points(conditions), None):
            return None
        self.ledger.spend(_PROGRAM_WORK)
        if (products := refutation(conditions, extra_degree=1)) is None:
            return None
        addends = []
        for weight, used, root in products:
            for place in used:
                weight *= from_flint(primitive_scale(facts[place].polynomial.coeffs()))
            addends.append(Addend(weight, [facts[place] for place in used], root.top if root else None))
        return _weighted(addends)

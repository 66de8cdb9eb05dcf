"""What is known of signs on one branch of a proof, kept so that the checker will know it too."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from exact.core.parameters.whole import applied
from exact.core.terms import Term
from exact.numbers.algebraic import from_flint
from exact.numbers.rational_functions import ANY_SIGN, NEGATIVE, NONNEGATIVE, Element, RationalFunction, Signs
from exact.theorems.induction.unknowns import Polynomial, Unknowns, Unsupported, by_coefficients, product_of, sign_of


class SignNeeded(Exception):
    """The evaluation goes on once it is known whether the ``polynomial`` is at least 0."""

    def __init__(self, polynomial: Polynomial) -> None:
        self.polynomial = polynomial


class Factored(NamedTuple):
    """A ``constant``, times the polynomials ``above``, over those ``below``."""

    constant: Fraction
    above: Sequence[Polynomial]
    below: Sequence[Polynomial] = ()

    def term(self, unknowns: Unknowns) -> Term:
        top = applied("*", self.constant, *map(unknowns.term, self.above))
        return applied("/", top, applied("*", *map(unknowns.term, self.below))) if self.below else top


class KnownSigns:
    """``own`` has the signs of unknowns by place, and ``split`` those of polynomials on which cases were made.

    ``noted`` has each value whose sign was read off its factors. The proof must name those.
    """

    def __init__(self, unknowns: Unknowns) -> None:
        self.unknowns = unknowns
        self.own: dict[int, Signs] = {}
        self.split: dict[str, tuple[Polynomial, Signs]] = {}
        self.noted: dict[tuple[str, Signs], Factored] = {}

    def copy(self) -> KnownSigns:
        other = KnownSigns(self.unknowns)
        other.own, other.split, other.noted = dict(self.own), dict(self.split), dict(self.noted)
        return other

    def inside(self) -> KnownSigns:
        """For the step of a recursion. What is learned there is dropped, but what is noted stays."""
        other = self.copy()
        other.noted = self.noted
        return other

    def learn(self, place: int, signs: Signs) -> None:
        self.own[place] = self.own.get(place, ANY_SIGN) & signs

    def case(self, polynomial: Polynomial, *, is_nonnegative: bool) -> KnownSigns:
        other, signs = self.copy(), NONNEGATIVE if is_nonnegative else NEGATIVE
        if polynomial.leading_coefficient() < 0:
            polynomial, signs = -polynomial, product_of([signs, NEGATIVE])
        signs &= self.of_polynomial(polynomial)
        other.split.pop(key := str(polynomial), None)
        other.split[key] = polynomial, signs
        if len(polynomial) == polynomial.total_degree() == 1:
            other.learn(self.unknowns.places(polynomial)[0], signs)
        return other

    def of_polynomial(self, polynomial: Polynomial) -> Signs:
        signs = by_coefficients(polynomial, self.own)
        return signs & found[1] if self.split and (found := self.split.get(str(polynomial))) else signs

    def _factors(self, polynomial: Polynomial, *, is_split: bool) -> tuple[Fraction, list[Polynomial]]:
        if polynomial.is_constant():
            return from_flint(polynomial.leading_coefficient()), []
        if not is_split and by_coefficients(polynomial, self.own) != ANY_SIGN:
            return Fraction(1), [polynomial]
        constant, factors = polynomial.factor()
        return from_flint(constant), [factor for factor, times in factors for _ in range(times)]

    def factored(self, value: RationalFunction, *, is_split: bool = False) -> Factored:
        """Unless it ``is_split``, a top or bottom whose coefficients show a sign is left whole."""
        (top, above), (bottom, below) = (self._factors(each, is_split=is_split) for each in (value.top, value.divisor))
        return Factored(top / bottom, above, below)

    def of_factors(self, factored: Factored) -> Signs:
        return product_of([sign_of(factored.constant), *map(self.of_polynomial, (*factored.above, *factored.below))])

    def signs(self, value: Element) -> Signs:
        if not isinstance(value, RationalFunction):
            return sign_of(value)
        if self.unknowns.is_local(value):
            return product_of(by_coefficients(side, self.own) for side in (value.top, value.divisor))
        found = self._noted(value, self.factored(value))
        return found if len(found) != 2 else found & self._noted(value, self.factored(value, is_split=True))

    def _noted(self, value: RationalFunction, factored: Factored) -> Signs:
        if any(0 in self.of_polynomial(factor) for factor in factored.below):
            return ANY_SIGN
        if (signs := self.of_factors(factored)) != ANY_SIGN:
            self.noted.setdefault((value.key, signs), factored)
        return signs

    def has(self, value: Element, allowed: Signs) -> bool:
        """Whether the value has one of these signs. If that is open, cases are needed."""
        signs = self.signs(value)
        if signs <= allowed or not signs & allowed:
            return signs <= allowed
        assert isinstance(value, RationalFunction)
        if self.unknowns.is_local(value):
            raise Unsupported("a sign inside a sum, a product or a recursion is not the same at every step")
        factored = self.factored(value, is_split=True)
        below = [factor for factor in factored.below if 0 in self.of_polynomial(factor)]
        open_factor = max(below or (*factored.above, *factored.below), key=lambda each: len(self.of_polynomial(each)))

        def merit(polynomial: Polynomial) -> tuple[bool, int]:
            cases = [self.case(polynomial, is_nonnegative=side) for side in (True, False)]
            found = [case.of_factors(factored) for case in cases]
            is_real = all(case.of_polynomial(open_factor) for case in cases)
            return is_real, sum(each <= allowed or not each & allowed for each in found)

        raise SignNeeded(max((open_factor, -open_factor), key=merit))

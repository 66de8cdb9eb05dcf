"""The value of a formula where the signs of only some polynomials are known, or else what must be known next.

Which polynomial each comparison looks at is part of the certificate's format.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from exact.core.terms import Apply, Constant, Symbol, Term, fold
from exact.errors import LimitError
from exact.numbers.algebraic import primitive_scale, to_flint
from exact.numbers.rational_functions import SIGNS_OF_RELATION

if TYPE_CHECKING:
    from flint import fmpq_mpoly, fmpq_mpoly_ctx

MAX_DEGREE = 24
MAX_MONOMIALS = 2000


@dataclass(frozen=True)
class Fact:
    """A polynomial with coprime whole coefficients is nonnegative, or positive if the fact is strict."""

    key: str
    strict: bool
    polynomial: fmpq_mpoly = field(compare=False)

    @staticmethod
    def of(polynomial: fmpq_mpoly, strict: bool = False) -> Fact:
        """From a positive multiple of the polynomial."""
        primitive = polynomial * primitive_scale(polynomial.coeffs())
        return Fact(str(primitive), strict, primitive)

    @property
    def degree(self) -> int:
        return int(self.polynomial.total_degree())

    def negated(self) -> Fact:
        return Fact.of(-self.polynomial, not self.strict)

    def opposite(self) -> Fact:
        """The weak inequality in the other direction."""
        return Fact.of(-self.polynomial)

    def strengthened(self) -> Fact:
        return Fact(self.key, True, self.polynomial)


class Quotient(NamedTuple):
    """A value. The bottom is positive, and is 1 if it is constant. A truth value is 1 or 0."""

    top: fmpq_mpoly
    bottom: fmpq_mpoly


class PendingSplit(NamedTuple):
    """What would bring a value nearer: whether a fact holds, or whether the term at a position is true."""

    question: Fact | int


class ZeroDivisor(NamedTuple):
    divisor: fmpq_mpoly


Partial: TypeAlias = Quotient | PendingSplit | ZeroDivisor


def truth_of(value: Partial) -> bool | None:
    return not value.top.is_zero() if isinstance(value, Quotient) else None


class Case:
    """Some facts on the variables of a ring."""

    def __init__(self, ring: fmpq_mpoly_ctx, facts: tuple[Fact, ...] = ()) -> None:
        self.ring, self.facts, self._known = ring, facts, frozenset(facts)

    def __add__(self, fact: Fact) -> Case:
        return Case(self.ring, (*self.facts, fact))

    def constant(self, value: int | Fraction) -> Quotient:
        return Quotient(self.ring.constant(to_flint(value)), self.ring.constant(1))

    def signs(self, polynomial: fmpq_mpoly) -> set[int]:
        if polynomial.is_constant():
            value = polynomial.leading_coefficient()
            return {(value > 0) - (value < 0)}
        signs, up, down = {-1, 0, 1}, Fact.of(polynomial), Fact.of(-polynomial)
        for fact, left in ((up, {0, 1}), (up.strengthened(), {1}), (down, {-1, 0}), (down.strengthened(), {-1})):
            if fact in self._known:
                signs &= left
        return signs

    def value(self, formula: Term, named: Callable[[str], Partial]) -> Partial:
        """The value of a formula, given those of its symbols."""

        def combine(node: Term, parts: list[Partial]) -> Partial:
            if isinstance(node, Symbol):
                return named(node.name)
            if isinstance(node, Constant):
                assert isinstance(node.value, int | Fraction)
                return self.constant(Fraction(node.value))
            assert isinstance(node, Apply)
            if node.operator in ("neg", "not", "abs"):
                return self._unary(node.operator, parts[0])
            return reduce(lambda left, right: self._binary(node.operator, left, right), parts)

        return fold(formula, combine)

    def _unary(self, operator: str, value: Partial) -> Partial:
        if not isinstance(value, Quotient):
            return value
        if operator == "not":
            return self.constant(int(not truth_of(value)))
        negative = Quotient(-value.top, value.bottom)
        return negative if operator == "neg" else self._binary("max", value, negative)

    def _binary(self, operator: str, left: Partial, right: Partial) -> Partial:
        if operator == "implies":
            operator, left = "or", self._unary("not", left)
        if operator in ("and", "or") and (settling := operator == "or") in (truth_of(left), truth_of(right)):
            return self.constant(int(settling))
        if isinstance(left, Quotient) and isinstance(right, Quotient):
            return right if operator in ("and", "or") else self._calculated(operator, left, right)
        return next(each for kind in (PendingSplit, ZeroDivisor) for each in (left, right) if isinstance(each, kind))

    def _calculated(self, operator: str, left: Quotient, right: Quotient) -> Partial:
        if operator == "^":
            times = int(right.top.leading_coefficient())
            return reduce(_product, [left] * times, self.constant(1))
        if operator == "*":
            return _product(left, right)
        if operator == "/":
            return self._quotient(left, right)
        first, second, bottom = left.top * right.bottom, right.top * left.bottom, left.bottom * right.bottom
        if operator in "+-":
            return _within_limits(Quotient(first + second if operator == "+" else first - second, bottom))
        signs = self.signs(gap := first - second)
        if operator in SIGNS_OF_RELATION:
            if signs <= SIGNS_OF_RELATION[operator] or not signs & SIGNS_OF_RELATION[operator]:
                return self.constant(int(signs <= SIGNS_OF_RELATION[operator]))
            return PendingSplit(Fact.of(-gap if operator in ("<=", ">") or -1 not in signs else gap))
        if {-1, 1} <= signs:
            return PendingSplit(Fact.of(gap))
        return left if (-1 not in signs) == (operator == "max") else right

    def _quotient(self, left: Quotient, right: Quotient) -> Partial:
        signs = self.signs(right.top)
        if len(signs) > 1:
            return PendingSplit(Fact.of(right.top if -1 in signs else -right.top))
        if signs <= {0}:
            return ZeroDivisor(right.top)
        top, bottom = left.top * right.bottom * min(signs), left.bottom * right.top * min(signs)
        if bottom.is_constant():
            return Quotient(top / bottom.leading_coefficient(), self.ring.constant(1))
        return _within_limits(Quotient(top, bottom))


def _product(left: Quotient, right: Quotient) -> Quotient:
    return _within_limits(Quotient(left.top * right.top, left.bottom * right.bottom))


def _within_limits(value: Quotient) -> Quotient:
    if any(part.total_degree() > MAX_DEGREE or len(part) > MAX_MONOMIALS for part in value):
        raise LimitError(f"a polynomial may have a degree of at most {MAX_DEGREE}, and {MAX_MONOMIALS:,} terms")
    return value

"""The rule for polynomial inequalities: a positive combination of products of facts and squares is a fact.

A sum is a list of terms ``[weight, factor, ...]``. A factor is the position of a fact, or ``{"square": formula}``.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import prod
from typing import NamedTuple, TypeAlias

from ..allowance import bits_of, spend
from ..reading import Json, array, fields, integer, is_object, literal, require

SquareReader: TypeAlias = Callable[[Json], Fraction]


class Fact(NamedTuple):
    """A polynomial is nonnegative, or positive if the fact is strict."""

    polynomial: Fraction
    strict: bool

    def negated(self) -> "Fact":
        return Fact(-self.polynomial, not self.strict)


def _factor(facts: Sequence[Fact], written: Json, number: SquareReader) -> Fact:
    if not is_object(written):
        return facts[integer(written)]
    fields(written, "square")
    root = number(written["square"])
    return Fact(root * root, False)


def derived(facts: Sequence[Fact], written: Json, number: SquareReader) -> Fact:
    """A sum is strict if some term has only strict factors, or none. ``number`` reads what is squared."""
    total, strict = Fraction(0), False
    for weight, *factors in array(written):
        require(literal(weight) > 0, "a weight is not positive")
        used = [_factor(facts, factor, number) for factor in factors]
        bits = sum(bits_of(fact.polynomial) for fact in used) + bits_of(total)
        spend(60 * len(used) + 60, bits, bits // 60)
        total += prod((fact.polynomial for fact in used), start=literal(weight))
        strict |= all(fact.strict for fact in used)
    return Fact(total, strict)


def require_contradiction(facts: Sequence[Fact], written: Json, number: SquareReader) -> None:
    """The facts have no common solution, since a sum is a negative constant, or is 0 and strict."""
    total, strict = derived(facts, written, number)
    require(type(total) is Fraction and (total < 0 or (total == 0 and strict)), "a region may not be empty")

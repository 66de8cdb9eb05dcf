"""Strict and weak linear inequalities: a proof that each solution of one system solves one of some others.

A system has no solution if nonnegative multipliers add its forms up to zero and use a strict one, for that gives
0 > 0. Any other system is split into cases, by the first inequality of a chosen target that fails.
"""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from ..allowance import bits_of, spend
from ..reading import Json, array, integer, require, weights

Values: TypeAlias = list[Fraction | int]


class Constraint(NamedTuple):
    """``form . x > 0``, or ``>= 0`` if not strict. A proof's multipliers refer to this scale of the form."""

    form: Values
    strict: bool


def dot(first: Iterable[Fraction | int], second: Iterable[Fraction | int]) -> Fraction | int:
    return sum(left * right for left, right in zip(first, second) if left and right)


def holds(constraints: list[Constraint], point: Values) -> bool:
    spend(30 * len(constraints) * len(point))
    return all(dot(form, point) > 0 if strict else dot(form, point) >= 0 for form, strict in constraints)


def require_covered(region: list[Constraint], targets: list[list[Constraint]], tree: Json) -> None:
    """Each point of the region is in a target: where a constraint of the chosen one first fails, a case takes over."""
    if "multipliers" in tree:
        used = weights(tree["multipliers"], len(region))
        spend(40 * len(used) * len(region[0].form), max(map(bits_of, used.values()), default=0))
        totals = (dot(list(used.values()), column) for column in zip(*(region[row].form for row in used)))
        require(not any(totals), "the multipliers do not cancel the variables")
        require(any(region[row].strict for row in used), "the multipliers use no strict inequality")
        return
    constraints = targets[integer(tree["piece"])]
    for count, ((form, strict), case) in enumerate(zip(constraints, array(tree["cases"], len(constraints)))):
        spend(len(region) + count + 15 * len(form))
        require_covered(
            [*region, *constraints[:count], Constraint([-entry for entry in form], not strict)], targets, case
        )

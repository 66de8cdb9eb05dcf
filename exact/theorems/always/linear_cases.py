"""The ways in which a statement about some unknown numbers can be false, as systems of linear inequalities.

The order of the cases is part of the certificate's format.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial, reduce
from itertools import product
from typing import TypeAlias, TypeVar

from exact.core.parameters.expressions import Leaf, Workspace, operate, rational_of
from exact.core.terms import Apply, Constant, Sort, Term, fold
from exact.errors import LimitError
from exact.numbers.rings import stand_in
from exact.numbers.vectors import Rational

MAX_CASES = 10_000
CONSTANT = -1

Form: TypeAlias = dict[int, Rational]  # from the position of an unknown, or CONSTANT, to its factor
Case: TypeAlias = tuple[tuple[Form, bool], ...]  # each form is nonnegative, or positive if it is marked
Item = TypeVar("Item")


def plain(number: Rational) -> Rational:
    """A whole number as an int, with which sums and programs are quicker."""
    return number.numerator if type(number) is Fraction and number.denominator == 1 else number


def _pairs(first: list[Item], second: list[Item]) -> list[tuple[Item, Item]]:
    if len(first) * len(second) > MAX_CASES:
        raise LimitError(f"a claim may split into at most {MAX_CASES:,} cases")
    return list(product(first, second))


def _plus(first: Form, sign: int, second: Form) -> Form:
    total = dict(first)
    for place, entry in second.items():
        signed = entry if sign > 0 else -entry
        total[place] = total[place] + signed if place in total else signed
    return total


@dataclass
class _TruthCases:
    true: list[Case]
    false: list[Case]

    def __invert__(self) -> _TruthCases:
        return _TruthCases(self.false, self.true)

    def __and__(self, other: _TruthCases) -> _TruthCases:
        return _TruthCases([x + y for x, y in _pairs(self.true, other.true)], self.false + other.false)


@dataclass
class _PiecewiseLinear:
    """A number that is each form in its case."""

    branches: list[tuple[Case, Form]]

    def times(self, factor: Rational) -> _PiecewiseLinear:
        factor = plain(factor)
        return _PiecewiseLinear([(case, {i: factor * x for i, x in form.items()}) for case, form in self.branches])

    def plus(self, sign: int, other: _PiecewiseLinear) -> _PiecewiseLinear:
        return _PiecewiseLinear(
            [(x + y, _plus(f, sign, g)) for (x, f), (y, g) in _pairs(self.branches, other.branches)]
        )

    def at_least(self, other: _PiecewiseLinear) -> _TruthCases:
        gaps = self.plus(-1, other).branches
        true = [(*case, (gap, False)) for case, gap in gaps]
        return _TruthCases(true, [(*case, (_plus({}, -1, gap), True)) for case, gap in gaps])

    def extreme(self, other: _PiecewiseLinear, *, greatest: bool) -> _PiecewiseLinear:
        branches: list[tuple[Case, Form]] = []
        for (x, f), (y, g) in _pairs(self.branches, other.branches):
            for kept, rival in ((f, g), (g, f)):
                lead = _plus(kept, -1, rival) if greatest else _plus(rival, -1, kept)
                branches.append(((*x, *y, (lead, False)), kept))
        return _PiecewiseLinear(branches)


_OPERATIONS: dict[str, Callable[..., _PiecewiseLinear | _TruthCases]] = {
    "+": lambda x, y: x.plus(1, y),
    "-": lambda x, y: x.plus(-1, y),
    "neg": lambda x: x.times(-1),
    "min": lambda x, y: x.extreme(y, greatest=False),
    "max": lambda x, y: x.extreme(y, greatest=True),
    "abs": lambda x: x.extreme(x.times(-1), greatest=True),
    ">=": lambda x, y: x.at_least(y),
    "<=": lambda x, y: y.at_least(x),
    "<": lambda x, y: ~x.at_least(y),
    ">": lambda x, y: ~y.at_least(x),
    "=": lambda x, y: x.at_least(y) & y.at_least(x),
    "!=": lambda x, y: ~(x.at_least(y) & y.at_least(x)),
    "and": lambda x, y: x & y,
    "or": lambda x, y: ~(~x & ~y),
    "implies": lambda x, y: ~(x & ~y),
    "not": lambda x: ~x,
}


_Value: TypeAlias = (
    _PiecewiseLinear | _TruthCases | Rational
)  # a number or a truth value that no unknown affects stays as it is


def _split(value: _Value) -> _PiecewiseLinear | _TruthCases:
    if isinstance(value, bool):
        return _TruthCases([()], []) if value else _TruthCases([], [()])
    return (
        value
        if isinstance(value, _PiecewiseLinear | _TruthCases)
        else _PiecewiseLinear([((), {CONSTANT: plain(value)})])
    )


def _applied(operator: str, *values: _Value) -> _Value:
    known = [value for value in values if not isinstance(value, _PiecewiseLinear | _TruthCases)]
    if len(known) == len(values):
        return operate(operator, known)
    if operator == "*" or (operator == "/" and not isinstance(values[1], _PiecewiseLinear)):
        [varying] = (value for value in values if isinstance(value, _PiecewiseLinear))
        return varying.times(operate(operator, [Fraction(1), *known]))
    return _OPERATIONS[operator](*map(_split, values))


def failures(claim: Term, unknowns: Mapping[Leaf, int], point: Workspace) -> list[Case]:
    """Cases, one of which holds exactly when the claim is false. The point must be the current one."""

    def combine(node: Term, parts: list[_Value]) -> _Value:
        if isinstance(node, Apply) and node.operator in ("neg", "not", "abs"):
            return _applied(node.operator, *parts)
        if isinstance(node, Apply):
            return reduce(partial(_applied, node.operator), parts)
        if isinstance(node, Constant) and isinstance(node.value, Leaf):
            return _PiecewiseLinear([((), {unknowns[node.value]: 1})])
        if (number := rational_of(node)) is not None:
            return number
        if parts:
            return parts[0]
        return bool(point.evaluate(node)) if node.sort is Sort.TRUTH else stand_in(point.number(node))

    truth = _split(fold(claim, combine))
    assert isinstance(truth, _TruthCases)
    return truth.false

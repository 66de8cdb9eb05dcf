"""The ways in which a statement about some unknown numbers can be true or false, as systems of linear inequalities."""

from collections.abc import Callable, Mapping, Sequence, Sized
from fractions import Fraction
from typing import NamedTuple, TypeAlias, TypeVar, cast

from ....allowance import bits_of, keep, spend
from ....arithmetic.formulas import fold, operate
from ....arithmetic.rational_functions import Formula, stand_in
from ....reading import Number, Reader, Rejected, as_json, integer, require, string

MAX_CASES = 10_000
CONSTANT = -1

Form: TypeAlias = dict[int, Number]  # from the position of an unknown, or CONSTANT, to its factor
Case: TypeAlias = tuple[tuple[Form, bool], ...]  # each form is nonnegative, or positive if it is marked
Branches: TypeAlias = list[tuple[Case, Form]]  # a number, which is each form in its case


class NotLinear(Rejected):
    """Unknowns are multiplied or divided."""


class Truth(NamedTuple):
    true: list[Case]
    false: list[Case]


Partial: TypeAlias = Formula | bool | Branches | Truth  # a part of a statement, which is known or else split
Item = TypeVar("Item", Case, tuple[Case, Form])


def mixed(*terms: tuple[Number, Mapping[int, Number]]) -> Form:
    """The sum of factor * form."""
    total: Form = {}
    for factor, form in terms:
        for place, entry in form.items():
            spend(60, bits_of(factor), bits_of(entry))
            total[place] = total.get(place, 0) + factor * entry
    return total


def _weight(item: Sequence[Sized]) -> int:
    """About how many words a case or a branch takes."""
    return 20 + (len(item[0]) + 20 * len(item[1]) if len(item) == 2 else len(item))


def _pairs(first: list[Item], second: list[Item]) -> list[tuple[Item, Item]]:
    require(len(first) * len(second) <= MAX_CASES, f"a claim may split into at most {MAX_CASES:,} cases")
    weight = sum(map(_weight, first)) * len(second) + sum(map(_weight, second)) * len(first)
    spend(weight)
    keep(weight)
    return [(x, y) for x in first for y in second]


def _both(first: Truth, second: Truth) -> Truth:
    spend(len(first.false) + len(second.false))
    return Truth([x + y for x, y in _pairs(first.true, second.true)], first.false + second.false)


def _not(truth: Truth) -> Truth:
    return Truth(truth.false, truth.true)


def _scaled(factor: Number, number: Branches) -> Branches:
    return [(case, mixed((factor, form))) for case, form in number]


def _sum(first: Branches, second: Branches) -> Branches:
    return [(x + y, mixed((1, f), (1, g))) for (x, f), (y, g) in _pairs(first, second)]


def _at_least(first: Branches, second: Branches) -> Truth:
    gaps = _sum(first, _scaled(-1, second))
    return Truth(
        [(*case, (gap, False)) for case, gap in gaps], [(*case, (mixed((-1, gap)), True)) for case, gap in gaps]
    )


def _extreme(side: int, first: Branches, second: Branches) -> Branches:
    return [
        ((*x, *y, (mixed((side, kept), (-side, other)), False)), kept)
        for (x, f), (y, g) in _pairs(first, second)
        for kept, other in ((f, g), (g, f))
    ]


_OPERATIONS: dict[str, Callable[..., Branches | Truth]] = {
    "+": _sum,
    "-": lambda x, y: _sum(x, _scaled(-1, y)),
    "@min": lambda x, y: _extreme(-1, x, y),
    "@max": lambda x, y: _extreme(1, x, y),
    "@abs": lambda x: _extreme(1, x, _scaled(-1, x)),
    ">=": _at_least,
    "<=": lambda x, y: _at_least(y, x),
    "<": lambda x, y: _not(_at_least(x, y)),
    ">": lambda x, y: _not(_at_least(y, x)),
    "=": lambda x, y: _both(_at_least(x, y), _at_least(y, x)),
    "!=": lambda x, y: _not(_both(_at_least(x, y), _at_least(y, x))),
    "&": _both,
    "|": lambda x, y: _not(_both(_not(x), _not(y))),
    "=>": lambda x, y: _not(_both(x, _not(y))),
    "!": _not,
}


def _split(value: Partial) -> Branches | Truth:
    if isinstance(value, bool):
        return Truth([()], []) if value else Truth([], [()])
    return value if isinstance(value, list | Truth) else [((), {CONSTANT: stand_in(value)})]


def _apply(token: str, *values: Partial) -> Partial:
    known = [value for value in values if not isinstance(value, list | Truth)]
    if len(known) == len(values):
        return cast(Formula | bool, operate(token, *known))
    if known and (token == "*" or (token == "/" and known[0] is values[1])):
        [unknown] = [value for value in values if isinstance(value, list)]
        return _scaled(stand_in(cast(Formula, operate(token, Fraction(1), known[0]))), unknown)
    if token not in _OPERATIONS:
        raise NotLinear("the claim is not linear in the previsions")
    return _OPERATIONS[token](*map(_split, values))


def failures(code: object, number: Reader) -> list[Case]:
    """Cases, one of which holds whenever the statement is false. ``#3`` is the unknown at position 3."""

    def operand(token: str) -> Partial:
        return [((), {integer(token[1:]): Fraction(1)})] if token[0] == "#" else number(as_json(token))

    found = _split(fold(string(code), operand, _apply))
    if not isinstance(found, Truth):
        raise Rejected("a number stands where a truth value is needed")
    return found.false

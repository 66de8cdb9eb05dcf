"""The families of models that a claim may be restricted to, and what is known of a set function in each.

The order of the conditions, and of the operands of each ``min``, is part of the certificate's format.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Literal, TypeAlias

from exact.core.spaces import Space
from exact.core.terms import Apply, Role, Sort, Symbol, Term, number
from exact.errors import InputError, LimitError
from exact.theorems.always.unknowns import SIGNS

Family: TypeAlias = Literal["coherent", "precise", "two_monotone", "belief_functions"]

SET_FUNCTIONS = {"two_monotone": "2-monotone model", "belief_functions": "belief function"}
FAMILIES = {"coherent": "coherent model", "precise": "precise model", **SET_FUNCTIONS}
MAX_OUTCOMES = 5


def mass_names(family: str, space: Space, *, has_arbitrary: bool) -> list[str]:
    """The Möbius masses, if the family has them."""
    if family not in SET_FUNCTIONS:
        return []
    if has_arbitrary:
        raise InputError(
            f"a claim about every {FAMILIES[family]} needs given outcomes, and no arbitrary events or gambles"
        )
    if len(space) > MAX_OUTCOMES:
        raise LimitError(f"a claim about every {FAMILIES[family]} may have at most {MAX_OUTCOMES} outcomes")
    return [f"m{event}" for event in range(1, 2 ** len(space))]


def _mass(event: int) -> Term:
    return Symbol(f"m{event}", Sort.NUMBER, Role.BOUND)


def _number(operator: str, parts: Iterable[Term]) -> Term:
    return Apply(operator, parts, Sort.NUMBER)


def subsets(event: int) -> list[int]:
    """The nonempty ones, in ascending order."""
    return [each for each in range(1, event + 1) if not each & ~event]


def mass_conditions(family: str, size: int) -> Iterator[Term]:
    events = subsets(2**size - 1)
    yield Apply("=", [_number("+", map(_mass, events)), number(1)], Sort.TRUTH)
    for event in events:
        pairs = sorted(map(sum, combinations([1 << x for x in range(size) if event >> x & 1], 2)))
        for least in pairs if family == "two_monotone" and pairs else [event]:
            between = (_mass(each) for each in subsets(event) if not least & ~each)
            yield Apply(">=", [_number("+", between), number(0)], Sort.TRUTH)


def choquet_equation(value: Term, word: str, gamble: list[Term], given: list[Term] | None) -> Term:
    """What is known of the value of a prevision, from its gamble and its condition at each outcome."""
    if given is not None:
        gamble = [_number("*", [_number("-", [payoff, value]), inside]) for payoff, inside in zip(gamble, given)]
    parts = []
    for event in subsets(2 ** len(gamble) - 1):
        extreme = _number("min" if SIGNS[word] > 0 else "max", (y for x, y in enumerate(gamble) if event >> x & 1))
        parts.append(_number("*", [extreme, _mass(event)]))
    return Apply("=", [_number("+", parts), value if given is None else number(0)], Sort.TRUTH)

"""MuHy and the likelihood of a fixed pattern, as formulas in the counts of an urn."""

from __future__ import annotations

from fractions import Fraction
from functools import partial
from math import prod
from typing import Any

from exact.checker.kernel.rational_functions import Undefined
from exact.core.gambles import Gamble
from exact.core.spaces import Space
from exact.theorems.formulas import Formula, formula
from exact.theorems.gambles import entry, formulas_in


def _counts(space: Space, counts: Any) -> list[Formula]:
    from exact.core.variables.counts import listed_counts

    return [formula(entry(count)) for count in listed_counts(space, counts)]


def _chosen(count: Any, drawn: int) -> Any:
    """The binomial coefficient, as a polynomial in ``count``."""
    return prod(((count - step) * Fraction(1, step + 1) for step in range(drawn)), start=Fraction(1))


def _drawn(frame: Any, gamble: Gamble, counts: list[str], length: int, field: Any) -> Any:
    """The expectation of a gamble on so many draws from the urn."""
    from exact.theorems.cones import FieldFrame

    held = list(map(field.number, counts))
    if any(count < 0 for count in held) or sum(held) < length:
        raise Undefined("a count is negative, or the urn holds too few for the draws")
    [averages] = FieldFrame(frame, field, field.images).gains([gamble])
    terms = (average * prod(map(_chosen, held, drawn)) for drawn, average in zip(frame.space, averages))
    return sum(terms) / _chosen(sum(held), length)


def muhy_formula(gamble: Gamble, counts: Any, parameters: Any = None) -> Formula:
    """MuHy of a gamble on the first variables, at a count vector whose entries are formulas. They sum to N.

    >>> import sympy
    >>> from exact import Space, muhy_formula
    >>> m, N = sympy.symbols("m N")
    >>> both = (Space("ht") ** 2).event([("h", "h")])
    >>> ranges = {N: "[2, inf)", m: sympy.Interval(0, N)}
    >>> sympy.factor(muhy_formula(both, {"h": m, "t": N - m}, ranges).expression)
    m*(m - 1)/(N*(N - 1))
    """
    from exact.models.exchangeability.frames import CountFrame, Group
    from exact.models.exchangeability.operators import variables_of
    from exact.theorems.questions import closed_form

    variables, length = variables_of(gamble)
    frame, urn = CountFrame.of(Group(variables.name, variables.space, length)), _counts(variables.space, counts)
    placed = frame.gamble(variables.starting(gamble))
    codes = [count.code for count in urn]
    problem = {"kind": "form.urn", "frame": frame.to_json(), "gamble": frame.state(placed), "counts": codes}
    words = f"muhy({gamble} | [{', '.join(count.text for count in urn)}])"
    return closed_form(
        words, problem, formulas_in(gamble, *urn), parameters, partial(_drawn, frame, placed, codes, length)
    )


def likelihood_formula(space: Space, observed: Any, counts: Any, parameters: Any = None) -> Formula:
    """The chance that the first variables show the ``observed`` counts, given the ``counts`` of all, as formulas.

    >>> import sympy
    >>> from exact import Space, likelihood_formula
    >>> m, n = sympy.symbols("m n")
    >>> likelihood_formula(Space("ht"), {"h": 1}, [m, n], {m: "[1, inf)", n: "[0, inf)"})
    m/(m + n)
    """
    from exact.core.variables.counts import CountSpace, read_counts

    seen = read_counts(space, observed)
    return muhy_formula(CountSpace(space, sum(seen)).event([seen]), counts, parameters)

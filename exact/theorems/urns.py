"""MuHy and the likelihood of a fixed pattern, as formulas in the counts of an urn."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import prod

from exact.core.answers import Value
from exact.core.gambles import Gamble
from exact.core.parameters.formulas import Formula, formula, scalar
from exact.core.parameters.questions import closed_form, deferred
from exact.core.parameters.ranges import ParametersLike
from exact.core.spaces import Space
from exact.core.variables import Variables
from exact.core.variables.counts import CountsLike, CountSpace, listed_counts, read_counts
from exact.errors import InputError
from exact.models.exchangeability.extension import ExchangeableFamily
from exact.models.exchangeability.frames import CountFrame, Group
from exact.models.exchangeability.operators import variables_of
from exact.models.exchangeability.sized import FromUrn
from exact.numbers.rationals import rational
from exact.numbers.vectors import Rational


def _chosen(count: Rational, drawn: int) -> Fraction:
    """The binomial coefficient, as a polynomial in ``count``."""
    return prod(((count - step) * Fraction(1, step + 1) for step in range(drawn)), start=Fraction(1))


@dataclass(frozen=True, eq=False)
class UrnExpectation:
    """A gamble on the variables of a frame, which are drawn without replacement from an urn with these counts."""

    frame: CountFrame
    gamble: Gamble
    counts: list[Formula]

    @cached_property
    def on_whole_urn(self) -> FromUrn:
        """The same expectation, as a question about whole counts."""
        group = self.frame.groups[0]
        return FromUrn(ExchangeableFamily.of(Variables(group.base, name=group.name), ()), self.gamble)

    def __call__(self) -> Value:
        """Its expectation, at the current point."""
        frame, held, length = self.frame, list(map(rational, self.counts)), self.frame.groups[0].length
        if any(count < 0 for count in held) or sum(held) < length:
            raise InputError("a count is negative, or the urn holds too few for the draws")
        [averages], drawn = frame.gains([self.gamble]), frame.space
        ways = sum(average * prod(map(_chosen, held, counts)) for counts, average in zip(drawn, averages))
        stated = {"frame": frame.to_json(), "gamble": frame.state(self.gamble)}
        problem = {"kind": "form.urn", **stated, "counts": [count.code for count in self.counts]}
        return closed_form(problem, ways / _chosen(sum(held), length))


def muhy_formula(gamble: Gamble, counts: CountsLike, parameters: ParametersLike | None = None) -> Formula:
    """MuHy of a gamble on the first variables, at a count vector whose entries are formulas. They sum to N.

    ``parameters`` has the ranges of any symbols in the ``counts``.

    >>> import sympy
    >>> from exact import Space, muhy_formula
    >>> m, N = sympy.symbols("m N")
    >>> both = (Space("ht") ** 2).event([("h", "h")])
    >>> ranges = {N: "[2, inf)", m: sympy.Interval(0, N)}
    >>> sympy.factor(muhy_formula(both, {"h": m, "t": N - m}, ranges).expression)
    m*(m - 1)/(N*(N - 1))
    """
    variables, length = variables_of(gamble)
    frame = CountFrame.of(Group(variables.name, variables.space, length))
    urn = [formula(scalar(count)) for count in listed_counts(variables.space, counts)]
    draws = UrnExpectation(frame, frame.gamble(variables.starting(gamble)), urn)
    words = f"muhy({gamble} | [{', '.join(count.text for count in urn)}])"
    return deferred(Formula, words, draws, ["muhy", gamble, urn], parameters)


def likelihood_formula(
    space: Space, observed: CountsLike, counts: CountsLike, parameters: ParametersLike | None = None
) -> Formula:
    """The chance that the first variables show the ``observed`` counts, given the ``counts`` of all, as formulas.

    ``space`` has the outcomes of one variable, and ``parameters`` the ranges of any symbols in the counts.

    >>> import sympy
    >>> from exact import Space, likelihood_formula
    >>> m, n = sympy.symbols("m n")
    >>> likelihood_formula(Space("ht"), {"h": 1}, [m, n], {m: "[1, inf)", n: "[0, inf)"})
    m/(m + n)
    """
    seen = read_counts(space, observed)
    return muhy_formula(CountSpace(space, sum(seen)).event([seen]), counts, parameters)

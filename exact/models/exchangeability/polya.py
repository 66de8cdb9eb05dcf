"""The imprecise Dirichlet model of several draws.

Under one prior, the draws come from a Pólya urn that holds the counts, and a share of the strength for each outcome.
An expectation is a polynomial in those shares, and a prevision is its extreme on their simplex.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import floor
from typing import TYPE_CHECKING, NamedTuple

from exact.core.answers import Bounds, Evidence, Value
from exact.core.certificates import Certificate, Json
from exact.core.gambles import Event, Gamble
from exact.core.interface import Side
from exact.core.measures import Measure
from exact.core.parameters.questions import Undecidable
from exact.errors import LimitError, UndecidedError
from exact.models.exchangeability.de_finetti import MAX_DEGREE, MAX_OUTCOMES, MAX_TERMS, is_small
from exact.models.exchangeability.extension import ExchangeableFamily
from exact.models.exchangeability.polynomials import Averages
from exact.numbers.rational_functions import current_point
from exact.numbers.rationals import text, with_decimal
from exact.solver import simplices
from exact.solver.simplices import (
    Cuts,
    NegativeAtPoint,
    Shares,
    coefficient,
    corners,
    grid,
    shares_of,
    slopes,
    value_at,
)

if TYPE_CHECKING:
    from flint import fmpq_mpoly

WIDTH = Fraction(1, 10**9)
_ROUNDS = 12  # of better points, or of wider bounds


class _RatioMinimum(NamedTuple):
    """A ratio is ``high`` at the ``point``, and the ``cuts`` show that it is nowhere below ``low``."""

    low: Fraction
    high: Fraction
    point: Shares
    cuts: Cuts


def _least(top: fmpq_mpoly, bottom: fmpq_mpoly, width: Fraction) -> _RatioMinimum:
    def height(point: Shares) -> Fraction:
        return value_at(top, point) / value_at(bottom, point)

    point, may_be_exact = simplices.descended(top, bottom, min(grid(top.context().nvars(), 100), key=height)), True
    for _ in range(_ROUNDS):
        high = height(point)
        is_exact = may_be_exact and min(slopes(top - coefficient(high) * bottom, point)) >= 0
        if current_point() and not is_exact:
            raise Undecidable("the best prior was not found as a rational function of the parameters")
        low = high if is_exact else (floor(2 * high / width) - 1) * width / 2
        try:
            cuts = simplices.nonnegativity(top - coefficient(low) * bottom, [point])
        except NegativeAtPoint as dip:
            point = simplices.descended(top, bottom, dip.point)
            continue
        if cuts is not None:
            return _RatioMinimum(low, high, point, cuts)
        may_be_exact, width = False, width if is_exact else width * 100
    raise UndecidedError("no bounds were found on this prevision of several draws")


def prevision(
    family: ExchangeableFamily,
    urn: Sequence[Fraction],
    side: Side,
    gamble: Gamble,
    given: Event | None = None,
    width: Fraction | None = None,
) -> Value | Bounds:
    """``urn`` has the strength and then the counts. The family has no assessments. It is exact if that is rational."""
    (strength, *counts), space, size = urn, family.group.base, family.least(gamble, given)
    if not is_small(size, len(space)):
        raise LimitError(
            f"several draws of the Dirichlet model take at most {MAX_OUTCOMES} outcomes, "
            f"the first {MAX_DEGREE} variables, and {MAX_TERMS} count vectors of those"
        )
    averages, shares = Averages.of(family, size, gamble, given), shares_of(len(space))
    sign = 1 if side == "lower" else -1
    one = sum(shares[1:], shares[0])
    amounts = [coefficient(count) * one + coefficient(strength) * share for count, share in zip(counts, shares)]
    top, bottom = (averages.expected(table, amounts, one) for table in (averages.gain, averages.weight))
    if not all(value_at(bottom, corner) > 0 for corner in corners(len(space))):
        raise UndecidedError(
            "a prior can make this condition on several draws impossible. To learn from a sample, use observe"
        )
    found = _least(sign * top, bottom, width or WIDTH)
    low, high = sorted([sign * found.low, sign * found.high])
    best = Measure.from_sparse(space, dict(enumerate(found.point)))

    def certify() -> Certificate:
        shortest = family.finite(size)
        stated = {"model": family.problem("draws", shortest)["model"], **shortest.subject.query(gamble, given)}
        problem: Json = {"kind": "exchangeability.draws", "side": side, "size": size, **stated}
        problem |= {"strength": text(strength), "counts": list(map(text, counts))}
        answer = text(low) if low == high else [text(low), text(high)]
        return Certificate(problem, answer, {"shares": list(map(text, found.point)), "cuts": found.cuts})

    reason = f"the prior that shares out the strength as {best} gives {with_decimal(sign * found.high)}"

    def explain() -> str:
        return (
            f"Under a prior, the draws come from an urn that holds the counts and a share of the strength "
            f"{text(strength)} for each outcome, and each draw adds 1 to its outcome.\nHere {reason}.\n"
            f"No prior gives {'less' if sign > 0 else 'more'} than {with_decimal(sign * found.low)}: the difference "
            "is a polynomial in the shares with no negative coefficient on any piece of their simplex."
        )

    evidence = Evidence(certify, reason, explain, shares=best)
    return Value(low, evidence) if low == high else Bounds(low, high, evidence, reached=high - low <= (width or WIDTH))

"""E-admissibility for a finite set of measures as it stands, with no mixture of them."""

from __future__ import annotations

from collections.abc import Collection, Set
from fractions import Fraction

from exact.core.measures import Measure
from exact.core.parameters.holders import varies
from exact.core.parameters.questions import lifted
from exact.core.terms import Sort
from exact.errors import InputError
from exact.models.credal.options import Choice, CredalDecision, Options, Rejection, tabulated_decision
from exact.models.credal.sets import CredalSet
from exact.models.desirability.explanations import paragraphs
from exact.numbers.rationals import text


def hull_of(measures: Collection[Measure]) -> CredalSet:
    """The set that is given by these points, in an order that is the same on every run."""
    if not measures or not all(isinstance(each, Measure) for each in measures):
        raise InputError(
            "a finite set needs one or more measures, as in [space.measure([1, 0]), space.measure([0, 1])]"
        )
    points = list(measures)
    if isinstance(measures, Set):
        points.sort(key=str if varies(points) else tuple)
    return CredalSet.from_points(points[0].space, points)


@lifted(Sort.SET)
def e_admissible_at_points(hull: CredalSet, options: Options) -> Choice:
    """The options that have the greatest expectation under one of the points by which a set is given.

    Each measure may prefer another option, so a rejection names no rival in ``by``. Its ``margin`` is the least
    amount by which the option falls short of the best.
    """
    points, decision = hull._given_points, tabulated_decision(hull, options)
    assert isinstance(decision, CredalDecision)
    shortfalls: list[list[Fraction]] = []
    for point in points:
        scores = [point.vector.dot(option) for option in decision.vectors]
        highest = max(scores)
        shortfalls.append([highest - score for score in scores])
    best, rejected = {}, {}
    for option, column in enumerate(zip(*shortfalls)):
        if margin := min(column):
            reason = f"under each of the measures, some option is better by at least {text(margin)}"
            rejected[option] = Rejection((), margin, reason)
        else:
            best[option] = points[column.index(margin)]

    def explain() -> str:
        return paragraphs(*(f"No option beats {decision.name(option)} under {p}." for option, p in best.items()))

    witnesses = {decision.names[option]: point for option, point in best.items()}
    return decision.choice("e_admissible_at_points", rejected, explain, measures=witnesses)

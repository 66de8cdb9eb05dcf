"""The least and the greatest variance of a gamble.

Each member of a credal set gives a point ``(mean, second moment)``, and those points fill a polygon. The variance,
``second moment - mean^2``, is concave. So it is least at a corner of the polygon's floor, and greatest somewhere
on its roof. Each linear program finds one corner, and no vertex of the set is listed.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from exact.core.answers import Bounds, Evidence, Later, Value
from exact.core.certificates import Certificate, Json
from exact.core.gambles import Gamble
from exact.core.interface import AnyModel, Side, require_model
from exact.core.parameters.questions import lifted
from exact.core.spaces import EventLike, GambleLike
from exact.core.terms import Sort
from exact.models.credal.beliefs import Beliefs, tabulated, updated
from exact.models.credal.deviations import variance_by_previsions
from exact.models.credal.shapes import Minimum
from exact.models.desirability.explanations import paragraphs
from exact.numbers.rationals import text
from exact.numbers.vectors import Sparse, Vector, sparse_json


class _Moments(NamedTuple):
    """The expectations of the gamble and of its square, under the member that the weights give."""

    mean: Fraction
    second: Fraction
    weights: Sparse

    @property
    def variance(self) -> Fraction:
        return self.second - self.mean * self.mean


class _Polygon:
    """The pairs of moments that a model allows for a gamble."""

    def __init__(self, model: AnyModel, gamble: Gamble) -> None:
        self.gamble, self.beliefs = gamble, Beliefs(model)
        # A symmetric model averages a gamble, so the square is taken first.
        self.first, self.second = self.beliefs.payoffs(self.gamble), self.beliefs.payoffs(self.gamble * self.gamble)

    def point(self, weights: Sparse) -> _Moments:
        member = self.beliefs.shape.push(weights)
        return _Moments(member.dot(self.first), member.dot(self.second), weights)

    def corner(self, gamble: Vector) -> tuple[_Moments, Minimum]:
        """The point of a member that expects least from a gamble."""
        minimum = self.beliefs.shape.minimum(gamble)[1]
        return self.point(minimum.weights), minimum

    def best_between(self, one: _Moments, other: _Moments) -> _Moments:
        """The mixture of two members that has the greatest variance."""
        if run := other.mean - one.mean:
            share = ((other.second - one.second) / (2 * run) - one.mean) / run
            if 0 < share < 1:
                return self.point(self.beliefs.shape.blend([(1 - share, one.weights), (share, other.weights)]))
        return other if other.variance > one.variance else one

    def answer(self, side: Side, best: _Moments, proof: Callable[[], Json], why: Callable[[], str]) -> Value:
        measure = Later(lambda: self.beliefs.polytope.measure(best.weights))

        def certify() -> Certificate:
            query, member = {"gamble": self.beliefs.state(self.gamble)}, {"weights": sparse_json(best.weights)}
            return self.beliefs.certificate(f"credal.{side}_variance", query, text(best.variance), member | proof())

        def reason() -> str:
            return f"attained by the measure {measure.compute()}, under which the mean is {text(best.mean)}"

        def explain() -> str:
            return paragraphs(f"The {side} variance of f = {self.gamble} is {text(best.variance)}, {reason()}.", why())

        return Value(best.variance, Evidence(certify, reason, explain, measure=measure))


def _variance(side: Side, beliefs: AnyModel, gamble: GambleLike, given: EventLike | None, rule: str) -> Value | Bounds:
    model = require_model(beliefs, "a variance")
    read, condition = model._option(gamble), None if given is None else model._condition(given)
    asked = [read] if condition is None else [read, condition]
    found = tabulated(model, asked) if model._has_squares else model._tabulated(asked)
    if found is None:
        observed = None if condition is None else model._gamble(condition).as_event()
        return variance_by_previsions(updated(model, observed, rule), side, model._gamble(read))
    listed, [table, *conditions] = found
    polygon = _Polygon(updated(listed, conditions[0].as_event() if conditions else None, rule), table)
    return _least(polygon) if side == "lower" else _greatest(polygon)


@lifted(Sort.NUMBER)
def lower_variance(
    beliefs: AnyModel, gamble: GambleLike, given: EventLike | None = None, *, rule: str = "natural"
) -> Value | Bounds:
    """The least variance of a gamble over the credal set: the least ``lower((gamble - c)^2)`` for any ``c``.

    ``beliefs`` is any model. ``given`` and ``rule`` are as for ``lower``. The witness ``measure``
    attains the value, after any conditioning. A model whose measures cannot be listed is asked for previsions instead.
    The answer then has no ``measure``, and may be ``Bounds``.

    >>> from exact import Model, P, Space, lower_variance
    >>> value = lower_variance(Model(Space("ht"), [P([1, 0]).between("1/4", "2/3")]), [1, 0])
    >>> print(value, value.measure)
    3/16 (h: 1/4, t: 3/4)
    """
    return _variance("lower", beliefs, gamble, given, rule)


def _least(polygon: _Polygon) -> Value:
    (left, lowest), (right, highest) = polygon.corner(polygon.first), polygon.corner(-polygon.first)
    best = right if right.variance < left.variance else left
    pieces: list[tuple[Fraction, Fraction, Fraction, Minimum]] = []  # where each starts, and its line
    waiting = [(left, right)]
    while waiting:
        start, stop = waiting.pop()
        slope = (stop.second - start.second) / (stop.mean - start.mean) if start.mean != stop.mean else Fraction(0)
        below, minimum = polygon.corner(polygon.second.plus(-slope, polygon.first))
        height = below.second - slope * below.mean
        if below.variance < best.variance:
            best = below
        if all(height + (slope - end.mean) * end.mean >= best.variance for end in (start, stop)):
            pieces.append((start.mean, slope, height, minimum))
        else:
            waiting += [(a, b) for a, b in ((below, stop), (start, below)) if a.mean != b.mean]

    def proof() -> Json:
        lines = [{"slope": text(slope), **minimum.to_json()} for _, slope, _, minimum in pieces]
        breaks = [text(start) for start, *_ in pieces[1:]]
        return {"lowest": lowest.to_json(), "highest": highest.to_json(), "breaks": breaks, "lines": lines}

    def why() -> str:
        stops = [*(start for start, *_ in pieces[1:]), right.mean]
        lines = (
            f"  m from {text(start)} to {text(stop)}: P(f²) >= {text(height)} + ({text(slope)}) × m"
            for (start, slope, height, _), stop in zip(pieces, stops)
        )
        opening = "Whatever the mean m, one of these bounds on P(f²) keeps P(f²) - m² from being smaller:"
        return "\n".join([opening, *lines])

    return polygon.answer("lower", best, proof, why)


@lifted(Sort.NUMBER)
def upper_variance(
    beliefs: AnyModel, gamble: GambleLike, given: EventLike | None = None, *, rule: str = "natural"
) -> Value | Bounds:
    """The greatest variance of a gamble over the credal set: the least ``upper((gamble - c)^2)`` for any ``c``.

    The parameters are those of ``lower_variance``. The witness ``measure`` need not be a vertex.

    >>> from exact import Model, P, Space, upper_variance
    >>> value = upper_variance(Model(Space("ht"), [P([1, 0]).between("1/4", "2/3")]), [1, 0])
    >>> print(value, value.measure)
    1/4 (h: 1/2, t: 1/2)
    """
    return _variance("upper", beliefs, gamble, given, rule)


def _greatest(polygon: _Polygon) -> Value:
    left, right = polygon.corner(polygon.first)[0], polygon.corner(-polygon.first)[0]
    while True:
        best = polygon.best_between(left, right)
        above, minimum = polygon.corner((-polygon.second).plus(2 * best.mean, polygon.first))
        if above.second - best.second == 2 * best.mean * (above.mean - best.mean):
            break
        # The best point of the triangle is on one of its two new sides.
        if polygon.best_between(left, above).variance > polygon.best_between(above, right).variance:
            right = above
        else:
            left = above

    def why() -> str:
        return f"No variance is above the expectation of (f - {text(best.mean)})², whose upper prevision is that value."

    return polygon.answer("upper", best, lambda: {"stakes": sparse_json(minimum.stakes)}, why)

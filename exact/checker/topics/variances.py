"""The kind ``variances.by_previsions``: a variance in a model with no polytope of measures.

It is the least, over all centres ``c``, of the lower or upper prevision of ``(f - c)^2``. That is least at a mean of
``f``, so between its payoffs. Less ``c^2``, the lower prevision is concave in ``c``, and lies above the chord of two
centres. The upper one is convex, and lies above that chord beyond its ends.
"""

from fractions import Fraction
from itertools import combinations, pairwise
from typing import NamedTuple

from ..allowance import bits_of, spend
from ..reading import Json, Rejected, Verified, array, fields, is_array, rational, require, string, vector
from .parts import StatedModel
from .processes.previsions import show_range

Line = tuple[Fraction, Fraction]  # its slope, and its height at 0


class Tried(NamedTuple):
    """The prevision at this centre is from ``low`` to ``high``."""

    centre: Fraction
    low: Fraction
    high: Fraction


def _chord(one: Fraction, value: Fraction, other: Fraction, its_value: Fraction) -> Line:
    """Through the previsions at two centres, each less the square of its centre."""
    slope = ((its_value - other * other) - (value - one * one)) / (other - one)
    return slope, value - one * one - slope * one


def _least(lines: list[Line], left: Fraction, right: Fraction) -> Fraction:
    """The least of ``c^2`` plus the highest line. It is at an end, where a parabola turns, or where two cross."""
    turns = [-slope / 2 for slope, _ in lines]
    crossings = [(b[1] - a[1]) / (a[0] - b[0]) for a, b in combinations(lines, 2) if a[0] != b[0]]
    centres = [c for c in (left, right, *turns, *crossings) if left <= c <= right]
    return min(c * c + max(slope * c + height for slope, height in lines) for c in centres)


def _floor(is_lower: bool, tried: list[Tried], place: int) -> Fraction:
    """A bound from below on the previsions between the centre at this place and the next."""
    left, right = tried[place : place + 2]
    if is_lower:
        return _least([_chord(left.centre, left.low, right.centre, right.low)], left.centre, right.centre)
    beyond = ((left, place - 1), (right, place + 2))
    pairs = ((near, tried[far]) for near, far in beyond if 0 <= far < len(tried))
    return _least(
        [_chord(near.centre, near.low, far.centre, far.high) for near, far in pairs], left.centre, right.centre
    )


def by_previsions(problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind side of gamble", "updated")
    model, side, gamble = StatedModel(problem), string(problem["side"]), problem["gamble"]
    require(side in ("lower", "upper"), "the side is unknown")
    require(proof["mean"]["question"]["gamble"] == gamble, "the mean is not that of the gamble")
    mean = model.prevision("lower", proof["mean"])  # this reads and states the gamble
    if (outcomes := model.outcomes(proof["mean"])) is None:
        raise Rejected("the outcomes of this model cannot be gone through")
    tried = []
    for part in array(proof["centres"]):
        centre, found = rational(part["centre"]), model.prevision(side, part)
        pairs = outcomes.payoffs([gamble, part["question"]["gamble"]])
        require(all((f - centre) ** 2 == square for f, square in pairs), "a gamble is not the squared distance")
        spend(400, longest := 4 * max(map(bits_of, (centre, found.low, found.high))), longest)
        tried.append(Tried(centre, found.low, found.high))
    payoffs = [f for [f] in outcomes.payoffs([gamble])]
    require(len(tried) > 2 and all(a.centre < b.centre for a, b in pairwise(tried)), "the centres are not in order")
    require(tried[0].centre <= min(payoffs) and max(payoffs) <= tried[-1].centre, "the centres leave out a payoff")
    low, high = vector(answer, 2) if is_array(answer) else [rational(answer)] * 2
    require(min(each.high for each in tried) <= high, "no centre gives so small a prevision")
    floors = (_floor(side == "lower", tried, place) for place in range(len(tried) - 1))
    require(low <= min(floors), "a smaller variance is not ruled out")
    statement = f"the {side} variance of the gamble is {show_range(low, high)}, where\n{mean.verified.statement}"
    return Verified(statement, model.uncovered)


KINDS = {"by_previsions": by_previsions}

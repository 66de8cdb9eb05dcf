"""Previsions that are extremes of polynomials on a simplex: at infinite length, and in the Dirichlet model.

A gamble on the first variables has an average for each of their count vectors. If the draws come from an urn in which
each draw adds ``change`` to the amount of its outcome, its expectation is the sum of those averages, each times the
number of sequences with these counts and the rising product of the amounts. That is divided by the same number for
every gamble. A change of 0 gives independent draws, and a change of 1 the predictions of a Dirichlet prior.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from math import comb, prod
from operator import mul

from ...allowance import spend
from ...arithmetic.counts import count_vectors
from ...arithmetic.vectors import Vector, combine
from ...kernel.simplices import require_nonnegative
from ...printing import listed, show
from ...reading import (
    Json,
    Number,
    Verified,
    array,
    fields,
    integer,
    is_array,
    mass_function,
    rational,
    require,
    string,
    vector,
)
from ..desirability.stated import SIGNS, Model


def orders(counts: Sequence[int]) -> int:
    """The number of sequences with these counts."""
    return prod(map(comb, accumulate(counts), counts))


def with_length(stated: Json, length: int) -> Json:
    """The model, which states one group of variables and no length, on that many of them.

    Only an exchangeable frame has groups, so ``Model`` refuses any other.
    """
    [group] = stated["frame"]["groups"]
    require("length" not in group, "the model states a length")
    return stated | {"frame": stated["frame"] | {"groups": [group | {"length": length}]}}


def shape_of(model: Model) -> tuple[int, int]:
    """The number of variables, and of their outcomes."""
    [group] = model.frame.groups  # type: ignore[attr-defined]
    return group.length, group.categories


def _expected(averages: Vector, size: int, amounts: Sequence[Number], change: Number) -> Fraction:
    rising = [list(accumulate((x + change * k for k in range(size)), mul, initial=1)) for x in amounts]
    spend(30 * len(averages.entries) * len(amounts))
    return Fraction(0) + sum(
        prod((own[count] for own, count in zip(rising, counts)), start=averages.at(place) * orders(counts))
        for place, counts in enumerate(count_vectors(size, len(amounts)))
        if type(averages.entries[place]) is not int or averages.entries[place]
    )


def _require_covered(model: Model, target: Vector, proof: Json) -> None:
    """Under all independent draws, the target is worth at least the bets at the proof's stakes."""
    size, categories = shape_of(model)
    rest = model.cone.book.less_bets(target, model.cone.stakes(proof["stakes"]))
    require_nonnegative(lambda chances: _expected(rest, size, chances, 0), categories, proof["cuts"])


def require_limit(model: Model, target: Vector, weight: Vector, proof: Json) -> None:
    """The target, plus any positive multiple ``e`` of the weight, is desirable at some length.

    At some stakes the target is covered. At others so is the weight less a positive number ``d``, unless it is 1. So
    ``target + e * weight`` exceeds some bets by ``e * d`` for all chances. Then it exceeds them at every count vector
    of some length, since Bernstein coefficients tend to their polynomial.
    """
    fields(proof, "stakes cuts", "condition")
    _require_covered(model, target, proof)
    if "condition" in proof:
        require((least := rational(proof["condition"]["at_least"])) > 0, "the condition may have probability zero")
        _require_covered(model, combine([(1, weight), (-least, model.frame.ones)]), proof["condition"])
    else:
        require(all(weight.at(place) > 0 for place in range(len(weight.entries))), "the condition may be impossible")


def draws(problem: Json, answer: Json, proof: Json) -> Verified:
    """The extreme, over all ways to share out the strength, of an expectation given an event.

    The weight of the event has no negative coefficient in the shares. So it is positive if it is so at each corner.
    """
    fields(problem, "kind side model size gamble strength counts", "given")
    model, sign = Model(with_length(problem["model"], integer(problem["size"], 1))), SIGNS[string(problem["side"])]
    require(
        not model.frame.is_updated and not model.assessments, "the Dirichlet model has no assessments and no update"
    )
    (size, categories), strength = shape_of(model), rational(problem["strength"])
    require(strength > 0, "the strength is not positive")
    counts = [integer(count) for count in array(problem["counts"], categories)]
    low, high = vector(answer, 2) if is_array(answer) else [rational(answer)] * 2
    gain, weight = model.frame.embed(problem)

    def expected(averages: Vector, shares: Sequence[Number]) -> Fraction:
        one = sum(shares)
        return _expected(averages, size, [one * count + share * strength for count, share in zip(counts, shares)], one)

    corners = ([Fraction(place == own) for place in range(categories)] for own in range(categories))
    require(all(expected(weight, corner) > 0 for corner in corners), "a prior makes the condition impossible")
    outer, inner = (combine([(sign, gain), (-sign * end, weight)]) for end in [low, high][::sign])
    require(expected(inner, mass_function(proof["shares"], categories)) <= 0, "the prior does not reach the value")
    require_nonnegative(lambda shares: expected(outer, shares), categories, proof["cuts"])
    value = f"= {show(low)}" if low == high else f"is from {show(low)} to {show(high)}"
    return Verified(
        f"{problem['side']}({model.show_query(problem)}) {value} for the next variables, by the imprecise Dirichlet "
        f"model of strength {show(strength)} after the counts [{listed(map(show, counts), len(counts))}]\n{model}"
    )

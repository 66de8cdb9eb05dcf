"""Generators for the part of a cone that vanishes outside a condition: the updated model."""

from __future__ import annotations

from typing import NamedTuple

from exact.core.certificates import Json
from exact.models.desirability.cone import Bet, Cone
from exact.models.desirability.witnesses import Layers
from exact.numbers.vectors import Vector, combine


class Restriction(NamedTuple):
    """The updated cone holds the ``sure`` bets, and lies in what they generate with the ``doubtful`` ones.

    A bet is doubtful when it needs a sliver of another bet, and not only of its own condition. That
    takes a conditional assessment whose condition neither contains the observed event nor lies inside it.
    """

    sure: list[Bet]
    doubtful: list[Bet]
    proof: Json  # the measures that rule out bets, from which the checker finds the same generators


def restriction(cone: Cone, weight: Vector) -> Restriction:
    """Take the extreme rays among the stakes whose payoff is at most zero outside the condition."""
    from exact.solver.polyhedra import extreme_rays

    inside = set(weight.support())
    outside = [outcome for outcome in range(cone.size) if outcome not in inside]
    indicator = Vector.indicator(inside, cone.size)
    reduction = cone.prices(weight).reduction
    left, proof = reduction.left, Layers(reduction.layers).to_json()
    if not left:
        return Restriction([], [], proof | {"narrow": {"layers": []}})
    in_force = {j: set() if cone.bets[j].closed else set(cone.weight(j).support()) for j in left}
    narrow = [j for j in left if not inside <= in_force[j]]
    alone = Cone(cone.size, [cone.bets[j] for j in narrow]).expose_faces([weight])
    self_sufficient = {narrow[k] for k in alone.left}

    payoffs = [Vector(cone.payoff(j).numerators) for j in left]
    nonnegative = [[int(j == k) for j in left] for k in left]
    losing = [[-payoff.numerators[outcome] for payoff in payoffs] for outcome in outside]
    found = Restriction([], [], proof | {"narrow": Layers(alone.layers).to_json()})
    for ray in sorted(extreme_rays(len(left), nonnegative + losing)[0], reverse=True):
        used = {j for j, stake in zip(left, ray) if stake}
        total = combine([(stake, payoff) for stake, payoff in zip(ray, payoffs) if stake])
        needed = set().union(*(in_force[j] for j in used))
        gain, margin = total.times(indicator), needed & inside
        bet = Bet(gain, Vector.indicator(margin, cone.size), closed=not margin)
        if all(total.numerators[outcome] < 0 for outcome in needed - inside):
            found.sure.append(bet)
            continue
        found.sure.append(Bet(gain, indicator))
        if used <= self_sufficient:
            found.doubtful.append(bet)
    return found

"""Proofs about whole cones: one includes another, or has these generators."""

from collections.abc import Sequence
from functools import partial
from itertools import chain

from ...arithmetic.bets import Bet
from ...arithmetic.polyhedra import is_multiple
from ...arithmetic.vectors import Vector, combine
from ...kernel.linear import Cone
from ...printing import listed
from ...reading import (
    Json,
    Space,
    SparseEntries,
    Verified,
    array,
    boolean,
    fields,
    integer,
    rational,
    require,
    support,
    weights,
)
from .restriction import in_force, require_generators
from .stated import Model, consistent_model


def unit(model: Model, outcome: int) -> Vector:
    """The indicator of one outcome."""
    return Vector(SparseEntries(model.frame.space.size, {outcome: 1}))


def closed_generators(model: Model) -> list[Vector] | None:
    """The closed generators of the cone, other than the indicators of outcomes.

    An update has none if every bet is open and in force at an observed outcome. Otherwise they are not known.
    """
    bets = model.cone.bets
    if not model.frame.is_updated:
        return [bet.payoff for bet in bets if bet.weight is None]
    observed = support(model.observed.entries)
    if all(bet.weight and any(bet.weight.entries[x] for x in observed) for bet in bets):
        return []
    return None


def _generator(model: Model, written: Json) -> Bet:
    fields(written, "gamble", "margin")
    margin = model.vector(written["margin"]) if "margin" in written else None
    require(margin is None or (min(margin.entries) >= 0 and any(margin.entries)), "a margin is not a gain")
    return Bet(model.vector(written["gamble"]), margin, "a generator")


def _holds_all(cone: Cone, bets: Sequence[Bet], proofs: Json) -> None:
    for bet, proof in zip(bets, array(proofs, len(bets))):
        cone.holds(bet, proof)


def _includes(stated: Json, other: Json, holds: bool, proof: Json) -> Verified:
    """The first cone includes the second, or does not. The statement only describes the two models."""
    require(stated["frame"] == other["frame"], "the models are not about the same outcomes")
    first = consistent_model(stated, proof["consistency"])
    second = consistent_model(other, proof["other_consistency"])
    both = f"\nthe first is {first}\nthe second is {second}"
    if not holds:
        gamble = first.vector(proof["gamble"])
        second.cone.desirable(gamble, proof)
        first.cone.undesirable(gamble, proof)
    elif first.frame.is_updated and "generators" in proof:
        bets = [_generator(first, each) for each in array(proof["generators"])]
        _holds_all(first.cone, bets, proof["proofs"])
        return Verified(both, require_generators(second, bets, proof))
    else:
        _holds_all(first.cone, second.cone.bets, proof["proofs"])
    return Verified(both)


def implies(problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind model other")
    found = _includes(problem["model"], problem["other"], boolean(answer), proof)
    verb = "implies" if answer else "does not imply"
    return Verified(f"the first model {verb} the second{found.statement}", found.uncovered)


def equals(problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind model other")
    pairs = {
        "forward": (problem["model"], problem["other"]),
        "backward": (problem["other"], problem["model"]),
    }
    require(len(proof) == (2 if boolean(answer) else 1), "equality takes both ways, and a difference one")
    found = [_includes(*pairs[way], boolean(answer), part) for way, part in proof.items()]
    uncovered = max(each.uncovered for each in found)
    return Verified(f"two models {'are equal' if answer else 'differ'}{found[0].statement}", uncovered)


def _show_vector(space: Space, vector: Vector) -> str:
    return space.show_gamble([vector.at(outcome) for outcome in range(space.size)])


def _show_generator(space: Space, bet: Bet) -> str:
    if bet.weight is None:
        return f"closed {_show_vector(space, bet.payoff)}"
    return f"open {_show_vector(space, bet.payoff)} with the margin {_show_vector(space, bet.weight)}"


def _require_not_implied(others: Cone, bet: Bet, proof: Json) -> None:
    """The bet declares a gamble desirable that the others do not."""
    epsilon = rational(proof["epsilon"])
    require(bet.weight is None or epsilon > 0, "an open generator needs a positive margin")
    others.undesirable(combine([(1, bet.payoff), (epsilon, bet.weight or others.zero)]), proof)


def _require_irredundant(spanned: Cone, proofs: Json) -> None:
    bets = list(spanned.bets)
    for index, (bet, proof) in enumerate(zip(bets, array(proofs, len(bets)))):
        _require_not_implied(Cone(spanned.space, bets[:index] + bets[index + 1 :]), bet, proof)


def require_earliest(model: Model, generators: Json, proofs: Json) -> None:
    """The generators are the assessments that are left when each that the others imply is dropped, the last first.

    A cone may have irredundant lists of different lengths, and this singles out one.
    """
    bets, kept = list(model.cone.bets), list[Bet]()
    for proof in array(proofs, len(bets)):
        bet = bets.pop()
        others = Cone(model.cone.space, bets + kept)
        if "epsilon" in proof:
            _require_not_implied(others, bet, proof)
            kept.insert(0, bet)
        else:
            others.holds(bet, proof)
    for bet, written in zip(kept, array(generators, len(kept))):
        listed = _generator(model, written)
        is_same = is_multiple(listed.payoff.entries, bet.payoff.entries) and in_force(listed) == in_force(bet)
        require(is_same, "a generator is not the assessment that is kept")


def _is_needed(spanned: Cone, indicator: Vector, outcome: int, proof: Json) -> bool:
    """Whether the indicator of an outcome is a generator too, since no combination of the others gives it."""
    if "layers" in proof:
        spanned.consistent(proof, indicator)
        return True
    stakes = weights(proof["stakes"], len(spanned.bets))
    require(bool(stakes), "the combination is empty")
    paid = combine([(stake, spanned.bets[index].payoff) for index, stake in stakes.items()]).at(outcome)
    spanned.desirable(combine([(paid + 1, indicator)]), proof)
    return False


def generators(problem: Json, answer: Json, proof: Json) -> Verified:
    """These gambles and indicators generate the natural extension, and none can be left out."""
    fields(problem, "kind model")
    fields(answer, "generators units")
    model = consistent_model(problem["model"], proof["consistency"])
    space = model.frame.space
    bets = [_generator(model, each) for each in array(answer["generators"])]
    spanned = Cone(space, bets)
    _holds_all(model.cone, bets, proof["held"])
    spanning, uncovered = model.cone.bets, tuple[str, ...]()
    if model.frame.is_updated:
        spanning = [_generator(model, each) for each in array(proof.get("generators", []))]
        uncovered = require_generators(model, spanning, proof)
    _holds_all(spanned, spanning, proof["spanned"])
    _require_irredundant(spanned, proof["needed"])
    outcomes = support(model.observed.entries)
    proofs = array(proof["units"], len(outcomes))
    units = [x for x, found in zip(outcomes, proofs) if _is_needed(spanned, unit(model, x), x, found)]
    require([integer(each) for each in array(answer["units"])] == units, "the unit gambles are not those shown")
    shown = chain(map(partial(_show_generator, space), bets), (f"closed {space.show_event([x])}" for x in units))
    statement = f"the irredundant generators are {listed(shown, len(bets) + len(units))}\n{model}"
    return Verified(statement, uncovered)

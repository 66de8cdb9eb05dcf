"""Proofs about whole cones: one includes another, or has these generators."""

from functools import partial
from itertools import chain

from ...allowance import keep, spend
from ...kernel.linear import Bet, Cone, Vector, combine
from ...printing import listed
from ...reading import Json, Space, Verified, array, boolean, fields, integer, rational, require
from .stated import Model, Reader, consistent_model

UNLISTED = ("that the listed generators span the whole updated model",)


def inside(model: Model) -> list[int]:
    """The outcomes that agree with what was observed."""
    return [outcome for outcome, weight in enumerate(model.frame.embed({})[1].entries) if weight]


def unit(model: Model, outcome: int) -> Vector:
    spend(2 * model.frame.space.size)
    keep(model.frame.space.size)
    return Vector([int(x == outcome) for x in range(model.frame.space.size)])


def _generator(model: Model, written: Json) -> Bet:
    fields(written, "gamble", "margin")
    margin = model.vector(written["margin"]) if "margin" in written else None
    require(margin is None or (min(margin.entries) >= 0 and any(margin.entries)), "a margin is not a gain")
    return Bet(model.vector(written["gamble"]), margin, "a generator")


def _holds_all(cone: Cone, bets: list[Bet], proofs: Json) -> None:
    for bet, proof in zip(bets, array(proofs, len(bets))):
        cone.holds(bet, proof)


def _includes(stated: Json, other: Json, holds: bool, proof: Json, number: Reader) -> Verified:
    """The statement describes the two models."""
    require(stated["frame"] == other["frame"], "the models are not about the same outcomes")
    first = consistent_model(stated, proof["consistency"], number)
    second = consistent_model(other, proof["other_consistency"], number)
    both = f"\nthe first is {first}\nthe second is {second}"
    if not holds:
        gamble = first.vector(proof["gamble"])
        second.cone.desirable(gamble, proof)
        first.cone.undesirable(gamble, proof)
    elif first.frame.is_updated and "generators" in proof:
        _holds_all(first.cone, [_generator(first, each) for each in array(proof["generators"])], proof["proofs"])
        return Verified(both, UNLISTED)
    else:
        _holds_all(first.cone, list(second.cone.bets), proof["proofs"])
    return Verified(both)


def implies(problem: Json, answer: Json, proof: Json, number: Reader = rational) -> Verified:
    fields(problem, "kind model other")
    both, uncovered = _includes(problem["model"], problem["other"], boolean(answer), proof, number)
    return Verified(f"the first model {'implies' if answer else 'does not imply'} the second{both}", uncovered)


def equals(problem: Json, answer: Json, proof: Json, number: Reader = rational) -> Verified:
    fields(problem, "kind model other")
    pairs = {
        "forward": (problem["model"], problem["other"]),
        "backward": (problem["other"], problem["model"]),
    }
    require(len(proof) == (2 if boolean(answer) else 1), "equality takes both ways, and a difference one")
    found = [_includes(*pairs[way], answer, proof[way], number) for way in proof]
    uncovered = max(each.uncovered for each in found)
    return Verified(f"two models {'are equal' if answer else 'differ'}{found[0].statement}", uncovered)


def _shown(space: Space, bet: Bet) -> str:
    payoff, *margin = (space.show_gamble(list(map(v.at, range(space.size)))) for v in (bet.payoff, bet.weight) if v)
    return f"open {payoff} with the margin {margin[0]}" if margin else f"closed {payoff}"


def generators(problem: Json, answer: Json, proof: Json, number: Reader = rational) -> Verified:
    fields(problem, "kind model")
    fields(answer, "generators units")
    model = consistent_model(problem["model"], proof["consistency"], number)
    space, outcomes = model.frame.space, inside(model)
    bets = [_generator(model, each) for each in array(answer["generators"])]
    spanned = Cone(space, bets, number)
    _holds_all(model.cone, bets, proof["held"])
    if not model.frame.is_updated:
        _holds_all(spanned, list(model.cone.bets), proof["spanned"])
    for index, (bet, needed) in enumerate(zip(bets, array(proof["needed"], len(bets)))):
        epsilon = number(needed["epsilon"])
        require(bet.weight is None or epsilon > 0, "an open generator needs a positive margin")
        gamble = combine([(1, bet.payoff), (epsilon, bet.weight or spanned.zero)])
        Cone(space, bets[:index] + bets[index + 1 :], number).undesirable(gamble, needed)
    units = []
    for outcome, found in zip(outcomes, array(proof["units"], len(outcomes))):
        if "layers" in found:
            spanned.consistent(found, unit(model, outcome))
            units.append(outcome)
        else:
            stakes = spanned.stakes(found["stakes"])
            require(bool(stakes), "the combination is empty")
            paid = combine([(stake, bets[index].payoff) for index, stake in stakes.items()]).at(outcome)
            spanned.desirable(combine([(paid + 1, unit(model, outcome))]), found)
    require([integer(each) for each in array(answer["units"])] == units, "the unit gambles are not those shown")
    shown = chain(map(partial(_shown, space), bets), (f"closed {space.show_event([outcome])}" for outcome in units))
    statement = f"the irredundant generators are {listed(shown, len(bets) + len(units))}\n{model}"
    return Verified(statement, UNLISTED if model.frame.is_updated else ())

"""The kinds ``model.*``: questions about the natural extension of one model."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ...kernel.linear import Vector, combine
from ...printing import listed, show
from ...reading import Json, Verified, array, boolean, fields, integer, rational, require
from . import inclusion
from .stated import Model, Reader, consistent_model


def check_value(model: Model, query: Json, sign: int, value: Any, proof: Json) -> None:
    """The natural extension of the query is the value: the lower prevision for sign 1, the upper for -1."""
    gain, weight = model.frame.embed(query)
    target = combine([(sign, gain), (-sign * value, weight)])
    model.cone.limit(target, weight, proof)
    model.cone.attained([target], weight, proof)


def prevision(side: str, problem: Json, answer: Json, proof: Json, number: Reader = rational) -> Verified:
    fields(problem, "kind model gamble rule", "given")
    model, value, sign = (
        consistent_model(problem["model"], proof["consistency"], number),
        number(answer),
        1 if side == "lower" else -1,
    )
    cone, (gain, weight) = model.cone, model.frame.embed(problem)
    regular = {"natural": False, "regular": True}[problem["rule"]]
    if regular and "null" not in proof:
        target = combine([(sign, gain), (-sign * value, weight)])
        cone.slack(target, cone.stakes(proof["stakes"]))
        require(len(proof["layers"]) == 1, "regular extension takes one measure from the credal set")
        cone.attained([target], weight, proof)
    else:
        if regular:
            loss = cone.slack(cone.zero, cone.stakes(proof["null"]["stakes"])).entries
            require(all(s or not w for s, w in zip(loss, weight.entries)), "the condition may be possible")
        check_value(model, problem, sign, value, proof)
    return Verified(f"{side}({model.show_query(problem)}) = {show(value)} by {problem['rule']} extension\n{model}")


def _said(holds: bool, yes: str, no: str, model: Model) -> Verified:
    return Verified(f"{yes if holds else no}\n{model}")


def avoids(loss: str, problem: Json, answer: Json, proof: Json, number: Reader = rational) -> Verified:
    fields(problem, "kind model")
    model, holds = Model(problem["model"], number), boolean(answer)
    cone = model.cone
    require(not model.frame.is_updated or (holds and loss == "non-positivity"), "the model is an updated one")
    if holds and loss == "non-positivity":
        cone.consistent(proof)
    elif holds:
        masses = cone.masses(proof)
        left = cone.rule_out(masses)
        if loss == "sure loss":
            require(sum(masses[0].values()) > 0, "the measure is zero")
        else:
            reached = sum(mass > 0 for mass in masses[-1].values()) if left else cone.space.size
            require(reached == cone.space.size, "the last measure misses an outcome")
    elif loss == "non-positivity":
        cone.desirable(cone.zero, proof)
    else:
        lost = cone.desirable_or_zero(cone.zero, proof).entries
        require(all(lost) if loss == "sure loss" else any(lost), f"the bets do not incur {loss}")
    return _said(holds, f"the model avoids {loss}", f"the model does not avoid {loss}", model)


def coherent(problem: Json, answer: Json, proof: Json, number: Reader = rational) -> Verified:
    fields(problem, "kind model")
    if "consistency" not in proof:
        require(not boolean(answer), "coherence needs a proof of consistency")
        return Verified(f"not coherent: {avoids('non-positivity', problem, False, proof, number).statement}")
    model = consistent_model(problem["model"], proof["consistency"], number)
    require(not model.frame.is_updated, "the model is an updated one")
    bets, stated = model.cone.bets, model.assessments
    unsettled = {index for index, each in enumerate(stated) if each["type"] in ("lower", "upper")}
    changes = []
    for key, found in proof["raised"].items():
        each, value = stated[index := integer(key)], number(found["value"])
        sign = {"lower": 1, "upper": -1}[each["type"]]
        check_value(model, each, sign, value, found)
        require(value != number(each["bound"]), f"{bets[index].name} is not raised")
        changes.append(f"{model.show_assessment(each)} tightens to {show(value)}")
        unsettled.remove(index)
    for group in array(proof["tight"]):
        members = [integer(index) for index in array(group["assessments"])]
        weight = bets[members[0]].weight or model.cone.zero
        require(all(bets[index].weight == weight for index in members), "the conditions in a group differ")
        model.cone.attained([bets[index].payoff for index in members], weight, group)
        unsettled.difference_update(members)
    require(not unsettled, "an assessed bound is not accounted for")
    require(boolean(answer) == (not changes), "the answer is not the one that the proof shows")
    no = f"the model is consistent but not coherent: {listed(changes, len(changes), separator='; ')}"
    return _said(answer, "the model is coherent", no, model)


def _asked(problem: Json, proof: Json, number: Reader) -> tuple[Model, Vector]:
    fields(problem, "kind model gamble")
    model = consistent_model(problem["model"], proof["consistency"], number)
    return model, model.frame.embed(problem)[0]


def _is(holds: bool, quality: str, problem: Json, model: Model) -> Verified:
    gamble = model.show_query(problem)
    return _said(holds, f"{gamble} is {quality}", f"{gamble} is not {quality}", model)


def desirable(problem: Json, answer: Json, proof: Json, number: Reader = rational) -> Verified:
    model, target = _asked(problem, proof, number)
    (model.cone.desirable if boolean(answer) else model.cone.undesirable)(target, proof)
    return _is(answer, "desirable", problem, model)


def by_value(quality: str, problem: Json, answer: Json, proof: Json, number: Reader = rational) -> Verified:
    model, value = _asked(problem, proof, number)[0], number(proof["value"])
    check_value(model, problem, 1, value, proof)
    holds = value == 0 if quality == "marginally" else value >= 0
    require(boolean(answer) == holds, f"the lower prevision is {show(value)}")
    return _is(answer, f"{quality} desirable", problem, model)


def weakly_desirable(problem: Json, answer: Json, proof: Json, number: Reader = rational) -> Verified:
    model, target = _asked(problem, proof, number)
    cone, uncovered = model.cone, tuple[str, ...]()
    if not boolean(answer):
        addend = model.vector(proof["addend"])
        cone.desirable(addend, proof)
        cone.undesirable(combine([(1, target), (1, addend)]), proof)
    elif "limits" not in proof:
        cone.desirable_or_zero(target, proof)
    else:
        inside, limits = inclusion.inside(model), array(proof["limits"])
        addends = [inclusion.unit(model, outcome) for outcome in inside]
        if not model.frame.is_updated:
            addends += [bet.payoff for bet in cone.bets if bet.weight is None]
        elif not all(bet.weight and any(bet.weight.entries[x] for x in inside) for bet in cone.bets):
            addends += [model.vector(limit["addend"]) for limit in limits[len(inside) :]]
            uncovered = inclusion.UNLISTED
        for addend, limit in zip(addends, array(limits, len(addends))):
            cone.limit(target, addend, limit)
    return Verified(_is(answer, "weakly desirable", problem, model).statement, uncovered)


KINDS: dict[str, Callable[..., Verified]] = {
    "lower": partial(prevision, "lower"),
    "upper": partial(prevision, "upper"),
    "avoids_sure_loss": partial(avoids, "sure loss"),
    "avoids_partial_loss": partial(avoids, "partial loss"),
    "avoids_nonpositivity": partial(avoids, "non-positivity"),
    "coherent": coherent,
    "desirable": desirable,
    "marginally_desirable": partial(by_value, "marginally"),
    "almost_desirable": partial(by_value, "almost"),
    "weakly_desirable": weakly_desirable,
    "implies": inclusion.implies,
    "equals": inclusion.equals,
    "generators": inclusion.generators,
}

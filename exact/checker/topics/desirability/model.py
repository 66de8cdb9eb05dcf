"""The kinds ``model.*``: questions about the natural extension of one model.

Most ask only the methods of its ``Cone``, so they also serve a model whose outcomes are not listed.
"""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from ...arithmetic.bets import Bet
from ...arithmetic.vectors import Vector, combine
from ...kernel.linear import Cone
from ...printing import listed, show
from ...reading import (
    Json,
    Kind,
    Number,
    Verified,
    array,
    as_json,
    boolean,
    fields,
    formula_reader,
    integer,
    rational,
    require,
    string,
    support,
)
from ...sharing import remembering
from . import inclusion
from .restriction import require_closed_generators
from .stated import SIGNS, Model, consistent_model, read_model

# From a problem and its proof to the model. The last argument says whether it must be shown to be consistent.
ModelReader: TypeAlias = Callable[[Json, Json, bool], Model]


def listed_model(problem: Json, proof: Json, is_consistent: bool) -> Model:
    return consistent_model(problem["model"], proof["consistency"]) if is_consistent else read_model(problem["model"])


def at_price(model: Model, query: Json, sign: int, price: Number) -> tuple[Vector, Vector]:
    """The payoff of buying the query's gamble at the price, or for sign -1 of selling it, and the query's weight."""
    gain, weight = model.frame.embed(query)
    return combine([(sign, gain), (-sign * price, weight)]), weight


def check_value(model: Model, query: Json, sign: int, value: Number, proof: Json) -> None:
    """The natural extension of the query is the value: the lower prevision for sign 1, the upper for -1."""
    gain, weight = model.frame.embed(query)
    bet = Bet(gain, weight, "the query", value, sign)
    # A cell may know the sign of a formula only in the form that its proof expects, that of the written-out payoff.
    target = bet if formula_reader.get() is None else bet.payoff
    model.cone.limit(target, weight, proof)
    model.cone.attained([target], weight, proof)


def _check_regular_value(model: Model, query: Json, sign: int, value: Number, proof: Json) -> None:
    """The value is extreme among the measures that reach the condition, or by natural extension if none does."""
    cone = model.cone
    target, weight = at_price(model, query, sign, value)
    if "null" in proof:
        loss = cone.slack(cone.zero, cone.stakes(proof["null"]["stakes"]))
        require(cone.is_positive_on(weight, loss), "the condition may be possible")
        check_value(model, query, sign, value, proof)
    else:
        cone.slack(target, cone.stakes(proof["stakes"]))
        require(len(proof["layers"]) == 1, "regular extension takes one measure from the credal set")
        cone.attained([target], weight, proof)


def prevision(side: str, problem: Json, answer: Json, proof: Json, read: ModelReader = listed_model) -> Verified:
    fields(problem, "kind model gamble rule", "given")
    rule, value = problem["rule"], rational(answer)
    require(rule in ("natural", "regular"), "the rule is unknown")
    model = read(problem, proof, True)
    check = check_value if rule == "natural" else _check_regular_value
    check(model, problem, SIGNS[side], value, proof)
    return Verified(lambda: f"{side}({model.show_query(problem)}) = {show(value)} by {rule} extension\n{model}")


def _check_avoided(cone: Cone, loss: str, proof: Json) -> None:
    if loss == "non-positivity":
        cone.consistent(proof)
        return
    layers = cone.masses(proof)
    left = cone.rule_out(layers)
    if loss == "sure loss":
        require(cone.total(layers[0]) > 0, "the measure is zero")
    elif left:
        require(cone.reaches_every_outcome(layers[-1]), "the last measure misses an outcome")


def _check_incurred(cone: Cone, loss: str, proof: Json) -> None:
    if loss == "non-positivity":
        cone.desirable(cone.zero, proof)
        return
    lost = cone.desirable_or_zero(cone.zero, proof)
    require(cone.is_positive(lost) if loss == "sure loss" else not cone.is_zero(lost), f"the bets do not incur {loss}")


def avoids(loss: str, problem: Json, answer: Json, proof: Json, read: ModelReader = listed_model) -> Verified:
    fields(problem, "kind model")
    model = read(problem, proof, False)
    holds = boolean(answer)
    # The bets are those from before the update, and all that an update inherits is their consistency.
    require(not model.frame.is_updated or (holds and loss == "non-positivity"), "the model is an updated one")
    if holds:
        _check_avoided(model.cone, loss, proof)
        return Verified(f"the model avoids {loss}\n{model}")
    _check_incurred(model.cone, loss, proof)
    return Verified(f"the model does not avoid {loss}\n{model}")


def coherent(problem: Json, answer: Json, proof: Json, read: ModelReader = listed_model) -> Verified:
    """The model is consistent, and natural extension raises no assessed bound."""
    fields(problem, "kind model")
    if "consistency" not in proof:
        require(not boolean(answer), "coherence needs a proof of consistency")
        return Verified(f"not coherent: {avoids('non-positivity', problem, as_json(False), proof, read).statement}")
    model = read(problem, proof, True)
    require(not model.frame.is_updated, "the model is an updated one")
    bets = model.cone.bets
    unsettled = {index for index, stated in enumerate(model.assessments) if stated["type"] in ("lower", "upper")}
    raised = []
    for key, found in proof.get("raised", {}).items():
        index = integer(key)
        unsettled.remove(index)
        stated, value = model.assessments[index], rational(found["value"])
        check_value(model, stated, SIGNS[string(stated["type"])], value, found)
        require(value != rational(stated["bound"]), f"{bets[index].name} is not raised")
        raised.append((stated, value))
    for group in array(proof["tight"]):
        members = [integer(index) for index in array(group["assessments"])]
        model.cone.tight([bets[index] for index in members], group)
        unsettled.difference_update(members)
    require(bool(raised) or not unsettled, "an assessed bound is not accounted for")
    require(boolean(answer) == (not raised), "the answer is not the one that the proof shows")
    if not raised:
        return Verified(f"the model is coherent\n{model}")
    changes = (f"{model.show_assessment(stated)} tightens to {show(value)}" for stated, value in raised)
    shown = listed(changes, len(raised), separator="; ") + ("; perhaps others do too" if unsettled else "")
    return Verified(f"the model is consistent but not coherent: {shown}\n{model}")


def model_and_gamble(problem: Json, proof: Json, read: ModelReader) -> tuple[Model, Vector]:
    fields(problem, "kind model gamble")
    model = read(problem, proof, True)
    gamble, _ = model.frame.embed(problem)
    return model, gamble


def has_quality(holds: bool, quality: str, problem: Json, model: Model) -> Verified:
    return Verified(lambda: f"{model.show_query(problem)} {'is' if holds else 'is not'} {quality}\n{model}")


def desirable(problem: Json, answer: Json, proof: Json, read: ModelReader = listed_model) -> Verified:
    model, gamble = model_and_gamble(problem, proof, read)
    if boolean(answer):
        model.cone.desirable(gamble, proof)
    else:
        model.cone.undesirable(gamble, proof)
    return has_quality(boolean(answer), "desirable", problem, model)


def by_lower_prevision(
    quality: str, problem: Json, answer: Json, proof: Json, read: ModelReader = listed_model
) -> Verified:
    """A gamble is marginally desirable if its lower prevision is 0, and almost desirable if it is at least 0."""
    model, _ = model_and_gamble(problem, proof, read)
    value = rational(proof["value"])
    check_value(model, problem, 1, value, proof)
    holds = value == 0 if quality == "marginally" else value >= 0
    require(boolean(answer) == holds, f"the lower prevision is {show(value)}")
    return has_quality(boolean(answer), f"{quality} desirable", problem, model)


def weakly_desirable(problem: Json, answer: Json, proof: Json) -> Verified:
    """The sum of the gamble and any desirable one is desirable."""
    model, gamble = model_and_gamble(problem, proof, listed_model)
    cone, uncovered = model.cone, tuple[str, ...]()
    if not boolean(answer):
        addend = model.vector(proof["addend"])
        cone.desirable(addend, proof)
        cone.undesirable(combine([(1, gamble), (1, addend)]), proof)
    elif "limits" not in proof:
        cone.desirable_or_zero(gamble, proof)
    else:
        limits = array(proof["limits"])
        addends = [inclusion.unit(model, outcome) for outcome in support(model.observed.entries)]
        closed = inclusion.closed_generators(model)
        if closed is None:
            closed = [model.vector(limit["addend"]) for limit in limits[len(addends) :]]
            uncovered = require_closed_generators(model, closed, proof)
        addends += closed
        for addend, limit in zip(addends, array(limits, len(addends))):
            cone.limit(gamble, addend, limit)
    return has_quality(boolean(answer), "weakly desirable", problem, model)._replace(uncovered=uncovered)


def answers(problem: Json, answer: Json, proof: Json) -> Verified:
    """Several questions about one model, which is stated once, as is the proof that it is consistent."""
    fields(problem, "kind model questions")
    questions = array(problem["questions"])
    proofs = array(proof["proofs"], len(questions))
    shared = {"consistency": proof["consistency"]} if "consistency" in proof else {}
    found = []
    with remembering():
        model = read_model(problem["model"])
        for question, given, own in zip(questions, array(answer, len(questions)), proofs):
            topic, _, name = string(question["kind"]).partition(".")
            require(topic == "model" and "model" not in question, "a question is not about the one model")
            found.append(KINDS[name](question | {"model": problem["model"]}, given, as_json(shared) | own))
    facts = (each.statement.removesuffix(f"\n{model}") for each in found)
    shown = listed(facts, len(found), separator="\n")
    uncovered = {part for each in found for part in each.uncovered}
    return Verified(f"{shown}\n{model}", tuple(sorted(uncovered)))


FOR_ANY_CONE: dict[str, Callable[..., Verified]] = {
    "lower": partial(prevision, "lower"),
    "upper": partial(prevision, "upper"),
    "avoids_sure_loss": partial(avoids, "sure loss"),
    "avoids_partial_loss": partial(avoids, "partial loss"),
    "avoids_nonpositivity": partial(avoids, "non-positivity"),
    "coherent": coherent,
    "desirable": desirable,
    "marginally_desirable": partial(by_lower_prevision, "marginally"),
    "almost_desirable": partial(by_lower_prevision, "almost"),
}
KINDS: dict[str, Kind] = {
    **FOR_ANY_CONE,
    "weakly_desirable": weakly_desirable,
    "implies": inclusion.implies,
    "equals": inclusion.equals,
    "generators": inclusion.generators,
    "answers": answers,
}

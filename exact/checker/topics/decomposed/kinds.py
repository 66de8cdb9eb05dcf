"""The kinds ``variables.*``: questions about the natural extension of a model of many variables."""

from collections.abc import Callable
from functools import partial

from ...printing import show
from ...reading import Json, Verified, array, boolean, fields, integer, literal, require
from ..desirability.model import at_price, check_value
from ..desirability.stated import SIGNS
from .stated import TreeModel, consistent_model


def prevision(side: str, problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind model gamble rule", "given")
    require(problem["rule"] in ("natural", "regular"), "the rule is unknown")
    model, value = consistent_model(problem["model"], proof, problem), literal(answer)
    cone, (target, weight) = model.cone, at_price(model, problem, SIGNS[side], value)
    if problem["rule"] == "regular" and "null" not in proof:
        cone.slack(target, cone.stakes(proof["stakes"]))
        require(len(proof["layers"]) == 1, "regular extension takes one measure from the credal set")
        cone.attained([target], weight, proof)
    else:
        if problem["rule"] == "regular":
            loss = cone.slack(cone.zero, cone.stakes(proof["null"]["stakes"]))
            cone.require_positive([loss], [weight], "the condition may be possible")
        check_value(model, problem, SIGNS[side], value, proof)
    return Verified(f"{side}({model.show_query(problem)}) = {show(value)} by {problem['rule']} extension\n{model}")


def _check_incurred(model: TreeModel, loss: str, proof: Json) -> None:
    cone = model.cone
    stakes = cone.stakes(proof["stakes"])
    require(bool(stakes), "the combination is empty")
    lost = cone.desirable_or_zero(cone.zero, proof)
    if loss == "non-positivity":
        # A bet on an empty condition means nothing. One that is in force somewhere loses there, for want of room.
        require(
            any(cone.bets[index].weight is None for index in stakes) or cone.greatest(lost) > 0, "no bet is in force"
        )
    else:
        require((cone.least(lost) if loss == "sure loss" else cone.greatest(lost)) > 0, f"the bets do not incur {loss}")


def avoids(loss: str, problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind model")
    model, holds = TreeModel(problem["model"], proof), boolean(answer)
    # The bets are those from before the update, and all that an update inherits is their consistency.
    require(not model.frame.is_updated or (holds and loss == "non-positivity"), "the model is an updated one")
    if not holds:
        _check_incurred(model, loss, proof)
    elif loss == "sure loss":
        model.cone.attained([], model.observed, proof | {"layers": array(proof["layers"], 1)})
    else:
        model.cone.consistent(proof)
    return Verified(f"the model {'avoids' if holds else 'does not avoid'} {loss}\n{model}")


def coherent(problem: Json, answer: Json, proof: Json) -> Verified:
    """The model is consistent, and natural extension raises no assessed bound. One that it raises refutes that."""
    fields(problem, "kind model")
    if "consistency" not in proof:
        require(not boolean(answer), "coherence needs a proof of consistency")
        return Verified(f"not coherent: {avoids('non-positivity', problem, False, proof).statement}")
    model = consistent_model(problem["model"], proof)
    require(not model.frame.is_updated, "the model is an updated one")
    bounds = {index: stated for index, stated in enumerate(model.assessments) if stated["type"] in ("lower", "upper")}
    if not boolean(answer):
        stated, value = bounds[integer(proof["raised"])], literal(proof["value"])
        check_value(model, stated, SIGNS[stated["type"]], value, proof)
        require(value != literal(stated["bound"]), "the bound is not raised")
        change = f"{model.show_assessment(stated)} tightens to {show(value)}"
        return Verified(f"the model is consistent but not coherent: {change}\n{model}")
    unsettled = set(bounds)
    for group in array(proof["tight"]):
        members = [integer(index) for index in array(group["assessments"])]
        model.cone.tight([model.cone.bets[index] for index in members], group)
        unsettled.difference_update(members)
    require(not unsettled, "an assessed bound is not accounted for")
    return Verified(f"the model is coherent\n{model}")


def _verified(holds: bool, quality: str, problem: Json, model: TreeModel) -> Verified:
    return Verified(f"{model.show_query(problem)} {'is' if holds else 'is not'} {quality}\n{model}")


def desirable(problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind model gamble")
    model = consistent_model(problem["model"], proof, problem)
    cone, (gamble, _) = model.cone, model.frame.embed(problem)
    if boolean(answer):
        cone.desirable_or_zero(gamble, proof)
        require(not cone.is_zero(gamble), "the gamble is zero")
    elif not cone.is_zero(gamble):
        cone.undesirable(gamble, proof)
    return _verified(answer, "desirable", problem, model)


def by_lower_prevision(quality: str, problem: Json, answer: Json, proof: Json) -> Verified:
    """A gamble is marginally desirable if its lower prevision is 0, and almost desirable if it is at least 0.

    It is weakly desirable if it is desirable or zero, and is not if its lower prevision is negative.
    """
    fields(problem, "kind model gamble")
    model = consistent_model(problem["model"], proof, problem)
    if quality == "weakly" and boolean(answer):
        model.cone.desirable_or_zero(model.frame.embed(problem)[0], proof)
    else:
        check_value(model, problem, 1, value := literal(proof["value"]), proof)
        holds = value == 0 if quality == "marginally" else value >= 0
        require(boolean(answer) == holds, f"the lower prevision is {show(value)}")
    return _verified(answer, f"{quality} desirable", problem, model)


KINDS: dict[str, Callable[..., Verified]] = {
    "lower": partial(prevision, "lower"),
    "upper": partial(prevision, "upper"),
    "avoids_sure_loss": partial(avoids, "sure loss"),
    "avoids_partial_loss": partial(avoids, "partial loss"),
    "avoids_nonpositivity": partial(avoids, "non-positivity"),
    "coherent": coherent,
    "desirable": desirable,
    "marginally_desirable": partial(by_lower_prevision, "marginally"),
    "almost_desirable": partial(by_lower_prevision, "almost"),
    "weakly_desirable": partial(by_lower_prevision, "weakly"),
}

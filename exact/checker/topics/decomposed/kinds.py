"""The kinds ``variables.*``: the questions of the kinds ``model.*``, about a model of many variables."""

from functools import partial

from ...printing import show
from ...reading import Json, Kind, Verified, boolean, rational, require
from ..desirability import model as listed
from ..desirability.model import check_value, has_quality, model_and_gamble
from .stated import TreeModel, consistent_model


def _tree_model(problem: Json, proof: Json, is_consistent: bool) -> TreeModel:
    queries = [problem] if "gamble" in problem else []
    read = consistent_model if is_consistent else TreeModel
    return read(problem["model"], proof, *queries)


def weakly_desirable(problem: Json, answer: Json, proof: Json) -> Verified:
    """A gamble is weakly desirable if it is desirable or zero, and is not if its lower prevision is negative."""
    model, gamble = model_and_gamble(problem, proof, _tree_model)
    if boolean(answer):
        model.cone.desirable_or_zero(gamble, proof)
    else:
        value = rational(proof["value"])
        check_value(model, problem, 1, value, proof)
        require(value < 0, f"the lower prevision is {show(value)}")
    return has_quality(boolean(answer), "weakly desirable", problem, model)


KINDS: dict[str, Kind] = {
    **{name: partial(check, read=_tree_model) for name, check in listed.FOR_ANY_CONE.items()},
    "weakly_desirable": weakly_desirable,
}

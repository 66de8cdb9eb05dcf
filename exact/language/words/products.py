"""Ready-made models, products and epistemic irrelevance. Each can be assumed, or named as a model."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from operator import ge, le
from typing import Annotated

from exact.core.arithmetic import are_rational
from exact.core.gambles import Gamble
from exact.core.interface import AnyModel
from exact.core.measures import Measure
from exact.core.spaces import Outcome, Space
from exact.core.tables import label
from exact.core.terms import Sort
from exact.errors import InputError
from exact.language.file import File
from exact.language.operations import as_assumed
from exact.language.resolution import Function
from exact.language.signatures import Scalar, items
from exact.language.signatures import vocabulary as words
from exact.language.values import DeclaredVariable, MarginalModel, describe, sort_of
from exact.language.words.credal import (
    BELIEFS,
    Beliefs,
    about,
    listed_variables,
    model_of,
    positions,
    space_for,
    unwrapped,
)
from exact.language.words.tables import Masses
from exact.language.world import World
from exact.models import credal
from exact.models.desirability import Assessment
from exact.models.desirability.assumptions import AssumedBounds
from exact.numbers.rationals import Number


@words.method("assessments", *BELIEFS)
def _assessments(world: World, value: object) -> list[Assessment]:
    """What a model, or the inside of an ``assume`` line, assesses about the file's outcomes."""
    if isinstance(value, BELIEFS):
        if world.variables and not world.groups:
            world.require_listed("assessments")  # they are tables
        return list(model_of(world, value).assessments)
    if isinstance(value, list | tuple):
        return [part for item in value for part in _assessments(world, item)]
    if not isinstance(value, AssumedBounds | Assessment):
        raise InputError(f"assessments or a model are needed here, not {describe(value)}")
    if (found := as_assumed(value)).tight or found.constraints:
        raise InputError("write each bound here with P(..), lower(..) >= c or upper(..) <= c")
    return found.assessments


@words.function("<assumed>")
def _assumed(world: World, model: Beliefs) -> AssumedBounds:
    return as_assumed(_assessments(world, model))


@words.function("irrelevant")
def _irrelevant(file: File, known: object, *assessments: object) -> AssumedBounds:
    """Repeats the assessments, given each joint value of the irrelevant variables."""
    world = file.world
    if not assessments:
        raise InputError("irrelevance is an assumption, as in 'assume irrelevant(X, P(Y = h) >= 1/3)'")
    is_several = sort_of(known) in (Sort.LIST, Sort.TUPLE)
    is_several = is_several and all(isinstance(each, DeclaredVariable | Gamble) for each in items(file, known))
    keys = [
        world.space.gamble(positions(world, (each,))) if isinstance(each, DeclaredVariable) else world.gamble(each)
        for each in (items(file, known) if is_several else [known])
    ]
    return as_assumed(credal.irrelevant(keys or [world.space.everything], _assessments(world, assessments)))


def _some_variables(file: File, value: object) -> tuple[DeclaredVariable, ...] | None:
    """The first step of a process has the file's own outcomes, so it needs no variable."""
    if isinstance(value, DeclaredVariable) and value.group and value.position == 1 and value.space is file.world.listed:
        return None
    return listed_variables(file, value)


On = Annotated[tuple[DeclaredVariable, ...] | None, _some_variables]


def _on(world: World, variables: tuple[DeclaredVariable, ...] | None, local: AnyModel) -> Beliefs:
    return local if variables is None else about(world, variables, local)


_AROUND_A_MEASURE: dict[str, Callable[[Measure, Number], AnyModel]] = {
    "contaminated": credal.contaminated,
    "pari_mutuel": credal.pari_mutuel,
    "constant_odds_ratio": credal.constant_odds_ratio,
    "total_variation_ball": credal.total_variation_ball,
}


@words.function(" ".join(_AROUND_A_MEASURE), assumable=True)
def _around_a_measure(world: World, word: str, measure: object, amount: Scalar, *, on: On = None) -> Beliefs:
    """``contaminated`` gives each outcome at least ``1 - amount`` times its mass under the measure.
    ``pari_mutuel`` gives each outcome at most ``1 + amount`` times its mass under the measure.
    ``constant_odds_ratio`` keeps the odds between any two outcomes at least ``1 - amount`` times the measure's.
    ``total_variation_ball`` keeps the probability of every event within ``amount`` of the measure's.
    """
    space = space_for(world, on, measure) if on else None
    return _on(world, on, _AROUND_A_MEASURE[word](world.measure(measure, space), amount))


@words.function("possibility", assumable=True)
def _possibility(world: World, degrees: object, *, on: On = None) -> Beliefs:
    """The model in which the upper probability of an event is the greatest degree of its outcomes."""
    own = world if on is None else World(space_for(world, on, degrees))
    return _on(world, on, credal.possibility(own.space, own.gamble(degrees)))


@words.function("probability_intervals p_box", assumable=True)
def _bounded(world: World, word: str, lower: object, upper: object, *, on: On = None) -> Beliefs:
    """``probability_intervals`` bounds the probability of each outcome from both sides.
    ``p_box`` bounds the distribution function from both sides, in the order of the outcomes.
    """
    own = world if on is None else World(space_for(world, on, lower, upper))
    make = credal.p_box if word == "p_box" else credal.probability_intervals
    for bounds, is_weaker in ((lower, le), (upper, ge)):
        _require_no_lost_bound(own, bounds, is_weaker, is_cumulative=word == "p_box")
    return _on(world, on, make(own.space, own.gamble(lower), own.gamble(upper)))


def _require_no_lost_bound(
    world: World, bounds: object, is_weaker: Callable[[Fraction, Fraction], bool], *, is_cumulative: bool
) -> None:
    """A gamble loses its values at impossible outcomes, but a bound there may say something about the others."""
    if world.kept is None or not isinstance(bounds, list | dict) or len(bounds) != world.size:
        return
    world.gamble(bounds)  # which refuses what is no number
    kept, implied = set(world.kept), Fraction(0)
    for place, bound in enumerate(world.declared.gamble(bounds)):
        if place in kept and is_cumulative:
            implied = bound
        elif place not in kept and not (are_rational([bound, implied]) and is_weaker(bound, implied)):
            raise InputError(
                f"{label(world.declared.outcome(place))} is impossible, so its bound would be lost. "
                "Give bounds for the possible outcomes only"
            )


@words.function("belief_function", assumable=True)
def _belief_function(world: World, masses: object) -> AnyModel:
    """The model in which the lower probability of an event is the sum of the masses of its subsets."""
    if isinstance(masses, credal.SetFunction):
        return credal.belief_function(masses.space, masses)
    if not isinstance(masses, Masses):
        raise InputError(f"a belief function needs the name of a 'masses' block, not {describe(masses)}")
    return credal.belief_function(world.space, masses.values)


def _factor(file: File, value: object) -> MarginalModel:
    if not isinstance(value, MarginalModel):
        raise InputError(f"say which variables {describe(value)} is about, as in 'NAME on X'")
    return value


def _disjoint(factors: list[MarginalModel]) -> tuple[DeclaredVariable, ...]:
    variables = tuple(variable for factor in factors for variable in factor.variables)
    if len(set(variables)) < len(variables):
        raise InputError("the factors of a product must be about different variables")
    return variables


@words.function("strong_product independent_natural_extension", assumable=True)
def _product(file: File, word: str, *models: object) -> Beliefs:
    """``strong_product`` is the credal set spanned by the products of one member of each factor.
    ``independent_natural_extension`` makes each factor's assessments hold given any values of the others.
    """
    given = items(file, models[0]) if len(models) == 1 and type(models[0]) is list else models
    factors = sorted((_factor(file, each) for each in given), key=lambda factor: factor.variables[0].position)
    variables, parts = _disjoint(factors), list(map(unwrapped, factors))
    if word == "strong_product":
        return about(file.world, variables, credal.strong_product(*parts))
    return about(file.world, variables, credal.independent_natural_extension(*parts))


def for_each(space: Space, conditionals: object) -> dict[Outcome, object]:
    if isinstance(conditionals, Function):
        return {outcome: conditionals(outcome) for outcome in space}
    if not isinstance(conditionals, dict):
        raise InputError("give a model for each value, as in {h: first, t: second} or x -> NAME[x]")
    return conditionals


@words.function("marginal_extension", assumable=True)
def _marginal_extension(file: File, first: Annotated[MarginalModel, _factor], conditionals: object) -> Beliefs:
    """The joint model with this marginal, and with a model of the next variable given each of its values."""
    following = {x: _factor(file, each) for x, each in for_each(first.local.space, conditionals).items()}
    if len({each.variables for each in following.values()}) != 1:
        raise InputError("the conditional models must all be about the same variables")
    variables = _disjoint([first, next(iter(following.values()))])
    return about(
        file.world, variables, credal.marginal_extension(first.local, {x: m.local for x, m in following.items()})
    )

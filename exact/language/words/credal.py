"""Credal sets, also on some of the variables only."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from operator import mul
from typing import Annotated

from exact.core.answers import Bounds, Listing, Value, Verdict
from exact.core.gambles import Event, Gamble
from exact.core.interface import AnyModel, UncertaintyModel
from exact.core.measures import Measure
from exact.core.parameters.formulas import require
from exact.core.spaces import Space
from exact.core.terms import Sort, Term
from exact.core.variables import VariableGamble
from exact.errors import InputError
from exact.language import rules
from exact.language.file import File
from exact.language.scope import Scope
from exact.language.signatures import items
from exact.language.signatures import vocabulary as words
from exact.language.values import DeclaredVariable, MarginalModel, Members, declare, describe, sort_of
from exact.language.words.models import (
    PREVISIONS,
    QUALITIES,
    RATIONALITY,
    current_model,
    prevision,
    quality,
    rationality,
)
from exact.language.world import World
from exact.models.credal import Constraint, CredalSet
from exact.models.credal.beliefs import updated
from exact.models.credal.products import local_model, marginal_assessments, restriction
from exact.models.credal.sets import credal_set_of
from exact.models.desirability import Assessment, Model
from exact.models.desirability.assessments import pulled_back
from exact.models.desirability.frames import Frame

_NULL_CONDITION = (
    "the condition has upper probability 0, where the model may say more than its credal set. "
    "Write given(B) for the model, or credal_set.regular_given(B)"
)

declare(MarginalModel, Sort.MODEL, "a model of some variables")
declare(CredalSet, Sort.MODEL, "a credal set")

Beliefs = AnyModel | MarginalModel
BELIEFS = (UncertaintyModel, MarginalModel)


def listed_variables(file: File, value: object) -> tuple[DeclaredVariable, ...]:
    """One variable, or the different ones in a list."""
    given = items(file, value) if isinstance(value, list | tuple) else [value]
    found = tuple(each for each in given if isinstance(each, DeclaredVariable) and each in file.world.variables)
    if step := next((each for each in given if isinstance(each, DeclaredVariable) and each.group is not None), None):
        raise InputError(f"{step} is a step of a sequence, but this needs a variable from a 'variable' line")
    if not found or len(set(found)) < len(given):
        raise InputError(f"a variable, or a list of different variables, is needed here, not {describe(value)}")
    return found


SomeVariables = Annotated[tuple[DeclaredVariable, ...], listed_variables]


def space_of(variables: tuple[DeclaredVariable, ...]) -> Space:
    return reduce(mul, (variable.space for variable in variables))


def space_for(world: World, variables: tuple[DeclaredVariable, ...], *values: object) -> Space:
    """The space on which to read values for these variables. Those on the file's outcomes have the file's order."""
    parts = (part for value in values for part in (value if isinstance(value, list | tuple) else [value]))
    if world.is_reordering(variables) and any(isinstance(part, Gamble | Measure) for part in parts):
        raise InputError(
            "these variables are in another order than the file's, so this has two readings. "
            "List them as they are declared, or write out the numbers"
        )
    return space_of(variables)


def positions(world: World, variables: tuple[DeclaredVariable, ...]) -> list[int]:
    """For each outcome of the file, the position of the variables' values in their own space."""
    return _places(world.space, world.variables, variables)


def _places(space: Space, among: Sequence[DeclaredVariable], variables: tuple[DeclaredVariable, ...]) -> list[int]:
    """The same for a space whose outcomes are the joint values of the variables ``among``."""
    own, axes = space_of(variables), list(map(among.index, variables))
    parts = (tuple(x if len(among) == 1 else x[axis] for axis in axes) for x in space)
    return [own.index(part if len(part) > 1 else part[0]) for part in parts]


def about(world: World, variables: tuple[DeclaredVariable, ...], local: AnyModel) -> Beliefs:
    """A model of these variables, which needs no wrapping if they make up the file's outcomes."""
    return local if variables == world.variables and local.space == world.space else MarginalModel(variables, local)


def unwrapped(beliefs: Beliefs) -> AnyModel:
    return beliefs.local if isinstance(beliefs, MarginalModel) else beliefs


def note_mixtures(file: File, beliefs: Beliefs) -> None:
    """For an answer that a mixture of two laws can change, unlike a prevision."""
    if unwrapped(beliefs)._adds_mixtures:
        file.note("this counts the mixtures of the model's laws too, since they are in its credal set")


def _like(beliefs: Beliefs, local: AnyModel) -> Beliefs:
    return replace(beliefs, local=local) if isinstance(beliefs, MarginalModel) else local


def own_gamble(world: World, beliefs: Beliefs, value: object) -> Gamble:
    """A gamble of the file as one on the outcomes of a set or a model."""
    if not isinstance(beliefs, MarginalModel):
        return world.gamble(value)
    space = beliefs.local.space
    names = ", ".join(map(str, beliefs.variables))
    if type(value) is list and len(value) == space.size:
        own, fits_the_file = space.gamble(value), len(value) in (world.size, world.space.size)
        if fits_the_file and own.pulled_back(world.space, positions(world, beliefs.variables)) != world.gamble(value):
            raise InputError(
                f"this list has two readings: it could follow the values of {names}, or the file's outcomes. "
                "Write the gamble with the variables, or as 1*[..] for the file's outcomes"
            )
        return own
    if (found := restriction(world.gamble(value), space, positions(world, beliefs.variables))) is None:
        raise InputError(f"this is a model of {names} alone, so a gamble must depend on that only, at all its values")
    return found


def own_condition(world: World, beliefs: Beliefs, value: object) -> Event:
    return own_gamble(world, beliefs, world.condition(value)).as_event()


def _set(beliefs: Beliefs) -> CredalSet:
    return credal_set_of(unwrapped(beliefs))


def hull_on(file: File, space: Space, value: object) -> CredalSet:
    """The hull of a measure, or of a set or a listing of them."""
    is_masses = type(value) is list and all(sort_of(mass) is Sort.NUMBER for mass in value)
    points = [value] if is_masses or isinstance(value, Measure | dict) else items(file, value)
    return CredalSet.from_points(space, [file.world.measure(point, space) for point in points])


@words.definition("credal")
def _credal(file: File, value: object) -> Beliefs:
    """Names a credal set: the convex hull of some measures, or the credal set of a model."""
    if isinstance(value, BELIEFS):
        return _like(value, _set(value))
    if not isinstance(value, Measure | list | tuple | dict):
        raise InputError(f"measures in braces or a model are needed here, not {describe(value)}")
    return hull_on(file, file.world.space, value)


@words.function("credal_set")
def _credal_set(scope: Scope, *values: Term) -> Term:
    """The convex hull of some measures, or with no argument the credal set of the file's model."""
    if len(values) > 1:
        raise InputError("put the measures in braces, as in credal_set({p, q})")
    if not values and scope.subject is not None:
        raise InputError("'credal_set' has two readings under 'always'. Write model.credal_set for the file's own")
    return rules.call(scope, "<credal>", values[0] if values else current_model(scope))


@words.method("credal_set", *BELIEFS)
def _own_set(beliefs: Beliefs) -> Beliefs:
    """The set of the measures that respect every assessment of the model."""
    return _like(beliefs, _set(beliefs))


@words.method("model", CredalSet, MarginalModel)
def model_of(world: World, beliefs: Beliefs) -> Model:
    """The least committal model that has this credal set."""
    model = local_model(unwrapped(beliefs))
    if not isinstance(beliefs, MarginalModel):
        return model
    return Model(world.space, pulled_back(model.assessments, world.space, positions(world, beliefs.variables)))


@words.method(PREVISIONS, MarginalModel)
def _envelope(file: File, word: str, beliefs: MarginalModel, gamble: object, *, given: object = None) -> Value | Bounds:
    """That prevision, in a model of some variables only."""
    condition = None if given is None else own_condition(file.world, beliefs, given)
    return prevision(file, word, beliefs.local, own_gamble(file.world, beliefs, gamble), given=condition)


@words.method(QUALITIES, MarginalModel)
def _quality(world: World, word: str, beliefs: MarginalModel, gamble: object) -> Verdict:
    """Says that of a gamble, in a model of some variables only."""
    return quality(word, beliefs.local, own_gamble(world, beliefs, gamble))


@words.method(RATIONALITY, MarginalModel)
def _rationality(word: str, beliefs: MarginalModel) -> Verdict:
    """Says that of a model of some variables only."""
    return rationality(word, beliefs.local)


@words.method("corrected", MarginalModel)
def _corrected(beliefs: MarginalModel) -> Beliefs:
    """The model of the same variables with each assessed bound made tight."""
    return _like(beliefs, beliefs.local.corrected())


@words.operator("implies", MarginalModel)
def _implies(left: object, right: object) -> Verdict:
    if not (isinstance(left, MarginalModel) and isinstance(right, MarginalModel)) or left.variables != right.variables:
        raise InputError(
            "'implies' compares models of the same variables, in one order. Write NAME.model for a model of all of them"
        )
    return left.local.implies(right.local)


@words.method("vertices", *BELIEFS)
def _vertices(world: World, beliefs: Beliefs) -> Listing[Measure]:
    """The extreme points of the credal set."""
    world.require_declared_order(beliefs)
    return unwrapped(beliefs).credal_set().vertices()


@words.method("facets equalities", *BELIEFS)
def _constraints(world: World, word: str, beliefs: Beliefs) -> Listing[Constraint]:
    """``facets`` lists inequalities that cut out the credal set, with none to spare.
    ``equalities`` lists the linear equations that all members of the credal set meet, with none to spare.
    """
    world.require_declared_order(beliefs)
    found = unwrapped(beliefs).credal_set()
    return found.facets() if word == "facets" else found.equalities()


@words.method("empty", CredalSet, MarginalModel)
def _empty(beliefs: Beliefs) -> Verdict:
    """Says that the credal set has no member."""
    return unwrapped(beliefs).credal_set().is_empty()


@words.method("given", MarginalModel)
@words.operator("given", MarginalModel)
def _given(world: World, beliefs: MarginalModel, event: object) -> Beliefs:
    """The model of some variables, updated on an event by natural extension."""
    return _like(beliefs, beliefs.local.given(own_condition(world, beliefs, event)))


def _speaks_of_null_events(assessment: Assessment) -> bool:
    return assessment.given is not None or assessment.kind == "desirable"


@words.method("regular_given", *BELIEFS)
def _regular_given(world: World, beliefs: Beliefs, event: object) -> Beliefs:
    """The credal set updated on an event by regular extension."""
    model, condition = unwrapped(beliefs), own_condition(world, beliefs, event)
    is_on_set = not isinstance(condition, VariableGamble) and condition.space == model.space
    if is_on_set and isinstance(model, Model) and any(map(_speaks_of_null_events, model.assessments)):
        require(model.upper(condition) > 0, _NULL_CONDITION)
    return _like(beliefs, updated(_set(beliefs) if is_on_set else model, condition, "regular"))


def _compared(world: World, *sides: object) -> list[CredalSet]:
    """Measures in braces are not convex, and a model says more than its set."""
    found = []
    for side in sides:
        if not isinstance(side, CredalSet | MarginalModel):
            how = "credal_set({..}) for the convex hull" if isinstance(side, Members) else "NAME.credal_set"
            raise InputError(f"a credal set cannot be compared with {describe(side)}. Write {how}")
        found.append(_set(side))
    first, second = (side.variables if isinstance(side, MarginalModel) else world.variables for side in sides)
    if first != second and set(first) == set(second):
        raise InputError("these sets list the same variables in different orders. Use one order for both")
    return found


@words.method("includes", CredalSet, MarginalModel)
def _includes(world: World, beliefs: Beliefs, other: object) -> Verdict:
    """Says that every member of the other credal set is in this one."""
    return CredalSet.includes(*_compared(world, beliefs, other))


@words.operator("=", CredalSet, MarginalModel)
def _equals(world: World, left: object, right: object) -> Verdict:
    first, second = _compared(world, left, right)
    models = [side.local for side in (left, right) if isinstance(side, MarginalModel) and isinstance(side.local, Model)]
    return models[0].equals(models[1]) if len(models) == 2 else first.equals(second)  # models say more than their sets


@words.operator("in", CredalSet, MarginalModel)
def _contains(world: World, measure: object, beliefs: Beliefs) -> Verdict:
    world.require_declared_order(beliefs)
    return _set(beliefs).contains(world.measure(measure, unwrapped(beliefs).space))


@words.method("marginal", *BELIEFS)
def _marginal(file: File, beliefs: Beliefs, *named: object) -> Beliefs:
    """The credal set of the distributions of some variables."""
    variables, world = listed_variables(file, named[0] if len(named) == 1 else named), file.world
    joint = credal_set_of(unwrapped(beliefs)._on_outcomes())
    if not isinstance(beliefs, MarginalModel):
        world.space.require_same(joint.space, "model")
        places, space = positions(world, variables), space_of(variables)
        return about(world, variables, joint.image(lambda x: space.outcome(places[joint.space.index(x)]), space))
    if not set(variables) <= set(beliefs.variables):
        raise InputError(f"this is a model of {', '.join(map(str, beliefs.variables))} alone")
    if len(beliefs.variables) == 1:
        return MarginalModel(variables, joint)
    return MarginalModel(variables, joint.marginal(*map(beliefs.variables.index, variables)))


def in_declared_order(file: File, beliefs: Beliefs) -> AnyModel:
    """The model, or its credal set on the file's outcomes if it has the variables in another order."""
    world = file.world
    return unwrapped(_marginal(file, beliefs, world.variables) if world.is_reordered(beliefs) else beliefs)


@words.operator("on", *BELIEFS, Measure, list, tuple, dict)
def _on(file: File, value: object, variables: SomeVariables) -> MarginalModel:
    """Measures for some variables, or what a model says of them: its own assessments, if they mention no others."""
    space = space_for(file.world, variables, value)
    if not isinstance(value, BELIEFS):
        return MarginalModel(variables, hull_on(file, space, value))
    model, among = unwrapped(value), value.variables if isinstance(value, MarginalModel) else file.world.variables
    if isinstance(model, Model) and set(variables) <= set(among) and model.subject.frame == Frame(model.space):
        file.world.require_listed("on")
        own = marginal_assessments(local_model(model), space, _places(model.space, among, variables))
        if own is not None:
            return MarginalModel(variables, Model(space, own))
    return MarginalModel(variables, unwrapped(_marginal(file, value, variables)))

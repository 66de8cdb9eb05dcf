"""Ready-made models, products and epistemic irrelevance. Each can be assumed, or named as a model."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from exact.core.gambles import Gamble
from exact.core.measures import Measure
from exact.core.spaces import Space
from exact.errors import InputError
from exact.language.scope import Scope
from exact.language.values import Family, Function, Variable, describe
from exact.language.vocabulary.assumptions import Assumed
from exact.language.vocabulary.credal.sets import (
    MarginalModel,
    about,
    hull_on,
    indices,
    space_of,
    unwrapped,
    variables_of,
)
from exact.language.vocabulary.credal.tables import Masses
from exact.language.words import Words
from exact.models.desirability import Assessment
from exact.models.desirability.assessments import pulled_back

words = Words()


def _assessments(scope: Scope, value: Any) -> list[Any]:
    """What a model, or the inside of an ``assume`` line, assesses about the file's outcomes."""
    from exact.models.credal.products import local_model

    if isinstance(value, Assumed):
        if value.tight or not all(isinstance(part, Assessment) for part in value.parts):
            raise InputError("write each bound here with P(..), lower(..) >= c or upper(..) <= c")
        return list(value.parts)
    if isinstance(value, list | tuple):
        return [part for item in value for part in _assessments(scope, item)]
    if isinstance(value, Assessment):
        return [value]
    if not hasattr(unwrapped(value), "lower_many"):
        raise InputError(f"assessments or a model are needed here, not {describe(value)}")
    model = local_model(unwrapped(value))
    if isinstance(value, MarginalModel):
        return pulled_back(model.assessments, scope.space, indices(scope, value.variables))
    return list(model.assessments)


def _result(scope: Scope, variables: tuple[Variable, ...] | None, local: Any) -> Any:
    found = local if variables is None else about(scope, variables, local)
    return _assessments(scope, found) if scope.assuming else found


words.method("Model CredalSet MarginalModel", "assessments")(_assessments)


@words.function("irrelevant")
def _irrelevant(scope: Scope, known: Any, *assessments: Any) -> Any:
    from exact.models.credal import irrelevant

    if not scope.assuming or not assessments:
        raise InputError("irrelevance is an assumption, as in 'assume irrelevant(X, P(Y = h) >= 1/3)'")
    several = isinstance(known, Family) or (
        type(known) is list and all(isinstance(each, Variable | Gamble) for each in known)
    )
    keys = [
        scope.space.gamble(indices(scope, (each,))) if isinstance(each, Variable) else scope.gamble(each)
        for each in (scope.items(known) if several else [known])
    ]
    return irrelevant(keys or [scope.space.everything], _assessments(scope, assessments))


def _where(scope: Scope, on: Any) -> tuple[tuple[Variable, ...] | None, Space]:
    variables = None if on is None else variables_of(scope, on)
    return variables, scope.space if variables is None else space_of(variables)


@words.function("contaminated")
def _contaminated(scope: Scope, measure: Any, epsilon: Any, *, on: Any = None) -> Any:
    from exact.models.credal.families import contaminated, shrunk

    variables, space = _where(scope, on)
    if scope.assuming and hasattr(epsilon, "free_symbols"):
        bounds = shrunk(space.measure(measure), 1 - epsilon)
        return bounds if variables is None else pulled_back(bounds, scope.space, indices(scope, variables))
    return _result(scope, variables, contaminated(space.measure(measure), scope.number(epsilon)))


def _bounded(name: str, scope: Scope, lower: Any, upper: Any, *, on: Any = None) -> Any:
    from exact.models import credal

    variables, space = _where(scope, on)
    bounds = (scope.gamble(each) if on is None else each for each in (lower, upper))
    return _result(scope, variables, getattr(credal, name)(space, *bounds))


for _name in ("probability_intervals", "p_box"):
    words.function(_name)(partial(_bounded, _name))


@words.function("belief_function")
def _belief_function(scope: Scope, masses: Any) -> Any:
    from exact.models.credal import SetFunction, belief_function

    if isinstance(masses, SetFunction):
        return _result(scope, None, belief_function(masses.space, masses.nonzero()))
    if not isinstance(masses, Masses):
        raise InputError(f"a belief function needs the name of a 'masses' block, not {describe(masses)}")
    return _result(scope, None, belief_function(scope.space, masses.values))


def _factor(scope: Scope, value: Any) -> MarginalModel:
    if not isinstance(value, MarginalModel):
        raise InputError(f"say which variables {describe(value)} is about, as in 'NAME on X'")
    return value


def _disjoint(factors: list[MarginalModel]) -> tuple[Variable, ...]:
    variables = tuple(variable for factor in factors for variable in factor.variables)
    if len(set(variables)) < len(variables):
        raise InputError("the factors of a product must be about different variables")
    return variables


def _product(name: str, scope: Scope, *values: Any) -> Any:
    from exact.models import credal

    given = values[0] if len(values) == 1 and type(values[0]) is list else values
    factors = sorted((_factor(scope, value) for value in given), key=lambda factor: factor.variables[0].position)
    return _result(scope, _disjoint(factors), getattr(credal, name)(*map(unwrapped, factors)))


def _unassumed(action: Any, scope: Scope, *nodes: Any) -> Any:
    """The arguments are models, also on an ``assume`` line."""
    from exact.language.evaluation import arguments
    from exact.language.truths import plain

    values, keys = arguments(replace(scope, assuming=False), nodes)
    if keys:
        raise InputError("a product takes no named arguments and no condition")
    return action(scope, *map(plain, values))


def _each(scope: Scope, space: Space, conditionals: Any) -> dict[Any, Any]:
    if isinstance(conditionals, Function):
        return {outcome: conditionals(outcome) for outcome in space}
    if not isinstance(conditionals, dict):
        raise InputError("give a model for each value, as in {h: first, t: second} or x -> NAME[x]")
    return conditionals


def _marginal_extension(scope: Scope, *values: Any) -> Any:
    from exact.models.credal import marginal_extension

    if len(values) != 2:
        raise InputError("write marginal_extension(first on X, {h: second on Y, t: third on Y})")
    first = _factor(scope, values[0])
    following = {x: _factor(scope, each) for x, each in _each(scope, first.local.space, values[1]).items()}
    if len({each.variables for each in following.values()}) != 1:
        raise InputError("the conditional models must all be about the same variables")
    variables = _disjoint([first, next(iter(following.values()))])
    return _result(scope, variables, marginal_extension(first.local, {x: m.local for x, m in following.items()}))


def _markov_chain(scope: Scope, *values: Any) -> Any:
    from exact.models.chains import markov_chain

    if len(values) != 3:
        raise InputError("write markov_chain(X, initial, {h: after_h, t: after_t})")
    variables = variables_of(scope, values[0])
    if len({variable.values for variable in variables}) > 1:
        raise InputError("the variables of a chain must have the same values, in the same order")
    states = space_of(variables[:1])

    def local(value: Any) -> Any:
        is_listed = isinstance(value, Measure | list | tuple | dict)
        return hull_on(scope, states, value) if is_listed else _factor(scope, value).local

    transitions = {state: local(each) for state, each in _each(scope, states, values[2]).items()}
    return _result(scope, variables, markov_chain(local(values[1]), transitions, len(variables)))


for _name, _action in {
    "strong_product": partial(_product, "strong_product"),
    "independent_natural_extension": partial(_product, "independent_natural_extension"),
    "marginal_extension": _marginal_extension,
    "markov_chain": _markov_chain,
}.items():
    words.function(_name, takes="nodes")(partial(_unassumed, _action))

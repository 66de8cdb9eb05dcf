"""Credal sets, also on some of the variables only."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial, reduce
from operator import mul
from typing import Any

from exact.core.answers import Listing
from exact.core.gambles import Gamble
from exact.core.measures import Measure
from exact.core.spaces import Space
from exact.errors import InputError
from exact.language.scope import Scope
from exact.language.values import Family, Members, Variable, describe, is_number
from exact.language.vocabulary.models import both_rules
from exact.language.words import Words
from exact.models.desirability import Model
from exact.models.desirability.assessments import pulled_back
from exact.models.desirability.losses import require_consistent

words = Words()

SETS = "CredalSet MarginalModel"


@dataclass(frozen=True, repr=False)
class MarginalModel:
    """A model or a credal set whose outcomes are the values of some variables."""

    variables: tuple[Variable, ...]
    local: Any

    def __repr__(self) -> str:
        return f"For {', '.join(map(str, self.variables))}: {self.local!r}"


def variables_of(scope: Scope, value: Any) -> tuple[Variable, ...]:
    """One variable, or the different ones in a list."""
    found = scope.items(value) if isinstance(value, list | tuple | Family) else [value]
    if not found or not all(isinstance(each, Variable) for each in found) or len(set(found)) < len(found):
        raise InputError(f"a variable, or a list of different variables, is needed here, not {describe(value)}")
    return tuple(found)


def space_of(variables: tuple[Variable, ...]) -> Space:
    return reduce(mul, (Space(variable.values) for variable in variables))


def indices(scope: Scope, variables: tuple[Variable, ...]) -> list[int]:
    """For each outcome of the file, the position of the variables' values in their own space."""
    own, is_single = space_of(variables), len(scope.world.variables) == 1
    parts = (tuple(x if is_single else x[variable.position] for variable in variables) for x in scope.space)
    return [own.index(part if len(part) > 1 else part[0]) for part in parts]


def about(scope: Scope, variables: tuple[Variable, ...], local: Any) -> Any:
    """A model of these variables, which needs no wrapping if they make up the file's outcomes."""
    return (
        local if variables == scope.world.variables and local.space == scope.space else MarginalModel(variables, local)
    )


def _restricted(gamble: Gamble, space: Space, places: list[int]) -> Any:
    """The gamble on the smaller space, if it depends on nothing else and every outcome there is possible."""
    sample = {place: index for index, place in enumerate(places)}
    if len(sample) < len(space):
        return None
    found = gamble.pulled_back(space, map(sample.__getitem__, range(len(space))))
    return found if found.pulled_back(gamble.space, places) == gamble else None


def own_gamble(scope: Scope, target: Any, value: Any) -> Any:
    """A gamble of the file as one on the outcomes of a set or a model."""
    space = unwrapped(target).space
    if type(value) is list and len(value) == space.size != scope.space.size:
        return space.gamble(value)
    if not isinstance(target, MarginalModel):
        return scope.gamble(value)
    found = _restricted(scope.gamble(value), space, indices(scope, target.variables))
    if found is None:
        names = ", ".join(map(str, target.variables))
        raise InputError(f"this is a model of {names} alone, so a gamble must depend on that only, at all its values")
    return found


def _condition(scope: Scope, target: Any, value: Any) -> Any:
    return None if value is None else own_gamble(scope, target, scope.condition(value)).as_event()


def unwrapped(value: Any) -> Any:
    return value.local if isinstance(value, MarginalModel) else value


def founded(value: Any) -> Any:
    """The value, unless it is an inconsistent model that still has measures, whose values would pass for its own."""
    if isinstance(value, Model) and value.avoids_sure_loss():
        require_consistent(value.subject)
    return value


def _set(value: Any, *, for_values: bool = True) -> Any:
    from exact.models.credal.sets import credal_set_of

    return credal_set_of(founded(unwrapped(value)) if for_values else unwrapped(value))


def _like(target: Any, local: Any) -> Any:
    return replace(target, local=local) if isinstance(target, MarginalModel) else local


def _measure(scope: Scope, space: Space, value: Any) -> Measure:
    if not isinstance(value, Measure | list | dict):
        raise InputError(f"a measure such as [1/3, 2/3] is needed here, not {describe(value)}")
    return scope.measure(value) if space == scope.space else space.measure(value)


def hull_on(scope: Scope, space: Space, value: Any) -> Any:
    """The hull of a measure, or of a set or a listing of them."""
    from exact.models.credal import CredalSet

    is_single = isinstance(value, Measure | dict) or (type(value) is list and all(map(is_number, value)))
    return CredalSet.from_points(
        space, [_measure(scope, space, p) for p in ([value] if is_single else scope.items(value))]
    )


@words.definition("credal")
def _credal(scope: Scope, value: Any) -> Any:
    if isinstance(value, Measure | list | tuple | dict | Family):
        return hull_on(scope, scope.space, value)
    return _like(value, _set(value))


@words.function("credal_set")
def _credal_set(scope: Scope, *values: Any) -> Any:
    if len(values) > 1:
        raise InputError("put the measures in braces, as in credal_set({p, q})")
    return _credal(scope, values[0] if values else scope.model)


@words.method(f"Model {SETS}", "credal_set")
def _own_set(scope: Scope, target: Any) -> Any:
    return _like(target, _set(target))


@words.method(SETS, "model")
def _own_model(scope: Scope, target: Any) -> Any:
    from exact.models.credal.products import local_model

    model = local_model(unwrapped(target))
    if not isinstance(target, MarginalModel):
        return model
    return Model(scope.space, pulled_back(model.assessments, scope.space, indices(scope, target.variables)))


def _envelope(side: str, rule: str, scope: Scope, target: Any, gamble: Any, *, given: Any = None) -> Any:
    ask = partial(getattr(unwrapped(target), side), own_gamble(scope, target, gamble), _condition(scope, target, given))
    value = ask(rule=rule)
    if given is not None:
        scope.note(partial(both_rules, side, rule, value, ask))
    return value


def _listing(name: str, scope: Scope, target: Any) -> Any:
    return getattr(_set(target, for_values=False), name)()


for _side in ("lower", "upper"):
    words.method(SETS, _side)(partial(_envelope, _side, "natural"))
    words.method(SETS, f"regular_{_side}")(partial(_envelope, _side, "regular"))
for _name in ("vertices", "facets", "equalities"):
    words.method(f"Model {SETS}", _name)(partial(_listing, _name))
words.method(SETS, "empty")(partial(_listing, "is_empty"))


@words.operator("= !=", "Listing list")
def _same_listing(scope: Scope, sign: str, left: Any, right: Any) -> Any:
    """Vertices have no order, and a facet has many spellings."""
    titles = {each.title for each in (left, right) if isinstance(each, Listing)}
    if titles & {"Facets", "Equalities"}:
        raise InputError("a constraint can be written in many ways, so compare the credal sets themselves: K = L")
    if "Vertices" not in titles or isinstance(left, Members) or isinstance(right, Members):
        return NotImplemented
    if not isinstance(left, Listing) or not isinstance(right, Listing):
        raise InputError("vertices have no order, so write them in braces, as in {[1, 0], [0, 1]}")
    return scope.operate(sign, left, Members(right))


@words.method(SETS, "given")
def _given(scope: Scope, target: Any, event: Any) -> Any:
    return _like(target, unwrapped(target).given(_condition(scope, target, event)))


@words.method(f"Model {SETS}", "regular_given")
def _regular_given(scope: Scope, target: Any, event: Any) -> Any:
    return _like(target, _set(target).given(_condition(scope, target, event), rule="regular"))


@words.operator("given", SETS)
def _updated(scope: Scope, sign: str, target: Any, event: Any) -> Any:
    return _given(scope, target, event) if _is_set(target) else NotImplemented


def _is_set(value: Any) -> bool:
    from exact.models.credal import CredalSet

    return isinstance(value, CredalSet | MarginalModel)


def _other(scope: Scope, target: Any, other: Any) -> Any:
    """The second set of a comparison. Measures in braces are not convex, and a model says more than its set."""
    if not _is_set(other):
        how = "credal_set({..}) for the convex hull" if isinstance(other, Members) else "NAME.credal_set"
        raise InputError(f"a credal set cannot be compared with {describe(other)}. Write {how}")
    first, second = (getattr(each, "variables", scope.world.variables) for each in (target, other))
    if first != second and set(first) == set(second):
        raise InputError("these sets list the same variables in different orders. Use one order for both")
    return _set(other)


@words.method(SETS, "includes")
def _includes(scope: Scope, target: Any, other: Any) -> Any:
    return _set(target).includes(_other(scope, target, other))


@words.operator("= !=", SETS)
def _equals(scope: Scope, sign: str, left: Any, right: Any) -> Any:
    if sign == "!=":
        return scope.operate("not", scope.operate("=", left, right))
    return _other(scope, right, left).equals(_other(scope, left, right))


@words.operator("in", SETS)
def _contains(scope: Scope, sign: str, measure: Any, target: Any) -> Any:
    if not _is_set(target):
        return NotImplemented
    return _set(target).contains(_measure(scope, unwrapped(target).space, measure))


@words.method(f"Model {SETS}", "marginal")
def _marginal(scope: Scope, target: Any, *named: Any) -> Any:
    variables, joint = variables_of(scope, named[0] if len(named) == 1 else list(named)), _set(target)
    if not isinstance(target, MarginalModel):
        scope.space.require_same(joint.space, "model")
        places, space = indices(scope, variables), space_of(variables)
        return about(scope, variables, joint.image(lambda x: space.outcome(places[joint.space.index(x)]), space))
    if not set(variables) <= set(target.variables):
        raise InputError(f"this is a model of {', '.join(map(str, target.variables))} alone")
    if len(target.variables) == 1:
        return MarginalModel(variables, joint)
    return MarginalModel(variables, joint.marginal(*map(target.variables.index, variables)))


@words.operator("on", f"Model Measure list tuple {SETS}")
def _on(scope: Scope, sign: str, value: Any, named: Any) -> Any:
    """Measures for some variables, or what a model says of them: its own assessments, if they mention no others."""
    variables = variables_of(scope, named)
    space = space_of(variables)
    if isinstance(value, Measure | list | tuple | dict):
        return MarginalModel(variables, hull_on(scope, space, value))
    if type(value) is Model and not value.subject.is_updated:
        restrict = partial(_restricted, space=space, places=indices(scope, variables))
        parts = [
            (a, restrict(a.gamble), restrict(scope.space.everything if a.given is None else a.given))
            for a in value.assessments
        ]
        if restrict(scope.space.everything) is not None and all(f is not None and b is not None for _, f, b in parts):
            own = [replace(a, gamble=f, given=None if a.given is None else b) for a, f, b in parts]
            return MarginalModel(variables, Model(space, own))
    found = _marginal(scope, value, list(variables))
    return found if isinstance(found, MarginalModel) else MarginalModel(variables, found)

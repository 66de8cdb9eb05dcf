"""Markov chains, and the questions about their endless paths."""

from __future__ import annotations

from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Annotated

from exact.core import answers
from exact.core.answers import Bounds, Value, Verdict
from exact.core.gambles import Event, Gamble
from exact.core.interface import AnyModel, UncertaintyModel
from exact.core.measures import Measure
from exact.core.spaces import Outcome, Space
from exact.core.terms import Sort
from exact.core.variables import VariableGamble
from exact.errors import InputError, UndecidedError
from exact.language.file import File
from exact.language.signatures import items, scalar
from exact.language.signatures import vocabulary as words
from exact.language.values import MarginalModel, Members, Run, Span, declare, describe, sort_of
from exact.language.words.assumptions import Condition
from exact.language.words.credal import Beliefs, about, listed_variables
from exact.language.words.models import PREVISIONS, both_rules, same_models, side_and_rule
from exact.language.words.products import for_each
from exact.models import chains
from exact.models.chains import MarkovChain, Recurrence
from exact.models.chains.answers import NoLimitError
from exact.models.chains.description import RowLike
from exact.models.chains.unbounded import Hitting
from exact.models.credal import CredalSet
from exact.models.processes.limits import DEFAULT_BUDGET
from exact.numbers.intervals import Interval

declare(MarkovChain, Sort.MODEL, "a Markov chain")
declare(Hitting, Sort.OBJECT, "a gamble on the whole path")
declare(answers.Infinity, Sort.NUMBER, "an infinite number")


def _is_masses(value: object) -> bool:
    is_listed = isinstance(value, list) and all(sort_of(mass) is Sort.NUMBER for mass in value)
    return is_listed or isinstance(value, Measure | dict)


def _point(file: File, states: Space, value: object) -> Measure:
    """A table may leave out the states that have no mass."""
    return file.world.measure(dict.fromkeys(states, 0) | value if isinstance(value, dict) else value, states)


def _local(file: File, states: Space, value: object) -> AnyModel | Measure:
    if isinstance(value, MarginalModel):
        if value.local.space != states:
            raise InputError(
                f"this is a model of {', '.join(map(str, value.variables))}, with the values "
                f"{value.local.space.names()}. The chain needs the values {states.names()}, in that order"
            )
        return value.local
    if isinstance(value, UncertaintyModel):
        if value.space != states:
            raise InputError(f"say which variable {describe(value)} is about, as in 'NAME on X[1]'")
        return value
    if _is_masses(value):
        return _point(file, states, value)
    return CredalSet.from_points(states, [_point(file, states, each) for each in items(file, value)])


def _bounds(file: File, value: object) -> object:
    if type(value) is list and len(value) == 2:
        return [scalar(file, end) for end in value]
    if not isinstance(value, Interval) and sort_of(value) is not Sort.NUMBER:
        raise InputError(f"a row gives a state a mass, or bounds such as [1/4, 1/2], not {describe(value)}")
    return value if isinstance(value, Interval) else scalar(file, value)


def _row(file: File, states: Space, value: object) -> RowLike:
    """Tables stay tables, which keeps a row as short as it is written."""
    if isinstance(value, dict):
        return {state: _bounds(file, mass) for state, mass in value.items()}
    tables = [each for each in value if isinstance(each, dict)] if isinstance(value, Members) else []
    if isinstance(value, Members) and len(tables) == len(value) > 0:
        return [{state: scalar(file, mass) for state, mass in each.items()} for each in tables]
    return _local(file, states, value)


@words.function("markov_chain", assumable=True)
def _markov_chain(file: File, steps: object, initial: object, transitions: object) -> Beliefs:
    """The imprecise Markov chain with a model for the first step, and one for the step after each state."""

    def chain(states: Space, length: int | None) -> MarkovChain:
        rows = {state: _row(file, states, each) for state, each in for_each(states, transitions).items()}
        return chains.markov_chain(_local(file, states, initial), rows, length)

    world = file.world
    if isinstance(steps, Run) and steps.name == file.process:
        if steps.start != 1:
            raise InputError(f"a chain starts at the first step, as in {steps.name} or {steps.name}[1..10]")
        return chain(steps.group.space, steps.stop)
    variables = listed_variables(file, steps)
    if isinstance(steps, Members) and any(first.position > second.position for first, second in pairwise(variables)):
        raise InputError("a set has no order. Give the steps of a chain as a list, such as [X, Y]")
    if len({variable.space for variable in variables}) > 1:
        raise InputError("the variables of a chain must have the same values, in the same order")
    found = chain(variables[0].space, len(variables))
    if world.is_listed:
        return about(world, variables, found)
    about_each = [world.lifted(variable.space.everything, variable) for variable in variables]
    return found.on([each.variables[0] for each in about_each if isinstance(each, VariableGamble)])


@words.operator("= implies", MarkovChain)
def _compared(word: str, model: AnyModel, other: AnyModel) -> Verdict:
    if isinstance(model, MarkovChain):
        model.require_same_steps(other)
    return same_models(model, other) if word == "=" else model.implies(other)


def _states(file: File, value: object) -> tuple[Outcome, ...]:
    if isinstance(value, Members | Span):
        return tuple(state for each in items(file, value) for state in _states(file, each))
    if type(value) is Event and file.world.listed is not None:
        return value.outcomes
    if sort_of(value) not in (Sort.LABEL, Sort.NUMBER):
        raise InputError(f"a state or a set of states is needed here, with no step, not {describe(value)}")
    return (value,)


@words.function("eventually")
def _eventually(goal: Annotated[tuple[Outcome, ...], _states]) -> Hitting:
    """The event that the chain is ever in one of these states."""
    return chains.eventually(goal)


@words.function("hitting_time", unbounded=True)
def _hitting_time(goal: Annotated[tuple[Outcome, ...], _states]) -> Hitting:
    """The number of steps until the chain is in one of these states."""
    return chains.hitting_time(goal)


def _on_paths(file: File, value: object) -> object:
    return value if isinstance(value, Hitting) else file.world.gamble(value)


@words.method(PREVISIONS, MarkovChain)
def _prevision(
    file: File,
    word: str,
    chain: MarkovChain,
    gamble: Annotated[Gamble | Hitting, _on_paths],
    *,
    given: Condition | None = None,
    width: Fraction | None = None,
    budget: int | None = None,
) -> Value:
    """``lower`` or ``upper`` is that prevision of a gamble on the chain's paths, by natural extension.
    ``regular_lower`` or ``regular_upper`` is that prevision of a gamble on the chain's paths, by regular extension.
    """
    side, rule = side_and_rule(word)
    ask = partial(chain.lower if side == "lower" else chain.upper, gamble, given, width=width, budget=budget)
    value = ask(rule=rule)
    if isinstance(value, Value) and (rule == "regular" or value.evidence.witnesses.get("is_given_null")):
        file.note(partial(both_rules, side, ask))
    return value


@words.method("lower_limit upper_limit", MarkovChain)
def _limit(
    word: str,
    chain: MarkovChain,
    gamble: Gamble,
    *,
    width: Fraction = Fraction(1, 10**12),
    budget: int = DEFAULT_BUDGET,
) -> Value | Bounds:
    """``lower_limit`` or ``upper_limit`` is the limit of that prevision as the gamble's step grows."""
    try:
        return (chain.lower_limit if word == "lower_limit" else chain.upper_limit)(gamble, width=width, budget=budget)
    except NoLimitError as error:
        raise UndecidedError(str(error)) from None


@words.method("lower_by_step upper_by_step", MarkovChain)
def _by_step(word: str, chain: MarkovChain, gamble: Gamble, *, budget: int = DEFAULT_BUDGET) -> Recurrence:
    """``lower_by_step`` or ``upper_by_step`` is that prevision of the gamble at every step, as a recurrence."""
    return (chain.lower_by_step if word == "lower_by_step" else chain.upper_by_step)(gamble, budget=budget)

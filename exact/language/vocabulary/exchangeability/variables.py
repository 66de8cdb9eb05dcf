"""Exchangeable variables, their counts, and the questions about other lengths."""

from __future__ import annotations

from functools import partial, reduce
from typing import Any

from exact.core.gambles import Gamble
from exact.core.spaces import Space
from exact.core.tables import label
from exact.errors import InputError
from exact.language.errors import Undecided
from exact.language.lines import Line
from exact.language.scope import Scope
from exact.language.syntax import Node
from exact.language.values import Family, Members, Span, Variable, describe, is_number
from exact.language.vocabulary.collections import same_values
from exact.language.words import Words
from exact.language.world import World
from exact.models.exchangeability.infinite import InfinitelyExchangeable
from exact.numbers.rationals import shorten

words = Words()


def require_unasked(scope: Scope) -> None:
    """A symmetry is part of every model in the file, so it comes before any question."""
    file = scope.file
    if scope.stated is not file.stated[0]:
        raise InputError(f"'{file.line.keyword}' is about every model in the file, so it cannot be in a model's block")
    if asked := file.first_question:
        raise InputError(
            f"this comes after line {asked}, which asks about a model. Put '{file.line.keyword}' before it"
        )


@words.statement("exchangeable")
def _declare(scope: Scope, line: Line) -> None:
    from exact.language.vocabulary.exchangeability.worlds import ExchangeableVariables, SequenceWorld
    from exact.models.exchangeability import Variables

    if scope.world.is_declared and not isinstance(scope.world, SequenceWorld):
        raise InputError(
            "the outcomes are already declared. 'exchangeable' takes the place of 'outcomes' or 'variable'"
        )
    require_unasked(scope)
    for target, written in line.declarations():
        name, length = _name_and_length(scope, target)
        group = Variables(Space(scope.domain(written)), length, name)
        scope.declare(name, ExchangeableVariables(group))
        scope.file.world = SequenceWorld([*getattr(scope.world, "groups", ()), group])


def _name_and_length(scope: Scope, target: Node) -> tuple[str, int | None]:
    if target.kind == "index" and [child.kind for child in target.children] == ["name", "range"]:
        first, *last = (scope.whole(scope.evaluate(end)) for end in target.children[1].children)
        if first == 1:
            return target.children[0].value, last[0] if last else None
    raise InputError(f"number exchangeable variables from 1, as X[1..10] or X[1..], and not as {shorten(target.text)}")


@words.method("ExchangeableVariables", "[]")
def _index(scope: Scope, variables: Any, index: Any) -> Any:
    if not isinstance(index, Span):
        return variables.numbered(scope.whole(index))
    return type(variables)(variables.group, *(variables.numbered(end).position for end in (index.first, index.last)))


@words.operator("= !=", "ExchangeableVariables")
def _take_values(scope: Scope, sign: str, left: Any, right: Any) -> Any:
    """``X[1..3] = (h, t, h)``."""
    run, values = (left, right) if _is_run(left) else (right, left)
    last = run.stop or run.group.length
    if type(values) not in (list, tuple) or last != run.start + len(values) - 1:
        raise InputError("compare one variable, as in X[1] = h, or a value for each, as in X[1..2] = (h, t)")
    variables = map(type(run)(run.group).numbered, range(run.start, last + 1))
    return same_values(scope, sign, list(variables), values)


def _is_run(value: Any) -> bool:
    return type(value).__name__ == "ExchangeableVariables"


def _all_variables(scope: Scope) -> Any:
    """The file's only indexed variables."""
    found = [
        binding.value
        for binding in scope.scopes()[-1].names.values()
        if (_is_run(binding.value) and binding.value.stop is None) or _is_family(binding.value)
    ]
    if len(set(found)) > 1:
        raise InputError("say which variables to count, as in count(h, X)")
    return found[0] if found else None


def _is_family(value: Any) -> bool:
    return isinstance(value, Family) and all(isinstance(each.value, Variable) for each in value.members.values())


@words.function("count")
def _count(scope: Scope, *values: Any, **keys: Any) -> Any:
    """``count(h)``, or ``count({h, t}, X[1..9])``."""
    among: Any = values[1] if len(values) == 2 else _all_variables(scope) if len(values) == 1 else None
    among = [among] if isinstance(among, Variable) else among
    is_listed = isinstance(among, list | Members) and among and all(isinstance(each, Variable) for each in among)
    if keys or not (_is_run(among) or _is_family(among) or is_listed):
        return NotImplemented
    outcomes = scope.items(values[0]) if isinstance(values[0], Members | Span) else list(values[:1])
    if not outcomes or not all(isinstance(outcome, str) or is_number(outcome) for outcome in outcomes):
        raise InputError(f"count takes values of the variables, as in count(h), and not {describe(values[0])}")
    outcomes = list(dict.fromkeys(outcomes))
    if _is_run(among):
        return among.count(*outcomes)
    events = [
        scope.world.compare("=", each, outcome) for each in dict.fromkeys(scope.items(among)) for outcome in outcomes
    ]
    return reduce(partial(scope.operate, "+"), events, 0)


@words.function("sum")
def _sum(scope: Scope, *values: Any, **keys: Any) -> Any:
    """The sum of many numeric variables depends only on their counts."""
    if keys or len(values) != 1 or not _is_run(values[0]):
        return NotImplemented
    return sum(values[0].count(value) * scope.number(value) for value in values[0].group.space)


def read_counts(value: Any) -> Any:
    """``{h: 2, t: 1}``, or a list in the order of the values."""
    if not isinstance(value, dict) and type(value) is not list:
        raise InputError(f"counts are written {{h: 2, t: 1}}, not as {describe(value)}")
    return value


@words.method("Exchangeable InfinitelyExchangeable ImpreciseDirichlet", "observe")
def observe(scope: Scope, model: Any, *seen: Any) -> Any:
    """``observe(h, t, h)``, or ``observe({h: 2, t: 1})``."""
    return _observed(scope, model.observe, seen)


@words.method("PartiallyExchangeable", "observe")
def _observe_group(scope: Scope, model: Any, group: Any, *seen: Any) -> Any:
    if not _is_run(group) or group != type(group)(group.group):
        raise InputError("first name the group that was observed, as in observe(X, h, t) or observe(X, {h: 2})")
    return _observed(scope, partial(model.observe, group.group), seen)


def _observed(scope: Scope, update: Any, seen: tuple[Any, ...]) -> Any:
    if len(seen) == 1 and isinstance(seen[0], dict):
        return update(counts=seen[0])
    if any(isinstance(each, list | Members) for each in seen):
        raise InputError("write a sample as observe(h, t, h), and counts as observe({h: 2, t: 1})")
    if any(isinstance(each, Gamble) for each in seen) and hasattr(scope.world, "groups"):
        raise InputError("observe takes the next values, as in observe(h, t). For an event, write model given X[3] = h")
    return update([each if isinstance(each, str) or is_number(each) else scope.outcome(each) for each in seen])


words.expose("Exchangeable", "extendable=is_extendable(whole, budget: whole)", "count_model", "with_length(whole)")
words.expose(
    "InfinitelyExchangeable",
    "consistent=avoids_nonpositivity(budget: whole)",
    "avoids_nonpositivity(budget: whole)",
    "given(condition)",
)


def _endless(side: str, scope: Scope, model: Any, gamble: Any, *, given: Any = None, **options: Any) -> Any:
    if not set(options) <= {"width", "budget"}:
        raise InputError(f"'{side}' is written {side}(f | B, width: number, budget: whole)")
    numbers = {key: scope.number(value) for key, value in options.items()}
    bounds = getattr(model, side)(scope.gamble(gamble), scope.condition(given), **numbers)
    if not hasattr(bounds, "mixture"):  # the assumptions may yet be inconsistent
        raise Undecided(bounds.reason)
    return bounds


@words.operator("given", "InfinitelyExchangeable")
def _given(scope: Scope, sign: str, model: Any, event: Any) -> Any:
    return model.given(scope.condition(event)) if isinstance(model, InfinitelyExchangeable) else NotImplemented


@words.function("dirichlet")
def _dirichlet(scope: Scope, strength: Any, counts: Any = None) -> Any:
    from exact.models.exchangeability import ImpreciseDirichlet

    if type(scope.world) is not World:
        raise InputError("dirichlet predicts one observation. Declare its values with 'outcomes a, b, c'")
    scope.about(f"the imprecise Dirichlet model of strength {shorten(label(strength))}")
    return ImpreciseDirichlet(scope.space, scope.number(strength), None if counts is None else read_counts(counts))


for _side in ("lower", "upper"):
    words.method("InfinitelyExchangeable", _side)(partial(_endless, _side))
    words.expose("ImpreciseDirichlet", f"{_side}(gamble, given: condition)")

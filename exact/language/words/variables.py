"""Runs of numbered variables, whether they are exchangeable or the steps of a process, and their counts."""

from __future__ import annotations

from collections.abc import Sequence

from exact.core.gambles import Event, Gamble
from exact.core.terms import Apply, Role, Sort, Symbol, Term
from exact.core.variables import Variables
from exact.errors import InputError
from exact.language import comparisons, rules
from exact.language.scope import Scope
from exact.language.signatures import number
from exact.language.signatures import vocabulary as words
from exact.language.values import DeclaredVariable, Members, Run
from exact.language.world import World


def declare_run(scope: Scope, name: str, group: Variables) -> None:
    scope.declare(name, Symbol(name, Sort.TUPLE, Role.VARIABLE))
    scope.file.symbols[name] = Run(name, group)


def declare_process(scope: Scope, name: str) -> None:
    declare_run(scope, name, Variables(scope.world.space))
    scope.file.process = name
    scope.file.use_outcomes()


def _all_variables(scope: Scope, values: Sequence[Term]) -> Term:
    """The file's only indexed variables, if no other variable can have one of the values."""
    file = scope.file
    names = [name for name, value in file.symbols.items() if isinstance(value, Run | dict) and name != file.process]
    if not names and file.process:
        raise InputError(f"say which steps are counted, as in count(h, {file.process}[1..10])")
    others = (each for each in file.symbols.values() if isinstance(each, DeclaredVariable))
    if len(names) != 1 or any(scope.value(value) in other.space for other in others for value in values):
        raise InputError("say which variables to count, as in count(h, X)")
    return scope.lookup(scope.scopes()[-1].names[names[0]])


@words.function("count")
def _count(scope: Scope, values: Term, among: Term | None = None) -> Term:
    """The number of variables that have one of the values, as in ``count(h)`` or ``count({h, t}, X[1..9])``."""
    found = rules.items(scope, values) if values.sort in (Sort.SET, Sort.RANGE) else [values]
    among = _all_variables(scope, found) if among is None else among
    is_run = comparisons.is_run(scope, among)
    sorts = (Sort.LABEL, Sort.NUMBER, *((Sort.EVENT, Sort.TUPLE) if is_run and scope.file.process else ()))
    if not found or any(each.sort not in sorts for each in found):
        raise InputError(f"count takes values of the variables, as in count(h), and not {scope.describe(values)}")
    if is_run:
        return rules.call(scope, "<count>", Apply("set", found, Sort.SET), among)
    variables = [among] if among.sort is Sort.VARIABLE else rules.items(scope, among)
    if not variables or any(each.sort is not Sort.VARIABLE for each in variables):
        raise InputError(f"count goes through variables, as in count(h, X[1..9]), and not {scope.describe(among)}")
    distinct, counted = ({scope.value(each): each for each in terms}.values() for terms in (variables, found))
    places = distinct if among.sort is Sort.SET else variables  # a list may hold a variable twice
    events = (comparisons.compare(scope, "=", variable, value) for variable in places for value in counted)
    return rules.operate(scope, "+", *events)


@words.function("<count>")
def _count_in_run(world: World, values: Members, run: Run) -> Gamble:
    outcomes = [x for each in values for x in (each.outcomes if isinstance(each, Event) else [each])]
    return run.count(*dict.fromkeys(outcomes))


@words.function("<total>")
def _total(world: World, run: Run) -> Gamble:
    """The sum of many numeric variables depends only on their counts."""
    first, *others = (_count_in_run(world, Members([value]), run) * number(value) for value in run.group.space)
    return sum(others, first)

"""The lines that declare outcomes, variables, names and models, and those that ask."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from exact.core.gambles import Gamble
from exact.core.spaces import Space
from exact.errors import InputError
from exact.language.lines import Line
from exact.language.scope import Scope
from exact.language.stated import Stated
from exact.language.values import Binding, Family, Function, Members, Outcome, Span, Variable, describe, is_number
from exact.language.words import Words, vocabulary
from exact.language.world import World
from exact.models.desirability import Model
from exact.models.desirability.assessments import Assessment, Sum

words = Words()

words.statement("claim refute show", reports=True)(lambda scope, line: None)  # these are run by the session


@words.statement("let", bindings=True)
def _let(scope: Scope, line: Line) -> None:
    scope.define_all(line)


@words.statement("outcomes")
def _outcomes(scope: Scope, line: Line) -> None:
    if scope.world.is_declared:
        raise InputError("the outcomes are already declared. A file has one 'outcomes' line, or else 'variable' lines")
    names = scope.scopes()[-1].names
    known = set(names)
    scope.file.world = World(Space(scope.domain(*line.entries)))
    for name in names.keys() - known:
        names[name].value = Outcome(name)


@words.statement("variable variables")
def _variable(scope: Scope, line: Line) -> None:
    world = scope.world
    if world.listed is not None or type(world) is not World:
        raise InputError("the outcomes are already declared. A file has one 'outcomes' line, or else 'variable' lines")
    variables = list(world.variables)
    for target, written in line.declarations():
        values = scope.domain(written)
        if written.kind != "range" or not values:
            Space(values)  # refuses a value that is listed twice
        name, indices = (target.value, [()]) if target.kind == "name" else scope.indices(target)
        World(variables=[*variables, *[Variable(name, 0, values)] * min(len(indices), 100)])  # refuses a huge space
        for index in indices:
            variable = Variable(Family(name).spelled(index) if index else name, len(variables), values)
            variables.append(variable)
            if index:
                scope.define_member(name, index, Binding(variable, line.number))
            else:
                scope.declare(name, variable)
    wider = World(variables=variables)
    if not world.is_declared:
        scope.file.world = wider
        return
    copies = wider.declared.size // world.declared.size
    if world.kept is not None:
        wider = World(None, variables, [old * copies + new for old in world.kept for new in range(copies)])
    _move(scope, wider, lambda: (old for old in range(world.space.size) for _ in range(copies)))


@words.statement("impossible")
def _impossible(scope: Scope, line: Line) -> None:
    world = scope.world
    if type(world) is not World or scope.stated is not scope.file.stated[0]:
        raise InputError("'impossible' changes the file's listed outcomes. Here, assume P(A) = 0 or update on 'not A'")
    events = [scope.event(scope.evaluate(entry)) for entry in line.entries or [line.node]]
    left = (~events[0].union(*events[1:])).vector.support()
    if not left:
        raise InputError("this leaves no possible outcome")
    kept = left if world.kept is None else [world.kept[index] for index in left]
    _move(scope, World(world.listed, world.variables, kept), lambda: left)


def _move(scope: Scope, world: World, indices: Callable[[], Any]) -> None:
    """Change the outcomes, and carry over the gambles and assessments so far. ``indices`` are their old positions."""
    file, advice = scope.file, f"Put '{scope.file.line.keyword}' before it"
    if asked := min(filter(None, (file.first_use, file.first_question)), default=0):
        raise InputError(f"this changes the outcomes after line {asked} has used them. {advice}")

    def moved(value: Any, line: int) -> Any:
        if isinstance(value, Gamble):
            return value.pulled_back(world.space, indices())
        if isinstance(value, Assessment):
            given = moved(value.given, line)
            if given is not None and given.is_empty:
                raise InputError(f"this makes the condition of {value} empty")
            return replace(value, gamble=moved(value.gamble, line), given=given)
        if isinstance(value, Sum):
            return Sum(tuple((factor, moved(gamble, line)) for factor, gamble in value.terms))
        if isinstance(value, Members):
            return Members((moved(item, line) for item in value), value.names)
        is_by_place = type(value) is list and value and all(map(is_number, value))
        if type(value) in (list, tuple) and not (is_by_place and file.line.keyword != "impossible"):
            return type(value)(moved(item, line) for item in value)
        kept = Outcome | Variable | Family | Function | Span | Stated | str
        if value is None or isinstance(value, kept) or is_number(value) or getattr(value, "is_Atom", False):
            return value
        raise InputError(f"this changes the outcomes after line {line} has made {describe(value)}. {advice}")

    for binding in {id(binding): binding for binding in _bindings(scope)}.values():
        binding.value = moved(binding.value, binding.line)
    for stated in file.stated:
        line = next(iter(stated.lines), 0)
        stated.assessments, stated.tight = moved(stated.assessments, line), moved(stated.tight, line)
        moved(stated.constraints, line)
    file.world = world


def _bindings(scope: Scope) -> Iterator[Binding]:
    for outer in scope.scopes():
        for binding in outer.names.values():
            yield binding
            yield from binding.value.members.values() if isinstance(binding.value, Family) else ()


@words.statement("model", bindings=True, block="lines")
def _model(scope: Scope, line: Line) -> Scope | None:
    """Returns the scope of the block, if there is one."""
    if line.block is None:
        scope.define_all(line, _as_model)
        return None
    target = line.node
    name, [index] = (target.value, [()]) if target.kind == "name" else scope.indices(target, single=True)
    stated = Stated(Family(name).spelled(index) if index else name)
    scope.file.stated.append(stated)
    scope.define(target, stated)
    return replace(scope.bind({}), stated=stated)


def _as_model(scope: Scope, value: Any) -> Any:
    if not any(vocabulary.typed("method", "lower", value)):
        raise InputError(f"a model is needed here, not {describe(value)}")
    if getattr(scope.world, "generators", None) and type(value) is Model:
        raise InputError(
            "this model would not be invariant, as every other in the file is. "
            "Assume it in a 'model NAME:' block to add the symmetry, or name it with 'let' to leave that out"
        )
    trail, source = scope.file.trail, scope.file.line.text[len("model") :].strip()
    trail.about = {f"{source}, from {' and '.join(trail.about)}" if trail.about else source: None}
    return value

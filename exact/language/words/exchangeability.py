"""Exchangeable variables, other symmetries, and the questions about samples and other lengths."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Annotated, cast

from exact.core.answers import Bounds, Value, Verdict
from exact.core.arithmetic import is_rational
from exact.core.gambles import Event, Gamble
from exact.core.interface import AnyModel, UncertaintyModel
from exact.core.parameters.formulas import Formula
from exact.core.parameters.whole import is_varying_count
from exact.core.spaces import Outcome, Space
from exact.core.tables import label
from exact.core.terms import Sort, Symbol, Term, walk
from exact.core.variables import Variables
from exact.core.variables.gambles import SURE
from exact.core.variables.layouts import Layout
from exact.errors import InputError, UndecidedError
from exact.language.file import File
from exact.language.lines import Line
from exact.language.resolution import Function
from exact.language.rules import operator_of
from exact.language.scope import Scope
from exact.language.signatures import Scalar, items, whole
from exact.language.signatures import vocabulary as words
from exact.language.syntax import Node
from exact.language.values import DeclaredVariable, Members, Run, describe
from exact.language.words.assumptions import Condition
from exact.language.words.models import PREVISIONS, prevision
from exact.language.words.variables import declare_run
from exact.language.world import World
from exact.models import exchangeability
from exact.models.desirability import Assessment, Model
from exact.models.desirability.sets import GambleSet
from exact.models.exchangeability import (
    Exchangeable,
    ExchangeableOfLength,
    ImpreciseDirichlet,
    InfinitelyExchangeable,
    Invariant,
    PartiallyExchangeable,
)
from exact.models.exchangeability.any_count import CountGamble
from exact.numbers.rationals import shorten

if TYPE_CHECKING:
    from exact.theorems import Parameters

Permutation = dict[Outcome, Outcome]


class SequenceWorld(World):
    """Exchangeable variables. Each gamble is on the few that it names, and ``space`` is that of one variable."""

    extension = "exchangeable natural extension"

    def __init__(self, groups: Sequence[Variables], length: Formula | None = None) -> None:
        super().__init__()
        self.groups, self.room = tuple(groups), 100
        self.length = length  # of a group that has none of its own, if that is a parameter

    @cached_property
    def declared(self) -> Space:
        return Space(dict.fromkeys(value for group in self.groups for value in group.space))

    @property
    def everything(self) -> Event:
        return SURE

    def model(self, assessments: Sequence[Assessment], parameters: Parameters | None) -> AnyModel:
        first, *others = self.groups
        if all(group.length for group in self.groups) and others:
            return PartiallyExchangeable(self.groups, assessments, parameters=parameters)
        if first.length and not others:
            return Exchangeable(first.space, first.length, assessments, name=first.name, parameters=parameters)
        if others:
            kind = "endless" if self.length is None else "a varying number of"
            raise UndecidedError(f"{kind} exchangeable variables take no other variables")
        if self.length is not None:
            return ExchangeableOfLength(first.space, self.length, assessments, name=first.name)
        return InfinitelyExchangeable(first.space, assessments, name=first.name)

    def gamble(self, value: object) -> Gamble:
        if isinstance(value, Gamble | Members | str | list | dict):
            return self._on_variables(value)
        return super().gamble(value)

    def event(self, value: object) -> Event:
        if isinstance(value, Gamble | Members | str | list | dict):
            return self._on_variables(value).as_event()
        return super().event(value)

    def _on_variables(self, value: object) -> Gamble:
        if isinstance(value, Gamble) and isinstance(value.space, Layout):
            return value
        name, outcome = self.groups[0].name, label(self.groups[0].space.outcome(0))
        raise InputError(f"say which variables this is about, as in ({name}[1] = {outcome}) or count({outcome})")

    def require_one_reading(self, model: object, arguments: Sequence[Term]) -> None:
        [declared, *_] = self.groups
        if not isinstance(model, Exchangeable | ExchangeableOfLength):
            return
        own = model.length if isinstance(model, ExchangeableOfLength) else model.variables.length
        lengths = own, declared.length or self.length
        length, stated = (each.text if isinstance(each, Formula) else each for each in lengths)
        if length == stated:
            return
        for part in (part for each in arguments for part in walk(each, skip=lambda part: part.sort is Sort.MODEL)):
            if operator_of(part) in ("<count>", "<total>") and isinstance(part.bare.parts[-1].bare, Symbol):
                raise InputError(
                    f"a count of all of {declared.name} has two readings, since this model has {length} variables "
                    f"and the file {stated}. Write count(h, {declared.name}[1..{declared.length or 2}])"
                )

    def require_listed(self, word: str) -> None:
        raise InputError(
            f"'{word}' has two readings here, since sequences of exchangeable variables are never listed. "
            f"Write outcomes({self.groups[0].name}[1]) for the values of one, or declare them with 'variable'"
        )


class _RunOfAnyLength(Run):
    """``X``, if its length is a parameter."""

    @property
    def size(self) -> int:
        if self.stop is None:
            raise UndecidedError(f"the length of {self.name} is a parameter, so name some, as in {self.name}[1..2]")
        return super().size

    def count(self, *outcomes: Outcome) -> Gamble:
        return super().count(*outcomes) if self.stop else cast("Gamble", CountGamble.count(self.group.space, outcomes))


class InvariantWorld(World):
    """The outcomes of another world, on which every model is invariant under a group."""

    extension = "invariant natural extension"

    def __init__(self, world: World, generators: Sequence[Permutation]) -> None:
        super().__init__(world.listed, world.variables, world.kept)
        self.generators: list[Permutation] = [
            *(world.generators if isinstance(world, InvariantWorld) else ()),
            *generators,
        ]
        Invariant(self.space, self.generators)  # so that a bad generator is reported on its own line

    def model(self, assessments: Sequence[Assessment], parameters: Parameters | None) -> AnyModel:
        return Invariant(self.space, self.generators, assessments, parameters=parameters)

    def require_own(self, model: object) -> None:
        if isinstance(model, Model) and not isinstance(model, Invariant):
            raise InputError(
                "this model would not be invariant, as every other in the file is. "
                "Assume it in a 'model NAME:' block to add the symmetry, or name it with 'let' to leave that out"
            )


def _require_unasked(scope: Scope) -> None:
    """A symmetry is part of every model in the file, so it comes before any question."""
    file, keyword = scope.file, scope.file.line.keyword
    if scope.assumptions is not file.assumptions[0]:
        raise InputError(f"'{keyword}' is about every model in the file, so it cannot be in a model's block")
    if asked := file.first_question:
        raise InputError(f"this comes after line {asked}, which asks about a model. Put '{keyword}' before it")


@words.statement("exchangeable", outcomes=True)
def _declare(scope: Scope, line: Line) -> None:
    """Declares numbered variables whose order does not matter."""
    if scope.world.is_declared and not isinstance(scope.world, SequenceWorld):
        raise InputError(
            "the outcomes are already declared. 'exchangeable' takes the place of 'outcomes' or 'variable'"
        )
    _require_unasked(scope)
    for target, written in line.declarations():
        name, length = _name_and_length(scope, target)
        fixed, varying = (None, length) if isinstance(length, Formula) else (length, None)
        declare_run(scope, name, group := Variables(Space(scope.domain(written)), fixed, name))
        if varying is not None:
            scope.file.symbols[name] = _RunOfAnyLength(name, group)
        earlier = scope.world.groups if isinstance(scope.world, SequenceWorld) else ()
        scope.file.world = SequenceWorld([*earlier, group], varying)


def _name_and_length(scope: Scope, target: Node) -> tuple[str, int | Formula | None]:
    if target.kind == "index" and [child.kind for child in target.children] == ["name", "range"]:
        first, *last = map(scope.term, target.children[1].children)
        if scope.whole(first) == 1:
            length = scope.value(last[0]) if last else None
            return target.children[0].word, length if length is None or is_varying_count(length) else scope.whole(*last)
    raise InputError(f"number exchangeable variables from 1, as X[1..10] or X[1..], and not as {shorten(target.text)}")


def _counts(file: File, value: object) -> object:
    """``{h: 2, t: 1}``, or a list in the order of the values."""
    if not isinstance(value, dict) and type(value) is not list:
        raise InputError(f"counts are written {{h: 2, t: 1}}, not as {describe(value)}")
    return value


Counts = Annotated[Mapping[Outcome, int] | list[int], _counts]


@words.method("observe", UncertaintyModel, GambleSet)
def _observe(world: World, model: AnyModel | GambleSet, *seen: object) -> AnyModel | GambleSet:
    """Updates on the values of the next variables, as in ``observe(h, t)``, or on counts such as ``{h: 2}``."""
    sample, counts = _observed(world, seen)
    return model.observe(sample, counts=counts)


@words.method("observe", PartiallyExchangeable)
def _observe_group(world: World, model: PartiallyExchangeable, group: object, *seen: object) -> AnyModel:
    """Updates on the values or the counts of the next variables of one group."""
    if not isinstance(group, Run) or group.stop is not None:
        raise InputError("first name the group that was observed, as in observe(X, h, t) or observe(X, {h: 2})")
    sample, counts = _observed(world, seen)
    return model.observe(group.group, sample, counts=counts)


def _observed(world: World, seen: Sequence[object]) -> tuple[list[Outcome] | None, dict[Outcome, int] | None]:
    if len(seen) == 1 and isinstance(seen[0], dict):
        return None, seen[0]
    if any(isinstance(each, list | Members) for each in seen):
        raise InputError("write a sample as observe(h, t, h), and counts as observe({h: 2, t: 1})")
    if any(isinstance(each, Gamble) for each in seen) and isinstance(world, SequenceWorld):
        raise InputError("observe takes the next values, as in observe(h, t). For an event, write model given X[3] = h")
    return [each if isinstance(each, str) or is_rational(each) else world.outcome(each) for each in seen], None


@words.method("extendable", Exchangeable)
def _extendable(model: Exchangeable, length: int | None = None, *, budget: int | None = None) -> Verdict:
    """Says that the assessments stay consistent for so many exchangeable variables, or for any number."""
    return model.is_extendable(length) if budget is None else model.is_extendable(length, budget=budget)


@words.method("count_model", Exchangeable)
def _count_model(model: Exchangeable) -> Model:
    """The count representation, which is a plain model on the count vectors."""
    return model.count_model()


@words.method("with_length", Exchangeable, ExchangeableOfLength)
def _with_length(model: Exchangeable | ExchangeableOfLength, length: object) -> AnyModel:
    """The model of the same assessments, for another number of exchangeable variables."""
    if not is_varying_count(length):
        return model.with_length(whole(length))
    if isinstance(model, ExchangeableOfLength):
        return model.with_length(length)
    prior = model.with_length(model.variables.length or 1)  # which refuses an updated model
    return ExchangeableOfLength(prior.variables.space, length, prior.assessments, name=prior.variables.name)


@words.method("consistent avoids_nonpositivity", InfinitelyExchangeable, as_stated=True)
def _consistent(model: InfinitelyExchangeable, *, budget: int | None = None) -> Verdict:
    """``consistent`` or ``avoids_nonpositivity`` says that the assessments are consistent at every length."""
    return model.avoids_nonpositivity() if budget is None else model.avoids_nonpositivity(budget=budget)


@words.method(PREVISIONS, InfinitelyExchangeable)
def _endless(
    file: File,
    word: str,
    model: InfinitelyExchangeable,
    gamble: Gamble,
    *,
    given: Condition | None = None,
    width: Fraction | None = None,
    budget: int | None = None,
) -> Value | Bounds:
    """``lower``, ``upper``, ``regular_lower`` or ``regular_upper`` encloses that prevision for an endless sequence."""
    bounds = prevision(file, word, model, gamble, given=given, width=width, budget=budget)
    if isinstance(bounds, Bounds) and "mixture" not in bounds.evidence.witnesses:
        raise UndecidedError(bounds.reason)  # the assumptions may yet be inconsistent
    return bounds


@words.function("dirichlet")
def _dirichlet(file: File, strength: Scalar, counts: Counts | None = None) -> ImpreciseDirichlet:
    """The imprecise Dirichlet model with this strength, after these counts."""
    world = file.world
    if type(world) is not World and not (isinstance(world, SequenceWorld) and len(world.groups) == 1):
        raise InputError(
            "declare what dirichlet predicts with 'outcomes a, b, c' or 'exchangeable X[1..] in {a, b, c}'"
        )
    file.about(f"the imprecise Dirichlet model of strength {shorten(label(strength))}")
    return ImpreciseDirichlet(world.space, strength, counts)


def _permutation(file: File, value: object) -> Permutation:
    """A cycle ``(a, b, c)``, a list of disjoint cycles, a table ``{a: b, b: a}`` or a function of the outcome."""
    world = file.world
    if isinstance(value, Function):
        return {outcome: world.outcome(value(outcome)) for outcome in world.space}
    if isinstance(value, dict):
        return {world.outcome(source): world.outcome(target) for source, target in value.items()}
    written = value if type(value) is list else [value]
    if not all(type(cycle) is tuple for cycle in written):
        raise InputError(f"write a permutation as (a, b, c), [(a, b), (c, d)] or {{a: b, b: a}}, not {describe(value)}")
    cycles = [list(map(world.outcome, items(file, cycle))) for cycle in written]
    images = {source: target for cycle in cycles for source, target in zip(cycle, cycle[1:] + cycle[:1])}
    if len(images) < sum(map(len, cycles)):
        raise InputError("the cycles of one permutation name an outcome twice")
    return images


AsPermutation = Annotated[Permutation, _permutation]


@words.statement("invariant", outcomes=True)
def _assume_invariant(scope: Scope, line: Line) -> None:
    """Assumes indifference between each gamble and its images under these permutations of the outcomes."""
    if type(scope.world) not in (World, InvariantWorld) or not line.entries:
        raise InputError("write 'invariant (a, b, c), (d, e)', with permutations of 'outcomes' or of 'variable' values")
    _require_unasked(scope)
    generators = [_permutation(scope.file, scope.value(scope.term(each))) for each in line.entries]
    scope.file.world = InvariantWorld(scope.world, generators)


_SENSES = {"invariant": "strong", "weakly_invariant": "weak", "invariant_prevision": "prevision"}
_EXCHANGEABLE = {
    "exchangeable": ("strong", exchangeability.is_exchangeable),
    "permutable": ("weak", exchangeability.is_permutable),
    "exchangeable_prevision": ("prevision", exchangeability.has_exchangeable_prevision),
}


@words.method(" ".join(_SENSES), Model)
def _invariant(word: str, model: Model, first: AsPermutation, *others: AsPermutation) -> Verdict:
    """``invariant`` says that each gamble less its image under the permutations is weakly desirable.
    ``weakly_invariant`` says that the images of a desirable gamble under the permutations are desirable.
    ``invariant_prevision`` says that each gamble less its image under the permutations has lower prevision 0.
    """
    return exchangeability.is_invariant(model, [first, *others], _SENSES[word])


@words.method(" ".join(_EXCHANGEABLE), Model)
def _exchangeable(file: File, word: str, model: Model, *among: object) -> Verdict:
    """``exchangeable`` says that each gamble less a permutation of it is weakly desirable.
    ``permutable`` says that the permutations of a desirable gamble are desirable.
    ``exchangeable_prevision`` says that each gamble less a permutation of it has lower prevision 0.

    The variables may come one by one, as ``X`` or as ``X[2..3]``.
    """
    world, (sense, test) = file.world, _EXCHANGEABLE[word]
    if isinstance(world, SequenceWorld) and among:
        raise InputError(
            "these variables are exchangeable by assumption. To test a model, declare them with 'variable'"
        )
    given = [each for part in among for each in ([part] if isinstance(part, DeclaredVariable) else items(file, part))]
    if len(chosen := [each for each in given if isinstance(each, DeclaredVariable)]) < len(given):
        raise InputError("name the variables to permute, as in exchangeable(X[2..3])")
    if world.kept is None or not world.variables:
        return test(model, [each.position + 1 for each in chosen] if among else None)
    places = sorted({each.position for each in chosen or world.variables})
    swaps = [{first: second, second: first} for first, second in pairwise(places)]
    moves = [{x: tuple(x[swap.get(k, k)] for k in range(len(x))) for x in world.space} for swap in swaps]
    if not all(image in world.space for move in moves for image in move.values()):
        raise InputError("a permutation of these variables makes a possible outcome impossible")
    return exchangeability.is_invariant(model, moves, sense)

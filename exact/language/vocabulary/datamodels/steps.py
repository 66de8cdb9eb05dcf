"""Gambles on the steps of a process: ``X[3]``, ``count(h, X[1..100])``, and the ready-made events."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from math import ceil, floor
from typing import Any

from exact.core.spaces import Space
from exact.core.variables import VariableGamble, intersection
from exact.errors import InputError
from exact.language.operators import ARITHMETIC, RELATIONS
from exact.language.scope import Scope
from exact.language.values import Members, Span, describe, is_number
from exact.language.words import Words
from exact.numbers.rationals import power

words = Words()

_OF_ONE = {"abs": abs, "floor": floor, "ceil": ceil}


@dataclass(frozen=True)
class Process:
    """The name of the outcomes that a data model gives, one after the other."""

    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Step:
    """``X[index]``."""

    name: str
    index: int
    space: Space

    def at(self, gamble: Any) -> Any:
        from exact.models.processes import shift

        return shift(gamble, self.index - 1, self.space)

    def as_number(self) -> Any:
        if not all(map(is_number, self.space)):
            example = f"({self} = {self.space.outcome(0)})"
            raise InputError(f"{self} takes labels, so it is no gamble. Compare it in parentheses, as in {example}")
        return self.at(self.space.gamble(list(self.space)))

    def compare(self, relation: str, other: Step) -> Any:
        """For ``==`` and ``!=`` any outcomes will do."""
        places = self.space.gamble(range(len(self.space)))
        return self.at(places).compare(relation, other.at(places))

    def __str__(self) -> str:
        return f"{self.name}[{self.index}]"


class StepRange(tuple[Step, ...]):
    """``X[first..last]``."""

    numbered = True  # how the language knows a run of variables

    def __str__(self) -> str:
        return f"{self[0].name}[{self[0].index}..{self[-1].index}]"


def is_path(value: Any) -> bool:
    return isinstance(value, VariableGamble)


def on_paths(scope: Scope, value: Any) -> Any:
    """A gamble about steps, or else one of the file's own, which is about the first."""
    if isinstance(value, Step):
        return value.as_number()
    return value if is_path(value) else scope.gamble(value)


def declare_process(scope: Scope, name: str) -> None:
    scope.declare(name, Process(name))
    scope.file.topics["process"] = name


@words.statement("process")
def _process(scope: Scope, line: Any) -> None:
    if len(line.entries) != 1 or line.entries[0].kind != "name" or "process" in scope.file.topics:
        raise InputError("name the process once, before any 'data' line, as in 'process Y'")
    declare_process(scope, line.entries[0].value)


@words.method("Process", "[]")
def _steps(scope: Scope, process: Process, place: Any) -> Step | StepRange:
    from exact.models.processes.limits import horizon

    what = "a step, which counts from 1,"
    if isinstance(place, Span):
        indices = range(horizon(place.first, what), horizon(place.last, "the last step", place.first) + 1)
        space = scope.space
        return StepRange(Step(process.name, index, space) for index in indices)
    return Step(process.name, horizon(scope.whole(place), what), scope.space)


@words.method("Gamble list Members", "()")
def _at_step(scope: Scope, gamble: Any, *steps: Any) -> Any:
    return steps[0].at(scope.gamble(gamble)) if len(steps) == 1 and isinstance(steps[0], Step) else NotImplemented


def _event(scope: Scope, value: Any) -> Any:
    return scope.event(Members([value]) if is_number(value) or type(value) is tuple else value)


@words.function("count")
def _count(scope: Scope, *values: Any, **keys: Any) -> Any:
    if keys or len(values) != 2 or not isinstance(steps := values[1], StepRange):
        if "process" in scope.file.topics and scope.world.listed is not None:
            raise InputError(f"say which steps are counted, as in count(h, {scope.file.topics['process']}[1..10])")
        return NotImplemented
    from exact.models.exchangeability import CountSpace
    from exact.models.processes import shift

    counts = CountSpace(scope.space, len(steps))
    return shift(counts.count(*_event(scope, values[0]).outcomes), steps[0].index - 1, scope.space)


def operand(value: Any) -> Any:
    if isinstance(value, Step):
        return value.as_number()
    if not is_path(value) and not is_number(value):
        raise InputError(f"{describe(value)} is about no step. Say which, as in (X[1] = h) or f(X[1])")
    return value


@words.operator("+ - * / ^ neg <abs> <floor> <ceil> and or not = != < <= > >=", "Step VariableGamble")
def _operate(scope: Scope, sign: str, *values: Any) -> Any:
    if scope.world.listed is None:
        return NotImplemented
    if sign in RELATIONS:
        return _compare(scope, sign, *values)
    first, *others = map(operand, values)
    if sign in ("and", "or", "not"):
        if any(map(is_number, values)):
            raise InputError(f"'{sign}' needs events, not numbers")
        return ~first if sign == "not" else first & others[0] if sign == "and" else first.union(*others)
    if sign == "^":
        return _power(scope, first, others[0])
    if sign == "/" and not is_number(others[0]):
        return first * _power(scope, others[0], -1)
    return first.map(_OF_ONE[sign]) if sign in _OF_ONE else ARITHMETIC[sign](first, *others)


@words.operator("implies", "VariableGamble")
def _implies(scope: Scope, sign: str, left: Any, right: Any) -> Any:
    if scope.world.listed is None:
        return NotImplemented
    return _operate(scope, "or", _operate(scope, "not", left), right)


@words.operator("<min> <max>", "Step VariableGamble")
def _extreme(scope: Scope, name: str, *values: Any) -> Any:
    if scope.world.listed is None:
        return NotImplemented
    middle = len(values) // 2
    if not middle:
        return operand(values[0])
    left, right = _extreme(scope, name, *values[:middle]), _extreme(scope, name, *values[middle:])
    return (left + right + abs(left - right) * (1 if name == "max" else -1)) * Fraction(1, 2)


def _power(scope: Scope, base: Any, exponent: Any) -> Any:
    if is_number(exponent):
        return base.map(lambda value: power(value, scope.whole(exponent)))
    return exponent.map(lambda value: power(scope.number(base), scope.whole(value)))


def _compare(scope: Scope, sign: str, left: Any, right: Any) -> Any:
    from exact.core.closed_forms import ClosedForm, compare

    relation = "==" if sign == "=" else sign
    if sign in ("=", "!="):
        step, other = (left, right) if isinstance(left, Step) else (right, left)
        if isinstance(step, Step) and isinstance(other, Step):
            return step.compare(relation, other)
        if isinstance(step, Step) and not is_path(other):
            event = scope.space.event([scope.outcome(other)])
            return step.at(event if sign == "=" else ~event)
    if isinstance(left, ClosedForm):
        return operand(right).map(lambda value: int(RELATIONS[sign](compare(left, value), 0)))
    if isinstance(right, ClosedForm):
        return operand(left).map(lambda value: int(RELATIONS[sign](compare(value, right), 0)))
    if is_number(left):
        return operand(right).compare(relation.translate(str.maketrans("<>", "><")), left)
    return operand(left).compare(relation, operand(right))


@words.operator("= !=", "StepRange")
def _same_steps(scope: Scope, sign: str, left: Any, right: Any) -> Any:
    if any(isinstance(side, Members) or not isinstance(side, list | tuple) for side in (left, right)):
        raise InputError("compare steps with a list of outcomes, as in X[1..2] = [h, t], or with other steps")
    if len(left) != len(right):
        raise InputError(f"one side has {len(left)} steps or outcomes, and the other {len(right)}")
    same = intersection(_compare(scope, "=", *pair) for pair in zip(left, right))
    return same if sign == "=" else ~same


@words.operator("in", "Step VariableGamble StepRange")
def _within(scope: Scope, sign: str, item: Any, collection: Any) -> Any:
    if isinstance(item, StepRange) or scope.world.listed is None:
        return NotImplemented
    if isinstance(collection, Span):
        numbers = operand(item)
        if numbers.diagram.denominator != 1:
            raise InputError(f"{collection} has whole numbers only. For all numbers between its ends, write [a, b]")
        return numbers.compare(">=", collection.first) & numbers.compare("<=", collection.last)
    if isinstance(collection, StepRange):
        events = [_compare(scope, "=", item, step) for step in collection]
        return events[0].union(*events[1:])
    if isinstance(item, Step):
        return item.at(scope.event(collection))
    events = [operand(item).compare("==", scope.number(member)) for member in scope.items(collection)]
    return events[0].union(*events[1:]) if events else item.compare("!=", item)


words.export(
    "exact.models.processes",
    "rectangle([event])",
    "estimate_within(gamble, whole, target: number, within: number, window: any, side: string)",
)


@words.function("shift")
def _shift(scope: Scope, *values: Any) -> Any:
    if len(values) != 2 or ("process" not in scope.file.topics and scope.world.listed is None):
        return NotImplemented
    from exact.models.processes import shift

    return shift(on_paths(scope, values[0]), scope.whole(values[1]), scope.space)


def _apparent(name: str, scope: Scope, *values: Any, start: Any, within: Any) -> Any:
    from exact.models import processes as datamodels

    if len(values) not in (1, 2):
        raise InputError(f"write {name}(A, n, start: k, within: e), and leave out A for all events at once")
    of = scope.gamble(values[0]) if len(values) == 2 else scope.space
    return getattr(datamodels, name)(of, scope.whole(values[-1]), scope.whole(start), scope.number(within))


for _name in ("apparent_convergence", "apparent_divergence"):
    words.function(_name)(partial(_apparent, _name))


@words.function("weak_law")
def _weak_law(scope: Scope, measures: Any, n: Any, *, within: Any) -> Any:
    from exact.language.vocabulary.datamodels.models import measure_set
    from exact.models.processes import weak_law

    return weak_law(measure_set(scope, measures), scope.whole(n), scope.number(within))

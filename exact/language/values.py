"""The values that only the claim language has."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Self

from exact.core.answers import Bounds
from exact.core.gambles import Event, Gamble
from exact.core.tables import label
from exact.errors import InputError
from exact.language.truths import Trail, Truth, plain
from exact.numbers.rationals import shorten, text

if TYPE_CHECKING:
    from exact.language.scope import Scope
    from exact.language.syntax import Node


@dataclass(slots=True)
class Binding:
    """What a name stands for: a value with the ``trail`` of its definition, or the ``failure`` that it met."""

    value: Any
    line: int = 0
    trail: Trail | None = None
    failure: Exception | None = None
    node: Node | None = None  # how the value was written


@dataclass(frozen=True, slots=True)
class Outcome:
    """A named outcome, which becomes an event when it is used."""

    name: str


class Members(tuple[Any, ...]):
    """``{a, b}``: an event, or a set of measures, numbers or options. ``names`` has each item as it was written."""

    names: tuple[str, ...]

    def __new__(cls, items: Iterable[Any], names: Iterable[str] = ()) -> Self:
        members = super().__new__(cls, items)
        members.names = tuple(names) or tuple(map(label, members))
        return members

    def __str__(self) -> str:
        return f"{{{', '.join(self.names)}}}"


@dataclass(frozen=True)
class Span:
    """``first..last``: the whole numbers between them, both included. It may be far too long to list."""

    first: int
    last: int

    @property
    def size(self) -> int:
        return max(0, self.last - self.first + 1)

    def __iter__(self) -> Iterator[int]:
        return iter(range(self.first, self.last + 1))

    def __str__(self) -> str:
        return f"{text(self.first)}..{text(self.last)}"


@dataclass(frozen=True)
class Interval:
    """The numbers between two ends. An end that is None is infinite."""

    low: Any
    high: Any
    low_closed: bool = True
    high_closed: bool = True

    @staticmethod
    def between(low: Any, high: Any, low_closed: bool, high_closed: bool) -> Interval:
        """The interval with these ends, each of which may be an ``Infinity``."""
        infinite = any(isinstance(end, Infinity) and end.sign == sign for end, sign in ((low, 1), (high, -1)))
        if infinite or (is_number(low) and is_number(high) and low > high):
            raise InputError("the ends of this interval are in the wrong order")
        low, high = (None if isinstance(end, Infinity) else end for end in (low, high))
        return Interval(low, high, low_closed and low is not None, high_closed and high is not None)

    def __str__(self) -> str:
        low, high = "-inf" if self.low is None else label(self.low), "inf" if self.high is None else label(self.high)
        return f"{'[' if self.low_closed else '('}{low}, {high}{']' if self.high_closed else ')'}"


@dataclass(frozen=True)
class Infinity:
    """``inf`` or ``-inf``, as the end of an interval."""

    sign: int = 1

    def __neg__(self) -> Infinity:
        return Infinity(-self.sign)

    def __str__(self) -> str:
        return "inf" if self.sign > 0 else "-inf"


@dataclass(frozen=True)
class Variable:
    """A declared variable, with its place among all of them and the values that it takes."""

    name: str
    position: int
    values: tuple[Any, ...]

    def __hash__(self) -> int:
        return self.position

    def __str__(self) -> str:
        return self.name


class Family:
    """Values that share a name and differ in their index, such as ``X[1]`` to ``X[10]``."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.members: dict[tuple[Any, ...], Binding] = {}

    def __str__(self) -> str:
        return self.name

    def spelled(self, index: tuple[Any, ...]) -> str:
        return f"{self.name}[{', '.join(map(label, index))}]"


@dataclass(frozen=True, eq=False)
class Function:
    """``x -> body``, or ``let f(x) = body``. Python code may call it with plain values."""

    parameters: tuple[str, ...]
    body: Node
    scope: Scope

    def __call__(self, *values: Any) -> Any:
        result = self.applied(self.scope, values)
        return result.decided() if isinstance(result, Truth) else plain(result)

    def __repr__(self) -> str:
        return f"({', '.join(self.parameters)}) -> {self.body.text}"

    def asked_from(self, caller: Scope) -> Function:
        """The same, with bare words about the caller's model, for Python code to call."""
        return replace(self, scope=replace(self.scope, stated=caller.stated, subject=caller.subject))

    def applied(self, caller: Scope, values: tuple[Any, ...]) -> Any:
        if len(values) != len(self.parameters):
            raise InputError(f"this function takes ({', '.join(self.parameters)}), but got {len(values)} arguments")
        inner, file = self.scope.called_from(caller, dict(zip(self.parameters, values))), caller.file
        hidden = set(self.parameters).intersection(getattr(file.model_options.get("parameters"), "symbols", ()))
        if not hidden:
            return inner.traced(self.body)
        with file.fresh_trail() as trail:
            result = inner.traced(self.body)
        file.trail.include(trail)
        if trail.about or (hidden & _parameters_in(result)) - _parameters_in(values):
            raise InputError(
                f"the argument {min(hidden)} has two readings: it does not set the parameter of that name in models "
                "and other names. Rename it"
            )
        return result


@dataclass(frozen=True, eq=False)
class Builder:
    """``{name : condition}``, not yet evaluated. Read it with ``scope.bind({name: value}).evaluate(condition)``."""

    name: str
    condition: Node
    scope: Scope

    def __repr__(self) -> str:
        return f"{{{self.name} : {self.condition.text}}}"


def _parameters_in(value: Any) -> set[str]:
    """The parameters in a formula, or in the formulas of a list, a gamble or a measure."""
    if isinstance(parts := getattr(value, "entries", value), list | tuple):
        return set().union(*map(_parameters_in, parts))
    return set(getattr(value, "names", ()))


def is_number(value: object) -> bool:
    return type(value) is int or isinstance(value, Fraction)


def describe(value: object) -> str:
    """A value in a few words, for an error."""
    kinds: list[tuple[Any, str]] = [
        (bool | Truth, "a statement"),
        (Bounds, "a number between bounds"),
        (Event, "an event"),
        (Gamble, "a gamble"),
        (Members, "a set"),
        (Mapping, "a table"),
        (list, "a list"),
        (Span, "a range"),
        (Family, "an indexed name"),
        (Builder, "a set given by a condition"),
    ]
    if hasattr(type(value), "diagram"):
        return "a gamble about steps"
    if hasattr(value, "numbered"):
        return "a run of variables"
    if is_number(value):
        return f"the number {shorten(label(value))}"
    if isinstance(value, str | Variable):
        return f"the {'label' if isinstance(value, str) else 'variable'} {shorten(label(value))}"
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", type(value).__name__.strip("_")).lower()
    article = "an" if name[0] in "aeiou" else "a"
    return next((words for kind, words in kinds if isinstance(value, kind)), f"{article} {name}")

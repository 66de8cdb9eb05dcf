"""The values that only the claim language has, and the sort of every value."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from importlib import import_module
from typing import Self, TypeAlias

from exact.core.answers import Bounds, Listing, Verdict
from exact.core.arithmetic import is_rational
from exact.core.gambles import Event, Gamble
from exact.core.interface import AnyModel, UncertaintyModel
from exact.core.measures import Measure
from exact.core.parameters.formulas import Formula, Statement
from exact.core.parameters.gambles import Entries
from exact.core.spaces import Outcome, Space
from exact.core.tables import label
from exact.core.terms import Apply, Constant, Sort, Term
from exact.core.variables.numbered import Variables
from exact.errors import InputError
from exact.language.words import PACKAGES
from exact.numbers.intervals import Interval
from exact.numbers.rationals import shorten, text

Index: TypeAlias = tuple[Outcome, ...]


def spelled_member(name: str, index: Index) -> str:
    return f"{name}[{', '.join(map(label, index))}]" if index else name


class Members(tuple[object, ...]):
    """``{a, b}``: an event, or a set of measures, numbers or options."""

    def __repr__(self) -> str:
        return f"{{{', '.join(map(label, self))}}}"


class IndexedValues(tuple[object, ...]):
    """The values that share a name and differ in their index, such as ``f[1]`` to ``f[9]``."""


@dataclass(frozen=True, repr=False)
class Span:
    """``first..last``: the whole numbers between them, both included. It may be far too long to list."""

    first: int
    last: int

    @property
    def size(self) -> int:
        return max(0, self.last - self.first + 1)

    def __iter__(self) -> Iterator[int]:
        return iter(range(self.first, self.last + 1))

    def __repr__(self) -> str:
        return f"{text(self.first)}..{text(self.last)}"


@dataclass(frozen=True, repr=False)
class InfiniteEnd:
    """``inf`` or ``-inf``, as the end of an interval."""

    sign: int = 1

    def __neg__(self) -> InfiniteEnd:
        return InfiniteEnd(-self.sign)

    def __repr__(self) -> str:
        return "inf" if self.sign > 0 else "-inf"


@dataclass(frozen=True, repr=False)
class DeclaredVariable:
    """A variable with values in ``space``.

    One that a ``variable`` line declares has its ``position`` among them all. One of a ``group`` has its number there.
    """

    name: str
    space: Space
    position: int
    group: Variables | None = None

    def __hash__(self) -> int:
        return self.position

    def __repr__(self) -> str:
        return self.name


@dataclass(frozen=True, repr=False)
class Run:
    """Numbered variables, as ``X`` or ``X[start..stop]``. They may be too many to list, or never end."""

    name: str
    group: Variables
    start: int = 1
    stop: int | None = None

    @property
    def size(self) -> int:
        last = self.stop or self.group.length
        if last is None:
            raise InputError(f"{self.name} never ends, so say which are meant, as in {self.name}[1..10]")
        return last - self.start + 1

    def variable(self, place: int) -> DeclaredVariable:
        """The variable at a place, counted from 1."""
        if place < 1:
            raise InputError(f"there is no {self}[{shorten(label(place))}], since the index counts from 1")
        if self.stop is not None and place > self.size:
            raise InputError(f"the places of {self} run from 1 to {self.size}, so there is no place {label(place)}")
        number = self.group.position(self.start + place - 1)
        return DeclaredVariable(f"{self.name}[{label(number)}]", self.group.space, number, self.group)

    def count(self, *outcomes: Outcome) -> Gamble:
        """The number of them that have one of the outcomes."""
        return self.group.count(*outcomes, start=self.start, stop=self.start + self.size - 1)

    def part(self, places: Span) -> Self:
        start, stop = self.variable(places.first).position, self.variable(places.last).position
        if start > stop:
            raise InputError(f"{self.name}[{places}] has no variable: its last is before its first")
        return replace(self, start=start, stop=stop)

    def __repr__(self) -> str:
        return self.name if self.stop is None else f"{self.name}[{Span(self.start, self.stop)}]"


@dataclass(frozen=True, repr=False)
class MarginalModel:
    """A model or a credal set whose outcomes are the values of some variables."""

    variables: tuple[DeclaredVariable, ...]
    local: AnyModel

    def __repr__(self) -> str:
        return f"For {', '.join(map(str, self.variables))}: {self.local!r}"


@dataclass(frozen=True)
class Truth:
    """True, false or None for undecided, with a ``remark`` for the report.

    If it says that a ``listing`` has some ``members``, it keeps them, in the listing's own form.
    """

    holds: bool | None
    remark: str = ""
    listing: Sequence[object] | None = None
    members: Sequence[object] = ()


def form(value: object) -> Hashable:
    """Values of one form are equal exactly when Python finds them so. Formulas, bounds and models have none."""
    if isinstance(value, Gamble | Measure):
        return None if isinstance(value, Entries) else (isinstance(value, Gamble), value.space)
    if type(value) is list or type(value) is tuple:
        forms = tuple(map(form, value))
        return None if None in forms else forms
    return "plain" if is_rational(value) or isinstance(value, str) else None


def hashable(value: object) -> object:
    """What two values of one form share if they are equal."""
    if isinstance(value, Members):
        return frozenset(map(hashable, value))
    return tuple(map(hashable, value)) if isinstance(value, list | tuple) else value


def distinct(values: Iterable[object]) -> list[object]:
    """The values, less those that are plainly equal to an earlier one."""
    found: dict[object, object] = {}
    for value in values:
        found.setdefault(id(value) if (own := form(value)) is None else (own, hashable(value)), value)
    return list(found.values())


def is_settled(value: object) -> bool:
    """Whether the value of a statement is true, false or undecided, and not one that varies."""
    return value is None or isinstance(value, (bool, Truth, Verdict))


def holds(value: object) -> bool | None:
    """The truth of a value that ``is_settled``."""
    if isinstance(value, Verdict):
        return {"holds": True, "refuted": False}.get(value.status)
    if isinstance(value, Truth):
        return value.holds
    return None if value is None else bool(value)


_KINDS: dict[type, tuple[Sort, str]] = {}


def declare(kind: type, sort: Sort, description: str = "") -> None:
    """Give the values of a class their sort, and the words by which a message names them."""
    _KINDS[kind] = sort, description or sort.value
    _declared.cache_clear()


@cache
def _declared(kind: type) -> tuple[Sort, str]:
    """The first value of a class loads the words for it, whichever word has made that value."""
    for package, topic in PACKAGES.items():
        if any(base.__module__.startswith(package) for base in kind.__mro__):
            import_module(f"exact.language.words.{topic}")
    for base in kind.__mro__:
        if base in _KINDS:
            return _KINDS[base]
    if kind.__name__.startswith("_") and len(kind.__bases__) > 1:  # it only adds a proof to its last base
        return _declared(kind.__bases__[-1])
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", kind.__name__.strip("_")).lower()
    return Sort.OBJECT, f"{'an' if name[0] in 'aeiou' else 'a'} {name}"


def sort_of_class(kind: type) -> Sort:
    return _declared(kind)[0]


def sort_of(value: object) -> Sort:
    kind: type = type(value)
    return _declared(kind)[0]


def describe_class(kind: type) -> str:
    return _declared(kind)[1]


def describe(value: object) -> str:
    """A value in a few words, for an error."""
    if is_rational(value) or isinstance(value, str | DeclaredVariable):
        return f"the {sort_of(value).name.lower()} {shorten(label(value))}"
    return describe_class(type(value))


def term_of(value: object) -> Term:
    """The term of a value that is already known."""
    if type(value) is tuple or type(value) is list:
        return Apply(type(value).__name__, map(term_of, value), sort_of(value))
    return Constant(value, sort_of(value))


for _sort, _classes in {
    Sort.NUMBER: (int, Fraction),
    Sort.TRUTH: (bool, Truth, Verdict, Statement),
    Sort.LABEL: (str,),
    Sort.VARIABLE: (DeclaredVariable,),
    Sort.GAMBLE: (Gamble,),
    Sort.EVENT: (Event,),
    Sort.MEASURE: (Measure,),
    Sort.LIST: (list,),
    Sort.TUPLE: (tuple,),
    Sort.SET: (Members,),
    Sort.TABLE: (dict,),
    Sort.RANGE: (Span,),
    Sort.INTERVAL: (Interval,),
    Sort.MODEL: (UncertaintyModel,),
}.items():
    for _class in _classes:
        declare(_class, _sort)
declare(Bounds, Sort.NUMBER, "a number between bounds")
declare(InfiniteEnd, Sort.NUMBER, "an infinite number")
declare(IndexedValues, Sort.TUPLE, "an indexed name")
declare(Run, Sort.TUPLE, "a run of variables")
declare(Listing, Sort.OBJECT, "a listing")
declare(Formula, Sort.NUMBER, "a formula")

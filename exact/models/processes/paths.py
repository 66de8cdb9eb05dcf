"""Gambles on the first steps of a process, described without listing the sequences."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from importlib import import_module
from operator import and_
from typing import Any, NoReturn, Self, TypeAlias

from exact.core.certificates import Json
from exact.core.gambles import Gamble
from exact.core.spaces import GambleLike, Outcome, Space, is_power
from exact.core.tables import Table, Tabular
from exact.core.variables.counts import CountSpace
from exact.core.variables.diagrams import CountDiagram, Diagram, joined_all, tabulated
from exact.errors import InputError, LimitError
from exact.models.processes.limits import MAX_CATEGORIES, MAX_PATH_NESTING, MAX_PATH_PARTS, horizon
from exact.numbers.rationals import Number, rational, shorten
from exact.sequences.letters import plain_gamble


@dataclass(frozen=True, repr=False)
class PathGamble(Tabular):
    """A gamble on the first ``length`` outcomes of a process on ``space``, such as ``rectangle`` returns.

    Call it with outcomes for its value. Arithmetic is pointwise, and events combine with ``&``, ``~``, ``^`` and
    ``union``. ``shift(gamble, 0)`` makes one from a gamble on ``space**n`` or on counts.

    >>> from exact import Space, rectangle
    >>> heads = Space("ht").event(["h"])
    >>> event = rectangle([heads, ~heads]).union(rectangle([~heads]))
    >>> print(event.length, event("ht"), event("hh"), (~event)("hh"))
    2 1 0 1
    """

    space: Space
    length: int

    @property
    def denominator(self) -> int:
        """What the leaves of the diagram are divided by."""
        return 1

    @property
    def extent(self) -> tuple[int, int]:
        """How deeply gambles are nested in this one, and how many there are in all."""
        return 1, 1

    @cached_property
    def diagram(self) -> Diagram:
        """The states that the recursions run over."""
        return self._build()

    def _build(self) -> Diagram:
        raise NotImplementedError

    def to_json(self) -> Json:
        """The gamble as certificates state it."""
        raise NotImplementedError

    def __call__(self, outcomes: Iterable[Outcome]) -> Fraction:
        state, steps = 0, 0
        for steps, outcome in zip(range(1, self.length + 1), outcomes):
            state = self.diagram.following(steps - 1, state, self.space.index(outcome))
        if steps < self.length:
            raise InputError(f"this gamble is about {self.length} outcomes, but only {steps} were given")
        return Fraction(self.diagram.leaves[state], self.denominator)

    def as_event(self) -> PathGamble:
        """This gamble, if its values are 0 and 1."""
        if not set(self.diagram.leaves) <= {0, self.denominator}:
            raise InputError(f"an event is needed here, but {shorten(str(self))} has values other than 0 and 1")
        return self if self.denominator == 1 else self.compare("==", 1)

    def compare(self, relation: str, other: object) -> PathGamble:
        """The event that this gamble is ``<``, ``<=``, ``==``, ``!=``, ``>=`` or ``>`` another, or a number."""
        return _arithmetic().compared(self, relation, other)  # type: ignore[no-any-return]

    def map(self, function: Callable[[Fraction], Number]) -> PathGamble:
        """The gamble that pays a function of what this one pays."""
        return _arithmetic().mapped(self, function)  # type: ignore[no-any-return]

    def _linear(self, *arguments: Any) -> PathGamble:
        return _arithmetic().linear(self, *arguments)  # type: ignore[no-any-return]

    def __add__(self, other: object) -> PathGamble:
        return self._linear(1, other)

    def __sub__(self, other: object) -> PathGamble:
        return self._linear(1, other, -1)

    def __rsub__(self, other: object) -> PathGamble:
        return self._linear(-1, other)

    def __neg__(self) -> PathGamble:
        return self._linear(-1)

    def __mul__(self, other: object) -> PathGamble:
        return _arithmetic().product(self, other)  # type: ignore[no-any-return]

    def __truediv__(self, number: object) -> PathGamble:
        if isinstance(number, PathGamble | Gamble) or not rational(number):
            raise InputError("a gamble on paths can be divided only by a number other than 0")
        return self._linear(1 / rational(number))

    def __abs__(self) -> PathGamble:
        return self.map(abs)

    __radd__ = __add__
    __rmul__ = __mul__

    def __lt__(self, other: object) -> NoReturn:
        raise InputError("for an event, write f.compare('<=', g)")

    __le__ = __gt__ = __ge__ = __lt__

    def __invert__(self) -> PathGamble:
        return Complement.of([self.as_event()])

    def __and__(self, other: PathLike) -> PathGamble:
        return intersection([self, as_path(self.space, other)])

    def __xor__(self, other: PathLike) -> PathGamble:
        second = as_path(self.space, other)
        return self.union(second) & ~(self & second)

    def union(self, *others: PathLike) -> PathGamble:
        """The event that this one or any of the others happens."""
        return ~intersection([~as_path(self.space, event) for event in (self, *others)])

    def __or__(self, other: object) -> NoReturn:
        raise InputError("A | B could mean two things. Write given=B for a condition, or A.union(B)")

    def __bool__(self) -> NoReturn:
        raise InputError("an event is neither true nor false. Write A & B, A.union(B) or ~A")

    def _table(self) -> Table:
        return Table(f"On the first {self.length} outcomes: {self}")


def _arithmetic() -> Any:
    return import_module("exact.models.processes.arithmetic")


PathLike: TypeAlias = PathGamble | GambleLike


@dataclass(frozen=True, repr=False)
class ListedGamble(PathGamble):
    """A gamble that is listed for every sequence, or for every count vector."""

    gamble: Gamble

    @property
    def denominator(self) -> int:
        return self.gamble.vector.denominator

    @property
    def _on_counts(self) -> bool:
        return isinstance(self.gamble.space, CountSpace) and self.gamble.space != self.space

    def _build(self) -> Diagram:
        if self._on_counts:
            return count_diagram(self.space, self.length, self.gamble.vector.numerators)
        return tabulated(len(self.space), self.length, self.gamble.vector.numerators)

    def to_json(self) -> Json:
        kind = "counts" if self._on_counts else "table"
        return {"type": kind, "length": self.length, "values": self.gamble.to_json()}

    def __str__(self) -> str:
        return f"counts {self.gamble}" if self._on_counts else str(self.gamble)


def count_diagram(space: Space, length: int, leaves: Iterable[int]) -> Diagram:
    """The diagram with a payoff for each count vector."""
    if len(space) > MAX_CATEGORIES:
        raise LimitError(f"a data model counts at most {MAX_CATEGORIES} different outcomes")
    return CountDiagram(len(space), length, list(leaves))


@dataclass(frozen=True, repr=False)
class Composite(PathGamble):
    """A gamble that is made from others."""

    parts: tuple[PathGamble, ...]

    @classmethod
    def of(cls, parts: Iterable[PathGamble], *details: Any, later: int = 0) -> Self:
        given = tuple(parts)
        made = cls(given[0].space, horizon(later + max(part.length for part in given)), given, *details)
        if made.extent[0] > MAX_PATH_NESTING or made.extent[1] > MAX_PATH_PARTS:
            raise LimitError(f"a gamble on paths may have {MAX_PATH_PARTS:,} parts, nested {MAX_PATH_NESTING} deep")
        return made

    @cached_property
    def extent(self) -> tuple[int, int]:
        depths, sizes = zip(*(part.extent for part in self.parts))
        return max(depths) + 1, sum(sizes) + 1


class Complement(Composite):
    def _build(self) -> Diagram:
        return self.parts[0].diagram.paying(1 - leaf for leaf in self.parts[0].diagram.leaves)

    def to_json(self) -> Json:
        return {"type": "not", "event": self.parts[0].to_json()}

    def as_event(self) -> PathGamble:
        return self

    def __invert__(self) -> PathGamble:
        return self.parts[0]

    def __str__(self) -> str:
        return f"not ({self.parts[0]})"


class ShiftedGamble(Composite):
    @property
    def denominator(self) -> int:
        return self.parts[0].denominator

    @property
    def _steps(self) -> int:
        return self.length - self.parts[0].length

    def _build(self) -> Diagram:
        return self.parts[0].diagram.shifted(self._steps)

    def to_json(self) -> Json:
        return {"type": "shift", "steps": self._steps, "gamble": self.parts[0].to_json()}

    def __str__(self) -> str:
        return f"{self.parts[0]} {'at' if self.parts[0].length == 1 else 'from'} step {self._steps + 1}"


class Intersection(Composite):
    def _build(self) -> Diagram:
        return joined_all([part.diagram for part in self.parts], and_)

    def to_json(self) -> Json:
        return {"type": "and", "events": [part.to_json() for part in self.parts]}

    def as_event(self) -> PathGamble:
        return self

    def __str__(self) -> str:
        return " and ".join(f"({part})" for part in self.parts[:6]) + " and …" * (len(self.parts) > 6)


def intersection(events: Iterable[PathGamble]) -> PathGamble:
    """The event that all of one or more events happen."""
    parts = [part for e in events for part in (e.parts if isinstance(e, Intersection) else [e.as_event()])]
    return parts[0] if len(parts) == 1 else Intersection.of(parts)


def base_of(space: Space) -> Space:
    """The space of one step, if this is a space of sequences or of count vectors."""
    if isinstance(space, CountSpace):
        return space.base
    return space.factors[0] if is_power(space) else space


def as_path(space: Space, gamble: Any) -> PathGamble:
    """A gamble on ``space``, ``space**n`` or ``CountSpace(space, n)`` as one on the process."""
    if isinstance(gamble, PathGamble):
        space.require_same(gamble.space, "gamble")
        return gamble
    on = gamble.space if isinstance(gamble, Gamble) else space
    if on == space:
        length = 1
    elif base_of(on) == space:
        length = on.total if isinstance(on, CountSpace) else len(on.factors)  # type: ignore[attr-defined]
    else:
        raise InputError(f"the gamble is on {on.names()}, but sequences or counts of {space.names()} are needed here")
    return ListedGamble(space, horizon(length), plain_gamble(on, gamble))


def as_path_event(space: Space, event: Any) -> PathGamble:
    """Like ``as_path``, for a condition: a bare list names outcomes of the first step."""
    return as_path(space, event if isinstance(event, PathGamble | Gamble) else space.event(event)).as_event()

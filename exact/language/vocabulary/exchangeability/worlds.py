"""The outcomes of claim files that assume a symmetry."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from exact.core.gambles import Gamble
from exact.core.spaces import Space
from exact.core.tables import label
from exact.core.variables.gambles import SURE
from exact.core.variables.layouts import Layout
from exact.errors import InputError
from exact.language.values import Members, Variable
from exact.language.world import World
from exact.models.exchangeability import (
    Exchangeable,
    InfinitelyExchangeable,
    Invariant,
    PartiallyExchangeable,
    Variables,
)


@dataclass(frozen=True)
class Numbered(Variable):
    """One of some exchangeable variables. Its ``position`` is its number."""

    group: Variables


@dataclass(frozen=True)
class ExchangeableVariables:
    """``X`` or ``X[start..stop]``, which may be far too many to list."""

    group: Variables
    start: int = 1
    stop: int | None = None

    def numbered(self, number: int) -> Numbered:
        if self != ExchangeableVariables(self.group):
            raise InputError(f"index {self.group.name} itself, and not a part of it")
        position = self.group.position(number)
        return Numbered(f"{self.group.name}[{label(position)}]", position, tuple(self.group.space), self.group)

    def count(self, *outcomes: Any) -> Gamble:
        return self.group.count(*outcomes, start=self.start, stop=self.stop)


class SequenceWorld(World):
    """Exchangeable variables. Each gamble is on the few that it names, and ``space`` is that of one variable."""

    extension = "exchangeable natural extension"

    def __init__(self, groups: Sequence[Variables]) -> None:
        super().__init__()
        self.groups = tuple(groups)

    @cached_property
    def declared(self) -> Space:
        return Space(dict.fromkeys(value for group in self.groups for value in group.space))

    def model(self, assessments: Sequence[Any], **options: Any) -> Any:
        first, *others = self.groups
        if all(group.length for group in self.groups) and others:
            return PartiallyExchangeable(self.groups, assessments, **options)
        if first.length and not others:
            return Exchangeable(first.space, first.length, assessments, name=first.name, **options)
        if others or options:
            raise InputError("endless exchangeable variables cannot be combined with other variables or parameters")
        return InfinitelyExchangeable(first.space, assessments, name=first.name)

    def gamble(self, value: Any) -> Any:
        return self._on_variables(value) if self._is_written_out(value) else super().gamble(value)

    def event(self, value: Any) -> Any:
        return self._on_variables(value).as_event() if self._is_written_out(value) else super().event(value)

    @staticmethod
    def _is_written_out(value: Any) -> bool:
        return isinstance(value, Gamble | Members | str | list | Mapping)

    def _on_variables(self, value: Any) -> Any:
        if isinstance(value, Gamble) and isinstance(value.space, Layout):
            return value
        name, outcome = self.groups[0].name, label(self.groups[0].space.outcome(0))
        raise InputError(f"say which variables this is about, as in ({name}[1] = {outcome}) or count({outcome})")

    def require_listed(self, word: str) -> None:
        name = self.groups[0].name
        raise InputError(
            f"'{word}' has two readings here, since sequences of exchangeable variables are never listed. "
            f"Write outcomes({name}[1]) for the values of one, or declare them with 'variable'"
        )

    def constant(self, number: Any) -> Any:
        return SURE * number

    def _lifted(self, gamble: Gamble, *variables: Variable) -> Any:
        first, last = variables[0], variables[-1]
        assert isinstance(first, Numbered) and isinstance(last, Numbered)
        if len(variables) == 1:
            return first.group.at(gamble, first.position)
        left, right = (each.group.at(range(len(each.values)), each.position) for each in (first, last))
        places = left * len(last.values) + right
        return places.map(lambda place: gamble.vector[int(place)]).as_event()

    def _remembered(self, key: tuple[Any, ...], make: Callable[[], Any]) -> Any:
        return make()


class InvariantWorld(World):
    """The outcomes of another world, on which every model is invariant under a group."""

    extension = "invariant natural extension"

    def __init__(self, world: World, generators: Sequence[Any]) -> None:
        super().__init__(world.listed, world.variables, world.kept)
        self.generators: list[Any] = [*getattr(world, "generators", ()), *generators]
        Invariant(self.space, self.generators)  # so that a bad generator is reported on its own line

    def model(self, assessments: Sequence[Any], **options: Any) -> Any:
        return Invariant(self.space, self.generators, assessments, **options)

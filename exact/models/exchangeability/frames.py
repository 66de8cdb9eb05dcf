"""The frame of exchangeable variables: gambles on sequences become gambles on count vectors."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, Self

from exact.core.arguments import require_no_sample
from exact.core.certificates import Json
from exact.core.gambles import Event, Gamble
from exact.core.spaces import EventLike, GambleLike, Outcome, ProductSpace, Space
from exact.core.tables import label
from exact.core.variables.counts import Counts, CountsLike, CountSpace, count_vector, observation
from exact.core.variables.gambles import SURE
from exact.core.variables.layouts import Layout, Part, layout_of, placed, refinement
from exact.core.variables.numbered import Variables
from exact.errors import InputError
from exact.limits import require_enumerable
from exact.models.desirability.frames import MappedFrame
from exact.numbers.vectors import Vector

ENDLESS = 0  # the length of a group that never ends


class Group(NamedTuple):
    """Variables that are exchangeable among themselves, and the counts ``seen`` in the first of them."""

    name: str
    base: Space
    length: int
    seen: Counts = ()

    @property
    def variables(self) -> Variables:
        return Variables(self.base, self.length or None, self.name)

    @property
    def remaining(self) -> int:
        return self.length - sum(self.seen)

    def to_json(self) -> Json:
        seen = {"observed": list(self.seen)} if self.seen else {}
        length = {"length": self.length} if self.length else {}
        return {"name": self.name, "space": self.base.to_json(), **length, **seen}

    def __str__(self) -> str:
        counts = ", ".join(f"{label(outcome)}: {count}" for outcome, count in zip(self.base, self.seen))
        return f"{self.variables} in {self.base.names()}" + (f", after observing ({counts})" if counts else "")


@lru_cache(maxsize=2)  # the two sides of an interval share their gamble
def image(groups: tuple[Group, ...], gamble: Gamble) -> Vector:
    """MuHy in each group of a gamble on variables, times the likelihood of what was seen."""
    from exact.models.exchangeability.urns import GambleArray

    layout = layout_of(gamble)
    axes = [(part, factor.size) for part, factor in zip(layout.parts, layout.factors) if part.base.size > 1]
    places = [[place for place, (part, _) in enumerate(axes) if part.name == group.name] for group in groups]
    entries, denominator = GambleArray.of(gamble.vector, [size for _, size in axes])
    table = GambleArray(entries.transpose([place for own in places for place in own]), denominator)
    for group, own in zip(groups, places):
        table = table.counted(len(group.base), [axes[place][0].size for place in own], group.remaining)
        if group.seen:
            table = table.behind(group.seen, group.length)
    return table.vector()


def state(gamble: Gamble) -> Json:
    """A gamble on variables as certificates state it."""
    parts = [{"name": part.name, "spans": list(map(list, part.spans))} for part in layout_of(gamble).parts]
    return {"on": parts, "values": gamble.to_json()}


@dataclass(frozen=True)
class CountFrame(MappedFrame):
    """``space`` holds the count vectors of each group. Every gamble is put on variables, numbered from the start."""

    groups: tuple[Group, ...] = ()
    joined: tuple[int, ...] = ()  # for each group, the variables after those seen whose observation is in the condition

    def passed_in(self, group: Group) -> int:
        """How many of the group's variables have been observed."""
        return sum(group.seen) + (self.joined[self.groups.index(group)] if self.joined else 0)

    @property
    def passed(self) -> int:
        return self.passed_in(self.groups[0])

    @property
    def has_seen(self) -> bool:
        return any(group.seen for group in self.groups)

    @staticmethod
    def of(*groups: Group) -> CountFrame:
        require_enumerable(max(group.length for group in groups) + 1)
        spaces = [CountSpace(group.base, group.length) for group in groups]
        return CountFrame(spaces[0] if len(spaces) == 1 else ProductSpace(spaces), None, groups)

    def gamble(self, values: GambleLike) -> Gamble:
        gamble = values if isinstance(values, Gamble) else self._next(values).gamble(values)
        if not isinstance(gamble.space, Layout):
            gamble = self._placed(gamble)
        for part in layout_of(gamble).parts:
            self._require_open(part)
        return gamble

    def event(self, outcomes: EventLike) -> Event:
        require_no_sample(self.groups[0].base, outcomes)
        event = outcomes if isinstance(outcomes, Gamble) else self._next(outcomes).event(outcomes)
        return self.gamble(event).as_event()

    def _next(self, values: object) -> Space:
        """The space of the next variable, which a bare list or dict is about."""
        if callable(values) or len(self.groups) > 1:
            raise InputError(
                "say what this gamble or event is about: make it with space.gamble, (space**r).gamble, "
                "CountSpace(space, n).gamble or Variables.at"
            )
        return self.groups[0].base

    def _placed(self, gamble: Gamble) -> Gamble:
        first, *others = self.groups
        if others:
            if gamble.space != self.space:
                raise InputError(f"say which variables the gamble {gamble} is about, as in X.at(gamble, 1)")
            return _on_all(gamble, self.groups)
        size, counted = first.variables.arity(gamble)
        if counted and first.length and size != (left := first.length - self.passed):
            raise InputError(
                f"the gamble is on the counts of {size} variables, but there are {left} to predict. "
                "For the counts of some of them, use Variables.at or Variables.count"
            )
        return first.variables.starting(gamble, self.passed + 1)

    def _require_open(self, part: Part) -> None:
        group = next((group for group in self.groups if group.name == part.name), None)
        if group is None:
            raise InputError(f"a model {self.describe()} has no variables named {label(part.name)}")
        group.base.require_same(part.base, f"variable {label(part.name)}")
        group.variables.position(part.spans[-1][1])
        if part.spans[0][0] <= self.passed_in(group):
            raise InputError(
                f"{label(part.name)}[{part.spans[0][0]}] has been observed. Variables keep their numbers, "
                f"so the next one is {label(part.name)}[{self.passed_in(group) + 1}]"
            )

    def after(self, sample: Iterable[Outcome] | None, counts: CountsLike | None, place: int = 0) -> Self:
        """The frame after the next variables of the group at this place showed this sample, or these counts."""
        group = self.groups[place]
        passed = self.passed_in(group)
        sample = list(sample) if isinstance(sample, Iterator) else sample
        found = observation(group.base, sample, counts)
        stop = passed + sum(found)
        if group.length and stop >= group.length:
            left = group.length - passed
            raise InputError(f"observing {label(sum(found))} of {left} variables leaves none to predict")
        if not any(found):
            return self
        earlier = layout_of(SURE if self.observed is None else self.observed)
        if all(part.spans[0][0] > stop for part in earlier.parts if part.name == group.name):
            seen = tuple(map(sum, zip(found, group.seen))) if group.seen else found
            return replace(self, groups=(*self.groups[:place], group._replace(seen=seen), *self.groups[place + 1 :]))
        # An earlier condition is about these variables, so their observation joins it.
        new = Part(group.name, ((passed + 1, stop),), group.base)
        event: Event = SURE
        if sample is None:
            event = _has_counts(new, found)
        else:
            outcomes = dict(enumerate(sample, passed + 1))
            for cell in refinement([earlier, Layout([new])]).parts:
                if new.holds(cell.name, cell.spans[0][0]):
                    own = [outcomes[number] for start, end in cell.spans for number in range(start, end + 1)]
                    event &= _has_counts(cell, count_vector(group.base, own))
        joined = list(self.joined or [0] * len(self.groups))
        joined[place] += sum(found)
        return replace(self, observed=self._within(event), joined=tuple(joined))

    def image(self, gamble: Gamble) -> Vector:
        return image(self.groups, gamble)

    def weight(self, given: Event | None = None) -> Vector | None:
        weight = super().weight(given)
        return self.image(SURE) if weight is None and self.has_seen else weight

    def state(self, gamble: Gamble) -> Json:
        return state(gamble)

    def to_json(self) -> Json:
        given = {} if self.observed is None else {"given": state(self.observed)}
        return {"type": "exchangeable", "groups": [group.to_json() for group in self.groups], **given}

    def describe(self) -> str:
        given = "" if self.observed is None else f", given {self.observed}"
        return f"on exchangeable {' and '.join(map(str, self.groups))}{given}"

    def note(self) -> str:
        order = "; ".join(f"{group.variables} in the order {group.base.names()}" for group in self.groups)
        seen = ", times the likelihood of the observed counts" if self.has_seen else ""
        return (
            f"The outcomes below are count vectors, of {order}. "
            f"Each gamble stands for its average over the sequences with those counts (MuHy){seen}. {super().note()}"
        ).strip()


def _on_all(gamble: Gamble, groups: Sequence[Group]) -> Gamble:
    """A gamble on the count vectors of several groups, as one on their variables."""
    layout = Layout(Part(group.name, ((1, group.length),), group.base) for group in groups)
    indices = [0]
    for group, factor in zip(groups, layout.factors):
        digits = range(factor.size)[:: -1 if group.length == 1 else 1]
        indices = [index * factor.size + digit for index in indices for digit in digits]
    return layout.gamble(gamble.pulled_back(layout, indices))


def _has_counts(part: Part, counts: Counts) -> Event:
    return placed(CountSpace(part.base, part.size).event([counts]), [part]).as_event()

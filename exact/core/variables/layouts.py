"""Gambles on a few variables of a long sequence, or on the counts of some of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import pairwise
from math import prod
from typing import Any, NamedTuple, TypeAlias

from exact.core.gambles import Event, Gamble
from exact.core.spaces import EventLike, GambleLike, ProductSpace, Space
from exact.core.tables import Table, label, listed
from exact.core.variables.counts import CountSpace
from exact.errors import InputError
from exact.limits import require_enumerable
from exact.numbers.rationals import shorten
from exact.numbers.vectors import Vector

Spans: TypeAlias = tuple[tuple[int, int], ...]


class Part(NamedTuple):
    """Variables of one name that matter only through their counts. Each span includes both of its ends."""

    name: str
    spans: Spans
    base: Space

    @property
    def size(self) -> int:
        return sum(stop - start + 1 for start, stop in self.spans)

    def holds(self, name: str, position: int) -> bool:
        return name == self.name and any(start <= position <= stop for start, stop in self.spans)

    def __str__(self) -> str:
        spans = (label(start) if start == stop else f"{label(start)}..{label(stop)}" for start, stop in self.spans)
        variables = f"{label(self.name)}[{listed(spans, len(self.spans))}]"
        return variables if self.size == 1 else f"the counts of {variables}"


def joined(spans: Iterable[tuple[int, int]]) -> Spans:
    """Disjoint spans in order, with neighbours made one."""
    found: list[tuple[int, int]] = []
    for start, stop in sorted(spans):
        found.append((found.pop()[0] if found and found[-1][1] + 1 == start else start, stop))
    return tuple(found)


class Layout(ProductSpace):
    """What a gamble depends on: the value of each single variable, and the counts of each larger part."""

    def __init__(self, parts: Iterable[Part]) -> None:
        self.parts = tuple(parts)
        self.factors = tuple(part.base if part.size == 1 else CountSpace(part.base, part.size) for part in self.parts)
        self.size = prod(factor.size for factor in self.factors)

    def _key(self) -> Hashable:
        return self.parts

    def names(self) -> str:
        return shorten(listed(map(str, self.parts), len(self.parts)), 200) or "no variable"

    def gamble(self, values: GambleLike) -> Gamble:
        return _marginal(super().gamble(values))

    def event(self, outcomes: EventLike) -> Event:
        return MarginalEvent(self, super().event(outcomes).vector)


def _marginal(gamble: Gamble) -> Gamble:
    """The gamble, able to meet others on other variables. One that holds parameters stays as it is."""
    kind = {Gamble: Marginal, Event: MarginalEvent}.get(type(gamble))
    return kind(gamble.space, gamble.vector) if kind else gamble


def placed(gamble: Gamble, parts: Sequence[Part]) -> Gamble:
    """The gamble whose values, in the same order, are about these parts."""
    layout = Layout(parts)
    if isinstance(gamble.space, CountSpace) and gamble.space.total == 1 and gamble.space != parts[0].base:
        return _marginal(gamble.pulled_back(layout, range(layout.size - 1, -1, -1)))
    if type(gamble) in (Gamble, Event):
        return _marginal(type(gamble)(layout, gamble.vector))
    return gamble.pulled_back(layout, range(layout.size))


def layout_of(gamble: Gamble) -> Layout:
    if not isinstance(gamble.space, Layout):
        raise InputError(f"say which variables the gamble {gamble} is about, as in X.at(gamble, 1)")
    return gamble.space


def refinement(layouts: Sequence[Layout]) -> Layout:
    """The fewest parts of which every given part is a union."""
    parts = list(dict.fromkeys(part for layout in layouts for part in layout.parts))
    cells: list[Part] = []
    for name, base in {part.name: part.base for part in parts}.items():
        own = [part for part in parts if part.name == name]
        for part in own:
            base.require_same(part.base, f"variable {label(name)}")
        cuts = sorted({cut for part in own for start, stop in part.spans for cut in (start, stop + 1)})
        alike = defaultdict(list)
        for start, end in pairwise(cuts):
            alike[tuple(part.holds(name, start) for part in own)].append((start, end - 1))
        cells += [Part(name, joined(spans), base) for within, spans in alike.items() if any(within)]
    return Layout(sorted(cells, key=lambda cell: (cell.name, cell.spans)))


def refined(gamble: Gamble, finer: Layout) -> Gamble:
    """The same gamble on a layout that tells more apart."""
    coarse = layout_of(gamble)
    if coarse == finer:
        return gamble
    import numpy as np

    from exact.core.variables.count_arrays import axis, positions

    require_enumerable(finer.size)
    cells = [(place, cell) for place, cell in enumerate(finer.parts) if cell.base.size > 1]
    shape = [finer.factors[place].size for place, _ in cells]
    index = np.zeros([1] * len(shape), np.int64)
    for part, factor in zip(coarse.parts, coarse.factors):
        counts = [
            axis(len(cell.base), cell.size).reshape(-1, *(n if a == along else 1 for a, n in enumerate(shape)))
            for along, (_, cell) in enumerate(cells)
            if part.holds(cell.name, cell.spans[0][0])
        ]
        if counts:
            index = index * factor.size + positions(sum(counts[1:], counts[0]), part.size)
    return _marginal(gamble.pulled_back(finer, np.broadcast_to(index, shape).ravel().tolist()))


def aligned(*gambles: Gamble) -> list[Gamble]:
    """Gambles on variables, all on one layout."""
    layouts = list(dict.fromkeys(map(layout_of, gambles)))
    common = layouts[0] if len(layouts) == 1 else refinement(layouts)
    return [refined(gamble, common) for gamble in gambles]


class Marginal(Gamble):
    """A gamble on some variables. It combines with gambles on any others."""

    __slots__ = ()

    def _pointwise(
        self, other: object, on_vectors: Callable[[Vector, Vector], Vector], on_values: Callable[[Any, Any], Any]
    ) -> Gamble:
        first, second = aligned(self, other) if isinstance(other, Gamble) else (self, other)
        return _marginal(Gamble._pointwise(first, second, on_vectors, on_values))

    def compare(self, relation: str, other: object) -> Event:
        first, second = aligned(self, other) if isinstance(other, Gamble) else (self, other)
        return first.space.event(Gamble.compare(first, relation, second))

    def as_event(self) -> Event:
        return MarginalEvent(self.space, super().as_event().vector)

    def __str__(self) -> str:
        return f"{super().__str__()} on {self.space.names()}"

    def _table(self) -> Table:
        rows = ((values[0] if len(values) == 1 else values, payoff) for values, payoff in self.items())
        return Table.abridged(f"Gamble on {self.space.names()}", (), rows, self.space.size)


class MarginalEvent(Marginal, Event):
    """An event about some variables."""

    __slots__ = ()

    def _other(self, other: EventLike) -> Event:
        return other.as_event() if isinstance(other, Gamble) else self.space.event(other)

    def __and__(self, other: EventLike) -> Event:
        both = self * self._other(other)
        return MarginalEvent(both.space, both.vector)

    def __invert__(self) -> Event:
        return MarginalEvent(self.space, super().__invert__().vector)

    def union(self, *others: EventLike) -> Event:
        neither = ~self
        for other in others:
            neither &= ~self._other(other)
        return ~neither

    def __str__(self) -> str:
        parts, members = layout_of(self).parts, self.vector.support()
        if len(members) == 1 and parts:
            values: Any = self.space.outcome(members[0])
            return f"{{{listed((f'{part} = {label(value)}' for part, value in zip(parts, values)), len(parts))}}}"
        if len(parts) == 1:
            alone = Event(layout_of(self).factors[0], self.vector)
            return f"{{{parts[0]} in {alone}}}"
        return super().__str__()

    _table = Event._table


SURE: Event = MarginalEvent(Layout(()), Vector([1]))  # about no variable

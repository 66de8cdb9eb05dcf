"""What a gamble over variables depends on: the values of some variables, and the counts of others."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import pairwise
from math import prod
from typing import ClassVar, NamedTuple, TypeAlias

from exact.core.gambles import Event, Gamble
from exact.core.spaces import EventLike, GambleLike, ProductSpace, Space
from exact.core.tables import label, listed
from exact.core.variables.counts import CountSpace
from exact.errors import InputError
from exact.limits import require_enumerable
from exact.numbers.rationals import shorten

Spans: TypeAlias = tuple[tuple[int, int], ...]

UNNUMBERED = -1  # the number of a variable that has only a name


class Variable(NamedTuple):
    """One variable with its values in ``space``: ``X[3]`` has a ``number``, and ``ill`` has none."""

    name: str
    space: Space
    number: int = UNNUMBERED

    @property
    def part(self) -> Part:
        return Part(self.name, ((self.number, self.number),), self.space)

    def __str__(self) -> str:
        return label(self.name) if self.number == UNNUMBERED else f"{label(self.name)}[{label(self.number)}]"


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

    def variables(self) -> Iterator[Variable]:
        for start, stop in self.spans:
            yield from (Variable(self.name, self.base, number) for number in range(start, stop + 1))

    def shifted(self, steps: int) -> Part:
        return self._replace(spans=tuple((start + steps, stop + steps) for start, stop in self.spans))

    def __str__(self) -> str:
        if self.size == 1:
            return str(next(self.variables()))
        spans = (label(start) if start == stop else f"{label(start)}..{label(stop)}" for start, stop in self.spans)
        return f"the counts of {label(self.name)}[{listed(spans, len(self.spans))}]"


def merged_spans(spans: Iterable[tuple[int, int]]) -> Spans:
    """Disjoint spans in order, with neighbours made one."""
    found: list[tuple[int, int]] = []
    for start, stop in sorted(spans):
        found.append((found.pop()[0] if found and found[-1][1] + 1 == start else start, stop))
    return tuple(found)


class Layout(ProductSpace):
    """What a gamble depends on: the value of each single variable, and the counts of each larger part."""

    # Makes a table into a gamble that can meet others on other variables. The module of those gambles sets it.
    lifted: ClassVar[Callable[[Gamble], Gamble]]
    _misplaced = ". Only a model of those variables takes that, and even its credal set does not"

    def __init__(self, parts: Iterable[Part]) -> None:
        self.parts = tuple(parts)
        self.factors = tuple(part.base if part.size == 1 else CountSpace(part.base, part.size) for part in self.parts)
        self.size = prod(factor.size for factor in self.factors)

    def _key(self) -> Hashable:
        return self.parts

    def names(self) -> str:
        return shorten(listed(map(str, self.parts), len(self.parts)), 200) or "no variable"

    def aligned(self, own: Gamble, other: GambleLike) -> Sequence[Gamble]:
        return aligned(own, other if isinstance(other, Gamble) else self.gamble(other))

    def gamble(self, values: GambleLike) -> Gamble:
        return Layout.lifted(super().gamble(values))

    def event(self, outcomes: EventLike) -> Event:
        return Layout.lifted(super().event(outcomes)).as_event()


def placed(gamble: Gamble, parts: Sequence[Part]) -> Gamble:
    """The gamble whose values, in the same order, are about these parts."""
    layout = Layout(parts)
    if isinstance(gamble.space, CountSpace) and gamble.space.total == 1 and gamble.space != parts[0].base:
        return Layout.lifted(gamble.pulled_back(layout, range(layout.size - 1, -1, -1)))
    if type(gamble) in (Gamble, Event):
        return Layout.lifted(type(gamble)(layout, gamble.vector))
    return gamble.pulled_back(layout, range(layout.size))


def arity(base: Space, gamble: Gamble) -> tuple[int, bool]:
    """How many variables in ``base`` the gamble's space is about, and whether through their counts."""
    space = gamble.space
    if space == base:
        return 1, False
    if isinstance(space, CountSpace) and space.base == base:
        return space.total, True
    if type(space) is ProductSpace and all(factor == base for factor in space.factors):
        return len(space.factors), False
    raise InputError(
        f"the gamble is on {space.names()}, but it must be on {base.names()}, "
        "on a power of that space or on its CountSpace"
    )


def consecutive(gamble: Gamble, first: Variable) -> Gamble:
    """A gamble on the values of one variable, of several or of their counts, about those from the ``first`` on."""
    size, counted = arity(first.space, gamble)
    if not size:
        raise InputError("a gamble must be about at least one variable")
    start, stop = first.number, first.number + size - 1
    spans = [(start, stop)] if counted else [(number, number) for number in range(start, stop + 1)]
    return placed(gamble, [Part(first.name, (span,), first.space) for span in spans])


def layout_of(gamble: Gamble) -> Layout:
    if not isinstance(gamble.space, Layout):
        raise InputError(f"say which variables the gamble {gamble} is about, as in X.at(gamble, 1)")
    return gamble.space


def refinement(layouts: Iterable[Layout]) -> Layout:
    """The fewest parts of which every given part is a union."""
    by_name: dict[str, list[Part]] = defaultdict(list)
    for part in dict.fromkeys(part for layout in layouts for part in layout.parts):
        by_name[part.name].append(part)
    cells = [cell for parts in by_name.values() for cell in _cells(parts)]
    return Layout(sorted(cells, key=lambda cell: (cell.name, cell.spans)))


def _cells(parts: Sequence[Part]) -> list[Part]:
    """Variables of one name share a cell if they are in the same parts."""
    name, _, base = parts[0]
    every_span = [span for part in parts for span in part.spans]
    cuts = sorted({cut for start, stop in every_span for cut in (start, stop + 1)})
    owners: list[list[int]] = [[] for _ in cuts]  # the parts that hold the variables from each cut to the next
    for owner, part in enumerate(parts):
        base.require_same(part.base, f"variable {label(name)}")
        for start, stop in part.spans:
            for place in range(bisect_left(cuts, start), bisect_left(cuts, stop + 1)):
                owners[place].append(owner)
    alike = defaultdict(list)
    for (start, end), own in zip(pairwise(cuts), owners):
        alike[tuple(own)].append((start, end - 1))
    return [Part(name, merged_spans(spans), base) for own, spans in alike.items() if own]


def positions_in(coarse: Layout, finer: Layout) -> list[int]:
    """For each outcome of a layout that tells more apart, the position of its outcome in the coarse one."""
    require_enumerable(finer.size)
    if not coarse.parts:
        return [0] * finer.size
    import numpy as np

    from exact.core.variables.count_arrays import axis, positions

    cells = [(place, cell) for place, cell in enumerate(finer.parts) if cell.base.size > 1]
    shape = [finer.factors[place].size for place, _ in cells]
    index = np.zeros([1] * len(shape), np.int64)
    for part, factor in zip(coarse.parts, coarse.factors):
        held = [
            (cell, [size if other == along else 1 for other, size in enumerate(shape)])
            for along, (_, cell) in enumerate(cells)
            if part.holds(cell.name, cell.spans[0][0])
        ]
        if part.size == 1 and held:  # the counts of one variable among many values would be a large array
            index = index * factor.size + np.arange(factor.size).reshape(held[0][1])
        elif held:
            counts = [axis(len(cell.base), cell.size).reshape(-1, *own_shape) for cell, own_shape in held]
            index = index * factor.size + positions(sum(counts[1:], counts[0]), part.size)
    found: list[int] = np.broadcast_to(index, shape).ravel().tolist()
    return found


def aligned(*gambles: Gamble) -> list[Gamble]:
    """Gambles on variables, all as tables on one layout."""
    layouts = list(dict.fromkeys(map(layout_of, gambles)))
    common = layouts[0] if len(layouts) == 1 else refinement(layouts)
    return [
        gamble if gamble.space == common else gamble.pulled_back(common, positions_in(layout_of(gamble), common))
        for gamble in gambles
    ]

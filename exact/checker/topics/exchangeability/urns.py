"""MuHy, recomputed from gambles on some variables of a sequence or on the counts of some of them.

Of the comb(N, n) ways to take n balls from an urn with counts M, prod comb(M_z, m_z) give the counts m.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement, pairwise, product, repeat
from math import comb, lgamma, prod
from operator import add, mul, sub
from typing import Any, NamedTuple, TypeAlias

from ...allowance import bits_of, keep, room, spend
from ...kernel.linear import Vector
from ...printing import named
from ...reading import MAX_OUTCOMES, Json, Space, array, fields, integer, require

Counts: TypeAlias = tuple[int, ...]
Terms: TypeAlias = dict[tuple[Counts, ...], Any]

MAX_COUNTS = 10**8
MAX_STEPS = 4 * 10**9


def number_of(categories: int, total: int) -> int:
    """How many count vectors there are. They must be few enough to list."""
    require(min(total, categories - 1) < 30, "there are far too many count vectors")
    number = comb(total + categories - 1, total)
    require(number <= MAX_OUTCOMES and number * categories <= MAX_COUNTS, "there are too many count vectors")
    return number


def count_vectors(categories: int, total: int) -> list[Counts]:
    """In ascending order."""
    number = comb(total + categories - 1, total)
    room(number * (categories + 16) + 5 * total)
    spend(number * (categories + 15) + total)
    sums = combinations_with_replacement(range(total + 1), categories - 1)
    return [tuple(map(sub, (*cuts, total), (0, *cuts))) for cuts in sums]


def _axis(categories: int, size: int) -> list[Counts]:
    """The counts of the outcomes of a part. Those of one variable follow its space."""
    return count_vectors(categories, size)[:: -1 if size == 1 else 1]


@lru_cache(maxsize=8)
def _binomials(total: int, drawn: int) -> list[int]:
    spend(total, bits := _bits(total, drawn), bits)
    room(8 * total, bits)
    return [comb(count, drawn) for count in range(total + 1)]


class Group:
    """Exchangeable variables, numbered from 1, the first of which showed the ``observed`` counts."""

    def __init__(self, written: Json) -> None:
        fields(written, "name space length", "observed")
        self.name, self.space = written["name"], Space(written["space"])
        self.categories, self.length = self.space.size, integer(written["length"], 1)
        self.size = number_of(self.categories, self.length)
        spend(20 * self.categories)
        self.observed = tuple(map(integer, array(written.get("observed", [0] * self.categories), self.categories)))
        require(sum(self.observed) < self.length, "no variable is left to predict")

    @cached_property
    def urns(self) -> list[Counts]:
        keep(self.size * (self.categories + 10))
        return count_vectors(self.categories, self.length)

    @cached_property
    def _columns(self) -> tuple[list[Counts], list[int], list[Counts]]:
        """The first two counts of each urn, the place of its other counts among the distinct ones, and those."""
        places: dict[Counts, int] = {}
        tails = [places.setdefault(urn[2:], len(places)) for urn in self.urns]
        return list(zip(*(urn[:2] for urn in self.urns))), tails, list(zip(*places))

    def _ways(self, columns: list[Counts], drawn: Counts, factors: Iterable[Any]) -> Iterable[Any]:
        for column, count in zip(columns, drawn):
            if count:
                factors = map(mul, factors, map(_binomials(self.length, count).__getitem__, column))
        return factors

    def weighted(self, terms: dict[Counts, Any]) -> list[Any]:
        """For each urn, the sum of the terms, each times the number of ways to draw its counts from that urn."""
        heads, tails, others = self._columns
        partial: dict[Counts, list[Any]] = defaultdict(lambda: [0] * (len(others[0]) if others else 1))
        for drawn, term in terms.items():
            partial[drawn[:2]] = list(map(add, partial[drawn[:2]], self._ways(others, drawn[2:], repeat(term))))
        total = [0] * self.size
        for drawn, sums in partial.items():
            total = list(map(add, total, self._ways(heads, drawn, map(sums.__getitem__, tails))))
        return total

    def __str__(self) -> str:
        seen = ", ".join(f"{self.space.label(z)}: {count}" for z, count in enumerate(self.observed) if count)
        return f"{named(self.name)}[1..{self.length}] in {self.space}" + (f", after seeing ({seen})" if seen else "")


class Part(NamedTuple):
    """Variables of one group that matter only through their counts."""

    group: Group
    spans: list[tuple[int, int]]

    @property
    def size(self) -> int:
        return sum(stop - start + 1 for start, stop in self.spans)

    def holds(self, group: Group, position: int) -> bool:
        return group is self.group and any(start <= position <= stop for start, stop in self.spans)


def read_parts(written: Json, groups: Sequence[Group], seen: bool) -> list[Part]:
    """Disjoint sets of variables that exist and, if the observations count as ``seen``, were not observed."""
    named, parts = {group.name: group for group in groups}, []
    for each in array(written):
        fields(each, "name spans")
        spans = [(integer(start), integer(stop)) for start, stop in array(each["spans"])]
        parts.append(Part(named[each["name"]], spans))
    require(sum(len(part.spans) for part in parts) <= 1000, "a gamble is about too many spans of variables")
    spend(len(groups) * (20 + len(parts)))
    for group in groups:
        last = sum(group.observed) if seen else 0
        for start, stop in sorted(span for part in parts if part.group is group for span in part.spans):
            require(last < start <= stop <= group.length, "a variable is observed, named twice or does not exist")
            last = stop
    return parts


def _cells(group: Group, parts: list[Part]) -> list[Part]:
    """The fewest sets of the group's variables of which each of its parts is a union."""
    cuts = {cut for part in parts if part.group is group for start, stop in part.spans for cut in (start, stop + 1)}
    alike = defaultdict(list)
    spend(len(parts) + 5 * len(cuts) * sum(1 + len(part.spans) for part in parts))
    for start, end in pairwise(sorted(cuts)):
        alike[tuple(part.holds(group, start) for part in parts)].append((start, end - 1))
    return [Part(group, spans) for within, spans in alike.items() if any(within)]


def _pooled(states: list[tuple[Counts, int]], added: list[Counts]) -> list[tuple[Counts, int]]:
    """Each state is the counts so far, and the number of ways to deal such balls to the cells so far."""
    return [
        (total := tuple(map(add, counts, more)), ways * prod(map(comb, total, more)))
        for counts, ways in states
        for more in added
    ]


def _words(total: int, drawn: int) -> float:
    """About the length of comb(total, drawn) in machine words."""
    return 1 + (lgamma(total + 1) - lgamma(drawn + 1) - lgamma(total - drawn + 1)) / 44


def _bits(total: int, drawn: int) -> int:
    return int(64 * _words(total, drawn)) - 63


class Joint:
    """The outcomes of all that some gambles depend on, with the last cell varying fastest."""

    def __init__(self, groups: Sequence[Group], parts: list[Part], seen: bool) -> None:
        self.groups, self.cells = groups, [cell for group in groups for cell in _cells(group, parts)]
        self.size = prod(number_of(cell.group.categories, cell.size) for cell in self.cells)
        require(self.size <= MAX_OUTCOMES, "a gamble and its condition depend on too much")
        spend(10 * self.size * sum(cell.group.categories for cell in self.cells))
        room(self.size * (20 + max(group.categories for group in groups)))
        self.axes = [_axis(cell.group.categories, cell.size) for cell in self.cells]
        self.states, self.drawn, self.scale = [], [], 1
        for group in groups:
            states = [(group.observed if seen else (0,) * group.categories, 1)]
            drawn = sum(states[0][0])
            for cell, axis in zip(self.cells, self.axes):
                if cell.group is group:
                    drawn += cell.size
                    require(self.size * _words(drawn, cell.size) ** 2 <= MAX_STEPS, "the numbers grow too long")
                    bits = self.scale.bit_length() + _bits(drawn, cell.size)
                    spend(len(states) * len(axis), bits, bits)
                    room(len(states) * len(axis), bits)
                    states, self.scale = _pooled(states, axis), self.scale * comb(drawn, cell.size)
            self.states.append(states)
            self.drawn.append(drawn)

    def values(self, parts: list[Part], entries: Sequence[Any]) -> list[Any]:
        """A gamble on these parts, at each joint outcome."""
        spend(20 * self.size * (len(parts) + 1))
        indices = [0] * self.size
        for part in parts:
            sums: list[Counts] = [(0,) * part.group.categories]
            for cell, axis in zip(self.cells, self.axes):
                if part.holds(cell.group, cell.spans[0][0]):
                    sums = [tuple(map(add, counts, more)) for counts in sums for more in axis]
                else:
                    sums = [counts for counts in sums for _ in axis]
            places = {counts: place for place, counts in enumerate(_axis(part.group.categories, part.size))}
            indices = [index * len(places) + places[counts] for index, counts in zip(indices, sums)]
        return [entries[index] for index in indices]

    def terms(self, values: Sequence[Any]) -> Terms:
        """``scale`` times the gamble's average, for each choice of counts of the variables that were drawn."""
        spend(20 * self.size, longest := max(map(bits_of, values)), self.scale.bit_length())
        room(self.size, longest + self.scale.bit_length())
        terms: Terms = defaultdict(int)
        for states, value in zip(product(*self.states), values):
            if type(value) is not int or value:
                counts, ways = zip(*states)
                terms[counts] += value * prod(ways)
        return terms

    def muhy(self, values: Sequence[Any], scale: int) -> Vector:
        """The average of ``values / scale`` for each urn, or each choice of one urn for every group."""
        terms, steps = self.terms(values), float(prod(group.size for group in self.groups))
        for place, (group, drawn) in enumerate(zip(self.groups, self.drawn)):
            rest = number_of(group.categories, group.length - drawn)
            steps *= min(rest, len({counts[place] for counts in terms})) * _words(group.length, drawn)
        require(steps <= MAX_STEPS, "MuHy takes too many steps")
        size, longest = prod(group.size for group in self.groups), max(map(bits_of, terms.values()), default=0)
        bits = sum(_bits(group.length, drawn) for group, drawn in zip(self.groups, self.drawn))
        room(3 * size, longest + bits)
        spend(steps / 2 + 3 * size, longest)
        spend(1, bits, bits)
        draws = prod(comb(group.length, drawn) for group, drawn in zip(self.groups, self.drawn))
        return Vector(_spread(terms, self.groups), scale * self.scale * draws)


def _spread(terms: Terms, groups: Sequence[Group]) -> list[Any]:
    """For each choice of urns, the sum of the terms, each times the ways to draw its counts."""
    if not groups or not terms:
        return [sum(terms.values())] * prod(group.size for group in groups)
    group, split = groups[0], defaultdict[Counts, Terms](dict)
    for counts, value in terms.items():
        split[counts[0]][counts[1:]] = value
    width, rest = prod(other.size for other in groups[1:]), group.length - sum(next(iter(split)))
    total: list[Any] = [0] * (group.size * width)
    inner = {drawn: _spread(later, groups[1:]) for drawn, later in split.items()}
    if number_of(group.categories, rest) < len(split):  # most urns cannot yield given counts, so visit those that can
        places, others = {urn: place for place, urn in enumerate(group.urns)}, count_vectors(group.categories, rest)
        for drawn, row in inner.items():
            for urn, ways in _pooled([(drawn, 1)], others):
                for place, value in enumerate(row, places[urn] * width):
                    total[place] += ways * value
    else:
        for offset in range(width):
            total[offset::width] = group.weighted({drawn: row[offset] for drawn, row in inner.items()})
    return total

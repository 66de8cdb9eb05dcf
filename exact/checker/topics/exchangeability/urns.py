"""MuHy, recomputed from gambles on some variables of a sequence or on the counts of some of them.

Of the comb(N, n) ways to take n balls from an urn with counts M, prod comb(M_z, m_z) give the counts m.
"""

from array import array as machine_words
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain, pairwise, product, repeat
from math import comb, lgamma, prod
from operator import add, mul, sub
from typing import NamedTuple, TypeAlias

from ...allowance import bits_of, grant, keep, room, spend
from ...arithmetic.counts import Counts, count_vector_at, count_vectors, number_of_count_vectors
from ...arithmetic.vectors import Vector
from ...printing import named
from ...reading import MAX_OUTCOMES, Json, Scalar, Space, array, fields, integer, require, string

Terms: TypeAlias = dict[tuple[Counts, ...], int]  # a coefficient for some counts drawn from each group

MAX_COUNTS = 10**8
MAX_STEPS = 4 * 10**9
_TABLES = 12  # about how many a proof works out: for its gamble, its condition, the bets that it uses, and their sums


def listable(total: int, categories: int) -> int:
    """How many count vectors there are. They must be few enough to list."""
    require(min(total, categories - 1) < 30, "there are far too many count vectors")
    number = number_of_count_vectors(total, categories)
    require(number <= MAX_OUTCOMES and number * categories <= MAX_COUNTS, "there are too many count vectors")
    return number


def _listed(total: int, categories: int) -> list[Counts]:
    number = number_of_count_vectors(total, categories)
    room(number * (categories + 16) + 5 * total)
    spend(number * (categories + 15) + total)
    return list(count_vectors(total, categories))


def _outcomes(part: "Part") -> list[Counts]:
    """The counts that the outcomes of a part stand for. Those of one variable follow its space."""
    ascending = _listed(part.size, part.group.categories)
    return ascending[::-1] if part.size == 1 else ascending


@lru_cache(maxsize=8)
def _binomials(total: int, drawn: int) -> list[int]:
    """``comb(count, drawn)`` for each count up to the total."""
    bits = _bits(total, drawn)
    spend(total, bits, bits)
    room(8 * total, bits)
    return [comb(count, drawn) for count in range(total + 1)]


class Group:
    """Exchangeable variables, numbered from 1, the first of which showed the ``observed`` counts."""

    def __init__(self, written: Json) -> None:
        fields(written, "name space length", "observed")
        self.name, self.space = written["name"], Space(written["space"])
        self.categories, self.length = self.space.size, integer(written["length"], 1)
        self.size = listable(self.length, self.categories)
        grant(4 * self.size * (self.categories + 15), 2 * self.size * (self.categories + 20))
        spend(20 * self.categories)
        self.observed = tuple(map(integer, array(written.get("observed", [0] * self.categories), self.categories)))
        require(sum(self.observed) < self.length, "no variable is left to predict")

    @cached_property
    def _places(self) -> dict[Counts, int]:
        keep(self.size * (self.categories + 20))
        return {urn: place for place, urn in enumerate(_listed(self.length, self.categories))}

    @cached_property
    def _columns(self) -> tuple[list[Sequence[int]], Sequence[int], list[Counts]]:
        """The first two counts of each urn, the place of its other counts among the distinct ones, and those.

        An urn with its first two categories merged is a shorter count vector. The urns whose first count is ``n``
        are, in order, the merged ones that start with ``n`` or more.
        """
        spend(8 * self.size)
        if self.categories <= 2:
            return [range(self.length + 1)[-self.size :], range(self.size)[::-1]], bytes(self.size), []
        keep(2 * self.size)
        sums, *others = zip(*_listed(self.length, self.categories - 1))
        firsts, seconds, places = machine_words("i"), machine_words("i"), machine_words("i")
        for first in range(self.length + 1):
            start = bisect_left(sums, first)
            firsts.extend(repeat(first, len(sums) - start))
            seconds.extend(map(sub, sums[start:], repeat(first)))
            places.extend(range(start, len(sums)))
        return [firsts, seconds], places, others

    def _times_ways(self, factors: Iterable[int], columns: Sequence[Sequence[int]], drawn: Counts) -> Iterable[int]:
        """Each factor, times the number of ways to draw these counts from the counts beside it in the columns."""
        for column, count in zip(columns, drawn):
            if count:
                factors = map(mul, factors, map(_binomials(self.length, count).__getitem__, column))
        return factors

    def weighted(self, terms: dict[Counts, int]) -> Iterable[int]:
        """For each urn, the sum of the terms, each times the number of ways to draw its counts from that urn."""
        remaining = self.length - sum(next(iter(terms)))
        if listable(remaining, self.categories) < len(terms):  # most urns cannot yield given counts
            total, undrawn = [0] * self.size, _listed(remaining, self.categories)
            for drawn, term in terms.items():
                for urn, ways in _pooled([(drawn, 1)], undrawn):
                    total[self._places[urn]] += ways * term
            return total
        first_two, places, others = self._columns
        by_first_two: dict[Counts, list[int]] = defaultdict(lambda: [0] * (len(others[0]) if others else 1))
        for drawn, term in terms.items():
            ways_of_others = self._times_ways(repeat(term), others, drawn[2:])
            by_first_two[drawn[:2]] = list(map(add, by_first_two[drawn[:2]], ways_of_others))
        parts = [self._times_ways(map(sums.__getitem__, places), first_two, two) for two, sums in by_first_two.items()]
        return map(sum, zip(*parts)) if len(parts) > 1 else parts[0]

    def __str__(self) -> str:
        seen = ", ".join(f"{self.space.label(z)}: {count}" for z, count in enumerate(self.observed) if count)
        return f"{named(string(self.name))}[1..{self.length}] in {self.space}" + (
            f", after seeing ({seen})" if seen else ""
        )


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
    by_name = {group.name: group for group in groups}
    parts = []
    for each in array(written):
        fields(each, "name spans")
        spans = [(integer(start), integer(stop)) for start, stop in array(each["spans"])]
        parts.append(Part(by_name[each["name"]], spans))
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
    spans = [span for part in parts if part.group is group for span in part.spans]
    cuts = {cut for start, stop in spans for cut in (start, stop + 1)}
    alike = defaultdict(list)
    spend(len(parts) + 5 * len(cuts) * sum(1 + len(part.spans) for part in parts))
    for start, end in pairwise(sorted(cuts)):
        alike[tuple(part.holds(group, start) for part in parts)].append((start, end - 1))
    return [Part(group, spans) for within, spans in alike.items() if any(within)]


def _pooled(states: list[tuple[Counts, int]], added: list[Counts]) -> list[tuple[Counts, int]]:
    """Each state is the counts so far, and the number of ways to deal such balls to the cells so far."""
    pooled = []
    for (counts, ways), more in product(states, added):
        total = tuple(map(add, counts, more))
        pooled.append((total, ways * prod(map(comb, total, more))))
    return pooled


def _words(total: int, drawn: int) -> float:
    """About the length of comb(total, drawn) in machine words."""
    return 1 + (lgamma(total + 1) - lgamma(drawn + 1) - lgamma(total - drawn + 1)) / 44


def _bits(total: int, drawn: int) -> int:
    return int(64 * _words(total, drawn)) - 63


class Joint:
    """The outcomes of all that some gambles depend on, with the last cell varying fastest."""

    def __init__(self, groups: Sequence[Group], parts: list[Part], seen: bool) -> None:
        self.groups, self.cells = groups, [cell for group in groups for cell in _cells(group, parts)]
        self.size = prod(listable(cell.size, cell.group.categories) for cell in self.cells)
        require(self.size <= MAX_OUTCOMES, "a gamble and its condition depend on too much")
        spend(10 * self.size * sum(cell.group.categories for cell in self.cells))
        room(self.size * (20 + max(group.categories for group in groups)))
        self.axes = [_outcomes(cell) for cell in self.cells]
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

    def values(self, parts: list[Part], entries: Sequence[Scalar]) -> list[Scalar]:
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
            places = {counts: place for place, counts in enumerate(_outcomes(part))}
            indices = [index * len(places) + places[counts] for index, counts in zip(indices, sums)]
        return [entries[index] for index in indices]

    def terms(self, values: Sequence[int]) -> Terms:
        """``scale`` times the gamble's average, for each choice of counts of the variables that were drawn."""
        longest = max(map(bits_of, values))
        spend(20 * self.size, longest, self.scale.bit_length())
        room(self.size, longest + self.scale.bit_length())
        terms: Terms = defaultdict(int)
        for states, value in zip(product(*self.states), values):
            if type(value) is not int or value:
                counts, ways = zip(*states)
                terms[counts] += value * prod(ways)
        return terms

    def muhy(self, values: Sequence[int], scale: int) -> Vector:
        """The average of ``values / scale`` for each urn, or each choice of one urn for every group."""
        entries = UrnSums(self.groups, self.drawn, self.terms(values))
        return Vector(entries, scale * self.scale * entries.draws)


class UrnSums(Sequence[int]):
    """For each choice of urns, the sum of some terms, each times the number of ways to draw its counts.

    A measure asks for few of the sums, so the table is made only when many are needed.
    """

    def __init__(self, groups: Sequence[Group], drawn: list[int], terms: Terms) -> None:
        self._groups, self._terms = groups, terms
        self._size = prod(group.size for group in groups)
        self._steps = float(self._size)
        for place, (group, count) in enumerate(zip(groups, drawn)):
            distinct = len({counts[place] for counts in terms})
            self._steps *= min(distinct, listable(group.length - count, group.categories)) * _words(group.length, count)
        require(self._steps <= MAX_STEPS, "MuHy takes too many steps")
        self._term_bits = max(map(bits_of, terms.values()), default=0)
        self._way_bits = sum(_bits(group.length, count) for group, count in zip(groups, drawn))
        spend(1, self._way_bits, self._way_bits)
        self.draws = prod(comb(group.length, count) for group, count in zip(groups, drawn))
        grant(_TABLES * (self._steps + 10 * self._size), _TABLES * self._size, self._way_bits + 64)
        self._single_steps = (len(terms) + 20) * sum(10 + group.categories for group in groups)
        self._singles_left = self._steps // self._single_steps  # after these, the table would have been cheaper

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[int]:
        return iter(self._table)

    def __getitem__(self, position: int) -> int:  # type: ignore[override]  # it has no slices
        if self._singles_left <= 0:
            return self._table[position]
        self._singles_left -= 1
        spend(self._single_steps, self._way_bits, self._way_bits + self._term_bits)
        urns: Counts = ()
        for group in reversed(self._groups):
            position, place = divmod(position, group.size)
            urns = count_vector_at(place, group.length, group.categories) + urns
        return sum(term * prod(map(comb, urns, chain(*drawn))) for drawn, term in self._terms.items())

    @cached_property
    def _table(self) -> Sequence[int]:
        room(3 * self._size, self._term_bits + self._way_bits)
        spend(self._steps + 3 * self._size, self._term_bits)
        self._singles_left = 0
        table = _tabulated(self._terms, self._groups)
        terms = self._terms.values()
        # The ways to draw each of the counts add up to ``draws``, which bounds every sum.
        if all(type(term) is int for term in terms) and max(map(abs, terms), default=0) * self.draws < 2**63:
            keep(self._size)
            return machine_words("q", table)
        keep(self._size, self._term_bits + self._way_bits)
        return list(table)


def _tabulated(terms: Terms, groups: Sequence[Group]) -> Iterable[int]:
    """All the sums of ``UrnSums``, with the urn of the last group varying fastest."""
    if not groups or not terms:
        return [sum(terms.values())] * prod(group.size for group in groups)
    first, *later = groups
    by_first = defaultdict[Counts, Terms](dict)
    for counts, term in terms.items():
        by_first[counts[0]][counts[1:]] = term
    rows = {drawn: list(_tabulated(rest, later)) for drawn, rest in by_first.items()}
    width = prod(group.size for group in later)
    if width == 1:
        return first.weighted({drawn: row[0] for drawn, row in rows.items()})
    table: list[int] = [0] * (first.size * width)
    for offset in range(width):
        table[offset::width] = first.weighted({drawn: row[offset] for drawn, row in rows.items()})
    return table

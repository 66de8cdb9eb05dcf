"""Count vectors, their atoms, and the counting map."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Set
from itertools import combinations_with_replacement
from math import comb
from numbers import Integral
from operator import sub
from typing import TypeAlias

from exact.core.certificates import Json
from exact.core.gambles import Event, Gamble
from exact.core.labelled import by_label, is_frame, is_series
from exact.core.measures import Measure
from exact.core.spaces import Outcome, ProductSpace, Space, require_space
from exact.core.tables import label
from exact.errors import InputError
from exact.limits import multinomial_digits, require_digits
from exact.numbers.rationals import excerpt, shorten, text, whole
from exact.numbers.vectors import Vector

Counts: TypeAlias = tuple[int, ...]
CountsLike: TypeAlias = Iterable[object]  # a list in the order of the space, or a dict from its outcomes


class CountSpace(Space):
    """The count vectors of ``total`` variables: how often each outcome of ``base`` occurs.

    They are tuples in the order of ``base``, and come in ascending lexicographic order. None is listed in advance.

    >>> from exact import CountSpace, Space
    >>> counts = CountSpace(Space("ht"), 2)
    >>> list(counts), str(counts.count("h"))
    ([(0, 2), (1, 1), (2, 0)], '[0, 1, 2]')
    """

    def __init__(self, base: Space, total: int) -> None:
        if not isinstance(base, Space):
            raise InputError("count vectors need the Space of one variable, such as Space(['h', 't'])")
        self.base, self.total = base, whole(total, "the number of variables")
        self.categories = len(base)
        require_digits(min(self.categories - 1, self.total) * len(text(self.total + self.categories)) // 2)
        self.size = count_vectors(self.total, self.categories)

    def _key(self) -> Hashable:
        return self.base, self.total

    def _enumerate(self) -> Iterator[Counts]:
        if self.categories == 1:
            return iter([(self.total,)])
        if self.categories == 2:
            return zip(range(self.total + 1), range(self.total, -1, -1))
        sums = combinations_with_replacement(range(self.total + 1), self.categories - 1)
        return (tuple(map(sub, (*cuts, self.total), (0, *cuts))) for cuts in sums)

    def _find(self, outcome: Outcome) -> int | None:
        if not isinstance(outcome, tuple) or len(outcome) != self.categories:
            return None
        if not all(isinstance(count, Integral) and int(count) >= 0 for count in outcome) or sum(outcome) != self.total:
            return None
        position, left = 0, self.total
        for places, count in zip(range(self.categories, 1, -1), map(int, outcome)):
            position += count_vectors(left, places) - count_vectors(left - count, places)
            left -= count
        return position

    def outcome(self, index: int) -> Counts:
        counts, left = [], self.total
        for places in range(self.categories, 1, -1):
            after = count_vectors(left, places) - index  # the vectors from this one to the last
            low, high = 0, left
            while low < high:
                middle = (low + high) // 2
                low, high = (low, middle) if count_vectors(middle, places) >= after else (middle + 1, high)
            counts.append(left - low)
            index, left = count_vectors(low, places) - after, low
        return (*counts, left)

    def to_json(self) -> Json:
        return {"counts": self.base.to_json(), "total": self.total}

    def names(self) -> str:
        return f"the counts of {shorten(text(self.total))} variables in {self.base.names()}"

    def count(self, *outcomes: Outcome) -> Gamble:
        """The gamble that pays the number of variables that take one of the outcomes."""
        places = {self.base.index(outcome) for outcome in outcomes}
        return Gamble(self, Vector([sum(map(counts.__getitem__, places)) for counts in self]))


def count_vectors(total: int, places: int) -> int:
    """How many count vectors there are with this total, over this many categories."""
    return comb(total + places - 1, places - 1)


def read_counts(space: Space, counts: CountsLike) -> Counts:
    """A count vector from a list in the order of the space, or from a dict in which a missing outcome counts 0."""
    entries = listed_counts(space, counts)
    return tuple(whole(count, f"the count of {label(outcome)}") for outcome, count in zip(space, entries))


def listed_counts(space: Space, counts: CountsLike) -> list[object]:
    """The same entries as they were given, which may be formulas."""
    if isinstance(counts, str):
        raise InputError(f"give counts as a dict, or as a list in the order of the space, not {excerpt(counts)}")
    counts = by_label(counts)
    if isinstance(counts, Mapping):
        named = space.by_position(counts)
        counts = [named.get(index, 0) for index in range(len(space))]
    entries = _listed(counts, "counts as a dict, or as a list in the order of the space")
    if len(entries) != len(space):
        raise InputError(f"there are {len(entries)} counts, but the space has {len(space)} outcomes")
    return entries


def _listed(items: object, what: str) -> list[object]:
    if isinstance(items, Gamble | Measure):  # its values could pass for outcomes or counts
        raise InputError(f"give {what}, not {shorten(str(items))}. To condition on an event B, write given(B)")
    if isinstance(items, Set | Mapping | bytes) or is_frame(items) or not isinstance(items, Iterable):
        raise InputError(f"give {what}, not {excerpt(items)}")
    return list(items)


def count_vector(space: Space, sample: Iterable[Outcome]) -> Counts:
    """The counting map: how often each outcome of the space occurs in a sample.

    >>> from exact import Space, count_vector
    >>> count_vector(Space("abc"), ["a", "c", "a"])
    (2, 0, 1)
    """
    if isinstance(sample, str) and len(sample) > 1 and sample in space:
        raise InputError(f"give a sample as a list of outcomes, such as [{excerpt(sample)}]")
    if is_series(sample) and getattr(sample, "name", None) == "count":  # as value_counts() names its result
        raise InputError("this Series seems to hold counts. Write counts=, or .tolist() if it is a sample")
    counts = [0] * len(space)
    for outcome in _listed(sample, "a sample as a list of outcomes"):
        counts[space.index(outcome)] += 1
    return tuple(counts)


def observation(space: Space, sample: Iterable[Outcome] | None, counts: CountsLike | None) -> Counts:
    """The counts that were observed, from exactly one of a sample and its counts."""
    if isinstance(sample, Mapping):
        raise InputError(f"give a sample as a list of outcomes, or write counts={excerpt(sample)}")
    if sample is not None and counts is None:
        return count_vector(space, sample)
    if counts is not None and sample is None:
        return read_counts(space, counts)
    raise InputError("give either a sample, as in observe(['h', 't']), or counts, as in observe(counts={'h': 1})")


def atom_size(counts: Iterable[object]) -> int:
    """The number of sequences with the given counts: the multinomial coefficient.

    >>> from exact import atom_size
    >>> atom_size((2, 1, 1))
    12
    """
    entries = [whole(count, "a count") for count in _listed(counts, "counts as a list")]
    if 10**4 < sum(entries) < 10**12:
        require_digits(multinomial_digits(entries))
    elif sum(entries) >= 10**12:
        require_digits((sum(entries) - max(entries)) * len(text(sum(entries))))
    return multinomial(entries)


def multinomial(counts: Sequence[int]) -> int:
    """``atom_size`` for counts that are known to be valid."""
    size, total = 1, 0
    for count in counts:
        total += count
        size *= comb(total, count)
    return size


def count_positions(space: Space, length: int) -> list[int]:
    """For each sequence of ``space**length`` in turn, the position of its counts in ``CountSpace(space, length)``."""
    len(space**length)
    positions = [0]
    for total in range(length):
        longer = {counts: index for index, counts in enumerate(CountSpace(space, total + 1))}
        steps = [
            [longer[(*counts[:z], counts[z] + 1, *counts[z + 1 :])] for z in range(len(counts))]
            for counts in CountSpace(space, total)
        ]
        positions = [following for position in positions for following in steps[position]]
    return positions


def atom(space: Space, counts: CountsLike) -> Event:
    """The sequences with the given counts, as an event on ``space**n``.

    >>> from exact import Space, atom
    >>> atom(Space("ht"), {"h": 1, "t": 1}).outcomes
    (('h', 't'), ('t', 'h'))
    """
    require_space(space)
    wanted = read_counts(space, counts)
    sequences: ProductSpace = space ** sum(wanted)
    position = CountSpace(space, sum(wanted)).index(wanted)
    return Event(sequences, Vector([found == position for found in count_positions(space, sum(wanted))]))

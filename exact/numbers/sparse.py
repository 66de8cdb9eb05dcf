"""Long lists of integers that are mostly alike, such as the indicator of a small event less a price."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence
from operator import countOf
from typing import TYPE_CHECKING, overload

if TYPE_CHECKING:
    from numpy import generic
    from numpy.typing import DTypeLike, NDArray

SHORTEST = 256  # a shorter list is always written out
_RAREST = 16  # and so is one in which more than one entry in so many differs


def packed(integers: Sequence[int]) -> Sequence[int]:
    """Machine words if every entry fits, and otherwise a tuple."""
    if isinstance(integers, array):
        return integers
    try:
        return array("q", integers)
    except OverflowError:
        return tuple(integers)


class MostlyConstant(Sequence[int]):
    """``size`` integers that equal ``usual``, except at the positions in ``others``."""

    __slots__ = ("others", "size", "usual")

    def __init__(self, size: int, usual: int, others: dict[int, int]) -> None:
        self.size, self.usual = size, usual
        self.others = {position: entry for position, entry in others.items() if entry != usual}

    def dense(self) -> Sequence[int]:
        """The entries written out, as ``packed`` gives them."""
        return _written_out(self.size, self.usual, self.others)

    def __len__(self) -> int:
        return self.size

    @overload
    def __getitem__(self, position: int) -> int: ...
    @overload
    def __getitem__(self, position: slice) -> Sequence[int]: ...
    def __getitem__(self, position: int | slice) -> int | Sequence[int]:
        if isinstance(position, slice):
            return self.dense()[position]
        return self.others.get(range(self.size)[position], self.usual)

    def __iter__(self) -> Iterator[int]:
        return iter(self.dense())

    def __contains__(self, value: object) -> bool:
        return self.count(value) > 0

    def count(self, value: object) -> int:
        return self.size - len(self.others) if value == self.usual else countOf(self.others.values(), value)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[generic]:
        import numpy as np

        return np.asarray(self.dense(), dtype)


def stored(size: int, usual: int, others: dict[int, int]) -> Sequence[int]:
    """Such a list, written out unless that would waste much room."""
    if size < SHORTEST or size < _RAREST * len(others):
        return _written_out(size, usual, others)
    return MostlyConstant(size, usual, others)


def _written_out(size: int, usual: int, others: dict[int, int]) -> Sequence[int]:
    values = packed([usual, *others.values()])
    entries = values[:1] * size if isinstance(values, array) else [usual] * size
    for position, entry in others.items():
        entries[position] = entry
    return packed(entries)


def combined(factors: Sequence[int], lists: Sequence[MostlyConstant]) -> Sequence[int]:
    """The sum of factor * list over one or more."""
    usual = sum(factor * entries.usual for factor, entries in zip(factors, lists))
    others: dict[int, int] = {}
    for factor, entries in zip(factors, lists):
        for position, entry in entries.others.items():
            others[position] = others.get(position, usual) + factor * (entry - entries.usual)
    return stored(lists[0].size, usual, others)


def padded(entries: Sequence[int], count: int, nonzero: dict[int, int]) -> Sequence[int]:
    """The entries, followed by ``count`` more that are 0 except where ``nonzero`` says."""
    size = len(entries)
    if type(entries) is MostlyConstant:
        zeros = dict.fromkeys(range(size, size + count), 0) if entries.usual else {}
        tail = {size + place: entry for place, entry in nonzero.items()}
        return stored(size + count, entries.usual, entries.others | zeros | tail)
    more = _written_out(count, 0, nonzero)
    return entries + more if isinstance(entries, array) and isinstance(more, array) else (*entries, *more)


def dense(entries: Sequence[int]) -> Sequence[int]:
    return entries.dense() if type(entries) is MostlyConstant else entries


def distinct(entries: Sequence[int]) -> Sequence[int]:
    """Each of the values at least once."""
    return [entries.usual, *entries.others.values()] if type(entries) is MostlyConstant else entries


def stored_entries(entries: Sequence[int]) -> int:
    """How many entries take room of their own."""
    return len(entries.others) + 1 if type(entries) is MostlyConstant else len(entries)

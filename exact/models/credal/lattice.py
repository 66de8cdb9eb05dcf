"""Sums and differences over the subsets of a set, on tables in the order of their masks."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from fractions import Fraction
from math import comb, lcm
from typing import TYPE_CHECKING

from exact.core.progress import track
from exact.errors import LimitError
from exact.numbers.rings import are_whole, stand_in
from exact.numbers.vectors import Rational, Vector

if TYPE_CHECKING:
    from exact.solver.system import Array

MAX_DIFFERENCES = 300_000_000
_LONGEST_DENOMINATOR = 2048  # bits


class _Fractions(Vector):
    """A table whose ``numerators`` are the fractions themselves, over 1."""

    __slots__ = ()

    def __init__(self, values: Sequence[Rational]) -> None:
        self.numerators, self.denominator = stand_in(tuple(values)), 1
        self.is_rational = True


def as_table(values: Sequence[Rational]) -> Vector:
    """The values over one denominator, unless that is so long that every entry would pay for all the others."""
    common = 1
    for denominator in {value.denominator for value in values}:
        common = lcm(common, denominator)
        if common.bit_length() > _LONGEST_DENOMINATOR:
            return _Fractions(values)
    return Vector.of(values)


def divided(entries: Sequence[Rational], denominator: int) -> Vector:
    """The table of these entries over a positive number. Any of them may be a fraction."""
    if type(denominator) is int and are_whole(entries):
        return Vector(entries, denominator)
    factor = Fraction(1) / denominator
    return as_table([entry * factor for entry in entries])


def conjugate(table: Vector) -> Vector:
    """One minus the entry of the complement."""
    entries = [table.denominator - entry for entry in reversed(table.numerators)]
    return _Fractions(entries) if isinstance(table, _Fractions) else Vector(entries, table.denominator)


def _as_array(table: Vector) -> Array:
    """A copy in which no signed sum of the entries overflows."""
    import numpy as np

    entries = table.numerators
    if not isinstance(entries, array):
        return np.array(entries, dtype=object)
    view = np.frombuffer(entries, np.int64)
    return view.astype(np.int64 if max(int(view.max()), -int(view.min())) * len(view) < 2**63 else object)


def transformed(table: Vector, *, inverse: bool) -> Vector:
    """The Möbius transform, or its inverse, in one pass over the table for each outcome."""
    entries = _as_array(table)
    for bit in range(len(table).bit_length() - 1):
        halves = entries.reshape(-1, 2, 1 << bit)
        if inverse:
            halves[:, 1] += halves[:, 0]
        else:
            halves[:, 1] -= halves[:, 0]
    if isinstance(table, _Fractions):
        return _Fractions(entries.tolist())
    return Vector.from_numpy(entries, table.denominator)


def bits(mask: int) -> list[int]:
    """The positions of the outcomes in an event."""
    return [index for index in range(mask.bit_length()) if mask >> index & 1]


def _negative(entries: Array, outcomes: list[int], start: int, order: int) -> tuple[int, int] | None:
    """``entries`` is a table over ``outcomes``. Take differences along ``order`` of them, from ``start`` on."""
    if not order:
        place = int(entries.argmin())
        return (sum(1 << outcomes[bit] for bit in bits(place)), 0) if entries[place] < 0 else None
    for bit in range(start, len(outcomes) - order + 1):
        halves = entries.reshape(-1, 2, 1 << bit)
        found = _negative((halves[:, 1] - halves[:, 0]).ravel(), outcomes[:bit] + outcomes[bit + 1 :], bit, order - 1)
        if found:
            return found[0] | 1 << outcomes[bit], found[1] | 1 << outcomes[bit]
    return None


def violation(table: Vector, masses: Sequence[int], order: int) -> tuple[int, int] | None:
    """Events ``C`` inside ``A``, with 1 to ``order`` outcomes in ``C``, between which the masses sum below zero."""
    negative = [mask for mask, mass in enumerate(masses) if mass < 0 and mask]
    if not negative:
        return None
    size, smallest = len(table).bit_length() - 1, min(negative, key=int.bit_count)
    if smallest.bit_count() <= order:
        return smallest, smallest
    entries, work = _as_array(table), 0
    for count in track(range(1, order + 1), "Testing each order", order):
        work += comb(size, count) << (size - count)
        if work > MAX_DIFFERENCES:
            raise LimitError(
                f"{order}-monotonicity on {size} outcomes takes more than {MAX_DIFFERENCES:,} inequalities"
            )
        if found := _negative(entries, list(range(size)), 0, count):
            return found
    return None

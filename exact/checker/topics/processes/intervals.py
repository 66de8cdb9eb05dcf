"""Families of intervals, and the estimators of an interval from a relative frequency."""

from bisect import bisect_right
from fractions import Fraction
from typing import TypeAlias

from ...allowance import bits_of, spend
from ...printing import listed, show
from ...reading import Json, array, integer, rational, require

Interval: TypeAlias = tuple[Fraction, Fraction]


def read_intervals(written: Json) -> list[Interval]:
    intervals = [(rational(low), rational(high)) for low, high in map(array, array(written))]
    require(all(low.numerator >= 0 and low <= high <= 1 for low, high in intervals), "an interval is not within [0, 1]")
    return intervals


def show_intervals(family: list[Interval]) -> str:
    return f"the intervals {listed((f'[{show(low)}, {show(high)}]' for low, high in family), len(family), 6)}"


class Estimator:
    """Cattaneo's two estimators, with the margin ``radicand^(1/degree)``."""

    def __init__(self, intervals: Json, margin: Json) -> None:
        radicand, degree = array(margin, 2)
        self.radicand, self.degree = rational(radicand), integer(degree, 1, 1001)
        require(self.radicand > 0, "the margin is not positive")
        self.family = read_intervals(intervals)
        mirrored = [(1 - high, 1 - low) for low, high in self.family]
        self.sides = [self._records(self.family), self._records(mirrored)]

    @staticmethod
    def _records(family: list[Interval]) -> list[Interval]:
        """In order, the intervals that reach further than all that start before them."""
        records: list[Interval] = []
        for interval in sorted(family):
            if not records or interval[1] > records[-1][1]:
                records.append(interval)
        return records

    def _lower(self, records: list[Interval], mean: Fraction) -> Fraction | None:
        def reaches(interval: Interval) -> bool:
            gap = max(mean - interval[1], Fraction(0))
            spend(100)
            bits = bits_of(gap) * self.degree
            spend(1, bits, bits // 8 + bits_of(self.radicand))
            return gap**self.degree < self.radicand

        if mean == 1:
            return mean
        place = bisect_right(records, False, key=reaches)
        return records[place][0] if place < len(records) else None

    def __str__(self) -> str:
        return f"{show_intervals(self.family)} and the margin ({show(self.radicand)})^(1/{self.degree})"

    def __call__(self, ones: int, n: int) -> list[Fraction | None]:
        mirrored = self._lower(self.sides[1], 1 - Fraction(ones, n))
        return [self._lower(self.sides[0], Fraction(ones, n)), None if mirrored is None else 1 - mirrored]

"""Intervals, against the sets of grid points that they hold."""

from fractions import Fraction
from itertools import product

import pytest

from exact import InputError
from exact.numbers.algebraic import real_roots
from exact.numbers.intervals import Interval

ENDS = [None, 0, 1, 2]
ALL = [Interval(*fields) for fields in product(ENDS, ENDS, [True, False], [True, False])]
GRID = [Fraction(halves, 2) for halves in range(-1, 6)]


def points(interval):
    low, high = -9 if interval.low is None else interval.low, 9 if interval.high is None else interval.high
    closed = {low} if interval.low_closed else set()
    return {x for x in GRID if low < x or x in closed} & {
        x for x in GRID if x < high or (interval.high_closed and x == high)
    }


def test_operations_agree_with_sets_of_points():
    held = {interval: points(interval) for interval in ALL}
    for interval, members in held.items():
        assert {x for x in GRID if x in interval} == members
        assert interval.is_empty == (not members)
        assert interval.is_point == (
            len(members) == 1 and None not in (interval.low, interval.high) and interval.low == interval.high
        )
    for first, second in product(held, held):
        assert held[first & second] == held[first] & held[second]
        assert first.issubset(second) == (held[first] <= held[second])


def test_ends_may_be_irrational():
    between = Interval(*real_roots([-2, 0, 1]), high_closed=False)
    assert str(between) == "[-sqrt(2), sqrt(2))"
    assert ("7/5" in between, "3/2" in between, between.low in between, between.high in between) == (1, 0, 1, 0)


def test_floats_and_missing_ends_are_refused():
    for attempt in (lambda: Interval(0, 0.1), lambda: 0.1 in Interval(0, 1), lambda: Interval(0, None).ends):
        with pytest.raises(InputError):
            attempt()

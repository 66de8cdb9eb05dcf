"""Intervals of an ordered field."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Generic, Protocol, Self, TypeVar

from exact.errors import InputError
from exact.numbers.rationals import rational, refuse_float, text


class Ordered(Protocol):
    """A number that compares exactly, such as a rational, an algebraic number or a closed form."""

    def __lt__(self, other: Any, /) -> object: ...


End = TypeVar("End", bound=Ordered, covariant=True)


@dataclass(frozen=True)
class Interval(Generic[End]):
    """The numbers between two ends. An end that is None is infinite, and is always open.

    Making an interval compares nothing, so its ends may also be formulas, and it may be empty.

    >>> unit, positive = Interval(0, 1), Interval(0, None, low_closed=False)
    >>> print(unit, positive, unit & positive, 0 in positive, Interval.point(1).issubset(unit))
    [0, 1] (0, inf) (0, 1] False True
    """

    low: End | None
    high: End | None
    low_closed: bool = True
    high_closed: bool = True

    def __post_init__(self) -> None:
        for side, end in (("low_closed", self.low), ("high_closed", self.high)):
            refuse_float(end)
            if end is None:
                object.__setattr__(self, side, False)

    @classmethod
    def point(cls, number: Any) -> Self:
        """The interval that holds one number."""
        return cls(number, number)

    @property
    def ends(self) -> tuple[End, End]:
        """The two ends of a bounded interval."""
        if self.low is None or self.high is None:
            raise InputError(f"a bounded interval is needed here, not {self}")
        return self.low, self.high

    @property
    def is_point(self) -> bool:
        """Whether it holds exactly one number."""
        return self.low_closed and self.high_closed and bool(self.low == self.high)

    @property
    def is_empty(self) -> bool:
        """Whether it holds no number."""
        if self.low is None or self.high is None:
            return False
        return not (self.low < self.high or self.is_point)

    def __contains__(self, number: Ordered) -> bool:
        refuse_float(number)
        x: Ordered = rational(number) if isinstance(number, str) else number
        above = self.low is None or self.low < x or (self.low_closed and self.low == x)
        below = self.high is None or x < self.high or (self.high_closed and self.high == x)
        return bool(above and below)

    def __and__(self, other: Interval[End]) -> Self:
        """The intersection, which may be empty."""
        starts_last = other if self._starts_before(other) else self
        ends_first = other if self._ends_after(other) else self
        return type(self)(starts_last.low, ends_first.high, starts_last.low_closed, ends_first.high_closed)

    def issubset(self, other: Interval[End]) -> bool:
        """Whether each of its numbers is in the other interval."""
        return self.is_empty or not (self._starts_before(other) or self._ends_after(other))

    def _starts_before(self, other: Interval[End]) -> bool:
        if self.low is None or other.low is None:
            return other.low is not None
        if self.low == other.low:
            return self.low_closed and not other.low_closed
        return bool(self.low < other.low)

    def _ends_after(self, other: Interval[End]) -> bool:
        if self.high is None or other.high is None:
            return other.high is not None
        if self.high == other.high:
            return self.high_closed and not other.high_closed
        return bool(other.high < self.high)

    def __str__(self) -> str:
        opening = "[" if self.low_closed else "("
        closing = "]" if self.high_closed else ")"
        return f"{opening}{_written(self.low, '-inf')}, {_written(self.high, 'inf')}{closing}"


def _written(end: Ordered | None, infinity: str) -> str:
    if end is None:
        return infinity
    return text(end) if isinstance(end, int | Fraction) else str(end)

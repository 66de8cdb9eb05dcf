"""Cattaneo's two estimators of an interval of chances."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, TypeAlias

from exact.core.answers import Bounds, Ends, Evidence, Listing, Value
from exact.core.certificates import Certificate, Json
from exact.core.closed_forms import MAX_ROOT, as_root, closed, compare, raised, spelled, times
from exact.core.spaces import Outcome, Space
from exact.core.tables import Table, Tabular, label
from exact.core.variables import VariableEvent
from exact.core.variables.diagrams import CountDiagram, Diagram
from exact.core.variables.leaves import PathEvent
from exact.errors import InputError, LimitError
from exact.models.processes.indistinguishable import show_interval
from exact.models.processes.limits import horizon
from exact.models.processes.models import DataModel
from exact.numbers.enclosures import enclose
from exact.numbers.rationals import Number, excerpt, rational, shorten, text, whole

Estimate: TypeAlias = tuple[Fraction | None, Fraction | None]
MarginLike: TypeAlias = Number | Callable[[int], object]


def read_interval(given: object) -> Ends:
    """A pair of numbers ``0 <= low <= high <= 1``."""
    ends = tuple(given) if isinstance(given, Iterable) and not isinstance(given, str | Set | Mapping) else ()
    if len(ends) != 2:
        raise InputError(f"give an interval as a pair (low, high), not {excerpt(given)}")
    low, high = interval = rational(ends[0]), rational(ends[1])
    if low.numerator < 0 or high.numerator > high.denominator or low > high:
        raise InputError(f"an interval needs 0 <= low <= high <= 1, but this is {show_interval(interval)}")
    return interval


def read_family(intervals: object) -> list[Ends]:
    """Intervals. An error names the one at fault."""
    if not isinstance(intervals, Iterable) or isinstance(intervals, str):
        raise InputError("give a finite family as a list of pairs (low, high). For all of one length, write length=")
    family: list[Ends] = []
    try:
        for given in intervals:
            family.append(read_interval(given))
    except InputError as error:
        raise type(error)(f"interval {len(family) + 1}: {error}") from None
    return family


def sorting_key(interval: Ends) -> tuple[float, Fraction, Fraction]:
    """Rounding keeps the order of the lower ends, and ties go to the exact ones."""
    return interval[0].numerator / interval[0].denominator, *interval


def family_json(family: Iterable[Ends]) -> list[list[str]]:
    return [[text(low), text(high)] for low, high in family]


class Margin(NamedTuple):
    """The number ``radicand^(1/degree)``."""

    radicand: Fraction
    degree: int

    def to_json(self) -> list[str | int]:
        return [text(self.radicand), self.degree]


@dataclass(frozen=True, init=False, repr=False)
class IntervalEstimator(Tabular):
    """The estimators of the lower and upper end, for some ``intervals``, with the margin ``c_n = margin / n^decay``.

    With the mean ``x`` of the outcomes, the lower one is the least ``low`` with ``x < high + c_n``, or 1 if ``x`` is 1.
    The upper one is the greatest ``high`` with ``x > low - c_n``, or 0 if ``x`` is 0. They are consistent for an
    estimable family if ``c_n`` tends to 0 and ``sqrt(n) c_n`` to infinity. By default ``c_n = n^(-1/3)``.
    ``margin`` is a number, or a function of ``n`` that may return a sympy number such as ``log(n) / sqrt(n)``.

    >>> from exact import IntervalEstimator
    >>> estimator = IntervalEstimator([(0, "1/4"), ("1/2", 1)])
    >>> print(*estimator.estimate(ones=300, n=1000), "|", *estimator.estimate(ones=3, n=10))
    0 1/4 | 0 1
    """

    intervals: tuple[Ends, ...]
    margin: MarginLike
    decay: Fraction

    def __init__(
        self, intervals: Iterable[Iterable[Number]], margin: MarginLike | None = None, *, decay: Number | None = None
    ) -> None:
        exponent = rational(decay) if decay is not None else Fraction(margin is None, 3)
        if not 0 <= exponent <= 1 or exponent.denominator > MAX_ROOT:
            raise InputError(f"the decay must be from 0 to 1, with a denominator of at most {MAX_ROOT:,}")
        vars(self).update(
            intervals=tuple(read_family(intervals)), margin=1 if margin is None else margin, decay=exponent
        )

    @cached_property
    def _records(self) -> list[list[Ends]]:
        """The intervals that reach further up than all that start earlier, and the same for their mirror images."""
        sides: list[list[Ends]] = [[], []]
        for records, family in zip(sides, (self.intervals, [(1 - high, 1 - low) for low, high in self.intervals])):
            for interval in sorted(family, key=sorting_key):
                if not records or interval[1] > records[-1][1]:
                    records.append(interval)
        return sides

    def _margins(self, n: int) -> list[Margin]:
        """``c_n`` if it is a root of a rational, or else rationals just below and above it."""
        given = closed(self.margin(n) if callable(self.margin) else self.margin)
        if compare(given, 0) <= 0:
            raise InputError(
                f"the margin must be positive, but at n = {shorten(text(n))} it is {shorten(spelled(given))}"
            )
        margin = times(given, raised(Fraction(n), -self.decay))
        if root := as_root(margin):
            return [Margin(*root)]
        assert not isinstance(margin, Fraction)  # which is its own first root
        return [Margin(end, 1) for end in enclose(margin.ball, 100 + len(text(n)))]

    def _estimate(self, mean: Fraction, margins: list[Margin]) -> Estimate:
        def lower(records: list[Ends], mean: Fraction) -> Fraction | None:
            def reaches(interval: Ends) -> bool:
                gap = mean - interval[1]
                found = {gap <= 0 or gap**margin.degree < margin.radicand for margin in margins}
                if len(found) > 1:
                    raise LimitError(f"the margin is too close to {shorten(text(gap))} to compare. Simplify it")
                return found.pop()

            place = bisect_left(records, True, key=reaches)
            if mean == 1:
                return mean
            return records[place][0] if place < len(records) else None

        mirrored = lower(self._records[1], 1 - mean)
        return lower(self._records[0], mean), None if mirrored is None else 1 - mirrored

    def estimate(self, ones: int, n: int) -> Listing[Fraction | None]:
        """The lower and upper estimate from ``n`` outcomes, of which some are ones.

        An estimate over no interval is None, and the lower may be above the upper. Neither is repaired.

        >>> from exact import IntervalEstimator
        >>> print(*IntervalEstimator([(0, "1/4"), ("1/2", 1)]).estimate(ones=800, n=1000))
        1/2 1
        """
        total, count = whole(n, "the number of outcomes", least=1), whole(ones, "the number of ones")
        if count > total:
            raise InputError(f"there cannot be {text(count)} ones among {text(total)} outcomes")
        margins = self._margins(total)
        low, high = found = self._estimate(Fraction(count, total), margins)

        def certify() -> Certificate:
            stated = {"intervals": family_json(self.intervals), "margin": margins[-1].to_json()}
            problem = {"kind": "estimation.interval", **stated, "ones": text(count), "length": text(total)}
            return Certificate(problem, [None if end is None else text(end) for end in found], {})

        if low is None or high is None:
            reason = "no interval comes within the margin of the mean from one side, so that estimate is undefined"
        elif low > high:
            reason = "the mean lies in a gap between intervals, so the lower estimate is above the upper one"
        else:
            reason = f"the intervals within the margin of the mean {shorten(text(Fraction(count, total)))}"
        return Listing(found, Evidence(certify, reason), "Lower and upper estimate")

    def is_right(self, interval: Iterable[Number], n: int, space: Space, one: Outcome = 1) -> VariableEvent:
        """The event that the estimates after ``n`` steps are the ends of the interval.

        They count the outcome ``one`` of the ``space``.

        >>> from exact import IntervalEstimator, Space
        >>> print(IntervalEstimator([(0, "1/4"), ("1/2", 1)]).is_right(("1/2", 1), 8, Space([0, 1]))([1] * 7 + [0]))
        1
        """
        if not isinstance(space, Space) or len(space) != 2:
            raise InputError("the estimators are for a space of two outcomes")
        length = horizon(n)
        margins, target = tuple(self._margins(length)), read_interval(interval)
        return VariableEvent.of(RightEstimate(space, length, self, margins, space.index(one), target))

    def probability_right(
        self, interval: Iterable[Number], n: int, model: DataModel, one: Outcome = 1
    ) -> Value | Bounds:
        """The probability of ``is_right`` in a precise data model, or its lower probability in an imprecise one.

        The other parameters are those of ``is_right``.

        >>> from exact import IID, IntervalEstimator, Space
        >>> estimator = IntervalEstimator([(0, "1/4"), ("1/2", 1)], lambda n: "1/8")
        >>> print(estimator.probability_right((0, "1/4"), 4, IID(Space([0, 1]).measure(["3/4", "1/4"]))))
        27/64
        """
        if not isinstance(model, DataModel):
            raise InputError("give a data model for the outcomes, such as IID(measure)")
        return model.lower(self.is_right(interval, n, model.space, one))

    def _table(self) -> Table:
        rows = ([show_interval(interval)] for interval in self.intervals)
        return Table.abridged("Estimator for the intervals", (), rows, len(self.intervals))


@dataclass(frozen=True, repr=False)
class RightEstimate(PathEvent):
    estimator: IntervalEstimator
    margins: tuple[Margin, ...]
    one: int
    target: Ends

    def build(self) -> Diagram:
        n, margins = self.length, list(self.margins)
        right = [int(self.estimator._estimate(Fraction(ones, n), margins) == self.target) for ones in range(n + 1)]
        return CountDiagram.of(2, n, right[::-1] if self.one else right)

    def to_json(self) -> Json:
        stated = {"intervals": family_json(self.estimator.intervals), "margin": self.margins[-1].to_json()}
        target = list(map(text, self.target))
        return {"type": "interval_estimate", "length": self.length, **stated, "one": self.one, "target": target}

    def describe(self) -> str:
        return f"the estimate for {label(self.space.outcome(self.one))} is {show_interval(self.target)}"

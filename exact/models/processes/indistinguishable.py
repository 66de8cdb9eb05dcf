"""Why two intervals that meet cannot be told apart: Cattaneo, On the estimability of interval probabilities."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from exact.core.answers import Bounds, Ends, Evidence, Value
from exact.core.certificates import Certificate, Json
from exact.core.measures import Measure
from exact.core.spaces import Space
from exact.core.tables import Table, Tabular
from exact.errors import InputError
from exact.models.processes.limits import horizon
from exact.models.processes.models import IID, LocallyPrecise
from exact.models.processes.variation import total_variation
from exact.numbers.enclosures import ball, enclose
from exact.numbers.rationals import Number, rational, text

if TYPE_CHECKING:
    from flint import arb

BERNOULLI = Space([0, 1])
_PLACES = 18


def show_interval(interval: Ends) -> str:
    return f"[{text(interval[0])}, {text(interval[1])}]"


def _coin(chance: Fraction) -> Measure:
    return BERNOULLI.measure([1 - chance, chance])


@dataclass(frozen=True, repr=False)
class Overlap(Tabular):
    """Two intervals whose ends can be mixed to the same mean, so that the outcomes have the same law.

    >>> from exact import estimable
    >>> overlap = estimable([(0, "1/2"), ("1/4", 1)]).obstacle
    >>> print(overlap.mean, *overlap.mixtures)
    3/8 (0: 1/4, 1/2: 3/4) (1/4: 5/6, 1: 1/6)
    """

    first: Ends
    """The ends of one interval."""
    second: Ends
    """The ends of the other."""

    @property
    def mean(self) -> Fraction:
        """The chance of a 1 that both mixtures give."""
        return (max(self.first[0], self.second[0]) + min(self.first[1], self.second[1])) / 2

    @property
    def mixtures(self) -> tuple[Measure, ...]:
        """For each interval, a law on its ends from which each step's chance is drawn anew. Both ends recur."""

        def mixture(low: Fraction, high: Fraction) -> Measure:
            if low == high:
                return Space([low]).measure([1])
            return Space([low, high]).measure([(high - self.mean) / (high - low), (self.mean - low) / (high - low)])

        return mixture(*self.first), mixture(*self.second)

    @property
    def model(self) -> IID:
        """The law of the outcomes under either mixture."""
        return IID(_coin(self.mean))

    def _table(self) -> Table:
        first, second = self.mixtures
        return Table(
            f"{show_interval(self.first)} and {show_interval(self.second)} overlap: drawing each chance from {first} "
            f"or from {second} gives the same iid outcomes, with chance {text(self.mean)}"
        )


@dataclass(frozen=True)
class _Approach:
    point: Fraction
    offset: Fraction

    def __call__(self, step: int) -> Measure:
        return _coin(self.point + self.offset / step)


@dataclass(frozen=True, repr=False)
class Touch(Tabular):
    """Two intervals with only an end in common. Step ``i`` takes the far end of either with chance ``alpha / i``.

    Both ends then recur, so a consistent estimator would put the two laws at total variation distance 1.

    >>> from exact import estimable
    >>> touch = estimable([(0, "1/2"), ("1/2", 1)]).obstacle
    >>> print(touch.distance("1/2", 2), touch.bound("1/2").upper < 1)
    1/2 True
    """

    below: Ends
    """The ends of the lower interval."""
    above: Ends
    """The ends of the upper interval."""

    @property
    def point(self) -> Fraction:
        """The common end."""
        return self.above[0]

    def _offsets(self, alpha: Number) -> list[Fraction]:
        share = rational(alpha)
        if not 0 < share < 1:
            raise InputError(f"alpha must be between 0 and 1, not {text(share)}")
        return [share * (end - self.point) for end in (self.below[0], self.above[1])]

    def sequences(self, alpha: Number) -> tuple[LocallyPrecise, ...]:
        """The two laws: step ``i`` has the chance ``point + alpha (far end - point) / i``, below and above.

        >>> from exact import estimable
        >>> below, above = estimable([(0, "1/2"), ("1/2", 1)]).obstacle.sequences("1/2")
        >>> print(below.lower([0, 1]), above.lower([0, 1]))
        1/4 3/4
        """
        return tuple(LocallyPrecise(_Approach(self.point, offset)) for offset in self._offsets(alpha))

    def distance(self, alpha: Number, n: int) -> Value:
        """The exact total variation distance between the ``sequences`` for ``alpha``, on the first ``n`` steps.

        >>> from exact import estimable
        >>> print(estimable([(0, "1/2"), ("1/2", 1)]).obstacle.distance("1/4", 1))
        1/4
        """
        below, above = self.sequences(alpha)
        return total_variation(below, above, n)

    def _divergence(self, offset: Fraction, n: int | None) -> arb:
        def term(mass: Fraction, shift: Fraction) -> arb:
            start = ball(1 + shift / mass)
            if n is None:
                return ball(mass) * start.lgamma()
            return ball(mass) * (start.lgamma() + ball(n + 1).lgamma() - (start + n).lgamma())

        return term(self.point, offset) + term(1 - self.point, -offset) if offset else ball(0)

    def _enclosed(self, kind: str, stated: Json, compute: Callable[[], arb], reason: str) -> Bounds:
        low, high = enclose(compute, _PLACES)
        low = max(low, Fraction(0))
        problem = {"kind": f"estimation.{kind}", "point": text(self.point), **stated}
        return Bounds(low, high, Evidence(lambda: Certificate(problem, [text(low), text(high)], {}), reason))

    def divergences(self, alpha: Number, n: int | None = None) -> tuple[Bounds, ...]:
        """The Kullback-Leibler divergence from the iid law at the point to each law, on ``n`` steps or on all.

        The laws are the ``sequences`` for ``alpha``.

        >>> from exact import estimable
        >>> below, above = estimable([(0, "1/2"), ("1/2", 1)]).obstacle.divergences("1/2", 1)
        >>> "0.1438" < below.lower <= below.upper < "0.1439"  # log(4/3) / 2
        True
        """
        steps = None if n is None else horizon(n)
        return tuple(
            self._enclosed(
                "divergence",
                {"offset": text(offset), "steps": steps},
                partial(self._divergence, offset, steps),
                "an enclosure of a sum of logarithms of the Gamma function",
            )
            for offset in self._offsets(alpha)
        )

    def bound(self, alpha: Number) -> Bounds:
        """The sum of ``sqrt(divergence / 2)`` over both laws for ``alpha``.

        By Pinsker's inequality it bounds every ``distance``.

        >>> from exact import estimable
        >>> estimable([(0, "1/2"), ("1/2", 1)]).obstacle.bound("1/2").upper < 1
        True
        """
        offsets = self._offsets(alpha)
        return self._enclosed(
            "pinsker",
            {"offsets": list(map(text, offsets))},
            lambda: sum(((self._divergence(each, None) / 2).nonnegative_part().sqrt() for each in offsets), ball(0)),
            "Pinsker's inequality, from each law to the iid law at the common end",
        )

    def _table(self) -> Table:
        return Table(
            f"{show_interval(self.below)} and {show_interval(self.above)} touch: chances that approach "
            f"{text(self.point)} from either side give laws as close in total variation as one likes"
        )

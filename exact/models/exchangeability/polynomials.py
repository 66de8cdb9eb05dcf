"""Gambles on the first draws, as polynomials in what the draws come from."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import prod
from typing import TYPE_CHECKING, NamedTuple

from exact.core.gambles import Event, Gamble
from exact.core.variables.counts import Counts, CountSpace, multinomial
from exact.models.exchangeability.extension import ExchangeableFamily
from exact.numbers.rings import InRing
from exact.numbers.vectors import Vector
from exact.solver.simplices import coefficient

if TYPE_CHECKING:
    from flint import fmpq_mpoly


class Averages(NamedTuple):
    """For each of the ``counts`` of some variables, the average of a gamble, of its condition and of each bet."""

    counts: list[Counts]
    gain: list[Fraction]
    weight: list[Fraction]
    bets: list[list[Fraction]]

    @staticmethod
    def of(family: ExchangeableFamily, size: int, gamble: Gamble, given: Event | None) -> Averages:
        subject = family.finite(size).subject
        counts: list[Counts] = list(CountSpace(family.group.base, size))

        def listed(values: Vector | None) -> list[Fraction]:
            return [Fraction(1)] * len(counts) if values is None else list(values)

        bets = [
            [gain - bet.price * weight for gain, weight in zip(listed(bet.gain), listed(bet.weight))]
            for bet in subject.cone.bets
        ]
        [gain] = subject.frame.gains([gamble], given)
        return Averages(counts, listed(gain), listed(subject.frame.weight(given)), bets)

    def expected(
        self, table: Sequence[Fraction], amounts: Sequence[fmpq_mpoly], change: fmpq_mpoly | int = 0
    ) -> fmpq_mpoly:
        """A multiple of the expectation of a table, if each draw adds ``change`` to the amount of its outcome."""
        ways = (coefficient(x) * ways_to_draw(amounts, counts, change) for counts, x in zip(self.counts, table) if x)
        return sum(ways, 0 * amounts[0])


def ways_to_draw(amounts: Sequence[InRing], counts: Counts, change: InRing | int) -> InRing | int:
    """The chance of some counts, times that of any sequence of draws. Each draw adds ``change`` to one amount."""
    factors = (amount + change * earlier for amount, count in zip(amounts, counts) for earlier in range(count))
    return prod(factors, start=multinomial(counts))

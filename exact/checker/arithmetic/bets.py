"""Bets, what they pay together, and what some masses expect of each. All that makes those sums fast is here."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, TypeAlias

from ..allowance import bits_of, keep, spend
from ..reading import Number, SparseEntries
from .vectors import Masses, Term, Vector, sum_of, term, weighing

_MOST_REMEMBERED = 10_000  # expectations


class Stakes(NamedTuple):
    """The stake on the bet at each position is its share, which is positive, over the scale."""

    shares: dict[int, int]
    scale: int

    def __bool__(self) -> bool:
        return bool(self.shares)


class Bet:
    """The payoff ``sign * (gain - price * weight)``.

    A closed bet has no weight. An open one is in force where its weight is positive. The payoff is written out
    only on request, since a sparse gain less a price is not sparse.
    """

    def __init__(self, gain: Vector, weight: Vector | None, name: str, price: Number = 0, sign: int = 1) -> None:
        self.weight, self.name = weight, name
        self.gain_term = term(sign, gain)
        self.price_term = term(price, weight or gain, -sign)
        self.bits = gain.bits + bits_of(price)

    @property
    def terms(self) -> list[Term]:
        return [self.gain_term, self.price_term]

    def at(self, outcome: int) -> Fraction:
        return self.payoff.at(outcome)

    def signed(self, masses: Masses) -> Number:
        """A number with the sign of the expected payoff."""
        weigh = weighing(masses)
        sign, gain_bottom, gain = self.gain_term
        price_top, price_bottom, weight = self.price_term
        return sign * price_bottom * weigh(gain) + price_top * gain_bottom * weigh(weight)

    @cached_property
    def payoff(self) -> Vector:
        payoff = sum_of(self.terms, self.bits)
        keep(len(payoff.entries), self.bits)
        return payoff


Target: TypeAlias = Vector | Bet  # a bet stands for its payoff, which then need not be written out


class Appraisal(NamedTuple):
    """For each bet a number with the sign of its ``expected`` payoff, and the bets that the masses do not reach.

    They reach an open bet if they have mass where it is in force, and a closed one if they expect a gain or a loss.
    """

    expected: list[Number]
    unreached: list[Bet]


class Book:
    """The bets of one model. If they ``are_rational``, no sign depends on a cell, so appraisals are remembered."""

    def __init__(self, bets: Sequence[Bet], are_rational: bool) -> None:
        spend(8 * len(bets))
        self.bets, self._are_rational = bets, are_rational
        self._bits = max((bet.bits for bet in bets), default=0)
        gains = [bet.gain_term[2] for bet in bets]
        self._stored = sum(len(gain.nonzero if type(gain) is SparseEntries else gain) for gain in gains)
        self._weights = len({id(bet.weight) for bet in bets})
        self._remembered: dict[tuple[tuple[int, Number], ...], Appraisal] = {}

    def less_bets(self, target: Target, stakes: Stakes) -> Vector:
        """The target less what the bets pay."""
        if not stakes and isinstance(target, Vector):
            return target
        terms = [(stakes.scale * top, bottom, entries) for top, bottom, entries in target.terms]
        for index, share in stakes.shares.items():
            bet = self.bets[index]
            for top, bottom, entries in (bet.gain_term, bet.price_term):
                terms.append((-share * top, bottom, entries))
        entries, scale = sum_of(terms, max(self._bits, target.bits))
        return Vector(entries, scale * stakes.scale)

    def appraise(self, masses: Masses, bets: Sequence[Bet]) -> Appraisal:
        """The proofs about one model often start with the same masses, on all of its bets."""
        if bets is not self.bets or not self._are_rational:
            return self._appraised(masses, bets)
        spend(len(bets) + len(masses))
        key = tuple(masses.items())
        if key not in self._remembered:
            if len(self._remembered) * (len(bets) + len(masses)) > _MOST_REMEMBERED:
                self._remembered.clear()
            self._remembered[key] = self._appraised(masses, bets)
        return self._remembered[key]

    def _appraised(self, masses: Masses, bets: Sequence[Bet]) -> Appraisal:
        products = min(len(bets) * len(masses), self._stored) + min(len(bets), self._weights) * len(masses)
        spend(40 + 20 * len(bets) + 2 * products, max(map(bits_of, masses.values()), default=0), self._bits)
        weigh = weighing(masses)
        chances: dict[int, Number] = {}  # many bets share one weight
        expectations, unreached = [], []
        for bet in bets:
            sign, gain_bottom, gain = bet.gain_term
            price_top, price_bottom, weight = bet.price_term
            if id(weight) not in chances:
                chances[id(weight)] = weigh(weight)
            chance = chances[id(weight)]
            expected = sign * price_bottom * weigh(gain) + price_top * gain_bottom * chance
            expectations.append(expected)
            if (expected if bet.weight is None else chance) == 0:
                unreached.append(bet)
        return Appraisal(expectations, unreached)

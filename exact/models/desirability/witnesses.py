"""The few kinds of proof that every answer about a cone is made of.

Stakes are keyed by the position of a bet, and masses by the position of an outcome.
"""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from itertools import compress

from exact.core.certificates import Json
from exact.numbers.rationals import text
from exact.numbers.sparse import MostlyConstant, distinct
from exact.numbers.vectors import Rational, Sparse, Vector, sparse_json

_LISTED = 16  # up to so many values, a gamble is written out, for people to read
_JSON_BITS = 2000  # Python may refuse to read a longer JSON integer


@dataclass(frozen=True)
class Combination:
    """Bets at these stakes pay at most the gamble, and less wherever an open one is in force."""

    stakes: Sparse

    def to_json(self) -> Json:
        return {"stakes": sparse_json(self.stakes)}


@dataclass(frozen=True)
class Layers:
    """Mass functions that show a gamble is not desirable.

    None gives the gamble a positive expectation. Each respects the bets that the earlier ones leave,
    and rules out the open bets whose condition it reaches and the closed ones on which it gains.
    """

    masses: list[Sparse]

    def to_json(self) -> Json:
        return {"layers": [sparse_json(mass) for mass in self.masses]}


@dataclass(frozen=True)
class Limit:
    """``f + eps g`` is desirable for every ``eps > 0``, where ``g`` is desirable.

    Bets at ``stakes`` pay at most ``f``, and bets at ``direction`` at most ``gamble f + margin g``.
    Wherever an open bet of either is in force, one of the two is strict.
    """

    stakes: Sparse
    direction: Sparse = field(default_factory=dict)
    gamble: Rational = 0
    margin: Rational = 1

    def to_json(self) -> Json:
        written: Json = Combination(self.stakes).to_json()
        if self.direction or self.gamble:
            written["direction"] = sparse_json(self.direction)
            written["factors"] = sparse_json({0: self.gamble, 1: self.margin})
        return written


@dataclass(frozen=True)
class Shortfall:
    """``f + epsilon g`` is not desirable."""

    epsilon: Fraction
    layers: Layers


def added(first: Sparse, second: Sparse, scale: Rational = 1) -> Sparse:
    """The sum of two sets of stakes, divided by ``scale``."""
    return {key: (first.get(key, Fraction(0)) + second.get(key, 0)) / scale for key in first | second}


@lru_cache(1)
def _positions(size: int) -> Sequence[int]:
    """A model's gambles share them, and a tuple is read far faster than a range."""
    return tuple(range(size)) if size <= 100_000 else range(size)


def compact_json(vector: Vector) -> Json | None:
    """A long rational vector as JSON integers over one denominator, and without its zeros if most entries are."""
    if len(vector) <= _LISTED or not vector.is_rational:
        return None
    numerators, denominator = vector.numerators, text(vector.denominator)
    if not isinstance(numerators, array) and max(map(abs, distinct(numerators))).bit_length() > _JSON_BITS:
        return None
    if type(numerators) is MostlyConstant and not numerators.usual:
        support = vector.support()
        return {"at": support, "numerators": [numerators.others[x] for x in support], "denominator": denominator}
    listed = numerators.tolist() if isinstance(numerators, array) else list(numerators)
    sample = listed[:: 1 + len(listed) // 64]  # either form is right, so a glance is enough
    if 4 * sample.count(0) < 3 * len(sample):
        return {"numerators": listed, "denominator": denominator}
    support = list(compress(_positions(len(listed)), listed))
    return {"at": support, "numerators": [listed[x] for x in support], "denominator": denominator}

"""The linear kernel: proofs that a vector is, or is not, in the natural extension of some bets.

A vector t is in it when t = sum of stake * payoff + s, with the stakes and s nonnegative and not all
zero, and s > 0 wherever an open bet with a positive stake is in force.

Only sums, products and signs are used, so the numbers may come from any ordered field.
"""

from array import array as words
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from operator import mul
from typing import Any, NamedTuple

from ..allowance import bits_of, keep, room, spend
from ..printing import show
from ..reading import Json, Space, array, common_denominator, rational, require, sparse, weights


class Vector(NamedTuple):
    """``entries / scale``, with a positive scale. Rational entries are kept whole, for speed."""

    entries: Sequence[Any]
    scale: int = 1

    def __neg__(self) -> "Vector":
        return Vector([-entry for entry in self.entries], self.scale)

    @property
    def bits(self) -> int:
        """About the length of an entry."""
        return max(self.scale.bit_length(), bits_of(self.entries[len(self.entries) // 2]))

    def at(self, outcome: int) -> Any:
        return self.entries[outcome] * Fraction(1, self.scale)

    def signed(self, mass: dict[int, Any]) -> Any:
        """A number with the sign of the expectation."""
        return sum(map(mul, map(self.entries.__getitem__, mass), mass.values()))


def cleared(numbers: Sequence[Any]) -> Vector:
    """The numbers over a common denominator, if they are rational."""
    if not all(isinstance(number, int | Fraction) for number in numbers):
        return Vector(numbers)
    scale = common_denominator(numbers)
    return Vector([number.numerator * (scale // number.denominator) for number in numbers], scale)


def combine(terms: Sequence[tuple[Any, Vector]]) -> Vector:
    """The sum of factor * vector over one or more terms."""
    factors = cleared([factor * Fraction(1, vector.scale) for factor, vector in terms])
    size, lengths = len(terms[0][1].entries), [(bits_of(f), v.bits) for f, (_, v) in zip(factors.entries, terms)]
    room(2 * size, max(map(sum, lengths)))
    for own, other in lengths:
        spend(100 + 2 * size, own, other)
    first, total = factors.entries[0], terms[0][1].entries
    total = total if type(first) is int and first == 1 else [first * entry for entry in total]
    for factor, (_, vector) in zip(factors.entries[1:], terms[1:]):
        total = [so_far + factor * entry for so_far, entry in zip(total, vector.entries, strict=True)]
    return Vector(total, factors.scale)


def packed(vector: Vector) -> Vector:
    """The same vector, to be kept: in machine words, which take less memory, if its entries fit."""
    try:
        small = Vector(words("q", vector.entries), vector.scale)
    except (OverflowError, TypeError):
        keep(len(vector.entries), vector.bits)
        return vector
    keep(len(small.entries))
    return small


class Bet(NamedTuple):
    """A closed bet has no weight. An open one is in force where its weight is positive."""

    payoff: Vector
    weight: Vector | None
    name: str


class Cone:
    """The natural extension of some bets. Each method returns only if the proof holds."""

    def __init__(self, space: Space, bets: Sequence[Bet], number: Callable[[Json], Any] = rational) -> None:
        self.space, self.bets, self.number = space, bets, number
        spend(space.size + 4 * len(bets))
        self.zero, self._bits = Vector([0] * space.size), max((bet.payoff.bits for bet in bets), default=0)

    def stakes(self, written: Json) -> dict[int, Any]:
        return weights(written, len(self.bets), self.number)

    def slack(self, target: Vector, stakes: dict[int, Any]) -> Vector:
        """The target less what the bets pay, which must not be negative."""
        slack = combine([(1, target), *((-stake, self.bets[j].payoff) for j, stake in stakes.items())])
        over = next((x for x, entry in enumerate(slack.entries) if entry < 0), None)
        require(
            over is None,
            lambda: (
                f"at {self.space.label(over or 0)} the bets should pay at most {show(target.at(over or 0))}, "
                f"but they pay {show(target.at(over or 0) - slack.at(over or 0))}"
            ),
        )
        return slack

    def require_room(self, used: Iterable[int], *slacks: Vector) -> None:
        """Some slack is positive wherever one of the open bets is in force."""
        spend(4 * self.space.size)
        tight = [x for x, entries in enumerate(zip(*(s.entries for s in slacks))) if not any(entries)]
        for index in used:
            weight = self.bets[index].weight
            spend(len(tight))
            require(
                weight is None or not any(weight.entries[x] for x in tight),
                f"{self.bets[index].name} is used with no slack somewhere in its condition",
            )

    def desirable_or_zero(self, target: Vector, proof: Json) -> Vector:
        """The target is a combination, perhaps the empty one. Returns the slack."""
        stakes = self.stakes(proof["stakes"])
        slack = self.slack(target, stakes)
        self.require_room(stakes, slack)
        return slack

    def desirable(self, target: Vector, proof: Json) -> None:
        """The target is in the cone."""
        slack = self.desirable_or_zero(target, proof)
        require(bool(proof["stakes"]) or any(slack.entries), "the combination is empty")

    def limit(self, target: Vector, margin: Vector, proof: Json) -> None:
        """``target + eps * margin`` is in the cone for all small ``eps > 0``. The margin is not zero."""
        stakes, direction = self.stakes(proof["stakes"]), self.stakes(proof.get("direction", {}))
        factors = weights(proof["factors"], 2, self.number) if "factors" in proof else {1: 1}
        first = self.slack(target, stakes)
        second = self.slack(combine([(factors.get(0, 0), target), (factors[1], margin)]), direction)
        self.require_room([*stakes, *direction], first, second)

    def masses(self, proof: Json) -> list[dict[int, Any]]:
        """The layers of a proof. Only their signs matter, so each is scaled to whole numbers."""
        layers = [sparse(layer, self.space.size, self.number) for layer in array(proof["layers"])]
        require(all(mass >= 0 for layer in layers for mass in layer.values()), "a mass is negative")
        return [dict(zip(layer, cleared(list(layer.values())).entries)) for layer in layers]

    def rule_out(self, masses: list[dict[int, Any]], *targets: Vector) -> list[Bet]:
        """The bets that a combination at most a sum of the targets can still use."""
        left = list(self.bets)
        for number, mass in enumerate(masses, 1):
            longest = max(map(bits_of, mass.values()), default=0)
            spend((len(left) + len(targets)) * (20 + 2 * len(mass)), longest, self._bits)
            require(all(t.signed(mass) <= 0 for t in targets), f"measure {number} expects a gain from the gamble")
            broken = next((bet.name for bet in left if bet.payoff.signed(mass) < 0), None)
            require(broken is None, f"measure {number} does not respect {broken}")
            tests = {id(test := bet.weight or bet.payoff): test for bet in left}  # bets share their weights
            missed = {key for key, test in tests.items() if test.signed(mass) == 0}
            left = [bet for bet in left if id(bet.weight or bet.payoff) in missed]
        return left

    def consistent(self, proof: Json, *targets: Vector) -> None:
        """No bet can take part in a combination at most a sum of the targets. With none: 0 is not in the cone."""
        left = self.rule_out(self.masses(proof), *targets)
        require(not left, lambda: f"no measure rules out a loss that uses {left[0].name}")

    def undesirable(self, target: Vector, proof: Json) -> None:
        """The target is not in the cone, which is known to be consistent."""
        if any(target.entries):
            masses = self.masses(proof)
            self.rule_out(masses, target)
            require(target.signed(masses[-1]) < 0, "the last measure expects no loss from the gamble")

    def attained(self, targets: Sequence[Vector], weight: Vector, proof: Json) -> None:
        """No ``target - eps * weight`` is in the cone for any ``eps > 0``."""
        masses = self.masses(proof)
        self.rule_out(masses, *targets)
        require(weight.signed(masses[-1]) > 0, "the last measure gives the condition probability zero")

    def holds(self, bet: Bet, proof: Json) -> None:
        """The cone holds all that the bet declares desirable."""
        if bet.weight is None:
            self.desirable(bet.payoff, proof)
        else:
            self.limit(bet.payoff, bet.weight, proof)

"""The linear rules: proofs that a vector is, or is not, in the natural extension of some bets.

A vector t is in it when t = sum of stake * payoff + s, with the stakes and s nonnegative and not all
zero, and s > 0 wherever an open bet with a positive stake is in force. There are two rules, and every method
of ``Cone`` is made of them:

- Combine inequalities (``slack``), and track their strictness (``require_room``). This shows that t is in the cone.
- Evaluate a witness (``rule_out``): layers of masses, under which the bets expect no loss and t expects no gain.
  This shows which bets a combination that pays at most t cannot use.

Only sums, products and signs are used, so the numbers may come from any ordered field.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import compress, count, repeat
from operator import lt, not_
from typing import TypeAlias

from ..allowance import bits_of, grant, keep, spend
from ..arithmetic.vectors import Masses, Vector, combine, sum_of, term, weigh
from ..printing import show
from ..reading import (
    Json,
    Number,
    Reader,
    Rejected,
    Space,
    SparseEntries,
    array,
    over_common_denominator,
    rational,
    require,
    sparse,
    weights,
)

Stakes: TypeAlias = dict[int, Number]  # by the position of the bet


class Bet:
    """The payoff ``sign * (gain - price * weight)``.

    A closed bet has no weight. An open one is in force where its weight is positive. The payoff is written out
    only on request, since a sparse gain less a price is not sparse.
    """

    def __init__(self, gain: Vector, weight: Vector | None, name: str, price: Number = 0, sign: int = 1) -> None:
        self.weight, self.name = weight, name
        self.gain_term = term(sign, gain)
        self.price_term = term(-sign * price, weight or gain)
        self.bits = gain.bits + bits_of(price)

    @cached_property
    def payoff(self) -> Vector:
        payoff = sum_of([self.gain_term, self.price_term], self.bits)
        keep(len(payoff.entries), self.bits)
        return payoff


class Layer:
    """Nonnegative masses, which need not sum to 1. It must not outlive the vectors that it weighs."""

    def __init__(self, masses: Masses) -> None:
        self._masses = masses
        self._weighed: dict[int, Number] = {}

    def weigh(self, entries: Sequence[Number]) -> Number:
        """The sum of mass * entry. Bets share their weights, and each is weighed only once."""
        key = id(entries)
        if key not in self._weighed:
            self._weighed[key] = weigh(self._masses, entries)
        return self._weighed[key]

    def expects(self, bet: Bet) -> Number:
        """A number with the sign of the bet's expected payoff."""
        sign, gain_bottom, gain = bet.gain_term
        price_top, price_bottom, weight = bet.price_term
        return sign * price_bottom * self.weigh(gain) + price_top * gain_bottom * self.weigh(weight)

    def reaches(self, bet: Bet) -> bool:
        """Whether it has mass where an open bet is in force, or expects a gain or loss from a closed one."""
        return bool((self.expects(bet) if bet.weight is None else self.weigh(bet.weight.entries)) != 0)


class Cone:
    """The natural extension of some bets. Each method returns only if the proof holds."""

    def __init__(self, space: Space, bets: Sequence[Bet], number: Reader = rational) -> None:
        self.space, self.bets, self.number = space, bets, number
        grant(40 * space.size, 3 * space.size, 64)
        spend(space.size + 8 * len(bets))
        self.zero = Vector([0] * space.size)
        self._bits = max((bet.bits for bet in bets), default=0)
        gains = [bet.gain_term[2] for bet in bets]
        self._stored = sum(len(gain.nonzero if type(gain) is SparseEntries else gain) for gain in gains)
        self._weights = len({id(bet.weight) for bet in bets})

    def stakes(self, written: Json) -> Stakes:
        return weights(written, len(self.bets), self.number)

    def less_bets(self, target: Vector, stakes: Stakes) -> Vector:
        """The target less what the bets pay."""
        terms = [term(1, target)]
        for index, stake in stakes.items():
            bet = self.bets[index]
            stake_top, stake_bottom, _ = term(stake, self.zero)
            for top, bottom, entries in (bet.gain_term, bet.price_term):
                terms.append((-stake_top * top, stake_bottom * bottom, entries))
        return sum_of(terms, max(self._bits, target.bits)) if stakes else target

    def slack(self, target: Vector, stakes: Stakes) -> Vector:
        """The same, which must not be negative."""
        slack = self.less_bets(target, stakes)
        spend(len(slack.entries))
        for outcome in compress(count(), map(lt, slack.entries, repeat(0))):
            most, paid = target.at(outcome), target.at(outcome) - slack.at(outcome)
            label = self.space.label(outcome)
            raise Rejected(f"at {label} the bets should pay at most {show(most)}, but they pay {show(paid)}")
        return slack

    def require_room(self, used: Iterable[int], first: Vector, *others: Vector) -> None:
        """Some slack is positive wherever one of the open bets is in force."""
        spend(4 * self.space.size)
        tight = list(compress(count(), map(not_, first.entries)))
        for slack in others:
            tight = [outcome for outcome in tight if not slack.entries[outcome]]
        for bet in map(self.bets.__getitem__, used if tight else ()):
            spend(len(tight))
            in_force = bet.weight is not None and any(map(bet.weight.entries.__getitem__, tight))
            require(not in_force, f"{bet.name} is used with no slack somewhere in its condition")

    def masses(self, proof: Json) -> list[Masses]:
        """The layers of a proof. Only their signs matter, so each is scaled to whole numbers."""
        layers = []
        for written in array(proof["layers"]):
            masses = sparse(written, self.space.size, self.number)
            whole, _ = over_common_denominator(list(masses.values()))
            require(all(mass >= 0 for mass in whole), "a mass is negative")
            layers.append(dict(zip(masses, whole)))
        return layers

    def rule_out(self, layers: list[Masses], *targets: Vector) -> list[Bet]:
        """The bets that a combination at most a sum of the targets can still use.

        A layer expects no gain from such a combination, and no loss from any part of it. So each part has
        expectation zero, which rules out the bets that the layer reaches.
        """
        left = list(self.bets)
        for place, masses in enumerate(layers, 1):
            self._count_weighing(masses, len(left), len(targets))
            layer = Layer(masses)
            no_gain = all(layer.weigh(target.entries) <= 0 for target in targets)
            require(no_gain, f"measure {place} expects a gain from the gamble")
            for bet in left:
                if layer.expects(bet) < 0:
                    raise Rejected(f"measure {place} does not respect {bet.name}")
            left = [bet for bet in left if not layer.reaches(bet)]
        return left

    def _count_weighing(self, masses: Masses, bets: int, targets: int) -> None:
        products = min(bets * len(masses), self._stored) + (min(bets, self._weights) + targets) * len(masses)
        spend(20 * (bets + targets) + 2 * products, max(map(bits_of, masses.values()), default=0), self._bits)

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
        stakes = self.stakes(proof["stakes"])
        direction = self.stakes(proof.get("direction", {}))
        if "factors" in proof:
            factors = weights(proof["factors"], 2, self.number)
            margin = combine([(factors.get(0, 0), target), (factors[1], margin)])
        self.require_room([*stakes, *direction], self.slack(target, stakes), self.slack(margin, direction))

    def holds(self, bet: Bet, proof: Json) -> None:
        """The cone holds all that the bet declares desirable."""
        if bet.weight is None:
            self.desirable(bet.payoff, proof)
        else:
            self.limit(bet.payoff, bet.weight, proof)

    def consistent(self, proof: Json, *targets: Vector) -> None:
        """No bet can take part in a combination at most a sum of the targets. With none: 0 is not in the cone."""
        left = self.rule_out(self.masses(proof), *targets)
        require(not left, lambda: f"no measure rules out a loss that uses {left[0].name}")

    def undesirable(self, target: Vector, proof: Json) -> None:
        """The target is not in the cone, which is known to be consistent."""
        if any(target.entries):
            layers = self.masses(proof)
            self.rule_out(layers, target)
            require(target.signed(layers[-1]) < 0, "the last measure expects no loss from the gamble")

    def attained(self, targets: Sequence[Vector], weight: Vector, proof: Json) -> None:
        """No ``target - eps * weight`` is in the cone for any ``eps > 0``."""
        layers = self.masses(proof)
        self.rule_out(layers, *targets)
        require(weight.signed(layers[-1]) > 0, "the last measure gives the condition probability zero")

    def tight(self, bets: Sequence[Bet], proof: Json) -> None:
        """Each of these open bets is attained at its own weight, by the layers up to the first that reaches it."""
        require(all(bet.weight for bet in bets), "a closed bet has no price to attain")
        layers = self.masses(proof)
        self.rule_out(layers)
        for place, masses in enumerate(layers, 1):
            self._count_weighing(masses, len(bets), 0)
            layer = Layer(masses)
            require(all(layer.expects(bet) <= 0 for bet in bets), f"measure {place} expects a gain from the gamble")
            bets = [bet for bet in bets if not layer.reaches(bet)]
        require(not bets, "the last measure gives the condition probability zero")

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
from itertools import compress, count, repeat
from operator import ge, gt, lt, not_

from ..allowance import grant, spend
from ..arithmetic.bets import Bet, Book, Stakes, Target
from ..arithmetic.vectors import Masses, Vector, combine
from ..printing import show
from ..reading import Json, Number, Rejected, Space, array, formula_reader, require, scaled_sparse, weights


class Cone:
    """The natural extension of some bets. Each method returns only if the proof holds."""

    def __init__(self, space: Space, bets: Sequence[Bet]) -> None:
        self.space, self.bets = space, bets
        grant(40 * space.size, 3 * space.size, 64)
        spend(space.size)
        self.zero = Vector([0] * space.size)
        self.book = Book(bets, formula_reader.get() is None)

    # The two rules

    def stakes(self, written: Json) -> Stakes:
        shares, scale = scaled_sparse(written, len(self.bets))
        require(all(map(gt, shares.values(), repeat(0))), "a stake or a mass is not positive")
        return Stakes(shares, scale)

    def slack(self, target: Target, stakes: Stakes) -> Vector:
        """The target less what the bets pay, which must not be negative."""
        slack = self.book.less_bets(target, stakes)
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
        if not tight:
            return
        for bet in map(self.bets.__getitem__, used):
            spend(len(tight))
            in_force = bet.weight is not None and any(map(bet.weight.entries.__getitem__, tight))
            require(not in_force, f"{bet.name} is used with no slack somewhere in its condition")

    def masses(self, proof: Json) -> list[Masses]:
        """The layers of a proof. Only their signs matter, so each is scaled to whole numbers."""
        layers: list[Masses] = []
        for written in array(proof["layers"]):
            masses, _ = scaled_sparse(written, self.space.size)
            require(all(map(ge, masses.values(), repeat(0))), "a mass is negative")
            layers.append(masses)
        return layers

    def rule_out(self, layers: list[Masses], *targets: Target) -> list[Bet]:
        """The bets that a combination at most a sum of the targets can still use.

        A layer expects no gain from such a combination, and no loss from any part of it. So each part has
        expectation zero, which rules out the bets that the layer reaches.
        """
        left = self.bets
        for place, masses in enumerate(layers, 1):
            spend(len(targets) * (20 + 4 * len(masses)))
            no_gain = all(target.signed(masses) <= 0 for target in targets)
            require(no_gain, f"measure {place} expects a gain from the gamble")
            expected, unreached = self.book.appraise(masses, left)
            for bet in compress(left, map(lt, expected, repeat(0))):
                raise Rejected(f"measure {place} does not respect {bet.name}")
            left = unreached
        return list(left)

    # What they show

    def desirable_or_zero(self, target: Vector, proof: Json) -> Vector:
        """The target is a combination, perhaps the empty one. Returns the slack."""
        stakes = self.stakes(proof["stakes"])
        slack = self.slack(target, stakes)
        self.require_room(stakes.shares, slack)
        return slack

    def desirable(self, target: Vector, proof: Json) -> None:
        """The target is in the cone."""
        slack = self.desirable_or_zero(target, proof)
        require(bool(proof["stakes"]) or any(slack.entries), "the combination is empty")

    def limit(self, target: Target, margin: Vector, proof: Json) -> None:
        """``target + eps * margin`` is in the cone for all small ``eps > 0``. The margin is not zero."""
        stakes = self.stakes(proof["stakes"])
        direction = self.stakes(proof["direction"]) if "direction" in proof else Stakes({}, 1)
        if "factors" in proof:
            factors = weights(proof["factors"], 2)
            payoff = target.payoff if isinstance(target, Bet) else target
            margin = combine([(factors.get(0, 0), payoff), (factors[1], margin)])
        used = [*stakes.shares, *direction.shares]
        self.require_room(used, self.slack(target, stakes), self.slack(margin, direction))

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
        if not self.is_zero(target):
            layers = self.masses(proof)
            self.rule_out(layers, target)
            require(target.signed(layers[-1]) < 0, "the last measure expects no loss from the gamble")

    def attained(self, targets: Sequence[Target], weight: Vector, proof: Json) -> None:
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
            expected, bets = self.book.appraise(masses, bets)
            require(all(each <= 0 for each in expected), f"measure {place} expects a gain from the gamble")
        require(not bets, "the last measure gives the condition probability zero")

    # These look at single outcomes, as ``slack`` and ``require_room`` do. A model that lists none has its own way.

    def is_zero(self, vector: Vector) -> bool:
        return not any(vector.entries)

    def is_positive(self, slack: Vector) -> bool:
        """Whether a vector that is nowhere negative is positive everywhere."""
        return all(slack.entries)

    def is_positive_on(self, weight: Vector, slack: Vector) -> bool:
        """Whether a vector that is nowhere negative is positive wherever the weight is."""
        return all(spare or not inside for spare, inside in zip(slack.entries, weight.entries))

    def total(self, masses: Masses) -> Number:
        return sum(masses.values())

    def reaches_every_outcome(self, masses: Masses) -> bool:
        return len(masses) == self.space.size and all(mass > 0 for mass in masses.values())

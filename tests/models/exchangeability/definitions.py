"""Symmetric models straight from the definition, on the whole space, with no averaging and no count vectors."""

from fractions import Fraction
from itertools import product

from exact import Gamble, Space
from exact.core.variables.layouts import Layout
from exact.models.desirability.cone import Bet, Cone
from exact.numbers.vectors import Vector
from exact.solver import Infeasible, LinearProgram, Row

COIN, THREE = Space("ht"), Space("abc")
HEADS = COIN.event(["h"])
SAME = (COIN**2).event(lambda x: x[0] == x[1])


def spelled_out(groups, gamble):
    """A gamble on variables, as one on every sequence of the groups in turn."""
    names = [(group.name, number) for group in groups for number in range(1, group.length + 1)]
    spaces = [group.space for group in groups for _ in range(group.length)]
    assert isinstance(gamble.space, Layout)

    def seen(part, x):
        values = [value for (name, number), value in zip(names, x) if part.holds(name, number)]
        return values[0] if len(values) == 1 else tuple(map(values.count, part.base))

    outcomes = list(product(*spaces))
    return Gamble(Space(outcomes), Vector.of([gamble[tuple(seen(p, x) for p in gamble.space.parts)] for x in outcomes]))


class Definition:
    """The natural extension plus the span of all differences f - f∘π.

    An open bet with margin zero and its opposite add a line to a cone, and change nothing else.
    """

    def __init__(self, space, maps, assessments, spell=lambda gamble: gamble):
        self.spell, size = spell, len(space)
        self.bets = [self._bet(assessment) for assessment in assessments]
        pairs = {(space.index(x), space.index(move(x))) for x in space for move in maps if move(x) != x}
        lines = [Vector.from_sparse({x: 1, y: -1}, size) for x, y in sorted(pairs)]
        self.cone = Cone(size, self.bets + [Bet(line, Vector.constant(0, size)) for line in lines])

    def _parts(self, gamble, given):
        gain = self.spell(gamble).vector
        weight = Vector.constant(1, len(gain)) if given is None else self.spell(given).vector
        return gain.times(weight), weight

    def _bet(self, assessment):
        gain, weight = self._parts(assessment.gamble, assessment.given)
        sign = -1 if assessment.kind == "upper" else 1
        payoff = gain.plus(-Fraction(assessment.bound), weight)
        return Bet(payoff if sign > 0 else -payoff, weight, closed=assessment.kind == "desirable")

    def _left(self, targets):
        """The bets that a combination at most a sum of the targets can use, lines included."""
        cone, left = self.cone, list(self.cone.every_bet)
        while True:
            rows = [Row(cone.payoff(j).numerators) for j in left] + [Row((-t).numerators) for t in targets]
            gone = [
                j
                for j in left[: sum(j < len(self.bets) for j in left)]
                if not isinstance(
                    LinearProgram(cone.size, [*rows, Row(cone.witness_of(j).numerators, 1)]).feasible_point(),
                    Infeasible,
                )
            ]
            if not gone:
                return left
            left = [j for j in left if j not in gone]

    def is_consistent(self):
        return all(j >= len(self.bets) for j in self._left([]))

    def lower(self, gamble, given=None):
        gain, weight = self._parts(gamble, given)
        usable = Cone(self.cone.size, [self.cone.bets[j] for j in self._left([weight])])
        return usable.regular_prices(weight).lower(gain).value

    def is_desirable(self, gamble, given=None):
        """Some combination is at most the gamble, and is more than a sum of lines."""
        gain, _ = self._parts(gamble, given)
        left = self._left([gain])
        prices = Cone(self.cone.size, [self.cone.bets[j] for j in left]).credal
        if prices.lower(gain).value < 0:
            return False
        return any(j < len(self.bets) for j in left) or prices.lower(-gain).value < 0


def swaps(*lengths):
    """The swaps of neighbours within each group."""
    starts = [sum(lengths[:place]) for place in range(len(lengths))]
    places = [start + step for start, length in zip(starts, lengths) for step in range(length - 1)]
    return [lambda x, i=i: (*x[:i], x[i + 1], x[i], *x[i + 2 :]) for i in places]

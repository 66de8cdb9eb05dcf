"""Coherence of a model with parameters, one bound at a time.

A piece ends where the proof for any one bound does. So each bound keeps its measure for as long as that serves.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from math import ceil

from exact.core.answers import Evidence, Verdict
from exact.core.certificates import Json
from exact.core.parameters.expressions import workspace
from exact.models.desirability import coherence
from exact.models.desirability.previsions import previsions
from exact.models.desirability.subject import Subject
from exact.models.desirability.witnesses import Combination, Layers
from exact.numbers.rational_functions import RationalFunction
from exact.numbers.rationals import text
from exact.numbers.rings import stand_in
from exact.numbers.vectors import Sparse
from exact.solver import LinearProgram, Optimal, Row
from exact.solver.lifted import value_at

_REMEMBERED = 4
_FINE = 100  # rounding a measure takes about one part in so many of its room


class _AssessedBounds:
    """The assessed bounds at the point of a workspace."""

    def __init__(self, subject: Subject) -> None:
        self.point, self.cone = workspace("this needs a model with numbers only"), subject.cone
        self.measures = self.point.lasting.recall(("attained", id(subject)), dict[int, list[Sparse]])

    @cached_property
    def _payoffs(self) -> list[Sequence[int]]:
        return [stand_in([value_at(self.point, x) for x in self.cone.payoff(bet)]) for bet in self.cone.every_bet]

    def _attains(self, place: int, measure: Sparse) -> bool:
        """Whether the measure reaches the bound's condition, gains nothing from its bet and loses on no other.

        It is tried at the point first, so that a measure that fails leaves no condition on the piece.
        """
        if any(isinstance(mass, RationalFunction) and not self.point.sign(mass.divisor) for mass in measure.values()):
            return False
        at_point = {outcome: value_at(self.point, mass) for outcome, mass in measure.items()}
        payoffs = [self.cone.payoff(bet) for bet in self.cone.every_bet]
        for masses, rows in ((at_point, self._payoffs), (measure, payoffs)):
            if not all(mass > 0 for mass in masses.values()):
                return False
            gains = [sum(row[x] * mass for x, mass in masses.items()) for row in rows]
            if gains[place] != 0 or not all(gain >= 0 for gain in gains):
                return False
        return not measure.keys().isdisjoint(self.cone.weight(place).support())

    def _central(self, place: int) -> Sparse | None:
        """A measure that attains the bound with room to spare for all others, if one does. It outlasts any vertex.

        As the parameter moves, its parts that gain and lose from the bet are weighted again so that they cancel.
        """
        size, own = self.cone.size, self._payoffs[place]
        if self.point.root or len(self.point.values) > 1 or min(own) >= 0:
            return None
        others = [payoff for bet, payoff in enumerate(self._payoffs) if bet != place]
        rows = [Row([*payoff, -1]) for payoff in (*others, [int(x < 0) for x in own])]
        rows += [Row([*own, 0], 0, True), Row([1] * size + [0], 1, True)]
        best = LinearProgram(size + 1, rows).minimise([0] * size + [-1])
        if not isinstance(best, Optimal) or best.value == 0:
            return None
        scale = ceil(_FINE * size * max(abs(x) for payoff in self._payoffs for x in payoff) / -best.value)
        masses = {x: ceil(mass * scale) for x, mass in best.point.items() if x < size}  # short, and near enough
        formulas = self.cone.payoff(place)
        if any(own[x] == 0 and isinstance(formulas[x], RationalFunction) for x in masses):
            return None  # that outcome gains on one side of the point and loses on the other
        gain, loss = (
            formulas.weigh({x: side * mass for x, mass in masses.items() if side * own[x] > 0}) for side in (1, -1)
        )
        factors = {1: loss, -1: gain, 0: (gain + loss) * Fraction(1, 2)}
        found = {x: mass * factors[(own[x] > 0) - (own[x] < 0)] for x, mass in masses.items()}
        return found if self._attains(place, found) else None

    def layers(self, place: int) -> Layers | None:
        """The proof that natural extension does not raise the bound, if it does not."""
        known, cone, bet = self.measures.setdefault(place, []), self.cone, self.cone.bets[place]
        if found := next(
            (measure for measure in known[: -_REMEMBERED - 1 : -1] if self._attains(place, measure)), None
        ):
            return Layers([found])
        # Central measures can close in on a breakpoint for ever, but there are only so many vertices.
        if len(known) < len(cone.bets) and (found := self._central(place)):
            layers = [found]
        elif (lower := cone.lower(bet.gain, bet.weight)).value == bet.price:
            layers = lower.above.masses
        else:
            return None
        known.append(layers[-1])
        return Layers(layers)


def is_coherent(subject: Subject) -> Verdict:
    """Coherence at the current point. A no rests on the first bound that is not tight, and on no other."""
    if isinstance(subject.cone.nonpositivity, Combination):
        return coherence.is_coherent(subject)
    bounds, tight = _AssessedBounds(subject), []
    for place, each in enumerate(subject.assessments):
        if each.kind not in ("lower", "upper"):
            continue
        if (layers := bounds.layers(place)) is None:
            [value] = previsions(subject, each.kind, [each.gamble], each.given, "natural")
            return _verdict(subject, False, value.certificate.proof | {"loose": place, "value": text(value)})
        tight.append({**layers.to_json(), "assessments": [place]})
    return _verdict(subject, True, {"tight": tight, "raised": {}})


def _verdict(subject: Subject, holds: bool, proof: Json) -> Verdict:
    return Verdict(holds, Evidence(lambda: subject.certificate("coherent", {}, holds, proof), ""))

"""Coherence of a model with parameters, one bound at a time.

A piece ends where the proof for any one bound does. So each bound keeps its measure for as long as that serves.
"""

from __future__ import annotations

from fractions import Fraction
from functools import cached_property
from math import ceil
from typing import Any

from exact.checker.kernel.rational_functions import Ratio, Undefined
from exact.core.certificates import Json
from exact.models.desirability.coherence import is_coherent
from exact.models.desirability.subject import Subject
from exact.models.desirability.witnesses import Combination
from exact.numbers.vectors import sparse_json
from exact.solver import Optimal, Row
from exact.theorems.points import Workspace
from exact.theorems.programs import LiftedProgram
from exact.theorems.questions import Solution, prevision, solution

_REMEMBERED = 4
_FINE = 100  # rounding a measure takes about one part in so many of its room


class _Bounds:
    """The assessed bounds at the point of a workspace."""

    def __init__(self, field: Workspace, subject: Subject) -> None:
        self.field, self.cone = field, subject.cone
        self.measures: dict[int, list[Json]] = field.images.setdefault(("attained", id(subject.assessments)), {})

    @cached_property
    def _payoffs(self) -> list[list[Any]]:
        return [list(map(self.field.cell.value, list(self.cone.payoff(bet)))) for bet in self.cone.every_bet]

    def _attains(self, place: int, measure: Json) -> bool:
        """Whether the measure reaches the bound's condition, gains nothing from its bet and loses on no other."""
        masses = {}
        for outcome, code in measure.items():
            try:
                masses[int(outcome)] = mass = self.field.cell.value(self.field.number(code))
            except Undefined:
                return False
            if not mass > 0:
                return False
        gains = [sum(payoff[x] * mass for x, mass in masses.items()) for payoff in self._payoffs]
        reaches = not masses.keys().isdisjoint(self.cone.weight(place).support())
        return reaches and gains[place] == 0 and all(gain >= 0 for gain in gains)

    def _central(self, place: int) -> Json | None:
        """A measure that attains the bound with room to spare for all others, if one does. It outlasts any vertex.

        As the parameter moves, its parts that gain and lose from the bet are weighted again so that they cancel.
        """
        probe, size, own = self.field.cell, self.cone.size, self._payoffs[place]
        if probe.root or len(probe.point) > 1 or min(own) >= 0:
            return None
        others = [payoff for bet, payoff in enumerate(self._payoffs) if bet != place]
        rows = [Row([*payoff, -1]) for payoff in (*others, [int(x < 0) for x in own])]
        rows += [Row([*own, 0], 0, True), Row([1] * size + [0], 1, True)]
        best = LiftedProgram(self.field, size + 1, rows).minimise([0] * size + [-1])
        if not isinstance(best, Optimal) or best.value == 0:
            return None
        scale = ceil(_FINE * size * max(abs(x) for payoff in self._payoffs for x in payoff) / -best.value)
        masses = {
            x: ceil(mass * scale) for x, mass in best.point.items() if x < size
        }  # short numbers, as near as needed
        formulas: Any = self.cone.payoff(place)
        if any(own[x] == 0 and type(formulas.numerators[x]) is Ratio for x in masses):
            return None  # that outcome gains on one side of the point and loses on the other
        gain, loss = (
            formulas.weigh({x: side * mass for x, mass in masses.items() if side * own[x] > 0}) for side in (1, -1)
        )
        factors = {1: loss, -1: gain, 0: (gain + loss) * Fraction(1, 2)}
        found = sparse_json({x: mass * factors[(own[x] > 0) - (own[x] < 0)] for x, mass in masses.items()})
        return found if self._attains(place, found) else None

    def layers(self, place: int) -> list[Json] | None:
        """The proof that natural extension does not raise the bound, if it does not."""
        known, cone, bet = self.measures.setdefault(place, []), self.cone, self.cone.bets[place]
        if found := next(
            (measure for measure in known[: -_REMEMBERED - 1 : -1] if self._attains(place, measure)), None
        ):
            return [found]
        # Central measures can close in on a breakpoint for ever, but there are only so many vertices.
        if len(known) < len(cone.bets) and (found := self._central(place)):
            layers = [found]
        elif (lower := cone.lower(bet.gain, bet.weight)).value == bet.price:
            layers = lower.above.to_json()["layers"]
        else:
            return None
        known.append(layers[-1])
        return layers


def coherent(subject: Subject) -> Solution:
    """A no rests on the first bound that is not tight, and on no other."""
    if isinstance(subject.cone.nonpositivity, Combination):
        return solution(is_coherent(subject))
    bounds, tight = _Bounds(subject.prior.workspace, subject), []  # type: ignore[attr-defined]
    for place, each in enumerate(subject.assessments):
        if each.kind in ("lower", "upper"):
            if (layers := bounds.layers(place)) is None:
                value, proof = prevision(subject, each.kind, each.gamble, each.given, "natural")
                return False, proof | {"loose": place, "value": value}
            tight.append({"layers": layers, "assessments": [place]})
    return True, {"consistency": subject.consistency, "tight": tight, "raised": {}}

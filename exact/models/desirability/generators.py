"""The irredundant generators of a natural extension."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from exact.core.answers import Evidence
from exact.core.certificates import Certificate, Json
from exact.core.gambles import Gamble
from exact.core.parameters.listings import VectorListing
from exact.core.parameters.questions import Undecidable
from exact.core.progress import track
from exact.core.tables import Table, Tabular
from exact.errors import ExactError
from exact.models.desirability import explanations as say
from exact.models.desirability.cone import Bet, Cone
from exact.models.desirability.inclusion import bet_json, bet_proof, payoff_and_margin
from exact.models.desirability.losses import require_consistent
from exact.models.desirability.membership import UNLISTED
from exact.models.desirability.restriction import restriction
from exact.models.desirability.subject import Subject
from exact.models.desirability.witnesses import Combination, Layers, Limit, Shortfall
from exact.numbers.rational_functions import current_point
from exact.numbers.rationals import text


@dataclass(frozen=True, repr=False)
class Generator(Tabular):
    """A closed generator is desirable. An open one is desirable once any part of its ``margin`` is added."""

    gamble: Gamble
    margin: Gamble | None

    @property
    def closed(self) -> bool:
        return self.margin is None

    def _substituted(self, value_of: Callable[[Fraction], Fraction]) -> Generator:
        """The same at one value of its parameters."""
        return Generator(self.gamble.space.gamble(list(map(value_of, self.gamble.vector))), self.margin)

    def _table(self) -> Table:
        return Table(f"closed {self.gamble}" if self.margin is None else f"open {self.gamble} + eps × {self.margin}")


def _irredundant(size: int, bets: list[Bet]) -> tuple[list[Bet], list[Combination | Limit | Shortfall]]:
    """Drop each bet that the others imply, the later ones first. Each of these tests is returned too."""
    kept, tests = list(bets), []
    for index in track(range(len(bets) - 1, -1, -1), "Dropping redundant generators", len(bets)):
        tests.append(_without(size, kept, index).meets(kept[index]))
        if not isinstance(tests[-1], Shortfall):
            del kept[index]
    return kept, tests


def _proof(test: Combination | Limit | Shortfall) -> Json:
    return {"epsilon": text(test.epsilon)} | test.layers.to_json() if isinstance(test, Shortfall) else test.to_json()


def _without(size: int, bets: list[Bet], index: int) -> Cone:
    return Cone(size, bets[:index] + bets[index + 1 :])


def generators(subject: Subject) -> VectorListing[Generator]:
    require_consistent(subject)
    cone, space, weight = subject.cone, subject.frame.space, subject.frame.weight()
    candidates, doubtful, ruling_out = (list(cone.bets), [], {}) if weight is None else restriction(cone, weight)
    kept, tests = _irredundant(cone.size, candidates)
    spanned = Cone(cone.size, kept)
    if any(isinstance(spanned.meets(bet), Shortfall) for bet in doubtful):
        raise Undecidable(UNLISTED) if current_point() else ExactError(f"undecided: {UNLISTED}")
    outcomes = range(cone.size) if weight is None else weight.support()
    reductions = {outcome: spanned.expose_faces([cone.unit(outcome)], closed_too=True) for outcome in outcomes}
    units = [outcome for outcome, reduction in reductions.items() if not reduction.left]

    def proofs(within: Cone, bets: list[Bet]) -> list[Json]:
        return [found.to_json() for found in map(within.meets, bets) if not isinstance(found, Shortfall)]

    def certify() -> Certificate:
        answer = {"generators": [bet_json(cone, bet) for bet in kept], "units": units}
        proof: Json = {
            "held": proofs(cone, kept),
            "spanned": proofs(spanned, candidates + doubtful),
            "needed": [_proof(_without(cone.size, kept, index).meets(kept[index])) for index in range(len(kept))],
            "units": [(Combination(p.stakes) if p.left else Layers(p.layers)).to_json() for p in reductions.values()],
        }
        if weight is not None:
            proof |= {"generators": [bet_json(cone, bet) for bet in candidates + doubtful], "restriction": ruling_out}
        return subject.certificate("generators", {}, answer, proof)

    def explain() -> str:
        held = ((bet, cone.meets(bet)) for bet in kept)
        parts = (bet_proof(subject, bet, found) for bet, found in held if not isinstance(found, Shortfall))
        return say.paragraphs(f"{reason.capitalize()}, as the certificate shows for each. All are in it:", *parts)

    def generator(bet: Bet) -> Generator:
        payoff, margin = (Gamble(space, vector) for vector in payoff_and_margin(cone, bet))
        return Generator(payoff, None if bet.closed else margin)

    reason = "these generate the natural extension, and none follows from the others"
    listed = [*kept, *(Bet(cone.unit(outcome), closed=True) for outcome in units)]
    evidence = Evidence(certify, reason, explain)
    ruled_out = sorted(set(range(cone.size)).difference(outcomes))

    def earliest() -> Json:
        return {"earliest": list(map(_proof, tests))}

    return VectorListing(map(generator, listed), evidence, "Generators", space, (), earliest, ruled_out)

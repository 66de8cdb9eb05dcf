"""Whether one model implies or equals another."""

from __future__ import annotations

from exact.core.answers import Evidence, Verdict
from exact.core.certificates import Certificate, Json
from exact.core.gambles import Gamble
from exact.errors import InputError
from exact.models.desirability import explanations as say
from exact.models.desirability.cone import Bet, Cone
from exact.models.desirability.losses import require_consistent
from exact.models.desirability.membership import UNLISTED, membership_proof, membership_reason
from exact.models.desirability.restriction import restriction
from exact.models.desirability.subject import Subject
from exact.models.desirability.witnesses import Combination, Limit, Shortfall
from exact.numbers.vectors import Vector


def payoff_and_margin(cone: Cone, bet: Bet) -> tuple[Vector, Vector]:
    weight = cone.ones if bet.weight is None else bet.weight
    return bet.gain.plus(-bet.price, weight), weight


def bet_json(cone: Cone, bet: Bet) -> Json:
    """A generator as certificates state it."""
    payoff, margin = payoff_and_margin(cone, bet)
    return {"gamble": payoff.to_json()} | ({} if bet.closed else {"margin": margin.to_json()})


def bet_proof(subject: Subject, bet: Bet, found: Combination | Limit) -> str:
    """Why a model holds all that a bet declares desirable."""
    payoff, margin = payoff_and_margin(subject.cone, bet)
    if isinstance(found, Combination):
        return membership_proof(subject, payoff, found)
    opening = f"f = {say.shown(subject, payoff)} is desirable once any part of {say.shown(subject, margin)} is added."
    return say.paragraphs(opening, say.limit(subject, found, payoff, margin, "f"))


def _meet(cone: Cone, bets: list[Bet]) -> list[Combination | Limit] | tuple[Bet, Shortfall]:
    """A proof for each bet, or the first one that the cone lacks."""
    proofs = []
    for bet in bets:
        found = cone.meets(bet)
        if isinstance(found, Shortfall):
            return bet, found
        proofs.append(found)
    return proofs


def _certificate(kind: str, first: Subject, second: Subject, holds: bool, proof: Json) -> Certificate:
    proof = {"other_consistency": second.consistency, **proof}
    return first.certificate(kind, {"other": second.statement}, holds, proof)


def implies(first: Subject, second: Subject) -> Verdict:
    if first.frame != second.frame:
        raise InputError(
            f"a model {first.frame.describe()} cannot be compared with one {second.frame.describe()}. "
            "Put both on the same outcomes, and update both on the same event"
        )
    require_consistent(first)
    require_consistent(second)
    bets, weight, enumerated = list(second.cone.bets), first.frame.weight(), False
    found = _meet(first.cone, bets)
    if isinstance(found, tuple) and weight is not None:  # the updates may agree where the priors do not
        sure, doubtful, ruling_out = restriction(second.cone, weight)
        bets, enumerated = sure + doubtful, True
        found = _meet(first.cone, bets)
        if isinstance(found, tuple) and found[0] not in sure:
            return Verdict(None, Evidence(None, UNLISTED))
    if isinstance(found, tuple):
        return _separated(first, second, *found)
    proofs = found

    def certify() -> Certificate:
        proof: Json = {"proofs": [each.to_json() for each in proofs]}
        if enumerated:
            proof["generators"] = [bet_json(first.cone, bet) for bet in bets]
            proof["restriction"] = ruling_out
        return _certificate("implies", first, second, True, proof)

    def explain() -> str:
        return say.paragraphs(
            f"The first model implies the second: {reason}.",
            first.frame.note(),
            *(bet_proof(first, bet, each) for bet, each in zip(bets, proofs)),
        )

    reason = f"each {'generator' if enumerated else 'assessment'} of the second follows from the first"
    return Verdict(True, Evidence(certify, reason, explain))


def _separated(first: Subject, second: Subject, bet: Bet, shortfall: Shortfall) -> Verdict:
    payoff, margin = payoff_and_margin(first.cone, bet)
    vector, layers = payoff.plus(shortfall.epsilon, margin), shortfall.layers
    support = second.cone.membership(vector)

    def certify() -> Certificate:
        proof = {"gamble": vector.to_json()} | support.to_json() | layers.to_json()
        return _certificate("implies", first, second, False, proof)

    def reason() -> str:
        why = membership_reason(first, vector, layers)
        return f"{say.shown(first, vector)} is desirable in the second model but not in the first, where {why}"

    def explain() -> str:
        return say.paragraphs(
            first.frame.note(),
            f"In the second model, {membership_proof(second, vector, support)}",
            f"In the first model, {membership_proof(first, vector, layers)}",
        )

    return Verdict(False, first.evidence(certify, reason, explain, layers, gamble=Gamble(first.frame.space, vector)))


def equals(first: Subject, second: Subject) -> Verdict:
    ways = {"forward": implies(first, second)}
    if ways["forward"].status != "refuted":
        ways["backward"] = implies(second, first)
    refuted = {way: verdict for way, verdict in ways.items() if verdict.status == "refuted"}
    if not refuted and any(verdict.status == "undecided" for verdict in ways.values()):
        return Verdict(None, Evidence(None, UNLISTED))
    ways = refuted or ways
    openings = {"forward": "", "backward": "with the models swapped, "}

    def certify() -> Certificate:
        problem = {"kind": "model.equals", "model": first.statement, "other": second.statement}
        return Certificate(problem, not refuted, {way: verdict.certificate.proof for way, verdict in ways.items()})

    def reason() -> str:
        return "".join(openings[way] + no.reason for way, no in refuted.items()) or "each implies the other"

    def explain() -> str:
        return say.paragraphs(*(openings[way].capitalize() + verdict.explain() for way, verdict in ways.items()))

    details = {"gamble": next(iter(refuted.values())).gamble} if refuted else {}
    return Verdict(not refuted, Evidence(certify, reason, explain, **details))

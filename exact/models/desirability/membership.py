"""Desirability of a gamble, and its weak, marginal and almost variants."""

from __future__ import annotations

from collections.abc import Iterator

from exact.core.answers import Evidence, Verdict
from exact.core.certificates import Certificate, Json
from exact.core.gambles import Gamble
from exact.models.desirability import explanations as say
from exact.models.desirability.cone import Cone
from exact.models.desirability.losses import require_consistent
from exact.models.desirability.previsions import previsions
from exact.models.desirability.restriction import restriction
from exact.models.desirability.subject import Subject
from exact.models.desirability.witnesses import Combination, Layers, Limit, Shortfall
from exact.numbers.rationals import text, with_decimal
from exact.numbers.vectors import Vector


def membership_reason(subject: Subject, vector: Vector, found: Combination | Layers) -> str:
    """Why a vector is desirable or not, in one line."""
    if isinstance(found, Combination):
        if not found.stakes:
            return "it never loses, and may gain"
        return f"it pays at least as much as the bets {say.bets(subject, found.stakes)}"
    if not found.masses:
        return "the zero gamble is not desirable"
    *earlier, last = found.masses
    loss = f"gives it the expectation {text(vector.weigh(last) / sum(last.values()))}"
    if not earlier:
        return f"the measure {subject.measure(last)} respects every assessment and {loss}"
    return (
        f"the measure {subject.measure(earlier[0])} expects no gain from it, "
        f"and {subject.measure(last)} respects the assessments that could still support it and {loss}"
    )


def membership_proof(subject: Subject, vector: Vector, found: Combination | Layers, name: str = "f") -> str:
    """Why a vector is desirable or not, in full."""
    opening = f"{name} = {say.shown(subject, vector)} is"
    if isinstance(found, Layers):
        detail = say.layers(subject, found, vector, name) or "The zero gamble never is."
        return say.paragraphs(f"{opening} not desirable.", detail)
    return say.paragraphs(
        f"{opening} desirable: the slack is never negative, and positive wherever a bet on a bound is in force.",
        say.combination(subject, found.stakes, vector, name),
    )


def is_desirable(subject: Subject, gamble: Gamble) -> Verdict:
    require_consistent(subject)
    [vector] = subject.frame.gains([gamble])
    found = subject.cone.membership(vector)
    holds = isinstance(found, Combination)
    evidence = subject.evidence(
        lambda: subject.certificate("desirable", subject.query(gamble), holds, found.to_json()),
        lambda: membership_reason(subject, vector, found),
        lambda: say.paragraphs(subject.frame.note(), membership_proof(subject, vector, found)),
        found,
    )
    return Verdict(holds, evidence)


def by_lower_prevision(subject: Subject, gamble: Gamble, kind: str) -> Verdict:
    """``kind`` is ``marginally``, for a lower prevision of 0, or ``almost``, for one of at least 0."""
    [lower] = previsions(subject, "lower", [gamble], None, "natural")
    holds = lower == 0 if kind == "marginally" else lower >= 0

    def certify() -> Certificate:
        proof = {"value": text(lower), **lower.certificate.proof}
        return subject.certificate(f"{kind}_desirable", subject.query(gamble), holds, proof)

    def reason() -> str:
        return f"its lower prevision is {with_decimal(lower)}, {lower.reason}"

    return Verdict(holds, Evidence(certify, reason, lower.explain, lower=lower))


def addends_of(subject: Subject) -> Iterator[tuple[Vector, bool]]:
    """Desirable vectors, a sliver of one of which can be split off any desirable gamble.

    Each comes with whether it is surely desirable.
    """
    cone, weight = subject.cone, subject.frame.weight()
    inside = range(cone.size) if weight is None else weight.support()
    yield from ((cone.unit(outcome), True) for outcome in inside)
    if weight is None:
        yield from ((bet.gain, True) for bet in cone.bets if bet.closed)
    elif _may_have_closed_generators(cone, weight):
        sure, doubtful, _ = restriction(cone, weight)
        yield from ((bet.gain, True) for bet in sure if bet.closed)
        yield from ((bet.gain, False) for bet in doubtful if bet.closed)


def _may_have_closed_generators(cone: Cone, weight: Vector) -> bool:
    return any(bet.closed or cone.weight(index).dot(weight) == 0 for index, bet in enumerate(cone.bets))


def addends_proof(subject: Subject) -> Json:
    """What the checker needs to see that ``addends_of`` leaves none out."""
    cone, weight = subject.cone, subject.frame.weight()
    if weight is None or not _may_have_closed_generators(cone, weight):
        return {}
    return {"restriction": restriction(cone, weight).proof}


def is_weakly_desirable(subject: Subject, gamble: Gamble) -> Verdict:
    require_consistent(subject)
    cone, [vector] = subject.cone, subject.frame.gains([gamble])
    found = cone.membership(vector) if any(vector.numerators) else Combination({})
    if isinstance(found, Combination):
        evidence = subject.evidence(
            lambda: subject.certificate("weakly_desirable", subject.query(gamble), True, found.to_json()),
            "it is desirable or zero",
            lambda: membership_proof(subject, vector, found) if any(vector.numerators) else "",
            found,
        )
        return Verdict(True, evidence)
    limits: list[tuple[Vector, Limit]] = []
    for addend, sure in addends_of(subject):
        limit = cone.limit(vector, addend) if sure else None
        if limit is None:
            return Verdict(None, Evidence(None, UNLISTED))
        if isinstance(limit, Shortfall):
            return _not_weakly(subject, gamble, vector, addend.plus(limit.epsilon - 1, addend), limit.layers)
        limits.append((addend, limit))
    return _weakly(subject, gamble, vector, limits)


UNLISTED = "the updated model may have generators that are neither open nor closed, since a condition straddles it"


def _weakly(subject: Subject, gamble: Gamble, vector: Vector, limits: list[tuple[Vector, Limit]]) -> Verdict:
    def certify() -> Certificate:
        weight = subject.frame.weight()
        units = len(limits) if weight is None else len(weight.support())
        proofs: list[Json] = [limit.to_json() for _, limit in limits]
        for proof, (addend, _) in zip(proofs[units:], limits[units:]):
            proof["addend"] = addend.to_json()
        return subject.certificate(
            "weakly_desirable", subject.query(gamble), True, {"limits": proofs} | addends_proof(subject)
        )

    def explain() -> str:
        parts = (
            f"f + eps × {say.shown(subject, addend)} is desirable for every eps > 0.\n"
            + say.limit(subject, limit, vector, addend, "f")
            for addend, limit in limits
        )
        return say.paragraphs(f"f = {gamble} is weakly desirable: {reason}.", subject.frame.note(), *parts)

    reason = "adding any part of a unit gain or of a closed generator makes it desirable"
    return Verdict(True, Evidence(certify, reason, explain))


def _not_weakly(subject: Subject, gamble: Gamble, vector: Vector, addend: Vector, layers: Layers) -> Verdict:
    support, total = subject.cone.membership(addend), vector.plus(1, addend)

    def certify() -> Certificate:
        proof = {"addend": addend.to_json()} | support.to_json() | layers.to_json()
        return subject.certificate("weakly_desirable", subject.query(gamble), False, proof)

    def reason() -> str:
        why = membership_reason(subject, total, layers)
        return f"{say.shown(subject, addend)} is desirable, but its sum with the gamble is not: {why}"

    def proof() -> str:
        parts = (
            membership_proof(subject, addend, support, "g"),
            membership_proof(subject, total, layers, "f + g"),
        )
        return say.paragraphs(f"f = {gamble} is not weakly desirable.", subject.frame.note(), *parts)

    return Verdict(False, subject.evidence(certify, reason, proof, layers, addend=Gamble(subject.frame.space, addend)))

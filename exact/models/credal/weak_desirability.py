"""Weak desirability in a credal set, of a gamble that may lose and has the lower prevision 0.

Adding a gamble with a positive lower prevision always makes it desirable, so only small gains ``eps * I_x`` matter.
The lower prevision of ``f + eps * I_x`` is concave and never falls as ``eps`` grows. So it is positive for every
``eps > 0`` exactly when it is positive for ``eps = 1``.
"""

from __future__ import annotations

from exact.core.answers import Evidence, Value, Verdict
from exact.core.certificates import Certificate
from exact.core.gambles import Gamble
from exact.core.tables import label
from exact.models.credal.envelopes import envelopes
from exact.models.credal.polytope import Polytope
from exact.numbers.vectors import Vector


def at_the_border(polytope: Polytope, gamble: Gamble) -> Verdict:
    """A no has the ``addend`` whose sum with the gamble is not desirable, and the ``measure`` that shows it."""
    space, outcomes = polytope.space, polytope.possible.support()
    units = [Gamble(space, Vector.indicator([outcome], len(space))) for outcome in outcomes]
    lower, *raised = envelopes(polytope, "lower", [gamble, *(gamble + unit for unit in units)])
    failing = next((place for place, value in enumerate(raised) if value == 0), None)
    shown: dict[int, Value] = dict(zip(outcomes, raised)) if failing is None else {outcomes[failing]: raised[failing]}

    def certify() -> Certificate:
        part = lower.certificate
        minima = [
            {"outcome": outcome, "weights": proof["weights"], "stakes": proof["stakes"]}
            for outcome, proof in ((outcome, value.certificate.proof) for outcome, value in shown.items())
        ]
        problem = {"kind": "previsions.weakly_desirable", "lower": part.problem}
        return Certificate(problem, failing is None, {"answer": part.answer, "proof": part.proof, "units": minima})

    if failing is None:
        reason = "its lower prevision is 0, and any gain added to it makes that positive"
        return Verdict(True, Evidence(certify, reason, lower=lower))
    loss = min(gamble.vector[outcome] for outcome in outcomes)
    measure, addend = raised[failing].measure, units[failing] * (-loss / 2)
    reason = (
        f"{addend} is desirable, but its sum with the gamble may lose, and has the expectation 0 under {measure}, "
        f"which gives {label(space.outcome(outcomes[failing]))} no mass"
    )
    return Verdict(False, Evidence(certify, reason, lower=lower, addend=addend, measure=measure))

"""Avoiding sure loss, partial loss and non-positivity."""

from __future__ import annotations

from exact.core.answers import Verdict
from exact.core.certificates import Certificate
from exact.errors import InconsistentError
from exact.models.desirability import explanations as say
from exact.models.desirability.subject import Subject
from exact.models.desirability.witnesses import Combination, Layers


def avoids(subject: Subject, loss: str) -> Verdict:
    """``loss`` is ``sure_loss``, ``partial_loss`` or ``nonpositivity``."""
    if subject.is_updated:  # the update of a consistent model avoids all three
        require_consistent(subject)
        loss = "nonpositivity"
    return _verdict(subject, loss)


def require_consistent(subject: Subject) -> None:
    """Raise with the losing combination unless the model avoids non-positivity."""
    if isinstance(subject.cone.nonpositivity, Combination):
        prior = Subject(subject.assessments, subject.cone, subject.prior, subject.prior)
        raise InconsistentError(_verdict(prior if subject.is_updated else subject, "nonpositivity"))


def _verdict(subject: Subject, loss: str) -> Verdict:
    found: Combination | Layers = getattr(subject.cone, loss)
    holds = isinstance(found, Layers)

    def certify() -> Certificate:
        return Certificate({"kind": f"model.avoids_{loss}", "model": subject.statement}, holds, found.to_json())

    def reason() -> str:
        if isinstance(found, Combination):
            total = say.payoff(subject, found.stakes)
            fate = "a partial loss" if any(total.numerators) else "never a gain"
            if max(total.numerators) < 0:
                fate = "a sure loss"
            return f"the bets {say.bets(subject, found.stakes)} pay {say.shown(subject, total)}: {fate}"
        if len(found.masses) == 1:
            return f"the measure {subject.measure(found.masses[0])} respects every assessment"
        return f"{len(found.masses)} layers of measures rule out every losing combination"

    def proof() -> str:
        if isinstance(found, Combination):
            return say.paragraphs(subject.frame.note(), reason(), say.combination(subject, found.stakes, None))
        return say.paragraphs(subject.frame.note(), "No combination of the bets loses.", say.layers(subject, found))

    return Verdict(holds, subject.evidence(certify, reason, proof, found))

"""The certificate of a claim: its typed term, with a proof for each question in it."""

from __future__ import annotations

from exact.core.answers import Answer, Verdict
from exact.core.certificates import Certificate
from exact.errors import InconsistentError
from exact.language.certificates.nodes import Kind, StatedTerm, WrittenTerm
from exact.language.certificates.translation import StatedOutcomes, Translation, number
from exact.language.errors import FailedAssumptions
from exact.language.file import File
from exact.language.findings import EvaluatedClaim
from exact.language.rules import as_stated

_NO_OUTCOMES = {"variables": list[object]()}


def certify(keyword: str, comment: str, finding: EvaluatedClaim) -> Certificate:
    """The certificate of the status of a ``claim`` or ``refute`` line whose statement is true or false."""
    translation = Translation(finding.world, finding.values)
    for premise in finding.premises:
        finding.value(premise)  # it was put together from known parts, and may itself be new
    statement, *premises = (translation.node(term) for term in (finding.term, *finding.premises))
    stated = [node for node in (statement, *premises) if node is not None]
    top = StatedTerm(Kind.TRUTH, "provided", stated) if premises else stated[0]
    term, outcomes = WrittenTerm(top, translation.questions), StatedOutcomes.of(finding.world).written
    return _certificate(keyword, comment, term, outcomes, finding.holds == (keyword == "claim"))


def certify_failure(comment: str, failure: Exception, file: File) -> Certificate | None:
    """The certificate of a line that fails since its assumptions do not stand. It refutes what they require."""
    cause = failure.answer if isinstance(failure, FailedAssumptions) else None
    if isinstance(failure, InconsistentError):
        cause = failure.verdict
    if not isinstance(cause, Answer) or cause.evidence.certificate is None:
        return None
    if isinstance(cause, Verdict) and isinstance(cause.certificate.answer, bool):
        cause = Verdict(cause.certificate.answer, cause.evidence)  # it may be refuted by a proof of the opposite
    translation = Translation(file.world, file.values)
    for assumptions in file.assumptions:
        if assumptions.about:  # its model has been asked for, so it may be the one at fault
            translation.node(as_stated(assumptions.model(file)))
    required = translation.asked(cause)
    if isinstance(cause, Verdict) and required.kind is Kind.TRUTH:
        required = StatedTerm(Kind.TRUTH, "not", [required]) if cause else required
    elif isinstance(failure, FailedAssumptions) and failure.bound is not None and required.kind is not Kind.DATA:
        required = StatedTerm(Kind.TRUTH, "=", [required, number(failure.bound.bound)])
    else:
        return None
    return _certificate(
        "claim", comment, WrittenTerm(required, ()), StatedOutcomes.of(file.world).written, answer=False
    )


def _certificate(keyword: str, comment: str, term: WrittenTerm, outcomes: object, answer: bool) -> Certificate:
    problem = {
        "kind": "claims.statement",
        "keyword": keyword,
        "comment": comment,
        "outcomes": outcomes if term.uses_outcomes else _NO_OUTCOMES,
        "shared": [block.terms for block in term.shared],
        "terms": term.block.terms,
    }
    proof = {"shared": [block.proofs for block in term.shared], "questions": term.block.proofs}
    return Certificate(problem, answer, proof)

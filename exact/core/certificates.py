"""Certificates, and the way to the checker."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from exact.core.tables import Table, Tabular
from exact.errors import InputError

if TYPE_CHECKING:
    from exact.core.answers import Verdict

Json: TypeAlias = dict[str, Any]

FORMAT = "exact-certificate/2"


@dataclass(frozen=True, repr=False)
class Certificate(Tabular):
    """A ``problem`` as it was stated, its ``answer``, and a ``proof`` that the checker can follow.

    >>> from exact import Model, Space, verify
    >>> certificate = Model(Space("ab")).lower([1, 2]).certificate
    >>> certificate.problem["kind"], certificate.answer, certificate.to_dict()["answer"]
    ('model.lower', '1', '1')
    >>> bool(verify(certificate.to_json()))
    True
    """

    problem: Json
    answer: Any
    proof: Any
    format: str = FORMAT
    """The name and the version of the format that it is written in."""

    def to_dict(self) -> Json:
        """The certificate as JSON data."""
        return {"format": self.format, "problem": self.problem, "answer": self.answer, "proof": self.proof}

    def to_json(self) -> str:
        """The certificate as JSON text, which ``verify`` and ``exact verify`` read."""
        return json.dumps(self.to_dict(), separators=(",", ":"))

    def __hash__(self) -> int:
        return hash(self.problem["kind"])

    def _table(self) -> Table:
        return Table(f"Certificate of kind {self.problem['kind']}. Use .to_json() for its text")


def verify(certificate: Certificate | str | bytes, *, effort: float = 1) -> Verdict:
    """Run the checker: does the proof prove that answer to that problem?

    The verdict holds only for a whole proof, and is refuted if a step fails. Its ``reason`` says what was verified, or
    which step failed. It is undecided if the certificate is accepted in part, and then ``uncovered`` lists what was not
    checked. It is also undecided if the check asks for too much work or memory: ``effort`` multiplies both.
    Text that is no certificate raises.

    >>> from exact import Model, Space, verify
    >>> text = Model(Space("ab"), []).lower([1, 2]).certificate.to_json()
    >>> bool(verify(text)), bool(verify(text.replace('"answer":"1"', '"answer":"2"')))
    (True, False)
    """
    from exact import checker
    from exact.core.answers import Evidence, Verdict

    if not (isinstance(effort, int | float) and 0 < effort <= 10**9):
        raise InputError("the effort must be a positive number, at most 10^9")
    written = certificate.to_json() if isinstance(certificate, Certificate) else certificate
    try:
        document = checker.read(written)
    except checker.NotACertificate as error:
        raise InputError(str(error)) from None
    result = checker.judge(document, effort)
    given = Certificate(document["problem"], document["answer"], document["proof"], document["format"])
    holds = {"accepted": True, "rejected": False}.get(result.status)
    return Verdict(holds, Evidence(lambda: given, result.text(), uncovered=result.uncovered))

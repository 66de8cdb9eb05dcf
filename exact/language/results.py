"""The result of one line that asks something."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, NotRequired, TypedDict, cast, final

from exact import checker
from exact.core.answers import Value
from exact.core.certificates import Certificate
from exact.core.tables import Table, Tabular
from exact.errors import InconsistentError, InternalError, LimitError, UndecidedError
from exact.language.errors import FailedAssumptions
from exact.language.findings import EvaluatedClaim
from exact.numbers.rationals import text

if TYPE_CHECKING:
    from exact.formats.display import Plot
    from exact.language.file import File
    from exact.language.lines import Line


@final
class Record(TypedDict):
    """A result as plain data. The manual's page on the command line says what each key means."""

    file: str
    line: int
    keyword: str
    label: str
    text: str
    where: str
    status: str
    about: str
    reason: str
    checked: bool
    uncovered: list[str]
    notes: list[str]
    values: list[dict[str, str]]
    variables: list[str]
    explanation: NotRequired[str]
    certificate: NotRequired[str | None]
    plot: NotRequired[str | None]
    cited: NotRequired[dict[str, str]]
    step: NotRequired[int]  # its place among the steps of its file, which is never printed


class ClaimResult(Tabular):
    """The result of a ``claim``, ``refute`` or ``show`` line.

    ``status`` is ``holds``, ``refuted`` or ``undecided``, or ``shown`` for a line that only shows something.
    Such a line has ``failed`` if there is nothing to show, because the assumptions do not stand.
    ``where`` has the values of the loops around the line, and ``answers`` each answer that it used, with its source.
    ``plot`` is the picture that a ``plot`` line asks for, and otherwise None.
    ``certificate`` proves the status of a claim, and is None if the line is undecided or only shown.
    Each verdict has been through the checker. It is ``checked`` if the proof is whole, and otherwise ``uncovered``
    says what rests on the search alone. A verdict that the checker rejects raises ``InternalError``.

    >>> from exact import check_text
    >>> [result] = check_text("outcomes a, b\\nassume P(a) >= 1/3\\nclaim upper(b) = 1/2").claims
    >>> result.line, result.status, result.about
    (3, 'refuted', 'the natural extension of line 2')
    >>> print(result.reason)
    upper(b) is 2/3 ≈ 0.666667, attained by the measure (a: 1/3, b: 2/3)
    """

    def __init__(self, file: File, line: Line, where: str, finding: object) -> None:
        self.file, self.line, self.where, trail = file.name, line.number, where, file.trail.distinct()
        self.keyword, self.text, self.label = line.keyword, line.text, line.label
        self.about, self.answers = "; ".join(trail.about), tuple(trail.answers)
        self.notes = tuple(str(note) for note in trail.notes if note)
        self.plot = cast("Plot", finding) if line.keyword == "plot" and not isinstance(finding, Exception) else None
        self._finding, self._variables = finding, file.world.names
        holds = finding.holds if isinstance(finding, EvaluatedClaim) else None
        if isinstance(finding, UndecidedError | EvaluatedClaim) and holds is None:
            self.status = "undecided"
        elif line.keyword not in ("claim", "refute"):
            self.status = "failed" if isinstance(finding, Exception) else "shown"
        else:
            self.status = "holds" if holds == (line.keyword == "claim") else "refuted"
        self.certificate: Certificate | None = None
        self.uncovered = self._checked(file) if self.status in ("holds", "refuted") else ()

    def _checked(self, file: File) -> tuple[str, ...]:
        """Write the certificate, and put it to the checker. Returns what that leaves uncovered."""
        from exact.language.certificates import certify, certify_failure

        comment = self.text + (f"  (at {self.where})" if self.where else "")
        try:
            if isinstance(self._finding, EvaluatedClaim):
                self.certificate = certify(self.keyword, comment, self._finding)
            elif isinstance(self._finding, Exception):
                self.certificate = certify_failure(comment, self._finding, file)
        except LimitError as limit:
            return (f"the whole line, since its certificate is past a limit: {limit}",)
        if self.certificate is None:
            return ("the whole line, which has no certificate",)
        result = checker.judge(self.certificate.to_dict(), worded=False, is_own=True)
        if result.status == "rejected":
            raise InternalError(f"the checker rejects the verdict that the search found: {result.message}")
        return (f"the whole line, since {result.message}",) if result.status == "unchecked" else result.uncovered

    @property
    def checked(self) -> bool:
        """Whether the line has a verdict, and the checker has accepted a whole proof of it."""
        return self.status in ("holds", "refuted") and not self.uncovered

    @cached_property
    def reason(self) -> str:
        """The values and witnesses that decide the line, or what it shows."""
        from exact.language.reasons import failure_reasons, reasons

        finding = self._finding
        if not isinstance(finding, EvaluatedClaim | Exception):
            return str(finding)
        return "\n".join(reasons(finding) if isinstance(finding, EvaluatedClaim) else failure_reasons(finding))

    def __getstate__(self) -> dict[str, object]:
        """The values of a term are known by the identity of its parts, so what rests on them is built first."""
        built = {"reason": self.reason, "certificate": self.certificate}
        return vars(self) | built | ({"_finding": None} if isinstance(self._finding, EvaluatedClaim) else {})

    def explain(self) -> str:
        r"""The proof of each answer that the line used, for a person to check by hand.

        >>> from exact import check_text
        >>> print(check_text("outcomes a, b\nassume P(a) >= 1/3\nclaim upper(b) = 1").claims[0].explain())
        upper(b):
        The upper prevision of f = {b} is 2/3 ...
        """
        finding = self._finding
        cause = finding.answer if isinstance(finding, FailedAssumptions) else None
        if isinstance(finding, InconsistentError):
            cause = finding.verdict
        answers = self.answers if cause is None else [("", cause)]
        return "\n\n".join(f"{text}:\n{answer.explain()}" if text else answer.explain() for text, answer in answers)

    def to_dict(self, *, with_reason: bool = True, with_explanation: bool = False) -> Record:
        """The result as ``exact check --json`` lists it.

        ``with_reason`` adds its ``reason``, and ``with_explanation`` what ``explain`` gives.

        >>> from exact import check_text
        >>> check_text("claim 1/2 + 1/3 = 2/5").claims[0].to_dict()["status"]
        'refuted'
        """
        answers = self.answers[:100]
        record = Record(
            file=self.file,
            line=self.line,
            keyword=self.keyword,
            label=self.label,
            text=self.text,
            where=self.where,
            status=self.status,
            about=self.about,
            reason=self.reason if with_reason else "",
            checked=self.checked,
            uncovered=list(self.uncovered),
            notes=list(self.notes),
            values=[{"text": source, "value": text(x)} for source, x in answers if isinstance(x, Value)],
            variables=list(self._variables),
        )
        if with_explanation:
            record["explanation"] = self.explain()
        return record

    @property
    def marked_status(self) -> str:
        """Internal. The status, with a remark if the checker has not covered all of it."""
        return f"{self.status}, not wholly checked" if self.uncovered else self.status

    def _typeset(self, proof: bool) -> str:
        from exact.language.paper import result

        return result(self.to_dict(with_explanation=proof))

    def _table(self) -> Table:
        return Table(f"{self.marked_status}: line {self.line}: {self.text}")


def needs_reason(keyword: str, status: str) -> bool:
    """Whether a short report gives the reason for a line. It does for all but a claim that holds."""
    return (keyword, status) != ("claim", "holds")


def overall(statuses: Iterable[str]) -> str:
    """The status of many lines. One that has failed counts as refuted."""
    found = set(statuses)
    if found & {"refuted", "failed"}:
        return "refuted"
    return "undecided" if "undecided" in found else "holds"

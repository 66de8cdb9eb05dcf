"""The certificate of a claim as it is written: its statement, over the certificates of the answers in it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from exact.core.answers import Answer, Bounds
from exact.core.certificates import Certificate, Json
from exact.errors import InconsistentError
from exact.language.errors import Unfounded
from exact.language.truths import Enclosure, Traced, Truth
from exact.language.values import is_number
from exact.numbers.rationals import text


class _Writer:
    """Writes a statement as a list of steps, each of which refers to earlier ones by position."""

    def __init__(self, answers: Sequence[tuple[str, Answer]]) -> None:
        self.sources = {id(answer): source for source, answer in answers}
        self.steps: list[Json] = []
        self.parts: list[Certificate] = []
        self._places: dict[int, int] = {}
        self._written: dict[int, tuple[int, Any]] = {}  # holds each value too, so that its id stays its own

    def part(self, answer: Answer) -> int | None:
        if answer.evidence.certificate is None:
            return None
        if id(answer) not in self._places:
            self._places[id(answer)] = len(self.parts)
            self.parts.append(answer.certificate)
        return self._places[id(answer)]

    def write(self, top: Any) -> None:
        waiting = [top]
        while waiting:
            value = waiting[-1]
            unwritten = [each for each in _operands(value) if id(each) not in self._written]
            if unwritten:
                waiting += reversed(unwritten)
            elif id(waiting.pop()) not in self._written:
                self.steps.append(self._step(value))
                self._written[id(value)] = len(self.steps) - 1, value

    def _step(self, value: Any) -> Json:
        if operands := _operands(value):
            return {"apply": value.operation, "to": [self._written[id(each)][0] for each in operands]}
        if isinstance(value, Answer):
            return self._answer(value, self.sources.get(id(value), ""))
        if not isinstance(value, Traced | Truth):
            return {"number": text(value)}
        if value.answer is not None:
            return self._answer(value.answer, value.text)
        if value.operation == "same":
            return self._same(value)
        if value.operation == "computed":
            return {"computed": value.holds if isinstance(value, Truth) else text(value), "text": value.text}
        return {"apply": value.operation, "to": []}

    def _answer(self, answer: Any, source: str) -> Json:
        """A step that reads the answer from its part. If the part states it in another form, it is not covered."""
        spellings: list[Any]
        if isinstance(answer, Bounds):
            spellings = [{"lower": text(answer.lower), "upper": text(answer.upper)}, list(map(text, answer))]
        else:
            spellings = [text(answer) if is_number(answer) else {"holds": True, "refuted": False}.get(answer.status)]
        part = None if spellings == [None] else self.part(answer)
        if part is not None and self.parts[part].answer in spellings:
            return {"part": part, "text": source}
        return {"computed": spellings[0], "text": source}

    def _same(self, truth: Any) -> Json:
        found, items = truth.operands
        source = truth.text or f"the comparison with {self.sources.get(id(found), 'a set')}"
        if isinstance(found, Answer) and (part := self.part(found)) is not None:
            stated, actual = self.parts[part].answer, list(map(_item, truth.operands[0]))
            if stated == actual and None not in (claimed := list(map(_item, items))):
                return {"part": part, "members": claimed, "text": self.sources.get(id(found), "")}
        return {"computed": truth.holds, "text": source}


def _item(item: Any) -> Any:
    if hasattr(item, "to_json"):
        return item.to_json()
    return text(item) if is_number(item) else item if isinstance(item, str) else None


def _operands(value: Any) -> Sequence[Any]:
    is_applied = isinstance(value, Traced | Truth | Enclosure) and value.operation not in ("answer", "computed", "same")
    return value.operands if is_applied else ()


def certify(
    keyword: str, source: str, where: str, finding: Any, answers: Sequence[tuple[str, Answer]], holds: bool
) -> Certificate | None:
    """The certificate of the status of a line. The ``finding`` is its ``Truth``, or the failure that it met."""
    problem: Json = {"keyword": keyword, "text": source + f"  (at {where})" * bool(where)}
    writer = _Writer(answers)
    if isinstance(finding, InconsistentError | Unfounded):
        cause = finding.verdict if isinstance(finding, InconsistentError) else finding.answer
        if not isinstance(cause, Answer) or writer.part(cause) is None:
            return None
        problem["kind"] = "claims.unfounded"
        if isinstance(finding, Unfounded) and finding.bound is not None:
            stated = writer.parts[0].problem["model"]["assessments"]
            problem["tight"] = [each.get("name") for each in stated].index(finding.bound.name)
    else:
        writer.write(finding)
        for _, answer in answers:  # also those that only entered a gamble or a bound
            writer.part(answer)
        problem |= {"kind": "claims.claim", "steps": writer.steps}
    problem["parts"] = [part.problem for part in writer.parts]
    return Certificate(problem, holds, [{"answer": part.answer, "proof": part.proof} for part in writer.parts])

"""The proofs on the pieces of a range, written for a person."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from exact.core.certificates import Json
from exact.core.parameters.questions import Question
from exact.core.tables import label, listed
from exact.numbers.rational_functions import Code
from exact.theorems.convexity import Segment
from exact.theorems.covers import Cover
from exact.theorems.findings import INCONSISTENT, OUTSIDE, UNDECIDED, Finding
from exact.theorems.problems import ParametricProblem
from exact.theorems.values import written

_MOST_PIECES = 40


def _pairs(entries: Json, name: Callable[[int], str]) -> str:
    shown = (f"{name(int(i))}: {code.source if isinstance(code, Code) else code}" for i, code in entries.items())
    return listed(shown, len(entries), 40)


def _stakes(model: Json, proof: Json) -> str:
    def assessment(place: int) -> str:
        return str(model["assessments"][place].get("name", f"assessment {place + 1}"))

    return f"stakes ({_pairs(proof['stakes'], assessment)})"


def _witnesses(question: Question, stated: Json, proof: Json) -> Iterator[str]:
    """The stakes and measures of a proof about assessments."""
    if "model" in stated and proof.get("stakes"):
        yield _stakes(stated["model"], proof)
    if "corners" in proof:
        yield "a measure that attains it at each vertex of the piece"
    spaces = [part.space for part in question.subject if hasattr(part, "space")]
    for layer in proof.get("layers", ()):
        yield f"masses ({_pairs(layer, lambda place: label(spaces[0].outcome(place)))})"


def found_lines(problem: ParametricProblem, finding: Finding) -> Iterator[str]:
    """What holds on one piece, with its witnesses."""
    proof = finding.proof
    if finding.outcome is INCONSISTENT:
        yield f"the assessments are inconsistent: {_stakes(proof['model'], proof)} never gain"
    elif finding.outcome is not UNDECIDED:
        answered = zip(
            problem.questions,
            map(problem.stated.question, range(len(problem.questions))),
            finding.parts,
            proof["proofs"],
        )
        for question, stated, value, part in answered:
            why = "; ".join(_witnesses(question, stated, part.proof() if isinstance(part, Segment) else part))
            yield f"{question.text} is {written(value)}" + (f", by {why}" if why else "")


def by_piece(cover: Cover) -> str:
    problem = cover.problem
    pieces = [(place, finding) for place, (_, finding) in enumerate(cover.pieces) if finding.outcome is not OUTSIDE]
    lines = [
        f"On each piece of the range, {problem.asked.text} has one formula. "
        "No stake, slack or mass changes its sign there, so one proof serves the whole piece."
    ]
    for place, finding in pieces[:_MOST_PIECES]:
        lines.append(f"For {cover.text(place)}: {written(finding.outcome)}.")
        lines += [f"  {line}" for line in found_lines(problem, finding)]
    if len(pieces) > _MOST_PIECES:
        lines.append(f"The certificate has {len(pieces) - _MOST_PIECES} more pieces.")
    return "\n".join(lines)

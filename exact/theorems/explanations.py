"""The proofs on the pieces of a range, written for a person."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from exact.checker.kernel.formulas import shown_model
from exact.core.certificates import Json
from exact.core.tables import listed
from exact.theorems.problems import INCONSISTENT, OUTSIDE, UNDECIDED, Finding, Problem
from exact.theorems.values import reduced, written

_MOST_PIECES = 40


def _witnesses(problem: Problem, model: Json, proof: Json) -> Iterator[str]:
    """The stakes and measures of one proof."""
    field, space = problem.field, shown_model(model).frame.space

    def pairs(entries: Json, name: Any) -> str:
        shown = (
            f"{name(int(place))}: {written(reduced(field, field.number(code)))}" for place, code in entries.items()
        )
        return listed(shown, len(entries), 40)

    def assessment(place: int) -> str:
        return str(model["assessments"][place].get("name", f"assessment {place + 1}"))

    if proof.get("stakes"):
        yield f"stakes ({pairs(proof['stakes'], assessment)})"
    for layer in proof.get("layers", ()):
        yield f"masses ({pairs(layer, space.label)})"


def found_lines(problem: Problem, finding: Finding) -> Iterator[str]:
    """What holds on one piece, with its witnesses."""
    problem.field.move_to(finding.probe.point)
    questions, proof = problem.asked.leaves, finding.proof
    if finding.outcome is INCONSISTENT:
        model = questions[proof[INCONSISTENT]].problem["other" if proof.get("other") else "model"]
        yield f"the assessments are inconsistent: {'; '.join(_witnesses(problem, model, proof))} never gain"
    elif finding.outcome is not UNDECIDED:
        for question, value, part in zip(questions, finding.parts, proof["proofs"]):
            why = "; ".join(_witnesses(problem, question.problem["model"], part)) if part else ""
            yield f"{question.text} is {written(reduced(problem.field, value))}" + f", by {why}" * bool(why)


def by_piece(cover: Any) -> str:
    problem = cover.problem
    pieces = [piece for piece in cover.pieces if piece.finding.outcome is not OUTSIDE]
    lines = [
        f"On each piece of the range, {problem.asked.text} has one formula. "
        "No stake, slack or mass changes its sign there, so one proof serves the whole piece."
    ]
    for where, finding in pieces[:_MOST_PIECES]:
        lines.append(f"For {cover.text(where)}: {written(reduced(problem.field, finding.outcome))}.")
        lines += [f"  {line}" for line in found_lines(problem, finding)]
    more = len(pieces) - _MOST_PIECES
    return "\n".join(lines + [f"The certificate has {more} more pieces."] * (more > 0))

"""A problem with parameters, and the proofs on its pieces, as certificates state them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

from exact import checker
from exact.core.certificates import Json
from exact.core.parameters.expressions import code_of
from exact.core.parameters.formulas import Symbolic
from exact.core.parameters.point_values import Chosen, Compound, Points
from exact.core.parameters.questions import Undecidable
from exact.core.parameters.ranges import Parameters
from exact.core.terms import Term
from exact.errors import InternalError
from exact.numbers.algebraic import real_json
from exact.numbers.rational_functions import Code, RationalFunction, from_monomials
from exact.numbers.rationals import text
from exact.theorems.convexity import Segment
from exact.theorems.findings import INCONSISTENT, UNDECIDED, Finding, PieceValue

if TYPE_CHECKING:
    from exact.checker.topics.theorems.obligations import Examiner


def stated_outcome(outcome: PieceValue) -> bool | str | list[bool] | list[list[str]] | Json:
    """An outcome as certificates state it."""
    if isinstance(outcome, Chosen):
        return list(outcome.kept)
    if isinstance(outcome, Compound):
        return outcome.to_json()
    if isinstance(outcome, Points):
        return [[str(text(mass)) for mass in masses] for masses in outcome.points]
    return outcome if isinstance(outcome, bool | str) else str(text(outcome))


class StatedQuestions:
    """The problem of a question is known once it has been answered at some point."""

    def __init__(self, asked: Symbolic, parameters: Parameters) -> None:
        self.asked, self.parameters = asked, parameters
        self._places = {leaf: place for place, leaf in enumerate(asked.leaves)}
        self._problems: dict[int, Json] = {}
        self._unanswered: list[Json] = [{"kind": "unanswered", "models": []} for _ in asked.leaves]
        self._plain: dict[int, tuple[object, Json]] = {}

    def note(self, place: int, problem: Json) -> None:
        """Take the problem that a question has at one point."""
        if self._problems.setdefault(place, problem) != problem:
            raise Undecidable(f"{self.asked.leaves[place].text} is not stated in one way all over the range")

    def question(self, place: int) -> Json:
        question: Json = self.plain(self._problems[place]) if place in self._problems else self._unanswered[place]
        return question

    @cached_property
    def _problem(self) -> Json:
        names, conditions = list(self.parameters.symbols), [str(each.code) for each in self.parameters.conditions]
        return {"parameters": names, "range": conditions, "questions": [], "formula": str(self.asked.code)}

    def _questions(self) -> list[Json]:
        return list(map(self.question, range(len(self.asked.leaves))))

    def problem(self, kind: str) -> Json:
        """Ask for the proofs first, since they may add to an unanswered question."""
        return {"kind": f"parameters.{kind}", **self._problem, "questions": self._questions()}

    def plain(self, part: object) -> Any:
        """A part of a problem as JSON, in which each formula names the questions by their positions here."""
        if isinstance(part, Code):
            return str(code_of(part.source, self._places) if isinstance(part.source, Term) else part)
        if isinstance(part, list):
            return list(map(self.plain, part))
        if not isinstance(part, dict):
            return part
        if id(part) not in self._plain:  # what questions share stays one object
            self._plain[id(part)] = part, {key: self.plain(value) for key, value in part.items()}
        return self._plain[id(part)][1]

    def piece(self, finding: Finding) -> Json:
        """The proof of a finding, as certificates state it."""
        piece = {key: self.plain(value) for key, value in finding.proof.items()}
        if finding.outcome is not INCONSISTENT:
            return piece
        question, model = self.question(piece[INCONSISTENT]), piece.pop("model")
        if question["kind"] == "unanswered" and model not in question["models"]:
            question["models"].append(model)
        if (path := next(_paths(question, model["assessments"]), None)) is None:  # as a row that is stated by bounds
            raise Undecidable(f"a model in it is inconsistent at {finding.point}. Narrow the range")
        return piece | {"at": path}

    def proofs(self, findings: Sequence[Finding]) -> Json:
        """The proofs on some pieces. That of a segment is stated once, in a lemma about its interval."""
        pieces = list(map(self.piece, findings))
        lemmas: dict[tuple[Fraction, Fraction], Json] = {}
        places: dict[tuple[Fraction, Fraction], int] = {}
        for piece in pieces:
            for place, part in enumerate(piece.get("proofs", ())):
                if isinstance(part, Segment):
                    ends = part.low, part.high
                    proved = lemmas.setdefault(ends, {"between": list(map(text, ends)), "proved": {}})["proved"]
                    if str(place) not in proved:
                        proved[str(place)] = {"answer": stated_outcome(part.value), "proof": part.proof()}
                    piece["answers"][place] = proved[str(place)]["answer"]
                    piece["proofs"][place] = {"lemma": places.setdefault(ends, len(places))}
        return {"pieces": pieces} | ({"lemmas": list(lemmas.values())} if lemmas else {})

    @cached_property
    def _examiner(self) -> Examiner:
        return checker.obligations(self._problem)

    def examined(self, finding: Finding) -> Finding:
        """A finding with the signs that the checker needs too."""
        try:
            piece, point = self.piece(finding), list(map(real_json, finding.point.values))
        except Undecidable as obstacle:
            return Finding(finding.point, UNDECIDED, obstacle=str(obstacle))
        self._problem["questions"] = self._questions()
        found = self._examiner.at(point, piece, stated_outcome(finding.outcome))
        if found.failure:
            return Finding(finding.point, UNDECIDED, obstacle=f"the proof cannot be certified: {found.failure}")
        if not found.agrees:
            raise InternalError(f"the search and the checker disagree on {self.asked.text} at {finding.point}")
        polynomials = ((from_monomials(finding.point.names, monomials), signs) for monomials, signs in found.signs)
        theirs = [(each, signs) for each, signs in polynomials if isinstance(each, RationalFunction)]
        return replace(finding, searched=finding, needed=[*finding.needed, *theirs])


def _paths(part: object, assessments: Json) -> Iterator[list[str | int]]:
    """The ways from a problem to a model in it that has these assessments."""
    if isinstance(part, dict) and part.get("assessments") == assessments:
        yield []
    elif isinstance(part, dict | list):
        for key, value in part.items() if isinstance(part, dict) else enumerate(part):
            yield from ([key, *path] for path in _paths(value, assessments))

"""A formula with its range, solved at one point together with the signs that say how far that solution reaches.

Those are the signs on which the search rested, and the signs on which the checker's reading of the proof rests.
Each finds its own, so a piece is too large only if both are wrong.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from exact import checker
from exact.core.certificates import Json
from exact.core.parameters.expressions import COMPARISONS, Workspace, code_of
from exact.core.parameters.formulas import Symbolic, joint_range
from exact.core.parameters.questions import Chosen, Question, Undecidable
from exact.core.parameters.ranges import Parameters, ParametersLike, declared
from exact.core.terms import Apply, Term
from exact.errors import InconsistentError, InputError, InternalError
from exact.numbers.algebraic import Real, real_json
from exact.numbers.rational_functions import (
    Code,
    Point,
    RationalFunction,
    Signs,
    from_monomials,
    ordered_at,
)
from exact.numbers.rationals import text

OUTSIDE, INCONSISTENT, UNDECIDED = "outside", "inconsistent", "undecided"


@dataclass(frozen=True)
class Finding:
    """The ``outcome`` at a point, and wherever each polynomial in ``needed`` has one of its signs.

    ``searched`` has those that the search itself needed. ``parts`` has the answer to each question, and then the two
    sides if the formula is a comparison.
    """

    point: Point
    outcome: Any
    proof: Json = field(default_factory=dict)
    parts: Sequence[Any] = ()
    searched: Sequence[tuple[RationalFunction, Signs]] = ()
    needed: Sequence[tuple[RationalFunction, Signs]] = ()
    obstacle: str = ""


def stated_outcome(outcome: Any) -> Any:
    """An outcome as certificates state it."""
    if isinstance(outcome, Chosen):
        return list(outcome.kept)
    return outcome if isinstance(outcome, bool | str) else str(text(outcome))


class Problem:
    """What is ``asked``, over the ``parameters`` that it holds and those that are tied to them."""

    def __init__(self, asked: Symbolic, parameters: ParametersLike | None) -> None:
        self.questions = [leaf for leaf in asked.leaves if isinstance(leaf, Question)]
        if len(self.questions) < len(asked.leaves):
            raise InputError("this is about every coherent model, so it has no single value. Ask it with always")
        self.ranges = joint_range([asked.parameters, declared(parameters) if parameters else None]) or Parameters({})
        self.asked, self.parameters = asked, self.ranges.around(asked.names)
        self.names = list(self.parameters.symbols)
        self._places = {leaf: place for place, leaf in enumerate(asked.leaves)}
        self._lasting: dict[Hashable, Any] = {}
        self._problems: dict[int, Json] = {}  # of each question that has been answered somewhere
        self._plain: dict[int, tuple[object, Any]] = {}
        self._stated: Json = {
            "parameters": self.names,
            "range": [str(condition.code) for condition in self.parameters.conditions],
            "questions": [{"kind": "unanswered", "models": []} for _ in self.questions],
            "formula": str(asked.code),
        }
        self._obligations = checker.obligations(self._stated)

    @property
    def stated_questions(self) -> list[Json]:
        questions: list[Json] = self._stated["questions"]
        return questions

    def stated(self, kind: str) -> Json:
        """As certificates state it."""
        return {"kind": f"parameters.{kind}", **self._stated, "questions": list(self.stated_questions)}

    @property
    def comparison(self) -> Apply | None:
        """The formula if it is a comparison, or the one that it denies."""
        term = self.asked.term.bare
        while isinstance(term, Apply) and term.operator == "not":
            term = term.parts[0].bare
        return term if isinstance(term, Apply) and term.operator in COMPARISONS else None

    def workspace(self, values: Sequence[Real]) -> Workspace:
        return Workspace(self.names, values, self._lasting)

    def is_inside(self, point: Workspace) -> bool:
        with ordered_at(point):
            return all(point.evaluate(condition.term) for condition in self.parameters.conditions)

    def searched_at(self, values: Sequence[Real]) -> Finding:
        """What the search alone finds at a point."""
        point = self.workspace(values)
        try:
            with ordered_at(point):
                finding = self._search(point)
        except Undecidable as obstacle:
            return Finding(point, UNDECIDED, obstacle=str(obstacle))
        except InputError as error:
            raise type(error)(f"{error} at {point}" if self.names else str(error)) from None
        return replace(finding, searched=point.needed())

    def solved_at(self, values: Sequence[Real]) -> Finding:
        """What the search finds at a point, with the signs that the checker needs too."""
        return self._checked(self.searched_at(values))

    def _search(self, point: Workspace) -> Finding:
        if not self.is_inside(point):
            return Finding(point, OUTSIDE)
        proof: Json = {"answers": [], "proofs": []}
        for place, question in enumerate(self.questions):
            try:
                point.answers[question], certificate = question.solve()
            except InconsistentError as error:
                loss = error.verdict.certificate
                proof = proof if question.earlier else {}  # a formula in the model may hold those answers
                proof |= {INCONSISTENT: place, "model": loss.problem["model"], "stakes": loss.proof["stakes"]}
                return Finding(point, INCONSISTENT, proof)
            self._state(place, certificate.problem)
            proof["answers"].append(certificate.answer)
            proof["proofs"].append(certificate.proof)
        outcome = point.evaluate(self.asked.term)
        sides = map(point.evaluate, self.comparison.parts) if self.comparison else ()
        return Finding(point, outcome, proof, [*point.answers.values(), *sides])

    def _state(self, place: int, problem: Json) -> None:
        if place not in self._problems:
            self._problems[place] = problem
            self.stated_questions[place] = self.plain(problem)
        elif problem != self._problems[place]:
            raise Undecidable(f"{self.questions[place].text} is not stated in one way all over the range")

    def plain(self, part: Any) -> Any:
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
        question, model = self.stated_questions[piece[INCONSISTENT]], piece.pop("model")
        if question["kind"] == "unanswered" and model not in question["models"]:
            question["models"].append(model)
        return piece | {"at": next(_paths(question, model["assessments"]))}

    def _checked(self, finding: Finding) -> Finding:
        if finding.outcome is UNDECIDED:
            return finding
        point = list(map(real_json, finding.point.values))
        found = self._obligations.at(point, self.piece(finding), stated_outcome(finding.outcome))
        if found.failure:
            return Finding(finding.point, UNDECIDED, obstacle=f"the proof cannot be certified: {found.failure}")
        if not found.agrees:
            raise InternalError(f"the search and the checker disagree on {self.asked.text} at {finding.point}")
        theirs: list[Any] = [(from_monomials(self.names, monomials), signs) for monomials, signs in found.signs]
        return replace(finding, needed=[*finding.searched, *theirs])

    def carried_to(self, values: Sequence[Real], neighbour: Finding) -> Finding | None:
        """The finding of a neighbouring piece, if it holds at a point once the stakes that vanish there are dropped."""
        point = self.workspace(values)
        if any(point.sign(polynomial.top) not in signs for polynomial, signs in neighbour.searched):
            return None
        found = self._checked(replace(neighbour, point=point, proof=_pruned(neighbour.proof, point)))
        return None if found.outcome is UNDECIDED else found


def _paths(part: Any, assessments: Json) -> Iterator[list[str | int]]:
    """The ways from a problem to a model in it that has these assessments."""
    if isinstance(part, dict) and part.get("assessments") == assessments:
        yield []
    elif isinstance(part, dict | list):
        for key, value in part.items() if isinstance(part, dict) else enumerate(part):
            yield from ([key, *path] for path in _paths(value, assessments))


def _pruned(part: Any, point: Point) -> Any:
    """A proof without the entries of its sparse vectors that are zero at the point."""
    if isinstance(part, list):
        return [_pruned(item, point) for item in part]
    if not isinstance(part, dict) or "assessments" in part:
        return part

    def vanishes(code: object) -> bool:
        return isinstance(code, Code) and isinstance(code.source, RationalFunction) and not point.sign(code.source.top)

    return {key: _pruned(value, point) for key, value in part.items() if not (key.isdigit() and vanishes(value))}

"""A formula with its range, solved at one point together with the signs that say how far that solution reaches.

Those are the signs on which the search rested, and the signs on which the checker's reading of the proof rests.
Each finds its own, so a piece is too large only if both are wrong.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from exact import checker
from exact.core.certificates import Json
from exact.core.parameters.expressions import COMPARISONS, Leaf, Workspace, code_of, shared
from exact.core.parameters.formulas import Formula, Symbolic, joint_range
from exact.core.parameters.questions import Chosen, Question, Undecidable
from exact.core.parameters.ranges import Parameters, ParametersLike, declared
from exact.core.terms import Apply, Term
from exact.errors import InconsistentError, InputError, InternalError
from exact.numbers.algebraic import Real, real_json
from exact.numbers.intervals import Interval
from exact.numbers.rational_functions import (
    Code,
    Point,
    RationalFunction,
    Signs,
    from_monomials,
    ordered_at,
)
from exact.numbers.rationals import text
from exact.solver.positivity import Condition
from exact.solver.semialgebraic import Polyhedra
from exact.theorems.convexity import Segment, convex_prevision, is_unconditional, segments

OUTSIDE, INCONSISTENT, UNDECIDED = "outside", "inconsistent", "undecided"
_SIDES = {">=": [1], ">": [1], "<=": [-1], "<": [-1], "=": [1, -1]}


@dataclass(frozen=True)
class Finding:
    """The ``outcome`` at a point, and wherever each polynomial in ``needed`` has one of its signs.

    ``searched`` is the finding as it was before the checker added its signs. ``parts`` has the answer to each
    question, and then the two sides if the formula is a comparison.
    """

    point: Point
    outcome: Any
    proof: Json = field(default_factory=dict)
    parts: Sequence[Any] = ()
    searched: Finding | None = None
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
        self.ranges = self.ranges.relaxed  # a value at a point between whole numbers is for the caller to pass over
        self.asked, self.parameters = asked, self.ranges.around(asked.names)
        self.names = list(self.parameters.symbols)
        self._places = {leaf: place for place, leaf in enumerate(asked.leaves)}
        self.lasting: dict[Hashable, Any] = {}
        self._problems: dict[int, Json] = {}  # of each question that has been answered somewhere
        self._plain: dict[int, tuple[object, Any]] = {}
        self._unanswered: list[Json] = [{"kind": "unanswered", "models": []} for _ in self.questions]
        self._findings: dict[tuple[Real, ...], Finding] = {}
        # Arithmetic and a single linear program need no help, so for them the checker waits until a certificate
        # is asked for. The code of other questions was not written with parameters in mind.
        self.is_certifying = not all(map(is_unconditional, self.questions))

    @property
    def needs_checker(self) -> bool:
        """Whether the checker may ask for other signs than the search. On a line it finds those of arithmetic."""
        return len(self.names) != 1 or bool(self.questions and not self.segments)

    def stated_question(self, place: int) -> Json:
        question: Json = self.plain(self._problems[place]) if place in self._problems else self._unanswered[place]
        return question

    @cached_property
    def _stated(self) -> Json:
        conditions = [str(condition.code) for condition in self.parameters.conditions]
        return {"parameters": self.names, "range": conditions, "questions": [], "formula": str(self.asked.code)}

    @cached_property
    def _obligations(self) -> Any:
        return checker.obligations(self._stated)

    def stated(self, kind: str) -> Json:
        """As certificates state it."""
        return {"kind": f"parameters.{kind}", **self._stated, "questions": self._stated_questions()}

    def _stated_questions(self) -> list[Json]:
        return list(map(self.stated_question, range(len(self.questions))))

    def polynomial_range(self) -> Iterator[Condition]:
        """The first conditions of the range, as far as each is an inequality or an equation between polynomials."""
        for condition in self.parameters.conditions:
            term, point = condition.term.bare, self.workspace([Fraction(0)] * len(self.names))
            if not isinstance(term, Apply) or term.operator not in _SIDES:
                return
            if any(Formula(part).may_be_undefined for part in term.parts):
                return
            with ordered_at(point):
                gap = point.evaluate(term.parts[0]) - point.evaluate(term.parts[1])
            if point.needed() or not isinstance(gap, RationalFunction):
                return
            yield from (Condition.of(side * gap.top, "=" not in term.operator) for side in _SIDES[term.operator])

    @property
    def comparison(self) -> Apply | None:
        """The formula if it is a comparison, or the one that it denies."""
        term = self.asked.term.bare
        while isinstance(term, Apply) and term.operator == "not":
            term = term.parts[0].bare
        return term if isinstance(term, Apply) and term.operator in COMPARISONS else None

    def workspace(self, values: Sequence[Real]) -> Workspace:
        return Workspace(self.names, values, self.lasting)

    def is_inside(self, point: Workspace) -> bool:
        with ordered_at(point):
            return all(point.evaluate(condition.term) for condition in self.parameters.conditions)

    def searched_at(self, values: Sequence[Real]) -> Finding:
        """What the search alone finds at a point."""
        if (key := tuple(values)) not in self._findings:
            self._findings[key] = self._searched_at(key)
        return self._findings[key]

    def _searched_at(self, values: Sequence[Real]) -> Finding:
        point = self.workspace(values)
        try:
            with ordered_at(point):
                finding = self._search(point)
        except Undecidable as obstacle:
            return Finding(point, UNDECIDED, obstacle=str(obstacle))
        except InputError as error:
            raise type(error)(f"{error} at {point}" if self.names else str(error)) from None
        return replace(finding, needed=point.needed())

    def solved_at(self, values: Sequence[Real]) -> Finding:
        """What the search finds at a point, with the signs that the checker needs too."""
        return self.checked(self.searched_at(values))

    def _search(self, point: Workspace) -> Finding:
        if not self.is_inside(point):
            return Finding(point, OUTSIDE)
        proof: Json = {"answers": [], "proofs": []}
        for place, question in enumerate(self.questions):
            if segment := self._segment_at(place, point):
                point.answers[question] = segment.value
                proof["answers"].append(segment.value)
                proof["proofs"].append(segment)
                continue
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
        outcome = point.evaluate(self._term)
        sides = map(point.evaluate, self.comparison.parts) if self.comparison else ()
        return Finding(point, outcome, proof, [*point.answers.values(), *sides])

    @cached_property
    def interval(self) -> Interval[Fraction]:
        """One that holds the range of the only parameter."""
        return Polyhedra(self.names).interval(list(self.polynomial_range()))

    @cached_property
    def segments(self) -> list[list[Segment]]:
        """With one parameter and only convex questions, each is solved all over the range by itself, at once."""
        if len(self.names) != 1 or not self.questions:
            return []
        ends = self.interval
        if ends.low is None or ends.high is None or ends.low >= ends.high:
            return []
        try:
            with ordered_at(point := self.workspace([ends.low])):
                previsions = list(filter(None, (convex_prevision(question, point) for question in self.questions)))
        except InputError:  # which is raised again if it happens in the range
            return []
        if point.needed() or len(previsions) < len(self.questions):
            return []
        self._problems = {place: prevision.problem for place, prevision in enumerate(previsions)}
        found = [segments(prevision, ends.low, ends.high) for prevision in previsions]
        return found if all(found) else []

    def _segment_at(self, place: int, point: Workspace) -> Segment | None:
        for segment in self.segments[place] if self.segments else ():
            [value] = point.values
            if segment.low <= value <= segment.high:
                point.confine(segment.low, segment.high)
                return segment
        return None

    @cached_property
    def _term(self) -> Term:
        """The formula, in which questions with the same segments are one, and each repeated part is there once."""
        if len(self.segments) < 2:
            return self.asked.term
        lines = (tuple((each.low, each.high, str(each.value)) for each in own) for own in self.segments)
        first: dict[object, Leaf] = {}
        return shared(self.asked.term, {q: first.setdefault(line, q) for q, line in zip(self.questions, lines)})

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

    def _state(self, place: int, problem: Json) -> None:
        if self._problems.setdefault(place, problem) != problem:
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
        question, model = self.stated_question(piece[INCONSISTENT]), piece.pop("model")
        if question["kind"] == "unanswered" and model not in question["models"]:
            question["models"].append(model)
        return piece | {"at": next(_paths(question, model["assessments"]))}

    def checked(self, finding: Finding) -> Finding:
        """A finding with the signs that the checker needs too, if the problem is being certified."""
        if finding.outcome is UNDECIDED or not (self.is_certifying and self.needs_checker):
            return finding
        point = list(map(real_json, finding.point.values))
        piece = self.piece(finding)
        self._stated["questions"] = self._stated_questions()
        found = self._obligations.at(point, piece, stated_outcome(finding.outcome))
        if found.failure:
            return Finding(finding.point, UNDECIDED, obstacle=f"the proof cannot be certified: {found.failure}")
        if not found.agrees:
            raise InternalError(f"the search and the checker disagree on {self.asked.text} at {finding.point}")
        theirs: list[Any] = [(from_monomials(self.names, monomials), signs) for monomials, signs in found.signs]
        return replace(finding, searched=finding, needed=[*finding.needed, *theirs])

    def carried_to(self, values: Sequence[Real], neighbour: Finding) -> Finding | None:
        """The finding of a neighbouring piece, if it holds at a point once the stakes that vanish there are dropped."""
        point = self.workspace(values)
        neighbour = neighbour.searched or neighbour
        if any(point.sign(polynomial.top) not in signs for polynomial, signs in neighbour.needed):
            return None
        found = self.checked(replace(neighbour, point=point, proof=_pruned(neighbour.proof, point)))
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

"""A formula with its range, solved at one point together with the signs that say how far that solution reaches.

Those are the signs on which the search rested, and the signs on which the checker's reading of the proof rests.
Each finds its own, so a piece is too large only if both are wrong.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from exact.core.certificates import Json
from exact.core.parameters.expressions import COMPARISONS, Leaf, Memory, Workspace, shared
from exact.core.parameters.formulas import Formula, Symbolic, joint_range
from exact.core.parameters.questions import Question, Undecidable
from exact.core.parameters.ranges import Parameters, ParametersLike, declared
from exact.core.terms import Apply, Term
from exact.errors import InconsistentError, InputError
from exact.numbers.algebraic import Real
from exact.numbers.intervals import Interval
from exact.numbers.rational_functions import Code, Point, RationalFunction, ordered_at
from exact.solver.positivity import Condition
from exact.solver.semialgebraic import Polyhedra
from exact.theorems.convexity import Segment, convex_prevision, is_unconditional, segments
from exact.theorems.findings import INCONSISTENT, OUTSIDE, UNDECIDED, Finding
from exact.theorems.stating import StatedQuestions

_SIDES = {">=": [1], ">": [1], "<=": [-1], "<": [-1], "=": [1, -1]}


class ParametricProblem:
    """What is ``asked``, over the ``parameters`` that it holds and those that are tied to them."""

    def __init__(self, asked: Symbolic, parameters: ParametersLike | None) -> None:
        self.questions = [leaf for leaf in asked.leaves if isinstance(leaf, Question)]
        if len(self.questions) < len(asked.leaves):
            raise InputError("this is about every coherent model, so it has no single value. Ask it with always")
        self.ranges = joint_range([asked.parameters, declared(parameters) if parameters else None]) or Parameters({})
        self.ranges = self.ranges.relaxed  # a value at a point between whole numbers is for the caller to pass over
        self.asked, self.parameters = asked, self.ranges.around(asked.names)
        self.names = list(self.parameters.symbols)
        self.stated = StatedQuestions(asked, self.parameters)
        self.lasting = Memory()
        self._findings: dict[tuple[Real, ...], Finding] = {}
        # Arithmetic and a single linear program need no help, so for them the checker waits until a certificate
        # is asked for. The code of other questions was not written with parameters in mind.
        self.is_certifying = not all(map(is_unconditional, self.questions))

    @property
    def needs_checker(self) -> bool:
        """Whether the checker may ask for other signs than the search. On a line it finds those of arithmetic."""
        return len(self.names) != 1 or bool(self.questions and not self.segments)

    def polynomial_range(self) -> Iterator[Condition]:
        """The first conditions of the range, as far as each is an inequality or an equation between polynomials."""
        for condition in self.parameters.conditions:
            term, point = condition.term.bare, self.workspace([Fraction(0)] * len(self.names))
            if not isinstance(term, Apply) or term.operator not in _SIDES:
                return
            if any(Formula(part).may_be_undefined for part in term.parts):
                return
            with ordered_at(point):
                gap = point.number(term.parts[0]) - point.number(term.parts[1])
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
                proof |= {"length": loss.proof["length"]} if "length" in loss.proof else {}  # of an endless sequence
                return Finding(point, INCONSISTENT, proof)
            self.stated.note(place, certificate.problem)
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
        for place, prevision in enumerate(previsions):
            self.stated.note(place, prevision.problem)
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

    def checked(self, finding: Finding) -> Finding:
        """A finding with the signs that the checker needs too, if the problem is being certified."""
        if finding.outcome is UNDECIDED or not (self.is_certifying and self.needs_checker):
            return finding
        return self.stated.examined(finding)

    def carried_to(self, values: Sequence[Real], neighbour: Finding) -> Finding | None:
        """The finding of a neighbouring piece, if it holds at a point once the stakes that vanish there are dropped."""
        point = self.workspace(values)
        neighbour = neighbour.searched or neighbour
        if any(point.sign(polynomial.top) not in signs for polynomial, signs in neighbour.needed):
            return None
        found = self.checked(replace(neighbour, point=point, proof=_pruned(neighbour.proof, point)))
        return None if found.outcome is UNDECIDED else found


def _pruned(part: object, point: Point) -> Any:
    """A proof without the entries of its sparse vectors that are zero at the point."""
    if isinstance(part, list):
        return [_pruned(item, point) for item in part]
    if not isinstance(part, dict) or "assessments" in part:
        return part

    def vanishes(code: object) -> bool:
        return isinstance(code, Code) and isinstance(code.source, RationalFunction) and not point.sign(code.source.top)

    return {key: _pruned(value, point) for key, value in part.items() if not (key.isdigit() and vanishes(value))}

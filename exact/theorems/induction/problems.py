"""A statement with its range, as a goal for the search and as the problem of a certificate."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction

from exact.core.certificates import Certificate
from exact.core.parameters.expressions import parameter
from exact.core.parameters.formulas import Statement
from exact.core.parameters.ranges import Parameters
from exact.core.parameters.whole import applied, related
from exact.core.terms import Symbol, Term, number, substituted
from exact.numbers.rationals import text
from exact.theorems.induction.goals import Goal, Proof
from exact.theorems.induction.values import WorkLedger
from exact.theorems.induction.writing import Writer

Point = Mapping[Symbol, Fraction]


class WholeProblem:
    """The ``claim``, over the ``whole`` and the ``real`` parameters. ``conditions`` leave out each first value."""

    def __init__(self, claim: Statement, parameters: Parameters) -> None:
        self.claim, self.parameters = claim.term, parameters
        self.whole = {parameter(name): first.term for name, first in parameters.whole.items()}
        self.real = [parameter(name) for name in parameters.symbols if name not in parameters.whole]
        self.firsts = [related(">=", name, first) for name, first in self.whole.items()]
        self.conditions = [each.term for each in parameters.conditions if each.term not in self.firsts]

    def goal(self, claim: Term) -> Goal:
        """That something is true all over the range, with each whole parameter moved to start at 0."""
        names = frozenset(self.parameters.symbols)
        goal = Goal(frozenset(self.parameters.whole), related("and", *self.conditions), claim, taken=names)
        for name, first in reversed(self.whole.items()):
            goal = goal.at(name, applied("+", first, name))
        return goal

    def goal_at(self, claim: Term, point: Point) -> Goal:
        """That a point is in the range, and that something is true there."""
        statement = related("and", *self.firsts, *self.conditions, claim)
        return Goal(frozenset(), related("and"), substituted(statement, {x: number(point[x]) for x in point}))

    def certificate(
        self, every: bool, holds: bool, proof: Proof, point: Point | None, ledger: WorkLedger
    ) -> Certificate:
        writer = Writer()
        problem = {
            "kind": f"induction.{'every' if every else 'some'}",
            "whole": [[name.name, writer.term(first)] for name, first in self.whole.items()],
            "real": [name.name for name in self.real],
            "range": list(map(writer.term, self.conditions)),
            "statement": writer.term(self.claim),
        }
        written: dict[str, object] = {"goal": writer.proof(proof)}
        asked = [ledger.asked.get(question, set()) for question in writer.questions]
        problem["questions"] = [
            question.stated(writer.term, list(filter(None, points)))
            for question, points in zip(writer.questions, asked)
        ]
        written["questions"] = [
            question.proof(sorted(filter(None, points)), in_general=None in points)
            for question, points in zip(writer.questions, asked)
        ]
        if point is not None:
            written["point"] = [text(point[name]) for name in (*self.whole, *self.real)]
        return Certificate(problem, holds, written)

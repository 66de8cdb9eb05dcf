"""A formula with its range: solved at one point, then checked there to see how far the proof reaches."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from exact.checker.kernel.formulas import fold, operate
from exact.checker.kernel.rational_functions import Undefined
from exact.checker.reading import Rejected
from exact.checker.topics.theorems import parameters as checker
from exact.core.certificates import Json
from exact.errors import InputError, LimitError
from exact.numbers.algebraic import Real
from exact.theorems.formulas import Formula, Symbolic, joint_range, total
from exact.theorems.points import Probe, Undecidable, Workspace
from exact.theorems.questions import Inconsistent
from exact.theorems.ranges import Parameters, declared

OUTSIDE, INCONSISTENT, UNDECIDED = checker.OUTSIDE, checker.INCONSISTENT, "undecided"


@dataclass(frozen=True)
class Finding:
    """The ``outcome`` at the probe's point and wherever the signs that it needed are the same.

    ``parts`` has the answer to each question, and then the two sides if the formula is a comparison.
    """

    probe: Probe
    proof: Json
    outcome: Any
    parts: Sequence[Any] = ()
    obstacle: str = ""


def refusal(failure: Rejected, place: str) -> InputError:
    """The error for a formula that has no value at some place, or that is past one of the checker's limits."""
    if isinstance(failure, Undefined):
        return InputError(f"{failure} at {place}" if place else str(failure))
    return LimitError(f"this cannot be certified: {failure}")


@lru_cache(maxsize=64)
def _require_values(parameters: Parameters) -> None:
    """Raise if the range is empty. A claim that does not use these parameters would not notice."""
    Problem(total(parameters[name] for name in parameters.symbols), None).cover()


class Problem:
    def __init__(self, asked: Symbolic, parameters: Any) -> None:
        if any(not leaf.is_solvable for leaf in asked.leaves):
            raise InputError("this is about every coherent model, so it has no single value. Ask it with always")
        ranges = joint_range([asked.parameters, declared(parameters) if parameters else None]) or Parameters({})
        self.asked, self.parameters = asked, ranges.around(asked.names)
        for group in ranges.tied if self.parameters.symbols.keys() != ranges.symbols.keys() else ():
            if group.symbols.keys().isdisjoint(self.parameters.symbols):
                _require_values(group)
        self.field = Workspace(list(self.parameters.symbols))
        self.counts = [code for question in asked.leaves for code in question.problem.get("counts", ())]
        self.stated: Json = {
            "parameters": list(self.field.names),
            "range": [condition.code for condition in self.parameters.conditions],
            "questions": [question.problem for question in asked.leaves],
            "formula": asked.code,
        }

    def solved_at(self, point: Sequence[Real]) -> Finding:
        probe = self.field.move_to(point)
        try:
            return self._checked(self._proof())
        except Undecidable as obstacle:
            return Finding(probe, {}, UNDECIDED, obstacle=str(obstacle))
        except Rejected as failure:
            raise refusal(failure, str(probe)) from None

    def _proof(self) -> Json:
        if not checker.inside(self.field, self.stated):
            return {}
        proof: Json = {"answers": [], "proofs": []}
        for place, question in enumerate(self.asked.leaves):
            try:
                answer, part = question.solve(self.field)
            except Inconsistent as loss:
                return {INCONSISTENT: place, **loss.proof}
            proof["answers"].append(answer)
            proof["proofs"].append(part)
        return proof

    def _checked(self, proof: Json) -> Finding:
        field = self.field
        field.cell.needed = {}
        outcome = checker.outcome(field, self.stated, proof)
        if isinstance(outcome, str):
            return Finding(field.cell, proof, outcome)
        answers = [answer if isinstance(answer, bool) else field.number(answer) for answer in proof["answers"]]
        return Finding(field.cell, proof, outcome, answers + self._sides(answers))

    @property
    def is_comparison(self) -> bool:
        """Whether the formula is a comparison, or the negation of one."""
        return self.asked.code.rstrip(" !").rpartition(" ")[2] in ("<", "<=", "=", "!=", ">=", ">")

    def _sides(self, answers: list[Any]) -> list[Any]:
        sides: list[Any] = []

        def apply(token: str, *arguments: Any) -> Any:
            sides[:] = sides if token == "!" else arguments
            return operate(token, *arguments)

        if self.is_comparison:
            fold(self.asked.code, lambda token: self.field.value(token, answers), apply)
        return sides

    def carried_to(self, point: Sequence[Real], proof: Json) -> Finding | None:
        """The proof of a neighbouring piece, if it holds at the point once the stakes that vanish there are dropped."""
        self.field.move_to(point)
        try:
            return self._checked(self._pruned(proof))
        except (Rejected, LookupError):
            return None

    def _pruned(self, part: Any) -> Any:
        if isinstance(part, list):
            return list(map(self._pruned, part))
        if not isinstance(part, dict):
            return part
        return {
            key: self._pruned(value)
            for key, value in part.items()
            if not (key.isdigit() and isinstance(value, str) and self.field.number(value) == 0)
        }

    def cover(self) -> Any:
        """The range cut into pieces, each with its finding."""
        from exact.theorems.intervals import Line
        from exact.theorems.regions import Regions

        cover = (Line if len(self.field.names) == 1 else Regions)(self)
        if all(piece.finding.outcome is OUTSIDE for piece in cover.pieces) and not cover.obstacle:
            raise InputError(f"the range is empty: there is no {self.parameters}")
        return cover


def require_defined(value: Formula, parameters: Parameters) -> None:
    """Raise, with the value at which it happens, if the formula divides by zero in the range."""
    if value.names:
        Problem(value, parameters).cover()

"""Previsions in a data model, as functions of the steps that they are about."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from exact.core.answers import Value
from exact.core.certificates import Json
from exact.core.gambles import Gamble
from exact.core.parameters.formulas import Formula, formula
from exact.core.parameters.whole import SizedQuestion


class OverSteps(SizedQuestion):
    """In a model that offers the same measures at each step, from the prevision of the gamble on the ``first`` ones.

    The ``shape`` is ``"moved"``, whose argument is a step, or ``"sum"`` or ``"product"``, with the first and last.
    """

    def __init__(self, side: str, shape: str, gamble: Gamble, first: Value) -> None:
        self.side, self.shape, self.gamble, self.first = side, shape, gamble, first

    def words(self, arguments: Sequence[str]) -> str:
        if self.shape == "moved":
            return f"{self.side}({self.gamble}, from step {arguments[0]} on)"
        return f"{self.side}({self.shape} of {self.gamble} over the steps {arguments[0]} to {arguments[1]})"

    def counts(self, arguments: Sequence[Formula]) -> list[Formula]:
        return [arguments[0] - 1, *(last - arguments[0] + 1 for last in arguments[1:])]

    def closed_form(self, arguments: Sequence[Formula]) -> Formula:
        first = formula(Fraction(self.first))
        if self.shape == "moved":
            return first
        steps = arguments[1] - arguments[0] + 1
        return first * steps if self.shape == "sum" else first**steps

    def to_json(self) -> Json:
        first = {key: value for key, value in self.first.certificate.problem.items() if key != "kind"}
        return {"kind": "steps", "shape": self.shape, "first": first}

    def proof(self, points: Sequence[Sequence[Fraction]], *, in_general: bool) -> Json:
        return {"answer": self.first.certificate.answer, "proof": self.first.certificate.proof}

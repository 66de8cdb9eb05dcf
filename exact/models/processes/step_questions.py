"""Previsions in a data model, as functions of the steps that they are about."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from operator import mul

from exact.core.answers import Value
from exact.core.certificates import Json
from exact.core.gambles import Gamble
from exact.core.measures import Measure
from exact.core.parameters.formulas import Formula, FormulaLike, conjunction, formula, maximum, minimum, total
from exact.core.parameters.whole import SizedQuestion, either
from exact.core.terms import Apply, Sort, Term, fold, number
from exact.numbers.rationals import text


class _AlikeSteps(SizedQuestion):
    """In a model that offers the same measures at each step, a prevision follows from that at the first steps.

    The ``shape`` is ``"moved"``, whose argument is a step, or ``"sum"`` or ``"product"``, with the first and last.
    """

    def __init__(self, side: str, shape: str, gamble: Gamble) -> None:
        self.side, self.shape, self.gamble = side, shape, gamble

    def words(self, arguments: Sequence[str]) -> str:
        if self.shape == "moved":
            return f"{self.side}({self.gamble}, from step {arguments[0]} on)"
        return f"{self.side}({self.shape} of {self.gamble} over the steps {arguments[0]} to {arguments[1]})"

    def counts(self, arguments: Sequence[Formula]) -> list[Formula]:
        return [arguments[0] - 1] + ([] if self.shape == "moved" else [arguments[1] - arguments[0] + 1])

    def _at_first(self, arguments: Sequence[Formula]) -> Formula:
        raise NotImplementedError

    def closed_form(self, arguments: Sequence[Formula]) -> Formula:
        first = self._at_first(arguments)
        if self.shape == "moved":
            return first
        steps = arguments[1] - arguments[0] + 1
        return first * steps if self.shape == "sum" else Formula(Apply("^", [first.term, steps.term], Sort.NUMBER))


def _bare(node: Term, parts: list[Term]) -> Term:
    return parts[0] if isinstance(node, Apply) and node.operator == "provided" else node.with_parts(parts)


class OverListedMeasures(_AlikeSteps):
    """For a gamble on one step. The masses of the measures hold parameters, so they are further arguments."""

    def __init__(self, side: str, shape: str, gamble: Gamble, measures: Sequence[Measure]) -> None:
        super().__init__(side, shape, gamble)
        self._space, self._payoffs = measures[0].space, list(gamble.vector)
        masses = (formula(mass) for measure in measures for mass in measure)
        self._masses = [Formula(fold(mass.term, _bare), mass.parameters) for mass in masses]

    def __call__(self, *arguments: FormulaLike) -> Formula:
        return super().__call__(*arguments, *self._masses)

    def _at_first(self, arguments: Sequence[Formula]) -> Formula:
        masses, size = arguments[-len(self._masses) :], len(self._payoffs)
        measures = [masses[start : start + size] for start in range(0, len(masses), size)]
        expectations = (total(map(mul, measure, self._payoffs)) for measure in measures)
        are_measures = conjunction([*(mass >= 0 for mass in masses), *(total(each) == 1 for each in measures)])
        undefined = Formula(Apply("/", [number(1), number(0)], Sort.NUMBER))
        return either(are_measures, (minimum if self.side == "lower" else maximum)(*expectations), undefined)

    def to_json(self) -> Json:
        stated = {"kind": "listed", "shape": self.shape, "side": self.side, "space": self._space.to_json()}
        return stated | {"gamble": list(map(text, self._payoffs))}


class OverSteps(_AlikeSteps):
    """``first`` is the prevision of the gamble on the first steps."""

    def __init__(self, side: str, shape: str, gamble: Gamble, first: Value) -> None:
        super().__init__(side, shape, gamble)
        self.first = first

    def _at_first(self, arguments: Sequence[Formula]) -> Formula:
        return formula(Fraction(self.first))

    def to_json(self) -> Json:
        first = {key: value for key, value in self.first.certificate.problem.items() if key != "kind"}
        return {"kind": "steps", "shape": self.shape, "first": first}

    def proof(self, points: Sequence[Sequence[Fraction]], *, in_general: bool) -> Json:
        return {"answer": self.first.certificate.answer, "proof": self.first.certificate.proof}

"""The prevision of a gamble at a step of a chain, as a function of that step."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from exact.core.certificates import Json
from exact.core.gambles import Gamble
from exact.core.parameters.formulas import Formula, formula_of, total
from exact.core.parameters.whole import SizedQuestion, bound_name, recursive
from exact.models.chains.recurrences import Recurrence, RecurrenceForm
from exact.numbers.rationals import whole


def step_formula(found: Recurrence | RecurrenceForm, n: Formula) -> Formula:
    """The value at a step from the start of the recurrence on."""
    if found.closed_form is not None:
        return total(Formula(part.term(n.term), n.parameters) for part in found.closed_form)
    names = [bound_name("k"), *(bound_name(f"u{place}") for place in range(len(found.factors)))]
    rule = total(formula_of(factor) * name for factor, name in zip(found.factors, names[1:]))
    return recursive(names, list(map(formula_of, found.values[found.start - 1 :])), rule, n - found.start)


class AtStep(SizedQuestion):
    """Its argument is the step. Before the recurrence starts, the values are listed."""

    def __init__(self, side: str, gamble: Gamble, recurrence: Recurrence) -> None:
        self.side, self.gamble, self.recurrence = side, gamble, recurrence

    def words(self, arguments: Sequence[str]) -> str:
        return f"{self.side}({self.gamble}, from step {arguments[0]} on)"

    def at(self, arguments: Sequence[Fraction]) -> Fraction | None:
        step = whole(arguments[0], "the step", least=1)
        return self.recurrence.values[step - 1] if step < self.recurrence.start else None

    def counts(self, arguments: Sequence[Formula]) -> list[Formula]:
        return [arguments[0] - self.recurrence.start]

    def closed_form(self, arguments: Sequence[Formula]) -> Formula:
        return step_formula(self.recurrence, arguments[0])

    def to_json(self) -> Json:
        return self.recurrence.certificate.problem | {"kind": "chain"}

    def proof(self, points: Sequence[Sequence[Fraction]], *, in_general: bool) -> Json:
        return {"answer": self.recurrence.certificate.answer, "proof": self.recurrence.certificate.proof}

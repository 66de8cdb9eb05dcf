"""Lower and upper previsions in a data model, conditional or not, as answers with certificates."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import TYPE_CHECKING

from exact.core.answers import Bounds, Evidence, Later, Value
from exact.core.certificates import Certificate, Json
from exact.core.measures import Measure
from exact.core.parameters.questions import closed_form
from exact.core.tables import label, listed
from exact.core.variables import VariableGamble
from exact.core.variables.diagrams import Diagram, called_off
from exact.errors import InputError
from exact.models.processes.optima import Optimum
from exact.models.processes.paths import path_json
from exact.numbers.rational_functions import current_point
from exact.numbers.rationals import shorten, text, with_decimal
from exact.numbers.vectors import quotient

if TYPE_CHECKING:
    from exact.models.processes.models import DataModel

_ALGEBRAIC_DEGREE = 24


@dataclass(frozen=True)
class PathQuery:
    """A question to a data model, with its arguments read."""

    model: DataModel
    side: str
    gamble: VariableGamble
    given: VariableGamble | None
    rule: str
    width: Fraction
    budget: int

    @property
    def sign(self) -> int:
        return 1 if self.side == "lower" else -1

    @property
    def length(self) -> int:
        return self.gamble.length if self.given is None else max(self.gamble.length, self.given.length)

    def diagrams(self) -> tuple[Diagram, Diagram]:
        """The gamble to minimise, called off outside the condition, and the condition, on one graph."""
        diagram = self.gamble.diagram.paying(self.sign * leaf for leaf in self.gamble.diagram.leaves)
        if self.given is None:
            return diagram, diagram.paying([1] * len(diagram.leaves))
        return called_off(diagram, self.given.diagram)

    def to_json(self) -> Json:
        stated = {**self.model.to_json(self.length), "side": self.side, "gamble": path_json(self.gamble)}
        return stated if self.given is None else {**stated, "given": path_json(self.given), "rule": self.rule}


def prevision(question: PathQuery) -> Value | Bounds:
    """The least conditional expectation over the model's choices, or the least value on a null condition."""
    top, bottom = question.diagrams()
    if not any(bottom.leaves):
        raise InputError("the condition is empty")
    optimiser = question.model.optimiser(question.length)

    def vacuous() -> Fraction:
        return quotient(min(value for value, inside in zip(top.leaves, bottom.leaves) if inside), 1)

    chance = None
    if question.given is not None and question.rule == "natural":
        chance = optimiser.least_probability(bottom, question.budget)
        if chance.high == 0:
            null = chance._replace(low=vacuous(), high=vacuous(), method="the condition can have probability zero")
            return _answer(question, null, {"null": chance.witness})
    found = optimiser.least_ratio(top, bottom, question.width * question.gamble.diagram.denominator, question.budget)
    if found is None:
        null = Optimum(vacuous(), vacuous(), None, None, None, "the condition always has probability zero")
        return _answer(question, null, {"null": None})
    proof = {"witness": found.witness, "bound": found.proof}
    if chance is not None and chance.low == 0:
        found = found._replace(low=vacuous(), ratio=None)
    elif chance is not None:
        proof["condition"] = {"at_least": text(chance.low), "bound": chance.proof}
    return _answer(question, found, proof)


def _describe(choice: object) -> str:
    if isinstance(choice, dict):
        masses = listed((f"{label(outcome)}: {label(mass)}" for outcome, mass in choice.items()), len(choice))
        return f"({shorten(masses, 200)}) at every step"
    if isinstance(choice, Measure):
        return f"{shorten(str(choice), 200)} at every step"
    if not isinstance(choice, tuple):
        return "a policy that depends on the past"
    runs = [(measure, len(list(run))) for measure, run in groupby(choice)]
    return listed((f"{measure}" if times == 1 else f"{times} times {measure}" for measure, times in runs), len(runs), 6)


def _as_formula(question: PathQuery, value: Fraction) -> Value:
    """The answer at the current point, which the checker works out again from the measures."""
    model, premises = question.model.with_formulas(question.length)
    problem: Json = {"kind": "form.process", "space": question.model.space.to_json(), **model, "side": question.side}
    problem |= {"gamble": path_json(question.gamble), "rule": question.rule}
    problem |= {} if question.given is None else {"given": path_json(question.given)}
    return closed_form(problem, value, premises)


def _answer(question: PathQuery, found: Optimum, proof: Json) -> Value | Bounds:
    unit = Fraction(question.sign, question.gamble.diagram.denominator)
    if current_point():
        return _as_formula(question, found.low * unit)
    low, high = sorted([found.low * unit, found.high * unit])
    model, exact = question.model, low == high

    def certify() -> Certificate:
        problem = {"kind": "datamodels.value" if exact else "datamodels.bounds", **question.to_json()}
        return Certificate(problem, text(low) if exact else [text(low), text(high)], proof | model.premises())

    def reason() -> str:
        if "null" in proof:
            return f"in {model} {found.method}, so the answer is the vacuous one"
        if not model.chooses:
            return f"the expectation in {model}"
        if exact:
            return f"in {model}, attained by {_describe(found.choice)}"
        ended = "" if high - low <= question.width else " when the budget ended"
        return f"in {model}, enclosed{ended}. The best choice found is {_describe(found.choice)}"

    def explain() -> str:
        condition = "" if question.given is None else f" given {question.given}, by the {question.rule} extension,"
        value = with_decimal(low) if exact else f"between {with_decimal(low)} and {with_decimal(high)}"
        method = "" if "null" in proof else f"\nIt was found by {found.method}."
        return f"The {question.side} prevision of {question.gamble}{condition} is {value}: {reason()}.{method}"

    ratio = found.ratio if question.length <= _ALGEBRAIC_DEGREE else None
    isolated = Later(lambda: ratio.least(unit)) if ratio else None
    algebraic = low if exact else isolated
    evidence = Evidence(certify, reason, explain, model=str(model), choice=found.choice, algebraic=algebraic)
    return Value(low, evidence) if exact else Bounds(low, high, evidence, reached=high - low <= question.width)

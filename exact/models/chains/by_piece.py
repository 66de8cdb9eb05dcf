"""The recurrence of a chain that holds parameters, on each piece of their range.

At a special value, such as one that makes a root 0, the least recurrence is shorter than beside it. So the range is
covered twice: first to collect recurrences, and then to use the longest one that fits at each value.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from exact.core.answers import Answer
from exact.core.certificates import Json
from exact.core.gambles import Gamble
from exact.core.parameters.expressions import parameter
from exact.core.parameters.formulas import Formula, FormulaLike, Symbolic, conjunction, formula, formula_of, statement
from exact.core.parameters.questions import NotDecided, deferred
from exact.core.parameters.ranges import Parameters
from exact.core.parameters.whole import SizedQuestion, either, undefined
from exact.core.terms import substituted
from exact.errors import InputError, ParameterError, UndecidedError
from exact.models.chains.any_step import step_formula
from exact.models.chains.recurrences import RecurrenceForm
from exact.models.processes.limits import horizon
from exact.numbers.rings import stand_in

if TYPE_CHECKING:
    from exact.theorems.answers import Piecewise
    from exact.theorems.intervals import Cell
    from exact.theorems.sets import Region

Ask = Callable[[Sequence[RecurrenceForm], bool], Answer]  # with some forms to try first, and whether no other will do
AtStep = Callable[[int], object]


def _specialness(form: RecurrenceForm) -> tuple[int, bool, int]:
    """Less for a form that is likely to fit more values."""
    has_only_numbers = all(isinstance(each, Fraction) for each in (*form.values, *form.factors))
    return -len(form.factors), has_only_numbers, len(form.values)


class RecurrenceFormula(Symbolic):
    """What ``lower_by_step`` gives with parameters. ``solved()`` has the recurrence on each piece of their range.

    >>> from exact import Parameters, Space, markov_chain
    >>> e = Parameters({"e": "[0, 1]"})["e"]
    >>> chain = markov_chain(Space("ab").measure([1, 0]), {"a": [1 - e, e], "b": [e, 1 - e]})
    >>> chance = chain.lower_by_step([1, 0])
    >>> print(chance, "|", chance(3), "|", chance.at(e="1/3"))
    1/2 + 1/2*(1 - 2*e)^(n - 1) | 1 - 2*e + 2*e^2 | 1/2 + 1/2*(1/3)^(n - 1)
    """

    def __init__(self, words: str, ask: Ask, at_step: AtStep, subject: Sequence[object]) -> None:
        self._words, self._ask, self._at_step, self._subject = words, ask, at_step, subject
        first = self._trying((), only=False)
        if first.parameters is None or not first.names <= first.parameters.symbols.keys():
            raise ParameterError("the range of the parameter is needed here. Take it from Parameters({...})[name]")
        forms: list[RecurrenceForm] = []
        with suppress(NotDecided):
            forms = [form for _, form in first.solved().pieces if isinstance(form, RecurrenceForm)]
        general_first = sorted(dict.fromkeys(forms), key=_specialness)
        second = self._trying(general_first, only=False) if general_first[1:] else first
        super().__init__(second.term, second.parameters)

    def __call__(self, n: int | Formula) -> Formula:
        """The prevision at step ``n``, which may hold a whole-number parameter."""
        return formula(self._at_step(stand_in(n, int) if isinstance(n, Formula) else horizon(n, "the step")))

    def _trying(self, forms: Sequence[RecurrenceForm], *, only: bool) -> Symbolic:
        ask = partial(self._ask, forms, only)
        return deferred(Symbolic, self._words, ask, [ask, *self._subject])

    def pieces(self) -> list[tuple[RecurrenceForm, Piecewise]]:
        """Internal. Each form, with the proof that it holds on a part of the range. Together those make up all."""
        try:
            whole = self.solved()
            forms = [(where, form) for where, form in whole.pieces if isinstance(form, RecurrenceForm)]
            if len(forms) < len(whole.pieces):
                raise UndecidedError(f"{self._words} has no formula where the assessments are inconsistent")
            return [(form, self._on(whole.parameters, where, form) if forms[1:] else whole) for where, form in forms]
        except NotDecided as obstacle:
            raise UndecidedError(str(obstacle)) from None

    def _on(self, ranges: Parameters, where: Cell | Region, form: RecurrenceForm) -> Piecewise:
        import sympy

        try:
            inside = statement(where.relation(list(map(sympy.Symbol, ranges.symbols))))
        except InputError:
            raise UndecidedError(f"{self._words} changes its formula at an irrational value") from None
        return Symbolic(self._trying([form], only=True).term, ranges.narrowed(inside)).solved()

    def __eq__(self, other: object) -> bool:
        if other is not self:
            raise InputError("recurrences with parameters have no comparison. Compare the previsions at a step n")
        return True

    __hash__ = Symbolic.__hash__


class AtStepByPiece(SizedQuestion):
    """Its arguments are the step, and then each parameter."""

    def __init__(self, side: str, gamble: Gamble, recurrence: RecurrenceFormula) -> None:
        if len(recurrence.leaves) > 1:
            raise UndecidedError("a step that is a parameter needs rows that hold no prevision with a parameter")
        self.side, self.gamble, self._ranges, self._pieces = side, gamble, recurrence.parameters, recurrence.pieces()
        self._names = list(self._pieces[0][1].parameters.symbols)

    def __call__(self, *arguments: FormulaLike) -> Formula:
        return super().__call__(*arguments, *(Formula(parameter(name), self._ranges) for name in self._names))

    def words(self, arguments: Sequence[str]) -> str:
        return f"{self.side}({self.gamble}, from step {arguments[0]} on)"

    def counts(self, arguments: Sequence[Formula]) -> list[Formula]:
        return [arguments[0] - 1]

    def closed_form(self, arguments: Sequence[Formula]) -> Formula:
        step, *given = arguments
        found = Formula(undefined("a parameter of the chain is outside its range"))
        for form, proved in reversed(self._pieces):
            value = step_formula(form, step)
            for early in reversed(range(1, form.start)):
                value = either(step <= early, formula_of(form.values[early - 1]), value)
            found = either(conjunction(proved.parameters.conditions), value, found)
        return Formula(substituted(found.term, {parameter(name): x.term for name, x in zip(self._names, given)}))

    def to_json(self) -> Json:
        question: Json = self._pieces[0][1].certificate.problem["questions"][0]
        return question | {"kind": "chain_by_piece", "parameters": self._names}

    def proof(self, points: Sequence[Sequence[Fraction]], *, in_general: bool) -> Json:
        certificates = (proved.certificate for _, proved in self._pieces)
        return {"pieces": [{"range": x.problem["range"], "answer": x.answer, "proof": x.proof} for x in certificates]}

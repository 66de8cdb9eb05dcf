"""Assumptions as a claim file writes them, and the model that they state."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from ...allowance import grant, keep
from ...printing import show
from ...reading import Rejected, require
from .gambles import Gamble, Outcomes, written_entry
from .numbers import Number, calculate, exact

_STEPS_PER_ENTRY, _MOST_ENTRIES = 8, 10**8


class Prevision(NamedTuple):
    """``factor * side(gamble | given)``, where the side is ``P``, ``lower`` or ``upper``."""

    factor: Number
    side: str
    gamble: Gamble
    given: Gamble | None


@dataclass(frozen=True)
class LinearForm:
    """One side of an assumption: a sum of previsions and a constant."""

    previsions: tuple[Prevision, ...]
    constant: Number = 0

    @classmethod
    def of(cls, value: object) -> LinearForm:
        return value if isinstance(value, LinearForm) else cls((), exact(value))

    def times(self, factor: Number) -> LinearForm:
        previsions = (each._replace(factor=_product(each.factor, factor)) for each in self.previsions)
        return LinearForm(tuple(previsions), _product(self.constant, factor))


class Assessment(NamedTuple):
    """Its ``type`` is ``lower``, ``upper``, ``comparison`` or ``desirable``, as in a problem."""

    type: str
    gamble: Gamble
    given: Gamble | None = None
    bound: Number = 0

    def written(self, state: Callable[[Gamble], object]) -> object:
        stated: dict[str, object] = {"type": self.type, "gamble": state(self.gamble)}
        if self.given is not None:
            stated["given"] = state(self.given)
        return stated if self.type == "desirable" else stated | {"bound": show(self.bound)}


@dataclass(frozen=True)
class Assumed:
    """What an assumption comes to."""

    assessments: tuple[Assessment, ...]


def joined(assumptions: Sequence[object]) -> Assumed:
    assessments: list[Assessment] = []
    for assumption in assumptions:
        if not isinstance(assumption, Assumed):
            raise Rejected("an assumption is needed")
        keep(20 * len(assumption.assessments))
        assessments += assumption.assessments
    return Assumed(tuple(assessments))


def _product(left: Number, right: Number) -> Number:
    return exact(calculate("*", (left, right)))


def linear(operation: str, operands: Sequence[object]) -> LinearForm:
    """Arithmetic on previsions, which must stay linear."""
    forms = [LinearForm.of(operand) for operand in operands]
    keep(20 * sum(len(form.previsions) for form in forms))
    if operation == "+":
        previsions = tuple(each for form in forms for each in form.previsions)
        return LinearForm(previsions, exact(calculate("+", [form.constant for form in forms])))
    if operation == "neg":
        [form] = forms
        return form.times(-1)
    if operation == "-":
        left, right = forms
        return linear("+", [left, right.times(-1)])
    if operation == "/":
        _, divisor = operands
        return forms[0].times(exact(calculate("/", (1, divisor))))
    require(operation == "*", f"'{operation}' does not apply to a prevision")
    [form] = [form for form in forms if form.previsions]
    return form.times(exact(calculate("*", [form.constant for form in forms if not form.previsions])))


def assumed(relation: str, left: object, right: object) -> Assumed:
    """The assessments that ``>=``, ``<=`` or ``=`` between two linear forms comes to, the lower one first."""
    first, second = LinearForm.of(left), LinearForm.of(right)
    ways = {">=": [1], "<=": [-1], "=": [1, -1]}[relation]
    if not first.previsions:
        first, second, ways = second, first, ways if relation == "=" else [-ways[0]]
    excess = linear("-", [first, second])
    if any(each.side != "P" for each in excess.previsions):
        return Assumed((_one_sided(excess, ways),))
    if second.previsions:
        return Assumed(tuple(_bounded("comparison", excess if way > 0 else excess.times(-1)) for way in ways))
    return Assumed(tuple(_bounded("lower" if way > 0 else "upper", excess) for way in ways))


def _bounded(kind: str, excess: LinearForm) -> Assessment:
    """``P`` is linear, so previsions with one condition add up to the prevision of one gamble."""
    given, outcomes = excess.previsions[0].given, excess.previsions[0].gamble.outcomes
    scaled = []
    for factor, _, gamble, condition in excess.previsions:
        is_same = condition is given or bool(condition and given and condition.indicator == given.indicator)
        require(is_same, "previsions with different conditions are added")
        scaled.append(gamble if factor == 1 else Gamble(outcomes, "*", [Gamble.of(outcomes, factor), gamble]))
    return Assessment(kind, scaled[0] if len(scaled) == 1 else Gamble(outcomes, "+", scaled), given, -excess.constant)


def _one_sided(excess: LinearForm, ways: list[int]) -> Assessment:
    """A lower prevision can only be bounded from below, and an upper one from above."""
    [(factor, side, gamble, given)] = excess.previsions
    way = 1 if (side == "lower") == (factor > 0) else -1
    require(way in ways, "a lower prevision is bounded from above, or an upper one from below")
    return Assessment(side, gamble, given, exact(calculate("/", (-excess.constant, factor))))


@dataclass(frozen=True, eq=False)
class Model:
    """The natural extension of some assessments, updated on the event ``observed`` if there is one."""

    outcomes: Outcomes
    assumed: Assumed
    observed: Gamble | None = None

    def given(self, event: Gamble) -> Model:
        both = Gamble(self.outcomes, "and", [event] if self.observed is None else [self.observed, event])
        return replace(self, observed=both)

    def state(self, gamble: Gamble) -> object:
        """A gamble as a problem about this model states it."""
        return gamble.compact

    def _frame(self) -> object:
        entries = self.outcomes.size * len(self.assumed.assessments)
        grant(_STEPS_PER_ENTRY * min(entries, _MOST_ENTRIES))  # a short expression may stand for long tables
        observed = {} if self.observed is None else {"observed": self.state(self.observed)}
        return {"type": "plain", "space": self.outcomes.space} | observed

    @cached_property
    def written(self) -> object:
        """As a problem states it."""
        return {"frame": self._frame(), "assessments": [each.written(self.state) for each in self.assumed.assessments]}


class ExchangeableModel(Model):
    """The exchangeable natural extension, for outcomes that are made of runs of variables."""

    def state(self, gamble: Gamble) -> object:
        return gamble.on_variables

    def _frame(self) -> object:
        groups, start = [], 0
        for name, length in self.outcomes.runs:
            space = {"outcomes": list(map(show, self.outcomes.values[start]))}
            groups.append({"name": name, "space": space, "length": length})
            start += length
        require(bool(groups), "no variables are exchangeable")
        given = {} if self.observed is None else {"given": self.state(self.observed)}
        return {"type": "exchangeable", "groups": groups} | given


class DecomposedModel(Model):
    """The natural extension, with each gamble stated as an expression in the variables."""

    def state(self, gamble: Gamble) -> object:
        return gamble.expression

    def _frame(self) -> object:
        outcomes = self.outcomes
        require(outcomes.possible is None and not outcomes.runs, "the variables are not free to take all their values")
        ranges = zip(outcomes.names, outcomes.values)
        variables = [{"name": name, "values": list(map(written_entry, values))} for name, values in ranges]
        observed = {} if self.observed is None else {"observed": self.state(self.observed)}
        return {"type": "variables", "variables": variables} | observed

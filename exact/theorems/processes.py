"""Data models whose measures hold parameters."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations_with_replacement, product
from typing import Any, NoReturn

from exact.checker.kernel.rational_functions import Undefined
from exact.checker.topics.theorems.forms import MAX_WORK
from exact.core.arguments import require_rule
from exact.core.certificates import Json
from exact.core.measures import Measure
from exact.core.tables import listed
from exact.core.variables.counts import count_vectors
from exact.core.variables.diagrams import CountDiagram, Diagram, called_off, fold
from exact.errors import InputError, LimitError, ParameterError
from exact.models.processes.linear import iid_expectation
from exact.models.processes.measures import checked_measure
from exact.models.processes.models import DataModel
from exact.models.processes.paths import PathGamble, as_path, as_path_event, path_json
from exact.theorems.gambles import formulas_in
from exact.theorems.points import Workspace
from exact.theorems.questions import closed_form

_TYPES = {
    "IID": "iid_envelope",
    "IIDEnvelope": "iid_envelope",
    "LocallyPrecise": "locally_precise",
    "LocallyImprecise": "locally_imprecise",
    "Adaptive": "adaptive",
}


def _expected(diagram: Diagram, steps: Sequence[Any]) -> Any:
    if isinstance(diagram, CountDiagram) and all(step is steps[0] for step in steps):
        return Fraction(1) * iid_expectation(diagram.leaves, diagram.length, steps[0])
    return Fraction(1) * fold(diagram, steps)[0]


def _knowing(diagram: Diagram, measures: list[Any], choose: Callable[..., Any]) -> Any:
    values = diagram.leaves
    for time in reversed(range(diagram.length)):
        futures = zip(*diagram.branches(time, values))
        values = [choose(sum(p * x for p, x in zip(masses, after)) for masses in measures) for after in futures]
    return Fraction(1) * values[0]


class ParametricProcess(DataModel):
    """Stands for any data model on a finite list of measures, some of which hold parameters."""

    def __new__(cls, *arguments: Any, **options: Any) -> Any:
        return object.__new__(cls)

    def __init__(self, plain: type, measures: Any, parameters: Any = None, cluster: Any = None) -> None:
        if cluster is not None:
            raise InputError("a cluster set can be required only of measures without parameters")
        members = [measures] if isinstance(measures, Measure) else measures
        if not isinstance(members, list | tuple) or not members or plain.__name__ not in _TYPES:
            raise InputError("with parameters, a data model takes a measure or a list of measures")
        self.space = checked_measure(members[0]).space
        self.measures = tuple(checked_measure(member, self.space) for member in members)
        self._name, self._type, self._parameters = plain.__name__, _TYPES[plain.__name__], parameters

    def _choices(self, measures: list[Any], diagram: Diagram) -> Iterable[Sequence[Any]]:
        """The sequences of measures that can be chosen in advance. For a gamble on counts, order does not matter."""
        count, length, on_counts = len(measures), diagram.length, isinstance(diagram, CountDiagram)
        if self._type == "locally_precise":
            return [measures[:length]]
        if self._type == "iid_envelope":
            return [[measure] * length for measure in measures]
        if (count_vectors(length, count) if on_counts else count**length) * diagram.states() > MAX_WORK:
            raise LimitError(f"a formula for a data model may take at most {MAX_WORK:,} choices times states")
        return combinations_with_replacement(measures, length) if on_counts else product(measures, repeat=length)

    def _value(self, field: Workspace, side: str, path: PathGamble, given: PathGamble | None, rule: str) -> Any:
        measures = [list(map(field.number, measure.to_json())) for measure in self.measures]
        if any(sum(masses) != 1 or any(mass < 0 for mass in masses) for masses in measures):
            raise Undefined("a measure is negative somewhere or does not sum to 1")
        choose = min if side == "lower" else max
        if self._type == "adaptive":
            return _knowing(path.diagram, measures, choose)
        if given is None:
            return choose(_expected(path.diagram, steps) for steps in self._choices(measures, path.diagram))
        gain, inside = called_off(path.diagram, given.diagram)
        chances = [(steps, _expected(inside, steps)) for steps in self._choices(measures, gain)]
        ratios = [_expected(gain, steps) / chance for steps, chance in chances if chance > 0]
        is_natural = rule == "natural" and len(ratios) < len(chances)
        return choose(
            (Fraction(x) for x, b in zip(gain.leaves, inside.leaves) if b) if is_natural or not ratios else ratios
        )

    def _quotient(self, side: str, path: PathGamble, given: PathGamble | None, rule: str, field: Workspace) -> Any:
        return self._value(field, side, path, given, rule) / path.diagram.denominator

    def _prevision(self, side: str, gamble: Any, given: Any, rule: str, width: Any, budget: int) -> Any:
        require_rule(rule)
        path, condition = as_path(self.space, gamble), None if given is None else as_path_event(self.space, given)
        if condition is not None and self._type == "adaptive":
            raise InputError("in the adaptive model, a conditional prevision is found only without parameters")
        if condition is not None and not any(condition.diagram.leaves):
            raise InputError("the condition is empty: no sequence satisfies it")
        length = max(path.length, 0 if condition is None else condition.length)
        if self._type == "locally_precise" and length > len(self.measures):
            raise InputError(f"the question is about {length:,} steps, but there are {len(self.measures):,} measures")
        problem: Json = {"kind": "form.process", "space": self.space.to_json(), "type": self._type, "side": side}
        problem |= {"measures": [each.to_json() for each in self.measures], "gamble": path_json(path), "rule": rule}
        problem |= {} if condition is None else {"given": path_json(condition)}
        return closed_form(
            f"{side}({path}{'' if condition is None else f' | {condition}'})",
            problem,
            formulas_in(*self.measures),
            self._parameters,
            partial(self._quotient, side, path, condition, rule),
        )

    def favourability(self, event: Any, **search: Any) -> Any:
        path = as_path(self.space, event).as_event()
        return self.lower(~path) / self.lower(path)  # type: ignore[operator]

    def typicality(self, event: Any, given: Any = None, **search: Any) -> Any:
        if given is None:
            return super().typicality(event)
        condition = as_path_event(self.space, given)
        return self.upper(condition & ~as_path(self.space, event).as_event()) / self.upper(condition)  # type: ignore[operator]

    def sample(self, n: int, seed: int, choice: Any = None) -> NoReturn:
        raise ParameterError("a sample needs measures with numbers as masses, but these hold a parameter")

    def _key(self) -> Hashable:
        return self._type, self.measures

    def __str__(self) -> str:
        name = "iid" if self._name == "IID" else self._type.replace("_", " ")
        return f"the {name} model of {listed(map(str, self.measures), len(self.measures), 4)}"

"""Previsions in a data model whose measures hold parameters, by trying every choice.

The searches of the other modules round and bisect, so they need numbers. This uses only the order of the field.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, product
from typing import Any

from exact.core.answers import Value
from exact.core.certificates import Json
from exact.core.measures import Measure
from exact.core.parameters.questions import closed_form
from exact.core.variables.counts import count_vectors
from exact.core.variables.diagrams import CountDiagram, Diagram, called_off, expected_payoffs
from exact.errors import InputError, LimitError
from exact.models.processes.linear import iid_expectation
from exact.models.processes.paths import path_json
from exact.models.processes.previsions import PathQuery

MAX_WORK = 2_000_000  # choices times states


def _expected(diagram: Diagram, steps: Sequence[Any]) -> Any:
    if isinstance(diagram, CountDiagram) and all(step is steps[0] for step in steps):
        return Fraction(1) * iid_expectation(diagram.leaves, diagram.length, steps[0])
    return Fraction(1) * expected_payoffs(diagram, steps)[0]


def _backward_induction(diagram: Diagram, measures: list[Any], choose: Callable[..., Any]) -> Any:
    values = diagram.leaves
    for time in reversed(range(diagram.length)):
        futures = zip(*diagram.branches(time, values))
        values = [choose(sum(p * x for p, x in zip(masses, after)) for masses in measures) for after in futures]
    return Fraction(1) * values[0]


def _choices(kind: str, measures: list[Any], diagram: Diagram) -> Iterable[Sequence[Any]]:
    """The sequences of measures that can be chosen in advance. For a gamble on counts, order does not matter."""
    count, length, on_counts = len(measures), diagram.length, isinstance(diagram, CountDiagram)
    if kind == "locally_precise":
        return [measures[:length]]
    if kind == "iid_envelope":
        return [[measure] * length for measure in measures]
    if (count_vectors(length, count) if on_counts else count**length) * diagram.states() > MAX_WORK:
        raise LimitError(f"a formula for a data model may take at most {MAX_WORK:,} choices times states")
    return combinations_with_replacement(measures, length) if on_counts else product(measures, repeat=length)


def _value(kind: str, measures: list[Any], query: PathQuery) -> Any:
    """The prevision, times the denominator of the gamble's diagram."""
    choose, diagram = min if query.side == "lower" else max, query.gamble.diagram
    if kind == "adaptive":
        return _backward_induction(diagram, measures, choose)
    if query.given is None:
        return choose(_expected(diagram, steps) for steps in _choices(kind, measures, diagram))
    gain, inside = called_off(diagram, query.given.diagram)
    chances = [(steps, _expected(inside, steps)) for steps in _choices(kind, measures, gain)]
    ratios = [_expected(gain, steps) / chance for steps, chance in chances if chance > 0]
    if not ratios or (query.rule == "natural" and len(ratios) < len(chances)):
        return choose(Fraction(x) for x, is_inside in zip(gain.leaves, inside.leaves) if is_inside)
    return choose(ratios)


def prevision(kind: str, measures: Sequence[Measure], query: PathQuery) -> Value:
    """The answer at the current point, in the model of that kind on a finite list of measures."""
    if query.given is not None and kind == "adaptive":
        raise InputError("in the adaptive model, a conditional prevision is found only without parameters")
    if query.given is not None and not any(query.given.diagram.leaves):
        raise InputError("the condition is empty: no sequence satisfies it")
    value = _value(kind, [list(measure.vector) for measure in measures], query) / query.gamble.diagram.denominator
    problem: Json = {"kind": "form.process", "space": measures[0].space.to_json(), "type": kind, "side": query.side}
    problem |= {"measures": [each.to_json() for each in measures], "gamble": path_json(query.gamble)}
    problem |= {"rule": query.rule} | ({} if query.given is None else {"given": path_json(query.given)})
    return closed_form(problem, value)

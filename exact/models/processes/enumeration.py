"""Previsions in a data model whose measures or gambles hold parameters, by trying every choice.

The searches of the other modules round and bisect, so they need numbers. This uses only the order of the field.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, product
from operator import mul
from typing import TypeAlias

from exact.core.answers import Value
from exact.core.certificates import Json
from exact.core.measures import Measure
from exact.core.parameters.questions import Undecidable, closed_form
from exact.core.variables.counts import count_vectors
from exact.core.variables.diagrams import CountDiagram, Diagram, called_off, expected_payoffs
from exact.errors import InputError, LimitError
from exact.models.credal.spanned import Spanned
from exact.models.processes.linear import iid_expectation
from exact.models.processes.paths import path_json
from exact.models.processes.previsions import PathQuery
from exact.numbers.vectors import Scalar, quotient

MAX_WORK = 2_000_000  # choices times states

Masses: TypeAlias = list[Fraction]


def _expected(diagram: Diagram, steps: Sequence[Masses]) -> Fraction:
    if isinstance(diagram, CountDiagram) and all(step is steps[0] for step in steps):
        return Fraction(1) * iid_expectation(diagram.leaves, diagram.length, steps[0])
    return Fraction(1) * expected_payoffs(diagram, steps)[0]


def _backward_induction(
    diagram: Diagram, measures: list[Masses], choose: Callable[[Iterable[Scalar]], Scalar]
) -> Fraction:
    values: Sequence[Scalar] = diagram.leaves
    for time in reversed(range(diagram.length)):
        futures = zip(*diagram.branches(time, values))
        values = [choose(sum(p * x for p, x in zip(masses, after)) for masses in measures) for after in futures]
    return Fraction(1) * values[0]


def _adaptive_ratio(gain: Diagram, inside: Diagram, measures: list[Masses], sign: int) -> Scalar:
    """Dinkelbach's iteration, over the policies that let the condition happen. There is one."""

    def least(price: Scalar, weight: int) -> tuple[Scalar, ...]:
        """The least gain at that price, and among such policies minus the greatest chance of the condition."""
        pairs: list[tuple[Scalar, ...]] = [
            (weight * (x - price * met), -met) for x, met in zip(gain.leaves, inside.leaves)
        ]
        for time in reversed(range(gain.length)):
            futures = zip(*gain.branches(time, pairs))
            pairs = [
                min(tuple(sum(map(mul, p, column)) for column in zip(*after)) for p in measures) for after in futures
            ]
        return pairs[0]

    price: Scalar = (max if sign > 0 else min)(x for x, met in zip(gain.leaves, inside.leaves) if met)
    while (found := least(price, sign))[0] < 0:
        price -= sign * quotient(*found)
    return price


def _choices(kind: str, measures: list[Masses], diagram: Diagram) -> Iterable[Sequence[Masses]]:
    """The sequences of measures that can be chosen in advance. For a gamble on counts, order does not matter."""
    count, length, on_counts = len(measures), diagram.length, isinstance(diagram, CountDiagram)
    if kind == "locally_precise":
        return [measures[:length]]
    if kind == "iid_envelope":
        return [[measure] * length for measure in measures]
    if (count_vectors(length, count) if on_counts else count**length) * diagram.states() > MAX_WORK:
        raise LimitError(f"a formula for a data model may take at most {MAX_WORK:,} choices times states")
    return combinations_with_replacement(measures, length) if on_counts else product(measures, repeat=length)


def _value(kind: str, measures: list[Masses], query: PathQuery) -> Scalar:
    """The prevision, times the denominator of the gamble's diagram."""
    choose, diagram = min if query.side == "lower" else max, query.gamble.diagram
    if query.given is None and kind == "adaptive":
        return _backward_induction(diagram, measures, choose)
    if query.given is None:
        return choose(_expected(diagram, steps) for steps in _choices(kind, measures, diagram))
    gain, inside = called_off(diagram, query.given.diagram)
    payoffs = [x for x, is_inside in zip(gain.leaves, inside.leaves) if is_inside]
    if kind == "adaptive":
        chance = _backward_induction(inside, measures, min if query.rule == "natural" else max)
        return _adaptive_ratio(gain, inside, measures, query.sign) if chance > 0 else choose(payoffs)
    chances = [(steps, _expected(inside, steps)) for steps in _choices(kind, measures, gain)]
    ratios = [_expected(gain, steps) / chance for steps, chance in chances if chance > 0]
    if not ratios or (query.rule == "natural" and len(ratios) < len(chances)):
        return choose(payoffs)
    return choose(ratios)


def _value_on_hull(points: list[Masses], query: PathQuery) -> Scalar:
    """That of one member for all steps lies between those of one point for all steps and of a point for each."""
    value = _value("iid_envelope", points, query)
    condition = query.given.diagram if query.given is not None and query.rule == "regular" else None
    is_possible = condition is None or any(_expected(condition, [point] * condition.length) > 0 for point in points)
    if not is_possible or value != _value("locally_imprecise", points, query):
        raise Undecidable(
            "the best measure for all steps may lie inside the credal set, at a root of a polynomial. "
            "That is no rational function of the parameters in general. Use a finite set of measures"
        )
    return value


def prevision(kind: str, measures: Sequence[Measure] | Spanned, query: PathQuery) -> Value:
    """The answer at the current point, in the model of that kind on a finite list of measures or on a credal set."""
    if query.given is not None and not any(query.given.diagram.leaves):
        raise InputError("the condition is empty: no sequence satisfies it")
    problem: Json = {"kind": "form.process", "space": query.model.space.to_json(), "type": kind, "side": query.side}
    if isinstance(measures, Spanned):
        points, proof = list(map(list, measures.points)), measures.premise()
        value = _value_on_hull(points, query) if kind == "iid_envelope" else _value(kind, points, query)
        problem["set"] = measures.members.polytope.statement
    else:
        value, proof = _value(kind, [list(measure.vector) for measure in measures], query), {}
        problem["measures"] = [each.to_json() for each in measures]
    problem |= {"gamble": path_json(query.gamble), "rule": query.rule}
    problem |= {} if query.given is None else {"given": path_json(query.given)}
    return closed_form(problem, quotient(value, query.gamble.diagram.denominator), proof)

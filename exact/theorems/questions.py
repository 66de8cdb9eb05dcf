"""The questions that a formula can ask of a model, each answered at one point with formulas in its proof."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import Any, TypeAlias

from exact.core.answers import Verdict
from exact.core.certificates import Json
from exact.core.gambles import Event, Gamble
from exact.models.desirability.cone import Lower
from exact.models.desirability.subject import Subject
from exact.models.desirability.witnesses import Combination
from exact.numbers.rationals import text
from exact.theorems.formulas import Formula, Leaf, joint_range
from exact.theorems.points import Undecidable, Workspace
from exact.theorems.ranges import declared

Solution: TypeAlias = tuple[Any, Json]  # an answer and its proof


class Inconsistent(Exception):
    """The model fails to avoid non-positivity at the point, as ``proof`` shows."""

    def __init__(self, proof: Json) -> None:
        self.proof = proof


class Question(Leaf):
    """A ``problem`` as certificates state it, and the way to ``solve`` it at the point of a workspace."""

    def __init__(self, words: str, problem: Json, names: Iterable[str], solve: Callable[[Workspace], Solution]) -> None:
        self.text, self.problem, self.names, self.solve = words, problem, frozenset(names), solve

    @cached_property
    def key(self) -> str:  # type: ignore[override]
        return json.dumps(self.problem)


def closed_form(
    words: str, problem: Json, used: list[Formula], parameters: Any, value: Callable[[Workspace], Any]
) -> Formula:
    """The answer to a question that the checker works out again. ``used`` has the formulas that it holds."""
    ranges = [*(each.parameters for each in used), None if parameters is None else declared(parameters)]
    question = Question(words, problem, {name for each in used for name in each.names}, partial(_unproved, value))
    return Formula([question], joint_range(ranges))


def _unproved(value: Callable[[Workspace], Any], field: Workspace) -> Solution:
    return text(value(field)), {}


def consistent(subject: Subject, **marks: Any) -> Subject:
    if isinstance(found := subject.cone.nonpositivity, Combination):
        raise Inconsistent(found.to_json() | marks)
    return subject


def solution(verdict: Verdict) -> Solution:
    if verdict.status == "undecided":
        raise Undecidable(verdict.reason)
    return verdict.certificate.answer, verdict.certificate.proof


def prevision(subject: Subject, side: str, gamble: Gamble, given: Event | None, rule: str) -> Solution:
    cone, weight, [gain] = subject.cone, subject.frame.weight(given), subject.frame.gains([gamble], given)
    gain = -gain if side == "upper" else gain
    if weight is None and cone.unconditional:  # the optimum shows consistency too, on the same piece
        lower = cone.credal.lower(gain)
        if isinstance(lower, Combination):
            raise Inconsistent(lower.to_json())
        proof: Json = {"consistency": lower.above.to_json()}
    else:
        proof = {"consistency": consistent(subject).consistency}
        is_regular = rule == "regular" and weight is not None
        lower = (cone.regular_prices(weight) if is_regular else cone.prices(weight)).lower(gain)  # type: ignore[arg-type]
        if isinstance(lower, Combination):
            proof["null"], lower = lower.to_json(), cone.lower(gain, weight)
    assert isinstance(lower, Lower)
    return text(-lower.value if side == "upper" else lower.value), proof | lower.below.to_json() | lower.above.to_json()

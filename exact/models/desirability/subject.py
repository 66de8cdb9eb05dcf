"""Assessments with their cone and frame: what every question is asked of, and how it is written down."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from exact.core.answers import Evidence, Later, Words
from exact.core.certificates import Certificate, Json
from exact.core.gambles import Event, Gamble
from exact.core.measures import Measure
from exact.core.parameters.expressions import workspace
from exact.core.parameters.formulas import Symbolic
from exact.core.parameters.holders import formulas_in, per_point, with_ranges, within_ranges
from exact.core.parameters.questions import require_defined
from exact.core.parameters.ranges import ParametersLike
from exact.models.desirability.assessments import AssessmentsLike, ResolvedAssessment, by_assessment
from exact.models.desirability.cone import Cone
from exact.models.desirability.frames import Frame, bet_of
from exact.models.desirability.witnesses import Combination, Layers, Limit
from exact.numbers.rationals import Exact, rational
from exact.numbers.vectors import Sparse


@dataclass(frozen=True)
class Subject:
    """Bet number ``k`` of the cone is assessment ``k`` in the ``prior`` frame. Queries go through ``frame``."""

    assessments: tuple[ResolvedAssessment, ...]
    cone: Cone
    prior: Frame
    frame: Frame
    formulas: Symbolic | None = None  # those in the assessments, and the ranges of the parameters

    @property
    def is_updated(self) -> bool:
        return self.frame is not self.prior

    @cached_property
    def statement(self) -> Json:
        """The model as certificates state it."""
        assessments = [each._stated(_query(self.prior, each.gamble, each.given)) for each in self.assessments]
        return {"frame": self.frame.to_json(), "assessments": assessments}

    def query(self, gamble: Gamble, given: Event | None = None) -> Json:
        """The keys of a problem that state a gamble and its condition."""
        return _query(self.frame, gamble, given)

    @per_point
    def consistency(self) -> Json:
        """The proof that the model avoids non-positivity, which it must."""
        return self.cone.nonpositivity.to_json()

    def certificate(self, kind: str, query: Json, answer: object, proof: Json) -> Certificate:
        """The certificate of an answer about a consistent model."""
        problem = {"kind": f"model.{kind}", "model": self.statement, **query}
        return Certificate(problem, answer, {"consistency": self.consistency, **proof})

    def measure(self, mass: Sparse) -> Measure:
        return Measure.from_sparse(self.frame.space, mass)

    def evidence(
        self,
        certify: Callable[[], Certificate],
        reason: Words,
        proof: Words,
        *witnesses: Combination | Layers | Limit,
        **details: object,
    ) -> Evidence:
        """Evidence whose ``stakes``, ``measure`` and ``layers`` come from the witnesses."""
        for witness in witnesses:
            if not isinstance(witness, Layers):
                details["stakes"] = Later(partial(by_assessment, self.assessments, witness.stakes))
            elif masses := witness.masses:
                details["measure"] = Later(partial(self.measure, masses[-1]))
                details["layers"] = Later(partial(tuple, map(self.measure, masses)))
        return Evidence(certify, reason, proof, **details)


class _VaryingCone:
    """Stands for the cone that some assessments with parameters have at the current point."""

    def __init__(self, frame: Frame, assessments: tuple[ResolvedAssessment, ...]) -> None:
        self._build = partial(_cone, frame, assessments)

    def __getattr__(self, name: str) -> object:
        if name.startswith("__"):  # as when pickle looks for a hook
            raise AttributeError(name)
        point = workspace("this needs a model with numbers only, but the assessments hold a parameter")
        return getattr(point.kept(self, self._build), name)


def _cone(frame: Frame, assessments: tuple[ResolvedAssessment, ...]) -> Cone:
    return Cone(len(frame.space), [bet_of(frame, each, rational(each.bound)) for each in assessments])


def subject_of(frame: Frame, assessments: AssessmentsLike, parameters: ParametersLike | None = None) -> Subject:
    """Nested lists of assessments, made in a frame. A formula among them that knows no range gets ``parameters``."""
    resolved = frame.read(assessments)
    unusual = [each for each in resolved if type(each.bound) is not Exact or type(each.gamble) not in (Gamble, Event)]
    held = list(formulas_in([(each.gamble, each.bound) for each in unusual]))
    if not held and parameters is None:
        return Subject(resolved, _cone(frame, resolved), frame, frame)
    formulas = with_ranges(held, parameters)
    require_defined(held, ranges := formulas.parameters)
    resolved = tuple(
        replace(each, gamble=within_ranges(each.gamble, ranges), bound=within_ranges(each.bound, ranges))
        for each in resolved
    )
    cone: Any = _VaryingCone(frame, resolved) if formulas.names else _cone(frame, resolved)
    return Subject(resolved, cone, frame, frame, formulas)


def _query(frame: Frame, gamble: Gamble, given: Event | None) -> Json:
    return {"gamble": frame.state(gamble)} | ({} if given is None else {"given": frame.state(given)})

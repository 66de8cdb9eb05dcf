"""Assessments with their cone and frame: what every question is asked of, and how it is written down."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from exact.core.answers import Evidence, Later, Words
from exact.core.certificates import Certificate, Json
from exact.core.gambles import Event, Gamble
from exact.core.measures import Measure
from exact.models.desirability.assessments import Assessment, by_assessment
from exact.models.desirability.cone import Cone
from exact.models.desirability.frames import Frame
from exact.models.desirability.witnesses import Layers
from exact.numbers.rationals import text
from exact.numbers.vectors import Sparse


@dataclass(frozen=True)
class Subject:
    """Bet number ``k`` of the cone is assessment ``k`` in the ``prior`` frame. Queries go through ``frame``."""

    assessments: tuple[Assessment, ...]
    cone: Cone
    prior: Frame
    frame: Frame

    @property
    def is_updated(self) -> bool:
        return self.frame is not self.prior

    @cached_property
    def statement(self) -> Json:
        """The model as certificates state it."""
        return {"frame": self.frame.to_json(), "assessments": [self._state(a) for a in self.assessments]}

    def _state(self, assessment: Assessment) -> Json:
        stated = {"type": assessment.kind, **_query(self.prior, assessment.gamble, assessment.given)}
        if assessment.kind != "desirable":
            stated["bound"] = text(assessment.bound)
        if assessment.name:
            stated["name"] = assessment.name
        return stated

    def query(self, gamble: Gamble, given: Event | None = None) -> Json:
        """The keys of a problem that state a gamble and its condition."""
        return _query(self.frame, gamble, given)

    @cached_property
    def consistency(self) -> Json:
        """The proof that the model avoids non-positivity, which it must."""
        return self.cone.nonpositivity.to_json()

    def certificate(self, kind: str, query: Json, answer: Any, proof: Json) -> Certificate:
        """The certificate of an answer about a consistent model."""
        problem = {"kind": f"model.{kind}", "model": self.statement, **query}
        return Certificate(problem, answer, {"consistency": self.consistency, **proof})

    def measure(self, mass: Sparse) -> Measure:
        return Measure.from_sparse(self.frame.space, mass)

    def evidence(self, certify: Any, reason: Words, proof: Words, *witnesses: Any, **details: Any) -> Evidence:
        """Evidence whose ``stakes``, ``measure`` and ``layers`` come from the witnesses."""
        for witness in witnesses:
            if not isinstance(witness, Layers):
                details["stakes"] = Later(partial(by_assessment, self.assessments, witness.stakes))
            elif masses := witness.masses:
                details["measure"] = Later(partial(self.measure, masses[-1]))
                details["layers"] = Later(partial(tuple, map(self.measure, masses)))
        return Evidence(certify, reason, proof, **details)


def _query(frame: Frame, gamble: Gamble, given: Event | None) -> Json:
    return {"gamble": frame.state(gamble)} | ({} if given is None else {"given": frame.state(given)})

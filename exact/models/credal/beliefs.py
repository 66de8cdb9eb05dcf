"""The credal set of any model, as a decision or a table needs it."""

from __future__ import annotations

from collections.abc import Sequence

from exact.core.arguments import require_rule
from exact.core.certificates import Certificate, Json
from exact.core.gambles import Gamble
from exact.core.interface import AnyModel, require_model
from exact.core.spaces import EventLike
from exact.errors import LimitError, NotApplicableError, UndecidedError
from exact.models.desirability.frames import MappedFrame
from exact.models.desirability.losses import require_consistent
from exact.models.desirability.model import Model
from exact.numbers.rational_functions import current_point
from exact.numbers.vectors import Vector


class Beliefs:
    """The credal set of a consistent model. Assessments keep their ``subject``, which may say more at the border."""

    def __init__(self, model: AnyModel) -> None:
        self.subject = model.subject if isinstance(model, Model) else None
        if self.subject:
            require_consistent(self.subject)
        self.polytope = require_model(model, "this").credal_set().polytope
        self.polytope.require_members()
        self.shape = self.polytope.shape

    def state(self, gamble: Gamble) -> object:
        """A gamble as certificates state it."""
        return self.subject.frame.state(gamble) if self.subject else gamble.to_json()

    def payoffs(self, gamble: Gamble) -> Vector:
        """The values of a gamble on the outcomes of the credal set, and 0 on those that were ruled out."""
        if self.subject is None:
            return gamble.vector.times(self.polytope.possible) if self.polytope.ruled_out else gamble.vector
        [gain], weight = self.subject.frame.gains([gamble]), self.subject.frame.weight()
        return gain if weight is None else Vector.of([g / w if w else w for g, w in zip(gain, weight)])

    def certificate(self, kind: str, query: Json, answer: object, proof: Json) -> Certificate:
        """The certificate of an answer about these beliefs."""
        statement, derivation = self.stated_with_proof()
        return Certificate({"kind": kind, **statement, **query}, answer, derivation | proof)

    def stated_with_proof(self) -> tuple[Json, Json]:
        """The keys of a problem that state the beliefs, and those of the proof that go with them."""
        if self.subject is None:
            return {"set": self.polytope.statement}, {"set": self.polytope.derivation}
        proof = {"consistency": self.subject.consistency, "set": self.polytope.derivation}
        return {"model": self.subject.statement}, proof


def tabulated(model: AnyModel, gambles: Sequence[Gamble]) -> tuple[AnyModel, list[Gamble]] | None:
    """A model with a polytope, and the gambles on it. None if there is none to list, so that previsions must do."""
    try:
        return model._tabulated(gambles)
    except (LimitError, NotApplicableError, UndecidedError):
        if current_point():  # a search through previsions has no end for all values at once
            raise
        return None


def updated(model: AnyModel, given: EventLike | None, rule: str) -> AnyModel:
    """A model whose previsions are those that ``model.lower`` has with this condition and rule."""
    require_rule(rule)
    if given is None:
        return model
    if not isinstance(model, Model):
        return model.given(given, rule=rule)
    if (event := model._condition(given)) is None:
        return model
    if rule == "natural" or model.lower(event) > 0 or model.upper(event) == 0:  # then the two rules agree
        return model.given(event)
    if isinstance(model.subject.frame, MappedFrame):
        model._refuse("regular extension", "a condition is no event on its credal set. Use natural extension")
    require_consistent(model.subject)
    listed, [table] = model._tabulated([event])
    return listed.credal_set().given(table.as_event(), rule=rule)

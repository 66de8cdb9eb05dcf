"""The credal set of any model, as a decision or a table needs it."""

from __future__ import annotations

from exact.core.certificates import Json
from exact.core.gambles import Gamble
from exact.core.interface import AnyModel
from exact.models.credal.sets import credal_set_of
from exact.models.desirability.losses import require_consistent
from exact.models.desirability.model import Model
from exact.numbers.vectors import Vector


class Beliefs:
    """The credal set of a consistent model. Assessments keep their ``subject``, which may say more at the border."""

    def __init__(self, model: AnyModel) -> None:
        self.subject = model.subject if isinstance(model, Model) else None
        if self.subject:
            require_consistent(self.subject)
        self.polytope = credal_set_of(model).polytope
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

    def stated_with_proof(self) -> tuple[Json, Json]:
        """The keys of a problem that state the beliefs, and those of the proof that go with them."""
        if self.subject is None:
            return {"set": self.polytope.statement}, {"set": self.polytope.derivation}
        return {"model": self.subject.statement}, {
            "consistency": self.subject.consistency,
            "set": self.polytope.derivation,
        }

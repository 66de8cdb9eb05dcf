"""A model or a credal set, as the subject of a decision or a table."""

from __future__ import annotations

from typing import Any

from exact.core.certificates import Json
from exact.core.gambles import Gamble
from exact.models.credal.sets import CredalSet, credal_set_of
from exact.models.desirability.losses import require_consistent
from exact.models.desirability.model import Model
from exact.numbers.vectors import Vector


class Beliefs:
    """The credal set of a consistent model, whose ``subject`` is kept, or a credal set that is not empty."""

    def __init__(self, beliefs: Model | CredalSet) -> None:
        self.subject = beliefs.subject if isinstance(beliefs, Model) else None
        if self.subject:
            require_consistent(self.subject)
        self.polytope = credal_set_of(beliefs).polytope
        self.polytope.require_members()
        self.shape = self.polytope.shape

    def gamble(self, values: Any) -> Gamble:
        """A gamble as the user may write it."""
        return self.subject.frame.gamble(values) if self.subject else self.polytope.space.gamble(values)

    def state(self, gamble: Gamble) -> Any:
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

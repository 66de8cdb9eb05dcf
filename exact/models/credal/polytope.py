"""A shape together with the user's description of it: what every question about a credal set is asked of."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial

from exact.core.answers import Evidence, Later, Verdict
from exact.core.certificates import Certificate, Json
from exact.core.gambles import Gamble
from exact.core.measures import Measure
from exact.core.spaces import Space
from exact.core.tables import Table, listed
from exact.errors import InconsistentError
from exact.models.credal.shapes import Hull, Shape
from exact.models.desirability.assessments import Assessment, by_assessment
from exact.models.desirability.losses import avoids
from exact.models.desirability.subject import Subject
from exact.models.desirability.witnesses import Combination
from exact.numbers.rationals import text
from exact.numbers.vectors import Sparse, Vector, sparse_json


@dataclass(frozen=True, eq=False)
class Polytope:
    """``write`` gives the set as certificates state it, and ``derive`` the proof that ``shape`` is that set.

    ``subject`` is the model whose assessments cut the set out, if it is described that way.
    Payoffs do not count on the outcomes that an update has ``ruled_out``, as they do on those of probability zero.
    """

    space: Space
    shape: Shape
    write: Callable[[], Json]
    derive: Callable[[], Json] = dict
    subject: Subject | None = None
    ruled_out: frozenset[int] = frozenset()

    @cached_property
    def possible(self) -> Vector:
        """The indicator of the outcomes that are not ruled out."""
        return Vector([int(outcome not in self.ruled_out) for outcome in range(self.shape.size)])

    @cached_property
    def statement(self) -> Json:
        return self.write()

    @cached_property
    def derivation(self) -> Json:
        return self.derive()

    @property
    def sure_loss(self) -> Sparse | None:
        """Stakes that lose at every outcome, if the set is empty."""
        found = self.subject and self.subject.cone.sure_loss
        return found.stakes if isinstance(found, Combination) else None

    def require_members(self) -> None:
        """Raise with the sure loss if the set is empty."""
        if self.subject and self.sure_loss is not None:
            raise InconsistentError(avoids(self.subject, "sure_loss"))

    def certificate(self, kind: str, query: Json, answer: object, proof: Json) -> Certificate:
        """The certificate of an answer about this set."""
        problem = {"kind": kind, "set": self.statement, **query}
        return Certificate(problem, answer, {"set": self.derivation, **proof})

    def measure(self, weights: Sparse) -> Measure:
        return Measure(self.space, self.shape.push(weights))

    def gamble(self, vector: Vector) -> Gamble:
        """The gamble with these values, as an event if it is one."""
        gamble = Gamble(self.space, vector)
        return gamble.as_event() if vector.denominator == 1 and set(vector.numerators) <= {0, 1} else gamble

    def stakes(self, stakes: Sparse) -> dict[Assessment, Fraction]:
        """Stakes by assessment."""
        return by_assessment(self.shape.names, stakes)

    def why_no_loss(self, gamble: Vector, stakes: Sparse) -> str:
        """The argument that no member expects a loss from a gamble."""
        shown = self.gamble(gamble)
        if isinstance(self.shape, Hull):
            points = self.shape.measures
            rows = ([str(Measure(self.space, point)), point.dot(gamble)] for point in points)
            title = f"No point expects a loss from {shown}, so no mixture of them does:"
            return Table.abridged(title, ["point", "expectation"], rows, len(points)).text()
        if not stakes:
            return f"{shown} is nowhere negative where a member can put mass."
        bets = listed((f"{text(stake)} × [{name}]" for name, stake in self.stakes(stakes).items()), len(stakes), 200)
        return f"No member expects a loss from {shown}, since it pays at least what these bets do: {bets}."

    def is_empty(self) -> Verdict:
        if self.subject and (loss := self.sure_loss) is not None:
            lost = avoids(self.subject, "sure_loss")
            certify = partial(self.certificate, "credal.empty", {}, True, {"stakes": sparse_json(loss)})
            return Verdict(True, Evidence(certify, lambda: lost.reason, stakes=self.stakes(loss)))
        weights = self.shape.any_member()
        certify = partial(self.certificate, "credal.empty", {}, False, {"weights": sparse_json(weights)})
        member = partial(self.measure, weights)
        return Verdict(False, Evidence(certify, lambda: f"it holds {member()}", measure=Later(member)))

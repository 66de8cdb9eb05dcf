"""Whether a plain model has a symmetry, in each of three senses."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice

from exact.core.answers import Evidence, Value, Verdict
from exact.core.certificates import Certificate, Json
from exact.core.gambles import Gamble
from exact.core.progress import track
from exact.errors import LimitError
from exact.models.desirability import explanations as say
from exact.models.desirability.assessments import pulled_back
from exact.models.desirability.losses import require_consistent
from exact.models.desirability.membership import (
    UNLISTED,
    addends_of,
    addends_proof,
    membership_proof,
    membership_reason,
)
from exact.models.desirability.model import Model, rebuilt
from exact.models.desirability.witnesses import Limit, Shortfall
from exact.models.exchangeability.indifference import Indifference
from exact.models.exchangeability.orbits import Images, orbits
from exact.numbers.rational_functions import current_point
from exact.numbers.rationals import text
from exact.numbers.vectors import Sparse, Vector, combine

MAX_TESTED = 4096  # outcomes

_BATCH = 512


@dataclass(frozen=True)
class InvarianceTest:
    """A model and the generators of a group. ``stated`` is how certificates name them, and ``shown`` how users do."""

    model: Model
    maps: Sequence[Images]
    stated: Json
    shown: Callable[[int], object]
    sense: str

    def answer(self) -> Verdict:
        """``sense`` is ``"strong"``, ``"weak"`` or ``"prevision"``."""
        require_consistent(self.model.subject)
        return self._weak() if self.sense == "weak" else self._strong()

    @cached_property
    def _weight(self) -> Vector:
        return self.model.subject.frame.weight() or self.model.subject.cone.ones

    def _certificate(self, holds: bool, proof: Json) -> Certificate:
        subject = self.model.subject
        problem = {"kind": "exchangeability.invariant", "model": subject.statement, "sense": self.sense, **self.stated}
        return Certificate(problem, holds, {"consistency": subject.consistency, **proof})

    def _difference(self, number: int, place: int) -> Vector:
        """``f`` less its permutation, for the indicator ``f`` of the image of an outcome."""
        unit = self.model.subject.cone.unit
        return unit(self.maps[number][place]).plus(-1, unit(place)).times(self._weight)

    def _lower(self, vectors: Sequence[Vector]) -> list[Value]:
        return self.model.lower_many([Gamble(self.model.space, vector) for vector in vectors])

    @cached_property
    def _indifference(self) -> Indifference | None:
        """An update may have given the observed event probability zero, so the credal set says nothing of it."""
        needs_programs = self.model.subject.is_updated or current_point()  # the shortcut takes whole numbers
        return None if needs_programs else Indifference(self.model.subject.cone)

    def _from_combination(self, vector: Vector, combination: Sparse) -> Json:
        assert self._indifference
        return Limit(self._indifference.stakes(vector, combination)).to_json()

    def _strong(self) -> Verdict:
        """The differences span all others. Each needs lower prevision 0, which settles all but the null addends."""
        cone, size = self.model.subject.cone, self.model.space.size
        if size > MAX_TESTED:
            raise LimitError(f"a model that is tested for this symmetry may have at most {MAX_TESTED:,} outcomes")
        moves = [(n, place) for n, images in enumerate(self.maps) for place in range(size) if images[place] != place]
        differences: list[Callable[[], Json]] = []
        for start in track(range(0, len(moves), _BATCH), "Permuting each outcome", -(-len(moves) // _BATCH)):
            batch = moves[start : start + _BATCH]
            vectors = [self._difference(*move) for move in batch]
            known = self._indifference.combinations(vectors) if self._indifference else [None] * len(batch)
            for move, vector, combination in zip(batch, vectors, known):
                if combination is not None:
                    differences.append(partial(self._from_combination, vector, combination))
                elif (value := self._lower([vector])[0]) < 0:
                    return self._not_strong(*move, combine([(-value / 2, self._weight)]), value)
                else:
                    differences.append(partial(from_below, value))
        if self.sense == "prevision":
            reason = "each gamble less its permutation has lower and upper prevision 0"
            return self._holds(reason, lambda: {"differences": [each() for each in differences]})

        inside = self._weight.numerators
        units = [
            cone.unit(x) for orbit in orbits(size, self.maps) for x in islice(filter(inside.__getitem__, orbit), 1)
        ]
        closed = list(islice(addends_of(self.model.subject), len(self._weight.support()), None))
        addends, proofs = units + [addend for addend, sure in closed if sure], list[Json]()
        for addend, floor in zip(track(addends, "Adding each generator", len(addends)), self._lower(addends)):
            limits = []
            for number, place in moves if floor == 0 else ():
                limit = cone.limit(self._difference(number, place), addend)
                if isinstance(limit, Shortfall):
                    return self._not_strong(number, place, combine([(limit.epsilon, addend)]))
                limits.append(limit.to_json())
            proofs.append({"floor": text(floor), **from_below(floor)} if floor else {"limits": limits})
        if not all(sure for _, sure in closed):
            return Verdict(None, Evidence(None, UNLISTED))

        def proof() -> Json:
            listed = [addend.to_json() for addend, _ in closed] if self.model.subject.is_updated else []
            return {
                "differences": [each() for each in differences],
                "addends": proofs,
                "closed": listed,
            } | addends_proof(self.model.subject)

        return self._holds("each gamble less its permutation is weakly desirable", proof)

    def _holds(self, reason: str, proof: Callable[[], Json]) -> Verdict:
        why = "It is enough to show that for the generators of the group" + (
            "." if self.sense == "weak" else " and the indicators of single outcomes, whose differences span the rest."
        )
        explanation = f"{reason.capitalize()}. {why} The certificate holds the bets for each."
        return Verdict(True, Evidence(lambda: self._certificate(True, proof()), reason, explanation))

    def _not_strong(self, number: int, place: int, addend: Vector, value: Value | None = None) -> Verdict:
        subject = self.model.subject
        gamble = self.model.space.event([self.model.space.outcome(self.maps[number][place])])
        total = self._difference(number, place).plus(1, addend)
        if value is not None:
            fault = f"has lower prevision {text(value)}, {value.reason}"
        else:
            fault = f"is not weakly desirable: {say.shown(subject, addend)} is desirable, but their sum is not"
        reason = f"the gamble {gamble} less its permutation by {self._named(number)} {fault}"
        given = {"epsilon": text(-value / 2)} if value is not None else {"addend": addend.to_json()}
        return self._refuted(number, gamble, reason, given, ("g", addend), ("f - permuted f + g", total))

    def _refuted(
        self, number: int, gamble: Gamble, reason: str, more: Json, good: tuple[str, Vector], bad: tuple[str, Vector]
    ) -> Verdict:
        """The ``good`` vector is desirable, and the ``bad`` one is not."""
        subject = self.model.subject
        support, layers = subject.cone.membership(good[1]), subject.cone.membership(bad[1])

        def certify() -> Certificate:
            named = {"generator": number, "gamble": gamble.to_json(), **more}
            return self._certificate(False, named | support.to_json() | layers.to_json())

        def explain() -> str:
            return say.paragraphs(
                f"With f = {gamble}: {reason}.",
                subject.frame.note(),
                membership_proof(subject, good[1], support, good[0]),
                membership_proof(subject, bad[1], layers, bad[0]),
            )

        details = {} if self.sense == "weak" else {"addend": Gamble(self.model.space, good[1])}
        found = subject.evidence(
            certify, reason, explain, layers, permutation=self.shown(number), gamble=gamble, **details
        )
        return Verdict(False, found)

    def _named(self, number: int) -> str:
        return str(self.shown(number)) if "variables" in self.stated else f"generator {number + 1}"

    def _weak(self) -> Verdict:
        """A permutation has finite order, so a model that includes its own image equals it."""
        subject, space, inside = self.model.subject, self.model.space, self._weight.numerators
        found = []
        for number, images in enumerate(self.maps):
            escaped = next((image for place, image in enumerate(images) if inside[image] > inside[place]), None)
            if escaped is not None:
                return self._not_weak(number, subject.cone.unit(escaped))
            moved = pulled_back(subject.assessments, space, images)
            found.append(self.model.implies(rebuilt(subject.prior, moved, subject.frame)))
            if found[-1].status == "refuted":
                return self._not_weak(number, found[-1].gamble.vector.take(sorted(images, key=images.__getitem__)))
        if any(verdict.status == "undecided" for verdict in found):
            return Verdict(None, Evidence(None, UNLISTED))
        reason = "each permutation of a desirable gamble is desirable"
        return self._holds(reason, lambda: {"images": [verdict.certificate.proof for verdict in found]})

    def _not_weak(self, number: int, vector: Vector) -> Verdict:
        subject, gamble = self.model.subject, Gamble(self.model.space, vector)
        moved = vector.take(self.maps[number]).times(self._weight)
        why = membership_reason(subject, moved, subject.cone.membership(moved))
        reason = f"the gamble {gamble} is desirable, but its permutation by {self._named(number)} is not: {why}"
        return self._refuted(number, gamble, reason, {}, ("f", vector), ("permuted f", moved))


def from_below(value: Value) -> Json:
    """The bets that show a lower prevision to be at least its value."""
    return {key: part for key, part in value.certificate.proof.items() if key not in ("consistency", "layers")}

"""Coherence: natural extension raises no assessed bound."""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from exact.core.answers import Evidence, Later, Verdict
from exact.core.certificates import Certificate, Json
from exact.core.progress import track
from exact.core.tables import listed
from exact.models.desirability import explanations as say
from exact.models.desirability.assessments import Assessment, ResolvedAssessment
from exact.models.desirability.cone import Cone, Lower
from exact.models.desirability.losses import avoids, require_consistent
from exact.models.desirability.subject import Subject
from exact.models.desirability.witnesses import Layers
from exact.numbers.rational_functions import current_point
from exact.numbers.rationals import text
from exact.numbers.sparse import dense, stored_entries
from exact.numbers.vectors import Sparse, Vector, combine
from exact.solver import Infeasible

_MANY = 100  # bounds, from which a sieve pays for importing numpy
_MOST_SIEVED = 2_000_000  # entries. Larger models with so many bounds are mostly sparse
_WIDE = 40  # outcomes
_FEW = 4  # bounds that one measure settles
_DEEP = 4  # layers, from which it pays to see what the proof of consistency shows
_NAMED = 12  # Of many bounds, a refutation names so many that are not tight, and the others are found on request.


def tightness(
    cone: Cone, bounds: list[int], enough: int | None = None
) -> tuple[list[tuple[Layers, list[int]]], dict[int, Lower]]:
    """The bets that are tight, grouped by the layers that show it, and the true prices of the others.

    It stops once ``enough`` bets have turned out not to be tight.
    """
    tight = _tight_by_consistency(cone, bounds)
    raised: dict[int, Lower] = {}
    settled_already = {index for _, met in tight for index in met}
    by_condition: dict[Vector | None, list[int]] = defaultdict(list)
    for index in bounds:
        if index not in settled_already:
            by_condition[cone.bets[index].weight].append(index)
    for weight, indices in by_condition.items():
        if len(raised) != enough:
            under_condition = _ConditionalBets(cone, weight, indices)
            raised |= islice(under_condition.raised(), enough and enough - len(raised))
            tight += under_condition.tight
    return tight, dict(sorted(raised.items()))


class _ConditionalBets:
    """The bets under one condition. Each measure that is found settles all the bets that it makes tight."""

    def __init__(self, cone: Cone, weight: Vector | None, indices: list[int]) -> None:
        self.cone, self.weight = cone, weight
        self.unsettled, self.suspects = dict.fromkeys(indices), _suspects(cone, indices)
        self.tight: list[tuple[Layers, list[int]]] = []

    def raised(self) -> Iterator[tuple[int, Lower]]:
        """The bets that are not tight, with their true prices."""
        bets = self.cone.bets
        self._settle_facets()
        tries_sums = len(self.unsettled) > _MANY and not current_point()
        for index, lower in _solved(self.cone, self.weight, self.unsettled):
            if lower.value > bets[index].price:
                del self.unsettled[index]
                yield index, lower
            if 0 < self._settle(lower) <= _FEW and tries_sums:
                self._settle_by_sums()
                tries_sums = False  # where sums help, they settle nearly all at once

    def _settle_facets(self) -> None:
        """Among many bounds on many outcomes most are facets, and a vertex lies on few that are still unsettled."""
        cone = self.cone
        is_many = cone.size >= _WIDE and len(self.unsettled) >= 3 * cone.size
        if self.weight is not None or not is_many or len(cone.bets) * cone.size > _MOST_SIEVED or current_point():
            return
        from exact.solver.facets import points_on_facets

        payoffs = [dense(cone.payoff(index).numerators) for index in cone.every_bet]
        if 2 * sum(stored_entries(bet.gain.numerators) for bet in cone.bets) > len(cone.bets) * cone.size:
            for index, masses in points_on_facets(payoffs, list(self.unsettled)):
                self.tight.append((Layers([dict(enumerate(map(Fraction, masses)))]), [index]))
                del self.unsettled[index]

    def _settle_by_sums(self) -> None:
        """The least sum of many gains may make far more of them tight than the least of any one does."""
        while len(self.unsettled) > _FEW:
            total = combine([(1, self.cone.bets[index].gain) for index in self.unsettled])
            if self._settle(self.cone.lower(total, self.weight)) <= _FEW:
                return

    def _settle(self, lower: Lower) -> int:
        point = lower.optimum.point
        met = self.cone.without_gain([index for index in self.suspects(point) if index in self.unsettled], point)
        if met:
            self.tight.append((lower.above, met))
        for index in met:
            del self.unsettled[index]
        return len(met)


def _tight_by_consistency(cone: Cone, bounds: list[int]) -> list[tuple[Layers, list[int]]]:
    """The bets with no expected gain in the first layer of a long proof of consistency that reaches their condition."""
    layers = cone.nonpositivity
    if not isinstance(layers, Layers) or len(layers.masses) < _DEEP or current_point():
        return []
    met, unreached = [], bounds
    for mass in layers.masses:
        still = cone.spared(unreached, mass)
        met += cone.without_gain(sorted(set(unreached).difference(still)), mass)
        unreached = list(still)
    return [(layers, sorted(met))] if met else []


def _solved(cone: Cone, weight: Vector | None, open_questions: dict[int, None]) -> Iterator[tuple[int, Lower]]:
    """The true price of each bet that is still open when its turn comes. Batches grow as more have been needed."""
    prices, solved = cone.prices(weight), dict[int, Lower]()
    for index in track(list(open_questions), "Checking each bound", len(open_questions)):
        if index not in open_questions:
            continue
        if index not in solved and (len(solved) < 4 or current_point()):
            solved[index] = cone.lower(cone.bets[index].gain, weight)
        elif index not in solved:
            gains = {j: cone.bets[j].gain for j in islice(open_questions, len(solved) // 2)}
            batch = prices.program.minimise_many([gain.numerators for gain in gains.values()])
            assert not isinstance(batch, Infeasible)
            for place, (j, gain) in enumerate(gains.items()):
                solved[j] = Lower(prices, batch.optimum(place), gain.denominator)
        yield index, solved[index]


def _suspects(cone: Cone, indices: list[int]) -> Callable[[Sparse], list[int]]:
    """A quick sieve that keeps every bet whose expected payoff is zero: it is then zero modulo 2^64 too."""
    if current_point() or len(indices) < max(_MANY, cone.size) or len(indices) * cone.size > _MOST_SIEVED:
        return lambda point: indices
    import numpy as np
    from numpy.typing import NDArray

    def wrapped(vector: Vector) -> NDArray[np.uint64]:
        entries = dense(vector.numerators)
        if isinstance(entries, array):
            return np.frombuffer(entries, np.uint64)
        return np.array([entry % 2**64 for entry in entries], np.uint64)

    payoffs, names = np.array([wrapped(cone.payoff(index)) for index in indices], np.uint64), np.array(indices)
    return lambda p: list(names[payoffs @ wrapped(Vector.from_sparse(p, cone.size)) == 0].tolist())


def _bounds(subject: Subject) -> list[int]:
    return [index for index, stated in enumerate(subject.assessments) if stated.kind in ("lower", "upper")]


def _bound(assessment: Assessment, lower: Lower) -> Fraction:
    return -lower.value if assessment.kind == "upper" else lower.value


def corrected(subject: Subject) -> list[ResolvedAssessment]:
    """The assessments, with each bound at its natural extension."""
    require_consistent(subject)
    assessments = list(subject.assessments)
    for index, lower in tightness(subject.cone, _bounds(subject))[1].items():
        assessments[index] = replace(assessments[index], bound=_bound(assessments[index], lower), name="")
    return assessments


def is_coherent(subject: Subject) -> Verdict:
    consistent = avoids(subject, "nonpositivity")
    if subject.is_updated:  # it states no bounds of its own
        return consistent
    if not consistent:
        problem = {"kind": "model.coherent"}
        evidence = subject.evidence(
            lambda: Certificate(problem | {"model": subject.statement}, False, consistent.certificate.proof),
            lambda: f"inconsistent: {consistent.reason}",
            consistent.explain,
            subject.cone.nonpositivity,
            raised={},
        )
        return Verdict(False, evidence)
    cone, assessments = subject.cone, subject.assessments
    bounds = _bounds(subject)
    enough = _NAMED if len(bounds) > _MANY else None
    tight, raised = tightness(cone, bounds, enough)
    is_complete = len(raised) != enough
    values = {index: _bound(assessments[index], lower) for index, lower in raised.items()}

    def certify() -> Certificate:
        needed = [] if raised and enough else tight  # a refutation stands without them
        proof: Json = {"tight": [layers.to_json() | {"assessments": met} for layers, met in needed]}
        proof["raised"] = {
            str(index): {"value": text(values[index])} | lower.below.to_json() | lower.above.to_json()
            for index, lower in raised.items()
        }
        return subject.certificate("coherent", {}, not raised, proof)

    def change(index: int) -> str:
        stated = assessments[index]
        moves = "falls" if stated.kind == "upper" else "rises"
        return f"{stated} is not tight: {text(stated.bound)} {moves} to {text(values[index])}"

    def reason() -> str:
        if raised:
            others = "" if is_complete else ", and perhaps more"
            return f"consistent, but {listed(map(change, raised), len(raised))}{others}"
        return "consistent, and each assessed bound is attained"

    def explain() -> str:
        parts = [f"The assessments are {reason()}.", consistent.explain()]
        for index, lower in raised.items():
            target = cone.bets[index].gain.plus(-lower.value, cone.weight(index))
            parts += [
                f"{change(index)}.",
                say.limit(subject, lower.below, target, cone.weight(index), "new bet"),
            ]
        for layers, met in [] if raised else tight:
            parts += [f"Attained, with expected payoff 0: {', '.join(str(assessments[j]) for j in met)}."]
            if layers is cone.nonpositivity:
                parts += ["Each is attained by the first of the measures above that reaches its condition."]
            else:
                parts += [say.layers(subject, layers, cone.payoff(met[0]), "the first of them")]
        return say.paragraphs(*parts)

    def changes() -> dict[Assessment, Fraction]:
        every = raised if is_complete else tightness(cone, bounds)[1]
        return {assessments[index]: _bound(assessments[index], lower) for index, lower in every.items()}

    return Verdict(not raised, Evidence(certify, reason, explain, raised=Later(changes)))

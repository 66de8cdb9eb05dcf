"""Coherence: natural extension raises no assessed bound."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from exact.core.answers import Evidence, Verdict
from exact.core.certificates import Certificate, Json
from exact.core.progress import track
from exact.core.tables import listed
from exact.models.desirability import explanations as say
from exact.models.desirability.assessments import Assessment
from exact.models.desirability.cone import Cone, Lower
from exact.models.desirability.losses import avoids, require_consistent
from exact.models.desirability.subject import Subject
from exact.models.desirability.witnesses import Layers
from exact.numbers.rationals import text
from exact.numbers.vectors import Sparse, Vector
from exact.solver import Infeasible, LinearProgram

_MANY = 100  # bounds, from which a sieve pays for importing numpy


def tightness(cone: Cone, bounds: list[int]) -> tuple[list[tuple[Layers, list[int]]], dict[int, Lower]]:
    """The bets that are tight, grouped by the layers that show it, and the true prices of the others."""
    by_condition: dict[Vector | None, list[int]] = defaultdict(list)
    for index in bounds:
        by_condition[cone.bets[index].weight].append(index)
    tight, raised = [], {}
    for weight, indices in by_condition.items():
        open_questions, suspects = dict.fromkeys(indices), _suspects(cone, indices)
        for index, lower in _solved(cone, weight, open_questions):
            if lower.value > cone.bets[index].price:
                raised[index] = lower
                del open_questions[index]
            point = lower.optimum.point
            met = cone.without_gain([j for j in suspects(point) if j in open_questions], point)
            if met:
                tight.append((lower.above, met))
            for settled in met:
                del open_questions[settled]
    return tight, dict(sorted(raised.items()))


def _solved(cone: Cone, weight: Vector | None, open_questions: dict[int, None]) -> Iterator[tuple[int, Lower]]:
    """The true price of each bet that is still open when its turn comes. Batches grow as more have been needed."""
    prices, solved = cone.prices(weight), dict[int, Lower]()
    for index in track(list(open_questions), "Checking each bound", len(open_questions)):
        if index not in open_questions:
            continue
        if index not in solved and (len(solved) < 4 or cone.program is not LinearProgram):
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
    if cone.program is not LinearProgram or len(indices) < max(_MANY, cone.size):
        return lambda point: indices
    import numpy as np

    def wrapped(vector: Vector) -> list[int]:
        return [entry % 2**64 for entry in vector.numerators]

    payoffs, names = np.array([wrapped(cone.payoff(index)) for index in indices], np.uint64), np.array(indices)
    return lambda p: list(names[payoffs @ np.array(wrapped(Vector.from_sparse(p, cone.size)), np.uint64) == 0].tolist())


def _bounds(subject: Subject) -> list[int]:
    return [index for index, stated in enumerate(subject.assessments) if stated.kind in ("lower", "upper")]


def _bound(assessment: Assessment, lower: Lower) -> Fraction:
    return -lower.value if assessment.kind == "upper" else lower.value


def corrected(subject: Subject) -> list[Assessment]:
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
    tight, raised = tightness(cone, _bounds(subject))
    values = {index: _bound(assessments[index], lower) for index, lower in raised.items()}

    def certify() -> Certificate:
        proof: Json = {"tight": [layers.to_json() | {"assessments": met} for layers, met in tight]}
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
            return f"consistent, but {listed(map(change, raised), len(raised))}"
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
            parts += [say.layers(subject, layers, cone.payoff(met[0]), "the first of them")]
        return say.paragraphs(*parts)

    changes = {assessments[index]: value for index, value in values.items()}
    return Verdict(not raised, Evidence(certify, reason, explain, raised=changes))

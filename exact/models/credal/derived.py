"""The ways to describe a credal set: by points, by a model, or as a marginal or an update of another."""

from __future__ import annotations

from collections.abc import Sequence

from exact.core.arguments import require_rule
from exact.core.certificates import Json
from exact.core.gambles import Event, require_nonempty
from exact.core.measures import Measure
from exact.core.spaces import Space
from exact.errors import InputError
from exact.models.credal.polytope import Polytope
from exact.models.credal.shapes import ConstraintShape, Hull, Shape
from exact.models.desirability.cone import Cone
from exact.models.desirability.losses import require_consistent
from exact.models.desirability.subject import Subject
from exact.models.desirability.witnesses import Layers
from exact.numbers.rationals import text
from exact.numbers.vectors import Vector, sparse_json


def of_points(space: Space, points: Sequence[Measure]) -> Polytope:
    """The convex hull of one or more measures."""
    if not points:
        raise InputError("a credal set given by points needs at least one")
    return Polytope(
        space,
        Hull([point.vector for point in points]),
        lambda: {"type": "points", "space": space.to_json(), "points": [point.to_json() for point in points]},
    )


def of_model(subject: Subject) -> Polytope:
    """The measures that respect the assessments, or for an updated model those above its lower previsions."""
    cone, space, weight = subject.cone, subject.frame.space, subject.frame.weight()

    def write() -> Json:
        return {"type": "model", "model": subject.statement}

    if weight is None:
        return Polytope(space, ConstraintShape(cone, subject.assessments), write, subject=subject)
    require_consistent(subject)
    reduction = cone.prices(weight).reduction

    def derive() -> Json:
        direction = {"direction": sparse_json(reduction.stakes), "factor": text(sum(reduction.factors))}
        return {"consistency": subject.consistency, **Layers(reduction.layers).to_json(), **direction}

    left = Cone(cone.size, [cone.bets[index] for index in reduction.left])
    names = [subject.assessments[index] for index in reduction.left]
    return Polytope(
        space,
        ConstraintShape(left, names, (cone.size, range(cone.size), weight)),
        write,
        derive,
        ruled_out=_outside(weight),
    )


def marginal(whole: Polytope, space: Space, targets: Sequence[int]) -> Polytope:
    """The distributions of the variable that takes outcome ``x`` to position ``targets[x]`` of ``space``."""
    whole.require_members()
    return Polytope(
        space,
        whole.shape.mapped(len(space), targets, whole.space.everything.vector),
        lambda: {"type": "marginal", "of": whole.statement, "space": space.to_json(), "map": list(targets)},
        lambda: {"of": whole.derivation},
        ruled_out=frozenset(range(len(space))).difference(targets[x] for x in whole.possible.support()),
    )


def conditioned(prior: Polytope, event: Event, rule: str) -> Polytope:
    """Bayes' rule on each member, or every measure on the event if its lower (natural) or upper probability is 0."""
    require_rule(rule)
    require_nonempty(event)
    prior.require_members()
    size, inside = prior.shape.size, event.vector
    probability, proof = prior.shape.minimum(inside if rule == "natural" else -inside)
    shape: Shape
    ruled_out = _outside(inside)
    if probability:
        ruled_out |= prior.ruled_out
        shape = prior.shape.mapped(size, range(size), inside)
    else:
        shape = Hull([Vector.indicator([outcome], size) for outcome in inside.support()])
    return Polytope(
        prior.space,
        shape,
        lambda: {"type": "given", "of": prior.statement, "event": event.to_json(), "rule": rule},
        lambda: {"of": prior.derivation, **proof.to_json()},
        ruled_out=ruled_out,
    )


def _outside(weight: Vector) -> frozenset[int]:
    return frozenset(outcome for outcome, entry in enumerate(weight.numerators) if not entry)

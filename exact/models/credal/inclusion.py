"""Whether a credal set holds a measure, includes another set, or equals it."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from exact.core.answers import Evidence, Verdict
from exact.core.certificates import Certificate, Json
from exact.core.measures import Measure
from exact.core.progress import track
from exact.core.tables import listed
from exact.models.credal.polytope import Polytope
from exact.models.credal.shapes import Hull, Separation, is_plain
from exact.models.credal.vertices import spanning_points, weights_of
from exact.models.desirability.explanations import paragraphs
from exact.numbers.rationals import text
from exact.numbers.vectors import Sparse, sparse_json


def _outside(polytope: Polytope, measure: Measure, found: Separation) -> str:
    if is_plain(polytope.shape):
        return f"{measure} breaks {listed(map(str, polytope.stakes(found.stakes)), len(found.stakes))}"
    loss = text(found.gamble.dot(measure.vector))
    return (
        f"{measure} gives {polytope.gamble(found.gamble)} the expectation {loss}, and no member expects a loss from it"
    )


def contains(polytope: Polytope, measure: Measure) -> Verdict:
    """Whether the measure is a member."""
    found = polytope.shape.locate(measure.vector)

    def certify() -> Certificate:
        proof = found.to_json() if isinstance(found, Separation) else {"weights": sparse_json(found)}
        query = {"measure": measure.to_json()}
        return polytope.certificate("credal.contains", query, not isinstance(found, Separation), proof)

    if isinstance(found, Separation):
        separation = found
        evidence = Evidence(
            certify,
            lambda: _outside(polytope, measure, separation),
            lambda: paragraphs(evidence.reason + ".", polytope.why_no_loss(*separation)),
            gamble=polytope.gamble(found.gamble),
        )
        return Verdict(False, evidence)
    return Verdict(True, Evidence(certify, lambda: _inside(polytope, measure, found)))


def _inside(polytope: Polytope, measure: Measure, weights: Sparse) -> str:
    shape = polytope.shape
    if not isinstance(shape, Hull):
        return f"{measure} {'' if is_plain(shape) else 'comes from a measure that '}respects every assessment"
    shares = {j: weight * shape.total(j) for j, weight in weights.items()}
    parts = (f"{text(share / sum(shares.values()))} × {polytope.measure({j: share})}" for j, share in shares.items())
    return f"{measure} is the mixture of {listed(parts, len(shares))}"


class _Inclusion(NamedTuple):
    """Why one set includes another, or else a ``stray`` member of the other."""

    proof: Callable[[], Json]
    reason: str
    stray: Measure | None = None


def _stray(outer: Polytope, inner: Polytope, weights: Sparse, found: Separation) -> _Inclusion:
    measure = inner.measure(weights)
    proof = {"weights": sparse_json(weights)}
    return _Inclusion(lambda: proof | found.to_json(), _outside(outer, measure, found), measure)


def _by_bets(outer: Polytope, inner: Polytope) -> _Inclusion:
    values, proof = inner.shape.minima(outer.shape.payoffs)
    for place, value in enumerate(values):
        if value < 0:
            found = outer.shape.locate(inner.shape.push(proof(place).weights))
            assert isinstance(found, Separation)
            return _stray(outer, inner, proof(place).weights, found)
    return _Inclusion(
        lambda: {"bets": [sparse_json(proof(place).stakes) for place in range(len(values))]},
        "every member of the smaller set respects each assessment of the larger",
    )


def _by_points(outer: Polytope, inner: Polytope) -> _Inclusion:
    (points, spanning), members = spanning_points(inner.shape), []
    for point, found in track(zip(points, outer.shape.locate_many(points)), "Locating each point", len(points)):
        if isinstance(found, Separation):
            return _stray(outer, inner, weights_of(inner.shape, point), found)
        members.append(found)
    reason = "each point that spans the smaller set is in the larger"
    return _Inclusion(lambda: {"within": list(map(sparse_json, members))} | spanning(), reason)


def _includes(outer: Polytope, inner: Polytope) -> _Inclusion:
    outer.space.require_same(inner.space, "other credal set")
    if (loss := inner.sure_loss) is not None:
        return _Inclusion(lambda: {"stakes": sparse_json(loss)}, "the smaller set is empty")
    return _by_bets(outer, inner) if is_plain(outer.shape) else _by_points(outer, inner)


def _verdict(kind: str, first: Polytope, second: Polytope, ways: dict[str, _Inclusion], reason: str) -> Verdict:
    strays = [found.stray for found in ways.values() if found.stray]

    def certify() -> Certificate:
        proof = {"other": second.derivation} | {way: found.proof() for way, found in ways.items()}
        return first.certificate(kind, {"other": second.statement}, not strays, proof)

    return Verdict(not strays, Evidence(certify, reason, "", **({"measure": strays[0]} if strays else {})))


def includes(outer: Polytope, inner: Polytope) -> Verdict:
    """Whether every member of ``inner`` is in ``outer``."""
    found = _includes(outer, inner)
    reason = f"a member of the other set is not in this one: {found.reason}" if found.stray else found.reason
    return _verdict("credal.includes", outer, inner, {"forward": found}, reason)


def equals(first: Polytope, second: Polytope) -> Verdict:
    """Whether each includes the other."""
    ways = {}
    for way, which, outer, inner in (("forward", "second", first, second), ("backward", "first", second, first)):
        ways[way] = found = _includes(outer, inner)
        if found.stray:
            reason = f"a measure is in the {which} set only: {found.reason}"
            return _verdict("credal.equals", first, second, {way: found}, reason)
    return _verdict("credal.equals", first, second, ways, "each set includes the other")

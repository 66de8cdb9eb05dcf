"""The kinds ``credal.*``: questions about one or two credal sets."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from ...arithmetic.polyhedra import rank
from ...arithmetic.vectors import Vector, combine
from ...printing import listed, show
from ...reading import (
    Json,
    Kind,
    Space,
    Verified,
    array,
    as_json,
    boolean,
    fields,
    formula_reader,
    rational,
    require,
    vector,
    weights,
)
from . import spread
from .stated import (
    Set,
    are_equal,
    column,
    expectation,
    hull,
    read_gamble,
    read_measure,
    read_set,
    require_same_outcomes,
    show_vector,
    unit,
)
from .vertices import require_all_rays


def _set(problem: Json, proof: Json, keys: str = "") -> Set:
    fields(problem, f"kind set {keys}")
    return read_set(problem["set"], proof["set"])


def _about(statement: str, found: Set) -> Verified:
    return Verified(f"{statement}\nin {found.text}")


def _dimension(vectors: Sequence[Vector]) -> int:
    return rank(len(vectors[0].entries), (tuple(each.entries) for each in vectors)) if vectors else 0


def envelope(side: str, problem: Json, answer: Json, proof: Json) -> Verified:
    found = _set(problem, proof, "gamble")
    gamble = read_gamble(problem["gamble"], found.space)
    value = found.least(gamble, proof) if side == "lower" else -found.least(-gamble, proof)
    require(rational(answer) == value, lambda: f"the proof shows {show(value)}")
    return _about(f"{side}({show_vector(gamble, found.space)}) = {show(value)}", found)


def empty(problem: Json, answer: Json, proof: Json) -> Verified:
    found = _set(problem, proof)
    if boolean(answer):
        found.require_empty(proof["stakes"])
    else:
        found.member(proof["weights"])
    return _about("there is no measure" if answer else "there is a measure", found)


def _excludes(found: Set, measure: Vector, proof: Json) -> None:
    gamble = read_gamble(proof["gamble"], found.space)
    found.accepts(gamble, proof["stakes"])
    require(expectation(gamble, measure) < 0, "the measure expects no loss from the gamble")


def _holds_all(found: Set, measures: Sequence[Vector], written: Json) -> None:
    for measure, shares in zip(measures, array(written, len(measures))):
        require(are_equal(found.member(shares), measure), "the weights give another measure")


def contains(problem: Json, answer: Json, proof: Json) -> Verified:
    found = _set(problem, proof, "measure")
    measure = read_measure(problem["measure"], found.space)
    if boolean(answer):
        _holds_all(found, [measure], as_json([proof["weights"]]))
    else:
        _excludes(found, measure, proof)
    return _about(f"the measure {measure.shown()} is {'' if answer else 'not '}a member", found)


def _includes(outer: Set, inner: Set, holds: bool, proof: Json) -> None:
    if not holds:
        _excludes(outer, inner.member(proof["weights"]), proof)
    elif "stakes" in proof:
        inner.require_empty(proof["stakes"])
    elif outer.columns is None:
        for bet, stakes in zip(outer.cone.bets, array(proof["bets"], len(outer.cone.bets))):
            inner.accepts(bet.payoff, stakes)
    else:
        _holds_all(outer, inner.generators(proof), proof["within"])


def compared(relation: str, problem: Json, answer: Json, proof: Json) -> Verified:
    first, second = _set(problem, proof, "other"), read_set(problem["other"], proof["other"])
    require_same_outcomes(first.space, second.space)
    pairs = {"forward": (first, second)} | ({"backward": (second, first)} if relation == "equal" else {})
    ways = list(pairs) if boolean(answer) else ["forward" if "forward" in proof else "backward"]
    for way in ways:
        _includes(*pairs[way], boolean(answer), proof[way])
    verb = f"{relation}s" if answer else f"does not {relation}"
    statement = f"the first set {verb} the second\nthe first is {first.text}\nthe second is {second.text}"
    return Verified(statement)


def vertices(problem: Json, answer: Json, proof: Json) -> Verified:
    found = _set(problem, proof)
    points = [read_measure(point, found.space) for point in array(answer)]
    if not points:
        found.require_empty(proof["stakes"])
        return _about("there is no vertex", found)
    by_mixtures = found.hull or "spanning" in proof  # the way that needs only an ordered field
    if found.columns is not None or by_mixtures:
        _holds_all(found, points, proof["members"])
    if by_mixtures:
        for place, written in enumerate(array(proof["exposing"], len(points))):
            gamble = read_gamble(written, found.space)
            losers = [other for other, point in enumerate(points) if expectation(gamble, point) < 0]
            require(losers == [place], "a vertex is not set apart from the others")
        spanning = found.generators(proof.get("spanning", {}))
        _holds_all(hull(found.space, list(map(column, points)), ""), spanning, proof["mixtures"])
    else:
        found.require_vertices(points, proof)
    return _about(f"the vertices are {listed(map(Vector.shown, points), len(points))}", found)


def listed_vertices(written: Json, points: object, proof: Json, space: Space) -> list[list[Fraction]]:
    """The points, once they are shown to be the vertices of a set on this space."""
    vertices(as_json({"kind": "credal.vertices", "set": written}), as_json(points), proof)
    require_same_outcomes(read_set(written, proof["set"]).space, space)
    return [vector(point, space.size) for point in array(points)]


def _require_spanned(found: Set, terms: list[Vector], written: Json) -> None:
    """Each bet, and each outcome's mass, is a nonnegative sum of the terms."""
    bets, size = found.cone.bets, found.space.size
    for place, factors in enumerate(array(written, len(bets) + size)):
        given = bets[place].payoff if place < len(bets) else unit(place - len(bets), found.space)
        rest = combine([(-1, given), *((factor, terms[j]) for j, factor in weights(factors, len(terms)).items())])
        require(not any(rest.entries), "a constraint does not follow from the facets and equalities")


def _distinct(members: list[Vector]) -> list[Vector]:
    if formula_reader.get() is None:
        return list(dict.fromkeys(members))
    return [each for place, each in enumerate(members) if not any(are_equal(each, x) for x in members[:place])]


def _require_all_facets(members: list[Vector], faces: list[int], equalities: int, size: int) -> None:
    """Inequalities that are tight at these masks of the members are the facets of their hull, which is so the set."""
    require(_dimension(members) == size - equalities, "an equality may be missing")
    if len(members) == 1:
        require(not faces, "a single point has no facet")
    else:
        require(bool(faces), "a facet is missing")
        require_all_rays([tuple(member.entries) for member in members], faces, size, equalities, "facet")


def facets(problem: Json, answer: Json, proof: Json) -> Verified:
    found = _set(problem, proof)
    fields(answer, "facets equalities")
    sides, flat = ([read_gamble(each, found.space) for each in array(answer[key])] for key in ("facets", "equalities"))
    valid = [*sides, *flat, *(-side for side in flat)]
    for side, stakes in zip(valid, array(proof["valid"], len(valid))):
        found.accepts(side, stakes)
    require(_dimension(flat) == len(flat), "the equalities are not independent")
    members = [found.member(each) for each in array(proof["members"])]
    if found.columns is not None:
        members = _distinct(members)
    faces = [sum(1 << j for j, member in enumerate(members) if not expectation(side, member)) for side in sides]
    if found.columns is None:
        alone = faces == [1 << place for place in range(len(sides))]
        require(alone and len(members) > len(sides), "each facet needs a member on it alone, and one is on none")
        _require_spanned(found, [*valid, found.ones], proof["spanning"])
    else:
        _require_all_facets(members, faces, len(flat), found.space.size)
    shown = [f"P({show_vector(side, found.space)}) >= 0" for side in sides]
    shown += [f"P({show_vector(side, found.space)}) = 0" for side in flat]
    return _about(f"the facets and equalities are {listed(shown, len(shown))}", found)


KINDS: dict[str, Kind] = {
    "lower": partial(envelope, "lower"),
    "upper": partial(envelope, "upper"),
    "empty": empty,
    "contains": contains,
    "includes": partial(compared, "include"),
    "equals": partial(compared, "equal"),
    "vertices": vertices,
    "facets": facets,
    **spread.KINDS,
}

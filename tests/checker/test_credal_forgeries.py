"""Each forgery passes every condition of the checker but one."""

import json
from functools import cache
from random import Random

import pytest

from exact import CredalSet, Model, P, Space, desirable, strong_product, verify
from tests.certificates import accepted, forged, rejected, skips_nothing

space, coin = Space("abc"), Space("ht")
a, b, c = (space.event([outcome]) for outcome in space)
half = CredalSet(space, [P(a) >= "1/2"])
vacuous, nothing = Model(space).credal_set(), CredalSet(space, [P(a) >= 2])
edge = CredalSet(space, [[1, 0, 0], [0, 1, 0], ["1/2", "1/2", 0]])
flat = CredalSet(space, [P(c) <= 0])
triangle = CredalSet(space, [[1, 0, 0], [0, 1, 0], [0, 0, 1]])
square = CredalSet(space, [P(a) <= "1/2", P(b) <= "1/2"])
toss = CredalSet(coin, [[1, 0], [0, 1]])

ANSWERS = {
    "lower": lambda: half.lower(a),
    "point lower": lambda: edge.lower(a),
    "empty": nothing.is_empty,
    "not empty": half.is_empty,
    "contains": lambda: half.contains([1, 0, 0]),
    "excludes": lambda: half.contains([0, 1, 0]),
    "by bets": lambda: half.includes(half),
    "by points": lambda: triangle.includes(edge),
    "by simplex": lambda: edge.includes(flat),
    "of empty": lambda: half.includes(nothing),
    "stray": lambda: half.includes(edge),
    "equals": lambda: flat.equals(edge),
    "no vertex": nothing.vertices,
    "square": square.vertices,
    "simplex": vacuous.vertices,
    "hull": edge.vertices,
    "image": vacuous.given(~c, rule="regular").vertices,
    "facets": flat.facets,
    "hull facets": edge.facets,
    "triangle facets": triangle.facets,
    "point facets": CredalSet(space, [[1, 0, 0]]).facets,
    "open update": lambda: Model(space, [P(a - b) >= 0]).given(~c).credal_set().lower(a),
    "closed update": lambda: Model(space, [desirable(a - b)]).given(~c).credal_set().lower(a),
    "given": lambda: vacuous.given(~c).lower(a),
    "marginal": lambda: half.image(lambda x: "h" if x == "a" else "t", coin).is_empty(),
    "strong": lambda: strong_product(toss, toss).is_empty(),
}

A, B, C, ZERO = ["1", "0", "0"], ["0", "1", "0"], ["0", "0", "1"], ["0", "0", "0"]
MIDDLE = ["1/2", "1/2", "0"]
AT = [{str(x): "1"} for x in range(3)]
TOSS = toss.polytope.statement
ONE_END = {"answer": [A], "proof.members": [AT[0]]}
HALF_EDGE = {
    "problem.set.points": [A, MIDDLE],
    "proof.forward.members": [AT[0], {"0": "1", "1": "1"}],
    "proof.forward.within": AT[:2],
}
AS_SIMPLEX = {
    "proof.facets": ...,
    "proof.coordinates": [["1", "1", "1"]],
    "proof.nonnegative": [{}],
    "proof.remainders": [{}] * 3,
}

FORGERIES = [
    ("lower", {"answer": "1/3"}, "the proof shows 1/2"),
    ("lower", {"answer": "0", "proof.weights": AT[1], "proof.stakes": {}}, "does not respect"),
    ("lower", {"answer": "1", "proof.weights": AT[0]}, "the bets should pay"),
    ("point lower", {"answer": "1", "proof.weights": AT[0]}, "at point 2"),
    ("not empty", {"proof.weights": {}}, "no mass"),
    ("not empty", {"answer": True, "proof.stakes": {}}, "do not lose surely"),
    ("empty", {"problem.set.model.assessments.0.bound": "1"}, "do not lose surely"),
    ("empty", {"answer": False, "proof.weights": AT[0]}, "does not respect"),
    ("contains", {"problem.measure": B}, "another measure"),
    ("excludes", {"problem.measure": MIDDLE}, "expects no loss"),
    ("excludes", {"proof.stakes": {}}, "the bets should pay"),
    ("by bets", {"problem.other.model.assessments.0.bound": "1/3"}, "the bets should pay"),
    ("by bets", {"problem.other.model.frame.space.outcomes": ["a", "c", "b"]}, "same outcomes"),
    ("by points", {"problem.other.points.0": C}, "another measure"),
    ("of empty", {"problem.other.model.assessments.0.bound": "0"}, ""),
    ("stray", {"proof.forward.weights": AT[0]}, "expects no loss"),
    ("equals", {"proof.backward.within.0": AT[1]}, "another measure"),
    ("no vertex", {"problem.set.model.assessments.0.bound": "1"}, "do not lose surely"),
    ("square", {"answer": [C, C]}, "listed twice"),
    ("square", {"answer.0": A}, "does not respect"),
    ("square", {"answer.0": ["1/2", "1/4", "1/4"]}, "no vertex"),
    ("square", {"answer.3": ...}, "vertex is missing"),
    ("square", {"answer": [C]}, "vertex is missing"),
    ("square", {"answer": [["1/4", "1/4", "1/2"]]}, "no vertex"),
    ("simplex", {"answer": [A, B]}, "vertex is missing"),
    ("simplex", {"answer": [A, MIDDLE, C]}, "no vertex"),
    ("by simplex", HALF_EDGE, "no vertex"),
    ("by simplex", {"proof.forward.members": [], "proof.forward.within": []}, "vertex is missing"),
    ("image", {"answer.0": ["1/2", "0", "1/2"]}, "another measure"),
    ("image", ONE_END, "vertex is missing"),
    ("image", ONE_END | {"proof.facets": ...}, "vertex is missing"),
    ("image", ONE_END | {"proof.facets": [["0", "-1", "-1"]], "proof.valid": [{}]}, "the bets should pay"),
    ("image", ONE_END | AS_SIMPLEX, "the bets should pay"),
    ("triangle facets", {"answer.facets.2": ..., "proof.valid.2": ...}, "facet is missing"),
    ("triangle facets", {"answer.facets": [], "proof.valid": []}, "facet is missing"),
    ("hull", {"proof.exposing.0": ZERO}, "not set apart"),
    ("hull", {"proof.exposing.0": ["-1", "-1", "0"]}, "not set apart"),
    ("hull", {"problem.set.points.2": C}, "another measure"),
    ("hull facets", {"answer.complete": True}, "unknown keys"),
    ("hull facets", {"answer.facets.0": ["1", "-1", "0"]}, "the bets should pay"),
    ("point facets", {"answer.equalities": [B, B]}, "not independent"),
    ("point facets", {"answer.equalities": [B], "proof.valid": [{}, {}]}, "may be missing"),
    ("point facets", {"answer.facets": [A], "proof.valid": [{}] * 5}, "no facet"),
    ("hull facets", {"answer.facets": [A, A]}, "listed twice"),
    ("hull facets", {"answer.facets": [A, ZERO]}, "facet is missing"),
    ("facets", {"proof.members": [AT[1], AT[0]]}, "on it alone"),
    ("facets", {"proof.members": [AT[1], AT[1], {"0": "1", "1": "1"}]}, "on it alone"),
    ("facets", {"proof.spanning.1": {}}, "does not follow"),
    ("facets", {"proof.spanning.3": {"0": "1"}}, "does not follow"),
    (
        "open update",
        {"proof.set.layers": [], "proof.stakes": {"0": "1/2"}, "proof.weights": {"0": "1", "1": "1"}, "answer": "1/2"},
        "no slack",
    ),
    ("closed update", {"proof.set.consistency.layers": []}, "no measure rules out"),
    ("given", {"problem.set.event": ["2", "2", "0"]}, "not an event"),
    ("marginal", {"problem.set.space": {"product": [{"outcomes": ["x", "y"]}] * 24}}, "too large"),
    ("strong", {"problem.set.factors": [TOSS] * 12, "proof.set.factors": [{"set": {}}] * 12}, "too large"),
]


@cache
def answer(name):
    return ANSWERS[name]()


@pytest.mark.parametrize("name", ANSWERS)
def test_the_honest_certificate_is_accepted_and_wholly_read(name):
    assert skips_nothing(accepted(answer(name)))


@pytest.mark.parametrize(("name", "changes", "because"), FORGERIES)
def test_a_forgery_is_rejected(name, changes, because):
    assert rejected(forged(answer(name), changes), because)


def test_a_list_without_facets_in_its_proof_is_still_shown_to_be_complete():
    assert verify(json.dumps(forged(answer("image"), {"proof.facets": ...})))


@pytest.mark.parametrize("seed", range(20))
def test_no_vertex_and_no_facet_of_a_degenerate_polytope_can_be_left_out(seed):
    random, five = Random(seed), Space("abcde")
    bets = [[random.choice([-1, 0, 0, 1, 1]) for _ in five] for _ in range(random.randint(1, 6))]
    bets += [[-entry for entry in bets[0]]] * (seed % 3 == 0)
    found = CredalSet(five, [P(bet) >= 0 for bet in bets])
    if len(vertices := found.vertices()) < 2:
        return
    facets = CredalSet(
        five, [*vertices, five.measure([(x + y) / 2 for x, y in zip(*(each.vector for each in vertices[:2]))])]
    ).facets()
    assert verify(vertices.certificate)
    assert verify(facets.certificate)
    assert verify(found.given(five.event(list("abcd")), rule="regular").vertices().certificate)
    for place in range(len(vertices)):
        assert rejected(forged(vertices, {f"answer.{place}": ...}), "vertex is missing")
    for place in range(len(facets)):
        assert rejected(forged(facets, {f"answer.facets.{place}": ..., f"proof.valid.{place}": ...}), "is missing")

"""Each condition of the checker on targets, tubes and constructions rejects a forgery."""

from functools import cache

import pytest

from exact import Space, Target, construct, periodic
from tests.certificates import accepted, document, forged, rejected, skips_nothing

COIN, ABC = Space("ht"), Space("abc")
A, B, C = ["1", "0", "0"], ["0", "1", "0"], ["0", "0", "1"]
AB, AC, BC = ["1/2", "1/2", "0"], ["1/2", "0", "1/2"], ["0", "1/2", "1/2"]
P, Q, FAIR = ["1/3", "2/3"], ["2/3", "1/3"], ["1/2", "1/2"]
BENT = Target.path(ABC, [A, B, C])
ACROSS = ABC.sequence("a") * 10 + ABC.sequence("c") * 90
SEEN = COIN.sequence("ht" * 2000)

ANSWERS = {
    "attainable": lambda: BENT.is_attainable(),
    "outside": lambda: Target(COIN, [P]).is_attainable([Q, FAIR]),
    "apart": lambda: Target(ABC, [[A, AB], [B, C]]).is_connected(),
    "distance": lambda: BENT.squared_distance(["1/4", 0, "3/4"]),
    "cluster": lambda: periodic(COIN.sequence("ht")).clusters_on(COIN.measure(FAIR)),
    "triangle": lambda: periodic(ABC.sequence("abc")).clusters_on(Target.hull(ABC, [A, B, C])),
    "tube": lambda: ACROSS.stays_within(0, Target.hull(ABC, [A, C])),
    "hull": lambda: ACROSS.stays_within(0, Target.hull(ABC, [A, C, B])),
    "drift": lambda: SEEN.stays_within("1/10", COIN.measure(FAIR), 3900, 4000),
    "strays": lambda: ACROSS.stays_within("1/2", BENT, 20, 20),
    "covers": lambda: ACROSS.comes_within("1/2", Target.hull(ABC, [A, C])),
    "square": lambda: ABC.sequence("a").comes_within(2, Target.hull(ABC, [B, C, AC, AB])),
    "misses": lambda: ACROSS.comes_within("1/2", ABC.measure(B)),
    "built": lambda: construct(Target.hull(COIN, [P, Q]), "1/4", recurring=True).confirmed,
}


@cache
def answer(name):
    return ANSWERS[name]()


@pytest.mark.parametrize("name", ANSWERS)
def test_the_true_certificate_is_accepted_and_read_whole(name):
    assert skips_nothing(accepted(answer(name)))


PART = "proof.parts.0"
EDGE = {"vertices": [0, 1], "gambles": [B, C]}
POINT = {"vertices": [0], "gambles": [["1", "1", "1"]]}
NESTED = [{"word": [0, 1]}, *({"repeat": n, "times": "2"} for n in range(17))]


@pytest.mark.parametrize(
    ("name", "changes", "because"),
    [
        ("attainable", {"proof.inside.0": {"1": "1"}}, "not the given mixture"),
        ("attainable", {"proof.inside.0": {"0": "2"}}, "sum to 1"),
        ("attainable", {"proof.links": []}, "do not join"),
        ("attainable", {"proof.links.0.weights.0": {"0": "1"}}, "do not meet"),
        ("attainable", {"problem.target.0": []}, "empty"),
        ("triangle", {"answer": True}, "is not the target"),
        ("outside", {"proof.gamble": ["1", "1"]}, "separates nothing"),
        ("apart", {"proof.half": [], "proof.gambles": []}, "empty"),
        ("apart", {"proof.half": [0, 1], "proof.gambles": []}, "empty"),
        ("apart", {"proof.gambles.0": ["0", "0", "0"]}, "may meet"),
        ("distance", {"answer": "27/32"}, "another distance"),
        ("distance", {"answer": "1/8", "proof.nearest.1": {"1": "1"}}, "not the nearest"),
        ("cluster", {"answer": False}, "is the target"),
        ("cluster", {"problem.target.0": [FAIR, Q]}, "is not the target"),
        ("tube", {"problem.target.0.1": AC}, "not shown to be near"),
        ("tube", {"problem.radius": "-1"}, "negative"),
        ("tube", {"proof.pieces.0.stop": "99"}, "end before"),
        ("tube", {"proof.pieces.0.stop": "101"}, "range"),
        ("tube", {"proof.pieces.0.drift": True}, "not shown to be near"),
        ("tube", {"problem.sequence.rules": NESTED, "problem.stop": "262144", "proof.pieces.0.stop": "262144"}, "many"),
        ("hull", {"proof.pieces.0.near": ...}, "not shown to be near"),
        ("drift", {"problem.start": "3000"}, "not shown to be near"),
        ("strays", {"problem.radius": "31/50"}, "is near"),
        ("strays", {"problem.radius": "31/50", "proof.nearest": [{"0": "1"}, {"1": "1"}]}, "not the nearest"),
        ("strays", {"proof.index": "21"}, "range"),
        ("covers", {f"{PART}.cells": ["1"]}, "not near all of its cell"),
        ("covers", {f"{PART}.cells": [[0, 1]]}, "uncovered"),
        ("covers", {f"{PART}.cells": ["101"]}, "range"),
        ("covers", {"problem.radius": "2", f"{PART}.cells": [[0, 1], "1"] * 2001}, "too often"),
        ("square", {f"{PART}.simplices": [], f"{PART}.cells": []}, "no simplex"),
        ("square", {f"{PART}.simplices.1": ..., f"{PART}.cells.1": ...}, "behind an inner face"),
        ("square", {f"{PART}.simplices": [EDGE], f"{PART}.cells": ["1"]}, "lower dimension"),
        ("square", {f"{PART}.simplices": [POINT], f"{PART}.cells": ["1"]}, "lower dimension"),
        ("square", {f"{PART}.simplices.0.gambles.0": ["0", "0", "0"]}, "no coordinates"),
        ("misses", {"problem.radius": "3/2"}, "may be near"),
        ("misses", {"problem.target.0.0": AC, "problem.radius": "1/10"}, "may be near"),
        (
            "misses",
            {"problem.target.0.0": AC, "problem.radius": "0", "problem.stop": "20", "proof.pieces": [{"stop": "20"}]},
            "may",
        ),
        ("built", {"answer": False}, "only a construction that holds"),
        ("built", {"problem.measures": [0]}, "not one of the measures"),
        ("built", {"problem.measures": [0, 1, FAIR]}, "does not recur"),
        ("built", {"problem.stages.0.radius": "1/100", "problem.target.0": [["1", "0"]]}, "not shown to be near"),
        ("built", {"problem.stages.0.reach": "1/100"}, "not near all of its cell"),
    ],
)
def test_a_forgery_is_rejected(name, changes, because):
    assert rejected(forged(answer(name), changes), because)


def test_an_average_at_exactly_the_radius_is_near():
    space = Space("abcd")
    start, point = space.sequence([["1/2", "1/2", 0, 0]]), space.measure([0, 0, "1/2", "1/2"])
    assert accepted(start.comes_within(1, point)) and accepted(start.stays_within(1, point))
    for refuted in start.comes_within("1/2", point), start.stays_within("1/2", point):
        assert document(refuted)["answer"] is False and rejected(forged(refuted, {"problem.radius": "1"}))

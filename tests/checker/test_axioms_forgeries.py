"""Each forgery passes every condition of the checker but one."""

import json

import pytest

from exact import GambleSet, Space, verify
from tests.certificates import accepted, forged, rejected, skips_nothing

two = Space("ab")
f = GambleSet.unknown(two)
a, b = f["a"], f["b"]
cone = GambleSet.generated(two, open=[[1, 0], [1, 1]], closed=[[0, 1]])
rays = GambleSet.generated(two, closed=[[1, 0], [0, 1]])

ANSWERS = {
    "D1": lambda: (a > 0).satisfies("D1"),
    "coherent": lambda: ((a > 0) & (b == 0)).is_coherent(b == 0),
    "sum": lambda: (a > 0).union(b > 0).satisfies("D4"),
    "scaling": lambda: (a > 1).satisfies("D3"),
    "permutable": GambleSet.positive(two**2).is_permutable,
    "weakly": lambda: (a > 0).is_weakly_desirable([0, -1]),
    "equals": lambda: rays.equals(GambleSet.positive(two)),
    "two cones": lambda: rays.union(cone).equals(GambleSet.positive(two)),
    "inside": lambda: cone.contains([2, 2]),
    "outside": lambda: cone.contains([-1, 0]),
    "derived": lambda: (~(a > 0)).contains([0, 0]),
    "plus": lambda: (rays + (a >= 1)).contains([1, 0]),
    "hull": lambda: GambleSet.of(two, [[1, 0], [0, 1]]).conical_hull().contains([1, 1]),
    "no hull": lambda: GambleSet(two).conical_hull().contains([1, 1]),
    "image": lambda: (a > 0).image(lambda g: 2 * g + 1).contains([2, 0]),
    "preimage": lambda: (-rays).contains([-1, 0]),
    "joined": lambda: (~(a > 0) & (b > 0)).union(a > 1).contains([2, 0]),
    "smaller": lambda: (a > 0).restricted(["a"]).is_coherent(),
    "ray": lambda: rays.contains([1, 0]),
}
NO = {"answer": False}


def above(weights, bound=0, relation=">="):
    return {"weights": list(map(str, weights)), "relation": relation, "bound": str(bound)}


FORGERIES = [
    ("D1", {"problem.set.0.0.relation": ">="}, "no strict"),
    ("D1", {"proof.trees.0.0.multipliers": {"0": "1"}}, "do not cancel"),
    ("weakly", {"problem.gamble": ["-1", "0"]}, "do not cancel"),
    ("sum", {"proof.members.0.gamble": ["0", "0"], "proof.members.1.gamble": ["0", "0"]}, "breaks an inequality"),
    ("sum", {"proof.members": [{"gamble": ["1", "0"], "piece": 0, "coefficients": []}] * 2}, "do not break"),
    ("scaling", {"proof.factor": "-1"}, "not positive"),
    ("scaling", {"proof.factor": "0"}, "not positive"),
    ("permutable", {"problem.space.product.1.outcomes": ["c", "d"]}, "differ in range"),
    ("inside", {"proof.coefficients": [["-1", "3", "-1"]]}, "negative"),
    ("inside", {"proof.coefficients": [["0", "2", "0"]]}, "must be used"),
    ("inside", {"proof.coefficients": [["1", "1", "2"]]}, "another gamble"),
    ("ray", {"problem.gamble": ["0", "0"], "proof.facets": [[]], "proof.coefficients": [["0", "0"]]}, "must be used"),
    ("inside", NO, "meets a piece"),
    ("inside", NO | {"proof.facets": [[{"weights": ["1", "-2"], "strict": False}]]}, "breaks a facet"),
    ("ray", NO | {"proof.facets": [[{"weights": ["0", "1"], "strict": True}]]}, "strict facet"),
    ("inside", NO | {"proof.facets": [[{"weights": ["0", "0"], "strict": True}]]}, "strict facet"),
    ("two cones", {"proof.facets.1": []}, "facet of a cone is missing"),
    ("equals", {"proof.facets.0.2.strict": False}, "facet of a cone is missing"),
    ("preimage", {"proof.facets": [[]]}, "facet of a cone is missing"),
    ("plus", {"proof.facets": [[]]}, "facet of a cone is missing"),
    ("plus", {"proof.definitions.2.pieces": [[above([1, 0], 1, ">")]]}, "leave out"),
    ("plus", {"proof.definitions.2.pieces": [[above([1, 0], 0, ">")]]}, "let in"),
    ("derived", {"proof.definitions.1.pieces": [[]]}, "in a set and in its complement"),
    ("derived", {"proof.definitions.1.pieces": [[above([-1, 0])], []]}, "in a set and in its complement"),
    ("derived", {"proof.definitions.1.pieces": [[above([-1, 0], 0, ">")]]}, "neither in a set"),
    ("derived", {"proof.definitions.1.pieces": [[above([-1, 0]), above([0, 1])]]}, "neither in a set"),
    ("hull", {"proof.definitions.1.pieces": [[above([1, 0]), above([0, 1])]]}, "let in"),
    ("hull", {"proof.definitions.1.pieces": [[above([1, 0], 0, ">"), above([0, 1])]]}, "leave out"),
    ("hull", {"proof.definitions.1.parts.0": [above([1, 0], 1, "="), above([0, 1], 0)]}, "let in"),
    ("hull", {"proof.definitions.1.stages.0": [[]]}, "let in"),
    ("hull", {"proof.definitions.1.stages": []}, "0 entries instead of 1"),
    ("no hull", {"proof.definitions.1.pieces": [[]]}, "hull of no gambles"),
    ("image", {"problem.definitions.1.offset": ["0", "1"]}, "leave out"),
    ("image", {"problem.definitions.1.columns.1": ["0", "0"]}, "let in"),
    ("preimage", {"problem.definitions.1.offset": ["-2", "0"]}, "breaks an inequality"),
    ("joined", {"problem.definitions.5.operation": "intersection"}, "malformed"),
    ("joined", {"problem.definitions.5.of": [3, 5]}, "malformed"),
    ("joined", {"problem.definitions.0.space.outcomes": ["b", "a"]}, "same outcomes"),
    ("joined", {"problem.definitions.4.space.outcomes": ["b", "a"]}, "same outcomes"),
    ("smaller", {"problem.space.outcomes": ["b"]}, "same outcomes"),
    ("D1", {"problem.space.outcomes": ["x"] * 1001}, "too large"),
]


@pytest.mark.parametrize("name", ANSWERS)
def test_honest_certificates_are_read_whole(name):
    assert skips_nothing(accepted(ANSWERS[name]()))


@pytest.mark.parametrize(("name", "changes", "because"), FORGERIES)
def test_forgery(name, changes, because):
    assert rejected(forged(accepted(ANSWERS[name]()), changes), because)


def test_a_set_that_doubles_at_each_step_uses_up_the_allowance():
    space = two.to_json()
    definitions = [{"operation": "listed", "space": space, "pieces": [[{"open": [["1", "0"]], "closed": []}]]}]
    definitions += [{"operation": "intersection", "space": space, "of": [k, k]} for k in range(60)]
    changes = {"problem.definitions": definitions, "proof.definitions": [{}] * 61, "proof.facets": [[]]}
    assert verify(json.dumps(forged(ANSWERS["derived"](), changes)), effort=0.01).status == "undecided"

"""Forged certificates about models of many variables. Each is wrong in one way, and must be rejected for it."""

from fractions import Fraction
from random import Random

import pytest

from exact import DecomposedModel, P, Space, Variables, desirable, maximal
from tests.certificates import document, forged, places, rejected, skips_nothing, wholly_accepted

X = Variables(Space(["y", "n"]), 6)
E = {i: X[i]["y"] for i in range(1, 7)}
RULES = DecomposedModel(X, [P(E[1]) >= "1/2", [P(E[i + 1], given=E[i]) >= "2/3" for i in range(1, 6)]])
MARGINALS = DecomposedModel(X, [P(E[i]).between("1/3", "2/3") for i in E])
LAST = RULES.lower(E[6])
MOST = MARGINALS.lower(X.count("y").compare(">=", 2))
LEAF = {"variables": [0], "values": ["1", "0"]}

NOT_WEAKLY = {"problem.kind": "variables.weakly_desirable", "problem.rule": ..., "answer": False, "proof.value": "0"}


def test_the_honest_answers():
    assert wholly_accepted(LAST) == Fraction(1, 2) * Fraction(2, 3) ** 5
    assert wholly_accepted(MOST) == Fraction(1, 5)  # a count of 1 or 6, with mean 2
    assert skips_nothing(LAST)


@pytest.mark.parametrize("answer", [LAST, MOST])
@pytest.mark.parametrize(("change", "cause"), [(1, "too much"), (-1, "expects a gain")])
def test_another_value(answer, change, cause):
    assert rejected(forged(answer, {"answer": str(Fraction(answer) + Fraction(change, 10**9))}), cause)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"proof.tree.2.children": []}, "no tree"),
        ({"proof.tree.2.children": [1, 1]}, "no tree"),
        ({"proof.tree": []}, "no tree"),
        ({"proof.tree.2.unless": 1}, "unknown keys"),
        ({"proof.tree.2.children": [2]}, "range"),
        ({"proof.tree.3.variables": [4, 3, 0]}, "not connected"),
        ({"proof.tree.0.variables": [0, 1]}, "not first"),
        ({"proof.tree.0.variables": [1, 1]}, "twice"),
        ({"proof.tree.0.variables": [1]}, "no bag holds"),
        ({"proof.layers.0.1.0.1": "1/7"}, "do not agree"),
        ({"proof.layers.0.-1": []}, "do not agree"),
        ({"proof.layers.0.1.0.1": "-1/7"}, "not positive"),
        ({"proof.layers.0.1.0.1": "0"}, "not positive"),
        ({"proof.layers.0.1.0.0": 4}, "range"),
        ({"proof.layers.0.1.0": [0, "1", 0]}, "wrong length"),
        ({"proof.layers.0": [[]] * 6}, "probability zero"),
        ({"proof.consistency.layers": []}, "no measure rules out"),
        ({"proof.stakes": {}}, "too much"),
        ({"problem.model.assessments.1.bound": "3/4"}, "does not respect"),
        ({"problem.model.assessments.1.given.terms.0.values": ["2", "0"]}, "exact number"),
        ({"problem.gamble.terms": [LEAF, ["/", "1", 0]]}, "exact number"),
        ({"problem.gamble.terms": [LEAF, ["map", 0, "1", "5"]]}, "exact number"),
        ({"problem.gamble.terms": [LEAF, ["map", 0, "1", "1", "0", "1"]]}, "different values"),
        ({"problem.gamble.terms": [LEAF, LEAF | {"variables": [5]}, ["-", 0, 1, 1]]}, "number of operands"),
        ({"problem.gamble.terms": [LEAF, ["sqrt", 0]]}, "no known operator"),
        ({"problem.gamble.terms": [{"variables": [1, 0], "values": ["1"] * 4}]}, "ascend"),
        ({"problem.gamble.terms": [{"variables": [0, 1, 1], "values": ["1"] * 8}]}, "ascend"),
        ({"problem.gamble.terms": [["+"]]}, "no operand"),
        ({"problem.model.frame.type": "plain"}, "not one of variables"),
        ({"problem.model.frame.observed": {"terms": [LEAF, ["<", 0, "0"]]}}, "observed event is empty"),
        ({"problem.rule": "other"}, "rule is unknown"),
    ],
)
def test_one_fault_in_a_prevision(changes, cause):
    assert rejected(forged(wholly_accepted(LAST), changes), cause)


@pytest.mark.parametrize(("limit", "value"), [("MAX_BAG", 3), ("MAX_CELLS", 5)])
def test_bags_past_a_limit_are_refused(limit, value, monkeypatch):
    monkeypatch.setattr(f"exact.checker.topics.decomposed.junction.{limit}", value)
    assert rejected(document(LAST), "too large")


def test_a_bag_has_at_most_64_variables():
    answer = DecomposedModel(Variables(Space(["y", "n"]), 65), []).avoids_sure_loss()
    assert rejected(forged(answer, {"proof.tree": [{"variables": list(range(65)), "children": []}]}), "too many")


def test_a_measure_is_judged_by_the_count_that_it_has_and_not_by_its_tags():
    """Without its tags, the measure makes the variables independent."""
    certificate = document(MOST)
    [layer] = certificate["proof"]["layers"]
    certificate["proof"]["layers"] = [[[row[:2] for row in table] for table in layer]]
    assert rejected(certificate, "expects a gain")


def test_bags_that_agree_pairwise_on_a_cycle_are_no_measure():
    """Each two of three variables cannot always differ, though three tables say so and agree on each variable."""
    differ = [P(X[i].compare("!=", X[j])) >= 1 for i, j in ((1, 2), (2, 3), (1, 3))]
    verdict = wholly_accepted(DecomposedModel(X, differ).avoids_sure_loss())
    assert not verdict
    tree = [{"variables": own, "children": [k - 1] if k else []} for k, own in enumerate([[1, 0], [2, 1], [0, 2]])]
    layers = [[[[1, "1/2"], [2, "1/2"]]] * 3]
    assert rejected(forged(verdict, {"answer": True, "proof": {"tree": tree, "layers": layers}}), "not connected")


def test_an_open_bet_does_not_reach_into_a_null_condition():
    """Given that one of two events happens, an unconditional comparison of them says nothing."""
    first, second = E[1] & ~E[2], ~E[1] & E[2]
    answer = DecomposedModel(X, [P(first) >= P(second)])
    natural, regular = (answer.lower(first, first.union(second), rule=rule) for rule in ("natural", "regular"))
    assert (wholly_accepted(natural), wholly_accepted(regular)) == (0, Fraction(1, 2))
    assert rejected(forged(regular, {"problem.rule": "natural"}), "no slack")
    assert rejected(forged(natural, {"problem.rule": "regular"}), "one measure")
    assert rejected(forged(natural, {"problem.rule": "regular", "proof.null": {"stakes": {}}}), "may be possible")


def test_a_gamble_whose_terms_cancel_is_not_desirable():
    verdict = wholly_accepted(MARGINALS.is_desirable(E[1] + E[2] - (E[1] & E[2]) - E[1].union(E[2])))
    assert not verdict
    assert rejected(forged(verdict, {"answer": True, "proof.stakes": {}}), "is zero")


@pytest.mark.parametrize(
    ("answer", "changes", "cause"),
    [
        (lambda: RULES.is_desirable(E[1] - "1/2"), {"answer": True, "proof.stakes": {"0": "1"}}, "no slack"),
        (lambda: RULES.is_desirable(E[1]), {"answer": False, "proof.layers": [[[]] * 6]}, "no loss"),
        (lambda: RULES.is_almost_desirable(E[1] - 1), {"answer": True}, "lower prevision is"),
        (lambda: RULES.is_marginally_desirable(E[1]), {"answer": True}, "lower prevision is"),
        (lambda: RULES.is_weakly_desirable(E[1] - 1), {"answer": True}, "too much"),
        (lambda: RULES.is_weakly_desirable(E[1] - 1), {"problem.gamble.terms": [LEAF]}, "expects a gain"),
        (lambda: RULES.lower(E[2] & E[1] & ~E[3]), NOT_WEAKLY, "the lower prevision is 0"),
        (RULES.avoids_nonpositivity, {"answer": False, "proof.stakes": {}}, "empty"),
        (RULES.avoids_sure_loss, {"proof.layers": [[[]] * 6]}, "measure is zero"),
        (RULES.avoids_partial_loss, {"proof.layers": [[[]] * 6]}, "misses an outcome"),
        (RULES.avoids_sure_loss, {"problem.model.frame.observed": {"terms": [LEAF]}}, "updated"),
        (RULES.is_coherent, {"proof.tight.0.assessments": [0]}, "not accounted for"),
        (RULES.is_coherent, {"proof.consistency": ...}, "needs a proof of consistency"),
        (RULES.is_coherent, {"problem.model.frame.observed": {"terms": [LEAF]}}, "updated"),
        (MARGINALS.is_coherent, {"proof.tight.0.assessments": list(range(12))}, "expects a gain"),
        (
            DecomposedModel(X, [P(E[1]) >= "1/4", P(E[1] & E[2]) >= "1/2"]).is_coherent,
            {"problem.model.assessments.0.bound": "1/2"},
            "not raised",
        ),
        (
            DecomposedModel(X, [desirable(-E[1])]).avoids_partial_loss,
            {"problem.kind": "variables.avoids_sure_loss"},
            "do not incur",
        ),
        (
            DecomposedModel(X, [desirable(E[1] - E[2]), desirable(E[2] - E[1])]).avoids_nonpositivity,
            {"problem.kind": "variables.avoids_partial_loss"},
            "do not incur",
        ),
        (
            RULES.avoids_nonpositivity,
            {
                "problem.model.assessments.1.given.terms.0.values": ["0", "0"],
                "answer": False,
                "proof.stakes": {"1": "1"},
            },
            "no bet is in force",
        ),
    ],
)
def test_one_fault_in_a_verdict(answer, changes, cause):
    assert rejected(forged(wholly_accepted(answer()), changes), cause)


@pytest.mark.parametrize("answer", [LAST, MOST])
def test_no_change_to_a_proof_supports_a_wrong_value(answer):
    draw = Random(1)
    for _ in range(60):
        certificate = forged(answer, {"answer": str(Fraction(answer) + draw.choice([-1, 1]) * Fraction(1, 50))})
        for node, key in draw.sample(list(places(certificate["proof"])), 2):
            if type(node[key]) in (int, str):
                node[key] = type(node[key])(draw.randint(0, 3))
        assert rejected(certificate)


def test_faults_in_a_decision():
    """The first option gains on the second at some outcomes and never loses, at a lower prevision of 0."""
    choice = wholly_accepted(maximal(MARGINALS, {"either": E[1].union(E[2]), "first": E[1]}))
    assert list(choice) == ["either"]
    assert rejected(forged(choice, {"problem.of.rule": "regular"}), "natural extension")
    assert rejected(forged(choice, {"proof.differences.0.pair": [1, 0]}), "not the difference")
    assert rejected(forged(choice, {"answer": ["either", "first"]}))


def test_a_difference_with_lower_prevision_0_is_desirable_only_with_a_proof():
    """The two options are the same, so neither beats the other."""
    choice = wholly_accepted(maximal(MARGINALS, {"one": E[1], "same": 1 - ~E[1]}))
    [beaten] = {0, 1} - {document(choice)["proof"]["differences"][0]["pair"][0]}
    changes = {"answer": [list(choice)[1 - beaten]], "proof.differences.0.stakes": {}}
    assert rejected(forged(choice, changes), "is zero")

"""False certificates that one condition of a shared rule or reader alone stands against."""

import pytest

from exact import DecomposedModel, Model, P, Space, Variables, gamma_maximin, markov_chain
from exact.checker import judge
from exact.checker.reading import Rejected, weights
from tests.certificates import document, forged, rejected, wholly_accepted

COIN = Space("ht")
HEADS = COIN.event(["h"])
X = Variables(COIN, 3)


def test_a_negative_stake_beside_a_positive_one():
    """Selling a bet back would turn its lower bound into an upper one."""
    model = Model(COIN, [P(HEADS) >= "1/4", P(HEADS) >= "1/8"])
    verdict = wholly_accepted(model.is_desirable(HEADS - "1/2"))
    assert rejected(forged(verdict, {"answer": True, "proof.stakes": {"0": "4", "1": "-3"}}), "not positive")


def test_a_loose_bound_beside_a_tight_one():
    verdict = wholly_accepted(Model(COIN, [P(HEADS) >= "1/2", P(HEADS) >= "1/4"]).is_coherent())
    tight = [{"assessments": [0, 1], "layers": [{"0": "1/2", "1": "1/2"}]}]
    assert rejected(forged(verdict, {"answer": True, "proof.raised": {}, "proof.tight": tight}), "expects a gain")


def test_a_comparison_that_is_not_tight_leaves_a_model_coherent():
    model = Model(COIN, [P(HEADS) >= "3/4", P(HEADS) >= P(~HEADS)])
    gap = document(model.lower([1, -1]))
    raised = {"1": gap["proof"] | {"value": gap["answer"]}}
    assert rejected(forged(wholly_accepted(model.is_coherent()), {"answer": False, "proof.raised": raised}))


@pytest.mark.parametrize("other", ["0", "-1"])
def test_each_weight_is_positive(other):
    with pytest.raises(Rejected, match="not positive"):
        weights({"0": "1", "1": other}, 2)


def test_a_word_is_a_string():
    assert rejected(forged(Model(COIN, []).lower(HEADS), {"problem.kind": ["model.lower"]}), "a string was expected")


def test_a_row_lists_every_vertex_of_its_set():
    row = Model(Space("abc"), [P([1, 2, 0]) >= "1"]).credal_set()
    chain = markov_chain(row.space.measure([1, 0, 0]), dict.fromkeys("abc", row), 2)
    certificate = document(wholly_accepted(chain.lower(chain.space.gamble([1] * 9))))
    for written, proof in zip(certificate["problem"]["chain"]["rows"], certificate["proof"]["sets"], strict=True):
        del written["points"][-1], proof["answer"][-1]
    assert rejected(certificate, "vertex")


@pytest.mark.parametrize(("value", "cause"), [("0", "the lower prevision is 0"), ("-1", "expects a gain")])
def test_a_gain_on_many_variables_is_weakly_desirable(value, cause):
    zero = wholly_accepted(DecomposedModel(X, []).is_marginally_desirable(X[1]["h"]))
    changes = {"problem.kind": "variables.weakly_desirable", "answer": False, "proof.value": value}
    assert rejected(forged(zero, changes), cause)


def test_a_frame_of_many_variables_has_no_other_key():
    answer = wholly_accepted(DecomposedModel(X, []).lower(X[1]["h"]))
    assert rejected(forged(answer, {"problem.model.frame.unless": "1"}), "unknown keys")


def test_an_option_in_the_compact_form_is_printed_as_its_values():
    choice = gamma_maximin(Model(COIN, [P(HEADS) >= "1/2"]).credal_set(), {"bet": [3, 1], "stay": [0, 0]})
    certificate = forged(choice, {"problem.options.0.gamble": {"numerators": [6, 2], "denominator": "2"}})
    assert "set" in certificate["problem"]
    assert "bet = [3, 1]" in judge(certificate).message

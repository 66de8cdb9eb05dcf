"""A model is read once for the claims that share it, and nothing is remembered past that."""

import json
from itertools import product

import pytest

from exact import Model, P, Space, joint_certificate
from exact.checker import judge
from exact.checker.allowance import allowance, spend
from exact.checker.arithmetic.counts import count_vector_at, count_vectors
from exact.checker.sharing import SMALL_STEPS, not_remembering, read_once, remembering
from exact.checker.topics.desirability.stated import read_model
from tests.certificates import document


def certificate(bound="1/3"):
    return document(Model(Space("ab"), [P([1, 0]) >= bound]).lower([2, 0]))


def test_only_the_same_model_is_shared_and_only_for_a_while():
    first, second, third = (certificate(f"1/{n}")["problem"]["model"] for n in (2, 3, 4))
    assert read_model(first) is not read_model(first)
    with remembering():
        model = read_model(first)
        assert read_model(second) is not model
        with remembering():
            assert read_model(first) is model
        with not_remembering():
            assert read_model(first) is not model
        read_model(second), read_model(third)
        assert read_model(first) is not model


@pytest.mark.parametrize(("steps", "is_kept"), [(0, True), (SMALL_STEPS, False)])
def test_many_models_are_kept_only_while_checks_are_short(steps, is_kept):
    first, *others = (certificate(f"1/{n}")["problem"]["model"] for n in range(2, 7))
    with remembering(), allowance(None, 1):
        model = read_model(first)
        spend(steps)
        for other in others:
            read_model(other)
        assert (read_model(first) is model) == is_kept


def test_true_is_not_taken_for_a_1_that_was_read_before():
    with remembering():
        assert [read_once({"length": each}, lambda each=each: type(each)) for each in (1, True)] == [int, bool]


def test_a_changed_model_is_read_again_by_the_next_check():
    written = certificate()
    assert judge(written).accepted
    written["problem"]["model"]["assessments"][0]["bound"] = "1/4"
    assert not judge(written).accepted


@pytest.mark.parametrize(("total", "categories"), [(0, 3), (4, 1), (5, 2), (4, 3), (3, 5)])
def test_count_vectors_ascend(total, categories):
    expected = [counts for counts in product(range(total + 1), repeat=categories) if sum(counts) == total]
    assert list(count_vectors(total, categories)) == expected
    assert [count_vector_at(place, total, categories) for place in range(len(expected))] == expected


def two_queries():
    """Both are attained at the same measure, (1/3, 2/3)."""
    model = Model(Space("ab"), [P([1, 0]) >= "1/3"])
    return json.loads(joint_certificate([model.lower([3, 0]), model.lower([6, 0])]).to_json())


def test_a_measure_that_was_seen_before_is_weighed_against_each_gamble():
    certificate = two_queries()
    first, second = certificate["proof"]["proofs"]
    assert first["layers"] == second["layers"]
    assert judge(certificate).accepted
    certificate["answer"][1] = "1"
    second["stakes"] = {"0": "3"}
    assert "expects a gain" in judge(certificate).message


def test_a_measure_on_the_same_outcomes_is_not_taken_for_one_seen_before():
    certificate = two_queries()
    certificate["answer"][1] = "1"
    certificate["proof"]["proofs"][1] = {"stakes": {"0": "3"}, "layers": [{"0": "1/6", "1": "5/6"}]}
    assert "does not respect" in judge(certificate).message


@pytest.mark.parametrize("key", ["00", "+0", " 0", "0 ", "0 0", "-0", "", "0\n", "\u0660", "1", "0_0"])
def test_a_position_is_within_range_and_has_one_spelling(key):
    certificate = two_queries()
    certificate["proof"]["proofs"][0]["stakes"] = {key: "3"}
    assert judge(certificate).status == "rejected"

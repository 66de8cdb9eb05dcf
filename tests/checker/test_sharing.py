"""A model is read once for the claims that share it, and nothing is remembered past that."""

from itertools import product

import pytest

from exact import Model, P, Space
from exact.checker import judge
from exact.checker.arithmetic.counts import count_vector_at, count_vectors
from exact.checker.sharing import not_remembering, remembering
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

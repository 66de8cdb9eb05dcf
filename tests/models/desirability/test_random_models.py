import pytest

from tests.models.desirability.campaign import medium_problem, small_problem


@pytest.mark.parametrize("first", range(0, 400, 100))
def test_small_models_against_elimination(first):
    kinds = {small_problem(seed) for seed in range(first, first + 100)}
    assert kinds == {"inconsistent", "condition at probability zero", "positive condition"}


def test_medium_models_against_ppl():
    pytest.importorskip("ppl")
    assert {medium_problem(seed) for seed in range(20)} == {"inconsistent", "medium"}

"""Short files that ask for too much, or for what has no meaning, are told why."""

import pytest

from exact import ClaimFileError, CredalSet, LimitError, Space, check_text

DOUBLING = "let f[0] = [1]\nfor k in 1..{}:\n  let f[k] = [f[k - 1], f[k - 1]]\n"


def test_a_list_counts_inner_lists_as_often_as_they_occur():
    assert check_text(DOUBLING.format(5) + "claim size(f[5]) = 2")
    with pytest.raises(LimitError, match="at most 20,000,000 items"):
        check_text(DOUBLING.format(60) + "show f[60]")


def test_facets_on_too_many_outcomes():
    with pytest.raises(LimitError, match="at most 2,000 outcomes"):
        CredalSet(Space(range(2001)), [[1] + [0] * 2000]).facets()


def test_the_vertices_of_a_marginal_are_sampled_first(monkeypatch):
    monkeypatch.setattr("exact.solver.ray_count.MAX_RAYS", 500)
    head = "variable X in 1..{0}\nvariable Y in 1..2\nassume P(X = k) in {1} for k in 1..{0}\n"
    assert check_text(head.format(12, "[1/24, 1]") + "claim size(marginal(X).vertices) = 12")
    assert "undecided" in str(check_text(head.format(40, "[1/80, 1/30]") + "claim size(marginal(X).vertices) > 1"))


def test_an_answer_is_named_by_what_it_is():
    with pytest.raises(ClaimFileError, match="is a set function, which has no"):
        check_text("outcomes a, b\nassume P(a) >= 1/4\nclaim lower_probabilities.two_monotone")


def test_a_set_of_gambles_with_a_parameter():
    text = "outcomes h, t\nparameter e in [0, 1]\nset R = generated(open: [h - e])\nclaim R.D5 = (e < 1)"
    assert [claim.status for claim in check_text(text).claims] == ["holds"]

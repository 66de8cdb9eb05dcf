"""Lists and events whose meaning rests on which outcomes there are, and on their order."""

import pytest

from exact import check_text
from exact.errors import InputError

OPPOSITE = "variable X, Y in {0, 1}\nimpossible X = Y\nassume P(Y = 0) >= 3/4\n"
PAIR = "variable X, Y in {0, 1}\nassume P(X = 1) = 1/4, P(Y = 1) = 3/4\n"
TRIANGLE = "variable X, Y in {0, 1}\nimpossible X = 1 and Y = 1\nassume P(Y = 1) = 3/4\n"
GAP = "outcomes a, b, c\nimpossible b\n"
NUMBERS = "outcomes 2, 1, 3\n"


@pytest.mark.parametrize(
    ("head", "claim", "cause"),
    [
        (OPPOSITE, "marginal(Y).lower([1, 0]) = 3/4", "two readings"),
        (OPPOSITE, "marginal(Y).maximal({[1, 0], [0, 1]}) = {[1, 0]}", "two readings"),
        (PAIR, "possibility([0, 1, 0, 0], on: [Y, X]).lower([0, 1, 0, 0]) = 1", "two readings"),
        (TRIANGLE, "marginal(Y, X).lower([0, 1, 0, 0]) = 3/4", "two readings"),
        (GAP, "[1, 5, 2] = [1, 2]", "differ only at impossible outcomes"),
        (GAP, "[1, 2] != [1, 5, 2]", "differ only at impossible outcomes"),
        (GAP, "[1, 5, 2] in {[1, 2]}", "differ only at impossible outcomes"),
        (GAP, "{[1, 5, 2]} = {[1, 7, 2]}", "differ only at impossible outcomes"),
        (GAP, "p_box([0, 0, 1], [1/2, 1/4, 1]).upper(a) = 1/4", "b is impossible"),
        (GAP, "p_box([0, 1/2, 1], [1, 1, 1]).lower(a) = 1/2", "b is impossible"),
        (GAP, "probability_intervals([1/4, 1/2, 0], [1, 1, 1]).upper(a) = 1", "b is impossible"),
        (NUMBERS, "max(A) = 3 for A in subsets if A = {2, 3}", "two readings"),
        (NUMBERS, "min({2} or {3}) = 2", "two readings"),
        (NUMBERS, "set_function(A -> max(A))({2, 3}) = 3", "two readings"),
        ("variable X in 2..3\nlet A = X >= 2\n", "max(A) = 3", "two readings"),
    ],
)
def test_what_would_be_misread_is_refused(head, claim, cause):
    with pytest.raises(InputError, match=cause):
        check_text(f"{head}claim {claim}")


@pytest.mark.parametrize(
    ("head", "claim"),
    [
        (OPPOSITE, "marginal(Y).lower(Y = 0) = 3/4 and marginal(Y).lower(1*[0, 1]) = 3/4"),
        (OPPOSITE, "marginal(X).lower([0, 1]) = 3/4"),
        (PAIR, "marginal(Y).lower([0, 1]) = 3/4 and marginal(Y, X).upper([1, 0, 0, 0]) = 1/4"),
        (TRIANGLE, "marginal(X, Y).lower([0, 1, 0, 0]) = 3/4"),
        (GAP, "1*[1, 5, 2] = [1, 2] and [1, 5, 2] != [1, 5]"),
        (GAP, "{[1, 5, 2], [0, 0, 0]} = {[0, 0, 0], [1, 5, 2]} and {[1, 5, 2]} != {[2, 5, 2]}"),
        (GAP, "p_box([1/2, 1/2, 1], [1, 1, 1]).lower(a) = 1/2 and p_box([1/2, 1], [1, 1]).lower(a) = 1/2"),
        (GAP, "probability_intervals([1/4, 0, 0], [1, 1, 1]).upper(c) = 3/4"),
        (NUMBERS, "max(outcomes(A)) = 3 and max(1*A) = 1 for A in subsets if A = {2, 3}"),
        (NUMBERS, "max({2, 3}) = 3 and max(outcome >= 2) = 1"),
    ],
)
def test_what_has_one_reading_holds(head, claim):
    assert check_text(f"{head}claim {claim}").status == "holds"

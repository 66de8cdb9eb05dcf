"""Lines that once had a wrong verdict, because their meaning rested on a name, a label or a route."""

from pathlib import Path

import pytest

from exact import check_file, check_text, verify
from tests.language.support import ABC, refusal, statuses

FOLDER = Path(__file__).with_name("verdicts")
REFUSED = {
    "always-over-subsets": "'gambles' is about any space",
    "count-at-another-length": "this model has 6 variables and the file 4",
    "list-as-gamble": "since it compares gambles",
}


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.txt")), ids=lambda path: path.stem)
def test_a_file_holds_or_is_refused_for_its_two_readings(path):
    if path.stem in REFUSED:
        cause = refusal(path.read_text(encoding="utf-8")).cause
        assert "two readings" in cause
        assert REFUSED[path.stem] in cause
    else:
        assert {claim.status for claim in check_file(path).claims} == {"holds"}


SOME = ABC + "assume P(b) >= 1/4\nlet f = [1, 2, 3], g = [0, 2, 0]\n"
TWINS = "outcomes a, b\noptions x = [1, 0], y = [1, 0], z = [0, 0]\nlet f = [2, 0], g = [0, 2]\n"
VARYING = "outcomes h, t\nparameter e in [0, 1]\nassume P(h) >= e\n"
DRAWS = "exchangeable X[1..4] in {h, t}\nassume P(X[1] = h) = 1/2\n"


@pytest.mark.parametrize(
    ("head", "statement"),
    [
        (SOME, "lower(cases(f in {2, 3}, 1, 0)) = 1/4 and lower(f in 2..3) = 1/4"),
        (SOME, "lower(f = g) = 1/4 and upper(f != g) = 3/4 and upper((f = g) + a) = 1"),
        (SOME, "f != g and somewhere(f = g) and cases(f = f, 1, 0) = 1"),
        (SOME, "product({2, 2, 4/2, 3}) = 6 and [x for x in {1, 1, 2}] = [1, 2]"),
        (SOME, "size(permutations({1, 1, 2})) = 2 and size(combinations({a, a, b}, 2)) = 1"),
        (SOME, "sum({lower(a), lower(b), lower(c)}) = 1/4 and size({f, 1*f}) = 1 and size({model, prior}) = 1"),
        (SOME, "(I -> 1/2 in I)([0, 1])"),
        (TWINS, "maximal = {x, y} and maximal != {x}"),
        (TWINS, "maximal({f, g, z}) = {1*g, [2, 0]} and size(maximal({f, 1*f})) = 1"),
        (TWINS, "(z -> z in maximal)(x)"),
        (DRAWS, "with_length(6).lower(count(h, X[1..4])) = 2 and with_length(4).lower(count(h)) = 2"),
        (
            "outcomes h, t\n",
            "interleave(periodic([h]), {t, t, h}).prefix(9) = interleave(periodic([h]), [t, h]).prefix(9)",
        ),
    ],
)
def test_others_of_the_same_kinds(head, statement):
    assert statuses(f"{head}claim {statement}\nrefute {statement}") == ["holds", "refuted"]


def test_sometimes_is_inside_a_loop_and_outside_all():
    lines = "claim sometimes lower(h) = k/4 for k in 1..3\nclaim sometimes all(lower(h) = k/4 for k in 1..3)"
    assert statuses(VARYING + lines + "\nrefute sometimes lower(h) = k for k in 1..2") == ["holds", "refuted", "holds"]


@pytest.mark.parametrize(
    "text",
    [
        "events A\nlet S = subsets\nclaim always lower(E or F) + lower(E and F) >= "
        "lower(E) + lower(F) for E in S for F in S",
        "events A\nclaim always sum(upper(x) for x in outcomes) <= 2",
        "gambles f\nclaim always size(everything) = 1",
        DRAWS + "let n = count(h), m = with_length(6)\nclaim (x -> x.lower(2*n))(m) = 4",
        TWINS + "claim 1*x in maximal",
    ],
)
def test_others_with_two_readings(text):
    cause = refusal(text).cause
    assert "two readings" in cause or "any space" in cause


def test_a_filter_that_asks_a_question_is_a_premise_of_the_certificate():
    [claim] = check_text(SOME + "claim x != b for x in outcomes if lower(x) < 1/4").claims
    assert claim.checked
    assert "not (model.lower(b) < 1/4)" in verify(claim.certificate).reason

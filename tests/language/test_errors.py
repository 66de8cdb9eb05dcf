"""A run names every line at fault, and a claim beyond the methods leaves the other verdicts."""

import pickle

import pytest

from exact import check_text
from tests.language.support import ABC, refusal

FAULTY = """outcomes a, b, c
let f = 1/0
claim lower(f) = 0
claim lowr(a) = 0
assume P(a) > 0
claim lower(a & b) = 0
let g(x) = x +
claim g(1) = 2
let h[k] = 1/(k - 2) for k in 1..3
claim h[3] = 1
model m:
    assume P(zz) >= 0
claim m.lower(a) = 0
for k in 1..3:
    claim lower(k*q) = 0
clam x
table T:
    lower(a) = oops
claim T.coherent
claim lower([1, 2]) = 0
"""


def lines_at_fault(text):
    error = refusal(text)
    return [each.line for each in (error, *error.later)]


def test_each_line_at_fault_is_named_once_and_none_that_only_uses_it():
    assert lines_at_fault(FAULTY) == [2, 4, 5, 6, 7, 9, 12, 15, 16, 18, 20]
    assert str(refusal(FAULTY)).splitlines()[1] == "f.claims:4: unknown name 'lowr'. Did you mean 'lower'?"


@pytest.mark.parametrize("first", ["outcomes a, a", "outcmes a, b", "variable X in"])
def test_after_faulty_outcomes_only_the_spelling_is_checked(first):
    assert lines_at_fault(f"{first}\nclaim lower(a) = 0\nclaim 1 = = 1") == [1, 3]


def test_the_list_of_errors_ends():
    assert len(lines_at_fault("claim x = 1\n" * 500)) == 100


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("exchangeable X[1..3] in {h, t}\nexchangeable Y[1..] in {h, t}\nclaim consistent", "take no other variables"),
        (ABC + "parameter e in [0, 1]\nclaim lower(a > e) = 0", "holds a parameter"),
        ("outcomes 1..40\nclaim lower_probabilities.completely_monotone", "at most"),
    ],
)
def test_a_claim_beyond_the_methods_is_undecided(text, reason):
    beyond, other = check_text(text + "\nclaim 1 < 2").claims
    assert (beyond.status, other.status) == ("undecided", "holds")
    assert reason in beyond.reason


def test_a_gamble_on_many_variables_needs_no_table():
    text = "variable X[1..500] in {yes, no}\nlet n = sum((x = yes) for x in X)\nclaim max(n) = 500 and min(n - n) = 0"
    assert check_text(text).status == "holds"


def test_a_report_pickles():
    [claim] = pickle.loads(pickle.dumps(check_text(ABC + "let g(x) = 2*x\nclaim upper(g(a)) = 1"))).claims
    assert (claim.status, claim.reason[:16], claim.certificate.answer) == ("refuted", "upper(g(a)) is 2", False)
    assert "upper(g(a))" in claim.explain()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("gambles f\nassume desirable(f)\nclaim coherent", "only 'always' claims"),
        ("gambles f\nclaim always lower(f + (1..3)) = 0", "does not apply to an arbitrary gamble and a range"),
        (ABC + "show locally_precise((a, b))", "a measure such as"),
        (ABC + "show construct([1, 0, 0], (a, b))", "tolerances such as"),
        (ABC + "assume P(a) = sqrt(2)/2", "exact rationals"),
        (ABC + "assume P(a) + inf >= 0", "exact rationals"),
    ],
)
def test_a_message_speaks_of_the_file_and_not_of_python(text, cause):
    assert cause in refusal(text).cause

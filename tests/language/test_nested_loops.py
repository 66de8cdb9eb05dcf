"""The turns of nested loops share terms and proofs. No verdict, report or check may rest on that."""

import json
from fractions import Fraction

import pytest

from exact import check_text, verify

# The linear-vacuous model with half of (1/6, 2/6, 3/6), so lower(A) is sum(A)/12 unless A is sure.
MODEL = "outcomes 1..3\nassume P({k}) >= k/12 for k in 1..3\n"
PAIRS = " for A in subsets for B in subsets"


def claim(text):
    [result] = check_text(f"{MODEL}claim {text}").claims
    return result


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("lower(A or B) + lower(A and B) >= lower(A) + lower(B)" + PAIRS, "holds"),
        ("lower(A or B) + lower(A and B) = lower(A) + lower(B)" + PAIRS, "refuted"),
        ("upper(A or B) + upper(A and B) <= upper(A) + upper(B)" + PAIRS, "holds"),
        ("lower(A and not B) + upper(not A or B) = 1" + PAIRS, "holds"),
        ("lower(A and B | B) = lower(A | B)" + PAIRS + " if size(B) > 0", "holds"),
        ("lower(B) <= lower(A) for A in subsets for B in subsets(A)", "holds"),
        ("lower({i}) = i/12 for i in 1..3 for j in 1..3", "holds"),
        ("lower({i}) = j/12 for i in 1..3 for j in 1..3", "refuted"),
        ("lower({i}) = i/12 for i in 1..2 for i in 1..3 for j in 1..2", "holds"),
        ("sum(lower({k}) for k in 1..i) = i*(i + 1)/24 for i in 1..2 for j in 1..2", "holds"),
    ],
)
def test_verdicts(text, status):
    result = claim(text)
    assert (result.status, result.checked) == (status, True)


def test_the_failing_turn_has_the_answers_that_earlier_turns_found():
    result = claim("lower({i}) + lower({j}) < 5/12 for i in 1..3 for j in 1..3")
    assert result.reason.startswith("at i = 2, j = 3")
    assert [(text, value) for text, value in result.answers] == [
        ("lower({i})", Fraction(1, 6)),
        ("lower({j})", Fraction(1, 4)),
    ]


def test_each_turn_is_stated_with_its_own_events():
    terms = claim("lower(A or B) >= 0" + PAIRS).certificate.problem["terms"]
    asked = [terms[term["with"]["gamble"]] for term in terms if "ask" in term]
    assert len({tuple(union) for union in asked}) == 64
    assert {union[0] for union in asked} == {"or"}


def checked(document):
    return verify(json.dumps(document)).status


def twice_asked():
    """A certificate that asks for the lower probability of {1, 2} in two spellings, and those two terms."""
    document = json.loads(json.dumps(claim("lower({1} or {2}) = lower({2} or {1})").certificate.to_dict()))
    first, second = (term for term in document["problem"]["terms"] if "ask" in term)
    assert first != second
    assert checked(document) == "holds"
    return document, first, second


def test_a_repeated_question_needs_a_right_proof():
    document, _, _ = twice_asked()
    document["proof"]["questions"][1]["proof"] = {}
    assert checked(document) == "refuted"


def test_a_repeated_proof_does_not_count_for_the_other_side():
    document, _, second = twice_asked()
    second["ask"] = "model.upper"
    assert checked(document) == "refuted"


def test_a_repeated_proof_does_not_count_for_another_gamble():
    for operator in ("and", "-", "*"):
        document, _, second = twice_asked()
        document["problem"]["terms"][second["with"]["gamble"]][0] = operator
        assert checked(document) == "refuted"


def test_a_repeated_proof_does_not_count_under_a_condition():
    document, _, second = twice_asked()
    second["with"]["given"] = second["with"]["gamble"]
    assert checked(document) == "refuted"


def test_a_repeated_proof_does_not_count_for_another_model():
    document, _, second = twice_asked()
    terms = document["problem"]["terms"]
    terms[-2:] = [["natural_extension"], second, ["=", terms[-1][1], len(terms) - 1]]
    assert checked(document) == "holds"
    second["with"]["model"] = len(terms) - 3
    assert checked(document) == "refuted"


@pytest.mark.parametrize("prevision", ["credal_set.lower", "model.lower_probabilities", "contaminated(p, 1/2).lower"])
def test_other_kinds_of_model(prevision):
    law = "v(A or B) + v(A and B) {} v(A) + v(B)".replace("v(", f"{prevision}(") + PAIRS
    report = check_text(f"{MODEL}measure p = [1/6, 1/3, 1/2]\nclaim {law.format('>=')}\nclaim {law.format('=')}")
    assert [(each.status, each.checked) for each in report.claims] == [("holds", True), ("refuted", True)]

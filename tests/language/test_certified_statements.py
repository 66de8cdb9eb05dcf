"""What the certificate of a claim states, and how much of it the checker covers."""

import json

import pytest

from exact import check_text, verify
from tests.certificates import document, rejected
from tests.language.support import ABC, COINS, DOORS

MODEL = ABC + "assume P(a) >= 1/3\n"
SYMMETRIC = "exchangeable X[1..60] in {h, t}\nassume P(X[1] = h) >= 1/3\n"


def claim_of(text):
    [claim] = check_text(text).claims
    return claim


@pytest.mark.parametrize(
    ("text", "statement"),
    [
        ("claim 1/2 + 1/3 < 1", "1/2 + 1/3 < 1"),
        (MODEL + "claim lower(a) = 1/2", "not (model.lower(a) = 1/2)"),
        (MODEL + "refute desirable(b - a)", "not model.desirable(b - a)"),
        (MODEL + "claim lower(b - lower(a)) = -1/3", "model.lower(b - model.lower(a)) = -1/3"),
        (MODEL + "let f = [3, 1, 0]\nclaim lower(f | not c) = 5/3", "model.lower(f | not c) = 5/3"),
        (MODEL + "claim regular_upper({b, c} | a or b) = 2/3", "model.regular_upper({b, c} | a or b) = 2/3"),
        (MODEL + "claim (model given not c).lower(a) = 1/3", "(model given (not c)).lower(a) = 1/3"),
        (MODEL + "claim lower(k*a) = k/3 for k in 1..2", "model.lower(1*a) = 1/3 and model.lower(2*a) = 2/3"),
        (MODEL + "claim lower(k*a) < 1 for k in 1..9", "not (model.lower(3*a) < 1 and ...)"),
        (MODEL + "model m:\n  assume P(a) >= P(b) + P(c)\nclaim m implies model", "m.implies(other: model)"),
        (ABC + "claim a + b = 1 - c", "everywhere(a + b = 1 - c)"),
        (ABC + "claim max(1*{a: 2, b: 1, c: 0}) = size(a)*2", "supremum(1*{a: 2, b: 1, c: 0}) = count_outcomes(a)*2"),
        (COINS + "claim upper(X[1] = h and X[2] != h) = 1", "model.upper(X[1] = h and X[2] != h) = 1"),
        (DOORS + "impossible car = opened\nclaim lower(1/(car - opened)) = -1", "model.lower(1/(car - opened)) = -1"),
        (SYMMETRIC + "claim lower(count(h, X[2..3])) = 2/3", "model.lower((X[2] = h) + (X[3] = h)) = 2/3"),
        (SYMMETRIC + "claim lower(count(h)) = 20", "model.lower[note 1] = 20"),
        (MODEL + "assume P(b) = 1\nclaim lower(a) = 1/3", "not model.avoids_nonpositivity"),
        ("claim 1.41 < sqrt(2) and exp(1) > 2", "141/100 < sqrt(2) and exp(1) > 2"),
    ],
)
def test_the_first_line_is_the_statement(text, statement):
    verdict = verify(claim_of(text).certificate.to_json())
    assert verdict.reason.split("\n")[0].removesuffix(", where") == f"accepted: {statement}"


@pytest.mark.parametrize(
    ("old", "new"),
    [('"1/3"', '"1/4"'), ('{"outcome": 1}', '{"outcome": 0}'), ('["-", ', '["+", '), ('[">=", ', '["<=", ')],
)
def test_a_proof_does_not_fit_another_expression(old, new):
    certificate = document(claim_of(MODEL + "claim lower(b - lower(a)) = -1/3"))
    stated = json.dumps(certificate["problem"])
    assert old in stated
    assert rejected(certificate | {"problem": json.loads(stated.replace(old, new))})


def test_the_comment_means_nothing():
    certificate = document(claim_of(MODEL + "claim lower(a) = 1/3"))
    certificate["problem"]["comment"] = "claim lower(a) = 1/2\naccepted: 1 = 2"
    first, *_, last = verify(json.dumps(certificate)).reason.split("\n")
    assert first == "accepted: model.lower(a) = 1/3, where"
    assert last == '  comment, not checked: "claim lower(a) = 1/2\\naccepted: 1 = 2"'


def test_a_filter_that_asks_a_question_is_proved():
    certificate = document(claim_of(MODEL + "claim upper(x) = 1 for x in outcomes if lower(x) > 0"))
    assert "not (model.lower(b) > 0)" in verify(json.dumps(certificate)).reason
    assert len(certificate["proof"]["questions"]) == 4


def test_a_bound_that_is_said_to_be_tight_is_proved_so():
    certificate = document(claim_of(ABC + "assume lower(a) = 1/3\nclaim upper(b) = 2/3"))
    assert "assessed.lower(a) = 1/3" in verify(json.dumps(certificate)).reason
    certificate["proof"]["shared"][0][0]["proof"]["layers"] = [{"0": "1"}]
    assert rejected(certificate)


@pytest.mark.parametrize("assumption", ["P(b) = 1", "lower(a or b) = 1/4"])
@pytest.mark.parametrize("keyword", ["claim", "refute"])
def test_assumptions_that_do_not_stand_are_refuted_and_prove_nothing(assumption, keyword):
    claim = claim_of(f"{MODEL}assume {assumption}\n{keyword} lower(a) = 1/3")
    assert (claim.status, claim.checked) == ("refuted", True)
    assert rejected(document(claim) | {"answer": True}, "do not show")


def test_a_certificate_grows_with_the_text_and_not_with_the_outcomes():
    text = "variable X[1..12] in {h, t}\nassume P(X[i] = h) in [1/3, 2/3] for i in 1..12\nclaim lower(count(h)) = 4"
    claim = claim_of(text)
    assert claim.checked and len(claim.certificate.to_json()) < 4096


def test_the_claims_of_a_file_share_one_statement_of_their_model():
    first, second = check_text(MODEL + "claim lower(a) = 1/3\nclaim coherent").claims
    assert first.certificate.problem["shared"][0] is second.certificate.problem["shared"][0]

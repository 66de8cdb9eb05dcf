"""The checker on claims in the first format: each forgery breaks one of its conditions."""

import json
from pathlib import Path

import pytest

from exact import Bounds, check_text, checker, verify
from exact.core.answers import Evidence
from exact.language.session import Session
from exact.language.values import term_of
from tests.certificates import faultless, rejected
from tests.language.support import ABC

MODEL = ABC + "assume P(a) >= 1/3\n"
LOOSE = MODEL + "assume lower(a or b) = 1/4\nclaim lower(a) = 1/3"
LOSING = MODEL + "assume P(b) = 1\nclaim lower(a) = 1/3"


def certificate(text):
    """What the first format made of the claim in a text."""
    return json.loads(Path(__file__).with_name("first_format.json").read_text(encoding="utf-8"))[text]


def stated(*steps, answer=True):
    """A certificate with no parts. A string is a number, and a tuple an operation with the places of its operands."""
    written = [
        {"apply": step[0], "to": list(step[1:])}
        if isinstance(step, tuple)
        else step
        if isinstance(step, dict)
        else {"number": step}
        for step in steps
    ]
    problem = {"kind": "claims.claim", "keyword": "claim", "text": "", "steps": written, "parts": []}
    return {"format": "exact-certificate/1", "problem": problem, "answer": answer, "proof": []}


def given(value):
    return {"computed": value, "text": "x"}


def test_the_checker_says_how_it_reads_the_line():
    verdict = verify(json.dumps(certificate(MODEL + "claim lower(a) + upper(b) = 1 and not desirable(-a)")))
    assert "((([1] + [2]) = 1) and not([3])) is true" in verdict.reason
    assert "[2] upper({b}) = 2/3" in verdict.reason
    assert not verdict.uncovered


def test_a_step_without_a_proof_is_named():
    verdict = verify(json.dumps(certificate(MODEL + "claim size(a or b) = 2")))
    assert verdict.uncovered == ('that size(a or b) is "2"',)


def test_an_answer_that_only_enters_a_gamble_is_checked_too():
    forged = certificate(MODEL + "claim lower(b - lower(a)) = -1/3")
    forged["proof"][1]["answer"] = "1/2"
    assert rejected(forged)


@pytest.mark.parametrize(
    ("text", "path", "value", "because"),
    [
        (MODEL + "claim lower(a) = 1/3", "answer", False, "do not show"),
        (MODEL + "claim lower(a) = 1/3", "problem keyword", "refute", "do not show"),
        (MODEL + "claim lower(a) = 1/3", "problem keyword", "show", "malformed"),
        (MODEL + "claim lower(a) = 1/3", "problem steps 1 number", "1/2", "do not show"),
        (MODEL + "claim lower(a) = 1/3", "problem steps 2 apply", "<", "do not show"),
        (MODEL + "claim lower(a) = 1/3", "problem steps 0 part", -1, "range"),
        (MODEL + "claim lower(a) = 1/3", "problem steps 2 to", [0, -1], "range"),
        (MODEL + "claim lower(a) = 1/3", "problem unless", 1, "unknown keys"),
        (MODEL + "claim lower(a) = 1/3", "problem steps 0 unless", 1, "unknown keys"),
        (MODEL + "claim lower(a) = 1/3", "problem steps 1 unless", 1, "unknown keys"),
        (MODEL + "claim lower(a) = 1/3", "problem steps 2 unless", 1, "unknown keys"),
        (MODEL + "claim lower(a) = 1/3", "problem parts", [], "entries"),
        (MODEL + "claim lower(a) < 1/2", "proof 0 answer", "1/4", ""),
        (LOSING, "answer", True, "cannot hold"),
        (LOSING, "proof 0 proof stakes", {}, ""),
        (LOSING, "problem unless", 1, "unknown keys"),
        (LOOSE, "problem tight", 0, "not about that bound"),
        (LOOSE, "problem parts 0 model assessments 1 bound", "1/3", "the bound is tight"),
    ],
)
def test_a_forgery(text, path, value, because):
    forged = place = certificate(text)
    *outer, last = (int(key) if key.isdigit() else key for key in path.split())
    for key in outer:
        place = place[key]
    place[last] = value
    assert rejected(forged, because)


def test_a_listed_answer_is_compared_with_its_members():
    forged = certificate(MODEL + "claim vertices = {[1/3, 0, 2/3], [1, 0, 0], [1/3, 2/3, 0]}")
    assert verify(json.dumps(forged))
    forged["problem"]["steps"][0]["members"].pop()
    assert rejected(forged, "do not show")


def test_consistency_does_not_void_a_line():
    forged = certificate(MODEL + "claim consistent") | {"answer": False}
    forged["problem"]["kind"] = "claims.unfounded"
    del forged["problem"]["steps"]
    assert rejected(forged, "the assumptions are consistent")


def test_an_updated_value_says_nothing_of_a_bound():
    forged = certificate(MODEL + "claim (model given a).lower(a) = 1") | {"answer": False}
    forged["problem"] |= {"kind": "claims.unfounded", "tight": 0}
    del forged["problem"]["steps"]
    assert rejected(forged, "not about that bound")


@pytest.mark.parametrize(
    ("steps", "because"),
    [
        (["1"], "do not show"),
        (["1", ("not", 0)], "truth value"),
        (["0", given(True), ("and", 0, 1)], "truth value"),
        ([given(True), ("=", 0, 0)], "exact number"),
        ([given(["1", "0"]), ("=", 0, 0)], "wrong order"),
        ([given(["0", "1"]), ("=", 0, 0)], "do not show"),
        ([given(["0", "1"]), ("-", 0, 0), ("=", 1, 1)], "do not show"),
        ([given(["-1", "1"]), ("abs", 0), "1", ("=", 1, 2)], "do not show"),
        ([given(["-1", "1"]), "2", ("^", 0, 1), "1", ("=", 2, 3)], "do not show"),
        ([given(["0", "1"]), ("factorial", 0), ("=", 1, 1)], "not bounds"),
        ([given(["0", "1"]), ("+", *[0] * 99), (">=", 1, 1)], "do not show"),
        ([given(["-1", "1"]), "1", ("/", 1, 0), ("<=", 2, 1)], "may be zero"),
        ([given(None), ("not", 0), ("or", 0, 1)], "do not show"),
        ([given(True) | {"unless": 1}], "unknown keys"),
        ([given(["0", "2"]), "-1", ("^", 1, 0), "0", (">", 2, 3)], "not bounds"),
        (["0", "1", ("=", 0, 1), ("=", 1, 1)], "no bearing"),
        (["1/2", ("^", 0, 0), ("=", 1, 1)], "whole number"),
    ],
)
def test_steps_that_show_nothing(steps, because):
    assert rejected(stated(*steps), because)
    assert not verify(json.dumps(stated(*steps, answer=False)))


@pytest.mark.parametrize(
    "steps",
    [
        ["9" * 9, ("^", 0, 0)],
        ["9" * 9, ("factorial", 0)],
        ["9" * 9, "9" * 8, ("binomial", 0, 1)],
        ["3", *(("*", k, k) for k in range(60))],
        [given(["2", "4"]), *(("*", k, k) for k in range(60))],
    ],
)
def test_numbers_that_grow_too_large_are_not_worked_out(steps):
    assert checker.judge(stated(*steps), effort=1 / 100).status == "unchecked"


@pytest.mark.parametrize(
    ("statement", "status"),
    [
        ("x <= 2 and x >= 1 and x != 3 and x ~ 1.5 or x > 0", "holds"),
        ("x < 1 or x = 3", "refuted"),
        ("x < 2 and 1 = 2", "refuted"),
        ("3 - x >= 1 and -x*x >= -4 and 1/x <= 1 and abs(2*x - 3) <= 1 and abs(-x) >= 1", "holds"),
        ("abs(2*x - 3) > 0", "undecided"),
        ("1/(2*x - 3) <= 1", "undecided"),
        ("x < 2", "undecided"),
        ("x = x", "undecided"),
        ("not x = 3/2", "undecided"),
    ],
)
def test_bounds_decide_only_what_holds_all_through_them(statement, status):
    session = Session(f"claim {statement}", "f", Path())
    session.scope.declare("x", term_of(Bounds(1, 2, Evidence(None, "given"))))
    [result] = [step.run() for step in session.steps()]
    assert result.status == status
    assert faultless(result.certificate).reason if status != "undecided" else result.certificate is None


def test_a_report_is_true_only_if_every_claim_holds():
    assert check_text("claim 1 = 1\nshow 2")
    assert not check_text("claim 1 = 1\nclaim 1 = 2")

"""Each forgery passes every condition of the checker of claims about every model but one."""

import json
from functools import reduce
from pathlib import Path

import pytest

from exact import EveryModel, P, Space, arbitrary_gambles, maximum, minimum, verify
from exact.core.answers import Evidence, Verdict
from exact.core.certificates import Certificate
from tests.certificates import accepted, forged, rejected, skips_nothing

space = Space("abc")
a, b, c = (space.event([outcome]) for outcome in space)
[f] = arbitrary_gambles("f")
every, third = EveryModel(space), EveryModel(space, [P(a) >= "1/3"])
lower, upper = every.lower, every.upper

ANSWERS = {
    "monotone": every.always(lower(a) <= lower(a + b)),
    "gain": every.always(lower(f) >= every.infimum(f)),
    "bounded": every.always(every.infimum(f) <= every.infimum(f + 1)),
    "assumed": third.always(third.lower(a) >= "1/3"),
    "no term": third.always(third.lower(b) <= "2/3"),
    "strict": every.always(lower(a) > -1),
}
# Refutations by copies of the space: of upper(a) <= lower(a), lower(a | not c) < 1 and max(f) <= upper(f).
for name, stored in json.loads(Path(__file__).with_name("linear_counterexamples.json").read_text()).items():
    certificate = Certificate(stored["problem"], stored["answer"], stored["proof"])
    ANSWERS[name] = Verdict(False, Evidence(lambda certificate=certificate: certificate, "it is stored"))
CASE, FACT, TERMS, COPY = "proof.cases.0", "proof.cases.0.facts.0", "problem.terms", "proof.copies.0"
NO_FACTS = {"proof.cases.0.facts": []}
SOME_ON_A = [{"type": "lower", "gamble": ["1", "0", "0"], "bound": bound} for bound in ("0", "1/3")]


@pytest.mark.parametrize(
    ("name", "changes", "because"),
    [
        ("monotone", {"proof.cases": []}, "entries"),
        ("monotone", {"problem.claim": "#0 #1 <"}, "no contradiction"),
        ("monotone", {"problem.claim": "#0 1/9 + #1 <="}, "no contradiction"),
        ("monotone", {"problem.claim": "#0 #1 * #1 <="}, "not linear"),
        ("monotone", {"problem.claim": "1 #0 / #1 <="}, "not linear"),
        ("monotone", {"problem.claim": "#0"}, "a number stands"),
        ("monotone", NO_FACTS, "do not cancel"),
        ("monotone", NO_FACTS | {f"{CASE}.weights": {}}, "no contradiction"),
        ("monotone", {f"{TERMS}.0.gamble": ["1", "0", "1"]}, "pay at most"),
        ("monotone", {f"{TERMS}.0.side": "upper"}, "do not cancel"),
        ("monotone", {f"{TERMS}.0.given": ["1", "1", "0"]}, "conditional"),
        ("monotone", {f"{TERMS}.1.given": ["1", "1", "0"]}, "conditional"),
        ("monotone", {f"{TERMS}.1.side": "infimum"}, "bound an infimum"),
        ("monotone", {f"{FACT}.scale": "-1"}, "negative"),
        ("monotone", {"problem.model.frame.observed": ["1", "1", "0"]}, "plain"),
        ("monotone", {"problem.model.frame.type": "invariant", "problem.model.frame.generators": []}, "plain"),
        ("gain", {f"{TERMS}.1.factors": ["2"]}, "arbitrary gambles do not cancel"),
        ("gain", {f"{TERMS}.1.given": ["1", "1", "0"]}, "unknown keys"),
        ("assumed", {f"{TERMS}.0.side": "infimum"}, "bound an infimum"),
        ("assumed", {f"{FACT}.stakes": {}}, "pay at most"),
        ("assumed", {"proof.consistency.layers": []}, "no measure rules out"),
        ("no term", {f"{FACT}.term": 0, f"{FACT}.scale": "-1"}, "negative"),
        ("no term", {f"{FACT}.term": 0, f"{FACT}.scale": "0", f"{TERMS}.0.side": "infimum"}, "bound an infimum"),
        ("strict", {"problem.claim": "#0 0 >"}, "no contradiction"),
        ("false", {"problem.claim": "#0 #1 >="}, "not false"),
        ("false", {"problem.claim": "0"}, "not false"),
        ("false", {f"{COPY}.masses": {"0": "2"}}, "not one"),
        ("false", {f"{COPY}.masses": {"0": "2", "1": "-1"}}, "not one"),
        ("false", {f"{COPY}.masses": {"1": "1"}}, "breaks an assessment"),
        ("false", {"problem.model.assessments": SOME_ON_A, f"{COPY}.masses": {"1": "1"}}, "breaks an assessment"),
        ("conditional", {f"{COPY}.masses": {"2": "1"}}, "probability zero"),
        ("conditional", {f"{COPY}.masses": ...}, "needs a measure"),
        ("infimum", {f"{COPY}.gambles": []}, "malformed"),
    ],
)
def test_forgeries_are_rejected(name, changes, because):
    certificate = forged(accepted(ANSWERS[name]), changes)
    assert rejected(certificate, because), verify(json.dumps(certificate)).reason


@pytest.mark.parametrize("name", ANSWERS)
def test_no_part_of_a_problem_is_skipped(name):
    assert skips_nothing(accepted(ANSWERS[name]))


x, y = lower(a), lower(b)


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        (minimum(x, y) <= "1/2", True),
        (minimum(x, y) < "1/2", False),
        (maximum(x, y) <= "1/2", False),
        (maximum(x, y) >= (x + y) / 2, True),
        (abs(x - y) * 2 <= 2, True),
        (abs(x - y) <= x - y, False),
        (x == x, True),
        (x == 0, False),
        (x == 1, False),
        (x != 2, True),
        (x != y, False),
        ((x <= "1/2") | (y < "1/2"), True),
        ((x >= 0) & (y > 0), False),
        ((x == 1).implies(y == 0), True),
        ((y == 0).implies(x == 1), False),
        (~(x > 1) & True, True),
        ((x > 0) | False, False),
    ],
)
def test_statements_split_into_the_right_cases(claim, holds):
    assert accepted(every.always(claim)).status == ("holds" if holds else "refuted")


def test_too_many_cases_are_refused():
    many = reduce(lambda code, _: f"{code} #0 0 = ! & #0 0 = !", range(14), "#0 0 = !") + " &" * 14
    assert rejected(forged(ANSWERS["strict"], {"problem.claim": many}), "at most 10,000 cases")

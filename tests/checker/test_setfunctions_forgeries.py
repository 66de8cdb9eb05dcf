"""Each forgery passes every condition of the checker but one."""

from functools import cache

import pytest

from exact import Model, P, ProbabilityTable, SetFunction, Space, lower_probabilities
from tests.certificates import accepted, forged, rejected, skips_nothing

two, three = Space("ab"), Space("abc")
belief = SetFunction(two, [0, "1/4", "1/2", 1])
pairs = SetFunction(three, [0, 0, 0, "1/2", 0, "1/2", "1/2", 1])  # 2-monotone, and not 3-monotone
additive = SetFunction(three, lambda event: f"{len(event)}/3")

ANSWERS = {
    "moebius": belief.moebius,
    "value": lambda: belief.conjugate().value(["a"]),
    "model": lambda: lower_probabilities(Model(two, [P([1, 0]) >= "1/4"])),
    "equals": lambda: belief.equals(belief),
    "choquet": lambda: belief.choquet([4, 0]),
    "2-monotone": lambda: pairs.is_n_monotone(2),
    "3-monotone": lambda: pairs.is_n_monotone(3),
    "whole": ProbabilityTable(three, lower=additive).satisfies,
    "partial": ProbabilityTable(three, lower={"a": "1/4", "b": "1/4"}, upper={"c": "1/2"}).satisfies,
    "broken": ProbabilityTable(two, lower={"a": "2/3", "b": "2/3"}).satisfies,
}


def product(count):
    return {"product": [{"outcomes": ["x", "y"]}] * count}


def conjugated(times):
    return {"type": "conjugate", "of": conjugated(times - 1)} if times else belief._stated()[0]


FORGERIES = [
    ("moebius", {"answer.3": "1/2"}, "wrong value"),
    ("moebius", {"problem.function.of.space": product(5)}, "too large"),
    ("value", {"answer": "1/4"}, "is another"),
    ("value", {"problem.function": conjugated(21)}, "too many transforms"),
    ("model", {"answer.1": "1/2"}, "wrong value"),
    ("model", {"answer.1": "1", "proof.function.events.1.weights": {"0": "1"}}, "the bets should pay"),
    ("equals", {"answer": False}, "opposite"),
    ("equals", {"problem.other.space.outcomes": ["b", "a"]}, "same outcomes"),
    ("choquet", {"answer": "2"}, "the integral is 1"),
    ("2-monotone", {"problem.n": "3"}, "breaks the inequality"),
    ("2-monotone", {"problem.function.values.7": "1/4"}, "breaks the inequality"),
    ("3-monotone", {"problem.n": "2"}, "no family"),
    ("3-monotone", {"proof.event": 0, "proof.dropped": 1, "problem.function.values.1": "1/4"}, "no family"),
    ("3-monotone", {"proof.event": 0, "proof.dropped": 0, "problem.function.values.0": "-1"}, "no family"),
    ("3-monotone", {"proof.dropped": 3}, "keeps the inequality"),
    ("whole", {"problem.lower.0.value": "-1", "problem.axioms": ["P1"]}, "P1 fails"),
    ("whole", {"problem.lower.7.value": "2", "problem.axioms": ["P1"]}, "P1 fails"),
    *(("whole", {"problem.lower.1.value": "1", "problem.axioms": [p]}, f"{p} fails") for p in ("P2", "P3", "P4")),
    *(("partial", {"problem.lower.0.value": "1", "problem.axioms": [p]}, f"{p} fails") for p in ("P2", "P3", "P4")),
    ("partial", {"problem.upper.0.event": [1, 2]}, "two values"),
    ("partial", {"problem.space": product(14)}, "too large"),
    ("broken", {"problem.axioms": ["P1"]}, "break no axiom"),
    ("broken", {"proof.events": [[0], [0]]}, "break no axiom"),
]


@cache
def answer(name):
    return ANSWERS[name]()


@pytest.mark.parametrize("name", ANSWERS)
def test_the_honest_certificate_is_accepted_and_wholly_read(name):
    assert skips_nothing(accepted(answer(name)))


@pytest.mark.parametrize(("name", "changes", "because"), FORGERIES)
def test_a_forgery_is_rejected(name, changes, because):
    assert rejected(forged(answer(name), changes), because)


@pytest.mark.parametrize(
    ("name", "limit"), [("2-monotone", "MAX_DIFFERENCES"), ("whole", "MAX_PAIRS"), ("partial", "MAX_PAIRS")]
)
def test_work_past_a_limit_is_refused(name, limit, monkeypatch):
    monkeypatch.setattr(f"exact.checker.topics.credal.setfunctions.{limit}", 5)
    assert rejected(forged(answer(name), {}), "too many")

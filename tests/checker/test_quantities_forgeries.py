"""Each forgery passes every condition of the checker but one."""

from fractions import Fraction
from functools import cache

import pytest

import exact
from exact import CredalSet, Model, P, SetFunction, Space
from exact.checker.arithmetic import reals
from tests.certificates import forged, rejected, skips_nothing, wholly_accepted

two, three = Space("ab"), Space("abc")
coins = CredalSet(two, [["1/4", "3/4"], ["2/3", "1/3"]])
spread = CredalSet(three, [["1/2", "1/2", 0], [0, 1, 0], [0, "1/2", "1/2"]])
m, n = SetFunction(two, [0, "1/2", 0, "1/2"]), SetFunction(two, [0, 0, "1/2", "1/2"])

ANSWERS = {
    "credal.lower_variance": lambda: exact.lower_variance(spread, [0, 1, 2]),
    "credal.upper_variance": lambda: exact.upper_variance(coins, [1, 0]),
    "credal.lower_entropy": lambda: exact.lower_entropy(coins),
    "credal.upper_entropy": lambda: exact.upper_entropy(Model(two, [P([1, 0]) >= "2/3"])),
    "gibbs": lambda: exact.upper_entropy(Model(three, [P([0, 1, 2]) >= "3/2"])),
    "exchangeable": lambda: exact.upper_variance(exact.Exchangeable(two, 2), two.gamble([2, 0])),
    "mixture": lambda: exact.mixture([coins, Model(two)], ["1/2", "1/2"]).lower([1, 0]),
    "dempster": lambda: exact.dempster(m, n),
    "discounted": lambda: exact.discounted(m, "1/2"),
    "setfunctions.pignistic": lambda: exact.pignistic(m),
    "decisions.e_admissible_at_points": lambda: exact.e_admissible(coins.points, [[1, 0], [0, 1], ["3/5", "3/5"]]),
}

FIRST, SECOND = {"0": "1"}, {"1": "1"}
WIDE = {"answer.lower": "0", "answer.upper": "1"}
LOSS = {"type": "lower", "gamble": ["1", "0"], "bound": "2"}
FORGERIES = [
    ("credal.lower_variance", {"answer": "-1"}, "the member has the variance 0"),
    ("credal.lower_variance", {"answer": "1/4", "proof.weights": FIRST}, "smaller variance"),
    ("credal.lower_variance", {"proof.breaks": [], "proof.lines.1": ...}, "smaller variance"),
    ("credal.lower_variance", {"proof.lines.1": ...}, ""),
    ("credal.lower_variance", {"proof.highest.weights": SECOND}, "should pay"),
    ("credal.upper_variance", {"answer": "1/3"}, "the member has the variance 1/4"),
    ("credal.upper_variance", {"answer": "2/9", "proof.weights": SECOND}, "should pay"),
    ("exchangeable", {"answer": "0", "proof.weights": FIRST}, "should pay"),
    ("credal.lower_entropy", {**WIDE, "answer.entropy_of": ["2/3", "1/3"], "proof.weights": SECOND}, "less entropy"),
    ("credal.lower_entropy", {"answer.entropy_of": ["2/3", "1/3"]}, "another measure"),
    ("credal.lower_entropy", {"answer.lower": "57/100"}, "too high"),
    ("credal.lower_entropy", {"answer.upper": "14/25"}, "too low"),
    (
        "credal.upper_entropy",
        {**WIDE, "answer.entropy_of": ["3/4", "1/4"], "proof.weights": {"0": "3", "1": "1"}},
        "should pay",
    ),
    ("credal.upper_entropy", {"proof.levels": []}, ""),
    ("gibbs", {"answer.middle": "0"}, "unknown keys"),
    ("gibbs", {"answer.upper": "9012/10000"}, "too low"),
    ("gibbs", {"answer.lower": "9013/10000"}, "too high"),
    ("gibbs", {"proof.greatest": {"weights": {"2": "1"}, "stakes": {}}}, "should pay"),
    ("mixture", {"problem.set.shares": ["1", "1"]}, "sum"),
    ("mixture", {"problem.set.shares": ["1/4", "3/4"]}, "the proof shows 1/16"),
    ("mixture", {"problem.set.parts.0.space.outcomes": ["b", "a"]}, "same outcomes"),
    ("mixture", {"proof.set.parts.1.members.1": ...}, "missing"),
    ("mixture", {"problem.set.parts.1.model.assessments": [LOSS], "proof.set.parts.1.members": []}, "mixture is empty"),
    ("dempster", {"problem.function.type": "conjunctive"}, "wrong value"),
    ("dempster", {"problem.function.of.0.values": ["0", "1", "0", "1"]}, "no mass function"),
    ("dempster", {"problem.function.of.0.values": ["-1/2", "3/4", "0", "3/4"]}, "no mass function"),
    ("dempster", {"problem.function.of.0.values": ["1", "0", "0", "0"]}, "on the empty event"),
    ("dempster", {"problem.function.of.0.space.outcomes": ["b", "a"]}, "same outcomes"),
    ("discounted", {"problem.function.rate": "-1", "answer": ["0", "1", "0", "0"]}, "between 0 and 1"),
    ("discounted", {"problem.function.rate": "2", "answer": ["0", "-1/2", "0", "3/2"]}, "between 0 and 1"),
    ("discounted", {"problem.function.rate": "1/3"}, "wrong value"),
    ("setfunctions.pignistic", {"answer": ["1/2", "1/2"]}, "another measure"),
    ("decisions.e_admissible_at_points", {"answer": ["0", "1", "2"]}, "other options"),
    ("decisions.e_admissible_at_points", {"answer": ["0"]}, "other options"),
    ("decisions.e_admissible_at_points", {"problem.set.type": "dirichlet"}, "not listed"),
]


@cache
def answer(name):
    return wholly_accepted(ANSWERS[name]())


@pytest.mark.parametrize(("name", "changes", "reason"), FORGERIES)
def test_a_forgery_is_rejected(name, changes, reason):
    assert rejected(forged(answer(name), changes), reason)


@pytest.mark.parametrize("name", ANSWERS)
def test_no_part_of_a_problem_is_skipped(name):
    assert skips_nothing(answer(name))


def test_a_mixture_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("exact.checker.topics.credal.stated.MAX_OUTCOMES", 7)
    assert rejected(forged(answer("mixture"), {}), "mixture is too large")


def test_only_logarithms_that_cancel_are_equal():
    log2, log3, log6, log12 = (reals.log(Fraction(x)) for x in (2, 3, 6, 12))
    hair = Fraction(1, 10**50)
    assert reals.compare(reals.add(log2, log3), log6) == 0
    assert reals.compare(reals.divide(reals.subtract(log12, log3), log2), Fraction(2)) == 0
    assert reals.compare(reals.add(log2, log3), reals.log(6 + hair)) == -1
    assert reals.compare(reals.add(reals.add(log2, hair), log3), log6) == 1
    assert reals.compare(reals.divide(reals.subtract(log12, log3), log2), 2 + hair) == -1

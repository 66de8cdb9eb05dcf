"""False statements about every whole number, each with a proof that is wrong in one place."""

from functools import cache

import pytest

from exact import (
    Adaptive,
    ExchangeableOfLength,
    ImpreciseDirichlet,
    InfinitelyExchangeable,
    P,
    Parameters,
    Space,
    contaminated,
    markov_chain,
    muhy_formula,
    product_over,
    shift,
)
from tests.certificates import faultless, forged, rejected, skips_nothing, wholly_accepted, written

coin = Space("ht")
heads, same = coin.event(["h"]), (coin**2).event(lambda x: x[0] == x[1])
n = Parameters({"n": "1.."})["n"]


def every(statement, goal=None, first="0", real=()):
    problem = {"kind": "induction.every", "whole": [["n", first], ["m", "0"]], "real": list(real), "range": []}
    return written(problem | {"questions": [], "statement": statement}, True, {"questions": [], "goal": goal or {}})


def split(start, period, cases):
    return {"split": "n", "start": start, "period": period, "cases": [{}] * cases}


def minus(left, right):
    return ["-", left, right]


def itself(term):
    return ["=", term, term]


POWER, HALF = ["^", "2", "n"], ["/", "n", "2"]
EMPTY = {"facts": [minus("n", "1"), minus("1", "n")], "lines": [[["1", 0], ["1", 1]]]}
BY_HAND = [
    (every([">", "n", "0"]), "same all over"),
    (every([">=", "x", "0"], real="x"), "same all over"),
    (every([">", ["^", "x", "2"], "0"], real="x"), "same all over"),
    (every([">=", ["^", "x", "n"], "0"], real="x"), "same all over"),
    (every([">", ["^", "m", "n"], "0"]), "same all over"),
    (every([">", ["^", "-1", "n"], "0"]), "same all over"),
    (every(["=", POWER, ["^", "2", "m"]]), "same all over"),
    (every(["=", POWER, ["^", "3", "n"]]), "same all over"),
    (every(["=", ["/", "n", "n"], "1"]), "divisor"),
    (every(itself(["^", "m", minus("n", "1")])), "divisor"),
    (every(itself(["^", "2", HALF])), "not shown to be whole"),
    (every(itself(["^", "2", "x"]), real="x"), "not shown to be whole"),
    (every(["=", ["floor", HALF], HALF]), "is rounded"),
    (every(itself(["factorial", minus("n", "1")])), "at least 0"),
    (every(itself(["binomial", minus("n", "1"), "1"])), "at least 0"),
    (every(["=", ["binomial", "n", "m"], "0"]), "at least 0"),
    (every(itself(["sum", "$k", "0", "n", ["/", "1", minus("$k", "5")]])), "not shown to be defined"),
    (every(itself(["sum", "$k", "1/2", ["+", "n", "1/2"], "1"])), "not shown to be whole"),
    (every(itself(["sum", "$k", "5", "n", "1"])), "at least 0"),
    (every(["=", ["sum", "$k", "1", "n", "$k"], ["sum", "$k", "1", "n", "n"]]), "same all over"),
    (every([">", ["sum", "$k", "1", "n", "$k"], "0"]), "same all over"),
    (every([">=", ["sum", "$k", "1", "n", minus("3", "$k")], "0"]), "same all over"),
    (every([">", ["recursion", ["list", "$k", "$u"], "n", ["list", "9"], minus("$u", "1")], "0"]), "same all over"),
    (every(itself(["sum", "n", "1", "3", "n"])), r"start with $"),
    (every(["=", "n", "n"], first="1/2"), "first value"),
    (every(["=", "n", "n"], first="x", real="x"), "not a rational"),
    (every(["=", "n", "n"], real="n"), "short list of names"),
    (every([">", "n", "0"], split(1, 1, 2)), "false in one"),
    (every([">", "n", "0"], split(1, 1, 1)), "false in one"),
    (every(["=", "n", "0"], split(1, 1, 1)), "malformed"),
    (every(["=", "n", "0"], split(1, 0, 1)), "range"),
    (every(["=", ["floor", HALF], HALF], split(0, 2, 2)), "false in one"),
    (every([">=", "x", "0"], split(0, 1, 1) | {"split": "x"}, real="x"), "not whole"),
    (every([">=", "n", "m"], {"compare": ["n", "m"], "cases": [{}, {}]}), "false in one"),
    (every([">", "n", "0"], {"compare": ["n", "n"], "cases": [{}, {}]}), "with itself"),
    (every([">", "n", "0"], {"induction": "n", "cases": [{}, {}]}), "false in one"),
    (every(["=", "n", "0"], {"induction": "n", "cases": [{}, split(1, 1, 2)]}), "false in one"),
    (every(["or"], {"lemma": ["or"], "cases": [{}, {}]}), "false in one"),
    (every(["or"], {"attained": "n", "names": [], "stakes": [], "cases": [{}]}), ""),
    (every(["or"], {"mixture": ["+", "0"], "weights": [], "points": [], "cases": [{}]}), "no prevision over urns"),
    (every([">=", "n", "1"], {"sign": minus("n", "1"), "cases": [{}, {}]}), "false in one"),
    (every([">=", "n", "1"], {"sign": minus("n", "1"), "cases": [{}]}), "malformed"),
    (every([">=", "n", "1"], {"sign": minus("n", "1"), "cases": [{}, EMPTY]}), "not shown to be at least 0"),
    (every([">=", "n", "1"], {"products": [["*", minus("n", "1")]]}), "same all over"),
    (every(["or"], {"facts": ["n"], "lines": [[["1", 0]]]}), "may not be empty"),
    (every(["or"], {"facts": [["*", "0", "n"]], "lines": [[["1", 0]]]}), "may not be empty"),
    (every(["or"], {"facts": [["^", "x", "2"]], "lines": [0, [["1", 1]]]}, real="x"), "rounded is not whole"),
]


@pytest.mark.parametrize(("certificate", "because"), BY_HAND, ids=range(len(BY_HAND)))
def test_a_forgery_by_hand(certificate, because):
    assert rejected(certificate, because)


def test_rounding_gains_no_more_than_it_may():
    """Below 3 a whole number is at most 2, but it need not be at most 1."""

    def at_most(most):
        facts = [minus("3", "n"), minus("n", most)]
        empty = {"facts": facts, "lines": [0, [["1", 2], ["1", 1]]]}
        inner = {"sign": minus(most, "n"), "cases": [{}, empty]}
        return every(["implies", ["<", "n", "3"], ["<=", "n", most]], {"sign": minus("n", "3"), "cases": [{}, inner]})

    assert not rejected(at_most("2"))
    assert rejected(at_most("1"), "may not be empty")


coins = Adaptive([coin.measure(["1/3", "2/3"]), coin.measure(["2/3", "1/3"])])
chain = markov_chain(coin.measure([1, 0]), {"h": {"h": "1/2", "t": "1/2"}, "t": {"h": "1/4", "t": "3/4"}})
p = Parameters({"p": "[0, 1]"})["p"]
biased = Adaptive([coin.measure([p, 1 - p])])
fair = [P(heads) == "1/2"]
of_n = ExchangeableOfLength(coin, n, fair)
ANSWERS = {
    "point": lambda: (2**n >= n**2).for_all(),
    "chain": lambda: (chain.lower(shift(heads, n - 1)) > "1/3").for_all(),
    "steps": lambda: (coins.lower(product_over(lambda i: shift(heads, i - 1), 1, n)) > 0).for_all(),
    "listed": lambda: (biased.lower(product_over(lambda i: shift(heads, i - 1), 1, n)) == p**n).for_all(),
    "next": lambda: (ImpreciseDirichlet(coin, 2, [n, 0]).lower(heads) == n / (n + 2)).for_all(),
    "attained": lambda: (ExchangeableOfLength(coin, n + 1, fair).lower(same) >= (n - 1) / (2 * n)).for_all(),
    "mixture": lambda: (ExchangeableOfLength(coin, 2 * n, fair).lower(same) < "1/2").for_all(),
    "length": lambda: (ExchangeableOfLength(coin, n + 1).lower(same) == 0).for_all(),
    "condition": lambda: (ExchangeableOfLength(coin, 2 * n, fair).lower(same, shift(heads, 0)) < "1/2").for_all(),
    "counts": lambda: (of_n.upper(of_n.count("h").compare("==", n)) <= "1/2").for_all(),
    "one count": lambda: (of_n.lower(of_n.count("h") ** 2) == n**2 / 4).for_all(),
    "urn": lambda: (muhy_formula(same, [n, 1]) == (n - 1) / (n + 1)).for_all(),
    "gaps": lambda: (contaminated(coin.measure([1, 0]), 1 / n).lower(heads) != "1/3").for_all(),
    "between": lambda: (contaminated(coin.measure([1, 0]), 1 / n).lower(heads) < "1/4").for_all(),
    "draws": lambda: ImpreciseDirichlet(coin, 2, [1, 1]).lower(same),
    "given": lambda: ImpreciseDirichlet(coin, 2, [1, 1]).lower(same, given=shift(heads, 0)),
    "endless": lambda: InfinitelyExchangeable(coin, fair).lower(same),
    "updated": lambda: InfinitelyExchangeable(coin, fair).observe(["h"]).lower(heads),
}
QUESTION, PART = "problem.questions.0", "proof.questions.0"
FORGERIES = [
    ("condition", {f"{QUESTION}.side": "upper"}, ""),
    ("condition", {f"{QUESTION}.given.values": ["0", "0"]}, ""),
    ("counts", {f"{QUESTION}.gamble": ["/", "1", "$c1"]}, "may be undefined"),
    ("counts", {f"{QUESTION}.gamble": ["^", "$c1", "-1"]}, "not a whole number in the range"),
    ("counts", {f"{QUESTION}.gamble": ["-", "$c1"]}, "may be undefined"),
    ("counts", {f"{QUESTION}.gamble": ["if", "$c1", "1", "0"]}, "stands for a statement"),
    ("counts", {f"{QUESTION}.gamble": ["*", "0", "n"]}, "not a rational"),
    ("counts", {f"{QUESTION}.gamble": ["*", "0", "$c3"]}, "unknown name"),
    ("counts", {f"{QUESTION}.gamble": "$c1"}, ""),
    ("counts", {f"{QUESTION}.given": "1"}, "has a condition"),
    ("one count", {f"{QUESTION}.gamble": ["^", "$c2", "0"]}, ""),
    ("urn", {"problem.whole.0.1": "0"}, ""),
    (
        "urn",
        {"proof.goal": {"attained": ["ask", 0, "n", "1"], "names": ["a", "b"], "stakes": [], "cases": [{}]}},
        "urns",
    ),
    ("point", {"proof.point": ["2"]}, "false in one"),
    ("point", {"proof.point": ["5/2"]}, "not a whole number"),
    ("point", {"problem.whole.0.1": "4"}, "false in one"),
    ("point", {"problem.range": [["!=", "n", "3"]]}, "false in one"),
    ("point", {"problem.kind": "induction.some"}, ""),
    ("chain", {f"{PART}.answer.closed.0.0": "1/2"}, "does not fit"),
    ("chain", {f"{PART}.answer.closed": [["1", 0, "1"]]}, "does not fit"),
    ("chain", {f"{PART}.answer.values.0": "1/2"}, ""),
    ("chain", {"problem.whole.0.1": "0"}, "at least 0"),
    ("steps", {f"{PART}.answer": "1/2"}, ""),
    ("steps", {f"{QUESTION}.shape": "maximum"}, ""),
    ("steps", {f"{QUESTION}.first.gamble.values": ["-1", "1"], f"{PART}.answer": "-1/3"}, "may be negative"),
    ("steps", {"problem.whole.0.1": "-1"}, "at least 0"),
    ("listed", {f"{QUESTION}.gamble": ["1", "-1"]}, "may be negative"),
    ("listed", {f"{QUESTION}.gamble": ["1", "1"]}, ""),
    ("listed", {"problem.statement.1.5": "1"}, ""),
    ("listed", {"problem.statement.1.4": "2", "problem.statement.1.5": "-1"}, "no measure"),
    ("listed", {"problem.statement.1.4": "1", "problem.statement.1.5": "1"}, "no measure"),
    ("next", {f"{QUESTION}.side": "upper"}, ""),
    ("next", {"problem.statement.1.2": "0"}, "strength is not positive"),
    ("next", {"problem.whole.0.1": "-1"}, "at least 0"),
    ("attained", {f"{PART}.consistent": ...}, "not shown to be consistent"),
    ("attained", {f"{PART}.consistent.points": [["1", "0"], ["1", "0"]]}, "does not respect"),
    ("attained", {f"{PART}.consistent.points": ...}, "every length"),
    ("attained", {f"{QUESTION}.model.frame.groups.0.observed": [1, 0]}, "updated"),
    ("attained", {"problem.whole.0.1": "0"}, "at least 0"),
    ("attained", {"problem.statement.2": "1/2"}, ""),
    ("mixture", {"problem.statement.2": "1/3"}, ""),
    ("mixture", {"proof.goal.weights": ["1/2"], "problem.statement.2": "1/3"}, ""),
    (
        "mixture",
        {"proof.goal.points.0.0": ["+", "n", "1/2"], "proof.goal.points.0.1": ["+", "n", "3/2"]},
        "same all over",
    ),
    ("length", {f"{PART}.answers.0.answer": "1/2"}, ""),
    ("length", {f"{PART}.answers.0.at": ["4"]}, ""),
    ("gaps", {"proof.gaps": []}, ""),
    ("gaps", {"problem.whole": []}, "not whole"),
    ("between", {"proof.proof.point": ["3/2"]}, "not a whole number"),
    ("draws", {"answer": "2/3"}, "negative coefficient"),
    ("draws", {"answer": "1/2"}, "does not reach"),
    ("draws", {"proof.cuts": {}}, "negative coefficient"),
    ("draws", {"proof.cuts.at": "1"}, "not inside"),
    ("draws", {"proof.cuts.halves": [{}]}, "entries instead of"),
    ("draws", {"proof.cuts.edge": [0, 0]}, "negative coefficient"),
    ("draws", {"problem.strength": "0"}, "not positive"),
    ("draws", {"problem.model.frame.groups.0.observed": [1, 0]}, "no update"),
    ("given", {"problem.counts": ["0", "1"]}, "impossible"),
    ("endless", {"answer.lower": "51/100"}, "negative coefficient"),
    ("endless", {"proof.outer.stakes": {"0": "1"}}, "negative coefficient"),
    ("endless", {"proof.outer.stakes": {"0": "-1", "1": "-1"}}, ""),
    ("updated", {"proof.outer.condition": ...}, "may be impossible"),
    ("updated", {"proof.outer.condition.at_least": "0"}, "probability zero"),
    ("updated", {"proof.outer.condition.at_least": "3/4"}, "negative coefficient"),
]


@cache
def answer(name):
    return wholly_accepted(ANSWERS[name]())


@pytest.mark.parametrize(("name", "changes", "because"), FORGERIES, ids=range(len(FORGERIES)))
def test_forgery(name, changes, because):
    assert rejected(forged(answer(name), changes), because)


@pytest.mark.parametrize("name", ANSWERS)
def test_no_key_is_skipped(name):
    assert skips_nothing(answer(name))


@pytest.mark.parametrize("names", [["n", "other"], ["other", "other"], ["free", "other"], ["1", "other"]])
def test_the_urn_that_attains_a_prevision_has_new_names(names):
    rule = {"attained": ["ask", 0, ["+", "n", "2"]], "names": names, "stakes": ["free", "0"], "cases": [{}]}
    assert rejected(forged(answer("attained"), {"proof.goal": rule}), "name is taken")


def test_the_checker_says_what_it_verified():
    said = faultless(answer("chain").certificate).reason
    assert "#0(n - 1 + 1) > (1/3)" in said.replace("(n - 1)", "n - 1") and "n is a whole number from 1 on" in said

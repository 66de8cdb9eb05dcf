"""Closed forms of sums, remainders of powers and sequences at any index: proofs that are wrong in one place."""

import json
from functools import cache

import pytest

from exact import Parameters, Space, binomial, blocks_by_formula, geometric, periodic, sum_over
from tests.certificates import faultless, forged, rejected, skips_nothing, wholly_accepted, written

coin = Space("ht")
h, t = coin.sequence("h"), coin.sequence("t")
n = Parameters({"n": "1.."})["n"]
H, T, NONE = ["letter", "1", "0"], ["letter", "0", "1"], ["then"]


def every(statement, goal=None, questions=(), real=()):
    problem = {"kind": "induction.every", "whole": [["n", "0"]], "real": list(real), "range": []}
    proof = {"questions": [{}] * len(questions), "goal": goal or {}}
    return written(problem | {"questions": list(questions), "statement": statement}, True, proof)


def is_whole(term):
    return ["=", ["floor", term], term]


def heads(index):
    return ["ask", 0, index, "1", "0"]


def about(statement, head, goal=None, **block):
    question = {"kind": "sequence", "space": coin.to_json(), "shape": "sum", "weight": "expectation", "head": head}
    return every(statement, goal, [question | block])


def third(base, constant):
    return ["/", ["+", ["^", base, "n"], constant], "3"]


NEXT = ["+", "n", "1"]
ONES = ["sum", "$k", "1", NEXT, "1"]


def moved(term):
    """As it stands in the goal, where ``n`` has been moved to its first value."""
    return list(map(moved, term)) if isinstance(term, list) else ["+", "0", "n"] if term == "n" else term


def telescoped(closed, term=ONES, name="i"):
    inner = {"sign": ["-", "n", name], "cases": [{}, {}]}
    return {"telescoped": moved(term), "name": name, "closed": closed, "cases": [inner, {}]}


def in_block(length="j", total="j", **passed):
    return {"block": moved(heads(NEXT)), "name": "j", "length": length, "total": total, "cases": [{}, {}], **passed}


ALL_HEADS = ["=", heads(NEXT), NEXT]
HONEST = [
    every(is_whole(third("4", "-1"))),
    every(is_whole(["sum", "$k", "1", "n", ["^", "2", "$k"]])),
    every(["=", ONES, NEXT], telescoped("i")),
    about(ALL_HEADS, NONE, in_block(passed="n"), block=H),
    about(ALL_HEADS, ["repeat", H, "$a1"]),
    about(["=", heads("4"), "3"], T, block=H),
]
FORGED = [
    (every(is_whole(third("2", "-1"))), "is rounded"),
    (every(is_whole(third("4", "1"))), "same all over|false in one"),
    (every(is_whole(["/", ["^", "2", "n"], "2"])), "is rounded"),
    (every(is_whole(["^", "1/2", "n"])), "is rounded"),
    (every(is_whole(["^", "x", "n"]), real="x"), "is rounded"),
    (every(is_whole(["/", ["-", ["*", ["^", "2", "n"], ["^", "2", ["*", "n", "n"]]], "1"], "3"])), "is rounded"),
    (every(is_whole(["sum", "$k", "1", "n", ["/", "$k", "2"]])), "is rounded"),
    (every(is_whole(["sum", "$k", "1", "n", ["/", "1", "$k"]])), "is rounded"),
    (every(is_whole(["recursion", ["list", "$k", "$u"], "n", ["list", "1/2"], ["+", "$u", "1"]])), "is rounded"),
    (every(["=", ONES, ["+", NEXT, "1"]], telescoped(["+", "i", "1"])), "false in one"),
    (every(["=", ONES, ["*", NEXT, "2"]], telescoped(["*", "i", "2"])), "false in one"),
    (every(["=", ONES, NEXT], telescoped("n", name="n")), "name is taken"),
    (every(["=", ONES, "i"], telescoped("i")), "name is taken"),
    (every(["=", ["product", *ONES[1:]], NEXT], telescoped("i", ["product", *ONES[1:]])), "no sum"),
    (every(["=", ["sum", "$k", "1/2", NEXT, "0"], "0"], telescoped("0", ["sum", "$k", "1/2", NEXT, "0"])), "false"),
    (about(ALL_HEADS, NONE, in_block(passed=NEXT), block=H), "divisor"),
    (about(ALL_HEADS, NONE, in_block(passed=["-", "n", "1"]), block=H), "same all over"),
    (about(ALL_HEADS, NONE, in_block(passed="j"), block=H), "name is taken"),
    (about(ALL_HEADS, NONE, in_block(passed="n"), block=T), "false in one"),
    (about(ALL_HEADS, NONE, in_block(passed="n"), block=["repeat", H, "2"]), "false in one"),
    (about(ALL_HEADS, NONE, in_block(total=["+", "j", "1"], passed="n"), block=H), "false in one"),
    (about(ALL_HEADS, NONE, in_block("0", "0"), block=NONE), "false in one"),  # no block holds the index
    (about(ALL_HEADS, NONE, in_block(passed="n"), block=["letter", "1", "1"]), "false in one"),
    (about(ALL_HEADS, NONE, block=H), "same all over"),
    (about(ALL_HEADS, ["repeat", H, NEXT]), "names a parameter"),
    (about(ALL_HEADS, ["repeat", H, "1000"]), "same all over"),
    (about(["=", heads("2"), "1"], H), "past the end"),
    (about(["=", heads("0"), "0"], H), "is not one"),
    (about(["=", heads("3/2"), "3/2"], ["repeat", H, "2"]), "is not one"),
    (about(["=", heads("1"), "1"], ["repeat", H, "3/2"]), "is not one"),
    (about(["=", heads("1"), "0"], ["then", ["repeat", H, "-1"], T, T]), "is not one"),
    (about(["=", heads("1"), "2"], ["letter", "2", "-1"]), "is not one"),
    (about(["=", heads("1"), "1"], ["word", "1", "0"]), "not made of letters"),
]


@pytest.mark.parametrize("certificate", HONEST, ids=range(len(HONEST)))
def test_an_honest_proof_by_hand(certificate):
    faultless(json.dumps(certificate))


@pytest.mark.parametrize(("certificate", "because"), FORGED, ids=range(len(FORGED)))
def test_a_forgery_by_hand(certificate, because):
    assert any(rejected(certificate, words) for words in because.split("|"))


ANSWERS = {
    "binomial": lambda: (sum_over(lambda k: k * binomial(n, k), 0, n) == n * 2 ** (n - 1)).for_all(),
    "periodic": lambda: periodic(h + t).has("t", 2 * n).for_all(),
    "any block": lambda: (geometric([t, h], 2).average([1, 0], n) <= "1/2").for_all(),
    "walked": lambda: (blocks_by_formula(coin, lambda j: [t * j, h]).average([1, 0], n + 1) > "1/4").for_all(),
}


@cache
def answer(name):
    return wholly_accepted(ANSWERS[name]())


CHANGES = [
    ("binomial", {"proof.goal.factors": ["0", "2"]}),
    ("binomial", {"proof.goal.bases": ["1", "2"]}),
    ("binomial", {"proof.goal.factors": ["k"]}),
    ("periodic", {"problem.questions.0.shape": "sum"}),
    ("periodic", {"problem.questions.0.head.1": ["then", T, H]}),
    ("any block", {"problem.questions.0.head": H}),
    ("any block", {"proof.goal.passed": "0"}),
    ("walked", {"problem.questions.0.block": H}),
]


@pytest.mark.parametrize(("name", "changes"), CHANGES, ids=range(len(CHANGES)))
def test_a_changed_certificate(name, changes):
    assert rejected(forged(answer(name), changes))


@pytest.mark.parametrize("name", ANSWERS)
def test_no_key_is_skipped(name):
    assert skips_nothing(answer(name))


def test_the_checker_names_the_sequence():
    assert "for j = 1, 2, ... <[t]*j h>" in faultless(answer("walked").certificate).reason

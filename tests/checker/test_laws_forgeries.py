"""Each forgery proves a false law, and passes every condition of the checker but one."""

import json

import pytest

from exact import EveryModel, P, Parameters, Space, arbitrary_events, arbitrary_gambles, verify
from tests.certificates import accepted, forged, rejected, skips_nothing, written

ONE, FIRST = [["1"]], [["1", 0]]  # the number 1, and the first fact of the case
HOLDS = {}
ON_B = {"known": [["1", "0"]]}


def law(terms, claim, tree, **problem):
    stated = [dict(zip(("word", "gamble", "given"), term)) for term in terms]
    usual = {"kind": "always.law", "family": "coherent", "space": {"outcomes": ["b", "c"]}, "every_outcome": False}
    usual |= {"parameters": [], "arbitrary": ["f"], "known": [], "terms": stated, "assumptions": [], "claims": [claim]}
    return written(usual | problem, True, [tree])


def cell(margin=(), slack=()):
    return {"margin": list(margin), "slack": list(slack)}


def bets(stakes, target=None, cells=None, **more):
    leaf = {"bets": stakes, "bounds": [], "cells": cells or [cell()]} | more
    return leaf | ({"target": target} if target else {})


def split(polynomial, nonnegative, negative):
    return {"split": polynomial, "cases": [nonnegative, negative]}


def term(place, true, false):
    return {"term": place, "cases": [true, false]}


def makes_desirable(word, stake=ONE, factor=ONE):
    """That a gamble with this quality is desirable."""
    leaf = bets([[0, stake]], [1, factor])
    return law([(word, "g0"), ("desirable", "g0")], "t0 t1 =>", term(0, term(1, HOLDS, leaf), HOLDS))


def at_most(first, second, leaf, **problem):
    """That the first term is at most the second. Fact 0 says that it is greater."""
    return law([first, second], "t0 t1 <=", split("t1 t0 -", HOLDS, leaf), **problem)


def has_no_gap(family):
    leaf = bets([[0, "-1"], [1, "-1"]], cells=[cell(FIRST)])
    return at_most(("upper", "g0"), ("lower", "g0"), leaf, family=family)


def b_is_desirable(**problem):
    leaf = bets([], [0, ONE], [cell(ONE), cell()], **{"class": 0})
    return law([("desirable", "e0")], "t0", term(0, HOLDS, leaf), **ON_B, **problem)


def nonnegative_is_desirable(claim, wrap):
    """By a bet on the positive part, which is the gamble itself. ``wrap`` adds the cases of one more number."""
    count = 1 + (wrap is not None)
    negative = {"empty": [["1", 0], ["1", count], ["1", count + 1]]}
    leaf = bets([[1, ONE]], [2, ONE], [split("g0", cell(), negative)], bounds=[0])
    inner = term(2, HOLDS, leaf)
    terms = [("infimum", "g0"), ("supremum", "g0"), ("desirable", "g0")]
    return law(terms, claim, split("t0", wrap(inner) if wrap else inner, HOLDS))


REGULAR = [("upper", "e0"), ("lower", "g0", "e0"), ("regular_lower", "g0", "e0")]


def with_regular(claim, leaf, sign):
    """Fact 0 says that the condition has positive upper probability, and fact 1 that the claim fails."""
    return law(REGULAR, claim, split("-1 t0 *", HOLDS, split(f"t1 t2 - {sign} *", HOLDS, leaf)), **ON_B)


def regular_cells(margin):
    return [split("-1 t0 *", {"empty": [["1", 0], ["1", 2]]}, cell(each)) for each in (margin, ())]


TRUE = {
    "lower below upper": at_most(("lower", "g0"), ("upper", "g0"), bets([[0, ONE], [1, ONE]], cells=[cell(FIRST)])),
    "desirable": makes_desirable("desirable"),
    "precise": has_no_gap("precise"),
    "an outcome": b_is_desirable(every_outcome=True),
    "gain": nonnegative_is_desirable("t0 0 >= t1 0 > & t2 =>", lambda inner: split("-1 t1 *", HOLDS, inner)),
    "regular": with_regular("t1 t2 <=", bets([[1, ONE]], [2, "1"], regular_cells([["1", 1]])), -1),
}


@pytest.mark.parametrize("name", TRUE)
def test_the_same_steps_prove_true_laws(name):
    assert verify(json.dumps(TRUE[name]))


LOWER, DESIRABLE = [("lower", "g0")], [("desirable", "g0")]
SET_FUNCTION = {"family": "belief_functions", "every_outcome": True}
FORGERIES = {
    "an open bet needs a margin": (makes_desirable("almost_desirable"), "no margin"),
    "a weak bet gains nothing": (makes_desirable("weakly_desirable"), "need not gain"),
    "nor does a stake of 0": (law(DESIRABLE, "t0 !", term(0, bets([[0, []]]), HOLDS)), "need not gain"),
    "zero is not desirable": (law([("desirable", "0")], "t0", term(0, HOLDS, bets([], [0, ONE]))), "need not gain"),
    "a weak target with no factor": (
        law([("weakly_desirable", "g0")], "t0", term(0, HOLDS, bets([], [0, []]))),
        "need not gain",
    ),
    "a bet that is not acceptable": (law(DESIRABLE, "t0", term(0, HOLDS, bets([[0, ONE]], [0, ONE]))), "acceptable"),
    "a desirable target": (law(DESIRABLE, "t0 !", term(0, bets([[0, ONE]], [0, ONE]), HOLDS)), "may be desirable"),
    "a target that is not almost desirable": (
        law([("almost_desirable", "g0")], "t0", term(0, HOLDS, bets([], [0, ONE]))),
        "may be desirable",
    ),
    "a negative stake": (has_no_gap("coherent"), "a list was expected"),
    "a negative factor": (makes_desirable("desirable", factor="1"), "a list was expected"),
    "an outcome that may be missing": (b_is_desirable(), "may be impossible"),
    "a gamble that may not gain": (nonnegative_is_desirable("t0 0 >= t2 =>", None), "not known to gain"),
    "a bet against an infimum": (
        at_most(("lower", "g0"), ("infimum", "g0"), bets([[0, ONE]], [1, "1"], [cell(FIRST)])),
        "bound an infimum",
    ),
    "a prevision as a bound": (
        at_most(("lower", "g0"), ("infimum", "g0"), bets([], [1, "1"], [cell(FIRST, [["1", 1]])], bounds=[0])),
        "used as a bound",
    ),
    "a prevision among bounds": (
        at_most(("lower", "g0"), ("infimum", "g0"), bets([], [1, "1"], [cell(FIRST, [["1", 1]])], bounds=[0, 1])),
        "used as a bound",
    ),
    "a regular bet is on the whole space": (
        with_regular("t1 t2 >=", bets([[2, ONE]], [1, "1"], regular_cells([["1", 1]])), 1),
        "no margin",
    ),
    "a regular target on a null event": (
        law(REGULAR, "0 1 >", bets([], [2, "1"], [cell(ONE), cell()]), **ON_B),
        "upper probability 0",
    ),
    "no margin on the target's condition": (law([("lower", "0")], "0 1 >", bets([], [0, "0"])), "no margin"),
    "no margin everywhere": (law([], "0 1 >", bets([], everywhere=True)), "no margin"),
    "a wrong sum": (law([], "0 1 >", bets([], cells=[cell(ONE)], everywhere=True)), "do not add up"),
    "a sum that varies": (law(LOWER, "0 1 >", bets([[0, ONE]], cells=[cell(ONE)])), "do not add up"),
    "an unknown part of a case": (law([], "0 1 >", bets([], everywhere=True, unless=1)), "unknown keys"),
    "a cell that is not empty": (law([], "0 1 >", bets([], cells=[{"empty": ONE}], everywhere=True)), "not be empty"),
    "a class with no proof": (law([], "0 1 >", bets([], everywhere=True), **ON_B), "entries"),
    "an unsettled gamble": (law([("lower", "g0 @abs")], "0 1 >", bets([], [0, "0"], [cell(ONE)])), "not a polynomial"),
    "a margin that varies": (
        law([], "0 1 >", bets([], cells=[split("g0", cell(), cell(FIRST))], everywhere=True)),
        "no margin",
    ),
    "a case of an arbitrary gamble": (law(LOWER, "t0 0 >=", split("g0", HOLDS, HOLDS)), "neither a number"),
    "a stake that varies": (law(LOWER, "0 1 >", bets([[0, [["1", {"square": "g0"}]]]])), "neither a number"),
    "an open claim": (law(LOWER, "t0 0 >=", HOLDS), "not shown to be true"),
    "a false case": (law(LOWER, "t0 0 >=", split("t0", HOLDS, HOLDS)), "not shown to be true"),
    "a weak case": (law(LOWER, "t0 0 > t0 0 < |", split("t0", HOLDS, HOLDS)), "not shown to be true"),
    "a division by zero": (law(LOWER, "t0 t0 / 1 =", split("t0", HOLDS, HOLDS)), "not shown to be true"),
    "a negative divisor": (
        law(LOWER, "t0 0 < 1 t0 / 0 > =>", split("t0", HOLDS, HOLDS)),
        "not shown to be true",
    ),
    "an assumption that may hold": (law(LOWER, "0 1 >", {"unmet": 0}, assumptions=["t0 0 >="]), "not shown to fail"),
    "a case with a solution": (law(LOWER, "t0 0 >=", split("t0", HOLDS, {"contradiction": FIRST})), "not be empty"),
    "a number as a truth value": (law(LOWER, "t0 0 >=", term(0, HOLDS, HOLDS)), "split as a truth value"),
    "a term in itself": (law([("lower", "t0 1 +")], "0 0 =", HOLDS), "may not use"),
    "a gamble in a claim": (law([], "g0 g0 =", HOLDS), "may not use"),
    "an undefined gamble": (law([*LOWER, ("lower", "1 t0 /")], "t1 t1 =", HOLDS), "may be zero"),
    "a negative power": (law([("lower", "g0 -1 ^")], "t0 t0 =", HOLDS), "power"),
    "a root": (law([("lower", "g0 1/2 ^")], "t0 t0 =", HOLDS), "a bad power"),
    "a power that varies": (law([("lower", "2 g0 ^")], "t0 t0 =", HOLDS), "a bad power"),
    "a guarded gamble": (law([("lower", "g0 0 1 = @if")], "t0 t0 =", HOLDS), "operation that it may not use"),
    "a condition that is no event": (law([("lower", "g0", "g0")], "t0 t0 =", HOLDS), "no event"),
    "numbers as truth values": (law(LOWER, "t0 1 |", HOLDS), "joins numbers"),
    "a number beside a truth value": (law([], "0 1 = 2 | !", HOLDS), "joins numbers"),
    "a number as a claim": (law([], "1", HOLDS), "no truth value"),
    "a conditional infimum": (law([("infimum", "g0", "e0")], "0 0 =", HOLDS, **ON_B), "unknown keys"),
    "a regular term alone": (law(REGULAR[2:], "0 0 =", HOLDS, **ON_B), "lacks its parts"),
    "a regular term with no condition": (law([("regular_lower", "g0")], "0 0 =", HOLDS), "lacks its parts"),
    "an unknown word": (law([("middle", "g0")], "0 0 =", HOLDS), "unknown word"),
    "an unknown family": (law([], "0 0 =", HOLDS, family="nice"), "family"),
    "a set function on any space": (law([], "0 0 =", HOLDS, family="two_monotone", arbitrary=[]), "no set function"),
    "a set function and an arbitrary gamble": (law([], "0 0 =", HOLDS, **SET_FUNCTION), "no set function"),
    "a set function on many outcomes": (
        law([], "0 0 =", HOLDS, **SET_FUNCTION, arbitrary=[], space={"outcomes": list("abcdef")}),
        "no set function",
    ),
    "a name that reads as a formula": (law([], "0 0 =", HOLDS, parameters=["1 + 1"]), "distinct words"),
    "two names alike": (law([], "0 0 =", HOLDS, parameters=["f"]), "distinct"),
}


@pytest.mark.parametrize("name", FORGERIES)
def test_forged_proofs_are_rejected(name):
    certificate, because = FORGERIES[name]
    assert rejected(certificate, because), verify(json.dumps(certificate)).reason


(A, B), [f], k = arbitrary_events("A B"), arbitrary_gambles("f"), Parameters({"k": "[0, 1]"})["k"]
space = Space("abc")
a, b, c = (space.event([outcome]) for outcome in space)
any_space, given = EveryModel(A.space), EveryModel(space, [P(a) >= "1/3"])
precise, monotone = EveryModel(space, family="precise"), EveryModel(space, family="two_monotone")
PAIRS = sum(monotone.lower(~each) - monotone.lower(each) for each in (a, b, c))

ANSWERS = {
    "conditional": any_space.always(any_space.lower(A, given=B) < 1),
    "given": given.always(given.lower(a, given=~c) > "1/3"),
    "parameter": any_space.always(any_space.lower(f, given=B) * k < 1),
    "desirable": any_space.always(~any_space.is_desirable(f)),
    "precise": precise.always(precise.lower(a) * precise.lower(b) < "1/4"),
    "monotone": monotone.always(PAIRS <= 1),
    "proved": precise.always(precise.lower(a, given=~c) == precise.upper(a, given=~c)),
}
EXTRA = [{"type": "lower", "gamble": ["1", "0", "0"], "bound": "0"}]


@pytest.mark.parametrize(
    ("name", "changes", "because"),
    [
        ("conditional", {"problem.claims": ["t0 1 <="]}, "no claim is false"),
        ("conditional", {"problem.claims": ["t0 0 / 0 <"]}, "no claim is false"),
        ("conditional", {"problem.assumptions": ["t0 0 / 0 <"]}, "an assumption fails"),
        ("conditional", {"proof.answers.0.0": "2", "problem.claims": ["t0 1 <="]}, ""),
        ("conditional", {"proof.points": []}, "the space is empty"),
        ("conditional", {"proof.points": [[3]]}, "condition is empty"),
        ("conditional", {"problem.every_outcome": True}, "an outcome is missing"),
        ("conditional", {"proof.unless": 1}, "unknown keys"),
        ("given", {"proof.assessments": []}, ""),
        ("given", {"problem.assumptions": ["t0 !"]}, "an assumption fails"),
        ("given", {"problem.family": "precise"}, "miss an outcome"),
        ("parameter", {"proof.parameters": ["2"]}, "an assumption fails"),
        ("desirable", {"proof.points": [[0, "0"]]}, ""),
        ("desirable", {"proof.points": [[0]]}, "malformed"),
        ("precise", {"proof.layers.0": {"0": "1/2", "1": "1/3"}}, "a layer is not one"),
        ("precise", {"proof.layers": [{"0": "1/2", "1": "1/2", "2": "0"}]}, "a layer is not one"),
        ("precise", {"proof.layers.1": {"0": "1"}}, "a layer is not one"),
        ("monotone", {"problem.family": "belief_functions"}, "an assumption fails"),
        ("monotone", {"proof.assessments": EXTRA}, "more than a set function"),
        ("monotone", {"proof.points": [[1], [0], [2]]}, "more than a set function"),
        ("proved", {"problem.family": "coherent"}, ""),
        ("proved", {"proof": []}, "entries"),
    ],
)
def test_forged_answers_are_rejected(name, changes, because):
    certificate = forged(accepted(ANSWERS[name]), changes)
    assert rejected(certificate, because), verify(json.dumps(certificate)).reason


@pytest.mark.parametrize("name", ANSWERS)
def test_no_part_of_a_problem_is_skipped(name):
    assert skips_nothing(accepted(ANSWERS[name]))

"""Each forgery passes every condition of the checker of claims with parameters but one."""

import json
from fractions import Fraction as Q

import pytest

from exact import (
    IID,
    Adaptive,
    CountSpace,
    LocallyImprecise,
    LocallyPrecise,
    Model,
    P,
    Parameters,
    Space,
    geometric,
    muhy_formula,
    verify,
)
from exact.checker.reading import Verified
from exact.checker.topics.theorems import parameters
from tests.certificates import accepted, document, forged, rejected, skips_nothing

UNIT, SQUARE = Parameters({"e": "[0, 1]"}), Parameters({"x": "[0, 1]", "y": "[0, 1]"})
e, x, y = UNIT["e"], SQUARE["x"], SQUARE["y"]
space, coin = Space("abc"), Space("ht")
a, b, c = (space.event([outcome]) for outcome in space)
model, doubled = (Model(space, [P(a) >= e, P(b) >= e * k], parameters=UNIT) for k in (0, 1))
bent, flipped, same = coin.measure([e, 1 - e]), coin.measure([1 - e, e]), (coin**2).event([("h", "h"), ("t", "t")])
ROOT = {"root": ["-1", "0", "2"], "between": ["0", "1"]}


NO_QUERY = {"problem.questions.0.gamble": ..., "problem.questions.0.rule": ...}


def cut(at, closed):
    return {"at": at, "closed": closed}


def claim(formula, cover, names="e", kind="every", answer=True, inside=(), pieces=None):
    """A claim with no questions, with its cover or its point."""
    count = sum("empty" not in step for step in cover) + (len(names) == 1) if pieces is None else pieces
    problem = {"kind": f"parameters.{kind}", "parameters": list(names), "range": list(inside), "questions": []}
    proof = {"cover": cover, "point": cover, "pieces": [{"answers": [], "proofs": []}] * count}
    return {
        "format": "exact-certificate/1",
        "problem": problem | {"formula": formula},
        "answer": answer,
        "proof": proof,
    }


def at(formula, point, names="e", answer=False, **rest):
    return claim(formula, point, names, answer=answer, pieces=1, **rest)


def plane(formula, *steps):
    return claim(formula, list(steps), "xy", inside=["x 0 >="] * (len(steps) > 1))


def cell(*cuts, lemmas=()):
    return {"cuts": [list(each) for each in cuts], "lemmas": list(lemmas)}


HALF, REST = ("x", False), cell()
TRUE = [
    claim("e e * 0 >=", [cut("0", False), cut("0", True)]),
    claim("e e * 0 >=", [cut("0", True)]),
    claim("e 0 >", [cut("0", True)], inside=["e 0 >"]),
    claim("e e * 2 * 1 <", [cut("0", False), cut(ROOT, False)], inside=["e 0 >=", "e e * 2 * 1 <"]),
    claim("e e * 0 <", [cut("0", True)], kind="some", answer=False),
    at("e e * 2 * 1 !=", [ROOT]),
    at("x y <", ["1", "1/2"], "xy"),
    at("x y * 1/2 =", ["1", "1/2"], "xy", True, kind="some"),
    plane("x 1 + 0 >", cell(HALF, lemmas=[[["1", 0], ["1"]]]), REST),
    plane("x x * 0 >=", cell(HALF, lemmas=[[["2", 0, 0]]]), REST),
    plane("x 0 >=", cell(HALF, ("x 1 +", True)), {"empty": [["1", 0], ["1", 1]]}, REST),
    plane("x 0 >=", cell(HALF, HALF), {"empty": [["1", 0], ["1", 1]]}, REST),
]
FALSE = [
    (claim("e 0 >", []), "not shown to be the same"),
    (claim("e e * 0 >", [cut("0", True)]), "where e in (-inf, 0]: a sign"),
    (claim("e e * 0 >", [cut("0", False)]), "where e in [0, inf): a sign"),
    (claim("e e * 0 >", [cut("0", False), cut("0", True)]), "where e = 0, the claim is false"),
    (claim("0 0 =", [cut("1", True), cut("0", True)]), "ascending"),
    (claim("0 0 =", [cut("1", False), cut("0", True)]), "ascending"),
    (claim("0 0 =", [cut("0", True), cut("0", True)]), "ascending"),
    (claim("0 0 =", [cut("0", False), cut("0", False)]), "ascending"),
    (claim("0 0 =", [cut("0", True) | {"unless": 1}]), "unknown keys"),
    (claim("0 0 =", [cut("0", True)], pieces=1), "malformed"),
    (claim("1", []), "the claim is 1"),
    (claim("0 0 =", [], inside=["1"]), "a number stands"),
    (claim("0 0 =", [], kind="some", answer=False), "the claim is true"),
    (at("e 0 >", ["1"]), "the claim is true"),
    (at("e 0 >", ["-1"], inside=["e 0 >="]), "the claim is outside"),
    (at("x y <", ["1"], "xy"), "entries"),
    (plane("x 0 >", cell(HALF), REST), "where x >= 0: a sign"),
    (plane("x 0 >", cell(HALF, lemmas=[[["1", 0]]]), REST), "a sign"),
    (plane("x y * 0 >", cell(HALF, ("y", True), lemmas=[[["1", 0, 1]]]), REST, REST), "y > 0: a sign"),
    (plane("x 0 >", cell(HALF, lemmas=[[["1", 0], ["0"]]]), REST), "weight"),
    (plane("0 0 =", cell(lemmas=[[["1", {"square": "x", "unless": 1}]]])), "unknown keys"),
    (plane("0 0 =", cell(HALF)), "do not cover"),
    (plane("0 0 =", cell(HALF), {"empty": [["1", 0]]}), "may not be empty"),
    (plane("0 0 =", cell(HALF), {"empty": [["1/2"]]}), "may not be empty"),
    (plane("0 0 =", cell(HALF), {"empty": []}), "may not be empty"),
    (plane("0 0 =", cell(("x", True)), cell(("x @abs", False)), REST), "a sign"),
]


@pytest.mark.parametrize("certificate", TRUE)
def test_handwritten_proofs_are_accepted(certificate):
    verdict = verify(json.dumps(certificate))
    assert verdict, verdict.reason


@pytest.mark.parametrize(("certificate", "because"), FALSE)
def test_covers_must_be_whole_and_signs_constant(certificate, because):
    assert rejected(certificate, because), verify(json.dumps(certificate)).reason


LONG = {"type": "counts", "length": 2000, "values": ["0"] * 2001}
QUESTION, PIECE = "problem.questions.0", "proof.pieces.0"
loose = (~Model(space, [P(a) >= e, P(a) <= 2, P(a) >= P(b) - 1], parameters=UNIT).is_coherent()).for_some()
broken = (doubled.lower(a) >= 0).for_all()
iid = (IID(bent).lower(same) == 1).for_some()
cluster = (geometric([coin.sequence("t"), coin.sequence("hh")], 2 + e).liminf([1, 0]) > 0).for_some()
urn = (muhy_formula(same, [2 + e, e]) == 1).for_some()


@pytest.mark.parametrize(
    ("answer", "changes", "because"),
    [
        (broken, {"proof.point": ["1/4"]}, "should pay at most"),
        (broken, {f"{QUESTION}.kind": "model.coherent"} | NO_QUERY, "without consistency"),
        (broken, {"answer": True, "problem.kind": "parameters.some"}, "the claim is inconsistent"),
        (broken, {f"{PIECE}.other": True, f"{PIECE}.at": ...}, "malformed"),
        (broken, {f"{PIECE}.other": True}, "named twice"),
        (broken, {f"{PIECE}.at": ["gamble"]}, "no part of the question"),
        (loose, {f"{PIECE}.answers.0": True, "problem.formula": "#0"}, "no bound is loose"),
        (loose, {f"{QUESTION}.model.assessments.1.bound": "1"}, "no bound is loose"),
        (loose, {f"{QUESTION}.model.frame.observed": ["1", "1", "1"]}, "no bound is loose"),
        (loose, {f"{PIECE}.proofs.0.value": "1/2"}, "pay at most"),
        (loose, {f"{PIECE}.proofs.0.loose": 2}, "malformed"),
        (loose, {f"{QUESTION}.given": ["1", "1", "1"]}, "unknown keys"),
        (iid, {f"{QUESTION}.type": "locally_imprecise", f"{QUESTION}.measures": [["1", "0"]] * 1000}, "too large"),
        (iid, {f"{QUESTION}.type": "adaptive", f"{QUESTION}.gamble": LONG}, "too large"),
        (iid, {f"{PIECE}.answers.0": "1/2"}, "not the one stated"),
        (iid, {f"{QUESTION}.measures.0": ["-1", "2"]}, "negative"),
        (iid, {f"{QUESTION}.measures.0": ["0", "2"]}, "sum to 1"),
        (iid, {f"{QUESTION}.type": "other"}, "unknown"),
        (iid, {f"{QUESTION}.type": "locally_precise"}, "entries"),
        (cluster, {f"{QUESTION}.sequence.ratio": "1/2"}, "do not go on for ever"),
        (urn, {f"{QUESTION}.counts": ["-1", "4"]}, "negative"),
        (urn, {f"{QUESTION}.counts": ["3/2", "0"]}, "too few"),
        (urn, {f"{QUESTION}.frame.given": document(urn)["problem"]["questions"][0]["gamble"]}, "updated"),
        (model.lower(a).solved(), {"answer.values.2": "e 2 *"}, "not the one stated"),
        (model.lower(a).solved(), {"answer.values.0": "0"}, "not the one stated"),
        (model.lower(a).solved(), {"answer.values.-1": ...}, "malformed"),
        (model.lower(a).solved(), {"answer.unless": 1}, "unknown keys"),
        ((e >= 0).solved(), {"answer.values.1": 1}, "not the one stated"),
    ],
)
def test_answers_must_be_proved(answer, changes, because):
    assert rejected(forged(accepted(answer), changes), because), verify(json.dumps(forged(answer, changes))).reason


@pytest.mark.parametrize("answer", [loose, iid, cluster, urn, model.lower(a).solved()])
def test_no_part_of_a_problem_is_skipped(answer):
    assert skips_nothing(answer)


def test_closed_forms_are_worked_out_again():
    counts, hh = CountSpace(coin, 2).event([(1, 1)]), (coin**2).event([("h", "h")])
    both = [bent, flipped]
    for formula, value in [
        (LocallyImprecise(both).upper(counts), Q(5, 9)),
        (LocallyImprecise(both).lower(hh), Q(1, 9)),
        (LocallyPrecise([*both, bent]).lower(same), Q(4, 9)),
        (Adaptive(both).lower(same), Q(1, 3)),
        (IID(bent).lower(counts), Q(4, 9)),
        (IID(bent).upper(hh, given=same), Q(1, 5)),
        (LocallyImprecise([bent, coin.measure([0, 1])]).lower(hh + 2, given=["h"], rule="regular"), 2),
        (LocallyImprecise([bent, coin.measure([0, 1])]).upper(hh + 2, given=["h"], rule="regular"), Q(7, 3)),
        (LocallyImprecise([bent, coin.measure([0, 1])]).upper(hh + 2 * ~same, given=["h"]), 2),
        (IID(coin.measure([0, 1]), parameters=UNIT).lower(hh + 2, given=["h"], rule="regular") + e - e, 2),
        (geometric([coin.sequence("t"), coin.sequence("hh")], 9 * e + 1 + (1 - e) * 3).corner(2, [1, 0]), Q(1, 4)),
    ]:
        assert accepted(formula.solved()).at(e="1/3") == value


def test_a_part_with_no_proof_is_refused(monkeypatch):
    asked = (model.lower(a, given=~c) >= e).for_all().certificate
    monkeypatch.setattr(parameters, "check", lambda *parts: Verified("", ("something",)))
    assert rejected(asked.to_dict(), "has no proof")

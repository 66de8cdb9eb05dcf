"""Terms, rules and questions of a statement about every whole number, which are wrong in one place or misread."""

import json

import pytest

from exact import Adaptive, ImpreciseDirichlet, LocallyImprecise, LocallyPrecise, verify
from tests.certificates import document, faultless, forged, rejected, written
from tests.checker.test_induction_forgeries import answer, coin, every, heads, itself, same

FALSE, N_TO_1 = ["or"], ["recursion", ["list", "$k", "$u"], "n", ["list", "1"], "$u"]
MEASURES = [coin.measure(["1/3", "2/3"]), coin.measure(["2/3", "1/3"])]

TWO_DRAWS = document(ImpreciseDirichlet(coin, 2, [1, 1]).lower(same))["problem"]
URN = {key: TWO_DRAWS[key] for key in ("model", "size", "gamble")} | {"kind": "urn"}
COUNTS = URN | {"kind": "counts", "side": "lower", "size": 1, "gamble": "$c1"}


def asking(question, part, *arguments):
    """That the question has a value at these arguments."""
    certificate = every(itself(["ask", 0, *arguments]))
    certificate["problem"]["questions"], certificate["proof"]["questions"] = [question], [part]
    return certificate


def steps(prevision, shape, *arguments, **proof):
    first = document(prevision)
    del first["problem"]["kind"]
    part = {"answer": first["answer"], "proof": first["proof"] | proof}
    return asking({"kind": "steps", "shape": shape, "first": first["problem"]}, part, *arguments)


def draws(*arguments, **changes):
    question = URN | {"kind": "draws", "side": "lower", "model": URN["model"] | changes}
    return asking(question, {"answers": []}, *arguments)


def at_point(*point):
    certificate = every(["!=", ["*", "2", "m"], "1"]) | {"answer": False}
    certificate["proof"]["point"] = list(point)
    return certificate


def between(formula, whole, holds, proof, gaps=()):
    over = {"kind": "parameters.every", "parameters": ["n", "m"], "range": [], "questions": [], "formula": formula}
    return written({"kind": "induction.between", "whole": whole, "over": over}, holds, {"gaps": gaps, "proof": proof})


def telescoped(term):
    """That the sum is 1."""
    items = {"split": "i", "start": 1, "period": 1, "cases": [{}, {}]}
    return every(["=", term, "1"], {"telescoped": term, "name": "i", "closed": "i", "cases": [items, {}]})


def letters(masses, *weights):
    """That the one letter of a sequence has an expectation."""
    question = {"kind": "sequence", "space": coin.to_json(), "shape": "letter", "weight": "expectation"}
    return asking(question | {"head": ["letter", *masses]}, {}, "1", *weights)


def attained(*names):
    """That the expected count of heads has a value, with these names for the counts of an urn."""
    certificate = asking(COUNTS, {"answers": []}, ["+", "n", "1"])
    prevision = certificate["problem"]["statement"][1]
    certificate["proof"]["goal"] = {"attained": prevision, "names": names, "stakes": [], "cases": [{}]}
    return certificate


NEXT = {"kind": "next", "side": "lower", "space": coin.to_json(), "gamble": ["1", "0"]}
PIECES = {"pieces": [{"answers": [], "proofs": []}]}
SURE = {"type": "desirable", "gamble": {"on": [], "values": ["1"]}}
ADAPTIVE = Adaptive(MEASURES)
FORGERIES = [
    (every(itself("n"), real=["$k"]), "short list of names"),
    (every(itself("n"), real=[f"x{place}" for place in range(63)]), "short list of names"),
    (every(["=", ["floor", "n"], "n"], first=["/", "1", "2"]), "first value"),
    (every(["=", ["floor", "n"], "n"], first=["+", "1", "1/2"]), "first value"),
    (every(itself(["factorial", "x"]), real="x"), "at least 0"),
    (every(itself(["binomial", "n", "-3/2"])), "at least 0"),
    (every(["=", ["floor", ["+", "n", "x"]], ["+", "n", "x"]], real="x"), "is rounded"),
    (every(["=", [*N_TO_1[:3], ["list", "1/2"], ["floor", "$u"]], [*N_TO_1[:3], ["list", "1/2"], "$u"]]), "defined"),
    (at_point("0", "1/2"), "not a whole number"),
    (between("m 2 * 1 !=", ["n", "m"], False, PIECES | {"point": ["0", "1/2"]}), "not a whole number"),
    (between("n 2 * 1 !=", ["n", "n 1/2 +"], True, {}, [["n 1/2 +", "0"]]), "a parameter is not whole"),
    (every(itself(["^", "n", "1001"])), "power is too large"),
    (every(itself([*N_TO_1[:3], ["+", "1"], "$u"])), "a list is needed"),
    (every(itself([*N_TO_1[:3], ["list"], "$u"])), "a list is needed"),
    (every(["=", ["recursion", ["list", "$k", "m"], "1", ["list", "1"], "m"], "m"]), "start with $"),
    (every(FALSE, {"facts": ["1"], "lines": [0, [["1", 1]]]}), "rounded is not whole"),
    (telescoped(["sum", "m", "1", "1", "1"]), "no sum"),
    (
        every(FALSE, {"block": ["+", "0"], "name": "j", "length": "0", "total": "0", "cases": []}),
        "not about a sequence",
    ),
    (steps(ADAPTIVE.lower(heads), "moved", "n"), "at least 0"),
    (steps(ADAPTIVE.lower(heads), "moved", "1", "2"), "by one number"),
    (steps(ADAPTIVE.lower(same), "sum", "1", "n"), "not about one step"),
    (steps(ADAPTIVE.lower(same, heads), "moved", "1"), "unknown keys"),
    (steps(LocallyPrecise(MEASURES).lower(heads), "moved", "2"), "not alike"),
    (steps(LocallyImprecise(MEASURES, cluster=MEASURES[0]).lower(heads), "moved", "2"), "not alike"),
    (steps(LocallyImprecise(MEASURES).lower(same), "moved", "1", bound="uncovered"), "has no proof"),
    (asking(NEXT, {}, "1", "n", "n", "n"), "a count is missing"),
    (asking(COUNTS, {"answers": []}, "n"), "at least 0"),
    (asking(COUNTS | {"gamble": "$c3"}, {"answers": []}, ["+", "n", "1"]), "unknown name"),
    (asking(URN, {}, "-1", ["+", "n", "5"]), "at least 0"),
    (asking(URN | {"given": URN["gamble"]}, {}, "1", "1"), "unknown keys"),
    (asking(URN, {}, "1", "1", "1"), "one share for each outcome"),
    (attained("x", "y", "z"), "one share for each outcome"),
    (letters(["1", "0", "0"], "1", "0"), "does not fit the space"),
    (letters(["1"], "1"), "does not fit the space"),
    (every(["=", 0, 0], {}), "a string was expected"),
    (every([["and"]], {}), "a string was expected"),
    (every(["=", ["ask", "n"], "0"], {}), "not a rational number"),
    (every("1", {}), "a list was expected"),
    (draws("0", "n", "n"), "strength is not positive"),
    (draws("1", "n", "n", assessments=[SURE]), "has no assessments"),
]


@pytest.mark.parametrize(("certificate", "because"), FORGERIES, ids=range(len(FORGERIES)))
def test_a_forgery(certificate, because):
    assert rejected(certificate, because), verify(json.dumps(certificate)).reason


@pytest.mark.parametrize(
    "honest",
    [
        every(itself(N_TO_1)),
        telescoped(["sum", "$k", "1", "1", "1"]),
        steps(ADAPTIVE.lower(heads), "sum", "1", "n"),
        asking(NEXT, {}, "1", "n", "n"),
        asking(COUNTS, {"answers": []}, ["+", "n", "1"]),
        asking(URN, {}, "1", ["+", "n", "5"]),
        draws("1", "n", "n"),
        letters(["1", "0"], "1", "0"),
    ],
    ids=range(8),
)
def test_its_honest_twin_is_accepted(honest):
    assert not rejected(honest), verify(json.dumps(honest)).reason


@pytest.mark.parametrize(
    "rule", ["split", "compare", "induction", "lemma", "attained", "mixture", "telescoped", "binomial", "block", "sign"]
)
def test_a_rule_has_no_further_keys(rule):
    assert rejected(every(FALSE, {rule: "n", "cases": [], "unless": 1}), "unknown keys")


@pytest.mark.parametrize("names", [["$q", "other"], [f"x{place}" for place in range(64)]])
def test_new_parameters_are_a_few_words(names):
    rule = {"attained": ["ask", 0, ["+", "n", "2"]], "names": names, "stakes": ["0", "0"], "cases": [{}]}
    assert rejected(forged(answer("attained"), {"proof.goal": rule}), "name is taken")


def test_the_limit_on_unknowns(monkeypatch):
    monkeypatch.setattr("exact.checker.topics.theorems.induction.signs.MAX_UNKNOWNS", 1)
    assert not rejected(every([">=", "n", "0"]))
    assert rejected(every([">=", "n", ["neg", "m"]]), "too many unknowns")


@pytest.mark.parametrize(
    ("statement", "shown"),
    [
        ([">=", ["^", ["neg", "n"], "2"], "0"], "((-(n)) ^ 2) >= 0"),
        (["=", ["sum", "$n", "1", "2", "n"], ["*", "2", "n"]], "sum(n for $n from 1 to 2) = (2 * n)"),
        (["=", ["sum", "$1", "2", "2", "$1"], "2"], 'sum("$1" for "$1" from 2 to 2) = 2'),
        (["=", ["if", ["and"], "1", "0) + (1"], "1"], 'if(and(), 1, "0) + (1") = 1'),
        (["=", ["if", ["and"], "1", ["0) + abs", "1"]], "1"], 'if(and(), 1, "0) + abs"(1)) = 1'),
    ],
)
def test_a_statement_passes_for_no_other(statement, shown):
    assert shown in faultless(json.dumps(every(statement))).reason

"""Claims with parameters or arbitrary gambles that are made to read as other claims."""

import pytest

from exact import checker
from exact.checker.arithmetic.formulas import Field
from exact.checker.dispatch import check
from exact.checker.reading import Rejected
from exact.checker.topics.theorems.parameters import reading_formulas
from tests.certificates import written
from tests.checker.test_laws_forgeries import law

COIN = {"outcomes": ["h", "t"]}
VACUOUS = {"frame": {"type": "plain", "space": COIN}, "assessments": []}
LOSING = VACUOUS | {"assessments": [{"type": "desirable", "gamble": ["0", "0"]}]}
LOSS, NOTHING = {"inconsistent": 0, "stakes": {"0": "1"}}, {"answers": [], "proofs": []}
LOWER = {"kind": "model.lower", "model": VACUOUS, "gamble": ["1", "0"], "rule": "natural"}
HEADS = {"type": "rectangle", "sides": [["1", "0"]]}
PROCESS = {"kind": "form.process", "space": COIN, "type": "adaptive", "measures": [["1/2", "1/2"]], "gamble": HEADS}
PROCESS |= {"side": "lower", "rule": "natural"}

HIDING = VACUOUS | {"assessments": [{"type": "lower", "gamble": ["0", "0"], "bound": "0", "model": LOSING}]}
UPDATED = LOSING | {"frame": LOSING["frame"] | {"observed": ["1", "0"]}}
SIZE = {"kind": "listings.vertices", "asked": "size", "set": {"type": "assessed", "model": VACUOUS}}
AVOIDS = {"kind": "previsions.avoids_sure_loss", "lower": {"kind": "credal.lower", "set": {"model": LOSING}}}
EMPTY_SET = {"at": ["lower", "set", "model"]}
ONE = {"answers": ["0"], "proofs": [{"consistency": {"layers": []}, "stakes": {}, "layers": [{"1": "1"}]}]}


def at_two(formula, piece=NOTHING, questions=(), kind="every"):
    problem = {"kind": f"parameters.{kind}", "parameters": ["x"], "range": [], "questions": list(questions)}
    return problem | {"formula": formula}, False, {"point": ["2"], "cover": [], "pieces": [piece]}


def unequal(names, claim="#0 #1 ="):
    """That two arbitrary gambles have the same lower prevision is false."""
    terms = [{"side": "lower", "gamble": ["0", "0"], "factors": factors} for factors in (["1", "0"], ["0", "1"])]
    problem = {"kind": "always.claim", "model": VACUOUS, "arbitrary": names, "terms": terms, "claim": claim}
    copy = {"gambles": [["0", "0"], ["1", "1"]], "masses": {"0": "1"}}
    return problem, False, {"consistency": {"layers": []}, "copies": [copy]}


@pytest.mark.parametrize(
    ("forgery", "because"),
    [
        (unequal(["f", "f"]), "the same name"),
        (unequal(["f", "g"], "#0 #01 ="), "not a whole number"),
        (at_two("1 x^1*x / 1 ="), "neither a number nor"),  # it would read as 1/x*x = 1
        (at_two("+1*x^4/2 8 ="), "not a whole number"),  # it would read as x^4/2 = 8
        (at_two("#0 1/2 =", LOSS, [PROCESS | {"model": LOSING}]), "unknown keys"),
        (at_two("#0 0 =", LOSS | {"other": True}, [LOWER | {"other": LOSING}]), "unknown keys"),
        (at_two("#0 0 =", LOSS, [{"kind": "model.\naccepted", "model": LOSING}]), "takes no parameters"),
        (
            at_two("#0 0 =", LOSS | {"at": ["model", "assessments", 0, "model"]}, [LOWER | {"model": HIDING}]),
            "no part of",
        ),
        (at_two("#0 2 =", LOSS | {"at": ["vectors"]}, [SIZE | {"vectors": UPDATED}]), "no part of"),
        (at_two("#0 1 =", ONE, [LOWER, LOWER | {"model": LOSING}]), "has no answer"),
        (at_two("#0 1 =", LOSS | ONE, [LOWER | {"model": LOSING}]), "has no answer"),
        (at_two("0 1 =", NOTHING, [LOWER]), "has no answer"),
        (at_two("#0", LOSS | EMPTY_SET, [AVOIDS]), "an answer for an empty set"),
        (at_two("#0 1 =", {"answers": ["1/2"], "proofs": [{}]}, [PROCESS | {"measures": []}]), "no measure"),
        (at_two("#0 1 =", {"answers": ["1/2"], "proofs": [{}]}, [PROCESS | {"side": "both"}]), "side is unknown"),
    ],
)
def test_a_forgery_is_rejected(forgery, because):
    result = checker.judge(written(*forgery))
    assert not result.accepted
    assert because in result.message


@pytest.mark.parametrize(
    ("certificate", "shown"),
    [
        (unequal(["f", "f + 0"]), 'lower(f) = lower("f + 0")'),
        (unequal(["f", "0"]), 'lower(f) = lower("0")'),
        (at_two("x x =", LOSS, [LOWER | {"model": LOSING}]), "fails where x = 2, since a model is inconsistent"),
        (at_two("x x =", LOSS, [LOWER | {"model": LOSING}], "some"), "at which the models are consistent"),
    ],
    ids=range(4),
)
def test_the_statement_says_what_was_shown(certificate, shown):
    result = checker.judge(written(*certificate))
    assert result.accepted
    assert shown in result.message


@pytest.mark.parametrize(
    "problem",
    [
        at_two("x 0 =")[0],
        law([], "0 1 =", {})["problem"],
        {"kind": "induction.every", "whole": [], "real": [], "range": [], "questions": [], "statement": ["and"]},
    ],
)
def test_the_parameters_of_one_problem_are_not_read_on_the_cell_of_another(problem):
    with reading_formulas(Field(["x"])), pytest.raises(Rejected, match=r"its own parameters|inside a cell"):
        check(problem, *at_two("x 0 =")[1:])

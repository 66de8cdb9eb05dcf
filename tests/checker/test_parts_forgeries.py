"""False answers, with proofs whose parts are each right but do not belong together."""

import pytest

from exact import checker
from tests.certificates import written

COIN, ONE = {"outcomes": ["h", "t"]}, {"0": "1"}
FAIR = {"type": "points", "space": COIN, "points": [["1/2", "1/2"]]}
SPANNED = {"set": {}, "members": [ONE], "exposing": [["-1", "-1"]], "mixtures": [ONE]}
VERTICES = {"kind": "credal.vertices", "set": FAIR}, [["2/4", "2/4"]], SPANNED
WORD = {"space": COIN, "letters": [0, 1], "rules": [{"word": [0, 1, 1, 1]}]}
FREQUENCIES = {"kind": "sequences.frequencies", "sequence": WORD, "index": 4}, ["1/4", "3/4"], {}
DECAY = {"kind": "estimation.decay", "factor": 1, "rate": "1"}, ["0", "1"], {}
PART, TAILS = {"part": 0, "text": ""}, {"type": "counts", "length": 1, "values": ["1", "0"]}


def line(steps, part, answer=True):
    problem = {"kind": "claims.claim", "keyword": "claim", "text": "", "steps": steps, "parts": [part[0]]}
    return problem, answer, [{"answer": part[1], "proof": part[2]}]


def compared(step, sign, number):
    return [step, {"number": number}, {"apply": sign, "to": [0, 1]}]


def nothing_believed(answer, rejected, kept):
    """In an empty set each option beats the other."""
    impossible = {"type": "lower", "gamble": ["0", "0"], "bound": "1"}
    empty = {"type": "model", "model": {"frame": {"type": "plain", "space": COIN}, "assessments": [impossible]}}
    options = [{"name": "less", "gamble": ["0", "0"]}, {"name": "more", "gamble": ["1", "1"]}]
    problem = {"kind": "decisions.maximal", "set": empty, "options": options, "dominance": "desirable"}
    beaten = [{"by": rival, "margin": "1", "stakes": {"0": "2"}} for rival in rejected]
    return problem, answer, {"set": {}, "rejected": beaten, "members": [], "kept": [{"members": []}] * kept}


def process(model, answer, proof):
    return {"kind": "datamodels.value", "space": COIN, "model": model, "side": "lower", "gamble": TAILS}, answer, proof


def coins(**more):
    return {"type": "locally_imprecise", "measures": [["1/2", "1/2"]], "convex": True} | more


def on_set(space):
    proof = {"witness": [0], "bound": "multisets", "set": {"answer": VERTICES[1], "proof": SPANNED}}
    return process(coins(set=FAIR | {"space": space}), "1/2", proof)


def oscillating(*windows):
    sequence = WORD | {"rules": [{"word": [0, *[1] * 9]}]}
    problem = {"sequence": sequence, "gamble": ["1", "0"], "levels": ["1", "0"], "within": "1/4"}
    return {"kind": "estimation.oscillation", "windows": list(windows)} | problem, True, {}


@pytest.mark.parametrize(
    ("forgery", "because"),
    [
        (line([PART | {"members": [["1/2", "1/2"]]}], VERTICES, answer=False), "do not show"),
        (line(compared(PART | {"key": 0}, "=", "0"), DECAY), "unknown keys"),
        (line(compared(PART, ">=", "1/4"), FREQUENCIES), "no truth value, number or bounds"),
        (line([PART], line(compared(PART, ">=", "0"), DECAY)), "a part of another"),
        (nothing_believed(["less"], [0], 1), "not shown to have a member"),
        (nothing_believed([], [1, 0], 0), "not shown to have a member"),
        (process(coins(), "1", {"witness": [0], "bound": "uncovered"}), "the choice itself"),
        (on_set({"outcomes": ["t", "h"]}), "not about the same outcomes"),
        (oscillating([1, 1], [9, 10], [1, 1], [9, 10]), "not in order"),
    ],
    ids=range(9),
)
def test_a_forgery_is_rejected(forgery, because):
    result = checker.judge(written(*forgery))
    assert result.status == "rejected"
    assert because in result.message


@pytest.mark.parametrize(
    "honest",
    [
        line([PART | {"members": [["1/2", "1/2"]]}], VERTICES),
        line(compared(PART, ">=", "0"), DECAY),
        process(coins(), "1/2", {"witness": [0], "bound": "uncovered"}),
        on_set(COIN),
        oscillating([1, 1], [9, 10]),
    ],
    ids=range(5),
)
def test_its_honest_twin_is_accepted(honest):
    assert checker.judge(written(*honest)).status in ("accepted", "partial")

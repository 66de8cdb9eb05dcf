"""The conditions by which the checker follows a sequence with parameters each reject a forgery."""

import pytest

from exact import Parameters, Space, Target, geometric, periodic, verify
from exact.sequences.averages import length
from tests.certificates import accepted, forged, rejected, skips_nothing

COIN, H = Space("ht"), [1, 0]
e = Parameters({"e": "[0, 1]"})["e"]
BENT = COIN.sequence([[e, 1 - e]])
QUESTION, PIECE = "problem.questions.0", "proof.pieces.0"
PROOF = f"{PIECE}.proofs.0"

# Each is refuted at e = 0, so that its certificate has one piece.
at_an_index = COIN.sequence("hhtt").stays(H, ">", e + "1/2", 2, 4).for_all()
in_the_limit = (COIN.sequence("h") + periodic(COIN.sequence("ht"))).stays(H, ">=", e + "3/5").for_all()
corner = (geometric([COIN.sequence("t"), COIN.sequence("hh")], 2 + e).corner(2, H) > 1).for_all()
differs = BENT.equals(["h"]).for_all()
strays = BENT.stays_within(e, Target.hull(COIN, [H])).for_all()
SHARED = COIN.sequence("hth")
lowest = (COIN.sequence([SHARED, "t", "t", SHARED, COIN.sequence("th") * 9]).lowest_average([1, e], 2) > 1).for_all()


@pytest.mark.parametrize(
    ("answer", "changes", "because"),
    [
        (at_an_index, {f"{PROOF}.at": "3"}, "no breach"),
        (at_an_index, {f"{QUESTION}.stop": "3"}, "range allowed"),
        (at_an_index, {f"{QUESTION}.start": "4", f"{PROOF}.at": "3", f"{QUESTION}.bound": "1"}, "range allowed"),
        (at_an_index, {f"{QUESTION}.relation": ">="}, "no breach"),
        (at_an_index, {PROOF: {"in_the_limit": True}, f"{QUESTION}.stop": None}, "proves no limit"),
        (in_the_limit, {f"{QUESTION}.stop": "2"}, "no cluster point past"),
        (in_the_limit, {f"{QUESTION}.bound": "1/2", f"{QUESTION}.relation": ">"}, "no cluster point past"),
        (in_the_limit, {f"{QUESTION}.relation": "<="}, "no cluster point past"),
        (lowest, {f"{PROOF}.index": "2", f"{PIECE}.answers.0": "1/2"}, "not the lowest"),  # a word has 2/5
        (lowest, {f"{QUESTION}.start": "6", f"{PROOF}.index": "8", f"{PIECE}.answers.0": "1/2"}, "not the lowest"),
        (lowest, {f"{QUESTION}.start": "8", f"{PROOF}.index": "8", f"{PIECE}.answers.0": "1/2"}, "not the lowest"),
        (corner, {f"{QUESTION}.phase": "0"}, "the sequence gives"),
        (corner, {f"{QUESTION}.phase": "-1"}, "range allowed"),
        (corner, {f"{QUESTION}.phase": "2"}, "malformed"),
        (corner, {f"{QUESTION}.sequence.ratio": "e"}, "do not go on for ever"),
        (differs, {"proof.point": ["1"]}, "show the opposite"),
        (differs, {f"{QUESTION}.sequence.letters.0": ["e", "e"]}, "sum to 1"),
        (strays, {"proof.point": ["1/2"], f"{QUESTION}.radius": "e 2 *"}, "near the target"),
        (strays, {f"{QUESTION}.radius": "e 1 -"}, "negative"),
    ],
)
def test_a_forgery_is_rejected(answer, changes, because):
    assert rejected(forged(accepted(answer), changes), because)


@pytest.mark.parametrize("answer", [at_an_index, in_the_limit, corner, differs, strays])
def test_no_part_of_a_problem_is_skipped(answer):
    assert skips_nothing(answer)


def test_the_statement_shows_the_formulas_in_a_sequence():
    assert "(<t>, <h h>, each ceil((2 + e)^j) times in round j)" in verify(corner.certificate).reason
    assert "the sequence <[ [e, 1 - e] ]*3> on {h, t} has 3 letters" in verify(length(BENT * 3).certificate).reason


def test_no_inconsistent_model_hides_in_a_letter_that_is_not_used():
    """The first letter is heads, whatever the parameter is."""
    loss = {"type": "lower", "gamble": ["0", "0"], "bound": "1"}
    hidden = {"frame": {"type": "plain", "space": COIN.to_json()}, "assessments": [loss]}
    sequence = {"space": COIN.to_json(), "letters": [0, hidden], "rules": [{"word": [0]}]}
    question = {"kind": "sequences.letter", "sequence": sequence, "index": "1", "letter": "0"}
    piece = {"inconsistent": 0, "at": ["sequence", "letters", 1], "stakes": {"0": "1"}}
    assert rejected(forged(differs, {QUESTION: question, "problem.formula": "#0", PIECE: piece}), "no part of the")

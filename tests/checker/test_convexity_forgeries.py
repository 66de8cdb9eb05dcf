"""Forged measures at the vertices of a piece, and forged questions of the kinds beyond assessments."""

import pytest

import exact
from exact import CredalSet, Model, P, Parameters, Space, arbitrary_events, maximum
from tests.certificates import document, forged, rejected, wholly_accepted

SQUARE = Parameters({"x": "[0, 1]", "y": "[0, 1]"})
x, y, e = SQUARE["x"], SQUARE["y"], Parameters({"e": "[0, 1]"})["e"]
A, B = arbitrary_events("A B")
coin = Space("ht")
frechet = (Model(A.space, [P(A) == x, P(B) == y]).lower(A & B) == maximum(0, x + y - 1)).for_all()
PLACE = next(i for i, piece in enumerate(frechet.certificate.proof["pieces"]) if piece.get("answers") == ["0"])
PIECE, ASSESSED = f"proof.pieces.{PLACE}", "problem.questions.0.model.assessments"
CORNERS = frechet.certificate.proof["pieces"][PLACE]["proofs"][0]["corners"]
ORIGIN = f"{PIECE}.proofs.0.corners.{[corner['at'] for corner in CORNERS].index(['0', '0'])}"


def test_each_value_has_one_piece():
    assert len([piece for piece in wholly_accepted(frechet).certificate.proof["pieces"] if piece]) == 2
    assert len(CORNERS) == 3


@pytest.mark.parametrize(
    ("changes", "because"),
    [
        ({ORIGIN: ...}, "has no measure"),
        ({f"{ORIGIN}.masses": {"0": "1"}}, "fails at its vertex"),
        ({f"{ORIGIN}.masses": {"3": "2"}}, "no measure"),
        ({f"{ORIGIN}.masses": {"0": "-1", "1": "1", "2": "1"}}, "no measure"),
        ({f"{PIECE}.answers.0": "1/9"}, "should pay at most"),
        ({f"{PIECE}.answers.0": "-1/9"}, "fails at its vertex"),
        ({f"{ASSESSED}.0.bound": "x x * 4 * x 3 * -"}, "not affine"),  # the same at the vertices
        ({f"{ASSESSED}.0.given": ["1", "1", "1", "1"]}, "not convex"),
        ({f"{ASSESSED}.0": {"type": "desirable", "gamble": ["1", "1", "0", "0"]}}, "not convex"),
        ({f"{ASSESSED}.0.gamble": ["1", "1", "x y *", "0"]}, "holds a parameter"),
        ({"problem.questions.0.model.frame.observed": ["1", "1", "1", "0"]}, "not convex"),
        ({"problem.questions.0.rule": "other"}, "rule is unknown"),
        ({"problem.questions.0.given": ["1", "1", "1", "0"]}, "unknown keys"),
    ],
)
def test_a_forged_piece_is_rejected(changes, because):
    certificate = forged(frechet, changes)
    if "problem" in next(iter(changes)):  # so that no other piece is the one that fails
        pieces = certificate["proof"]["pieces"]
        pieces[:] = [pieces[PLACE] if piece else piece for piece in pieces]
    assert rejected(certificate, because)


@pytest.mark.parametrize("cuts", [[], [["x", False], ["y", False]]])
def test_an_unbounded_piece_has_no_vertices(cuts):
    certificate = document(frechet)
    certificate["problem"]["range"] = []
    certificate["proof"] = {"cover": [{"cuts": cuts, "lemmas": []}], "pieces": [certificate["proof"]["pieces"][PLACE]]}
    assert rejected(certificate, "unbounded")


def test_a_point_of_several_parameters_has_no_vertices():
    pieces = [document(frechet)["proof"]["pieces"][PLACE]]
    changes = {"problem.kind": "parameters.some", "proof": {"point": ["0", "0"], "pieces": pieces}}
    assert rejected(forged(frechet, changes), "not known to be a polytope")


def test_a_lemma_is_about_the_only_parameter():
    assert rejected(forged(frechet, {"proof.lemmas": [{"between": ["0", "1"], "proved": {}}]}), "no interval")


line = Model(coin, [P([1, 0]) >= 2 * e - 1])
twice = ((line.lower([1, 0]) == maximum(0, 2 * e - 1)) & (line.upper([0, 1]) == 1 - line.lower([1, 0]))).for_all()
INSIDE, *_, LAST = (f"proof.pieces.{i}" for i, piece in enumerate(twice.certificate.proof["pieces"]) if piece)


@pytest.mark.parametrize(
    ("changes", "because"),
    [
        ({"proof.lemmas.0.between": ["0", "1"]}, "has no measure"),
        ({"proof.lemmas.0.between": ["1/2", "0"]}, "no interval"),
        ({"proof.lemmas.0.between": ["0", "0"]}, "no interval"),
        ({"proof.lemmas.0.proved.0.answer": "1/9"}, "should pay at most"),
        ({f"{ASSESSED}.0.bound": "e e 1 + /"}, "not affine"),
        ({"proof.lemmas.0.proved.1": ...}, "malformed"),
        ({f"{INSIDE}.answers.0": "1/9"}, "another answer"),
        ({f"{INSIDE}.proofs.0.lemma": 1, f"{INSIDE}.answers.0": "-1+2*e^1"}, "about other values"),
        ({"problem.formula": "#0 #1 = #0 #0 = &"}, "is false"),  # the questions have other answers, so are not one
        ({f"{LAST}.proofs.0.lemma": 0, f"{LAST}.answers.0": "0"}, "about other values"),
        ({"problem.formula": "#0 #0 &"}, "a number stands"),
        ({"problem.formula": "1 1 & 1 = 0 0 = &"}, "mixes"),
    ],
)
def test_a_forged_lemma_is_rejected(changes, because):
    certificate = forged(wholly_accepted(twice), changes)
    assert rejected(certificate, because)


@pytest.mark.parametrize("end", [None, {"root": ["-1", "0", "2"], "between": ["1/2", "1"]}])
def test_measures_at_rational_points_do_not_reach_to_another_end(end):
    """The lower prevision of heads is 0 only up to e = 1/2, which is below either end."""
    certificate = document(twice)
    proved = certificate["proof"]["lemmas"][0]["proved"]["0"]
    piece = {"answers": [proved["answer"]], "proofs": [proved["proof"]]}
    cover = [{"at": "0", "closed": False}, *[{"at": end, "closed": False}] * bool(end)]
    certificate["problem"] |= {"formula": "#0 0 =", "range": ["e 0 >=", *["e e * 2 * 1 <"] * bool(end)]}
    del certificate["problem"]["questions"][1:]
    certificate["proof"] = {"cover": cover, "pieces": [{}, piece, *[{}] * bool(end)]}
    assert rejected(certificate, "no rational ends")


def vague(share):
    return exact.contaminated(coin.measure(["3/5", "2/5"]), share)


FIRST = "proof.pieces.0"
strong = (exact.strong_product(vague(e / 2 + "1/4"), vague(0)).lower([0, 0, 0, 1]) > 0).for_some()
choice = exact.maximal(vague(e), {"heads": [1, 0], "cash": ["2/5", "2/5"]}).contains("cash").for_some()
nested = (vague(e).lower(coin.event(["h"]) - vague(e).lower([1, 0])) == 0).for_some()
hull = (CredalSet(coin, [[e, 1 - e], ["1/2", "1/2"]]).upper([1, 0]) == "1/2").for_some()
empty = (CredalSet(coin, [P([1, 0]) >= 2 * e]).lower([1, 0]) >= 0).for_all()


@pytest.mark.parametrize(
    ("answer", "changes", "because"),
    [
        (strong, {f"{FIRST}.proofs.0.set.factors.0.members.0": ...}, "a vertex is missing"),
        (choice, {"proof.point": ["1/4"]}, "does not respect"),
        (choice, {"problem.formula": "#0 -1 @at"}, "not a whole number"),
        (choice, {"problem.formula": "#0 1/2 @at"}, "not a whole number"),
        (choice, {"problem.formula": "#0 1 ="}, "mixes"),
        (nested, {"problem.questions.1.gamble.1": "#1"}, "malformed"),
        (hull, {f"{FIRST}.proofs.0.weights": {}}, "no mass to any outcome"),
        (hull, {"proof.point": ["2/3"]}, "should pay at most"),
        (hull, {"problem.questions.0.set.points.0.1": "1 e +", "proof.point": ["1/4"]}, "does not sum to 1"),
        (hull, {"problem.questions.0.kind": "credal.facets"}, "takes no parameters"),
        (empty, {"problem.questions.0.kind": "credal.empty"}, "has an answer without consistency"),
        (empty, {"proof.point": ["1/4"]}, "should pay at most"),
    ],
)
def test_a_forged_question_is_rejected(answer, changes, because):
    assert rejected(forged(wholly_accepted(answer), changes), because)


def test_a_set_is_not_empty_for_being_inconsistent():
    """The gamble is not desirable in any consistent model, but the measure on tails expects no loss from it."""
    desirable = [{"type": "desirable", "gamble": ["-1", "0"]}]
    changes = {"problem.questions.0.set.model.assessments": desirable, f"{FIRST}.stakes": {"0": "1"}}
    assert rejected(forged(empty, changes), "do not lose surely")

"""False limits and recurrences of chains with parameters."""

import pytest

from exact import shift
from tests.certificates import accepted, forged, rejected, skips_nothing
from tests.models.chains.test_parameters import AB, HALF, chain_of, e, flip, n, p

# Each limit is refuted at one value, so that its certificate has one piece.

by_ergodicity = (flip(p).lower_limit([1, 0]) == 0).for_all()
by_roots = (chain_of([HALF, p / 2, (1 - p) / 2], [0, 1, 0], [0, 0, 1]).lower_limit([0, 1, 0]) == 0).for_all()
at_each_step = (flip(e).lower(shift(AB.event(["a"]), n - 1)) == (1 + (1 - 2 * e) ** (n - 1)) / 2).for_all()
shown = flip(e).lower_by_step([1, 0]).solved()
PROOF, PIECE, CHAIN = "proof.pieces.0.proofs.0", "proof.questions.0.pieces.0", "problem.questions.0.chain"
SWAPPING = {f"{CHAIN}.rows": [{"points": [{"1": "1"}]}, {"points": [{"0": "1"}]}]}
SWAPPING |= {f"{PROOF}.trap.shares": [{"0": "1"}, {"1": "1"}, {"0": "1"}, {"2": "1"}, {"3": "1"}]}


@pytest.mark.parametrize(
    ("answer", "changes", "because"),
    [
        (by_ergodicity, {"proof.pieces.0.answers.0": "1/3"}, "not the limit"),
        (by_ergodicity, {f"{PROOF}.factors": ["1/2"]}, "do not obey"),
        (by_ergodicity, {f"{PROOF}.factors": ["0", "1"]}, "says nothing of the limit"),
        (by_ergodicity, {f"{PROOF}.factors": ...}, "has no share"),
        (by_ergodicity, {f"{PROOF}.trap.centre": ["1", "1"]}, "has no share"),
        (by_ergodicity, SWAPPING | {f"{PROOF}.factors": ["-1"]}, "cannot be reached"),
        (by_ergodicity, SWAPPING | {f"{PROOF}.factors": ["-1"], f"{PROOF}.ergodic": ...}, "unit circle"),
        (by_ergodicity, SWAPPING | {f"{PROOF}.factors": ["-1/2", "-3/2"], f"{PROOF}.ergodic": ...}, "unit circle"),
        (by_roots, {f"{PROOF}.factors": ["-1/2", "3/2"]}, "unit circle"),
        (shown, {"answer.values.2.factors.0": "0"}, "not the one stated"),
        (shown, {"problem.formula": "#0 #0 ="}, "no part of a formula"),
        (at_each_step, {f"{PIECE}.range.1": "e 1/2 <="}, "sign"),
        (at_each_step, {f"{PIECE}.range": ["e 0 >="]}, "malformed"),
        (at_each_step, {"problem.range.1": ["<=", "e", "2"]}, "sign"),
        (at_each_step, {"problem.whole.0.1": "0"}, "at least 0"),
        (at_each_step, {"proof.questions.0.pieces": []}, "no recurrence"),
        (at_each_step, {"problem.questions.0.side": "other"}, "malformed"),
        (at_each_step, {f"{CHAIN}.rows.1.points.0": {"1": "1"}}, "where"),
    ],
)
def test_a_forgery_is_rejected(answer, changes, because):
    assert rejected(forged(accepted(answer), changes), because)


def test_one_piece_has_one_recurrence():
    chain = chain_of([[e, 1 - e], [HALF, HALF]], [0, 1])
    whole = chain.lower_by_step([1, 0]).solved().certificate
    piece = {"range": whole.problem["range"], "answer": whole.answer, "proof": whole.proof}
    verdict = accepted((chain.lower(shift(AB.event(["a"]), n - 1)) >= 0).for_all())
    assert rejected(forged(verdict, {"proof.questions.0.pieces": [piece]}), "several recurrences")


@pytest.mark.parametrize("answer", [by_roots, shown, at_each_step])
def test_no_part_of_a_problem_is_skipped(answer):
    assert skips_nothing(answer)

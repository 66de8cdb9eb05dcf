"""False verdicts at a lower prevision of 0, in each kind of lower envelope."""

from fractions import Fraction as Q

import pytest

import exact
from exact import CredalSet, ImpreciseDirichlet, Space, Variables, maximal
from tests.certificates import document, forged, rejected, wholly_accepted
from tests.models.test_weak_desirability import COIN, FIRST, SECOND, link, toss

NETWORK, A, B = link([Q(1, 2)], [Q(0)], [Q(1, 3)])
REFUTED = {
    "network": lambda: NETWORK.is_weakly_desirable(2 * A - 1),
    "process": lambda: exact.Adaptive([toss(Q(1, 2)), toss(Q(1))]).is_weakly_desirable([1, -1]),
    "draws": lambda: ImpreciseDirichlet(Space("abc"), 1, [1, 1, 0]).is_weakly_desirable(
        Variables(Space("abc"))[2]["a"] - Q(1, 3)
    ),
}


@pytest.mark.parametrize("ask", REFUTED.values(), ids=REFUTED)
def test_a_doubtful_event_cannot_be_left_out_or_changed(ask):
    no = wholly_accepted(ask())
    honest = document(no)
    [part] = honest["proof"]["raised"]
    assert honest["answer"] is False
    assert rejected(forged(no, {"answer": True}), "does not settle")
    assert rejected(forged(no, {"answer": True, "proof.raised": []}), "does not settle")
    assert rejected(forged(no, {"proof.raised": []}), "does not settle")
    assert rejected(forged(no, {"proof.raised.0.event": [*part["event"][:-1], 1 - min(part["event"][-1], 1)]}), "added")
    assert rejected(forged(no, {"proof.raised.0.event": [*part["event"][:-1], 9]}), "does not exist")
    question = {key: honest["problem"]["lower"][key] for key in part["question"]}
    unraised = part | {"question": question, "proof": honest["proof"]["proof"]}
    assert rejected(forged(no, {"proof.raised": [unraised]}), "added")


def test_an_event_outside_the_condition_refutes_nothing():
    yes = wholly_accepted(NETWORK.given(~A).is_weakly_desirable(3 * B - 1))
    honest = document(yes)
    question = {key: honest["problem"]["lower"][key] for key in ("kind", "side", "gamble")}
    part = {"event": [1, 0], "question": question, "answer": "0", "proof": honest["proof"]["proof"]}
    assert rejected(forged(yes, {"answer": False, "proof.raised": [part]}), "does not settle")


def test_a_model_is_iid_only_with_one_measure():
    value = exact.LocallyPrecise([toss(Q(1, 2)), toss(Q(1, 3))]).lower(SECOND)
    assert rejected(forged(value, {"problem.model.iid": True}))
    assert rejected(forged(exact.Adaptive([toss(Q(1, 2))]).lower(SECOND), {"problem.model.iid": True}))
    yes = wholly_accepted(exact.IID(toss(Q(1, 2))).is_weakly_desirable([1, -1]))
    assert rejected(forged(yes, {"problem.lower.model.iid": False}), "later steps")


def test_a_difference_of_draws_is_not_taken_up_to_their_order():
    """The two gambles have the same previsions, but only the first is a gain."""
    model, both = ImpreciseDirichlet(COIN, 1), FIRST & SECOND
    gain, mixed = (maximal(model, [0 * both, option]) for option in (both, both + FIRST - SECOND))
    assert (gain, mixed) == ([1], [0, 1])
    changes = {"answer": ["1"], "proof.differences": document(gain)["proof"]["differences"]}
    assert rejected(forged(mixed, changes), "not the difference")


def test_the_event_after_the_last_outcome_does_not_exist():
    no = CredalSet(Space("abc"), [["1/2", "1/2", 0]]).is_weakly_desirable([1, -1, 0])
    assert rejected(forged(no, {"proof.raised.0.event": [3]}), "does not exist")

"""Variances and E-admissibility that rest on previsions alone: each false one is rejected."""

from fractions import Fraction as Q

import pytest

import exact
from exact import CredalSet, Space, Variables, e_admissible, lower_variance, upper_variance
from tests.certificates import document, forged, rejected, skips_nothing, wholly_accepted

COIN = Space("ht")
HEADS = Variables(COIN, 8).count("h")
MODEL = exact.IIDEnvelope([COIN.measure(["1/4", "3/4"]), COIN.measure(["1/2", "1/2"])])
OPTIONS = {"heads": HEADS, "tails": 6 - HEADS, "cash": 0 * HEADS + Q(5, 2)}


@pytest.mark.parametrize("ask", [lower_variance, upper_variance])
def test_a_variance(ask):
    value = wholly_accepted(ask(MODEL, HEADS))
    centres = document(value)["proof"]["centres"]
    assert skips_nothing(value)
    assert rejected(forged(value, {"answer": str(value - Q(1, 10**6))}), "so small")
    assert rejected(forged(value, {"answer": str(value + Q(1, 10**6))}), "not ruled out")
    assert rejected(forged(value, {"problem.side": "upper" if ask is lower_variance else "lower"}), "the part is no")
    assert rejected(forged(value, {"problem.side": "mean"}), "side")
    assert rejected(forged(value, {"problem.gamble": centres[0]["question"]["gamble"]}), "the mean")
    assert rejected(forged(value, {"proof.centres.1.centre": "1/1000"}), "squared distance")
    mirrored = str(-Q(centres[1]["centre"]))  # as far from the payoff 0, and from no other
    assert rejected(forged(value, {"proof.centres.1.centre": mirrored}), "squared distance")
    assert rejected(forged(value, {"proof.centres": centres[::-1]}), "in order")
    assert rejected(forged(value, {"proof.centres": [centres[0], centres[-1], *centres[1:]]}), "in order")
    assert rejected(forged(value, {"proof.centres": [centres[0], *centres]}), "in order")
    assert rejected(forged(value, {"proof.centres": [centres[0], centres[-1]]}), "in order")
    assert rejected(forged(value, {"proof.centres": centres[1:]}), "leave out")
    assert rejected(forged(value, {"proof.centres": centres[:-1]}), "leave out")
    # The best centres are hidden, and the best of the others is given as the answer.
    worse = [part for part in centres if Q(part["answer"]) > value]
    assert rejected(forged(value, {"proof.centres": worse, "answer": str(min(Q(x["answer"]) for x in worse))}), "ruled")


def test_a_model_of_many_variables_has_no_variance_by_previsions():
    X = Variables(COIN, 2)
    mean = document(exact.DecomposedModel(X).lower(X[1]["h"]))
    question = {key: mean["problem"].pop(key) for key in ("kind", "gamble")}
    part = {"question": question, "answer": mean["answer"], "proof": mean["proof"]}
    changes = {"problem.of": mean["problem"], "problem.gamble": question["gamble"], "proof.mean": part}
    assert rejected(forged(lower_variance(MODEL, HEADS), changes), "gone through")


def test_no_other_options_are_e_admissible():
    choice = wholly_accepted(e_admissible(MODEL, OPTIONS))
    proof = document(choice)["proof"]
    assert choice == ["heads", "tails"]
    assert skips_nothing(choice)
    assert rejected(forged(choice, {"proof.lower": proof["lower"][::-1]}), "not about its option")
    assert rejected(forged(choice, {"proof.rejected.0.shares": {"0": "1/2"}}), "sum to 1")
    assert rejected(forged(choice, {"proof.rejected.0.shares": {"0": "1"}}), "not the difference")
    assert rejected(forged(choice, {"proof.members.0": []}), "not mixed")
    assert rejected(forged(choice, {"proof.members": proof["members"][::-1]}), "not the difference")
    [member] = proof["members"][0]
    assert rejected(forged(choice, {"proof.members.0": [member | {"share": "2"}, member | {"share": "-1"}]}), "mixed")
    assert rejected(forged(choice, {"proof.members.0.0.base": proof["lower"][2]}), "not the difference")


def part_of(prevision):
    stated = document(prevision)
    question = {key: stated["problem"][key] for key in ("kind", "side", "gamble")}
    return {"question": question, "answer": stated["answer"], "proof": stated["proof"]}


def test_honest_previsions_that_do_not_settle_a_choice():
    choice = e_admissible(MODEL, OPTIONS)
    lead = OPTIONS["heads"] - OPTIONS["tails"]
    weak = {"share": "1", "base": part_of(MODEL.lower(0 * HEADS)), "raised": [part_of(MODEL.lower(lead))]}
    assert rejected(forged(choice, {"proof.members.0": [weak]}), "may be beaten")
    one_rival = {"shares": {"0": "1"}, **part_of(MODEL.lower(OPTIONS["heads"] - OPTIONS["cash"]))}
    assert rejected(forged(choice, {"proof.rejected.0": one_rival}), "may be unbeaten")


def test_an_option_that_is_only_equalled_is_e_admissible():
    choice = e_admissible(MODEL, {"heads": HEADS, "again": HEADS})
    tie = {"shares": {"0": "1"}, **part_of(MODEL.lower(0 * HEADS))}
    assert choice == ["heads", "again"]
    assert rejected(forged(choice, {"answer": ["heads"], "proof.rejected": [tie], "proof.members": [[]]}), "unbeaten")


def test_bounds_count_against_the_one_who_uses_them():
    X = Variables(COIN)
    model = exact.IIDEnvelope(CredalSet(COIN, [[0, 1], [1, 0]]))
    bounds = wholly_accepted(upper_variance(model, X[1]["h"] & ~(X[2]["h"] & X[3]["h"])))
    assert all(rejected(forged(bounds, {"answer": str(end)})) for end in bounds)

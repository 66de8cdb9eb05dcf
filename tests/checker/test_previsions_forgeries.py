"""Verdicts and decisions that rest on previsions: each false one is rejected."""

import json

import pytest

from exact import (
    Adaptive,
    CredalSet,
    ImpreciseDirichlet,
    InfinitelyExchangeable,
    LocallyPrecise,
    Model,
    P,
    Space,
    desirable,
    gamma_maximax,
    gamma_maximin,
    hurwicz,
    interval_dominance,
    markov_chain,
    maximal,
)
from tests.certificates import document, faultless, forged, rejected, skips_nothing, written

COIN = Space("ht")
SAME = (COIN**2).event(lambda x: x[0] == x[1])
COINS = [COIN.measure(["1/3", "2/3"]), COIN.measure(["2/3", "1/3"])]
SET, PROCESS = CredalSet(COIN, COINS), Adaptive(COINS)
DIRICHLET, ENDLESS = ImpreciseDirichlet(COIN, 1, [1, 1]), InfinitelyExchangeable(COIN, [P([1, 0]) >= "1/3"])
OPTIONS = {"same": SAME, "cash": ["1/2", "1/2"], "nothing": [0, 0]}
QUALITIES = ["desirable", "weakly_desirable", "almost_desirable", "marginally_desirable"]


def resting_on(prevision, question, answer):
    part = document(prevision)
    problem = {"kind": f"previsions.{question}", "lower": part["problem"]}
    return written(problem, answer, {"answer": part["answer"], "proof": part["proof"]})


@pytest.mark.parametrize("model", [SET, DIRICHLET, PROCESS, ENDLESS])
@pytest.mark.parametrize("quality", QUALITIES)
def test_a_verdict_cannot_be_turned_round(model, quality):
    for gamble in ([3, -1], [2, -1], [1, -1], [0, 0], [1, 0]):
        verdict = getattr(model, f"is_{quality}")(gamble)
        false = [True, False] if verdict.status == "undecided" else [not verdict]
        assert all(rejected(resting_on(verdict.lower, quality, answer), "does not settle") for answer in false)


@pytest.mark.parametrize("model", [SET, DIRICHLET, PROCESS, ENDLESS])
def test_the_part_is_an_unconditional_lower_prevision_that_is_proved(model):
    assert rejected(resting_on(model.upper([1, -1]), "desirable", True), "no lower prevision")
    assert rejected(resting_on(model.lower([1, 1]), "avoids_sure_loss", False), "does not settle")
    assert rejected(forged(model.is_desirable([3, -1]), {"problem.lower": model.lower([1, -1]).certificate.problem}))
    if model is not SET:  # which states its condition as another set
        assert rejected(resting_on(model.lower([1, -1], ["h"]), "desirable", True), "conditional")


def test_only_an_envelope_or_a_chain_avoids_loss_by_having_a_prevision():
    assert rejected(resting_on(ENDLESS.lower([1, 1]), "avoids_partial_loss", True), "does not settle")


def test_a_model_with_rules_of_its_own_is_not_read_as_an_envelope():
    assert rejected(resting_on(Model(COIN).lower([1, 1]), "desirable", True), "no lower prevision")
    chain = markov_chain(SET, lambda state: COINS)
    updated = resting_on(chain.lower(chain.variables[2]["h"], chain.variables[1]["h"]), "desirable", True)
    updated["problem"]["updated"] = True
    assert rejected(updated, "its own update")


def test_an_upper_prevision_of_several_draws_is_no_lower_one():
    assert rejected(resting_on(DIRICHLET.upper(3 * SAME - 2), "desirable", True), "no lower prevision")


def test_desirability_at_one_length_is_checked_for_the_stated_model():
    strict = InfinitelyExchangeable(COIN, [desirable([2, -1])])
    forgery = resting_on(ENDLESS.lower([2, -1]), "desirable", True)
    forgery["proof"]["finite"] = document(strict.is_desirable([2, -1]))["proof"]["finite"]
    assert rejected(forgery)


def test_a_payoff_that_is_ruled_out_is_no_gain():
    updated = SET.given(["h"])
    assert rejected(resting_on(updated.lower([0, 1]), "desirable", True), "does not settle")
    changes = {"answer": ["1"], "proof.rejected": [{"by": 1}], "proof.kept": [{"members": [], "layers": {}}]}
    assert rejected(forged(maximal(updated, [[1, 0], [1, 5]]), changes), "not dominated")


def test_weak_desirability_at_the_border_needs_every_possible_outcome():
    edge = CredalSet(Space("abc"), [["1/2", "1/2", 0]])
    no, yes = edge.is_weakly_desirable([1, -1, 0]), edge.given(["a", "b"]).is_weakly_desirable([1, -1, 0])
    gains, null = document(yes)["proof"]["raised"], document(no)["proof"]["raised"]
    ruled_out = [null[0] | {"proof": document(yes)["proof"]["proof"]}]
    in_prior = [part | {"proof": null[0]["proof"]} for part in gains]
    assert rejected(forged(no, {"answer": True, "proof.raised": in_prior}), "does not settle")
    assert rejected(forged(no, {"answer": True, "proof.raised": in_prior + null}), "does not settle")
    assert rejected(forged(yes, {"answer": False, "proof.raised": gains + ruled_out}), "does not settle")
    assert rejected(forged(edge.is_weakly_desirable([1, 1, 0]), {"answer": False, "proof.raised": null}), "border")
    assert rejected(forged(edge.is_weakly_desirable([0, 0, 0]), {"answer": False, "proof.raised": null}), "border")


def test_the_dirichlet_set_is_the_one_stated():
    choice = gamma_maximin(DIRICHLET, {"bet": [1, 0], "cash": ["2/5", "2/5"]})
    assert skips_nothing(choice)
    assert rejected(forged(choice, {"problem.set.counts": ["9", "1"]}))
    assert rejected(forged(choice, {"problem.set.strength": "0"}), "strength")


@pytest.mark.parametrize(
    "choose",
    [gamma_maximin, gamma_maximax, interval_dominance, maximal, lambda *given: hurwicz(*given, optimism="3/4")],
)
def test_no_other_options_can_be_chosen(choose):
    choice = choose(PROCESS, OPTIONS)
    assert skips_nothing(choice)
    for mask in range(8):
        names = [name for place, name in enumerate(OPTIONS) if mask >> place & 1]
        assert rejected(forged(choice, {"answer": names})) == (choice != names)


@pytest.mark.parametrize("model", [PROCESS, ENDLESS])
def test_each_prevision_is_about_its_options(model):
    choice = maximal(model, {"bet": 2 * SAME + 1, "cash": ["1/2", "1/2"]})
    parts = document(choice)["proof"]
    assert rejected(forged(choice, {"proof.lower": parts["lower"][::-1]}), "not about its option")
    swapped = [part | {"pair": part["pair"][::-1]} for part in parts["differences"]]
    assert rejected(forged(choice, {"answer": ["cash"], "proof.differences": swapped}), "not the difference")
    assert rejected(forged(choice, {"proof.differences": []}), "may be unbeaten")


def test_a_difference_is_right_at_every_outcome():
    choice = maximal(PROCESS, {"same": SAME, "nothing": [0, 0]})
    swapped = [part | {"pair": part["pair"][::-1]} for part in document(choice)["proof"]["differences"]]
    assert rejected(forged(choice, {"answer": ["nothing"], "proof.differences": swapped}), "not the difference")


@pytest.mark.parametrize(
    ("changes", "because"),
    [
        ({"problem.optimism": "2"}, "optimism"),
        ({"problem.optimism": "-1"}, "optimism"),
        ({"problem.options.2.name": "cash"}, "same name"),
        ({"answer": []}, "no option is chosen"),
        ({"answer": ["same", "same"]}, "not in order"),
        ({"problem.of.side": "upper"}, "side"),
        ({"proof.lower.0.question.space": COIN.to_json()}, "space"),
    ],
)
def test_a_decision_is_stated_once_and_in_range(changes, because):
    assert rejected(forged(hurwicz(PROCESS, OPTIONS, optimism="3/4"), changes), because)


def test_a_verdict_skips_no_part_of_its_problem():
    assert skips_nothing(SET.is_desirable([3, -1]))


def test_unit_gains_settle_only_a_marginal_gamble_in_a_model_that_is_stated_whole():
    losing = resting_on(SET.lower([1, -1]), "weakly_desirable", True)
    losing["proof"]["raised"] = document(SET.is_weakly_desirable([2, -1]))["proof"]["raised"]
    assert rejected(losing, "border")
    process = resting_on(LocallyPrecise(COINS).lower([2, -1]), "weakly_desirable", True)
    process["proof"]["raised"] = []
    assert rejected(process, "later steps")


def test_a_prevision_in_closed_form_is_checked_and_stated():
    part = {key: document(PROCESS.lower([3, -1]))["problem"][key] for key in ("space", "side", "gamble")}
    part |= {"kind": "form.process", "type": "adaptive", "rule": "natural", "measures": [["1/3", "2/3"], ["1", "0"]]}

    def verdict(value, **more):
        return written({"kind": "previsions.desirable", "lower": part | more}, True, {"answer": value, "proof": {}})

    assert "in the adaptive model of just [1/3, 2/3], [1, 0]" in faultless(json.dumps(verdict("1/3"))).reason
    assert rejected(verdict("1"), "closed form")
    assert rejected(verdict("1/3", unless="1"))

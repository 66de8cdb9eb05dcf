"""The rules that let networks, processes, endless sequences and lists of vertices be read on a cell."""

from fractions import Fraction as Q

import networkx as nx
import pytest

import exact
from exact import CredalSet, Model, P, Parameters, desirable, verify
from exact.checker.reading import Verified
from exact.checker.topics import listings
from tests.certificates import document, forged, rejected
from tests.theorems.test_every_kind import (
    both,
    bounds,
    coin,
    coins,
    first,
    heads,
    link,
    on,
    ordered,
    same,
    second,
    toss,
)

# On this range each answer has one piece inside it, which is the second.
e = Parameters({"e": "(1/4, 1/3)"})["e"]
ANSWER, PROOF, QUESTION = "proof.pieces.1.answers.0", "proof.pieces.1.proofs.0", "problem.questions.0"

network = on(link(e), lambda net, a, b: net.lower(a, b)).solved()
adaptive = exact.Adaptive(coins(e)).lower(first, second, rule="regular").solved()
on_hull = exact.IIDEnvelope(coins(e)).lower(both).solved()
over_set = exact.LocallyImprecise(bounds(e)).lower(both).solved()
endless = exact.InfinitelyExchangeable(coin, [P(heads) == e]).lower(same).solved()
chain = exact.markov_chain(ordered(e), lambda state: ordered(e)).lower([0, 0, -1]).solved()
vertices = bounds(e).vertices().solved()
size, member = bounds(e).vertices().size.solved(), bounds(e).vertices().contains(["1/2", "1/2"]).solved()
decision = exact.gamma_maximin(exact.IID(toss(e)), [same, both]).solved()


def answering(value):
    return {ANSWER: value, "answer.values.1": value}


def test_the_honest_ones_are_accepted():
    for answer in (network, adaptive, on_hull, over_set, endless, chain, vertices, size, member, decision):
        assert verify(answer.certificate).status == "holds"


LEFT_OUT = "a vertex is missing"
LOSS = {"type": "lower", "gamble": ["1", "0", "0"], "bound": "2"}
FORGERIES = [
    (network, answering("e"), "the bound fails"),
    (network, {f"{PROOF}.sets.0.members.1": ...}, LEFT_OUT),
    (network, {f"{QUESTION}.network.0.sets": ...}, "a row has no vertex"),
    (network, {f"{QUESTION}.network.0.sets.0.model.frame.space.outcomes": ["t", "h"]}, "same outcomes"),
    (network, {f"{QUESTION}.network.1.rows.1.0": ["e", "e"]}, "no measure"),
    (network, {f"{QUESTION}.kind": "networks.bounds"}, "takes no parameters"),
    (adaptive, answering("0"), "not the one stated"),
    (adaptive, answering("1"), "not the one stated"),
    (over_set, {f"{PROOF}.members.0": ...}, LEFT_OUT),
    (over_set, {f"{QUESTION}.measures": [["1", "0"]]}, "either measures or a set"),
    (over_set, {f"{QUESTION}.type": "locally_precise"}, "has no set"),
    (over_set, {f"{QUESTION}.space.outcomes": ["t", "h"]}, "same outcomes"),
    (endless, {f"{PROOF}.outer.cuts": {}}, "negative coefficient"),
    (endless, {f"{PROOF}.outer.cuts.at": "1/2"}, "negative coefficient"),
    (endless, {f"{PROOF}.outer.cuts.at": "e 1 +"}, "not inside its edge"),
    (endless, {f"{PROOF}.outer.cuts.at": "0"}, "not inside its edge"),
    (endless, {f"{PROOF}.outer.cuts.unless": 1}, "unknown keys"),
    (endless, {f"{PROOF}.outer.unless": 1}, "unknown keys"),
    (endless, {f"{ANSWER}.lower": "0", "answer.values.1": "0"}, "do not meet"),
    (chain, {f"{PROOF}.sets.0.members.0": ...}, LEFT_OUT),
    (chain, {f"{QUESTION}.chain.first.set.model.assessments": [LOSS], f"{PROOF}.sets.0.members": []}, "row is empty"),
    (chain, {f"{QUESTION}.chain.first.set.model.frame.space.outcomes": ["c", "b", "a"]}, "same outcomes"),
    (vertices, {"answer.values.1.0": ["1", "0"]}, "not the one stated"),
    (vertices, {"answer.values.1.1": ...}, "not the one stated"),
    (vertices, {f"{PROOF}.spanning.members.0": ...}, LEFT_OUT),
    (vertices, {f"{PROOF}.listed.0": ["0", "1"]}, "another measure"),
    (vertices, {f"{ANSWER}.0": ["0", "1"]}, "not the one stated"),
    (vertices, {"problem.formula": "#0 #0 +"}, "no part of a formula"),
    (vertices, {f"{QUESTION}.given": ["1", "0"]}, "unknown keys"),
    (
        vertices,
        {"problem.questions": document(vertices)["problem"]["questions"] + [{"kind": "unanswered"}]},
        "no part of",
    ),
    (size, answering("1"), "not the one stated"),
    (
        size,
        {f"{PROOF}.listed.0": ..., f"{PROOF}.members.0": ..., f"{PROOF}.exposing.0": ..., **answering("1")},
        "another measure",
    ),
    (member, answering(False), "not the one stated"),
    (size, {f"{QUESTION}.all": True}, "unknown keys"),
    (member, {f"{QUESTION}.asked": "all"}, "not the one stated"),
    (decision, {f"{PROOF}.lower.0.question.kind": "datamodels.value"}, "takes no parameters"),
    (decision, {ANSWER: ["1"], "answer.values.1": [False, True]}, "may be unbeaten"),
]


@pytest.mark.parametrize(("answer", "changes", "because"), FORGERIES)
def test_forgeries(answer, changes, because):
    assert rejected(forged(answer, changes), because)


def test_a_list_of_vertices_with_a_part_unproved_is_refused(monkeypatch):
    monkeypatch.setattr(listings, "check", lambda *parts: Verified("", ("something",)))
    assert rejected(document(vertices), "has no proof")


def test_the_points_of_a_hull_do_not_settle_an_iid_model_that_does_better_inside():
    """The fair coin is inside, and is the least likely to repeat itself."""
    finite = exact.IIDEnvelope([toss(e), toss(1 - e)]).lower(same).solved()
    hull = document(CredalSet(coin, [toss(e), toss(1 - e)]).lower(heads).solved())["problem"]["questions"][0]["set"]
    changes = {f"{QUESTION}.measures": ..., f"{QUESTION}.set": hull, PROOF: {"set": {}}}
    assert rejected(forged(finite, changes), "not the one stated")


def test_a_condition_that_only_a_mixture_allows_is_not_impossible():
    """No sure coin gives two different tosses. Every other gives heads first half of those times."""
    sure = [toss(Q(0)), toss(Q(1))]
    finite = exact.IIDEnvelope(sure).lower(first * e, ~same, rule="regular").solved()
    hull = CredalSet(coin, sure).polytope.statement
    changes = {f"{QUESTION}.measures": ..., f"{QUESTION}.set": hull, PROOF: {"set": {}}}
    assert rejected(forged(finite, changes), "no point lets the condition happen")


def test_a_policy_that_makes_the_condition_impossible_attains_no_value():
    answer = exact.Adaptive([toss(Q(0)), toss(e)]).upper(second, first, rule="regular").solved()
    assert answer.at(e="3/10") == Q(3, 10)
    assert rejected(forged(answer, answering("1")), "not the one stated")


def test_an_update_is_stated_and_only_its_outcomes_count():
    network = link(Q(0))
    a, b = (states["h"] for states in network.variables.values())
    process = exact.Adaptive(coins(Q(0)))
    for model, event, other in [(network, a, b), (process, first, second)]:
        nothing, gain = (model.given(event).is_desirable(gamble) for gamble in (1 * ~event, other - ~event * 2))
        assert (nothing.status, gain.status) == ("refuted", "holds")
        assert rejected(forged(nothing, {"answer": True}), "does not settle")
        assert rejected(forged(gain, {"answer": False}), "does not settle")
        assert all(rejected(forged(gain, {"problem.updated": no}), "conditional") for no in (..., False))
        assert rejected(forged(model.is_desirable(other), {"problem.updated": True}), "conditional")
    dirichlet = exact.ImpreciseDirichlet(coin, 1, [1, 1]).is_desirable([1, 0])
    assert rejected(forged(dirichlet, {"problem.updated": True, "problem.lower.given": ["1", "0"]}), "its own update")


def inconsistent(answer, path, stakes, **more):
    return forged(
        answer,
        {
            "proof.pieces.1": {"inconsistent": 0, "at": path, "stakes": stakes, **more},
            "answer.values.1": "inconsistent",
        },
    )


def test_a_row_with_a_partial_loss_is_not_empty(monkeypatch):
    monkeypatch.setattr("exact.models.networks.nodes.credal_set_of", Model.credal_set)  # the search refuses such a row
    graph = nx.DiGraph()
    graph.add_node("A", states=coin, local=Model(coin, [desirable([-e, 0])]))
    answer = exact.credal_network(graph).lower([0, 1]).solved()
    assert rejected(inconsistent(answer, ["network", 0, "sets", "0", "model"], {"0": "1"}), "do not lose surely")


def test_only_an_endless_model_is_inconsistent_at_a_length():
    clash = exact.Exchangeable(coin, 2, [P(same) <= 0])
    answer = clash.lower(first * e).solved()
    assert rejected(inconsistent(answer, ["model"], {"0": "1"}, length=3), "states a length")


def test_extendability_has_an_answer_where_it_fails():
    rarely_same = exact.InfinitelyExchangeable(coin, [P(same) <= e - Q(1, 4)])
    piece = document(rarely_same.lower(heads).solved())["proof"]["pieces"][1]
    assert piece["length"] == 3
    answer = rarely_same.avoids_nonpositivity().solved()
    assert rejected(
        forged(answer, {"proof.pieces.1": piece | {"at": ["model"]}, "answer.values.1": "inconsistent"}),
        "has an answer",
    )

"""Certificates about credal networks that must be rejected."""

from functools import cache

import networkx as nx
import pytest

from exact import credal_network, maximal, verify
from exact.core.variables import intersection
from tests.certificates import document, forged, rejected, skips_nothing
from tests.models.networks.test_previsions import chain, coins


def screening(ill, test):
    graph = nx.DiGraph([("ill", "test")])
    graph.add_node("ill", states="yn", local=ill)
    graph.add_node("test", states="+-", local=test)
    net = credal_network(graph)
    return net, net.variables["ill"]["y"], net.variables["test"]["+"]


RATES = {"y": [["4/5", "1/5"], ["17/20", "3/20"], ["9/10", "1/10"]], "n": ["1/10", "9/10"]}
net, ILL, PLUS = screening([["1/10", "9/10"], ["1/5", "4/5"]], RATES)
by_bounds = screening({"y": ("1/10", "1/5"), "n": (0, 1)}, RATES)[0]
null = screening([[0, 1], ["1/5", "4/5"]], {"y": ["1/2", "1/2"], "n": [0, 1]})[0]
never = screening([0, 1], {"y": ["1/2", "1/2"], "n": [0, 1]})[0]
two, long = coins(2), credal_network(chain(1, 5))
SAME = ~(two.variables[0]["h"] ^ two.variables[1]["h"])
many = coins(13)
EVERY = intersection(events["h"] for events in many.variables.values())

ANSWERS = {
    "diagram": lambda: many.lower(EVERY),
    "marginal": lambda: net.lower(PLUS),
    "given": lambda: net.lower(ILL, PLUS),
    "sets": lambda: by_bounds.upper(ILL, PLUS, rule="regular"),
    "null": lambda: null.lower(ILL, PLUS),
    "regular": lambda: null.lower(ILL, PLUS, rule="regular"),
    "impossible": lambda: never.lower(ILL, PLUS, rule="regular"),
    "split": lambda: two.lower(SAME),
    "bounds": lambda: two.lower(SAME, width="1/9"),
    "long": lambda: long.lower(long.variables[0][0], long.variables[4][0]),
    "desirable": lambda: two.is_desirable(SAME - "1/3"),
    "choice": lambda: maximal(two, {"same": SAME, "cash": SAME * 0 + "2/5"}),
}


@cache
def answer(name):
    return ANSWERS[name]()


@pytest.mark.parametrize("name", ANSWERS)
def test_honest_answers_are_accepted_and_skip_nothing(name):
    assert verify(answer(name).certificate) and skips_nothing(answer(name))


MOVES, CHOICE, ORDER, NODES = "proof.search.moves", "proof.search.choice", "proof.search.order", "problem.network"
FAILS, OTHER = "the bound fails", "gives another value"
BOTH = ["split", 0, 0, [0, 1], []]


@pytest.mark.parametrize(
    ("name", "changes", "because"),
    [
        ("marginal", {"answer": "1/6"}, OTHER),
        ("marginal", {"answer": "1/5"}, FAILS),
        ("marginal", {"answer": "6/25", CHOICE: [[0, 0], [1]]}, FAILS),
        ("marginal", {"problem.side": "upper"}, FAILS),
        ("marginal", {f"{CHOICE}.1.0": 2}, "not a whole number in the range"),
        ("marginal", {f"{CHOICE}.1.0": -1}, "not a whole number in the range"),
        ("marginal", {f"{CHOICE}.0": [0]}, "entries instead of"),
        ("marginal", {ORDER: [0]}, "asked about has no turn"),
        ("marginal", {ORDER: [1]}, "a parent has no turn"),
        ("marginal", {ORDER: [1, 0, 0]}, "listed twice"),
        ("marginal", {MOVES: []}, "left open"),
        ("marginal", {MOVES: [[], []]}, "has no goal"),
        ("marginal", {"problem.rule": "regular"}, "unknown keys"),
        ("marginal", {f"{NODES}.0.rows.0.1": ["1/5", "1/5"]}, "no measure"),
        ("marginal", {f"{NODES}.0.rows.0.1": ["6/5", "-1/5"]}, "no measure"),
        ("marginal", {f"{NODES}.0.rows.0": []}, "no vertex"),
        ("marginal", {f"{NODES}.1.rows.1": []}, "no vertex"),
        ("marginal", {f"{NODES}.1.rows.1": ...}, "entries instead of"),
        ("marginal", {f"{NODES}.1.name": "ill"}, "same name"),
        ("marginal", {f"{NODES}.0.parents": [1], f"{NODES}.0.rows": [[["1/10", "9/10"]]] * 2}, "cycle"),
        ("marginal", {"problem.gamble.nodes": [1, 1], "problem.gamble.values": list("1000")}, "listed twice"),
        ("given", {"problem.given.0.values": ["2", "0"]}, "not an event"),
        ("given", {"problem.given.0.values": ["1/2", "0"]}, "not an event"),
        ("given", {"problem.rule": "other"}, "rule is unknown"),
        ("given", {"proof.positive": ...}, "malformed"),
        ("given", {"proof.positive.order": []}, "asked about has no turn"),
        ("given", {"problem.given": [{"nodes": [], "values": ["0"]}], "proof.positive.order": []}, "about no node"),
        ("given", {"proof.null": {"order": [1, 0], "choice": [[0, 0], [0]]}}, "positive probability"),
        ("given", {"proof.impossible": {"order": [1, 0], "moves": [[]]}}, FAILS),
        ("given", {MOVES: [["split", 0, 0, [0, 1], []], [], []]}, "left out"),
        ("given", {MOVES: [["split", 0, 0, [], []]]}, "left out"),
        ("given", {MOVES: [["split", 0, 0, [1, 2], []], [], []]}, "left out"),
        ("marginal", {MOVES: [["split", 0, 0, [0, 2], []], [], []]}, "left out"),
        ("sets", {f"{NODES}.0.rows.0.0": ["3/20", "17/20"]}, "vertex"),
        ("sets", {f"{NODES}.0.space": {"outcomes": ["n", "y"]}}, "same outcomes"),
        ("sets", {"proof.sets": []}, "malformed"),
        ("null", {"problem.rule": "regular"}, ""),
        ("null", {"answer": "1"}, FAILS),
        ("regular", {"problem.rule": "natural", "proof.positive": {"order": [1, 0], "moves": [[]]}}, FAILS),
        ("regular", {"answer": "1/2", f"{CHOICE}.1.0": 0}, "probability 0"),
        ("impossible", {"answer": "-1"}, OTHER),
        ("impossible", {"problem.given.0.values": ["0", "0"]}, "probability 0"),
        ("split", {MOVES: [[]]}, FAILS),
        ("split", {MOVES: [["split", 0, 0, [0], []], []]}, "left out"),
        ("split", {MOVES: [["split", 0, 0, [0, 0], []], [], []]}, "left out"),
        ("split", {MOVES: [BOTH, []]}, "left open"),
        ("split", {MOVES: [BOTH, BOTH, [], [], []]}, "split twice"),
        ("split", {MOVES: [["split", 0, 0, [0], [[1, 0, 0, "1"]]], []]}, "below its mixture"),
        ("split", {MOVES: [["split", 0, 0, [0], [[1, 0, 1, "0"]]], []]}, "not of two cases"),
        ("split", {MOVES: [["split", 0, 0, [0], [[1, 1, 0, "1"]]], []]}, "not of two cases"),
        ("marginal", {MOVES: [["split", 0, 0, [1, 2], [[0, 1, 2, "2"]]], [], []]}, "not of two cases"),
        ("marginal", {MOVES: [["split", 0, 0, [1, 2], [[0, 2, 1, "-1"]]], [], []]}, "not of two cases"),
        ("marginal", {MOVES: [["split", 1, 0, [0], [[1, 0, 0, "1"]]], []]}, "not settled"),
        ("split", {MOVES: [["settle", 1, False], BOTH, [], []]}, "in the range"),
        ("split", {MOVES: [["settle", 1, True], ["combine", 1, {"0": "1"}]]}, "in the range"),
        ("split", {MOVES: [["settle", 1, True], ["settle", 1, True], []]}, "in the range"),
        ("split", {MOVES: [BOTH, ["settle", 1, True], [], ["combine", 1, {"0": "1"}]]}, "below its lemmas"),
        ("split", {MOVES: [BOTH, ["settle", 1, True], [], ["combine", 1, {"0": "-1"}]]}, "not positive"),
        ("split", {MOVES: [BOTH, ["combine", 1, {"0": "1"}], ["settle", 1, True], []]}, "below its lemmas"),
        ("split", {MOVES: [BOTH, ["combine", 1, {"0": "1"}], ["combine", 1, {"0": "1"}]]}, "in the range"),
        ("split", {MOVES: [BOTH, ["settle", 1, False], [], ["combine", 1, {"0": "1"}]]}, "in the range"),
        ("split", {MOVES: [["split", 1, 0, [0, 1], []], ["settle", 1, True], [], []]}, "rests on a fixed row"),
        ("split", {MOVES: [BOTH, ["split", 1, 0, [0, 1], []], ["settle", 1, True]]}, "rests on a fixed row"),
        ("given", {"proof.positive.moves": [["combine", 1, {}]]}, "no parts"),
        (
            "diagram",
            {"problem.gamble.layers.12": [[0, 2], [2, 2]], "problem.gamble.values": list("150")},
            "never reached",
        ),
        ("diagram", {"problem.gamble.layers.5.0": [0]}, "entries instead of"),
        ("diagram", {"problem.gamble.layers.5.1": ...}, "entries instead of"),
        ("diagram", {"problem.gamble.layers.12": ...}, "entries instead of"),
        ("diagram", {"problem.gamble.layers.5.1": [0, 1]}, OTHER),
        ("diagram", {"problem.gamble.layers.5": [[1, 1], [1, 0]]}, ""),
        ("bounds", {"answer": ["2/5", "4/9"]}, FAILS),
        ("bounds", {"answer": ["1/3", "2/5"]}, OTHER),
        ("desirable", {"answer": False}, "does not settle"),
        ("desirable", {"problem.lower.side": "upper"}, "no lower prevision"),
        ("choice", {"answer": ["cash"]}, "may be"),
    ],
)
def test_forgeries(name, changes, because):
    assert rejected(forged(answer(name), changes), because)


def test_a_difference_of_other_gambles():
    other = document(two.lower(SAME))
    part = {"question.gamble": other["problem"]["gamble"], "answer": other["answer"], "proof": other["proof"]}
    changes = {f"proof.differences.0.{key}": value for key, value in part.items()}
    assert rejected(forged(answer("choice"), changes), "not the difference")


def test_a_difference_is_right_at_every_outcome():
    choice = maximal(two, {"same": SAME, "nothing": SAME * 0})
    swapped = [part | {"pair": part["pair"][::-1]} for part in document(choice)["proof"]["differences"]]
    assert rejected(forged(choice, {"answer": ["nothing"], "proof.differences": swapped}), "not the difference")


def test_each_lemma_and_mixture_of_a_long_proof_is_checked():
    moves = answer("long").certificate.proof["search"]["moves"]
    combined = next(place for place, move in enumerate(moves) if move[:1] == ["combine"])
    mixed = next(place for place, move in enumerate(moves) if move[:1] == ["split"] and move[4])
    assert rejected(forged(answer("long"), {f"{MOVES}.{combined}.2": {"0": "2"}}), "below its lemmas")
    assert rejected(forged(answer("long"), {f"{MOVES}.{mixed}.4.0.3": "1"}), "below its mixture")

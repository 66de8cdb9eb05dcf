"""Previsions in credal networks, against brute force and hand derivations."""

import pickle
import random
from fractions import Fraction as Q
from operator import mul

import networkx as nx
import pytest

from exact import (
    Bounds,
    CredalSet,
    InputError,
    LimitError,
    Model,
    P,
    Space,
    credal_network,
    gamma_maximin,
    maximal,
    strong_product,
)
from exact.core.variables import intersection, total
from exact.models.networks import factors
from exact.models.networks.orders import EliminationPlan
from tests.certificates import wholly_accepted
from tests.models.networks import brute

COIN = Space("ht")
COINS = [["1/3", "2/3"], ["2/3", "1/3"]]


def coins(count):
    graph = nx.DiGraph()
    graph.add_nodes_from(range(count), states=COIN, local=COINS)
    return credal_network(graph)


def chain(seed, length, size=3, vertices=4):
    rng, graph = random.Random(seed), nx.path_graph(length, nx.DiGraph)

    def row(*_):
        return [brute._measure(rng, size, 0) for _ in range(vertices)]

    for node in graph:
        graph.add_node(node, states=range(size), local={x: row() for x in range(size)} if node else row())
    return graph


@pytest.mark.parametrize("seed", range(40))
def test_against_every_bayesian_network(seed):
    rng = random.Random(seed)
    graph = brute.random_graph(rng, rng.choice([3, 4]), zeros=[0, 0.4][seed % 2], most=150)
    net, outcomes, measures = credal_network(graph), brute.outcomes(graph), brute.joints(graph)
    for _ in range(3):
        about, seen = rng.sample(list(graph), rng.choice([1, 2])), rng.sample(list(graph), rng.choice([0, 1, 2]))
        table, allowed = {}, {(0,) * len(seen): True}
        payoffs = [table.setdefault(tuple(x[k] for k in about), Q(rng.randint(-6, 6), 2)) for x in outcomes]
        inside = [allowed.setdefault(tuple(x[k] for k in seen), rng.random() < 0.2) for x in outcomes]
        given = net.space.event([x for x, is_in in zip(outcomes, inside) if is_in]) if seen else None
        for rule in ("natural", "regular"):
            low, high = (wholly_accepted(ask(payoffs, given, rule=rule)) for ask in (net.lower, net.upper))
            assert low == brute.lower(measures, payoffs, inside, rule)
            assert high == -brute.lower(measures, [-payoff for payoff in payoffs], inside, rule)
            assert low.network.is_precise and low.network.lower(payoffs, given, rule=rule) == low


@pytest.mark.parametrize("seed", range(12))
def test_any_order_of_the_nodes_gives_the_same(seed, monkeypatch):
    rng = random.Random(seed)
    graph = brute.random_graph(rng, 4, zeros=[0, 0.3][seed % 2], most=150)
    net, outcomes, measures = credal_network(graph), brute.outcomes(graph), brute.joints(graph)
    payoffs, inside = [x[0] - (x[2] == 0) for x in outcomes], [x[3] == 0 or x[1] == 1 for x in outcomes]
    given = net.variables[3][0].union(net.variables[1][1])

    def shuffled(plan):
        for node in rng.sample(sorted(plan._left), len(plan._left)):
            plan._take(node)
        return plan

    monkeypatch.setattr(EliminationPlan, "narrowest", shuffled)
    for rule in ("natural", "regular"):
        assert wholly_accepted(net.lower(payoffs, given, rule=rule)) == brute.lower(measures, payoffs, inside, rule)


def test_a_node_with_many_rows():
    """The cause reaches the effect through one of four parents. With children first, all 81 rows are in conflict."""
    graph, rng = chain(2, 2), random.Random(2)
    graph.add_nodes_from("abc", states=range(3), local=["1/3"] * 3)
    ends = {key: sorted(Q(rng.randint(1, 9), 10) for _ in "lh") for key in brute.product(range(3), repeat=4)}
    rows = {key: [[end, 1 - end] for end in pair] for key, pair in ends.items()}
    graph.add_node("effect", states="+-", parents=[1, *"abc"], local=rows)
    graph.add_edges_from((parent, "effect") for parent in [1, *"abc"])
    net = credal_network(graph)
    sums = [[sum(pair[end] for key, pair in ends.items() if key[0] == x) for end in (0, 1)] for x in range(3)]
    ratios = [
        joint[0] / sum(joint)
        for prior, *steps in brute.product(graph.nodes[0]["local"], *graph.nodes[1]["local"].values())
        for chances in brute.product(*sums)
        for joint in [[mass * sum(map(mul, step, chances)) for mass, step in zip(prior, steps)]]
    ]
    assert wholly_accepted(net.lower(net.variables[0][0], net.variables["effect"]["+"], budget=10**7)) == min(ratios)


def likelihoods(graph):
    """Of the last node's state 0 given the second node's, for all choices. A row matters only by its extremes."""
    found = {tuple(Q(x == 0) for x in graph.nodes[0]["states"])}
    for node in reversed(range(1, len(graph))):
        rows, later, found = graph.nodes[node]["local"].values(), found, set()
        for vector in later:
            means = [[sum(mass * entry for mass, entry in zip(point, vector)) for point in row] for row in rows]
            found.update(brute.product(*((min(each), max(each)) for each in means)))
    return found


@pytest.mark.parametrize("seed", range(3))
def test_the_start_of_a_chain_given_its_end(seed):
    """The search uses mixtures and lemmas here."""
    graph = chain(seed, 5)
    net, priors = credal_network(graph), graph.nodes[0]["local"]
    ratios = [p[0] * v[0] / sum(a * b for a, b in zip(p, v)) for v in likelihoods(graph) for p in priors]
    first, last = net.variables[0][0], net.variables[4][0]
    assert [wholly_accepted(ask(first, last)) for ask in (net.lower, net.upper)] == [min(ratios), max(ratios)]


def test_a_long_chain_of_binary_nodes_given_its_end():
    """The likelihood ratio of the end is least if every row leans away from it, by induction from the last node."""
    graph, stay = nx.path_graph(80, nx.DiGraph), [Q(3, 4), Q(4, 5)]
    graph.add_nodes_from(
        range(80), states=COIN, local={"h": [[p, 1 - p] for p in stay], "t": [[1 - p, p] for p in stay]}
    )
    graph.add_node(0, local=COINS)
    net, heads, tails = credal_network(graph), Q(1), Q(0)
    for _ in range(79):
        heads, tails = (3 * heads + tails) / 4, (heads + 3 * tails) / 4
    assert wholly_accepted(net.lower(net.variables[0]["h"], net.variables[79]["h"])) == heads / (heads + 2 * tails)


def test_filtering_in_a_hidden_markov_model():
    """Every row has its least chance of heads at the least posterior, so that one follows the forward recursion."""
    graph, steps = nx.path_graph(40, nx.DiGraph), range(40)
    rows = {"h": [["3/4", "1/4"], ["4/5", "1/5"]], "t": [["1/4", "3/4"], ["1/3", "2/3"]]}
    graph.add_edges_from((k, 40 + k) for k in steps)
    graph.add_nodes_from(steps, states=COIN, local=rows)
    graph.add_nodes_from(range(40, 80), states=COIN, local=rows)
    graph.add_node(0, local=COINS)
    net, prior = credal_network(graph), Q(1, 3)
    for _ in steps:
        posterior = prior * Q(3, 4) / (prior * Q(3, 4) + (1 - prior) / 3)
        prior = Q(1, 4) + posterior / 2
    seen = intersection(net.variables[40 + k]["h"] for k in steps)
    assert wholly_accepted(net.lower(net.variables[39]["h"], seen)) == posterior


@pytest.mark.parametrize("seed", range(12))
def test_a_sweep_agrees_with_branching(seed, monkeypatch):
    rng = random.Random(seed)
    graph = brute.random_graph(rng, 5, zeros=[0, 0.4][seed % 2], most=10**6) if seed > 3 else chain(seed, 6, 2, 2)
    first, *_, last = credal_network(graph).variables.values()

    def ask():
        net = credal_network(graph)
        return [wholly_accepted(side(first[0], last[0], rule="regular")) for side in (net.lower, net.upper)]

    by_branching = ask()
    monkeypatch.setattr("exact.models.networks.previsions._DEEP", 0)
    monkeypatch.setattr("exact.models.networks.previsions.descended", lambda steps, payoffs, choice: (0, choice))
    assert ask() == by_branching


def test_without_edges_it_is_the_strong_product():
    net, gamble = coins(3), [3, -1, 0, 2, -2, 5, 1, -4]
    product = strong_product(*[CredalSet(COIN, COINS)] * 3)
    assert (net.lower(gamble), net.upper(gamble)) == (product.lower(gamble), product.upper(gamble))


def test_each_form_of_a_row():
    forms = [
        COINS,
        {"h": ("1/3", "2/3"), "t": (0, 1)},
        Model(COIN, [P([1, 0]).between("1/3", "2/3")]),
        CredalSet(COIN, COINS),
        CredalSet(COIN, [P([2, -1]) >= 0, P([-1, 2]) >= 0]),
    ]
    for form in forms:
        graph = nx.DiGraph([("A", "B")])
        graph.add_node("A", states=COIN, local=COIN.measure(["1/2", "1/2"]))
        graph.add_node("B", states=COIN, local=lambda a, form=form: form if a == "h" else {"h": 1})
        net = credal_network(graph)
        assert wholly_accepted(net.lower(net.variables["A"]["h"], net.variables["B"]["h"])) == Q(1, 4)


@pytest.mark.parametrize("seed", range(8))
def test_diagrams_against_every_bayesian_network(seed, monkeypatch):
    graph = brute.random_graph(random.Random(seed), 6, zeros=[0, 0.4][seed % 2], most=12)
    net, outcomes, measures = credal_network(graph), brute.outcomes(graph), brute.joints(graph)
    monkeypatch.setattr(factors, "FEW_VALUES", 1)
    monkeypatch.setattr(factors, "prod", lambda sizes: 10**5)  # so that no table counts as smaller
    zeros = [events[0] for events in net.variables.values()]
    gamble, given = abs(total(zeros) - 2) / 3, zeros[1] ^ zeros[5] ^ zeros[3]
    payoffs, inside = [Q(abs(x.count(0) - 2), 3) for x in outcomes], [x[1::2].count(0) % 2 for x in outcomes]
    for rule in ("natural", "regular"):
        value = wholly_accepted(net.lower(gamble, given, rule=rule))
        assert value == brute.lower(measures, payoffs, inside, rule)
        assert "layers" in value.certificate.problem["gamble"]


def test_long_sums_and_conjunctions():
    net = coins(30)
    heads = [events["h"] for events in net.variables.values()]
    count, every = total(heads), intersection(heads)
    assert [wholly_accepted(each) for each in net.lower_many([count, every])] == [10, Q(1, 3**30)]
    assert wholly_accepted(net.upper(count.compare(">=", 29))) == Q(2**30 + 30 * 2**29, 3**30)
    assert wholly_accepted(net.upper(heads[0], ~every)) == Q(2 * (3**29 - 1), 3**30 - 2)
    assert wholly_accepted(maximal(net, {"all": every, "first": heads[0], "last": heads[29]})) == ["first", "last"]


def test_many_symptoms():
    """Each multiplies the odds of 1/9 by 2 at least."""
    graph = nx.DiGraph(("ill", k) for k in range(100))
    graph.add_nodes_from(range(100), states="+-", local={"yes": [["1/2", "1/2"], ["3/4", "1/4"]], "no": ["1/4", "3/4"]})
    graph.add_node("ill", states=["yes", "no"], local=["1/10", "9/10"])
    net = credal_network(graph)
    seen = intersection(net.variables[k]["+"] for k in range(100))
    assert wholly_accepted(net.lower(net.variables["ill"]["yes"], seen)) == Q(2**100, 2**100 + 9)


@pytest.mark.parametrize("side", ["lower", "upper"])
def test_bounds_when_the_budget_ends_or_a_width_is_enough(side):
    net = credal_network(chain(5, 7))
    ask, first, last = getattr(net, side), net.variables[0][0] / 3, net.variables[6][0]
    value = ask(first, last, rule="regular")
    for budget in (0, 100_000):
        bounds = wholly_accepted(ask(first, last, rule="regular", budget=budget))
        assert isinstance(bounds, Bounds) and bounds.status == "undecided" and value in bounds
        assert bounds.network.lower(first, last) == (bounds.upper if side == "lower" else bounds.lower)
    close = wholly_accepted(ask(first, last, width="1/1000"))
    assert close.status == "holds" and value in close and close.width <= Q(1, 1000)


def test_desirability_and_decisions():
    net = coins(2)
    first, second = net.variables[0], net.variables[1]
    assert wholly_accepted(net.is_desirable(first["h"] - "1/4"))
    assert not wholly_accepted(net.is_desirable(first["h"] - "1/3"))
    assert wholly_accepted(net.avoids_sure_loss())
    options = {"same": ~(first["h"] ^ second["h"]), "both": first["h"] & second["h"], "heads": second["h"]}
    assert wholly_accepted(maximal(net, options)) == ["same", "heads"]
    assert wholly_accepted(gamma_maximin(net, options)) == ["same"]


def test_it_is_a_value():
    net = credal_network(brute.random_graph(random.Random(3), 4))
    assert pickle.loads(pickle.dumps(net)) == net == credal_network(net.graph())
    assert hash(net) == hash(credal_network(net.graph()))
    assert "strong independence" in repr(net)
    value = net.lower(net.variables[3][0])
    assert pickle.loads(pickle.dumps(value)).network == value.network


def test_questions_that_are_refused():
    net = coins(40)
    heads = net.variables[0]["h"]
    with pytest.raises(InputError, match="the condition is empty"):
        net.lower(heads, heads & net.variables[1]["h"] & ~heads)
    with pytest.raises(InputError, match="has no node 40"):
        net.variables[40]
    with pytest.raises(InputError, match="X0 has no state x"):
        net.variables[0]["x"]
    with pytest.raises(InputError, match="has no node X1"):
        coins(1).lower(net.variables[1]["h"])
    with pytest.raises(LimitError, match="about 22 variables"):
        net.lower(total(net.variables[k]["h"] * (k + 1) ** 2 for k in range(22)))
    with pytest.raises(LimitError, match="listed only if"):
        net.credal_set()


def test_a_wide_question_is_refused():
    graph = nx.DiGraph((parent, (parent, other)) for pair in nx.complete_graph(21).edges for parent, other in [pair])
    graph.add_edges_from((child[1], child) for child in list(graph) if isinstance(child, tuple))
    for node in graph:
        parents = list(node) if isinstance(node, tuple) else []
        graph.add_node(node, states=COIN, parents=parents, local=(lambda *_: COINS[0]) if parents else COINS)
    net = credal_network(graph)
    seen = intersection(events["h"] for node, events in net.variables.items() if isinstance(node, tuple))
    with pytest.raises(LimitError, match=r"too wide for the network: it ties \d+ nodes"):
        net.lower(net.variables[0]["h"], seen)


@pytest.mark.parametrize(
    ("edges", "changes", "message"),
    [
        ([("B", "A")], {}, "is its own ancestor, on the cycle"),
        ([("B", "B")], {"parents": ["A", "B"]}, "B is its own ancestor"),
        ([], {"local": {"h": COINS}}, "there is no row for B given A = t"),
        ([], {"local": {"h": COINS, "t": ["1/2", "1/3"]}}, "in the row for B given A = t, .*5/6"),
        ([], {"local": {"h": COINS, "t": [[2, -1]]}}, "in the row for B given A = t, .*negative"),
        ([], {"local": {"h": COINS, "t": {"h": (0, "1/3"), "t": (0, "1/3")}}}, "B given A = t, no measure respects"),
        ([], {"local": {"h": COINS, "t": [0.5, 0.5]}}, "float"),
        ([], {"local": {"h": COINS, "t": COINS, "x": COINS}}, "B has a row for 'x', which is no value of A"),
        ([], {"local": COINS}, "B has parents, so give its rows as a dict"),
        ([], {"parents": ["C"]}, "needs the attribute 'parents', which lists A"),
        ([("C", "B")], {}, "the node C needs the attribute 'states'"),
    ],
)
def test_a_faulty_graph(edges, changes, message):
    graph = nx.DiGraph([("A", "B"), *edges])
    graph.add_node("A", states=COIN, local=COINS)
    graph.add_node("B", **{"states": COIN, "local": {"h": COINS, "t": COINS}} | changes)
    with pytest.raises(InputError, match=message):
        credal_network(graph)

"""Parameters in networks, processes, endless sequences, many variables and lists of vertices."""

from fractions import Fraction as Q
from pathlib import Path

import networkx as nx
import pytest

import exact
from exact import Bounds, CredalSet, ExactError, Model, P, Parameters, Space, Variables, Verdict, desirable, verify
from exact.theorems.stating import StatedQuestions
from tests.certificates import wholly_accepted

e = Parameters({"e": "[0, 1]"})["e"]
coin, three = Space("ht"), Space("abc")
heads, pairs, X = coin.event(["h"]), coin**2, Variables(coin, 3)
same, both = pairs.event([("h", "h"), ("t", "t")]), pairs.event([("h", "h")])
first, second = (pairs.event(lambda tosses, i=i: tosses[i] == "h") for i in range(2))


def toss(x):
    return coin.measure([x, 1 - x])


def coins(x):
    return CredalSet(coin, [toss(x), toss(Q(1, 2))])


def bounds(x):
    return CredalSet(coin, [P(heads).between(x / 2, "1/2")])


def corners(x):
    return CredalSet(three, [[x, 1 - x, 0], ["1/2", "1/4", "1/4"], [0, "1/2", "1/2"], ["1/2", "1/2", 0]])


def joint(x):
    third, half = Q(1, 3), Q(1, 2)
    points = [[x / 2, 0, (1 - x) / 2, 0, half, 0], [0, third, 0, third, 0, third], [half, half, 0, 0, 0, 0]]
    return CredalSet(three * coin, points)


def diamond(x):
    """Its rows are given in each of the ways, and the best vertex of one depends on the context."""
    graph = nx.DiGraph(["AB", "AC", "BD", "CD"])
    graph.add_node("A", states=coin, local=coins(x))
    graph.add_node("B", states=coin, local={"h": {"h": (x / 2, "3/4"), "t": ("1/4", 1)}, "t": ["1/4", "3/4"]})
    graph.add_node("C", states=coin, local={"h": [["1/3", "2/3"], ["3/4", "1/4"]], "t": toss(1 - x)})
    graph.add_node("D", states=coin, parents=["B", "C"], local=lambda b, c: toss(Q(1, 5) if b == c else Q(2, 3)))
    return exact.credal_network(graph)


def link(x):
    graph = nx.DiGraph(["AB"])
    graph.add_node("A", states=coin, local=bounds(x))
    graph.add_node("B", states=coin, local={"h": coins(Q(1, 5)), "t": toss(Q(1, 4))})
    return exact.credal_network(graph)


def on(network, ask):
    return ask(network, *(states["h"] for states in network.variables.values()))


def chain(x, length=None):
    return exact.markov_chain(toss(Q(1, 2)), {"h": coins(x), "t": toss(Q(1, 3))}, length)


def many(x):
    return exact.DecomposedModel(X, [P(X[1]["h"]) >= x, P(X[2]["h"], given=X[1]["h"]) >= "1/2"])


def endless(x):
    return exact.InfinitelyExchangeable(coin, [P(heads) == x])


def masses(x):
    return exact.SetFunction(three, {"a": x / 2, ("a", "b"): 1 - x, ("b", "c"): x / 2}, default=0)


def ordered(x):
    return Model(three, [P([1, 0, 0]) >= P([0, 1, 0]), P([0, 0, 1]) <= x])


CALLS = {
    "network": lambda x: on(diamond(x), lambda net, a, b, c, d: net.lower(d)),
    "network, given": lambda x: on(diamond(x), lambda net, a, b, c, d: net.upper(a, d)),
    "network, null": lambda x: on(link(x), lambda net, a, b: net.lower(b, a)),
    "network, regular": lambda x: on(link(x), lambda net, a, b: net.lower(b, a, rule="regular")),
    "network, gamble": lambda x: on(link(Q(1, 3)), lambda net, a, b: net.lower(x * a - b, b.union(a))),
    "network, decision": lambda x: on(link(x), lambda net, a, b: exact.maximal(net, [a, b * x, b])),
    "network, set": lambda x: on(link(x), lambda net, a, b: exact.e_admissible(net, [a, b])),
    "network, updated": lambda x: on(link(x), lambda net, a, b: exact.maximal(net.given(b), [a, ~a, a * b])),
    "process, updated": lambda x: exact.Adaptive(coins(x)).given(second, rule="regular").is_desirable(first - Q(1, 4)),
    "liminf": lambda x: exact.geometric([coin.sequence("t"), coin.sequence("hh")], 3).liminf([x, "1/2"]),
    "process, gamble": lambda x: exact.LocallyImprecise(coins(Q(1, 4))).lower(same * x - both),
    "process, counts": lambda x: exact.IID(toss(x)).upper(abs(X.count("h") - 3 * x)),
    "process, set": lambda x: exact.LocallyImprecise(bounds(x)).upper(first, same),
    "process, hull": lambda x: exact.IIDEnvelope(coins(x)).lower(both),
    "process, decision": lambda x: exact.maximal(exact.Adaptive(coins(x)), [same, both * 2, first * x]),
    "adaptive, given": lambda x: exact.Adaptive(coins(x)).lower(first, second),
    "adaptive, regular": lambda x: exact.Adaptive(bounds(x)).upper(first * x - same, second, rule="regular"),
    "contamination": lambda x: exact.subjective_contamination(toss(Q(1, 3)), x).lower(same),
    "chain, gamble": lambda x: chain(Q(1, 5)).lower(X[1]["h"] * x - X[3]["h"], X[2]["t"]),
    "chain, row": lambda x: exact.markov_chain(ordered(x), lambda state: ordered(x)).lower(
        (three**2).event([("a", "a")])
    ),
    "chain, decision": lambda x: exact.e_admissible(chain(x, 2), [same, first]),
    "chain, limit": lambda x: chain(x).lower_limit(heads),
    "chain, limit of a gamble": lambda x: chain(Q(1, 5)).upper_limit([x, "1/2"]),
    "many": lambda x: many(x).given(X[3]["t"]).lower(X[2]["h"] - x * X[1]["t"]),
    "many, corrected": lambda x: many(x).corrected().is_desirable(X[2]["h"] - Q(1, 3)),
    "endless": lambda x: endless(x).lower(same),
    "endless, envelope": lambda x: endless(x).upper(X[1]["h"] & X[2]["h"] & X[3]["t"]),
    "endless, gamble": lambda x: exact.InfinitelyExchangeable(coin).lower(both - 2 * x * first),
    "extendable": lambda x: exact.Exchangeable(coin, 2, [P(same) == x]).is_extendable(4),
    "draws": lambda x: exact.ImpreciseDirichlet(coin, 1 + x, [1, 2]).lower(same),
    "draws, decision": lambda x: exact.maximal(exact.ImpreciseDirichlet(coin, 1, [1, 2]), [same, first * 2 * x]),
    "permutable": lambda x: exact.is_permutable(Model(pairs, [P(first) >= x, P(second) >= "1/2"])),
    "invariant": lambda x: exact.is_invariant(Model(coin, [P(heads) == x]), [{"h": "t", "t": "h"}], "prevision"),
    "product of points": lambda x: exact.independent_natural_extension(coins(x), toss(x)).lower(same),
    "bounds of points": lambda x: CredalSet(three, [[x, 1 - x, 0], [0, 0, 1]]).model().lower([1, 3, 2]),
    "product, desirable": lambda x: exact.independent_natural_extension(
        Model(coin, [desirable([x + 1, -1])]), coins(Q(1, 3))
    ).lower(same),
    "possibility": lambda x: exact.possibility(three, [1, x, "1/2"]).upper([0, 2, 1]),
    "pignistic": lambda x: exact.pignistic(exact.conjunctive(masses(x), masses(Q(1, 2))))["b"],
    "muhy": lambda x: exact.Exchangeable(coin, 3, [P(heads) >= "1/4"]).lower(exact.muhy(same * x - both, 3)),
    "product of a marginal": lambda x: exact.independent_natural_extension(joint(x).marginal(0), toss(Q(1, 3))).lower(
        [3, 0, 1, 2, 0, 4]
    ),
    "product of an update": lambda x: exact.marginal_extension(
        coins(Q(1, 4)), lambda _: ordered(x).credal_set().given(["a", "c"], rule="regular")
    ).upper([3, 0, 1, 2, 0, 4]),
    "product of a product": lambda x: exact.independent_natural_extension(
        exact.strong_product(coins(x), toss(Q(1, 3))), coins(Q(1, 4))
    ).lower([1, 0, 0, 2, 0, 1, 3, 0]),
    "irrational facets": lambda x: (
        CredalSet(three, [[x * x, 1 - x * x, 0], ["1/2", "1/2", 0], [0, 0, 1]]).model().lower([2, 0, 3])
    ),
    "finite set": lambda x: exact.e_admissible([toss(x), toss(Q(1, 5))], [[1, 0], [0, 1], [x, "3/5"]]),
    "count model": lambda x: (
        exact.Exchangeable(coin, 2, [P(same * x - both, given=first) <= 0, P(same) >= x / 2])
        .count_model()
        .upper([0, 1, 0])
    ),
    "given points": lambda x: CredalSet(three, corners(x).points).upper([1, 0, 0]),
    "facets of points": lambda x: corners(x).facets().size,
    "facets of a marginal": lambda x: joint(x).marginal(0).facets().contains([0, -1, 1]),
    "facets of bounds": lambda x: ordered(x).credal_set().facets().equals([[1, -1, 0], [0, 1, 0], [0, 0, 1]]),
    "equalities": lambda x: joint(x).marginal(0).equalities().equals([[0, 2, -2]]),
    "generators": lambda x: ordered(x).generators().size,
    "a generator": lambda x: ordered(Q(1, 3)).generators().contains([x, x, x - 1]),
    "vertices of points": lambda x: corners(x).vertices(),
    "vertices of bounds": lambda x: ordered(x).credal_set().vertices(),
    "vertices of an update": lambda x: ordered(x).credal_set().given(["a", "c"]).vertices(),
}


def plain(answer):
    if isinstance(answer, Bounds):
        assert answer.lower == answer.upper
        return answer.lower
    if isinstance(answer, tuple | list):
        return set(answer)
    return bool(answer) if isinstance(answer, Verdict) else answer


def require_agreement(call):
    """At and beside each breakpoint, and at the ends."""
    asked = call(e)
    breakpoints = [x for x in asked.solved().breakpoints if isinstance(x, Q)]
    for x in {Q(0), Q(2, 7), Q(1), *(x + Q(k, 100) for x in breakpoints for k in (-1, 0, 1))}:
        if 0 <= x <= 1:
            assert plain(asked.at(e=x)) == plain(call(x)), x
    return asked.solved()


@pytest.mark.parametrize("name", CALLS)
def test_the_formula_is_the_answer_with_numbers(name):
    wholly_accepted(require_agreement(CALLS[name]))


@pytest.mark.parametrize("name", ["network, given", "adaptive, given", "chain, limit", "endless", "vertices of points"])
def test_the_search_is_right_without_the_checkers_signs(name, monkeypatch):
    monkeypatch.setattr(StatedQuestions, "examined", lambda stated, finding: finding)
    require_agreement(CALLS[name])


def test_the_checker_needs_nothing_that_it_told_the_search(monkeypatch):
    """If the search is told to ignore every sign, its one piece has a wrong formula, and is rejected."""
    monkeypatch.setattr(
        StatedQuestions, "examined", lambda stated, finding: type(finding)(**vars(finding) | {"needed": ()})
    )
    answer = CALLS["process, hull"](e).solved()
    assert len(answer.pieces) == 1
    assert verify(answer.certificate).status == "refuted"


def test_the_claims_hold_with_whole_certificates():
    for path in sorted(Path(__file__).parent.glob("every_kind/*.claims")):
        for result in exact.check_file(path).results:
            assert result.status == "holds", (path.name, result.line, result.reason)
            assert verify(result.certificate).status == "holds", (path.name, result.line)


def test_a_model_of_many_variables_is_a_factor_on_its_joint_outcomes():
    model = exact.DecomposedModel([X.variable(2), X.variable(1)], [P(X[1]["h"] & X[2]["t"]) >= "1/2"])
    joint = exact.independent_natural_extension(model, toss(Q(1, 2)))
    assert joint.lower(lambda tosses: tosses[:2] == ("t", "h")) == "1/2"


def test_a_small_network_has_the_previsions_of_its_credal_set():
    network = diamond(Q(1, 3))
    gamble = [k * k % 7 for k in range(16)]
    assert network.credal_set().lower(gamble) == network.lower(gamble)
    assert link(Q(1, 2)).implies(link(Q(1, 3)))
    assert not link(Q(1, 2)).equals(link(Q(1, 3)))


@pytest.mark.parametrize("rule", ["natural", "regular"])
@pytest.mark.parametrize("x", [Q(0), Q(1, 2)])
def test_an_updated_network_agrees_with_its_updated_credal_set(x, rule):
    network = link(x)
    a, b = (states["h"] for states in network.variables.values())
    updated, listed = network.given(a, rule=rule), network.credal_set().given(first, rule=rule)
    for gamble, table in [
        (b - Q(1, 5), second - Q(1, 5)),
        (b - ~a, second - ~first),
        (1 * ~a, 1 * ~first),
        (-b, -second),
    ]:
        assert updated.lower(gamble) == listed.lower(table) == updated.credal_set().lower(table)
        assert bool(wholly_accepted(updated.is_desirable(gamble))) == bool(listed.is_desirable(table))
    assert wholly_accepted(exact.maximal(updated, [b, ~b, a * b * 2])) == exact.maximal(
        listed, [second, ~second, both * 2]
    )


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: exact.upper_entropy(coins(e)), "logarithms"),
        (lambda: list(coins(e).vertices()), "depend on a parameter"),
        (lambda: (heads * e).compare(">", 0), "its outcomes would vary"),
        (lambda: exact.Exchangeable(coin, 3).observe(counts={"h": e}), "fixes the shape"),
        (lambda: exact.Exchangeable(coin, 3, [P(heads) >= e]).observe(["h"]).count_model(), "generators on the counts"),
        (
            lambda: exact.e_admissible(
                exact.markov_chain(joint(e).marginal(0), lambda _: corners(e), 2), [Variables(three, 2)[2]["a"]]
            ).solved(),
            "or its model",
        ),
        (
            lambda: exact.IIDEnvelope(CredalSet(coin, [toss(e), toss(1 - e)])).lower(same).solved(),
            "inside the credal set",
        ),
        (lambda: on(link(3 * e), lambda net, a, b: net.lower(b).solved()), "no measure satisfies .* at e = 1"),
        (lambda: exact.irrelevant(first, [desirable(second * e)]), "must not vanish .* at e = 0"),
        (lambda: exact.possibility(coin, [e, "1/2"]), "possibility 1, at e = 0"),
        (lambda: exact.write_network("never.uai", link(e)), "parameter"),
    ],
)
def test_what_has_no_formula_says_why(attempt, message):
    with pytest.raises(ExactError, match=message):
        attempt()

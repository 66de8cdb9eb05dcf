"""Weak desirability at a lower prevision of 0, in each kind of lower envelope, and after an observation."""

import random
from fractions import Fraction as Q

import networkx as nx
import pytest

import exact
from exact import CredalSet, ImpreciseDirichlet, Space, Variables, maximal
from tests.certificates import wholly_accepted

COIN = Space("ht")
X = Variables(COIN)
FIRST, SECOND = X[1]["h"], X[2]["h"]


def toss(chance):
    return COIN.measure([chance, 1 - chance])


def link(first, after_heads, after_tails):
    graph = nx.DiGraph(["AB"])
    graph.add_node("A", states=COIN, local=list(map(toss, first)))
    graph.add_node("B", states=COIN, local={"h": list(map(toss, after_heads)), "t": list(map(toss, after_tails))})
    network = exact.credal_network(graph)
    return network, network.variables["A"]["h"], network.variables["B"]["h"]


def by_listing(laws, payoffs, possible):
    """From the definition: no law that expects 0 leaves out a possible outcome, unless the gamble never loses."""
    attaining = [law for law in laws if sum(p * x for p, x in zip(law, payoffs)) == 0]
    never_loses = all(x >= 0 for x, inside in zip(payoffs, possible) if inside)
    return never_loses or all(p > 0 for law in attaining for p, inside in zip(law, possible) if inside)


@pytest.mark.parametrize("seed", range(8))
def test_against_a_list_of_the_laws(seed):
    rng = random.Random(seed)

    def chances():
        return rng.sample([Q(0), Q(1, 4), Q(1, 3), Q(1, 2), Q(3, 4)], 2)

    network, a, b = link(chances(), chances(), chances())
    coins, weights = list(map(toss, chances())), [rng.randint(-3, 3) for _ in range(3)]
    cases = [(network, a, b, a.union(~a))]
    # A third step stands for all later ones.
    models = exact.IID(coins[0]), exact.IIDEnvelope(coins), exact.LocallyImprecise(coins), exact.Adaptive(coins)
    cases += [(model, FIRST, SECOND, X[3]["h"].union(X[3]["t"])) for model in models]
    for prior, first, second, sure in cases:
        seen = ~first.union(~second) if seed % 2 else (~first).union(second)
        gamble = weights[0] * first + weights[1] * second + weights[2] * (first & second)
        for model, possible in ((prior, sure), (prior.given(seen, rule="regular"), seen & sure)):
            marginal = gamble - model.lower(gamble)
            laws, (payoffs, inside) = model._tabulated([marginal, possible])
            verdict = wholly_accepted(model.is_weakly_desirable(marginal))
            assert bool(verdict) == by_listing(laws.vertices(), payoffs, inside)
            if not verdict:
                assert model.is_desirable(verdict.addend)
                assert not model.is_desirable(marginal + verdict.addend)


def test_a_measure_that_can_be_chosen_later_matters_only_if_the_steps_are_free():
    coins, gamble = [toss(Q(1, 2)), toss(Q(1))], [1, -1]  # only the fair coin expects 0
    assert wholly_accepted(exact.IIDEnvelope(coins).is_weakly_desirable(gamble))
    assert wholly_accepted(exact.IIDEnvelope(CredalSet(COIN, coins)).is_weakly_desirable(gamble))
    assert not wholly_accepted(exact.LocallyImprecise(coins).is_weakly_desirable(gamble))
    assert not wholly_accepted(exact.Adaptive(coins).is_weakly_desirable(gamble))


def test_with_a_parameter():
    e = exact.Parameters({"e": "[0, 1/2]"})["e"]
    network, a, _ = link([Q(1, 2)], [e], [Q(1, 3)])
    process = exact.Adaptive([toss(Q(1, 2)), toss(1 - e)])
    bounded = exact.LocallyImprecise(CredalSet(COIN, [exact.P([1, 0]).between("1/2", 1 - e)]))
    for model, heads in ((network, a), (process, FIRST), (bounded, FIRST)):
        assert wholly_accepted((model.is_weakly_desirable(2 * heads - 1) == (e > 0)).for_all())
    assert wholly_accepted(exact.IID(toss(e)).is_weakly_desirable(FIRST - e).for_all())


def test_several_dirichlet_draws():
    # After one head, the chance of heads is from 1/2 to 1. The least gives tails the strength, and the greatest none.
    model = ImpreciseDirichlet(COIN, 1, [1, 0])
    assert wholly_accepted(model.is_weakly_desirable(SECOND - Q(1, 2)))
    both = ImpreciseDirichlet(Space("abc"), 1, [1, 1, 0])
    assert not wholly_accepted(both.is_weakly_desirable(Variables(both.space)[2]["a"] - Q(1, 3)))


def test_a_dirichlet_model_given_a_later_draw_is_one_with_that_count():
    model = ImpreciseDirichlet(COIN, 1, [1, 1]).given(SECOND)
    assert [wholly_accepted(model.lower(FIRST)), model.upper([1, 0])] == [Q(2, 4), Q(3, 4)]
    assert model.given(X[3]["t"]).lower(FIRST) == model.lower(FIRST, X[3]["t"]) == Q(2, 5)
    assert not wholly_accepted(model.is_desirable(~SECOND))
    assert wholly_accepted(model.is_weakly_desirable(-1 * ~SECOND))
    assert wholly_accepted(model.is_weakly_desirable(FIRST - Q(1, 2)))
    options = {"heads": [1, 0], "less": ["2/5", "2/5"], "alike": FIRST + 5 * ~SECOND}
    assert wholly_accepted(maximal(model, options)) == ["heads", "alike"]


def test_options_on_one_draw_and_on_several():
    model = ImpreciseDirichlet(COIN, 1, [1, 1])  # heads has a chance from 1/3 to 2/3 at each draw
    assert wholly_accepted(maximal(model, [[1, 0], 2 * SECOND])) == [1]
    assert wholly_accepted(exact.gamma_maximin(model, [[1, 0], 2 * SECOND])) == [1]

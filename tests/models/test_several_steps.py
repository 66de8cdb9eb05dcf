"""Questions about several steps that previsions alone do not answer, against a list of all laws."""

import random
from fractions import Fraction as Q
from itertools import combinations, product
from math import prod

import pytest

import exact
from exact import CredalSet, LimitError, Model, P, Space, Variables, e_admissible, lower_variance, upper_variance
from exact.models.credal.beliefs import tabulated
from tests.certificates import wholly_accepted

COIN = Space("ht")
X = Variables(COIN)
PATHS = list(product("ht", repeat=3))
PASTS = [past for length in range(3) for past in product("ht", repeat=length)]


def toss(chance):
    return COIN.measure([chance, 1 - chance])


def law(chance_after):
    """The mass of each path of three tosses, given the chance of heads after each past."""
    chances = ([(chance_after(path[:i]), x) for i, x in enumerate(path)] for path in PATHS)
    return [prod(chance if x == "h" else 1 - chance for chance, x in steps) for steps in chances]


def models_with_their_laws(chances):
    coins = list(map(toss, chances))
    policies = [law(dict(zip(PASTS, picks)).get) for picks in product(chances, repeat=len(PASTS))]
    in_advance = [law(lambda past, picks=picks: picks[len(past)]) for picks in product(chances, repeat=3)]
    return [
        (exact.LocallyPrecise(coins * 2), [law(lambda past: chances[len(past) % 2])]),
        (exact.IIDEnvelope(coins), [law(lambda past, chance=chance: chance) for chance in chances]),
        (exact.LocallyImprecise(coins), in_advance),
        (exact.Adaptive(coins), policies),
        (exact.markov_chain(CredalSet(COIN, coins), {"h": coins, "t": coins}), policies),
    ]


def variances(laws, payoffs):
    """The least is that of one law, and the greatest that of a mixture of two."""
    moments = {tuple(sum(p * x**power for p, x in zip(masses, payoffs)) for power in (1, 2)) for masses in laws}
    found = [second - mean**2 for mean, second in moments]
    least = min(found)
    for (mean, second), (other_mean, other_second) in combinations(moments, 2):
        if run := other_mean - mean:
            best = (other_second - second) / (2 * run)
            if min(mean, other_mean) < best < max(mean, other_mean):
                found.append(second + 2 * best * (best - mean) - best**2)
    return [least, max(found)]


@pytest.mark.parametrize("seed", range(2))
def test_variances_and_e_admissibility(seed):
    rng = random.Random(seed)
    chances = [Q(k, 7) for k in rng.sample(range(1, 7), 2)]
    options = [(COIN**3).gamble([rng.randrange(5) for _ in PATHS]) for _ in range(4)]
    first, inside = X[2]["h"], [path[1] == "h" for path in PATHS]
    for model, laws in models_with_their_laws(chances):
        found = [wholly_accepted(ask(model, options[0])) for ask in (lower_variance, upper_variance)]
        assert found == variances(laws, options[0])
        called_off = [[p * met for p, met in zip(masses, inside)] for masses in laws]
        updated = [[p / sum(masses) for p in masses] for masses in called_off]
        found = [lower_variance(model, options[0], first), upper_variance(model.given(first), options[0])]
        assert list(map(wholly_accepted, found)) == variances(updated, options[0])
        assert wholly_accepted(e_admissible(model, options)) == e_admissible(CredalSet(COIN**3, laws), options)


def test_a_variance_with_a_parameter():
    e = exact.Parameters({"e": "[0, 1/2]"})["e"]
    heads = Variables(COIN, 2).count("h")
    assert wholly_accepted((lower_variance(exact.IID(toss(e)), heads) == 2 * e * (1 - e)).for_all())
    # The first toss has a chance from e to 1/2, whatever follows.
    assert wholly_accepted(
        (lower_variance(exact.Adaptive([toss(e), toss(Q(1, 2))]), X[1]["h"] + 0 * heads) == e * (1 - e)).for_all()
    )


def test_the_credal_set_of_an_updated_data_model_is_that_of_the_first_step():
    # Given some heads in two tosses, the first is heads with probability p / (2p - p^2) = 1 / (2 - p).
    model = exact.IIDEnvelope([toss(Q(1, 3)), toss(Q(2, 3))]).given(X[1]["h"].union(X[2]["h"]))
    assert set(wholly_accepted(model.credal_set().vertices())) == {toss(Q(3, 5)), toss(Q(3, 4))}


@pytest.mark.parametrize("seed", range(3))
def test_previsions_alone_give_the_same(seed, monkeypatch):
    monkeypatch.setattr("exact.models.credal.options.tabulated", lambda model, gambles: None)
    monkeypatch.setattr("exact.models.credal.variance.tabulated", lambda model, gambles: None)
    rng = random.Random(seed)
    chances = [Q(k, 7) for k in rng.sample(range(7), 2)]
    options = [(COIN**3).gamble([rng.randrange(5) for _ in PATHS]) for _ in range(3)]
    options += [(options[0] + options[1]) / 2 - Q(seed, 20), options[2]]  # ties, and what only a mixture beats
    for model, laws in models_with_their_laws(chances):
        found = [wholly_accepted(ask(model, options[0])) for ask in (lower_variance, upper_variance)]
        assert found == variances(laws, options[0])
        choice = wholly_accepted(e_admissible(model, options))
        with monkeypatch.context() as plain:
            plain.setattr("exact.models.credal.options.tabulated", tabulated)
            assert choice == e_admissible(CredalSet(COIN**3, laws), options)


def test_thirty_tosses():
    # The coins give the variances 20/3 and 15/2, and the means 10 and 15. A share s of the second coin in a mixture
    # gives 20/3 + 5s/6 + 25s(1 - s), which is greatest at s = 31/60.
    coins, heads = [toss(Q(1, 3)), toss(Q(1, 2))], Variables(COIN, 30).count("h")
    for model in (exact.IIDEnvelope(coins), exact.LocallyImprecise(coins)):
        assert wholly_accepted(lower_variance(model, heads)) == Q(20, 3)
        assert wholly_accepted(upper_variance(model, heads)) == Q(20, 3) + 25 * Q(31, 60) ** 2
        choice = e_admissible(model, {"heads": heads, "tails": 25 - heads, "cash": 0 * heads + 12})
        assert wholly_accepted(choice) == ["heads", "tails"]
        assert set(choice.rejected["cash"].by) == {"heads", "tails"}


def test_the_square_of_a_count_in_a_long_chain():
    fair = toss(Q(1, 2))
    chain = exact.markov_chain(fair, {"h": fair, "t": fair}, 30)
    assert wholly_accepted(lower_variance(chain, chain.variables.count("h"))) == Q(30, 4)


def test_curved_sets():
    # Two tosses of one coin differ with a chance from 4/9 to 1/2, and two Dirichlet draws with one from 1/3 to 3/8.
    differ = X[1]["h"] ^ X[2]["h"]
    hull = exact.IIDEnvelope(CredalSet(COIN, [toss(Q(1, 3)), toss(Q(2, 3))]))
    draws = exact.ImpreciseDirichlet(COIN, 1, [1, 1])
    for model, least, most in ((hull, Q(4, 9), Q(1, 2)), (draws, Q(1, 3), Q(3, 8))):
        assert wholly_accepted(lower_variance(model, differ)) == least * (1 - least)
        assert wholly_accepted(upper_variance(model, differ)) == most * (1 - most)
        for step, chosen in ((Q(-1, 1000), [0, 1]), (Q(1, 1000), [1])):
            assert wholly_accepted(e_admissible(model, [differ, 0 * differ + most + step])) == chosen


def test_an_irrational_variance_is_enclosed():
    # The event has the probability p - p^3, which is greatest at 2/sqrt(27). Its variance is then that less 4/27.
    event = X[1]["h"] & ~(X[2]["h"] & X[3]["h"])
    low, high = wholly_accepted(upper_variance(exact.IIDEnvelope(Model(COIN)), event))
    assert (low + Q(4, 27)) ** 2 < Q(4, 27) < (high + Q(4, 27)) ** 2
    assert high - low <= Q(1, 10**9)


def test_claims_about_an_enclosed_variance():
    # It is the one above, 0.23675...
    head = "outcomes h, t\ndata M = iid_envelope(credal_set({[0, 1], [1, 0]}))\n"
    variance = "M.upper_variance(X[1] = h and not (X[2] = h and X[3] = h))"
    claims = exact.check_text(head + "".join(f"claim {variance} > {x}\n" for x in ("0.2367", "0.2368"))).claims
    assert [claim.status for claim in claims] == ["holds", "refuted"]
    assert all(exact.verify(claim.certificate).status == "holds" for claim in claims)


def test_with_a_parameter_the_paths_must_be_few_and_the_set_a_polytope():
    e = exact.Parameters({"e": "[0, 1/2]"})["e"]
    coins = [toss(e), toss(Q(2, 3))]
    with pytest.raises(LimitError, match="needs a list of the paths"):
        upper_variance(exact.Adaptive(coins), X[50]["h"]).solved()
    with pytest.raises(exact.NotApplicableError, match="curved"):
        upper_variance(exact.IIDEnvelope(CredalSet(COIN, coins)), X[2]["h"]).solved()


def test_a_corrected_chain_is_a_chain_with_the_bounds_of_the_corrected_paths():
    loose = Model(COIN, [P([1, 0]) >= "1/4", P([0, 1]) <= "1/2"])
    rows = {"h": loose, "t": {"h": ("1/10", "1/5"), "t": (0, "17/20")}}
    chain = exact.markov_chain(loose, rows, 3)
    corrected = chain.corrected()
    assert not chain.is_coherent()
    assert wholly_accepted(corrected.is_coherent())
    assert [x.bound for x in corrected.assessments] == [x.bound for x in chain.enumerated().corrected().assessments]
    # Heads has at least the chance 1/2 at first and after heads, and at least 3/20 after tails.
    assert corrected.lower(chain.variables[2]["h"]) == Q(1, 4) + Q(3, 40)
    assert exact.markov_chain(loose, rows).corrected().lower(X[41]["h"], X[40]["t"]) == Q(3, 20)

from fractions import Fraction as Q
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exact import (
    CredalSet,
    InputError,
    LimitError,
    Model,
    P,
    SetFunction,
    Space,
    belief_function,
    contaminated,
    desirable,
    independent_natural_extension,
    irrelevant,
    marginal_extension,
    markov_chain,
    p_box,
    probability_intervals,
    strong_product,
    verify,
)
from tests.certificates import accepted
from tests.models.credal.oracles import SPACE, cut_out, dot, events, gambles, measures, vertices_of

COIN = Space("ht")
ends = st.lists(st.sampled_from([0, Q(1, 4), Q(1, 3), Q(2, 3), 1]), min_size=2, max_size=2).map(sorted)


def coin(heads):
    return Model(COIN, [P([1, 0]).between(*heads)])


def least(heads, f):
    return min(p * f[0] + (1 - p) * f[1] for p in heads)


@given(ends, ends, gambles)
def test_the_products_of_two_coins(first, second, f):
    strong = min(least(first, [least([q], f[:2]), least([q], f[2:])]) for q in second)
    value = accepted(strong_product(coin(first), coin(second)).lower(f))
    assert value == strong and not verify(value.certificate).uncovered
    rows = []
    for (low, high), pairs in ((first, [(0, 2), (1, 3)]), (second, [(0, 1), (2, 3)])):
        for (h, t), (sign, end) in product(pairs, [(1, low), (-1, high)]):
            rows.append([sign * ((x == h) - end * (x in (h, t))) for x in range(4)])
    independent = accepted(independent_natural_extension(coin(first), coin(second)).lower(f))
    assert independent == min(dot(p, f) for p in vertices_of(rows)) <= strong


@given(ends, ends, ends, st.lists(st.integers(-3, 3), min_size=8, max_size=8))
def test_a_chain_is_iterated_lower_expectation(start, after_h, after_t, f):
    def back(values):
        return [least([after_h, after_t][k % 2], values[2 * k : 2 * k + 2]) for k in range(len(values) // 2)]

    steps = {"h": coin(after_h), "t": coin(after_t).credal_set()}
    assert accepted(markov_chain(coin(start), steps, 3).lower(f)) == least(start, back(back(f)))
    assert accepted(marginal_extension(coin(start), steps.get).lower(f[:4])) == least(start, back(f[:4]))


def test_irrelevance_holds_also_given_a_value_of_probability_zero():
    first, second = ((COIN**2).event(lambda x, i=i: x[i] == "h") for i in range(2))
    model = Model(COIN**2, [P(first) == 1, irrelevant(first, [desirable(second - Q(1, 3))])])
    assert accepted(model.lower(second, given=~first)) == Q(1, 3)
    assert accepted(model.is_desirable(second - Q(1, 3)))
    assert not Model(COIN**2, irrelevant(first, [desirable([0] * 4)])).avoids_nonpositivity()


def test_a_strong_product_shows_that_it_has_all_vertices_of_its_factors():
    square = cut_out([[1, 1, -1, -1], [-1, -1, 1, 1]])
    value = accepted(strong_product(square, COIN.measure(["1/3", "2/3"])).upper(lambda x: x == ("a", "t")))
    assert value == Q(1, 3)
    assert not verify(value.certificate).uncovered


@given(measures, st.sampled_from([0, Q(1, 5), 1]), gambles)
def test_contamination_mixes_in_the_worst_outcome(p, epsilon, f):
    assert accepted(contaminated(SPACE.measure(p), epsilon).lower(f)) == (1 - epsilon) * dot(p, f) + epsilon * min(f)


@given(st.dictionaries(events.map(tuple), st.integers(1, 5), min_size=1), gambles)
def test_a_belief_function_takes_the_worst_of_each_focal_set(weights, f):
    masses = {focal: Q(weight, sum(weights.values())) for focal, weight in weights.items()}
    expected = sum(mass * min(f["abcd".index(x)] for x in focal) for focal, mass in masses.items())
    model = belief_function(SPACE, masses)
    assert accepted(model.lower(f)) == expected == SetFunction(SPACE, masses, default=0).moebius_inverse().choquet(f)
    assert model.is_coherent()


def test_a_p_box_bounds_an_interval_by_its_ends():
    model = p_box(SPACE, [0, "1/4", "3/4", 1], ["1/5", "1/2", 1, 1])
    assert accepted(model.lower([0, 1, 1, 0])) == Q(3, 4) - Q(1, 5)


@pytest.mark.parametrize(
    ("action", "error", "message"),
    [
        (lambda: contaminated(COIN.measure([1, 0]), 2), InputError, "between 0 and 1"),
        (lambda: probability_intervals(COIN, [20, 30], [70, 80]), InputError, "lower bound at h is 20"),
        (lambda: p_box(COIN, ["1/2", "1/2"], [1, 1]), InputError, "must end at 1"),
        (lambda: belief_function(COIN, {"h": "1/2"}), InputError, "sum to 1/2"),
        (lambda: belief_function(COIN, {(): "1/2", "h": "1/2"}), InputError, "cannot be 1/2"),
        (lambda: belief_function(Space(range(21)), {(0, x): "1/20" for x in range(1, 21)}), LimitError, "unions"),
        (lambda: strong_product(coin([0, 1])), InputError, "two or more"),
        (lambda: strong_product(*[CredalSet(COIN, [[1, 0], [0, 1]])] * 40), LimitError, "too large"),
        (lambda: independent_natural_extension(*[coin([0, 1])] * 40), LimitError, "too large"),
        (lambda: markov_chain(coin([0, 1]), lambda x: coin([0, 1]), 10**9).generators(), LimitError, "too large"),
        (lambda: marginal_extension(coin([0, 1]), {"h": coin([0, 1])}), InputError, "no model given t"),
        (lambda: marginal_extension(coin([0, 1]).given(["h"]), {}), InputError, "credal_set"),
    ],
)
def test_bad_input_is_named(action, error, message):
    with pytest.raises(error, match=message):
        action()

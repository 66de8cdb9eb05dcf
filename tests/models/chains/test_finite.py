"""The recursion gives the answers of the linear programs on the listed paths, which share no code with it."""

import pickle
from fractions import Fraction as Q
from itertools import product
from math import prod
from random import Random

import pytest

from exact import (
    Adaptive,
    InconsistentError,
    InputError,
    Model,
    P,
    Space,
    desirable,
    eventually,
    markov_chain,
    maximal,
    probability_intervals,
    rectangle,
)
from exact.errors import UndecidedError
from exact.models.processes import recursion
from tests.certificates import wholly_accepted
from tests.models.chains import random_chains

AB = Space("ab")
START = AB.measure([1, 0])
ROWS = {"a": [["1/2", "1/2"], ["3/4", "1/4"]], "b": [["1/4", "3/4"], ["1/3", "2/3"]]}


def listed(chain, gamble):
    return chain.space.gamble(lambda path: gamble(path))


def compare_routes(seed):
    random = Random(seed)
    size, length = random.choice([(2, 3), (2, 4), (3, 2), (3, 3)])
    chain = random_chains.chain(random, size, length)
    if random.random() < 0.2:
        chain = chain.given(random_chains.event(random, chain.variables, length))
    enumerated = chain.enumerated()
    for _ in range(4):
        gamble, given = (make(random, chain.variables, length) for make in (random_chains.gamble, random_chains.event))
        side, rule = random.choice(["lower", "upper"]), random.choice(["natural", "regular"])
        table, condition = listed(chain, gamble), listed(chain, given).as_event()
        value = getattr(chain, side)(gamble)
        assert wholly_accepted(value) == getattr(enumerated, side)(table)
        try:
            expected = getattr(enumerated, side)(table, condition, rule=rule)
        except InputError:
            with pytest.raises(InputError, match="the condition is empty"):
                getattr(chain, side)(gamble, given, rule=rule)
            continue
        found = getattr(chain, side)(gamble, given, rule=rule)
        assert wholly_accepted(found) == expected and found.certificate.problem["kind"] == "chains.value"
        for bet in (given * (gamble - found), gamble - value):
            assert wholly_accepted(chain.is_desirable(bet)) == enumerated.is_desirable(listed(chain, bet))


@pytest.mark.parametrize("seed", range(20))
def test_both_routes_agree(seed):
    compare_routes(seed)


@pytest.mark.parametrize("seed", range(10))
def test_the_policy_attains_the_value(seed):
    random = Random(seed)
    chain = random_chains.chain(random, 3, 3)
    gamble = random_chains.gamble(random, chain.variables, 3)
    value, paths = chain.upper(gamble), product(chain.states, repeat=gamble.length)
    assert value == sum(gamble(x) * prod(value.choice(x[:t])[x[t]] for t in range(len(x))) for x in paths)


@pytest.mark.parametrize("seed", range(3))
def test_many_rows_at_once_give_what_each_gives_alone(seed, monkeypatch):
    def answers():
        random = Random(seed)
        chain = random_chains.chain(random, 20)
        first, second = (chain.variables.at([random.randint(-5, 5) for _ in range(20)], step) for step in (2, 4))
        return [chain.lower(first + second), chain.upper(first * second), chain.lower(first, second.compare(">", 0))]

    together = list(map(wholly_accepted, answers()))
    monkeypatch.setattr(recursion, "_MANY_ROWS", 100)
    assert together == answers()


def test_long_chains():
    """Each step is least with the first vertex, so the chance of a obeys p -> 1/4 + p/4."""
    chain = markov_chain(START, ROWS)
    X = chain.variables
    assert wholly_accepted(chain.lower(X[1000]["a"])) == Q(1, 3) + Q(2, 3) * Q(1, 4) ** 999
    assert wholly_accepted(chain.lower(X[60]["a"], X[58]["b"])) == Q(5, 16)
    assert wholly_accepted(chain.upper(rectangle([AB.event(["a"])] * 100))) == Q(3, 4) ** 99
    visits = sum(Q(1, 3) + Q(2, 3) * Q(1, 4) ** step for step in range(100))
    assert wholly_accepted(chain.lower(sum(X[step]["a"] for step in range(1, 101)))) == visits
    assert wholly_accepted(chain.lower(X.count("a", stop=100))) == visits


def test_a_count_among_many_states():
    """Each step is in the first two states with a chance from 1/3 to 1/2, whatever came before."""
    states = Space(range(6))
    row = {0: ("1/6", "1/4"), 1: ("1/6", "1/4")} | dict.fromkeys(range(2, 6), (0, 1))
    chain = markov_chain(states.measure([0, 0, 1, 0, 0, 0]), lambda _: row)
    count = chain.variables.count(0, 1, stop=201)
    assert wholly_accepted(chain.upper(2 * count - 1)) == 199
    assert wholly_accepted(chain.lower(count.compare(">=", 199))) == Q(1 + 200 * 2, 3**200)


def test_a_chain_with_one_row_is_the_adaptive_model():
    coins = [AB.measure(["1/3", "2/3"]), AB.measure(["2/3", "1/3"])]
    chain = markov_chain(probability_intervals(AB, ["1/3"] * 2, ["2/3"] * 2), lambda _: coins)
    event = chain.variables.count("a", stop=4).compare("==", 2)
    assert chain.upper(event) == Adaptive(coins).upper(event) == Q(16, 27)


def test_a_row_may_say_more_than_its_credal_set():
    """Both rows have the same measures. Only the first says that b is at least as likely as c if a is not."""
    states = Space("abc")
    b, c = states.event(["b"]), states.event(["c"])
    for row, expected in [([desirable(b - c)], Q(1, 2)), ([P(b) >= P(c)], 0)]:
        chain = markov_chain(states.measure([1, 0, 0]), lambda _, row=row: Model(states, row), 2)
        assert wholly_accepted(chain.lower(chain.variables[2]["b"], ~chain.variables[2]["a"])) == expected
    endless = markov_chain(states.measure([1, 0, 0]), lambda _: Model(states, [desirable(b - c)]))
    assert endless.upper(endless.variables[50]["c"]) == Q(1, 2)
    with pytest.raises(UndecidedError, match="probability zero"):
        endless.lower(endless.variables[2]["b"], ~endless.variables[2]["a"])


def test_a_short_chain_is_still_a_plain_model():
    chain = markov_chain(START, ROWS, 3)
    assert isinstance(chain, Model) and chain.space == AB**3 and chain.is_coherent()
    assert chain.equals(chain.enumerated()) and chain == pickle.loads(pickle.dumps(chain))
    value = chain.lower([1, 0] * 4, given=[("a", "a", "a"), ("a", "a", "b")])
    assert value == Q(1, 2) and value.measure.space == chain.space
    assert chain.lower(lambda path: path[2] == "a") == chain.credal_set().lower([1, 0] * 4) == Q(3, 8)
    assert chain.lower(eventually(["b"])) == 1 - Q(3, 4) ** 2


def test_states_that_are_pairs():
    pairs = AB * AB
    chain = markov_chain(
        pairs.measure([1, 0, 0, 0]),
        lambda pair: {pair[::-1]: "1/2", ("b", "b"): "1/2"} if pair != ("b", "b") else {pair: 1},
        2,
    )
    assert chain.lower(lambda path: path[3] == "b") == chain.enumerated().lower(lambda path: path[3] == "b") == Q(1, 2)


def test_decisions_on_a_long_chain():
    chain = markov_chain(START, ROWS)
    options = {"a": chain.variables[500]["a"], "b": chain.variables[500]["b"], "little": chain.variables[1]["a"] / 4}
    assert list(wholly_accepted(maximal(chain, options))) == ["a", "b"]
    assert wholly_accepted(chain.avoids_sure_loss())


@pytest.mark.parametrize(
    ("row", "error", "message"),
    [
        ({"a": "1/2", "b": "1/3"}, InputError, "in the row of b, the masses sum to 5/6"),
        ({"a": 2, "b": -1}, InputError, "in the row of b, the mass of b is -1"),
        ({"a": ("2/3", 1), "b": ("2/3", 1)}, InputError, "the lower bounds sum to 4/3"),
        ({"a": (0, "1/2"), "b": (0, 0)}, InputError, "the upper bounds sum to 1/2"),
        ({"a": (0, "1/2")}, InputError, "the other state could have the rest of the mass, or none"),
        ({"a": (1, 0), "b": (0, 1)}, InputError, r"the mass of a is in \[1, 0\]"),
        ({"a": (0, 1, 1)}, InputError, "as a pair"),
        ({"c": 1}, InputError, "in the row of b, 'c' is not an outcome"),
        ({"a": 0.5, "b": 0.5}, InputError, "float"),
        (Space("xy").measure([1, 0]), InputError, "is needed here"),
        ("a", InputError, "a row is a model"),
        (probability_intervals(AB, ["2/3"] * 2, [1, 1]), InconsistentError, None),
    ],
)
def test_bad_rows(row, error, message):
    with pytest.raises(error, match=message):
        markov_chain(START, {"a": {"a": 1}, "b": row})


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: markov_chain(START, ROWS, 3).lower(markov_chain(START, ROWS).variables[4]["a"]), r"no X\[4\]"),
        (lambda: markov_chain(START, ROWS).lower(markov_chain(START, ROWS, name="Y").variables[1]["a"]), "not about"),
        (lambda: markov_chain(START, ROWS).lower(lambda path: 1), "say which steps"),
        (lambda: markov_chain(START, ROWS).generators(), "have no end"),
        (lambda: markov_chain(START, ROWS, 10**9).generators(), "too large"),
        (lambda: markov_chain(START, {"a": {"a": 1}}), "no model given b"),
    ],
)
def test_refusals(ask, message):
    with pytest.raises(InputError, match=message):
        ask()

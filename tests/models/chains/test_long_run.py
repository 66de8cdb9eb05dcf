"""Hitting probabilities and times against all stationary policies, and limits against the recursion itself."""

import pickle
from fractions import Fraction as Q
from itertools import product
from math import inf
from random import Random

import pytest
import sympy

from exact import (
    Bounds,
    CredalSet,
    InputError,
    NotApplicableError,
    Parameters,
    Space,
    Value,
    contaminated,
    eventually,
    hitting_time,
    markov_chain,
    minimum,
)
from exact.errors import UndecidedError
from tests.certificates import wholly_accepted
from tests.models.chains import random_chains

AB = Space("ab")
START = AB.measure([1, 0])
ROWS = {"a": [["1/2", "1/2"], ["3/4", "1/4"]], "b": [["1/4", "3/4"], ["1/3", "2/3"]]}


def in_precise_chain(matrix, goal):
    """The probability of reaching the goal and the expected time, from each state."""
    size, reaching = len(matrix), set(goal)
    for _ in matrix:
        reaching |= {x for x in range(size) if any(matrix[x][y] for y in reaching)}

    def solved(unknown, right):
        equations = sympy.Matrix(size, size, lambda x, y: int(x == y) - (matrix[x][y] if x in unknown else 0))
        return [Q(entry.p, entry.q) for entry in equations.LUsolve(sympy.Matrix(right))]

    chances = solved(reaching - goal, [int(x in goal) for x in range(size)])
    sure = {x for x in range(size) if chances[x] == 1}
    times = solved(sure - goal, [int(x in sure - goal) for x in range(size)])
    return chances, [time if x in sure else inf for x, time in enumerate(times)]


def compare_with_policies(seed):
    random = Random(seed)
    chain = random_chains.chain(random, 3)
    rows = chain._description.models()
    vertices = [[row] if not hasattr(row, "credal_set") else row.credal_set().vertices() for row in rows]
    goal = random.choice([{0}, {1}, {0, 2}])
    policies = product(*(points[:1] if x in goal else points for x, points in enumerate(vertices)))
    solutions = [in_precise_chain([list(map(Q, point)) for point in policy], goal) for policy in policies]
    states = [chain.states.outcome(x) for x in goal]
    for (place, word), (side, best) in product(enumerate([eventually, hitting_time]), [("lower", min), ("upper", max)]):
        expected = [best(solution[place][x] for solution in solutions) for x in range(3)]
        found = wholly_accepted(getattr(chain, side)(word(states)))
        assert list(found.from_states.values()) == expected
        for state, value in zip(chain.states, expected):
            assert wholly_accepted(getattr(chain, side)(word(states), chain.variables[1][state])) == value
        given = random_chains.event(random, chain.variables, 3)
        wholly_accepted(getattr(chain, side)(word(states), given, rule=random.choice(["natural", "regular"])))


@pytest.mark.parametrize("seed", range(10))
def test_hitting_against_all_policies(seed):
    compare_with_policies(seed)


def test_a_start_that_may_avoid_an_infinite_time():
    states = Space(["near", "far", "lost", "goal"])
    rows = {"near": {"goal": 1}, "far": {"far": "99/100", "goal": "1/100"}, "lost": {"lost": 1}, "goal": {"goal": 1}}
    chain = markov_chain(CredalSet(states, [[0, 1, 0, 0], ["99/100", 0, "1/100", 0]]), rows)
    time = hitting_time(["goal"])
    assert wholly_accepted(chain.lower(time)) == 100
    assert pickle.loads(pickle.dumps(wholly_accepted(chain.upper(time)))) == inf
    assert wholly_accepted(chain.lower(time, chain.variables[3]["far"], rule="regular")) == 102


def test_gamblers_ruin():
    """With odds r against each step, the chance of reaching n from k is (1 - r^k)/(1 - r^n)."""
    purse = Space(range(301))
    rows = {k: {k - 1: ("1/3", "1/2"), k + 1: ("1/2", "2/3")} for k in range(1, 300)} | {0: {0: 1}, 300: {300: 1}}
    chain = markov_chain(purse.measure(lambda k: int(k == 10)), rows)
    assert wholly_accepted(chain.lower(eventually([300]))) == Q(10, 300)
    assert wholly_accepted(chain.upper(eventually([300]))) == (1 - Q(1, 2) ** 10) / (1 - Q(1, 2) ** 300)
    assert wholly_accepted(chain.lower(hitting_time([300]))) == inf


def test_states_that_are_all_linked():
    """Each step ends the wait with a chance from 1/10 to 1/5."""
    states = Space(range(9))
    row = dict.fromkeys(range(1, 9), ("1/20", "1/5")) | {0: ("1/10", "1/5")}
    chain = markov_chain(states.measure(lambda x: int(x == 1)), lambda _: row)
    assert (
        wholly_accepted(chain.lower(hitting_time([0]))) == 5 and wholly_accepted(chain.upper(hitting_time([0]))) == 10
    )


def compare_with_steps(seed, size=3):
    """What came of the limit. Whatever is found must agree with the recursion far out."""
    random = Random(seed)
    chain = random_chains.chain(random, size)
    gamble, side = [random.randint(0, 3) for _ in range(size)], random.choice(["lower", "upper"])
    late = [getattr(chain, side)(chain.variables.at(gamble, step)) for step in range(600, 603)]
    try:
        by_step = wholly_accepted(getattr(chain, f"{side}_by_step")(gamble, budget=10**6))
        assert by_step(600) == late[0] and by_step(2) == getattr(chain, side)(chain.variables.at(gamble, 2))
        if by_step.closed_form is not None:
            assert sum(factor * 600**degree * ratio**599 for factor, degree, ratio in by_step.closed_form) == late[0]
    except UndecidedError:
        pass
    try:
        limit = wholly_accepted(getattr(chain, f"{side}_limit")(gamble, budget=10**6))
    except NotApplicableError:
        assert max(late) - min(late) > Q(1, 10**6)
        return "none"
    except UndecidedError:
        return "undecided"
    assert all(abs(value - (limit if isinstance(limit, Value) else limit.lower)) < Q(1, 10**6) for value in late)
    return "exact" if isinstance(limit, Value) else "bounds"


def test_limits_and_recurrences_against_the_recursion():
    assert [compare_with_steps(seed) for seed in range(8)].count("exact") >= 6


def test_a_closed_form():
    chain = markov_chain(START, ROWS)
    assert wholly_accepted(chain.lower_limit([1, 0])) == Q(1, 3)
    assert wholly_accepted(chain.lower_by_step([1, 0])).closed_form == ((Q(1, 3), 0, 1), (Q(2, 3), 0, Q(1, 4)))
    staying = (AB**2).event([("a", "a")])
    assert wholly_accepted(chain.lower_limit(staying)) == Q(1, 6)


def test_a_periodic_chain_has_no_limit():
    chain = markov_chain(START, {"a": {"b": 1}, "b": {"a": 1}})
    with pytest.raises(NotApplicableError, match=r"no limit: .* in turn to 1, 0"):
        chain.lower_limit([1, 0])
    assert str(wholly_accepted(chain.lower_by_step([1, 0]))) == "1/2 + 1/2*(-1)^(n - 1)"
    assert wholly_accepted(
        markov_chain(AB.measure(["1/2", "1/2"]), {"a": {"b": 1}, "b": {"a": 1}}).lower_limit([1, 0])
    ) == Q(1, 2)


def test_an_ergodic_chain_has_bounds_if_the_budget_is_too_small_for_more():
    states = Space(range(70))
    chain = markov_chain(
        states.measure(lambda x: int(x == 0)),
        lambda x: {(x + 1) % 70: ("1/4", "1/2"), 0: ("1/2", "3/4")} if x < 69 else {0: 1},
    )
    limit = wholly_accepted(chain.upper_limit(states.gamble(lambda x: int(x == 69)), budget=10**6))
    assert isinstance(limit, Bounds) and limit.status == "holds" and 0 < limit.width <= Q(1, 10**12)


def test_rows_with_parameters():
    e = Parameters({"e": "[0, 1]"})["e"]
    chain = markov_chain(START, {"a": contaminated(START, e), "b": {"a": e / 2, "b": 1 - e / 2}})
    X = chain.variables
    assert wholly_accepted((chain.lower(X[3]["a"]) == (1 - e) ** 2 + e * minimum(1 - e, e / 2)).for_all())
    assert wholly_accepted((chain.upper(X[4]["a"]) == 1).for_all())
    assert wholly_accepted((chain.lower(X[3]["a"], X[2]["b"]) == e / 2).for_all())
    assert wholly_accepted((chain.lower(eventually(["b"])) == 0).for_all())
    p = Parameters({"p": "(0, 1/2]"})["p"]
    waiting = markov_chain(START, {"a": {"a": (0, 1), "b": (p, 2 * p)}, "b": {"b": 1}})
    assert wholly_accepted((waiting.lower(hitting_time(["b"])) == 1 / (2 * p)).for_all())
    assert wholly_accepted((waiting.upper(X[4]["a"]) == (1 - p) ** 3).for_all())


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: markov_chain(START, ROWS, 5).lower(hitting_time(["b"])), "without end"),
        (lambda: markov_chain(START, ROWS, 5).lower_limit([1, 0]), "ends after 5 steps"),
        (lambda: markov_chain(START, ROWS).given(["b"]).lower_limit([1, 0]), "has been updated"),
        (lambda: markov_chain(START, ROWS).lower([1, 0], eventually(["b"])), "finitely many steps"),
        (lambda: markov_chain(START, ROWS).lower(eventually(["c"])), "not an outcome"),
        (lambda: eventually("b"), "list of states"),
    ],
)
def test_refusals(ask, message):
    with pytest.raises(InputError, match=message):
        ask()

"""Models of many variables from Python, with values that are derived by hand."""

import pickle
from fractions import Fraction
from itertools import combinations

import pytest

from exact import CountSpace, DecomposedModel, InputError, LimitError, Model, P, Space, Variables, maximal
from exact.models.decomposed.trees import decompose
from tests.certificates import wholly_accepted

COIN = Space("ht")


def heads(length):
    X = Variables(COIN, length)
    return X, {i: X[i]["h"] for i in range(1, length + 1)}


def test_a_value_far_below_what_floats_can_see():
    X, H = heads(60)
    model = DecomposedModel(X, [P(H[1]) >= "1/7", [P(H[i + 1], given=H[i]) >= "1/7" for i in range(1, 60)]])
    assert wholly_accepted(model.lower(H[60])) == Fraction(1, 7**60)


def test_a_wide_band_with_a_long_sum():
    """In any six neighbours there are at least two heads on average, and ten such windows cover the variables."""
    X, H = heads(60)
    enough = [P(X.count("h", start=i, stop=i + 5).compare(">=", 4)) >= "1/2" for i in range(1, 56)]
    model = DecomposedModel(X, [enough, [P(H[i]) <= "9/10" for i in H]])
    assert model.width == 5
    assert wholly_accepted(model.lower(X.count("h"))) == 20


def test_a_count_over_a_star_whose_centre_is_observed():
    """Given the cause, each sign has probability 3/4 or more. By Markov's inequality, 20 or more fail at most 1/2."""
    cause, signs = Variables(Space(["on", "off"]), 1, "cause"), Variables(COIN, 40, "sign")
    on = cause[1]["on"]
    model = DecomposedModel([cause, signs], [P(signs[i]["h"], given=on) >= "3/4" for i in range(1, 41)]).given(on)
    assert wholly_accepted(model.lower(signs.count("h"))) == 30
    assert wholly_accepted(model.upper(signs.count("t").compare(">=", 20))) == Fraction(1, 2)


def test_a_function_of_several_counts():
    X = Variables(Space("abc"), 6)
    gap = X.starting(CountSpace(X.space, 6).gamble(lambda counts: abs(counts[0] - counts[2])))
    model = DecomposedModel(X, [P(X[i]["a"]) >= "2/3" for i in range(1, 7)])
    assert wholly_accepted(model.lower(gap)) == 2  # by Jensen's inequality, and 4 against 2 attains it


def test_witnesses():
    X, H = heads(30)
    bound = P(H[1] & H[30]) >= "1/3"
    value = DecomposedModel(X, [bound]).lower(H[1] + H[30])
    assert (value, value.stakes) == (Fraction(2, 3), {bound: 2})
    assert value.marginals[X.variable(30)] == COIN.measure(["1/3", "2/3"])
    loose = [P(H[i]) >= "1/4" for i in (1, 30)]
    assert DecomposedModel(X, [bound, loose]).is_coherent().raised == dict.fromkeys(loose, Fraction(1, 3))


def test_decisions():
    X, H = heads(30)
    model = DecomposedModel(X, [P(H[i]) >= "2/3" for i in H])
    choice = maximal(model, {"heads": X.count("h"), "tails": X.count("t"), "first": 30 * H[1]})
    assert list(wholly_accepted(choice)) == ["heads", "first"]


def test_a_small_model_answers_everything_by_enumeration():
    X, H = heads(2)
    model = DecomposedModel(X, [P(H[1]) >= "1/2"])
    assert model.lower([1, 1, 0, 0]) == Fraction(1, 2)
    assert len(model.credal_set().points) == 6
    assert model.implies(DecomposedModel(X, [P(H[1]) >= "1/4"]))
    assert pickle.loads(pickle.dumps(model.given(H[2]))) == model.given(H[2]) != model


def test_a_model_that_is_too_wide_gives_its_width():
    X, H = heads(24)
    with pytest.raises(LimitError, match="width 23"):
        DecomposedModel(X, [P(H[i] & H[j]) >= "1/9" for i, j in combinations(H, 2)]).lower(H[1])


def test_too_many_running_values_are_refused(monkeypatch):
    monkeypatch.setattr("exact.models.decomposed.junction.MAX_RUNNING", 5000)
    X, H = heads(40)
    with pytest.raises(LimitError, match="running sums"):
        DecomposedModel(X).lower(sum(H[i] * 2**i for i in H).compare(">=", 12345))


def test_a_grid_is_decomposed_along_its_short_side():
    """Its variables are numbered along the long side."""
    rows, columns = 6, 40
    edges = [(k, k + 1) for k in range(rows * columns) if (k + 1) % columns]
    edges += [(k, k + columns) for k in range((rows - 1) * columns)]
    tree = decompose(list(map(frozenset, edges)), [2] * rows * columns)
    assert tree.width <= rows + 2
    assert all(tree.home(frozenset(edge)) is not None for edge in edges)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (Model, "write DecomposedModel"),
        (lambda X: DecomposedModel(COIN), "needs its variables first"),
        (lambda X: DecomposedModel(Variables(COIN)), "with a length"),
        (lambda X: DecomposedModel([X, X]), "a name of its own"),
        (lambda X: DecomposedModel(Variables(COIN, 10**9)), "at most 20,000 variables"),
        (lambda X: DecomposedModel(X).lower([1, 0]), "say which variables"),
        (lambda X: DecomposedModel(X).lower(COIN.event(["h"])), "say which variables"),
        (lambda X: DecomposedModel(X).lower(Variables(COIN)[31]["h"]), r"has no X\[31\]"),
        (lambda X: DecomposedModel(X).lower(Variables(Space("hu"))[1]["h"]), "has other values"),
        (lambda X: DecomposedModel(X).lower(X[1]["h"], X[2]["h"] & X[2]["t"]), "empty"),
        (lambda X: DecomposedModel(X).given(X[2]["h"]).lower(X[1]["h"], X[2]["t"]), "empty"),
        (lambda X: DecomposedModel(X).generators(), "10,000,000"),
    ],
)
def test_bad_input(ask, message):
    with pytest.raises(InputError, match=message):
        ask(Variables(COIN, 30))

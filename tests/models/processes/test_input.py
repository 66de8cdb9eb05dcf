"""Bad input and the limits."""

import pickle
from functools import reduce

import pytest

from exact import (
    IID,
    Adaptive,
    CountSpace,
    CredalSet,
    ExactError,
    IIDEnvelope,
    IntervalEstimator,
    LocallyImprecise,
    LocallyPrecise,
    Model,
    P,
    SelectionBound,
    SlowSequence,
    Space,
    Variables,
    apparent_convergence,
    check_text,
    estimable,
    rectangle,
    shift,
    verify,
    weak_law,
)
from tests.models.processes.brute import coin, heads, p, q, same

coins, first = LocallyImprecise([p, q]), shift(heads, 0)
touch = estimable([(0, "1/2"), ("1/2", 1)]).obstacle


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: LocallyImprecise([p, ["1/2", "1/3"]]), "sum to 5/6"),
        (lambda: LocallyPrecise([p, ["1/2", "2/3"]]).lower(same), "sum to 7/6"),
        (lambda: Adaptive([["1/2", "1/2"]]), "space.measure"),
        (lambda: Adaptive([]), "at least one measure"),
        (lambda: Adaptive(Model(coin, [P(heads) >= 1, P(heads) <= 0])), "empty"),
        (lambda: Adaptive([p, Space("ab").measure([1, 0])]), r"is on \{a, b\}"),
        (lambda: LocallyPrecise({p, q}), "in their order"),
        (lambda: LocallyPrecise(iter([p, q])), "only once"),
        (lambda: LocallyPrecise(coin.sequence("ht")), "needs measures"),
        (lambda: LocallyPrecise([p]).lower(same), "about 2 steps"),
        (lambda: coins.lower((Space("ab") ** 2).everything), "sequences or counts of"),
        (lambda: coins.lower(Variables(coin, 4, "Y")[1]["h"] & Variables(coin)[1]["h"]), "of one name"),
        (lambda: coins.lower(same, given=same & ~same), "the condition is empty"),
        (lambda: coins.lower(same, given=first * 2), "an event is needed"),
        (lambda: coins.lower(same, rule="bayes"), "'natural' or 'regular'"),
        (lambda: coins.lower(same, width=0.1), "float"),
        (lambda: first | first, "two things"),
        (lambda: first <= 1, "compare"),
        (lambda: first + (first == first), "a bool"),
        (lambda: rectangle([]), "number of sides"),
        (lambda: weak_law([p], 3, 0), "positive"),
        (lambda: apparent_convergence(heads, 3, 4, 1), "after its end"),
        (lambda: estimable([(0, 1), ("1/2", "1/3")]), "interval 2: .* low <= high"),
        (lambda: estimable([(0, 0.5)]), "interval 1: the float"),
        (lambda: estimable(), "either"),
        (lambda: IntervalEstimator([(0, 1)], lambda n: n**-0.3).estimate(1, 2), "float"),
        (lambda: IntervalEstimator([(0, 1)], 0).estimate(1, 2), "positive"),
        (lambda: touch.bound(1), "alpha"),
        (lambda: SelectionBound([p, q], [lambda past: True], 2, 1, 1), "index only"),
        (lambda: SelectionBound([p, q], [[1, 0]], 2, 2, 1), "no rule selects"),
        (lambda: SlowSequence(coin.sequence("ht"), coin.sequence("th"), heads), "same average"),
        (lambda: shift(heads, 10**9), "100,000 steps"),
        (lambda: Adaptive([p, q]).lower(CountSpace(coin, 50_000).count("h")), "operations"),
        (lambda: reduce(lambda f, _: f * f, range(100), sum(shift(first, i) for i in range(30))), "10,000 parts"),
        (lambda: IID(p).sample(10**9, 0), "10,000,000"),
    ],
)
def test_refusals(ask, message):
    with pytest.raises(ExactError, match=message):
        ask()


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("coins.lower(h and X[2] = t) = 0", "about no step"),
        ("coins.lower(X[0] = h) = 0", "counts from 1"),
        ("coins.lower(X[1]) = 0", "takes labels"),
        ("coins.lower(count(h) = 1) = 0", r"count\(h, X\[1..10\]\)"),
        ("coins.lower(count(h, X[1..2]) = 1 + count(h, X[3..4]) = 1) = 0", "two readings"),
        ("iid([1/2, 1/3]).lower(h) = 0", "sum to 5/6"),
        ("locally_precise({[1, 0], [0, 1]}).lower(h) = 0", "no order"),
        ("estimable({[0, 1/2), [1/2, 1]})", "closed intervals"),
    ],
)
def test_refusals_in_claim_files(claim, message):
    with pytest.raises(ExactError, match=message):
        check_text(f"outcomes h, t\ndata coins = locally_imprecise({{[1/3, 2/3], [2/3, 1/3]}})\nclaim {claim}")


def test_models_and_answers_are_values():
    hull = CredalSet(coin, [p, q])
    assert coins == LocallyImprecise([q, p, q]) != LocallyImprecise(hull)
    for model in (
        IID(p),
        coins,
        Adaptive(hull),
        IIDEnvelope(hull),
        LocallyImprecise(hull, cluster=p),
        *touch.sequences("1/2"),
    ):
        copy = pickle.loads(pickle.dumps(model))
        assert copy == model and hash(copy) == hash(model)
        answer = pickle.loads(pickle.dumps(copy.lower(CountSpace(model.space, 4).event([(0, 4), (3, 1)]))))
        assert verify(answer.certificate)

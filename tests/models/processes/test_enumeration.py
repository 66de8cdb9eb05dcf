"""Small horizons equal full enumeration, and the choice that an answer names attains it."""

from fractions import Fraction as Q

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exact
from exact import CountSpace, CredalSet, IIDEnvelope, LocallyImprecise, LocallyPrecise, Space, Value, count_vector
from tests.certificates import accepted
from tests.models.processes import brute


def on_paths(gamble, space):
    if isinstance(gamble.space, CountSpace):
        return lambda x: gamble[count_vector(space, x[: gamble.space.total])]
    return lambda x: gamble[x[: len(gamble.space.factors)]]


@st.composite
def questions(draw, sizes):
    outcomes, n, most = draw(st.sampled_from(sizes))
    space = Space("abc"[:outcomes])
    domains = st.sampled_from([space**n, CountSpace(space, n)])
    f = draw(brute.gambles_on(draw(domains)))
    condition = draw(st.none() | (domains | st.just(space**1)).flatmap(brute.events_on))
    rule = draw(st.sampled_from(["natural", "regular"]))
    inside = (lambda x: 1) if condition is None else on_paths(condition, space)
    return draw(brute.measures_on(space, most)), n, f, condition, rule, on_paths(f, space), inside


@pytest.mark.parametrize(
    ("kind", "sizes"),
    [
        ("IIDEnvelope", [(2, 4, 3), (3, 3, 3)]),
        ("LocallyImprecise", [(2, 4, 3), (3, 3, 3), (3, 1, 3)]),
        ("Adaptive", [(2, 3, 2), (3, 2, 3)]),
    ],
)
@settings(max_examples=60)
@given(data=st.data())
def test_models_over_a_finite_set(kind, sizes, data):
    measures, n, f, condition, rule, value, inside = data.draw(questions(sizes))
    model, laws = getattr(exact, kind)(measures), brute.laws(kind, measures, n)
    lower = accepted(model.lower(f, condition, rule=rule))
    assert lower == brute.lower(laws, value, inside, rule)
    assert accepted(model.upper(f, condition, rule=rule)) == -brute.lower(laws, lambda x: -value(x), inside, rule)
    if "vacuous" not in lower.reason:
        if kind == "Adaptive":
            law = brute.policy_law(lower.choice, model.space, n)
        else:
            law = brute.law([lower.choice] * n if kind == "IIDEnvelope" else lower.choice)
        assert brute.lower([law], value, inside) == lower


@given(questions([(2, 5, 5), (3, 4, 4)]))
def test_the_locally_precise_model(question):
    measures, n, f, condition, rule, value, inside = question
    steps = (measures * n)[:n]
    assert accepted(LocallyPrecise(steps).lower(f, condition, rule=rule)) == brute.lower(
        [brute.law(steps)], value, inside
    )


def test_more_coins_than_the_recurrence_takes():
    steps = [brute.bent(Q(i, 10)) for i in range(11)]
    f = CountSpace(brute.coin, 11).gamble(lambda m: m[0] ** 3)
    assert accepted(LocallyPrecise(steps).lower(f)) == brute.mean(brute.law(steps), lambda x: x.count("h") ** 3)


@given(questions([(2, 5, 2), (3, 3, 3)]), st.sampled_from([0, 60, 300]))
def test_bounds_hold_whenever_the_budget_ends(question, budget):
    measures, n, f, condition, rule, value, inside = question
    answer = accepted(LocallyImprecise(measures).lower(f, condition, rule=rule, budget=budget))
    truth = brute.lower(brute.laws("LocallyImprecise", measures, n), value, inside, rule)
    assert answer == truth if isinstance(answer, Value) else truth in answer and answer.status == "undecided"


@given(questions([(2, 4, 3), (3, 3, 4)]))
def test_no_point_of_a_grid_beats_the_envelope_over_the_hull(question):
    measures, n, f, condition, rule, value, inside = question
    space = measures[0].space
    answer = accepted(IIDEnvelope(CredalSet(space, measures)).lower(f, condition, rule=rule, budget=200_000))
    low, high = (answer, answer) if isinstance(answer, Value) else answer
    weights = CountSpace(Space(range(len(measures))), 3)
    grid = [space.measure(lambda z, w=w: sum(c * m[z] for c, m in zip(w, measures)) / 3) for w in weights]
    assert low <= brute.lower([brute.law([m] * n) for m in grid], value, inside, rule)
    if "vacuous" not in answer.reason:
        assert low <= brute.lower([brute.law([answer.choice] * n)], value, inside) <= high

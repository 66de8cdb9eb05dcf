"""Variances, entropies, mixtures, more families and rules of combination, against definitions and brute force."""

import pickle
from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from math import exp, log
from random import Random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.optimize import brentq

import exact
from exact import CredalSet, InputError, Model, P, SetFunction, Space
from exact.numbers.logarithms import cancel
from tests.certificates import wholly_accepted
from tests.language.support import ABC, checked, statuses
from tests.models.credal.oracles import (
    SPACE,
    as_tuples,
    cut_out,
    dot,
    events,
    gambles,
    measures,
    point_lists,
    row_lists,
    shares,
    vertices_of,
)

few = settings(max_examples=25)
EVENTS = [list(members) for members in product((0, 1), repeat=4)]
COIN = Space("ht")


def variance(p, f):
    return dot(p, [x * x for x in f]) - dot(p, f) ** 2


def mixed(p, q, share):
    return [(1 - share) * x + share * y for x, y in zip(p, q)]


def variances(points, f):
    """At each point, and at the top of the parabola through three variances on each segment."""
    yield from (variance(p, f) for p in points)
    for p, q in combinations(points, 2):
        start, middle, stop = (variance(mixed(p, q, Fraction(k, 2)), f) for k in range(3))
        if (bend := start - 2 * middle + stop) and 0 < (share := (3 * start - 4 * middle + stop) / (4 * bend)) < 1:
            yield variance(mixed(p, q, share), f)


def entropy(p):
    return -sum(float(x) * log(x) for x in p if x)


@st.composite
def sets(draw):
    """A set in either form, and points that span it."""
    if draw(st.booleans()):
        return CredalSet(SPACE, points := draw(point_lists)), points
    assume(points := sorted(vertices_of(rows := draw(row_lists))))
    return cut_out(rows), points


@settings(max_examples=60)
@given(sets(), st.lists(st.integers(-5, 5), min_size=4, max_size=4))
def test_variances(drawn, f):
    found, points = drawn
    lower, upper = (wholly_accepted(ask(found, f)) for ask in (exact.lower_variance, exact.upper_variance))
    assert (lower, upper) == (min(variances(points, f)), max(variances(points, f)))
    assert (variance(list(lower.measure), f), variance(list(upper.measure), f)) == (lower, upper)


@few
@given(point_lists, gambles, events)
def test_a_conditional_variance_by_regular_extension(points, f, event):
    inside = [x in event for x in "abcd"]
    assume(updated := [shares([x * y for x, y in zip(p, inside)]) for p in points if dot(p, inside)])
    for found in (CredalSet(SPACE, points), CredalSet(SPACE, points).model()):
        assert wholly_accepted(exact.upper_variance(found, f, event, rule="regular")) == max(variances(updated, f))


def test_a_lower_variance_between_the_extreme_means():
    """The two ends have the variance 1/4, and only a corner in the middle has none."""
    points = [["1/2", "1/2", 0, 0, 0], [0, 0, 1, 0, 0], [0, 0, 0, "1/2", "1/2"]]
    assert wholly_accepted(exact.lower_variance(CredalSet(Space("abcde"), points), range(5))) == 0


def test_variances_in_other_kinds_of_model():
    coins = CredalSet(COIN, [["1/4", "3/4"], ["1/3", "2/3"]])
    for model in (exact.IIDEnvelope(coins), exact.ImpreciseDirichlet(COIN, 1, [3, 8])):
        assert wholly_accepted(exact.lower_variance(model, [1, 0])) == Fraction(3, 16)
        assert wholly_accepted(exact.upper_variance(model, [1, 0])) == Fraction(2, 9)
    # Two tosses agree with a chance from 5/9 to 5/8.
    same = (COIN**2).gamble([1, 0, 0, 1])
    assert wholly_accepted(exact.upper_variance(exact.IIDEnvelope(coins), same)) == Fraction(20, 81)


@few
@given(sets())
def test_entropies(drawn):
    found, points = drawn
    lower, upper = wholly_accepted(exact.lower_entropy(found)), wholly_accepted(exact.upper_entropy(found))
    assert float(lower.lower) == pytest.approx(min(map(entropy, points)), abs=1e-12)
    assert upper.status == "holds"
    assert float(upper.upper) == pytest.approx(entropy(upper.measure), abs=1e-9)
    for p in points:  # no step towards a point gains
        assert entropy(mixed(list(upper.measure), p, Fraction(1, 1000))) <= float(upper.upper) + 1e-12


def test_the_die_with_a_given_mean_has_exponential_masses():
    faces = range(1, 7)
    rate = brentq(lambda t: sum((k - 4.5) * exp(t * k) for k in faces), 0, 1)
    die = Model(Space(faces), [P(list(faces)) == "9/2"])
    found = wholly_accepted(exact.upper_entropy(die))
    assert (found.closed_form, found.status) == (None, "holds")
    assert float(found.lower) == pytest.approx(log(sum(exp(rate * k) for k in faces)) - 4.5 * rate, abs=1e-9)
    assert wholly_accepted(exact.upper_entropy(die, budget=1)).status == "undecided"


@few
@given(st.dictionaries(events.map(tuple), st.integers(1, 9), min_size=1))
def test_a_belief_function_has_its_upper_entropy_in_closed_form(weights):
    """Give the event with the most belief for its size an even spread, strike it out, and go on."""
    masses = dict(zip(weights, shares(list(weights.values()))))
    left, focal, expected = set("abcd"), [(set(event), mass) for event, mass in masses.items()], {}
    while left:
        parts = [set(part) for size in range(4, 0, -1) for part in combinations(left, size)]
        level, part = max(
            ((sum(m for e, m in focal if e <= p) / Fraction(len(p)), p) for p in parts), key=lambda x: x[0]
        )
        expected |= dict.fromkeys(part, level)
        left, focal = left - part, [(event - part, mass) for event, mass in focal if event - part]
    found = wholly_accepted(exact.upper_entropy(exact.belief_function(SPACE, masses)))
    assert found.closed_form is not None
    assert found.measure == expected


def test_vertices_whose_entropies_tie_or_nearly_tie():
    flat, peaked = ["1/4"] * 4 + [0], ["1/2"] + ["1/8"] * 4
    hair = Fraction(1, 10**60)
    less = [Fraction(1, 2) + hair, Fraction(1, 8) - hair, *peaked[2:]]
    assert wholly_accepted(exact.lower_entropy(CredalSet(Space("abcde"), [flat, peaked]))).measure in (flat, peaked)
    assert wholly_accepted(exact.lower_entropy(CredalSet(Space("abcde"), [flat, less]))).measure == less


def test_logarithms_cancel_exactly_when_their_product_is_one():
    random = Random(1)
    for _ in range(300):
        terms = [(random.randint(-2, 2), Fraction(*random.choices([1, 2, 3, 4, 6, 8, 12], k=2))) for _ in range(3)]
        whole = terms[0][1] ** terms[0][0] * terms[1][1] ** terms[1][0] * terms[2][1] ** terms[2][0]
        assert cancel(terms) == (whole == 1)
        assert cancel([*terms, (Fraction(-1, 3), whole**3)])


@few
@given(sets(), sets(), st.sampled_from([0, Fraction(1, 3), 1]), gambles)
def test_a_mixture_has_the_mixed_previsions(first, second, share, f):
    expected = share * min(dot(p, f) for p in first[1]) + (1 - share) * min(dot(p, f) for p in second[1])
    assert wholly_accepted(exact.mixture([first[0], second[0]], [share, 1 - share]).lower(f)) == expected


FAMILIES = {
    exact.pari_mutuel: lambda p, delta: max(0, (1 + delta) * p - delta),
    exact.constant_odds_ratio: lambda p, delta: (1 - delta) * p / (1 - delta * p),
    exact.total_variation_ball: lambda p, delta: max(0, p - delta),
}


@settings(max_examples=12)
@pytest.mark.parametrize("family", FAMILIES)
@given(measures, st.sampled_from([0, Fraction(1, 5), Fraction(2, 3)]))
def test_a_family_has_its_lower_probabilities(family, p, delta):
    model = family(SPACE.measure(p), delta)
    assert model.lower_many(EVENTS[:-1]) == [FAMILIES[family](dot(p, event), delta) for event in EVENTS[:-1]]
    wholly_accepted(model.lower([1, 2, 0, 3]))
    assert not isinstance(model, Model) or model.is_coherent()


def test_the_total_variation_ball_is_cut_out_by_its_events():
    p, delta = shares([1, 2, 3, 0]), Fraction(1, 4)
    rows = [[x - dot(p, event) + delta for x in event] for event in EVENTS]
    assert as_tuples(exact.total_variation_ball(SPACE.measure(p), delta).vertices()) == vertices_of(rows)


def test_a_possibility_is_the_greatest_degree():
    degrees = [Fraction(1, 3), 1, 0, Fraction(1, 3)]
    assert exact.possibility(SPACE, degrees).upper_many(EVENTS) == [max(map(min, degrees, e)) for e in EVENTS]


masses = st.lists(st.sampled_from([0, 0, 1, 2, 7**900]), min_size=8, max_size=8).filter(any).map(shares)


def by_pairs(join, sources):
    found = Counter()
    for (a, x), (b, y) in product(*map(enumerate, sources)):
        found[join(a, b)] += x * y
    return [found[mask] for mask in range(8)]


@settings(max_examples=15)
@given(masses, masses)
def test_the_rules_follow_their_definitions(first, second):
    m, n = (SetFunction(Space("abc"), each) for each in (first, second))
    met = by_pairs(int.__and__, [first, second])
    assert list(wholly_accepted(exact.conjunctive(m, n))) == met
    assert list(wholly_accepted(exact.disjunctive(m, n))) == by_pairs(int.__or__, [first, second])
    assert list(exact.conjunctive(m, n, m)) == by_pairs(int.__and__, [met, first])
    assert wholly_accepted(exact.conflict(m, n)) == met[0]
    assert list(wholly_accepted(exact.discounted(m, "1/3"))) == mixed(first, [0] * 7 + [1], Fraction(1, 3))
    assume(met[0] < 1)
    combined = [0, *shares(met[1:])]
    assert list(wholly_accepted(exact.dempster(m, n))) == combined
    betting = [sum(combined[a] / a.bit_count() for a in range(8) if a >> x & 1) for x in range(3)]
    assert pickle.loads(pickle.dumps(wholly_accepted(exact.pignistic(exact.conjunctive(m, n))))) == betting


@few
@given(point_lists, st.lists(gambles, min_size=1, max_size=5))
def test_e_admissibility_for_a_finite_set(points, options):
    best = [k for k, f in enumerate(options) if any(dot(p, f) == max(dot(p, g) for g in options) for p in points)]
    assert list(wholly_accepted(exact.e_admissible(list(map(SPACE.measure, points)), options))) == best


heads, tails, fair = SetFunction(COIN, [0, 1, 0, 0]), SetFunction(COIN, [0, 0, 1, 0]), COIN.measure(["1/2", "1/2"])


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: exact.dempster(heads, tails), "the conflict is 1"),
        (lambda: exact.dempster(heads, heads.moebius_inverse()), "sum to 2, not to 1"),
        (lambda: exact.dempster(heads, SetFunction(COIN, [0, 1, 1, -1])), "cannot be -1"),
        (lambda: exact.dempster(heads, {"h": 1}), "SetFunction"),
        (lambda: exact.dempster(heads, SetFunction(Space("ab"), [0, 1, 0, 0])), "other mass function"),
        (lambda: exact.discounted(heads, 2), "between 0 and 1"),
        (lambda: exact.pignistic(exact.conjunctive(heads, tails)), "empty event"),
        (lambda: exact.mixture([fair, fair], ["1/2", "1/3"]), "sum to 5/6"),
        (lambda: exact.mixture([fair], ["1/2", "1/2"]), "one share for each"),
        (lambda: exact.mixture(Model(COIN), [1]), "a list of models"),
        (lambda: exact.possibility(COIN, ["1/2", "1/3"]), "possibility 1"),
        (lambda: exact.constant_odds_ratio(fair, 1), "below 1"),
        (lambda: exact.pari_mutuel([1, 0], 1), "starts from a measure"),
        (lambda: exact.e_admissible([[1, 0]], [[1, 0]]), "one or more measures"),
        (lambda: exact.upper_entropy(exact.Exchangeable(COIN, 3)), "counts or orbits"),
        (lambda: exact.lower_variance(fair, [1, 0]), "needs a model"),
    ],
)
def test_bad_input_is_refused(ask, message):
    with pytest.raises(InputError, match=message):
        ask()


def test_claims_are_wholly_checked():
    text = """
    assume P(a) >= 1/2
    model mean:
        assume P([0, 1, 2]) >= 3/2
    credal K = {[1/2, 1/4, 1/4], [1/4, 1/2, 1/4]}
    masses m:
        {a} = 1/2, {a, b} = 1/2
    claim upper_entropy = log(8)/2 and lower_entropy = 0
    claim upper_entropy / log(2) = 3/2
    refute upper_entropy = log(3)
    claim mean.upper_entropy - K.lower_entropy < -0.138
    claim upper_variance([0, 1, 2]) = 1 and upper_variance([0, 1, 2] | not a) = 1/4
    measure p = pignistic(m)
    claim pignistic(dempster(m, m)) = [7/8, 1/8, 0] and p(b) = 1/4 and contaminated(p, 1/2).lower(b) = 1/8
    claim belief_function(dempster(m, m)).lower(a) = 3/4
    """
    claims = checked(ABC + text.replace("\n    ", "\n"))
    assert [(claim.status, claim.uncovered) for claim in claims] == [("holds", ())] * 7


def test_variances_with_a_parameter():
    text = ABC + "parameter e in [0, 1]\nassume contaminated([1/4, 1/4, 1/2], e)\n"
    text += "claim lower_variance(c) = (1 - e^2)/4\n"
    text += "claim upper_variance(a) = 1/4 - max(0, 1 - 3*e)^2/16\nclaim upper_variance(a) = 1/4"
    assert statuses(text) == ["holds", "holds", "refuted"]


@pytest.mark.parametrize("impossible", [[], [0]])
def test_the_greatest_entropy_with_a_given_mean_is_that_of_a_geometric_measure(impossible):
    """Masses in proportion to 0.9^x are a Gibbs measure, so none with the same mean has more entropy."""
    space, weights = Space(range(60)), [0 if x in impossible else Fraction(9, 10) ** x for x in range(60)]
    masses = [float(weight / sum(weights)) for weight in weights if weight]
    mean = sum(x * weight for x, weight in enumerate(weights)) / sum(weights)
    stated = [P(list(space)) == mean, *(P(space.event([x])) <= 0 for x in impossible)]
    bounds = exact.upper_entropy(Model(space, stated), budget=5)
    assert bounds.upper - bounds.lower < Fraction(1, 10**9) and exact.verify(bounds.certificate)
    assert float(bounds.lower) == pytest.approx(-sum(mass * log(mass) for mass in masses), abs=1e-9)

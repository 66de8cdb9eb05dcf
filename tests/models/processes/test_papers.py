"""Figures for the statements of Fröhlich and Williamson, derived by hand or by enumeration."""

import math
from fractions import Fraction as Q

import pytest

from exact import (
    IID,
    Adaptive,
    CountSpace,
    CredalSet,
    IIDEnvelope,
    InputError,
    LocallyImprecise,
    LocallyPrecise,
    Model,
    P,
    Space,
    Target,
    Value,
    ellsberg,
    estimate_within,
    frequentist_contamination,
    periodic,
    rectangle,
    shift,
    subjective_contamination,
)
from tests.certificates import accepted
from tests.models.processes.brute import bent, coin, heads, p, q, same

hull = CredalSet(coin, [p, q])


def heads_in(n, counts):
    return CountSpace(coin, n).event(lambda m: m[0] in counts)


@pytest.mark.parametrize(
    ("n", "counts", "lower", "upper"),
    [
        (2, [0, 2], "5/9 4/9 1/3", "5/9 5/9 2/3"),
        (2, [1], "4/9 4/9 1/3", "4/9 5/9 2/3"),
        (4, [2], "8/27 8/27 5/27", "8/27 11/27 16/27"),
        (10, [4, 5, 6], "8288/19683 8288/19683 5579/19683", "8288/19683 13555/19683 17920/19683"),
        (4, [3, 4], "1/9 1/9 1/9", "16/27 16/27 16/27"),
    ],
)
def test_the_three_models_differ(n, counts, lower, upper):
    models = [kind([p, q]) for kind in (IIDEnvelope, LocallyImprecise, Adaptive)]
    for event in (heads_in(n, counts), (coin**n).event(lambda x: x.count("h") in counts)):
        assert [accepted(model.lower(event)) for model in models] == lower.split()
        assert [accepted(model.upper(event)) for model in models] == upper.split()


def test_an_answer_names_its_model_and_its_set():
    assert "iid envelope over the finite set" in IIDEnvelope([p, q]).lower(same).model
    over_hull = accepted(IIDEnvelope(hull).lower(same))
    assert (over_hull, over_hull.choice) == (Q(1, 2), bent("1/2"))
    assert "iid envelope over the convex hull" in over_hull.reason


def test_an_irrational_envelope_is_enclosed_and_named():
    answer = accepted(IIDEnvelope(hull).lower(heads_in(4, [0, 3]), width="1e-30"))
    assert 0 < answer.width <= Q("1e-30") and answer.status == "holds"
    assert answer.algebraic.coefficients == (-1, 6, -9, 1)
    assert answer.lower < answer.algebraic < answer.upper
    assert abs(answer.lower - Q("0.283118582857949")) < Q("1e-15")
    assert IIDEnvelope(hull).upper(-heads_in(4, [0, 3])).algebraic == -answer.algebraic


def test_a_rational_value_at_an_irrational_chance_is_exact():
    # The expectation is (2 x^2 - 1)^2, where x is the chance of heads.
    f = (coin**4).gamble(lambda x: 4 * (x.count("h") == 4) - 4 * (x[:2] == ("h", "h")) + 1)
    answer = accepted(IIDEnvelope(CredalSet(coin, [[0, 1], [1, 0]])).lower(f))
    assert isinstance(answer, Value) and answer == 0
    assert str(answer.choice["h"]) == "sqrt(2)/2"


def test_a_turning_point_that_halving_never_reaches():
    assert accepted(IIDEnvelope(CredalSet(coin, [[0, 1], [1, 0]])).upper(heads_in(7, [2]))) == Q(21 * 4 * 5**5, 7**7)


def test_the_envelope_over_a_polygon():
    space = Space("abc")
    square = Model(space, [P(space.event([x])).between("1/5", "2/5") for x in "ab"])
    answer = accepted(IIDEnvelope(square).lower((space**2).event(lambda x: x[0] == x[1]), width="1e-9"))
    assert Q(1, 3) in answer and answer.width <= Q("1e-9")


def test_rectangles_factorise_and_shifts_change_nothing():
    for model in (LocallyImprecise([p, q]), LocallyImprecise(hull, cluster=Target.hull(coin, [p, bent("1/2")]))):
        assert accepted(model.lower(rectangle([heads, ~heads, coin.everything] * 100))) == Q(1, 3**200)
        assert accepted(model.lower(shift(same, 200))) == Q(4, 9)
    assert accepted(IIDEnvelope([p, q]).lower(rectangle([heads, ~heads]))) == Q(2, 9)


def test_a_cluster_set_must_be_attainable():
    with pytest.raises(InputError, match="leaves the hull"):
        LocallyImprecise([p, q], cluster=bent(1))
    with pytest.raises(InputError, match="not connected"):
        LocallyImprecise([p, q], cluster=Target(coin, [p, q]))


def test_the_estimator_is_right_with_positive_lower_probability_at_a_finite_horizon():
    assert accepted(LocallyImprecise([p, q]).lower(estimate_within(heads, 3, "1/3", "1/6", window=3))) == Q(2, 9)


def test_the_typicality_distance_depends_on_more_than_the_complement_closed_system():
    space = Space(range(3))
    sets = [[0, 0, 1], ["1/2", "1/2", 0]], [["1/2", 0, "1/2"], [0, "1/2", "1/2"]]
    models = [LocallyImprecise(map(space.measure, measures)) for measures in sets]
    for event in ([0], [1], [1, 2], [0, 2]):
        assert models[0].upper(space.event(event)) == models[1].upper(space.event(event))
    distances = [accepted(model.typicality_distance(space.event([0]), space.event([1]))) for model in models]
    assert distances == [1, Q(1, 2)]


def test_typicality_and_favourability():
    model, some_heads = LocallyImprecise([p, q]), heads_in(2, [1, 2])
    assert accepted(model.typicality(some_heads)) == Q(4, 9)
    assert accepted(model.typicality(same, given=some_heads)) == Q(5, 9) / Q(8, 9)
    assert accepted(model.favourability(some_heads)) == Q(1, 9) / Q(5, 9)
    quotient = accepted(IIDEnvelope(hull).favourability(heads_in(4, [0, 3])))
    assert abs(quotient.lower - Q(48, 81) / Q("0.283118582857949")) < Q("1e-10")
    with pytest.raises(InputError, match=r"lower\(A\) is 0"):
        IID(bent(0)).favourability(heads)


def test_contamination():
    frequentist = frequentist_contamination(bent("1/2"), bent(1), "2/5")
    assert [measure == bent(1) for measure in frequentist.steps(5)] == [False, False, True, False, True]
    assert accepted(frequentist.lower(heads_in(5, [5]))) == Q(1, 8)
    subjective = subjective_contamination(bent("1/2"), "2/5")
    assert accepted(subjective.lower(heads_in(5, [5]))) == Q(3, 10) ** 5


def test_the_two_ellsberg_scenarios():
    one_urn, many_urns = ellsberg()
    black_then_red = (one_urn.space**2).event([("black", "red")])
    assert accepted(one_urn.lower(black_then_red)) == Q(3, 10) * Q(7, 10)
    assert accepted(many_urns.lower(black_then_red)) == Q(3, 10) * Q(6, 10)


def test_only_a_prefix_of_a_long_sequence_is_read():
    assert accepted(LocallyPrecise(coin.sequence([p, q]) * 10**100).lower(same)) == Q(4, 9)


def test_large_horizons_agree_with_closed_forms():
    n = 300
    count = CountSpace(coin, n).count("h")
    assert accepted(LocallyPrecise([p, q] * n).lower((count - n // 2) ** 2)) == Q(2 * n, 9)
    assert accepted(LocallyImprecise([p, q]).lower((count - n // 2) ** 2)) == Q(2 * n, 9)
    assert accepted(Adaptive([p, q]).upper(count**2)) == Q(2 * n, 9) + Q(2 * n, 3) ** 2


def test_with_one_cluster_point_the_estimates_settle_although_heads_is_imprecise():
    """The finite content of the counterexample to Proposition 5.6, whose lower probability is 1 and not 0."""
    in_turn = periodic(coin.sequence([p, q]))
    model = LocallyImprecise([p, q], cluster=coin.measure(["1/2", "1/2"]))
    assert accepted(model.lower(heads)) < accepted(model.upper(heads))
    for start in ([p], [q] * 1000):
        member = coin.sequence(start) + in_turn
        assert accepted(member.liminf(heads)) == accepted(member.limsup(heads)) == Q(1, 2)
    for n in (400, 600):  # Hoeffding's inequality, summed over the window
        settled = estimate_within(heads, n, "1/2", "1/5", window=n // 2)
        missed = sum(2 * math.exp(-2 * j * (1 / 5 - 1 / (6 * j)) ** 2) for j in range(n // 2, n + 1))
        assert 1 - accepted(LocallyPrecise(in_turn).lower(settled)) < Q(missed) < 1e-4

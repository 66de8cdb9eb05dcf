"""Cattaneo's theorem, its estimators, and the obstacles in its proof."""

import math
from fractions import Fraction as Q
from itertools import combinations

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from exact import IID, IntervalEstimator, LocallyPrecise, Overlap, Space, estimable, total_variation
from tests.certificates import accepted
from tests.models.processes import brute

chances = st.fractions(0, 1, max_denominator=4)
families = st.lists(st.tuples(chances, chances).map(lambda ends: tuple(sorted(ends))), max_size=4)


@given(families)
def test_a_family_is_estimable_when_its_intervals_are_disjoint(family):
    counted = set(family) - {(0, 0), (1, 1)}
    verdict = accepted(estimable(family))
    assert bool(verdict) == all(a[1] < b[0] or b[1] < a[0] for a, b in combinations(counted, 2))
    if not verdict and isinstance(found := verdict.obstacle, Overlap):
        for interval, mixture in zip(verdict.pair, found.mixtures):
            assert set(mixture.space) == set(interval) and min(mixture) > 0
            assert mixture.expectation(lambda end: end) == found.mean == found.model.lower([0, 1])


def test_ends_that_floats_cannot_tell_apart():
    half, tiny = Q(1, 2), Q(1, 10**40)
    assert accepted(estimable([(half + 2 * tiny, 1), (half + tiny, half + tiny), (0, half)]))
    assert not accepted(estimable([(half + 2 * tiny, 1), (half + tiny, half + 2 * tiny), (0, half)]))


@pytest.mark.parametrize("length", [0, "1/100", "1/2", "99/100", 1])
def test_all_intervals_of_one_length(length):
    verdict = accepted(estimable(length=length))
    assert bool(verdict) == (length in (0, 1))
    assert verdict or (not estimable(verdict.pair) and {high - low for low, high in verdict.pair} == {Q(length)})


@pytest.mark.parametrize(
    ("family", "ones", "n", "margin", "expected"),
    [
        ([(0, "1/4"), ("3/4", 1)], 1, 2, "1/8", [Q(3, 4), Q(1, 4)]),
        ([("1/4", "1/2")], 1, 1, 1, [1, Q(1, 2)]),
        ([(0, "1/4"), ("1/2", 1)], 3, 8, "1/4", [0, 1]),
        ([(0, 0), (0, "1/2")], 0, 4, "1/2", [0, 0]),
        ([(0, 0), (0, "1/2")], 1, 4, "1/2", [0, Q(1, 2)]),
        ([(0, "1/4")], 1, 2, "1/4", [None, Q(1, 4)]),
    ],
)
def test_estimates_are_never_swapped_or_clipped(family, ones, n, margin, expected):
    assert accepted(IntervalEstimator(family, margin).estimate(ones, n)) == expected


@given(families, st.integers(0, 8), st.sampled_from([Q(1, 8), Q(1, 4), Q(1, 3)]))
def test_the_estimators_equal_their_definition(family, ones, c):
    x = Q(ones, 8)
    lower = 1 if x == 1 else min((low for low, high in family if x < high + c), default=None)
    upper = 0 if x == 0 else max((high for low, high in family if x > low - c), default=None)
    assert accepted(IntervalEstimator(family, c).estimate(ones, 8)) == [lower, upper]


@pytest.mark.parametrize(
    ("options", "n", "last"),
    [
        ({}, 1000, 99),  # the margin is exactly 1/10
        ({}, 1001, 100),
        ({"margin": 2, "decay": "2/5"}, 1024, 127),
        ({"margin": lambda n: sympy.Integer(n) ** sympy.Rational(-1, 3)}, 10**60 + 1, 10**40),
        ({"margin": lambda n: sympy.log(n) / sympy.sqrt(n)}, 10**4, 921),
    ],
)
def test_margins_are_compared_exactly(options, n, last):
    estimator = IntervalEstimator([(0, 0), (1, 1)], **options)
    assert [accepted(estimator.estimate(ones, n))[0] for ones in (last, last + 1)] == [0, 1]


@pytest.mark.parametrize("one", ["h", "t"])
def test_the_probability_of_being_right(one):
    estimator = estimable([(0, "1/4"), ("3/4", 1)]).estimator
    chance = brute.p[one]  # with the margin 1/3 at n = 27, the estimate is [0, 1/4] from 1 to 11 ones
    expected = sum(math.comb(27, k) * chance**k * (1 - chance) ** (27 - k) for k in range(1, 12))
    assert accepted(estimator.probability_right((0, "1/4"), 27, IID(brute.p), one)) == expected


def test_the_divergence_is_the_wallis_product():
    touch = estimable([("1/2", "1/2"), ("1/2", 1)]).obstacle
    for n, wallis in [(1, 4 / 3), (2, 64 / 45), (5, 65536 / 43659), (None, math.pi / 2)]:
        below, above = map(accepted, touch.divergences("1/2", n))
        assert 0 in below and float(above.lower) == pytest.approx(math.log(wallis) / 2, rel=1e-14)
    assert float(accepted(touch.bound("1/2")).upper) == pytest.approx(math.sqrt(math.log(math.pi / 2) / 4), rel=1e-14)


@pytest.mark.parametrize("point", ["1/3", "1e-30"])
@pytest.mark.parametrize("alpha", ["1e-20", "1/10", "99/100"])
def test_the_distance_of_touching_laws_is_below_the_bound(point, alpha):
    touch = estimable([(point, "3/4"), (0, point)]).obstacle
    below, above = touch.sequences(alpha)
    assert above.steps(3)[2][1] == Q(point) + Q(alpha) / 3 * (Q(3, 4) - Q(point))
    assert below.steps(3)[2][1] == Q(point) - Q(alpha) / 3 * Q(point)
    assert touch.distance(alpha, 4) < accepted(touch.distance(alpha, 8)) < accepted(touch.bound(alpha)).upper


@given(brute.measures_on(Space("abc"), 4), brute.measures_on(Space("abc"), 4), st.integers(1, 4))
def test_total_variation_equals_enumeration(first, second, n):
    one, other = brute.law((first * n)[:n]), brute.law((second * n)[:n])
    found = total_variation(LocallyPrecise(first * n), LocallyPrecise(second * n), n)
    assert accepted(found) == sum(abs(one[x] - other[x]) for x in one) / 2

import pickle
from fractions import Fraction as Q
from functools import reduce
from itertools import combinations, combinations_with_replacement
from operator import and_

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exact import (
    CredalSet,
    InputError,
    LimitError,
    ProbabilityTable,
    SetFunction,
    Space,
    lower_probabilities,
    upper_probabilities,
)
from tests.certificates import accepted
from tests.models.credal.oracles import SPACE, dot, events, gambles, models, point_lists

MASKS = range(16)
INDICATORS = [[mask >> x & 1 for x in range(4)] for mask in MASKS]


def inverse(masses):
    return [sum(masses[b] for b in MASKS if b | a == a) for a in MASKS]


@given(st.lists(st.sampled_from([0, 1, -3, Q(1, 7), 2**62, -(10**30), Q(1, 3**1500)]), min_size=16, max_size=16))
def test_the_transform_and_its_inverse_are_sums_over_subsets(masses):
    assert list(accepted(SetFunction(SPACE, masses).moebius_inverse())) == inverse(masses)
    assert list(accepted(SetFunction(SPACE, inverse(masses)).moebius())) == masses


def by_inclusion_and_exclusion(values, family):
    parts = (part for size in range(1, len(family) + 1) for part in combinations(family, size))
    return sum((-1) ** (len(part) + 1) * values[reduce(and_, part)] for part in parts)


@given(st.tuples(*(st.integers(-1 if m.bit_count() > 2 else 0, 3) | st.just(2) for m in MASKS)), st.integers(1, 3))
def test_n_monotonicity_agrees_with_every_family_of_events(masses, n):
    values = inverse(masses)
    inside = ((a, [b for b in MASKS if b | a == a]) for a in MASKS)
    families = ((a, family) for a, parts in inside for family in combinations_with_replacement(parts, n))
    verdict = accepted(SetFunction(SPACE, values).is_n_monotone(n))
    assert verdict == all(values[a] >= by_inclusion_and_exclusion(values, family) for a, family in families)
    if not verdict:
        event, *family = (INDICATORS.index(list(each)) for each in (verdict.event, *verdict.family))
        assert len(family) <= n
        assert values[event] < by_inclusion_and_exclusion(values, family)


@given(st.lists(st.integers(-3, 3), min_size=15, max_size=15), gambles)
def test_the_choquet_integral_weighs_the_minimum_on_each_focal_set(masses, f):
    minima = [min(value for value, inside in zip(f, indicator) if inside) for indicator in INDICATORS[1:]]
    assert accepted(SetFunction(SPACE, inverse([0, *masses])).choquet(f)) == dot(masses, minima)


@given(point_lists)
def test_the_probabilities_of_a_hull_are_the_extremes_over_its_points(points):
    for table, extreme in ((lower_probabilities, min), (upper_probabilities, max)):
        expected = [extreme(dot(p, indicator) for p in points) for indicator in INDICATORS]
        assert list(accepted(table(CredalSet(SPACE, points)))) == expected


@given(models, events)
def test_the_probabilities_of_an_updated_model_are_its_natural_extension(model, event):
    assert list(accepted(lower_probabilities(model.given(event)))) == model.lower_many(INDICATORS, given=event)


def test_unrelated_denominators_are_not_multiplied_together():
    space = Space(range(9))
    values = [Q(mask.bit_count() ** 2, 100) + Q(1, 10**9 + mask) for mask in range(512)]
    function = SetFunction(space, values)
    assert function.vector.denominator == 1
    assert accepted(function.is_n_monotone(2)) and not accepted(function.is_completely_monotone())
    assert list(accepted(function.conjugate())) == [1 - value for value in reversed(values)]
    assert accepted(function.moebius().moebius_inverse().equals(function))
    assert accepted(ProbabilityTable(space, lower=function).satisfies("P2"))


def test_every_way_to_write_a_function_gives_the_same():
    space = Space("ab")
    listed = SetFunction(space, [0, "1/2", "1/2", 1])
    assert listed == SetFunction(space, lambda event: Q(len(event), 2))
    assert listed == SetFunction(space, {space.everything: 1}, default="1/2")
    assert listed == SetFunction(space, {"a": "1/2", ("b",): "0.5", frozenset("ab"): 1})
    copy = pickle.loads(pickle.dumps(listed.moebius()))
    assert accepted(copy).nonzero() == {("a",): Q(1, 2), ("b",): Q(1, 2)}
    assert accepted(copy.moebius_inverse().equals(listed))
    assert accepted(copy.value(["b"])) == Q(1, 2)
    assert accepted(copy.equals(listed)).event == space.everything


@pytest.mark.parametrize(
    ("action", "error", "message"),
    [
        (lambda: SetFunction(SPACE, {"a": 1}), InputError, r"no value for \{b\}"),
        (lambda: SetFunction(SPACE, {"a": 1, ("a",): 1}, default=0), InputError, "listed twice"),
        (lambda: SetFunction(SPACE, {("a", "e"): 1}, default=0), InputError, "'e' is not an outcome"),
        (lambda: SetFunction(Space([1, 2, (1, 2)]), {(1, 2): 1}), InputError, "both an outcome and a set"),
        (lambda: SetFunction(SPACE, [0] * 15), InputError, "needs 16 values"),
        (lambda: SetFunction(SPACE, [0.5] * 16), InputError, "float"),
        (lambda: SetFunction(SPACE, [0] * 16).is_n_monotone(0), InputError, "at least 1"),
        (lambda: SetFunction(Space(range(23)), len), LimitError, "at most 22 outcomes"),
    ],
)
def test_bad_input_is_named(action, error, message):
    with pytest.raises(error, match=message):
        action()

"""Each ready-made event equals its definition on every sequence, in the product and in the checker."""

import pickle
from fractions import Fraction as Q
from itertools import combinations, product

from hypothesis import given
from hypothesis import strategies as st

from exact import (
    CountSpace,
    LocallyPrecise,
    Space,
    Variables,
    apparent_convergence,
    apparent_divergence,
    estimate_within,
    rectangle,
    shift,
    weak_law,
)
from tests.certificates import accepted
from tests.models.processes import brute

spaces = st.sampled_from([Space("ab"), Space("abc")])
tolerances = st.sampled_from([Q(1, 12), Q(1, 6), Q(1, 4), Q(1, 3), Q(1, 2), Q(1)])
windows = st.integers(1, 5).flatmap(lambda n: st.tuples(st.just(n), st.integers(1, n)))


def agrees(path, definition):
    """The checker's own version is tested through its probability under a law that gives no two sets one mass."""
    space = path.step_space
    assert all(path(x) == definition(x) for x in product(space, repeat=path.length))
    weights = [[(7 + 4 * step) ** place for place in range(len(space))] for step in range(path.length)]
    steps = [space.measure([Q(weight, sum(row)) for weight in row]) for row in weights]
    return accepted(LocallyPrecise(steps).lower(path)) == brute.mean(brute.law(steps), definition)


def average(f, x, j):
    return sum(f[z] for z in x[:j]) / j


def all_events(space):
    return [space.event(part) for size in range(len(space) + 1) for part in combinations(space, size)]


@given(spaces.flatmap(brute.gambles_on), windows, tolerances)
def test_apparent_convergence(f, window, within):
    n, start = window

    def settles(x):
        return all(abs(average(f, x, j) - average(f, x, n)) < within for j in range(start, n + 1))

    assert agrees(apparent_convergence(f, n, start, within), settles)


@given(spaces, st.integers(1, 3), tolerances)
def test_apparent_divergence_of_any_event(space, start, within):
    events = all_events(space)

    def diverges(x):
        return any(abs(average(A, x, j) - average(A, x, 3)) >= within for A in events for j in range(start, 4))

    assert agrees(apparent_divergence(space, 3, start, within), diverges)


@given(spaces.flatmap(brute.gambles_on), windows, st.fractions(-1, 1, max_denominator=4), tolerances, st.booleans())
def test_the_estimate_is_within(f, window, target, within, upper):
    (n, start), choose = window, max if upper else min
    event = estimate_within(f, n, target, within, window=start, side="upper" if upper else "lower")
    assert agrees(event, lambda x: abs(choose(average(f, x, j) for j in range(start, n + 1)) - target) < within)


@given(spaces.flatmap(brute.measures_on), st.integers(1, 4), tolerances)
def test_the_weak_law(measures, n, within):
    ranges = [(A, [m.expectation(A) for m in measures]) for A in all_events(measures[0].space)]
    assert agrees(
        weak_law(measures, n, within),
        lambda x: all(min(masses) - within < average(A, x, n) < max(masses) + within for A, masses in ranges),
    )


@given(st.lists(brute.events_on(Space("abc")), min_size=1, max_size=3), st.integers(0, 2))
def test_shifted_rectangles(sides, steps):
    assert agrees(shift(rectangle(sides), steps), lambda x: all(side[z] for side, z in zip(sides, x[steps:])))


@given(brute.gambles_on(brute.coin**2), brute.gambles_on(CountSpace(brute.coin, 3)))
def test_arithmetic_and_logic(pair, counts):
    f, g = shift(pair, 2), shift(counts, 0)

    def values(x):
        return pair[x[2:4]], counts[x[:3].count("h"), x[:3].count("t")]

    assert agrees(
        1 - abs(f * g - f / 3) + 2 * -g, lambda x: next(1 - abs(a * b - a / 3) - 2 * b for a, b in [values(x)])
    )
    A, B = f.compare("<", g), g.compare(">=", "1/2")
    assert agrees(A ^ B, lambda x: next((a < b) != (b >= Q(1, 2)) for a, b in [values(x)]))
    assert agrees(A.union(~B), lambda x: next(a < b or b < Q(1, 2) for a, b in [values(x)]))


@given(brute.gambles_on(brute.coin**2), brute.gambles_on(CountSpace(brute.coin, 2)))
def test_gambles_on_variables_that_are_apart(pair, counts):
    X = Variables(brute.coin)
    assert agrees(X.at(pair, 4, 2), lambda x: pair[x[3], x[1]])
    assert agrees(X.at(counts, 1, 4), lambda x: counts[(x[0], x[3]).count("h"), (x[0], x[3]).count("t")])


def test_events_are_values():
    def event():
        return apparent_divergence(brute.coin, 4, 2, "1/4") & shift(brute.same, 1)

    assert event() == pickle.loads(pickle.dumps(event())) != ~event()
    assert hash(event()) == hash(event())

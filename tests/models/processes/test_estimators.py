"""The Walley-Fine estimator, and estimates along selection rules."""

import math
from fractions import Fraction as Q

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exact import (
    InputError,
    LimitError,
    SelectionBound,
    SlowSequence,
    Space,
    by_digit,
    periodic,
    selection_estimate,
    selection_rule,
    verify,
    walley_fine,
    walley_fine_trajectory,
)
from tests.certificates import accepted
from tests.models.processes import brute
from tests.models.processes.brute import coin, heads, p, q

example = by_digit(coin.sequence([p, q]), 2)
odd, even, always = (periodic(selection_rule(bits)) for bits in ([1, 0], [0, 1], [1]))


def test_the_least_averages_of_each_outcome_leave_the_simplex():
    assert [accepted(walley_fine(example, f, 4095)[0]) for f in (heads, ~heads)] == ["42/95", "6143/12285"]
    assert [walley_fine(coin.sequence("ht"), f, window=1)[0] for f in (heads, ~heads)] == ["1/2", 0]


@pytest.mark.parametrize(
    ("share", "first"), [("1/2", "733007751850/1649267441663"), ("3/4", "4/9"), (1, "3298534883326/6597069766653")]
)
def test_proportional_windows(share, first):
    found = [walley_fine(example, heads, n, lambda n: Q(share) * n)[0] for n in (2199023255551, 3298534883327)]
    assert found == [first, "4398046511102/9895604649981"]


def test_the_extreme_is_inside_a_window_of_a_hundred_digits():
    B = 10**100
    lower, upper = map(accepted, walley_fine(coin.sequence("ht") * B + coin.sequence("tth") * B + ["h"], heads))
    start = math.isqrt(5 * B) + 1 | 1
    assert (lower, lower.index, upper) == (Q(2 * B - 1, 5 * B - 1), 5 * B - 1, Q(start + 1, 2 * start))


@given(st.lists(st.sampled_from(["h", "t", p]), min_size=1, max_size=25), st.randoms(use_true_random=False))
def test_a_trajectory_with_any_window(letters, random):
    worth = [{"h": 2, "t": -1, p: 0}[letter] for letter in letters]
    starts = {n: random.randint(1, n) for n in range(1, len(letters) + 1)}
    windows = [[Q(sum(worth[:j]), j) for j in range(start, n + 1)] for n, start in starts.items()]
    found = walley_fine_trajectory(coin.sequence(letters), [2, -1], window=starts.get)
    assert accepted(found) == [(min(window), max(window)) for window in windows]


@pytest.mark.parametrize("window", [None, lambda n: n, lambda n: Q(n, 1000) if n % 2 else n])
@pytest.mark.parametrize("words", [(["t"], ["h"]), ([q], [p, p, q])])
def test_the_estimates_of_a_slow_sequence_oscillate(words, window):
    slow = SlowSequence(*map(coin.sequence, words), heads, window)
    verdict = accepted(slow.oscillates(6))
    assert "no limit" in verdict.reason
    for block, n in enumerate(verdict.indices, 1):
        level = coin.sequence(words[1 - block % 2]).average(heads)
        assert all(abs(x - level) < slow.within / block for x in walley_fine(slow.sequence, heads, n, window))


def test_a_window_that_stays_behind_is_refused():
    with pytest.raises(LimitError, match="must tend to infinity"):
        SlowSequence(coin.sequence("t"), coin.sequence("h"), heads, window=1).checkpoints(2)
    with pytest.raises(InputError, match="at n = 2 it starts at 3"):
        walley_fine(coin.sequence("ht"), heads, window=3)


def test_selection_rules_reveal_the_two_coins():
    alternating = periodic(coin.sequence([p, q]))
    assert accepted(selection_estimate(alternating, [odd, even, always], 10)) == [p, q, brute.bent("1/2")]
    assert selection_estimate(alternating, [odd, even, always], 9, least=5).rules == (0, 2)
    far = selection_estimate(alternating, [odd, even], 10**50)
    assert accepted(far) == [p, q] and verify(far.certificate).uncovered


def test_a_rule_may_look_at_the_past():
    def after_heads(past):
        return past.length and past[past.length] == "h"

    assert accepted(selection_estimate(coin.sequence("hhtht"), [after_heads])) == [p]


def test_the_tail_of_alternating_coins():
    tail = SelectionBound(periodic(coin.sequence([p, q])), [always], 20, 20, "1/4")
    assert accepted(tail.probability) == Q(3910144, 129140163)
    assert float(accepted(tail.bound).lower) == pytest.approx(4 * math.exp(-5 / 8), rel=1e-14)
    assert float(accepted(tail.hoeffding).upper) == pytest.approx(4 * math.exp(-5 / 2), rel=1e-14)
    assert accepted(tail.holds()) and accepted(tail.holds(hoeffding=True))


@given(st.data(), st.sampled_from([Q(1, 6), Q(1, 3), Q(1, 2)]), st.integers(1, 4))
def test_the_tail_equals_enumeration(data, within, least):
    space = Space("abc")
    steps = (data.draw(brute.measures_on(space, 4)) * 4)[:4]
    rules = [[1] * 4, *data.draw(st.lists(st.lists(st.integers(0, 1), min_size=4, max_size=4), max_size=2))]
    picks = [[i for i in range(4) if rule[i]] for rule in rules if sum(rule) >= least]

    def deviates(x):
        return any(abs(sum((x[i] == z) - steps[i][z] for i in s)) >= within * len(s) for s in picks for z in space)

    verdict = accepted(SelectionBound(steps, rules, 4, least, within).holds())
    assert verdict.probability == brute.mean(brute.law(steps), deviates)

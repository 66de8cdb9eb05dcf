import pickle
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from exact import InputError, LimitError, Model, Space, rational
from exact.numbers.rationals import power, text
from exact.numbers.vectors import Vector, combine
from tests.certificates import accepted

space = Space("abc")


@pytest.mark.parametrize("quarter", ["1/4", " 0.25 ", "25e-2", "−1/-4", Decimal("0.25"), sympy.Rational(1, 4)])
def test_spellings_of_a_number(quarter):
    assert type(rational(quarter)) is Fraction
    assert rational(quarter) == Fraction(1, 4)


@pytest.mark.parametrize(
    "bad", [0.25, np.float64(1), sympy.Float(1), "0,25", "1 1/2", "1/0", "nan", Decimal("inf"), None]
)
def test_what_is_no_exact_number(bad):
    with pytest.raises(InputError):
        rational(bad)


@pytest.mark.parametrize(
    "huge", [lambda: rational("1e100000"), lambda: rational("1e-" + "9" * 30), lambda: power(Fraction(10), 10**10)]
)
def test_huge_numbers_are_refused_before_they_are_computed(huge):
    with pytest.raises(LimitError):
        huge()


def test_long_answers_print_and_are_checked():
    limit, long = sys.get_int_max_str_digits(), 10**5000 + 1
    assert text(Fraction(1, long)) == "1/1" + "0" * 4999 + "1"
    assert str(accepted(Model(space).upper([long, 0, 1]))) == "1" + "0" * 4999 + "1"
    assert sys.get_int_max_str_digits() == limit


def test_numpy_integers_do_not_wrap():
    assert list(space.gamble(np.array([2**62, 1, 0])) * np.int64(4)) == [2**64, 4, 0]


numbers = st.fractions(max_denominator=12) | st.sampled_from([2**31, 2**62, -(2**63), 2**63 - 1, Fraction(1, 2**63)])


@given(st.lists(st.tuples(numbers, numbers), min_size=1, max_size=3), numbers, st.sampled_from([1, 1000]))
def test_vectors_agree_with_fractions(pairs, factor, repeats):
    left, right = (Vector.of(list(values) * repeats) for values in zip(*pairs))
    assert combine([(factor, left), (-1, right)]) == Vector.of([factor * x - y for x, y in pairs] * repeats)
    assert left.times(right) == Vector.of([x * y for x, y in pairs] * repeats)
    assert left.dot(right) == repeats * sum(x * y for x, y in pairs)


def test_three_ways_to_give_a_gamble():
    gambles = {space.gamble(form) for form in ([0, 1, 2], {"c": 2, "a": 0, "b": 1}, "abc".index)}
    assert [pickle.loads(pickle.dumps(each)) for each in gambles] == [space.gamble([0, "1", Fraction(2)])]


def test_a_lifted_gamble_depends_on_its_own_factors():
    digits = Space([0, 1])
    product = space * digits * space
    lifted = product.lift((space * digits).gamble(lambda x: "abc".index(x[0]) * 10 + x[1]), 2, 1)
    assert lifted == product.gamble(lambda x: "abc".index(x[2]) * 10 + x[1])


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (lambda: Space(["a", "a"]), "listed twice"),
        (lambda: Space({"a", "b"}), "order"),
        (lambda: space.gamble({"a": 1}), "no value for b, c"),
        (lambda: space.measure(["1/2", "1/3", 0]), "sum to 5/6"),
        (lambda: space.measure([2, -1, 0]), "b is negative"),
        (lambda: space.gamble([1, 1, 1]) / [1, 0, 1], "zero at the outcome b"),
        (lambda: space.gamble([1, 1, 1]) + Space("xyz").everything, "is needed here"),
        (lambda: (space**15).everything, "10,000,000"),
    ],
)
def test_errors_name_the_cause(bad, cause):
    with pytest.raises(InputError, match=cause):
        bad()


def test_labels_cannot_steer_a_terminal():
    assert "\x1b" not in repr(Space(["\x1b[2J"]).gamble([1]))


@pytest.mark.parametrize(
    "action",
    [
        lambda: space.gamble(10**5000),
        lambda: space.event(10**5000),
        lambda: rational([10**5000]),
        lambda: Model(space).lower([1, 2, 3], rule=10**5000),
        lambda: Space(range(3)).event(range(10**15)),
    ],
)
def test_huge_input_of_the_wrong_kind_is_named(action):
    with pytest.raises(InputError):
        action()

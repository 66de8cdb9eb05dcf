"""Arithmetic on an Exact gives another, with the value that a Fraction gives."""

import operator
from fractions import Fraction

import numpy as np
import pytest

from exact.numbers.rationals import Exact, for_users, rational, reduced


@pytest.mark.parametrize("operation", [operator.add, operator.sub, operator.mul, operator.truediv])
@pytest.mark.parametrize("other", [1, -6, Fraction(3, 2**62), Exact(1), Fraction(np.int64(2**62), np.int64(3))])
def test_results_are_exact_and_operands_stay_as_they_are(operation, other):
    number, kind = Exact(2**62, 9), type(other)
    plain = Fraction(2**62, 9), Fraction(int(other.numerator), int(other.denominator))
    for result, expected in [
        (operation(number, other), operation(*plain)),
        (operation(other, number), operation(*plain[::-1])),
    ]:
        assert type(result) is Exact and result.as_integer_ratio() == expected.as_integer_ratio()
    assert type(other) is kind


def test_fractions_that_are_built_quickly_are_whole_fractions():
    for number in (reduced(Exact, -6, 4), for_users(Fraction(np.int64(-3), np.int64(2))), rational(Exact(-3, 2))):
        assert (number.numerator, number.denominator, hash(number)) == (-3, 2, hash(-1.5))
        assert type(number.numerator) is type(number.denominator) is int

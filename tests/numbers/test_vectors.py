"""One vector type serves rationals and larger fields."""

from fractions import Fraction

import sympy

from exact.numbers.vectors import Vector


def test_each_entry_is_written_in_lowest_terms_at_any_length():
    assert Vector([0, 3, -4, 6, -12, 1], 6).to_json() == ["0", "1/2", "-2/3", "1", "-2", "1/6"]
    assert Vector([2, -2 * 10**5000, 1], 2 * 10**5000).to_json() == ["1/1" + "0" * 5000, "-1", "1/2" + "0" * 5000]


def test_entries_of_a_larger_field_mix_with_rational_vectors():
    x = sympy.Symbol("x")
    halves, varying = Vector.of([Fraction(1, 2), Fraction(3, 2)]), Vector.of([x, 1])
    assert list(halves.plus(2, varying)) == [2 * x + Fraction(1, 2), Fraction(7, 2)]
    assert list(halves.plus(x, halves)) == [x / 2 + Fraction(1, 2), 3 * x / 2 + Fraction(3, 2)]
    assert list(halves.times(varying)) == [x / 2, Fraction(3, 2)]
    assert halves.dot(varying) == varying.dot(halves) == halves.weigh({0: x, 1: 1}) == x / 2 + Fraction(3, 2)
    assert Vector.orthogonal({7: varying, 8: halves}, {0: 1, 1: -x}) == [7]
    assert varying.take([1]) == Vector([1])
    assert {varying: 1}[Vector.of([x, Fraction(1)])] == 1

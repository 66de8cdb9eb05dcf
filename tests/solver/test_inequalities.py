"""Strict and weak inequalities, on regions small enough to draw."""

from fractions import Fraction

import pytest

from exact.numbers.vectors import Vector
from exact.solver.inequalities import Inequality, equation, infimum, relative_interior, solve_affine


def above(*form, strict=False):
    return Inequality(Vector.of([Fraction(entry) for entry in form]), strict)


SEGMENT = [above(1, 0, 0), above(0, 1, "-1/3", strict=True), *equation(Vector([1, 1, -1]))]


def test_a_point_meets_every_inequality():
    x, y = solve_affine(2, SEGMENT)
    assert x >= 0
    assert y > Fraction(1, 3)
    assert x + y == 1


def test_a_strict_end_is_left_out():
    assert isinstance(solve_affine(1, [above(1, "-1/3"), above(-3, 1)]), Vector)
    multipliers = solve_affine(1, [above(1, "-1/3", strict=True), above(-3, 1)])
    assert multipliers[0] == 3 * multipliers[1] > 0


def test_the_relative_interior_of_a_segment():
    (x, y), level = relative_interior(2, SEGMENT)
    assert (level, x + y) == ([2, 3], 1)
    assert 0 < x < Fraction(2, 3)
    with pytest.raises(ValueError, match="no solution"):
        relative_interior(1, [above(1, -1), above(-1, 0)])


def test_an_infimum_need_not_be_attained():
    assert infimum(SEGMENT, Vector([0, 1], 2)) == Fraction(1, 6)
    assert infimum(SEGMENT[:2], Vector([-1, 0])) is None
    assert infimum([], Vector([1])) is None

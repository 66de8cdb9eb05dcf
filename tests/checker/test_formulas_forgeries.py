"""The checker's arithmetic on formulas, and what it refuses."""

from fractions import Fraction as Q

import pytest

from exact.checker.arithmetic.formulas import Field
from exact.checker.arithmetic.infix import infix
from exact.checker.arithmetic.polynomials import Point, count_roots, sign_between
from exact.checker.kernel.cells import RationalPoint
from exact.checker.reading import Rejected


def value(code, x="2", y="-3"):
    field = Field(["x", "y"])
    field.cell = RationalPoint(field, [Q(x), Q(y)])
    return field.value(code)


@pytest.mark.parametrize(
    "code",
    [
        "+3*x^2*y^1-1+1*x^1-1*x^1 -37 =",
        "1 x / 1 y / + 1/6 =",
        "1 y 1/2 * / -2/3 =",
        "1 1 x / y / / -6 =",
        "x x 1 + / 2 ^ 4/9 =",
        "y -1 ^ -1/3 =",
        "y 0 ^ 1 =",
        "1/2 x - 0 x * + 1 * -3/2 =",
        "x y @min y @abs + 0 =",
        "x y @max 1 1 = @if 2 =",
        "x 2 <= x 2 >= & x 2 < x 2 > | ! &",
        "x y < x y != =>",
        "1 x / 0 > -1 x / 0 < &",
        "1 1000 ^ 1 =",
        "x 1000 ^ 0 >",
    ],
)
def test_true_formulas(code):
    assert value(code) is True
    assert value(f"{code} x y < =>") is False


@pytest.mark.parametrize(
    ("code", "because"),
    [
        ("1 0 /", "division by zero"),
        ("1 x 2 - /", "division by zero"),
        ("x 2 - -1 ^", "division by zero"),
        ("x 1/2 ^", "whole number"),
        ("x x ^", "whole number"),
        ("1 1001 ^", "too large"),
        ("2 1000 ^ 1000 ^", "too large"),
        ("x 2 1000 ^ * 1000 ^", "too large"),
        ("x y + 1 + 1000 ^", "power has too many terms"),
        ("x 1000 ^ x *", "degree"),
        ("1 x / 1000 ^ x /", "degree"),
        ("+1*x^1000*y^1", "degree"),
        ("+1*x^0", "range"),
        ("z", "neither a number nor a parameter"),
        ("x y", "more than one value"),
        ("x y < 1 +", "mixes"),
        ("x !", "mixes"),
        ("x x y < @if", "negative somewhere"),
    ],
)
def test_formulas_without_a_value(code, because):
    with pytest.raises(Rejected, match=because):
        value(code)


def test_a_field_refuses_odd_names_large_products_and_truths_as_numbers():
    for names in (["x", "x"], ["1"], [f"x{i}" for i in range(65)]):
        with pytest.raises(Rejected, match="list of names"):
            Field(names)
    wide = "".join(f"+1*x^{i}*y^{j}" for i in range(1, 40) for j in range(1, 40))
    with pytest.raises(Rejected, match="too many terms"):
        value(f"{wide} {wide} *")
    with pytest.raises(Rejected, match="a number stands"):
        Field([]).truth("1")
    with pytest.raises(Rejected, match="truth value stands"):
        Field([f"x{i}" for i in range(64)]).number("0 0 =")


def test_a_value_that_depends_on_the_cell_is_not_remembered():
    field = Field(["x", "y"])
    for point, sign in ((1, 1), (-1, -1)):
        field.cell = RationalPoint(field, [Q(point), Q(0)])
        assert field.number("x @abs") - sign * field.number("x") == 0
    assert str(field.number("1 x / 2 / 2 ^")) == "+1 4 / -1*x^1 / -1*x^1 /"


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("x y 1 - - 2 * 1/2 /", "(x - (y - 1))*2/(1/2)"),
        ("+1*x^1-11*y^12 2 *", "(x-11*y^12)*2"),
        ("x -1 y 2 ^ * + @abs 1 1 = @if", "abs(x - y^2)"),
        (
            "x 1 < ! x 2 < y 2 < | & x y @min -1 2 ^ = =>",
            "(not (x < 1) and (x < 2 or y < 2)) implies (min(x, y) = (-1)^2)",
        ),
    ],
)
def test_formulas_read_as_a_person_writes_them(code, text):
    assert infix(code) == text


def point(root, low, high):
    return Point({"root": list(map(str, root)), "between": [str(low), str(high)]})


def test_signs_at_and_between_points():
    two, zero = point([-2, 0, 1], 1, 2), Point("0")
    shared = point([6, 0, -5, 0, 1], 1, "3/2")  # (x^2 - 2)(x^2 - 3)
    assert [shared.sign_of(p) for p in ([-2, 0, 1], [-3, 0, 1], [-7, 5], [], [1, 1])] == [0, -1, 1, 0, 1]
    assert [two.compare(other) for other in (shared, zero, Point("3/2"), point([-3, 0, 1], 1, 2))] == [0, 1, -1, -1]
    assert [Point(x).compare(two) for x in ("0", "1", "5/4", "3/2", "2", "3")] == [-1, -1, -1, 1, 1, 1]
    assert [Point(x).compare(point([2, 0, -1], 1, 2)) for x in ("1", "5/4", "3/2", "2")] == [-1, -1, 1, 1]
    assert zero.compare(zero) == 0
    assert [sign_between(p, zero, two) for p in ([], [0, 2, 0, -1], [-1, 1], [1, -2, 1], [2, -2, 1])] == [
        0,
        1,
        None,
        None,
        1,
    ]
    assert [count_roots([0, 0, -2, 0, 1], *ends) for ends in ((None, None), (None, zero), (zero, None))] == [3, 1, 1]
    assert sign_between([0, 0, 0, 1], None, zero) == -1
    assert point([-1, 101, -101, 100], "-1/2", 4).sign_of([0, 1]) == 1  # (100x - 1)(x^2 - x + 1)


@pytest.mark.parametrize(
    ("root", "low", "high", "because"),
    [
        ([-2, 0, 1], 2, 3, "does not change sign"),
        ([-2, 0, 1], 2, 1, "does not change sign"),
        ([-1, 1], 1, 2, "does not change sign"),
        ([0, -2, 0, 1], -2, 2, "more than one root"),
        ([0, 0, 0, 1], -1, 1, "not simple"),
        ([1] * 1002, 0, 1, "degree"),
    ],
)
def test_a_point_must_be_isolated(root, low, high, because):
    with pytest.raises(Rejected, match=because):
        point(root, low, high)
    with pytest.raises(Rejected, match="unknown keys"):
        Point({"root": ["0", "1"], "between": ["-1", "1"], "unless": "1"})

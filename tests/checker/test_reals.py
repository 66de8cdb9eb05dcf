"""The checker's real numbers, against published digits, identities, and FLINT's ball arithmetic."""

from fractions import Fraction
from random import Random

import pytest
from flint import arb, ctx, fmpq

from exact.checker.allowance import TooCostly, allowance
from exact.checker.arithmetic.reals import OPERATIONS, compare, enclose
from exact.checker.reading import Rejected


def real(tree):
    return OPERATIONS[tree[0]](*map(real, tree[1:])) if isinstance(tree, tuple) else Fraction(tree)


@pytest.mark.parametrize(
    ("tree", "digits"),
    [
        (("exp", 1), "2.718281828459045235360287471352"),
        (("log", 2), "0.693147180559945309417232121458"),
        (("sqrt", 2), "1.414213562373095048801688724209"),
        (("neg", ("^", 2, "1/3")), "-1.259921049894873164767210607279"),
    ],
)
def test_thirty_places(tree, digits):
    assert compare(real(tree), Fraction(digits)) == 1
    assert compare(real(tree), Fraction(digits) + Fraction(1, 10**30)) == -1


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (("*", ("sqrt", 2), ("sqrt", 8)), 4),
        (("sqrt", 8), ("*", 2, ("sqrt", 2))),
        (("/", -1, ("sqrt", 2)), ("neg", ("sqrt", "1/2"))),
        (("^", "27/8", "-2/3"), "4/9"),
        (("^", ("neg", ("sqrt", 2)), 3), ("neg", ("sqrt", 8))),
        (("exp", ("log", 3)), 3),
        (("log", ("exp", -3)), -3),
        (("^", 0, 0), 1),
        (("floor", ("sqrt", 10**60 - 1)), 10**30 - 1),
        (("ceil", ("neg", ("exp", 1))), -2),
        (("abs", ("neg", ("sqrt", 3))), ("max", 1, ("sqrt", 3), ("log", 5))),
    ],
)
def test_identities(left, right):
    assert compare(real(left), real(right)) == 0


@pytest.mark.parametrize(
    "tree", [("log", 0), ("log", ("log", "1/2")), ("sqrt", -1), ("/", 1, 0), ("^", 0, -1), ("^", -1, ("sqrt", 2))]
)
def test_what_is_undefined_is_rejected(tree):
    with pytest.raises(Rejected):
        real(tree)


def test_equal_numbers_in_different_forms_are_never_put_in_order():
    with pytest.raises(TooCostly), allowance(0, 0.01):
        compare(real(("*", ("exp", 1), ("exp", 1))), real(("exp", 2)))


def test_coarse_enclosures_hold_the_number():
    random = Random(1)

    def drawn(depth):
        if not depth:
            top, bottom = random.choice([-1, 1]) * random.randint(1, 9), random.randint(3, 7)
            return Fraction(top, bottom), arb(fmpq(top, bottom))
        (x, a), (y, b) = drawn(depth - 1), drawn(random.randrange(depth))
        square = ("+", ("*", x, x), 1)
        options = [(("+", x, y), a + b), (("*", x, y), a * b), (("/", y, square), b / (a * a + 1))]
        options += [(("log", square), (a * a + 1).log()), (("sqrt", square), (a * a + 1).sqrt())]
        return random.choice([*options, (("exp", ("/", x, square)), (a / (a * a + 1)).exp())])

    with ctx.workprec(200):
        for _ in range(300):
            tree, ball = drawn(3)
            low, high = (arb(fmpq(*end.as_integer_ratio())) for end in enclose(real(tree), 3))
            assert not low > ball
            assert not high < ball


def test_a_form_that_doubles_at_each_step_uses_up_the_allowance():
    def doubled(times):
        return OPERATIONS["+"](*[doubled(times - 1)] * 2) if times else real(("exp", 1))

    with pytest.raises(TooCostly), allowance(0, 1):
        compare(doubled(60), doubled(60))

"""Refutations of polynomial systems, each added up again by sympy and by the checker's rule."""

import pytest
import sympy

from exact.checker.arithmetic.formulas import Field
from exact.checker.kernel.products import Fact, require_contradiction
from exact.checker.reading import Rejected
from exact.numbers.rational_functions import ring_of
from exact.solver.positivity import Condition, refutation

NAMES = ("x", "y", "z", "w")
x, y, z, w = ring_of(NAMES).gens()
CUBE = [x, 1 - x, y, 1 - y, z, 1 - z]

TRUE = {
    "Handelman": (CUBE, 1 - x * y * z),
    "a product of previsions": ([x, y - z, w - x * y], w - x * z),
    "squares": ([], x**2 + y**2 + z**2 - x * y - y * z - x * z),
    "uneven squares": ([], 13 * x**2 - 34 * x * y + 29 * y**2 + 2 * x + 7),
    "Jensen": (CUBE, x * y**2 + (1 - x) * z**2 - (x * y + (1 - x) * z) ** 2),
    "Cauchy and Schwarz": ([], (x**2 + y**2) * (z**2 + w**2) - (x * z + y * w) ** 2),
    "the means of three": ([x, y, z], x**3 + y**3 + z**3 - 3 * x * y * z),
    "two zeros": (CUBE[:4], 9 * (x - y) ** 2 + (3 * x - 1) ** 2 * y),
    "on a disc": ([1 - x**2 - y**2], 3 - 2 * x - 2 * y),
    "an equation": ([x * y - 1, 1 - x * y], x**2 + y**2 - 2),
    "a multiple of an equation": ([x - y, y - x], x * z - y * z),
    "variance": (CUBE[:4], 1 - 4 * x * y * (1 - x * y)),
}


def negated(facts, goal):
    return [*map(Condition.of, facts), Condition.of(goal).negated()]


def follow(conditions, written):
    field = Field(list(NAMES))
    facts = [Fact(field.number(each.polynomial.code), each.strict) for each in conditions]
    require_contradiction(facts, written, field.number)


@pytest.mark.parametrize("name", TRUE)
def test_a_true_inequality_is_proved(name):
    conditions, symbols = negated(*TRUE[name]), sympy.symbols(NAMES)
    terms = refutation(conditions)
    total = sum(
        weight
        * sympy.prod(conditions[place].polynomial.expression(symbols) for place in factors)
        * (1 if root is None else root.expression(symbols) ** 2)
        for weight, factors, root in terms
    )
    assert sympy.expand(total) == 0
    follow(conditions, [term.to_json() for term in terms])


@pytest.mark.parametrize(("facts", "goal"), [(CUBE[:4], 1 - 5 * x * y * (1 - x)), ([], x**2 + y**2 - 3 * x * y)])
def test_a_false_one_is_not(facts, goal):
    assert refutation(negated(facts, goal), extra_degree=1) is None


@pytest.mark.parametrize(
    ("conditions", "written", "because"),
    [
        ([Condition.of(-(x**2))], [["1", 0], ["1", {"square": "x"}]], "may not be empty"),  # a square can be 0
        ([Condition.of(x**2, True)], [["1", 0], ["-1", {"square": "x"}]], "not positive"),
        ([Condition.of(-x * y, True)], [["1", 0], ["1", {"square": "x", "times": "y"}]], "unknown keys"),
        ([Condition.of(-(x**2), True)], [["1", 0], ["1", {"square": "x y * y /"}]], "a sign"),
    ],
)
def test_forged_squares_are_rejected(conditions, written, because):
    with pytest.raises(Rejected, match=because):
        follow(conditions, written)

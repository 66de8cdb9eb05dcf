"""Polynomial claims in several parameters, and the way their answers are written."""

from fractions import Fraction as Q
from itertools import product
from random import Random

import pytest
import sympy

from exact import Model, P, Parameters, Space, arbitrary_events, maximum, minimum
from tests.certificates import wholly_accepted
from tests.theorems.test_evaluation import statement

CUBE = Parameters(dict.fromkeys("xyz", "[0, 1]"))
x, y, z = map(CUBE.__getitem__, "xyz")


@pytest.mark.parametrize(
    "claim",
    [
        maximum(0, x * z - "1/2") >= 0,
        (x - y) ** 2 + (x - "1/3") ** 2 * y >= 0,
        (x**2 + y**2 <= 1).implies(x + y < "3/2"),
        minimum(x * y, y * z) <= maximum(x, z) * y,
        (x * y / (1 + x * y) <= x / (1 + x)),
        abs(x * y - z) <= maximum(x * y, z),
        (x * y == z).implies(z <= x),
        27 * x * y * z <= (x + y + z) ** 3,
    ],
    ids=str,
)
def test_a_true_claim_holds(claim):
    assert wholly_accepted(claim.for_all())


@pytest.mark.parametrize(
    ("claim", "point"),
    [
        (x * y * (1 - x) < "1/4", {"x": Q(1, 2), "y": 1}),
        ((x**2 + y**2 <= 1).implies(x + y < "7/5"), None),
        ((37 * x - 11) ** 2 + (41 * y - 13 * x) ** 2 >= "1/10000", None),
        ((x * y == "1/6").implies(x + y >= 1), {"x": Q(1, 2), "y": Q(1, 3)}),
    ],
    ids=str,
)
def test_a_false_one_has_a_simple_counterexample(claim, point):
    verdict = wholly_accepted(claim.for_all())
    assert verdict.status == "refuted"
    assert point is None or sorted(verdict.point.values()) == sorted(point.values())
    assert max(value.denominator for value in verdict.point.values()) < 1000


@pytest.mark.parametrize("seed", range(16))
def test_a_random_statement_has_its_own_truth(seed):
    asked, truth = statement(Random(seed), [x, y], 0, linear=False)
    verdict, grid = (asked & (x * y == x * y)).for_all(), product([Q(k, 6) for k in range(7)], repeat=2)
    if wholly_accepted(verdict):
        assert all(map(truth, grid))
    else:
        assert not truth(list(verdict.point.values()))


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        (maximum(x, y, z, x / 2), "max(x, y, z)"),
        (maximum(0, minimum(x - y, z)), "max(0, min(z, x - y))"),
        (maximum(x, y) - minimum(x, y), "abs(x - y)"),
        (1 - minimum(1, (1 + z) * (1 - x)), "max(0, x - z + x*z)"),
        (x**2 + y**2 <= 1, "true for x^2 + y^2 <= 1; false for x^2 + y^2 > 1"),
        (2 * x > y, "true for x > y/2; false for x <= y/2"),
    ],
)
def test_an_answer_is_written_as_by_hand(formula, text):
    assert str(formula.solved()) == text


def test_a_jump_is_no_maximum():
    A, B = arbitrary_events("A B")
    value = Model(A.space, [P(B) >= x, P(A & B) >= x * "1/2", P(~A & B) <= 0]).lower(A, given=B)
    assert str(value) == "0 for x = 0; 1 for x in (0, 1]"


def test_the_bound_of_balke_and_pearl():
    """Balke and Pearl (1997), Bounds on treatment effects from studies with imperfect compliance.

    ``p[y, d, z]`` is the chance of outcome y and treatment d under assignment z. An outcome of the space is a
    treatment for each assignment, and then an outcome for each treatment.
    """
    names = {key: "p{}{}_{}".format(*key) for key in product((0, 1), repeat=3)}
    sums = [sum(sympy.Symbol(names[y, d, z]) for y in (0, 1) for d in (0, 1)) for z in (0, 1)]
    ranges = Parameters(dict.fromkeys(names.values(), "[0, 1]"), where=[sympy.Eq(total, 1) for total in sums])
    p, space = {key: ranges[name] for key, name in names.items()}, Space([0, 1]) ** 4
    seen = {(y, d, z): space.event(lambda w, y=y, d=d, z=z: w[z] == d and w[2 + d] == y) for y, d, z in p}
    effect = Model(space, [P(seen[key]) == p[key] for key in p]).lower(lambda w: w[3] - w[2])
    published = [
        p[1, 1, 1] + p[0, 0, 0] - 1,
        p[1, 1, 0] + p[0, 0, 1] - 1,
        p[1, 1, 0] - p[1, 1, 1] - p[1, 0, 1] - p[0, 1, 0] - p[1, 0, 0],
        p[1, 1, 1] - p[1, 1, 0] - p[1, 0, 0] - p[0, 1, 1] - p[1, 0, 1],
        -p[0, 1, 1] - p[1, 0, 1],
        -p[0, 1, 0] - p[1, 0, 0],
        p[0, 0, 1] - p[0, 1, 1] - p[1, 0, 1] - p[0, 1, 0] - p[0, 0, 0],
        p[0, 0, 0] - p[0, 1, 0] - p[1, 0, 0] - p[0, 1, 1] - p[0, 0, 1],
    ]
    shown = str(effect)
    assert shown.startswith("max(") and shown.endswith("inconsistent elsewhere")
    assert shown.count(",") == len(published) - 1
    assert not wholly_accepted((effect != maximum(*published)).for_some())

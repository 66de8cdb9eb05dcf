"""Claims in several parameters."""

import operator
from fractions import Fraction as Q
from functools import reduce
from itertools import product
from random import Random

import pytest
import sympy

from exact import ExactError, Model, P, Parameters, Space, arbitrary_events, maximum, minimum
from tests.certificates import accepted

SQUARE = Parameters({"x": "[0, 1]", "y": "[0, 1]"})
x, y = SQUARE["x"], SQUARE["y"]
A, B = arbitrary_events("A B")


@pytest.mark.parametrize("count", [2, 3])
def test_the_frechet_bounds(count):
    cube = Parameters({f"x{i}": "[0, 1]" for i in range(count)})
    xs, events = [cube[name] for name in cube.symbols], arbitrary_events([f"A{i}" for i in range(count)])
    model = Model(events[0].space, [P(event) == p for event, p in zip(events, xs)], parameters=cube)
    every = reduce(operator.and_, events)
    assert accepted((model.lower(every) == maximum(0, sum(xs) - count + 1)).for_all())
    assert accepted((model.upper(every) == minimum(*xs)).for_all())


def test_a_refutation_has_a_simple_point_the_set_and_the_formula():
    model = Model(A.space, [P(A) >= x, P(B) >= y], parameters=SQUARE)
    verdict = accepted((model.lower(A & B) == x + y - 1).for_all())
    assert verdict.point == {"x": 0, "y": 0}
    assert "it holds exactly for x + y >= 1" in verdict.reason
    assert "is max(0, x + y - 1)" in verdict.reason


def test_conditional_bounds_multiply():
    model = Model(A.space, [P(B) >= x, P(A, given=B) >= y], parameters=SQUARE)
    assert accepted((model.lower(A & B) == x * y).for_all())
    assert accepted(model.lower(A & B).solved()).expression == sympy.Symbol("x") * sympy.Symbol("y")


def test_a_failure_on_a_line_or_at_a_point_alone_is_found():
    assert accepted((abs(3 * x - 1) + abs(7 * y - 2) > 0).for_all()).point == {"x": Q(1, 3), "y": Q(2, 7)}
    assert not accepted((1000 * x != 999 * y + "1/7").for_all())
    assert accepted((x * y <= 1).for_all())
    assert accepted((x * y < 1).for_all()).point == {"x": 1, "y": 1}


def test_a_range_may_be_a_polyhedron():
    p, q = sympy.symbols("p q")
    triangle = Parameters({p: "[0, 1]", q: sympy.Interval.Ropen(0, 1 - p)})
    model = Model(A.space, [P(A) >= p, P(~A & B) >= q], parameters=triangle)
    assert accepted((model.upper(~A & ~B) > 0).for_all())
    assert not accepted((model.lower(A) == 1).for_some())


def test_passing_at_samples_is_never_holds():
    assert ((x**2 - "1/2") ** 2 + (y**2 - "1/3") ** 2 > 0).for_all().status == "undecided"
    assert accepted((x**2 + y**2 <= 1).for_all()).point == {"x": 1, "y": 1}
    with pytest.raises(ExactError, match="no formula is known"):
        ((x**2 - "1/2") ** 2 + (y**2 - "1/3") ** 2 > 0).solved()


@pytest.mark.parametrize("seed", range(10))
def test_affine_bounds_give_the_numeric_answers(seed):
    space = Space(range(4))

    def assessments(first, second):
        random = Random(seed)
        bounds = (random.randint(-2, 2) * first + random.randint(-2, 2) * second - 1 for _ in range(4))
        return [P([random.randint(-3, 3) for _ in space]) >= bound for bound in bounds]

    answer = accepted(Model(space, assessments(x, y), parameters=SQUARE).lower([3, -1, 0, 2]).solved())
    for point in product([Q(k, 6) for k in range(7)], repeat=2):
        model = Model(space, assessments(*point))
        [value] = [value for where, value in answer.pieces if where.holds(point)]
        if model.avoids_sure_loss():
            assert answer.at(x=point[0], y=point[1]) == model.lower([3, -1, 0, 2])
        else:
            assert value == "inconsistent"

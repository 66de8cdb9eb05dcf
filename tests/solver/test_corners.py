"""Packed lines hold every entry, and a ratio on the corners is what the program of its condition finds."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest

from benchmarks import workloads
from exact import Model, P, Space, verify
from exact.models.desirability.cone import Cone
from exact.solver import LinearProgram, Row, plain_pivoting
from exact.solver.corners import Corners
from exact.solver.simplex import integer_tableau
from tests.solver.problems import assert_batch_proved, assert_proved, program, vector


@pytest.mark.parametrize("size", [1, 2**16 - 1, 10**30])
@pytest.mark.parametrize("room", [2, 2**40])
def test_minors_at_hadamards_bound_with_costs_that_fill_the_room(size, room):
    lines = [[size * (-1) ** (i & j).bit_count() for j in range(4)] for i in range(4)]
    rows = [Row([-x for x in line], -sum(line) - Fraction(1, 10**40)) for line in lines]
    start = integer_tableau(4, rows)
    start.minimise([0] * 4)
    corners = Corners(start, [row.coefficients for row in rows], room)
    for cost in product([1 - room, 0, room - 1], repeat=4):
        top, bottom, optimum = corners.least(cost)
        assert_proved(rows, cost, optimum(cost))
        assert Fraction(top, bottom) == optimum(cost).value
    assert corners.least((0, -room, 0, 0)) is None


@pytest.mark.parametrize("kind", ["degenerate", "plain", "near 64 bits"])
@pytest.mark.parametrize("count", [10, 110])
def test_a_batch_whose_later_costs_are_far_larger(kind, count):
    rng = Random(kind)
    for shift in (0, 3, 40, 600):
        rows = program(rng, kind, 3, 3, bounded=True)
        costs = [[x << shift * (i % 7 == 5) for x in vector(rng, "plain", 3)] for i in range(count)]
        assert_batch_proved(rows, costs, LinearProgram(3, rows).minimise_many(costs))


@pytest.mark.parametrize("rule", ["natural", "regular"])
@pytest.mark.parametrize("make", [workloads.dense, workloads.events])
def test_new_conditions(monkeypatch, make, rule):
    rng, space, ratios, least_ratio = Random(0), Space(range(7)), [], Cone.least_ratio
    monkeypatch.setattr(Cone, "least_ratio", lambda *given: ratios.append(least_ratio(*given)) or ratios[-1])
    bounds, gambles = make(7, 5, 15)
    assessments = [P(space.gamble(gamble) / 3) >= bound / 3 for gamble, bound in bounds]
    assessments.append(P([1, 0, 0, 0, 0, 0, 0], [0, 1, 2]) <= "99/100")
    model = Model(space, assessments)
    for gamble in gambles:
        question = space.gamble(gamble) / 7, rng.sample(range(7), rng.randint(2, 6))
        value = model.upper(*question, rule=rule)
        assert verify(value.certificate)
        with plain_pivoting():
            assert value == Model(space, assessments).upper(*question, rule=rule)
    assert any(ratios) and not all(ratios[::2])

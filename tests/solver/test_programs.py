"""Every method gives a result that proves itself, on programs chosen to be awkward."""

from fractions import Fraction
from random import Random

import pytest

from exact.solver import FieldProgram, Infeasible, LinearProgram, Optimal, Row
from exact.solver.guided import FloatGuidedSolver
from tests.solver.problems import (
    ENTRIES,
    assert_batch_proved,
    assert_proved,
    assert_results_prove_themselves,
    program,
    vector,
)

SHAPES = [(1, 1), (3, 3), (5, 8), (8, 5), (70, 2), (2, 40)]


@pytest.mark.parametrize("kind", ENTRIES)
@pytest.mark.parametrize("solver", [LinearProgram, FloatGuidedSolver.of])
def test_results_prove_themselves(solver, kind):
    assert_results_prove_themselves(solver, kind, SHAPES * 8)


@pytest.mark.parametrize("kind", ENTRIES)
def test_batches_prove_themselves(kind):
    rng = Random(kind)
    for width, height in SHAPES[:5] * 3:
        rows = program(rng, kind, width, height, bounded=True)
        costs = [vector(rng, rng.choice([kind, "plain"]), width) for _ in range(rng.choice([1, 5, 12]))]
        assert_batch_proved(rows, costs, FloatGuidedSolver.of(width, rows).minimise_many(costs))


@pytest.mark.parametrize(("width", "height", "count"), [(50, 45, 20), (5, 3000, 80), (3000, 4, 80), (3, 3, 9000)])
def test_batches_that_are_solved_in_parts(width, height, count):
    rng = Random(width)
    rows = [Row((1,) * width, 1, True)]
    for _ in range(height):
        row = vector(rng, "plain", width)
        rows.append(Row(row, Fraction(sum(row), width) - rng.randint(1, 5)))
    costs = [vector(rng, "plain", width) for _ in range(count)]
    batch = LinearProgram(width, rows).minimise_many(costs)
    assert len(batch.numerators) == count
    for i in {0, count // 2, count - 2, count - 1}:
        assert_proved(rows, costs[i], batch.optimum(i))
        assert Fraction(batch.numerators[i], batch.denominators[i]) == batch.optimum(i).value


@pytest.mark.parametrize("exponent", [-400, -310, -20, -10, 15, 20, 310, 400])
@pytest.mark.parametrize("solver", [LinearProgram, FloatGuidedSolver.of])
def test_one_coefficient_of_any_size(solver, exponent):
    """With ``t x >= y`` and ``x + y = 1``, the least ``x`` is ``1 / (1 + t)``."""
    t = Fraction(10) ** exponent
    rows = [Row((1, 1), 1, True), Row((t.numerator, -t.denominator))]
    assert solver(2, rows).minimise((1, 0)).value == 1 / (1 + t)
    assert solver(2, [Row((1, 2), t)]).minimise((3, 4)).value == 2 * t
    assert isinstance(solver(1, [Row((1,), 1 + t), Row((-1,), -1)]).minimise((1,)), Infeasible)


def test_a_program_on_which_the_largest_coefficient_rule_cycles():
    """Beale's example, with its rows and cost scaled to integers."""
    rows = [Row((-1, 32, 4, -36)), Row((-1, 24, 1, -6)), Row((0, 0, -1, 0), -1)]
    assert LinearProgram(4, rows).minimise((-3, 80, -2, 24)).value == -5
    rows = [Row([Fraction(x, scale) for x in row.coefficients], row.bound) for row, scale in zip(rows, (4, 2, 1))]
    assert FieldProgram(4, rows).minimise((-3, 80, -2, 24)).value == -5


def test_a_field_program_starts_from_any_basis():
    rng = Random(1)
    for _ in range(40):
        first, second = (program(rng, "degenerate", 4, 4, bounded=True) for _ in range(2))
        cost = vector(rng, "plain", 4)
        start = FieldProgram(4, first).minimise(cost)
        assert_proved(
            second, cost, FieldProgram(4, second).minimise(cost, start if isinstance(start, Optimal) else None)
        )


def test_rows_of_zeros_and_empty_batches():
    assert isinstance(FloatGuidedSolver.of(2, [Row((0, 0), 1)]).minimise((1, 1)), Infeasible)
    assert FloatGuidedSolver.of(2, [Row((0, 0), 0, True)]).minimise((1, 1)).value == 0
    assert LinearProgram(50, [Row((1,) * 50, 1)] * 50).minimise_many([]).numerators == []
    with pytest.raises(ValueError, match="unbounded"):
        LinearProgram(1, [Row((1,), 1)]).minimise_many([(1,)] * 60 + [(-1,)])


@pytest.mark.parametrize("kind", ENTRIES)
def test_long_batches_on_tiny_programs(kind):
    rng = Random(kind)
    for width, height in [(1, 0), (1, 2), (2, 3), (3, 3), (4, 3)] * 4:
        rows = program(rng, kind, width, height, bounded=True)
        costs = [vector(rng, "plain" if height == 3 else kind, width) for _ in range(50)]
        assert_batch_proved(rows, costs, LinearProgram(width, rows).minimise_many(costs))


@pytest.mark.parametrize("size", [2**25, 2**40, 2**53, 2**62])
def test_costs_that_floats_cannot_tell_apart(size):
    rows = [Row((1, 1), Fraction(size, 3), True)]
    batch = LinearProgram(2, rows).minimise_many([(size + 1, size), (size, size + 1)] * 30)
    assert set(map(Fraction, batch.numerators, batch.denominators)) == {Fraction(size * size, 3)}


@pytest.mark.parametrize("kind", ["degenerate", "plain", "near ties"])
def test_narrow_programs(kind):
    rng = Random(kind)
    for width, height in [(7000, 4), (5, 5500)]:
        rows, cost = program(rng, kind, width, height, bounded=True), vector(rng, kind, width)
        assert_proved(rows, cost, LinearProgram(width, rows).minimise(cost))


@pytest.mark.parametrize("memory", [0, 10**8])
@pytest.mark.parametrize("kind", ["degenerate", "plain", "near 64 bits"])
def test_a_tiny_program_that_is_asked_again_and_again(monkeypatch, kind, memory):
    monkeypatch.setattr("exact.solver.corners.MEMORY", memory)
    rng = Random(kind)
    for width, height in [(1, 1), (3, 3), (5, 6)] * 4:
        rows = program(rng, kind, width, height, bounded=True)
        solved = LinearProgram(width, rows)
        for cost in (vector(rng, kind, width) for _ in range(12)):
            if isinstance(found := solved.least(cost), Infeasible):
                assert_proved(rows, cost, found)
            else:
                top, bottom, optimum = found
                assert Fraction(top, bottom) == optimum(cost).value
                assert_proved(rows, cost, optimum(cost))

"""No result depends on a search being right."""

from fractions import Fraction
from random import Random

import numpy as np
import pytest

from benchmarks import workloads
from exact.solver import LinearProgram, Row, highs, pivoting, rounded, search
from exact.solver.guided import FloatGuidedSolver
from exact.solver.problem import Basis, ScaledSparse
from exact.solver.system import Guesses, Matrix, System, integer_array
from tests.solver.problems import ENTRIES, assert_batch_proved, assert_proved, dot, program, vector


def masks(rng, width, height):
    """Mostly as many columns as rows, so that the nonsense is not thrown out at a glance."""
    size = rng.randint(0, min(width, height))
    sizes = (size, size if rng.random() < 0.9 else rng.randint(0, height))
    return tuple(np.isin(np.arange(n), rng.sample(range(n), k)) for n, k in zip((width, height), sizes))


@pytest.fixture
def nonsense(monkeypatch):
    rng = Random(0)

    def guesses(self, costs):
        found = [masks(rng, *self.program.matrix.shape[::-1]) for _ in costs]
        return Guesses(*map(np.array, zip(*found)))

    def by_highs(model):
        return None if rng.random() < 0.2 else masks(rng, model.getNumCol(), model.getNumRow())

    monkeypatch.setattr(search.BasisGuesser, "guesses", guesses)
    monkeypatch.setattr("exact.solver.guided.ENCLOSED_FROM", 0)
    monkeypatch.setattr(highs, "_run", by_highs)
    monkeypatch.setattr(rounded, "search", lambda rows, cost, *_: Basis.of(*masks(rng, len(cost), len(rows))))


@pytest.mark.parametrize("kind", ENTRIES)
def test_searches_that_return_nonsense(nonsense, kind):
    rng = Random(kind)
    for width, height in [(2, 2), (3, 4), (5, 3), (70, 1)] * 4 + [(9, 9)] * (kind != "any size"):
        rows, cost = program(rng, kind, width, height), vector(rng, kind, width)
        assert_proved(rows, cost, FloatGuidedSolver.of(width, rows).minimise(cost))
        rows = program(rng, kind, width, height, bounded=True)
        costs = [vector(rng, kind, width) for _ in range(8)]
        assert_batch_proved(rows, costs, FloatGuidedSolver.of(width, rows).minimise_many(costs))


def test_refinement_finishes_thin_programs_without_pivoting(monkeypatch):
    monkeypatch.delattr(pivoting, "finish")
    assessments, costs = workloads.thin(15, 45, 3)
    rows = [Row((1,) * 15, 1, True), *(Row(*assessment) for assessment in assessments)]
    costs += [[10**30 * x + y for x, y in zip(row.coefficients, costs[0])] for row in rows[1:3]]
    assert_batch_proved(rows, costs, LinearProgram(15, rows).minimise_many(costs))


@pytest.mark.parametrize(("width", "height"), [(1500, 17), (17, 1500)])
@pytest.mark.parametrize("primal_side", [0, 80])
def test_sifting_finds_the_optimum_of_narrow_programs(monkeypatch, width, height, primal_side):
    monkeypatch.setattr(search, "PRIMAL_SIDE", primal_side)
    monkeypatch.delattr(highs, "Refinement")
    monkeypatch.delattr(pivoting, "finish")
    assessments, costs = workloads.dense(width, height, 2)
    rows = [Row((1,) * width, 1, True), *(Row(*assessment) for assessment in assessments)]
    assert_batch_proved(rows, costs, LinearProgram(width, rows).minimise_many(costs))


def test_fixed_point_finishes_nearly_singular_programs_without_exact_pivoting(monkeypatch):
    monkeypatch.delattr(pivoting, "_solve")
    assessments, _ = workloads.thin(12, 36, 0)
    rows = [Row([int((x - bound) * 10**34) for x in gamble], 10**34) for gamble, bound in assessments]
    assert_proved(
        rows,
        (1,) * 12,
        pivoting.finish(FloatGuidedSolver.of(12, rows).prover, Basis((), ()), Matrix(np.ones((1, 12), int))),
    )


@pytest.mark.parametrize("kind", ENTRIES)
def test_the_float_filter_lets_no_violation_through(kind):
    """Every row and column misses or meets its bound by far less than floats can see."""
    rng, size = Random(kind), 200
    for scale in (Fraction(1), Fraction(10**330), Fraction(1, 10**330)):
        weights = ScaledSparse(
            [0, 1, 2], [rng.randint(1, 10**20) * scale.numerator for _ in range(3)], 3 * scale.denominator
        )
        lines, signs = [vector(rng, kind, 3) for _ in range(size)], [rng.randint(-1, 1) for _ in range(size)]
        products = [dot(line, weights.entries()) for line in lines]
        short = [i for i in range(size) if signs[i] > 0]
        bounds = [x + Fraction(sign, 10**900) for x, sign in zip(products, signs)]
        assert System(integer_array(lines, 3), bounds, [False] * size).violated_rows(weights).tolist() == short

        weights = weights._replace(denominator=1)
        cost = [int(dot(line, weights.entries())) - sign for line, sign in zip(lines, signs)]
        system = System(integer_array(lines, 3).T, [0] * 3, [False] * 3)
        assert system.violated_columns(weights, Matrix(integer_array([cost], size)), 0).tolist() == short


def test_the_float_filter_on_columns_that_a_huge_weight_misses():
    rng, size = Random(1), 1500
    weights = ScaledSparse([0, 1, 2], [10**60, 3**20, -(7**11)], 1)
    lines = [(0, rng.randint(1, 10**18), rng.randint(1, 10**18)) for _ in range(size)]
    cost = [int(dot(line, weights.entries())) + (-1 if j % 2 else 10**25) for j, line in enumerate(lines)]
    lines[0], cost[0] = (1, 0, 0), 10**60  # The other two rows have no say here.
    system = System(integer_array(lines, 3).T, [0] * 3, [False] * 3)
    assert system.violated_columns(weights, Matrix(integer_array([cost], size)), 0).tolist() == [*range(1, size, 2)]

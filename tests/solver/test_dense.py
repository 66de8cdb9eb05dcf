"""The methods for large dense programs: the dual search, exact solutions by refinement, and points on facets."""

import random
from fractions import Fraction

import numpy as np
import pytest

from benchmarks import workloads
from exact.solver import LinearProgram, Row, dual, lifting
from exact.solver.facets import points_on_facets
from exact.solver.guided import FloatGuidedSolver
from exact.solver.splitting import Splitting
from exact.solver.system import Matrix, integer_array
from tests.solver.problems import assert_batch_proved, assert_proved, program, vector


def assert_solves(rows, right, solution):
    numerators, denominator = solution
    assert denominator > 0
    assert [sum(Fraction(a * x, denominator) for a, x in zip(row, numerators)) for row in rows] == right


def random_system(rng):
    size, largest = rng.randint(1, 25), rng.choice([1, 100, 2**16 - 1])
    square = np.array([[rng.randint(-largest, largest) for _ in range(size)] for _ in range(size)])
    reach = 2 ** rng.choice([0, 31, 32, 33, 200])
    return square, *([rng.choice([-reach, reach, rng.randint(-reach, reach)]) for _ in range(size)] for _ in range(2))


def solve_both(square, right, left, bits):
    floats, given = square.astype(float), lifting.digits_of([*right, *left]).reshape(-1, 2, 1, len(square))
    if np.linalg.matrix_rank(floats) < len(square):
        return None
    reach, fractional = int(abs(square).max()) * len(square), bits // lifting.STEP + 1
    with np.errstate(all="ignore"):
        lifted = lifting.lift(floats[None], np.linalg.inv(floats)[None], given, fractional, reach)
    slack = lifted and int(abs(lifted[1]).max())
    return lifted and lifting.solutions(lifted[0][:, :, 0], lifting.STEP * fractional, slack, reach, 1)


def test_refinement_solves_a_system_and_its_transpose():
    rng, solved = random.Random(0), 0
    for _ in range(60):
        square, right, left = random_system(rng)
        if solutions := solve_both(square, right, left, 40 * len(square) + 60):
            assert_solves(square.tolist(), right, solutions[0])
            assert_solves(square.T.tolist(), left, solutions[1])
            solved += 1
    assert solved >= 45


@pytest.mark.parametrize("error", [1e-13, 1e-10, 1e-3, float("nan")])
def test_a_wrong_inverse_or_too_few_digits_give_no_wrong_solution(monkeypatch, error):
    rng, inverse = random.Random(1), np.linalg.inv
    monkeypatch.setattr(np.linalg, "inv", lambda square: inverse(square + 1e-30) * (1 + error))
    for _ in range(30):
        square, right, left = random_system(rng)
        if solutions := solve_both(square, right, left, rng.choice([30, 100, 1200])):
            assert_solves(square.tolist(), right, solutions[0])
            assert_solves(square.T.tolist(), left, solutions[1])


@pytest.mark.parametrize("method", ["small", "large", "splitting"])
def test_a_dense_search_finds_an_optimal_basis_by_itself(monkeypatch, method):
    monkeypatch.setattr(dual, "SMALL", 0 if method == "large" else 10**6)
    rng = random.Random(2)
    rows = [Row([1] * 60, 1, True), *(Row(vector(rng, "plain", 60), -rng.randint(15, 30)) for _ in range(90))]
    solver = FloatGuidedSolver.of(60, rows)
    for cost in [vector(rng, "plain", 60), rows[5].coefficients, [0] * 60]:
        costs = Matrix(integer_array([cost], 60))
        if method == "splitting":
            guess = Splitting(solver.system.for_search()).search(costs.floats)
        else:
            guess = dual.Dual(solver.system.for_search()).search(costs.floats[0])
        assert_proved(rows, cost, solver.prover.attempt(guess.basis(0), costs, 0).optimum)


@pytest.mark.parametrize("kind", ["plain", "degenerate"])
@pytest.mark.parametrize("setting", ["dual.SMALL", "search.SPLIT_FROM", "guided.ENCLOSED_FROM"])
def test_any_program_is_proved_after_a_dense_search(monkeypatch, setting, kind):
    monkeypatch.setattr(f"exact.solver.{setting}", 0)
    rng = random.Random(kind)
    for _ in range(15):
        rows, cost = program(rng, kind, 16, 16, bounded=rng.random() < 0.7), vector(rng, kind, 16)
        assert_proved(rows, cost, LinearProgram(16, rows).minimise(cost))


def test_points_lie_on_their_facets_and_in_the_cone():
    rng = random.Random(3)
    rows = [[rng.randint(-100, 100) for _ in range(20)] for _ in range(60)]
    rows = [[20 * a - sum(row) + 40 for a in row] for row in rows]  # each is 40 at the uniform measure
    rows += [[a + 1 for a in rows[0]], [1] * 20]  # these touch the cone only at 0
    found = dict(points_on_facets(rows, range(62)))
    assert len(found) > 50 and max(found) < 60
    for index, point in found.items():
        values = [sum(a * x for a, x in zip(row, point)) for row in rows]
        assert values[index] == 0 <= min(*values, *point) and any(point)
    assert not list(points_on_facets([*rows, [-a for a in rows[1]]], range(5)))  # a flat cone has no centre


@pytest.mark.parametrize("together", [True, False])
def test_a_region_too_thin_for_floats_is_magnified_once(monkeypatch, together):
    monkeypatch.setattr("exact.solver.highs.Refinement", None)
    rng = random.Random(4)
    gambles = [vector(rng, "plain", 10) for _ in range(45)]
    bounds = [Fraction(sum(gamble), 10) - Fraction(rng.randint(1, 99), 10**40) for gamble in gambles]
    rows, costs = [Row([1] * 10, 1, True), *map(Row, gambles[5:], bounds[5:])], gambles[:5]
    solver = FloatGuidedSolver.of(10, rows)
    optima = map(solver.minimise_many(costs).optimum, range(5)) if together else map(solver.minimise, costs)
    for cost, optimum in zip(costs, optima):
        assert_proved(rows, cost, optimum)


def test_a_region_that_only_starts_at_one_point_is_searched_as_it_is(monkeypatch):
    monkeypatch.setattr("exact.solver.highs.Refinement", None)
    rng = random.Random(5)
    gambles = [[100, *vector(rng, "plain", 9)] for _ in range(12)]  # each gains as the mass moves to the first outcome
    bounds = [Fraction(sum(gamble), 10) - Fraction(rng.randint(1, 99), 10**40) for gamble in gambles]
    rows, cost = [Row([1] * 10, 1, True), *map(Row, gambles, bounds)], [-1] + [0] * 9
    solver = FloatGuidedSolver.of(10, rows)
    assert solver.system.magnified() and solver.minimise(cost).point == {0: 1}


def test_splitting_mends_the_singular_guesses_of_precise_assessments(monkeypatch):
    monkeypatch.setattr("exact.solver.highs.Refinement", None)
    assessments, costs = workloads.events(45, 40, 8, seed=6)
    rows = [Row([1] * 45, 1, True), *(Row(event, Fraction(sum(event), 50)) for event, _ in assessments)]
    for event, _ in assessments[:15]:
        rows += [Row([sign * x for x in event], Fraction(sign * sum(event), 45)) for sign in (1, -1)]
    assert_batch_proved(rows, costs, LinearProgram(45, rows).minimise_many(costs))

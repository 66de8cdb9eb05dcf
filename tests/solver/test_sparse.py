"""Programs whose rows are mostly constant."""

import random
from fractions import Fraction

import pytest

from exact.numbers.sparse import MostlyConstant
from exact.solver import Infeasible, LinearProgram, Optimal, Row, Unbounded, highs, sparse
from exact.solver.problem import Basis
from tests.solver.problems import assert_proved, dot


def random_program(rng, width, height, most):
    point = {j: Fraction(rng.randint(0, 5), 7) for j in range(width)}
    rows = [Row(MostlyConstant(width, 1, {}), sum(point.values()), True)]
    gaps = rng.choice([[0, 1], [1, 2], [0, 1, 1, -1]])
    for _ in range(height):
        others = {j: rng.randint(-3, 3) for j in rng.sample(range(width), rng.randint(0, most))}
        coefficients, equal = MostlyConstant(width, rng.choice([0, 0, 1, -2]), others), rng.random() < 0.1
        rows.append(Row(coefficients, dot(coefficients, point) - (0 if equal else rng.choice(gaps)), equal))
    return rows, [rng.randint(-9, 9) for _ in range(width)]


@pytest.mark.parametrize("dense_column", [0, 2, 12])
def test_each_result_is_proved(monkeypatch, dense_column):
    monkeypatch.setattr(sparse, "DENSE_COLUMN", dense_column)
    rng, kinds = random.Random(dense_column), []
    for _ in range(40):
        width = rng.randint(4, 15)
        rows, cost = random_program(rng, width, rng.randint(1, 20), 4)
        result = sparse.WithTotal(width, rows).minimise(cost)
        assert_proved(rows, cost, result)
        kinds.append(type(result))
    assert set(kinds) == {Optimal, Infeasible}


def test_a_wrong_basis_proves_nothing(monkeypatch):
    rng, proved = random.Random(1), 0

    def guess(rows, cost):
        size = rng.randint(0, min(len(cost), len(rows.bounds)))
        return Basis(rng.sample(range(len(cost)), size), rng.sample(range(len(rows.bounds)), size))

    monkeypatch.setattr(highs, "sparse_basis", guess)
    for _ in range(600):
        rows, cost = random_program(rng, 2, rng.randint(1, 2), 2)
        if result := sparse.WithTotal(2, rows).minimise(cost):
            assert_proved(rows, cost, result)
            proved += 1
    assert 0 < proved < 300


def test_what_floats_cannot_see_is_left_to_the_dense_solver():
    width = 256
    rows = [Row(MostlyConstant(width, 0, {j: 1}), Fraction(1, 2 ** (j + 1))) for j in range(width)]
    best = LinearProgram(width, [Row(MostlyConstant(width, 1, {}), 1, True), *rows]).minimise([1] * 255 + [0])
    assert best.value == 1 - Fraction(1, 2**255)
    assert isinstance(LinearProgram(width, rows).minimise([-1] * width), Unbounded)

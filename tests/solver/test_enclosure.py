"""An enclosure accepts exactly the optimal bases, however near the others come and however wrong the floats are."""

from fractions import Fraction
from itertools import combinations
from random import Random

import numpy as np
import pytest

from exact.solver import Row, lifting
from exact.solver.enclosure import Enclosure
from exact.solver.guided import FloatGuidedSolver
from exact.solver.problem import Basis
from exact.solver.system import Guesses, Matrix, integer_array
from tests.solver.problems import assert_proved


def every_basis(solver, costs):
    """Each with what the exact solution of its system says."""
    width, height = solver.system.width, solver.system.height
    for size in range(min(width, height) + 1):
        for columns in combinations(range(width), size):
            for rows in combinations(range(height), size):
                if attempt := solver.prover.attempt(Basis(columns, rows), costs, 0):
                    yield np.isin(range(width), columns), np.isin(range(height), rows), attempt.optimum


def judged(rng, largest, near=False):
    """A small program whose rows and columns are all tight at one basis, or miss it by the least amount."""
    width, height = rng.randint(1, 4), rng.randint(1, 4)
    lines = [[rng.randint(-largest, largest) for _ in range(width)] for _ in range(height)]
    if near:  # all rows agree but for one unit, at the largest size
        lines = [[(largest - rng.randint(0, 1)) * (-1 if x < 0 else 1) for x in lines[0]] for _ in lines]
    unit, point = Fraction(1, rng.choice([1, 7, 10**40])), [rng.randint(0, 2) for _ in range(width)]
    bounds = [int(np.dot(line, point)) - rng.choice([0, 0, 1, -1]) * unit for line in lines]
    rows = [Row(line, bound, rng.random() < 0.2) for line, bound in zip(lines, bounds)]
    cost = [sum(column[: 1 if near else None : 2]) + rng.choice([0, 0, 1]) for column in zip(*lines)]
    solver = FloatGuidedSolver.of(width, rows)
    columns, tight, optima = zip(*every_basis(solver, Matrix(integer_array([cost], width))))
    costs = Matrix(integer_array([cost] * len(optima), width))
    with np.errstate(all="ignore"):
        found = Enclosure.of(solver.system).prove(
            costs, Guesses(np.array(columns), np.array(tight)), optima.__getitem__
        )
    return rows, cost, optima, found


@pytest.mark.parametrize(
    ("largest", "near"), [(1, False), (100, False), (2**14, False), (500, True), (2**16 - 2, True)]
)
def test_just_the_optimal_bases_are_proved(largest, near):
    rng, accepted = Random(largest), 0
    for _ in range(40):
        rows, cost, optima, found = judged(rng, largest, near)
        if found:
            batch, unproved = found
            assert unproved == [i for i, optimum in enumerate(optima) if not optimum]
            for i in set(range(len(optima))).difference(unproved):
                assert Fraction(batch.numerators[i], batch.denominators[i]) == optima[i].value
                assert_proved(rows, cost, batch.optimum(i))
                accepted += 1
    assert accepted >= 15


@pytest.mark.parametrize("error", [1e-12, 1e-10, 1e-8, 1e-3, float("nan")])
def test_wrong_inverses_and_denominators_prove_nothing_false(monkeypatch, error):
    rng, inverse, denominator = Random(0), np.linalg.inv, lifting.denominator
    monkeypatch.setattr(np.linalg, "inv", lambda squares: inverse(squares) * (1 + error))
    monkeypatch.setattr(lifting, "denominator", lambda *numbers: denominator(*numbers) + rng.choice([0, 0, 1, -1]))
    for _ in range(15):
        _, _, optima, found = judged(rng, 100)
        for i in set(range(len(optima))).difference(found[1]) if found else ():
            assert Fraction(found[0].numerators[i], found[0].denominators[i]) == optima[i].value


def test_a_constraint_that_is_missed_by_one_over_the_determinant():
    """The system has determinant about 2^45, and Cramer's rule gives the first variable the numerator -1 or 1."""
    big = 2**15
    lines = [[big, 1, 0], [0, big, 1], [1, 0, big]]
    for sign in (1, -1):
        bounds = [1, big + 1, big - sign]  # the numerator is big^2 b0 - big b1 + b2
        solver = FloatGuidedSolver.of(3, [Row(line, bound, True) for line, bound in zip(lines, bounds)])
        everything = np.ones((1, 3), bool)
        batch, unproved = Enclosure.of(solver.system).prove(
            Matrix(np.eye(3, dtype=int)[:1]), Guesses(*[everything] * 2), None
        )
        assert unproved == ([0] if sign == 1 else [])
    assert Fraction(batch.numerators[0], batch.denominators[0]) == Fraction(1, big**3 + 1)


def test_a_singular_system_that_floats_invert_is_refused():
    lines = [[3, 7, 11], [5, 13, 17], [3 * 3 + 5 * 7, 7 * 3 + 13 * 7, 11 * 3 + 17 * 7]]
    solver = FloatGuidedSolver.of(3, [Row(line, sum(line)) for line in lines])
    everything = np.ones((1, 3), bool)
    assert Enclosure.of(solver.system).prove(Matrix(np.array(lines[:1])), Guesses(everything, everything), None) is None

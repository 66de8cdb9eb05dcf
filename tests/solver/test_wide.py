"""A program that is solved on a few of its columns gives results that hold for all of them."""

from fractions import Fraction

import pytest

from exact.solver import LinearProgram, Row
from exact.solver.wide import WideSolver
from tests.solver.problems import ENTRIES, assert_results_prove_themselves


@pytest.mark.parametrize("kind", ENTRIES)
@pytest.mark.parametrize("floats_help", [True, False])
def test_results_prove_themselves(kind, floats_help, monkeypatch):
    monkeypatch.setattr("exact.solver.wide.STRETCHES", 2)
    if not floats_help:
        monkeypatch.setattr(WideSolver, "_proposed", lambda *_: [])
    assert_results_prove_themselves(WideSolver, kind, [(1, 1), (3, 3), (5, 8), (12, 3), (2, 20)] * 6 + [(400, 2)])


def test_a_column_that_is_better_by_less_than_floats_see(monkeypatch):
    monkeypatch.setattr("exact.solver.program.VERY_WIDE", 5000)
    cost = [10**30] * 5000
    cost[1234] -= 1
    best = LinearProgram(5000, [Row([3] * 5000, 1, equal=True)]).minimise(cost)
    assert (best.value, best.point) == (Fraction(10**30 - 1, 3), {1234: Fraction(1, 3)})

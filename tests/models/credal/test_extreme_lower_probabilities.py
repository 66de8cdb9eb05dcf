"""Counts of extreme lower probabilities, from Quaeghebeur (UAI 2010) and from improb."""

from fractions import Fraction
from itertools import combinations, product

import pytest
from flint import fmpq_mat

from exact import ProbabilityTable, SetFunction, Space
from exact.solver.polyhedra import extreme_rays


def tables(size, rows):
    """The extreme set functions that are 0 on the empty event and 1 on the sure one, and keep some inequalities."""
    rays, lines = extreme_rays(2**size - 1, [row[1:] for row in rows])
    assert not lines
    return [SetFunction(Space(range(size)), [0, *(Fraction(entry, ray[-1]) for entry in ray)]) for ray in rays]


@pytest.mark.parametrize(("size", "n", "count"), [(3, 2, 8), (3, 3, 7), (4, 2, 41), (4, 3, 16), (4, 4, 15)])
def test_extreme_n_monotone_lower_probabilities(size, n, count):
    masks = range(2**size)
    pairs = [(a, c) for a, c in product(masks, masks) if a | c == a and 0 < c.bit_count() <= n]
    rows = [[(-1) ** (a ^ b).bit_count() * ((a ^ b) | c == c) for b in masks] for a, c in pairs]
    found = tables(size, rows)
    assert len(found) == count
    assert all(function.is_n_monotone(n) for function in found)
    assert sum(bool(function.is_completely_monotone()) for function in found) == 2**size - 1


def coherence_rows(size):
    """An event's value is at least that of any bets that pay its indicator exactly.

    A bet is a lower bound on a proper event, the constant 1 of either sign, or a mass, which is worth 0.
    It is enough to try independent bets.
    """
    masks, rows = range(2**size), set()
    bets = [(mask, mask) for mask in masks[1:-1]] + [(1 << x, 0) for x in range(size)]
    events = fmpq_mat([[a >> x & 1 for a in masks] for x in range(size)])
    for chosen in combinations(bets, size - 1):
        paid, worth = zip(*chosen, (masks[-1], masks[-1]))
        matrix = fmpq_mat([[mask >> x & 1 for mask in paid] for x in range(size)])
        if matrix.det():
            stakes, scale = matrix.solve(events).numer_denom()
            for a, column in zip(masks, stakes.transpose().tolist()):
                if min(column[:-1]) >= 0:
                    row = [int(scale) * (mask == a) for mask in masks]
                    for mask, stake in zip(worth, column):
                        row[mask] -= int(stake)
                    rows.add(tuple(row))
    return sorted(rows, key=lambda row: (sum(map(abs, row)), row))


@pytest.mark.parametrize(("size", "vertices", "facets"), [(3, 8, 9), (4, 402, 48)])
def test_extreme_coherent_lower_probabilities(size, vertices, facets):
    found = tables(size, coherence_rows(size))
    assert len(found) == vertices
    assert len(extreme_rays(2**size - 1, [function.vector.numerators[1:] for function in found])[0]) == facets
    assert all(ProbabilityTable(function.space, lower=function).is_coherent() for function in found)

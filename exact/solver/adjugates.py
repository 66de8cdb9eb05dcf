"""Prove a whole batch of small bases with a few integer matrix products."""

from math import lcm

import numpy as np

from exact.numbers.vectors import quotient
from exact.solver.problem import Batch, Optimal, Sparse
from exact.solver.system import Array, Matrix, System

# Floats have the digits to find a determinant and an adjugate below this.
LARGEST = 2.0**47


def prove(system: System, costs: Matrix, columns: Array, rows: Array) -> tuple[Batch, list[int]] | None:
    """The batch that the bases with these masks give, and the queries for which it is not proved.

    For each distinct square system ``B``, floats guess an integer matrix ``J`` and a ``d > 0`` with ``B J = d I``.
    Then ``J b / d`` and ``c J / d`` are primal and dual solutions of equal value, whatever ``J`` is. If both are
    feasible, they are optimal.
    """
    if system.exact.dtype == object:
        return None
    keys = np.packbits(np.concatenate([columns, rows], 1), 1)
    _, firsts, which = np.unique(keys.view(f"V{keys.shape[1]}").ravel(), True, True)
    columns, rows = columns[firsts], rows[firsts]
    sizes = columns.sum(1)
    columns, rows = (mask & (sizes == rows.sum(1))[:, None] for mask in (columns, rows))
    # Pad all the systems to one size, with rows and columns of an identity matrix.
    size = int(sizes.max())
    padding = np.arange(size) >= columns.sum(1)[:, None]
    columns, rows = (np.concatenate([m, padding], 1).nonzero()[1].reshape(padding.shape) for m in (columns, rows))
    matrix = np.zeros((system.height + size, system.width + size), np.int64)
    matrix[: system.height, : system.width] = system.exact
    matrix[system.height :, system.width :] = np.eye(size)
    squares = matrix[rows[:, :, None], columns[:, None, :]]
    adjugates, determinants = _guess_inverses(squares)
    if 2 * np.count_nonzero(adjugates.any((1, 2))) < len(squares):
        return None

    scale = lcm(*system.bottoms)
    bounds = [*(system.tops * (scale // system.bottoms)), *[0] * size]
    # No sum below has more than size^2 + 1 terms, each an entry of J or d times one of A and one of b or c.
    largest = int(max(abs(adjugates).max(), determinants.max())) * (size * size + 1)
    cost_size, bound_size = 1 << max(costs.exponents), max(1, *map(abs, bounds))
    matrix_size = 1 << max(system.exponents)

    def exactly(array: Array | list[int], factor: int) -> Array:
        return np.asarray(array, np.int64 if largest * factor < 2**63 else object)

    right = exactly(bounds, matrix_size * bound_size)
    points = (adjugates @ right[rows, None])[:, :, 0]
    slacks = (points[:, None] @ matrix.T[columns, : system.height])[:, 0] - determinants[:, None] * right[
        : system.height
    ]
    sound = (points >= 0).all(1) & (slacks >= 0).all(1) & (slacks[:, system.equal] == 0).all(1)

    columns, rows, points, determinants = columns[which], rows[which], points[which], determinants[which]
    cost = exactly(costs.exact, matrix_size * cost_size)
    basic_costs = np.take_along_axis(np.concatenate([cost, np.zeros((len(cost), size), int)], 1), columns, 1)
    multipliers = (basic_costs[:, None] @ adjugates[which])[:, 0]
    combined = (multipliers[:, None] @ matrix[rows, : system.width])[:, 0]
    free = np.concatenate([system.equal, np.ones(size, bool)])[rows]
    proved = sound[which] & (combined <= determinants[:, None] * cost).all(1) & (free | (multipliers >= 0)).all(1)
    numerators = (exactly(basic_costs, cost_size * bound_size) * points).sum(1).tolist()
    denominators = (exactly(determinants, scale) * scale).tolist()

    def optimum(i: int) -> Optimal:
        real = columns[i] < system.width
        point = Sparse(columns[i, real].tolist(), points[i, real].tolist(), denominators[i])
        dual = Sparse(rows[i, real].tolist(), multipliers[i, real].tolist(), int(determinants[i]))
        return Optimal(quotient(numerators[i], denominators[i]), point, dual)

    return Batch(numerators, denominators, optimum), (~proved).nonzero()[0].tolist()


def _guess_inverses(squares: Array) -> tuple[Array, Array]:
    """Guesses at each inverse as ``J / d``. Where floats have no chance, ``J`` is 0 and ``d`` is 1."""
    floats = squares.astype(float)
    with np.errstate(all="ignore"):
        determinants = np.rint(abs(np.linalg.det(floats)))
        hopeful = (determinants > 0) & (determinants < LARGEST)
        determinants[~hopeful] = 1
        adjugates = np.zeros_like(floats)
        adjugates[hopeful] = np.rint(np.linalg.inv(floats[hopeful]) * determinants[hopeful, None, None])
        adjugates[~(abs(adjugates) < LARGEST)] = 0
    return adjugates.astype(np.int64), determinants.astype(np.int64)

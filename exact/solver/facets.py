"""A point on each facet of a cone, found for many facets at once and with no program for any of them.

The cone is ``x >= 0`` with ``rows @ x >= 0``. Seen from its analytic centre it is about round, and there a few steps of
gradient descent along a facet satisfy all the other rows. The float point is then moved onto the facet in integers,
and tested exactly.
"""

from collections.abc import Sequence
from operator import mul

import numpy as np

from exact.solver.problem import Optimal, Row, ScaledSparse
from exact.solver.program import LinearProgram
from exact.solver.system import Array, System, integer_array
from exact.solver.threads import one_thread

NEWTON_STEPS = 40
DESCENT_STEPS = 30, 400  # for all facets, and then for the few that are left
TOGETHER = 256  # facets
BITS = 30


@one_thread()
def points_on_facets(rows: Sequence[Sequence[int]], wanted: Sequence[int]) -> list[tuple[int, list[int]]]:
    """Some of the wanted rows, each with a point of the cone, other than 0, at which it is zero."""
    width = len(rows[0])
    system = System(integer_array(rows, width), [0] * len(rows), [False] * len(rows))
    constraints = np.vstack([system.floats, np.eye(width)])
    with np.errstate(all="ignore"):
        inner = _inner_point(system)
        if inner is None or not (constraints @ inner).min() > 1e-12:
            return []
        # In these coordinates the constraints have orthonormal columns, and are all 1 at the centre.
        rounded, triangle = np.linalg.qr(constraints / (constraints @ _centre(constraints, inner))[:, None])
        guesses, facets = np.zeros((len(wanted), width)), np.array(wanted)
        for steps in DESCENT_STEPS:
            left = np.flatnonzero(~guesses.any(1))
            if steps != DESCENT_STEPS[0] and len(left) > max(TOGETHER, len(wanted) // 4):
                break  # most of these are no facets
            for start in range(0, len(left), TOGETHER):
                some = left[start : start + TOGETHER]
                guesses[some] = _descend(rounded, facets[some], steps)
        points = np.linalg.solve(triangle, guesses.T).T
    found = []
    for index, guess in zip(wanted, points):
        if guess.min() > 0 and guess.max() < np.inf and any(rows[index]):
            point = _onto(rows[index], np.rint(guess / guess.max() * 2**BITS).astype(int).tolist())
            scaled = ScaledSparse(range(width), point, max(point) or 1)
            if min(point) >= 0 and any(point) and not len(system.violated_rows(scaled)):
                found.append((index, point))
    return found


def _inner_point(system: System) -> Array | None:
    """The point ``z + t`` with the greatest ``t``, where ``z >= 0`` and each row is at least ``t`` times its size."""
    width = system.width
    rows = [Row([1] * width + [width], 1, equal=True)]
    rows += [Row([*row, sum(row) - (1 << size)]) for row, size in zip(system.exact.tolist(), system.exponents)]
    best = LinearProgram(width + 1, rows).minimise([0] * width + [-1])
    if not isinstance(best, Optimal):
        return None
    return np.array([float(best.point.get(j, 0) - best.value) for j in range(width)])


def _centre(constraints: Array, point: Array) -> Array:
    """The least of ``count * sum(x) - sum(log(constraints @ x))``, by damped Newton steps."""
    for _ in range(NEWTON_STEPS):
        scaled = constraints / (constraints @ point)[:, None]
        step = np.linalg.lstsq(scaled.T @ scaled, scaled.sum(0) - len(constraints))[0]
        changes = scaled @ step
        if not changes @ changes > 1e-3:
            break
        point = point + step / max(1, -2 * changes.min())
    return point


def _descend(constraints: Array, facets: Array, steps: int) -> Array:
    """For each facet, descend along it on the squares by which the other constraints fall short of 1. 0 if it fails."""
    rough = constraints.astype(np.float32)
    found = np.zeros((len(facets), rough.shape[1]))
    running = np.arange(len(facets))
    normals = rough[facets] / np.linalg.norm(rough[facets], axis=1, keepdims=True)
    points = np.tile(2 * rough.sum(0), (len(facets), 1))
    speeds = np.zeros_like(points)
    for _ in range(steps):
        points -= normals * (points * normals).sum(1, keepdims=True)
        values = points @ rough.T
        values[np.arange(len(running)), facets[running]] = 1
        is_done = values.min(1) > 0.01
        found[running[is_done]] = points[is_done]
        running, points, speeds, normals, values = (
            each[~is_done] for each in (running, points, speeds, normals, values)
        )
        if not len(running):
            break
        speeds = 0.9 * speeds + 3 * np.maximum(1 - values, 0) @ rough
        points += speeds
    return found


def _onto(row: Sequence[int], point: list[int]) -> list[int]:
    """A multiple of the point, with one entry changed so that the row is zero there."""
    sizes = list(map(abs, row))
    largest = max(sizes)
    place = sizes.index(largest)
    moved = [largest * entry for entry in point]
    moved[place] -= sum(map(mul, row, point)) * (1 if row[place] > 0 else -1)
    return moved

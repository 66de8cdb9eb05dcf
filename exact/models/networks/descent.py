"""Local search, in floats, for a Bayesian network with a low conditional expectation. It only proposes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from exact.models.networks.elimination import EliminationStep, PickedVertices, earlier_weights, floats, magnitude
from exact.solver.system import Array

_SWEEPS = 30


def rough(table: Array) -> Array:
    """Whole numbers of any length as floats, in proportion."""
    return floats(table, magnitude(table))


def descended(steps: Sequence[EliminationStep], payoffs: Array, choice: PickedVertices) -> tuple[float, PickedVertices]:
    """A choice that no change at one node improves, and about its conditional expectation."""
    value = np.inf
    for _ in range(_SWEEPS):
        start, *weights = _weights(steps, choice, len(payoffs))
        if not start.any():
            break
        value = start @ payoffs / start.sum()
        table, better = payoffs - value, {}
        for step, weight in zip(steps, weights):
            means, picks = step.spread(table) @ step.rough_vertices, step.picks(choice)
            costs = (weight.reshape(len(means), 1, -1) @ means)[:, 0]
            is_improved = costs.min(axis=1) < costs[step.rows, picks] - 1e-12 * abs(costs).max()
            if is_improved.any():
                picks = better[step.node] = np.where(is_improved, costs.argmin(axis=1), picks)
            table = _scaled(means[step.rows, :, picks].ravel())
        if not better:
            break
        choice = {**choice, **better}
    return value, choice


def shaken(steps: Sequence[EliminationStep], choice: PickedVertices, random: np.random.Generator) -> PickedVertices:
    """The choice with random vertices at some of the nodes."""
    share = random.random()
    changed = (step for step in steps if random.random() < share)
    return {**choice, **{step.node: random.integers([len(row) for row in step.local.rows]) for step in changed}}


def _weights(steps: Sequence[EliminationStep], choice: PickedVertices, size: int) -> list[Array]:
    """In proportion, how much each entry counts in the first table and in that after each step."""
    weights, sizes = [np.ones(1)], [size, *(step.source.size // step.local.size for step in steps)]
    for place in reversed(range(len(steps))):
        step = steps[place]
        masses = step.rough_vertices[step.rows, None, :, step.picks(choice)]
        weights.append(_scaled(earlier_weights(step, weights[-1], masses, sizes[place])))
    return weights[::-1]


def _scaled(numbers: Array) -> Array:
    """So that a long product does not vanish."""
    return numbers / (abs(numbers).max() or 1.0)

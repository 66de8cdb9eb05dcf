"""Local search, in floats, for a Bayesian network with a low conditional expectation. It only proposes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from exact.models.networks.elimination import Array, Choice, Step, earlier_weights

_SWEEPS = 30


def rough(table: Array) -> Array:
    """Whole numbers of any length as floats, in proportion."""
    return (table / (abs(table).max() or 1)).astype(float)


def descended(steps: Sequence[Step], gamble: Array, choice: Choice, *, is_ratio: bool) -> Choice:
    """A choice that no change at one node improves. With ``is_ratio`` the expectation is conditional."""
    payoffs = rough(gamble)
    for _ in range(_SWEEPS):
        start, *weights = _weights(steps, choice, len(payoffs))
        if is_ratio and not start.any():
            break
        table = payoffs - start @ payoffs / start.sum() if is_ratio else payoffs
        better = []
        for step, picks, weight in zip(steps, choice, weights):
            means = step.spread(table) @ step.rough_vertices
            costs = (weight.reshape(len(means), 1, -1) @ means)[:, 0]
            margin = 1e-12 * abs(costs).max()
            better.append(np.where(costs.min(axis=1) < costs[step.rows, picks] - margin, costs.argmin(axis=1), picks))
            table = _scaled(means[step.rows, :, better[-1]].ravel())
        if all(map(np.array_equal, better, choice)):
            break
        choice = better
    return choice


def _weights(steps: Sequence[Step], choice: Choice, size: int) -> list[Array]:
    """In proportion, how much each entry counts in the first table and in that after each step."""
    weights, sizes = [np.ones(1)], [size, *(step.source.size // step.local.size for step in steps)]
    for place in reversed(range(len(steps))):
        step = steps[place]
        masses = step.rough_vertices[step.rows, None, :, choice[place]]
        weights.append(_scaled(earlier_weights(step, weights[-1], masses, sizes[place])))
    return weights[::-1]


def _scaled(numbers: Array) -> Array:
    """So that a long product does not vanish."""
    return numbers / (abs(numbers).max() or 1.0)

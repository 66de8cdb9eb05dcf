"""The lower expectations of one gamble in many rows at once. Import this on demand: it loads numpy.

The best measure between bounds depends only on the order of the values. So the values are sorted once, exactly, and
the masses of all rows are found from their ranks in machine integers. Only the products are long numbers.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact.models.processes.rows import IntervalRow, OpenRow, PointRow, TransitionRow

Integers = NDArray[np.int64]


class _IntervalBatch(NamedTuple):
    """Sets of measures between bounds, all on equally many states. Each has a line in the arrays."""

    places: Integers
    states: Integers
    floor: Integers
    room: Integers
    spare: Integers

    def masses(self, ranks: Integers) -> Integers:
        if not self.spare.any():
            return self.floor
        order, lines = np.argsort(ranks[self.states], axis=1), np.arange(len(self.states))[:, None]
        filled = np.minimum(np.cumsum(self.room[lines, order], axis=1), self.spare[:, None])
        masses = self.floor.copy()
        masses[lines, order] += np.diff(filled, axis=1, prepend=0)
        return masses


class RowBatch:
    """Rows with whole masses that fit in a machine word. The place after the last state stands for the least one."""

    def __init__(self, rows: Sequence[TransitionRow], size: int) -> None:
        parts = [_between_bounds(row, size) for row in rows]
        self._starts = np.cumsum([0, *map(len, parts)])
        by_width = defaultdict(list)
        for place, part in enumerate(part for own in parts for part in own):
            states = list(part.floor.keys() | part.room.keys())
            floor, room = ([masses.get(state, 0) for state in states] for masses in (part.floor, part.room))
            by_width[len(states)].append((place, states, floor, room, part.spare))
        self._blocks = [_IntervalBatch(*map(np.array, zip(*lines))) for lines in by_width.values()]

    def lower(self, values: Sequence[int]) -> list[int]:
        ascending = sorted(range(len(values)), key=values.__getitem__)
        ranks = np.zeros(len(values) + 1, np.int64)
        ranks[ascending] = np.arange(len(values))
        gamble = np.fromiter((*values, values[ascending[0]]), object, len(values) + 1)
        means = np.empty(self._starts[-1], object)
        for block in self._blocks:
            means[block.places] = (gamble[block.states] * block.masses(ranks)).sum(axis=1)
        least: list[int] = (
            means if len(means) < len(self._starts) else np.minimum.reduceat(means, self._starts[:-1])
        ).tolist()
        return least


def _between_bounds(row: TransitionRow, size: int) -> list[IntervalRow]:
    """Sets whose hull is the row, as far as lower expectations tell."""
    if isinstance(row, PointRow):
        return [IntervalRow(point, {}, 0) for point in row.points]
    if isinstance(row, OpenRow):
        return [IntervalRow({**row.floor, size: row.spare}, {}, 0)]
    assert isinstance(row, IntervalRow)
    return [row]

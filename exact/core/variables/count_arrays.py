"""Whole arrays of count vectors. Import this on demand: it loads numpy."""

from __future__ import annotations

from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from exact.core.variables.counts import count_vectors
from exact.errors import LimitError
from exact.limits import require_enumerable

Array: TypeAlias = NDArray[np.signedinteger]

MAX_COUNTS = 10**8  # count vectors times categories


@lru_cache(maxsize=16)
def columns(categories: int, total: int) -> Array:
    """The count vectors in ascending order, with one row for each category."""
    size = count_vectors(total, categories)
    require_enumerable(size)
    if size * categories > MAX_COUNTS:
        raise LimitError(f"the count vectors may hold at most {MAX_COUNTS:,} counts together")
    steps: list[tuple[Array, Array]] = []
    left = np.array([total], np.int32)
    for _ in range(categories - 1):  # each start of a count vector goes on with each count that is left
        parent = np.repeat(np.arange(len(left), dtype=np.int32), left + 1)
        count = (np.arange(len(parent)) - (np.cumsum(left + 1) - left - 1)[parent]).astype(np.int32)
        steps.append((parent, count))
        left = left[parent] - count
    rows = np.empty((categories, size), np.int32)
    place: Array = np.arange(size)
    rows[-1] = left
    for row, (parent, count) in zip(rows[-2::-1], reversed(steps)):
        row[:], place = count[place], parent[place]
    return rows


def axis(categories: int, size: int) -> Array:
    """The counts along the axis of ``size`` variables in a table. That of one variable follows its space."""
    return columns(categories, size)[:, :: -1 if size == 1 else 1]


def positions(counts: Array, total: int) -> Array:
    """Where count vectors, given as one array for each category, stand along their ``axis``."""
    if total == 1:
        return np.asarray(counts.argmax(axis=0))
    position, left = np.zeros(counts.shape[1:], np.int64), counts[-1]
    number = np.ones(total + 1, np.int64)
    for count in counts[-2::-1]:
        number = np.cumsum(number)
        position += number[left + count] - number[left]
        left = left + count
    return position

"""Count vectors: the ways to sort ``total`` balls into some categories, in ascending lexicographic order."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import partial
from itertools import combinations_with_replacement
from math import comb
from operator import sub
from typing import TypeAlias

from ..allowance import spend

Counts: TypeAlias = tuple[int, ...]


def number_of_count_vectors(total: int, categories: int) -> int:
    return comb(total + categories - 1, total)


def count_vectors(total: int, categories: int) -> Iterator[Counts]:
    """All of them. Their running sums are the ascending choices of ``categories - 1`` numbers up to the total."""
    if categories == 2:
        return zip(range(total + 1), range(total, -1, -1))
    running_sums = combinations_with_replacement(range(total + 1), categories - 1)
    return (tuple(map(sub, (*sums, total), (0, *sums))) for sums in running_sums)


def count_vector_at(position: int, total: int, categories: int) -> Counts:
    """The one at this position.

    Those that leave at most ``n`` balls after the first category come last, and are as many as have the total ``n``.
    """
    spend(categories * 20 * (1 + total.bit_length()))
    counts = []
    from_end = number_of_count_vectors(total, categories) - position
    for width in range(categories, 1, -1):
        left = bisect_left(range(total), from_end, key=partial(number_of_count_vectors, categories=width))
        counts.append(total - left)
        from_end -= number_of_count_vectors(left - 1, width) if left else 0
        total = left
    return (*counts, total)

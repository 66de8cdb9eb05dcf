"""Sampling without replacement, on whole arrays of count vectors. Import this on demand: it loads numpy.

All of it rests on one fact. Of the ``comb(N, n)`` ways to take ``n`` balls from an urn with counts ``M``,
``prod comb(M_z, m_z)`` give the counts ``m``.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from math import comb, factorial, gcd, prod
from typing import NamedTuple

import numpy as np

from exact.core.variables.count_arrays import Array, axis, columns, positions
from exact.core.variables.counts import Counts, count_vectors
from exact.errors import LimitError
from exact.limits import multinomial_digits, require_digits, require_enumerable
from exact.numbers.sparse import dense
from exact.numbers.vectors import Vector

MAX_BITS = 4 * 10**9  # in one gamble on count vectors
MAX_STEPS = 2 * 10**9  # products of machine words, for one gamble
_FEW_SEQUENCES = 256  # up to so many, single variables are pooled in one product


@lru_cache(maxsize=32)
def _binomials(total: int, drawn: int, most: int) -> Array:
    """``comb(n, drawn)`` for each ``n`` up to the total, but 0 past ``most``."""
    if drawn <= 8 and total**drawn < 2**63:
        column, counts = np.ones(total + 1, np.int64), np.arange(total + 1)
        for step in range(drawn):
            column = column * (counts - step) // (step + 1)
        return column
    entries = [0] * drawn + [1]
    for count in range(drawn + 1, most + 1):
        entries.append(entries[-1] * count // (count - drawn))
    return np.array(entries + [0] * (total - most), np.int64 if entries[-1] < 2**63 else object)


def ways(total: int, drawn: Sequence[int]) -> Array:
    """For each urn of ``total`` balls, the number of ways to draw these counts from it."""
    urns, size = columns(len(drawn), total), sum(drawn)
    kind = np.int64 if comb(total, size) < 2**63 else object
    factors = [
        _binomials(total, count, total - size + count).astype(kind, copy=False).take(held)
        for held, count in zip(urns, drawn)
        if count
    ]
    return prod(factors[1:], start=factors[0]) if factors else np.ones(urns.shape[1], kind)


@lru_cache(maxsize=16)
def _orders(categories: int, length: int) -> Array:
    """For each sequence, and under its count vector, the number of permutations that leave it as it is."""
    sequences = np.indices([categories] * length).reshape(length, 1, -1)
    counts = (sequences == np.arange(categories)[:, None]).sum(0)
    orders = np.zeros((categories**length, count_vectors(length, categories)), np.int64)
    orders[np.arange(len(orders)), positions(counts, length)] = [
        prod(map(factorial, each)) for each in counts.T.tolist()
    ]
    return orders


class GambleArray(NamedTuple):
    """A gamble with one axis for each set of variables: integers over a denominator."""

    entries: Array
    denominator: int

    @staticmethod
    def of(vector: Vector, shape: Sequence[int]) -> GambleArray:
        entries = dense(vector.numerators)
        kind = object if isinstance(entries, tuple) else np.int64
        return GambleArray(np.asarray(entries, kind).reshape(shape), vector.denominator)

    def vector(self) -> Vector:
        return Vector.from_numpy(self.entries.ravel(), self.denominator)

    def _prepared(self, total: int, drawn: int, size: int, terms: int) -> GambleArray:
        """The entries in lowest terms and wide enough, with the denominator after drawing from ``size`` urns."""
        require_enumerable(size)
        digits = multinomial_digits([drawn, total - drawn])
        require_digits(digits)
        if size * digits * 3.33 > MAX_BITS or terms * size * (1 + digits / 19) > MAX_STEPS:
            raise LimitError(f"a gamble on {drawn:,} of {total:,} variables takes too much work here. Use fewer")
        entries, draws = self.entries, comb(total, drawn)
        height = max(int(entries.max()), -int(entries.min()), 1)
        return GambleArray(entries.astype(np.int64 if height * draws < 2**63 else object), self.denominator * draws)

    def pooled(self, categories: int, first: int, second: int) -> GambleArray:
        """Average over the ways to deal pooled variables to the last two axes, which have these many."""
        total, table = first + second, self
        if first > second:
            table, first = GambleArray(self.entries.swapaxes(-1, -2), self.denominator), second
        entries, counts = table.entries, axis(categories, first)
        shape = (*entries.shape[:-2], count_vectors(total, categories))
        used = np.flatnonzero((entries != 0).any(axis=-1).reshape(-1, counts.shape[1]).any(axis=0))
        entries, denominator = table._prepared(total, first, prod(shape), len(used))
        if total == 2:
            entries = entries[..., ::-1]  # one variable, in the order of its count vectors
        pooled = np.zeros(shape, entries.dtype)
        for place in used:
            weights, row = ways(total, counts[:, place].tolist()), entries[..., place, :]
            if row.shape[-1] == 1:
                pooled += weights * row
            else:  # adding fixed counts keeps the order of count vectors
                reached = np.flatnonzero(weights)
                pooled[..., reached] += weights[reached] * row
        return GambleArray(pooled, denominator)

    def extended(self, categories: int, size: int, total: int) -> GambleArray:
        """MuHy along the last axis, from ``size`` variables to ``total``."""
        if size == total:
            return GambleArray(self.entries[..., ::-1], self.denominator) if total == 1 else self
        entries = self.entries[..., None]
        if size > total - size:
            wide = np.broadcast_to(entries, (*self.entries.shape, count_vectors(total - size, categories)))
            return GambleArray(wide, self.denominator).pooled(categories, size, total - size)
        common = gcd(*entries.ravel().tolist()) or 1  # taken out, so that machine integers last longer
        small = GambleArray(entries.astype(object) // common, 1).pooled(categories, size, total - size)
        shared = gcd(common, denominator := self.denominator * small.denominator)
        return GambleArray(_times(small.entries, common // shared), denominator // shared)

    def behind(self, observed: Counts, total: int) -> GambleArray:
        """Along the last axis, multiply by the likelihood of observed counts and shift by them."""
        shape = (*self.entries.shape[:-1], count_vectors(total, len(observed)))
        entries, denominator = self._prepared(total, sum(observed), prod(shape), 1)
        weights, shifted = ways(total, observed), np.zeros(shape, entries.dtype)
        reached = np.flatnonzero(weights)
        shifted[..., reached] = weights[reached] * entries
        return GambleArray(shifted, denominator)

    def counted(self, categories: int, sizes: Sequence[int], total: int) -> GambleArray:
        """MuHy along the first axes, of ``sizes`` variables out of ``total``. Its axis comes last."""
        order = sorted(range(len(sizes)), key=sizes.__getitem__, reverse=True)
        others = range(len(sizes), self.entries.ndim)
        table = GambleArray(self.entries.transpose([*others, *order]), self.denominator)
        if not sizes:
            shape = (*table.entries.shape, count_vectors(total, categories))
            require_enumerable(prod(shape))
            return GambleArray(np.broadcast_to(table.entries[..., None], shape), self.denominator)
        so_far, *following = sorted(sizes)
        if (singles := sizes.count(1)) > 1 and categories**singles <= _FEW_SEQUENCES and categories > 1:
            entries, permutations = table.entries.reshape(*table.entries.shape[:-singles], -1), factorial(singles)
            if max(int(entries.max()), -int(entries.min())) * permutations < 2**63:
                table = GambleArray(entries @ _orders(categories, singles), table.denominator * permutations)
                so_far, following = singles, following[singles - 1 :]
        for size in following:
            table, so_far = table.pooled(categories, size, so_far), size + so_far
        return table.extended(categories, so_far, total)


def _times(entries: Array, factor: int) -> Array:
    if factor == 1:
        return entries
    fits = max(int(entries.max()), -int(entries.min()), 1) * factor < 2**63
    return (entries if fits else entries.astype(object)) * factor

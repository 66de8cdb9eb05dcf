"""The axioms P1 to P4, on lower probabilities that are whole numbers by mask. ``one`` stands for 1.

An upper probability is one minus the lower probability of the complement.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from exact.errors import LimitError
from exact.models.credal.lattice import bits

MAX_PAIRS = 30_000_000


class Axioms:
    """Each method gives the events that break an axiom, if there are any among those that have values."""

    def __init__(self, size: int, lower: dict[int, int], one: int) -> None:
        self.size, self.full, self.lower, self.one = size, (1 << size) - 1, lower, one
        self.is_whole = len(lower) == self.full + 1

    def _pairs(self, masks: dict[int, int], *, disjoint: bool) -> Iterator[tuple[int, int]]:
        if (3**self.size if disjoint else len(masks) ** 2) // 2 > MAX_PAIRS:
            raise LimitError(f"an axiom is tested on at most {MAX_PAIRS:,} pairs of events")
        return self._disjoint() if disjoint else combinations(sorted(masks), 2)

    def _disjoint(self) -> Iterator[tuple[int, int]]:
        for second in range(1, self.full + 1):
            first = free = ~second & (1 << second.bit_length()) - 1
            yield first, second
            while first:
                first = first - 1 & free
                yield first, second

    def normed(self) -> tuple[int, ...] | None:
        return next(((mask,) for mask, value in ((0, 0), (self.full, self.one)) if self.lower[mask] != value), None)

    def monotone(self) -> tuple[int, ...] | None:
        lower = self.lower
        steps = ((mask ^ 1 << bit, mask) for mask in range(self.full + 1) for bit in bits(mask))
        pairs = steps if self.is_whole else self._pairs(lower, disjoint=False)
        return next(((a, b) for a, b in pairs if a | b == b and lower[a] > lower[b]), None)

    def subadditive(self) -> tuple[int, ...] | None:
        """For a whole monotone table, disjoint events are enough."""
        upper = {self.full ^ mask: self.one - value for mask, value in self.lower.items()}
        least = min(upper, key=upper.__getitem__)
        if upper[least] < 0:
            return least, least
        pairs = self._pairs(upper, disjoint=self.is_whole and self.monotone() is None)
        return next(((a, b) for a, b in pairs if a | b in upper and upper[a | b] > upper[a] + upper[b]), None)

    def superadditive(self) -> tuple[int, ...] | None:
        lower = self.lower
        if lower[0] > 0:
            return 0, 0
        pairs = self._pairs(lower, disjoint=self.is_whole)
        return next(
            ((a, b) for a, b in pairs if not a & b and a | b in lower and lower[a | b] < lower[a] + lower[b]), None
        )

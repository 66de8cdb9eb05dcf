"""Cones of gambles that may hold ``T^n f`` from some ``n`` on, with the lower transition operator linear on them.

Such a cone is a trap (see ``settling``) with the centre 0, which need not shrink. So one proof serves a whole range of
parameters, also where the chain mixes ever more slowly. Each cone keeps some order between the states: none if the rows
are precise, the worst or the best state if they are contaminated, or a ranking of all states if the chain is monotone.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from exact.numbers.vectors import Sparse, Vector


class OrderCone(NamedTuple):
    """The gambles that pay no less at the second state of each pair than at its first.

    The pairs form a tree from the ``root``. Each has the edge of the cone that widens its gap alone, and is 0 at the
    root. With no root, the first state of each pair is not read, and the cone holds every gamble.
    """

    edges: Mapping[tuple[int, int], Vector]
    root: int | None
    size: int

    def points(self) -> list[Vector]:
        return [*self.edges.values(), Vector.constant(1, self.size), Vector.constant(-1, self.size)]

    def shares(self, gamble: Vector) -> Sparse | None:
        """The weights of the ``points`` in a gamble, or None if it is outside."""
        if self.root is None:
            constant = min(Fraction(0), *gamble)
            gaps = [value - constant for value in gamble]
        else:
            constant, gaps = gamble[self.root], [gamble[high] - gamble[low] for low, high in self.edges]
        if any(gap < 0 for gap in gaps):
            return None
        return dict(enumerate(gaps)) | {len(gaps) + (constant < 0): abs(constant)}


def cones_around(gamble: Vector) -> Iterator[OrderCone]:
    """Some cones that hold the gamble, the widest first."""
    size = len(gamble)
    units = [Vector.indicator([state], size) for state in range(size)]
    yield OrderCone({(state, state): unit for state, unit in enumerate(units)}, None, size)
    ranking = sorted(range(size), key=gamble.__getitem__)
    worst, best = ranking[0], ranking[-1]
    yield OrderCone({(worst, state): units[state] for state in ranking[1:]}, worst, size)
    if size > 2:
        yield OrderCone({(state, best): -units[state] for state in ranking[:-1]}, best, size)
        above = (Vector.indicator(ranking[place:], size) for place in range(1, size))
        yield OrderCone(dict(zip(pairwise(ranking), above)), worst, size)

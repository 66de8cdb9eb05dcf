"""Cutting a range of indices into pieces, on each of which the averages stay in one convex region."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from typing import NamedTuple, Protocol

from exact.core.certificates import Json
from exact.limits import Budget
from exact.numbers.rational_functions import current_point
from exact.numbers.rationals import text
from exact.sequences.geometry import ScaledPoint
from exact.sequences.letters import mean
from exact.sequences.nodes import Join, LetterString, Repeat, SequenceNode, counts_to

BUDGET = 500_000
MAX_DECIDING = 100_000  # in one piece, which is the checker's limit
_FEW = 32


class OutsideRegions(Exception):
    """The average at an index is in none of the regions."""

    def __init__(self, index: int) -> None:
        self.index = index


class ConvexSet(Protocol):
    """A convex set of averages."""

    def holds(self, x: ScaledPoint) -> bool:
        """Whether a point is inside."""

    def to_json(self) -> Json:
        """What the checker needs to confirm all that ``holds`` has confirmed."""


class IndexRange(NamedTuple):
    """Up to ``stop`` the averages are in a region: by their deciding indices, or since they ``drift`` too little."""

    stop: int
    region: ConvexSet
    drift: bool = False

    def to_json(self) -> Json:
        return {"stop": text(self.stop), **self.region.to_json(), **({"drift": True} if self.drift else {})}


def _inner(node: SequenceNode, after: int, stop: int) -> Iterator[tuple[SequenceNode, int, int, int]]:
    """The parts that decide a range, as ``Join.spans`` gives them. For a repeat, its first and last period."""
    if isinstance(node, Join):
        yield from node.spans(after, stop)
    elif isinstance(node, Repeat):
        period = node.body.length
        for a, b in dict.fromkeys([(after, min(stop, after + period)), (max(after, stop - period), stop)]):
            for offset in range(a - a % period, b, period):
                yield node.body, offset, max(a - offset, 0), min(b - offset, period)


def _deciding(node: SequenceNode, after: int, stop: int, shift: int) -> Iterator[int]:
    if isinstance(node, LetterString):
        codes = node.codes
        yield from (shift + n for n in range(after + 1, stop + 1) if n == stop or codes[n - 1] != codes[n])
        return
    if isinstance(node, Repeat) and stop - after > node.body.length:
        if len(node.counts) == 1:
            yield shift + stop
            return
        yield shift + stop - node.body.length
    for part, offset, a, b in _inner(node, after, stop):
        yield from _deciding(part, a, b, shift + offset)


def _holding(regions: list[ConvexSet], x: ScaledPoint, share: Fraction) -> ConvexSet | None:
    """A region that holds all that is up to a share of the way from ``x`` to any outcome.

    That is where the average can be once that share of the letters is new.
    """
    kept = [entry * (share.denominator - share.numerator) for entry in x.entries]
    new, scale = share.numerator * x.scale, share.denominator * x.scale
    corners = [ScaledPoint((*kept[:at], entry + new, *kept[at + 1 :]), scale) for at, entry in enumerate(kept)]
    return next((region for region in regions if all(map(region.holds, corners))), None)


class RunningAverages:
    """The running averages of a sequence, as points. Each one that is looked at costs a step of the budget."""

    def __init__(self, root: SequenceNode, size: int, budget: float) -> None:
        self.root, self.size, self.budget = root, size, Budget(budget)
        self._cost = cache(self._count)

    def at(self, index: int) -> ScaledPoint:
        self.budget.spend()
        return mean(counts_to(self.root, index), self.size)

    def deciding(self, start: int, stop: int) -> Iterator[int]:
        """Indices whose averages have all others of the range in their convex hull."""
        yield start
        if start < stop:
            yield from _deciding(self.root, start, stop, 0)

    def cost(self, start: int, stop: int) -> int:
        """An upper bound on the number of deciding indices."""
        return 1 + (start < stop and self._cost(self.root, start, stop))

    def _count(self, node: SequenceNode, after: int, stop: int) -> int:
        if isinstance(node, LetterString):
            return stop - after if len(node.counts) > 1 else 1
        repeated = isinstance(node, Repeat) and stop - after > node.body.length
        if repeated and len(node.counts) == 1:
            return 1
        return repeated + sum(self._cost(part, a, b) for part, _, a, b in _inner(node, after, stop))

    def pieces(self, start: int, stop: int, around: Callable[[ScaledPoint], list[ConvexSet]]) -> list[IndexRange]:
        """Pieces for a whole range. ``around`` gives new regions that hold a point: without one, it is outside."""
        found, waiting = [], [(start, stop)]
        while waiting:
            first, last = waiting.pop()
            if piece := self._piece(first, last, around):
                found.append(piece)
            else:
                middle = first << (last // first).bit_length() // 2 if last > 4 * first else (first + last) // 2
                waiting += [(middle + 1, last), (first, middle)]
        return found

    def _piece(self, first: int, last: int, around: Callable[[ScaledPoint], list[ConvexSet]]) -> IndexRange | None:
        x, cost = self.at(first), self.cost(first, last)
        if not (regions := around(x)):
            raise OutsideRegions(first)
        if cost > (MAX_DECIDING if current_point() else _FEW):  # with parameters, fewer proofs matter more
            drift = Fraction(last - first, last)
            if region := _holding(regions, x, drift):
                return IndexRange(last, region, drift=True)
            # With this much room, many small pieces by drift cost less than the deciding indices do.
            room = _FEW * drift * (last // first).bit_length() / cost
            if cost > min(MAX_DECIDING, (last - first) // 2) or (room < 1 and _holding(regions, x, room)):
                return None
        for index in self.deciding(first, last):
            y = self.at(index) if index > first else x
            if not (regions := [region for region in regions if region.holds(y)]):
                if not around(y):
                    raise OutsideRegions(index)
                return None
        return IndexRange(last, regions[0])

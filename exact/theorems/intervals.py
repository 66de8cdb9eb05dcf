"""One parameter: cutting the line into the intervals and points on which one proof holds."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple
from fractions import Fraction
from itertools import pairwise
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from exact.core.certificates import Json
from exact.core.progress import track
from exact.errors import InputError
from exact.numbers.algebraic import (
    Real,
    from_flint,
    real_json,
    real_roots,
    real_text,
    sign_at,
    simplest_between,
    to_flint,
)
from exact.numbers.intervals import Interval
from exact.numbers.rational_functions import RationalFunction, univariate
from exact.theorems.findings import OUTSIDE, UNDECIDED, Finding, PieceValue
from exact.theorems.problems import ParametricProblem
from exact.theorems.values import height, same, value_at

if TYPE_CHECKING:
    from sympy import Basic, Expr

Where = TypeVar("Where")  # an interval, or the conditions of a region


class Cell(Interval[Real]):
    """An interval or a point, as a region in the space of one parameter."""

    def holds(self, point: Sequence[Real]) -> bool:
        [x] = point
        return x in self

    def simplest(self) -> tuple[Real]:
        ends = [end for end, closed in ((self.low, self.low_closed), (self.high, self.high_closed)) if closed]
        inner = [] if self.is_point else [simplest_between(self.low, self.high)]
        return min(((x,) for x in (*ends, *inner) if x is not None), key=height)

    def text(self, names: list[str]) -> str:
        return f"{names[0]} = {real_text(self.ends[0])}" if self.is_point else f"{names[0]} in {self}"

    def relation(self, symbols: list[Expr]) -> Basic:
        """As a sympy condition."""
        import sympy

        [x], low, high = symbols, sympy.sympify(self.low), sympy.sympify(self.high)
        if self.is_point:
            return sympy.Eq(x, low)
        above = [] if low is None else [x >= low if self.low_closed else x > low]
        return sympy.And(*above, *([] if high is None else [x <= high if self.high_closed else x < high]))


class Piece(NamedTuple, Generic[Where]):
    where: Where
    finding: Finding


def _reach(finding: Finding, sample: Fraction, gap: Cell) -> Cell:
    """The part of the gap around the sample on which the needed signs stay."""
    needed = [(univariate(polynomial.top), allowed) for polynomial, allowed in finding.needed]
    at = to_flint(sample)
    if any(p(at) == 0 for p, _ in needed):
        return Cell.point(sample)
    low, high = gap.low, gap.high
    for p, _ in sorted(needed, key=lambda each: each[0].degree()):
        for root in [-from_flint(p[0] / p[1])] if p.degree() == 1 else real_roots(p, low, high):
            if root > sample:
                high = root if high is None else min(high, root)
                break
            low = root if low is None else max(low, root)

    def is_held(end: Real | None, limit: Real | None, is_wanted: bool) -> bool:
        return end is not None and (is_wanted or end != limit) and all(sign_at(p, end) in ok for p, ok in needed)

    return Cell(low, high, is_held(low, gap.low, gap.low_closed), is_held(high, gap.high, gap.high_closed))


class IntervalCover:
    """``pieces`` cover the line in ascending order. ``obstacle`` says why one is undecided, if any is."""

    def __init__(self, problem: ParametricProblem) -> None:
        self.problem, self.names = problem, problem.names
        self.is_certified = problem.is_certifying or not problem.needs_checker
        try:
            swept = list(track(self._sweep(), "Covering the range"))
        except InputError:  # if an end of the range has the same fault, that is the simpler value to name
            for end in (problem.interval.low, problem.interval.high):
                if end is not None:
                    problem.searched_at([end])
            raise
        self.pieces = [
            part if isinstance(part, Piece) else self._at_breakpoint(part, swept[place - 1 : place + 2])
            for place, part in enumerate(swept)
        ]
        self.obstacle = next((piece.finding.obstacle for piece in self.pieces if piece.finding.obstacle), "")

    def _gaps(self) -> list[Cell]:
        """The line, cut at the ends of the range, so that no sample falls on one."""
        low, high, low_closed, high_closed = astuple(self.problem.interval)
        if low is None or high is None or low >= high:
            return [Cell(None, None)]
        inside = Cell(low, high, low_closed, high_closed)
        return [Cell(None, low, high_closed=not low_closed), inside, Cell(high, None, low_closed=not high_closed)]

    def _sweep(self) -> Iterator[Piece[Cell] | Cell]:
        """The pieces from left to right, and between them each breakpoint that neither neighbour holds."""
        waiting: list[Piece[Cell] | Cell] = [*reversed(self._gaps())]
        while waiting:
            gap = waiting.pop()
            if isinstance(gap, Piece) or gap.is_point:
                yield gap
            elif not gap.is_empty:
                waiting += reversed(self._split(gap))

    def _split(self, gap: Cell) -> list[Piece[Cell] | Cell]:
        """The piece around the simplest number of a gap, between what is left of it on either side."""
        sample = simplest_between(gap.low, gap.high)
        finding = self.problem.solved_at([sample])
        if finding.outcome is not UNDECIDED:
            part = _reach(finding, sample, gap)
        else:  # a very simple number may be the only trouble
            part = Cell.point(sample) if max(abs(sample.numerator), sample.denominator) < 3 else gap
        before = [] if part.low is None else [Cell(gap.low, part.low, gap.low_closed, not part.low_closed)]
        after = [] if part.high is None else [Cell(part.high, gap.high, not part.high_closed, gap.high_closed)]
        return [*before, Piece(part, finding), *after]

    def _at_breakpoint(self, where: Cell, neighbours: Sequence[Piece[Cell] | Cell]) -> Piece[Cell]:
        """The proof of a neighbour is tried first, since solving at an irrational number is slow."""
        point = where.ends[:1]
        carried = (self.problem.carried_to(point, each.finding) for each in neighbours if isinstance(each, Piece))
        return Piece(where, next(filter(None, carried), None) or self.problem.solved_at(point))

    def to_json(self) -> list[Json]:
        return [{"at": real_json(end), "closed": x.high_closed} for x, _ in self.pieces if (end := x.high) is not None]

    def candidates(self, is_wanted: Callable[[object], bool]) -> list[tuple[Real, ...]]:
        """The simplest point of each piece that has a wanted outcome."""
        return [where.simplest() for where, finding in self.pieces if is_wanted(finding.outcome)]

    def merged(self, value_of: Callable[[Finding], PieceValue]) -> list[tuple[Cell, PieceValue]]:
        """The pieces in the range with their values, and with neighbours joined where one formula serves both."""
        found: list[tuple[Cell, PieceValue]] = []
        for where, finding in self.pieces:
            value = value_of(finding)
            if found:
                before, earlier = found[-1]
                both = Cell(before.low, where.high, before.low_closed, where.high_closed)
                if same(earlier, value, where.ends[:1] if where.is_point else None):
                    found[-1] = both, earlier
                    continue
                if before.is_point and same(value, earlier, before.ends[:1]):
                    found[-1] = both, value
                    continue
            found.append((where, value))
        return [
            (where, value_at(value, where.ends[:1]) if where.is_point else value)
            for where, value in found
            if value is not OUTSIDE
        ]

    def is_nonnegative(self, where: Cell, polynomial: RationalFunction) -> bool:
        """Whether that is so all over a piece."""
        line = univariate(polynomial.top)
        if where.is_point:
            return sign_at(line, where.ends[0]) >= 0
        ends = pairwise([where.low, *real_roots(line, where.low, where.high), where.high])
        return all(sign_at(line, simplest_between(low, high)) > 0 for low, high in ends)

    def text(self, place: int) -> str:
        return self.pieces[place].where.text(self.names)

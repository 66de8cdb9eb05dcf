"""Homogeneous polynomials on the simplex: where a ratio of two is least, and proofs that one is nonnegative.

A polynomial whose coefficients are nonnegative is so on the simplex. Otherwise the simplex is cut in two across an
edge, and the polynomial is written in the corners of each half. Cuts go through the known zeros first, since around a
zero the coefficients can only come right if it is a corner.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement
from math import comb
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from exact.numbers.algebraic import from_flint, to_flint
from exact.numbers.rational_functions import current_point, ring_of
from exact.numbers.rationals import text
from exact.numbers.vectors import Rational
from exact.solver.field_polynomials import FieldPolynomial

if TYPE_CHECKING:
    from flint import fmpq_mpoly, fmpq_poly

Shares: TypeAlias = tuple[Fraction, ...]
Cuts: TypeAlias = dict[str, object]  # as the checker's ``kernel/simplices.py`` reads them

MAX_WORK = 60_000  # pieces times terms
_DEEPEST = 150
_SWEEPS = 25
_FINEST = 10**12  # the denominator of a point that stands for an irrational one


class NegativeAtPoint(Exception):
    """The polynomial is negative at the ``point``."""

    def __init__(self, point: Shares) -> None:
        self.point = point


class _TooFine(Exception):
    pass


def coefficient(number: Rational) -> Any:
    """A number as the polynomials take it. With parameters, they are ``FieldPolynomial``s, and it stays as it is."""
    return number if current_point() else to_flint(number)


def _number(value: Any) -> Fraction:
    return value if current_point() else from_flint(value)


def shares_of(size: int) -> list[fmpq_mpoly]:
    """The coordinates of the simplex with so many corners."""
    if current_point():
        return cast("list[fmpq_mpoly]", FieldPolynomial({}, size).gens())
    return list(ring_of(tuple(f"t{place}" for place in range(size))).gens())


def value_at(polynomial: fmpq_mpoly, point: Sequence[Fraction]) -> Fraction:
    return _number(polynomial(*map(coefficient, point)))


def corners(size: int) -> list[Shares]:
    return [tuple(Fraction(place == own) for place in range(size)) for own in range(size)]


def grid(size: int, most: int) -> list[Shares]:
    """At most so many evenly spaced points, or else the corners. Each may cut the range of a parameter in two."""
    steps = next(
        (steps for steps in ([2] if current_point() else [12, 6, 4, 3, 2]) if comb(steps + size - 1, steps) <= most), 1
    )
    draws = combinations_with_replacement(range(size), steps)
    return [tuple(Fraction(each.count(place), steps) for place in range(size)) for each in draws]


def _between(first: Shares, second: Shares, share: Fraction) -> Shares:
    return tuple(x + share * (y - x) for x, y in zip(first, second))


def _along(polynomial: fmpq_mpoly, first: Shares, second: Shares) -> fmpq_poly:
    """The polynomial on the segment from one point, at 0, to another, at 1."""
    from flint import fmpq_poly

    unknown = polynomial.context().gen(0)
    moved = polynomial.compose(*(coefficient(x) + coefficient(y - x) * unknown for x, y in zip(first, second)))
    if current_point():
        return cast("fmpq_poly", moved)
    found = {int(powers[0]): c for powers, c in moved.terms()}
    return fmpq_poly([found.get(power, 0) for power in range(max(found, default=0) + 1)])


def _rational_roots(polynomial: fmpq_poly, least_order: int = 1) -> list[Fraction]:
    """Those strictly between 0 and 1."""
    roots = polynomial.roots() if polynomial.degree() > 0 else []
    return [_number(root) for root, order in roots if order >= least_order and 0 < root < 1]


def zeros_on_edges(polynomial: fmpq_mpoly) -> Iterator[Shares]:
    """The rational ones."""
    for first, second in combinations(corners(polynomial.context().nvars()), 2):
        yield from (_between(first, second, root) for root in _rational_roots(_along(polynomial, first, second)))


class _Subdivision:
    def __init__(self) -> None:
        self._work = MAX_WORK // 100 if current_point() else MAX_WORK

    def cuts(self, polynomial: fmpq_mpoly, piece: list[Shares], zeros: list[Shares], depth: int) -> Cuts:
        """The polynomial and its ``zeros`` are in the coordinates of the corners of the ``piece``."""
        if not (negative := [tuple(powers) for powers, c in polynomial.terms() if c < 0]):
            return {}
        heights = [value_at(polynomial, corner) for corner in corners(len(piece))]
        if min(heights) < 0:
            raise NegativeAtPoint(piece[heights.index(min(heights))])
        self._work -= 20 + len(polynomial)
        if self._work < 0 or depth > _DEEPEST:
            raise _TooFine
        first, second, share = _at_a_zero(polynomial, zeros, heights) or _in_the_middle(negative, heights, piece)
        halves = []
        for moved, kept, way in ((first, second, share), (second, first, 1 - share)):
            unknowns, smaller = list(polynomial.context().gens()), list(piece)
            unknowns[kept] += coefficient(way) * unknowns[moved]
            unknowns[moved] *= coefficient(1 - way)
            smaller[moved] = _between(piece[moved], piece[kept], way)
            inside = [zero for zero in (_in_half(zero, moved, kept, way) for zero in zeros) if min(zero) >= 0]
            halves.append(self.cuts(polynomial.compose(*unknowns), smaller, inside, depth + 1))
        return {"edge": [first, second], "at": text(share), "halves": halves}


def _in_half(point: Shares, moved: int, kept: int, way: Fraction) -> Shares:
    shares = list(point)
    shares[moved] /= 1 - way
    shares[kept] -= way * shares[moved]
    return tuple(shares)


def _at_a_zero(
    polynomial: fmpq_mpoly, zeros: Sequence[Shares], heights: Sequence[Fraction]
) -> tuple[int, int, Fraction] | None:
    for zero in zeros:
        if len(places := [place for place, share in enumerate(zero) if share]) > 1:
            return places[0], places[1], zero[places[1]] / (zero[places[0]] + zero[places[1]])
    ends = corners(len(heights))
    for first, second in combinations(range(len(heights)), 2) if zeros else ():  # it may vanish along a whole plane
        for root in _rational_roots(_along(polynomial, ends[first], ends[second]), least_order=2):
            return first, second, root
    return None


def _in_the_middle(
    negative: Sequence[tuple[int, ...]], heights: Sequence[Fraction], piece: Sequence[Shares]
) -> tuple[int, int, Fraction]:
    """Of the longest edge in a negative term. At a corner that is a zero, it is the angle that must shrink."""
    nearness = [sum(power for power, height in zip(powers, heights) if not height) for powers in negative]
    edges: list[tuple[int, int]] = []
    for powers in (powers for powers, near in zip(negative, nearness) if near == max(nearness)):
        places = [place for place, power in enumerate(powers) if power]
        away = [place for place in places if heights[place]]
        edges += combinations(away if away[1:] else places, 2)
    first, second = max(set(edges), key=lambda e: (sum(abs(x - y) for x, y in zip(piece[e[0]], piece[e[1]])), e))
    return first, second, Fraction(1, 2)


def nonnegativity(polynomial: fmpq_mpoly, zeros: Sequence[Shares] = ()) -> Cuts | None:
    """The proof that a polynomial is nonnegative, or None if it takes too many pieces.

    It may raise ``NegativeAtPoint``.

    >>> from exact.numbers.rational_functions import ring_of
    >>> x, y = ring_of(("x", "y")).gens()
    >>> nonnegativity((2 * x - y) ** 2, [(Fraction(1, 3), Fraction(2, 3))])
    {'edge': [0, 1], 'at': '2/3', 'halves': [{}, {}]}
    """
    try:
        return _Subdivision().cuts(polynomial, corners(polynomial.context().nvars()), list(zeros), 0)
    except _TooFine:
        return None


def slopes(polynomial: fmpq_mpoly, point: Shares) -> list[Fraction]:
    """From a zero of the polynomial towards each corner. Where it is least, none is negative."""
    return [value_at(polynomial.derivative(place), point) for place in range(len(point))]


def _turning_points(top: fmpq_poly, bottom: fmpq_poly) -> Iterator[Fraction]:
    slope = top.derivative() * bottom - top * bottom.derivative()
    if current_point():
        yield from _rational_roots(slope)
        return
    for factor, _ in slope.factor()[1] if slope.degree() > 0 else ():
        if factor.degree() == 1:
            yield from _rational_roots(factor)
        else:
            roots: Any = factor.complex_roots()
            real = (float(root.real) for root, _ in roots if root.imag == 0)
            yield from (Fraction(root).limit_denominator(_FINEST) for root in real if 0 < root < 1)


def _simpler(point: Shares, denominator: int) -> Shares:
    shares = [share.limit_denominator(denominator) for share in point]
    shares[shares.index(max(shares))] += 1 - sum(shares)
    return tuple(shares) if min(shares) >= 0 else point


def descended(top: fmpq_mpoly, bottom: fmpq_mpoly, point: Shares) -> Shares:
    """A point from which moving mass between two corners hardly lowers ``top / bottom``. The bottom is positive."""

    def height(point: Shares) -> Fraction:
        return value_at(top, point) / value_at(bottom, point)

    for _ in range(_SWEEPS):
        start = point
        for first, second in combinations(range(len(point)), 2):
            ends = [list(point), list(point)]
            for end, (gains, loses) in zip(ends, ((first, second), (second, first))):
                end[gains], end[loses] = point[first] + point[second], Fraction(0)
            one, other = map(tuple, ends)
            turns = _turning_points(_along(top, one, other), _along(bottom, one, other))
            point = min([point, one, other, *(_between(one, other, share) for share in turns)], key=height)
        if min(slopes(top - coefficient(height(point)) * bottom, point)) >= 0:
            return point
        if current_point():  # a point that is not exact is of no use in a formula
            return point
        point = min([*(_simpler(point, 10**digits) for digits in (1, 2, 3, 4, 6, 12))], key=height)
        if height(point) >= height(start):
            return start
    return point

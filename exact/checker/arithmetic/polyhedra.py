"""Polyhedral cones: from inequalities to generators and back.

One theorem is trusted, that of the double description method (Motzkin, Raiffa, Thompson and Thrall, 1953):
when a cone is cut by a half-space, its extreme rays are the old ones that stay, and one on each two-dimensional
face that crosses the boundary. Two extreme rays span such a face when no third one is on all their hyperplanes.

Vectors are whole numbers, but ``PolyhedralCone`` also takes the formulas of a cell. A set of positions is a bit mask.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from math import gcd
from operator import mul
from typing import NamedTuple, TypeAlias, TypeVar, cast

from ..allowance import room, spend
from ..reading import formula_reader, whole_numerators

Row: TypeAlias = tuple[int, ...]
Item = TypeVar("Item")


def _is_rational(entry: object) -> bool:
    return isinstance(entry, (int, Fraction))


def primitive(entries: Iterable[int]) -> Row:
    """The same direction, with no common factor."""
    row = tuple(entries)
    if formula_reader.get() is not None:
        if (formula := next((entry for entry in row if not _is_rational(entry)), None)) is not None:
            return cast(Row, formula.order.primitive(row))  # type: ignore[attr-defined]  # its field knows how
        row = tuple(whole_numerators(row)[0])
    common = gcd(*row)
    return row if common < 2 else tuple(entry // common for entry in row)


def distinct(rows: Iterable[Item]) -> list[Item]:
    """Each once, to save work. Formulas have no hash, so with them all are kept."""
    return list(dict.fromkeys(rows) if formula_reader.get() is None else rows)


def unit(place: int, width: int) -> Row:
    spend(2 * width)
    return tuple(1 if x == place else 0 for x in range(width))


def opposite(row: Iterable[int]) -> Row:
    return tuple(-entry for entry in row)


def _nonzero(entries: Sequence[int]) -> int | None:
    """The position of an entry other than 0. A rational one is preferred, since a formula needs its sign known."""
    places = sorted(range(len(entries)), key=lambda place: not _is_rational(entries[place]))
    return next((place for place in places if entries[place]), None)


def is_multiple(row: Sequence[int], other: Sequence[int]) -> bool:
    """Whether one row is the other times a positive number."""
    spend(10 * len(row), _length(row), _length(other))
    place = _nonzero(other)
    if place is None:
        return not any(row)
    return row[place] * other[place] > 0 and all(x * other[place] == y * row[place] for x, y in zip(row, other))


def _length(row: Sequence[int]) -> int:
    return max(map(abs, row)).bit_length() if formula_reader.get() is None else 0


def products(form: Sequence[int], rows: Sequence[Row]) -> list[int]:
    """The value of a linear form at each row."""
    spend((len(rows) + 2) * (5 + len(form)), _length(form), _length(rows[-1]) if rows else 0)
    return [sum(map(mul, form, row)) for row in rows]


def _between(first: Row, first_value: int, second: Row, second_value: int) -> Row:
    """The combination of two rows at which a form with these values is zero. The first value is positive."""
    spend(20 + 4 * len(first), 2 * _length(first), 2 * _length(second))
    return primitive([first_value * y - second_value * x for x, y in zip(first, second)])


def positions(mask: int) -> Iterator[int]:
    while mask:
        place = mask.bit_length() - 1
        yield place
        mask ^= 1 << place


class PolyhedralCone(NamedTuple):
    """The solutions of ``cuts`` weak inequalities: a basis of its ``lines``, and its extreme ``rays`` modulo those.

    ``tight`` has, for each ray, the inequalities that it meets with equality.
    """

    width: int
    lines: list[Row]
    rays: list[Row]
    tight: list[int]
    cuts: int

    @staticmethod
    def whole(width: int) -> "PolyhedralCone":
        room(3 * width * width)
        return PolyhedralCone(width, [unit(x, width) for x in range(width)], [], [], 0)

    @staticmethod
    def orthant(width: int) -> "PolyhedralCone":
        return PolyhedralCone.whole(width).cut(unit(x, width) for x in range(width))

    @property
    def generators(self) -> list[Row]:
        """The cone is their nonnegative combinations."""
        return [*self.rays, *self.lines, *map(opposite, self.lines)]

    def cut(self, forms: Iterable[Sequence[int]]) -> "PolyhedralCone":
        """The part on which each form is nonnegative."""
        cone = self
        for form in forms:
            on_lines, on_rays = products(form, cone.lines), products(form, cone.rays)
            place = _nonzero(on_lines)
            cone = cone._cut_rays(on_rays) if place is None else cone._cut_line(place, on_lines, on_rays)
        return cone

    def _cut_line(self, place: int, on_lines: list[int], on_rays: list[int]) -> "PolyhedralCone":
        """A line crosses the boundary. Half of it becomes a ray, and all else slides along it to the boundary."""
        side = 1 if on_lines[place] > 0 else -1
        pivot = self.lines[place] if side > 0 else opposite(self.lines[place])

        def slid(rows: list[Row], values: list[int]) -> list[Row]:
            return [_between(pivot, side * on_lines[place], row, v) if v else row for row, v in zip(rows, values)]

        lines, bit = slid(self.lines, on_lines), 1 << self.cuts
        del lines[place]
        tight = [*(mask | bit for mask in self.tight), bit - 1]
        return PolyhedralCone(self.width, lines, [*slid(self.rays, on_rays), pivot], tight, self.cuts + 1)

    def _cut_rays(self, values: list[int]) -> "PolyhedralCone":
        bit = 1 << self.cuts
        rays = [ray for ray, value in zip(self.rays, values) if value >= 0]
        tight = [mask if value else mask | bit for mask, value in zip(self.tight, values) if value >= 0]
        for i, j in self._crossing_faces(values):
            rays.append(_between(self.rays[i], values[i], self.rays[j], values[j]))
            tight.append(self.tight[i] & self.tight[j] | bit)
            room(3 * len(rays) * self.width)
        return PolyhedralCone(self.width, self.lines, rays, tight, self.cuts + 1)

    def _crossing_faces(self, values: list[int]) -> Iterator[tuple[int, int]]:
        """The pairs of adjacent rays whose values are positive and negative."""
        above = [(i, self.tight[i]) for i, value in enumerate(values) if value > 0]
        below = [(j, self.tight[j]) for j, value in enumerate(values) if value < 0]
        spend(2 * len(above) * len(below), self.cuts)
        codimension = self.width - len(self.lines) - 2

        @cache
        def rays_on(hyperplane: int) -> int:
            spend(3 * len(values), len(values) // 8)
            return sum(1 << k for k, mask in enumerate(self.tight) if mask >> hyperplane & 1)

        for i, first in above:
            for j in [j for j, second in below if (first & second).bit_count() >= codimension]:
                shared, face = first & self.tight[j], (1 << len(values)) - 1
                spend(6 * shared.bit_count(), len(values) // 8)
                for hyperplane in positions(shared):
                    face &= rays_on(hyperplane)
                if face.bit_count() == 2:
                    yield i, j


def rank(width: int, rows: Iterable[Row]) -> int:
    """The number of independent rows: each takes one line from the space on which all are zero."""
    both_sides = (side for row in rows for side in (row, opposite(row)))
    return width - len(PolyhedralCone.whole(width).cut(both_sides).lines)


def facets_of(width: int, generators: Iterable[Row]) -> list[Row]:
    """Forms that are all nonnegative exactly on the nonnegative combinations of the generators (Farkas)."""
    return (
        PolyhedralCone.whole(width)
        .cut(sorted(set(generators)) if formula_reader.get() is None else generators)
        .generators
    )

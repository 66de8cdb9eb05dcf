"""Vectors over an ordered field. Rational ones are stored as integers over one denominator."""

from __future__ import annotations

import numbers
from array import array
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from itertools import compress, repeat
from math import gcd, lcm
from operator import add, attrgetter, floordiv, itemgetter, mul
from typing import TYPE_CHECKING, TypeAlias, TypeGuard

from exact.limits import require_table_digits
from exact.numbers.rational_functions import RationalFunction, content, current_point
from exact.numbers.rationals import quotient_text, reduced, text
from exact.numbers.rings import FieldElement, stand_in
from exact.numbers.sparse import SHORTEST, MostlyConstant, combined, dense, distinct, packed, stored

if TYPE_CHECKING:
    from numpy import int64, object_
    from numpy.typing import NDArray

# At a ``current_point()``, a rational function may stand in for either. It has their arithmetic and their order.
Rational: TypeAlias = int | Fraction
Sparse: TypeAlias = dict[int, Fraction]

LONG = 1000  # from this length on, numpy pays for its import
_DIGITS_PER_BIT = 0.30103
_RATIO = attrgetter("numerator"), attrgetter("denominator")
_STORED_RATIO = attrgetter("_numerator"), attrgetter("_denominator")  # those of a Fraction run in Python


def cleared(values: Collection[Rational]) -> tuple[list[int], int]:
    """Rationals times their least common denominator, and that."""
    top, bottom = _STORED_RATIO if set(map(type, values)) == {Fraction} else _RATIO
    tops, bottoms = list(map(top, values)), list(map(bottom, values))
    if len(values) >= LONG:
        return _over_one_denominator(tops, bottoms)
    denominator = lcm(*set(bottoms))
    return list(map(mul, tops, map(floordiv, repeat(denominator), bottoms))), denominator


def _over_one_denominator(tops: Sequence[int], bottoms: Sequence[int]) -> tuple[list[int], int]:
    """As ``cleared``. It stops as soon as the denominator shows that the result is past the limit."""
    nonzero, denominator = len(tops) - tops.count(0), 1
    for bottom in set(bottoms):
        denominator = lcm(denominator, bottom)
        require_table_digits(nonzero * denominator.bit_length() * _DIGITS_PER_BIT)
    return [top * (denominator // bottom) for top, bottom in zip(tops, bottoms)], denominator


def _require_room(vectors: Iterable[Vector], factor: int) -> None:
    """Refuse a sum or a product of long vectors, each scaled by at most ``factor``, that would be past the limit."""
    bits = 0
    for vector in vectors:
        if len(vector) >= LONG:
            entries = vector.numerators
            bits += (len(entries) - entries.count(0)) * factor.bit_length()
            bits += 0 if isinstance(entries, array) else sum(entry.bit_length() for entry in entries)
    require_table_digits(bits * _DIGITS_PER_BIT)


def primitive(entries: Iterable[int]) -> tuple[int, ...]:
    """Integers without their common factor. Rational functions become polynomials with none."""
    found = tuple(entries)
    if current_point() and not set(map(type, found)) <= {int}:
        return _primitive_in_any_field([0 if is_negligible(entry) else entry for entry in found])
    common = gcd(*found) or 1
    return tuple(entry // common for entry in found)


def _primitive_in_any_field(entries: list[int]) -> tuple[int, ...]:
    if _are_rational(entries):
        return primitive(cleared(entries)[0])
    common = content(entries)
    return tuple(stand_in([int(x) if isinstance(x, Fraction) else x for x in (each / common for each in entries)]))


def dot(left: Iterable[int], right: Iterable[int]) -> int:
    total: int = sum(map(mul, left, right))
    return total


def quotient(top: Rational, bottom: Rational) -> Fraction:
    """Exact division, of integers or in any field."""
    if type(top) is int and type(bottom) is int and bottom > 0:
        return reduced(Fraction, top, bottom)
    return Fraction(top, bottom) if isinstance(top, int) and isinstance(bottom, int) else stand_in(top / bottom)


def _are_rational(values: Iterable[object]) -> TypeGuard[Collection[Rational]]:
    return all(map(issubclass, set(map(type, values)) - {int, Fraction}, repeat(numbers.Rational)))


class Vector:
    """An immutable vector in lowest terms.

    ``numerators`` is an ``array('q')`` when every entry fits, so that numpy reads it without a copy,
    and otherwise a tuple. Those of a long constant or small event, and of their sums and products, are a
    ``MostlyConstant`` instead, which takes room only for the exceptions.

    ``Vector.of`` also takes numbers of a larger ordered field, such as rational functions. Then ``is_rational`` is
    false, and the ``numerators`` are the entries themselves, over 1.
    """

    __slots__ = ("denominator", "is_rational", "numerators")
    numerators: Sequence[int]
    denominator: int
    is_rational: bool

    def __init__(self, numerators: Sequence[int], denominator: int = 1) -> None:
        if current_point() and not set(map(type, [denominator, *distinct(numerators)])) <= {int, bool}:
            other = Vector.of([quotient(entry, denominator) for entry in numerators])
            self.numerators, self.denominator, self.is_rational = other.numerators, other.denominator, other.is_rational
            return
        common = 1 if denominator == 1 else gcd(denominator, *distinct(numerators))
        if type(numerators) is MostlyConstant:
            others = {position: entry // common for position, entry in numerators.others.items()}
            self.numerators = stored(numerators.size, numerators.usual // common, others)
        else:
            self.numerators = packed([entry // common for entry in numerators] if common > 1 else numerators)
        self.denominator = int(denominator) // common
        self.is_rational = True

    @staticmethod
    def of(values: Sequence[FieldElement]) -> Vector:
        """The vector with these entries."""
        if _are_rational(values):
            return Vector._reduced(*cleared(values))
        vector = Vector(())
        vector.numerators, vector.is_rational = stand_in(tuple(values)), False
        return vector

    @staticmethod
    def _reduced(numerators: Sequence[int], denominator: int) -> Vector:
        """From integers that are known to be in lowest terms. Confirming that is slow when they are long."""
        vector = Vector(numerators)
        vector.denominator = denominator
        return vector

    @staticmethod
    def constant(value: Rational, size: int) -> Vector:
        if isinstance(value, RationalFunction):
            return Vector.of([value] * size)
        return Vector(stored(size, value.numerator, {}), value.denominator)

    @staticmethod
    def indicator(indices: Iterable[int], size: int) -> Vector:
        return Vector(stored(size, 0, dict.fromkeys(indices, 1)))

    @staticmethod
    def from_sparse(entries: Mapping[int, Rational], size: int) -> Vector:
        if not _are_rational(list(entries.values())):
            return Vector.of([entries.get(index, 0) for index in range(size)])
        nonzero, denominator = cleared(entries.values())
        return Vector(stored(size, 0, dict(zip(entries, nonzero))), denominator)

    @staticmethod
    def from_numpy(numerators: NDArray[int64 | object_], denominator: int = 1) -> Vector:
        """From a numpy array of int64, or of Python integers."""
        import numpy as np

        if numerators.dtype != np.int64:
            return Vector(numerators.tolist(), denominator)
        common = 1 if denominator == 1 else gcd(denominator, int(np.gcd.reduce(numerators)))
        if common >> 63:
            return Vector(numerators.tolist(), denominator)
        vector = Vector(array("q", (numerators // common if common > 1 else numerators).tobytes()))
        vector.denominator = int(denominator) // common
        return vector

    def to_numpy(self) -> tuple[NDArray[int64], int] | None:
        """A read-only int64 view and its largest magnitude, if the vector is long and fits."""
        if len(self) < LONG or not isinstance(entries := dense(self.numerators), array):
            return None
        import numpy as np

        view = np.frombuffer(memoryview(entries).toreadonly(), np.int64)
        return view, max(int(view.max()), -int(view.min()), 1)

    def __len__(self) -> int:
        return len(self.numerators)

    def __getitem__(self, index: int) -> Fraction:
        entry = self.numerators[index]
        return Fraction(entry, self.denominator) if self.is_rational else stand_in(entry)

    def __iter__(self) -> Iterator[Fraction]:
        if not self.is_rational:
            return map(self.__getitem__, range(len(self)))
        return map(quotient, self.numerators, repeat(self.denominator))

    def _identity(self) -> Sequence[object]:
        """Entries of a larger field count as they are written. So a dict may keep apart two that agree at a point."""
        return dense(self.numerators) if self.is_rational else tuple(self.to_json())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Vector):
            return False
        if current_point() and not (self.is_rational and other.is_rational):
            return list(self) == list(other)
        return self.denominator == other.denominator and self._identity() == other._identity()

    def __hash__(self) -> int:
        entries = self._identity()
        return hash((entries.tobytes() if isinstance(entries, array) else entries, self.denominator))

    def __neg__(self) -> Vector:
        is_short = type(self.numerators) is array and len(self.numerators) < LONG
        return Vector._reduced([-x for x in self.numerators], self.denominator) if is_short else combine([(-1, self)])

    def plus(self, factor: Rational, other: Vector) -> Vector:
        """``self + factor * other``."""
        return combine([(1, self), (factor, other)]) if isinstance(factor, RationalFunction) or factor else self

    def times(self, other: Vector) -> Vector:
        """The pointwise product."""
        denominator = self.denominator * other.denominator
        if self.is_rational and other.is_rational:
            for first, second in ((self.numerators, other.numerators), (other.numerators, self.numerators)):
                if type(first) is MostlyConstant and not first.usual:
                    products = {position: entry * second[position] for position, entry in first.others.items()}
                    return Vector(stored(first.size, 0, products), denominator)
        left, right = self.to_numpy(), other.to_numpy()
        if left and right and left[1] * right[1] < 2**63:
            return Vector.from_numpy(left[0] * right[0], denominator)
        if not (self.is_rational and other.is_rational):
            return Vector.of([x * y for x, y in zip(self, other)])
        _require_room([self, other], 0)
        return Vector(list(map(mul, self.numerators, other.numerators)), denominator)

    def over(self, other: Vector) -> Vector:
        """The pointwise quotient, by a vector with no zero."""
        if not (self.is_rational and other.is_rational):
            return Vector.of([x / y for x, y in zip(self, other)])
        if len(set(other.numerators)) == 1:
            return combine([(1 / other[0], self)])
        rows = integer_rows([self, other])
        common = list(map(gcd, *rows))
        tops, bottoms = (list(map(floordiv, row, common)) for row in rows)
        return Vector._reduced(*_over_one_denominator(tops, bottoms))

    def dot(self, other: Vector) -> Fraction:
        if not (self.is_rational and other.is_rational):
            return self.weigh(dict(enumerate(other)))
        return quotient(dot(self.numerators, other.numerators), self.denominator * other.denominator)

    def weigh(self, mass: Mapping[int, Rational]) -> Fraction:
        """The product with a sparse vector."""
        if not (self.is_rational and _are_rational(mass.values())):
            return sum((self[index] * share for index, share in mass.items()), Fraction(0))
        shares, denominator = cleared(mass.values())
        total = dot(map(dense(self.numerators).__getitem__, mass), shares)
        return Fraction(total, denominator * self.denominator)

    @staticmethod
    def orthogonal(vectors: Mapping[int, Vector], mass: Mapping[int, Fraction]) -> list[int]:
        """The keys of the vectors whose product with a nonzero sparse vector is zero."""
        shares = cleared(mass.values())[0] if _are_rational(mass.values()) else list(mass.values())
        pick = itemgetter(*mass, 0)  # the spare index keeps the result a tuple
        share_at: dict[int, Rational] = dict(zip(mass, shares))
        total = sum(shares) if any(type(vector.numerators) is MostlyConstant for vector in vectors.values()) else 0

        def product(entries: Sequence[int]) -> object:
            if type(entries) is not MostlyConstant:
                return dot(pick(entries), shares)  # type: ignore[arg-type]
            usual = entries.usual
            return usual * total + sum((entry - usual) * share_at.get(x, 0) for x, entry in entries.others.items())

        return [key for key, vector in vectors.items() if not product(vector.numerators)]

    def support(self) -> list[int]:
        entries = self.numerators
        if type(entries) is MostlyConstant and not entries.usual:
            return sorted(entries.others)
        return list(compress(range(len(self)), entries))

    def take(self, indices: Iterable[int]) -> Vector:
        taken = list(map(dense(self.numerators).__getitem__, indices))
        return Vector(taken, self.denominator) if self.is_rational else Vector.of(taken)

    def to_json(self) -> list[str]:
        if not self.is_rational:
            return list(map(text, self))
        bottom = self.denominator
        written = {top: text(top) if bottom == 1 else quotient_text(top, bottom) for top in set(self.numerators)}
        return list(map(written.__getitem__, self.numerators))


def combine(terms: Sequence[tuple[Rational, Vector]]) -> Vector:
    """The linear combination of one or more vectors, given as (factor, vector) pairs."""
    if not all(vector.is_rational and isinstance(factor, int | Fraction) for factor, vector in terms):
        scaled = ([factor * entry for entry in vector] for factor, vector in terms)
        return Vector.of([sum(column) for column in zip(*scaled)])
    denominator = lcm(*(factor.denominator * vector.denominator for factor, vector in terms))
    factors = [c.numerator * (denominator // (c.denominator * vector.denominator)) for c, vector in terms]
    vectors = [vector for _, vector in terms]
    if len(vectors[0].numerators) >= SHORTEST:
        lists = [entries for vector in vectors if type(entries := vector.numerators) is MostlyConstant]
        if len(lists) == len(terms):
            return Vector(combined(factors, lists), denominator)
        views = [view for vector in vectors if (view := vector.to_numpy())]
        if len(views) == len(terms) and sum(abs(c) * height for c, (_, height) in zip(factors, views)) < 2**63:
            return Vector.from_numpy(reduce(add, (c * view for c, (view, _) in zip(factors, views))), denominator)
        _require_room(vectors, max(map(abs, factors)))
    total = list(map(mul, repeat(factors[0]), vectors[0].numerators))
    for factor, vector in zip(factors[1:], vectors[1:]):
        total = list(map(add, total, map(mul, repeat(factor), vector.numerators)))
    return Vector(total, denominator)


def integer_rows(vectors: Sequence[Vector]) -> list[list[int]]:
    """The numerators of some vectors over one common denominator."""
    common = lcm(*(vector.denominator for vector in vectors))
    return [list(map(mul, repeat(common // vector.denominator), vector.numerators)) for vector in vectors]


def is_negligible(value: Rational | RationalFunction) -> bool:
    """Whether an entry is zero, where it would do no harm to keep one that is."""
    return value.vanishes() if isinstance(value, RationalFunction) else not value


def sparse_json(entries: Mapping[int, Rational]) -> dict[str, str]:
    """A sparse vector as certificates hold it."""
    if current_point():
        entries = {index: value for index, value in sorted(entries.items()) if not is_negligible(value)}
    return {str(index): written for index, value in sorted(entries.items()) if (written := text(value)) != "0"}

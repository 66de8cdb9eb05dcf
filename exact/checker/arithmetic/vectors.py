"""Vectors over an ordered field, and their sums."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from operator import itemgetter, mul
from typing import NamedTuple, TypeAlias, cast

from ..allowance import bits_of, room, spend
from ..printing import listed, show
from ..reading import Number, SparseEntries, least_multiple, over_common_denominator

Masses: TypeAlias = Mapping[int, Number]  # by the position of the outcome
Term: TypeAlias = tuple[int, int, Sequence[int]]  # (top, bottom, entries) stands for top / bottom * entries


class Vector(NamedTuple):
    """``entries / scale``, with a positive scale. Rational entries are kept whole, for speed."""

    entries: Sequence[int]
    scale: int = 1

    def __neg__(self) -> "Vector":
        return Vector([-entry for entry in self.entries], self.scale)

    @property
    def bits(self) -> int:
        """About the length of an entry."""
        return max(self.scale.bit_length(), bits_of(self.entries[len(self.entries) // 2]))

    @property
    def terms(self) -> list[Term]:
        return [(1, self.scale, self.entries)]

    def at(self, outcome: int) -> Fraction:
        return self.entries[outcome] * Fraction(1, self.scale)

    def shown(self) -> str:
        size = len(self.entries)
        return f"({listed((show(self.at(x)) for x in range(size)), size)})"

    def signed(self, masses: Masses) -> Number:
        """A number with the sign of the expectation."""
        return weighing(masses)(self.entries)


def cleared(numbers: Sequence[Number]) -> Vector:
    """The numbers over a common denominator, if they are rational."""
    return Vector(*over_common_denominator(numbers))


def uncleared(numbers: Sequence[Number]) -> Vector:
    """The numbers as they are, over 1, where a common denominator would be too long. Sums and signs work alike."""
    return Vector(cast(Sequence[int], numbers))


def term(factor: Number, vector: Vector, sign: int = 1) -> Term:
    """``sign * factor * vector``."""
    if isinstance(factor, (int, Fraction)):
        top, bottom = factor.as_integer_ratio()
        return sign * top, bottom * vector.scale, vector.entries
    return sign * factor, vector.scale, vector.entries


def combine(terms: Sequence[tuple[Number, Vector]]) -> Vector:
    """The sum of factor * vector over one or more terms."""
    return sum_of([term(factor, vector) for factor, vector in terms], max(vector.bits for _, vector in terms))


def sum_of(terms: Sequence[Term], entry_bits: int) -> Vector:
    """The sum of one or more terms, whose entries have about so many bits."""
    scale = least_multiple({bottom for _, bottom, _ in terms})
    factors: dict[int, int] = defaultdict(int)
    lists = {}
    for top, bottom, entries in terms:  # bets share their weights, and each is added only once
        factors[id(entries)] += top * (scale // bottom)
        lists[id(entries)] = entries
    size = len(entries)
    bits = max(map(bits_of, factors.values()))
    spend(30 * len(terms), scale.bit_length())
    spend(size)
    room(2 * size, bits + entry_bits)
    total: list[int] = [0] * size
    for factor, entries in zip(factors.values(), lists.values()):
        if type(entries) is SparseEntries:
            spend(4 * len(entries.nonzero), bits, entry_bits)
            for outcome, entry in entries.nonzero.items():
                total[outcome] += factor * entry
        elif type(factor) is not int or factor:
            spend(2 * size, bits, entry_bits)
            total = [so_far + factor * entry for so_far, entry in zip(total, entries, strict=True)]
    return Vector(total, scale)


def weighing(masses: Masses) -> Callable[[Sequence[int]], Number]:
    """The function from some entries to the sum of mass * entry."""
    pick = itemgetter(*masses, 0, 0)  # the spare positions keep the result a tuple
    shares = list(masses.values())

    def weigh(entries: Sequence[int]) -> Number:
        if type(entries) is not SparseEntries:
            total: Number = sum(map(mul, pick(entries), shares))
            return total
        nonzero = entries.nonzero
        fewer, more = (nonzero, masses) if len(nonzero) < len(masses) else (masses, nonzero)
        return sum([value * more[outcome] for outcome, value in fewer.items() if outcome in more])

    return weigh

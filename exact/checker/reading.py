"""Reading the numbers, vectors and spaces in a certificate."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, lru_cache
from math import comb, lcm, prod
from typing import Any, NamedTuple, TypeAlias

from .allowance import room, spend
from .printing import listed, named, show

Json: TypeAlias = Any

MAX_OUTCOMES = 10_000_000
_RATIONAL = re.compile(r"(-?[0-9]+)(?:/(0*[1-9][0-9]*))?")
_WHOLE = re.compile("0|-?[1-9][0-9]*")


class Rejected(Exception):
    """A step of the proof fails."""


class Verified(NamedTuple):
    """What a proof shows, in the user's terms, and each part of the answer that it does not cover."""

    statement: str
    uncovered: tuple[str, ...] = ()


def require(condition: bool, failure: str | Callable[[], str]) -> None:
    """Reject the certificate unless the condition holds."""
    if not condition:
        raise Rejected(failure() if callable(failure) else failure)


def rational(written: Json) -> Fraction:
    """A string such as ``"-7/3"``."""
    return (_recalled if isinstance(written, str) and len(written) < 40 else _parsed)(written)


def _parsed(written: Json) -> Fraction:
    """Decimal has no limit on digits, which ``int`` has."""
    match = _RATIONAL.fullmatch(written) if isinstance(written, str) else None
    if match is None:
        raise Rejected(f"{str(written)[:40]!r} is not a rational number in a string")
    if len(written) >= 600:
        spend(20, 4 * len(written), len(written) // 5)
    top, bottom = (int(part) if len(part) < 600 else int(Decimal(part)) for part in match.groups("1"))
    return Fraction(top, bottom)


_recalled = lru_cache(4096)(_parsed)


def integer(written: Json, least: int = 0, below: int | None = None) -> int:
    """A whole number in a range, written as a JSON integer or, at any length, as a string in its shortest form."""
    value = written if type(written) is int else rational(written)
    is_whole = type(written) is int or _WHOLE.fullmatch(written) is not None
    in_range = least <= value.numerator and (below is None or value.numerator < below)
    require(is_whole and in_range, lambda: f"{str(written)[:40]} is not a whole number in the range allowed here")
    return value.numerator


def boolean(written: Json) -> bool:
    """A JSON ``true`` or ``false``."""
    require(type(written) is bool, "true or false was expected")
    return bool(written)


def array(written: Json, length: int | None = None) -> list[Json]:
    """A JSON array, of the given length if there is one."""
    require(type(written) is list, "a list was expected")
    require(length in (None, len(written)), lambda: f"a list has {len(written)} entries instead of {length}")
    spend(20 + 4 * len(written))
    return list(written)


def fields(written: Json, required: str, optional: str = "") -> None:
    """Require an object with these keys and no others, so that no part of a problem is skipped."""
    require(type(written) is dict, "an object was expected")
    odd = (set(written) - set(optional.split())) ^ set(required.split())
    require(not odd, lambda: f"missing or unknown keys: {', '.join(sorted(odd))}")


def vector(written: Json, size: int, number: Callable[[Json], Any] = rational) -> list[Any]:
    """A list of ``size`` numbers."""
    entries = array(written, size)
    values = {entry: number(entry) for entry in set(entries)}
    spend(30 * len(values))
    return [values[entry] for entry in entries]


def common_denominator(numbers: Sequence[Any]) -> int:
    """The least one. Unrelated denominators make it, and each number written over it, as long as they all are."""
    scale = 1
    for denominator in {number.denominator for number in numbers}:
        spend(2, scale.bit_length(), denominator.bit_length())
        scale = lcm(scale, denominator)
    spend(8 * len(numbers), scale.bit_length())
    room(len(numbers), scale.bit_length())
    return scale


def mass_function(written: Json, size: int) -> list[Fraction]:
    """A list of ``size`` nonnegative numbers that sum to 1."""
    masses = vector(written, size)
    scale = common_denominator(masses)
    whole = [mass.numerator * (scale // mass.denominator) for mass in masses]
    require(min(whole) >= 0 and sum(whole) == scale, "a measure is negative somewhere or does not sum to 1")
    return masses


def sparse(written: Json, size: int, number: Callable[[Json], Any] = rational) -> dict[int, Any]:
    """An object from positions below ``size`` to numbers."""
    spend(60 * len(written))
    return {integer(index, below=size): number(value) for index, value in written.items()}


def weights(written: Json, size: int, number: Callable[[Json], Any] = rational) -> dict[int, Any]:
    """A sparse vector of positive numbers."""
    entries = sparse(written, size, number)
    require(all(value > 0 for value in entries.values()), "a stake or a mass is not positive")
    return entries


class Space:
    """Outcomes, by position: listed ones, the tuples of a product, or count vectors in ascending order."""

    def __init__(self, written: Json) -> None:
        self.written = written
        if "product" in written:
            fields(written, "product")
            self.factors = [Space(factor) for factor in array(written["product"])]
            self.size: int = prod(factor.size for factor in self.factors)
        elif "counts" in written:
            fields(written, "counts total")
            self.categories, self.total = (
                Space(written["counts"]),
                integer(written["total"], below=MAX_OUTCOMES),
            )
            require(min(self.total, self.categories.size - 1) < 1000, "there are too many count vectors")
            self.size = comb(self.total + self.categories.size - 1, self.total)
        else:
            fields(written, "outcomes")
            self.size = len(array(written["outcomes"]))
        require(self.size > 0, "the space is empty")
        require(self.size <= MAX_OUTCOMES, "the space is too large")

    @cached_property
    def _uses(self) -> Counter[str]:
        return Counter(map(str, self.written["outcomes"]))

    def label(self, index: int) -> str:
        """The outcome at a position, as the user wrote it. One that shares its label is given its position."""
        parts = []
        spend(20)
        if "product" in self.written:
            for factor in reversed(self.factors):
                index, digit = divmod(index, factor.size)
                parts.append(factor.label(digit))
            return f"({', '.join(reversed(parts))})"
        if "counts" in self.written:
            left = self.total
            spend(40 * self.categories.size)
            for others in range(self.categories.size - 1, 0, -1):
                count = 0
                while index >= (block := comb(left - count + others - 1, others - 1)):
                    index, count = index - block, count + 1
                    spend(10)
                parts.append(str(count))
                left -= count
            return f"({', '.join([*parts, str(left)])})"
        text = str(self.written["outcomes"][index])
        return named(text) + f"#{index}" * (self._uses[text] > 1)

    def show_event(self, members: Sequence[int]) -> str:
        """A set of outcomes."""
        return f"{{{listed(map(self.label, members), len(members))}}}"

    def show_gamble(self, values: Sequence[Any]) -> str:
        """A gamble, as an event if it is one."""
        spend(20 * len(values))
        if all(isinstance(value, int | Fraction) and value in (0, 1) for value in values):
            return self.show_event([index for index, value in enumerate(values) if value == 1])
        return f"[{listed(map(show, values), len(values))}]"

    def __str__(self) -> str:
        return f"{{{listed(map(self.label, range(self.size)), self.size)}}}"

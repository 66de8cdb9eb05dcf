"""Reading the numbers, vectors and spaces in a certificate."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, KeysView, Mapping, Sequence
from contextvars import ContextVar
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import compress, repeat
from math import lcm, prod
from operator import lt
from typing import NamedTuple, Protocol, TypeAlias, TypeVar, cast

from .allowance import room, spend
from .arithmetic.counts import count_vector_at, number_of_count_vectors
from .printing import listed, named, show


class Json(Protocol):
    """A part of a certificate that nothing is known about yet.

    It may be compared and taken apart, and if it has another shape, the error rejects the certificate as malformed.
    It becomes a string, a truth value or a number only through one of the readers below.
    """

    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def __len__(self) -> int: ...
    def __contains__(self, key: object, /) -> bool: ...
    def __iter__(self) -> Iterator["Json"]: ...
    def __getitem__(self, key: str | int | slice, /) -> "Json": ...
    def __or__(self, other: "Json | Mapping[str, object]", /) -> "Json": ...
    def get(self, key: str, default: object = None, /) -> "Json": ...
    def keys(self) -> KeysView[str]: ...
    def values(self) -> Iterable["Json"]: ...
    def items(self) -> Iterable[tuple[str, "Json"]]: ...


# While a cell of parameters is open, a formula stands in for a rational of either type. It has the arithmetic and the
# order of one, and raises AttributeError when asked for more, such as a numerator.
Number: TypeAlias = int | Fraction
Scalar = TypeVar("Scalar", int, Fraction)  # one of the two throughout
Reader: TypeAlias = Callable[[object], Fraction]

# The signs of left - right at which each relation holds.
_SIGNS = {"<": [-1], "<=": [-1, 0], "=": [0], "!=": [-1, 1], ">=": [0, 1], ">": [1]}
RELATIONS = {relation: frozenset(signs) for relation, signs in _SIGNS.items()}

MAX_OUTCOMES = 10_000_000
_LONG = 2**1000  # work on shorter numbers is paid for by the characters that they take
_RATIONAL = re.compile(r"(-?[0-9]+)(?:/(0*[1-9][0-9]*))?")
_WHOLE = re.compile("0|-?[1-9][0-9]*")
_SHORT_POSITIONS = re.compile("(?:0|[1-9][0-9]{0,8})(?: (?:0|[1-9][0-9]{0,8}))*")


formula_reader: ContextVar[Reader | None] = ContextVar("formula_reader", default=None)


class Rejected(Exception):
    """A step of the proof fails."""


class Verified(NamedTuple):
    """What a proof shows, in the user's terms, and each part of the answer that it does not cover.

    The ``words`` may be a function, which is called only if they are printed. It must check nothing.
    """

    words: str | Callable[[], str]
    uncovered: tuple[str, ...] = ()

    @property
    def statement(self) -> str:
        return self.words() if callable(self.words) else self.words


Kind: TypeAlias = Callable[[Json, Json, Json], Verified]  # checks a problem, its answer and their proof


def require(condition: bool, failure: str | Callable[[], str]) -> None:
    """Reject the certificate unless the condition holds."""
    if not condition:
        raise Rejected(failure() if callable(failure) else failure)


def rational(written: object) -> Fraction:
    """A string such as ``"-7/3"``. While a cell of parameters is open, it may be a formula, and so may the result."""
    read = formula_reader.get()
    return literal(written) if read is None else read(written)


def literal(written: object) -> Fraction:
    """A rational that is never a formula."""
    is_short = isinstance(written, str) and len(written) < 40
    return _recalled(written) if is_short else _parsed(written)


def _parsed(written: object) -> Fraction:
    top, bottom = _top_and_bottom(written)
    return Fraction(top) if bottom == 1 else Fraction(top, bottom)


def _top_and_bottom(written: object) -> tuple[int, int]:
    match = _RATIONAL.fullmatch(written) if isinstance(written, str) else None
    if match is None:
        raise Rejected(f"{str(written)[:40]!r} is not a rational number in a string")
    top, bottom = match.groups("1")
    length = match.end()
    if length < 600:
        return int(top), int(bottom)
    spend(20, 4 * length, length // 5)
    return int(Decimal(top)), int(Decimal(bottom))  # int alone has a limit on digits


_recalled = lru_cache(4096)(_parsed)


def integer(written: object, least: int = 0, below: int | None = None) -> int:
    """A whole number in a range, written as a JSON integer or, at any length, as a string in its shortest form."""
    value = written if type(written) is int else _whole(written)
    if value is None or value < least or (below is not None and value >= below):
        raise Rejected(f"{str(written)[:40]} is not a whole number in the range allowed here")
    return value


def _whole(written: object) -> int | None:
    if type(written) is str and len(written) < 40 and _WHOLE.fullmatch(written):
        return int(written)
    value = literal(written)
    return value.numerator if _WHOLE.fullmatch(string(written)) else None


def as_json(part: object) -> Json:
    """A part that the checker has put together itself, to be read like any other."""
    return cast(Json, part)


def is_object(written: object) -> bool:
    return type(written) is dict


def is_array(written: object) -> bool:
    return type(written) is list


def string(written: object) -> str:
    """A JSON string."""
    if not isinstance(written, str):
        raise Rejected("a string was expected")
    return written


def strings(written: object) -> list[str]:
    return list(map(string, array(written)))


def boolean(written: object) -> bool:
    """A JSON ``true`` or ``false``."""
    require(type(written) is bool, "true or false was expected")
    return bool(written)


def array(written: object, length: int | None = None) -> list[Json]:
    """A JSON array, of the given length if there is one."""
    if type(written) is not list:
        raise Rejected("a list was expected")
    if length not in (None, len(written)):
        raise Rejected(f"a list has {len(written)} entries instead of {length}")
    spend(20 + 4 * len(written))
    return list(written)


def fields(written: Json, required: str, optional: str = "") -> None:
    """Require an object with these keys and no others, so that no part of a problem is skipped."""
    needed, allowed = _keys(required, optional)
    if not is_object(written) or not needed <= written.keys() <= allowed:
        require(is_object(written), "an object was expected")
        odd = (needed - written.keys()) | (written.keys() - allowed)
        raise Rejected(f"missing or unknown keys: {', '.join(sorted(odd))}")


@lru_cache(1024)
def _keys(required: str, optional: str) -> tuple[set[str], set[str]]:
    return set(required.split()), set(f"{required} {optional}".split())


class SparseEntries(Sequence[int]):
    """A long list of which only the entries that are not zero are stored."""

    def __init__(self, size: int, nonzero: dict[int, int]) -> None:
        self.size, self.nonzero = size, nonzero

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, position: int) -> int:  # type: ignore[override]  # it has no slices
        return self.nonzero.get(range(self.size)[position], 0)

    def __iter__(self) -> Iterator[int]:
        spend(self.size + 2 * len(self.nonzero))
        room(self.size)
        entries = [0] * self.size
        for position, entry in self.nonzero.items():
            entries[position] = entry
        return iter(entries)


def support(entries: Sequence[Number]) -> list[int]:
    """The positions of the entries that are not zero."""
    if type(entries) is SparseEntries:
        return list(entries.nonzero)
    spend(len(entries))
    return list(compress(range(len(entries)), entries))


def vector(written: Json, size: int, number: Reader = rational) -> list[Fraction]:
    """A list of ``size`` numbers, written out or in the compact form."""
    if is_object(written):
        numerators, denominator = _compact(written, size)
        values = {top: Fraction(top, denominator) for top in set(numerators)}
        spend(30 * len(values) + size, denominator.bit_length(), denominator.bit_length())
        return [values[top] for top in numerators]
    entries = array(written, size)
    numbers = {entry: number(entry) for entry in set(entries)}
    spend(30 * len(numbers))
    return [numbers[entry] for entry in entries]


def _compact(written: Json, size: int) -> tuple[Sequence[int], int]:
    """JSON integers over one denominator. With ``at`` they stand at those positions, and the others are 0."""
    fields(written, "numerators denominator", "at")
    denominator = integer(written["denominator"], 1)
    if "at" not in written:
        return integers(written["numerators"], size), denominator
    positions = integers(written["at"])
    numerators = integers(written["numerators"], len(positions))
    require(all(map(lt, [-1, *positions], [*positions, size])), "the positions do not ascend within the space")
    require(all(numerators), "a sparse gamble lists a zero")
    return SparseEntries(size, dict(zip(positions, numerators))), denominator


def integers(written: object, length: int | None = None) -> list[int]:
    entries = array(written, length)
    require(set(map(type, entries)) <= {int}, "a list of JSON integers was expected")
    return cast(list[int], entries)


def scaled_vector(written: Json, size: int, number: Reader = rational) -> tuple[Sequence[int], int]:
    """The same numbers as ``vector`` reads, as numerators over one positive denominator."""
    if is_object(written):
        return _compact(written, size)
    entries = array(written, size)
    distinct = set(entries)
    spend(30 * len(distinct))
    numerators, denominator = _scaled(distinct, number)
    return list(map(dict(zip(distinct, numerators)).__getitem__, entries)), denominator


def _scaled(entries: Iterable[Json], number: Reader) -> tuple[Sequence[int], int]:
    """Numerators over one positive denominator. Rationals are not brought to lowest terms, which would be slow."""
    if number is rational and formula_reader.get() is None:
        return _over_one_bottom(list(map(_top_and_bottom, entries)))
    return over_common_denominator(list(map(number, entries)))


def event(written: Json, size: int) -> list[int]:
    """The positions of the outcomes in an event."""
    entries, denominator = scaled_vector(written, size)
    members = support(entries)
    require(all(entries[member] == denominator for member in members), "a condition is not an event")
    return members


def over_common_denominator(numbers: Sequence[Number]) -> tuple[Sequence[int], int]:
    """Rationals as whole numerators and their least denominator. Numbers of other fields stay as they are, over 1."""
    if not all(map(isinstance, numbers, repeat((int, Fraction)))):
        return cast(Sequence[int], numbers), 1
    return whole_numerators(numbers)


def whole_numerators(rationals: Sequence[int | Fraction]) -> tuple[list[int], int]:
    """The numerators over the least common denominator, and that denominator."""
    return _over_one_bottom([number.as_integer_ratio() for number in rationals])


def _over_one_bottom(ratios: Sequence[tuple[int, int]]) -> tuple[list[int], int]:
    """Unrelated bottoms make their least multiple, and each top over it, as long as they all are."""
    scale = least_multiple({bottom for _, bottom in ratios})
    spend(8 * len(ratios), scale.bit_length())
    room(len(ratios), scale.bit_length())
    return [top * (scale // bottom) for top, bottom in ratios], scale


def least_multiple(factors: Iterable[int]) -> int:
    multiple = 1
    for factor in factors:
        if multiple > _LONG:
            spend(2, multiple.bit_length(), factor.bit_length())
        multiple = lcm(multiple, factor)
    return multiple


def mass_function(written: Json, size: int) -> list[Fraction]:
    """A list of ``size`` nonnegative numbers that sum to 1."""
    masses = vector(written, size)
    whole, scale = over_common_denominator(masses)
    require(min(whole) >= 0 and sum(whole) == scale, "a measure is negative somewhere or does not sum to 1")
    return masses


def _positions(written: Json, size: int) -> list[int]:
    """The keys of an object, which are positions below ``size`` in their shortest form."""
    keys = list(written.keys())
    spend(60 * len(keys))
    if _SHORT_POSITIONS.fullmatch(" ".join(map(str, keys))) and max(positions := list(map(int, keys))) < size:
        return positions
    return [integer(key, below=size) for key in keys]


def sparse(written: Json, size: int, number: Reader = rational) -> dict[int, Fraction]:
    """An object from positions below ``size`` to numbers."""
    return dict(zip(_positions(written, size), map(number, written.values())))


def scaled_sparse(written: Json, size: int) -> tuple[dict[int, int], int]:
    """The same numbers as ``sparse`` reads, as numerators over one positive denominator."""
    positions = _positions(written, size)
    numerators, denominator = _scaled(written.values(), rational)
    return dict(zip(positions, numerators)), denominator


def weights(written: Json, size: int) -> dict[int, Fraction]:
    """A sparse vector of positive numbers."""
    entries = sparse(written, size)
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
            self.categories = Space(written["counts"])
            self.total = integer(written["total"], below=MAX_OUTCOMES)
            require(min(self.total, self.categories.size - 1) < 1000, "there are too many count vectors")
            self.size = number_of_count_vectors(self.total, self.categories.size)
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
            counts = count_vector_at(index, self.total, self.categories.size)
            return f"({', '.join(map(str, counts))})"
        text = str(self.written["outcomes"][index])
        return f"{named(text)}#{index}" if self._uses[text] > 1 else named(text)

    def show_event(self, members: Sequence[int]) -> str:
        """A set of outcomes."""
        return f"{{{listed(map(self.label, members), len(members))}}}"

    def show_gamble(self, values: Sequence[Number]) -> str:
        """A gamble, as an event if it is one."""
        spend(20 * len(values))
        if all(isinstance(value, (int, Fraction)) and value in (0, 1) for value in values):
            return self.show_event([index for index, value in enumerate(values) if value == 1])
        return f"[{listed(map(show, values), len(values))}]"

    def show_written(self, written: Json, number: Reader = rational) -> str:
        """A gamble as a certificate has it. Of a compact one, only the values that are shown are worked out."""
        if not is_object(written):
            return self.show_gamble(vector(written, self.size, number))
        if "at" in written:
            numerators, denominator = _compact(written, self.size)
        else:  # it is long, and its entries were looked at when it was read
            numerators, denominator = cast(list[int], written["numerators"]), integer(written["denominator"], 1)
        stored = numerators.nonzero.values() if type(numerators) is SparseEntries else numerators
        if {0, denominator}.issuperset(stored):
            return self.show_event(support(numerators))
        values = (show(Fraction(numerators[outcome], denominator)) for outcome in range(self.size))
        return f"[{listed(values, self.size)}]"

    def __str__(self) -> str:
        return f"{{{listed(map(self.label, range(self.size)), self.size)}}}"

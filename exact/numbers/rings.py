"""Types for code that needs only the arithmetic of its numbers, and has a quicker way for integers."""

from array import array
from collections.abc import Sequence
from fractions import Fraction
from typing import Protocol, Self, TypeGuard, TypeVar, overload


class RingElement(Protocol):
    """Such as a whole number, a fraction, a polynomial or a formula."""

    def __add__(self, other: Self | int, /) -> Self: ...
    def __radd__(self, other: int, /) -> Self: ...
    def __rmul__(self, other: int, /) -> Self: ...
    def __mul__(self, other: Self | int, /) -> Self: ...
    def __pow__(self, exponent: int, /) -> Self: ...


InRing = TypeVar("InRing", bound=RingElement)


class FieldElement(Protocol):
    """An element of an ordered field, such as a rational, a rational function or a formula."""

    def __truediv__(self, other: int, /) -> object: ...
    def __lt__(self, other: int, /) -> object: ...


@overload
def stand_in(number: FieldElement) -> Fraction: ...
@overload
def stand_in(number: FieldElement, kind: type[int]) -> int: ...
@overload
def stand_in(number: Sequence[FieldElement]) -> Sequence[int]: ...
def stand_in(number: object, kind: type = Fraction) -> object:
    """The same object, for code that says ``Fraction`` or ``int`` but uses only the arithmetic and order of a field.

    A row of them stands in for the numerators of a vector. Nothing is converted or checked.
    """
    return number


def are_whole(numbers: Sequence[object]) -> TypeGuard[Sequence[int]]:
    """Whether all are Python integers."""
    return isinstance(numbers, array) or set(map(type, numbers)) <= {int}

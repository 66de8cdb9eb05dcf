"""Types for code that needs only the sums and products of its numbers, and has a quicker way for integers."""

from array import array
from collections.abc import Sequence
from typing import Protocol, Self, TypeGuard, TypeVar


class RingElement(Protocol):
    """Such as a whole number, a fraction, a polynomial or a formula."""

    def __add__(self, other: Self | int, /) -> Self: ...
    def __radd__(self, other: int, /) -> Self: ...
    def __rmul__(self, other: int, /) -> Self: ...
    def __mul__(self, other: Self | int, /) -> Self: ...
    def __pow__(self, exponent: int, /) -> Self: ...


InRing = TypeVar("InRing", bound=RingElement)


def are_whole(numbers: Sequence[object]) -> TypeGuard[Sequence[int]]:
    """Whether all are Python integers."""
    return isinstance(numbers, array) or set(map(type, numbers)) <= {int}

"""What gambles and measures share."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, TypeGuard

from exact.core.labelled import is_frame, is_series
from exact.core.tables import Tabular
from exact.errors import InputError
from exact.numbers.rationals import excerpt, for_users, is_numpy
from exact.numbers.vectors import Vector

if TYPE_CHECKING:
    from numpy import generic
    from numpy.typing import DTypeLike, NDArray

    from exact.core.spaces import Outcome, Space


def is_table(thing: object) -> TypeGuard[Iterable[object]]:
    """Whether this could hold a value for each outcome, as a list, a dict, an array or a pandas object does."""
    if isinstance(thing, Sequence | Mapping):
        return not isinstance(thing, str)
    return is_numpy(thing, "ndarray") or is_series(thing) or is_frame(thing)


class Valued(Tabular):
    """One exact number for each outcome of a space."""

    __slots__ = ("space", "vector")
    __pandas_priority__ = 5000  # so that a Series or a DataFrame defers to the operators of a gamble

    def __init__(self, space: Space, vector: Vector) -> None:
        if not isinstance(vector, Vector):
            kind = type(self).__name__.lower()
            raise InputError(f"to make this from {excerpt(vector)}, write space.{kind}(...)")
        self.space = space
        """The outcomes."""
        self.vector = vector

    def __getitem__(self, outcome: Outcome) -> Fraction:
        return for_users(self.vector[self.space.index(outcome)])

    def __iter__(self) -> Iterator[Fraction]:
        return map(for_users, self.vector)

    def items(self) -> Iterator[tuple[Outcome, Fraction]]:
        """Each outcome with its number.

        >>> from exact import Space
        >>> print(*(f"{x}={payoff}" for x, payoff in Space("ab").gamble([3, "1/2"]).items()))
        a=3 b=1/2
        """
        return zip(self.space, self)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[generic]:
        """Serve ``np.array(x, dtype=float)``. With no ``dtype``, the array holds the exact numbers."""
        import numpy as np

        if copy is False:
            raise ValueError("the numbers must be copied to make an array")
        exact = np.array(list(self), dtype=object)
        if dtype is None:
            return exact
        converted = exact.astype(dtype)
        if converted.dtype.kind in "iu" and self.vector.denominator != 1:
            raise InputError(f"{self} has values that are not whole. Ask for dtype=float")
        return converted

    def to_json(self) -> list[str]:
        """Internal. The numbers as certificates state them."""
        return self.vector.to_json()

"""The one way in for floats."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from fractions import Fraction
from itertools import count
from math import floor
from numbers import Real
from typing import TYPE_CHECKING, TypeVar, overload

from exact.core.arguments import positive
from exact.core.labelled import is_frame, is_series
from exact.core.tables import Tabular
from exact.errors import InputError, LimitError
from exact.limits import MAX_NESTING
from exact.numbers.rationals import Exact, Number, excerpt, is_float, is_numpy, rational

if TYPE_CHECKING:
    from numpy import floating
    from pandas import Series

Key = TypeVar("Key")
Container = TypeVar("Container")  # such as an array or a DataFrame


@overload
def from_floats(data: float, tolerance: Number | float | None = None) -> Exact: ...
@overload
def from_floats(data: list[float], tolerance: Number | float | None = None) -> list[Exact | int]: ...
@overload
def from_floats(data: list[list[float]], tolerance: Number | float | None = None) -> list[list[Exact | int]]: ...
@overload
def from_floats(data: dict[Key, float], tolerance: Number | float | None = None) -> dict[Key, Exact | int]: ...
@overload
def from_floats(data: tuple[float, ...], tolerance: Number | float | None = None) -> tuple[Exact | int, ...]: ...
@overload
def from_floats(data: Container, tolerance: Number | float | None = None) -> Container: ...
def from_floats(data: object, tolerance: Number | float | None = None) -> object:
    """The same data, with each float replaced by the shortest decimal that gives it back at its own precision.

    ``data`` is a number, a nested list, tuple or dict, a numpy array, or a pandas Series or DataFrame. The result has
    the same shape and labels, and what is not a float stays as it is. With a ``tolerance``, each float becomes the
    shortest decimal that is at most so far from it. NaN is an error, except in pandas, where it marks an empty cell.

    >>> from exact import Space, from_floats
    >>> print(from_floats(0.1), from_floats(0.1 + 0.2), from_floats(0.1 + 0.2, tolerance=1e-9))
    1/10 7500000000000001/25000000000000000 3/10
    >>> print(Space("abc").measure(from_floats([0.33, 0.33, 0.33]), normalize=True))
    (a: 1/3, b: 1/3, c: 1/3)
    """
    within = None if tolerance is None else positive(from_floats(tolerance))
    return _converted(data, within, ())


def _converted(data: object, within: Fraction | None, place: tuple[object, ...]) -> object:
    """``place`` holds the positions and labels that lead to this part of the data."""
    if len(place) > MAX_NESTING:
        raise LimitError(f"data may be nested at most {MAX_NESTING} deep")
    if is_float(data):
        return _decimal(data, within, place)
    if isinstance(data, str | bytes | Tabular) or is_numpy(data, "generic"):
        return data
    if is_series(data):
        return type(data)(_cells(data, within, ()), data.index, dtype=object, name=data.name)
    if is_frame(data):
        columns = [_cells(column, within, (name,)) for name, column in data.items()]
        return type(data)(list(zip(*columns)), data.index, data.columns, dtype=object)
    if hasattr(data, "__array__"):
        return _array(data, within, place)
    if isinstance(data, Mapping):
        return {key: _converted(value, within, (*place, key)) for key, value in data.items()}
    if isinstance(data, Set):
        raise InputError("a set has no order. Give from_floats a list or a dict")
    if isinstance(data, Iterable):
        items = [_converted(item, within, (*place, position)) for position, item in enumerate(data)]
        return getattr(data, "_make", tuple)(items) if isinstance(data, tuple) else items  # a named tuple stays one
    return data


def _cells(series: Series, within: Fraction | None, column: tuple[object, ...]) -> list[object]:
    """``Series.array`` keeps the precision of each float, which iterating over the Series would widen."""
    return [
        None if isinstance(cell, Real) and cell != cell else _converted(cell, within, (row, *column))
        for row, cell in zip(series.index, series.array)
    ]


def _array(data: object, within: Fraction | None, place: tuple[object, ...]) -> object:
    import numpy as np

    if np.ma.is_masked(data):
        raise InputError("the array has masked entries. Fill them in first, with .filled(value)")
    floats = np.asarray(data)
    if floats.dtype.kind not in "fO":
        return floats
    exact = np.empty(floats.shape, object)
    for position, entry in np.ndenumerate(floats):
        exact[position] = _converted(entry, within, (*place, *position))
    return exact if exact.ndim else exact.item()


def _decimal(number: float | floating, within: Fraction | None, place: tuple[object, ...]) -> Exact:
    if number != number or abs(number) == float("inf"):
        where = f" at {excerpt(list(place))}" if place else ""
        raise InputError(f"{number}{where} is not a finite number")
    shortest = rational(_shortest(number))
    if within is None:
        return Exact(shortest)
    value = Fraction(*number.as_integer_ratio())
    whole_digits = len(str(floor(abs(value))))
    roundings = (round(value, places) for places in count(-whole_digits))
    return Exact(next(near for near in roundings if abs(near - value) <= within or near == shortest))


def _shortest(number: float | floating) -> str:
    if isinstance(number, float):
        return float.__repr__(number)
    if not is_numpy(number, "floating"):
        raise InputError(f"the precision of {excerpt(number)} is not known. Make it a float first")
    import numpy as np

    return np.format_float_scientific(number, unique=True)

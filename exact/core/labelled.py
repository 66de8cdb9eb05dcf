"""numpy arrays and pandas tables as plain Python values. A pandas object is read by its labels.

Neither library is imported here: whoever holds one of their objects has loaded it already.
"""

from __future__ import annotations

import sys
from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any, Protocol, TypeGuard, TypeVar

from exact.core.tables import label
from exact.errors import InputError
from exact.numbers.rationals import is_numpy, shorten

if TYPE_CHECKING:
    from numpy import generic
    from numpy.typing import NDArray
    from pandas import DataFrame, Series

Given = TypeVar("Given")
Cell_co = TypeVar("Cell_co", covariant=True)


class Keyed(Protocol[Cell_co]):
    """A user's dict with keys of any type. A ``Mapping`` would admit only the one type that it names."""

    def items(self) -> Iterable[tuple[Hashable, Cell_co]]: ...


def is_series(thing: object) -> TypeGuard[Series]:
    """Whether this is a pandas Series."""
    return isinstance(thing, getattr(sys.modules.get("pandas"), "Series", ()))


def is_frame(thing: object) -> TypeGuard[DataFrame]:
    """Whether this is a pandas DataFrame."""
    return isinstance(thing, getattr(sys.modules.get("pandas"), "DataFrame", ()))


def is_array(thing: object) -> TypeGuard[NDArray[generic]]:
    """Whether this is a numpy array."""
    return is_numpy(thing, "ndarray")


class Labelled(dict[Hashable, object]):
    """The cells of a pandas object, by their labels."""


def by_label(values: Given) -> Given | dict[Any, Any]:
    """A Series as a dict from its labels, a DataFrame as one from its (row, column) pairs, and all else as it is."""
    if is_series(values):
        return Labelled(zip(_distinct(values.index), values.tolist()))
    if is_frame(values):
        rows = zip(_distinct(values.index), frame_rows(values))
        return Labelled(((name, column), cell) for name, row in rows for column, cell in row.items())
    return values


def by_name(things: Given) -> Given | dict[Any, Any]:
    """A DataFrame as a dict from the label of each row to that row, a Series as a dict, and all else as it is."""
    return dict(zip(_distinct(things.index), frame_rows(things))) if is_frame(things) else by_label(things)


def in_rows(things: Given) -> Given | list[Labelled]:
    """A DataFrame as the list of its rows, and all else as it is."""
    return frame_rows(things) if is_frame(things) else things


def frame_rows(frame: DataFrame) -> list[Labelled]:
    """Each row by the labels of the columns. Unlike in ``iterrows``, no cell takes on the type of its neighbours."""
    columns = _distinct(frame.columns)
    return [Labelled(zip(columns, row)) for row in frame.itertuples(index=False, name=None)]


def _distinct(labels: Iterable[Hashable]) -> list[Hashable]:
    seen: dict[Hashable, None] = {}
    for name in labels:
        if name in seen:
            raise InputError(f"the label {shorten(label(name))} stands twice in the table")
        seen[name] = None
    return list(seen)


def is_bool(thing: object) -> bool:
    """Whether this is a bool of Python or of numpy."""
    return isinstance(thing, bool) or is_numpy(thing, "bool_")

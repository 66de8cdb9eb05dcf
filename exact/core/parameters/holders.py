"""Gambles, measures and models that hold formulas: how to find those, and for how long what rests on them is cached."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from exact.core.parameters.expressions import needs_numbers, workspace
from exact.core.parameters.formulas import Formula, Symbolic, together
from exact.core.parameters.gambles import Entries
from exact.core.parameters.ranges import Parameters, ParametersLike, declared
from exact.numbers.rational_functions import ordered_at

if TYPE_CHECKING:
    pass


Cached = TypeVar("Cached")
Part = TypeVar("Part")


def formulas_in(*parts: object) -> Iterator[Symbolic]:
    """The formulas in some numbers, gambles, measures and models, and in lists and dicts of them."""
    for part in parts:
        if isinstance(part, (dict, tuple, list)):
            yield from formulas_in(*(part.values() if isinstance(part, dict) else part))
        elif isinstance(held := part if isinstance(part, Symbolic) else getattr(part, "formulas", None), Symbolic):
            yield held


def varies(*parts: object) -> bool:
    """Whether any of these holds a parameter."""
    return any(held.names for held in formulas_in(*parts))


def with_ranges(held: Iterable[Symbolic], parameters: ParametersLike | None = None) -> Symbolic:
    """Formulas as one tuple. If any range is known, that of each of their parameters must be."""
    formulas = together(held, None if parameters is None else declared(parameters))
    if formulas.parameters and formulas.parameters.symbols:
        formulas.parameters.require(formulas.names)
    return formulas


def formulas_of(*parts: object) -> Symbolic | None:
    """The formulas in the parts of an object as one tuple, if there are any."""
    held = list(formulas_in(*parts))
    return with_ranges(held) if held else None


class per_point(cached_property[Cached]):
    """A cached property. If the ``formulas`` of the object hold parameters, it lasts only while the point stays."""

    def __get__(self, instance: object, owner: type | None = None) -> Cached:  # type: ignore[override]
        if instance is None or not varies(instance):
            return super().__get__(instance, owner)
        values: dict[object, Cached] = workspace("this needs numbers only, but it holds a parameter").kept(
            instance, dict
        )
        if self not in values:
            values[self] = self.func(instance)
        return values[self]


@contextmanager
def keeping_formulas() -> Iterator[None]:
    """What is built in this context holds for all values, also if a question is being solved at one point."""
    token = needs_numbers.set(False)
    try:
        with ordered_at(None):
            yield
    finally:
        needs_numbers.reset(token)


class for_all_points(cached_property[Cached]):
    """A cached property that keeps its formulas, also if it is first read while a question is being solved."""

    def __get__(self, instance: object, owner: type | None = None) -> Cached:  # type: ignore[override]
        with keeping_formulas():
            return super().__get__(instance, owner)


def within_ranges(part: Part, parameters: Parameters | None) -> Part:
    """A number, formula or gamble whose formulas know these ranges."""
    if isinstance(part, Entries):
        return type(part)(part.space, (within_ranges(entry, parameters) for entry in part.entries))
    if isinstance(part, Formula) and part.parameters is not parameters:
        return type(part)(part.term, parameters)
    return part

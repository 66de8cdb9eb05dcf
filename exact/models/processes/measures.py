"""Reading the measures of a data model."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeAlias

from exact.core.interface import AnyModel, UncertaintyModel
from exact.core.measures import Measure
from exact.core.parameters.holders import varies
from exact.core.spaces import MeasureLike, Space
from exact.errors import InputError
from exact.models.credal.sets import credal_set_of

Measures: TypeAlias = AnyModel | Measure | Iterable[MeasureLike]  # a model is convex, and a list is that finite set


def checked_measure(measure: object, space: Space | None = None) -> Measure:
    """A measure on at least two outcomes. With a space, it may also be given by its masses."""
    read = space.measure(measure) if space else measure  # type: ignore[arg-type]
    if not isinstance(read, Measure):
        raise InputError("a data model needs measures with numbers as masses, made with space.measure([...])")
    if len(read.space) < 2:
        raise InputError("a data model needs at least two outcomes")
    return read


def listed_measures(measures: Measures) -> tuple[Measure, ...]:
    """The distinct members of a list, or the vertices of a model's credal set, in ascending order."""
    given = credal_set_of(measures).vertices() if isinstance(measures, UncertaintyModel) else measures
    members = [given] if isinstance(given, Measure) or not isinstance(given, Iterable) else list(given)
    if not members:
        raise InputError("a data model needs at least one measure, but this set is empty")
    space = checked_measure(members[0]).space
    distinct = dict.fromkeys(checked_measure(member, space) for member in members)
    return tuple(distinct if varies(*distinct) else sorted(distinct, key=tuple))

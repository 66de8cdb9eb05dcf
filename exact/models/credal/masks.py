"""Events as whole numbers: bit ``i`` is set when outcome ``i`` is in the event."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Mapping
from fractions import Fraction
from typing import TypeAlias

from exact.core.gambles import Event, Gamble
from exact.core.labelled import by_label, is_bool, is_series
from exact.core.parameters.formulas import scalar
from exact.core.spaces import EventLike, Space
from exact.core.tables import label
from exact.errors import InputError
from exact.numbers.rationals import shorten
from exact.numbers.rings import stand_in
from exact.numbers.vectors import Vector

EventOrOutcome: TypeAlias = EventLike | Hashable


def event_of(space: Space, mask: int) -> Event:
    return Event(space, Vector([mask >> index & 1 for index in range(space.size)]))


def mask_of(space: Space, event: EventOrOutcome) -> int:
    """From an event, a collection of outcomes, or a single outcome."""
    if isinstance(event, Gamble) or callable(event):
        return sum(1 << index for index in space.event(event).vector.support())
    if isinstance(event, str) or not isinstance(event, Iterable):
        return 1 << space.index(event)
    if event not in space:
        members = event if is_series(event) else list(event)
        if is_series(event) or any(map(is_bool, members)):
            return mask_of(space, space.event(event if isinstance(event, Collection) else members))
        return sum({1 << space.index(outcome) for outcome in members})
    if all(outcome in space for outcome in event):
        raise InputError(f"{shorten(label(event))} is both an outcome and a set of them. Write space.event([...])")
    return 1 << space.index(event)


def by_event(space: Space, values: object, what: str) -> dict[int, Fraction]:
    """The numbers of a dict whose keys are events."""
    values = by_label(values)
    if not isinstance(space, Space) or not isinstance(values, Mapping):
        raise InputError(f"give a Space, and the {what} as a dict from events or tuples of outcomes to numbers")
    numbers = {}
    for event, value in values.items():
        mask = mask_of(space, event)
        if mask in numbers:
            raise InputError(f"the event {event_of(space, mask)} is listed twice among the {what}")
        numbers[mask] = stand_in(scalar(value))
    return numbers

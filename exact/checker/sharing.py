"""Reading once what many claims share, such as their model.

A part of a certificate is known by its identity, or else by its text. None may be changed inside ``remembering``.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from operator import is_
from typing import TypeAlias, TypeVar, cast

from .allowance import has_spent_under

Reading = TypeVar("Reading")
Shelves: TypeAlias = dict[str, list[tuple[tuple[object, ...], object]]]  # the latest parts, each with its reading

# The allowance counts the memory of one problem at a time, and a problem is about two models at most.
MOST_REMEMBERED = 2
MOST_SMALL, SMALL_STEPS = 8, 1_000_000  # more are kept while checks are short, since a file may take models in turn

_latest: ContextVar[Shelves | None] = ContextVar("latest", default=None)


def remembering() -> AbstractContextManager[None]:
    """A context in which ``read_once`` remembers. One inside another shares its memory."""
    return _on_shelves({}) if _latest.get() is None else nullcontext()


def not_remembering() -> AbstractContextManager[None]:
    """A context in which the same text may mean something else, as a formula does on another cell."""
    return _on_shelves(None)


@contextmanager
def _on_shelves(shelves: Shelves | None) -> Iterator[None]:
    token = _latest.set(shelves)
    try:
        yield
    finally:
        _latest.reset(token)


def _is_same(one: object, other: object) -> bool:
    return one is other or (one == other and json.dumps(one) == json.dumps(other))  # in Python, true equals 1


def read_once(written: object, read: Callable[[], Reading], *others: object, shelf: str = "models") -> Reading:
    """What ``read`` makes of a part of a certificate and any ``others``, or lately made of the same parts.

    Each way of reading has a ``shelf`` of its own.
    """
    latest = _latest.get()
    if latest is None:
        return read()
    parts, entries = (written, *others), latest.setdefault(shelf, [])
    if entries and all(map(is_, entries[-1][0], parts)):
        return cast(Reading, entries[-1][1])
    place = next((place for place, (held, _) in enumerate(entries) if all(map(_is_same, held, parts))), None)
    reading = read() if place is None else entries.pop(place)[1]
    entries.append((parts, reading))
    most = MOST_SMALL if has_spent_under(SMALL_STEPS) else MOST_REMEMBERED
    for each in latest.values():
        del each[:-most]
    return cast(Reading, reading)

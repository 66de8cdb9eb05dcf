"""Reading once what many claims share, such as their model.

A part of a certificate is known by its identity, so none may be changed inside ``remembering``.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar, cast

Reading = TypeVar("Reading")

# The allowance counts the memory of one problem at a time, and a problem is about two models at most.
MOST_REMEMBERED = 2

_latest: ContextVar[dict[int, tuple[object, object]] | None] = ContextVar("latest", default=None)


@contextmanager
def remembering() -> Iterator[None]:
    """A context in which ``read_once`` remembers. One inside another shares its memory."""
    outer = _latest.get()
    token = _latest.set({} if outer is None else outer)
    try:
        yield
    finally:
        _latest.reset(token)


@contextmanager
def not_remembering() -> Iterator[None]:
    """A context in which the same text may mean something else, as a formula does on another cell."""
    token = _latest.set(None)
    try:
        yield
    finally:
        _latest.reset(token)


def read_once(written: object, read: Callable[[], Reading]) -> Reading:
    """What ``read`` makes of a part of a certificate, or lately made of that very object."""
    latest = _latest.get()
    if latest is None:
        return read()
    # The part is held beside its reading, so that no other object can get its id.
    entry = latest.pop(id(written), None) or (written, read())
    latest[id(written)] = entry
    if len(latest) > MOST_REMEMBERED:
        del latest[next(iter(latest))]
    return cast(Reading, entry[1])

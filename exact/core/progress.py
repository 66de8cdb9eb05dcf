"""A hook through which long loops report how far they are. Silent unless someone listens."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeAlias, TypeVar

Item = TypeVar("Item")
Listener: TypeAlias = Callable[[Iterable[Any], str, int | None], Iterable[Any]]

listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def track(items: Iterable[Item], doing: str, total: int | None = None) -> Iterable[Item]:
    """The same items, with each one reported as a step of the work named by ``doing``."""
    report = listener.get()
    return report(items, doing, total) if report else items


@contextmanager
def working(doing: str) -> Iterator[None]:
    """Report this block as one long step of the work named by ``doing``."""
    for _ in track([doing], doing):
        yield

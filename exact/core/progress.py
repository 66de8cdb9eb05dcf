"""A hook through which long loops report how far they are. Silent unless someone listens."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Protocol, TypeVar

Item = TypeVar("Item")


class Listener(Protocol):
    def __call__(self, items: Iterable[Item], doing: str, total: int | None, /) -> Iterable[Item]: ...


listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def track(items: Iterable[Item], doing: str, total: int | None = None) -> Iterable[Item]:
    """The same items, with each one reported as a step of the work named by ``doing``."""
    report = listener.get()
    return report(items, doing, total) if report else items


def working(doing: str) -> AbstractContextManager[None]:
    """Report this block as one long step of the work named by ``doing``."""
    return _one_step(doing) if listener.get() else nullcontext()


@contextmanager
def _one_step(doing: str) -> Iterator[None]:
    for _ in track([doing], doing):
        yield

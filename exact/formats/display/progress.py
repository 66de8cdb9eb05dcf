"""Progress bars on a terminal, for the loops that go through ``core.progress.track``."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Event, RLock, Thread
from time import monotonic
from typing import TYPE_CHECKING, TypeVar

from exact.core.progress import listener
from exact.core.tables import label
from exact.numbers.rationals import shorten

if TYPE_CHECKING:
    from rich.live import Live

Item = TypeVar("Item")

_QUIET_SECONDS = 0.5
_REFRESH_SECONDS = 0.1


@dataclass(eq=False)
class _Loop:
    doing: str
    total: int | None
    done: int = 0
    started: float = field(default_factory=monotonic)


class _Watcher:
    """Counts steps in the working thread, and draws from its own, so that a long step still shows a bar."""

    def __init__(self) -> None:
        self.loops: list[_Loop] = []
        self.finished = Event()
        self.lock = RLock()
        self.live: Live | None = None

    def follow(self, items: Iterable[Item], doing: str, total: int | None) -> Iterator[Item]:
        loop = _Loop(doing, total)
        self.loops.append(loop)
        try:
            for item in items:
                yield item
                loop.done += 1
        finally:
            self.loops.remove(loop)
            if not self.loops:
                self.erase()

    def watch(self) -> None:
        while not self.finished.wait(_REFRESH_SECONDS):
            with self.lock:
                if slow := [loop for loop in self.loops[:] if monotonic() - loop.started > _QUIET_SECONDS]:
                    self._draw(slow)

    def erase(self) -> None:
        with self.lock:
            if self.live:
                self.live.stop()
            self.live = None

    def _draw(self, loops: list[_Loop]) -> None:
        from rich.console import Console
        from rich.live import Live
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        bars = Table.grid(padding=(0, 2))
        for loop in loops:
            total = loop.total if loop.total is not None and loop.total < 10**15 else None
            done = f"{loop.done:,}  " if loop.done > 0 else ""
            count = f"{loop.done:,} of {total:,}  " if total else done
            seconds = f"{monotonic() - loop.started:.0f} s"
            bars.add_row(Text(shorten(label(loop.doing))), ProgressBar(total, loop.done, 24), count + seconds)
        if not self.live:
            console = Console(file=sys.stderr)
            self.live = Live(console=console, auto_refresh=False, transient=True, redirect_stdout=sys.stdout.isatty())
            self.live.start()
        self.live.update(bars, refresh=True)


@contextmanager
def showing_progress() -> Iterator[None]:
    """Within this block, long work draws a bar on standard error if that is a terminal, and nothing otherwise.

    The commands and the REPL do this themselves.

    >>> from exact import Model, P, Space, showing_progress
    >>> with showing_progress():
    ...     print(Model(Space("ab"), [P([1, 0]) >= "1/3"]).is_coherent().status)
    holds
    """
    if listener.get() or not sys.stderr.isatty():
        yield
        return
    watcher = _Watcher()
    thread = Thread(target=watcher.watch, daemon=True)
    thread.start()
    listener.set(watcher.follow)
    try:
        yield
    finally:
        watcher.finished.set()
        listener.set(None)
        thread.join()
        watcher.erase()

"""One way to spread work: over this process, local processes, or a Dask cluster."""

from __future__ import annotations

import os
import signal
import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from time import monotonic
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from exact.core.tables import label
from exact.errors import ExactError, InputError, InternalError

if TYPE_CHECKING:
    from concurrent.futures import Future

Item = TypeVar("Item")
Result = TypeVar("Result")
Sent: TypeAlias = "deque[tuple[Item, Future[Result]]]"  # a Dask future is read like those of the standard library

MAX_JOBS = 1024
_MOST_ON_WINDOWS = 61  # ProcessPoolExecutor refuses more there
_AHEAD = 4  # tasks sent out for each worker
_CONNECTING = 10.0  # seconds to wait for a scheduler
_PATIENCE = 30  # seconds to wait for a cluster that has no worker


class Workers:
    """Does the work in this process. ``size`` is the number of tasks that run at once."""

    size = 1

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """The result for each item, in order. Items are drawn only a little ahead of the results that are read."""
        return map(function, items)

    def close(self) -> None:
        """Give up the work that is left."""


class _WorkerPool(Workers):
    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        sent: Sent[Item, Result] = deque()
        for item in items:
            sent.append((item, self._submit(function, item)))
            if len(sent) >= _AHEAD * self.size:
                yield self._first_result(function, sent)
        while sent:
            yield self._first_result(function, sent)

    def _submit(self, function: Callable[[Item], Result], item: Item) -> Future[Result]:
        raise NotImplementedError

    def _first_result(self, function: Callable[[Item], Result], sent: Sent[Item, Result]) -> Result:
        raise NotImplementedError


class _Processes(_WorkerPool):
    """Local processes. If one dies, the work that was lost is done again by new ones."""

    def __init__(self, size: int) -> None:
        self.size = min(size, _MOST_ON_WINDOWS) if sys.platform == "win32" else size
        self._start()

    def _start(self) -> None:
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        self._pool = ProcessPoolExecutor(self.size, get_context("spawn"), _follow_parent)

    def _submit(self, function: Callable[[Item], Result], item: Item) -> Future[Result]:
        from concurrent.futures import BrokenExecutor, Future

        try:
            return self._pool.submit(function, item)
        except BrokenExecutor as failure:
            lost: Future[Result] = Future()
            lost.set_exception(failure)
            return lost

    def _first_result(self, function: Callable[[Item], Result], sent: Sent[Item, Result]) -> Result:
        from concurrent.futures import BrokenExecutor

        item, future = sent.popleft()
        if not isinstance(future.exception(), BrokenExecutor):
            return future.result()
        self.close()
        self._start()
        try:
            result = self._submit(function, item).result()  # alone, so that a second death is its own
        except BrokenExecutor:
            raise InternalError("a worker process died twice on the same task, perhaps for lack of memory") from None
        for _ in range(len(sent)):
            item, future = sent.popleft()
            sent.append((item, self._submit(function, item) if future.exception() else future))
        return result

    def close(self) -> None:
        for process in list((self._pool._processes or {}).values()):  # there is no public way before Python 3.14
            process.kill()
        self._pool.shutdown()


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, however that comes about."""
    from multiprocessing import parent_process
    from threading import Thread

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the other cores have workers of their own
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=wait, daemon=True).start()


class _Cluster(_WorkerPool):
    """A Dask cluster, whose scheduler moves the work of a dead worker to the others."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
            from distributed.comm.addressing import resolve_address
        except ImportError:
            raise InputError("--scheduler needs Dask. Install it with: pip install 'exact-credal[cluster]'") from None
        try:
            resolve_address(address)  # a client that is given a malformed address hangs as it closes
            self._client: Any = Client(address, timeout=_CONNECTING, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {label(address)}: {label(error)}") from None
        self.size = max(1, self._threads())

    def _threads(self) -> int:
        return int(sum(self._client.nthreads().values()))

    def _submit(self, function: Callable[[Item], Result], item: Item) -> Future[Result]:
        from functools import partial

        future: Future[Result] = self._client.submit(partial(function, item), pure=False)  # it looks inside arguments
        return future

    def _first_result(self, function: Callable[[Item], Result], sent: Sent[Item, Result]) -> Result:
        from concurrent.futures import CancelledError

        from distributed import KilledWorker, wait

        _, future = sent.popleft()
        staffed = monotonic()
        try:
            while monotonic() - staffed < _PATIENCE:
                try:
                    with self._client.as_current():
                        wait(future, timeout=1)  # type: ignore[no-untyped-call]
                except TimeoutError:
                    staffed = monotonic() if self._threads() else staffed
                else:
                    return future.result()
        except KilledWorker:
            raise InternalError("several workers died on the same task, perhaps for lack of memory") from None
        except (CancelledError, OSError) as error:
            raise ExactError(f"the cluster has dropped the work: {label(error)}") from None
        except ImportError as error:
            raise ExactError(f"each worker needs the same version of exact installed: {label(error)}") from None
        raise ExactError(f"the cluster has had no worker for {_PATIENCE} seconds")

    def close(self) -> None:
        self._client.close()


def executor(jobs: int = 1, scheduler: str | None = None) -> closing[Workers]:
    """Workers to use in a ``with`` block. The function and the items that they are given must pickle.

    >>> from exact.cli.workers import executor
    >>> with executor() as workers:
    ...     list(workers.map(abs, [-1, 2]))
    [1, 2]
    """
    if scheduler is not None:
        return closing(_Cluster(scheduler))
    return closing(_Processes(jobs) if jobs > 1 else Workers())


def add_arguments(parser: ArgumentParser) -> None:
    """Add ``--jobs`` and ``--scheduler``."""
    where = parser.add_mutually_exclusive_group()
    where.add_argument("-j", "--jobs", type=_jobs, default=1, metavar="N", help="use N local processes")
    where.add_argument("--scheduler", metavar="ADDRESS", help="send the work to the Dask scheduler at this address")


def _jobs(written: str) -> int:
    if not written.isdecimal() or not 1 <= int(written) <= MAX_JOBS:
        raise ArgumentTypeError(f"a whole number from 1 to {MAX_JOBS} is needed, not {written!r}")
    return int(written)

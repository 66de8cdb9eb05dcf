"""Running a call into a C library in a process of its own."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from exact.errors import InternalError

Result = TypeVar("Result")

# multiprocessing is no use here: a Dask worker is a daemon, which may not have children by that route.
_CHILD = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); from exact.solver.apart import serve; serve()"
)


def in_own_process(function: Callable[..., Result], *arguments: object) -> Result:
    """The result of a call, made while this process's other threads run on, and with no limit on ``str(int)``."""
    command = [sys.executable, "-P", "-X", "int_max_str_digits=0", "-c", _CHILD]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        assert child.stdin and child.stdout
        try:
            with suppress(BrokenPipeError):  # the child has died, which is reported below
                child.stdin.write(pickle.dumps(sys.path) + pickle.dumps((function, arguments)))
                child.stdin.flush()
            answer = child.stdout.read()
        except BaseException:
            child.kill()
            raise
        if status := child.wait():
            raise InternalError(f"a helping process ended with status {status}, perhaps for lack of memory")
    result: Result = pickle.loads(answer)
    return result


def serve() -> None:
    """Make the one call that the parent sends."""
    function, arguments = pickle.load(sys.stdin.buffer)
    if sys.platform == "linux":  # the parent's end closes this pipe, and the signal for that ends the process
        import fcntl

        fcntl.fcntl(sys.stdin, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(sys.stdin, fcntl.F_SETFL, os.O_ASYNC)
    pickle.dump(function(*arguments), sys.stdout.buffer)

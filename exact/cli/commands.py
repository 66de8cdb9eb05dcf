"""The command ``exact``. Only the subcommand that is asked for is loaded."""

from __future__ import annotations

import atexit
import gc
import io
import os
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from importlib import import_module

from exact import __version__

_COMMANDS = {
    "check": "Prove or refute the claims in files, or in folders of .claims files",
    "verify": "Check certificates with the independent checker",
    "fixtures": "Write test cases with exact answers",
    "repl": "Open a Python prompt with the names loaded and exact literals",
}
_STATUSES = "exit status: 0 all is well, 1 refuted or rejected, 2 bad input or usage, 3 undecided, 4 internal error"


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit status.

    >>> from exact.cli import main
    >>> main(["--version"])
    exact ...
    0
    """
    if arguments is None and sys.argv[1:2] in (["check"], ["verify"]):
        # Looking for cycles among the modules, as they load and at the end, takes a tenth of a short run.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
        _cap_memory()
    from exact.core.tables import label
    from exact.errors import ExactError, InternalError

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = _run(list(sys.argv[1:] if arguments is None else arguments))
        sys.stdout.flush()
    except ExactError as error:
        print(f"exact: {error}", file=sys.stderr)
        return 4 if isinstance(error, InternalError) else 2
    except MemoryError:
        print("exact: there is not enough memory", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # so that the last flush is quiet
        return 141
    except OSError as error:
        print(f"exact: {error}", file=sys.stderr)
        return 2
    except Exception as error:  # Python would exit with 1, which says "refuted"
        print(f"exact: {label(str(InternalError.of(error)))}", file=sys.stderr)
        return 4
    return status


def _cap_memory() -> None:
    """Work that no stated limit foresees then ends with an error in its line, before it can stall the machine."""
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY:
            installed = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
            resource.setrlimit(resource.RLIMIT_DATA, (installed * 3 // 4, hard))


def _run(words: list[str]) -> int:
    from exact.core.tables import label
    from exact.errors import InputError

    if words and words[0].casefold().endswith(".claims"):
        raise InputError(f"name the command first, as in: exact check {label(words[0])}")
    parser = ArgumentParser("exact", description="Exact verdicts in imprecise probability.", epilog=_STATUSES)
    parser.add_argument("--version", action="version", version=f"exact {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary}.", epilog=_STATUSES)
        if words[:1] == [name]:
            import_module(f"exact.cli.{name}").add_arguments(command)
    try:
        parsed = parser.parse_args(words)
    except SystemExit as stop:
        return int(stop.code or 0)
    return int(import_module(f"exact.cli.{parsed.command}").run(parsed))

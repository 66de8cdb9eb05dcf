"""``python -m checker FILE...``: exit status 0 if all are accepted, 1 if one is rejected, 2 for bad input."""

import io
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from .dispatch import NotACertificate, judge, read
from .printing import printable


def check_file(path: Path, effort: float) -> int:
    """Print the result for one file, and return its exit status."""
    try:
        result = judge(read(path.read_bytes()), effort)
    except (OSError, NotACertificate) as error:
        print(printable(f"{path}: {getattr(error, 'strerror', None) or error}"), file=sys.stderr)
        return 2
    print(f"{printable(str(path))}: {result.text()}")
    return 0 if result.accepted else 1


def factor(written: str) -> int:
    """A positive whole number."""
    if not 0 < int(written) <= 10**9:
        raise ValueError(written)
    return int(written)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="FILE", help="a certificate, or a folder of .json certificates")
    parser.add_argument("--effort", type=factor, default=1, metavar="N", help="allow N times the work and memory")


def run(arguments: Namespace) -> int:
    """Check the named files, and the ``.json`` files below the named folders."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    found = ((path.is_dir() and sorted(path.rglob("*.json"))) or [path] for path in map(Path, arguments.paths))
    return max(check_file(path, arguments.effort) for paths in found for path in paths)


if __name__ == "__main__":
    command = ArgumentParser(prog="python -m checker")
    add_arguments(command)
    sys.exit(run(command.parse_args()))

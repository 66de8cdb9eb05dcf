"""``python -m checker FILE...``

The exit status is 0 if every certificate is a whole proof, 1 if one is rejected, 2 for bad input, 3 if one is
accepted only in part or is not checked, and 4 if the checker itself fails.
"""

import io
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path

from .dispatch import Document, NotACertificate, judge, read
from .printing import printable
from .sharing import remembering

EXIT_STATUSES = {"accepted": 0, "rejected": 1, "partial": 3, "unchecked": 3}


def worst(statuses: Iterable[int]) -> int:
    """The exit status that outranks the others."""
    return max(statuses, key=[0, 3, 1, 2, 4].index)


def files(names: Iterable[str]) -> Iterator[Path]:
    """The named files, and the ``.json`` files below the named folders. A folder with none stands for itself."""
    for path in map(Path, names):
        yield from (path.is_dir() and sorted(path.rglob("*.json"))) or [path]


def check_file(path: Path, effort: float) -> tuple[int, Document | None]:
    """Print the result for one file. Returns its exit status, and the certificate if it is one."""
    try:
        document = read(path.read_bytes())
    except (OSError, NotACertificate) as error:
        cause = "there is no .json file in this folder" if path.is_dir() else getattr(error, "strerror", None)
        print(printable(f"{path}: {cause or error}"), file=sys.stderr)
        return 2, None
    result = judge(document, effort)
    print(f"{printable(str(path))}: {result.text()}")
    return EXIT_STATUSES[result.status], document


def factor(written: str) -> int:
    """A positive whole number."""
    if not 0 < int(written) <= 10**9:
        raise ValueError(written)
    return int(written)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="FILE", help="a certificate, or a folder of .json certificates")
    parser.add_argument("--effort", type=factor, default=1, metavar="N", help="allow N times the work and memory")


def run(arguments: Namespace) -> int:
    with remembering():
        return worst(check_file(path, arguments.effort)[0] for path in files(arguments.paths))


def main() -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    command = ArgumentParser(prog="python -m checker")
    add_arguments(command)
    try:
        return run(command.parse_args())
    except Exception as error:  # Python would exit with 1, which says that a proof is forged
        print(printable(f"internal error: {type(error).__name__}: {error}"), file=sys.stderr)
        return 4


if __name__ == "__main__":
    sys.exit(main())

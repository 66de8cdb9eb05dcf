"""``exact fixtures``: write test cases with exact answers."""

from __future__ import annotations

import io
import json
import sys
import warnings
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from pathlib import Path

from exact.cli import workers
from exact.errors import InputError
from exact.fixtures import Fixtures, fixture_schema
from exact.fixtures.formats import DEFAULT_FUNCTION, FORMATS
from exact.fixtures.kinds import KINDS
from exact.formats.display.progress import showing_progress

_RECIPE = ("seed", "count", "size", "assessments", "hard")


def add_arguments(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("kind", nargs="?", metavar="KIND", help=", ".join(KINDS))
    source.add_argument("--from", dest="file", type=Path, help="take the questions that a claim file asks")
    source.add_argument("--schema", action="store_true", help="print the JSON Schema of the format json")
    hard = ", ".join(dict.fromkeys(name for kind in KINDS.values() for name in kind.hard))
    parser.add_argument("--seed", type=int, metavar="N", help="the same seed gives the same bytes (default 0)")
    parser.add_argument("--count", type=int, metavar="N", help="the number of cases (default 10)")
    parser.add_argument("--size", type=int, metavar="N", help="outcomes, variables, blocks or draws (default 4)")
    parser.add_argument("--assessments", type=int, metavar="N", help="assessments in each model (default 5)")
    parser.add_argument("--hard", metavar="SORT", help=f"{hard}, or mixed for each in turn")
    parser.add_argument("--format", choices=FORMATS, help="default: by the name of the output, or else json")
    parser.add_argument(
        "--function", default=DEFAULT_FUNCTION, metavar="MODULE:NAME", help="what a pytest module tests"
    )
    parser.add_argument("--tolerance", default=0, metavar="X", help="how far off its numbers may be (default 0)")
    parser.add_argument("--decimals", action="store_true", help="in the format columns, write decimals for fractions")
    parser.add_argument("--no-certificates", action="store_true", help="leave the certificates out")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: standard output")
    workers.add_arguments(parser)


def run(arguments: Namespace) -> int:
    recipe = {name: value for name in _RECIPE if (value := getattr(arguments, name)) is not None}
    if recipe and arguments.kind is None:
        raise InputError(f"--{next(iter(recipe))} goes with a KIND of generated cases")
    if arguments.schema:
        if arguments.output:
            raise InputError("--schema prints to standard output, and takes no --output")
        print(json.dumps(fixture_schema(), indent=2))
        return 0
    if arguments.file and arguments.output and arguments.output.resolve() == arguments.file.resolve():
        raise InputError("the output would replace the claim file")
    on_screen = not arguments.output and sys.stdout.isatty()  # there the cases themselves show the progress
    with warnings.catch_warnings(record=True) as remarks, nullcontext() if on_screen else showing_progress():
        warnings.simplefilter("always", UserWarning)
        cases = Fixtures.from_file(arguments.file) if arguments.file else Fixtures(arguments.kind, **recipe)
        _write(cases, arguments)
    for remark in remarks:
        print(f"warning: {remark.message}", file=sys.stderr)
    return 0


def _write(cases: Fixtures, arguments: Namespace) -> None:
    with workers.executor(arguments.jobs, arguments.scheduler) as pool:
        options = {"function": arguments.function, "tolerance": arguments.tolerance, "map": pool.map}
        options |= {"decimals": arguments.decimals, "certificates": not arguments.no_certificates}
        if arguments.output:
            cases.write(arguments.output, arguments.format, **options)
            return
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="")  # the same bytes as in a file
        sys.stdout.writelines(cases.stream(arguments.format or "json", **options))

"""``exact verify``."""

from __future__ import annotations

import json
import re
import sys
from argparse import ArgumentParser, Namespace
from hashlib import sha256
from pathlib import Path

from exact.checker import __main__ as checker
from exact.checker import remembering
from exact.core.certificates import Json
from exact.core.tables import label
from exact.errors import InputError
from exact.numbers.rationals import shorten

_COMMENTS = ("comment", "origin")
_LINE_NUMBER = re.compile(r"\bline [0-9]+")


def add_arguments(parser: ArgumentParser) -> None:
    checker.add_arguments(parser)
    parser.add_argument("--against", metavar="FILE", type=Path, help="require a proof of each claim in this claim file")


def run(arguments: Namespace) -> int:
    if arguments.against is None:
        with remembering():
            return checker.worst(_check(path, arguments.effort) for path in checker.files(arguments.paths))
    from exact.language import check_file

    claims = check_file(arguments.against).claims
    statuses: list[int] = []
    proved: dict[bytes, int] = {}
    with remembering():
        for path in checker.files(arguments.paths):
            status, document = checker.check_file(path, arguments.effort)
            statuses.append(status)
            if document and status in (0, 3) and document["answer"] is True:
                statement = _digest(document["problem"])
                proved[statement] = min(status, proved.get(statement, status))
    unproved = 0
    for claim in claims:
        found = proved.get(_digest(claim.certificate.problem)) if claim.certificate else None
        if found != 0:
            unproved += 1
            fault = "no certificate proves" if found is None else "no certificate is a whole proof of"
            where = f" ({claim.where})" if claim.where else ""
            print(label(f"{arguments.against}:{claim.line}: {fault} {shorten(claim.text, 200)}{where}"))
            statuses.append(1 if found is None else found)
    print(label(f"{arguments.against}: the certificates prove {len(claims) - unproved:,} of {len(claims):,} claims."))
    return checker.worst(statuses if claims else [1])


def _check(path: Path, effort: float) -> int:
    """Print the result for a certificate or a file of fixtures, and return its exit status."""
    if not _may_hold_fixtures(path):
        return checker.check_file(path, effort)[0]
    from exact.fixtures.checking import checked, stored_cases
    from exact.formats.text import read_text

    try:
        cases = stored_cases(read_text(path))
    except InputError as error:
        print(label(f"{path}: {str(error).removeprefix(f'{path}: ')}"), file=sys.stderr)
        return 2
    if cases is None and path.suffix.lower() == ".csv":
        print(label(f"{path}: a CSV file of fixtures starts with id,kind,input,answer, with commas"), file=sys.stderr)
        return 2
    if cases is None:
        return checker.check_file(path, effort)[0]
    statuses = []
    for case in cases:
        result = checked(case, effort)
        statuses.append(checker.EXIT_STATUSES[result.status])
        if not result.accepted:
            print(f"{label(path)}: {shorten(label(case['id']))}: {result.text()}")
    print(label(f"{path}: the answers of {statuses.count(0):,} of {len(cases):,} fixtures are proved."))
    return checker.worst(statuses)


def _may_hold_fixtures(path: Path) -> bool:
    try:
        content = path.read_bytes()
    except OSError:  # the checker says why
        return False
    return path.suffix.lower() == ".csv" or b'"exact-fixtures/' in content or b"id,kind," in content[:12]


def _digest(problem: Json) -> bytes:
    """What a certificate states, without what says where the line stands."""
    stated = {key: part for key, part in problem.items() if key not in _COMMENTS}
    unplaced = json.loads(json.dumps(stated), object_hook=_without_line_numbers)
    return sha256(json.dumps(unplaced, sort_keys=True).encode()).digest()


def _without_line_numbers(part: Json) -> Json:
    """A model that is stated by value names each assessment after its line."""
    is_assessment = {"type", "gamble", "name"} <= part.keys()
    return part | {"name": _LINE_NUMBER.sub("line", str(part["name"]))} if is_assessment else part

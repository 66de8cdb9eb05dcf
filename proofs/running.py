"""Running entries. Every certificate goes to the checker, and every wrong version must be refuted."""

import inspect
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from exact import Verdict, check_file, verify
from proofs.entries import KINDS, Entry, entries_in

AS_IT_READS = "as it reads"


class EntryError(Exception):
    """An entry does not show what it says."""

    def __init__(self, path: Path, line: int, cause: str) -> None:
        super().__init__(f"{path}:{line}: {cause}")


@dataclass(frozen=True)
class Result:
    """How many checks of an entry hold, and the names of its wrong versions, which were all refuted.

    ``is_whole`` says of each claim and refute line whether the checker accepted a whole proof of it.
    """

    entry: Entry
    held: int
    refuted: tuple[str, ...]
    is_whole: tuple[bool, ...] = ()

    def __post_init__(self) -> None:
        kind, is_erratum = self.entry.kind, any(name.startswith(AS_IT_READS) for name in self.refuted)
        faults = {
            f"the kind must be one of {KINDS}": kind not in KINDS,
            "the entry checks nothing": not self.held and kind != "not checkable",
            "the entry has no wrong version": self.held and not self.refuted,
            f"a version '{AS_IT_READS}' and the kind 'refuted {AS_IT_READS}' go together": is_erratum
            != (kind == f"refuted {AS_IT_READS}"),
        }
        for cause, is_present in faults.items():
            if is_present:
                raise EntryError(self.entry.path, self.entry.line, cause)


def run_file(path: Path) -> list[Result]:
    """The result of each entry in a file."""
    return list(_run_claims(path)) if path.suffix == ".claims" else [run_python(each) for each in entries_in(path)]


def _run_claims(path: Path) -> Iterator[Result]:
    entries, claims = entries_in(path), check_file(path).claims
    for claim in claims:
        if not entries or claim.line < entries[0].line:
            raise EntryError(path, claim.line, "this claim belongs to no entry")
        if claim.status != "holds":
            raise EntryError(path, claim.line, f"{claim.status} {claim.where}\n{claim.reason}")
        if _version(claim.label) and claim.keyword != "refute":
            raise EntryError(path, claim.line, "a wrong version goes on a refute line")
    for entry, end in zip(entries, [*(later.line for later in entries[1:]), float("inf")]):
        own = [claim for claim in claims if entry.line < claim.line < end]
        versions = [_version(claim.label) for claim in own]
        refuted = tuple(dict.fromkeys(filter(None, versions)))
        yield Result(entry, versions.count(""), refuted, tuple(claim.checked for claim in own))


def _version(label: str | None) -> str:
    """The name of the wrong version that a label announces, if it does."""
    return label.removeprefix("wrong: ") if label and label.startswith(("wrong: ", AS_IT_READS)) else ""


def run_python(entry: Entry) -> Result:
    """The result of an entry that is a function."""
    held = 0
    for holds, line, names in _checks(entry, {}):
        if not holds:
            raise EntryError(entry.path, line, f"this check is false, with {names}")
        held += 1
    for name, arguments in entry.wrong.items():
        if all(holds for holds, _, _ in _checks(entry, arguments)):
            raise EntryError(entry.path, entry.line, f"the wrong version {name!r} passes every check")
    return Result(entry, held, tuple(entry.wrong))


def _checks(entry: Entry, arguments: dict[str, Any]) -> Iterator[tuple[bool, int, dict[str, Any]]]:
    """Each check's truth, its line and the variables at that point. An undecided verdict raises an error."""
    checks = entry.checks(**arguments)
    for check in checks:
        line = checks.gi_frame.f_lineno
        if isinstance(check, Verdict):
            _require_accepted(check.certificate, entry.path, line)
        elif not isinstance(check, bool):
            raise EntryError(entry.path, line, f"a check is a bool or a Verdict, and this is a {type(check).__name__}")
        yield bool(check), line, inspect.getgeneratorlocals(checks)


def _require_accepted(certificate: Any, path: Path, line: int) -> None:
    if certificate is not None and (verdict := verify(certificate)).status != "holds" and not verdict.uncovered:
        raise EntryError(path, line, f"the checker rejects the certificate: {verdict.reason}")

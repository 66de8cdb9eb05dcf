"""The report that ``exact check`` prints."""

from __future__ import annotations

import os
import sys
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from typing import TypedDict

from exact.core.tables import label
from exact.language.results import Record, needs_reason
from exact.numbers.rationals import shorten

_COLOURS = {"holds": 32, "refuted": 31, "failed": 31, "undecided": 33, "shown": 36}


class Exported(TypedDict):
    """A file for Lean, the number of its theorems, and each ``claim`` that is left out with the ``reason``."""

    file: str
    theorems: int
    left_out: list[dict[str, str]]


def _painted(status: str, written: str) -> str:
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return written
    return f"\x1b[{_COLOURS[status]}m{written}\x1b[0m"


def details(record: Record, *, reason: bool = True, explain: bool = False) -> list[str]:
    """The lines under a verdict, with or without its ``reason`` and its explanation."""
    cited = [f"  line {number}: {shorten(text, 200)}" for number, text in record.get("cited", {}).items()]
    parts = [record["reason"], *cited[: None if explain else 12]] if reason else []
    parts += [f"Note: {note}" for note in record["notes"]]
    parts += [f"Not covered by the checker: {shorten(gap, 200)}" for gap in record["uncovered"][:3]]
    if explain and record["explanation"]:
        parts += ["", record["explanation"], ""]
    return [label(line) for line in "\n".join(parts).lstrip("\n").split("\n")] if any(parts) else []


def file_report(name: str, text: str, records: list[Record], *, explain: bool) -> Iterator[str]:
    """The verdicts of one file, under its ``##`` comments and lines that say what they are about."""

    def has_reason(record: Record) -> bool:
        return explain or needs_reason(record["keyword"], record["status"])

    yield label(name)
    variables = next((x["variables"] for x in records if x["variables"] and x["reason"] and has_reason(x)), None)
    if variables:
        yield label(f"  Outcomes are written ({shorten(', '.join(variables), 100)}).")
    digits = max((len(str(record["line"])) for record in records), default=0)
    width = max((len(record["status"]) for record in records), default=0)
    about = None
    lines = enumerate((line.strip() for line in text.split("\n")), 1)
    headings = deque((number, line[2:].strip()) for number, line in lines if line[:2] == "##" and line[2:3].isspace())
    for record in records:
        if headings and headings[0][0] < record["line"]:
            yield ""
            about = ""
        while headings and headings[0][0] < record["line"]:
            yield f"  {label(' '.join(headings.popleft()[1].split()))}"
        if record["about"] != about:
            about = record["about"]
            yield label(f"  About {about or 'the values as they are defined'}:")
        status, where = record["status"], f"   ({record['where']})" if record["where"] else ""
        verdict = _painted(status, status.ljust(width))
        yield f"    {record['line']:>{digits}}  {verdict}  {label(shorten(record['text'], 400) + where)}"
        for line in details(record, reason=has_reason(record), explain=explain):
            yield line and " " * (digits + width + 10) + line
    yield ""


def summary(statuses: Iterable[str], unchecked: int, unshown: int, bad_files: int) -> str:
    """Such as "3 claims: 2 hold, 1 refuted"."""
    counts = Counter(statuses)
    words = {"holds": "holds" if counts["holds"] == 1 else "hold", "refuted": "refuted", "undecided": "undecided"}
    parts = [_painted(status, f"{counts[status]:,} {word}") for status, word in words.items() if counts[status]]
    total = f"{counts.total():,} claim{'s' if counts.total() != 1 else ''}"
    partial = f". {unchecked:,} {'is' if unchecked == 1 else 'are'} not wholly checked" if unchecked else ""
    unanswered = f". {unshown:,} line{'s' if unshown != 1 else ''} could not be shown" if unshown else ""
    unread = f". {bad_files:,} file{'s' if bad_files != 1 else ''} could not be checked" if bad_files else ""
    return f"{total}{': ' if parts else ''}{', '.join(parts)}{partial}{unanswered}{unread}."


def lean_summary(lean: Exported) -> Iterator[str]:
    """How many claims became theorems, and each that did not."""
    claims = lean["theorems"] + len(lean["left_out"])
    yield label(f"{lean['file']} has {lean['theorems']} of {claims} claims as theorems.")
    for each in lean["left_out"]:
        yield "  " + label(f"not exported: {each['claim']}, since {each['reason']}")

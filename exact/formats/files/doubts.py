"""Refusing a table that can be read, but could also mean something else."""

from __future__ import annotations

import re
from contextlib import suppress
from difflib import get_close_matches

from exact.core.arithmetic import is_rational
from exact.core.spaces import Space
from exact.errors import InputError
from exact.formats.files.rows import ASSESSMENT_HEADINGS, BOUNDS, NAME_HEADINGS, TableRow
from exact.formats.files.spreadsheet import folded, is_note, is_summary, one_or_two
from exact.numbers.rationals import rational

_PADDED = re.compile(r",0[0-9]")
_COMMENTED_OUT = re.compile(r"#(?![0-9])")


def could_be_a_gamble(
    space: Space, header: list[str], columns: dict[str | int, int], *, is_under_headings: bool
) -> bool:
    """Where the outcomes are numbers, ``f, 1, 0`` passes for headings if the true ones are missing or misspelt."""
    places = [key for key in columns if key != "name"]
    if "name" not in columns or folded(header[columns["name"]]) in NAME_HEADINGS:
        return False
    are_numbers = all(isinstance(place, int) and is_rational(space.outcome(place)) for place in places)
    return are_numbers and (is_under_headings or places != list(range(len(places))))


def require_names(header: list[str], rows: list[TableRow], line: int) -> None:
    """Refuse to take a column for the names if it could hold conditions or bounds, under ``if`` or ``min``."""
    first, named = rows[0], [row for row in rows if row.cell("name")]
    if not named or folded(heading := header[first.columns["name"]]) in NAME_HEADINGS:
        return
    absent = [key for key in ASSESSMENT_HEADINGS if key not in first.columns and key != "event"]
    meant = [key for word in folded(heading).split() for key in get_close_matches(word, absent, cutoff=0.8)]
    if all(row.holds_number("name") for row in named) and not _are_serial([row.cell("name") for row in rows]):
        meant += [key for key in absent if key in BOUNDS]
    with suppress(InputError):
        are_own = [row.event("name") == row.gamble() for row in named]
        if "given" in absent and not all(are_own):
            meant.append("given")
    if meant:
        other = "conditions" if meant[0] == "given" else "assessments"
        cause = f"the column {heading!r} could hold names or {other}. Give it the heading 'name' or {meant[0]!r}"
        raise first.sheet.error(line, cause, first.columns["name"])


def _are_serial(names: list[str]) -> bool:
    """Whether these are whole numbers that could tell the rows apart."""
    return all(map(str.isdigit, names)) and len(set(names)) == len(names)


def is_data(row: TableRow) -> bool:
    """Whether a row that stands outside the table would be read as one of its own."""
    with suppress(InputError):
        row.gamble()
        is_assessed = any(map(row.holds_number, BOUNDS)) or bool(row.cell("desirable"))
        return is_assessed or bool(row.cell("name") and not row.cell("event"))
    return False


def require_own_rows(rows: list[TableRow]) -> None:
    """Refuse a row whose name says that it may not belong to the table."""
    for row in rows:
        if _COMMENTED_OUT.match(row.cell("name")):
            raise row.error("the # could be part of a name, or comment the row out. Remove the # or the row", "name")
    if is_summary(rows[-1].cell("name")):
        raise rows[-1].error("this could be a gamble or the sum of the rows above. Rename it, or remove it", "name")


def require_whole_cells(rows: list[TableRow]) -> None:
    """Refuse two cells that a decimal comma may have made of one number, if something in the row shows it."""
    sheet, columns = rows[0].sheet, rows[0].columns
    keys = {column: key for key, column in columns.items()}
    splits = list(map(_split_numbers, rows))
    notes = {key for key in columns if isinstance(key, str) and is_note(key)}
    # A number in a note shows nothing if a row that cannot have slipped has one there too.
    notes -= {key for key in notes for row, split in zip(rows, splits) if not split and row.holds_number(key)}
    for row, split in zip(rows, splits):
        for column, number in split.items():
            has_slipped = any(columns[key] > column and row.holds_number(key) for key in notes)
            is_bound = keys[column] in BOUNDS and _is_one_bound(row, number, keys.get(column + 1))
            if has_slipped or is_bound or _PADDED.search(number):
                raise sheet.error(row.line, one_or_two(number), column)


def _split_numbers(row: TableRow) -> dict[int, str]:
    columns = (row.columns[key] for key in row.numeric_keys())
    return {column: found for column in columns if (found := row.sheet.split_number(row.line, row.cells, column))}


def _is_one_bound(row: TableRow, number: str, next_key: str | int | None) -> bool:
    """Whether the number is a bound that the gamble can meet, and its two halves make little sense."""
    with suppress(InputError):
        values = list(map(rational, row.gamble()))
        whole = rational(number.replace(",", ".").replace("−", "-").rstrip(" %")) / (100 if "%" in number else 1)
        if not min(values) <= whole <= max(values):
            return False
        if next_key in BOUNDS:
            return not min(values) <= row.number("lower") <= row.number("upper") <= max(values)
        return next_key in ("given", "desirable") and bool(row.cell("event")) and 0 < whole < 1
    return False


def require_probability(row: TableRow, kind: str) -> None:
    """Refuse a bound on an event that looks like a percentage, the number of a date, or one of its outcomes."""
    if row.cell("event") and row.number(kind) >= 2:
        raise row.error(f"{row.cell(kind)} is no probability. If it is a percentage, add the sign %", kind)
    if kind == "lower" and row.cell("event") and row.cell("upper") and row.number(kind) > row.number("upper"):
        joined = row.sheet.split_number(row.line, row.cells, row.columns["event"])
        if joined and row.labels.find(joined.partition(",")[2]) is not None:
            raise row.error(f"{joined!r} could be one event. Join its outcomes by 'or'", "event")

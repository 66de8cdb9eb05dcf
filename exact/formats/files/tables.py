"""Gambles and assessments from a spreadsheet."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from exact.core.arithmetic import is_rational
from exact.core.gambles import Event, Gamble
from exact.core.parameters.formulas import ScalarLike
from exact.core.spaces import Space
from exact.core.tables import label, listed
from exact.errors import InputError
from exact.formats.files.spreadsheet import Labels, Sheet, folded, open_sheet
from exact.formats.text import PathLike
from exact.models.desirability.assessments import Assessment, P, desirable

if TYPE_CHECKING:
    from pandas import DataFrame

_NAME_HEADINGS = ("", "name", "gamble", "option", "label")
_IGNORED_HEADINGS = ("comment", "description", "note", "remark", "source")
_ASSESSMENT_HEADINGS = ("event", "given", "lower", "upper", "desirable")
_BETWEEN_OUTCOMES = re.compile(r"\s*[,;]\s*|\s+or\s+", re.IGNORECASE)
_YES, _NO = ("yes", "true", "x", "1"), ("", "no", "false", "0")


def read_gambles(path: PathLike | DataFrame, space: Space, *, sheet: str | None = None) -> dict[str, Gamble]:
    r"""The gambles in a CSV file, an ``.xlsx`` file or a DataFrame, by name.

    Each row has a name, and a value under the heading of each outcome. ``sheet`` is the title of a workbook's sheet.
    ``path`` is the file or the DataFrame, and ``space`` has the outcomes that it names.

    >>> from pathlib import Path
    >>> from exact import Space, read_gambles
    >>> _ = Path("bets.csv").write_text("Our bets\nname;sun;rain\npicnic;2,5;-1\n")
    >>> print(read_gambles("bets.csv", Space(["sun", "rain"]))["picnic"])
    [5/2, -1]
    """
    gambles: dict[str, Gamble] = {}
    for row in _rows(path, sheet, space, ()):
        name = str(row.cell("name"))
        if not name or name in gambles:
            raise row.error(f"the name {name!r} is used twice" if name else "the gamble has no name")
        gambles[name] = row.gamble()
    return gambles


def read_assessments(path: PathLike | DataFrame, space: Space, *, sheet: str | None = None) -> list[Assessment]:
    r"""The assessments in a CSV file, an ``.xlsx`` file or a DataFrame. ``sheet`` is the title of a workbook's sheet.

    A row states a gamble, by a value under each outcome or by the outcomes under ``event``. It has a
    bound under ``lower`` or ``upper``, perhaps with outcomes under ``given``, or a yes under ``desirable``.
    ``path`` is the file or the DataFrame, and ``space`` has the outcomes that it names.

    >>> from pathlib import Path
    >>> from exact import Model, Space, read_assessments
    >>> _ = Path("forecast.csv").write_text("event,lower,upper\nsun,40%,\nsun or fog,,3/4\n")
    >>> weather = Space(["sun", "fog", "rain"])
    >>> print(Model(weather, read_assessments("forecast.csv", weather)).upper(weather.event(["fog"])))
    7/20
    """
    rows = _rows(path, sheet, space, _ASSESSMENT_HEADINGS)
    return [assessment for row in rows for assessment in _assessments(row)]


def _assessments(row: _TableRow) -> list[Assessment]:
    gamble, given = row.gamble(), row.event("given") if row.cell("given") else None
    found = []
    for kind in ("lower", "upper"):
        if row.cell(kind):
            prevision, bound = P(gamble, given), row.number(kind)
            found.append(prevision >= bound if kind == "lower" else prevision <= bound)
    mark = folded(row.cell("desirable"))
    if mark not in _YES + _NO:
        raise row.error(f"write yes or no, not {row.cell('desirable')!r}", "desirable")
    if mark in _YES:
        found.append(desirable(gamble if given is None else gamble * given))
    if not found:
        raise row.error("the row assesses nothing. Give a bound under lower or upper, or a yes under desirable")
    name = row.cell("name")
    return [each.named(f"{name} ({each.kind})") for each in found] if name else found


@dataclass(frozen=True)
class _TableRow:
    """A row below the header. ``columns`` maps each heading, and the position of each outcome, to its column."""

    sheet: Sheet
    labels: Labels
    columns: dict[str | int, int]
    line: int
    cells: list[str]

    def cell(self, key: str | int) -> str:
        column = self.columns.get(key, len(self.cells))
        return self.cells[column] if column < len(self.cells) else ""

    def error(self, cause: str, key: str | int | None = None) -> InputError:
        return self.sheet.error(self.line, cause, None if key is None else self.columns.get(key))

    def number(self, key: str | int) -> ScalarLike:
        if not self.cell(key):
            raise self.error("the cell is empty. Write 0 if that is meant", key)
        return self.sheet.number(self.cell(key), self.line, self.columns[key])

    def event(self, key: str) -> Event:
        written, space = self.cell(key), self.labels.space
        whole = self.labels.find(written) is not None
        parts = [written] if whole else _BETWEEN_OUTCOMES.split(written.removeprefix("{").removesuffix("}").strip())
        outcomes = []
        for part in parts:
            position = self.labels.find(part)
            if position is None:
                raise self.error(self.labels.unknown(part), key)
            outcomes.append(space.outcome(position))
        return space.event(outcomes)

    def gamble(self) -> Gamble:
        space = self.labels.space
        if 0 in self.columns and not self.cell("event"):
            return space.gamble([self.number(position) for position in range(space.size)])
        if any(self.cell(position) for position in range(space.size)):
            raise self.error("the row has both an event and values for the outcomes", "event")
        return self.event("event")


def _rows(source: object, title: str | None, space: Space, headings: tuple[str, ...]) -> Iterator[_TableRow]:
    labels, enough = Labels(space), min(2, space.size)

    def key(cell: str) -> str | int | None:
        position = labels.find(cell)
        if position is not None:
            return position
        word = folded(cell)
        return word if word in headings or word.removesuffix("s") in _IGNORED_HEADINGS else None

    def known(cells: list[str]) -> int:
        """How many headings a row has, if it has enough to be the header."""
        count = len(set(map(key, cells)) - {None})
        return count if count >= enough else 0

    sheet = open_sheet(source, lambda top: max(map(known, top), default=0), title)
    rows = list(sheet.rows())
    start = next((place for place, (_, cells) in enumerate(rows) if known(cells)), None)
    if start is None:
        wanted = f"the outcomes {space.names()}" + (" or the word event, and lower or upper" if headings else "")
        raise InputError(f"{sheet.name}: no row has the headings that are needed: {wanted}")
    line, header = rows[start]
    columns = _columns(sheet, labels, line, header, [key(cell) for cell in header])
    is_under_headings = start > 0 and len(rows[start - 1][1]) == len(header)
    if _could_be_a_gamble(space, header, columns, is_under_headings=is_under_headings):
        raise sheet.error(line, "this row could hold headings or a gamble. Start the row of headings with 'name'")
    if len(rows) == start + 1:
        raise sheet.error(line, "there is no row below the headings")
    used = set(columns.values())
    if headings:
        _require_names(header, [_TableRow(sheet, labels, columns, *row) for row in rows[start + 1 :]], line)
    for line, cells in rows[start + 1 :]:
        stray = next((column for column, cell in enumerate(cells) if cell and column not in used), None)
        if stray is not None:
            hint = ". If it is the end of a number with a decimal comma, use a point" if sheet.separator == "," else ""
            raise sheet.error(line, f"{cells[stray]!r} is under no heading{hint}", stray)
        row = _TableRow(sheet, labels, columns, line, cells)
        if folded(row.cell("name")) in ("total", "totals", "sum") and line == rows[-1][0]:
            raise row.error("this could be a gamble or the sum of the rows above. Rename it, or remove it", "name")
        yield row


def _could_be_a_gamble(
    space: Space, header: list[str], columns: dict[str | int, int], *, is_under_headings: bool
) -> bool:
    """Where the outcomes are numbers, ``f, 1, 0`` passes for headings if the true ones are missing or misspelt."""
    places = [key for key in columns if key != "name"]
    if "name" not in columns or folded(header[columns["name"]]) in _NAME_HEADINGS:
        return False
    are_numbers = all(isinstance(place, int) and is_rational(space.outcome(place)) for place in places)
    return are_numbers and (is_under_headings or places != list(range(len(places))))


def _require_names(header: list[str], rows: list[_TableRow], line: int) -> None:
    """Refuse to take a column for the names if it could hold the conditions, under a heading such as ``if``."""
    first, named = rows[0], [row for row in rows if row.cell("name")]
    if not named or "given" in first.columns or folded(heading := header[first.columns["name"]]) in _NAME_HEADINGS:
        return
    try:
        are_own = [row.event("name") == row.gamble() for row in named]
    except InputError:
        return
    if not all(are_own):
        cause = f"the column {heading!r} could hold names or conditions. Give it the heading 'name' or 'given'"
        raise first.sheet.error(line, cause, first.columns["name"])


def _columns(
    sheet: Sheet, labels: Labels, line: int, header: list[str], keys: list[str | int | None]
) -> dict[str | int, int]:
    columns: dict[str | int, int] = {}
    others = [column for column, key in enumerate(keys) if key is None]
    named = [column for column in others if header[column] and folded(header[column]) in _NAME_HEADINGS]
    first = next((column for column, key in enumerate(keys) if key is not None), 0)
    if named or first:
        columns["name"] = named[0] if named else first - 1
    for column, key in enumerate(keys):
        if key in columns:
            raise sheet.error(line, f"the heading {header[column]!r} stands twice", column)
        if key is not None:
            columns[key] = column
        elif header[column] and column != columns.get("name"):
            raise sheet.error(line, labels.unknown(header[column]), column)
    missing = [label(outcome) for position, outcome in enumerate(labels.space) if position not in columns]
    is_about_outcomes = len(missing) == labels.space.size and ("lower" in columns or "upper" in columns)
    if is_about_outcomes and "event" not in columns and "name" in columns:
        columns["event"] = columns.pop("name")
    if missing and ("event" not in columns or len(missing) < labels.space.size):
        raise sheet.error(line, f"there is no column for {listed(missing, len(missing))}")
    return columns

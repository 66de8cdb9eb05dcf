"""Gambles and assessments from a spreadsheet."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from exact.core.gambles import Gamble
from exact.core.labelled import is_frame
from exact.core.spaces import Space
from exact.core.tables import label, listed
from exact.errors import InputError
from exact.formats.files import doubts
from exact.formats.files.rows import ASSESSMENT_HEADINGS, NAME_HEADINGS, TableRow
from exact.formats.files.spreadsheet import Labels, Sheet, folded, is_note, open_sheet
from exact.formats.text import PathLike
from exact.models.desirability.assessments import Assessment, P, desirable

if TYPE_CHECKING:
    from pandas import DataFrame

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
    if is_frame(path) and path.index.nlevels > 1:
        levels = {folded(str(name)) for name in path.index.names}
        path = path if levels.isdisjoint(ASSESSMENT_HEADINGS) else path.reset_index()
    rows = _rows(path, sheet, space, ASSESSMENT_HEADINGS)
    return [assessment for row in rows for assessment in _assessments(row)]


def _assessments(row: TableRow) -> list[Assessment]:
    gamble, given = row.gamble(), row.event("given") if row.cell("given") else None
    found = []
    for kind in ("lower", "upper"):
        if row.cell(kind):
            doubts.require_probability(row, kind)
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


def _rows(source: object, title: str | None, space: Space, headings: tuple[str, ...]) -> list[TableRow]:
    labels, enough = Labels(space), min(2, space.size)

    def key(cell: str) -> str | int | None:
        position = labels.find(cell)
        if position is not None:
            return position
        word = folded(cell)
        return word if word in headings or is_note(word) else None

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
    if doubts.could_be_a_gamble(space, header, columns, is_under_headings=is_under_headings):
        raise sheet.error(line, "this row could hold headings or a gamble. Start the row of headings with 'name'")
    in_row, heading = partial(TableRow, sheet, labels, columns), list(map(folded, header))
    body = [in_row(*row) for row in rows[start + 1 :] if list(map(folded, row[1])) != heading]  # as in joined files
    if not body:
        raise sheet.error(line, "there is no row below the headings")
    sheet.number_cells = (row.cell(key) for row in body for key in row.numeric_keys())
    for above in rows[:start]:
        if doubts.is_data(in_row(*above)):
            raise sheet.error(above[0], f"this could be a row of the table, but the headings are on line {line}")
    sheet.require_visible()
    sheet.require_closed_quotes(lambda *row: doubts.is_data(in_row(*row)))
    for row in body:
        _require_under_headings(row, heading)
    if headings:
        doubts.require_names(header, body, line)
    doubts.require_own_rows(body)
    doubts.require_whole_cells(body)
    return body


def _require_under_headings(row: TableRow, header: list[str]) -> None:
    if sorted(map(folded, row.cells)) == sorted(header):
        raise row.error("the headings stand again here, in another order. Put all rows under one row of headings")
    used = set(row.columns.values())
    if not header[0] and row.cells[0].isdigit():  # pandas and R number the rows
        used.add(0)
    for column, cell in enumerate(row.cells):
        if cell and column not in used:
            hint = ". If it is the end of a number with a decimal comma, use a point" * (row.sheet.separator == ",")
            raise row.sheet.error(row.line, f"{cell!r} is under no heading{hint}", column)


def _columns(
    sheet: Sheet, labels: Labels, line: int, header: list[str], keys: list[str | int | None]
) -> dict[str | int, int]:
    columns: dict[str | int, int] = {}
    others = [column for column, key in enumerate(keys) if key is None]
    named = [column for column in others if header[column] and folded(header[column]) in NAME_HEADINGS]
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

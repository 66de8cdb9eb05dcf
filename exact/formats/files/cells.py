"""The cells of an Excel workbook or a pandas DataFrame, as the text that a CSV file would hold."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Set
from datetime import date, time, timedelta
from decimal import Decimal
from numbers import Rational, Real
from typing import TYPE_CHECKING, TypeAlias

from exact.core.labelled import is_bool
from exact.core.tables import label
from exact.errors import InputError, LimitError
from exact.formats.text import PathLike
from exact.numbers.rationals import rational, text

if TYPE_CHECKING:
    from openpyxl import Workbook
    from openpyxl.cell import Cell
    from openpyxl.worksheet.worksheet import Worksheet
    from pandas import DataFrame

MAX_CELLS = 10_000_000
_TYPED_DIGITS = 12  # a spreadsheet rounds to 15 digits, and may drop some zeros at the end

SheetRow: TypeAlias = tuple[int, list[str]]


class Numeral(str):
    """A cell that holds a number, so that its decimal mark is not in doubt."""


class InexactCell(str):
    """A cell whose number is not known exactly. ``cause`` says why."""

    cause: str


class HiddenCell(str):
    """A cell that the spreadsheet does not show."""


def _unusable(shown: str, cause: str) -> InexactCell:
    cell = InexactCell(shown)
    cell.cause = cause
    return cell


def column_letters(column: int) -> str:
    """The name of a column, which is counted from 0."""
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def filled(rows: Iterator[SheetRow]) -> Iterator[SheetRow]:
    """The rows that are not empty, without the empty cells at their ends."""
    for line, cells in rows:
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield line, cells


def frame_cells(frame: DataFrame) -> list[SheetRow]:
    """The headings of a DataFrame, and then its rows, counted from 1. The index is the first column."""
    heading = "" if frame.index.name is None else frame.index.name
    rows = [(0, list(map(_cell, [heading, *frame.columns])))]
    empty = frame.isna().to_numpy()
    for place, (name, *values) in enumerate(frame.itertuples(name=None)):
        cells = ("" if is_empty else _cell(value) for value, is_empty in zip(values, empty[place]))
        rows.append((place + 1, [_cell(name), *cells]))
    return list(filled(iter(rows)))


def _cell(value: object) -> str:
    if is_bool(value):
        return str(value)
    if isinstance(value, Rational | Decimal):
        return Numeral(text(rational(value)))
    if isinstance(value, Real):
        return _unusable(str(value), f"the float {value} may already be rounded. Pass the table through from_floats")
    if isinstance(value, list | Set):
        return " or ".join(map(label, value)) or "{}"
    return value.strip() if isinstance(value, str) else label(value)


def workbook_cells(path: PathLike) -> dict[str, list[SheetRow]]:
    """The rows of each sheet of an ``.xlsx`` file. A formula stands for the value that was saved with it."""
    values, formulas = _workbook(path, data_only=True), _workbook(path, data_only=False)
    sheets = {}
    for sheet in values.worksheets:
        if sheet.max_row * sheet.max_column > MAX_CELLS:
            raise LimitError(f"{label(path)}: a sheet may span at most {MAX_CELLS:,} cells")
        pairs = zip(sheet.iter_rows(), formulas[sheet.title].iter_rows())
        grid = [list(map(_saved_cell, saved, written)) for saved, written in pairs]
        for merged in sheet.merged_cells.ranges:  # only the first cell holds the value that all of them show
            for row, column in merged.cells:
                grid[row - 1][column - 1] = grid[merged.min_row - 1][merged.min_col - 1]
        _mark_hidden(sheet, grid)
        sheets[sheet.title] = list(filled(enumerate(grid, 1)))
    return sheets


def _mark_hidden(sheet: Worksheet, grid: list[list[str]]) -> None:
    rows = {line for line, row in sheet.row_dimensions.items() if row.hidden}
    spans = (span for span in sheet.column_dimensions.values() if span.hidden)
    columns = {column - 1 for span in spans for column in range(span.min or 1, (span.max or 0) + 1)}
    for line, cells in enumerate(grid, 1):
        is_hidden = line in rows or sheet.sheet_state != "visible"
        for column in range(len(cells)) if is_hidden else columns.intersection(range(len(cells))):
            cells[column] = HiddenCell(cells[column])


def _workbook(path: PathLike, *, data_only: bool) -> Workbook:
    from openpyxl import load_workbook

    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # about styles and extensions
            return load_workbook(path, data_only=data_only, keep_links=False)
    except Exception as error:  # a damaged file fails in the zip, the XML or the workbook's own structure
        cause = getattr(error, "strerror", None) or f"this is not an .xlsx workbook that can be read ({label(error)})"
        raise InputError(f"{label(path)}: {cause}") from None


def _saved_cell(saved: Cell, written: Cell) -> str:
    value = saved.value
    if value is None:
        if written.data_type == "f" and saved.data_type == "n":
            return _unusable("=…", "no value was saved with this formula. Open the file in a spreadsheet and save it")
        return ""
    if isinstance(value, date | time | timedelta):
        cause = "a spreadsheet turns a fraction such as 1/3 into one: format the cell as text and type it again"
        return _unusable(str(value), f"{value} is a date or a time, not a number, and {cause}")
    if isinstance(value, int | float) and not is_bool(value):
        number = Decimal(repr(value))
        digits = len("".join(map(str, number.as_tuple().digits)).rstrip("0"))
        is_small_and_whole = isinstance(value, int) and abs(value) < 10**14
        if not number.is_finite() or (digits > _TYPED_DIGITS and not is_small_and_whole):
            cause = "format the cell as text, and type the exact number, such as 1/3"
            return _unusable(str(value), f"the spreadsheet may have rounded {value}: {cause}")
        return Numeral(value)
    return _cell(value)

"""Rows, numbers and outcomes in a text or CSV file, as people and spreadsheets save it."""

from __future__ import annotations

import csv
import io
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from exact.core.labelled import is_frame
from exact.core.spaces import Space, require_space
from exact.core.tables import label, listed
from exact.errors import IN_PYTHON, InputError, suggestion
from exact.formats.files.cells import (
    HiddenCell,
    InexactCell,
    Numeral,
    SheetRow,
    column_letters,
    filled,
    frame_cells,
    workbook_cells,
)
from exact.formats.text import PathLike, read_text
from exact.numbers.rationals import excerpt, rational, shorten

if TYPE_CHECKING:
    from pandas import DataFrame

_SEPARATORS = "\t;,"  # a comma comes last, since it may be a decimal mark
_SAMPLED_LINES = 200
_SAMPLED_LENGTH = 1_000_000
_QUOTED = re.compile(r'"[^"]*"')
_QUOTED_GAP = re.compile(r'^(?:""\n)+(.*)', re.MULTILINE)
_EMPTY_ROW = re.compile(r'\n(?:[^\S\n]|[,;"])*\n')
_SPLIT_NUMBER = re.compile(r"[+−-]?[0-9]+,[0-9]+(?:[eE][+-]?[0-9]+| ?%)?")
_NOTE = re.compile(r"(comment|description|note|remark|source)s?")
_SUMMARY = re.compile(r"(grand |sub-?)?(average|mean|median|sum|total)s?:?")
_DECLARED = re.compile(r'"?sep=(.)"?[\t;,]*\n', re.IGNORECASE)
_DECIMAL = re.compile(r"[+-]?([0-9]*)([.,])([0-9]+)(?:[eE][+-]?[0-9]+)?")
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}([., '’])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)[.,][0-9]+)?")
_DATE = re.compile(r"\d+([-/.])\d+\1\d*.*|\d+[-/. ]+[^\W\d]{3,}.*|[^\W\d]{3,}[-/. ]+\d+(?:,? \d{4})?|0\d/\d+|\d+/0\d")


def folded(word: str) -> str:
    """A word without the differences in case, spacing and encoding that a reader does not see."""
    return " ".join(unicodedata.normalize("NFC", word).casefold().split())


def is_note(heading: str) -> bool:
    """Whether a column with this heading may hold anything."""
    return bool(_NOTE.fullmatch(folded(heading)))


def is_summary(name: str) -> bool:
    """Whether a row with this name could sum up the others."""
    return bool(_SUMMARY.fullmatch(folded(name)))


def one_or_two(number: str) -> str:
    """What to say of two cells that could be one number."""
    point, apart = number.replace(",", "."), number.replace(",", ", ")
    return shorten(f"{number!r} could be two cells, or have a decimal comma. Write {apart!r} or {point!r}", 300)


Fit: TypeAlias = Callable[[list[list[str]]], int]


def open_sheet(source: PathLike | DataFrame, fit: Fit, title: str | None = None) -> Sheet:
    """The cells of a CSV file, an ``.xlsx`` file or a DataFrame.

    ``fit`` scores the first rows for what the caller expects, and is 0 if they lack it. It chooses the separator of a
    CSV file, and the sheet of a workbook unless its ``title`` is given.
    """
    if not is_frame(source) and not isinstance(source, str | os.PathLike):
        raise InputError(f"give the path of a CSV or .xlsx file, or a DataFrame, not {excerpt(source)}")
    suffix = "" if is_frame(source) else Path(source).suffix.lower()
    if suffix in (".xlsx", ".xlsm"):
        return _chosen_sheet(label(source), workbook_cells(source), fit, title)
    if suffix in (".xls", ".xlsb", ".ods", ".numbers"):
        raise InputError(f"{label(source)}: save this file as .xlsx or as CSV")
    if title is not None:
        raise InputError("only an .xlsx file has sheets to choose from")
    return FrameSheet(source) if is_frame(source) else TextSheet(source, fit)


def _chosen_sheet(name: str, sheets: dict[str, list[SheetRow]], fit: Fit, title: str | None) -> Sheet:
    if title is not None:
        titles = [each for each in sheets if folded(each) == folded(str(title))]
        if not titles:
            raise InputError(f"{name}: there is no sheet {excerpt(title)}{suggestion(str(title), sheets)}")
    else:
        fitting = [each for each, rows in sheets.items() if fit([cells for _, cells in rows[:_SAMPLED_LINES]])]
        titles = fitting or [each for each, rows in sheets.items() if rows][:1]
        if len(titles) > 1:
            names = listed(map(excerpt, titles), len(titles))
            raise InputError(f"{name}: the sheets {names} could each be meant. Keep one{IN_PYTHON}sheet= chooses one")
        if not titles:
            raise InputError(f"{name}: the workbook is empty")
    return Sheet(name if len(sheets) == 1 else f"{name}[{label(titles[0])}]", sheets[titles[0]])


class Sheet:
    """Rows of cells, with the name by which errors call them."""

    separator = ""
    number_cells: Iterable[str] | None = None
    """The cells that can show which decimal mark is used, if not all can."""

    def __init__(self, name: str, rows: Sequence[SheetRow]) -> None:
        self.name, self._rows = name, rows

    def rows(self) -> Iterator[SheetRow]:
        """Each row that is not empty, with its line number. Cells are stripped, and empty ones at the end dropped."""
        return iter(self._rows)

    def quoted_gaps(self) -> Iterator[tuple[int, str]]:
        """Each line that is an empty cell and no empty row, with the line below it. Only text tells the two apart."""
        return iter(())

    def may_have_gaps(self, top: int) -> bool:
        """Whether an empty row below the line ``top`` could be an empty cell. In plain text it only ends a block."""
        return True

    def height(self, cells: list[str]) -> int:
        """How many line numbers a row takes."""
        return 1

    def require_visible(self, column: int | None = None) -> None:
        """Refuse what is hidden in a column, or in any. One may hide a row to leave it out, or only to make room."""
        for line, cells in self.rows():
            for place, cell in enumerate(cells):
                if cell and isinstance(cell, HiddenCell) and column in (None, place):
                    raise self.error(line, "the cell is hidden, so it may not be meant. Show it, or delete it", place)

    def require_closed_quotes(self, is_data: Callable[[int, list[str]], bool]) -> None:
        """Refuse a row of data that lies inside a quoted cell, as it does below a ditto mark."""

    def split_number(self, line: int, cells: list[str], column: int) -> str:
        """The number with a decimal comma that a cell and the next could be the halves of, if any."""
        return ""

    def error(self, line: int, cause: str, column: int | None = None) -> InputError:
        """An error that names the place. Columns count from 0, and are shown by their letters."""
        cell = "" if column is None else f" cell {column_letters(column)}{line}:"
        return InputError(f"{self.name}:{line}:{cell} {cause}")

    def number(self, cell: str, line: int, column: int) -> Fraction:
        """The exact value of a cell, which may be a percentage or have a decimal comma."""
        try:
            if isinstance(cell, InexactCell):
                raise InputError(cell.cause)
            if isinstance(cell, Numeral):
                return rational(cell)
            digits = _without_sign_of_percent(cell)
            return rational(self._with_point(digits)) / (100 if cell.endswith("%") else 1)
        except InputError as error:
            raise self.error(line, str(error), column) from None

    def _with_point(self, digits: str) -> str:
        if _in_doubt(digits):
            mark = "," if "," in digits else "."
            if self._decimal_marks != {mark}:
                whole, decimal = digits.replace(mark, ""), digits.replace(mark, ".")
                raise InputError(f"{digits!r} could be {whole} or {decimal}. Write {whole} or {digits}0")
        elif grouped := _GROUPED.fullmatch(digits):
            digits = digits.replace(grouped[1], "")
        elif _DATE.fullmatch(digits):
            raise InputError(
                f"{shorten(digits)!r} is a date, not a number. A spreadsheet turns a fraction such as 1/3 into one: "
                "format the cell as text and type it again"
            )
        return digits.replace(",", ".") if _DECIMAL.fullmatch(digits) else digits

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """The marks of the cells that leave no doubt, or else the one that goes with the separator."""
        written = self.number_cells or (cell for _, row in self.rows() for cell in row)
        cells = (_without_sign_of_percent(cell) for cell in written if type(cell) is str)
        marks = {found[2] for cell in cells if (found := _DECIMAL.fullmatch(cell)) and not _in_doubt(cell)}
        return marks or {";": {","}, ",": {"."}}.get(self.separator, set())


class TextSheet(Sheet):
    """The cells of a file that is separated by commas, semicolons or tabs."""

    def __init__(self, path: PathLike, fit: Fit) -> None:
        self.name, self.text = label(path), read_text(path)
        self._is_table = Path(path).suffix.lower() in (".csv", ".tsv")
        declared = _DECLARED.match(self.text)
        if declared:
            self.text = self.text[declared.end() - 1 :]
        self.separator = declared[1] if declared else _separator(self.text[:_SAMPLED_LENGTH], fit)

    def rows(self) -> Iterator[SheetRow]:
        return filled(self._lines())

    def quoted_gaps(self) -> Iterator[tuple[int, str]]:
        # pandas writes a missing value in a single column as "". The csv module reads a line of spaces the same way.
        if '""\n' not in self.text:
            return
        line, counted = 1, 0
        for gap in _QUOTED_GAP.finditer(self.text):
            line += self.text.count("\n", counted, gap.start())
            counted = gap.start()
            yield line, gap[1].strip('"')

    def may_have_gaps(self, top: int) -> bool:
        return self._is_table and bool(_EMPTY_ROW.search(self.text.split("\n", top - 1)[-1].strip()))

    def height(self, cells: list[str]) -> int:
        return 1 + "".join(cells).count("\n")

    def require_visible(self, column: int | None = None) -> None:
        """Text hides nothing."""

    def require_closed_quotes(self, is_data: Callable[[int, list[str]], bool]) -> None:
        if not any(text.count('"') % 2 for text in self._text_lines):
            return
        start, starts = 1, {line for line, _ in self._lines()}
        for line, text in enumerate(self._text_lines, 1):
            if line in starts:
                start = line
                continue
            inside = text.replace('""', "").partition('"')[0]
            if is_data(line, [cell.strip() for cell in inside.split(self.separator)]):
                raise self.error(start, f"a quote opens here, and takes in the row on line {line}. Close or remove it")

    def split_number(self, line: int, cells: list[str], column: int) -> str:
        joined = ",".join(cells[column : column + 2])
        is_split = self.separator == "," and column + 1 < len(cells) and _SPLIT_NUMBER.fullmatch(joined)
        return joined if is_split and joined in self._text_lines[line - 1] else ""  # no space or quote is between

    @cached_property
    def _text_lines(self) -> list[str]:
        return self.text.split("\n")

    def _lines(self) -> Iterator[SheetRow]:
        reader = csv.reader(io.StringIO(self.text), delimiter=self.separator, skipinitialspace=True)
        line = 1
        try:
            for row in reader:
                yield line, [cell.strip() for cell in row]
                line = reader.line_num + 1
        except csv.Error as error:
            raise self.error(line, str(error)) from None


class FrameSheet(Sheet):
    """The cells of a DataFrame, whose errors name labels in place of lines and letters."""

    def __init__(self, frame: DataFrame) -> None:
        super().__init__("the DataFrame", frame_cells(frame))
        self._frame = frame

    def error(self, line: int, cause: str, column: int | None = None) -> InputError:
        row = f", row {shorten(label(self._frame.index[line - 1]))}" if line else ""
        heading = f", column {shorten(label(self._frame.columns[column - 1]))}" if column else ""
        return InputError(f"{self.name}{row}{heading}: {cause}")


class Labels:
    """Finds an outcome of a space by its label. Case and spacing count only where they tell outcomes apart."""

    def __init__(self, space: Space) -> None:
        require_space(space)
        self.space, self.labels = space, [label(outcome) for outcome in space]
        self._exact, self._folded = _unique(self.labels), _unique(list(map(folded, self.labels)))

    def find(self, cell: str) -> int | None:
        """The position of the outcome, if there is one."""
        return self._exact.get(cell, self._folded.get(folded(cell)))

    def unknown(self, cell: str) -> str:
        """What to say of a cell that names no outcome."""
        return f"{shorten(cell)!r} is not an outcome of {self.space.names()}{suggestion(cell, self.labels[:1000])}"


def _unique(words: list[str]) -> dict[str, int]:
    counts = Counter(words)
    return {word: position for position, word in enumerate(words) if counts[word] == 1}


def _separator(text: str, fit: Fit) -> str:
    """The separator under which the rows fit best, so that a title or a note has no say.

    Among equals, it is the first one that most lines hold outside quotes.
    """
    sample = list(islice(io.StringIO(text), _SAMPLED_LINES))
    lines = [_QUOTED.sub("cell", line).strip() for line in sample]
    counts = {mark: sum(mark in line for line in lines if line.strip(_SEPARATORS)) for mark in _SEPARATORS}

    def merit(mark: str) -> tuple[int, bool]:
        rows = []
        with suppress(csv.Error):  # reading the whole file reports it, with its line
            for row in csv.reader(sample, delimiter=mark, skipinitialspace=True):
                rows.append([cell.strip() for cell in row])
        return fit(rows), 2 * counts[mark] > max(counts.values())

    return max((mark for mark in _SEPARATORS if counts[mark]), key=merit, default=",")


def _without_sign_of_percent(cell: str) -> str:
    return " ".join(cell.removesuffix("%").replace("−", "-").split())


def _in_doubt(digits: str) -> bool:
    """Whether the one mark could group thousands as well as start the decimals, as in 1,250."""
    return bool(_DECIMAL.fullmatch(digits) and _GROUPED.fullmatch(digits))

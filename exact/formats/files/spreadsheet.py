"""Rows, numbers and outcomes in a text or CSV file, as people and spreadsheets save it."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from itertools import islice

from exact.core.spaces import Space
from exact.core.tables import label
from exact.errors import InputError, suggestion
from exact.formats.files.text import PathLike, read_text
from exact.numbers.rationals import rational, shorten

_SEPARATORS = "\t;,"  # a comma comes last, since it may be a decimal mark
_SAMPLED_LINES = 200
_QUOTED = re.compile(r'"[^"]*"')
_DECLARED = re.compile(r'"?sep=(.)"?[\t;,]*\n', re.IGNORECASE)
_DECIMAL = re.compile(r"[+-]?([0-9]*)([.,])([0-9]+)(?:[eE][+-]?[0-9]+)?")
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}([., '’])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)[.,][0-9]+)?")
_DATE = re.compile(r"\d+([-/.])\d+\1\d*.*|\d+[-/. ]+[^\W\d]{3,}.*|[^\W\d]{3,}[-/. ]+\d+(?:,? \d{4})?|0\d/\d+|\d+/0\d")


def folded(word: str) -> str:
    """A word without the differences in case, spacing and encoding that a reader does not see."""
    return " ".join(unicodedata.normalize("NFC", word).casefold().split())


class Sheet:
    """The cells of a file that is separated by commas, semicolons or tabs."""

    def __init__(self, path: PathLike) -> None:
        self.name, self.text = label(path), read_text(path)
        declared = _DECLARED.match(self.text)
        if declared:
            self.text = self.text[declared.end() - 1 :]
        self.separator = declared[1] if declared else _separator(self.text)

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row that is not empty, with its line number. Cells are stripped, and empty ones at the end dropped."""
        reader = csv.reader(io.StringIO(self.text), delimiter=self.separator, skipinitialspace=True)
        line = 1
        try:
            for row in reader:
                cells = [cell.strip() for cell in row]
                while cells and not cells[-1]:
                    cells.pop()
                if cells:
                    yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise self.error(line, str(error)) from None

    def error(self, line: int, cause: str, column: int | None = None) -> InputError:
        """An error that names the place. Columns count from 0, and are shown by their letters."""
        cell = "" if column is None else f" cell {_letters(column)}{line}:"
        return InputError(f"{self.name}:{line}:{cell} {cause}")

    def number(self, cell: str, line: int, column: int) -> Fraction:
        """The exact value of a cell, which may be a percentage or have a decimal comma."""
        try:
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
        cells = (_without_sign_of_percent(cell) for _, row in self.rows() for cell in row)
        marks = {found[2] for cell in cells if (found := _DECIMAL.fullmatch(cell)) and not _in_doubt(cell)}
        return marks or {";": {","}, ",": {"."}}.get(self.separator, set())


class Labels:
    """Finds an outcome of a space by its label. Case and spacing count only where they tell outcomes apart."""

    def __init__(self, space: Space) -> None:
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


def _separator(text: str) -> str:
    """The first separator that most lines hold outside quotes, so that a title has no say."""
    lines = [_QUOTED.sub("", line).strip(" \n") for line in islice(io.StringIO(text[:1_000_000]), _SAMPLED_LINES)]
    lines = [line for line in lines if line.strip(_SEPARATORS)]
    counts = {mark: sum(mark in line.strip() for line in lines) for mark in _SEPARATORS}
    return next((mark for mark, count in counts.items() if 2 * count > max(counts.values())), ",")


def _without_sign_of_percent(cell: str) -> str:
    return " ".join(cell.removesuffix("%").replace("−", "-").split())


def _in_doubt(digits: str) -> bool:
    """Whether the one mark could group thousands as well as start the decimals, as in 1,250."""
    return bool(_DECIMAL.fullmatch(digits) and _GROUPED.fullmatch(digits))


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)

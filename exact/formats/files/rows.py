"""A row of a table of gambles or assessments."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from exact.core.gambles import Event, Gamble
from exact.errors import InputError
from exact.formats.files.spreadsheet import Labels, Sheet

NAME_HEADINGS = ("", "name", "gamble", "option", "label")
ASSESSMENT_HEADINGS = ("event", "given", "lower", "upper", "desirable")
BOUNDS = ("lower", "upper")
_BETWEEN_OUTCOMES = re.compile(r"\s*[,;]\s*|\s+or\s+", re.IGNORECASE)


@dataclass(frozen=True)
class TableRow:
    """A row below the header. ``columns`` maps each heading, and the position of each outcome, to its column."""

    sheet: Sheet
    labels: Labels
    columns: dict[str | int, int]
    line: int
    cells: list[str]

    def cell(self, key: str | int) -> str:
        column = self.columns.get(key, len(self.cells))
        cell = self.cells[column] if column < len(self.cells) else ""
        is_left_out = cell == "NA" and key != "name" and self.labels.find(cell) is None  # as R writes an empty cell
        return "" if is_left_out else cell

    def error(self, cause: str, key: str | int | None = None) -> InputError:
        return self.sheet.error(self.line, cause, None if key is None else self.columns.get(key))

    def number(self, key: str | int) -> Fraction:
        if not self.cell(key):
            raise self.error("the cell is empty. Write 0 if that is meant", key)
        return self.sheet.number(self.cell(key), self.line, self.columns[key])

    def numeric_keys(self) -> list[str | int]:
        return [key for key in self.columns if isinstance(key, int) or key in BOUNDS]

    def holds_number(self, key: str | int) -> bool:
        with suppress(InputError):
            return self.number(key) is not None
        return False

    def event(self, key: str) -> Event:
        written, space = self.cell(key), self.labels.space
        whole = self.labels.find(written) is not None
        if not whole and "," in written and self.holds_number(key) and self.number(key) in space:
            raise self.error(f"{written!r} could be one outcome or two. Write its label, or join them by 'or'", key)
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

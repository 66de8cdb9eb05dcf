"""The table that each object prints as."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import ClassVar

from exact.numbers.rationals import brief, rational, shorten, text

SHOWN_ROWS = 20
_LONG_NUMBER = re.compile(r"(?<![\w./^])(?=[0-9/]{13})[0-9]{1,99999}(?:/[1-9][0-9]{0,99998})?(?![\w./^])")


def label(thing: object) -> str:
    """An outcome, a name or a number as plain text. Control characters are spelled out."""
    if type(thing) is int:
        return text(thing)
    if isinstance(thing, tuple):
        return f"({', '.join(map(label, thing))})"
    if isinstance(thing, frozenset):
        return f"{{{', '.join(sorted(map(label, thing)))}}}"
    if isinstance(thing, int | Fraction) and not isinstance(thing, bool):
        return text(thing)
    written = str(thing)
    if written.isprintable():
        return written
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in written)


def listed(items: Iterable[str], count: int, most: int = 12) -> str:
    """The first few of ``count`` items, joined by commas."""
    shown = list(islice(items, most))
    return ", ".join(shown) + (f", … {text(count - most)} more" if count > most else "")


def _fitted(cell: str, width: int) -> str:
    """A cell of about that width. Long numbers become decimals, and a list loses whole items."""
    if len(cell) <= width:
        return cell
    cell = _LONG_NUMBER.sub(lambda number: brief(rational(number[0]), 12), cell)
    first, *items = cell.split(", ")
    if len(cell) <= width or len(items) < 2:
        return shorten(cell, width)
    while items[1:] and len(first) + len(items[0]) + len(items[-1]) < width:
        first += f", {items.pop(0)}"
    return f"{shorten(first, width)}, {'…, ' if len(items) > 1 else ''}{shorten(items[-1], width)}"


@dataclass(frozen=True)
class Table:
    """A title and rows of cells. ``omitted`` counts the rows left out. Either part may be empty."""

    title: str
    header: Sequence[object] = ()
    rows: Sequence[Sequence[object]] = ()
    omitted: int = 0

    @staticmethod
    def abridged(title: str, header: Sequence[object], rows: Iterable[Sequence[object]], count: int) -> Table:
        """A table of the first of ``count`` rows. The others are never computed."""
        return Table(title, header, list(islice(rows, SHOWN_ROWS)), max(0, count - SHOWN_ROWS))

    def __str__(self) -> str:
        return self.text(cell_width=60)

    def cells(self) -> list[list[str]]:
        """The header, if there is one, and the rows, as text."""
        return [[label(cell) for cell in row] for row in (self.header, *self.rows) if row]

    def text(self, cell_width: int | None = None) -> str:
        """Aligned columns. Cells are whole unless a width is given."""
        grid = self.cells()
        if cell_width:
            grid = [[_fitted(cell, cell_width) for cell in row] for row in grid]
        widths = [max(map(len, column)) for column in zip(*grid)]
        numeric = [all(isinstance(c, int | Fraction) for c in column) for column in zip(*self.rows)]
        aligners = [str.rjust if right else str.ljust for right in numeric or [False] * len(widths)]
        lines = [
            "  " + "  ".join(align(cell, width) for align, cell, width in zip(aligners, row, widths)).rstrip()
            for row in grid
        ]
        if self.omitted:
            lines.append(f"  … {shorten(text(self.omitted))} more")
        return "\n".join([self.title, *lines] if self.title else lines)


class Tabular:
    """Prints as its ``_table()``: as text, or as HTML or LaTeX in a notebook."""

    __slots__ = ()
    _as_a_model: ClassVar[str] = ""  # what it is, and how to make a model of it, if users may take it for one

    def _table(self) -> Table:
        """A short description, made without any long computation."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return str(self._table())

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        from exact.formats.display.notebook import mime_bundle

        return mime_bundle(self)

"""Observed outcomes from a text or CSV file, and any prefix of a sequence to one."""

from __future__ import annotations

import csv
import io
from array import array
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import chain, dropwhile, islice, pairwise, takewhile

from exact.core.labelled import is_frame
from exact.core.progress import track
from exact.core.spaces import Space
from exact.core.tables import label
from exact.errors import InputError, LimitError, suggestion
from exact.formats.files.headings import lines_above
from exact.formats.files.spreadsheet import (
    Labels,
    Sheet,
    TextSheet,
    folded,
    is_note,
    is_summary,
    one_or_two,
    open_sheet,
)
from exact.formats.text import PathLike, replacing
from exact.numbers.rationals import Number, shorten, text, whole
from exact.sequences import FiniteSequence, Sequence, nodes
from exact.sequences.base import read_index
from exact.sequences.descriptions import abridged
from exact.sequences.finite import node_of
from exact.sequences.letters import Letter, as_measure
from exact.sequences.selection import require_sequence

MAX_WRITTEN = 10_000_000_000
_BLANK = -1
_MISSING = "the outcome is missing. Fill it in, or delete the row"

Rows = Iterator[tuple[int, list[str]]]


class _OutcomeReader(dict[str, int]):
    """The position of the outcome in a cell, by its label or by its value as a number."""

    def __init__(self, sheet: Sheet, labels: Labels) -> None:
        super().__init__({"\n": _BLANK})
        self.sheet, self.labels = sheet, labels

    def __missing__(self, cell: str) -> int:
        found = self.labels.find(cell.strip())
        if found is None:
            found = self.labels.find(cell.strip().removeprefix("'"))
        if found is None:
            raise KeyError(cell)
        self[cell] = found
        return found

    def at(self, cell: str, line: int, column: int | None, advice: str = "") -> int:
        if not self.knows(cell):
            raise self.sheet.error(line, self.labels.unknown(cell) + advice, column)
        return self[cell]

    def knows(self, cell: str) -> bool:
        with suppress(KeyError):
            return self[cell] != _BLANK
        with suppress(InputError):
            self[cell] = self.labels.space.index(self.sheet.number(cell, 0, 0))
        return cell in self


def read_sequence(
    path: PathLike, space: Space, column: str | int | None = None, *, sheet: str | None = None
) -> FiniteSequence:
    r"""The outcomes in a text, CSV or ``.xlsx`` file: one on each line, all on one line, or those in a column.

    A title or a heading above them is passed over, unless it could be a mistyped outcome.
    One of several columns is named by its heading or, without headings, by its number from 1.
    ``path`` is the file, ``space`` has the outcomes, and ``sheet`` is the title of a workbook's sheet.

    >>> from pathlib import Path
    >>> from exact import Space, read_sequence
    >>> _ = Path("tosses.csv").write_text("Monday\nround;Toss\n1;H\n2;t\n3;h\n")
    >>> print(*read_sequence("tosses.csv", Space("ht"), column="toss"))
    h t h
    """
    if is_frame(path):
        raise InputError("for a column of a DataFrame, write space.sequence(frame[column])")
    labels = Labels(space)
    wanted = column if column is None or isinstance(column, str) else whole(column, "the column", least=1) - 1
    cells = open_sheet(path, partial(_fit, labels, wanted), sheet)
    return FiniteSequence(space, nodes.word(_positions(cells, labels, wanted)))


def _fit(labels: Labels, column: str | int | None, rows: list[list[str]]) -> int:
    """Whether the rows have the heading, or else how many have an outcome in the column, which counts from 0."""
    if isinstance(column, str):
        return any(folded(cell) == folded(column) for row in rows for cell in row)
    if column is None:
        return any(labels.find(cell) is not None for row in rows for cell in row)
    return sum(column < len(row) and labels.find(row[column]) is not None for row in rows)


def _positions(sheet: Sheet, labels: Labels, column: str | int | None) -> array[int]:
    outcomes = _OutcomeReader(sheet, labels)
    place: int | None
    for line, below in sheet.quoted_gaps():
        if outcomes.knows(below):
            raise sheet.error(line, _MISSING)
    if column is None:
        skipped = lines_above(sheet, outcomes.labels)
        rows: Rows = dropwhile(lambda row: row[0] <= skipped, sheet.rows())
        positions = _one_on_each_line(sheet, outcomes, skipped) or array("i", _without_column(sheet, outcomes, rows))
        place, above = None, list(takewhile(lambda row: row[0] <= skipped, sheet.rows()))
        is_headed = bool(above) and len("".join(above[-1][1]).split()) == 1  # more words are a title
        top = above[-1][0] if is_headed else skipped + 1
    else:
        rows = sheet.rows()
        top, place, header = _below(sheet, rows, labels, column) if isinstance(column, str) else (1, column, [])
        is_headed = bool(header)
        if place and not is_headed:
            _refuse_numbered_heading(sheet, place)
        positions = array("i", _column(sheet, rows, outcomes, place, header))
        sheet.require_closed_quotes(partial(_is_observation, outcomes, place))
    if not positions:
        raise InputError(f"{sheet.name}: no outcomes were found")
    sheet.require_visible(place)
    if sheet.may_have_gaps(top):
        _refuse_gaps(sheet, outcomes, place, top, is_headed=is_headed)
    return positions


def _is_observation(outcomes: _OutcomeReader, place: int, line: int, cells: list[str]) -> bool:
    return len(cells) > max(place, 1) and outcomes.knows(cells[place])


def _refuse_gaps(sheet: Sheet, outcomes: _OutcomeReader, place: int | None, top: int, *, is_headed: bool) -> None:
    """Refuse an empty row below the line ``top`` that could be a missing outcome, which would shift all later ones.

    It is none if as many empty rows stand between all rows, or if the rows around it fill other columns too.
    """
    gaps, counts = dict[int, int](), Counter[int]()  # for each number of empty rows, where it first is and how often
    rows = dropwhile(lambda row: row[0] < top, sheet.rows())
    for (line, above), (below, cells) in pairwise(rows):
        if not outcomes.knows(cells[-1] if place is None else "".join(cells[place : place + 1])):
            continue
        start, is_first = line + sheet.height(above), is_headed and line == top
        counts[below - start] += not is_first or below > start
        if sum(map(bool, cells)) == 1 or (sum(map(bool, above)) == 1 and not is_first):
            gaps.setdefault(below - start, start)
    spacing = min(+counts) if counts.total() > 1 else 0
    if lines := [line for size, line in gaps.items() if size > spacing]:
        raise sheet.error(min(lines), "this empty row could be a missing outcome. Fill it in, or delete the row")


def _refuse_numbered_heading(sheet: Sheet, place: int) -> None:
    """pandas heads a column that has no name with a number, and leaves the cell above the row names empty."""
    top = list(islice(sheet.rows(), 2))
    if len(top) == 2 and not top[0][1][0] and top[1][1][0] and place < len(top[0][1]):
        cause = f"this row could hold headings. Name the column {top[0][1][place]!r}, as text, or fill its first cell"
        raise sheet.error(top[0][0], cause, place)


def _one_on_each_line(sheet: Sheet, outcomes: _OutcomeReader, skipped: int) -> array[int] | None:
    """The commonest kind of file, read without splitting its lines into cells."""
    if not isinstance(sheet, TextSheet):
        return None
    lines = islice(io.StringIO(sheet.text), skipped, None)
    with suppress(KeyError):
        return array("i", filter(_BLANK.__ne__, map(outcomes.__getitem__, lines)))
    return None


def _without_column(sheet: Sheet, outcomes: _OutcomeReader, rows: Rows) -> Iterator[int]:
    first, second = next(rows, (1, [])), next(rows, None)
    line, cells = first
    if second is None:
        yield from _across(sheet, outcomes, line, cells)
        return
    place = len(cells) - 1
    if any(cells[:place]):
        raise sheet.error(line, "the file has several columns. Say which one to read, by its heading or its number")
    outcomes.at(cells[place], line, place, " (if it is a heading, name the column to read)")
    for line, cells in chain([first, second], rows):
        if len(cells) != place + 1 or any(cells[:place]):
            raise sheet.error(line, "this row has a cell in another column. Say which column to read")
        yield outcomes.at(cells[place], line, place)


def _across(sheet: Sheet, outcomes: _OutcomeReader, line: int, cells: list[str]) -> Iterator[int]:
    """The outcomes of a single row: in cells, between spaces, or as one character each."""
    if len(cells) == 1 and outcomes.labels.find(cells[0]) is None:
        letters = all(len(name) == 1 for name in outcomes.labels.labels)
        for number, word in enumerate("".join(cells[0].split()) if letters else cells[0].split(), 1):
            yield outcomes.at(word, line, None, f" (outcome {number} of the line)" if word not in outcomes else "")
    else:
        yield from (outcomes.at(cell, line, place) for place, cell in enumerate(cells))


def _below(sheet: Sheet, rows: Rows, labels: Labels, heading: str) -> tuple[int, int, list[str]]:
    """The line and the place of a heading, and its row. The rows up to it are used up."""
    seen: list[str] = []
    is_outcome = labels.find(heading) is not None
    for line, cells in rows:
        places = [place for place, cell in enumerate(cells) if folded(cell) == folded(heading)]
        if len(places) > 1:
            raise sheet.error(line, f"two columns have the heading {shorten(heading)!r}", places[1])
        if places:
            return line, places[0], cells
        if is_outcome and all(labels.find(cell) is not None for cell in cells):
            break  # the data have begun, and a later cell that reads like the heading is one of them
        seen += cells if len(seen) < 100 else ()
    raise InputError(f"{sheet.name}: no column has the heading {shorten(heading)!r}{suggestion(heading, seen)}")


def _column(sheet: Sheet, rows: Rows, outcomes: _OutcomeReader, place: int, header: list[str]) -> Iterator[int]:
    """The outcomes in a column, which may end before the other columns do but has no gap."""
    gap, line, cells = None, 0, list[str]()
    is_before_notes = is_note("".join(header[place + 1 : place + 2]))
    for line, cells in rows:
        if place >= len(cells) or not (cell := cells[place]):
            gap = gap or line
        elif gap:
            raise sheet.error(gap, _MISSING, place)
        elif header and len(cells) > len(header) and outcomes.knows(cells[place + 1]):
            cause = "this row has more cells than there are headings, so they may have slipped. Give each column one"
            raise sheet.error(line, cause, place + 1)  # R's write.table leaves out the heading of the row names
        else:
            if header and (is_before_notes or len(cells) > len(header)):
                _refuse_split_number(sheet, outcomes, line, cells, place)
            yield outcomes[cell] if cell in outcomes else outcomes.at(cell, line, place)
    if not gap and any(is_summary(cell) and not outcomes.knows(cell) for cell in cells[:place]):
        raise sheet.error(line, "this could be an outcome, or a summary of the rows above. Remove the row", place)


def _refuse_split_number(sheet: Sheet, outcomes: _OutcomeReader, line: int, cells: list[str], place: int) -> None:
    """A decimal comma may have cut the outcome in two, or have pushed it out of its column."""
    for column in range(place + 1):
        number = sheet.split_number(line, cells, column)
        if number and outcomes.knows(number if column == place else "".join(cells[place + 1 : place + 2])):
            raise sheet.error(line, one_or_two(number), column)


def write_sequence(path: PathLike, sequence: Sequence, length: Number | None = None) -> None:
    """Write the first ``length`` letters of a sequence, or all, to ``path`` in constant memory.

    Outcomes go one on each line. If there are measures, each row has the masses, below a row of the outcomes.

    >>> from pathlib import Path
    >>> from exact import Space, write_sequence
    >>> write_sequence("tosses.txt", Space("ht").sequence("hht") * 10**100, 4)
    >>> Path("tosses.txt").read_text().split()
    ['h', 'h', 't', 'h']
    """
    require_sequence(sequence)
    space, count = sequence.space, read_index(sequence, length, "the length to write")
    if count > MAX_WRITTEN:
        raise LimitError(f"at most {MAX_WRITTEN:,} letters are written to a file, not {abridged(count)}. Give a length")
    root = node_of(space, sequence.prefix(count))
    lines: dict[Letter, str] = {x: _row([space.outcome(x)]) for x in root.counts if isinstance(x, int)}
    header = _row(list(space)) if len(lines) < len(root.counts) else ""
    if header:
        lines = {letter: ",".join(map(text, as_measure(space, letter).vector)) + "\n" for letter in root.counts}
    with replacing(path) as file:
        file.write(header)
        for word in track(nodes.words(root), "Writing the sequence"):
            table = [lines.get(letter, "") for letter in word.alphabet]
            file.write("".join(map(table.__getitem__, word.codes)))


def _row(outcomes: list[object]) -> str:
    """A line of CSV. An apostrophe keeps a spreadsheet from running a label as a formula."""
    buffer, cells = io.StringIO(), []
    for outcome in outcomes:
        if not (name := label(outcome).strip()):
            raise InputError("an outcome with a blank label cannot be written to a file")
        cells.append("'" + name if name[0] in "=+-@" and not isinstance(outcome, int | Fraction) else name)
    is_quoted = any(";" in cell for cell in cells)
    csv.writer(buffer, lineterminator="\n", quoting=csv.QUOTE_ALL if is_quoted else csv.QUOTE_MINIMAL).writerow(cells)
    return buffer.getvalue()

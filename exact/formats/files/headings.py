"""Telling a title or a heading from the observed outcomes below it. In doubt, a row is neither."""

from __future__ import annotations

import re
from itertools import islice, takewhile

from exact.formats.files.spreadsheet import Labels, Sheet, folded

_MOST_ROWS = 20
_WORD = re.compile(r"[^\W\d_]+")
_TOKEN = re.compile(r"\w+")
_NO_VALUE = re.compile(r"#\S+|err:\d+|\W*(nan|nil|null|none|missing|unknown|error|invalid|inf|infinity|true|false|yes)")
_GENERAL = re.compile(r"(category|data|label|observation|observed|outcome|response|result|sequence|state|value)s?")


class _Names:
    """The names of the outcomes, which are ``short`` if all are numbers or single characters."""

    def __init__(self, labels: Labels) -> None:
        self.labels, self.names = labels, set(map(folded, labels.labels))
        self.short = all(len(name) == 1 or not _WORD.search(name) for name in self.names)
        self.tokens = {token for name in self.names for token in _TOKEN.findall(name)}

    def is_text(self, cells: list[str]) -> bool:
        """Whether a row has words that are no outcomes, and no mark for a missing value."""
        row = folded(" ".join(cells))
        if _NO_VALUE.fullmatch(row) or any(self.labels.find(cell.removeprefix("'")) is not None for cell in cells):
            return False
        if not self.short:
            return not self.tokens.issuperset(_WORD.findall(row))
        letters = "".join(_WORD.findall(row))
        others = [letter for letter in letters if letter not in self.names]
        return len(set(others)) > 1 and 2 < len(letters) <= 2 * len(others)

    def is_heading(self, row: str) -> bool:
        """Whether such text is also unlike an outcome that is spoilt, or was not declared."""
        if not self.tokens.isdisjoint(_TOKEN.findall(row)):
            return False
        is_long = len(row.split()) > max(len(name.split()) for name in self.names) + 1
        return self.short or is_long or row[0] == "#" or ":" in row or any(map(_GENERAL.fullmatch, row.split()))


def lines_above(sheet: Sheet, labels: Labels) -> int:
    """How many lines at the top hold only titles and a heading."""
    top = list(islice(sheet.rows(), _MOST_ROWS + 1))
    if not top or labels.find(top[0][1][-1]) is not None:
        return 0
    names = _Names(labels)
    texts = [(line, folded(" ".join(cells))) for line, cells in takewhile(lambda row: names.is_text(row[1]), top)]
    if len(texts) == len(top):
        return 0
    while texts:
        line, row = texts.pop()
        # One word directly above it is likelier the heading itself, and the row a spoilt first outcome.
        is_under_heading = texts and texts[-1][0] == line - 1 and " " not in texts[-1][1]
        if names.is_heading(row) and not is_under_heading:
            return top[len(texts) + 1][0] - 1
    return 0

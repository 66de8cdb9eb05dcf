"""The statements of a claim file, with their blocks."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from exact.errors import ExactError, InputError, suggestion
from exact.language.errors import placed
from exact.language.signatures import vocabulary
from exact.language.syntax import Node, parse
from exact.language.tokens import Token, Tokens, decimal_comma, logical_lines, require_nesting
from exact.language.words import BARE
from exact.numbers.rationals import shorten

CLAIMS = ("claim", "refute")
_TIGHT_COMMA = re.compile(r",[0-9]")
_MODES = ("always", "sometimes")


@dataclass
class Line:
    """A statement. ``entries`` are the parts between commas after the ``keyword``, the ``label`` and the ``mode``."""

    number: int
    text: str
    keyword: str
    entries: tuple[Node, ...] = ()
    label: str = ""
    mode: str = ""
    block: list[Line] | None = None
    error: ExactError | None = None
    hint: str = field(default="", repr=False)
    unread: Callable[[], tuple[str, tuple[Node, ...]]] | None = field(default=None, repr=False)

    def read(self) -> None:
        """Parse the entries, if that was put off."""
        if self.unread:
            (self.hint, self.entries), self.unread = self.unread(), None

    @property
    def node(self) -> Node:
        """The only entry."""
        if len(self.entries) != 1:
            advice = ". Join statements with 'and'" if self.entries and self.keyword in CLAIMS else ""
            raise InputError(f"'{self.keyword}' takes one expression, not {len(self.entries)}{advice}")
        return self.entries[0]

    def declarations(self) -> list[tuple[Node, Node]]:
        """Each target with its range, in a line such as ``variable X, Y in {h, t}, Z[1..3] in 1..6``."""
        found: list[tuple[Node, Node]] = []
        waiting: list[Node] = []
        for entry in self.entries:
            if entry.kind == "compare" and entry.words == ("in",):
                found += [(target, entry.children[1]) for target in (*waiting, entry.children[0])]
                waiting = []
            else:
                waiting.append(entry)
        if waiting or not found:
            raise InputError(f"write '{self.keyword} NAME in RANGE'")
        return found


class _IndentLevel(NamedTuple):
    indent: str
    lines: list[Line]
    has_rows: bool = False


def read_lines(text: str, file: str, *, lazily: bool = False) -> list[Line]:
    """The statements at the top level. All are parsed, but ``lazily`` a claim waits until it is ``read``.

    A line that cannot be read has an ``error``.
    """
    written = list(logical_lines(text, file))
    has_blocks = any(line.opens_block for line in written)
    indents = [re.sub(r"[^\t]", " ", line.indent) if has_blocks else "" for line in written]
    levels = [_IndentLevel(indents[0] if written else "", [])]
    top = levels[0].lines
    for place, (tokens, indent) in enumerate(zip(written, indents)):
        depth = next((k for k in reversed(range(len(levels))) if levels[k].indent == indent), None)
        del levels[len(levels) if depth is None else depth + 1 :]
        inner = indents[place + 1] if place + 1 < len(written) else indent
        has_block = tokens.opens_block and inner != indent and inner.startswith(indent)
        try:
            if tokens.error:
                raise tokens.error
            if depth is None:
                raise InputError("the indent matches no open block. Indent a block's lines alike, by tabs or by spaces")
            line = _row(tokens) if levels[-1].has_rows else _statement(tokens)
            if not lazily or line.keyword not in CLAIMS:
                line.read()
            if line.block is not None and not has_block:
                raise InputError("an indented block must follow this line")
            require_nesting(len(levels) - 1 if line.block is None else len(levels))
        except ExactError as error:
            line = _unreadable(tokens, placed(error, file, tokens.number), has_block)
        levels[-1].lines.append(line)
        if line.block is not None:
            statement = vocabulary.find_statement(line.keyword)
            levels.append(_IndentLevel(inner, line.block, statement is not None and statement.block == "rows"))
    return top


def _unreadable(written: Tokens, error: ExactError, has_block: bool) -> Line:
    keyword = written.tokens[0].casefold() if written.tokens else ""
    return Line(written.number, written.source.strip(), keyword, block=[] if has_block else None, error=error)


def all_lines(lines: Iterable[Line]) -> Iterator[Line]:
    """The lines, each followed by those of its block."""
    for line in lines:
        yield line
        yield from all_lines(line.block or ())


def _row(written: Tokens) -> Line:
    return Line(written.number, written.source.strip(), "", parse(written.tokens, written.source, "entries"))


def _statement(written: Tokens) -> Line:
    first, *rest = written.tokens
    line = Line(written.number, written.source.strip(), first.casefold())
    statement = vocabulary.find_statement(line.keyword) if first.type == "NAME" else None
    if line.keyword != "for" and statement is None:
        vocabulary.load_all()
        hint = suggestion(line.keyword, ["for", *vocabulary.statements]) or ". Start a comment with #"
        if "=" in rest[:1] or (line.keyword in ("gamble", "event", "define") and "=" in rest[1:2]):
            hint = f". Write 'let {shorten(first if rest[0] == '=' else rest[0])} = ...'"
        elif line.keyword in ("p", "print", *BARE):
            hint = ". To print a value, write 'show' before it" if line.keyword != "p" else ". Write 'assume' before it"
        raise InputError(f"a line starts with a keyword such as assume, let or claim, not '{shorten(first)}'{hint}")
    if rest and rest[-1].type == "_COLON":
        line.block, rest = [], rest[:-1]
    if statement is None:
        if line.block is None:
            raise InputError("a loop is written 'for k in 1..9:', with an indented block on the next lines")
        line.unread = partial(_parsed, written, [first, *rest], "clauses")
        return line
    if line.block is not None and not statement.block:
        raise InputError(f"'{line.keyword}' takes no block, so its line cannot end in a colon")
    if len(rest) > 1 and rest[0].type == "STRING" and rest[1].type == "_COLON":
        line.label, rest = rest[0][1:-1], rest[2:]
    if line.block is None and statement.block and len(rest) > 1 and rest[1].type == "_COLON":
        raise InputError("a block goes on the lines after the colon, indented")
    has_mode = line.keyword in CLAIMS and len(rest) > 1 and rest[0].casefold() in _MODES
    if has_mode and rest[1].type not in ("RELATION", "TIMES", "POWER", "_DOT") and rest[1].casefold() != "implies":
        line.mode, rest = rest[0].casefold(), rest[1:]
    shape = "bindings" if statement.bindings and line.block is None else "entries"
    line.unread = partial(_parsed, written, rest, shape)
    return line


def _parsed(written: Tokens, tokens: list[Token], shape: str) -> tuple[str, tuple[Node, ...]]:
    is_listing = written.tokens[0].casefold() == "outcomes"
    hint = decimal_comma(written.tokens, listing=is_listing) if _TIGHT_COMMA.search(written.source) else ""
    return hint, parse(tokens, written.source, shape)

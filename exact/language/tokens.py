"""From text to logical lines of tokens."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field

from exact.errors import ExactError, InputError, LimitError
from exact.language.errors import placed
from exact.limits import MAX_NESTING
from exact.numbers.rationals import shorten

_SPELLINGS = {
    **dict.fromkeys("≤⩽≦", "<="),
    **dict.fromkeys("≥⩾≧", ">="),
    **dict.fromkeys("×·⋅∗", "*"),
    **dict.fromkeys("∼≈", "~"),
    "≠": "!=",
    "==": "=",
    "−": "-",
    "**": "^",
    "∣": "|",
    "→": "->",
    "∈": "in",
    "∉": "not in",
    "∞": "inf",
}
_TYPES = {
    **dict.fromkeys(["=", "!=", "<", "<=", ">", ">=", "~", "in", "not in"], "RELATION"),
    **dict.fromkeys("([{", "OPEN"),
    **dict.fromkeys(")]}", "CLOSE"),
    "+": "SIGN",
    "-": "SIGN",
    "*": "TIMES",
    "/": "TIMES",
    "^": "POWER",
    "inf": "NAME",
    ",": "_COMMA",
    ":": "_COLON",
    "|": "_BAR",
    "->": "_ARROW",
    "..": "DOTS",
    ".": "_DOT",
}
_PLAIN_SIGNS = _TYPES.keys() - set("([{}])")
_OPERATOR_WORDS = {"and": "AND", "or": "OR", "for": "FOR", "if": "IF", "in": "RELATION", "implies": "RELATION"}
_ADVICE = {
    **dict.fromkeys(["&", "∩", "∧"], "Write 'and'"),
    **dict.fromkeys(["∪", "∨", "||"], "Write 'or'"),
    **dict.fromkeys(["!", "¬"], "Write 'not', or factorial(n)"),
    **dict.fromkeys(["...", "…"], "Write a range as 1..9, and a rounded value as x ~ 0.333"),
    **dict.fromkeys(["–", "—"], "Write a - b for a difference, or a..b for a range"),
    **dict.fromkeys(['"', "“", "”", "'"], 'Text goes between two double quotes on one line, as in "Lemma 3"'),
    **dict.fromkeys(["+-", "+/-", "±"], "Write a margin as 'in [0.2, 0.4]', and a difference as a - b"),
    "=>": "Write >= or implies",
    "=<": "Write <=",
    "<>": "Write !=",
    "%": "Write 25% or mod(a, b). Start a comment with #",
    "//": "Write floor(a/b). Start a comment with #",
    **dict.fromkeys(["\\", "∖"], "Write a fraction as 1/4, and a difference of events as A and not B"),
    ";": "Separate items with commas, and give each statement its own line",
}
_SIGNS = "|".join(map(re.escape, sorted({*_SPELLINGS, *_TYPES, *_ADVICE} - {"in", "not in", "inf"}, key=len)[::-1]))
_TOKEN = re.compile(
    r"[\s\u200b\ufeff]*(?:"
    r"(?P<NAME>[^\W\d][\w\u0300-\u036f\u0900-\u0dff\u0e00-\u0eff]*['′]*)"
    r"|(?P<NUMBER>(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?%?)"
    r'|(?P<STRING>"[^"]*"|“[^”]*”)'
    rf"|(?P<end>#.*|$)|(?P<sign>{_SIGNS}|.))"
)
_BLANK = re.compile(r"[^\S ]|[\u200b\ufeff]")
_ONE_READING = {"NUMBER": 0, "SIGN": 0, "TIMES": 0, "OPEN": 1, "CLOSE": -1}  # with what each adds to the depth
_OPERAND_ENDS = ("NAME", "NUMBER", "STRING", "CLOSE")


class Token(str):
    """A word, a number or a sign, with its ``type`` in the grammar and its place in the ``source`` of its line.

    lark's own class takes several times as long to make and to compare.
    """

    __slots__ = ("end_pos", "source", "start_pos", "type")

    type: str
    source: str
    start_pos: int
    end_pos: int
    line = column = end_line = end_column = None  # lark copies these from the last token

    def read_as(self, kind: str, value: str) -> Token:
        token = Token(value)
        token.type, token.source, token.start_pos, token.end_pos = kind, self.source, self.start_pos, self.end_pos
        return token


@dataclass
class Tokens:
    """One line, with those that continue it while a bracket is open or after a comma."""

    number: int
    indent: str
    source: str = ""
    tokens: list[Token] = field(default_factory=list)
    depth: int = 0
    error: ExactError | None = None  # the first that was met

    @property
    def opens_block(self) -> bool:
        return bool(self.tokens) and self.tokens[-1].type == "_COLON"

    def read(self, written: str) -> None:
        """Add a line of text."""
        offset = len(self.source)
        for match in _TOKEN.finditer(written):
            kind = match.lastgroup or ""
            if kind == "end":
                if "\u2028" in match[kind].rstrip():  # some editors show it as a line end, and the rest as a statement
                    self.error = self.error or InputError(
                        "the comment holds a line separator (U+2028). Start a new line"
                    )
                self.source += _BLANK.sub(" ", written[: match.start()]) + " "
                return
            value = match[kind]
            if kind == "sign" and value in _PLAIN_SIGNS:
                kind = _TYPES[value]
            elif kind == "sign":
                try:
                    kind, value = self._sign(value)
                except ExactError as error:  # the brackets that follow still say where the line ends
                    self.error = self.error or error
                    continue
            token, (start, end) = Token(value), match.span(match.lastindex or 0)
            token.type, token.start_pos, token.end_pos = kind, offset + start, offset + end
            self.tokens.append(token)

    def _sign(self, written: str) -> tuple[str, str]:
        value = _SPELLINGS.get(written, written)
        if value not in _TYPES:
            raise InputError(f"{value!r} has no meaning here. {_ADVICE.get(value, '')}".rstrip(". "))
        kind = _TYPES[value]
        if kind in ("OPEN", "CLOSE"):
            self.depth += 1 if kind == "OPEN" else -1
            require_nesting(self.depth)
            if self.depth < 0:
                self.depth = 0
                raise InputError(f"{value!r} closes no bracket")
        return kind, value


def require_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise LimitError(f"nesting may be at most {MAX_NESTING} deep")


def logical_lines(text: str, file: str) -> Iterator[Tokens]:
    """The lines that are not blank."""
    line = None
    for number, written in enumerate(re.split(r"\r\n?|\n", unicodedata.normalize("NFC", text).lstrip("\ufeff")), 1):
        if line is None:
            line = Tokens(number, written[: len(written) - len(written.lstrip())])
        line.read(written.strip())
        line.error = line.error and placed(line.error, file, number)
        if not line.depth and not (line.tokens and line.tokens[-1].type == "_COMMA"):
            if line.tokens or line.error:
                yield line
            line = None
    if line is not None:
        cause = "a bracket on this line is never closed" if line.depth else "this line ends in a comma"
        line.error = line.error or placed(InputError(cause), file, line.number)
        yield line


def classified(tokens: list[Token], source: str, *, bindings: bool) -> Iterator[Token]:
    """The tokens as the grammar takes them. A word after an operand is an operator, so few words are reserved."""
    previous, depth, in_target, in_loop = "", 0, bindings, False
    stream = iter(tokens)
    for token in stream:
        kind, token.source = token.type, source
        if kind in _ONE_READING or (kind == "_COMMA" and depth):  # as most tokens have
            previous, depth = kind, depth + _ONE_READING.get(kind, 0)
            yield token
            continue
        word = token.casefold()
        follows_operand = previous in _OPERAND_ENDS or (previous == "DOTS" and word == "where")  # as in 1.. where
        if kind == "NAME" and (follows_operand or (not previous and word == "for")):
            kind = _OPERATOR_WORDS.get(word, "WORD")
            if word == "not":
                if next(stream, "").casefold() != "in":
                    raise InputError("an operator is missing before 'not'. Write 'and not' or 'or not'")
                kind, word = "RELATION", "not in"
            token = token.read_as(kind, word)
        elif kind == "NAME" and word == "not" and previous != "_DOT":
            token = token.read_as("NOT", word)
        if kind == "FOR":
            in_loop = True
        elif kind == "RELATION" and word == "in" and in_loop:
            token, in_loop = token.read_as("_IN", word), False
        elif kind == "RELATION" and word == "=" and in_target and not depth:
            token, in_target = token.read_as("_DEFINES", word), False
        elif kind == "_COMMA" and not depth and not in_loop:
            in_target = bindings
        previous = token.type
        yield token


def decimal_comma(tokens: list[Token], *, listing: bool) -> str:
    """Refuse a comma that may be a decimal one. One that reads as a separator gives a hint for later errors.

    ``listing`` says that the line itself is a list of numbers, as in ``outcomes 1,2,3``.
    """
    levels: list[dict[str, str]] = [{}]
    hint = ""
    for before, token, after in zip(tokens, tokens[1:], [*tokens[2:], tokens[-1]]):
        if token.type == "OPEN":
            levels.append({})
        elif token.type == "CLOSE":
            levels.pop()
        elif token.type == "_COMMA":
            level, joined = levels[-1], token.end_pos == after.start_pos
            tight = joined and before.type == after.type == "NUMBER" and before.end_pos == token.start_pos
            if tight and "." not in before + after:
                left, right = shorten(before, 20), shorten(after, 20)
                hint = f"write {left}.{right} for a decimal, or '{left}, {right}' for two numbers"
                level.setdefault("tight", f"{left},{right} has two readings: {hint}")
                if (len(levels) == 1 and not listing) or (after[0] == "0" and after[1:2].isdigit()):
                    raise InputError(level["tight"])
            elif not joined:
                level["spaced"] = ""
            if len(level) == 2:
                raise InputError(level["tight"])
    return hint and f" (on this line, {hint})"

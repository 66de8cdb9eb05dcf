"""Pieces of Lean text, each with what has to be known about it to build a larger one."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction

from exact.formats.lean.library import reserved_names
from exact.numbers.rationals import rational, text

COMPUTED = "(by decide +kernel)"
MAX_CHARACTERS = 1_000_000  # of one expression, which doubles with each use of a part that has no name


class NotExported(Exception):
    """The claim needs something that has no definition or no rule in Lean."""


@dataclass(frozen=True)
class Expression:
    """A rational or a label. It is a gamble or a variable if it ``varies`` with the outcome ``ω``."""

    text: str
    varies: bool = False
    is_open: bool = False  # whether it mentions an answer, which is bound in the theorem
    is_label: bool = False
    constant: Fraction | str | None = None
    outcome: int | None = None  # the position of the one outcome of an event

    def __post_init__(self) -> None:
        if len(self.text) > MAX_CHARACTERS:
            raise NotExported(f"an expression takes more than {MAX_CHARACTERS:,} characters")

    @property
    def typed(self) -> str:
        """Lean would take bare numerals for natural numbers, whose division rounds."""
        is_known = self.is_label or self.text.startswith(("«", "v"))
        return self.text if is_known and "(" not in self.text else f"({bare(self.text)} : {self.type})"

    @property
    def item(self) -> str:
        """For a long list, where Lean takes quadratic time or worse to infer the types of signs and fractions."""
        return self.text if self.text.isdigit() else self.typed

    @property
    def type(self) -> str:
        return "String" if self.is_label else "Rat"

    @property
    def function(self) -> str:
        name = self.text.removeprefix("(").removesuffix(" ω)")
        is_named = name.startswith("«") and name.index("»") == len(name) - 1
        return name if is_named and self.varies else f"(fun {'ω' if self.varies else '_'} => {bare(self.text)})"


@dataclass(frozen=True)
class Proposition:
    """``reduction`` proves it equivalent to one without questions, which Lean decides by computation."""

    text: str
    reduction: str = "Iff.rfl"


def bare(written: str) -> str:
    """Without the parentheses that every compound expression is given."""
    return written[1:-1] if written.startswith("(") else written


def numeral(value: Fraction | int) -> str:
    return text(value) if value >= 0 and value.denominator == 1 else f"({text(value)})"


def number(value: Fraction) -> Expression:
    return Expression(numeral(value), constant=value)


def label(value: str) -> Expression:
    escaped = (char if char.isprintable() and char not in '"\\' else _escape(char) for char in value)
    return Expression(f'"{"".join(escaped)}"', is_label=True, constant=value)


def _escape(char: str) -> str:
    if ord(char) > 0xFFFF or 0xD800 <= ord(char) <= 0xDFFF:
        raise NotExported("a label has a character that Lean cannot spell")
    return f"\\u{ord(char):04x}"


def built(template: str, *parts: Expression) -> Expression:
    """A compound expression, whose text is made from these parts."""
    return Expression(f"({template})", any(part.varies for part in parts), any(part.is_open for part in parts))


def listing(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"


def table(values: Iterable[object]) -> Expression:
    """The gamble with these numbers."""
    return Expression(f"(table {listing(number(Fraction(rational(value))).item for value in values)} ω)", varies=True)


def comment(words: str) -> str:
    """One line, which no text can end early."""
    return "-- " + "".join(char if char.isprintable() else " " for char in words)


@dataclass
class Definitions:
    """The definitions of one namespace. A user's name stands in guillemets, and gets a prime if it is taken."""

    lines: list[str] = field(default_factory=list)
    _defined: dict[tuple[str, str], str] = field(default_factory=dict)
    _taken: set[str] = field(default_factory=set)

    def fresh(self, name: str) -> str:
        word = "".join(char if char.isprintable() and char not in "«»" else "_" for char in name) or "_"
        if word in reserved_names() or word in _OWN_NAMES or re.fullmatch("[vh][0-9]+|_", word):
            word += "'"
        unique, count = word, 1
        while unique in self._taken:
            count += 1
            unique = f"{word} ({count})"
        self._taken.add(unique)
        return f"«{unique}»"

    def bound(self, name: str) -> str:
        """The name of an arbitrary gamble, which is the same in each theorem."""
        if (name, "") not in self._defined:
            self._defined[name, ""] = self.fresh(name)
        return self._defined[name, ""]

    def define(self, name: str, kind: str, body: str) -> str:
        """The Lean name of a value, which is defined the first time that it is met."""
        key = name, f"{kind} := {body}"
        if key not in self._defined:
            self._defined[key] = self.fresh(name)
            self.lines.append(f"def {self._defined[key]} : {key[1]}")
        return self._defined[key]


_USED_IN_THEOREMS = """K ω Ω x D outcome coherent slack this Proof Rat Int Fin String True False And Iff
    min max some rfl mt
    and_congr or_congr not_congr imp_congr iff_congr iff_true_intro iff_false_intro"""
_OWN_NAMES = frozenset(re.findall(r"\w+", _USED_IN_THEOREMS))

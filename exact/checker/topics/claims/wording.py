"""A statement as a person reads it, written from its terms. Nothing here decides whether a proof holds.

The user chooses the names, so no name may pass for anything else. One that is no plain word stands between
backquotes, and one that is taken gets a number. A long statement loses whole operands, and never an operator.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from ...printing import listed, quoted, show
from ...reading import RELATIONS
from .gambles import Outcomes
from .numbers import Number

MOST_ITEMS, MOST_CHARACTERS = 24, 1500

_LOGIC, _RELATION, _SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(7)
_LEVELS = {
    **dict.fromkeys(["and", "or", "implies", "given"], _LOGIC),
    **dict.fromkeys([*RELATIONS, "equal"], _RELATION),
    "+": _SUM,
    "-": _SUM,
    "*": _PRODUCT,
    "/": _PRODUCT,
    "^": _POWER,
}
_WITH_NO_OPERANDS = {"+": "sum", "*": "product", "and": "all", "or": "any"}
_PLAIN = re.compile(r"[^\W\d]\w*'*(\[[\w/-]+(, [\w/-]+)*\])?")
_RESERVED = {"and", "or", "not", "implies", "given", "in", "true", "false", "where", "outcome", "more"}


class Text(NamedTuple):
    words: str
    level: int = _ATOM  # how tightly its outermost operator binds

    def within(self, level: int) -> str:
        return self.words if self.level >= level else f"({self.words})"


def number(value: Number) -> Text:
    if value.denominator > 1:
        return Text(show(value), _PRODUCT)
    return Text(show(value), _SIGN if value.numerator < 0 else _ATOM)


def _word(name: str) -> str:
    is_plain = _PLAIN.fullmatch(name) and name.isprintable() and name.casefold() not in _RESERVED
    return name if is_plain else f"`{quoted(name)[1:-1].replace('`', '``')}`"


def entry(value: Number | str) -> Text:
    """A value of a variable."""
    return Text(_word(value)) if isinstance(value, str) else number(value)


class Names:
    """The words that are in use within one list of terms, each with one meaning."""

    def __init__(self, outcomes: Outcomes, outer: "Names | None" = None) -> None:
        self.outcomes, self._uses = outcomes, dict[str, int]()
        self._labels: set[str] = outer._labels if outer else {entry(x).words for xs in outcomes.values for x in xs}
        self._taken: Mapping[str, int] = outer._uses if outer else {}
        self.variables: list[str] = outer.variables if outer else [self._variable(name) for name in outcomes.names]

    def _variable(self, name: str) -> str:
        return "outcome" if name == "" and len(self.outcomes.names) == 1 else self.new(name)

    def new(self, name: str) -> str:
        word = _word(name)
        self._uses[word] = self._uses.get(word, self._taken.get(word, word in self._labels)) + 1
        return word if self._uses[word] == 1 else f"{word}@{self._uses[word]}"

    def label(self, label: str) -> Text:
        return Text(_word(label) if _word(label) in self._labels else quoted(label))

    def outcome(self, position: int) -> Text:
        """As an event."""
        values = self.outcomes.outcome(position)
        if len(values) == 1 and isinstance(values[0], str):
            return entry(values[0])
        return Text(f"{{{self._tuple(position)}}}")

    def _tuple(self, position: int) -> str:
        values = [entry(value).words for value in self.outcomes.outcome(position)]
        return values[0] if len(values) == 1 else f"({_joined(values)})"

    @cached_property
    def shown_outcomes(self) -> str:
        ranges = [f"{{{listed((entry(x).words for x in xs), len(xs))}}}" for xs in self.outcomes.values]
        text = _joined([f"{name} in {values}" for name, values in zip(self.variables, ranges)])
        if (possible := self.outcomes.possible) is not None:
            text += f", of which only {{{listed(map(self._tuple, possible), len(possible))}}} can happen"
        return text


def _joined(items: Sequence[str], separator: str = ", ") -> str:
    """As many of the items as there is room for."""
    if len(items) <= MOST_ITEMS and len(whole := separator.join(items)) <= MOST_CHARACTERS:
        return whole
    shown, room = [], MOST_CHARACTERS
    for item in items[:MOST_ITEMS]:
        shown.append(item if len(item) <= room else "...")
        room -= len(shown[-1])
    return listed(shown, len(items), MOST_ITEMS, separator)


def _infix(operator: str, operands: Sequence[Text]) -> Text:
    level = _LEVELS[operator]
    if level == _LOGIC:  # these are set apart from each other, and from arithmetic
        words = [each.words if each.level == _RELATION else each.within(_ATOM) for each in operands]
    elif level in (_RELATION, _POWER):
        words = [each.within(level + 1) for each in operands]
    else:
        later = _PRODUCT if level == _SUM else _POWER
        words = [operands[0].within(level), *(each.within(later) for each in operands[1:])]
    sign = "=" if operator == "equal" else operator
    return Text(_joined(words, f" {sign} " if level <= _SUM else sign), level)


def applied(operator: str, operands: Sequence[Text]) -> Text:
    words = [operand.words for operand in operands]
    if operator in ("provided", "gamble") or (operator in ("+", "*", "and", "or") and len(operands) == 1):
        return operands[0]
    if operator in _LEVELS and operands:
        return _infix(operator, operands)
    if operator == "neg":
        return Text(f"-{_joined([operands[0].within(_POWER)])}", _SIGN)
    if operator == "not":
        return Text(f"not {_joined([operands[0].within(_ATOM)])}", _LOGIC)
    if operator in ("list", "set", "event"):
        return Text(_joined(words).join("[]" if operator == "list" else "{}"))
    if operator == "table":
        return Text(_joined([f"{outcome}: {value}" for outcome, value in zip(words[::2], words[1::2])]).join("{}"))
    if operator in ("P", "lower", "upper"):
        return Text(f"{operator}({_joined(words, ' | ')})")
    if operator == "omitted":
        return Text("...")
    return Text(f"{_WITH_NO_OPERANDS.get(operator, operator)}({_joined(words)})")


def record(entries: Mapping[str, Text]) -> Text:
    return Text(_joined([f"{_word(key)}: {text.words}" for key, text in entries.items()]).join("{}"))


def question(word: str, arguments: Mapping[str, Text]) -> Text:
    """As in ``m.lower(f | B)``. Other arguments follow under their keys."""
    rest = dict(arguments)
    subject = f"{_joined([rest.pop('model').within(_ATOM)])}." if "model" in rest else ""
    entries = []
    if "gamble" in rest:
        entries.append(" | ".join(rest.pop(key).words for key in ("gamble", "given") if key in rest))
    entries += [f"{key}: {text.words}" for key, text in rest.items()]
    return Text(f"{subject}{word}({_joined(entries)})" if entries else f"{subject}{word}")

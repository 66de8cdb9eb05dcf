"""The terms of a statement in words, once they are evaluated. Nothing here decides whether a proof holds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property

from ...arithmetic import reals
from ...printing import listed, quoted, show
from ...reading import Json, integer, is_array, string
from . import wording
from .numbers import Bounds, Infinite, exact, read_operand
from .operations import Data
from .wording import MOST_ITEMS, Names, Text

_BY_VALUE = Text("...")  # only the topic can put it in words


def _shown(value: object) -> Text:
    if isinstance(value, bool):
        return Text("true" if value else "false")
    if isinstance(value, Infinite):
        return Text("inf" if value.sign > 0 else "(-inf)")
    if isinstance(value, Bounds):
        return Text(f"between {show(value.low)} and {show(value.high)}")
    return Text("...") if isinstance(value, (list, Data, reals.Applied)) else wording.number(exact(value))


def _where(text: str, notes: list[str]) -> str:
    return f"{text}, where\n{listed(notes, len(notes), MOST_ITEMS, chr(10))}" if notes else text


class Sentences:
    """The text of each term that has a value so far. Nothing is written until it is asked for.

    ``verified`` has what its topic says of each question, by position.
    """

    def __init__(
        self,
        names: Names,
        terms: Sequence[Json],
        values: Sequence[object],
        verified: Mapping[int, str],
        shared: Sequence[Sentences],
    ) -> None:
        self._outer, self._terms, self._values, self._verified, self._shared = names, terms, values, verified, shared
        self._texts: list[Text] = []
        self._notes: list[str] = []  # what the names and the questions stand for
        self._footnotes: list[str] = []
        self._by_value: dict[int, str] = {}  # for a term that only asks a question that is stated by value

    @cached_property
    def _names(self) -> Names:
        return Names(self._outer.outcomes, self._outer)

    def text(self, operand: object) -> Text:
        for position in range(len(self._texts), len(self._values)):
            written = self._terms[position]
            self._texts.append((self._applied if is_array(written) else self._special)(written, position))
        return self._operand(operand)

    def last(self, *, is_true: bool) -> str:
        """The last term, or its negation."""
        text = self.text(len(self._values) - 1)
        return text.words if is_true else wording.applied("not", [text]).words

    def whole(self, *, is_true: bool) -> str:
        """The same, with its notes."""
        last, notes = self.last(is_true=is_true), list(dict.fromkeys(self._notes))
        proved = self._by_value.get(len(self._values) - 1)
        return proved if proved and len(notes) == 1 else _where(last, notes)

    def _operand(self, written: object) -> Text:
        return self._texts[written] if type(written) is int else _shown(read_operand(written, ()))

    def _entries(self, written: Json) -> dict[str, Text]:
        return {key: text for key, each in written.items() if (text := self._operand(each)) is not _BY_VALUE}

    def _applied(self, written: Json, position: int) -> Text:
        operator, operands = string(written[0]), list(map(self._operand, written[1:]))
        if operator == "provided":
            self._notes += [premise.words for premise in operands[1:]]
        if operator == "not":
            self._same(written[1], position)
        return wording.applied(operator, operands)

    def _special(self, written: Json, position: int) -> Text:
        """Each form has keys of its own, since it has been evaluated."""
        match written:
            case {"ask": kind, "with": arguments}:
                return self._question(string(kind), arguments, position)
            case {"outcome": place}:
                return self._names.outcome(integer(place))
            case {"variable": place}:
                return Text(self._names.variables[integer(place)])
            case {"label": label}:
                return self._names.label(string(label))
            case {"name": name, "shared": place}:
                model = self._shared[integer(place)]
                return self._defined(string(name), model.last(is_true=True), model._notes)
            case {"name": name, "is": operand}:
                if isinstance(self._values[position], bool | None):  # a name must not stand in for what was verified
                    return self._same(operand, position)
                return self._defined(string(name), self._operand(operand).words, [])
            case {"record": entries}:
                return wording.record(self._entries(entries))
            case {"unless": operand} if read_operand(operand, self._values) is not None:
                return self._same(operand, position)
            case {"comment": comment}:
                return Text(f"<unproved {quoted(string(comment)[:200])}>")
        return _BY_VALUE

    def _same(self, operand: object, position: int) -> Text:
        """The text of an operand. If that only asks a question, then so does the term at the position."""
        if type(operand) is int and operand in self._by_value:
            self._by_value[position] = self._by_value[operand]
        return self._operand(operand)

    def _defined(self, name: str, meaning: str, notes: list[str]) -> Text:
        word = self._names.new(name)
        self._notes.append(_where(f"{word} = {meaning}", notes).replace("\n", "\n  "))
        return Text(word)

    def _question(self, kind: str, arguments: Json, position: int) -> Text:
        """A question about a plain model reads as in a claim file. For any other, its topic's words are a footnote."""
        topic, _, word = kind.partition(".")
        answer, statement, texts = self._values[position], self._verified[position], self._entries(arguments)
        values = {key: read_operand(operand, self._values) for key, operand in arguments.items()}
        if not texts:
            self._by_value[position] = statement
        is_plain = not any(isinstance(value, (list, dict, Data)) for value in (answer, *values.values()))
        if topic in ("model", "variables") and is_plain:
            if "rule" in arguments:
                word = word if values["rule"] == "natural" else f"regular_{word}"
                del texts["rule"]
            text = wording.question(word, texts)
            self._notes.append(f"{text.words} is {_shown(answer).words}")
            return text
        fact, _, context = statement.partition("\n")
        is_repeated = bool(context) and self._footnotes[-1:] == [context] and "..." not in context
        self._footnotes.append(context)
        mark = f"[note {len(self._footnotes)}]"
        self._notes.append(f"{mark} " + (f"{fact}, likewise" if is_repeated else statement.replace("\n", "\n  ")))
        return Text(wording.question(word, texts).words + mark)

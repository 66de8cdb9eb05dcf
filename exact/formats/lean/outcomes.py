"""The outcomes of a statement as Lean numbers them: the possible ones, in order."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import prod

from exact.core.certificates import Json
from exact.formats.lean.sequences import Sequences
from exact.formats.lean.syntax import Definitions, Expression, NotExported, built, comment, label, listing, number
from exact.numbers.rationals import rational, text

MAX_OUTCOMES = 1000

Outcome = tuple[Fraction | str, ...]


class LeanOutcomes:
    """All combinations of the values of some variables, and the definitions that are about them."""

    def __init__(self, written: Json) -> None:
        self.definitions = Definitions()
        self._runs = written.get("exchangeable", [])
        self._names = [variable["name"] for variable in written["variables"]]
        values = [[_value(each) for each in variable["values"]] for variable in written["variables"]]
        if prod(map(len, values)) > MAX_OUTCOMES:
            raise NotExported(f"there are more than {MAX_OUTCOMES:,} outcomes")
        self._all: list[Outcome] = list(product(*values))
        self._possible = [int(position) for position in written.get("possible", range(len(self._all)))]
        self._places = {self._all[position]: place for place, position in enumerate(self._possible)}
        self.size = len(self._possible)
        if self._names:
            shown = (f"{place}: {_spelled(outcome)}" for outcome, place in self._places.items())
            self.definitions.lines.append(comment(f"The outcomes are {'; '.join(shown)}"))

    def sequences(self) -> Sequences:
        """The outcomes as the sequences of one run of exchangeable variables."""
        if len(self._runs) != 1:
            raise NotExported("there are several groups of exchangeable variables")
        return Sequences(len({outcome[0] for outcome in self._all}), len(self._names), self.definitions)

    def named(self, name: str, value: Expression) -> Expression:
        """The same value under a name of its own, unless it rests on an answer."""
        if value.is_open:
            return value
        if not value.varies:
            return replace(value, text=self.definitions.define(name, value.type, value.text))
        word = self.definitions.define(name, f"Fin {self.size} → {value.type}", value.function)
        return replace(value, text=f"({word} ω)")

    def outcome(self, position: int) -> Expression:
        return self.named(_spelled(self._all[position]), self.event(self._all[position]))

    def event(self, outcome: Outcome) -> Expression:
        place = self._places.get(outcome)
        return Expression("0" if place is None else f"(indicator (ω = {place}))", varies=True, outcome=place)

    def variable(self, place: int) -> Expression:
        values = [outcome[place] for outcome in self._places]
        entries = [label(value) if isinstance(value, str) else number(value) for value in values]
        if len({entry.is_label for entry in entries}) > 1:
            raise NotExported("a variable takes both numbers and labels")
        return self.named(self._names[place] or "outcome", replace(self.table(entries), is_label=entries[0].is_label))

    def table(self, entries: Sequence[Expression]) -> Expression:
        """From a value for each outcome, or for each that is possible."""
        if len(entries) != self.size:
            entries = [entries[position] for position in self._possible]
        return replace(built(f"table {listing(entry.item for entry in entries)} ω", *entries), varies=True)


def _value(written: Json | str) -> Fraction | str:
    return str(written["label"]) if isinstance(written, dict) else Fraction(rational(written))


def _spelled(outcome: Outcome) -> str:
    return ", ".join(value if isinstance(value, str) else text(value) for value in outcome)

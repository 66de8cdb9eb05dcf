"""The outcomes of a statement, and the gambles and events on them.

A gamble stays an expression until its table is needed. A table lists only the variables that the gamble mentions,
or only the outcomes at which it differs from a constant. An entry is None where an operation has no value, which is
an error only at an outcome that is possible.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import cached_property, partial
from itertools import chain, pairwise
from math import prod
from typing import NamedTuple, TypeAlias, cast

from ...allowance import keep, room, spend
from ...printing import show
from ...reading import (
    MAX_OUTCOMES,
    RELATIONS,
    Json,
    Rejected,
    array,
    fields,
    integer,
    is_object,
    require,
    string,
    whole_numerators,
)
from .numbers import ASSOCIATIVE, Number, Undefined, all_exact, calculate, compare, exact, in_halves, read_number, whole

Entry: TypeAlias = Number | str | None  # a variable may take labels

_JSON_BITS = 2000  # Python may refuse to write a longer integer as JSON
_SHORT_TABLE = 32
_TRUTHS = frozenset([0, 1])


def read_entry(written: Json) -> Number | str:
    """A number, or ``{"label": text}``."""
    if not is_object(written):
        return read_number(written)
    fields(written, "label")
    require(isinstance(written["label"], str), "a label is text")
    return str(written["label"])


def written_entry(entry: Entry) -> object:
    return {"label": entry} if isinstance(entry, str) else show(exact(entry))


class Outcomes:
    """All combinations of the values of some variables, the last varying fastest, of which some are ``possible``."""

    def __init__(self, written: Json) -> None:
        fields(written, "variables", "possible exchangeable")
        self.names: list[str] = []
        self.values: list[list[Number | str]] = []
        for variable in array(written["variables"]):
            fields(variable, "name values")
            self.names.append(string(variable["name"]))
            self.values.append([read_entry(value) for value in array(variable["values"])])
        self._places = [{value: place for place, value in enumerate(values)} for values in self.values]
        self.sizes = [len(values) for values in self.values]
        require(all(self.sizes), "a variable has no value")
        require(self.sizes == list(map(len, self._places)), "a variable has a value twice")
        self.size = whole(calculate("*", self.sizes))
        self.possible: list[int] | None = None
        if "possible" in written:
            self.possible = [integer(place, below=self.size) for place in array(written["possible"])]
            require(bool(self.possible), "no outcome is possible")
            require(all(left < right for left, right in pairwise(self.possible)), "the outcomes are not in order")
        self.runs = [(string(run["name"]), self._length(run)) for run in array(written.get("exchangeable", []))]
        if self.runs:
            self._require_runs()

    @staticmethod
    def _length(run: Json) -> int:
        fields(run, "name length")
        return integer(run["length"], 1)

    def _require_runs(self) -> None:
        """The variables are those of the exchangeable runs, in order, and those of one run have the same values."""
        require(sum(length for _, length in self.runs) == len(self.names), "the runs are not the variables")
        require(self.possible is None, "exchangeable variables have no impossible outcomes")
        for place, (name, number) in enumerate(self.numbered):
            require(self.names[place] == f"{name}[{number}]", "a variable is not named after its run")
            require(number == 1 or self.values[place] == self.values[place - 1], "the values in a run differ")

    @cached_property
    def numbered(self) -> list[tuple[str, int]]:
        """For each exchangeable variable, the name of its run and its number there."""
        return [(name, number) for name, length in self.runs for number in range(1, length + 1)]

    def position(self, outcome: object) -> int:
        """Of a value of the one variable, a list with a value for each, or an event with one outcome."""
        if isinstance(outcome, Gamble):
            table = outcome.table
            if outcome.operation == "outcome" and isinstance(table, Sparse):
                return next(iter(table.entries))
            [place] = [place for place, value in enumerate(outcome.indicator) if value]
            return place if self.possible is None else self.possible[place]
        position = 0
        for places, value in zip(self._places, outcome if type(outcome) is list else [outcome], strict=True):
            position = position * len(places) + places[value if isinstance(value, str) else exact(value)]
        return position

    def outcome(self, position: int) -> list[Number | str]:
        """The value of each variable."""
        found = []
        spend(10 * len(self.values))
        for values in reversed(self.values):
            position, place = divmod(position, len(values))
            found.append(values[place])
        return found[::-1]

    @cached_property
    def space(self) -> object:
        """The possible outcomes, as a problem states them."""
        if self.possible is not None:
            labels = (", ".join(map(show, self.outcome(place))) for place in self.possible)
            return {"outcomes": [f"({label})" if len(self.values) > 1 else label for label in labels]}
        factors = [{"outcomes": list(map(show, values))} for values in self.values]
        return factors[0] if len(factors) == 1 else {"product": factors}


class Sparse(NamedTuple):
    """The value is ``default``, except at the positions in ``entries``."""

    default: Entry
    entries: dict[int, Entry]


class Dense(NamedTuple):
    """A value for each combination of the values of some ``variables``, which are in ascending order."""

    variables: tuple[int, ...]
    entries: list[Entry]


Table: TypeAlias = Sparse | Dense


def _variables(table: Table, outcomes: Outcomes) -> Sequence[int]:
    if isinstance(table, Dense):
        return table.variables
    return range(len(outcomes.sizes) if table.entries else 0)


def _spread(table: Table, variables: Sequence[int], outcomes: Outcomes) -> list[Entry]:
    """The entries for each combination of these variables, which include the table's own."""
    if isinstance(table, Dense) and len(table.variables) == len(variables):
        spend(len(table.entries) + 10 * len(variables))
        return table.entries
    size = prod(map(outcomes.sizes.__getitem__, variables))
    spend(size + 10 * len(variables))
    room(size)
    if isinstance(table, Sparse):
        entries = [table.default] * size
        for position, value in table.entries.items():
            entries[position] = value
        return entries
    entries, block = table.entries, 1  # block is the number of combinations of the later variables
    for variable in reversed(variables):
        count = outcomes.sizes[variable]
        if variable not in table.variables and count > 1:
            blocks = (entries[start : start + block] * count for start in range(0, len(entries), block))
            entries = list(chain.from_iterable(blocks))
        block *= count
    return entries


def at_one_outcome(operation: str, entries: Sequence[Entry]) -> Entry:
    if None in entries:
        return None
    if operation in ("=", "!="):
        left, right = entries
        return int((left == right) == (operation == "="))
    if operation in RELATIONS:
        return int(bool(compare(operation, *entries)))
    try:
        if operation not in ("and", "or", "not"):
            return exact(calculate(operation, entries))
    except Undefined:
        return None
    if not _TRUTHS.issuperset(entries):
        return None
    if operation == "not":
        [entry] = entries
        return int(not entry)
    return int(all(entries) if operation == "and" else any(entries))


def _pointwise(operation: str, outcomes: Outcomes, *tables: Table) -> Table:
    sparse = [table for table in tables if isinstance(table, Sparse)]
    if len(sparse) == len(tables):
        positions = set().union(*(table.entries for table in sparse))
        spend(20 * len(positions))
        room(12 * len(positions))
        columns = [[table.entries.get(position, table.default) for position in positions] for table in sparse]
        default = at_one_outcome(operation, [table.default for table in sparse])
        return Sparse(default, dict(zip(positions, _applied(operation, columns))))
    variables = tuple(sorted({variable for table in tables for variable in _variables(table, outcomes)}))
    return Dense(variables, _applied(operation, [_spread(table, variables, outcomes) for table in tables]))


def _applied(operation: str, columns: list[list[Entry]]) -> list[Entry]:
    """The operation on each row, worked out once for rows that are alike."""
    spend(6 * len(columns) * len(columns[0]))
    results = {row: at_one_outcome(operation, row) for row in set(zip(*columns))}
    return list(map(results.__getitem__, zip(*columns)))


def _sum(tables: list[Sparse]) -> Sparse:
    """Of tables whose default is 0, in the time that their entries take."""
    entries: dict[int, Entry] = {}
    for table in tables:
        spend(10 * len(table.entries))
        for position, value in table.entries.items():
            entries[position] = at_one_outcome("+", (entries.get(position, 0), value))
    return Sparse(0, entries)


def _joined(connective: str, events: list[Sparse]) -> Sparse:
    """The union or the intersection of tables that are 1 at their entries and 0 elsewhere."""
    first, *others = members = [event.entries for event in events]
    spend(10 * sum(map(len, members)))
    join = set.union if connective == "or" else set.intersection
    return Sparse(0, dict.fromkeys(join(set(first), *others), 1))


class Gamble:
    """An ``operation`` that acts outcome by outcome on other gambles, or else a table. An event has 0 and 1."""

    def __init__(
        self, outcomes: Outcomes, operation: str, operands: Sequence[Gamble] = (), table: Table | None = None
    ) -> None:
        if not outcomes.sizes:
            raise Rejected("a gamble needs outcomes")
        self.outcomes, self.operation, self.operands, self._table = outcomes, operation, operands, table

    @classmethod
    def of(cls, outcomes: Outcomes, value: object) -> Gamble:
        """A gamble itself, or the constant one with that number or label."""
        if isinstance(value, Gamble):
            return value
        return cls(outcomes, "constant", table=Sparse(value if isinstance(value, str) else exact(value), {}))

    @classmethod
    def variable(cls, outcomes: Outcomes, place: int) -> Gamble:
        return cls(outcomes, "variable", table=Dense((place,), list(outcomes.values[place])))

    @classmethod
    def outcome(cls, outcomes: Outcomes, position: int) -> Gamble:
        return cls(outcomes, "outcome", table=Sparse(0, {position: 1}))

    @classmethod
    def listing(cls, outcomes: Outcomes, values: Sequence[object]) -> Gamble:
        """From a value for each outcome, or for each that is possible."""
        numbers: list[Entry] = list(all_exact(values))
        if len(numbers) == outcomes.size:
            return cls(outcomes, "table", table=Dense(tuple(range(len(outcomes.sizes))), numbers))
        require(len(numbers) == len(outcomes.possible or ()), "a gamble does not have one value for each outcome")
        return cls(outcomes, "table", table=Sparse(None, dict(zip(outcomes.possible or (), numbers))))

    @property
    def table(self) -> Table:
        waiting = [self]
        while self._table is None:  # with no recursion, since an expression may be deep
            gamble = waiting[-1]
            if gamble._table is not None:
                waiting.pop()
            elif len(tables := [each._table for each in gamble.operands if each._table]) < len(gamble.operands):
                waiting += gamble.operands
            else:
                gamble._table = gamble._combined(tables)
                keep(len(gamble._table.entries) * (1 if isinstance(gamble._table, Dense) else 8))
        return self._table

    def _combined(self, tables: list[Table]) -> Table:
        sparse = [table for table in tables if type(table) is Sparse and table.default == 0]
        if len(sparse) == len(tables):
            if self.operation == "+":
                return _sum(sparse)
            if self.operation in ("and", "or") and {x for table in sparse for x in table.entries.values()} <= {1}:
                return _joined(self.operation, sparse)
        apply = partial(_pointwise, self.operation, self.outcomes)
        return in_halves(apply, tables) if self.operation in ASSOCIATIVE and len(tables) > 2 else apply(*tables)

    @property
    def short_table(self) -> Hashable:
        """Its table as a key, or None if that is long. Gambles with equal keys are equal."""
        table = self.table
        if len(table.entries) > _SHORT_TABLE:
            return None
        spend(5 * len(table.entries))
        if isinstance(table, Dense):
            return table.variables, tuple(table.entries)
        return table.default, frozenset([entry for entry in table.entries.items() if entry[1] != table.default])

    def entries(self) -> list[Entry]:
        """At each possible outcome."""
        outcomes = self.outcomes
        require(outcomes.size <= MAX_OUTCOMES, "the space is too large")
        entries = _spread(self.table, range(len(outcomes.sizes)), outcomes)
        return entries if outcomes.possible is None else [entries[position] for position in outcomes.possible]

    @cached_property
    def range(self) -> set[Number]:
        """The values that it takes at the possible outcomes, which must be numbers."""
        table = self.table
        spend(10 * len(table.entries))
        if self.outcomes.possible is not None:
            entries = set(self.entries())
        elif isinstance(table, Dense):
            entries = set(table.entries)
        else:
            entries = set(table.entries.values())
            if len(table.entries) < self.outcomes.size:
                entries.add(table.default)
        if None in entries:
            raise Rejected("a gamble has no value at some outcome")
        return set(all_exact(entries))

    @property
    def values(self) -> list[Number]:
        numbers: dict[Entry, Number] = {number: number for number in self.range}
        return [numbers[entry] for entry in self.entries()]

    @property
    def indicator(self) -> list[Number]:
        require(self.range <= {0, 1}, "a gamble stands where an event is needed")
        return self.values

    @cached_property
    def written(self) -> object:
        """As a problem states it."""
        texts: dict[Entry, str] = {number: show(number) for number in self.range}
        entries = self.entries()
        keep(len(entries))
        return list(map(texts.__getitem__, entries))

    @cached_property
    def compact(self) -> object:
        """As a plain model may state it: whole numbers over one denominator, and no zeros that the table leaves out."""
        numbers = list(self.range)
        numerators, denominator = whole_numerators(numbers)
        if max(map(abs, numerators)).bit_length() > _JSON_BITS:
            return self.written
        numerator = dict(zip(numbers, numerators)).__getitem__
        table, stated = self.table, {"denominator": show(denominator)}
        if isinstance(table, Dense) or table.default != 0 or self.outcomes.possible is not None:
            keep(len(self.outcomes.possible or ()) or self.outcomes.size)
            return stated | {"numerators": list(map(numerator, cast("list[Number]", self.entries())))}
        positions = sorted(position for position, entry in table.entries.items() if entry != 0)
        return stated | {"at": positions, "numerators": [numerator(exact(table.entries[x])) for x in positions]}

    @cached_property
    def expression(self) -> object:
        """As a model of many variables states it: tables, and operations on earlier terms."""
        terms: list[object] = []
        places: dict[Gamble, int] = {}
        waiting = [self]
        while waiting:
            gamble = waiting[-1]
            spend(20 + len(gamble.operands))
            if gamble not in places and (missing := [each for each in gamble.operands if each not in places]):
                waiting += reversed(missing)
            elif waiting.pop() not in places:
                keep(20 + len(gamble.operands))
                places[gamble] = len(terms)
                terms.append([gamble.operation, *map(places.get, gamble.operands)] if gamble.operands else gamble._leaf)
        return {"terms": terms}

    @cached_property
    def _leaf(self) -> object:
        variables = _variables(self.table, self.outcomes)
        entries = _spread(self.table, variables, self.outcomes)
        keep(len(entries))
        return {"variables": list(variables), "values": list(map(written_entry, entries))}

    @cached_property
    def on_variables(self) -> object:
        """As an exchangeable model states it: its values on the variables that it names."""
        variables = _variables(self.table, self.outcomes)
        numbered = (self.outcomes.numbered[variable] for variable in variables)
        parts = [{"name": name, "spans": [[number, number]]} for name, number in numbered]
        texts: dict[Entry, str] = {number: show(number) for number in self.range}
        return {"on": parts, "values": [texts[entry] for entry in _spread(self.table, variables, self.outcomes)]}

"""Gambles that are stated as expressions in some variables, and how they are written as sums."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from math import prod

from ...allowance import keep, spend
from ...printing import listed
from ...reading import RELATIONS, Json, array, as_json, fields, integer, is_array, require, string
from ..claims import wording
from ..claims.gambles import Dense, Entry, Gamble, Outcomes, Sparse, Table, at_one_outcome, read_entry
from ..claims.numbers import ASSOCIATIVE, Number, calculate, exact, read_number

# The number of operands of each operator, or 0 for one or more
_OPERATORS = {
    **dict.fromkeys([*ASSOCIATIVE, "map"], 0),
    **dict.fromkeys(["neg", "abs", "floor", "ceil", "factorial", "not"], 1),
    **dict.fromkeys(["-", "/", "^", "binomial", *RELATIONS], 2),
}
_FEW = 4  # products that may come to span bags, when a product is multiplied out


class Gate(Gamble):
    """A gamble with the variables that it mentions. A ``map`` has one gamble, some values, and what replaces each."""

    def __init__(self, outcomes: Outcomes, operation: str, parts: Sequence[Gate], table: Table | None = None) -> None:
        super().__init__(outcomes, operation, parts, table)
        self.parts = parts
        spend(30 + sum(len(part.scope) for part in parts))
        own = table.variables if isinstance(table, Dense) else ()
        self.scope: frozenset[int] = frozenset(own).union(*(part.scope for part in parts))
        keep(60 + 4 * len(self.scope))

    @property
    def constant(self) -> Entry:
        """Its value, if it mentions no variable."""
        assert isinstance(self.table, Sparse)
        return self.table.default

    @cached_property
    def images(self) -> dict[Entry, Entry]:
        listed_values: list[Entry] = [exact(part.constant) for part in self.parts[1:] if not part.scope]
        half = len(self.parts) // 2
        images = dict(zip(listed_values[:half], listed_values[half:], strict=True))
        require(2 * len(images) + 1 == len(self.parts), "a map needs one number for each of some different values")
        return images

    def _combined(self, tables: list[Table]) -> Table:
        if self.operation != "map":
            return super()._combined(tables)
        if isinstance(table := tables[0], Sparse):
            return Sparse(self.images.get(table.default), {})
        spend(5 * len(table.entries))
        return Dense(table.variables, list(map(self.images.get, table.entries)))

    def at(self, entries: Sequence[Entry]) -> Entry:
        """Its value, given those of its parts. For a map, the first is enough."""
        return self.images.get(entries[0]) if self.operation == "map" else at_one_outcome(self.operation, entries)


class Circuit:
    """The gates over some variables. Equal ones are one object, so that each table is worked out once."""

    def __init__(self, variables: Json) -> None:
        self.outcomes = Outcomes(as_json({"variables": variables}))
        self.names = wording.Names(self.outcomes)
        self._gates: dict[Hashable, Gate] = {}
        self._read: dict[int, tuple[Json, Gate]] = {}  # holds the text too, so that its id stays its own
        self.one = self.number(1)

    def gate(self, operation: str, *parts: Gate) -> Gate:
        if (operation, parts) not in self._gates:
            self._gates[operation, parts] = Gate(self.outcomes, operation, parts)
        return self._gates[operation, parts]

    def _leaf(self, variables: tuple[int, ...], entries: tuple[Entry, ...]) -> Gate:
        if (variables, entries) not in self._gates:
            table = Dense(variables, list(entries)) if variables else Sparse(entries[0], {})
            self._gates[variables, entries] = Gate(self.outcomes, "table", (), table)
        return self._gates[variables, entries]

    def number(self, value: Number) -> Gate:
        return self._leaf((), (value,))

    def read(self, written: Json) -> Gate:
        """The last of some terms. Each is a table, or an operator with earlier terms and numbers."""
        if id(written) not in self._read:
            fields(written, "terms")
            gates: list[Gate] = []
            for term in array(written["terms"]):
                gates.append(self._applied(term, gates) if is_array(term) else self._table(term))
            self._read[id(written)] = written, gates[-1]
        return self._read[id(written)][1]

    def _applied(self, term: Json, earlier: Sequence[Gate]) -> Gate:
        operator, *operands = array(term)
        require(operator in _OPERATORS and bool(operands), "a term has no known operator, or no operand")
        require(_OPERATORS[string(operator)] in (0, len(operands)), "an operator has the wrong number of operands")
        parts = (
            earlier[integer(x, below=len(earlier))] if isinstance(x, int) else self.number(read_number(x))
            for x in operands
        )
        return self.gate(string(operator), *parts)

    def _table(self, term: Json) -> Gate:
        fields(term, "variables values")
        sizes = self.outcomes.sizes
        variables = tuple(integer(variable, below=len(sizes)) for variable in array(term["variables"]))
        require(all(left < right for left, right in pairwise(variables)), "the variables of a table do not ascend")
        values = array(term["values"], prod(sizes[variable] for variable in variables))
        return self._leaf(variables, tuple(map(read_entry, values)))

    def summands(self, gate: Gate, fits: Callable[[Gate], bool]) -> dict[Gate, Number]:
        """The factors of some gates that add up to this one. ``fits`` only steers which products are multiplied out."""
        found: dict[Gate, Number] = {}
        waiting: list[tuple[Number, Gate]] = [(1, gate)]
        while waiting:
            factor, gate = waiting.pop()
            spend(30)
            if terms := self._opened(gate, fits):
                waiting += [(own if factor == 1 else exact(calculate("*", (factor, own))), x) for own, x in terms[::-1]]
            else:
                found[gate] = found.get(gate, 0) + factor
        return found

    def _opened(self, gate: Gate, fits: Callable[[Gate], bool]) -> list[tuple[Number, Gate]] | None:
        """The gate as a sum of factor * gate, if it is one."""
        if not gate.scope:
            return None if gate is self.one else [(exact(gate.constant), self.one)]
        match gate.operation, gate.parts:
            case "+", parts:
                return [(1, part) for part in parts]
            case "-", (left, right):
                return [(1, left), (-1, right)]
            case "neg", (part,):
                return [(-1, part)]
            case "/", (part, divisor) if not divisor.scope:
                return [(Fraction(1) / exact(divisor.constant), part)]
            case "*", parts:
                factor = exact(calculate("*", [part.constant for part in parts if not part.scope]))
                varying = [part for part in parts if part.scope]
                if len(varying) < len(parts) or len(parts) == 1:
                    return [(factor, self.product(varying))]
                return None if fits(gate) else self._multiplied_out(varying, fits)
        return None

    def product(self, factors: Sequence[Gate]) -> Gate:
        others = [factor for factor in factors if factor is not self.one] or [self.one]
        return others[0] if len(others) == 1 else self.gate("*", *others)

    def _multiplied_out(self, factors: list[Gate], fits: Callable[[Gate], bool]) -> list[tuple[Number, Gate]] | None:
        *others, widest = sorted(factors, key=lambda factor: len(factor.scope))
        rest = self.product(others)
        if not fits(rest) or list(terms := self.summands(widest, fits)) == [widest]:
            return None
        products = {term: self.product([rest, term]) for term in terms}
        if sum(fits(term) and not fits(product) for term, product in products.items()) > _FEW:
            return None
        return [(terms[term], product) for term, product in products.items()]

    def show(self, written: Json) -> str:
        """A gamble that has been read."""
        texts: list[wording.Text] = []
        for term in written["terms"]:
            spend(200)
            if is_array(term):
                operands = [texts[x] if isinstance(x, int) else wording.number(read_number(x)) for x in term[1:]]
                texts.append(wording.applied(string(term[0]), operands))
            else:
                texts.append(
                    self._shown_table(list(map(integer, term["variables"])), list(map(read_entry, term["values"])))
                )
        return texts[-1].words

    def _shown_table(self, variables: list[int], entries: list[Number | str]) -> wording.Text:
        names = [wording.Text(self.names.variables[variable]) for variable in variables]
        if not variables:
            return wording.entry(entries[0])
        values = self.outcomes.values[variables[0]]
        if len(variables) == 1 and entries == values:
            return names[0]
        if len(variables) == 1 and entries.count(1) == 1 and entries.count(0) == len(entries) - 1:
            return wording.applied("=", [names[0], wording.entry(values[entries.index(1)])])
        shown = listed((wording.entry(entry).words for entry in entries), len(entries))
        return wording.Text(f"[{shown}]({listed((name.words for name in names), len(names))})")

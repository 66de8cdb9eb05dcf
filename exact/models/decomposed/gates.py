"""Gambles over variables as a circuit, which is split into terms that each mention few variables."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache, reduce
from math import prod
from operator import add, mul
from typing import TypeAlias

import numpy as np

from exact.core.certificates import Json
from exact.core.terms import Term
from exact.core.variables import Variable, VariableGamble
from exact.core.variables.evaluation import images_of, local_of, number_of, operator_of
from exact.core.variables.layouts import Part
from exact.core.variables.leaves import LocalTable
from exact.errors import InputError
from exact.numbers.rationals import text
from exact.numbers.relations import TERM_RELATIONS
from exact.numbers.vectors import Rational
from exact.solver.system import Array

JOINS = {"+": add, "*": mul, "and": mul}
_SHORT = 2**15  # cells

Summands: TypeAlias = dict["Gate", Fraction]  # each term with its factor


@dataclass(frozen=True, eq=False)
class Gate:
    """A ``table``, one of the ``JOINS``, ``not``, a relation, or a ``map``. Equal gates are one object.

    The ``values`` of a table follow its variables in ascending order, the last varying fastest. Those of a map are
    its arguments and then its results, and that of a relation is its bound.
    """

    operator: str
    parts: tuple[Gate, ...]
    values: tuple[Rational, ...]
    scope: frozenset[int]  # the positions of the variables that it mentions

    @cached_property
    def _images(self) -> dict[Rational, Rational]:
        half = len(self.values) // 2
        return dict(zip(self.values[:half], self.values[half:]))

    def applied(self, operands: Sequence[Array]) -> Array:
        """Its values, given those of its parts."""
        if self.operator in JOINS:
            joined: Array = reduce(JOINS[self.operator], operands)
            return joined
        [operand] = operands
        if self.operator == "not":
            return 1 - operand
        if self.operator == "map":
            return np.array([self._images[value] for value in operand], object)
        holds: Array = np.asarray(TERM_RELATIONS[self.operator](operand, self.values[0]))
        return holds.astype(int).astype(object)


@lru_cache(maxsize=512)
def _positions(sizes: tuple[int, ...], axes: tuple[int, ...]) -> Array:
    count = prod(sizes[axis] for axis in axes)
    cells = np.arange(prod(sizes))
    found = np.zeros(len(cells), int)
    for axis in axes:
        found = found * sizes[axis] + cells // prod(sizes[axis + 1 :]) % sizes[axis]
    return found if len(cells) <= 1024 else found.astype(np.min_scalar_type(count))  # numpy is quickest with words


def _plain(value: Rational) -> Rational:
    return value.numerator if value.denominator == 1 else value


class Circuit:
    """The gates of all the gambles that one model has met."""

    def __init__(self, variables: Sequence[Variable]) -> None:
        self.variables = variables
        self.sizes = [variable.space.size for variable in variables]
        self._places = {variable: place for place, variable in enumerate(variables)}
        self._gates: dict[object, Gate] = {}
        self._tables: dict[Gate, Array] = {}
        self.one = self._constant(1)

    def _gate(
        self, operator: str, parts: Sequence[Gate] = (), values: Iterable[Rational] = (), scope: Iterable[int] = ()
    ) -> Gate:
        key = (operator, tuple(parts), tuple(map(_plain, values)), frozenset(scope))
        if (gate := self._gates.get(key)) is None:
            gate = self._gates[key] = Gate(*key[:3], key[3].union(*(part.scope for part in parts)))
        return gate

    def _constant(self, value: Rational) -> Gate:
        return self._gate("table", values=[value])

    def product(self, factors: Iterable[Gate]) -> Gate:
        others = [factor for factor in factors if factor is not self.one] or [self.one]
        return others[0] if len(others) == 1 else self._gate("*", others)

    def place(self, variable: Variable) -> int:
        """The position of one of the model's variables."""
        if variable not in self._places:
            is_named = any(str(variable) == str(own) for own in self.variables)
            raise InputError(
                f"{variable} has other values in this model" if is_named else f"the model has no {variable}"
            )
        return self._places[variable]

    # From gambles

    def read(self, gamble: VariableGamble) -> Gate:
        return self._read(gamble.term, {})

    def _read(self, term: Term, known: dict[int, Gate]) -> Gate:
        if id(term) in known:
            return known[id(term)]
        operator = operator_of(term) or ""
        if leaf := local_of(term):
            gate = self._leaf(leaf.table())
        elif (constant := number_of(term)) is not None:
            gate = self._constant(constant)
        elif operator in JOINS or operator == "not":
            gate = self._gate(operator, [self._read(part, known) for part in term.parts])
        elif operator == "map":
            images = images_of(term)
            gate = self._gate(operator, [self._read(term.parts[0], known)], [*images, *images.values()])
        else:
            gate = self._gate(operator, [self._read(term.parts[0], known)], self._read(term.parts[1], known).values)
        known[id(term)] = gate
        return gate

    def _leaf(self, table: LocalTable) -> Gate:
        vector = table.vector
        values: Sequence[Rational] = vector.numerators if vector.denominator == 1 else list(vector)
        if any(part.size > 1 for part in table.scope):
            return self._of_counts(table, values)
        listed = [self.place(next(part.variables())) for part in table.scope]
        in_order = map(values.__getitem__, self.positions(listed, sorted(listed)).tolist())
        return self._gate("table", values=in_order, scope=listed)

    def _of_counts(self, table: LocalTable, values: Sequence[Rational]) -> Gate:
        """A sum, if the table is linear in its counts. Otherwise a map of one sum that has the counts as its digits."""
        parts, layout = table.scope, table.layout
        if len(parts) == 1:
            [part] = parts
            pure = ([part.size if x == y else 0 for y in range(part.base.size)] for x in range(part.base.size))
            shares = [Fraction(values[layout.index((tuple(counts),))]) / part.size for counts in pure]
            if all(sum(map(mul, counts, shares)) == value for (counts,), value in zip(layout, values)):
                return self._gate("+", list(self._for_each(part, shares)))
        radix, terms, codes = 1, [], [0]
        for part, factor in zip(parts, layout.factors):
            digits = [0, *(radix * (part.size + 1) ** power for power in range(part.base.size - 1))]
            radix *= (part.size + 1) ** (part.base.size - 1)
            terms += self._for_each(part, digits)
            own = digits if part.size == 1 else [sum(map(mul, counts, digits)) for counts in factor]
            codes = [code + more for code in codes for more in own]
        return self._gate("map", [self._gate("+", terms)], [*codes, *values])

    def _for_each(self, part: Part, values: Sequence[Rational]) -> list[Gate]:
        return [self._gate("table", values=values, scope=[self.place(variable)]) for variable in part.variables()]

    # Tables

    def cells(self, variables: Iterable[int]) -> int:
        """The number of joint values."""
        return prod(map(self.sizes.__getitem__, variables))

    def positions(self, some: Sequence[int], variables: Sequence[int]) -> Array:
        """For each joint value of the variables, the position of the joint value of ``some`` of them."""
        return _positions(tuple(map(self.sizes.__getitem__, variables)), tuple(map(variables.index, some)))

    def table(self, gate: Gate) -> Array:
        """Its exact values, in the order of a table's."""
        if gate.operator == "table":
            return np.array(gate.values, object)
        if gate not in self._tables:
            variables = sorted(gate.scope)
            parts = [self.table(part)[self.positions(sorted(part.scope), variables)] for part in gate.parts]
            self._tables[gate] = gate.applied(parts)
        return self._tables[gate]

    # Splitting. A gate is short if it mentions at most ``limit`` variables, or was given as a table.

    def is_short(self, gate: Gate, limit: int) -> bool:
        return gate.operator == "table" or (len(gate.scope) <= limit and self.cells(gate.scope) <= _SHORT)

    def summands(self, gate: Gate, limit: int) -> Summands:
        """Terms that are no sums. A short factor is multiplied into a long sum."""
        found: Summands = {}
        for factor, term in self._summands(gate, Fraction(1), limit):
            found[term] = found.get(term, 0) + factor
        return found

    def _summands(self, gate: Gate, factor: Fraction, limit: int) -> Iterator[tuple[Fraction, Gate]]:
        if not gate.scope:
            yield factor * self.table(gate)[0], self.one
        elif gate.operator == "+":
            for part in gate.parts:
                yield from self._summands(part, factor, limit)
        elif gate.operator == "*":
            yield from self._multiplied_out(gate, factor, limit)
        else:
            yield factor, gate

    def _multiplied_out(self, gate: Gate, factor: Fraction, limit: int) -> Iterator[tuple[Fraction, Gate]]:
        factor *= prod(self.table(part)[0] for part in gate.parts if not part.scope)
        *others, widest = sorted((part for part in gate.parts if part.scope), key=lambda part: len(part.scope))
        rest = self.product(others)
        if not others:
            yield from self._summands(widest, factor, limit)
        elif self.is_short(rest, limit) and not self.is_short(gate, limit):
            for own, term in self._summands(widest, factor, limit):
                yield own, self.product([rest, term])
        else:
            yield factor, self.product([rest, widest])

    def cliques(self, gate: Gate, limit: int) -> Iterator[frozenset[int]]:
        """Sets of variables that some bag must hold. What they leave out is carried by running values."""
        is_short_product = (
            gate.operator == "*" and len(gate.parts) == 2 and all(self.is_short(x, limit) for x in gate.parts)
        )
        if is_short_product or self.is_short(gate, limit):
            yield gate.scope
        else:
            for part in gate.parts:
                yield from self.cliques(part, limit)

    @staticmethod
    def to_json(gate: Gate) -> Json:
        """A gamble as certificates state it: a list of terms, each over earlier ones."""
        terms: list[object] = []
        places: dict[Gate, int] = {}

        def place(each: Gate) -> int:
            if each not in places:
                values = list(map(text, each.values))
                if each.operator == "table":
                    terms.append({"variables": sorted(each.scope), "values": values})
                else:
                    terms.append([each.operator, *map(place, each.parts), *values])
                places[each] = len(terms) - 1
            return places[each]

        place(gate)
        return {"terms": terms}

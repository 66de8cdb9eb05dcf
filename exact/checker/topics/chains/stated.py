"""A Markov chain as stated: a credal set for the first state, and one for the state after each state."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from operator import mul
from typing import TypeAlias, cast

from ...allowance import bits_of, spend
from ...printing import listed, show
from ...reading import (
    Json,
    Number,
    Space,
    array,
    as_json,
    fields,
    integer,
    over_common_denominator,
    require,
    sparse,
    support,
)
from ..credal.sets import listed_vertices
from ..credal.stated import read_set, require_same_outcomes

Masses: TypeAlias = Mapping[int, Number]  # by state


Keys: TypeAlias = Sequence[Number] | Sequence[tuple[Number, ...]]


def mean(masses: Masses, values: Sequence[Number]) -> Number:
    total: Number = sum(map(mul, masses.values(), map(values.__getitem__, masses)))
    return total


def _sum(masses: Masses) -> Number:
    whole, scale = over_common_denominator(list(masses.values()))
    return sum(whole) if scale == 1 else Fraction(sum(whole), scale)


def _masses(written: Json, size: int) -> Masses:
    """Those that are not zero."""
    masses = sparse(written, size)
    require(all(mass >= 0 for mass in masses.values()), "a mass is negative")
    return {state: mass for state, mass in masses.items() if mass != 0}


class Row:
    """The hull of some ``points``, or else all masses from ``lower`` to ``upper``, which sum to ``total``.

    With no ``upper``, nothing is bounded from above. Otherwise a state that it leaves out has no mass.
    """

    def __init__(self, points: Sequence[Masses], lower: Masses, upper: Masses | None, total: int = 1) -> None:
        self.points, self.lower, self.upper, self.total = points, lower, upper, total
        self.spare, self.is_open = total - _sum(lower), not points and upper is None
        self._last_order: list[int] = []
        self._last_member = lower

    def parts(self) -> list[Masses]:
        return [*self.points, self.lower, self.upper or {}]

    def is_empty(self) -> bool:
        if self.points or self.upper is None:
            return bool(self.spare < 0)
        is_reversed = any(mass > self.upper.get(state, 0) for state, mass in self.lower.items())
        return bool(is_reversed or self.spare < 0 or _sum(self.upper) < self.total)

    def renumbered(self, numbers: Iterator[Number], total: int) -> "Row":
        """The row with the next numbers in place of those of its ``parts``."""
        *points, lower, upper = (dict(zip(part, numbers)) for part in self.parts())
        return Row(points, lower, None if self.upper is None else upper, total)

    def lowest(self, columns: Sequence[Sequence[Number]], keys: Keys, least: int) -> Masses:
        """A member with the least mean of the first column, and among those of the next.

        The ``keys`` order the states in the same way, and ``least`` is the first of them in that order.
        """
        if self.points:
            return min(self.points, key=lambda point: [mean(point, column) for column in columns])
        order = [least] if self.upper is None else sorted(self.upper, key=keys.__getitem__)
        if order != self._last_order:  # it seldom changes from one step to the next
            self._last_order, self._last_member = order, self._filled(order)
        return self._last_member

    def _filled(self, order: list[int]) -> Masses:
        """The member that gives each state in turn as much of the spare mass as it may have."""
        masses, left = dict(self.lower), self.spare
        for state in order:
            floor = masses.get(state, 0)
            added = left if self.upper is None else min(left, self.upper[state] - floor)
            masses[state], left = floor + added, left - added
        return masses

    def least_mean(self, values: Sequence[Number]) -> Number:
        least = values.index(min(values)) if self.is_open else 0
        spend(10 * self.size + self.is_open * len(values) // 4)
        return mean(self.lowest([values], values, least), values)

    def has(self, masses: Masses) -> bool:
        """Whether these positive masses are one of the points, or lie within the bounds."""
        if self.points:
            return masses in self.points
        is_low = any(masses.get(state, 0) < mass for state, mass in self.lower.items())
        is_high = self.upper is not None and any(mass > self.upper.get(state, 0) for state, mass in masses.items())
        return sum(masses.values()) == self.total and not is_low and not is_high

    def within(self, allowed: set[int]) -> "Row | None":
        """The members that give no mass to other states, if there are any."""
        spend(self.size + self.is_open * len(allowed))
        if self.points:
            kept = [point for point in self.points if point.keys() <= allowed]
            return Row(kept, {}, None) if kept else None
        upper = dict.fromkeys(allowed, 1) if self.upper is None else self.upper
        row = Row([], self.lower, {state: mass for state, mass in upper.items() if state in allowed})
        return None if row.is_empty() else row

    def successors(self, size: int) -> set[int]:
        """The states to which some member gives mass."""
        spend(self.size + self.is_open * size)
        if self.points or self.spare == 0:
            return set(self.lower).union(*self.points)
        return set(range(size) if self.upper is None else self.upper)

    @cached_property
    def size(self) -> int:
        return sum(map(len, self.parts()))


class Chain:
    """After the state ``x`` comes ``rows[after[x]]``. The chain ends after ``length`` steps, unless that is None."""

    def __init__(self, written: Json, proof: Json) -> None:
        fields(written, "space first rows after", "length observed")
        self.space = Space(written["space"])
        self.observed = [written["observed"]] if "observed" in written else []
        self.length = integer(written["length"], 1) if "length" in written else None
        sets = iter(array(proof.get("sets", [])))
        self.first, *self.rows = [self._row(row, sets) for row in (written["first"], *array(written["rows"]))]
        self.after = [integer(place, below=len(self.rows)) for place in array(written["after"], self.space.size)]
        self.size = sum(row.size for row in self.rows) + self.space.size
        parts = [part for row in (self.first, *self.rows) for part in row.parts()]
        masses = [mass for part in parts for mass in part.values()]
        whole, self.total = over_common_denominator(masses)
        numbers = iter(whole)
        first, *rows = [row.renumbered(numbers, self.total) for row in (self.first, *self.rows)]
        self._whole = [first], rows

    def _row(self, written: Json, sets: Iterator[Json]) -> Row:
        size = self.space.size
        if written.keys() == {"set"}:  # with parameters, its points may differ from cell to cell
            proof = next(sets, as_json({}))
            members = read_set(written["set"], proof["set"])
            require_same_outcomes(members.space, self.space)
            spanning = members.generators(proof)
            require(bool(spanning), "the set of a row is empty")
            return Row([{x: point.at(x) for x in support(point.entries)} for point in spanning], {}, None)
        if "points" not in written:
            fields(written, "lower", "upper")
            upper = _masses(written["upper"], size) if "upper" in written else None
            row = Row([], _masses(written["lower"], size), upper)
            require(not row.is_empty(), "no measure lies within the bounds of a row")
            return row
        fields(written, "points", "set")
        points = [_masses(point, size) for point in array(written["points"])]
        require(bool(points) and all(_sum(point) == 1 for point in points), "a row's point is no measure")
        if "set" in written:
            part = next(sets, as_json({}))
            listed_points = listed_vertices(written["set"], part["answer"], part["proof"], self.space)
            vertices = [{x: mass for x, mass in enumerate(each) if mass != 0} for each in listed_points]
            require(vertices == points, "the points of a row are not the vertices of its set")
        return Row(points, {}, None)

    def row_after(self, state: int) -> Row:
        return self.rows[self.after[state]]

    def means(self, columns: Sequence[Sequence[int]], is_first: bool = False) -> list[list[int]]:
        """For each column and each row, its mean under the row's ``lowest`` member, times ``total``."""
        rows = self._whole[not is_first]
        if all(type(column[0]) is int and column.count(column[0]) == len(column) for column in columns):
            spend(self.space.size * len(columns))
            return [[column[0] * self.total] * len(rows) for column in columns]
        keys: Keys = columns[0] if len(columns) == 1 else list(zip(*columns))
        least = min(range(len(keys)), key=keys.__getitem__) if any(row.is_open for row in rows) else 0
        spend(6 * self.size * len(columns) + 20 * len(rows), max(map(bits_of, columns[0][:: 1 + len(keys) // 8])) // 4)
        chosen = [row.lowest(columns, keys, least) for row in rows]
        means = [[mean(masses, column) for masses in chosen] for column in columns]
        return cast(list[list[int]], means)  # these rows are whole

    def step(self, values: Sequence[int]) -> Sequence[int]:
        """The lower expectation after each state, times ``total``."""
        [by_row] = self.means([values])
        return [by_row[place] for place in self.after]

    def at_start(self, values: Sequence[int]) -> int:
        """The lower expectation on the first state, times ``total``."""
        return self.means([values], is_first=True)[0][0]

    def _show_masses(self, masses: Masses) -> str:
        return f"({listed((f'{self.space.label(x)}: {show(mass)}' for x, mass in masses.items()), len(masses), 6)})"

    def _show(self, row: Row) -> str:
        if row.points:
            return listed(map(self._show_masses, row.points), len(row.points), 4, " or ")
        most = "" if row.upper is None else f" and at most {self._show_masses(row.upper)}"
        return f"at least {self._show_masses(row.lower)}{most}"

    def __str__(self) -> str:
        rows = (f"after {self.space.label(x)} {self._show(self.row_after(x))}" for x in range(self.space.size))
        steps = "endless Markov chain" if self.length is None else f"Markov chain of {show(self.length)} steps"
        return f"the {steps} with at first {self._show(self.first)}; {listed(rows, self.space.size, 4, '; ')}"

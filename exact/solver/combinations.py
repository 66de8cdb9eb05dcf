"""Nonnegative combinations of very many sparse columns, of which few are needed.

HiGHS picks the columns in floats, and the exact solver finds their weights. So a combination that is returned is
exact, but one may be missed.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from math import lcm
from typing import TypeAlias

import numpy as np
from highspy import Highs, HighsModelStatus, MatrixFormat, ObjSense

from exact.limits import Budget
from exact.solver.problem import Infeasible, Row
from exact.solver.program import LinearProgram

Column: TypeAlias = Mapping[int, int | Fraction]

MAX_ITERATIONS = 6000
_PIVOTS_PER_PASS = 200  # take about as long as setting the system up
_NEGLIGIBLE = 1e-11


class RowNumbers:
    """Gives consecutive numbers to the keys of rows, which may be huge."""

    def __init__(self) -> None:
        self.numbers: dict[int, int] = {0: 0}


class Columns:
    """Some columns, in a form that can be placed many times."""

    def __init__(self, rows: RowNumbers, columns: Sequence[Column]) -> None:
        numbers = rows.numbers
        self.exact = columns
        self.rows = np.array([numbers.setdefault(key, len(numbers)) for column in columns for key in column], np.int64)
        self.values = np.array([entry for column in columns for entry in column.values()], float)
        self.places = np.repeat(np.arange(len(columns)), list(map(len, columns)))


class SparseSystem:
    """Equations in nonnegative unknowns, in named blocks of rows. Each sum is 0, but row 0 of ``goal`` is 1."""

    def __init__(self, goal: Hashable) -> None:
        self._blocks: dict[Hashable, int] = {goal: 0}
        self._placed: list[tuple[int, int, Columns, int]] = []
        self._costs: list[float] = []
        self.work = 0  # a count that is about proportional to the time that the search took

    @property
    def width(self) -> int:
        return len(self._costs)

    def unknowns(self, costs: Sequence[float]) -> int:
        """The position of the first of some new unknowns. A solution of low cost is preferred."""
        self._costs += costs
        return self.width - len(costs)

    def place(self, block: Hashable, start: int, columns: Columns, sign: int = 1) -> None:
        """Add the columns to a block, as the factors of the unknowns from ``start`` on."""
        self._placed.append((self._blocks.setdefault(block, len(self._blocks)), start, columns, sign))

    def solve(self, budget: Budget) -> dict[int, Fraction] | None:
        """The nonzero unknowns of a solution, if one is found with half of the budget."""
        used = self._support(budget)
        if not used:
            return None
        entries: list[dict[tuple[int, int], Fraction]] = [defaultdict(Fraction) for _ in used]
        for block, start, columns, sign in self._placed:
            for place in range(*np.searchsorted(used, [start, start + len(columns.exact)])):
                for key, entry in columns.exact[used[place] - start].items():
                    entries[place][block, key] += sign * entry
        scales = [lcm(*(entry.denominator for entry in column.values())) for column in entries]
        lines: dict[tuple[int, int], list[int]] = defaultdict(lambda: [0] * len(used), {(0, 0): [0] * len(used)})
        for place, column in enumerate(entries):
            for row, entry in column.items():
                lines[row][place] = int(entry * scales[place])
        rows = {(tuple(line), int(row == (0, 0))): None for row, line in lines.items()}
        found = LinearProgram(len(used), [Row(line, total, True) for line, total in rows]).feasible_point()
        return None if isinstance(found, Infeasible) else {used[k]: x * scales[k] for k, x in found.items()}

    def _support(self, budget: Budget) -> list[int]:
        placed = self._placed
        budget.spend(entries := 1 + sum(len(columns.rows) for _, _, columns, _ in placed))
        pivots = min(MAX_ITERATIONS, int(budget.left / 2 / entries * _PIVOTS_PER_PASS))
        keys = np.concatenate([[0], *((block << 32) + columns.rows for block, _, columns, _ in placed)])
        places = np.concatenate([start + columns.places for _, start, columns, _ in placed])
        values = np.concatenate([sign * columns.values for _, _, columns, sign in placed])
        distinct, rows = np.unique(keys, return_inverse=True)
        order = np.argsort(places, kind="stable")
        starts = np.searchsorted(places[order], np.arange(self.width))
        totals = (np.arange(len(distinct)) == 0).astype(float)
        highs = Highs()  # type: ignore[no-untyped-call]
        for name, value in (("output_flag", False), ("presolve", "off"), ("simplex_iteration_limit", pivots)):
            highs.setOptionValue(name, value)
        highs.passModel(
            *(self.width, len(distinct), len(values), int(MatrixFormat.kColwise), int(ObjSense.kMinimize), 0.0),
            *(np.array(self._costs, float), np.zeros(self.width), np.full(self.width, np.inf), totals, totals),
            *(starts.astype(np.int32), rows[1:][order].astype(np.int32), values[order], np.zeros(self.width, np.int32)),
        )
        highs.run()
        self.work = len(values) * (1 + max(0, highs.getInfo().simplex_iteration_count) // _PIVOTS_PER_PASS)
        budget.spend(self.work - len(values))
        if highs.getModelStatus() != HighsModelStatus.kOptimal:
            return []
        used: list[int] = (np.array(highs.getSolution().col_value) > _NEGLIGIBLE).nonzero()[0].tolist()
        return used

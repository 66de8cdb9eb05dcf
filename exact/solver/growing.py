"""A sparse program of equations that gains rows and columns between its solves, as column generation needs.

HiGHS keeps its basis from one guess to the next. The exact solution of that basis is tested against every row and
column. Where it fails, its faults are magnified for HiGHS to mend, and as a last resort exact pivots mend them.
"""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
from flint import fmpq
from highspy import HighsModelStatus

from exact.numbers.vectors import Rational
from exact.solver.highs import empty_model
from exact.solver.sparse import SparseRow, as_fractions, solve_square
from exact.solver.system import HUGE, Array, approximate

_LARGEST = 1e7  # of the magnified values and prices
_PRIMAL_SIMPLEX, _DUAL_SIMPLEX = 4, 1


class Guess(NamedTuple):
    """An optimum as floats see it."""

    cost: float
    values: Array
    multipliers: Array
    prices: Array  # the reduced costs


class SparseOptimum(NamedTuple):
    """The values and the multipliers that are not zero."""

    values: dict[int, Fraction]
    multipliers: dict[int, Fraction]


class _Basic(NamedTuple):
    """What a basis gives, without zeros. A key ``~i`` among the ``values`` is by how much row ``i`` fails."""

    values: dict[int, fmpq]
    multipliers: dict[int, fmpq]
    prices: dict[int, fmpq]  # the reduced costs

    @property
    def misplaced(self) -> list[int]:
        return [key for key, value in self.values.items() if key < 0 or value < 0]

    @property
    def improving(self) -> list[int]:
        return [key for key, price in self.prices.items() if price < 0]


class GrowingProgram:
    """The points ``x >= 0`` at which the sum of ``x[j] * columns[j]`` is ``bounds``. There must be an optimum.

    Floats see each row divided by 2 to the power of its exponent, and the costs likewise. A basis lists columns,
    and ``~i`` for each row ``i`` that it leaves out.
    """

    def __init__(self) -> None:
        self.columns: list[SparseRow] = []
        self.bounds: list[Rational] = []
        self.costs: list[Rational] = []
        self._exponents: list[int] = []
        self._cost_exponent = 0
        self._highs = empty_model()
        self._is_magnified = False

    def add_rows(self, bounds: Sequence[Rational], exponents: Sequence[int]) -> None:
        """Rows in which the present columns are zero."""
        self.bounds += bounds
        self._exponents += exponents
        floats = _floats(bounds, [-exponent for exponent in exponents])
        self._highs.addRows(len(floats), floats, floats, 0, np.zeros(len(floats), np.int32), [], [])

    def add_columns(self, columns: Sequence[SparseRow], costs: Sequence[Rational]) -> None:
        self.columns += columns
        self.costs += costs
        count, exponents = len(columns), self._exponents
        starts = np.fromiter(accumulate(map(len, columns), initial=0), np.int32)
        rows = np.fromiter(chain(*columns), np.int32)
        entries = np.array([a / (1 << exponents[i]) for column in columns for i, a in column.items()])
        floats = _floats(costs, [-self._cost_exponent] * count)
        self._highs.addCols(
            count, floats, np.zeros(count), np.full(count, np.inf), len(rows), starts[:-1], rows, entries
        )

    def drop_columns(self, places: Sequence[int]) -> None:
        """The later columns move up. None of these may be in the latest basis."""
        dropped = set(places)
        self.columns = [column for place, column in enumerate(self.columns) if place not in dropped]
        self.costs = [cost for place, cost in enumerate(self.costs) if place not in dropped]
        self._highs.deleteCols(len(places), np.array(places, np.int32))

    def set_costs(self, costs: Sequence[Rational], exponent: int) -> None:
        self.costs, self._cost_exponent = list(costs), exponent
        self._set_floats(np.zeros(len(costs)), None, _floats(costs, [-exponent] * len(costs)))

    def _set_floats(self, least: Array, bounds: Array | None, costs: Array) -> None:
        columns, rows = np.arange(len(costs)), np.arange(len(self.bounds))
        self._highs.changeColsCost(len(costs), columns, costs)
        if bounds is not None or self._is_magnified:
            self._is_magnified = bounds is not None
            bounds = _floats(self.bounds, [-e for e in self._exponents]) if bounds is None else bounds
            self._highs.changeColsBounds(len(costs), columns, least, np.full(len(costs), np.inf))
            self._highs.changeRowsBounds(len(rows), rows, bounds, bounds)  # type: ignore[attr-defined]

    def guess(self) -> Guess | None:
        """An optimum, if HiGHS finds one."""
        if self._is_magnified:
            self.set_costs(self.costs, self._cost_exponent)
        if not self._run():
            return None
        found = self._highs.getSolution()
        return Guess(self._highs.getObjectiveValue(), *map(np.array, (found.col_value, found.row_dual, found.col_dual)))

    def _run(self) -> bool:
        is_warm = self._highs.getBasis().valid and not self._is_magnified
        self._highs.setOptionValue("simplex_strategy", _PRIMAL_SIMPLEX if is_warm else _DUAL_SIMPLEX)
        self._highs.setOptionValue("simplex_iteration_limit", 1000 + 50 * (len(self.bounds) + len(self.costs)))
        self._highs.run()
        return bool(self._highs.getModelStatus() == HighsModelStatus.kOptimal)

    def _basis(self) -> frozenset[int]:
        return frozenset(self._highs.getBasicVariables()[1].tolist())  # type: ignore[attr-defined]

    def solve(self) -> SparseOptimum:
        """An exact optimum."""
        solution = self._optimal()
        return SparseOptimum(as_fractions(solution.values), as_fractions(solution.multipliers))

    def _optimal(self) -> _Basic:
        basis = frozenset(~row for row in range(len(self.bounds)))
        seen, zooms = set[frozenset[int]](), (0, 0)
        is_found = self.guess() is not None
        while is_found and (guessed := self._basis()) not in seen and (solution := self._solution(guessed, self.costs)):
            if not solution.misplaced and not solution.improving:
                return solution
            seen.add(basis := guessed)
            zooms = self._magnify(solution, *zooms)
            is_found = self._run()
        return self._pivoted(set(basis))

    def _lines(self, basis: Iterable[int]) -> dict[int, SparseRow]:
        return {key: self.columns[key] if key >= 0 else {~key: 1} for key in basis}

    def _values(self, basis: Iterable[int], right: Mapping[int, Rational]) -> dict[int, fmpq] | None:
        rows: list[SparseRow] = [{} for _ in self.bounds]
        for key, column in self._lines(basis).items():
            for row, entry in column.items():
                rows[row][key] = entry
        return _nonzero(solve_square(rows, [right.get(row, 0) for row in range(len(rows))]))

    def _prices(self, basis: Iterable[int], costs: Mapping[int, Rational]) -> tuple[dict[int, fmpq], dict[int, fmpq]]:
        """The multipliers that make the reduced costs of a true basis zero, and the other reduced costs."""
        lines = self._lines(basis)
        multipliers = _nonzero(solve_square(list(lines.values()), [costs.get(key, 0) for key in lines])) or {}
        prices = {}
        for key, column in enumerate(self.columns):
            if key not in lines:
                cost = costs.get(key, 0)
                price = fmpq(cost.numerator, cost.denominator) - sum(
                    [a * multipliers[i] for i, a in column.items() if i in multipliers]
                )
                if price:
                    prices[key] = price
        return multipliers, prices

    def _solution(self, basis: Iterable[int], costs: Sequence[Rational]) -> _Basic | None:
        values = self._values(basis, dict(enumerate(self.bounds)))
        return None if values is None else _Basic(values, *self._prices(basis, dict(enumerate(costs))))

    def _magnify(self, solution: _Basic, primal: int, dual: int) -> tuple[int, int]:
        """Move the origin of the floats to the solution, and bring its worst faults near 1. Returns the two zooms."""
        values, prices, width = solution.values, solution.prices, len(self.columns)
        scales = {key: self._exponents[~key] if key < 0 else 0 for key in values}
        primal = -max((_bits(values[key]) - scales[key] for key in solution.misplaced), default=-primal)
        dual = -max(
            (_bits(prices[key]) for key in solution.improving), default=self._cost_exponent if not dual else -dual
        )
        least, failures, costs = np.zeros(width), np.zeros(len(self.bounds)), np.zeros(width)
        zoomed = _floats(list(values.values()), [primal - scales[key] for key in values], _LARGEST)
        for key, value in zip(values, zoomed.tolist()):
            if key < 0:
                failures[~key] = value
            else:
                least[key] = -value
        if not solution.improving:  # then the cost is bounded anyhow, and a value must not stop at a false bound
            least[least <= -_LARGEST] = -np.inf
        costs[list(prices)] = _floats(list(prices.values()), [dual] * len(prices), _LARGEST)
        self._set_floats(least, failures, costs)
        return primal, dual

    def _pivoted(self, basis: set[int]) -> _Basic:
        """The dual simplex method, with costs raised so that it can start, and then the primal, by Bland's rule."""
        start = self._solved(basis, self.costs)
        raised = list(self.costs)
        for key, price in as_fractions(start.prices).items():
            raised[key] -= min(price, Fraction(0))
        while (solution := self._solved(basis, raised)).misplaced:
            leaving = min(solution.misplaced)
            sign = 1 if solution.values[leaving] < 0 else -1
            gains = {key: sign * rate for key, rate in self._prices(basis, {leaving: 1})[1].items() if sign * rate > 0}
            basis ^= {leaving, min(gains, key=lambda key: (solution.prices.get(key, 0) / gains[key], key))}
        while (solution := self._solved(basis, self.costs)).improving:
            entering = min(solution.improving)
            rates = self._values(basis, self.columns[entering]) or {}
            steps = {key: solution.values.get(key, 0) / rate for key, rate in rates.items() if key < 0 or rate > 0}
            basis ^= {entering, min(steps, key=lambda key: (steps[key], key))}
        return solution

    def _solved(self, basis: Iterable[int], costs: Sequence[Rational]) -> _Basic:
        solution = self._solution(basis, costs)
        assert solution is not None
        return solution


def _nonzero(found: dict[int, fmpq] | None) -> dict[int, fmpq] | None:
    return None if found is None else {key: value for key, value in found.items() if value}


def _bits(value: fmpq) -> int:
    return value.numerator.bit_length() - value.denominator.bit_length()


def _floats(values: Sequence[Rational | fmpq], exponents: Sequence[int], largest: float = HUGE) -> Array:
    scaled = [approximate(int(x.numerator), int(x.denominator), e) if x else 0.0 for x, e in zip(values, exponents)]
    return np.array(scaled, float).clip(-largest, largest)

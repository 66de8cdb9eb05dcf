"""Linear programs over the masses on a junction tree, which hold only the entries that turn out to matter.

The program is solved on a pool of entries. Its multipliers turn the cost into a sum of features, whose least value
one pass over the tree finds. If that is not negative, they prove the optimum for all entries. Otherwise the best
outcome has an entry that the pool lacks. Entries of different outcomes combine freely, so the number of rounds
depends on the width far more than on the number of variables.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import compress, groupby
from operator import itemgetter

import numpy as np

from exact.models.decomposed.junction import Entry, Junction, Masses
from exact.numbers.sparse import MostlyConstant
from exact.numbers.vectors import cleared
from exact.solver import Batch, Infeasible, LinearProgram, Optimal, Row
from exact.solver.growing import GrowingProgram, Solution
from exact.solver.problem import Sparse
from exact.solver.sparse import Line
from exact.solver.system import approximate

# The pool starts with every entry if there are at most so many in all, or to a bag.
FEW_ENTRIES, FEW_TO_A_BAG = 3000, 12
_PENALTIES = (2**4, 2**10, 2**16)  # for falling short in a row, as floats see it
_TOLERANCE = 1e-8


class Findings:
    """The masses behind the points that the programs on one tree have found."""

    def __init__(self, useful: list[Sequence[Entry]]) -> None:
        self.useful = useful  # the entries of the first point and the latest, from which the next pool starts
        self._masses: dict[frozenset[tuple[int, Fraction]], Masses] = {}

    def add(self, expectations: dict[int, Fraction], masses: Masses) -> None:
        self._masses[frozenset(expectations.items())] = masses
        self.useful[1:] = [list(masses)]

    def masses(self, expectations: dict[int, Fraction]) -> Masses:
        return self._masses[frozenset(expectations.items())]


def _line(coefficients: Sequence[int]) -> Line:
    if type(coefficients) is MostlyConstant and not coefficients.usual:
        return coefficients.others
    return {place: entry for place, entry in enumerate(coefficients) if entry}


class TreeProgram(LinearProgram):
    """Its first variables are the expectations of the features under some masses. Any others are nonnegative.

    At most one row is an equality, which says that a weight has expectation 1. Every cost must be bounded without
    the inequalities. So that the pool always has a solution, these may fall short at a penalty.
    """

    def __init__(self, junction: Junction, findings: Findings, width: int, rows: Sequence[Row]) -> None:
        self.width, self._junction, self._findings = width, junction, findings
        self._size = len(junction.features)
        self._lines = [_line(row.coefficients) for row in rows]
        self._exponents = list(map(self._exponent, self._lines))
        self._rows_of: dict[int, Line] = defaultdict(dict)  # the rows that each variable is in
        for row, line in enumerate(self._lines):
            for variable, coefficient in line.items():
                self._rows_of[variable][row] = coefficient
        self._cost: Line = {}
        self._pool: dict[Entry, int] = {}  # the column of each entry
        self._links: dict[tuple[int, int], int] = {}  # the row that ties each state of a bag to its parent
        self._is_feasible = False
        self._program = GrowingProgram()
        self._program.add_rows([row.bound for row in rows], self._exponents)

        # The columns are the other variables, then each inequality's shortfall, its surplus, and the entries.
        units = {row: 1 << self._exponents[row] for row, stated in enumerate(rows) if not stated.equal}
        columns = [self._rows_of[variable] for variable in range(self._size, width)]
        self._shortfalls = range(len(columns), len(columns) + len(units))
        columns += [{row: sign * unit} for sign in (1, -1) for row, unit in units.items()]
        self._program.add_columns(columns, [0] * len(columns))
        self._first_entry = len(columns)

        triples = [
            (row, *item) for row, line in enumerate(self._lines) for item in line.items() if item[0] < self._size
        ]
        self._float_rows, self._float_features = (np.array([each[k] for each in triples], int) for k in (0, 1))
        self._floats = np.array([self._as_float(a, feature, self._exponents[row]) for row, feature, a in triples])
        self._grow(self._first_pool([line for line, row in zip(self._lines, rows) if row.equal]))

    def _magnitude(self, variable: int) -> int:
        return self._junction.features[variable].exponent if variable < self._size else 0

    def _exponent(self, line: Line) -> int:
        return max(((abs(a) - 1).bit_length() + self._magnitude(variable) for variable, a in line.items()), default=0)

    def _as_float(self, coefficient: int, feature: int, exponent: int) -> float:
        return approximate(coefficient, 1, self._magnitude(feature) - exponent)

    def _first_pool(self, weights: Sequence[Line]) -> list[Entry]:
        """It has an outcome at which the weight is positive."""
        junction = self._junction
        if junction.size <= max(FEW_ENTRIES, FEW_TO_A_BAG * len(junction.nodes)):
            return [(place, entry) for place, node in enumerate(junction.nodes) for entry in range(len(node.cells))]
        against = [-sum(line.get(feature, 0) for line in weights) for feature in range(self._size)]
        outcome = junction.completions(junction.cheapest(against, exactly=True)[1])
        return outcome + [entry for entries in self._findings.useful for entry in entries]

    def _grow(self, entries: Iterable[Entry]) -> bool:
        """Add those that are new, and say whether any is."""
        program, links, nodes = self._program, self._links, self._junction.nodes
        new: dict[int, list[int]] = defaultdict(list)
        for place, entry in dict.fromkeys(entries):
            if (place, entry) not in self._pool:
                new[place].append(entry)
        columns, costs, height = list[Line](), list[int](), len(self._lines)
        for place, own in new.items():
            lines: list[Line] = [{} for _ in own]
            ties = [(child, -1, states) for child, states in nodes[place].expected.items()]
            for bag, sign, states in ties + [(place, 1, nodes[place].states)] * (place < len(nodes) - 1):
                for line, state in zip(lines, states.take(own).tolist()):
                    line[links.setdefault((bag, state), height + len(links))] = sign
            for number in nodes[place].features:
                for line, value in zip(lines, self._values(number, own) if number in self._rows_of else ()):
                    for row, coefficient in self._rows_of[number].items() if value else ():
                        line[row] = line.get(row, 0) + coefficient * value
            self._pool.update({(place, entry): len(program.columns) + len(columns) + k for k, entry in enumerate(own)})
            columns += [{row: a for row, a in line.items() if a} for line in lines]
            costs += self._costs(place, own)
        more = height + len(links) - len(program.bounds)
        program.add_rows([0] * more, [0] * more)
        program.add_columns(columns, costs)
        return bool(columns)

    def _values(self, number: int, entries: list[int]) -> list[int]:
        feature = self._junction.features[number]
        values: list[int] = feature.whole.take(feature.positions.take(entries)).tolist()
        return values

    def _costs(self, place: int, entries: list[int]) -> list[int]:
        costs = [0] * len(entries)
        for number in self._junction.nodes[place].features:
            if factor := self._cost.get(number):
                costs = [cost + factor * value for cost, value in zip(costs, self._values(number, entries))]
        return costs

    def _aim(self, cost: Line, penalty: int) -> None:
        self._cost, exponent = cost, self._exponent(cost)
        costs = [cost.get(variable, 0) for variable in range(self._size, self.width)]
        costs += [penalty << exponent] * len(self._shortfalls) + [0] * len(self._shortfalls)
        for place, entries in groupby(self._pool, itemgetter(0)):
            costs += self._costs(place, [entry for _, entry in entries])
        self._program.set_costs(costs, exponent)

    def _generate(self) -> bool:
        """Grow the pool until floats see nothing to gain. Says whether they then see no shortfall."""
        junction, exponent = self._junction, self._exponent(self._cost)
        cost = np.array(
            [self._as_float(self._cost.get(feature, 0), feature, exponent) for feature in range(self._size)]
        )
        while guess := self._program.guess():
            values, multipliers = guess
            if len(self._pool) < junction.size:
                paid = np.bincount(self._float_features, multipliers[self._float_rows] * self._floats, self._size)
                least, best = junction.cheapest((cost - paid).tolist(), exactly=False)
                used = compress(self._pool, (values[self._first_entry :] > 0).tolist())
                if least < -_TOLERANCE and self._grow(junction.completions(best, used)):
                    continue
            return bool(values[self._shortfalls].sum() < _TOLERANCE)
        return False

    def _solve(self) -> Solution:
        """The exact optimum over all entries, with the present penalty."""
        junction = self._junction
        while True:
            solution = self._program.solve()
            if len(self._pool) == junction.size:
                return solution
            multipliers = self._multipliers(solution)
            weights = [self._cost.get(feature, 0) * multipliers.denominator for feature in range(self.width)]
            for row, y in zip(multipliers.indices, multipliers.numerators):
                for feature, coefficient in self._lines[row].items():
                    weights[feature] -= y * coefficient
            least, best = junction.cheapest(weights, exactly=True)
            if least >= 0:
                return solution
            self._grow(junction.completions(best, self._masses(solution)))
            self._generate()

    def _multipliers(self, solution: Solution) -> Sparse:
        own = {row: y for row, y in solution.multipliers.items() if row < len(self._lines)}
        return Sparse(list(own), *cleared(own.values()))

    def _masses(self, solution: Solution) -> Masses:
        return {entry: solution.values[column] for entry, column in self._pool.items() if column in solution.values}

    def _falls_short(self, solution: Solution) -> bool:
        return any(column in solution.values for column in self._shortfalls)

    def _contradiction(self) -> Infeasible | None:
        if self._is_feasible:
            return None
        self._aim({}, 1)
        self._generate()
        solution = self._solve()
        self._is_feasible = not self._falls_short(solution)
        return None if self._is_feasible else Infeasible(self._multipliers(solution).entries())

    def minimise(self, cost: Sequence[int]) -> Optimal | Infeasible:
        line = _line(cost)
        for penalty in _PENALTIES if line else [1]:
            self._aim(line, penalty)
            if seems_feasible := self._generate():
                break
        while not seems_feasible or self._falls_short(solution := self._solve()):
            if contradiction := self._contradiction():
                return contradiction
            penalty, seems_feasible = 16 * penalty**2, True
            self._aim(line, penalty)
            self._generate()
        self._is_feasible = True
        masses = self._masses(solution)
        point = self._junction.expectations(masses)
        self._findings.add(point, masses)
        others = range(self.width - self._size)
        point |= {self._size + column: solution.values[column] for column in others if column in solution.values}
        value = sum((coefficient * point.get(variable, 0) for variable, coefficient in line.items()))
        optimum = Optimal(Fraction(value), Sparse(list(point), list(point.values()), 1), self._multipliers(solution))
        optimum.point = point
        return optimum

    def minimise_many(self, costs: Sequence[Sequence[int]]) -> Batch | Infeasible:
        return Batch.collect(map(self.minimise, costs))

    def feasible_point(self) -> dict[int, Fraction] | Infeasible:
        found = self.minimise([0] * self.width)
        return found if isinstance(found, Infeasible) else found.point

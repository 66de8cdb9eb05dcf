"""Linear programs over the masses on a junction tree, which hold only the pieces of outcomes that turn out to matter.

The program is solved on a pool of pieces. Its multipliers turn the cost into a sum of features, whose least value
one pass over the tree finds. If that is not negative, they prove the optimum for all outcomes. Otherwise the best
outcome has a piece that the pool lacks. Pieces of different outcomes combine freely, so the number of rounds
depends on the width far more than on the number of variables.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import compress, count, groupby
from operator import attrgetter
from random import Random

import numpy as np

from exact.models.decomposed.ascent import FloatProgram
from exact.models.decomposed.blocks import BlockAssignment, Blocks
from exact.models.decomposed.junction import Junction, Masses
from exact.numbers.sparse import MostlyConstant
from exact.numbers.vectors import cleared
from exact.solver import Batch, Infeasible, LinearProgram, Optimal, Row
from exact.solver.growing import GrowingProgram, SparseOptimum
from exact.solver.problem import ScaledSparse
from exact.solver.sparse import SparseRow
from exact.solver.system import Array

# The pool starts with every entry if there are at most so many in all, or to a bag.
FEW_ENTRIES, FEW_TO_A_BAG = 3000, 12
BLOCK = 8  # bags, and half as many if they are narrow
_NARROW = 32  # entries to a bag
MANY_ROWS = 100  # from here on, an ascent pays
_FEW_TERMS = 8  # a cost with no more leaves most of the latest optimum as it is
_PENALTIES = (2, 2**6, 2**11, 2**16)  # for falling short in a row, as floats see it
_SMOOTHING = 0.8
_TOLERANCE = 1e-8


class Findings:
    """The masses behind the points that the programs on one tree have found."""

    def __init__(self, useful: list[Sequence[BlockAssignment]]) -> None:
        self.useful = useful  # the pieces of the first point and the latest, from which the next pool starts
        self._masses: dict[frozenset[tuple[int, Fraction]], Masses] = {}

    def add(self, expectations: dict[int, Fraction], masses: Masses, pieces: Sequence[BlockAssignment]) -> None:
        self._masses[frozenset(expectations.items())] = masses
        self.useful[1:] = [pieces]

    def masses(self, expectations: dict[int, Fraction]) -> Masses:
        return self._masses[frozenset(expectations.items())]


def is_small(junction: Junction) -> bool:
    return junction.size <= max(FEW_ENTRIES, FEW_TO_A_BAG * len(junction.nodes))


def _line(coefficients: Sequence[int]) -> SparseRow:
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
        self._rows_of: dict[int, SparseRow] = defaultdict(dict)  # the rows that each variable is in
        for row, line in enumerate(self._lines):
            for variable, coefficient in line.items():
                self._rows_of[variable][row] = coefficient
        self._cost: SparseRow = {}
        self._is_complete = is_small(junction)
        length = BLOCK // 2 if junction.size <= _NARROW * len(junction.nodes) else BLOCK
        self._blocks = Blocks(junction, 1 if self._is_complete else length)
        self._floats = FloatProgram(self._blocks, rows, self._lines)
        self._centre: Array | None = None  # a running mean of the multipliers
        self._pool: dict[BlockAssignment, int] = {}  # the column of each piece
        self._links: dict[tuple[int, int], int] = {}  # the row that ties each state of a block to its parent
        self._is_feasible = False
        self._program = GrowingProgram()
        self._program.add_rows([row.bound for row in rows], self._floats.exponents)

        # The columns are the other variables, then each inequality's shortfall, its surplus, and the pieces.
        units = {row: 1 << self._floats.exponents[row] for row, stated in enumerate(rows) if not stated.equal}
        columns = [self._rows_of[variable] for variable in range(self._size, width)]
        self._shortfalls = range(len(columns), len(columns) + len(units))
        columns += [{row: sign * unit} for sign in (1, -1) for row, unit in units.items()]
        self._program.add_columns(columns, [0] * len(columns))
        self._first_piece = len(columns)

        self._grow(self._first_pool([line for line, row in zip(self._lines, rows) if row.equal]))

    def _first_pool(self, weights: Sequence[SparseRow]) -> list[BlockAssignment]:
        """It has an outcome at which the weight is positive."""
        if self._is_complete:
            return self._blocks.every_piece()
        against = [-sum(line.get(feature, 0) for line in weights) for feature in range(self._size)]
        outcome = self._blocks.completions(self._junction.cheapest(np.array(against, object))[1])
        return outcome + [piece for pieces in self._findings.useful for piece in pieces]

    def _grow(self, pieces: Iterable[BlockAssignment]) -> bool:
        """Add those that are new, and say whether any is."""
        program, new = self._program, sorted(set(pieces).difference(self._pool))
        columns = [column for _, own in groupby(new, attrgetter("block")) for column in self._columns(list(own))]
        self._pool.update(zip(new, count(len(program.columns))))
        more = len(self._lines) + len(self._links) - len(program.bounds)
        program.add_rows([0] * more, [0] * more)
        program.add_columns(columns, self._costs(new))
        return bool(new)

    def _columns(self, pieces: Sequence[BlockAssignment]) -> list[SparseRow]:
        """Of some pieces of one block."""
        nodes, links, block = self._junction.nodes, self._links, pieces[0].block
        lines: list[SparseRow] = [{} for _ in pieces]
        for place, entries in self._blocks.by_bag(pieces):
            ties = [
                (child, -1, states) for child, states in nodes[place].expected.items() if child in self._blocks.bags
            ]
            if place == block < len(nodes) - 1:
                ties.append((place, 1, nodes[place].states))
            for bag, sign, states in ties:
                for line, state in zip(lines, states.take(entries).tolist()):
                    line[links.setdefault((bag, state), len(self._lines) + len(links))] = sign
            for number in filter(self._rows_of.__contains__, nodes[place].features):
                rows = self._rows_of[number].items()
                for line, value in zip(lines, self._values(number, entries).tolist()):
                    for row, coefficient in rows if value else ():
                        line[row] = line.get(row, 0) + coefficient * value
        return [{row: entry for row, entry in line.items() if entry} for line in lines]

    def _values(self, number: int, entries: Array) -> Array:
        feature = self._junction.features[number]
        return feature.whole.take(feature.positions.take(entries))

    def _costs(self, pieces: Iterable[BlockAssignment]) -> list[int]:
        costs: list[int] = []
        for own in (list(group) for _, group in groupby(pieces, attrgetter("block"))):
            total = np.zeros(len(own), object)
            for place, entries in self._blocks.by_bag(own) if self._cost else ():
                for number in filter(self._cost.__contains__, self._junction.nodes[place].features):
                    total += self._cost[number] * self._values(number, entries)
            costs += total.tolist()
        return costs

    def _aim(self, cost: SparseRow, penalty: int) -> None:
        self._cost, exponent = cost, self._floats.exponent(cost)
        costs = [cost.get(variable, 0) for variable in range(self._size, self.width)]
        costs += [penalty << exponent] * len(self._shortfalls) + [0] * len(self._shortfalls)
        self._program.set_costs(costs + self._costs(self._pool), exponent)

    def _generate(self, *, may_drop: bool = True, until_feasible: bool = False) -> bool:
        """Grow the pool until floats see nothing to gain. Says whether they then see no shortfall."""
        cost, dropped_at = self._floats.cost(self._cost, self.width), np.inf if may_drop else -np.inf
        while guess := self._program.guess():
            used = list(compress(self._pool, (guess.values[self._first_piece :] > 0).tolist()))
            is_feasible = bool(guess.values[self._shortfalls].sum() < _TOLERANCE)
            is_done = self._is_complete or (until_feasible and is_feasible)
            if is_done or not (new := self._better(cost, guess.multipliers[: len(self._lines)], used)):
                return is_feasible
            if 2 * len(self._pool) > 5 * len(used) and guess.cost < dropped_at - _TOLERANCE:  # so that it cannot cycle
                self._keep_cheapest(2 * len(used), guess.prices[self._first_piece :])
                dropped_at = guess.cost
            self._grow(new)
        return False

    def _better(self, cost: Array, multipliers: Array, used: Sequence[BlockAssignment]) -> set[BlockAssignment]:
        """New pieces, unless the multipliers are optimal. Those that their mean finds stay useful for longer."""
        least, best = self._floats.cheapest(cost, multipliers)
        if least >= -_TOLERANCE:
            return set()
        if self._centre is not None:
            self._centre = _SMOOTHING * self._centre + (1 - _SMOOTHING) * multipliers
            smoothed = self._blocks.completions(self._floats.cheapest(cost, self._centre)[1], used)
            if new := set(smoothed).difference(self._pool):
                return new
        self._centre = multipliers
        return set(self._blocks.completions(best, used)).difference(self._pool)

    def _keep_cheapest(self, number: int, prices: Array) -> None:
        is_kept = prices <= max(np.sort(prices)[number], 1e-6)
        self._program.drop_columns(((~is_kept).nonzero()[0] + self._first_piece).tolist())
        self._pool = dict(zip(compress(self._pool, is_kept.tolist()), count(self._first_piece)))

    def _start(self, cost: SparseRow) -> None:
        self._centre = None
        is_far = len(cost) > _FEW_TERMS or not self._findings.useful
        if is_far and not self._is_complete and len(self._lines) >= MANY_ROWS:
            self._centre, pieces = self._floats.ascend(self._floats.cost(cost, self.width), _PENALTIES[1])
            self._grow(pieces)

    def _solve(self) -> SparseOptimum:
        """The exact optimum over all outcomes, with the present penalty."""
        junction = self._junction
        while True:
            solution = self._program.solve()
            if self._is_complete:
                return solution
            multipliers = self._multipliers(solution)
            weights = [self._cost.get(feature, 0) * multipliers.denominator for feature in range(self.width)]
            for row, y in zip(multipliers.indices, multipliers.numerators):
                for feature, coefficient in self._lines[row].items():
                    weights[feature] -= y * coefficient
            least, best = junction.cheapest(np.array(weights, object))
            if least >= 0:
                return solution
            self._grow(self._blocks.completions(best, self._used(solution)))
            self._generate(may_drop=False)

    def _multipliers(self, solution: SparseOptimum) -> ScaledSparse:
        own = {row: y for row, y in solution.multipliers.items() if row < len(self._lines)}
        return ScaledSparse(list(own), *cleared(own.values()))

    def _used(self, solution: SparseOptimum) -> list[BlockAssignment]:
        return [piece for piece, column in self._pool.items() if column in solution.values]

    def _masses(self, solution: SparseOptimum) -> Masses:
        masses: Masses = {}
        for piece in self._used(solution):
            mass = solution.values[self._pool[piece]]
            for entry in self._blocks.entries(piece):
                masses[entry] = masses[entry] + mass if entry in masses else mass
        return masses

    def _point(self, solution: SparseOptimum) -> dict[int, Fraction]:
        masses = self._masses(solution)
        point = self._junction.expectations(masses)
        self._findings.add(point, masses, self._used(solution))
        others = solution.values.keys() & range(self.width - self._size)
        return point | {self._size + column: solution.values[column] for column in others}

    def _falls_short(self, solution: SparseOptimum) -> bool:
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
        self._start(line := _line(cost))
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
        point = self._point(solution)
        value = sum((coefficient * point.get(variable, 0) for variable, coefficient in line.items()))
        optimum = Optimal(Fraction(value), ScaledSparse.of(point), self._multipliers(solution))
        optimum.point = point
        return optimum

    def minimise_many(self, costs: Sequence[Sequence[int]]) -> Batch | Infeasible:
        return Batch.collect(map(self.minimise, costs))

    def feasible_point(self) -> dict[int, Fraction] | Infeasible:
        """The weight must be the constant. Under a random cost, a vertex tends to have far shorter numbers."""
        if not self._is_complete:
            draw = Random(0)
            self._start(cost := {feature: draw.randint(-9, 9) for feature in range(1, self.width)})
            self._aim(cost, _PENALTIES[1])
            if self._generate(until_feasible=True) and not self._falls_short(solution := self._program.solve()):
                return self._point(solution)
        found = self.minimise([0] * self.width)
        return found if isinstance(found, Infeasible) else found.point

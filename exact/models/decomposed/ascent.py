"""A program on a junction tree as floats see it, and a first guess at its multipliers that takes linear time.

The simplex method needs many times more pivots from a poor start, and each costs more on a larger tree. So a
subgradient ascent goes first. It takes the cheapest outcome, raises the multiplier of each row that this outcome
fails, and lowers the others. The multipliers settle near the optimal ones, and the last outcomes mix to nearly an
optimal measure. Nothing here is trusted.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from exact.models.decomposed.blocks import BlockAssignment, Blocks
from exact.solver import Row
from exact.solver.sparse import SparseRow
from exact.solver.system import HUGE, Array, approximate

STEPS = (60, 200)  # the least and the most. Between those, there is one for each entry of a bag
_KEPT = 1 / 3  # of the outcomes that are found, the last ones
_FIRST_STEP, _LAST_STEP = 3, 0.1  # times the cost that falls to a row
_MASS = 32  # the total to try, if no row sets it


class FloatProgram:
    """Each feature is scaled to at most 1, and each row is divided by 2 to the power of its exponent."""

    def __init__(self, blocks: Blocks, rows: Sequence[Row], lines: Sequence[SparseRow]) -> None:
        self._blocks, self._junction = blocks, blocks.junction
        self._features = [feature for _, feature in sorted(self._junction.features.items())]
        self.exponents = list(map(self.exponent, lines))
        self._weight = next((place for place, row in enumerate(rows) if row.equal), None)
        bounds = [approximate(x.bound.numerator, x.bound.denominator, -e) for x, e in zip(rows, self.exponents)]
        self._bounds = np.array(bounds).clip(-HUGE, HUGE) / (_MASS if self._weight is None else 1)
        entries = [
            (row, x, self._scaled(a, x, self.exponents[row])) for row, line in enumerate(lines) for x, a in line.items()
        ]
        self._others = [entry for entry in entries if entry[1] >= len(self._features)]
        table = np.array([entry for entry in entries if entry[1] < len(self._features)]).reshape(-1, 3)
        self._rows, self._columns, self._entries = table[:, 0].astype(int), table[:, 1].astype(int), table[:, 2]

    def _magnitude(self, variable: int) -> int:
        return self._features[variable].exponent if variable < len(self._features) else 0

    def exponent(self, line: SparseRow) -> int:
        return max(((abs(a) - 1).bit_length() + self._magnitude(variable) for variable, a in line.items()), default=0)

    def _scaled(self, coefficient: int, variable: int, exponent: int) -> float:
        return approximate(coefficient, 1, self._magnitude(variable) - exponent)

    def cost(self, line: SparseRow, width: int) -> Array:
        cost, exponent = np.zeros(width), self.exponent(line)
        cost[list(line)] = [self._scaled(coefficient, variable, exponent) for variable, coefficient in line.items()]
        return cost

    def cheapest(self, cost: Array, multipliers: Array) -> tuple[float, list[Array]]:
        """As ``Junction.cheapest``, for the cost less the multiples of the rows."""
        paid = np.bincount(self._columns, multipliers[self._rows] * self._entries, len(self._features))
        return self._junction.cheapest(cost[: len(paid)] - paid)

    def ascend(self, cost: Array, penalty: float) -> tuple[Array, list[BlockAssignment]]:
        """The mean of the later multipliers, and the pieces of the last outcomes."""
        height, weight = len(self._bounds), self._weight
        ceilings = np.full(height, float(penalty))
        for row, variable, entry in self._others:  # past this, it is cheaper to raise the variable
            ceilings[row] = min(penalty, cost[variable] / entry) if entry > 0 else penalty
        multipliers, mean, pieces = np.zeros(height), np.zeros(height), list[BlockAssignment]()
        mean_cost, mean_weight, scale = 0.0, 0.0, (abs(cost[1:]).sum() or 1) / height
        steps = int(np.clip(self._junction.size // len(self._junction.nodes), *STEPS))
        for count, step in enumerate(np.geomspace(_FIRST_STEP, _LAST_STEP, steps) * scale):
            outcome = self._blocks.completions(self.cheapest(cost, multipliers)[1])
            entries = dict(entry for piece in outcome for entry in self._blocks.entries(piece))
            values = np.array([each.floats.item(each.positions.item(entries[each.bag])) for each in self._features])
            sides = np.bincount(self._rows, values[self._columns] * self._entries, height)
            multipliers = (multipliers + step * (self._bounds - sides)).clip(0, ceilings)
            if weight is not None:  # its multiplier is the conditional expectation, and is high while that has none
                mean_cost += (cost[: len(values)] @ values - mean_cost) / 20
                mean_weight += (sides[weight] - mean_weight) / 20
                multipliers[weight] = (mean_cost + 1e-2) / (mean_weight + 1e-3)
            mean += (multipliers - mean) / 20
            if count >= (1 - _KEPT) * steps:
                pieces += outcome
        return mean, pieces

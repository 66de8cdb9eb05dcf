"""A program with few rows and very many columns, solved on a few of those columns. The rows are never copied whole.

Floats propose the columns that the multipliers undervalue. Once they find none, an exact test of every column decides.
"""

from array import array
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

import numpy as np

from exact.numbers.vectors import cleared
from exact.solver.guided import FloatGuidedSolver
from exact.solver.problem import Batch, Infeasible, Optimal, Result, Row, ScaledSparse, Unbounded
from exact.solver.system import Array, Matrix, System, approximate, integer_array

# The columns are priced in so many stretches. Neighbours tend to be alike, so each proposes only its best one.
STRETCHES = 200


class WideSolver:
    """The solver for such a program. The columns that one cost needed are kept for the next."""

    def __init__(self, width: int, rows: Sequence[Row]) -> None:
        self._rows, self._width, self._stretch = rows, width, width // STRETCHES + 1
        self._scaled = [_scaled(row.coefficients) for row in rows]
        self._columns = {*range(0, width, self._stretch), width - 1}

    def minimise(self, cost: Sequence[int]) -> Result:
        """The least ``cost . x``, with its proof."""
        with suppress(OverflowError):
            cost = cost if type(cost) is array else array("q", iter(cost))
        while True:
            columns = sorted(self._columns)
            rows = [row._replace(coefficients=[row.coefficients[j] for j in columns]) for row in self._rows]
            result = FloatGuidedSolver.of(len(columns), rows).minimise([cost[j] for j in columns])
            if isinstance(result, Unbounded):
                return Unbounded(*({columns[j]: x for j, x in part.items()} for part in result))
            # The proof that no point exists is a bound on the cost 0.
            ceiling = cost if isinstance(result, Optimal) else array("q", [0]) * self._width
            multipliers = result.multipliers
            new = set(self._proposed(multipliers, ceiling)).difference(columns)
            if not (new := new or set(self._violated(multipliers, ceiling))):
                break
            self._columns = self._columns | new
        if isinstance(result, Infeasible):
            return result
        primal = result.primal._replace(indices=[columns[j] for j in result.primal.indices])
        return Optimal(result.value, primal, result.dual)

    def minimise_many(self, costs: Sequence[Sequence[int]]) -> Batch | Infeasible:
        """The minimum of each cost. All of them must be bounded."""
        return Batch.collect(map(self.minimise, costs))

    def _stretches(self) -> Iterator[slice]:
        return (slice(start, start + self._stretch) for start in range(0, self._width, self._stretch))

    def _proposed(self, multipliers: dict[int, Fraction], cost: Sequence[int]) -> Iterator[int]:
        """In each stretch, the column where the combination of rows seems to exceed the cost most, if it does."""
        entries, exponent = _scaled(cost)
        terms = [(1.0, entries)]
        for i, y in multipliers.items():
            row, shift = self._scaled[i]
            terms.append((approximate(-y.numerator, y.denominator, shift - exponent), row))
        for part in self._stretches():
            with np.errstate(all="ignore"):
                products = np.array([weight * row[part] for weight, row in terms])
                reduced = products.sum(0)
                best = int(reduced.argmin())
                exceeds = reduced[best] < -1e-12 * abs(products[:, best]).sum()
            if exceeds:
                yield part.start + best

    def _violated(self, multipliers: dict[int, Fraction], cost: Sequence[int]) -> Iterator[int]:
        """In each stretch, the first column where the combination of rows does exceed the cost, if there is one."""
        used = multipliers or {0: Fraction(0)}
        weights = ScaledSparse(range(len(used)), *cleared(used.values()))
        for part in self._stretches():
            costs = Matrix(integer_array([cost[part]], len(cost[part])))
            if not multipliers and costs.exact.min() >= 0:
                continue
            matrix = integer_array([self._rows[i].coefficients[part] for i in used], costs.exact.shape[1])
            system = System(matrix, [0] * len(used), [False] * len(used))
            yield from (part.start + system.violated_columns(weights, costs, 0)[:1]).tolist()


def _scaled(vector: Sequence[int]) -> tuple[Array, int]:
    """Machine numbers that are about the vector over a power of 2, and the exponent. Machine words are not copied."""
    if type(vector) is array and vector.typecode == "q":
        return np.frombuffer(vector, np.int64), 0
    matrix = Matrix(integer_array([vector], len(vector)))
    return matrix.floats[0], matrix.exponents[0]

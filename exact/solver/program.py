"""Linear programs over the rationals, and the choice of a method for each."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from fractions import Fraction
from functools import cached_property
from math import comb
from operator import index
from typing import TYPE_CHECKING, cast
from weakref import WeakSet

from exact.errors import InputError
from exact.limits import require_model_entries
from exact.numbers.rational_functions import RationalFunction, current_point
from exact.numbers.rationals import rational
from exact.numbers.rings import are_whole
from exact.numbers.sparse import SHORTEST, dense, stored_entries
from exact.solver.corners import Corners
from exact.solver.lifted import LiftedProgram
from exact.solver.problem import Batch, Infeasible, Optimal, Result, Row
from exact.solver.simplex import Tableau, integer_tableau

if TYPE_CHECKING:
    from exact.solver.guided import FloatGuidedSolver
    from exact.solver.sparse import WithTotal
    from exact.solver.wide import WideSolver

# Pivoting updates about width * height * min(width, height) entries for one cost. Up to here it is as fast as a
# float search, which moreover has to import its libraries.
ONE_COST = 3000
# Walks among the corners beat floats up to such an effort for each cost, or for all and a start worth so many more.
FEW_CORNERS, ALL_COSTS, START = 600, 55_000, 15
# From so many costs on, and more than there are bases, numpy tries them on the corners.
LONG_BATCH = 100
# Corners grow with the square of the width, and with the digits of the costs. These are too much for them.
WIDE, HUGE = 40, 2**500
# Up to this much work, a program with parameters pivots from the origin.
# That ends on small bases, which hold on large pieces.
FROM_ORIGIN = 60_000
# Of the programs with more entries than this, only the latest keeps its arrays.
LARGE = 2_000_000
# From so many columns on, a program with at most so many rows is solved on a few of its columns.
VERY_WIDE, FEW_ROWS = 400_000, 40
# From so many entries on, a program that stores at most one in so many is solved in that form.
SPARSE_FROM, SPARSITY = 60_000, 50

Least = tuple[int, int, Callable[[Sequence[int]], Optimal]]

_plain = ContextVar("plain", default=False)
_large: "WeakSet[LinearProgram]" = WeakSet()


@contextmanager
def plain_pivoting() -> Iterator[None]:
    """Solve without floats in this block, so that each result depends on its program and its cost alone.

    Values never depend on the method. Where several points or multipliers are optimal, this makes the
    choice the same on every machine. It is slow on large programs.

    >>> with plain_pivoting():
    ...     LinearProgram(3, [Row((1, 1, 1), 1, equal=True)]).minimise((2, 2, 2)).point
    {0: Fraction(1, 1)}
    """
    token = _plain.set(True)
    try:
        yield
    finally:
        _plain.reset(token)


def _with_exact_bound(row: Row) -> Row:
    """A numpy integer, also one inside a Fraction, would wrap around in the tableau."""
    bound = row.bound if type(row.bound) in (int, RationalFunction) else rational(row.bound)
    return row if bound is row.bound else row._replace(bound=bound)


def _entries(vector: Sequence[int]) -> tuple[int, ...]:
    return tuple(vector if type(vector) is array and vector.typecode == "q" else map(index, vector))


class LinearProgram:
    """The points ``x >= 0`` with ``width`` entries that satisfy ``rows``. Coefficients and costs are integers.

    While a question with parameters is solved at a point, any of the numbers may be a rational function.

    >>> program = LinearProgram(2, [Row((1, 1), 1, equal=True), Row((3, 0), 1)])
    >>> program.minimise((5, 2)).value
    Fraction(3, 1)
    """

    _corners: Corners | None = None  # of a tiny program, from its second cost on
    _searches = 0

    def __init__(self, width: int, rows: Sequence[Row]) -> None:
        self.width = width
        self._stated = tuple(map(_with_exact_bound, rows))
        self._require_width([row.coefficients for row in self._stated])
        self._latest: Tableau[int] | None = None
        self._solver: FloatGuidedSolver | WideSolver | None = None
        self._lifted: LiftedProgram | None = None

    @cached_property
    def rows(self) -> tuple[Row, ...]:
        """The rows, written out."""
        if self.width < SHORTEST:
            return self._stated
        require_model_entries(self.width * len(self._stated))
        return tuple(Row(dense(coefficients), bound, equal) for coefficients, bound, equal in self._stated)

    @cached_property
    def _sparse(self) -> "WithTotal | None":
        """The solver for a large program whose rows are mostly constant."""
        stored = self.width + sum(stored_entries(row.coefficients) for row in self._stated)
        if self.width * len(self._stated) < max(SPARSE_FROM, SPARSITY * stored):
            return None
        from exact.solver.sparse import WithTotal

        return WithTotal(self.width, self._stated)

    def _sparse_solver(self) -> "WithTotal | None":
        return None if self.width < SHORTEST or _plain.get() or current_point() else self._sparse

    def minimise(self, cost: Sequence[int]) -> Result:
        """The least ``cost . x``, with its proof."""
        self._require_width([cost])
        cost = dense(cost)
        if (solver := self._sparse_solver()) and (result := solver.minimise(list(map(index, cost)))):
            return result
        if lifted := self._over_functions([cost]):
            return lifted.minimise(cost)
        return self._pivot(cost) if self._pivots(1) else self._guided().minimise(cost)

    def least(self, cost: Sequence[int]) -> Least | Infeasible:
        """The minimum of a bounded cost as numerator and denominator, and the function of that cost that proves it."""
        corners = self._corners
        if corners and len(cost) == self.width and not _plain.get() and (found := corners.least(_entries(cost))):
            return found
        batch = self.minimise_many([cost])
        if isinstance(batch, Infeasible):
            return batch
        return batch.numerators[0], batch.denominators[0], lambda _: batch.optimum(0)

    def minimise_many(self, costs: Sequence[Sequence[int]]) -> Batch | Infeasible:
        """The minimum of each cost. All of them must be bounded."""
        self._require_width(costs)
        if self._sparse_solver():
            return Batch.collect(map(self.minimise, costs))
        costs = costs if self.width < SHORTEST else list(map(dense, costs))
        if lifted := self._over_functions(costs):
            return Batch.collect(map(lifted.minimise, costs))
        if self._pivots(len(costs)):
            return self._pivot_many(costs)
        return self._guided().minimise_many(costs)

    @property
    def remembers(self) -> bool:
        """Whether the program keeps its corners, so that a further cost is far cheaper than another program."""
        return self.width < WIDE and self._pivots(1) and not _plain.get() and not current_point()

    def feasible_point(self) -> dict[int, Fraction] | Infeasible:
        """The nonzero entries of some feasible point, or the proof that there is none."""
        if lifted := self._over_functions([]):
            return lifted.feasible_point()
        result = self.minimise([0] * self.width)
        return result if isinstance(result, Infeasible) else result.point

    def _over_functions(self, costs: Sequence[Sequence[int]]) -> LiftedProgram | None:
        """The program over rational functions, if one is being solved and it has more than whole numbers."""
        if (point := current_point()) is None or (self._is_whole and all(map(are_whole, costs))):
            return None
        if self._lifted is None or self._lifted.point is not point:
            self._lifted = LiftedProgram(point, self.width, self.rows, _at_one_point)
        return self._lifted

    @cached_property
    def _is_whole(self) -> bool:
        return all(are_whole(row.coefficients) and isinstance(row.bound, int | Fraction) for row in self.rows)

    def _require_width(self, vectors: Iterable[Sequence[int]]) -> None:
        if set(map(len, vectors)) - {self.width}:
            raise InputError(f"each row and each cost of this program needs {self.width} entries")

    def _pivots(self, queries: int) -> bool:
        """Whether to answer so many queries by pivoting alone. Corners only pay on a program that is asked often."""
        height = len(self.rows)
        work = self.width * height * min(self.width, height)
        if not queries or _plain.get() or work * (queries if queries >= 4 else 1) <= ONE_COST:
            return True
        if work > ALL_COSTS or self.width >= WIDE or (queries < 4 and self._searches < 4):
            return False
        effort = work // (5 if self._is_light else 1) + self.width**2
        return effort <= FEW_CORNERS or effort * (START + queries) <= ALL_COSTS

    @cached_property
    def _is_light(self) -> bool:
        """Whether the entries are as small as those of events, so that the minors are short."""
        return all(max(map(abs, row.coefficients)) < 4 for row in self.rows)

    def _pivot_many(self, costs: Sequence[Sequence[int]]) -> Batch | Infeasible:
        if len(costs) > 2 and not _plain.get() and (corners := self._corners_for(_entries(costs[0]))):
            bases = comb(self.width + sum(not row.equal for row in self.rows), len(self.rows))
            if len(costs) >= max(bases, LONG_BATCH) and (batch := corners.minimise_many(costs)):
                return batch
            entries = list(map(_entries, costs))
            found = [corners.least(cost) or cast("Least", self.least(cost)) for cost in entries]
            numerators, denominators, optima = zip(*found)
            return Batch(list(numerators), list(denominators), lambda i: optima[i](entries[i]))
        return Batch.collect(map(self._pivot, costs))

    def _corners_for(self, cost: tuple[int, ...]) -> Corners | None:
        """The corners of a program that is known to be feasible, with room for this cost."""
        if self._latest is None:
            self._pivot(cost)
        latest, corners, size = self._latest, self._corners, max(map(abs, cost), default=0) + 1
        if not (latest and latest.feasible and 0 < self.width < WIDE and size < HUGE):
            return None
        if not corners or size > corners.room:
            rows = [_entries(row.coefficients) for row in self.rows]
            corners = self._corners = Corners(latest, rows, size << 4 + size.bit_length() // 4)
        return corners

    def _pivot(self, cost: Sequence[int]) -> Result:
        """Work on a copy, so that neither an interrupt nor another thread meets half a pivot."""
        entries, latest = _entries(cost), None if _plain.get() else self._latest
        if latest and (corners := self._corners_for(entries)) and (found := corners.least(entries)):
            return found[2](entries)
        tableau = latest.copy() if latest else integer_tableau(self.width, self.rows)
        result = tableau.minimise(entries)
        self._latest = tableau
        return result

    def _guided(self) -> "FloatGuidedSolver | WideSolver":
        self._searches += 1
        if (solver := self._solver) is None:
            from exact.solver.guided import FloatGuidedSolver
            from exact.solver.wide import WideSolver

            if self.width * len(self.rows) > LARGE:
                with suppress(KeyError):
                    _large.pop()._solver = None
                _large.add(self)
            is_wide = self.width >= VERY_WIDE and len(self.rows) <= FEW_ROWS
            solver = self._solver = (WideSolver if is_wide else FloatGuidedSolver.of)(self.width, self.rows)
        return solver

    def __reduce__(self) -> tuple[object, ...]:
        return LinearProgram, (self.width, self._stated)


def _at_one_point(width: int, rows: Sequence[Row]) -> Callable[[Sequence[int]], Result]:
    program = LinearProgram(width, rows)
    is_small = width * len(rows) * min(width, len(rows)) <= FROM_ORIGIN
    return plain_pivoting()(program.minimise) if is_small else program.minimise

"""What goes into a linear program, and what comes out of it."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from exact.numbers.rings import stand_in
from exact.numbers.vectors import quotient

if TYPE_CHECKING:
    from numpy import bool_
    from numpy.typing import NDArray


class Row(NamedTuple):
    """The constraint ``coefficients . x >= bound``, or ``==`` if ``equal``.

    >>> Row((1, 1), 1, equal=True)
    Row(coefficients=(1, 1), bound=1, equal=True)
    """

    coefficients: Sequence[int]
    bound: int | Fraction = 0
    equal: bool = False


class ScaledSparse(NamedTuple):
    """A vector that is ``numerators / denominator`` at ``indices`` and zero elsewhere."""

    indices: Sequence[int]
    numerators: Sequence[int]
    denominator: int

    @staticmethod
    def of(entries: dict[int, Fraction]) -> "ScaledSparse":
        """With the entries themselves as numerators, which suits any field."""
        return ScaledSparse(list(entries), stand_in(list(entries.values())), 1)

    def entries(self) -> dict[int, Fraction]:
        """The nonzero entries, in order of index."""
        pairs = sorted(zip(self.indices, self.numerators))
        return {i: quotient(x, self.denominator) for i, x in pairs if x != 0}


class Basis(NamedTuple):
    """The variables that may be positive, and as many rows that hold with equality."""

    columns: Sequence[int]
    rows: Sequence[int]

    @classmethod
    def of(cls, columns: "NDArray[bool_]", rows: "NDArray[bool_]") -> "Basis":
        """The basis with these two masks."""
        return cls(tuple(columns.nonzero()[0].tolist()), tuple(rows.nonzero()[0].tolist()))


class Optimal:
    """The minimum ``value``, a ``point`` that attains it, and ``multipliers`` that bound it from below.

    The multipliers ``y`` are nonnegative on inequalities, with ``sum y_i a_i <= cost`` and
    ``sum y_i b_i == value``. Both dictionaries leave out zeros.

    >>> from exact.solver import LinearProgram
    >>> best = LinearProgram(2, [Row((2, 1), 1)]).minimise((1, 1))
    >>> best.value, best.point, best.multipliers
    (Fraction(1, 2), {0: Fraction(1, 2)}, {0: Fraction(1, 2)})
    """

    def __init__(self, value: Fraction, primal: ScaledSparse, dual: ScaledSparse) -> None:
        self.value = value
        self.primal = primal
        self.dual = dual

    @cached_property
    def point(self) -> dict[int, Fraction]:
        return self.primal.entries()

    @cached_property
    def multipliers(self) -> dict[int, Fraction]:
        return self.dual.entries()

    @property
    def basis(self) -> Basis:
        return Basis(self.primal.indices, self.dual.indices)

    def __repr__(self) -> str:
        return f"Optimal(value={self.value!r})"


class Infeasible(NamedTuple):
    """No point exists: ``sum y_i a_i <= 0`` and ``sum y_i b_i > 0``, with ``y >= 0`` on inequalities.

    >>> from exact.solver import LinearProgram
    >>> LinearProgram(1, [Row((-1,), 1)]).feasible_point()
    Infeasible(multipliers={0: Fraction(1, 1)})
    """

    multipliers: dict[int, Fraction]


class Unbounded(NamedTuple):
    """The cost falls without end along ``point + t * ray``, which is feasible for every ``t >= 0``.

    >>> from exact.solver import LinearProgram
    >>> LinearProgram(1, []).minimise((-1,))
    Unbounded(point={}, ray={0: Fraction(1, 1)})
    """

    point: dict[int, Fraction]
    ray: dict[int, Fraction]


class Batch(NamedTuple):
    """The minima ``numerators[i] / denominators[i]`` of many costs. ``optimum(i)`` gives one in full.

    Denominators are positive, and the fractions need not be in lowest terms.

    >>> from exact.solver import LinearProgram
    >>> batch = LinearProgram(2, [Row((1, 1), 1, True)]).minimise_many([(3, 5), (7, 2)])
    >>> Fraction(batch.numerators[0], batch.denominators[0]), batch.optimum(1).point
    (Fraction(3, 1), {1: Fraction(1, 1)})
    """

    numerators: list[int]
    denominators: list[int]
    optimum: Callable[[int], Optimal]

    @classmethod
    def collect(cls, results: Iterable["Result"]) -> "Batch | Infeasible":
        """The batch of these optima, or the first proof of infeasibility."""
        optima = []
        for result in results:
            if isinstance(result, Infeasible):
                return result
            if isinstance(result, Unbounded):
                raise ValueError("a cost in the batch is unbounded")
            optima.append(result)
        values = [optimum.value for optimum in optima]
        return cls([v.numerator for v in values], [v.denominator for v in values], optima.__getitem__)

    @classmethod
    def joined(cls, parts: Sequence["Batch"]) -> "Batch":
        """These batches one after another. All but the last have the same length."""
        step = len(parts[0].numerators)
        numerators = [x for part in parts for x in part.numerators]
        denominators = [x for part in parts for x in part.denominators]
        return cls(numerators, denominators, lambda i: parts[i // step].optimum(i % step))

    def patched(self, places: Sequence[int], other: "Batch") -> "Batch":
        """This batch, with the entries of ``other`` at ``places``."""
        numerators, denominators = self.numerators.copy(), self.denominators.copy()
        moved = {i: k for k, i in enumerate(places)}
        for i, k in moved.items():
            numerators[i], denominators[i] = other.numerators[k], other.denominators[k]
        return Batch(numerators, denominators, lambda i: other.optimum(moved[i]) if i in moved else self.optimum(i))


Result = Optimal | Infeasible | Unbounded

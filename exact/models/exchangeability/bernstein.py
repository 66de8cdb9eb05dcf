"""The expectation of a gamble under independent draws, as a polynomial in the chances of one draw."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import lcm, prod
from operator import mul
from typing import cast

from exact.core.gambles import Gamble
from exact.core.parameters.holders import varies
from exact.core.spaces import MeasureLike
from exact.core.tables import Table, Tabular, label
from exact.core.variables.counts import CountSpace, multinomial
from exact.core.variables.layouts import Part, layout_of, placed
from exact.limits import require_digits
from exact.models.exchangeability.operators import muhy, variables_of
from exact.numbers.rationals import text, whole
from exact.numbers.vectors import Vector


@dataclass(frozen=True, repr=False, init=False)
class Bernstein(Tabular):
    """The polynomial of a gamble: its expectation when the variables are independent with one mass function ``p``.

    It is the sum of ``coefficients[m] * atom_size(m) * prod(p[z] ** m[z])`` over the count vectors ``m`` of
    ``degree`` variables. The coefficients are MuHy of the gamble, so their extremes enclose the polynomial,
    ever more tightly as the degree rises. It defaults to the number of variables in the gamble.

    >>> from exact import Bernstein, Space
    >>> same = (Space("ht") ** 2).event(lambda x: x[0] == x[1])
    >>> print(Bernstein(same).coefficients, Bernstein(same, 4).coefficients.min(), Bernstein(same)(["1/3", "2/3"]))
    [1, 0, 1] 1/3 5/9
    """

    coefficients: Gamble
    _gamble: Gamble = field(compare=False)

    def __init__(self, gamble: Gamble, degree: int | None = None) -> None:
        gamble, parts, last = variables_of(gamble)[0].starting(gamble), [], 0
        for part in layout_of(gamble).parts:  # which variables they are makes no difference
            parts.append(Part(part.name, ((last + 1, last + part.size),), part.base))
            last += part.size
        total = last if degree is None else whole(degree, "the degree", least=last)
        object.__setattr__(self, "_gamble", placed(gamble, parts))
        object.__setattr__(self, "coefficients", muhy(self._gamble, total))

    @property
    def _counts(self) -> CountSpace:
        assert isinstance(self.coefficients.space, CountSpace)
        return self.coefficients.space

    @property
    def degree(self) -> int:
        """The total of each count vector."""
        return self._counts.total

    def __call__(self, masses: MeasureLike) -> Fraction:
        measure = self._counts.base.measure(masses)
        if not varies(measure, self.coefficients):
            return self.at([tuple(measure)])[0]
        chances = [measure[outcome] for outcome in measure.space]
        weights = (multinomial(counts) * prod(map(pow, chances, counts)) for counts in self._counts)
        return cast(Fraction, sum(map(mul, self.coefficients, weights)))

    def at(self, points: Sequence[Sequence[Fraction]]) -> Vector:
        """Internal. The values at mass functions that are known to be valid."""
        import numpy as np

        scale = lcm(*{mass.denominator for point in points for mass in point})
        require_digits(self.degree * len(text(scale - 1)) // 2)
        masses = np.array([[m.numerator * (scale // m.denominator) for m in point] for point in points], object).T
        total, vector = np.zeros(len(points), object), self.coefficients.vector
        for counts, entry in zip(self._counts, vector.numerators):
            if entry:
                total += entry * multinomial(counts) * prod(mass**n for mass, n in zip(masses, counts) if n)
        return Vector.from_numpy(total, vector.denominator * scale**self.degree)

    def _table(self) -> Table:
        title = f"Bernstein polynomial of degree {label(self.degree)} on {self._counts.base.names()}"
        return Table.abridged(title, ["counts", "coefficient"], self.coefficients.items(), self._counts.size)

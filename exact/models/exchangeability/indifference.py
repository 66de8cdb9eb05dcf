"""The gambles whose lower and upper previsions are both 0. They form a subspace, so no program is needed for each."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from exact.models.desirability.cone import Bet, Cone
from exact.numbers.vectors import Sparse, Vector, combine
from exact.solver.echelon import echelon


class Indifference:
    """Spanned by the bets and the single outcomes to which every measure of the credal set gives expectation 0."""

    def __init__(self, cone: Cone) -> None:
        payoffs = [cone.payoff(index) for index in cone.every_bet]
        closed = [Bet(vector, closed=True) for vector in (*payoffs, *map(cone.unit, range(cone.size)))]
        reduction = Cone(cone.size, closed).expose_faces([], closed_too=True)
        self._fair = {index: payoffs[index] for index in reduction.left if index < len(payoffs)}
        self._null = {
            index - len(payoffs): reduction.stakes[index] for index in reduction.left if index >= len(payoffs)
        }
        self._live = [outcome for outcome in range(cone.size) if outcome not in self._null]
        self._cycle = reduction.stakes  # at these stakes the fair bets lose at least that much at each null outcome

    def combinations(self, vectors: Sequence[Vector]) -> list[Sparse | None]:
        """For each vector in the subspace, stakes of any sign that match it off the null outcomes. Otherwise None."""
        fair = list(self._fair.items())
        columns = [vector.take(self._live) for vector in (*self._fair.values(), *vectors)]
        rows, scale = echelon(column.numerators for column in columns)

        def stakes(place: int) -> Sparse | None:
            used = {pivot: int(row[place]) for pivot, row in rows.items() if row[place]}
            if any(pivot >= len(fair) for pivot in used):
                return None
            unit = scale * columns[place].denominator
            return {fair[k][0]: Fraction(entry * columns[k].denominator, unit) for k, entry in used.items()}

        return list(map(stakes, range(len(fair), len(columns))))

    def stakes(self, vector: Vector, combination: Sparse) -> Sparse:
        """Stakes that are not negative, on bets that pay at most the vector. They add enough of the cycle."""
        needs = [-stake / self._cycle[index] for index, stake in combination.items()]
        if self._null:
            excess = combine([(-1, vector), *((stake, self._fair[index]) for index, stake in combination.items())])
            needs += [excess[outcome] / loss for outcome, loss in self._null.items()]
        times = max([Fraction(0), *needs])
        found = {index: combination.get(index, 0) + times * self._cycle[index] for index in self._fair}
        return {index: stake for index, stake in found.items() if stake}

"""Geometric sequences whose growth ratio is a formula."""

from __future__ import annotations

from fractions import Fraction
from functools import partial

from exact.core.answers import Value
from exact.core.gambles import Gamble
from exact.core.parameters.formulas import Formula
from exact.core.parameters.questions import closed_form, deferred
from exact.core.parameters.ranges import ParametersLike
from exact.core.spaces import GambleLike
from exact.core.tables import Table, Tabular
from exact.core.terms import Sort
from exact.errors import InputError
from exact.numbers.rationals import rational, whole
from exact.sequences.infinite import GeometricSequence


class ParametricSequence(Tabular):
    """The limits of a geometric sequence with the phases of a ``pattern``, and a ratio that is a formula above 1."""

    length = None

    def __init__(self, pattern: GeometricSequence, ratio: Formula, parameters: ParametersLike | None) -> None:
        self._pattern, self.ratio, self._parameters = pattern, ratio, parameters
        self.space, self.phases = pattern.space, pattern.phases

    def _corners(self, gamble: Gamble) -> list[Fraction]:
        """The past of a round weighs ``1 / (ratio - 1)`` times the round itself, and has the same average."""
        ratio = rational(self.ratio)
        if ratio <= 1:
            raise InputError("the ratio is not above 1")
        sums = [phase.length * phase.frequencies().vector.dot(gamble.vector) for phase in self.phases]
        lengths = [phase.length for phase in self.phases]
        return [
            (sum(sums) + (ratio - 1) * sum(sums[:done])) / (sum(lengths) + (ratio - 1) * sum(lengths[:done]))
            for done in range(len(sums))
        ]

    def _limit(self, which: str | int, gamble: Gamble) -> Value:
        corners, sequence = self._corners(gamble), self._pattern.to_json(None) | {"ratio": self.ratio.code}
        problem = {"kind": "form.cluster", "sequence": sequence, "gamble": gamble.to_json(), "which": which}
        if isinstance(which, int):
            return closed_form(problem, corners[which])
        return closed_form(problem, min(corners) if which == "liminf" else max(corners))

    def _asked(self, which: str | int, values: GambleLike) -> Formula:
        gamble = self.space.gamble(values)
        words = f"{which}({gamble})" if isinstance(which, str) else f"corner({which + 1}, {gamble})"
        ask = partial(self._limit, which, gamble)
        found: Formula = deferred(Sort.NUMBER, words, ask, [self, self.ratio, which, gamble], self._parameters)
        return found

    def liminf(self, gamble: GambleLike) -> Formula:
        """The least cluster point of the averages of a gamble."""
        return self._asked("liminf", gamble)

    def limsup(self, gamble: GambleLike) -> Formula:
        """The greatest cluster point of the averages of a gamble."""
        return self._asked("limsup", gamble)

    def corner(self, phase: int, gamble: GambleLike) -> Formula:
        """The limit of the averages of a gamble at the start of a phase, counted from 1."""
        if (number := whole(phase, "the number of a phase", least=1)) > len(self.phases):
            raise InputError(f"there is no phase {number}, only {len(self.phases)}")
        return self._asked(number - 1, gamble)

    def cluster_set(self) -> tuple[tuple[Formula, ...], ...]:
        """The masses of each corner of the closed polygonal line on which the averages cluster."""
        outcomes = [self.space.event([outcome]) for outcome in self.space]
        return tuple(tuple(self.corner(phase + 1, x) for x in outcomes) for phase in range(len(self.phases)))

    def _table(self) -> Table:
        return Table(
            f"Geometric sequence on {self.space.names()}, with {len(self.phases)} phases and ratio {self.ratio}"
        )

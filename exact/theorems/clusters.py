"""Geometric sequences whose growth ratio is a formula."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from operator import itemgetter
from typing import Any

from exact.checker.kernel.rational_functions import Undefined
from exact.core.spaces import GambleLike
from exact.core.tables import Table, Tabular
from exact.errors import InputError
from exact.numbers.rationals import whole
from exact.sequences import geometric
from exact.theorems.formulas import Formula, formula
from exact.theorems.gambles import entry, formulas_in
from exact.theorems.points import Workspace
from exact.theorems.questions import closed_form


class ParametricSequence(Tabular):
    """The limits of ``geometric(phases, ratio)``, as formulas. The ratio must be above 1 all over its range."""

    length = None

    def __init__(self, phases: Iterable[Any], ratio: Any, parameters: Any = None) -> None:
        self._pattern, self.ratio, self._parameters = geometric(phases, 2), formula(entry(ratio)), parameters
        self.space, self.phases = self._pattern.space, self._pattern.phases

    def _corners(self, field: Workspace, codes: list[str]) -> list[Any]:
        """The past of a round weighs ``1 / (ratio - 1)`` times the round itself, and has the same average."""
        ratio, values = field.number(self.ratio.code), list(map(field.number, codes))
        if ratio <= 1:
            raise Undefined("the ratio is not above 1")
        sums = [phase.length * sum(p * x for p, x in zip(phase.frequencies(), values)) for phase in self.phases]
        lengths = [phase.length for phase in self.phases]
        return [
            (sum(sums) + (ratio - 1) * sum(sums[:done])) / (sum(lengths) + (ratio - 1) * sum(lengths[:done]))
            for done in range(len(sums))
        ]

    def _picked(self, pick: Any, codes: list[str], field: Workspace) -> Any:
        return pick(self._corners(field, codes))

    def _asked(self, which: str | int, values: GambleLike, pick: Any) -> Formula:
        gamble, sequence = self.space.gamble(values), self._pattern.to_json(None) | {"ratio": self.ratio.code}
        problem = {"kind": "form.cluster", "sequence": sequence, "gamble": gamble.to_json(), "which": which}
        words = f"{which}({gamble})" if isinstance(which, str) else f"corner({which + 1}, {gamble})"
        used = formulas_in(self.ratio, gamble)
        return closed_form(words, problem, used, self._parameters, partial(self._picked, pick, gamble.to_json()))

    def liminf(self, gamble: GambleLike) -> Formula:
        """The least cluster point of the averages of a gamble."""
        return self._asked("liminf", gamble, min)

    def limsup(self, gamble: GambleLike) -> Formula:
        """The greatest cluster point of the averages of a gamble."""
        return self._asked("limsup", gamble, max)

    def corner(self, phase: int, gamble: GambleLike) -> Formula:
        """The limit of the averages of a gamble at the start of a phase, counted from 1."""
        if (number := whole(phase, "the number of a phase", least=1)) > len(self.phases):
            raise InputError(f"there is no phase {number}, only {len(self.phases)}")
        return self._asked(number - 1, gamble, itemgetter(number - 1))

    def cluster_set(self) -> tuple[tuple[Formula, ...], ...]:
        """The masses of each corner of the closed polygonal line on which the averages cluster."""
        outcomes = [self.space.event([outcome]) for outcome in self.space]
        return tuple(tuple(self.corner(phase + 1, x) for x in outcomes) for phase in range(len(self.phases)))

    def _table(self) -> Table:
        return Table(
            f"Geometric sequence on {self.space.names()}, with {len(self.phases)} phases and ratio {self.ratio}"
        )

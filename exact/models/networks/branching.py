"""Branch and bound: is the expectation of a table nonnegative in every Bayesian network?

The bound is the recursion in which each row takes its best vertex in each context. A network must take one vertex
for all contexts, so a row is in conflict if none is best in all. With no conflict the bound is attained.
The proof is the list of moves in depth-first order, as ``docs/certificates/networks.md`` describes.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from exact.limits import Budget
from exact.models.networks.cones import Lemmas
from exact.models.networks.elimination import SUM, EliminationStep, PickedVertices, earlier_weights, floats, magnitude
from exact.numbers.rational_functions import current_point
from exact.numbers.rationals import text
from exact.numbers.vectors import Rational
from exact.solver.system import Array

ProofStep: TypeAlias = list[object]
Fixed: TypeAlias = Mapping[int, Mapping[int, int]]  # by step and row, the vertex

_FEW_ROWS = 4  # in conflict at one step, so that all their combinations can be gone through
_SMALL_TABLE = 64


class Outcome(NamedTuple):
    """The ``moves`` of a proof, or else a ``choice`` that refutes the claim."""

    moves: list[ProofStep]
    choice: PickedVertices | None = None


class BoundLevel:
    """One step of the bound. ``means`` is by row, context and vertex, and ``table`` has the least of them."""

    def __init__(self, means: Array, unit: Rational) -> None:
        self.means, self.unit = means, unit
        self.least: Array = means.min(axis=2)
        self.table = self.least.ravel()

    def fixing(self, fixed: Mapping[int, int]) -> BoundLevel:
        means = self.means.copy()
        for row, vertex in fixed.items():
            means[row] = means[row, :, vertex, None]
        return BoundLevel(means, self.unit)

    @cached_property
    def _is_best(self) -> Array:
        return self.means == self.least[:, :, None]  # type: ignore[no-any-return]

    @cached_property
    def conflicts(self) -> Array:
        return np.flatnonzero(~np.any(self._is_best.all(axis=1), axis=1))

    @cached_property
    def best(self) -> Array:
        """The vertex of each row that is best in most contexts."""
        return self._is_best.sum(axis=1).argmax(axis=1)  # type: ignore[no-any-return]

    @cached_property
    def policy(self) -> Array:
        """The best vertex by row and context."""
        return self._is_best.argmax(axis=2)  # type: ignore[no-any-return]

    @cached_property
    def regrets(self) -> Array:
        """In floats, what each vertex loses in each context of the rows in conflict."""
        rows = self.conflicts
        return floats(self.means[rows] - self.least[rows, :, None], self.unit)

    @property
    def widest(self) -> int:
        """The row in conflict whose vertices differ most."""
        return int(self.conflicts[self.regrets.sum(axis=(1, 2)).argmax()])


class _Subproblem(NamedTuple):
    """To prove the claim where some rows are ``fixed``. The steps before ``start`` are settled."""

    start: int
    fixed: Fixed
    levels: list[BoundLevel]

    @property
    def bound(self) -> int:
        return self.levels[-1].table[0]  # type: ignore[no-any-return]


class NetworkBranchAndBound:
    """For one table. The claim is that no expectation is negative, or if it ``is_strict`` that each is positive."""

    def __init__(
        self, steps: Sequence[EliminationStep], table: Array, budget: Budget, *, is_strict: bool = False
    ) -> None:
        self._steps, self._table, self._budget, self._is_strict = steps, table, budget, is_strict
        self._lemmas: dict[int, Lemmas] = {}
        self._moves: list[ProofStep] = []
        self.work = 0
        self._goals = [_Subproblem(0, {}, self._completed([], {}))]

    def run(self) -> Outcome:
        while (outcome := self.advance()) is None:
            pass
        return outcome

    def advance(self) -> Outcome | None:
        """Work on one goal. None unless that ends the search."""
        goal = self._goals.pop()
        if goal.bound > 0 if self._is_strict else goal.bound >= 0:
            self._moves.append([])
        else:
            first = next((place for place, level in enumerate(goal.levels) if len(level.conflicts)), None)
            if first is None:
                return Outcome([], self._choice(goal))
            self._goals += self._subgoals(goal, first)
        return None if self._goals else Outcome(self._moves)

    def _spend(self, work: int) -> None:
        self.work += work
        self._budget.spend(work)

    def _completed(self, levels: list[BoundLevel], fixed: Fixed) -> list[BoundLevel]:
        """The bound from some of its first levels."""
        table, unit = (levels[-1].table, levels[-1].unit) if levels else (self._table, magnitude(self._table))
        for place in range(len(levels), len(self._steps)):
            step = self._steps[place]
            self._spend(step.work)
            vertices = step.vertices
            if place in fixed:
                vertices = vertices.copy()
                for row, vertex in fixed[place].items():
                    vertices[row] = vertices[row, :, vertex, None]
            levels.append(BoundLevel(step.spread(table) @ vertices, unit := unit * step.local.total))
            table = levels[-1].table
        return levels

    def _choice(self, goal: _Subproblem) -> PickedVertices:
        choice = [level.best.copy() for level in goal.levels]
        for place, rows in goal.fixed.items():
            choice[place][list(rows)] = list(rows.values())
        return {step.node: picks for step, picks in zip(self._steps, choice) if step.node != SUM}

    def _subgoals(self, goal: _Subproblem, first: int) -> list[_Subproblem]:
        """Make a move. ``first`` is the first step with a conflict, and the last goal returned is taken next."""
        if first > goal.start:
            if self._is_combination(goal, first):
                return []
            goal = goal._replace(start=first)
        is_narrow = len(goal.levels[first].conflicts) <= _FEW_ROWS and max(goal.fixed, default=0) <= first
        place, row = (first, goal.levels[first].widest) if is_narrow else self._costliest(goal, first)
        vertices = self._steps[place].candidates(row)
        mixtures = _mixtures(goal.levels[place].means[row], vertices) if place == goal.start else {}
        children = {vertex: self._child(goal, place, row, vertex) for vertex in vertices if vertex not in mixtures}
        order = sorted(children, key=lambda vertex: children[vertex].bound)
        self._moves.append(["split", place, row, order, list(mixtures.values())])
        return [children[vertex] for vertex in reversed(order)]

    def _is_combination(self, goal: _Subproblem, start: int) -> bool:
        """Settle the steps before ``start``. Does the table there follow from the lemmas? If not, it may become one."""
        table = goal.levels[start - 1].table
        if len(table) > _SMALL_TABLE or self._is_strict or current_point():  # lemmas are combined in whole numbers
            self._moves.append(["settle", start, False])
            return False
        lemmas = self._lemmas.setdefault(start, Lemmas(len(table)))
        self._spend(3000 + len(lemmas.tables) * len(table) // 10)
        if weights := lemmas.combination(table):
            self._moves.append(["combine", start, {str(part): text(weight) for part, weight in weights.items()}])
            return True
        is_lemma = max(goal.fixed, default=0) < start
        if is_lemma:
            lemmas.add(table)
        self._moves.append(["settle", start, is_lemma])
        return False

    def _child(self, goal: _Subproblem, place: int, row: int, vertex: int) -> _Subproblem:
        fixed = {**goal.fixed, place: {**goal.fixed.get(place, {}), row: vertex}}
        levels = [*goal.levels[:place], goal.levels[place].fixing({row: vertex})]
        return _Subproblem(goal.start, fixed, self._completed(levels, fixed))

    def _costliest(self, goal: _Subproblem, first: int) -> tuple[int, int]:
        """The step and the row, from ``first`` on, whose freedom lowers the bound most."""
        weights, found = np.ones(1), []
        for place in reversed(range(first, len(self._steps))):
            step, level = self._steps[place], goal.levels[place]
            if len(rows := level.conflicts):
                gains = (weights.reshape(len(step.rows), 1, -1)[rows] @ level.regrets)[:, 0].min(axis=1)
                found.append((gains.max(), -place, int(rows[gains.argmax()])))
            if place > first:
                policy = level.policy.copy()
                for row, vertex in goal.fixed.get(place, {}).items():
                    policy[row] = vertex
                masses = step.rough_vertices[step.rows[:, None], :, policy]
                weights = earlier_weights(step, weights, masses, len(goal.levels[place - 1].table))
        _, place, row = max(found)
        return -place, row


def _mixtures(means: Array, vertices: Sequence[int]) -> dict[int, ProofStep]:
    """The vertices that are in no context below a mixture of two others, each with those two and a share."""
    columns = {vertex: means[:, vertex] for vertex in vertices}
    found: dict[int, ProofStep] = {}
    if len(columns) > 2 and not current_point():  # a certificate's shares are numbers
        keys = max(means[:, list(vertices)].tolist(), key=lambda entries: max(entries) - min(entries))
        (low, a), *inner, (high, b) = sorted(zip(keys, vertices))
        for key, vertex in inner if high > low else ():
            if ((high - low) * columns[vertex] >= (high - key) * columns[a] + (key - low) * columns[b]).all():
                found[vertex] = [vertex, a, b, text(Fraction(high - key, high - low))]
    return found

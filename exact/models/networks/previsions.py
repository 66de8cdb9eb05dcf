"""The lower prevision in a credal network, as the root of the generalised Bayes rule.

A Bayesian network in which the condition ``B`` can happen gives a value ``mu``. Either branch and bound proves that
none expects a loss from ``I_B (f - mu)``, or it finds one with a lower value. There are finitely many.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import NamedTuple

import numpy as np

from exact.core.certificates import Json
from exact.errors import InputError, UndecidedError
from exact.models.networks.branching import Budget, Move, OutOfBudget, Search
from exact.models.networks.descent import descended
from exact.models.networks.elimination import Array, Choice, Factor, Local, Step, expectation, steps_for
from exact.models.networks.nodes import Node

_HALVINGS = 10  # of the gap, in search of an outer bound
_FREE = 1 << 62  # the budget of a search that cannot branch


def whole_local(node: Node) -> Local:
    """The node with its masses over one denominator."""
    total = lcm(*{point.denominator for row in node.rows for point in row.points})
    rows = [[[m * (total // p.denominator) for m in p.numerators] for p in row.points] for row in node.rows]
    return Local(len(node.states), node.parents, rows, total)


def _vacuous(local: Local) -> Local:
    return Local(local.size, (), [np.eye(local.size, dtype=int).tolist()], 1)


def written(steps: Sequence[Step], choice: Choice | None = None, moves: list[Move] | None = None) -> Json:
    """A part of a proof."""
    part: Json = {"order": [step.node for step in steps]}
    if choice is not None:
        part["choice"] = [picks.tolist() for picks in choice]
    return part if moves is None else part | {"moves": moves}


class Solution(NamedTuple):
    """The lower prevision is from ``low`` to ``high``. The Bayesian network of the ``picks`` gives the latter.

    The ``case`` of the condition is "positive", or else "null" or "impossible", and then the prevision is vacuous.
    """

    low: Fraction
    high: Fraction
    picks: dict[int, Array]
    case: str
    proof: Json


class Question:
    """The previsions of tables over the nodes ``about``, given that all of the events in ``condition`` happen."""

    def __init__(
        self, locals_: Sequence[Local], about: tuple[int, ...], condition: Sequence[Factor], rule: str, budget: int
    ) -> None:
        self._locals, self._about, self._condition, self._rule, self._budget = locals_, about, condition, rule, budget

    @cached_property
    def _steps(self) -> list[Step]:
        return steps_for(self._locals, self._about, self._condition)

    @cached_property
    def _case(self) -> tuple[str, Json, list[Step], Choice]:
        """Whether the condition can or must have probability zero, with the proof, and a Bayesian network."""
        if not self._condition:
            return "positive", {}, [], []
        steps, one = steps_for(self._locals, (), self._condition), np.ones(1, dtype=object)
        try:
            if self._rule == "natural":
                moves, choice = Search(steps, one, Budget(self._budget), least=1).run()
                if choice is not None:
                    return "null", {"null": written(steps, choice)}, steps, choice
                return "positive", {"positive": written(steps, moves=moves)}, [], []
            if expectation(steps, one, _first(steps)):
                return "positive", {}, [], []
            moves, choice = Search(steps, -one, Budget(self._budget)).run()
        except OutOfBudget:
            raise UndecidedError("the budget ended before it was known if the condition has probability zero") from None
        if choice is None:
            return "impossible", {"impossible": written(steps, moves=moves)}, [], []
        return "positive", {}, steps, choice

    def lower(self, payoffs: Sequence[int], width: Fraction) -> Solution:
        """The value, or bounds on it that are ``width`` apart or as close as the budget allows."""
        case, proof, known_steps, known = self._case
        gamble, picks = np.array(payoffs, dtype=object), _by_node(known_steps, known)
        if case != "positive":
            steps = steps_for(list(map(_vacuous, self._locals)), self._about, self._condition)
            _, start = Search(steps, -np.ones(len(gamble), dtype=object), Budget(_FREE)).run()
            if start is None:
                raise InputError("the condition is empty: no outcome satisfies it")
            low, high, choice, moves = self._minimum(steps, gamble, start, Fraction(0), _FREE)
        else:
            steps = self._steps
            start = [picks.get(step.node, first) for step, first in zip(steps, _first(steps))]
            low, high, choice, moves = self._minimum(steps, gamble, start, width, self._budget)
            picks = _by_node(steps, choice)
        return Solution(low, high, picks, case, proof | {"search": written(steps, choice, moves)})

    def _minimum(
        self, steps: list[Step], gamble: Array, choice: Choice, width: Fraction, work: int
    ) -> tuple[Fraction, Fraction, Choice, list[Move]]:
        """From a choice in which the condition can happen."""
        budget = Budget(work - work // 5)
        while True:
            value, choice = self._improved(steps, gamble, choice)
            low = max(value - width, Fraction(gamble.min()))
            try:
                moves, better = Search(steps, _less(gamble, low), budget).run()
            except OutOfBudget:
                return self._enclosed(steps, gamble, choice, work // 5)
            if better is None:
                return low, value, choice, moves
            choice = better

    def _improved(self, steps: list[Step], gamble: Array, choice: Choice) -> tuple[Fraction, Choice]:
        """The value of the choice, or of a better one that local search finds."""
        proposed = descended(steps, gamble, choice, is_ratio=bool(self._condition))
        valued = []
        for each in [choice] if proposed is choice else [choice, proposed]:
            if chance := expectation(steps, np.ones(len(gamble), dtype=object), each):
                valued.append((Fraction(expectation(steps, gamble, each), chance), each))
        return min(valued, key=lambda pair: pair[0])

    def _enclosed(
        self, steps: list[Step], gamble: Array, choice: Choice, work: int
    ) -> tuple[Fraction, Fraction, Choice, list[Move]]:
        """The further an outer bound is from the value, the shorter is its proof. The least payoff needs no search."""
        value, choice = self._improved(steps, gamble, choice)
        low, unproved, moves = Fraction(gamble.min()), value, list[Move]([[]])
        for _ in range(_HALVINGS):
            tried = ((low + unproved) / 2).limit_denominator(1 << 20)
            if not low < tried < unproved:
                break
            found, better = None, None
            with suppress(OutOfBudget):
                found, better = Search(steps, _less(gamble, tried), Budget(work // _HALVINGS)).run()
            if better is not None:
                unproved, choice = self._improved(steps, gamble, better)
                value = unproved
            elif found is None:
                unproved = tried
            else:
                low, moves = tried, found
        return low, value, choice, moves


def _less(gamble: Array, price: Fraction) -> Array:
    """In proportion to the gamble less the price."""
    gains: Array = gamble * price.denominator - price.numerator
    return gains


def _first(steps: Sequence[Step]) -> Choice:
    return [np.zeros(len(step.rows), dtype=np.intp) for step in steps]


def _by_node(steps: Sequence[Step], choice: Choice) -> dict[int, Array]:
    return {step.node: picks for step, picks in zip(steps, choice)}

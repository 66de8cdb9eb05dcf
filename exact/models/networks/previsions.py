"""The lower prevision in a credal network, as the root of the generalised Bayes rule.

A Bayesian network in which the condition ``B`` can happen gives a value ``mu``. Either branch and bound proves that
none expects a loss from ``I_B (f - mu)``, or it finds one with a lower value. There are finitely many.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import count
from math import ceil, isqrt, lcm
from typing import NamedTuple

import numpy as np

from exact.core.certificates import Json
from exact.core.parameters.questions import Undecidable
from exact.core.progress import track
from exact.errors import InputError, LimitError, UndecidedError
from exact.limits import Budget, OutOfBudget
from exact.models.networks.branching import NetworkBranchAndBound, Outcome, ProofStep
from exact.models.networks.descent import descended, rough, shaken
from exact.models.networks.elimination import Factor, NodeTable, PickedVertices, expectation
from exact.models.networks.nodes import NetworkNode
from exact.models.networks.orders import EliminationPlan, narrow_plan
from exact.models.networks.sweeping import swept
from exact.numbers.rational_functions import current_point
from exact.numbers.vectors import quotient
from exact.solver.system import Array

_HALVINGS = 10  # of the gap, in search of an outer bound
_LONG = 50  # goals, after which other orders of the nodes are tried too
_DEEP = 12  # steps, from which on a sweep is tried before any splitting
_WIDER = 10  # times as many entries as the narrowest order has
_GUESS_EVERY = 8  # goals at first, and later less often
_FREE = 1 << 62  # the budget of a search that cannot branch


def whole_local(node: NetworkNode) -> NodeTable:
    """The node with its masses over one denominator."""
    total = lcm(*{point.denominator for row in node.rows for point in row.points})
    rows = [[[m * (total // p.denominator) for m in p.numerators] for p in row.points] for row in node.rows]
    return NodeTable(len(node.states), node.parents, rows, total)


def _vacuous(local: NodeTable) -> NodeTable:
    return local if local.is_memory else NodeTable(local.size, (), [np.eye(local.size, dtype=int).tolist()], 1)


def _written(plan: EliminationPlan, choice: PickedVertices | None = None, moves: list[ProofStep] | None = None) -> Json:
    """A part of a proof."""
    part: Json = {"order": plan.order}
    if choice is not None:
        part["choice"] = [step.picks(choice).tolist() for step in plan.steps]
    return part if moves is None else part | {"moves": moves}


class NetworkBounds(NamedTuple):
    """The lower prevision is from ``low`` to ``high``. The Bayesian network of the ``choice`` gives the latter.

    The ``case`` of the condition is "positive", or else "null" or "impossible", and then the prevision is vacuous.
    """

    low: Fraction
    high: Fraction
    choice: PickedVertices
    case: str
    proof: Json


class NetworkQuery:
    """The previsions of tables over the nodes ``about``, given that all of the events in ``condition`` happen."""

    def __init__(
        self, locals_: Sequence[NodeTable], about: tuple[int, ...], condition: Sequence[Factor], rule: str, budget: int
    ) -> None:
        self._locals, self._about, self._condition, self._rule, self._budget = locals_, about, condition, rule, budget

    @cached_property
    def plan(self) -> EliminationPlan:
        return narrow_plan(self._locals, self._about, self._condition)

    @cached_property
    def long_plans(self) -> list[EliminationPlan]:
        """Those to try side by side, if the search is long."""
        plans = {}
        for fill in (EliminationPlan.by_branches, EliminationPlan.delaying):
            with suppress(LimitError):
                plan = fill(EliminationPlan(self._locals, self._about, self._condition))
                if plan.entries <= _WIDER * self.plan.entries:
                    plans[tuple(plan.order)] = plan
            plans = plans or {tuple(self.plan.order): self.plan}
        return [self.plan if order == tuple(self.plan.order) else plan for order, plan in plans.items()]

    @cached_property
    def _case(self) -> tuple[str, Json, PickedVertices]:
        """Whether the condition can or must have probability zero, with the proof, and a Bayesian network."""
        if not self._condition:
            return "positive", {}, {}
        plan, one = narrow_plan(self._locals, (), self._condition), np.ones(1, dtype=object)
        try:
            if self._rule == "natural":
                moves, choice = NetworkBranchAndBound(plan.steps, one, Budget(self._budget), is_strict=True).run()
                if choice is not None:
                    return "null", {"null": _written(plan, choice)}, choice
                return "positive", {"positive": _written(plan, moves=moves)}, {}
            if expectation(plan.steps, one, {}):
                return "positive", {}, {}
            moves, choice = NetworkBranchAndBound(plan.steps, -one, Budget(self._budget)).run()
        except OutOfBudget:
            raise UndecidedError("the budget ended before it was known if the condition has probability zero") from None
        if choice is None:
            return "impossible", {"impossible": _written(plan, moves=moves)}, {}
        return "positive", {}, choice

    def lower(self, payoffs: Sequence[int], width: Fraction) -> NetworkBounds:
        """The value, or bounds on it that are ``width`` apart or as close as the budget allows."""
        case, proof, choice = self._case
        gamble = np.array(payoffs, dtype=object)
        if case == "positive":
            minimum = _Incumbent(self, gamble, choice)
            low, search = minimum.outer_bound(width, self._budget)
            return NetworkBounds(low, minimum.value, minimum.choice, case, proof | {"search": search})
        vacuous = NetworkQuery(list(map(_vacuous, self._locals)), self._about, self._condition, "regular", _FREE)
        if vacuous._case[0] == "impossible":
            raise InputError("the condition is empty: no outcome satisfies it")
        found = vacuous.lower(payoffs, Fraction(0))
        return found._replace(choice=choice, case=case, proof=proof | found.proof)


class _Incumbent:
    """The best ``choice`` so far, in which the condition can happen, and its ``value``."""

    def __init__(self, question: NetworkQuery, gamble: Array, choice: PickedVertices) -> None:
        self._question, self._steps = question, question.plan.steps
        self._gamble, self._rough, self._least = gamble, rough(gamble), quotient(gamble.min(), 1)
        self._random = np.random.default_rng(0)
        self._may_sweep = len(self._steps) >= _DEEP and not current_point()  # its weights must be numbers
        self.value, self.choice, self._rough_value = quotient(gamble.max() + 1, 1), choice, np.inf
        self._improve(choice)

    def _accept(self, choice: PickedVertices) -> bool:
        """Keep a choice if it is better."""
        chance = expectation(self._steps, np.ones(len(self._gamble), dtype=object), choice)
        if not chance or (value := quotient(expectation(self._steps, self._gamble, choice), chance)) >= self.value:
            return False
        self.value, self.choice = value, choice
        return True

    def _improve(self, choice: PickedVertices) -> None:
        """From a choice that is known to be better."""
        self._rough_value, proposed = descended(self._steps, self._rough, choice)
        self._accept(proposed)
        if proposed is not choice:
            self._accept(choice)

    def _is_lucky(self) -> bool:
        """Whether local search from a random start finds a better choice."""
        value, choice = descended(self._steps, self._rough, shaken(self._steps, self.choice, self._random))
        if value >= self._rough_value:
            return False
        self._rough_value = value
        return self._accept(choice)

    def _proof(self, price: Fraction, budget: Budget) -> tuple[EliminationPlan, list[ProofStep]] | None:
        """That the value is at least the price. None if a better choice has turned up."""
        gains = self._gamble * price.denominator - np.array([price.numerator], dtype=object)
        searches = {self._question.plan: NetworkBranchAndBound(self._steps, gains, budget)}
        for turn in track(count(1), "Splitting into cases"):
            if turn == _LONG:
                plans = self._question.long_plans
                searches = {
                    plan: searches.get(plan) or NetworkBranchAndBound(plan.steps, gains, budget) for plan in plans
                }
            plan = min(searches, key=lambda each: searches[each].work)
            if outcome := (self._swept(gains, budget) if turn == 2 else None) or searches[plan].advance():
                if outcome.choice is None:
                    return plan, outcome.moves
                self._improve(outcome.choice)
                break
            if turn % (_GUESS_EVERY + isqrt(turn)) == 0 and self._is_lucky():
                break
        return None

    def _swept(self, gains: Array, budget: Budget) -> Outcome | None:
        """The outcome of a sweep, unless one has given up. It may take a third of the work that is left."""
        outcome, share = None, Budget(allowed := budget.left / 3)
        if self._may_sweep:
            with suppress(OutOfBudget):
                outcome = swept(self._steps, gains, share)
            budget.left -= allowed - max(share.left, 0)
        self._may_sweep = outcome is not None
        return outcome

    def outer_bound(self, width: Fraction, work: int) -> tuple[Fraction, Json]:
        """The value less the ``width``, or else as much as the work can prove, with the proof."""
        budget, found = Budget(work - work // 5), None
        low = self.value
        with suppress(OutOfBudget):  # a value that needs no cases is given exactly, whatever the width
            found = self._proof(low, Budget(sum(step.work for step in self._steps))) if width else None
        try:
            while found is None:
                found = self._proof(low := max(self.value - width, self._least), budget)
        except OutOfBudget:
            if current_point():
                raise Undecidable("the budget ended, and a formula cannot be known only between bounds") from None
            low, found = self._by_halving(work // 5)
        return low, _written(found[0], self.choice, found[1])

    def _by_halving(self, work: int) -> tuple[Fraction, tuple[EliminationPlan, list[ProofStep]]]:
        """The further an outer bound is from the value, the shorter is its proof. The least payoff needs no search."""
        low, unproved, best = self._least, self.value, (self._question.plan, list[ProofStep]([[]]))
        for _ in range(_HALVINGS):
            tried = (low + min(unproved, self.value)) / 2
            tried = tried.limit_denominator(ceil(100 / (tried - low))) if tried > low else low
            try:
                if tried > low and (found := self._proof(tried, Budget(work // _HALVINGS))):
                    low, best = tried, found
            except OutOfBudget:
                unproved = tried
        return low, best

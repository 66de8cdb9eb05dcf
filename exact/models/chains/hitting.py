"""The lower or upper probability of ever being in some states, and the expected time until then, from each state.

The graph of the rows gives the states whose probability is 0. On the others, policy iteration solves the fixed
point equation exactly. A time is finite exactly where the opposite probability is 1, and is found in the same way.
See Krak, T'Joens and De Bock, Hitting times and probabilities for imprecise Markov chains.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from exact.core.certificates import Json
from exact.models.chains.absorption import absorbed
from exact.models.processes.recursion import Transitions
from exact.models.processes.rows import Masses, OpenRow, TransitionRow, expected, least_state
from exact.numbers.rationals import text
from exact.numbers.vectors import Rational, sparse_json


class HittingProbabilities(NamedTuple):
    """The probability from each state. ``order`` has the other states where it is positive, nearest to the goal first.

    For a lower probability every measure of such a state, and for an upper one that of the ``policy``, gives mass to
    the goal or to a state before it.
    """

    values: Sequence[Rational]
    order: Sequence[int]
    policy: Mapping[int, Masses]

    def to_json(self, side: str) -> Json:
        proof = {"values": list(map(text, self.values)), "order": list(self.order)}
        return proof if side == "lower" else proof | {"policy": [sparse_json(self.policy[x]) for x in self.order]}


def reach(transitions: Transitions, goal: Sequence[bool], side: str) -> HittingProbabilities:
    """The ``side`` of the probability that the chain is ever in the goal."""
    rows = [transitions.rows[place] for place in transitions.after]
    policy = attracted(rows, goal, side)
    values, policy = _optimised({state: rows[state] for state in policy}, policy, list(map(int, goal)), 0, side)
    return HittingProbabilities(values, list(policy if side == "lower" else _in_order(policy, goal)), policy)


def times(
    transitions: Transitions, goal: Sequence[bool], side: str, sure: HittingProbabilities
) -> list[Rational | None]:
    """The ``side`` of the expected time, or None where it is infinite. ``sure`` is the opposite probability."""
    is_finite = [value == 1 for value in sure.values]
    rows: dict[int, TransitionRow] = {}
    for state in sure.order:
        row = transitions.rows[transitions.after[state]]
        if is_finite[state] and (kept := row if all(is_finite) else row.within(is_finite)):
            rows[state] = kept
    values, _ = _optimised(rows, {state: sure.policy[state] for state in rows}, [0] * len(goal), 1, side)
    return [value if finite else None for value, finite in zip(values, is_finite)]


def attracted(rows: Sequence[TransitionRow], goal: Sequence[bool], side: str) -> dict[int, Masses]:
    """The states from which the goal has a positive probability, nearest first, each with a measure towards it."""
    sources: list[list[int]] = [[] for _ in rows]
    anywhere = [state for state, row in enumerate(rows) if isinstance(row, OpenRow)]
    for state, row in enumerate(rows):
        for successor in row.floor if isinstance(row, OpenRow) else row.successors():
            sources[successor].append(state)
    sign = 1 if side == "lower" else -1
    signed, policy = [sign * inside for inside in goal], {}
    waiting, least = deque(range(len(rows))), least_state(signed)
    while waiting:
        state = waiting.popleft()
        if not signed[state] and expected(best := rows[state].lowest(signed, least), signed) != 0:
            policy[state], signed[state] = best, sign
            waiting += sources[state]
            if anywhere and signed[least] > min(signed):
                least = least_state(signed)
    return policy


def _in_order(policy: Mapping[int, Masses], goal: Sequence[bool]) -> list[int]:
    """The states of a policy that reaches the goal from each, by their distance from it."""
    import networkx as nx

    backwards = nx.DiGraph()
    backwards.add_node("goal")
    backwards.add_edges_from(("goal" if goal[y] else y, x) for x, masses in policy.items() for y in masses)
    return [state for _, state in nx.bfs_edges(backwards, "goal")]


def _optimised(
    rows: Mapping[int, TransitionRow], start: Mapping[int, Masses], outside: Sequence[Rational], cost: int, side: str
) -> tuple[list[Rational], dict[int, Masses]]:
    """Solve ``h = cost + side(h)`` on the states of the rows, where the others have their value ``outside``.

    The policy at the ``start`` must leave those states for sure. A measure is replaced only by a strictly better one,
    so each later policy does too.
    """
    policy, sign = dict(start), 1 if side == "lower" else -1
    while True:
        values = absorbed(policy, outside, Fraction(cost))
        signed = [sign * value for value in values]
        least, is_best = least_state(signed), True
        for state, row in rows.items():
            best = row.lowest(signed, least)
            if best != policy[state] and expected(best, signed) < signed[state] - sign * cost:
                policy[state], is_best = best, False
        if is_best:
            return values, policy

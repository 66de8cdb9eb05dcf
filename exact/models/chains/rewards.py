"""A sum of gambles as rewards along the path, so that a recursion need not remember the total so far."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from math import lcm
from typing import NamedTuple

from exact.core.variables import VariableGamble
from exact.core.variables.diagrams import Diagram, Layer, require_states
from exact.core.variables.evaluation import stretch_of
from exact.core.variables.leaves import Order


class RewardDiagram(NamedTuple):
    """A path pays ``rewards[time][outcome][state]`` at each step and then its leaf, all over the denominator."""

    diagram: Diagram
    rewards: Sequence[Layer | None]


def rewarded(gamble: VariableGamble, sign: int) -> RewardDiagram:
    """The gamble times the sign. A state has that of each summand that has begun and not ended."""
    constant, summands = gamble.summands()
    if len(summands) == 1:
        return RewardDiagram(gamble.diagram.paying(sign * leaf for leaf in gamble.diagram.leaves), ())
    order = Order(len(gamble.step_space))
    stretches = [stretch_of(summand.term, order) for summand in summands]
    denominator = lcm(constant.denominator, *(diagram.denominator for _, diagram in stretches))
    beginning = defaultdict(list)
    for start, diagram in stretches:
        factor = sign * denominator // diagram.denominator
        beginning[start].append(diagram.paying(factor * leaf for leaf in diagram.leaves).reduced())
    active: list[tuple[int, Diagram]] = []
    states: list[tuple[int, ...]] = [()]
    layers, rewards, stored = [], [], 0
    for time in range(gamble.length):
        active += [(time, diagram) for diagram in beginning[time]]
        states = [state + (0,) * len(beginning[time]) for state in states]
        stored += len(states) * max(1, len(active))
        require_states(stored)
        states, layer, paid = _step(active, states, time, order.outcomes)
        active = [(start, diagram) for start, diagram in active if start + diagram.length > time + 1]
        layers.append(layer)
        rewards.append(paid)
    leaves = [int(sign * constant * denominator)]
    return RewardDiagram(Diagram(order.outcomes, gamble.length, leaves, layers, denominator), rewards)


def _step(
    active: Sequence[tuple[int, Diagram]], states: Sequence[tuple[int, ...]], time: int, outcomes: int
) -> tuple[list[tuple[int, ...]], Layer, Layer | None]:
    """The next states, where each outcome leads, and what the summands that end here pay."""
    own = [diagram.layer(time - start) for start, diagram in active]
    ending = {place: each.leaves for place, (start, each) in enumerate(active) if start + each.length == time + 1}
    numbers: dict[tuple[int, ...], int] = {}
    known: dict[tuple[int, ...], tuple[list[int], list[int]]] = {}
    columns = []
    for moves in zip(*own) if own else [()] * outcomes:
        if (key := tuple(map(id, moves))) not in known:
            reached = [[move[part] for move, part in zip(moves, state)] for state in states]
            kept = (tuple(part for place, part in enumerate(state) if place not in ending) for state in reached)
            paid = [sum(leaves[state[place]] for place, leaves in ending.items()) for state in reached]
            known[key] = [numbers.setdefault(state, len(numbers)) for state in kept], paid
        columns.append(known[key])
    return list(numbers), [targets for targets, _ in columns], [paid for _, paid in columns] if ending else None

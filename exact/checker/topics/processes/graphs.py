"""Gambles on the first steps of a process, built as layered graphs."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeAlias, TypeVar

from ...allowance import room, spend
from ...arithmetic.graphs import MAX_STATES, TOO_LARGE, Graph, Payoff, numbered
from ...reading import Number, require

Conditioned: TypeAlias = Graph[tuple[Number, Number]]  # pays a gamble, and whether a condition holds
State = TypeVar("State", bound=Hashable)


def machine(
    outcomes: int,
    length: int,
    start: State,
    move: Callable[[int, State, int], State],
    payoff: Callable[[State], Payoff],
) -> Graph[Payoff]:
    """The graph of a machine that goes to ``move(step, state, outcome)``, with steps counted from 1."""
    states, stored = [start], 0
    layers: list[Sequence[Sequence[int]]] = []
    for step in range(1, length + 1):
        stored += len(states) * outcomes
        require(stored <= 4 * MAX_STATES, TOO_LARGE)
        spend(20 * len(states) * outcomes + 40)
        room(3 * stored + 30 * len(states) * outcomes)
        reached, states = numbered(move(step, state, x) for state in states for x in range(outcomes))
        layers.append([reached[x::outcomes] for x in range(outcomes)])
    return Graph(outcomes, length, list(map(payoff, states)), layers).merged()


def ignored(outcomes: int, width: int) -> Sequence[Sequence[int]]:
    """The layer in which each state stays, whatever the outcome."""
    spend(10 + outcomes // 8)
    return [range(width)] * outcomes


def from_the_start(graph: Graph[Payoff]) -> Graph[Payoff]:
    """The same gamble, with a layer for each skipped step."""
    if not graph.skipped:
        return graph
    graph = graph.merged()
    layers = [ignored(graph.outcomes, 1)] * graph.skipped + (graph.layers or [])
    return graph._replace(length=len(layers), layers=layers, skipped=0)


def paired(first: Graph[Payoff], second: Graph[State]) -> Graph[tuple[Payoff, State]]:
    """The graph that pays both payoffs. The two begin at the same step, where the first may have several states."""
    if first.layers is second.layers is None and first.length == second.length:
        return first.paying(zip(first.payoffs, second.payoffs))
    parts = first.merged(), second.merged()
    states = [(state, 0) for state in range(len(parts[0].layers[0][0]) if parts[0].layers else len(parts[0].payoffs))]
    layers: list[Sequence[Sequence[int]]] = []
    stored = 0
    for time in range(max(first.length, second.length)):
        left, right = (
            part.layers[time] if part.layers and time < part.length else ignored(part.outcomes, len(part.payoffs))
            for part in parts
        )
        distinct = {(id(one), id(other)): (one, other) for one, other in zip(left, right)}
        stored += len(states) * len(distinct)
        require(stored <= 4 * MAX_STATES, TOO_LARGE)
        spend(10 * len(states) * len(distinct) + 40 + 3 * first.outcomes)
        room(3 * stored + 30 * len(states) * len(distinct))
        reached, following = numbered((one[s], other[t]) for s, t in states for one, other in distinct.values())
        columns = {key: reached[place :: len(distinct)] for place, key in enumerate(distinct)}
        layers.append([columns[id(one), id(other)] for one, other in zip(left, right)])
        states = following
    payoffs = [(parts[0].payoffs[s], parts[1].payoffs[t]) for s, t in states]
    return Graph(first.outcomes, len(layers), payoffs, layers, first.skipped).merged()


def conditioned(gamble: Graph[Payoff], condition: Graph[Number] | None) -> Graph[tuple[Payoff, Number]]:
    """The graph that pays the gamble, and whether the condition holds."""
    return gamble.paying((payoff, 1) for payoff in gamble.payoffs) if condition is None else paired(gamble, condition)


def combined(graphs: Sequence[Graph[Number]], operation: Callable[[Sequence[Number]], Number]) -> Graph[Number]:
    """The graph that pays the sum, the product or the least of what some others pay.

    They are taken as they begin. The layers before that of each are ``settled``: it leaves them as they are.
    """
    tail, *others = sorted(graphs, key=lambda graph: (graph.skipped, graph.length))
    skipped, stored = tail.skipped, 0
    settled: list[Sequence[Sequence[int]]] = []
    for graph in others:
        if gap := graph.skipped - tail.skipped:
            tail = tail.merged()
            layers = (tail.layers or []) + [ignored(tail.outcomes, len(tail.payoffs))] * (gap - tail.length)
            settled += layers[:gap]
            stored += sum(len(layer[0]) for layer in layers[:gap])
            require(stored <= MAX_STATES, TOO_LARGE)
            tail = Graph(tail.outcomes, len(layers) - gap, tail.payoffs, layers[gap:], graph.skipped)
        both = paired(tail, graph)
        tail = both.paying(map(operation, both.payoffs))
    if not settled:
        return tail
    layers = settled + (tail.layers or [])
    return Graph(tail.outcomes, len(layers), tail.payoffs, layers, skipped)

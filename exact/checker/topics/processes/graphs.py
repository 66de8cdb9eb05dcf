"""Gambles on the first steps of a process, built as layered graphs."""

from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from typing import TypeVar

from ...allowance import room, spend
from ...kernel import recurrences
from ...kernel.recurrences import TOO_LARGE, Graph, Payoff, numbered
from ...reading import common_denominator, require

State = TypeVar("State", bound=Hashable)


def integers(values: Sequence[Fraction]) -> tuple[list[int], int]:
    """Numerators over the least common denominator, and that denominator."""
    scale = common_denominator(values)
    return [value.numerator * (scale // value.denominator) for value in values], scale


def machine(
    outcomes: int,
    length: int,
    start: State,
    move: Callable[[int, State, int], State],
    payoff: Callable[[State], Payoff],
) -> Graph:
    """The graph of a machine that goes to ``move(step, state, outcome)``, with steps counted from 1."""
    states, stored = [start], 0
    layers: list[Sequence[Sequence[int]]] = []
    for step in range(1, length + 1):
        stored += len(states) * outcomes
        require(stored <= 4 * recurrences.MAX_STATES, TOO_LARGE)
        spend(20 * len(states) * outcomes + 40)
        room(3 * stored + 30 * len(states) * outcomes)
        reached, states = numbered(move(step, state, x) for state in states for x in range(outcomes))
        layers.append([reached[x::outcomes] for x in range(outcomes)])
    return Graph(outcomes, length, list(map(payoff, states)), layers).merged()


def paired(first: Graph, second: Graph) -> Graph:
    """The graph that pays both payoffs."""
    if first.layers is second.layers is None and first.length == second.length:
        return first.paying(zip(first.payoffs, second.payoffs))
    first, second = first.merged(), second.merged()

    def advanced(graph: Graph, step: int, state: int, outcome: int) -> int:
        return graph.layers[step - 1][outcome][state] if graph.layers and step <= graph.length else state

    def move(step: int, states: tuple[int, int], outcome: int) -> tuple[int, int]:
        return advanced(first, step, states[0], outcome), advanced(second, step, states[1], outcome)

    def payoff(states: tuple[int, int]) -> Payoff:
        return first.payoffs[states[0]], second.payoffs[states[1]]

    return machine(first.outcomes, max(first.length, second.length), (0, 0), move, payoff)


def combined(graphs: Sequence[Graph], operation: Callable[[Payoff], Payoff]) -> Graph:
    """The graph that pays the sum, the product or the least of what some others pay."""
    middle = len(graphs) // 2
    if not middle:
        return graphs[0]
    both = paired(combined(graphs[:middle], operation), combined(graphs[middle:], operation))
    return both.paying(map(operation, both.payoffs))

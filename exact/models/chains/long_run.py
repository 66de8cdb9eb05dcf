"""The limit of the lower prevision of a gamble on step ``n``, as ``n`` grows.

A trap (see ``settling``) gives it exactly, or shows that there is none. Without one, an ergodic chain still has a
limit, which lies between the least and the greatest value of each ``T^n f``.
"""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from exact.core.certificates import Json
from exact.limits import OutOfBudget
from exact.models.chains.hitting import attracted
from exact.models.chains.settling import Orbit, TrappingRegion, find_cone, find_trap
from exact.models.processes.recursion import Transitions
from exact.numbers.rational_functions import current_point, unrecorded
from exact.numbers.rationals import text
from exact.numbers.vectors import Vector, combine, quotient
from exact.solver.echelon import first_dependence


class Cycle(NamedTuple):
    """The values to which the previsions tend in turn, from the first step on. One value is a limit."""

    values: list[Fraction]
    proof: Json


class LimitBounds(NamedTuple):
    """Bounds on the limit in an ergodic chain."""

    low: Fraction
    high: Fraction
    proof: Json


def limit_cycle(transitions: Transitions, gamble: Vector, budget: int) -> Cycle | None:
    """None if no trap is found."""
    orbit = Orbit(transitions, gamble, budget)
    with suppress(OutOfBudget):
        if found := (current_point() and _limit_in_cone(transitions, orbit)) or _limit_in_trap(orbit):
            trap, centre, proof = found
            by_step = {}
            for step in range(trap.start, trap.start + trap.steps):
                by_step[step % trap.steps], centre = orbit.at_start(centre), orbit.step(centre)
            values = [by_step[step] for step in range(trap.steps)]
            period = next(turn for turn in range(1, trap.steps + 1) if values[turn:] + values[:turn] == values)
            return Cycle(values[:period], {"trap": trap.to_json(), **proof})
    return None


def _limit_in_trap(orbit: Orbit) -> tuple[TrappingRegion, Vector, Json] | None:
    """A trap, the gamble to which every ``steps``-th one in it tends, and the rest of the proof."""
    trap = find_trap(orbit, with_first=False)
    return trap and (trap, trap.centre, {})


def _limit_in_cone(transitions: Transitions, orbit: Orbit) -> tuple[TrappingRegion, Vector, Json] | None:
    """The same. The differences of those gambles obey a recurrence, so one combination of them stays the same."""
    if (trap := find_cone(orbit, with_first=False)) is None:
        return None
    gambles = [orbit[trap.start + turn * trap.steps] for turn in range(len(orbit[0]) + 2)]
    changes = [later.plus(-1, earlier) for earlier, later in pairwise(gambles)]
    with unrecorded():
        factors = first_dependence(changes)
    assert factors is not None
    polynomial, ergodic = [*(-factor for factor in factors), Fraction(1)], _ergodicity(transitions)
    is_proved = sum(polynomial) != 0 if ergodic else _has_small_roots(polynomial)
    if not is_proved or any(combine(list(zip(polynomial, changes)))):
        return None
    limit = combine([(quotient(c, sum(polynomial)), gamble) for c, gamble in zip(polynomial, gambles)])
    return trap, limit, {"factors": list(map(text, factors))} | ({"ergodic": ergodic} if ergodic else {})


def _has_small_roots(polynomial: list[Fraction]) -> bool:
    """Whether the roots of a monic polynomial lie inside the unit circle, by the test of Schur and Cohn."""
    while len(polynomial) > 1:
        if not -1 < (constant := polynomial[0]) < 1:
            return False
        pairs = zip(polynomial[1:], polynomial[-2::-1])
        polynomial = [(own - constant * mirrored) / (1 - constant**2) for own, mirrored in pairs]
    return True


def limit_enclosure(transitions: Transitions, gamble: Vector, width: Fraction, budget: int) -> LimitBounds | None:
    """None unless the chain is ergodic. The bounds are rounded outwards at each step, which keeps them short."""
    ergodic = _ergodicity(transitions)
    if ergodic is None:
        return None
    whole, unit = transitions.whole, 10 ** (len(str(int(1 / width))) + 9)
    below = [entry * unit // gamble.denominator for entry in gamble.numerators]
    steps = 0
    while (max(below) - min(below) + steps + 1) > width * unit and (steps + 1) * 10 * whole.size <= budget:
        below, steps = [value // whole.total for value in whole.step(below)], steps + 1
    proof = {"ergodic": ergodic, "steps": steps, "unit": str(unit)}
    return LimitBounds(Fraction(min(below), unit), Fraction(max(below) + steps + 1, unit), proof)


def _ergodicity(transitions: Transitions) -> Json | None:
    """A state that can be reached from every state in just so many steps, where the chain is sure to come near it.

    The states that it leads to are then the only closed class, which is aperiodic and absorbing.
    """
    import networkx as nx

    rows = [transitions.rows[place] for place in transitions.after]
    graph = nx.DiGraph((x, y) for x, row in enumerate(rows) for y in row.successors())
    top, *others = nx.attracting_components(graph)
    if others or not nx.is_aperiodic(graph.subgraph(top)):
        return None
    order = list(attracted(rows, [state in top for state in range(len(rows))], "lower"))
    if len(order) + len(top) < len(rows):
        return None
    state = min(nx.nodes_with_selfloops(graph.subgraph(top)), default=min(top))
    reaching, steps = {state}, 0
    while len(reaching) < len(rows):
        reaching, steps = {x for y in reaching for x in graph.predecessors(y)}, steps + 1
    return {"state": state, "steps": steps, "order": order}

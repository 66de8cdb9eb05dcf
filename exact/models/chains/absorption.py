"""The linear equations of a precise chain that leaves some states for sure."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from heapq import heapify, heappop, heappush

from exact.errors import LimitError
from exact.models.processes.rows import Masses
from exact.numbers.algebraic import from_flint, to_flint
from exact.numbers.vectors import Rational

MAX_TANGLED_STATES = 1000
_CHEAP = 16  # products to eliminate one state. Beyond that, a dense matrix is faster


def absorbed(policy: Mapping[int, Masses], outside: Sequence[Rational], cost: Fraction) -> list[Rational]:
    """The solution of ``h(x) = cost + policy[x] . h`` on the states of the policy, with ``h = outside`` on the rest.

    States with few neighbours are eliminated one by one, which keeps a sparse chain sparse. FLINT solves the others.
    """
    links = {x: {y: mass for y, mass in masses.items() if y in policy} for x, masses in policy.items()}
    constants: dict[int, Rational] = {
        x: cost + sum(mass * outside[y] for y, mass in masses.items() if y not in policy)
        for x, masses in policy.items()
    }
    is_rational = all(isinstance(mass, int | Fraction) for masses in policy.values() for mass in masses.values())
    eliminated = _eliminate(links, constants, _CHEAP if is_rational else len(links) ** 2)
    values = list(outside)
    for state, value in zip(links, _solved_densely(links, constants)):
        values[state] = value
    for state, own in reversed(eliminated):
        values[state] = constants[state] + sum(mass * values[y] for y, mass in own.items())
    return values


def _eliminate(
    links: dict[int, dict[int, Rational]], constants: dict[int, Rational], most: int
) -> list[tuple[int, Masses]]:
    """Take states out of the equations, the cheapest first. Each is returned with its links to those then left."""
    sources = defaultdict(set)
    for state, own in links.items():
        for successor in own:
            sources[successor].add(state)

    def price(state: int) -> int:
        return len(sources[state] - {state}) * (len(links[state]) - 1 if state in links[state] else len(links[state]))

    queue, eliminated = [(price(state), state) for state in links], list[tuple[int, Masses]]()
    heapify(queue)
    while queue and queue[0][0] <= most:
        listed_price, state = heappop(queue)
        if state not in links or listed_price != price(state):
            continue
        stay = links[state].pop(state, Fraction(0))
        own = {y: mass / (Fraction(1) - stay) for y, mass in links.pop(state).items()}
        constants[state] /= Fraction(1) - stay
        earlier = sources.pop(state) - {state}
        for source in earlier:
            weight = links[source].pop(state)
            constants[source] += weight * constants[state]
            for successor, mass in own.items():
                links[source][successor] = links[source].get(successor, 0) + weight * mass
        for successor in own:
            sources[successor] = (sources[successor] | earlier) - {state}
        for neighbour in {*earlier, *own}:
            heappush(queue, (price(neighbour), neighbour))
        eliminated.append((state, own))
    return eliminated


def _solved_densely(links: Mapping[int, Masses], constants: Mapping[int, Rational]) -> list[Fraction]:
    if not links:
        return []
    if len(links) > MAX_TANGLED_STATES:
        raise LimitError(f"a hitting question may have at most {MAX_TANGLED_STATES:,} states that are densely linked")
    from flint import fmpq_mat

    places = {state: place for place, state in enumerate(links)}
    matrix = fmpq_mat(len(places), len(places))
    for state, place in places.items():
        matrix[place, place] = 1
        for successor, mass in links[state].items():
            matrix[place, places[successor]] -= to_flint(mass)
    solution = matrix.solve(fmpq_mat([[to_flint(constants[state])] for state in links]))
    return list(map(from_flint, solution.entries()))

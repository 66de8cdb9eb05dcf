"""The kinds ``networks.*``: a lower or upper prevision in a credal network under strong independence.

Its measures are the mixtures of the Bayesian networks that take one vertex of each row. Where the condition ``B`` has
positive probability, a mixture's conditional expectation lies between those of its parts. So the lower prevision is at
least ``mu`` if no such network expects a loss from ``I_B (f - mu)``, and at most the value that any one of them gives.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from graphlib import TopologicalSorter
from itertools import pairwise
from math import prod

from ...allowance import room, spend
from ...printing import listed, show
from ...reading import Json, Verified, array, fields, over_common_denominator, rational, require, string
from ...sharing import read_once
from .recursion import Proof, Step, expectation, steps_for
from .stated import Network, Node, Table, different


def read_network(problem: Json, proof: Json) -> Network:
    written, sets = problem["network"], proof.get("sets", [])
    return read_once(written, partial(Network, written, sets), sets, shelf="networks")


def _is_vacuous(nodes: list[Node], condition: list[Table], rule: str, proof: Json) -> bool:
    """Whether the condition has lower probability 0, for natural extension, or upper probability 0."""

    def steps(part: Json) -> list[Step]:
        return steps_for(nodes, different(part["order"], len(nodes)), [], condition)

    if part := proof.get("impossible"):
        Proof(steps(part)).follow([-1], part["moves"])
        return True
    if rule == "regular" or not condition:
        return False  # the network that attains the value gives the condition a positive probability
    if part := proof.get("null"):
        require(expectation(steps(part), [1], part["choice"]) == 0, "the condition has a positive probability")
        return True
    Proof(steps(proof["positive"]), is_strict=True).follow([1], proof["positive"]["moves"])
    return False


def _require_between(steps: Sequence[Step], payoffs: list[int], low: Fraction, high: Fraction, part: Json) -> None:
    chance = expectation(steps, [1] * len(payoffs), part["choice"])
    require(chance > 0, "the Bayesian network gives the condition probability 0")
    require(expectation(steps, payoffs, part["choice"]) <= high * chance, "the Bayesian network gives another value")
    [price], scale = over_common_denominator([low])
    Proof(steps).follow([payoff * scale - price for payoff in payoffs], part["moves"])


def _prevision(problem: Json, low: Fraction, high: Fraction, proof: Json) -> Verified:
    is_conditional = "given" in problem
    fields(problem, "kind network side gamble given rule" if is_conditional else "kind network side gamble")
    network, rule = read_network(problem, proof), problem.get("rule", "natural")
    require(rule in ("natural", "regular"), "the rule is unknown")
    gamble, sign = network.table(problem["gamble"]), {"lower": 1, "upper": -1}[string(problem["side"])]
    condition = list(map(network.event, array(problem.get("given", []))))
    nodes, count = list(network.nodes), len(network.nodes)
    *events, table = [each.on_memories(nodes) for each in (*condition, gamble)]
    if _is_vacuous(nodes, events, string(rule), proof):
        nodes[:count] = [node.vacuous() for node in network.nodes]  # then the Bayesian networks are the outcomes
    steps = steps_for(nodes, different(proof["search"]["order"], len(nodes)), table.nodes, events)
    least, most = (end * sign * gamble.denominator for end in (low, high)[::sign])
    _require_between(steps, [sign * entry for entry in gamble.entries], least, most, proof["search"])
    shown = listed(map(network.show_table, condition), len(condition), separator=" and ")
    given = f" given {shown}, by {rule} extension," if condition else ""
    value = show(low) if low == high else f"from {show(low)} to {show(high)}"
    statement = f"the {problem['side']} prevision of {network.show_table(gamble)}{given} is {value}\n{network}"
    return Verified(statement)


def _value(problem: Json, answer: Json, proof: Json) -> Verified:
    return _prevision(problem, rational(answer), rational(answer), proof)


def _bounds(problem: Json, answer: Json, proof: Json) -> Verified:
    low, high = map(rational, array(answer, 2))
    return _prevision(problem, low, high, proof)


def joint_payoffs(network: Network, gambles: list[Table], condition: Sequence[Table]) -> list[list[Fraction]]:
    """What some gambles can pay together, where all of some events happen."""
    tables = [*gambles, *condition]
    order = TopologicalSorter[int]({place: [] for table in tables for place in table.nodes})
    for table in tables:
        for earlier, later in pairwise(table.nodes if table.layers else ()):
            order.add(later, earlier)
    unread = [set(table.nodes) for table in tables]
    states = {(0,) * len(tables)}  # of each diagram, or the position in each table so far
    for place in order.static_order():
        moves, values = [_move(network, table, place) for table in tables], range(network.nodes[place].size)
        spend(10 * len(tables) * len(states) * len(values))
        room(7 * len(tables) * len(states) * len(values))
        states = {tuple(move(at, x) for move, at in zip(moves, state)) for state in states for x in values}
        for event in (event for event in range(len(gambles), len(tables)) if place in unread[event]):
            unread[event].remove(place)
            if not unread[event]:  # it is settled, so its state need not be remembered
                inside = (state for state in states if tables[event].entries[state[event]])
                states = {(*state[:event], 0, *state[event + 1 :]) for state in inside}
    return [[each.entries[at] * Fraction(1, each.denominator) for each, at in zip(gambles, state)] for state in states]


def _move(network: Network, table: Table, place: int) -> Callable[[int, int], int]:
    """The next state, from the state and the value of a node."""
    if place not in table.nodes:
        return lambda state, value: state
    time = table.nodes.index(place)
    if table.layers:
        return lambda state, value: table.layers[time][state][value]
    stride = prod(network.nodes[later].size for later in table.nodes[time + 1 :])
    return lambda state, value: state + stride * value


KINDS = {"value": _value, "bounds": _bounds}

"""The probability of ever being in a goal, and the expected time until then, from each state of a chain.

Each is the least nonnegative solution of its equation, so any nonnegative solution bounds it from above. It is no
smaller either if the chain is sure to leave the states that are not yet settled: under every policy for a lower
probability, and under one that attains the solution for an upper one.
"""

from collections.abc import Sequence
from fractions import Fraction

from ...reading import Json, array, fields, integer, rational, require, vector, weights
from .stated import Chain, mean

SIGNS = {"lower": 1, "upper": -1}


def require_attracted(chain: Chain, goal: set[int], order: Sequence[int]) -> None:
    """Each measure in the row of each state in turn gives mass to the goal, or to a state before it."""
    reached = [int(state in goal) for state in range(chain.space.size)]
    for state in order:
        require(chain.row_after(state).least_mean(reached) > 0, "a state need not lead towards the goal")
        reached[state] = 1


def read_states(chain: Chain, written: Json) -> list[int]:
    return [integer(state, below=chain.space.size) for state in array(written)]


def chances(chain: Chain, goal: set[int], side: str, proof: Json) -> list[Fraction]:
    """The lower or upper probability from each state."""
    fields(proof, "values order policy" if side == "upper" else "values order")
    values, order = vector(proof["values"], chain.space.size), read_states(chain, proof["order"])
    signed, ordered = [SIGNS[side] * value for value in values], set(order)
    for state, value in enumerate(values):
        if state in goal:
            require(value == 1, "the probability in the goal is not 1")
        else:
            require(value > 0 if state in ordered else value == 0, "the order is not of the states with a chance")
            require(chain.row_after(state).least_mean(signed) == signed[state], "the probabilities are no fixed point")
    if side == "lower":
        require_attracted(chain, goal, order)
        return values
    reached = set(goal)
    for state, written in zip(order, array(proof["policy"], len(order))):
        masses = weights(written, chain.space.size)
        require(chain.row_after(state).has(masses), "a measure of the policy is not in its row")
        require(mean(masses, values) == values[state], "the policy does not attain the probabilities")
        require(not reached.isdisjoint(masses), "the policy does not lead towards the goal")
        reached.add(state)
    return values


def times(chain: Chain, goal: set[int], side: str, proof: Json) -> list[Fraction | None]:
    """The lower or upper expected time from each state, or None where it is infinite.

    It is infinite where the opposite probability is below 1. On the other states, a finite solution is the only one.
    """
    sure = chances(chain, goal, "upper" if side == "lower" else "lower", proof["chances"])
    finite = {state for state, chance in enumerate(sure) if chance == 1}
    written: Sequence[object] = array(proof["times"], chain.space.size)
    values = [None if each is None else rational(each) for each in written]
    require(finite == {state for state, time in enumerate(values) if time is not None}, "a time is wrongly infinite")
    signed = [0 if time is None else SIGNS[side] * time for time in values]
    for state in finite:
        row = chain.row_after(state)
        kept = row if len(finite) == len(values) else row.within(finite)
        if state in goal:
            require(signed[state] == 0, "the time in the goal is not 0")
        else:
            assert kept is not None  # a member that attains the chance 1 stays where the chance is 1
            require(kept.least_mean(signed) + SIGNS[side] == signed[state], "the times are no fixed point")
    return values

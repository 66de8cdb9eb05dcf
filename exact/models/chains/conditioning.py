"""The lower prevision of a gamble ``f`` on the steps of a chain, given an event ``B``.

By regular extension it is the least ratio ``E(I_B f) / P(B)`` over the policies with ``P(B) > 0``. Natural extension
agrees where every policy has that. Otherwise it rests on the desirable gambles. A gamble is desirable or zero after
a past exactly when its lower prevision there is positive, or it is so after every next state. Call ``r(h)`` the least
ratio after the past ``h`` if every policy gives ``B`` a chance there, and minus infinity if not. Then the value is

    the least, over the paths in B, of the greatest of f on the path and r(h) for the pasts h along it.

Both are found by Dinkelbach's iteration: the best policy against the present value has smaller ratios, if any has.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from exact.core.progress import track
from exact.core.variables.diagrams import Diagram
from exact.errors import InputError
from exact.models.processes.recursion import Transitions, ValueTable
from exact.models.processes.rows import expected
from exact.numbers.vectors import Rational, quotient


class Conditional(NamedTuple):
    """A least value in units of the leaves. It ``is_ratio`` if one policy with ``P(B) > 0`` attains it."""

    value: Rational
    is_ratio: bool


def least_conditional(transitions: Transitions, gain: Diagram, event: Diagram, rule: str) -> Conditional:
    """``gain`` is the gamble called off outside the event, on the same graph."""
    transitions.require_affordable(gain)
    payoffs = [payoff for payoff, inside in zip(gain.leaves, event.leaves) if inside]
    if not payoffs:
        raise InputError("the condition is empty: no path satisfies it")
    ceiling, has_chance = max(payoffs) + Fraction(1), _sure_chances(transitions, event)
    if has_chance[0][0][0] or rule == "regular":
        found = _descended(transitions, gain, event, ceiling, None)
        if found < ceiling:
            return Conditional(found, is_ratio=True)
    return Conditional(_descended(transitions, gain, event, ceiling, has_chance), is_ratio=False)


def _sure_chances(transitions: Transitions, event: Diagram) -> list[ValueTable]:
    """For each time, whether every policy gives the event a chance from each past."""
    tables: list[ValueTable] = [[event.leaves] * len(transitions.rows)]
    for time in reversed(range(event.length)):
        by_state = (transitions.lower(later, time) for later in zip(*transitions.columns(event, time, tables[-1])))
        tables.append([bytes(chance > 0 for chance in chances) for chances in zip(*by_state)])
    return tables[::-1]


def _descended(
    transitions: Transitions, gain: Diagram, event: Diagram, value: Rational, has_chance: Sequence[ValueTable] | None
) -> Rational:
    while (better := _improved(transitions, gain, event, value, has_chance)) < value:
        value = better
    return value


def _improved(
    transitions: Transitions, gain: Diagram, event: Diagram, value: Rational, has_chance: Sequence[ValueTable] | None
) -> Rational:
    """What the best policy against ``value`` gives: its ratio, or with ``has_chance`` its natural extension."""
    top, bottom, count = value.numerator, value.denominator, len(transitions.rows)
    gains: ValueTable = [[payoff * bottom - inside * top for payoff, inside in zip(gain.leaves, event.leaves)]] * count
    chances: ValueTable = [event.leaves] * count
    bounds: ValueTable = [[payoff if inside else value for payoff, inside in zip(gain.leaves, event.leaves)]] * count

    def ratio(row: int, state: int) -> Rational:
        return value + quotient(gains[row][state], bottom * chances[row][state])

    for time in track(reversed(range(gain.length)), "steps", gain.length):
        later = zip(zip(*transitions.columns(gain, time, gains)), zip(*transitions.columns(gain, time, chances)))
        by_state = [
            [(expected(best, own), expected(best, its)) for best in transitions.lowest(own, time)] for own, its in later
        ]
        gains, chances = ([[pair[part] for pair in pairs] for pairs in zip(*by_state)] for part in (0, 1))
        if has_chance is not None:
            least = list(map(min, zip(*transitions.columns(gain, time, bounds))))
            bounds = [
                [max(ratio(row, state), least[state]) if is_sure else least[state] for state, is_sure in enumerate(own)]
                for row, own in enumerate(has_chance[time])
            ]
    if has_chance is not None:
        bound: Rational = bounds[0][0]
        return bound
    return ratio(0, 0) if gains[0][0] < 0 else value


def is_accepted(transitions: Transitions, gain: Diagram, values: Sequence[ValueTable]) -> bool:
    """Whether a gamble is desirable or zero, given its lower previsions from the last time to the first."""
    accepted: ValueTable = [[payoff >= 0 for payoff in gain.leaves]] * len(transitions.rows)
    for time, table in zip(reversed(range(gain.length)), values[1:]):
        throughout = list(map(all, zip(*transitions.columns(gain, time, accepted))))
        accepted = [[value > 0 or later for value, later in zip(own, throughout)] for own in table]
    return bool(accepted[0][0])

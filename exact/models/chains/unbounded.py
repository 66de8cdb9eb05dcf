"""Gambles on the whole of an endless path: whether and when it first meets some states."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NoReturn

from exact.core.certificates import Json
from exact.core.gambles import Gamble
from exact.core.spaces import EventLike, Outcome
from exact.core.variables import VariableGamble
from exact.core.variables.diagrams import Diagram, Move, called_off, explore
from exact.errors import InputError
from exact.models.chains.conditioning import least_conditional
from exact.models.chains.hitting import reach, times
from exact.models.processes.recursion import Transitions, lower_value
from exact.numbers.rationals import text
from exact.numbers.vectors import Rational

OPPOSITE = {"lower": "upper", "upper": "lower"}


@dataclass(frozen=True)
class Hitting:
    """What ``eventually`` and ``hitting_time`` return. Call it with a path that meets the goal for its payoff."""

    word: Literal["eventually", "hitting_time"]
    goal: Gamble | tuple[Outcome, ...]

    def __call__(self, path: Iterable[Outcome]) -> Fraction:
        goal = self.goal.as_event() if isinstance(self.goal, Gamble) else self.goal
        for steps, state in enumerate(path):
            if state in goal:
                return Fraction(1 if self.word == "eventually" else steps)
        raise InputError(f"{self} is about an endless path, and this one ends before it meets the goal")

    def __bool__(self) -> NoReturn:
        raise InputError(f"{self} is neither true nor false, so it cannot be joined by 'and' or 'or'")

    def __str__(self) -> str:
        return f"{self.word}({self.goal if isinstance(self.goal, Gamble) else list(self.goal)})"


def _goal(goal: EventLike) -> Gamble | tuple[Outcome, ...]:
    if isinstance(goal, VariableGamble):
        raise InputError("the goal is a set of states, and is about no step. Make it with space.event([...])")
    if isinstance(goal, Gamble):
        return goal.as_event()
    if isinstance(goal, str) or not isinstance(goal, Iterable):
        raise InputError("give the goal as an event or a list of states, such as ['goal']")
    return tuple(goal)


def eventually(goal: EventLike) -> Hitting:
    """The event that a Markov chain is ever in the goal, which is an event or a list of states. The start counts.

    The answer's ``from_states`` has the value from each state.

    >>> from exact import Space, eventually, markov_chain
    >>> start = Space(["play", "win", "lose"]).measure([1, 0, 0])
    >>> play = {"play": ("1/3", "1/2"), "win": ("1/7", "1/3"), "lose": ("1/5", "1/2")}
    >>> game = markov_chain(start, {"play": play, "win": {"win": 1}, "lose": {"lose": 1}})
    >>> print(game.lower(eventually(["win"])), game.upper(eventually(["win"])))
    2/9 5/8
    """
    return Hitting("eventually", _goal(goal))


def hitting_time(goal: EventLike) -> Hitting:
    """The number of steps that an endless Markov chain takes until it is in the goal. That is 0 if it starts there.

    Its prevision is infinite if the goal may be missed for ever. Such an answer equals ``math.inf``, and has a
    certificate like any other. The answer's ``from_states`` has the value from each state.

    >>> from exact import Space, hitting_time, markov_chain
    >>> start = Space(["wait", "go"]).measure([1, 0])
    >>> light = markov_chain(start, {"wait": {"wait": ("1/2", 1), "go": (0, "1/2")}, "go": {"go": 1}})
    >>> print(light.lower(hitting_time(["go"])), light.upper(hitting_time(["go"])))
    2 inf
    """
    return Hitting("hitting_time", _goal(goal))


@dataclass(frozen=True)
class HittingSolution:
    """A prevision and the values ``from_states``, where None is infinite, with their proof.

    It ``is_ratio`` unless it rests on the natural extension given an event that may have probability zero.
    """

    value: Rational | None
    from_states: Sequence[Rational | None]
    proof: Callable[[], Json]
    is_ratio: bool


def solved(
    transitions: Transitions, word: str, goal: Sequence[bool], side: str, given: Diagram | None, rule: str
) -> HittingSolution:
    """Beyond the last step of the condition, the gamble may be replaced by its prevision from the state there."""
    is_time, sign, ratios = word == "hitting_time", 1 if side == "lower" else -1, []
    chances = reach(transitions, goal, OPPOSITE[side] if is_time else side)
    from_states = times(transitions, goal, side, chances) if is_time else chances.values
    cut, payoffs = _cut_off(goal, from_states, 1 if given is None else given.length, is_time)
    cut, event = (cut, None) if given is None else called_off(cut, given)
    has_infinity = any(payoffs[leaf] is None for leaf in cut.leaves)

    def prevision(finite: int, infinite: int) -> Rational:
        """With the finite payoffs times the first number, and the second in place of infinity."""
        pays = map(payoffs.__getitem__, cut.leaves)
        gain = cut.paying(sign * (infinite if pay is None else finite * pay) for pay in pays)
        if event is None:
            return sign * lower_value(gain, transitions)
        found = least_conditional(transitions.whole, gain, event, rule)
        ratios.append(found.is_ratio)
        return sign * found.value

    value, stand_in = None, 0
    if not has_infinity or prevision(0, 1) == 0:
        value = prevision(1, stand_in)
        # A lower prevision is concave in the stand-in, so it stops growing for good once it has done so.
        while has_infinity and value != prevision(1, stand_in + 1):
            stand_in = 2 * stand_in + 1
            value = prevision(1, stand_in)

    def proof() -> Json:
        stated = {"chances": chances.to_json(OPPOSITE[side] if is_time else side), "stand_in": str(stand_in)}
        return stated | ({"times": [None if each is None else text(each) for each in from_states]} if is_time else {})

    return HittingSolution(value, from_states, proof, all(ratios))


def _cut_off(
    goal: Sequence[bool], from_states: Sequence[Rational | None], length: int, is_time: bool
) -> tuple[Diagram, list[Rational | None]]:
    """A diagram whose leaves are places in a list of payoffs, which starts with 0 for paths that are called off.

    A state is empty while the goal is missed, and then holds the step and the state that fix the payoff.
    """
    payoffs: list[Rational | None] = [0]

    def move_at(step: int) -> Move[tuple[int, ...]]:
        def move(fixed: tuple[int, ...], state: int) -> tuple[int, ...]:
            if fixed or goal[state]:
                return fixed or (step, -1)
            return (step, state) if step == length else ()

        return move

    def place(fixed: tuple[int, ...]) -> int:
        step, state = fixed
        rest = from_states[state] if state >= 0 else int(not is_time)
        payoffs.append(rest if rest is None or not is_time else step - 1 + rest)
        return len(payoffs) - 1

    missed: tuple[int, ...] = ()
    return explore(len(goal), length, missed, move_at, place), payoffs

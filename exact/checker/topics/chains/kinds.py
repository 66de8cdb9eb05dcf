"""The kinds ``chains.*``: what is claimed about a Markov chain."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from ...arithmetic.graphs import Graph
from ...printing import listed, show
from ...reading import (
    Json,
    Number,
    Verified,
    array,
    fields,
    integer,
    over_common_denominator,
    rational,
    require,
    string,
    vector,
)
from ..processes.graphs import conditioned, machine
from ..processes.paths import read_path
from . import hitting, long_run
from .hitting import SIGNS
from .paths import from_states, is_lower, offered, read_condition, read_sum, require_within
from .stated import Chain


def _verified(chain: Chain, statement: str) -> Verified:
    return Verified(f"in {chain}, {statement}")


def _is_regular(problem: Json) -> bool:
    """A problem names its rule only if that is not natural extension."""
    require(problem.get("rule", "regular") == "regular", "the rule is unknown")
    return "rule" in problem


def _prevision(chain: Chain, problem: Json, name: str, given: str, value: str) -> Verified:
    rule = f", by {'regular' if _is_regular(problem) else 'natural'} extension,"
    return _verified(chain, f"the {problem['side']} prevision of {name}{given}{rule if given else ''} is {value}")


def _value(problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind chain side gamble", "given rule")
    chain, sign, value = Chain(problem["chain"], proof), SIGNS[string(problem["side"])], rational(answer)
    condition, given = read_condition(chain, problem)
    if condition is None:
        graph, rewards, denominator, name = read_sum(problem["gamble"], chain.space, sign)
        lower = chain.at_start(from_states(chain, graph, rewards))
        is_right = lower == sign * value * denominator * chain.total**graph.length
        require_within(chain, graph)
    else:
        gamble, name = read_path(problem["gamble"], chain.space)
        require_within(chain, gamble)
        signed = gamble.paying(sign * payoff for payoff in gamble.payoffs)
        is_right = is_lower(chain, conditioned(signed, condition), _is_regular(problem), sign * value)
    require(is_right, "the recursion gives another value")
    return _prevision(chain, problem, name, given, show(value))


def is_desirable(problem: Json, proof: Json) -> bool:
    """Whether the gamble of a checked prevision is desirable, after what the chain has observed."""
    chain = Chain(problem["chain"], proof)
    both = conditioned(read_path(problem["gamble"], chain.space)[0], read_condition(chain, problem)[0])
    return any(payoff * inside != 0 for payoff, inside in both.payoffs) and offered(chain, both, 0, 0).is_accepted


def _cut_off(
    goal: set[int], values: Sequence[Number | None], condition: Graph[Number] | None, is_time: bool
) -> Graph[tuple[Number | None, Number]]:
    """The gamble with its condition. Its prevision from the last step of that stands for what follows.

    A state holds the step and the state that fix the payoff, once there are such. None is an infinite payoff.
    """
    length = 1 if condition is None else condition.length

    def move(step: int, fixed: tuple[int, ...], state: int) -> tuple[int, ...]:
        if fixed:
            return fixed
        if state in goal:
            return step, min(goal)
        return (step, state) if step == length else ()

    def payoff(step: int, state: int) -> Number | None:
        rest = values[state]
        return step - 1 + rest if is_time and rest is not None else rest

    start: tuple[int, ...] = ()
    both = conditioned(machine(len(values), length, start, move, lambda fixed: fixed), condition)
    return both.paying((payoff(*fixed) if inside else 0, inside) for fixed, inside in both.payoffs)


def _hitting(is_time: bool, problem: Json, answer: Json, proof: Json) -> Verified:
    """An infinite payoff is the limit of a growing stand-in.

    The prevision is infinite if that of the payoff's event is positive. An upper one does not see the stand-in
    otherwise. A lower one is concave in it, so it has reached its limit if a greater stand-in changes nothing.
    """
    fields(problem, "kind chain side goal", "given rule")
    chain, side = Chain(problem["chain"], proof), string(problem["side"])
    require(chain.length is None, "the chain has an end")
    goal, (condition, given) = set(hitting.read_states(chain, problem["goal"])), read_condition(chain, problem)
    values = (
        hitting.times(chain, goal, side, proof) if is_time else hitting.chances(chain, goal, side, proof["chances"])
    )
    both, sign = _cut_off(goal, values, condition, is_time), SIGNS[side]
    has_infinity = any(payoff is None for payoff, _ in both.payoffs)

    def has_prevision(finite: int, infinite: int, value: Number) -> bool:
        payoffs = ((sign * (infinite if pay is None else finite * pay), inside) for pay, inside in both.payoffs)
        return is_lower(chain, both.paying(payoffs), _is_regular(problem), sign * value)

    require((has_infinity and not has_prevision(0, 1, 0)) == (answer == "inf"), "it is wrongly infinite or finite")
    if answer != "inf":
        stand_in = integer(proof["stand_in"])
        tried = [stand_in, stand_in + 1] if has_infinity else [stand_in]
        require(all(has_prevision(1, each, rational(answer)) for each in tried), "the recursion gives another value")
    name = f"{'the time until' if is_time else 'ever reaching'} {chain.space.show_event(sorted(goal))}"
    return _prevision(chain, problem, name, given, "infinite" if answer == "inf" else show(rational(answer)))


def _moving(problem: Json, proof: Json) -> tuple[Chain, int, list[Fraction], str]:
    """The chain, the sign of the side, the lower prevision of the signed gamble given each first state, and words."""
    fields(problem, "kind chain side gamble")
    chain, sign = Chain(problem["chain"], proof), SIGNS[string(problem["side"])]
    require(chain.length is None and not chain.observed, "the chain has an end, or has been updated")
    graph, name = read_path(problem["gamble"], chain.space)
    whole, denominator = over_common_denominator([sign * payoff for payoff in graph.payoffs])
    unit = Fraction(1, denominator * chain.total ** (graph.length - 1))
    values = [value * unit for value in from_states(chain, graph.paying(whole))]
    return chain, sign, values, f"the {problem['side']} prevision of ({name}) from step n on"


def _limit(problem: Json, answer: Json, proof: Json) -> Verified:
    chain, sign, gamble, words = _moving(problem, proof)
    long_run.require_limit(chain, gamble, sign * rational(answer), proof)
    return _verified(chain, f"{words} tends to {show(rational(answer))}")


def _limit_bounds(problem: Json, answer: Json, proof: Json) -> Verified:
    chain, sign, gamble, words = _moving(problem, proof)
    low, high = vector(answer, 2)
    require(all(low <= sign * end <= high for end in long_run.limit_bounds(chain, gamble, proof)), "the bounds fail")
    return _verified(chain, f"{words} tends to a limit from {show(low)} to {show(high)}")


def _by_step(problem: Json, answer: Json, proof: Json) -> Verified:
    chain, sign, gamble, words = _moving(problem, proof)
    fields(answer, "values factors", "closed")
    first, factors = (list(map(rational, array(answer[key]))) for key in ("values", "factors"))
    long_run.require_recurrence(chain, gamble, [sign * value for value in first], factors, proof)
    if "closed" in answer:
        long_run.require_closed_form(answer["closed"], first, factors)
    shown = [f"[{listed(map(show, numbers), len(numbers))}]" for numbers in (first, factors)]
    return _verified(chain, f"{words} is at first {shown[0]}, and then the values just before it times {shown[1]}")


KINDS = {
    "value": _value,
    "eventually": partial(_hitting, False),
    "hitting_time": partial(_hitting, True),
    "limit": _limit,
    "limit_bounds": _limit_bounds,
    "by_step": _by_step,
}

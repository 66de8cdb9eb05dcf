"""Lower previsions of gambles on finitely many steps of a chain, from the last step back.

The chain is the marginal extension of its rows, given each past. In a row, a gamble is desirable when its lower
expectation is positive, or when it is a gain. So after some past, a gamble on the paths is desirable or zero exactly
when its lower prevision is positive there, or it is desirable or zero after each next state.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

from ...allowance import room, spend
from ...arithmetic.graphs import MAX_STATES, TOO_LARGE, Graph, Payoff, numbered
from ...reading import Json, Number, Space, as_json, over_common_denominator, require
from ..processes.graphs import Conditioned
from ..processes.paths import read_event, read_path, read_summands
from .stated import Chain

Entry = TypeVar("Entry")
Table: TypeAlias = Sequence[Sequence[Entry]]  # table[state of the graph][row]


def following(chain: Chain, graph: Graph[Payoff], time: int, later: Table[Entry]) -> Iterator[list[Entry]]:
    """For each state of the graph, the entries of ``later`` that the states of the chain lead to."""
    for targets in zip(*graph.next_states(time, len(later))):
        yield [later[target][row] for target, row in zip(targets, chain.after)]


def _at_end(chain: Chain, payoffs: Sequence[Entry]) -> Table[Entry]:
    room(len(payoffs) * len(chain.rows))
    return [[payoff] * len(chain.rows) for payoff in payoffs]


def from_states(chain: Chain, graph: Graph[int], rewards: Sequence[Table[int] | None] = ()) -> list[int]:
    """The lower prevision given each first state, times ``chain.total`` for each later step.

    ``rewards[time][state of the graph][outcome]`` is paid on the way, in addition to the last payoffs.
    """
    values, scale = _at_end(chain, graph.payoffs), 1
    for time in reversed(range(graph.length)):
        gambles = following(chain, graph, time, values)
        if rewards and (paid := rewards[time]):
            gambles = ([v + scale * r for v, r in zip(gamble, own)] for gamble, own in zip(gambles, paid))
        if not time:
            break
        values, scale = [chain.means([gamble])[0] for gamble in gambles], scale * chain.total
        room(len(values) * len(chain.rows), scale.bit_length())
    return next(gambles)


def read_sum(written: Json, space: Space, sign: int) -> tuple[Graph[int], list[Table[int] | None], int, str]:
    """A gamble times a sign, as a graph with rewards, their denominator, and its description.

    A state of the graph has that of each summand that has begun and not ended. A summand pays when it ends.
    """
    if written["type"] != "sum":
        graph, name = read_path(written, space)
        whole, denominator = over_common_denominator([sign * payoff for payoff in graph.payoffs])
        return graph.paying(whole), [], denominator, name
    terms, constant, name = read_summands(written, space)
    numbers = [sign * constant, *(sign * payoff for part in terms for payoff in part.payoffs)]
    whole, denominator = over_common_denominator(numbers)
    as_whole = dict(zip(numbers, whole))
    waiting = [part.paying(as_whole[sign * payoff] for payoff in part.payoffs).merged() for part in terms]
    waiting.sort(key=lambda part: -part.skipped)
    active: list[Graph[int]] = []
    states: list[tuple[int, ...]] = [()]
    layers: list[Sequence[Sequence[int]]] = []
    rewards: list[Table[int] | None] = []
    for time in range(max(part.end for part in terms)):
        while waiting and waiting[-1].skipped == time:
            active.append(waiting.pop())
            states = [(*state, 0) for state in states]
        moves = [(part.layers or [])[time - part.skipped] for part in active]
        ending = [place for place, part in enumerate(active) if part.end == time + 1]
        going = [place for place, part in enumerate(active) if part.end > time + 1]
        require(len(states) * space.size * (len(active) + 1) <= MAX_STATES, TOO_LARGE)
        spend(10 * len(states) * space.size * (len(active) + 1))
        room(2 * (time + 1) * len(states) * space.size)
        outcomes = range(space.size)
        paid = ([sum([active[i].payoffs[moves[i][x][s[i]]] for i in ending]) for x in outcomes] for s in states)
        rewards.append(list(paid) if ending else None)
        reached, following_states = numbered(
            tuple([moves[i][x][s[i]] for i in going]) for s in states for x in outcomes
        )
        layers.append([reached[x :: space.size] for x in outcomes])
        states, active = following_states, [active[place] for place in going]
    return Graph(space.size, len(layers), [whole[0]], layers), rewards, denominator, name


def read_condition(chain: Chain, problem: Json) -> tuple[Graph[Number] | None, str]:
    """What is given together with what the chain has observed, and the words for both."""
    events = [*chain.observed, *([problem["given"]] if "given" in problem else [])]
    if not events:
        return None, ""
    graph, name = read_event(as_json(events[0] if len(events) == 1 else {"type": "and", "events": events}), chain.space)
    require(1 in graph.payoffs, "the condition is empty")
    require_within(chain, graph)
    return graph, f" given {name}"


def require_within(chain: Chain, graph: Graph[Number]) -> None:
    require(chain.length is None or graph.length <= chain.length, "a gamble goes beyond the end of the chain")


class Outcome(NamedTuple):
    """About ``gain + margin * e * condition``, for all small positive ``e``.

    Up to a positive factor, its lower prevision is ``gain + margin * e`` with the two numbers here.
    It ``is_accepted`` if it is desirable or zero.
    """

    gain: Number
    margin: Number
    is_accepted: bool


def offered(chain: Chain, both: Conditioned, price: Number, margin: int) -> Outcome:
    """What becomes of the gamble less a price, called off outside the condition. ``both`` pays the two as a pair."""
    whole, _ = over_common_denominator([(payoff - price) * inside for payoff, inside in both.payoffs])
    extra = [margin * int(inside) for _, inside in both.payoffs]
    gains, margins = _at_end(chain, whole), _at_end(chain, extra)
    accepted = _at_end(chain, [pair >= (0, 0) for pair in zip(whole, extra)])
    for time in reversed(range(both.length)):
        columns = zip(following(chain, both, time, gains), following(chain, both, time, margins))
        means = [chain.means(pair, is_first=not time) for pair in columns]
        gains, margins = [own[0] for own in means], [own[1] for own in means]
        room(2 * len(means) * len(chain.rows), (both.length - time) * chain.total.bit_length())
        throughout = map(all, following(chain, both, time, accepted))
        accepted = [[later or pair > (0, 0) for pair in zip(*own)] for own, later in zip(means, throughout)]
    return Outcome(gains[0][0], margins[0][0], accepted[0][0])


def is_lower(chain: Chain, both: Conditioned, is_regular: bool, value: Number) -> bool:
    """Whether this is the lower prevision of a gamble given a condition, which ``both`` pays as a pair.

    By regular extension, no policy expects a loss at that price, and one that gives the condition a chance expects
    no gain. By natural extension, which also applies if no policy gives it one, just the lower prices are accepted.
    """
    if all(inside for _, inside in both.payoffs):
        whole, denominator = over_common_denominator([payoff for payoff, _ in both.payoffs])
        lower = chain.at_start(from_states(chain, both.paying(whole)))
        return bool(lower == value * denominator * chain.total**both.length)
    dearer = offered(chain, both, value, -1)
    if is_regular and chain.at_start(from_states(chain, both.paying(-int(inside) for _, inside in both.payoffs))) < 0:
        return bool(dearer.gain == 0 and dearer.margin < 0)
    return not dearer.is_accepted and offered(chain, both, value, 1).is_accepted

"""The families of models that a law may be restricted to.

A model is precise if each lower prevision, also a conditional one, equals the upper one. The other two families are on
a given space, and their lower prevision is a Choquet integral: ``sum over events E of m(E) * min of f on E``.
The Möbius masses ``m`` sum to 1. For a belief function they are nonnegative. For a 2-monotone lower probability, those
of the outcomes are nonnegative, and so is the sum over all that lie between a pair of outcomes and an event that holds
it (Chateauneuf and Jaffray). A conditional prevision ``t``, natural or regular, gives ``B * (f - t)`` the integral 0.

An event is a whole number, with one bit for each outcome.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from ....printing import show
from ....reading import Json, as_json, require, sparse

SET_FUNCTIONS = {"two_monotone": "2-monotone model", "belief_functions": "belief function"}
FAMILIES = {"coherent": "coherent model", "precise": "precise model", **SET_FUNCTIONS}
MAX_OUTCOMES = 5


def _joined(codes: Sequence[str], operation: str) -> str:
    return " ".join([codes[0], *(f"{code} {operation}" for code in codes[1:])])


def mass_names(size: int) -> list[str]:
    return [f"m{event}" for event in range(1, 1 << size)]


def mass_conditions(family: str, size: int) -> Iterator[str]:
    events = range(1, 1 << size)
    yield f"{_joined(mass_names(size), '+')} 1 ="
    for event in events:
        if family == "belief_functions" or event.bit_count() == 1:
            yield f"m{event} 0 >="
            continue
        for pair in (pair for pair in events if pair.bit_count() == 2 and pair & event == pair):
            between = [f"m{each}" for each in events if each & pair == pair and each | event == event]
            yield f"{_joined(between, '+')} 0 >="


def choquet_equation(name: str, sign: int, gamble: list[str], given: list[str] | None) -> str:
    """What is known of a prevision, from its gamble and its condition at each outcome."""
    values = gamble if given is None else [f"{value} {name} - {inside} *" for value, inside in zip(gamble, given)]
    parts = []
    for event in range(1, 1 << len(values)):
        on_event = [value for place, value in enumerate(values) if event >> place & 1]
        parts.append(f"{_joined(on_event, '@min' if sign > 0 else '@max')} m{event} *")
    return f"{_joined(parts, '+')} {name if given is None else 0} ="


def _bound(members: set[int], size: int, bound: Fraction) -> Json:
    return as_json({"type": "lower", "gamble": [str(int(x in members)) for x in range(size)], "bound": show(bound)})


def belief_assessments(masses: Sequence[Fraction], size: int) -> Iterator[Json]:
    """The lower probability of each event. If that is 2-monotone, its natural extension is the Choquet integral."""
    for event in range(1, 1 << size):
        inside = (mass for each, mass in enumerate(masses, 1) if each | event == event)
        yield _bound({x for x in range(size) if event >> x & 1}, size, sum(inside, Fraction(0)))


def precise_assessments(layers: list[Json], size: int) -> Iterator[Json]:
    """Each layer is a measure on what the earlier ones leave out, and together they leave out nothing.

    So every condition has a first layer in which it has mass, and Bayes' rule there gives all its previsions.
    """
    left = set(range(size))
    for layer in layers:
        masses, given = sparse(layer, size), _bound(left, size, Fraction(0))["gamble"]
        require(masses.keys() <= left and sum(masses.values()) == 1 and min(masses.values()) > 0, "a layer is not one")
        yield from (_bound({x}, size, masses[x]) | {"given": given} for x in sorted(masses))
        left -= masses.keys()
    require(not left, "the layers miss an outcome")

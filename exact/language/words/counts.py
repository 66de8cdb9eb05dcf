"""The maps between sequences and count vectors. A gamble on count vectors is a list, in their ascending order."""

from __future__ import annotations

from bisect import bisect_left
from fractions import Fraction
from itertools import pairwise
from operator import add
from typing import Annotated, cast

from exact.core.arithmetic import is_rational
from exact.core.gambles import Event, Gamble
from exact.core.measures import Measure
from exact.core.parameters.holders import varies
from exact.core.spaces import Outcome, is_power
from exact.core.terms import Sort, Term
from exact.core.variables import Variables
from exact.core.variables.counts import CountsLike, CountSpace, atom_size, count_vector, read_counts
from exact.errors import InputError
from exact.language.file import File
from exact.language.rules import operator_of
from exact.language.signatures import items, scalar
from exact.language.signatures import vocabulary as words
from exact.language.values import Members, sort_of
from exact.language.words.exchangeability import Counts, SequenceWorld
from exact.language.world import World
from exact.models import exchangeability as maps
from exact.models.desirability.sets.unknown import UnknownGamble
from exact.models.exchangeability.model import urn_value

MAX_CERTIFIED = 200  # items of a list that each get a certificate


def only_run(world: World) -> Variables:
    """The file's variables, which must be one run with the same values."""
    if isinstance(world, SequenceWorld) and len(world.groups) == 1:
        return world.groups[0]
    if not is_power(space := world.space):
        raise InputError("this needs one run of variables with the same values, such as X[1..3], and no 'impossible'")
    return Variables(space.factors[0], len(space.factors))


def _on_sequences(file: File, value: object) -> object:
    """A gamble that names a variable, or the unknown one in the condition of a set."""
    if isinstance(value, UnknownGamble):
        return value
    gamble, variables = file.world.gamble(value), only_run(file.world)
    is_constant = isinstance(file.world, SequenceWorld) and gamble.space.size == 1
    return gamble * variables.at(variables.space.everything, 1) if is_constant else gamble


def _on_counts(file: File, value: object) -> object:
    """A list as a gamble on the count vectors of as many variables as fit its length."""
    if isinstance(value, UnknownGamble):
        return value
    base, entries = only_run(file.world).space, [scalar(file, item) for item in items(file, value)]
    total = bisect_left(range(len(entries)), len(entries), key=lambda total: CountSpace(base, total).size)
    return CountSpace(base, total).gamble(entries)


OnSequences = Annotated[Gamble | UnknownGamble, _on_sequences]
OnCounts = Annotated[Gamble | UnknownGamble, _on_counts]


def _linear(gamble: Gamble | UnknownGamble) -> Gamble:
    """The maps are linear, so they take an unknown as they take a gamble."""
    return cast("Gamble", gamble)


def _listed(gamble: Gamble) -> object:
    return gamble if isinstance(gamble, UnknownGamble) else list(gamble)


def _has_formulas(counts: Counts) -> bool:
    found = counts if isinstance(counts, list) else counts.values()
    return any(sort_of(count) is Sort.NUMBER and not is_rational(count) for count in found)


def _formula(gamble: Gamble, counts: CountsLike) -> object:
    from exact.theorems.urns import muhy_formula

    return muhy_formula(gamble, counts)


def _proved(gamble: Gamble, urn: tuple[int, ...], average: Fraction) -> object:
    """MuHy at one count vector, as an answer."""
    return _formula(gamble, urn) if varies(gamble) else urn_value(gamble, urn, average)


def _averages(gamble: Gamble, averages: Gamble) -> object:
    """MuHy at each count vector, as answers if they are few."""
    if isinstance(gamble, UnknownGamble) or averages.space.size > MAX_CERTIFIED:
        return _listed(averages)
    return [_proved(gamble, urn, value) for urn, value in averages.items()]


@words.function("muhy")
def _muhy(world: World, gamble: OnSequences, length: int | None = None, *, given: Counts | None = None) -> object:
    """The expectation of a gamble under draws without replacement, for each urn or for the given one.

    ``muhy(f)``, ``muhy(f, N)``, or the number ``muhy(f | counts)``.
    """
    variables, found = only_run(world), _linear(gamble)
    if given is None:
        return _averages(found, maps.muhy(found, variables.length if length is None else length))
    if length is None and _has_formulas(given):
        return _formula(found, given)
    urn = read_counts(variables.space, given)
    average = maps.muhy(found, sum(urn) if length is None else length)[urn]
    return average if isinstance(gamble, UnknownGamble) else _proved(found, urn, average)


@words.function("on_sequences")
def _of_all(world: World, values: OnCounts) -> Gamble | UnknownGamble:
    """The gamble on sequences that pays the value listed for their count vector."""
    variables = only_run(world)
    CountSpace(variables.space, variables.length or 0).require_same(values.space, "gamble")
    return (variables.starting if isinstance(world, SequenceWorld) else maps.on_sequences)(_linear(values))


@words.function("ex")
def _ex(world: World, gamble: OnSequences) -> Gamble | UnknownGamble:
    """The average of a gamble over all permutations of the variables."""
    return _of_all(world, maps.muhy(_linear(gamble), only_run(world).length))


@words.function("permuted")
def _permuted(world: World, term: Term, gamble: OnSequences, order: object) -> Gamble | UnknownGamble:
    """The gamble with its variables put in another order."""
    if type(order) is not list and type(order) is not tuple:
        raise InputError("write the permutation as a list, as in permuted(f, [2, 1, 3])")
    if isinstance(world, SequenceWorld):
        raise InputError("permuted needs 'variable X[1..n]'. For exchangeable variables, write the gamble with others")
    found = maps.permuted(_linear(gamble), order)
    if operator_of(term.parts[1]) == "tuple" and dict(pairwise([*order, order[0]])) != dict(enumerate(order, 1)):
        raise InputError("(..) could be a cycle or the new order. Write the new order as a list, such as [2, 1, 3]")
    return found


@words.function("atom")
def _atom(world: World, counts: Counts) -> Event:
    """The event that the sequence has these counts."""
    urn = read_counts(base := only_run(world).space, counts)
    return _linear(_of_all(world, CountSpace(base, sum(urn)).event([urn]))).as_event()


@words.function("atom_size")
def _atom_size(counts: Counts) -> int:
    """The number of sequences that have these counts."""
    return atom_size(counts if isinstance(counts, list) else counts.values())


@words.function("count_vector")
def _count_vector(world: World, *sample: object) -> list[int]:
    """How often each outcome occurs in the sample, which may be one list or tuple."""
    if any(isinstance(each, Members) for each in sample):
        raise InputError("a set has each outcome once. Give the sample as a list, such as [h, t, h]")
    if len(sample) == 1 and isinstance(sample[0], list | tuple):
        sample = tuple(sample[0])
    return list(count_vector(only_run(world).space, sample))


@words.function("likelihood")
def _likelihood(world: World, observed: Counts, remaining: int | None = None, *, given: Counts | None = None) -> object:
    """The chance of drawing the observed counts first, for each count vector of the remaining variables."""
    base = only_run(world).space
    if given is not None and remaining is None:
        first = read_counts(base, observed)
        return _muhy(world, CountSpace(base, sum(first)).event([first]), given=given)
    if given is not None or remaining is None:
        raise InputError("write likelihood({h: 1}, 3) for 3 more variables, or likelihood({h: 1} | {h: 2, t: 2})")
    chances = maps.likelihood(base, seen := read_counts(base, observed), remaining)
    if not any(seen) or chances.space.size > MAX_CERTIFIED:
        return list(chances)
    event = CountSpace(base, sum(seen)).event([seen])
    return [urn_value(event, tuple(map(add, seen, rest)), value) for rest, value in chances.items()]


@words.function("shifted")
def _shifted(values: OnCounts, observed: Counts) -> object:
    """A gamble on count vectors, moved by the observed counts."""
    return _listed(maps.shifted(_linear(values), observed))


@words.function("bernstein")
def _bernstein(gamble: OnSequences, degree: int | None = None) -> maps.Bernstein:
    """The expectation of a gamble under independent draws, as a polynomial in the chances."""
    return maps.Bernstein(_linear(gamble), degree)


@words.method("()", maps.Bernstein)
def _at(polynomial: maps.Bernstein, masses: list[object] | dict[Outcome, object] | Measure) -> Fraction:
    return polynomial(masses)


@words.method("coefficients degree", maps.Bernstein)
def _part(word: str, polynomial: maps.Bernstein) -> object:
    """``coefficients`` lists the polynomial's coefficients in the Bernstein basis.
    ``degree`` is the degree of the basis in which the polynomial is written.
    """
    return polynomial.degree if word == "degree" else _averages(polynomial._gamble, polynomial.coefficients)

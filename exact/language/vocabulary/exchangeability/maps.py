"""The maps between sequences and count vectors. A gamble on count vectors is a list, in their ascending order."""

from __future__ import annotations

from bisect import bisect_left
from operator import add
from typing import Any

from exact.core.gambles import Gamble
from exact.core.spaces import Space, is_power
from exact.core.variables.counts import read_counts as read_count_vector
from exact.errors import InputError
from exact.language.scope import Scope
from exact.language.vocabulary.exchangeability.variables import read_counts
from exact.language.words import Words
from exact.models import exchangeability as maps
from exact.models.desirability.sets.unknown import Unknown
from exact.models.exchangeability.model import urn_value

words = Words()

MAX_CERTIFIED = 200  # items of a list that each get a certificate


def only_run(scope: Scope) -> Any:
    """The file's variables, which must be one run with the same values."""
    world = scope.world
    groups = getattr(world, "groups", [])
    if len(groups) == 1:
        return groups[0]
    if not is_power(space := world.space):
        raise InputError("this needs one run of variables with the same values, such as X[1..3], and no 'impossible'")
    return maps.Variables(space.factors[0], len(space.factors))


def _is_plain(scope: Scope) -> bool:
    return not hasattr(scope.world, "groups")


def _on_counts(scope: Scope, base: Space, values: Any) -> Any:
    """A list as a gamble on the count vectors of as many variables as fit its length."""
    if isinstance(values, Unknown):
        return values
    entries = list(map(scope.number, scope.items(values)))
    total = bisect_left(range(len(entries)), len(entries), key=lambda total: maps.CountSpace(base, total).size)
    return maps.CountSpace(base, total).gamble(entries)


def _argument(scope: Scope, gamble: Any) -> Any:
    """A gamble, or the unknown one in the condition of a set."""
    return gamble if isinstance(gamble, Unknown) else scope.gamble(gamble)


def _listed(gamble: Any) -> Any:
    return gamble if isinstance(gamble, Unknown) else list(gamble)


def _nonconstant(scope: Scope, gamble: Any) -> Any:
    found, variables = _argument(scope, gamble), only_run(scope)
    return found if found.space.size > 1 or _is_plain(scope) else found * variables.at(variables.space.everything, 1)


@words.function("muhy")
def _muhy(scope: Scope, gamble: Any, length: Any = None, *, given: Any = None) -> Any:
    """``muhy(f)``, ``muhy(f, N)``, or the number ``muhy(f | counts)``."""
    counts = given.values() if isinstance(given, dict) else given if type(given) is list else ()
    if length is None and any(hasattr(count, "free_symbols") for count in counts):
        return NotImplemented  # a formula in the counts is another topic's word
    variables, found = only_run(scope), _nonconstant(scope, gamble)
    if given is None:
        return _averages(found, variables.length if length is None else scope.whole(length))
    urn = read_count_vector(variables.space, read_counts(given))
    average = maps.muhy(found, sum(urn) if length is None else scope.whole(length))[urn]
    return average if isinstance(found, Unknown) else urn_value(found, urn, average)


def _averages(gamble: Any, length: int | None) -> Any:
    averages = maps.muhy(gamble, length)
    if isinstance(averages, Unknown) or averages.space.size > MAX_CERTIFIED:
        return _listed(averages)
    return [urn_value(gamble, urn, value) for urn, value in averages.items()]


def _of_all(scope: Scope, gamble: Gamble) -> Any:
    variables = only_run(scope)
    maps.CountSpace(variables.space, variables.length or 0).require_same(gamble.space, "gamble")
    return maps.on_sequences(gamble) if _is_plain(scope) else variables.starting(gamble)


@words.function("on_sequences")
def _on_sequences(scope: Scope, values: Any) -> Any:
    return _of_all(scope, _on_counts(scope, only_run(scope).space, values))


@words.function("ex")
def _ex(scope: Scope, gamble: Any) -> Any:
    return _of_all(scope, maps.muhy(_nonconstant(scope, gamble), only_run(scope).length))


@words.function("permuted")
def _permuted(scope: Scope, gamble: Any, order: Any) -> Any:
    if type(order) not in (list, tuple):
        raise InputError("write the permutation as a list, as in permuted(f, [2, 1, 3])")
    if not _is_plain(scope):
        raise InputError("permuted needs 'variable X[1..n]'. For exchangeable variables, write the gamble with others")
    return maps.permuted(_argument(scope, gamble), order)


@words.function("atom")
def _atom(scope: Scope, written: Any) -> Any:
    base = only_run(scope).space
    urn = read_count_vector(base, read_counts(written))
    return _of_all(scope, maps.CountSpace(base, sum(urn)).event([urn]))


@words.function("atom_size")
def _atom_size(scope: Scope, counts: Any) -> int:
    return maps.atom_size(counts.values() if isinstance(counts, dict) else read_counts(counts))


@words.function("count_vector")
def _count_vector(scope: Scope, *sample: Any) -> list[int]:
    return list(maps.count_vector(only_run(scope).space, sample))


@words.function("likelihood")
def _likelihood(scope: Scope, observed: Any, remaining: Any = None, *, given: Any = None) -> Any:
    if (remaining is None) == (given is None):
        raise InputError("write likelihood({h: 1}, 3) for 3 more variables, or likelihood({h: 1} | {h: 2, t: 2})")
    if given is not None:
        return NotImplemented
    base = only_run(scope).space
    seen = read_count_vector(base, read_counts(observed))
    chances = maps.likelihood(base, seen, scope.whole(remaining))
    if not any(seen) or chances.space.size > MAX_CERTIFIED:
        return list(chances)
    event = maps.CountSpace(base, sum(seen)).event([seen])
    return [urn_value(event, tuple(map(add, seen, rest)), value) for rest, value in chances.items()]


@words.function("shifted")
def _shifted(scope: Scope, values: Any, observed: Any) -> Any:
    return _listed(maps.shifted(_on_counts(scope, only_run(scope).space, values), read_counts(observed)))


@words.function("bernstein")
def _bernstein(scope: Scope, gamble: Any, degree: Any = None) -> Any:
    return maps.Bernstein(_nonconstant(scope, gamble), None if degree is None else scope.whole(degree))


words.method("Bernstein", "()")(lambda scope, polynomial, masses: polynomial(masses))
words.method("Bernstein", "coefficients")(lambda scope, polynomial: list(polynomial.coefficients))
words.expose("Bernstein", "degree")

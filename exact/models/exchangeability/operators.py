"""The linear maps between gambles on sequences and gambles on count vectors."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import reduce, wraps
from operator import add
from typing import TypeVar, cast

from exact.core.arguments import in_order
from exact.core.gambles import Gamble
from exact.core.parameters.gambles import ParametricGamble
from exact.core.spaces import ProductSpace, Space, is_power
from exact.core.variables.counts import CountsLike, CountSpace, count_positions, read_counts
from exact.core.variables.layouts import Layout
from exact.core.variables.numbered import Variables
from exact.errors import InputError
from exact.models.exchangeability.frames import CountFrame, Group
from exact.numbers.rationals import Number, whole

Linear = TypeVar("Linear", bound=Callable[..., Gamble])


def _linear(function: Linear) -> Linear:
    """A linear map also applies to the unknown gamble of a ``GambleSet``, and to a gamble with parameters."""

    @wraps(function)
    def extended(gamble: object, *arguments: object, **keys: object) -> object:
        if isinstance(gamble, ParametricGamble):
            return reduce(add, (function(part, *arguments, **keys) * factor for factor, part in gamble.linear_parts))
        if not hasattr(gamble, "linearly"):
            return function(gamble, *arguments, **keys)
        return gamble.linearly(lambda column: extended(column, *arguments, **keys))

    return cast(Linear, extended)


def variables_of(gamble: Gamble) -> tuple[Variables, int]:
    """The endless variables that a gamble is about, and the number of the last one that it needs."""
    if not isinstance(gamble, Gamble):
        raise InputError("a Gamble is needed here, such as (space**2).gamble([...])")
    space = gamble.space
    if isinstance(space, Layout):
        if not space.parts:
            raise InputError("the gamble must be about at least one variable")
        first = space.parts[0]
        if any(part.name != first.name for part in space.parts):
            raise InputError(f"the gamble is on {space.names()}, but variables of one name are needed here")
        return Variables(first.base, None, first.name), max(part.spans[-1][1] for part in space.parts)
    if isinstance(space, CountSpace):
        return Variables(space.base), space.total
    if is_power(space):
        return Variables(space.factors[0]), len(space.factors)
    return Variables(space), 1


@_linear
def muhy(gamble: Gamble, length: int | None = None) -> Gamble:
    """MuHy: for each count vector of ``length`` variables, the gamble's average over the sequences with those counts.

    That is its expectation when drawing without replacement from an urn. A gamble on ``space**r`` or on
    ``CountSpace(space, r)`` is about the first ``r`` variables. The length defaults to the least possible.

    >>> from exact import Space, muhy
    >>> same = (Space("ht") ** 2).event(lambda x: x[0] == x[1])
    >>> print(muhy(same), muhy(same, 4))
    [1, 0, 1] [1, 1/2, 1/3, 1/2, 1]
    """
    variables, least = variables_of(gamble)
    total = least if length is None else whole(length, "the number of variables", least=least)
    frame = CountFrame.of(Group(variables.name, variables.space, total))
    return Gamble(frame.space, frame.image(frame.gamble(variables.starting(gamble))))


@_linear
def on_sequences(gamble: Gamble) -> Gamble:
    """The right inverse of ``muhy``: the gamble that pays, on each sequence, what this one pays on its counts.

    >>> from exact import CountSpace, Space, on_sequences
    >>> print(on_sequences(CountSpace(Space("ht"), 2).count("h")))
    [2, 1, 1, 0]
    """
    counts = _count_space(gamble)
    return gamble.pulled_back(counts.base**counts.total, count_positions(counts.base, counts.total))


def _count_space(gamble: Gamble) -> CountSpace:
    if not isinstance(gamble, Gamble) or not isinstance(gamble.space, CountSpace):
        raise InputError("a gamble on a CountSpace is needed here, such as muhy(f)")
    return gamble.space


@_linear
def ex(gamble: Gamble) -> Gamble:
    """The average of a gamble on ``space**n`` over all permutations of the variables.

    >>> from exact import Space, ex
    >>> print(ex((Space("ht") ** 2).gamble([0, 1, -2, 0])))
    [0, -1/2, -1/2, 0]
    """
    sequence_space(getattr(gamble, "space", None))
    return on_sequences(muhy(gamble))


def sequence_space(space: object) -> ProductSpace:
    """The space itself, if it is a power of another."""
    if not is_power(space):
        raise InputError("this needs sequences: a space of the form space**n")
    return space


@_linear
def permuted(gamble: Gamble, permutation: Iterable[Number]) -> Gamble:
    """The gamble that pays ``gamble(x[p1], ..., x[pn])`` at ``x``, for a permutation ``p`` of 1 to ``n``.

    >>> from exact import Space, permuted
    >>> print(permuted((Space("ht") ** 3).event([("h", "t", "t")]), [2, 3, 1]))
    {(t, h, t)}
    """
    space = sequence_space(getattr(gamble, "space", None))
    listed = in_order(permutation, "the numbers of a permutation") if isinstance(permutation, Iterable) else ()
    order = [whole(number, "the number of a variable", least=1) - 1 for number in listed]
    if sorted(order) != list(range(len(space.factors))):
        raise InputError(f"a permutation must list each of 1 to {len(space.factors)} once")
    return space.lift(gamble, *order)


def likelihood(space: Space, observed: CountsLike, remaining: int) -> Gamble:
    """For each count vector of the remaining variables, the chance that the urn of all of them yields ``observed``.

    ``space`` has the outcomes of one variable, and ``remaining`` is the number of variables after those observed.

    >>> from exact import Space, likelihood
    >>> print(likelihood(Space("ht"), {"h": 1}, 2))
    [1/3, 2/3, 1]
    """
    rest = CountSpace(space, whole(remaining, "the number of variables to predict", least=1))
    counts = read_counts(space, observed)
    weight = CountFrame.of(Group("X", space, sum(counts) + rest.total)).after(None, counts).weight()
    return rest.everything if weight is None else Gamble(rest, weight.take(weight.support()))


@_linear
def shifted(gamble: Gamble, observed: CountsLike) -> Gamble:
    """The gamble on the counts ``M`` of all variables that pays ``gamble(M - observed)``, or 0 if there is none.

    >>> from exact import CountSpace, Space, shifted
    >>> print(shifted(CountSpace(Space("ht"), 2).gamble([5, 6, 7]), {"h": 1}))
    [0, 5, 6, 7]
    """
    rest = _count_space(gamble)
    counts = read_counts(rest.base, observed)
    space, values = CountSpace(rest.base, rest.total + sum(counts)), iter(gamble)
    return space.gamble([next(values) if all(map(int.__ge__, urn, counts)) else 0 for urn in space])

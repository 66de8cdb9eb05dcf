"""The rules that combine mass functions, discounting, and the pignistic transform.

A mass function is a ``SetFunction`` with no negative value, whose values sum to 1. The empty event may have mass.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial, reduce
from operator import mul
from typing import cast

from exact.core.answers import Evidence, ProvedMeasure, Value
from exact.core.certificates import Json
from exact.core.measures import Measure
from exact.core.parameters.formulas import ScalarLike, total
from exact.core.parameters.holders import varies
from exact.errors import InputError
from exact.models.credal import lattice
from exact.models.credal.families import varying_proportion
from exact.models.credal.masks import event_of
from exact.models.credal.setfunctions import SetFunction, computed
from exact.numbers.rationals import rational, shorten, text
from exact.numbers.vectors import Vector, quotient


def _require_functions(sources: Sequence[object]) -> None:
    for source in sources:
        if not isinstance(source, SetFunction):
            raise InputError(
                f"a mass function is a SetFunction(space, {{event: mass}}, default=0), not a {type(source).__name__}"
            )
        assert isinstance(sources[0], SetFunction)
        sources[0].space.require_same(source.space, "other mass function")


def _masses(function: SetFunction) -> Vector:
    """Its values, once they are seen to be masses."""
    table = function.vector
    if (least := min(table.numerators)) < 0:
        mask = table.numerators.index(least)
        raise InputError(f"the mass of {event_of(function.space, mask)} cannot be {shorten(text(table[mask]))}")
    if (whole := sum(table.numerators)) != table.denominator:
        raise InputError(
            f"the masses sum to {shorten(text(quotient(whole, table.denominator)))}, not to 1. "
            "The masses of a belief function are its Möbius transform, moebius"
        )
    return table


def _united(first: Vector, second: Vector) -> Vector:
    """Each product of masses goes to the union of their events. Then the sums over subsets multiply."""
    left, right = lattice.transformed(first, inverse=True), lattice.transformed(second, inverse=True)
    products = lattice.divided(list(map(mul, left.numerators, right.numerators)), left.denominator * right.denominator)
    return lattice.transformed(products, inverse=False)


def _complemented(masses: Vector) -> Vector:
    return lattice.divided(list(masses.numerators)[::-1], masses.denominator)


def _intersected(tables: Sequence[Vector]) -> Vector:
    return _complemented(reduce(_united, map(_complemented, tables)))


def _normalised(masses: Vector, otherwise: str) -> Vector:
    entries = [0, *list(masses.numerators)[1:]]
    if not (rest := sum(entries)):
        raise InputError(otherwise)
    return lattice.divided(entries, rest)


def _combined(
    rule: str, sources: Sequence[SetFunction], combine: Callable[[list[Vector]], Vector], reason: str
) -> SetFunction:
    _require_functions(sources)

    def state() -> tuple[Json, Json]:
        statements, derivations = zip(*(source._stated() for source in sources))
        return {"type": rule, "of": list(statements)}, {"of": list(derivations)}

    return computed(sources, lambda: combine(list(map(_masses, sources))), state, reason)


def conjunctive(first: SetFunction, second: SetFunction, *others: SetFunction) -> SetFunction:
    """The conjunctive rule: each product of one mass from each source goes to the intersection of their events.

    The mass of the empty event is the ``conflict``. It takes n·2^n steps for each source, on n outcomes.
    The sources ``first``, ``second`` and any ``others`` are mass functions on one space.

    >>> from exact import SetFunction, Space, conjunctive
    >>> m, n = (SetFunction(Space("ab"), {x: "1/2", ("a", "b"): "1/2"}, default=0) for x in "ab")
    >>> print(*conjunctive(m, n))
    1/4 1/4 1/4 1/4
    """
    reason = "each product of masses goes to the intersection of their events"
    return _combined("conjunctive", [first, second, *others], _intersected, reason)


def disjunctive(first: SetFunction, second: SetFunction, *others: SetFunction) -> SetFunction:
    """The disjunctive rule: each product of one mass from each source goes to the union of their events.

    The parameters are those of ``conjunctive``.

    >>> from exact import SetFunction, Space, disjunctive
    >>> m = SetFunction(Space("ab"), [0, "1/2", "1/2", 0])
    >>> print(*disjunctive(m, m))
    0 1/4 1/4 1/2
    """
    reason = "each product of masses goes to the union of their events"
    return _combined("disjunctive", [first, second, *others], partial(reduce, _united), reason)


def dempster(first: SetFunction, second: SetFunction, *others: SetFunction) -> SetFunction:
    """Dempster's rule: the ``conjunctive`` rule, with the ``conflict`` dropped and the other masses scaled to sum to 1.

    The parameters are those of ``conjunctive``.

    >>> from exact import SetFunction, Space, dempster
    >>> m, n = (SetFunction(Space("ab"), {x: "1/2", ("a", "b"): "1/2"}, default=0) for x in "ab")
    >>> print(*dempster(m, n))
    0 1/3 1/3 1/3
    """

    def combine(tables: list[Vector]) -> Vector:
        return _normalised(_intersected(tables), "the conflict is 1, so Dempster's rule is not defined")

    reason = "each product of masses goes to the intersection of their events, and the conflict is scaled away"
    return _combined("dempster", [first, second, *others], combine, reason)


def conflict(first: SetFunction, second: SetFunction, *others: SetFunction) -> Value:
    """The mass that the ``conjunctive`` rule gives to the empty event.

    The parameters are those of ``conjunctive``.

    >>> from exact import SetFunction, Space, conflict
    >>> m = SetFunction(Space("ab"), [0, "1/3", "2/3", 0])
    >>> print(conflict(m, m))
    4/9
    """
    combined = conjunctive(first, second, *others)
    return combined.value(event_of(combined.space, 0))


def discounted(masses: SetFunction, rate: ScalarLike) -> SetFunction:
    """Shafer's discounting: each of the ``masses`` is multiplied by ``1 - rate``, and the sure event gains ``rate``.

    The rate 0 changes nothing, and the rate 1 leaves no information.

    >>> from exact import SetFunction, Space, discounted
    >>> print(*discounted(SetFunction(Space("ab"), [0, "1/2", "1/2", 0]), "1/5"))
    0 2/5 2/5 1/5
    """
    _require_functions([masses])
    share = varying_proportion(rate, "the discount rate")

    def discount() -> Vector:
        table, moved = _masses(masses), rational(share)
        entries = [(moved.denominator - moved.numerator) * mass for mass in table.numerators]
        entries[-1] += moved.numerator * table.denominator
        return lattice.divided(entries, moved.denominator * table.denominator)

    def state() -> tuple[Json, Json]:
        statement, derivation = masses._stated()
        return {"type": "discounted", "of": statement, "rate": text(share)}, derivation

    return computed([masses], discount, state, "that share of each mass moves to the sure event", share)


def _varying_pignistic(masses: SetFunction) -> Measure:
    """Each share is a formula in the masses. Discounting by 0 has the checker see that they are masses."""
    conflicting, *others = discounted(masses, 0)
    shares = (
        [mass / mask.bit_count() for mask, mass in enumerate(others, 1) if mask >> x & 1]
        for x in range(len(masses.space))
    )
    return masses.space.measure([total(own) / (1 - conflicting) for own in shares])


def pignistic(masses: SetFunction) -> ProvedMeasure:
    """The measure that shares each mass equally among the outcomes of its event. It has a ``certificate``.

    Any mass of the empty event is dropped first, and the other ``masses`` are scaled to sum to 1. With parameters, each
    mass of the result is a formula with a certificate of its own.

    >>> from exact import SetFunction, Space, pignistic
    >>> print(pignistic(SetFunction(Space("abc"), {"a": "1/2", ("a", "b"): "1/4", ("b", "c"): "1/4"}, default=0)))
    (a: 5/8, b: 1/4, c: 1/8)
    """
    _require_functions([masses])
    if varies(masses):
        return cast("ProvedMeasure", _varying_pignistic(masses))
    table = _normalised(_masses(masses), "all the mass is on the empty event, so there is no pignistic transform")
    shares = [Fraction(0)] * masses.space.size
    for mask in table.support():
        share = table[mask] / mask.bit_count()
        for outcome in lattice.bits(mask):
            shares[outcome] += share
    vector = Vector.of(shares)
    certify = masses._certifier("pignistic", vector.to_json(), {})
    return ProvedMeasure(
        Measure(masses.space, vector), Evidence(certify, "each mass is shared equally within its event")
    )

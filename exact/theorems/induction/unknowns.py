"""The unknowns of a search, such as ``n`` and ``2^n``, and the signs of polynomials in them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property, reduce
from itertools import compress, count
from typing import TYPE_CHECKING, TypeAlias

from exact.core.parameters.whole import applied
from exact.core.terms import Term, number
from exact.numbers.algebraic import from_flint, to_flint
from exact.numbers.rational_functions import (
    ANY_SIGN,
    NEGATIVE,
    POSITIVE,
    ZERO,
    Element,
    RationalFunction,
    Signs,
    ring_of,
)

if TYPE_CHECKING:
    from flint import fmpq_mpoly

Polynomial: TypeAlias = "fmpq_mpoly"
Monomial: TypeAlias = tuple[int, ...]

MAX_UNKNOWNS = 24


class Unsupported(Exception):
    """A term is past the methods. The message says how."""


def product_of(factors: Iterable[Signs]) -> Signs:
    """The signs that a product may have."""
    return reduce(lambda first, second: frozenset(x * y for x in first for y in second), factors, POSITIVE)


def sign_of(value: Fraction) -> Signs:
    if value > 0:
        return POSITIVE
    return NEGATIVE if value else ZERO


@dataclass
class Unknown:
    """Its ``kind`` is whole, real, power, recursion or ask. An ``is_local`` one has a meaning only inside a sum."""

    kind: str
    head: Hashable
    arguments: Sequence[Element]
    write: Callable[[], Term]
    is_local: bool
    value: RationalFunction

    @cached_property
    def term(self) -> Term:
        return self.write()

    @property
    def is_parameter(self) -> bool:
        return self.kind in ("whole", "real")


class Unknowns:
    """They are told apart as the checker does it: by a head, and by the values of some arguments."""

    def __init__(self) -> None:
        self.ring = ring_of(tuple(f"v{place}" for place in range(MAX_UNKNOWNS)))
        self.made: list[Unknown] = []
        self._places: dict[Hashable, int] = {}

    def place(
        self, kind: str, head: Hashable, arguments: Sequence[Element], write: Callable[[], Term], *, is_local: bool
    ) -> int:
        if (key := (kind, head, *arguments)) not in self._places:
            if len(self.made) == MAX_UNKNOWNS:
                raise Unsupported(f"it has more than {MAX_UNKNOWNS} parameters, powers, sums and previsions")
            self._places[key] = len(self.made)
            value = RationalFunction(self.ring.gen(len(self.made)))
            self.made.append(Unknown(kind, head, arguments, write, is_local, value))
        return self._places[key]

    def polynomial(self, value: Element) -> Polynomial:
        """The top of a value."""
        return value.top if isinstance(value, RationalFunction) else self.ring.constant(to_flint(value))

    def places(self, *parts: Element | Polynomial) -> list[int]:
        """Of the unknowns that occur."""
        functions = [part for part in parts if isinstance(part, RationalFunction)]
        polynomials = [part for part in parts if not isinstance(part, RationalFunction | Fraction | int)]
        polynomials += [side for part in functions for side in (part.top, part.divisor)]
        return sorted({place for each in polynomials for place, degree in enumerate(each.degrees()) if degree > 0})

    def within(self, *parts: Element | Polynomial) -> list[Unknown]:
        return [self.made[place] for place in self.places(*parts)]

    def is_local(self, *parts: Element | Polynomial) -> bool:
        return any(unknown.is_local for unknown in self.within(*parts))

    def are_whole(self, value: Element | Polynomial, depth: object = None) -> bool:
        """Whether its unknowns are whole numbers, if the state of the recursion at ``depth`` is."""

        def is_whole(unknown: Unknown) -> bool:
            own = unknown.head[0] if isinstance(unknown.head, tuple) and unknown.kind != "power" else None
            if unknown.kind in ("power", "recursion"):
                inner = own if unknown.kind == "recursion" else depth
                return all(self._has_whole_parts(each, inner) for each in unknown.arguments)
            return unknown.kind == "whole" or (own is not None and own == depth)

        return all(map(is_whole, self.within(value)))

    def _has_whole_parts(self, value: Element, depth: object) -> bool:
        is_polynomial = not isinstance(value, RationalFunction) or value.bottom is None
        return is_polynomial and all(c.q == 1 for c in self.polynomial(value).coeffs()) and self.are_whole(value, depth)

    def bases(self, monomial: Monomial) -> dict[Hashable, tuple[int, list[int]]]:
        """For each exponent among its powers of numbers: the product of their bases, and their places."""
        found: dict[Hashable, tuple[int, list[int]]] = {}
        for place, (unknown, degree) in enumerate(zip(self.made, monomial)):
            if degree and unknown.kind == "power" and isinstance(base := unknown.arguments[0], Fraction):
                product, places = found.get(unknown.head, (1, []))
                found[unknown.head] = product * int(base) ** degree, [*places, place]
        return found

    def modulo_one(self, value: Element) -> dict[Monomial, Fraction] | None:
        """Coefficients as in ``whole_terms``, of something that differs from the value by a whole number."""
        if not isinstance(value, RationalFunction):
            return {(): Fraction(value)}
        if value.bottom is not None or not self.are_whole(value):
            return None
        left: dict[Monomial, Fraction] = defaultdict(Fraction)
        for powers, c in value.top.terms():
            monomial = tuple(map(int, powers))
            ones = {place for base, places in self.bases(monomial).values() if base % c.q == 1 for place in places}
            kept = tuple(0 if place in ones else degree for place, degree in enumerate(monomial))
            left[kept if any(kept) else ()] += from_flint(c)
        return left

    def whole_terms(self, value: Element) -> dict[Monomial, Fraction] | None:
        """The coefficient of each monomial, if the value is a polynomial in whole numbers. The constant has ``()``."""
        if not isinstance(value, RationalFunction):
            return {(): Fraction(value)}
        if value.bottom is not None or any(unknown.kind != "whole" for unknown in self.within(value)):
            return None
        return {tuple(map(int, powers)) if any(powers) else (): from_flint(c) for powers, c in value.top.terms()}

    def monomial_term(self, powers: Monomial, factor: Fraction = Fraction(1)) -> Term:
        terms = ((self.made[place].term, int(power)) for place, power in enumerate(powers) if power)
        parts = [term if power == 1 else applied("^", term, power) for term, power in terms]
        parts = parts if factor == 1 and parts else [number(factor), *parts]
        return applied("*", *parts) if parts[1:] else parts[0]

    def term(self, value: Element | Polynomial) -> Term:
        """A value as it would be written, with what is added before what is subtracted."""
        if isinstance(value, Fraction | int):
            return number(value)
        if isinstance(value, RationalFunction):
            return applied("/", self.term(value.top), self.term(value.bottom)) if value.bottom else self.term(value.top)
        terms = [(tuple(powers), from_flint(c)) for powers, c in value.terms()]
        added = [self.monomial_term(powers, c) for powers, c in terms if c > 0]
        taken = [self.monomial_term(powers, -c) for powers, c in terms if c < 0]
        if len(taken) > _FEW_DIFFERENCES:
            taken = [applied("+", *taken)]
        first = applied("+", *added) if added[1:] else next(iter(added), None)
        first = first or (applied("neg", taken.pop(0)) if taken else number(0))
        return reduce(lambda left, right: applied("-", left, right), taken, first)


_FEW_DIFFERENCES = 8  # more are gathered into one, so that a term stays shallow


@cache
def _times_power(own: Signs, base: Signs, is_even: bool) -> Signs:
    return product_of([own, frozenset(map(abs, base)) if is_even else base])


def by_coefficients(polynomial: Polynomial, signs: Mapping[int, Signs]) -> Signs:
    """The signs that a polynomial may have, given only those of the unknowns at some places."""
    possible, is_sure = set(ZERO), False
    for powers, coefficient in polynomial.terms():
        own = POSITIVE if coefficient > 0 else NEGATIVE
        for place in compress(count(), powers):
            own = _times_power(own, signs.get(place, ANY_SIGN), powers[place] % 2 == 0)
        possible |= own
        is_sure |= 0 not in own
        if len(possible) == 3:
            return ANY_SIGN
    return frozenset(possible - ZERO if is_sure else possible)

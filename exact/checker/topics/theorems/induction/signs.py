"""Numbers about which little is known, and what follows about their signs.

A value is a rational function of *unknowns*. Each unknown stands for one real number at each point of the branch
of a proof that is being checked: a parameter, or something like ``2^n`` that is not worked out. Only a divisor
whose sign is known is divided by. So values that are the same function are the same number, and everything below
the line of a value is positive.

The sign of a value is known in two ways. It is a fact, or the negative of one. Or else each of its monomials has a
known sign, by those of the unknowns, and none opposes another.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce
from math import gcd
from typing import NamedTuple, TypeAlias

from ....allowance import spend
from ....arithmetic.polynomials import sign
from ....arithmetic.rational_functions import Cell, Key, Order, Ratio, key_of
from ....reading import Rejected, require

Value: TypeAlias = Fraction | Ratio
Signs: TypeAlias = frozenset[int]

ZERO, POSITIVE, NEGATIVE = frozenset([0]), frozenset([1]), frozenset([-1])
NONNEGATIVE, ANY = ZERO | POSITIVE, ZERO | POSITIVE | NEGATIVE
MAX_UNKNOWNS = 200


def is_same(first: Value, second: Value) -> bool:
    """Whether two values are the same function."""
    return type(difference := first - second) is Fraction and not difference


def product_of(factors: Iterable[Signs]) -> Signs:
    """The signs that a product may have."""
    return reduce(lambda first, second: frozenset(x * y for x in first for y in second), factors, POSITIVE)


class _Divisor(Cell):
    """Tells the kernel the sign of the one polynomial by which it is about to divide."""

    def __init__(self, key: Key, signs: Signs) -> None:
        self._known = {key: set(signs)}

    def signs(self, key: Key) -> set[int]:
        return self._known[key]


class _Unknown(NamedTuple):
    head: tuple[object, ...]  # its kind, and then what tells it from others of that kind
    arguments: Sequence[Value]
    value: Value


class Unknowns(Order):
    """Two unknowns are the same if they have the same head, and the same values as arguments."""

    def __init__(self) -> None:
        super().__init__([])
        self.made: list[_Unknown] = []

    def unknown(self, head: tuple[object, ...], arguments: Sequence[Value] = ()) -> Value:
        spend(5 * len(self.made))
        for other, theirs, value in self.made:
            if other == head and len(theirs) == len(arguments) and all(map(is_same, theirs, arguments)):
                return value
        require(len(self.made) < MAX_UNKNOWNS, "there are too many unknowns")
        name = str(len(self.made))
        self.names = [*self.names, name]
        value = self.ratio({self.monomial(name, 1): 1})
        self.made.append(_Unknown(head, arguments, value))
        return value

    def exponents(self, monomial: int) -> dict[int, int]:
        """The power of each unknown that a monomial has, by its place."""
        return {place: n for place, n in enumerate(self.powers(monomial)) if n}

    def places(self, value: Ratio) -> set[int]:
        """Those of the unknowns above the line of a value."""
        return {place for monomial in value.top for place in self.exponents(monomial)}

    def whole_terms(self, value: Value) -> dict[int, Fraction] | None:
        """The coefficient of each monomial, if the value is a polynomial in whole parameters alone."""
        if not isinstance(value, Ratio):
            return {0: value}
        spend(len(value.top) * len(self.made))
        if value.factors or any(self.made[place].head[0] != "whole" for place in self.places(value)):
            return None
        return {monomial: Fraction(c, value.scale) for monomial, c in value.top.items()}

    def is_natural(self, value: Value) -> bool:
        """Whether its coefficients show that it is a whole number, and at least 0."""
        terms = self.whole_terms(value)
        return terms is not None and all(c >= 0 and c.denominator == 1 for c in terms.values())

    def _is_whole(self, place: int, depth: object = None) -> bool:
        """Whether an unknown is always a whole number, if the state of the recursion at ``depth`` is."""
        (kind, own, *_), arguments, _ = self.made[place]
        if kind in ("power", "recursion"):
            inner = own if kind == "recursion" else depth
            return all(self._has_whole_parts(each, inner) for each in arguments)
        return kind == "whole" or (kind, own) == ("state", depth)

    def _has_whole_parts(self, value: Value, depth: object = None) -> bool:
        if not isinstance(value, Ratio):
            return value.denominator == 1
        return value.scale == 1 and self._is_in_whole_unknowns(value, depth)

    def _is_in_whole_unknowns(self, value: Ratio, depth: object = None) -> bool:
        spend(len(value.top) * (5 + len(self.made)))
        return not value.factors and all(self._is_whole(place, depth) for place in self.places(value))

    def fractional_part(self, value: Value) -> Fraction | None:
        """What a value has above a whole number, if its coefficients show that this is constant.

        If ``b`` leaves the remainder 1 on division by ``d``, so does ``b^m``. So ``b^m / d`` may count as ``1 / d``.
        """
        if not isinstance(value, Ratio):
            return value % 1
        if not self._is_in_whole_unknowns(value):
            return None
        left: dict[frozenset[tuple[int, int]], Fraction] = defaultdict(Fraction)
        for monomial, top in value.top.items():
            c, powers = Fraction(top, value.scale), self.exponents(monomial)
            spend(30 * len(powers), c.denominator.bit_length(), c.denominator.bit_length())
            exponents, bases = dict[int, object](), defaultdict[object, int](lambda: 1)
            for place, n in powers.items():
                (kind, exponent, *_), arguments, _ = self.made[place]
                if kind == "power" and type(arguments[0]) is Fraction:
                    exponents[place] = exponent
                    bases[exponent] *= pow(int(arguments[0]), n, c.denominator)
            ones = {place for place, exponent in exponents.items() if bases[exponent] % c.denominator == 1}
            left[frozenset((place, n) for place, n in powers.items() if place not in ones)] += c
        return None if any(c % 1 for powers, c in left.items() if powers) else left[frozenset()] % 1

    def rounded(self, value: Value, strict: bool) -> Value:
        """Something nonnegative wherever the value is, or is positive. All but its constant is made a whole number."""
        if not isinstance(value, Ratio) or not self._is_in_whole_unknowns(value):
            raise Rejected("what is rounded is not whole")
        common = gcd(*(c for monomial, c in value.top.items() if monomial))
        varying = self.ratio({monomial: c // common for monomial, c in value.top.items() if monomial})
        constant = value.top.get(0, 0)
        if strict:  # a positive whole number is at least 1
            constant -= 1
        return varying + Fraction(constant // common)


class Knowledge:
    """The signs of some values, all over one branch of a proof."""

    def __init__(self, unknowns: Unknowns, facts: Iterable[tuple[Value, Signs]] = ()) -> None:
        self.unknowns, self.facts = unknowns, list(facts)

    def learn(self, value: Value, signs: Signs) -> Value:
        if not self._stated(value) <= signs:
            self.facts.append((value, signs))
        return value

    def _stated(self, value: Value) -> Signs:
        found, opposite = ANY, -value
        for fact, signs in self.facts:
            if is_same(fact, value):
                found &= signs
            elif is_same(fact, opposite):
                found &= product_of([signs, NEGATIVE])
        return found

    def signs(self, value: Value) -> Signs:
        """Those that the value may have. If there are none, the branch is empty."""
        if not isinstance(value, Ratio):
            return frozenset([sign(value)])
        spend(len(value.top) * (20 + len(self.unknowns.made)))
        own = {place: self._stated(self.unknowns.made[place].value) for place in self.unknowns.places(value)}
        monomials = []
        for monomial, c in value.top.items():
            exponents = self.unknowns.exponents(monomial)
            of_powers = [frozenset(x**n for x in own[place]) for place, n in exponents.items()]
            monomials.append(product_of([POSITIVE if c > 0 else NEGATIVE, *of_powers]))
        possible = ZERO.union(*monomials)
        if possible != ANY and any(0 not in signs for signs in monomials):
            possible -= ZERO
        return possible & self._stated(value)

    def has(self, value: Value, allowed: Signs) -> bool:
        """Whether the value has one of these signs, which must not vary over the branch."""
        signs = self.signs(value)
        require(signs <= allowed or not signs & allowed, "a sign is not shown to be the same all over a case")
        return signs <= allowed

    def inverse(self, value: Value) -> Value:
        signs = self.signs(value)
        require(signs in (POSITIVE, NEGATIVE), "a divisor is not shown to have one sign")
        if type(value) is Ratio:
            self.unknowns.cell = _Divisor(key_of(value.top), signs)
        return Fraction(1) / value

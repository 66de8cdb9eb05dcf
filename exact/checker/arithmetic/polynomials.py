"""Signs and real roots of polynomials in one variable.

A polynomial is a list of integers, the constant first, with no zero at its end. The zero polynomial is ``[]``.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise
from math import gcd, lcm

from ..allowance import bits_of, room, spend
from ..printing import show
from ..reading import Json, array, as_json, fields, is_object, literal, require, whole_numerators

Polynomial = list[int]

MAX_DEGREE = 1000


def sign(number: int | Fraction) -> int:
    if number > 0:
        return 1
    return -1 if number < 0 else 0


def _bits(p: Polynomial) -> int:
    return max(map(int.bit_length, p), default=0)


def primitive(coefficients: Sequence[int | Fraction]) -> Polynomial:
    """The positive multiple of a polynomial whose coefficients are whole and have no common factor."""
    whole, _ = whole_numerators(coefficients)
    while whole and not whole[-1]:
        whole.pop()
    bits = _bits(whole)
    spend(2 * len(whole), bits, bits)
    common = gcd(*whole)
    return [c // common for c in whole]


def derivative(p: Polynomial) -> Polynomial:
    spend(2 * len(p), _bits(p))
    return [power * c for power, c in enumerate(p)][1:]


def sign_at(p: Polynomial, x: Fraction) -> int:
    total, scale = 0, 1
    spend(6 * len(p), len(p) * bits_of(x) // 2, bits_of(x) + _bits(p))
    for c in reversed(p):
        total, scale = total * x.numerator + c * scale, scale * x.denominator
    return sign(total)


def remainder(p: Polynomial, q: Polynomial) -> Polynomial:
    """A positive multiple of the remainder of p divided by q."""
    scale, direction = abs(q[-1]), sign(q[-1])
    for shift in range(len(p) - len(q), -1, -1):
        factor = direction * p[-1]
        spend(4 * len(p), _bits(p), _bits(q))
        p = [scale * c - factor * d for c, d in zip(p[:-1], [0] * shift + q)]
    return primitive(p)


def sturm_chain(p: Polynomial, q: Polynomial) -> list[Polynomial]:
    """p, q and the negated remainders.

    From a to b, its changes of sign fall by the Cauchy index of q/p. If q is the derivative of p,
    that is the number of distinct roots between them.
    """
    chain = [p]
    while q:
        room(len(chain) * len(q), _bits(q))
        chain.append(q)
        q = [-c for c in remainder(chain[-2], q)]
    return chain


def sign_changes(signs: Iterable[int]) -> int:
    return sum(a != b for a, b in pairwise(filter(None, signs)))


def _cauchy_index(chain: list[Polynomial], low: Fraction, high: Fraction) -> int:
    """By how many the changes of sign along a Sturm chain fall from one number to another."""
    return sign_changes(sign_at(q, low) for q in chain) - sign_changes(sign_at(q, high) for q in chain)


def _shifted(p: Polynomial, step: int) -> Polynomial:
    """p(x + step)."""
    p = list(p)
    spend(len(p) ** 2, _bits(p) + len(p) * step.bit_length() // 2, step.bit_length())
    for start in range(len(p) - 1):
        for power in range(len(p) - 2, start - 1, -1):
            p[power] += step * p[power + 1]
    return p


def _bernstein_signs(p: Polynomial, low: Fraction, high: Fraction) -> list[int]:
    """The signs of the Bernstein coefficients of p on an interval. Their changes bound the roots inside it."""
    scale = lcm(low.denominator, high.denominator)
    bits = len(p) * (bits_of(low) + bits_of(high)) + _bits(p)
    spend(2 * len(p), bits, bits // 4)
    moved = _shifted([c * scale ** (len(p) - 1 - power) for power, c in enumerate(p)], int(low * scale))
    width = int((high - low) * scale)
    return list(map(sign, _shifted([c * width**power for power, c in enumerate(moved)][::-1], 1)))


class Point:
    """A real algebraic number: a rational, or the only root of a polynomial between two rationals, a simple one.

    It is written as ``"1/3"`` or as ``{"root": ["-1", "0", "2"], "between": ["0", "1"]}``.
    """

    low: Fraction
    high: Fraction
    polynomial: Polynomial

    def __init__(self, number: Json | str) -> None:
        written = as_json(number)
        if not is_object(written):
            self.low = self.high = literal(written)
            self.polynomial = primitive([-self.low, 1])
            return
        fields(written, "root between")
        require(len(array(written["root"])) <= MAX_DEGREE + 1, "the degree of a polynomial is too high")
        p = self.polynomial = primitive([literal(c) for c in written["root"]])
        low, high = self.low, self.high = tuple(map(literal, array(written["between"], 2)))
        require(low <= high and sign_at(p, low) * sign_at(p, high) < 0, "a polynomial does not change sign as stated")
        if sign_changes(_bernstein_signs(p, low, high)) > 1:
            chain = sturm_chain(p, derivative(p))
            require(_cauchy_index(chain, low, high) == 1, "an interval holds more than one root")
            require(not _cauchy_index(sturm_chain(chain[-1], derivative(chain[-1])), low, high), "a root is not simple")

    def sign_of(self, p: Polynomial) -> int:
        """The sign of a polynomial at this number."""
        low, high, own = self.low, self.high, self.polynomial
        if low == high:
            return sign_at(p, low)
        if not sign_changes(_bernstein_signs(p, low, high)):
            return sign_at(p, (low + high) / 2)
        return _cauchy_index(sturm_chain(own, remainder(p, own)), low, high) * sign_at(own, high)

    def sign_beside(self, p: Polynomial, side: int) -> int:
        """The sign of a polynomial just above this number for side 1, or just below it for side -1."""
        found = self.sign_of(p)
        turn = 1
        while p and not found:
            p, turn = derivative(p), turn * side
            found = turn * self.sign_of(p)
        return found

    def compare(self, other: "Point") -> int:
        """The sign of this number less the other."""
        if self.sign_of(primitive([-other.low, 1])) <= 0:
            return -1 if other.low < other.high else self.sign_of(other.polynomial)
        if self.sign_of(primitive([-other.high, 1])) >= 0:
            return 1
        return self.sign_of(other.polynomial) * sign_at(other.polynomial, other.high)

    def __str__(self) -> str:
        if self.low == self.high:
            return show(self.low)
        coefficients = ", ".join(map(show, self.polynomial))
        return f"the root between {show(self.low)} and {show(self.high)} of the polynomial [{coefficients}]"


def _beside(p: Polynomial, end: Point | None, side: int) -> int:
    """The sign just above an end for side 1, or just below it for side -1. None is the infinite end on that side."""
    if end:
        return end.sign_beside(p, side)
    is_odd = len(p) % 2 == 0
    return -sign(p[-1]) if side > 0 and is_odd else sign(p[-1])


def count_roots(p: Polynomial, low: Point | None, high: Point | None) -> int:
    """The number of distinct roots of a nonzero polynomial strictly between ``low < high``. None is infinite."""
    if low and high and not sign_changes(_bernstein_signs(p, low.low, high.high)):
        return 0
    chain = sturm_chain(p, derivative(p))
    return sign_changes(_beside(q, low, 1) for q in chain) - sign_changes(_beside(q, high, -1) for q in chain)


def sign_between(p: Polynomial, low: Point | None, high: Point | None) -> int | None:
    """The sign that a polynomial has everywhere strictly between ``low < high``, or None if it has a root there."""
    if not p:
        return 0
    return None if count_roots(p, low, high) else _beside(p, low, 1)

"""The value of a formula in a case, where the signs of only some polynomials are known.

A value is a quotient of polynomials whose bottom is positive in the case. A truth value is 1 or 0. None stands for a
value that the case does not settle, or that may divide by zero. So a value other than None is right all over the case.
``and``, ``or`` and ``implies`` have a value as soon as one side settles them.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from ....allowance import spend
from ....arithmetic.formulas import RATIONAL, calculate, fold
from ....arithmetic.polynomials import sign
from ....arithmetic.rational_functions import Key, key_of, top_of
from ....kernel.products import Fact
from ....reading import RELATIONS, literal

_ANY = frozenset([-1, 0, 1])


class Quotient(NamedTuple):
    top: Fraction
    bottom: Fraction = Fraction(1)


FALSE, TRUE = Quotient(Fraction(0)), Quotient(Fraction(1))


class Case(NamedTuple):
    """Some ``facts`` on polynomials, and the ``signs`` that they leave for each of those."""

    facts: tuple[Fact, ...]
    signs: dict[Key, frozenset[int]]

    def signs_of(self, polynomial: Fraction) -> frozenset[int]:
        if type(polynomial) is Fraction:
            return frozenset([sign(polynomial)])
        return self.signs.get(key_of(top_of(polynomial)), _ANY)

    def halves(self, polynomial: Fraction) -> tuple["Case", "Case"]:
        """Where the polynomial is nonnegative, and where it is negative."""
        return self._with(fact := Fact(polynomial, False)), self._with(fact.negated())

    def _with(self, fact: Fact) -> "Case":
        spend(20 + 3 * len(self.facts))
        signs = dict(self.signs)
        if type(fact.polynomial) is not Fraction:
            left = self.signs_of(fact.polynomial) & RELATIONS[">" if fact.strict else ">="]
            signs[key_of(top_of(fact.polynomial))] = left
            signs[key_of(top_of(-fact.polynomial))] = frozenset(-each for each in left)
        return Case((*self.facts, fact), signs)

    def value(self, code: str, named: Callable[[str], Quotient | None]) -> Quotient | None:
        """The value of a well-formed formula, given those of its names."""
        found: Quotient | None = fold(
            code, lambda token: Quotient(literal(token)) if RATIONAL.fullmatch(token) else named(token), self._applied
        )
        return found

    def _applied(self, token: str, x: Quotient | None, y: Quotient | None = None) -> Quotient | None:
        if token == "!":
            return x and (FALSE if x == TRUE else TRUE)
        if token == "=>":
            return self._applied("|", self._applied("!", x), y)
        if token in ("&", "|"):
            settling = FALSE if token == "&" else TRUE
            return settling if x == settling or y == settling else x and y
        if token == "@abs":
            return x and self._applied("@max", x, Quotient(-x.top, x.bottom))
        return x and y and self._calculated(token, x, y)

    def _calculated(self, token: str, x: Quotient, y: Quotient) -> Quotient | None:
        times = partial(calculate, "*")
        if token == "^":
            return Quotient(calculate("^", x.top, y.top), calculate("^", x.bottom, y.top))
        if token == "*":
            return Quotient(times(x.top, y.top), times(x.bottom, y.bottom))
        if token == "/":
            if (signs := self.signs_of(y.top)) not in ({-1}, {1}):
                return None
            return _plain(times(x.top, y.bottom) * min(signs), times(x.bottom, y.top) * min(signs))
        top = calculate("+" if token == "+" else "-", times(x.top, y.bottom), times(y.top, x.bottom))
        if token in ("+", "-"):
            return Quotient(top, times(x.bottom, y.bottom))
        signs = self.signs_of(top)
        if token in RELATIONS:
            if signs <= RELATIONS[token]:
                return TRUE
            return None if signs & RELATIONS[token] else FALSE
        first, second = (x, y) if token == "@max" else (y, x)
        if -1 not in signs:
            return first
        return second if 1 not in signs else None


def _plain(top: Fraction, bottom: Fraction) -> Quotient:
    """A constant bottom is always 1."""
    return Quotient(top / bottom) if type(bottom) is Fraction else Quotient(top, bottom)


ANYWHERE = Case((), {})

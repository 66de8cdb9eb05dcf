"""Rational functions in lowest terms, as answers show them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import gcd, prod
from typing import Any, TypeAlias

from exact.checker.kernel.rational_functions import Ratio
from exact.numbers.algebraic import Algebraic, Real, evaluate, real_text, sign_at, sum_text, to_flint
from exact.theorems.points import Workspace

Polynomial: TypeAlias = tuple[tuple[tuple[int, ...], int], ...]  # powers and coefficient, the lowest degree first


def _dense(p: Polynomial) -> list[int]:
    found = {power: c for (power,), c in p}
    return [found.get(power, 0) for power in range(max(found, default=0) + 1)]


def _value(p: Polynomial, point: Sequence[Any]) -> Any:
    return sum(c * prod(map(pow, point, powers)) for powers, c in p)


@dataclass(frozen=True)
class Reduced:
    """A quotient of polynomials in lowest terms. Below the line, the constant or else the last term is positive."""

    names: tuple[str, ...]
    top: Polynomial
    bottom: Polynomial

    @property
    def is_polynomial(self) -> bool:
        return not any(self.bottom[-1][0])

    def at(self, point: Sequence[Any]) -> Real | None:
        """The value at a point, or None at a pole."""
        if isinstance(point[0], Algebraic):
            bottom = _dense(self.bottom)
            return evaluate(_dense(self.top), point[0], bottom) if sign_at(bottom, point[0]) else None
        below = _value(self.bottom, point)
        return Fraction(_value(self.top, point), below) if below else None

    def expression(self, symbols: Sequence[Any]) -> Any:
        return _value(self.top, symbols) / _value(self.bottom, symbols)

    def _text(self, p: Polynomial, scale: int = 1) -> str:
        def monomial(powers: tuple[int, ...]) -> str:
            return "*".join(name + f"^{power}" * (power > 1) for name, power in zip(self.names, powers) if power)

        terms = [(Fraction(c, scale), monomial(powers)) for powers, c in p]
        leading = next((place for place, (c, _) in enumerate(terms) if c > 0), 0)
        return sum_text(terms[leading:] + terms[:leading][::-1])

    def __str__(self) -> str:
        if self.is_polynomial:
            return self._text(self.top, self.bottom[0][1])
        top, bottom = self._text(self.top), self._text(self.bottom)
        return f"{top if len(self.top) == 1 else f'({top})'}/{bottom if bottom.isidentifier() else f'({bottom})'}"


def reduced(field: Workspace, value: Any) -> Any:
    """A formula in lowest terms, or a Fraction if that is constant. Any other value stays as it is."""
    if type(value) is not Ratio:
        return value
    top, bottom = field.fraction(value)
    common = top.gcd(bottom)
    parts = [
        sorted(((tuple(map(int, powers)), int(c)) for powers, c in (p / common).terms()), key=_rank)
        for p in (top, bottom)
    ]
    scale = gcd(*(c for part in parts for _, c in part)) * (
        1 if parts[1][-1 if any(parts[1][0][0]) else 0][1] > 0 else -1
    )
    above, below = (tuple((powers, c // scale) for powers, c in part) for part in parts)
    if not any(any(powers) for powers, _ in above + below):
        return Fraction(above[0][1], below[0][1])
    return Reduced(tuple(field.names), above, below)


def _rank(term: tuple[tuple[int, ...], int]) -> tuple[int, list[int]]:
    return sum(term[0]), [-power for power in term[0]]


def value_at(value: Any, point: Sequence[Any]) -> Any:
    return value.at(point) if isinstance(value, Reduced) else value


def same(first: Any, second: Any, point: Sequence[Any] | None) -> bool:
    """Whether two values are the same formula, or else agree at the point if there is one."""
    if type(first) is type(second) and first == second:
        return True
    if point is None or isinstance(first, bool | str) or isinstance(second, bool | str):
        return False
    return bool(value_at(first, point) == value_at(second, point))


def written(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return real_text(value) if isinstance(value, Fraction | Algebraic) else str(value)


def height(point: Sequence[Real]) -> tuple[Any, ...]:
    """Less for a simpler point: rational, then with small denominators, then near 0, then positive."""
    rationals = [x for x in point if isinstance(x, Fraction)]
    sizes = [(x.denominator, abs(x.numerator), x < 0) for x in rationals]
    return len(point) - len(rationals), *map(sum, zip(*sizes))


def agree_where(first: Any, second: Any, levels: Sequence[tuple[list[int], int]]) -> bool:
    """Whether two polynomial values are the same wherever each of some affine forms is zero."""
    from flint import fmpq_mpoly_ctx

    if not levels or not all(type(x) is Fraction or (type(x) is Reduced and x.is_polynomial) for x in (first, second)):
        return False
    ring = fmpq_mpoly_ctx.get(("x", len(levels[0][0])), "lex")
    one, other = (
        x.expression(ring.gens()) if type(x) is Reduced else ring.constant(to_flint(x)) for x in (first, second)
    )
    left = [*(sum(c * x for c, x in zip(a, ring.gens())) + b for a, b in levels), one - other]
    while len(left) > 1:
        if form := left.pop(0):
            left = [p % form for p in left]
    return not left[0]

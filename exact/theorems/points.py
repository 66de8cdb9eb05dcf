"""The point at which a problem is solved, and the signs that its solution turns out to need."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, total_ordering
from math import prod
from typing import Any

from exact.checker.kernel.cells import dense
from exact.checker.kernel.formulas import Field
from exact.checker.kernel.rational_functions import Cell, Key, Ratio, Terms
from exact.numbers.algebraic import Algebraic, Real, from_flint, polynomial, real_text, to_flint


class Undecidable(Exception):
    """No method here settles the question at this point."""


@total_ordering
class Residue:
    """A number in the field that an algebraic number generates, as a polynomial in it."""

    def __init__(self, value: Any, root: Algebraic, minimal: Any) -> None:
        self.value, self.root, self.minimal = value % minimal, root, minimal

    def _with(self, value: Any) -> Residue:
        return Residue(value, self.root, self.minimal)

    @cached_property
    def _inverse(self) -> Residue:
        return self._with(self.value.xgcd(self.minimal)[1])

    def __add__(self, other: Any) -> Residue:
        return self._with(self.value + _raw(other))

    def __mul__(self, other: Any) -> Residue:
        return self._with(self.value * _raw(other))

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Residue:
        return self * -1

    def __truediv__(self, other: Any) -> Residue:
        return self * (other._inverse if isinstance(other, Residue) else 1 / Fraction(other))

    def __rtruediv__(self, other: Any) -> Any:
        return self._inverse * other

    def __eq__(self, other: Any) -> bool:
        return not self.value - _raw(other)

    def __lt__(self, other: Any) -> bool:
        return self.root.sign_of(self.value - _raw(other)) < 0


def _raw(number: Any) -> Any:
    return number.value if isinstance(number, Residue) else to_flint(number)


class Probe(Cell):
    """Answers each comparison at one point. ``needed`` collects the signs that would give the same answers."""

    def __init__(self, field: Field, point: Sequence[Real]) -> None:
        self.field, self.point = field, tuple(point)
        self.root = next((value for value in point if isinstance(value, Algebraic)), None)
        self.needed: dict[Key, set[int]] = {}
        self._signs: dict[Key, int] = {}
        self._monomials: dict[int, Any] = {}

    def _monomial(self, monomial: int) -> Any:
        if monomial not in self._monomials:
            self._monomials[monomial] = to_flint(prod(map(pow, self.point, self.field.powers(monomial))))  # type: ignore[arg-type]
        return self._monomials[monomial]

    def _polynomial(self, key: Any) -> Any:
        return sum(c * self._monomial(monomial) for monomial, c in key)

    def sign(self, key: Key) -> int:
        if key not in self._signs:
            value = self.root.sign_of(dense(key)) if self.root else self._polynomial(key)
            self._signs[key] = int(value > 0) - int(value < 0)
        return self._signs[key]

    def holds(self, key: Key, allowed: set[int]) -> bool:
        holds = self.sign(key) in allowed
        same = allowed if holds else {-1, 0, 1} - allowed
        self.needed[key] = self.needed.get(key, same) & same
        return holds

    def value(self, number: Any) -> Any:
        """A number of the field at this point: a rational, or a Residue."""
        if type(number) is not Ratio:
            return number
        evaluate = self._residue if self.root else self._polynomial
        value = evaluate(number.top.items()) / number.scale
        for key, power in number.factors.items():
            for _ in range(power):
                value /= evaluate(key)
        return value if self.root else from_flint(value)

    def _residue(self, key: Any) -> Residue:
        assert self.root
        return Residue(polynomial(dense(tuple(sorted(key)))), self.root, polynomial(self.root.coefficients))

    def __str__(self) -> str:
        return ", ".join(f"{name} = {real_text(value)}" for name, value in zip(self.field.names, self.point))


class Workspace(Field):
    """The checker's field of formulas, ordered at a point that moves. ``memo`` lasts while the point stays."""

    cell: Probe

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__(list(names))
        self.images: dict[Any, Any] = {}
        self.move_to([Fraction(0)] * len(names))

    def move_to(self, point: Sequence[Real]) -> Probe:
        self.cell = Probe(self, point)
        self.memo: dict[Any, Any] = {}
        return self.cell

    @cached_property
    def ring(self) -> Any:
        from flint import fmpz_mpoly_ctx

        return fmpz_mpoly_ctx.get(("x", len(self.names)), "deglex")

    def to_ring(self, terms: Any) -> Any:
        return self.ring.from_dict({tuple(self.powers(monomial)): c for monomial, c in terms})

    def from_ring(self, p: Any) -> Terms:
        return {sum(map(self.monomial, self.names, map(int, powers))): int(c) for powers, c in p.terms()}

    def fraction(self, number: Any) -> tuple[Any, Any]:
        """The top and the bottom of a number, as FLINT polynomials."""
        if type(number) is not Ratio:
            return self.ring.constant(number.numerator), self.ring.constant(number.denominator)
        factors = (self.to_ring(key) ** power for key, power in number.factors.items())
        return self.to_ring(number.top.items()), prod(factors, start=self.ring.constant(number.scale))

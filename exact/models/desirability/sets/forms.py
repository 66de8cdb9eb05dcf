"""Linear expressions in the values of an unknown gamble. Comparing two gives a set of gambles."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from exact.core.gambles import Gamble
from exact.core.parameters.formulas import Scalar, scalar
from exact.core.tables import label
from exact.errors import InputError
from exact.models.desirability.sets.gamble_set import GambleSet
from exact.models.desirability.sets.pieces import Comparison


class Affine:
    """The operators that follow from ``+``, ``*`` and the set on which the expression is related to 0."""

    __array_ufunc__ = None  # so that numpy integers defer to the methods below
    takes_formulas = True  # and so do formulas

    def __add__(self, other: object) -> Self:
        raise NotImplementedError

    def __mul__(self, factor: object) -> Self:
        raise NotImplementedError

    def _less(self, known: object) -> Self:
        raise NotImplementedError

    def _where(self, relation: str) -> GambleSet:
        raise NotImplementedError

    def __radd__(self, other: object) -> Self:
        return self + other

    def __rmul__(self, factor: object) -> Self:
        return self * factor

    def __neg__(self) -> Self:
        return self * -1

    def __sub__(self, other: object) -> Self:
        return self + -other if isinstance(other, Affine) else self._less(other)

    def __rsub__(self, other: object) -> Self:
        return -self + other

    def __ge__(self, other: object) -> GambleSet:
        return (self - other)._where(">=")

    def __le__(self, other: object) -> GambleSet:
        return (-self + other)._where(">=")

    def __eq__(self, other: object) -> GambleSet:  # type: ignore[override]
        return (self - other)._where("=")


def known(factor: object) -> object:
    """A factor or a divisor, which must not depend on the unknown gamble."""
    if isinstance(factor, Affine):
        raise InputError("the conditions of a set of gambles must be linear in its values")
    return factor


@dataclass(frozen=True, eq=False)
class Form(Affine):
    """A weighted sum of the values of the unknown gamble, plus a constant."""

    weights: Gamble
    constant: Scalar = Fraction(0)

    def __add__(self, other: object) -> Form:
        if isinstance(other, Form):
            return Form(self.weights + other.weights, self.constant + other.constant)
        return Form(self.weights, scalar(self.constant + scalar(other)))

    def _less(self, known: object) -> Form:
        return self.__add__(-scalar(known))

    def __mul__(self, factor: object) -> Form:
        return Form(self.weights * (number := scalar(known(factor))), scalar(self.constant * number))

    def __truediv__(self, divisor: object) -> Form:
        return Form(self.weights / (number := scalar(known(divisor))), scalar(self.constant / number))

    def _where(self, relation: str) -> GambleSet:
        return GambleSet(self.weights.space, ((Comparison(self.weights, relation, -self.constant),),))

    def __gt__(self, other: object) -> GambleSet:
        return (self - other)._where(">")

    def __lt__(self, other: object) -> GambleSet:
        return (-self + other)._where(">")

    def __ne__(self, other: object) -> GambleSet:  # type: ignore[override]
        return (self > other).union(self < other)

    def __repr__(self) -> str:
        return f"Form({self.weights} . f + {label(self.constant)})"

"""The unknown gamble in the condition of a set, and affine maps of it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NoReturn

from exact.core.gambles import Gamble
from exact.core.spaces import MeasureLike, Outcome, Space
from exact.errors import InputError
from exact.models.desirability.sets.definitions import Definition
from exact.models.desirability.sets.forms import Affine, Form, known
from exact.models.desirability.sets.gamble_set import GambleSet
from exact.models.desirability.sets.pieces import Comparison


@dataclass(frozen=True, eq=False, repr=False)
class UnknownGamble(Affine):
    """``offset`` plus each of the ``columns`` times the unknown gamble's value at an outcome of ``origin``."""

    origin: Space
    columns: Sequence[Gamble]
    offset: Gamble
    identity: object  # tells this unknown from another on the same space

    @property
    def space(self) -> Space:
        return self.offset.space

    def linearly(self, function: Callable[[Gamble], Gamble]) -> UnknownGamble:
        """The image under a map that the caller knows to be linear."""
        return replace(self, columns=list(map(function, self.columns)), offset=function(self.offset))

    def through(self, function: Callable[[UnknownGamble], object]) -> UnknownGamble:
        """The image under a user's map. Only affine operations apply to an unknown, so the map is affine."""
        try:
            result = function(self)
        except (TypeError, AttributeError) as error:
            raise InputError(f"an affine map of gambles is needed here, such as muhy: {error}") from None
        if not isinstance(result, UnknownGamble) or result.identity is not self.identity:
            raise InputError("the map must give a gamble that depends on its argument")
        return result

    def _functional(self, linear: Callable[[Gamble], Fraction]) -> Form:
        return Form(self.origin.gamble(list(map(linear, self.columns))), linear(self.offset))

    def __getitem__(self, outcome: Outcome) -> Form:
        return self._functional(lambda gamble: gamble[outcome])

    def expectation(self, measure: MeasureLike) -> Form:
        """Its expectation under a measure."""
        return self._functional(self.space.measure(measure).expectation)

    def within(self, gambles: GambleSet) -> GambleSet:
        """The set of the unknown gambles for which this one is a member of that set."""
        gambles.space.require_same(self.space, "gamble")
        return GambleSet(self.origin, (), Definition("preimage", (gambles,), (*self.columns, self.offset)))

    def __add__(self, other: object) -> UnknownGamble:
        if not isinstance(other, UnknownGamble):
            return replace(self, offset=self.offset + other)
        if other.identity is not self.identity:
            raise InputError("these are two different unknown gambles, and a condition or a map is about one")
        columns = [f + g for f, g in zip(self.columns, other.columns)]
        return replace(self, columns=columns, offset=self.offset + other.offset)

    def _less(self, known: object) -> UnknownGamble:
        return replace(self, offset=self.offset - known)

    def __mul__(self, factor: object) -> UnknownGamble:
        return self.linearly(lambda gamble: gamble * known(factor))

    def __truediv__(self, divisor: object) -> UnknownGamble:
        return self.linearly(lambda gamble: gamble / known(divisor))

    def _where(self, relation: str) -> GambleSet:
        forms = map(self.__getitem__, self.space)
        return GambleSet(self.origin, (tuple(Comparison(form.weights, relation, -form.constant) for form in forms),))

    def __ne__(self, other: object) -> GambleSet:  # type: ignore[override]
        return ~(self == other)

    def __gt__(self, other: object) -> NoReturn:
        raise InputError("f > g could mean at every outcome, or at one. Compare values, or join f >= g and f != g")

    __lt__ = __gt__

    def __bool__(self) -> NoReturn:
        raise InputError("an unknown gamble is neither true nor false")

    def __repr__(self) -> str:
        return f"an unknown gamble on {self.space.names()}"


def unknown_on(space: Space) -> UnknownGamble:
    GambleSet(space)  # refuses a space that is too large, before a column is built for each outcome
    return UnknownGamble(space, [space.event([outcome]) for outcome in space], space.everything * 0, object())

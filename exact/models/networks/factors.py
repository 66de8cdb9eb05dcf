"""Gambles and events as tables over just those variables on which they depend."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from math import prod
from typing import NamedTuple

import numpy as np

from exact.core.gambles import Event, Gamble
from exact.core.spaces import ProductSpace
from exact.core.variables import Variable, VariableGamble, on_variables
from exact.errors import LimitError, ParameterError
from exact.models.networks.elimination import Array
from exact.numbers.vectors import Vector

MAX_VALUES = 1_000_000


class Tabled(NamedTuple):
    """The payoffs are ``entries / denominator``, with an axis for each of the ``variables``."""

    variables: tuple[Variable, ...]
    entries: Array
    denominator: int

    @property
    def vector(self) -> Vector:
        return Vector(self.entries.ravel().tolist(), self.denominator)

    def on_variables(self, *, is_event: bool) -> VariableGamble:
        """It must be about one or more."""
        space = ProductSpace(variable.space for variable in self.variables)
        return on_variables((Event if is_event else Gamble)(space, self.vector), self.variables)


def tabled(gamble: Gamble, among: Sequence[Variable] = ()) -> Tabled:
    """A gamble on variables, or a table on the joint values of those ``among``."""
    if isinstance(gamble, VariableGamble):
        among = gamble.variables
        if prod(variable.space.size for variable in among) > MAX_VALUES:
            raise LimitError(
                f"in a network, the variables of a gamble may have at most {MAX_VALUES:,} joint values, "
                f"but this one is about {len(among)} variables"
            )
        gamble = gamble.table(among) if among else gamble
    if not gamble.vector.is_rational:
        raise ParameterError("a credal network takes only numbers, but this holds a parameter")
    among = [variable for variable in among if variable.space.size > 1]
    entries = np.array(list(gamble.vector.numerators), dtype=object).reshape([len(each.space) for each in among])
    matters = [bool((entries != entries.take([0], axis)).any()) for axis in range(len(among))]
    kept = entries[(..., *(slice(None) if each else 0 for each in matters))]
    return Tabled(tuple(each for each, is_kept in zip(among, matters) if is_kept), kept, gamble.vector.denominator)


def conjuncts(event: Tabled) -> list[Tabled]:
    """Events whose intersection this is: one for each variable, if it is a rectangle."""
    inside, axes = event.entries != 0, range(len(event.variables))
    if len(axes) < 2:
        return [event]
    sides = [inside.any(axis=tuple(other for other in axes if other != axis)) for axis in axes]
    if (reduce(np.logical_and.outer, sides) != inside).any():
        return [event]
    return [Tabled((variable,), side.astype(int).astype(object), 1) for variable, side in zip(event.variables, sides)]

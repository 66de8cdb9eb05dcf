"""Gambles on variables whose values hold parameters.

Such a gamble is a table. Which variables it depends on, and its diagram, are read from its ``pattern``, which has
numbers only. So they are the same for all values of the parameters, and a certificate can state them once.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction

from exact.core.gambles import Gamble
from exact.core.parameters.gambles import ParametricGamble
from exact.core.spaces import Space
from exact.core.terms import Constant, Sort
from exact.core.variables.gambles import VariableGamble
from exact.core.variables.layouts import Variable, layout_of
from exact.numbers.vectors import Vector


class _WithFormulas(VariableGamble):
    """A ``map`` from a pattern to the formulas at its positions."""

    def __str__(self) -> str:
        return f"{Gamble(self.space, self.vector)} on {self.space.names()}"


def holds_formulas(gamble: object) -> bool:
    """Whether it is a gamble with parameters, as a user wrote it or as a question works it out at a point."""
    return isinstance(gamble, ParametricGamble) or (type(gamble) is Gamble and not gamble.vector.is_rational)


def pattern(gamble: Gamble) -> Gamble:
    """The gamble with, in place of each value, the first position at which that is written."""
    first: dict[object, int] = {}
    written: Sequence[object] = gamble.terms if isinstance(gamble, ParametricGamble) else gamble.to_json()
    positions = [first.setdefault(value, position) for position, value in enumerate(written)]
    return gamble.space.gamble(Gamble(gamble.space, Vector(positions)))


def linear_parts(gamble: Gamble) -> Sequence[tuple[object, Gamble]]:
    """Factors and gambles with numbers, whose products sum to a gamble with parameters."""
    if isinstance(gamble, ParametricGamble):
        return gamble.linear_parts
    positions = pattern(gamble)
    return [(gamble.vector[int(first)], positions.compare("==", first)) for first in sorted(set(positions))]


def rearranged(gamble: Gamble, arrange: Callable[[Gamble], Gamble]) -> Gamble:
    """What a function makes of a gamble with parameters, if it only moves values to other outcomes."""
    moved = arrange(pattern(gamble))
    return gamble.pulled_back(moved.space, moved.vector.numerators)


def table_on(space: Space, gamble: Gamble, variables: Sequence[Variable]) -> Gamble:
    """A gamble on some of the ``variables`` as one on ``space``, which lists their joint values."""
    if holds_formulas(gamble):
        return rearranged(gamble, lambda pattern: table_on(space, pattern, variables))
    table = expression_of(gamble).table(variables)
    return type(table)(space, table.vector)


def expression_of(gamble: Gamble) -> VariableGamble:
    """A gamble on variables as an expression. One with parameters lasts only while the point stays."""
    if not holds_formulas(gamble):
        expression = gamble if isinstance(gamble, VariableGamble) else layout_of(gamble).gamble(gamble)
        assert isinstance(expression, VariableGamble)
        return expression
    present = gamble.vector  # which raises ParameterError if there is no point
    values = gamble.entries if isinstance(gamble, ParametricGamble) else list(present)
    positions = expression_of(pattern(gamble))
    images = tuple((Fraction(position), values[position]) for position in sorted(set(positions.vector.numerators)))
    mapped = positions._under("map", Sort.GAMBLE, Constant(images, Sort.TABLE))
    return _WithFormulas(mapped.term, mapped._extent)

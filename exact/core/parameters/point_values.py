"""What a term is worth around one point of the range, if that is no number and no truth value."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import compress
from typing import TYPE_CHECKING, NoReturn, TypeAlias

from exact.core.certificates import Json
from exact.errors import InputError
from exact.numbers.rational_functions import Element, RationalFunction

if TYPE_CHECKING:
    from sympy import Basic, Expr

    from exact.models.credal.facets import Constraint
    from exact.models.desirability.generators import Generator
    from exact.numbers.algebraic import Real


@dataclass(frozen=True)
class Chosen:
    """The ``labels`` of some options, and whether a decision keeps each."""

    labels: tuple[str, ...]
    kept: tuple[bool, ...]

    def __getitem__(self, place: int) -> bool:
        return self.kept[place]

    def expression(self, symbols: object) -> Basic:
        """As a sympy set."""
        import sympy

        return sympy.FiniteSet(*map(sympy.Symbol, compress(self.labels, self.kept)))

    def __str__(self) -> str:
        return f"{{{', '.join(name for name, is_kept in zip(self.labels, self.kept) if is_kept)}}}"


@dataclass(frozen=True)
class Points:
    """The rows of a list of vertices, facets or generators. They are in the order of their text, which needs no sign.

    ``items`` has the constraints or the generators that they stand for.
    """

    points: tuple[tuple[Element | Real, ...], ...]
    items: tuple[Constraint | Generator, ...] = field(default=(), compare=False)

    @staticmethod
    def of(points: Iterable[Iterable[Element | Real]], items: Iterable[Constraint | Generator] = ()) -> Points:
        rows = sorted(map(tuple, points), key=lambda row: list(map(str, row)))
        return Points(tuple(rows), tuple(sorted(items, key=str)))

    def expression(self, symbols: Sequence[Expr]) -> Basic:
        """As a sympy set of tuples."""
        import sympy

        rows = ([x.expression(symbols) if isinstance(x, RationalFunction) else x for x in row] for row in self.points)
        return sympy.FiniteSet(*(sympy.Tuple(*row) for row in rows))

    def __str__(self) -> str:
        rows = (f"[{', '.join(map(str, masses))}]" for masses in self.points)
        return f"{{{', '.join(map(str, self.items or rows))}}}"


class Compound:
    """An answer of several formulas, such as a recurrence. It is shown by piece, and is no part of a formula."""

    def substituted(self, value_of: Callable[[Element], Fraction]) -> Compound:
        """The same, with the value of each of its formulas."""
        raise NotImplementedError

    def to_json(self) -> Json:
        """As certificates state it."""
        raise NotImplementedError

    def expression(self, symbols: object) -> NoReturn:
        raise InputError(f"{self} is no single formula, so it has no sympy expression")


# What a term is worth around a point.
PointValue: TypeAlias = Element | bool | Chosen | Points | Compound

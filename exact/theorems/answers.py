"""The value of a formula or a statement over the whole range."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from exact.core.answers import Answer, Evidence
from exact.core.certificates import Certificate
from exact.core.parameters.as_sympy import Expressible
from exact.core.parameters.formulas import Key, Symbolic, named_values, total
from exact.core.parameters.questions import NotDecided as NotDecided
from exact.core.parameters.ranges import Parameters, ParametersLike
from exact.core.tables import Table
from exact.errors import InputError
from exact.numbers.algebraic import Algebraic, Real
from exact.numbers.rationals import for_users, rational
from exact.theorems.covers import Cover, cover_of, proof_of
from exact.theorems.explanations import by_piece
from exact.theorems.extremes import MOST_COMPARISONS, Extremum, extremum
from exact.theorems.findings import Finding, PieceValue
from exact.theorems.intervals import Cell, IntervalCover
from exact.theorems.problems import ParametricProblem
from exact.theorems.sets import Region, with_shared_values
from exact.theorems.stating import stated_outcome
from exact.theorems.values import value_at, written

if TYPE_CHECKING:
    from sympy import Expr

_MOST_PIECES = 12
_MOST_TERMS = 24
_MOST_ON_A_LINE = 3  # with one parameter, the breakpoints say more than a longer maximum


def set_text(parts: Sequence[Cell | Region], names: list[str]) -> str:
    """A union of intervals or polyhedra."""
    texts = [where.text(names) for where in parts[:_MOST_PIECES]]
    texts = [f"({each})" if len(parts) > 1 and " and " in each else each for each in texts]
    if len(parts) > _MOST_PIECES:
        texts.append(f"{len(parts) - _MOST_PIECES} more pieces")
    return " or ".join(texts)


def pieces_text(pieces: Sequence[tuple[Cell | Region, object]], names: list[str]) -> str:
    """Values with their sets, on one line. The set is left out if there is only one value."""
    sets: dict[str, list[Cell | Region]] = {}
    for where, value in sorted(pieces, key=lambda piece: piece[1] is not True):
        sets.setdefault(written(value), []).append(where)
    if len(sets) == 1:
        return next(iter(sets))
    parts = [f"{value} for {set_text(where, names)}" for value, where in list(sets.items())[:_MOST_PIECES]]
    if len(sets) > _MOST_PIECES:
        parts.append(f"and {len(sets) - _MOST_PIECES} more pieces")
    return "; ".join(parts)


class DisplayedValues(NamedTuple):
    """Values on ``pieces``, and the same as one ``extremum`` if there is a short one.

    ``consistent`` is the set on which that holds, if the assessments are inconsistent somewhere.
    """

    names: list[str]
    pieces: Sequence[tuple[Cell | Region, PieceValue]]
    extremum: Extremum | None = None
    consistent: str = ""

    def line(self) -> str:
        if self.extremum is None:
            return pieces_text(self.pieces, self.names)
        return (
            f"{self.extremum} for {self.consistent}; inconsistent elsewhere" if self.consistent else str(self.extremum)
        )

    def lines(self) -> str:
        """The extremum, with one term on each line."""
        assert self.extremum
        formula = f"{self.extremum.outer}(" + ",\n    ".join(self.extremum.terms()) + ")"
        return f"{formula}\nfor {self.consistent}\ninconsistent elsewhere" if self.consistent else formula


def shown_values(cover: Cover, value_of: Callable[[Finding], PieceValue]) -> DisplayedValues:
    """A value of each finding of a cover, as a person would write it."""
    pieces = cover.merged(value_of)
    if isinstance(cover, IntervalCover):
        cells = [(where, value) for where, value in pieces if isinstance(where, Cell) and not isinstance(value, str)]
        found = extremum(cells, cover.is_nonnegative, _MOST_ON_A_LINE)
    else:
        valued = [piece for piece in cover.valued(value_of) if not isinstance(piece[1], str)][:MOST_COMPARISONS]
        found = extremum(with_shared_values(cover.systems, valued), cover.is_nonnegative, _MOST_TERMS)
    if found is None or not any(isinstance(value, str) for _, value in pieces):
        return DisplayedValues(cover.names, pieces, found)
    marked = cover.merged(lambda finding: finding.outcome if isinstance(finding.outcome, str) else True)
    return DisplayedValues(
        cover.names, pieces, found, set_text([where for where, mark in marked if mark is True], cover.names)
    )


class Piecewise(Expressible, Answer):
    """A value for every value of the parameters: a rational function or a truth value on each piece of their range.

    ``pieces`` pairs each set with its value, which is ``"inconsistent"`` where the assessments are.

    >>> from exact import Parameters, maximum
    >>> e = Parameters({"e": "[0, 1]"})["e"]
    >>> value = maximum(e**2, "1/2").solved()
    >>> value
    max(1/2, e^2)
    >>> print(value.at(e="3/4"), *value.breakpoints)
    9/16 sqrt(2)/2
    """

    def __init__(self, parameters: Parameters, shown: DisplayedValues, evidence: Evidence) -> None:
        self.parameters, self.pieces, self._shown, self.evidence = parameters, tuple(shown.pieces), shown, evidence

    @property
    def cells(self) -> list[tuple[Cell, PieceValue]]:
        """Internal. The pieces, if there is one parameter."""
        return [(where, value) for where, value in self.pieces if isinstance(where, Cell)]

    @property
    def breakpoints(self) -> tuple[Real, ...]:
        """The values of the only parameter at which one piece meets the next."""
        if len(self.parameters.symbols) != 1:
            raise InputError("there are breakpoints only with one parameter")
        return tuple(dict.fromkeys(for_users(x.high) for x, _ in self.cells[:-1] if x.high is not None))

    def at(self, point: Mapping[Key, object] | None = None, /, **values: object) -> PieceValue:
        """The value where the parameters have these ``values``, which are given by name or as the dict ``point``."""
        named = named_values(point, values)
        if missing := [name for name in self.parameters.symbols if name not in named]:
            raise InputError(f"give a value of {', '.join(missing)}")
        found = [x if isinstance(x, Algebraic) else rational(x) for x in map(named.get, self.parameters.symbols)]
        anything = ParametricProblem(total(self.parameters[name] for name in self.parameters.symbols), None)
        if not anything.is_inside(anything.workspace(found)):
            raise InputError(f"the point is outside the range, which is {self.parameters}")
        value = next(value for where, value in self.pieces if where.holds(found))
        if isinstance(value, str):
            raise InputError("the assessments are inconsistent at this point")
        return for_users(value_at(value, found))

    @property
    def expression(self) -> Expr:
        """As a sympy expression, which is ``nan`` where the assessments are inconsistent.

        For a statement it is the condition under which that is true. Outside the range it means nothing.
        """
        import sympy

        symbols = [sympy.Symbol(s) if isinstance(s, str) else s for s in self.parameters.symbols.values()]
        if any(isinstance(value, bool) for _, value in self.pieces):
            return sympy.Or(*(where.relation(symbols) for where, value in self.pieces if value is True))

        def converted(value: object) -> Expr:
            if isinstance(value, str):
                return sympy.nan
            return value.expression(symbols) if hasattr(value, "expression") else sympy.sympify(value)

        if self._shown.extremum and len(symbols) > 1 and not self._shown.consistent:
            return self._shown.extremum.expression(converted)
        cases = [(converted(value), where.relation(symbols)) for where, value in self.pieces[:-1]]
        return sympy.Piecewise(*cases, (converted(self.pieces[-1][1]), True))

    def _sympy_(self) -> Expr:
        return self.expression

    def line(self) -> str:
        """Internal. The values with their sets, on one line."""
        return self._shown.line()

    def listing(self) -> str:
        """Internal. Every piece, on a line of its own if there are more than a few."""
        if len(line := self.line()) <= 100:
            return line
        if self._shown.extremum:
            return self._shown.lines()
        names = list(self.parameters.symbols)
        return "\n".join(f"{written(value)} for {where.text(names)}" for where, value in self.pieces)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Piecewise):
            raise InputError("compare the formula itself, as in (model.lower(f) == e/2).for_all()")
        return (self.parameters, self.pieces) == (other.parameters, other.pieces)

    def __hash__(self) -> int:
        return hash(self.parameters)

    def _table(self) -> Table:
        return Table(self.line())


def piecewise(asked: Symbolic, parameters: ParametersLike | None) -> Piecewise:
    problem = ParametricProblem(asked, parameters)
    cover = cover_of(problem)
    if cover.obstacle:
        raise NotDecided(f"no formula is known for {asked.text}: {cover.obstacle}")

    def certify() -> Certificate:
        checked, proof = proof_of(cover)
        values = [stated_outcome(piece.finding.outcome) for piece in checked.pieces]
        return Certificate(problem.stated.problem("piecewise"), {"cover": checked.to_json(), "values": values}, proof)

    evidence = Evidence(certify, f"for every {problem.parameters}", lambda: by_piece(cover))
    return Piecewise(problem.parameters, shown_values(cover, lambda finding: finding.outcome), evidence)

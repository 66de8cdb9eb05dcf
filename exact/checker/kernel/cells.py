"""Covers: cells that together hold every value of the parameters, each with a way to know signs on it."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from math import prod

from ..allowance import bits_of, keep, spend
from ..arithmetic.formulas import Field
from ..arithmetic.infix import infix
from ..arithmetic.polyhedra import PolyhedralCone, unit
from ..arithmetic.polynomials import Point, Polynomial, sign, sign_between
from ..arithmetic.rational_functions import MASK, Cell, Key, affine_form, is_affine, key_of, top_of
from ..printing import show
from ..reading import Json, array, boolean, fields, literal, over_common_denominator, require
from .products import Fact, derived, require_contradiction


def dense(key: Key) -> Polynomial:
    """A polynomial in the only parameter, as a list."""
    coefficients = [0] * ((key[-1][0] & MASK) + 1)
    for monomial, c in key:
        coefficients[monomial & MASK] = c
    return coefficients


class Span(Cell):
    """The values of one parameter that lie strictly ``between`` two ends, if any are given, and some ``points``."""

    def __init__(self, between: tuple[Point | None, Point | None] | None, points: list[Point], text: str) -> None:
        self.between, self.points, self.text = between, points, text
        self.known: dict[Key, set[int]] = {}

    def signs(self, key: Key) -> set[int]:
        if key not in self.known:
            p = dense(key)
            found = {point.sign_of(p) for point in self.points}
            if self.between:
                inner = sign_between(p, *self.between)
                found |= {-1, 0, 1} if inner is None else {inner}
            self.known[key] = found
        return self.known[key]

    def vertices(self) -> list[tuple[Fraction, ...]]:
        ends = self.between or self.points
        require(all(end and end.low == end.high for end in ends), "a piece has no rational ends")
        return [(end.low,) for end in ends if end]

    def __str__(self) -> str:
        return self.text


def closed_span(field: Field, low: Fraction, high: Fraction) -> Span:
    require(len(field.names) == 1 and low < high, "that is no interval of the only parameter")
    return _span(field.names[0], Point(show(low)), True, Point(show(high)), True)


def _span(name: str, low: Point | None, low_closed: bool, high: Point | None, high_closed: bool) -> Span:
    """An interval, or a single point. An end that is None is infinite."""
    order = high.compare(low) if low and high else 1
    require(order > 0 or (order == 0 and low_closed and high_closed), "the pieces are not in ascending order")
    ends = [end for end, is_closed in ((low, low_closed), (high, high_closed)) if end and is_closed]
    if order == 0:
        return Span(None, ends[:1], f"{name} = {high}")
    opening = "[" if low_closed else "("
    closing = "]" if high_closed else ")"
    return Span((low, high), ends, f"{name} in {opening}{low or '-inf'}, {high or 'inf'}{closing}")


def spans(field: Field, cover: Json) -> Iterator[Cell]:
    """The line, cut at ascending points. The piece before a cut holds its point if it is ``closed``."""
    [name] = field.names
    low, holds_low = None, False
    for cut in array(cover):
        fields(cut, "at closed")
        high, holds_high = Point(cut["at"]), boolean(cut["closed"])
        yield _span(name, low, holds_low, high, holds_high)
        low, holds_low = high, not holds_high
    yield _span(name, low, holds_low, None, False)


class RationalPoint(Cell):
    """One rational value of each parameter."""

    def __init__(self, field: Field, values: list[Fraction]) -> None:
        self.field, self.values = field, values

    def signs(self, key: Key) -> set[int]:
        bits = max(monomial & MASK for monomial, _ in key) * max(map(bits_of, self.values))
        spend(len(key) * len(self.values), bits + 30_000, bits)
        return {sign(sum(c * prod(map(pow, self.values, self.field.powers(monomial))) for monomial, c in key))}

    def __str__(self) -> str:
        return ", ".join(f"{name} = {show(value)}" for name, value in zip(self.field.names, self.values))


def point_cell(field: Field, written: Json) -> Cell:
    """A point. With one parameter it may be irrational."""
    values = array(written, len(field.names))
    if len(values) == 1:
        point = Point(values[0])
        return Span(None, [point], f"{field.names[0]} = {point}")
    return RationalPoint(field, [literal(value) for value in values])


class Region(Cell):
    """The points at which some conditions hold. It knows the signs that they and the lemmas state."""

    def __init__(self, field: Field, conditions: list[Fact], lemmas: Json) -> None:
        self.field, self.conditions = field, conditions
        facts = list(conditions)
        for lemma in array(lemmas):
            facts.append(derived(facts, lemma, field.number))
        self.known: dict[Key, set[int]] = {}
        for polynomial, strict in facts:
            if type(polynomial) is not Fraction:  # a constant tells nothing about the parameters
                for side in 1, -1:
                    key = key_of(top_of(polynomial * side))
                    self.known[key] = self.signs(key) & ({side} if strict else {0, side})

    def signs(self, key: Key) -> set[int]:
        return self.known.get(key, {-1, 0, 1})

    def vertices(self) -> list[tuple[Fraction, ...]]:
        return self._vertices

    @cached_property
    def _vertices(self) -> list[tuple[Fraction, ...]]:
        """Those of the polytope that the affine conditions give, when none is strict."""
        forms = (affine_form(self.field, polynomial) for polynomial, _ in self.conditions if is_affine(polynomial))
        width = len(self.field.names) + 1
        rows = (tuple(over_common_denominator(form)[0]) for form in forms)
        cone = PolyhedralCone.whole(width).cut([unit(width - 1, width), *rows])
        require(not cone.lines and all(ray[-1] > 0 for ray in cone.rays), "a piece is unbounded")
        return [tuple(Fraction(x, ray[-1]) for x in ray[:-1]) for ray in cone.rays]

    def __str__(self) -> str:
        return ", ".join(f"{infix(show(p))} {'>' if strict else '>='} 0" for p, strict in self.conditions)


def regions(field: Field, cover: Json) -> Iterator[Cell]:
    """Each step takes the last open region. It shows it empty, or cuts a cell out of it and leaves the rest open."""
    pending: list[list[Fact]] = [[]]
    for step in array(cover):
        conditions = pending.pop()
        field.cell, field.answers = Cell(), []  # so that what is read is a polynomial, and the same one everywhere
        if "empty" in step:
            require_contradiction(conditions, step["empty"], field.number)
            continue
        for code, strict in array(step["cuts"]):
            fact = Fact(field.number(code), boolean(strict))
            keep(len(conditions))
            spend(len(conditions))
            pending.append([*conditions, fact.negated()])
            conditions = [*conditions, fact]
        yield Region(field, conditions, step["lemmas"])
    require(not pending, "the pieces do not cover the range")


def cells(field: Field, cover: Json) -> Iterator[Cell]:
    return spans(field, cover) if len(field.names) == 1 else regions(field, cover)

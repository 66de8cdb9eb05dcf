"""Sums, products and comparisons of gambles on paths."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice
from math import lcm
from operator import add, mul

from exact.core.arguments import require_one_of
from exact.core.certificates import Json
from exact.core.gambles import RELATIONS, Gamble
from exact.core.tables import listed
from exact.core.variables.diagrams import Diagram, joined, joined_all
from exact.errors import InputError
from exact.models.processes.paths import Composite, PathGamble, as_path
from exact.numbers.rationals import Number, rational, text


@dataclass(frozen=True, repr=False)
class Sum(Composite):
    factors: tuple[Fraction, ...]
    constant: Fraction

    @cached_property
    def denominator(self) -> int:
        return lcm(
            self.constant.denominator, *(c.denominator * f.denominator for c, f in zip(self.factors, self.parts))
        )

    def _build(self) -> Diagram:
        scaled = (
            part.diagram.paying(map(int(factor * self.denominator / part.denominator).__mul__, part.diagram.leaves))
            for factor, part in zip(self.factors, self.parts)
        )
        total = joined_all(list(scaled), add)
        return total.paying(map(int(self.constant * self.denominator).__add__, total.leaves))

    def to_json(self) -> Json:
        terms = [[text(factor), part.to_json()] for factor, part in zip(self.factors, self.parts)]
        return {"type": "sum", "terms": terms, "constant": text(self.constant)}

    def __str__(self) -> str:
        terms = (f"({part})" if c == 1 else f"{text(c)} * ({part})" for c, part in zip(self.factors, self.parts))
        shown = " + ".join(islice(terms, 6)) + " + …" * (len(self.parts) > 6)
        return f"{shown} + {text(self.constant)}" if self.constant else shown


class Product(Composite):
    @cached_property
    def denominator(self) -> int:
        return self.parts[0].denominator * self.parts[1].denominator

    def _build(self) -> Diagram:
        return joined(self.parts[0].diagram, self.parts[1].diagram, mul)

    def to_json(self) -> Json:
        return {"type": "product", "gambles": [part.to_json() for part in self.parts]}

    def __str__(self) -> str:
        return " * ".join(f"({part})" for part in self.parts)


@dataclass(frozen=True, repr=False)
class Comparison(Composite):
    relation: str
    bound: Fraction

    def _build(self) -> Diagram:
        (part,), holds = self.parts, RELATIONS[self.relation]
        top, bottom = (self.bound * part.denominator).as_integer_ratio()
        return part.diagram.paying(int(holds(leaf * bottom, top)) for leaf in part.diagram.leaves)

    def to_json(self) -> Json:
        stated = {"gamble": self.parts[0].to_json(), "relation": self.relation, "bound": text(self.bound)}
        return {"type": "compare", **stated}

    def __str__(self) -> str:
        return f"({self.parts[0]}) {self.relation} {text(self.bound)}"


@dataclass(frozen=True, repr=False)
class Mapped(Composite):
    images: tuple[tuple[Fraction, Fraction], ...]  # each value of the part, with what replaces it

    @cached_property
    def denominator(self) -> int:
        return lcm(*(image.denominator for _, image in self.images))

    def _build(self) -> Diagram:
        (part,) = self.parts
        leaves = {int(value * part.denominator): int(image * self.denominator) for value, image in self.images}
        return part.diagram.paying(map(leaves.__getitem__, part.diagram.leaves))

    def to_json(self) -> Json:
        images = [[text(value), text(image)] for value, image in self.images]
        return {"type": "map", "gamble": self.parts[0].to_json(), "images": images}

    def __str__(self) -> str:
        images = listed((f"{text(value)} as {text(image)}" for value, image in self.images), len(self.images), 4)
        return f"({self.parts[0]}) with {images}"


def mapped(gamble: PathGamble, function: Callable[[Fraction], Number]) -> PathGamble:
    """A function of the gamble's value."""
    values = (Fraction(leaf, gamble.denominator) for leaf in sorted(set(gamble.diagram.leaves)))
    return Mapped.of([gamble], tuple((value, rational(function(value))) for value in values))


def _operand(first: PathGamble, other: object) -> PathGamble | Fraction:
    if isinstance(other, bool):
        raise InputError("a bool is not a gamble. For an event, write f.compare('==', g)")
    return as_path(first.space, other) if isinstance(other, PathGamble | Gamble) else rational(other)


def linear(first: PathGamble, factor: int | Fraction, other: object = 0, other_factor: int = 1) -> PathGamble:
    """``factor * first + other_factor * other``, as one flat sum."""
    terms: list[tuple[Fraction, PathGamble]] = []
    constant = Fraction(0)
    for weight, operand in ((factor, first), (other_factor, _operand(first, other))):
        if isinstance(operand, Sum):
            terms += zip((c * weight if weight != 1 else c for c in operand.factors), operand.parts)
            constant += weight * operand.constant
        elif isinstance(operand, PathGamble):
            terms.append((Fraction(weight), operand))
        else:
            constant += weight * operand
    factors, parts = zip(*terms)
    return Sum.of(parts, factors, constant)


def product(first: PathGamble, other: object) -> PathGamble:
    """With a number or a gamble."""
    second = _operand(first, other)
    return Product.of([first, second]) if isinstance(second, PathGamble) else linear(first, second)


def compared(first: PathGamble, relation: str, other: object) -> PathGamble:
    """The event that a gamble stands in a relation to a number or a gamble."""
    require_one_of(RELATIONS, relation, "the relation")
    second = _operand(first, other)
    if isinstance(second, PathGamble):
        return Comparison.of([linear(first, 1, second, -1)], relation, Fraction(0))
    return Comparison.of([first], relation, second)

"""The table and the diagram of a term over variables.

Such a term has ``LocalGamble`` gambles and numbers as its constants, and these operators:

=======================  ==========================================================================================
``+``, ``*``, ``and``    One or more arguments
``not``                  An event
``= != < <= > >=``       A gamble and a number
``map``                  A gamble, and a dict from each of its values to the value that replaces it
=======================  ==========================================================================================
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, reduce
from math import lcm, prod
from operator import add, mul

from exact.core.gambles import Gamble
from exact.core.spaces import Space
from exact.core.terms import Apply, Constant, Term, fold, walk
from exact.core.variables.diagrams import Stretch, joined
from exact.core.variables.layouts import Layout, refinement
from exact.core.variables.leaves import LocalGamble, LocalTable, Order
from exact.numbers.rationals import rational
from exact.numbers.vectors import Vector

JOINS = ("+", "*", "and")
_NOWHERE = Space([()])  # comparing the values of a gamble does not look at its outcomes


def operator_of(term: Term) -> str | None:
    return term.operator if isinstance(term, Apply) else None


def local_of(term: Term) -> LocalGamble | None:
    return term.value if isinstance(term, Constant) and isinstance(term.value, LocalGamble) else None


def number_of(term: Term) -> Fraction | None:
    return term.value if isinstance(term, Constant) and isinstance(term.value, Fraction) else None


def bound_of(comparison: Term) -> Fraction:
    bound = number_of(comparison.parts[1])
    assert bound is not None
    return bound


def relation_of(comparison: Term) -> str:
    """The sign as ``Gamble.compare`` takes it."""
    assert isinstance(comparison, Apply)
    return "==" if comparison.operator == "=" else comparison.operator


def images_of(mapped: Term) -> Mapping[Fraction, Fraction]:
    images = mapped.parts[1]
    assert isinstance(images, Constant) and isinstance(images.value, tuple)
    return dict(images.value)


def scaled_part(summand: Term) -> tuple[Fraction, Term]:
    """A summand as a factor and a gamble."""
    factor = number_of(summand.parts[0]) if operator_of(summand) == "*" else None
    return (Fraction(1), summand) if factor is None else (factor, summand.parts[1])


def leaves_of(term: Term) -> Iterator[LocalGamble]:
    return filter(None, map(local_of, walk(term)))


def layout_of_term(term: Term) -> Layout:
    """What the table of a term is over."""
    layouts = [leaf.layout for leaf in leaves_of(term)]
    return layouts[0] if local_of(term) else refinement(layouts)


def _applied(term: Term, values: Vector) -> Vector:
    """An operator of one gamble, on each of the values."""
    if operator_of(term) == "not":
        return Vector.constant(1, len(values)).plus(-1, values)
    if operator_of(term) == "map":
        images = {int(value * values.denominator): rational(image) for value, image in images_of(term).items()}
        return Vector.of([images[entry] for entry in values.numerators])
    return Gamble(_NOWHERE, values).compare(relation_of(term), bound_of(term)).vector


def _local(constant: Term) -> LocalGamble:
    value = number_of(constant)
    return local_of(constant) or LocalTable(Layout(()), Vector.of([value or 0]))


def table_of(term: Term) -> LocalTable:
    """The values of a term. Each part is worked out on the variables that it mentions, and no others."""

    def combine(node: Term, parts: list[LocalTable]) -> LocalTable:
        def join(first: LocalTable, second: LocalTable) -> LocalTable:
            layout = first.layout if first.layout == second.layout else refinement([first.layout, second.layout])
            left, right = first.on(layout), second.on(layout)
            return LocalTable(layout, left.plus(1, right) if operator_of(node) == "+" else left.times(right))

        if isinstance(node, Constant):
            return _local(node).table()
        if operator_of(node) in JOINS:
            return reduce(join, parts)
        return LocalTable(parts[0].layout, _applied(node, parts[0].vector))

    return fold(term, combine)


def stretch_of(term: Term, order: Order) -> Stretch:
    """The diagram of a term."""
    if isinstance(term, Constant):
        return _local(term).stretch(order)
    if operator_of(term) in JOINS:
        is_scaling = operator_of(term) == "*" and number_of(term.parts[0]) is not None
        return (_joined.__wrapped__ if is_scaling else _joined)(term, order)
    start, diagram = stretch_of(term.parts[0], order)
    values = _applied(term, Vector(diagram.leaves, diagram.denominator))
    return Stretch(start, replace(diagram, leaves=values.numerators, denominator=values.denominator))


@lru_cache(maxsize=4)  # several questions often compare one sum with different bounds
def _joined(term: Term, order: Order) -> Stretch:
    stretches = [stretch_of(part, order) for part in term.parts]
    denominators = [diagram.denominator for _, diagram in stretches]
    operation, denominator = mul, prod(denominators)
    if operator_of(term) == "+":
        operation, denominator = add, lcm(*denominators)
        stretches = [
            Stretch(start, diagram.paying(leaf * (denominator // diagram.denominator) for leaf in diagram.leaves))
            for start, diagram in stretches
        ]
    start, diagram = joined([stretch for stretch in stretches if stretch.diagram.length], operation)
    constants = [constant.leaves[0] for _, constant in stretches if not constant.length]
    leaves = [reduce(operation, constants, leaf) for leaf in diagram.leaves] if constants else diagram.leaves
    return Stretch(start, replace(diagram, leaves=leaves, denominator=denominator))

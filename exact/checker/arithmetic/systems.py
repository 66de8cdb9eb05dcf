"""Systems of strict and weak linear inequalities."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import compress
from operator import mul
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from ..allowance import bits_of, spend
from ..reading import Number
from .polyhedra import PolyhedralCone, Row, facets_of, primitive, unit

Entry = TypeVar("Entry", bound=Number, covariant=True)
Values: TypeAlias = Sequence[Number]


class Inequality(NamedTuple, Generic[Entry]):
    """``form . x > 0``, or ``>= 0`` if not strict. A proof's multipliers refer to this scale of the form."""

    form: Sequence[Entry]
    strict: bool


System: TypeAlias = list[Inequality[int]]
Constraint: TypeAlias = Inequality[Number]


def dot(form: Values, point: Iterable[Number]) -> Number:
    """Forms are often sparse, and a product of fractions is slow."""
    total: Number = sum(map(mul, filter(None, form), compress(point, form)))
    return total


def satisfies(point: Values, system: Sequence[Constraint]) -> bool:
    bits = max(map(bits_of, point))
    spend((len(system) + 5) * (5 + len(point) * (30 if Fraction in map(type, point) else 1)), bits, bits)
    return all(dot(form, point) > 0 if strict else dot(form, point) >= 0 for form, strict in system)


def image(width: int, system: System, function: Callable[[Row], Row]) -> System:
    """Inequalities for the image of the solutions of a system under a linear map.

    ``x`` is a solution when for some ``e > 0`` each strict form is at least ``e``. Those pairs ``(x, e)`` close up
    to a cone, whose generators are mapped. In the image ``e`` can always be lowered, so a facet that bounds ``e``
    from above is a strict inequality, and any other is a weak one.
    """
    lifted = [(*form, -1 if strict else 0) for form, strict in system]
    pairs = PolyhedralCone.whole(width + 1).cut([unit(width, width + 1), *lifted])
    generators = [primitive((*function(row[:-1]), row[-1])) for row in pairs.generators]
    facets = facets_of(len(function((0,) * width)) + 1, generators)
    return [Inequality(facet[:-1], facet[-1] < 0) for facet in facets]

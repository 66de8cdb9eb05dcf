"""Strict and weak linear inequalities: a proof that each solution of one system solves one of some others.

A system has no solution if nonnegative multipliers add its forms up to zero and use a strict one, for that gives
0 > 0. Any other system is split into cases, by the first inequality of a chosen target that fails.
"""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from ..allowance import bits_of, room, spend
from ..arithmetic.polyhedra import Cone, Row, facets_of, opposite, primitive, products
from ..reading import Json, array, integer, require, weights

Values: TypeAlias = list[Fraction | int]


class Constraint(NamedTuple):
    """``form . x > 0``, or ``>= 0`` if not strict. A proof's multipliers refer to this scale of the form."""

    form: Values
    strict: bool


def dot(first: Iterable[Fraction | int], second: Iterable[Fraction | int]) -> Fraction | int:
    return sum(left * right for left, right in zip(first, second) if left and right)


def holds(constraints: list[Constraint], point: Values) -> bool:
    spend(30 * len(constraints) * len(point))
    return all(dot(form, point) > 0 if strict else dot(form, point) >= 0 for form, strict in constraints)


def require_covered(region: list[Constraint], targets: list[list[Constraint]], tree: Json) -> None:
    """Each point of the region is in a target: where a constraint of the chosen one first fails, a case takes over."""
    if "multipliers" in tree:
        used = weights(tree["multipliers"], len(region))
        spend(40 * len(used) * len(region[0].form), max(map(bits_of, used.values()), default=0))
        totals = (dot(list(used.values()), column) for column in zip(*(region[row].form for row in used)))
        require(not any(totals), "the multipliers do not cancel the variables")
        require(any(region[row].strict for row in used), "the multipliers use no strict inequality")
        return
    constraints = targets[integer(tree["piece"])]
    for count, ((form, strict), case) in enumerate(zip(constraints, array(tree["cases"], len(constraints)))):
        spend(len(region) + count + 15 * len(form))
        require_covered(
            [*region, *constraints[:count], Constraint([-entry for entry in form], not strict)], targets, case
        )


class Inequality(NamedTuple):
    """``form . x > 0``, or ``>= 0`` if not strict."""

    form: Row
    strict: bool

    def negated(self) -> "Inequality":
        return Inequality(opposite(self.form), not self.strict)


System: TypeAlias = list[Inequality]


def satisfies(point: Row, system: System) -> bool:
    values = products(point, [form for form, _ in system])
    return all(value > 0 if strict else value >= 0 for value, (_, strict) in zip(values, system))


def image(width: int, system: System, function: Callable[[Row], Row]) -> System:
    """Inequalities for the image of the solutions of a system under a linear map.

    ``x`` is a solution when for some ``e > 0`` each strict form is at least ``e``. Those pairs ``(x, e)`` close up
    to a cone, whose generators are mapped. In the image ``e`` can always be lowered, so a facet that bounds ``e``
    from above is a strict inequality, and any other is a weak one.
    """
    lifted = [(*[0] * width, 1), *((*form, -strict) for form, strict in system)]
    generators = [primitive((*function(row[:-1]), row[-1])) for row in Cone.whole(width + 1).cut(lifted).generators]
    facets = facets_of(len(function((0,) * width)) + 1, generators)
    return [Inequality(facet[:-1], facet[-1] < 0) for facet in facets]


def is_covered(width: int, system: System, targets: Sequence[System]) -> bool:
    """Whether each solution of the system solves one of the targets."""
    waiting = [(Cone.whole(width).cut(form for form, _ in system), system)]
    while waiting:
        closure, region = waiting.pop()
        # The sum of the rays is in the relative interior: if it is no solution, there is none.
        spend(30 + len(region) + width * len(closure.rays))
        centre = tuple(map(sum, zip((0,) * width, *closure.rays)))
        if not satisfies(centre, [each for each in region if each.strict]):
            continue
        target = next((target for target in targets if satisfies(centre, target)), None)
        if target is None:
            return False
        for each in target:  # what is left of the region, by the first inequality of the target that fails
            if not each.strict and _is_nonnegative(each.form, closure):
                continue
            waiting.append((closure.cut([opposite(each.form)]), [*region, each.negated()]))
            room(len(waiting) * (len(region) + 3 * len(closure.rays) + len(closure.lines) * width))
            closure, region = closure.cut([each.form]), [*region, each]
    return True


def _is_nonnegative(form: Row, cone: Cone) -> bool:
    return not any(products(form, cone.lines)) and min(products(form, cone.rays), default=0) >= 0

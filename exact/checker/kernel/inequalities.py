"""Strict and weak linear inequalities: a proof that each solution of one system solves one of some others.

A system has no solution if nonnegative multipliers add its forms up to zero and use a strict one, for that gives
0 > 0. Any other system is split into cases, by the first inequality of a chosen target that fails.
"""

from collections.abc import Sequence

from ..allowance import bits_of, room, spend
from ..arithmetic.polyhedra import PolyhedralCone, opposite, products
from ..arithmetic.systems import Constraint, Inequality, System, dot, satisfies
from ..reading import Json, array, integer, require, weights


def require_covered(region: list[Constraint], targets: list[list[Constraint]], tree: Json) -> None:
    """Each solution of the region solves a target. The proof chooses the targets, and has the multipliers."""
    if "multipliers" in tree:
        used = weights(tree["multipliers"], len(region))
        multipliers = list(used.values())
        spend(40 * len(used) * len(region[0].form), max(map(bits_of, multipliers), default=0))
        columns = zip(*(region[row].form for row in used))
        require(not any(dot(column, multipliers) for column in columns), "the multipliers do not cancel the variables")
        require(any(region[row].strict for row in used), "the multipliers use no strict inequality")
        return
    target = targets[integer(tree["piece"])]
    for count, case in enumerate(array(tree["cases"], len(target))):
        form, strict = target[count]
        spend(len(region) + count + 15 * len(form))
        failed = Inequality([-entry for entry in form], not strict)
        require_covered([*region, *target[:count], failed], targets, case)


def is_covered(width: int, system: System, targets: Sequence[System]) -> bool:
    """The same with no proof, by the extreme rays of each case."""
    waiting = [(PolyhedralCone.whole(width).cut(form for form, _ in system), system)]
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
            failed = Inequality(opposite(each.form), not each.strict)
            waiting.append((closure.cut([failed.form]), [*region, failed]))
            room(len(waiting) * (len(region) + 3 * len(closure.rays) + len(closure.lines) * width))
            closure, region = closure.cut([each.form]), [*region, each]
    return True


def _is_nonnegative(form: Sequence[int], cone: PolyhedralCone) -> bool:
    return not any(products(form, cone.lines)) and all(value >= 0 for value in products(form, cone.rays))

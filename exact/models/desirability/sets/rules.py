"""Rules of the form "if these gambles lie in those sets, this combination lies in that one", and their decision."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import prod
from typing import NamedTuple

from exact.core.certificates import Json
from exact.core.gambles import Gamble
from exact.core.progress import track
from exact.core.spaces import Space
from exact.models.desirability.sets.pieces import Pieces, inequalities_of
from exact.numbers.vectors import Vector, sparse_json
from exact.solver.inequalities import Inequality, solve

Weights = Sequence[Fraction]


class Counterexample(NamedTuple):
    """Gambles that meet the premises of a rule, whose ``result`` at this ``factor`` misses its conclusion."""

    gambles: tuple[Gamble, ...]
    factor: Fraction
    result: Gamble


@dataclass(frozen=True)
class Rule:
    """One gamble from each of the ``premises`` gives a result that lies in the ``conclusion``.

    ``pull`` turns weights on the result into weights on each of those gambles. If ``scaled``, the result
    may also be multiplied by any positive factor. ``failure`` words a breach, from ``f``, ``g`` and ``result``.
    """

    name: str
    premises: tuple[Pieces, ...]
    conclusion: Pieces
    failure: str
    pull: Callable[[Weights], Sequence[Weights]] = lambda weights: [weights]
    scaled: bool = False


def decide(space: Space, rule: Rule) -> list[Json] | Counterexample:
    """A tree of cases for each choice of pieces from the premises, or else a breach.

    The variables are the gambles, then a positive ``t`` that stands for 1 in the premises, and a positive
    ``u`` that does so in the conclusion of a scaled rule.
    """
    size, count = space.size, len(rule.premises)
    zero, width = [0] * size, size * count + 2

    def premise(place: int, each: Inequality) -> Inequality:
        *weights, constant = each.form
        return Inequality(Vector.of([*zero * place, *weights, *zero * (count - place - 1), constant, 0]), each.strict)

    def pulled(weights: Weights, constant: Fraction | int) -> Vector:
        entries = [entry for block in rule.pull(weights) for entry in block]
        return Vector.of([*entries, *([0, constant] if rule.scaled else [constant, 0])])

    targets = [
        [Inequality(pulled(list(form)[:-1], form[size]), strict) for form, strict in inequalities_of(piece)]
        for piece in rule.conclusion
    ]
    positive = [Inequality(Vector.indicator([place], width), True) for place in (width - 2, width - 1)]
    trees = []
    for choice in track(product(*rule.premises), f"Checking {rule.name}", prod(map(len, rule.premises))):
        assumed = [premise(place, each) for place, piece in enumerate(choice) for each in inequalities_of(piece)]
        found = _cover(positive + assumed, targets)
        if isinstance(found, Vector):
            *values, t, u = found
            factor = t / u if rule.scaled else Fraction(1)
            gambles = tuple(space.gamble(values[k * size : (k + 1) * size]) / t for k in range(count))
            result = [pulled(list(Vector.indicator([x], size)), 0).dot(found) for x in range(size)]
            return Counterexample(gambles, factor, space.gamble(result) * factor / t)
        trees.append(found)
    return trees


def _cover(region: list[Inequality], targets: list[list[Inequality]]) -> Json | Vector:
    """The proof that the targets cover a region, or a point of it that none holds."""
    point = solve(region)
    if not isinstance(point, Vector):
        return {"multipliers": sparse_json(point)}
    place = next((k for k, system in enumerate(targets) if all(each.holds_at(point) for each in system)), None)
    if place is None:
        return point
    cases = []
    for count, each in enumerate(targets[place]):
        found = _cover([*region, *targets[place][:count], each.negated()], targets)
        if isinstance(found, Vector):
            return found
        cases.append(found)
    return {"piece": place, "cases": cases}

"""A prevision all over a polytope of parameters, from one measure at each vertex.

Let no assessment have a condition, no gamble hold a parameter, and each bound and the value be affine. A mixture of
the measures at the vertices then respects the assessments and attains the value at the same mixture of the vertices.
So the model is consistent all over the polytope, and its prevision is the least or the greatest expectation.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from operator import mul
from typing import NamedTuple

from ...allowance import spend
from ...arithmetic.formulas import Field
from ...arithmetic.rational_functions import affine_form
from ...arithmetic.vectors import Vector, combine
from ...reading import Json, Number, Verified, array, fields, literal, over_common_denominator, require, sparse, string
from ...sharing import read_once
from ..desirability.stated import SIGNS, Model, read_model


class _Bound(NamedTuple):
    """``sign * (expectation of the gamble - bound)`` is nonnegative. The bound is ``form . (point, 1) / scale``."""

    sign: int
    gamble: Vector
    form: Sequence[int]
    scale: int

    def holds(self, masses: dict[int, int], total: int, vertex: Sequence[int]) -> bool:
        """For whole masses that sum to ``total``, at a point in whole numbers over its last entry."""
        expected = sum(map(mul, map(self.gamble.entries.__getitem__, masses), masses.values()))
        bound = sum(map(mul, self.form, vertex))
        return bool(self.sign * (expected * self.scale * vertex[-1] - bound * self.gamble.scale * total) >= 0)


def _bound(field: Field, sign: int, gamble: Vector, bound: Number) -> _Bound:
    spend(2 * len(gamble.entries))
    require(all(isinstance(entry, int | Fraction) for entry in gamble.entries), "a gamble holds a parameter")
    return _Bound(sign, gamble, *over_common_denominator(affine_form(field, bound)))


def _assessed(field: Field, model: Model) -> list[_Bound]:
    is_plain = all(each["type"] != "desirable" and "given" not in each for each in model.assessments)
    require(is_plain and not model.frame.is_updated, "a model with conditions is not convex in its bounds")
    return [
        _bound(
            field, SIGNS[string(each["type"])], model.frame.embed(each, assessed=True)[0], field.number(each["bound"])
        )
        for each in model.assessments
    ]


def prevision(field: Field, problem: Json, answer: Json, proof: Json) -> Verified:
    """The ``stakes`` show that no measure does better than the value, and ``corners`` that one attains it."""
    fields(problem, "kind model gamble rule")
    require(problem["rule"] in ("natural", "regular"), "the rule is unknown")
    model, value = read_model(problem["model"]), field.number(answer)
    sign = {"model.lower": 1, "model.upper": -1}[string(problem["kind"])]
    gain, ones = model.frame.embed(problem)
    bounds = [*read_once(model, partial(_assessed, field, model)), _bound(field, -sign, gain, value)]
    model.cone.slack(combine([(sign, gain), (-sign * value, ones)]), model.cone.stakes(proof["stakes"]))

    corners = {tuple(map(literal, array(corner["at"]))): corner["masses"] for corner in array(proof["corners"])}
    for vertex in field.cell.vertices():
        require(vertex in corners, "a vertex of the piece has no measure")
        measure = sparse(corners[vertex], model.frame.space.size, literal)
        whole, total = over_common_denominator(list(measure.values()))
        masses, (point, _) = dict(zip(measure, whole)), over_common_denominator([*vertex, Fraction(1)])
        is_measure = min(whole) >= 0 and ones.signed(masses) == ones.scale * total
        require(is_measure, "the masses at a vertex are no measure")
        spend(len(bounds) * (10 + 2 * len(masses) + len(point)), total.bit_length(), point[-1].bit_length())
        require(all(bound.holds(masses, total, point) for bound in bounds), "a measure fails at its vertex")
    return Verified("")

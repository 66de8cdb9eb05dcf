"""A prevision all over a polytope of parameters, from one measure at each vertex.

Let no assessment have a condition, no gamble hold a parameter, and each bound and the value be affine. A mixture of
the measures at the vertices then respects the assessments and attains the value at the same mixture of the vertices.
So the model is consistent all over the polytope, and its prevision is the least or the greatest expectation.
"""

from fractions import Fraction

from ...allowance import spend
from ...kernel.formulas import Field
from ...kernel.linear import Vector, combine
from ...kernel.rational_functions import affine_form
from ...reading import Json, Verified, array, fields, literal, require, sparse
from ..desirability.stated import SIGNS, read_model


def prevision(field: Field, problem: Json, answer: Json, proof: Json) -> Verified:
    """The ``stakes`` show that no measure does better than the value, and ``corners`` that one attains it."""
    fields(problem, "kind model gamble rule")
    model, value = read_model(problem["model"]), field.number(answer)
    sign = {"model.lower": 1, "model.upper": -1}[problem["kind"]]
    is_plain = all(each["type"] != "desirable" and "given" not in each for each in model.assessments)
    require(is_plain and not model.frame.is_updated, "a model with conditions is not convex in its bounds")
    gain, ones = model.frame.embed(problem)
    model.cone.slack(combine([(sign, gain), (-sign * value, ones)]), model.cone.stakes(proof["stakes"]))

    # Each says that sign * (expectation - bound) is nonnegative.
    bounds: list[tuple[int, Vector, list[Fraction]]] = [(-sign, gain, affine_form(field, value))]
    for each in model.assessments:
        gamble, _ = model.frame.embed(each, assessed=True)
        bounds.append((SIGNS[each["type"]], gamble, affine_form(field, field.number(each["bound"]))))
    spend(len(bounds) * model.frame.space.size)
    is_constant = all(isinstance(entry, int | Fraction) for _, gamble, _ in bounds for entry in gamble.entries)
    require(is_constant, "a gamble holds a parameter")

    corners = {tuple(map(literal, array(corner["at"]))): corner["masses"] for corner in array(proof["corners"])}
    for vertex in field.cell.vertices():
        require(vertex in corners, "a vertex of the piece has no measure")
        masses = sparse(corners[vertex], model.frame.space.size, literal)
        is_measure = min(masses.values()) >= 0 and ones.signed(masses) == ones.scale
        require(is_measure, "the masses at a vertex are no measure")
        spend(30 * len(bounds) * (len(masses) + len(vertex)))
        for side, gamble, (*factors, constant) in bounds:
            bound = constant + sum(factor * x for factor, x in zip(factors, vertex) if factor)
            require(side * (gamble.signed(masses) - bound * gamble.scale) >= 0, "a measure fails at its vertex")
    return Verified("")

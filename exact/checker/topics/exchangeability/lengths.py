"""The kinds ``exchangeability.*``: questions about all lengths at once, and tests of symmetry."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from math import prod

from ...allowance import spend
from ...arithmetic.vectors import Vector, cleared
from ...printing import listed, show
from ...reading import (
    Json,
    Kind,
    Space,
    Verified,
    array,
    as_json,
    boolean,
    fields,
    integer,
    mass_function,
    rational,
    require,
    support,
)
from ..desirability.frames import Frame
from ..desirability.model import at_price
from ..desirability.stated import SIGNS, Model
from .invariance import invariant
from .polynomials import draws, orders, require_limit, with_length
from .symmetries import CountFrame
from .urns import MAX_STEPS, Joint


class MixtureFrame(CountFrame):
    """Gambles go to their expectations under independent draws, with each of some mass functions."""

    def __init__(self, written: Json, points: Json) -> None:
        super().__init__(written, rational)
        require(written["type"] == "exchangeable", "the variables are not exchangeable")
        self.points = [cleared(mass_function(point, self.groups[0].categories)) for point in array(points)]
        self.space = Space(as_json({"outcomes": points}))

    def average(self, joint: Joint, values: Sequence[int], scale: int) -> Vector:
        terms = joint.terms(values)
        [degree] = joint.drawn
        work = sum(len(point.entries) + (degree * point.scale.bit_length() // 64) ** 2 for point in self.points)
        require(len(terms) * work * 20 <= MAX_STEPS, "the polynomials take too many steps")
        spend(len(terms) * work * 20)
        expectations = []
        for chances, denominator in self.points:
            total = sum(term * orders(counts) * prod(map(pow, chances, counts)) for [counts], term in terms.items())
            expectations.append(total * Fraction(1, scale * joint.scale * denominator**degree))
        return cleared(expectations)


def _on_mixtures(stated: Json, proof: Json) -> Model:
    """The consistent model on mixtures of independent draws. Each is a measure on the count vectors of any length."""
    frame = MixtureFrame(with_length(stated, integer(proof["length"]))["frame"], proof["points"])
    model = Model(stated, frame=frame)
    model.require_consistent(proof["consistency"])
    return model


def extendable(problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind model", "length")
    stated, asked = problem["model"], integer(problem["length"]) if "length" in problem else None
    if not boolean(answer):
        failing = integer(proof["length"], below=None if asked is None else asked + 1)
        model = Model(with_length(stated, failing))
        model.cone.desirable(model.cone.zero, proof)
        found = f"inconsistent for {failing} or more exchangeable variables"
        if "consistency" in proof:
            Model(with_length(stated, failing - 1)).cone.consistent(proof["consistency"])
            found += f", and consistent for {failing - 1}"
    elif "points" in proof:
        model = _on_mixtures(stated, proof)
        found = "consistent for any number of exchangeable variables that holds them"
        require(asked is None or integer(proof["length"]) <= asked, "the length asked about is too short")
    else:
        model = Model(with_length(stated, integer(problem["length"])))
        found = f"consistent for {asked} variables"
        model.cone.consistent(proof)
    return Verified(f"the assessments are {found}\n{model}")


def at_every_length(side: str, problem: Json, answer: Json, proof: Json) -> Verified:
    """One length or a polynomial bounds a prevision from the outside, and some mixtures bound it from the inside."""
    fields(problem, "kind model gamble", "given")
    fields(answer, "lower upper")
    sign, low, high = SIGNS[side], rational(answer["lower"]), rational(answer["upper"])
    outer, inner = (low, high) if side == "lower" else (high, low)
    finite = Model(with_length(problem["model"], integer(proof["length"])))
    mixed = _on_mixtures(problem["model"], proof)
    if is_limit := "cuts" in proof["outer"]:
        require_limit(finite, *at_price(finite, problem, sign, outer), proof["outer"])
    else:
        finite.cone.limit(*at_price(finite, problem, sign, outer), proof["outer"])
    target, weight = at_price(mixed, problem, sign, inner)
    mixed.cone.attained([target], weight, proof["inner"])
    found = f"{show(low)} <= {side}({finite.show_query(problem)}) <= {show(high)}"
    where = "as this length grows without end" if is_limit else "at this length and every greater one"
    return Verified(f"{found} {where}\n{finite}")


def dirichlet(side: str, problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind space strength counts gamble", "given")
    frame = Frame(as_json({"type": "plain", "space": problem["space"]}), rational)
    strength = rational(problem["strength"])
    require(strength > 0, "the strength is not positive")
    counts = [integer(count) for count in array(problem["counts"], frame.space.size)]
    gain, weight = frame.embed(problem)
    inside = support(weight.entries)
    extreme = (min if side == "lower" else max)(map(gain.at, inside))
    total = sum(counts[z] * gain.at(z) for z in inside) + strength * extreme
    value = total / (sum(counts[z] for z in inside) + strength)
    require(rational(answer) == value, lambda: f"the value is {show(value)}")
    query = " | ".join(frame.show(problem[key]) for key in ("gamble", "given") if key in problem)
    return Verified(
        f"{side}({query}) = {show(value)} for the next variable in {frame.space}, by the imprecise Dirichlet model "
        f"of strength {show(strength)} after the counts [{listed(map(show, counts), len(counts))}]"
    )


KINDS: dict[str, Kind] = {
    "invariant": invariant,
    "draws": draws,
    "extendable": extendable,
    "lower": partial(at_every_length, "lower"),
    "upper": partial(at_every_length, "upper"),
    "dirichlet_lower": partial(dirichlet, "lower"),
    "dirichlet_upper": partial(dirichlet, "upper"),
}

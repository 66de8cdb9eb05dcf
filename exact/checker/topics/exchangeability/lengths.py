"""The kinds ``exchangeability.*``: questions about all lengths at once, and tests of symmetry."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from itertools import accumulate
from math import comb, prod
from typing import Any

from ...allowance import spend
from ...kernel.linear import Cone, Vector, cleared, combine
from ...printing import listed, show
from ...reading import Json, Space, Verified, array, boolean, fields, integer, mass_function, rational, require
from ..desirability.stated import Frame, Model
from .invariance import invariant
from .symmetries import CountFrame
from .urns import MAX_STEPS, Joint


def with_length(stated: Json, length: int) -> Json:
    """The model, which states one group of variables and no length, on that many of them."""
    [group] = stated["frame"]["groups"]
    require("length" not in group, "the model states a length")
    return stated | {"frame": stated["frame"] | {"groups": [group | {"length": length}]}}


class MixtureFrame(CountFrame):
    """Gambles go to their expectations under independent draws, with each of some mass functions."""

    def __init__(self, written: Json, points: Json) -> None:
        super().__init__(written, rational)
        require(written["type"] == "exchangeable", "the variables are not exchangeable")
        self.points = [cleared(mass_function(point, self.groups[0].categories)) for point in array(points)]
        self.space, self.ones = Space({"outcomes": points}), Vector([1] * len(points))

    def average(self, joint: Joint, values: Sequence[Any], scale: int) -> Vector:
        terms, [degree] = joint.terms(values), joint.drawn
        work = sum(len(point.entries) + (degree * point.scale.bit_length() // 64) ** 2 for point in self.points)
        require(len(terms) * work * 20 <= MAX_STEPS, "the polynomials take too many steps")
        spend(len(terms) * work * 20)
        sums = [
            sum(term * prod(map(comb, accumulate(m), m)) * prod(map(pow, chances, m)) for [m], term in terms.items())
            for chances, _ in self.points
        ]
        return cleared([Fraction(s, scale * joint.scale * p.scale**degree) for s, p in zip(sums, self.points)])


class Mixtures(Model):
    """A model on mixtures of independent draws. Such a mixture is a measure on the count vectors of any length."""

    def __init__(self, stated: Json, proof: Json) -> None:
        fields(stated, "frame assessments")
        self.frame = MixtureFrame(with_length(stated, integer(proof["length"]))["frame"], proof["points"])
        self.number, self.assessments = rational, array(stated["assessments"])
        self.cone = Cone(self.frame.space, [self._bet(place, each) for place, each in enumerate(self.assessments, 1)])
        self.cone.consistent(proof["consistency"])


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
        model, found = Mixtures(stated, proof), "consistent for any number of exchangeable variables that holds them"
        require(asked is None or integer(proof["length"]) <= asked, "the length asked about is too short")
    else:
        model, found = Model(with_length(stated, integer(problem["length"]))), f"consistent for {asked} variables"
        model.cone.consistent(proof)
    return Verified(f"the assessments are {found}\n{model}")


def endless(side: str, problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind model gamble", "given")
    fields(answer, "lower upper")
    sign, ends = 1 if side == "lower" else -1, [rational(answer["lower"]), rational(answer["upper"])]
    outer, inner = ends[::sign]
    finite, mixed = Model(with_length(problem["model"], integer(proof["length"]))), Mixtures(problem["model"], proof)
    gain, weight = finite.frame.embed(problem)
    finite.cone.limit(combine([(sign, gain), (-sign * outer, weight)]), weight, proof["outer"])
    gain, weight = mixed.frame.embed(problem)
    mixed.cone.attained([combine([(sign, gain), (-sign * inner, weight)])], weight, proof["inner"])
    found = f"{show(ends[0])} <= {side}({finite.show_query(problem)}) <= {show(ends[1])}"
    return Verified(f"{found} at this length and every greater one\n{finite}")


def dirichlet(side: str, problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind space strength counts gamble", "given")
    frame, strength = Frame({"type": "plain", "space": problem["space"]}, rational), rational(problem["strength"])
    require(strength > 0, "the strength is not positive")
    counts, (gain, weight) = list(map(integer, array(problem["counts"], frame.space.size))), frame.embed(problem)
    inside = [outcome for outcome, member in enumerate(weight.entries) if member]
    extreme = (min if side == "lower" else max)(map(gain.at, inside))
    value = (sum(counts[z] * gain.at(z) for z in inside) + strength * extreme) / (
        sum(counts[z] for z in inside) + strength
    )
    require(rational(answer) == value, lambda: f"the value is {show(value)}")
    query = " | ".join(frame.show(problem[key]) for key in ("gamble", "given") if key in problem)
    return Verified(
        f"{side}({query}) = {show(value)} for the next variable in {frame.space}, by the imprecise Dirichlet model "
        f"of strength {show(strength)} after the counts [{listed(map(show, counts), len(counts))}]"
    )


KINDS: dict[str, Callable[..., Verified]] = {
    "invariant": invariant,
    "extendable": extendable,
    "lower": partial(endless, "lower"),
    "upper": partial(endless, "upper"),
    "dirichlet_lower": partial(dirichlet, "lower"),
    "dirichlet_upper": partial(dirichlet, "upper"),
}

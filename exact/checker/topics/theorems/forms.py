"""Questions whose answer is a closed form in the parameters. The checker works each one out again."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import comb, factorial, prod
from operator import mul
from typing import NamedTuple, TypeAlias

from ...allowance import bits_of, spend
from ...arithmetic.counts import count_vectors
from ...arithmetic.graphs import Graph, Payoff
from ...arithmetic.infix import infix
from ...arithmetic.rational_functions import Undefined
from ...dispatch import check
from ...printing import listed, named
from ...reading import Json, Number, Space, Verified, array, as_json, rational, require, string, vector
from ..credal.stated import read_set, require_same_outcomes
from ..desirability.stated import Model
from ..processes.graphs import Conditioned, conditioned
from ..processes.paths import read_event, read_path
from .wording import outline, shown_model

MAX_WORK = 2_000_000
_SIDES = {"lower": min, "upper": max}
_TOO_LARGE = "the data model is too large for a formula"
_NOT_AS_STATED = "a closed form is not the one stated"


Measure: TypeAlias = list[Fraction]


def _ways(counts: Sequence[int]) -> int:
    spend(20 * len(counts), bits := sum(counts) * sum(counts).bit_length(), bits // 8)
    return factorial(sum(counts)) // prod(map(factorial, counts))


def _backward(graph: Graph[Number], options: Sequence[Sequence[Measure]], choose: Callable[..., Number]) -> Number:
    """The expected payoff, if one of a step's measures is chosen knowing the past."""
    values = graph.payoffs
    for time in reversed(range(graph.length)):
        spend(60 * len(values) * graph.outcomes * len(options[time]), bits := bits_of(values[0]), bits // 20)
        values = [
            choose(sum(mass * value for mass, value in zip(measure, after)) for measure in options[time])
            for after in zip(*graph.branches(time, values))
        ]
    return values[0]


def _expected(graph: Graph[Number], steps: Sequence[Measure]) -> Fraction:
    spend(4 * len(steps))
    if graph.layers is None and all(step is steps[0] for step in steps):
        bits = graph.length * max(map(bits_of, steps[0]))
        spend(len(graph.payoffs) * graph.outcomes * 4, bits, bits)
        terms = zip(count_vectors(graph.length, graph.outcomes), graph.payoffs)
        shares = (payoff * _ways(counts) * prod(map(pow, steps[0], counts)) for counts, payoff in terms if payoff)
        return Fraction(0) + sum(shares)
    return Fraction(0) + _backward(graph, [[step] for step in steps], next)


def _choices(kind: str, measures: list[Measure], graph: Graph[Payoff]) -> tuple[int, Iterable[Sequence[Measure]]]:
    """How many sequences of measures the model can choose in advance, and those. Order may not matter."""
    count, length = len(measures), graph.length
    if kind == "locally_precise":
        require(length <= count, "a list of steps has too few entries for the gamble")
        return 1, [measures[:length]]
    if kind == "iid_envelope":
        return count, ([measure] * length for measure in measures)
    require(kind == "locally_imprecise", "the data model is unknown")
    if graph.layers is None:
        return comb(count + length - 1, length), combinations_with_replacement(measures, length)
    return count**length, product(measures, repeat=length)


def measures_of(problem: Json, proof: Json, space: Space) -> list[Measure]:
    """The listed ones, or some that span the credal set."""
    require(("set" in problem) != ("measures" in problem), "a data model needs either measures or a set")
    if "set" in problem:
        require(problem["type"] != "locally_precise", "a precise model has no set")
        members = read_set(problem["set"], proof["set"])
        require_same_outcomes(members.space, space)
        return [list(map(point.at, range(space.size))) for point in members.generators(proof)]
    measures = [vector(measure, space.size) for measure in array(problem["measures"])]
    if not all(all(mass >= 0 for mass in measure) and sum(measure) == 1 for measure in measures):
        raise Undefined("a measure is negative somewhere or does not sum to 1")
    return measures


class _Prevision(NamedTuple):
    """A question to a data model. Unless it ``is_conditional``, the condition in its graph always holds."""

    graph: Conditioned
    measures: list[Measure]
    side: str
    is_conditional: bool
    is_regular: bool

    @property
    def gain(self) -> Graph[Number]:
        return self.graph.paying(x * inside for x, inside in self.graph.payoffs)

    @property
    def condition(self) -> Graph[Number]:
        return self.graph.paying(inside for _, inside in self.graph.payoffs)

    @property
    def vacuous(self) -> Number:
        return _SIDES[self.side](x for x, inside in self.graph.payoffs if inside)

    def chosen_in_advance(self, kind: str) -> Number:
        """The value, by trying each choice."""
        graph, choose = self.graph, _SIDES[self.side]
        count, choices = _choices(kind, self.measures, graph)
        require(count * graph.states() <= MAX_WORK, _TOO_LARGE)
        gain, condition = self.gain, self.condition
        if not self.is_conditional:
            return choose(_expected(gain, steps) for steps in choices)
        found = [(steps, _expected(condition, steps)) for steps in choices]
        possible = [(steps, chance) for steps, chance in found if chance > 0]
        if len(possible) == len(found) or (self.is_regular and possible):
            return choose(_expected(gain, steps) / chance for steps, chance in possible)
        return self.vacuous

    def is_adaptive_value(self, value: Fraction) -> bool:
        """With a condition, the least gain at that price is 0, under a policy that lets the condition happen."""
        graph, options = self.graph, [self.measures] * self.graph.length
        require(graph.states() * len(self.measures) <= MAX_WORK, _TOO_LARGE)
        if not self.is_conditional:
            return bool(value == _backward(self.gain, options, _SIDES[self.side]))
        if _backward(self.condition, options, max if self.is_regular else min) == 0:
            return bool(value == self.vacuous)
        sign = 1 if self.side == "lower" else -1
        pairs: Sequence[tuple[Number, ...]] = [(sign * (x - value) * inside, -inside) for x, inside in graph.payoffs]
        for time in reversed(range(graph.length)):  # the chance of the condition only breaks ties
            spend(120 * len(pairs) * graph.outcomes * len(self.measures), bits := bits_of(pairs[0][0]), bits // 20)
            pairs = [
                min(tuple(sum(map(mul, measure, column)) for column in zip(*after)) for measure in self.measures)
                for after in zip(*graph.branches(time, pairs))
            ]
        return bool(pairs[0][0] == 0 and pairs[0][1] < 0)

    def is_value_on_hull(self, value: Fraction) -> bool:
        """One member for all steps does no worse than the best point, and no better than a point for each step."""
        if self.is_conditional:
            are_possible = [_expected(self.condition, [point] * self.graph.length) > 0 for point in self.measures]
            if not self.is_regular and not all(are_possible):
                return bool(value == self.vacuous)
            require(any(are_possible), "no point lets the condition happen")
        ratio = self._replace(is_regular=True)  # a mixture allows each path that one of its points does
        return all(value == ratio.chosen_in_advance(kind) for kind in ("iid_envelope", "locally_imprecise"))


def _process(problem: Json, answer: Json, proof: Json) -> Verified:
    """If the steps choose freely from a credal set, its points are enough: an expectation is linear in each step."""
    space, kind, value = Space(problem["space"]), problem["type"], rational(answer)
    is_regular = {"natural": False, "regular": True}[string(problem["rule"])]
    given = read_event(problem["given"], space)[0] if "given" in problem else None
    graph = conditioned(read_path(problem["gamble"], space)[0], given)
    measures = measures_of(problem, proof, space)
    require(bool(measures) and problem["side"] in _SIDES, "the data model has no measure, or the side is unknown")
    asked = _Prevision(graph, measures, string(problem["side"]), "given" in problem, is_regular)
    if kind == "adaptive":
        require(asked.is_adaptive_value(value), _NOT_AS_STATED)
    elif kind == "iid_envelope" and "set" in problem:
        require(asked.is_value_on_hull(value), _NOT_AS_STATED)
    else:
        require(value == asked.chosen_in_advance(string(kind)), _NOT_AS_STATED)
    return Verified("")


def _cluster(problem: Json, answer: Json, proof: Json) -> Verified:
    """How the first format states a limit of a sequence."""
    which, asked = problem["which"], as_json({key: problem[key] for key in ("sequence", "gamble")})
    if which in ("liminf", "limsup"):
        return check(asked | {"kind": f"sequences.{which}"}, answer, proof)
    return check(asked | {"kind": "sequences.corner", "phase": which}, answer, proof)


def _falling(top: Fraction, steps: int) -> Fraction:
    spend(30 * steps, steps * (bits_of(top) + steps.bit_length()))
    return prod((top - step for step in range(steps)), start=Fraction(1))


def _urn(problem: Json) -> Fraction:
    """The expectation of a gamble on some draws, without replacement, from an urn with the given counts."""
    frame = Model(as_json({"frame": problem["frame"], "assessments": []})).frame
    [group] = frame.groups  # type: ignore[attr-defined]
    require(not frame.is_updated, "the frame is an updated one")
    urn, averages = vector(problem["counts"], group.categories), frame.embed(problem)[0]
    if not all(count >= 0 for count in urn) or not sum(urn) >= group.length:
        raise Undefined("a count is negative, or the urn holds too few for the draws")
    drawn = enumerate(count_vectors(group.length, group.categories))
    total = sum(averages.at(place) * _ways(counts) * prod(map(_falling, urn, counts)) for place, counts in drawn)
    return total / _falling(sum(urn, Fraction(0)), group.length)


def _shown_path(written: Json, space: Space) -> str:
    """The images of a ``map`` may be formulas, which have no value outside a cell."""
    if written["type"] != "map":
        return read_path(written, space)[1]
    images = [f"{infix(value)} as {infix(image)}" for value, image in array(written["images"])]
    return f"({_shown_path(written['gamble'], space)}) with {listed(images, len(images), 6)}"


def described(problem: Json) -> str:
    def shown(codes: Json) -> str:
        return f"[{listed(map(infix, codes), len(codes))}]"

    if problem["kind"] == "form.urn":
        stated = shown_model(as_json({"frame": problem["frame"], "assessments": []}))
        return f"MuHy of {stated.show_query(problem)} at the counts {shown(problem['counts'])}"
    if problem["kind"] == "form.cluster":
        return outline(problem)
    space, measures = Space(problem["space"]), problem.get("measures", [])
    asked = " | ".join(_shown_path(problem[key], space) for key in ("gamble", "given") if key in problem)
    chosen = f"the set {outline(problem['set'])}" if "set" in problem else "just "
    kind, side, rule = (named(string(problem[key])) for key in ("type", "side", "rule"))
    model = f"the {kind} model of {chosen}{listed(map(shown, measures), len(measures))} on {space}"
    return f"{side}({asked}) by {rule} extension, in {model}"


def _checked(value: Callable[[Json], Fraction]) -> Callable[..., Verified]:
    def check(problem: Json, answer: Json, proof: Json) -> Verified:
        require(rational(answer) == value(problem), _NOT_AS_STATED)
        return Verified("")

    return check


FORMS = {
    "form.process": _process,
    "form.cluster": _cluster,
    "form.urn": _checked(_urn),
}

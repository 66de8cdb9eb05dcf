"""Lower and upper previsions in a data model at a finite horizon."""

from collections import Counter, deque
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import compress
from math import prod
from operator import mul
from typing import NamedTuple

from ...allowance import bits_of, room, spend
from ...arithmetic.graphs import Graph
from ...dispatch import check
from ...kernel.recurrences import BEATEN, Row, check_branching, least_values
from ...printing import listed, show, show_numbers
from ...reading import (
    Json,
    Space,
    Verified,
    array,
    as_json,
    boolean,
    fields,
    integer,
    is_object,
    mass_function,
    rational,
    require,
    string,
    vector,
    whole_numerators,
)
from ..credal.sets import listed_vertices
from .bounds import attained_at_root, check_roots, check_subdivision
from .expectations import expectation, multiset_values
from .graphs import conditioned
from .paths import read_event, read_path, show_measures

_NAMES = {"iid_envelope": "iid envelope", "locally_imprecise": "locally imprecise model", "adaptive": "adaptive model"}


class Gain(NamedTuple):
    """Whole payoffs, less a price. The price is kept apart, since it is far longer than they are."""

    graph: Graph[int]
    price: Fraction

    def whole(self) -> Graph[int]:
        spend(len(self.graph.payoffs), bits_of(self.price))
        room(len(self.graph.payoffs), bits_of(self.price))
        return self.graph.paying(
            payoff * self.price.denominator - self.price.numerator for payoff in self.graph.payoffs
        )


class DataModel:
    """A data model as stated. ``rows`` are the measures that proofs name by their position."""

    def __init__(self, problem: Json, proof: Json) -> None:
        written = problem["model"]
        self.space, self.type = Space(problem["space"]), string(written["type"])
        self.measures = [mass_function(measure, self.space.size) for measure in array(written["measures"])]
        self.is_iid = "iid" in written and boolean(written["iid"])
        self.uncovered: set[str] = set()
        self._means: dict[tuple[tuple[int, ...], str], Fraction] = {}  # all graphs of one question share their layers
        if self.type == "locally_precise":
            self._read_steps(written)
        else:
            self._read_set(problem, proof)

    def _read_steps(self, written: Json) -> None:
        """One measure for each step, or with ``iid`` one for all."""
        fields(written, "type measures steps", "iid")
        self.steps = [integer(step, below=len(self.measures)) for step in array(written["steps"])]
        self.rows = [tuple(whole_numerators(measure)[0]) for measure in self.measures]
        used = (show_numbers(self.measures[step]) for step in self.steps)
        self.name = f"the locally precise model whose steps have the measures {listed(used, len(self.steps), 6)}"
        if self.is_iid:
            [measure] = self.measures
            self.name = f"the iid model of {show_numbers(measure)}"

    def _read_set(self, problem: Json, proof: Json) -> None:
        """A set of measures to choose from. Its rows all have the same sum."""
        written, size = problem["model"], self.space.size
        fields(written, "type measures convex", "set cluster" if self.type == "locally_imprecise" else "set")
        convex = boolean(written["convex"])
        if "set" in written:
            vertices = sorted(
                listed_vertices(written["set"], proof["set"]["answer"], proof["set"]["proof"], self.space)
            )
            require(convex and vertices == sorted(self.measures), "the measures are not the vertices of the credal set")
        if "cluster" in written:
            stated = {"space": problem["space"], "measures": written["measures"], "target": written["cluster"]}
            check({"kind": "sequences.attainable", **stated}, True, proof["cluster"])
        chosen_from = "convex hull of" if convex else "finite set"
        self.name = f"the {_NAMES[self.type]} over the {chosen_from} {show_measures(self.measures)}"
        if convex and self.type == "iid_envelope":
            self.type = "iid_hull"
        masses, _ = whole_numerators([mass for measure in self.measures for mass in measure])
        self.rows = sorted({tuple(masses[start : start + size]) for start in range(0, len(masses), size)})
        if size == 2 and self.type != "iid_envelope":  # only the hull matters
            self.rows = sorted({self.rows[0], self.rows[-1]})

    def _chosen(self, witness: object, length: int) -> list[Row]:
        if self.is_iid:
            return self.rows * length
        if self.type == "locally_precise":
            require(length <= len(self.steps), "a list of steps has too few entries for the gamble")
            return [self.rows[step] for step in self.steps[:length]]
        if self.type == "locally_imprecise":
            return [self.rows[integer(step)] for step in array(witness, length)]
        if self.type == "iid_envelope":
            return [self.rows[integer(witness)]] * length
        weights = whole_numerators(mass_function(as_json(witness), len(self.rows)))[0]
        return [tuple(sum(map(mul, weights, masses)) for masses in zip(*self.rows))] * length

    def _mean(self, graph: Graph[int], witness: object) -> Fraction:
        """The expectation under a choice. In the adaptive model none is named, and this is the least of all."""
        spend(2 * len(graph.payoffs) + 4 * graph.length)
        key = tuple(graph.payoffs), str(witness)
        if key not in self._means and self.type == "adaptive":
            least = deque(least_values(graph, self.rows), maxlen=1)[0][0]
            self._means[key] = Fraction(least, sum(self.rows[0]) ** graph.length)
        elif key not in self._means:
            steps = self._chosen(witness, graph.length)
            total = expectation(graph, steps)
            self._means[key] = Fraction(total, prod(sum(row) ** times for row, times in Counter(steps).items()))
        return self._means[key]

    def attains(self, gain: Gain, condition: Graph[int], witness: object) -> bool:
        """Whether a choice gives the condition positive probability, and the gain an expectation of at most 0."""
        if self.type == "iid_hull" and is_object(witness):
            return attained_at_root(gain.whole(), condition, self.rows, as_json(witness))
        if 0 not in condition.payoffs:
            return self._mean(gain.graph, witness) <= gain.price
        if self.type != "adaptive":
            return self._mean(gain.graph, witness) <= gain.price and not self.annuls(condition, witness)
        weight = sum(self.rows[0]) ** condition.length + 1  # so that the condition only breaks ties
        ranked = condition.paying(paid * weight - met for paid, met in zip(gain.graph.payoffs, condition.payoffs))
        return self._mean(ranked, None) < 0

    def annuls(self, condition: Graph[int], witness: object) -> bool:
        """Whether a choice gives the condition probability zero."""
        return self._mean(condition, witness) == 0

    def _listed(self) -> Sequence[int | None]:
        """The choices, if there are few enough to try each."""
        return range(len(self.rows)) if self.type == "iid_envelope" else [None]

    def excludes(self, condition: Graph[int]) -> bool:
        """Whether every choice does. Where measures can be mixed or alternated, the even mixture misses no path."""
        if self.type in ("locally_precise", "iid_envelope"):
            return all(self.annuls(condition, witness) for witness in self._listed())
        return expectation(condition, [tuple(map(sum, zip(*self.rows)))] * condition.length) == 0

    def bound(self, gain: Gain, proof: Json, witness: object) -> None:
        """Require that no choice gives the gain a negative expectation. The witness is one choice."""
        if self.type in ("locally_precise", "iid_envelope", "adaptive"):
            require(all(self._mean(gain.graph, witness) >= gain.price for witness in self._listed()), BEATEN)
        elif self.type == "iid_hull" and is_object(proof):
            check_roots(gain.whole(), self.rows, proof["roots"])
        elif self.type == "iid_hull":
            check_subdivision(gain.whole(), self.rows, proof)
        elif proof == "uncovered":
            require(self._mean(gain.graph, witness) >= gain.price, "the choice itself does better than the bound")
            self.uncovered.add("that no other choice of measures does better: there are too many to try again")
        elif proof == "multisets":
            require(gain.graph.layers is None, "multisets are enough only for a gamble on counts")
            least = min(multiset_values(gain.graph, self.rows))
            require(least >= gain.price * sum(self.rows[0]) ** gain.graph.length, BEATEN)
        else:
            check_branching(gain.whole(), self.rows, proof)

    def never_annuls(self, condition: Graph[int], proof: Json, witness: object) -> None:
        """Require a positive lower probability. A mixture of measures allows every path that one of them does."""
        failure = "the condition is not shown to have positive lower probability"
        if self.type == "iid_hull":
            require(all(expectation(condition, [row] * condition.length) for row in self.rows), failure)
        else:
            least = rational(proof["at_least"])
            require(least > 0, failure)
            self.bound(Gain(condition, least), proof["bound"], witness)


def check_prevision(problem: Json, low: Fraction, high: Fraction, proof: Json) -> Verified:
    """That the lower or upper prevision lies from ``low`` to ``high``."""
    fields(problem, "kind space model side gamble" + (" given rule" if "given" in problem else ""))
    model, sign = DataModel(problem, proof), {"lower": 1, "upper": -1}[string(problem["side"])]
    floor, ceiling = (low, high) if sign > 0 else (-high, -low)
    gamble, name = read_path(problem["gamble"], model.space)
    given = None
    natural = "given" in problem and {"natural": True, "regular": False}[string(problem["rule"])]
    if "given" in problem:
        given, condition_name = read_event(problem["given"], model.space)
        name = f"{name} given {condition_name}, by the {problem['rule']} extension,"
    graph = conditioned(gamble, given)
    condition = graph.paying(int(inside) for _, inside in graph.payoffs)
    values, scale = whole_numerators([payoff for payoff, _ in graph.payoffs])
    vacuous = Fraction(min(sign * value for value in compress(values, condition.payoffs)), scale)

    def gain(price: Fraction) -> Gain:
        sure = Gain(graph.paying(sign * value for value in values), price * scale)
        if 0 not in condition.payoffs:
            return sure
        return Gain(graph.paying(map(mul, sure.whole().payoffs, condition.payoffs)), Fraction(0))

    if "null" in proof:
        if natural:
            require(model.annuls(condition, proof["null"]), "the choice does not give the condition probability zero")
        else:
            require(model.excludes(condition), "the condition can have positive probability")
        require(floor <= vacuous <= ceiling, f"the vacuous answer is {show(sign * vacuous)}")
    else:
        require(model.attains(gain(ceiling), condition, proof["witness"]), "the choice does not attain the answer")
        if floor > vacuous:
            model.bound(gain(floor), proof["bound"], proof["witness"])
        if floor > vacuous and natural:
            model.never_annuls(condition, proof["condition"], proof["witness"])
    statement = (
        f"on {model.space}, in {model.name}, the {problem['side']} prevision of {name} is {show_range(low, high)}"
    )
    return Verified(statement, tuple(model.uncovered))


def show_range(low: Fraction, high: Fraction) -> str:
    return show(low) if low == high else f"from {show(low)} to {show(high)}"


def check_quotient(problem: Json, low: Fraction, high: Fraction, proof: Json) -> Verified:
    """``lower(not A) / lower(A)``, or ``upper(B and not A) / upper(B)``."""
    relative = {"favourability": False, "typicality": True}[string(problem["of"])]
    fields(problem, "kind space model of event" + (" given" if relative else ""))
    outside = {"type": "not", "event": problem["event"]}
    if relative:
        gambles = [{"type": "and", "events": [problem["given"], outside]}, problem["given"]]
    else:
        gambles = [outside, problem["event"]]
    common = {key: problem[key] for key in ("kind", "space", "model")} | {"side": "upper" if relative else "lower"}
    top, bottom = (vector(part["bounds"], 2) for part in array(proof, 2))
    parts = [
        check_prevision(as_json({**common, "gamble": gamble}), ends[0], ends[1], part["proof"])
        for gamble, ends, part in zip(gambles, (top, bottom), proof)
    ]
    require(bottom[0] > 0, "the denominator is not shown to be positive")
    require(low <= top[0] / bottom[1] and top[1] / bottom[0] <= high, "the quotient is not as claimed")
    lines = [f"the {problem['of']} is {show_range(low, high)}, since", *(part.statement for part in parts)]
    return Verified("\n".join(lines), tuple({gap for part in parts for gap in part.uncovered}))


Check = Callable[[Json, Fraction, Fraction, Json], Verified]


def exactly(checked: Check) -> Callable[[Json, Json, Json], Verified]:
    """The kind whose answer is one rational."""
    return lambda problem, answer, proof: checked(problem, rational(answer), rational(answer), proof)


def between(checked: Check) -> Callable[[Json, Json, Json], Verified]:
    """The kind whose answer is a pair of bounds."""
    return lambda problem, answer, proof: checked(problem, rational(array(answer, 2)[0]), rational(answer[1]), proof)


KINDS = {
    "value": exactly(check_prevision),
    "bounds": between(check_prevision),
    "quotient": exactly(check_quotient),
    "quotient_bounds": between(check_quotient),
}

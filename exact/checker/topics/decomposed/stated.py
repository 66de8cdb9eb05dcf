"""A model of many variables as the user stated it, with the linear rules carried over to sums of features.

A vector here has a factor for each feature, and a layer has the expectation of each. Their product is then the
expectation of the gamble, so the rules that weigh vectors stay as they are. Those that look at outcomes find a least
payoff on the tree instead.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import partial

from ...arithmetic.bets import Bet, Stakes, Target
from ...arithmetic.vectors import Masses, Vector, combine
from ...kernel.linear import Cone
from ...printing import show
from ...reading import (
    Json,
    Number,
    Space,
    SparseEntries,
    array,
    as_json,
    fields,
    over_common_denominator,
    rational,
    require,
)
from ...sharing import read_once
from ..desirability.frames import Frame
from ..desirability.stated import Model
from .gates import Circuit, Gate
from .junction import Junction


class TreeFrame(Frame):
    """Gambles as sums of features, called off outside their conditions. It takes only those that it was made for."""

    def __init__(self, model: Json, tree: Json, queries: Sequence[Json]) -> None:
        written = model["frame"]
        fields(written, "type variables", "observed")
        require(written["type"] == "variables", "the model is not one of variables")
        self.circuit = read_once(model, partial(Circuit, written["variables"]), shelf="circuits")
        self.observed = [written["observed"]] if "observed" in written else []
        self.is_updated, self.number = bool(self.observed), rational
        self.junction = Junction(self.circuit, tree)
        self._sums: dict[Gate, dict[int, Number]] = {}
        for assessed, stated in [(True, array(model["assessments"])), (False, [as_json({}), *queries])]:
            for gate in (gate for query in stated for gate in self._gates(query, assessed)):
                self._add(gate)
        self.junction.plan()
        self.space = Space(as_json({"outcomes": list(range(len(self.junction.numbers)))}))
        self._vectors = {gate: self._vector(factors) for gate, factors in self._sums.items()}

    def _gates(self, query: Json, assessed: bool) -> tuple[Gate, Gate]:
        circuit = self.circuit
        events = [circuit.read(written) for written in self.conditions(query, assessed)]
        weight = circuit.gate("and", *events) if events else circuit.one  # it has no value unless all are 0 or 1
        return circuit.product([weight, circuit.read(query["gamble"])]) if "gamble" in query else weight, weight

    def _add(self, gate: Gate) -> None:
        if gate not in self._sums:
            terms = self.circuit.summands(gate, self.junction.fits)
            self._sums[gate] = {self.junction.number(term): factor for term, factor in terms.items()}

    def _vector(self, factors: dict[int, Number]) -> Vector:
        scaled = {
            number: Fraction(factor, self.junction.scales[number]) for number, factor in factors.items() if factor
        }
        whole, scale = over_common_denominator(list(scaled.values()))
        return Vector(SparseEntries(self.space.size, dict(zip(scaled, whole))), scale)

    def embed(self, query: Json, *, assessed: bool = False) -> tuple[Vector, Vector]:
        gain, weight = self._gates(query, assessed)
        return self._vectors[gain], self._vectors[weight]

    def show(self, gamble: Json) -> str:
        return self.circuit.show(gamble)

    def __str__(self) -> str:
        updates = "".join(f", updated on {self.show(event)}" for event in self.observed)
        return f"the variables {self.circuit.names.shown_outcomes}{updates}"


class TreeCone(Cone):
    """The natural extension of some bets, whose vectors are sums of features."""

    def __init__(self, frame: TreeFrame, bets: Sequence[Bet]) -> None:
        super().__init__(frame.space, bets)
        self.junction = frame.junction

    def least(self, vector: Vector) -> Number:
        """The least payoff."""
        weights = list(vector.entries)
        return Fraction(self.junction.least(weights) if any(weights[1:]) else weights[0], vector.scale)

    def greatest(self, vector: Vector) -> Number:
        return -self.least(-vector)

    def slack(self, target: Target, stakes: Stakes) -> Vector:
        slack = self.book.less_bets(target, stakes)
        least = self.least(slack)
        require(least >= 0, lambda: f"at some outcome the bets pay {show(-least)} too much")
        return slack

    def require_room(self, used: Iterable[int], first: Vector, *others: Vector) -> None:
        weights = [weight for index in used if (weight := self.bets[index].weight) is not None]
        require(self._covers([first, *others], weights), "a bet is used with no slack somewhere in its condition")

    def is_positive_on(self, weight: Vector, slack: Vector) -> bool:
        return self._covers([slack], [weight])

    def _covers(self, slacks: Sequence[Vector], weights: Sequence[Vector]) -> bool:
        """Whether one of the slacks, none of which is negative, is positive wherever one of the weights is.

        That is so if some multiple of their sum is at least the sum of the weights. The multiple that is tried makes
        each positive value at least the number of weights.
        """
        if not weights or any(slack.entries[0] > 0 and not any(list(slack.entries)[1:]) for slack in slacks):
            return True
        total = combine([(1, slack) for slack in slacks])
        multiple = len(weights) * total.scale * self.junction.denominator
        return bool(self.least(combine([(multiple, total), *((-1, weight) for weight in weights)])) >= 0)

    def desirable(self, target: Vector, proof: Json) -> None:
        """A bet on an empty condition means nothing. An open one that is in force somewhere leaves slack there."""
        slack = self.desirable_or_zero(target, proof)
        uses_closed = any(self.bets[index].weight is None for index in self.stakes(proof["stakes"]).shares)
        require(
            uses_closed or self.greatest(slack) > 0,
            "the combination is empty: no bet is in force, and the rest is zero",
        )

    def masses(self, proof: Json) -> list[Masses]:
        return list(map(self.junction.expectations, array(proof["layers"])))

    def is_zero(self, vector: Vector) -> bool:
        return bool(self.least(vector) == 0 == self.greatest(vector))

    def is_positive(self, slack: Vector) -> bool:
        return bool(self.least(slack) > 0)

    def total(self, masses: Masses) -> Number:
        """The first feature is the constant 1."""
        return masses.get(0, 0)

    def reaches_every_outcome(self, masses: Masses) -> bool:
        """The expectations of the features do not show that."""
        return False


class TreeModel(Model):
    """The model on the tree of one proof, for questions about these ``queries``."""

    cone: TreeCone

    def __init__(self, written: Json, proof: Json, *queries: Json) -> None:
        frame = TreeFrame(written, proof["tree"], queries)
        super().__init__(written, rational, frame)
        self.cone = TreeCone(frame, self.cone.bets)
        require(self.cone.greatest(self.observed) > 0, "the observed event is empty")


def consistent_model(written: Json, proof: Json, *queries: Json) -> TreeModel:
    """A model, once the proof has shown on a tree of its own that it avoids non-positivity."""
    part = proof["consistency"]
    read_once(written, lambda: _before_updates(written, part).cone.consistent(part), part, shelf="consistency")
    return TreeModel(written, proof, *queries)


def _before_updates(written: Json, proof: Json) -> TreeModel:
    frame = {key: value for key, value in written["frame"].items() if key != "observed"}
    return TreeModel(written | {"frame": frame} if "observed" in written["frame"] else written, proof)

"""The outcomes of a lower envelope of measures, as a checked prevision in it states them.

A gamble ``f`` with the lower prevision 0 is weakly desirable exactly when no member that expects 0 from it gives a
possible outcome the probability zero. Each kind of envelope has a few ``doubtful`` events, such that every null outcome
of a member goes with a doubtful event that is possible and null too. Such an event ``A`` is null under one of those
members exactly when the lower prevision of ``f + I_A`` is 0.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import TypeAlias

from ..allowance import spend
from ..arithmetic.graphs import Graph
from ..reading import Json, Number, Space, array, as_json, integer, rational, require, string, vector
from .credal.stated import read_set
from .exchangeability.polynomials import with_length
from .exchangeability.symmetries import CountFrame
from .networks.kinds import joint_payoffs, read_network
from .processes.graphs import conditioned, paired
from .processes.paths import read_event, read_path
from .processes.previsions import DataModel
from .theorems.forms import measures_of

Place: TypeAlias = tuple[int, ...]  # names an event, in a way that depends on the kind of envelope


def _indicator(position: int, size: int) -> list[str]:
    require(position < size, "an event does not exist")
    spend(size)
    return ["1" if other == position else "0" for other in range(size)]


@dataclass
class Envelope:
    """The problem and the proof of a prevision. Only the outcomes in its condition, if it has one, are possible."""

    problem: Json
    proof: Json

    def payoffs(self, gambles: Sequence[Json]) -> Iterable[Sequence[Number]]:
        """What some gambles pay together, at each possible outcome."""
        raise NotImplementedError

    def doubtful(self) -> Iterable[Place]:
        raise NotImplementedError

    def event(self, place: Place) -> Json:
        """The indicator of an event, as a problem states a gamble."""
        raise NotImplementedError


class OnOutcomes(Envelope):
    """A credal set, or the next draw of a Dirichlet model. Each outcome is doubtful."""

    @cached_property
    def _outcomes(self) -> tuple[int, frozenset[int]]:
        """Their number, and those that an update has ruled out."""
        if "set" not in self.problem:
            return Space(self.problem["space"]).size, frozenset()
        stated = read_set(self.problem["set"], self.proof["set"])
        return stated.space.size, stated.ruled_out

    def payoffs(self, gambles: Sequence[Json]) -> Iterable[Sequence[Number]]:
        size, ruled_out = self._outcomes
        rows = zip(*(vector(gamble, size) for gamble in gambles))
        return [row for outcome, row in enumerate(rows) if outcome not in ruled_out]

    def doubtful(self) -> Iterable[Place]:
        return [(outcome,) for outcome in range(self._outcomes[0])]

    def event(self, place: Place) -> Json:
        [outcome] = place
        return as_json(_indicator(outcome, self._outcomes[0]))


class OnPaths(Envelope):
    """A data model. An outcome that a measure leaves out is doubtful at the first step after the gamble.

    If the model can choose that measure there, it can do so after any choice for the earlier steps. If it has one
    measure for all steps, that leaves out the outcome at this step too.
    """

    def _graph(self, gamble: Json) -> Graph[Number]:
        return read_path(gamble, Space(self.problem["space"]))[0]

    @cached_property
    def _condition(self) -> Graph[Number] | None:
        return read_event(self.problem["given"], Space(self.problem["space"]))[0] if "given" in self.problem else None

    def payoffs(self, gambles: Sequence[Json]) -> Iterable[Sequence[Number]]:
        first = conditioned(self._graph(gambles[0]), self._condition)
        joint: Graph[tuple[Number, ...]] = first.paying((inside, payoff) for payoff, inside in first.payoffs)
        for gamble in gambles[1:]:
            both = paired(joint, self._graph(gamble))
            joint = both.paying((*earlier, payoff) for earlier, payoff in both.payoffs)
        return [payoffs for inside, *payoffs in joint.payoffs if inside]

    def doubtful(self) -> Iterable[Place]:
        if "model" in self.problem:
            model = DataModel(self.problem, self.proof)
            measures, is_known = model.measures, model.type != "locally_precise" or model.is_iid
        else:
            measures = measures_of(self.problem, self.proof, Space(self.problem["space"]))
            is_known = self.problem["type"] != "locally_precise"
        require(is_known, "the measures of the later steps are not stated")
        return [(outcome,) for outcome, masses in enumerate(zip(*measures)) if any(mass == 0 for mass in masses)]

    def event(self, place: Place) -> Json:
        [outcome], steps = place, conditioned(self._graph(self.problem["gamble"]), self._condition).length
        table = {"type": "table", "length": 1, "values": _indicator(outcome, Space(self.problem["space"]).size)}
        return as_json({"type": "shift", "steps": steps, "gamble": table})


class OnDraws(Envelope):
    """Several draws of a Dirichlet model. An outcome that has not been seen is doubtful at the next draw after them."""

    def payoffs(self, gambles: Sequence[Json]) -> Iterable[Sequence[Number]]:
        condition = [self.problem["given"]] if "given" in self.problem else []
        spans = (span for each in (*gambles, *condition) for part in array(each["on"]) for span in array(part["spans"]))
        [group] = self.problem["model"]["frame"]["groups"]
        seen = sum(map(integer, array(group.get("observed", []))))
        length = max([seen + 1, *(integer(stop) for _, stop in spans)])
        frame = CountFrame(with_length(self.problem["model"], length)["frame"], rational)
        return [row[: len(gambles)] for row in frame.payoffs([*gambles, *condition]) if all(row[len(gambles) :])]

    def doubtful(self) -> Iterable[Place]:
        return [(outcome,) for outcome, count in enumerate(array(self.problem["counts"])) if not integer(count)]

    def event(self, place: Place) -> Json:
        [outcome], [group], draw = place, self.problem["model"]["frame"]["groups"], integer(self.problem["size"]) + 1
        values = _indicator(outcome, Space(group["space"]).size)
        return as_json({"on": [{"name": group["name"], "spans": [[draw, draw]]}], "values": values})


class OnNodes(Envelope):
    """A credal network. A state that a vertex of a row leaves out is doubtful, together with the values of that row."""

    def payoffs(self, gambles: Sequence[Json]) -> Iterable[Sequence[Number]]:
        network = read_network(self.problem, self.proof)
        condition = list(map(network.event, array(self.problem.get("given", []))))
        return joint_payoffs(network, list(map(network.table, gambles)), condition)

    def doubtful(self) -> Iterable[Place]:
        for place, node in enumerate(read_network(self.problem, self.proof).nodes):
            entries = (masses for row in node.rows for masses in zip(*row))
            yield from ((place, entry) for entry, masses in enumerate(entries) if any(mass == 0 for mass in masses))

    def event(self, place: Place) -> Json:
        [node, entry], nodes = place, read_network(self.problem, self.proof).nodes
        family = [*nodes[node].parents, node]
        return as_json({"nodes": family, "values": _indicator(entry, prod(nodes[each].size for each in family))})


_KINDS: dict[str, type[Envelope]] = {
    **dict.fromkeys(("credal.lower", "credal.upper"), OnOutcomes),
    **dict.fromkeys(("exchangeability.dirichlet_lower", "exchangeability.dirichlet_upper"), OnOutcomes),
    **dict.fromkeys(("datamodels.value", "datamodels.bounds", "form.process"), OnPaths),
    **dict.fromkeys(("networks.value", "networks.bounds"), OnNodes),
    "exchangeability.draws": OnDraws,
}


def envelope_of(problem: Json, proof: Json) -> Envelope | None:
    """The envelope that a prevision is about, if it is about one."""
    kind = _KINDS.get(string(problem["kind"]))
    return None if kind is None else kind(problem, proof)

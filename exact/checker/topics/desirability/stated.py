"""A model as the user stated it, and the bets that it stands for."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from ...allowance import keep, spend
from ...kernel.linear import Bet, Cone, Vector, cleared, combine, packed
from ...printing import listed, named, printable, show
from ...reading import Json, Space, array, fields, rational, require, vector

Reader = Callable[[Json], Any]


class Frame:
    """Gambles on the space itself. Queries are called off outside what was observed.

    Other types of frame map gambles to ``space`` in their own way, behind the same methods.
    """

    def __init__(self, written: Json, number: Reader) -> None:
        fields(written, "type space", "observed")
        self.space, self.number = Space(written["space"]), number
        self.observed = [written["observed"]] if "observed" in written else []
        self.is_updated = bool(self.observed)

    def embed(self, query: Json, *, assessed: bool = False) -> tuple[Vector, Vector]:
        """The images of the query's gamble, or of 1 if it has none, and of 1, both called off outside its condition.

        What was observed conditions the queries, but not what was ``assessed`` before.
        """
        size = self.space.size
        spend(8 * size)
        weight = [1] * size
        for event in ([query["given"]] if "given" in query else []) + ([] if assessed else self.observed):
            require(set(array(event, size)) <= {"0", "1"}, "a condition is not an event")
            weight = [inside if member == "1" else 0 for inside, member in zip(weight, event)]
        require(any(weight), "a condition is empty")
        values = cleared(vector(query["gamble"], size, self.number) if "gamble" in query else weight)
        return Vector([v if inside else 0 for v, inside in zip(values.entries, weight)], values.scale), Vector(weight)

    def show(self, gamble: Json) -> str:
        return self.space.show_gamble(vector(gamble, self.space.size, self.number))

    def __str__(self) -> str:
        return f"outcomes {self.space}" + "".join(f", updated on {self.show(event)}" for event in self.observed)


def _remark(name: str) -> str:
    """Text to stand between square brackets, which it cannot close."""
    return named(name) if "[" in name or "]" in name else printable(name)


class Model:
    """Reads ``{"frame": ..., "assessments": [...]}``. ``number`` reads each number in it and in its proofs."""

    _sure: Vector | None = None  # the weight of every bet with no condition

    def __init__(self, written: Json, number: Reader = rational) -> None:
        fields(written, "frame assessments")
        kind = written["frame"]["type"]
        frame = Frame if kind == "plain" else import_module("..exchangeability.symmetries", __package__).FRAMES[kind]
        self.frame: Frame = frame(written["frame"], number)
        self.number, self.assessments = number, array(written["assessments"])
        bets = [self._bet(place, stated) for place, stated in enumerate(self.assessments, 1)]
        self.cone = Cone(self.frame.space, bets, number)

    def _bet(self, place: int, stated: Json) -> Bet:
        name = f"assessment {place}"
        if stated["type"] == "desirable":
            fields(stated, "type gamble", "name")
            return Bet(packed(self.frame.embed(stated, assessed=True)[0]), None, name)
        fields(stated, "type gamble bound", "given name")
        gain, weight = self.frame.embed(stated, assessed=True)
        sign = {"lower": 1, "comparison": 1, "upper": -1}[stated["type"]]
        payoff = combine([(sign, gain), (-sign * self.number(stated["bound"]), weight)])
        if "given" in stated:
            keep(len(weight.entries), weight.scale.bit_length() - 1)
        else:
            weight = self._sure = self._sure or weight
        return Bet(packed(payoff), weight, name)

    def vector(self, written: Json) -> Vector:
        """A vector that a proof names. It must vanish outside what was observed."""
        values = cleared(vector(written, self.frame.space.size, self.number))
        inside = self.frame.embed({})[1].entries
        require(
            all(w or not v for v, w in zip(values.entries, inside)),
            "a gamble pays outside the observed event",
        )
        return values

    def show_query(self, query: Json) -> str:
        given = f" | {self.frame.show(query['given'])}" if "given" in query else ""
        return self.frame.show(query["gamble"]) + given

    def show_assessment(self, stated: Json) -> str:
        name = f"  [{_remark(stated['name'])}]" if "name" in stated else ""
        name = ", as a comparison" * (stated["type"] == "comparison") + name
        if stated["type"] == "desirable":
            return f"desirable({self.show_query(stated)}){name}"
        relation = "<=" if stated["type"] == "upper" else ">="
        return f"P({self.show_query(stated)}) {relation} {show(self.number(stated['bound']))}{name}"

    def __str__(self) -> str:
        shown = (f"  {self.show_assessment(stated)}" for stated in self.assessments)
        body = listed(shown, len(self.assessments), separator="\n")
        return f"on {self.frame}, with " + (f"the assessments\n{body}" if body else "no assessments")


def consistent_model(written: Json, proof: Json, number: Reader = rational) -> Model:
    """A model, once the proof has shown that it avoids non-positivity."""
    model = Model(written, number)
    model.cone.consistent(proof)
    return model

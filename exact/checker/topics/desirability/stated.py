"""A model as the user stated it, and the bets that it stands for."""

from functools import cached_property, partial

from ...arithmetic.bets import Bet
from ...arithmetic.vectors import Vector
from ...kernel.linear import Cone
from ...printing import listed, named, printable, show
from ...reading import Json, Reader, array, as_json, fields, rational, require, scaled_vector, string, support
from ...sharing import read_once
from .frames import Frame

SIGNS = {"lower": 1, "comparison": 1, "upper": -1}


def _frame(written: Json, number: Reader) -> Frame:
    """The topic of symmetries is loaded, and has to be trusted, only for a model that states one."""
    if written["type"] == "plain":
        return Frame(written, number)
    from ..exchangeability.symmetries import FRAMES

    return FRAMES[string(written["type"])](written, number)


def _remark(name: str) -> str:
    """Text to stand between square brackets, which it cannot close."""
    return named(name) if "[" in name or "]" in name else printable(name)


class Model:
    """Reads ``{"frame": ..., "assessments": [...]}``. ``number`` reads each number in it and in its proofs.

    A ``frame`` that is given stands in for the written one.
    """

    def __init__(self, written: Json, number: Reader = rational, frame: Frame | None = None) -> None:
        fields(written, "frame assessments")
        self.frame = frame or _frame(written["frame"], number)
        self.number, self.assessments = number, array(written["assessments"])
        bets = [self._bet(stated, f"assessment {place}") for place, stated in enumerate(self.assessments, 1)]
        self.cone = Cone(self.frame.space, bets)
        self._consistency: list[Json] = []

    def _bet(self, stated: Json, name: str) -> Bet:
        if stated["type"] == "desirable":
            fields(stated, "type gamble", "name")
            gain, _ = self.frame.embed(stated, assessed=True)
            return Bet(gain, None, name)
        fields(stated, "type gamble bound", "given name")
        gain, weight = self.frame.embed(stated, assessed=True)
        return Bet(gain, weight, name, self.number(stated["bound"]), SIGNS[string(stated["type"])])

    def require_consistent(self, proof: Json) -> None:
        """The model avoids non-positivity. A proof that was followed last time is not followed again."""
        if proof not in self._consistency:
            self.cone.consistent(proof)
            self._consistency = [proof]

    @cached_property
    def observed(self) -> Vector:
        """The weight of a query with no condition of its own."""
        return self.frame.embed(as_json({}))[1]

    def vector(self, written: Json) -> Vector:
        """A vector that a proof names. It must vanish outside what was observed."""
        values = Vector(*scaled_vector(written, self.frame.space.size, self.number))
        possible = set(support(self.observed.entries))
        outside = (value for outcome, value in enumerate(values.entries) if outcome not in possible)
        require(not any(outside), "a gamble pays outside the observed event")
        return values

    def show_query(self, query: Json) -> str:
        given = f" | {self.frame.show(query['given'])}" if "given" in query else ""
        return self.frame.show(query["gamble"]) + given

    def show_assessment(self, stated: Json) -> str:
        remarks = ", as a comparison" if stated["type"] == "comparison" else ""
        if "name" in stated:
            remarks += f"  [{_remark(string(stated['name']))}]"
        if stated["type"] == "desirable":
            return f"desirable({self.show_query(stated)}){remarks}"
        relation = "<=" if stated["type"] == "upper" else ">="
        return f"P({self.show_query(stated)}) {relation} {show(self.number(stated['bound']))}{remarks}"

    @cached_property
    def _text(self) -> str:
        shown = (f"  {self.show_assessment(stated)}" for stated in self.assessments)
        body = listed(shown, len(self.assessments), separator="\n")
        return f"on {self.frame}, with " + (f"the assessments\n{body}" if body else "no assessments")

    def __str__(self) -> str:
        return self._text


def read_model(written: Json) -> Model:
    """A model, which is read once for all the claims that share it. One with parameters is read anew on each cell."""
    return read_once(written, partial(Model, written))


def consistent_model(written: Json, proof: Json) -> Model:
    """A model, once the proof has shown that it avoids non-positivity."""
    model = read_model(written)
    model.require_consistent(proof)
    return model

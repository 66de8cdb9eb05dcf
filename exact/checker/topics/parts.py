"""A model that a problem states once, in ``of``. Each part of the proof adds a ``question`` to it."""

from collections.abc import Sequence
from operator import mul

from ..arithmetic.vectors import combine
from ..reading import Json, Number, as_json, fields
from .decomposed.stated import TreeModel
from .envelopes import Envelope, OnDraws, OnPaths, envelope_of
from .previsions import Prevision, checked_part, is_updated


class StatedModel:
    """``uncovered`` has what the parts that were checked so far leave unproved."""

    def __init__(self, problem: Json) -> None:
        self._written, self._is_updated = problem["of"], is_updated(problem)
        fields(self._written, "", "model space chain rule network type measures set strength counts given")
        self.uncovered: tuple[str, ...] = ()

    def prevision(self, side: str, part: Json) -> Prevision:
        found = checked_part(side, self._written, part, is_updated=self._is_updated)
        self.uncovered = tuple(dict.fromkeys([*self.uncovered, *found.verified.uncovered]))
        return found

    def outcomes(self, part: Json) -> Envelope | None:
        """What gives the payoffs of gambles, from a part that was checked. A model of many variables has none."""
        problem, proof = self._written | part["question"], part["proof"]
        if "chain" in problem:
            return OnPaths(problem["chain"], proof)
        if problem["kind"] in ("exchangeability.lower", "exchangeability.upper"):
            return OnDraws(problem, proof)
        return envelope_of(problem, proof)

    def is_combination(self, part: Json, terms: Sequence[tuple[Number, Json]]) -> bool:
        """Whether the gamble of a checked part is the sum of these multiples."""
        factors, gambles = zip((-1, part["question"]["gamble"]), *terms)
        outcomes = self.outcomes(part)
        if outcomes is None:
            queries = [as_json({"gamble": gamble}) for gamble in gambles]
            model = TreeModel(self._written["model"], part["proof"], *queries)
            return model.cone.is_zero(combine([(k, model.frame.embed(x)[0]) for k, x in zip(factors, queries)]))
        return all(sum(map(mul, factors, payoffs)) == 0 for payoffs in outcomes.payoffs(gambles))

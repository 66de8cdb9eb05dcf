"""The proof of each question about a model, as a rule in ``soundness/`` applied to the certificate's data."""

from __future__ import annotations

from fractions import Fraction

from exact.core.certificates import Json
from exact.formats.lean.models import LeanModel, plain_gamble
from exact.formats.lean.syntax import COMPUTED, NotExported, listing, number, numeral, table
from exact.numbers.rationals import rational


def sparse(written: Json) -> dict[int, Fraction]:
    return {int(position): value for position, entry in written.items() if (value := rational(entry))}


def _pairs(numbers: dict[int, Fraction]) -> str:
    return listing(f"({position}, {number(value).item})" for position, value in numbers.items())


def _rule(name: str, *data: str) -> str:
    return f"(Proof.{name} {' '.join(data)} {COMPUTED})"


def _stakes(written: Json) -> str:
    return _pairs(sparse(written))


def _limit(proof: Json, sharing: int = 1) -> str:
    """A margin on one sequence is worth less than that on its count vector, by the number of those ``sharing`` it."""
    factors = sparse(proof.get("factors", {"1": "1"}))
    parts = [
        _stakes(proof["stakes"]),
        _stakes(proof.get("direction", {})),
        numeral(factors.get(0, 0)),
        numeral(factors[1] * sharing),
    ]
    return f"⟨{', '.join(parts)}⟩"


class Witnesses:
    """Writes proofs about one model."""

    def __init__(self, model: LeanModel) -> None:
        self.model, self.sequences = model, model.sequences

    def _masses(self, *proofs: Json) -> list[dict[int, Fraction]]:
        layers = [sparse(layer) for proof in proofs for layer in proof.get("layers", [])]
        return [self.sequences.spread(layer) for layer in layers] if self.sequences else layers

    def _layers(self, *proofs: Json) -> str:
        """The layers of the proofs in turn, and then one for the outcomes that they all miss."""
        layers = self._masses(*proofs)
        missed = sorted(set(range(self.model.size)).difference(*layers))
        last = [dict.fromkeys(missed, Fraction(1))] if missed else []
        return listing(map(_pairs, layers + last))

    def _vector(self, written: list[str]) -> str:
        """A gamble of the proof. In an exchangeable model it is one on count vectors."""
        if not self.sequences:
            return plain_gamble(self.model.size, written).function
        if self.model.is_updated:
            raise NotExported("the proof has a gamble on the counts of an updated exchangeable model")
        return table(self.sequences.lifted(written)).function

    def _bet(self, generator: Json) -> str:
        margin = self._vector(generator["margin"]) if "margin" in generator else "(fun _ => 0)"
        return f"⟨{self._vector(generator['gamble'])}, {margin}⟩"

    def value(self, rule: str, proof: Json) -> str:
        """That a prevision has the value which the statement gives it."""
        if rule == "regular" and "null" not in proof:
            return _rule("regular", _stakes(proof["stakes"]), _pairs(self._masses(proof)[0]))
        natural = _rule("lower", _limit(proof), self._layers(proof, proof["consistency"]))
        if rule == "regular":
            return _rule("regular_null", _stakes(proof["null"]["stakes"]), natural)
        return natural

    def avoids(self, loss: str, holds: bool, proof: Json) -> str:
        if self.model.is_updated:
            raise NotExported("the consistency of an updated model is asked")
        if not holds:
            return _rule("inconsistent" if loss == "nonpositivity" else loss, _stakes(proof["stakes"]))
        if loss == "sure_loss":
            return _rule("no_sure_loss", listing([_pairs(self._masses(proof)[0])]))
        return _rule("consistent" if loss == "nonpositivity" else "no_partial_loss", self._layers(proof))

    def coherent(self, holds: bool, proof: Json) -> str:
        if "consistency" not in proof:
            return f"(Proof.incoherent {self.avoids('nonpositivity', False, proof)})"
        if holds:
            groups = (listing(map(_pairs, self._masses(group))) for group in proof["tight"])
            return _rule("coherent", self._layers(proof["consistency"]), listing(groups))
        position, raised = next(iter(proof["raised"].items()))
        layers = self._layers(raised, proof["consistency"])
        return _rule("raised", position, numeral(rational(raised["value"])), _limit(raised), layers)

    def desirable(self, holds: bool, proof: Json) -> str:
        if holds:
            return _rule("desirable", _stakes(proof["stakes"]))
        return _rule("undesirable", self._layers(proof, proof["consistency"]))

    def weakly_desirable(self, holds: bool, proof: Json) -> str:
        if holds and "limits" not in proof:
            return _rule("weakly", _stakes(proof["stakes"]))
        if not holds:
            yes, no = self.desirable(True, proof), self.desirable(False, proof)
            return f"(Proof.not_weakly {self._vector(proof['addend'])} {yes} {no})"
        if self.model.is_updated:
            raise NotExported("a gamble is weakly desirable after an update, and only in the limit")
        sizes = list(map(len, self.sequences.atoms)) if self.sequences else [1] * self.model.size
        units = list(map(_limit, proof["limits"], sizes))
        closed = map(_limit, proof["limits"][len(sizes) :])
        by_outcome = self.sequences.lifted(units) if self.sequences else units
        return _rule("weakly_by_limits", listing(by_outcome), listing(closed))

    def implies(self, other: LeanModel, holds: bool, proof: Json) -> str:
        if "generators" in proof:
            generators = listing(map(self._bet, proof["generators"]))
            return _rule("implies_by_generators", generators, listing(map(_limit, proof["proofs"])), COMPUTED)
        if holds:
            return _rule("implies", listing(map(_limit, proof["proofs"])), "(by rfl)")
        yes, no = Witnesses(other).desirable(True, proof), self.desirable(False, proof)
        return f"(Proof.not_implies {self._vector(proof['gamble'])} {yes} {no})"

    def equals(self, other: LeanModel, holds: bool, proof: Json) -> str:
        directions = {"forward": (self, other), "backward": (Witnesses(other), self.model)}
        proofs = {
            way: first.implies(second, holds, proof[way]) for way, (first, second) in directions.items() if way in proof
        }
        if holds:
            return f"(And.intro {proofs['forward']} {proofs['backward']})"
        [(way, failure)] = proofs.items()
        return f"(mt And.{'left' if way == 'forward' else 'right'} {failure})"

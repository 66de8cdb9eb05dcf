"""The proof of each question about a model, as a rule of ``Soundness.lean`` applied to the certificate's data."""

from __future__ import annotations

from fractions import Fraction

from exact.core.certificates import Json
from exact.formats.lean.models import Model
from exact.formats.lean.syntax import NotExported, listing, numeral, table
from exact.numbers.rationals import rational

COMPUTED = "(by decide +kernel)"


def sparse(written: Json) -> dict[int, Fraction]:
    return {int(position): value for position, entry in written.items() if (value := rational(entry))}


def _pairs(numbers: dict[int, Fraction]) -> str:
    return listing(f"({position}, {numeral(value)})" for position, value in numbers.items())


def _rule(name: str, *data: str) -> str:
    return f"(Proof.{name} {' '.join(data)} {COMPUTED})"


def _stakes(written: Json) -> str:
    return _pairs(sparse(written))


def _limit(proof: Json) -> str:
    factors = sparse(proof.get("factors", {"1": "1"}))
    parts = [
        _stakes(proof["stakes"]),
        _stakes(proof.get("direction", {})),
        numeral(factors.get(0, 0)),
        numeral(factors[1]),
    ]
    return f"⟨{', '.join(parts)}⟩"


class Witnesses:
    """Writes proofs about one model."""

    def __init__(self, model: Model) -> None:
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
        if self.sequences or (holds and self.model.is_updated):
            raise NotExported("this proof of weak desirability needs a plain model that is not updated")
        if not holds:
            yes, no = self.desirable(True, proof), self.desirable(False, proof)
            return f"(Proof.not_weakly {table(proof['addend']).function} {yes} {no})"
        limits = [_limit(limit) for limit in proof["limits"]]
        return _rule("weakly_by_limits", listing(limits[: self.model.size]), listing(limits[self.model.size :]))

    def implies(self, other: Model, holds: bool, proof: Json) -> str:
        if self.sequences or "generators" in proof:
            raise NotExported("this proof of inclusion needs plain models that are not updated")
        if holds:
            return _rule("implies", listing(map(_limit, proof["proofs"])), "(by rfl)")
        yes, no = Witnesses(other).desirable(True, proof), self.desirable(False, proof)
        return f"(Proof.not_implies {table(proof['gamble']).function} {yes} {no})"

    def equals(self, other: Model, holds: bool, proof: Json) -> str:
        directions = {"forward": (self, other), "backward": (Witnesses(other), self.model)}
        proofs = {
            way: first.implies(second, holds, proof[way]) for way, (first, second) in directions.items() if way in proof
        }
        if holds:
            return f"(And.intro {proofs['forward']} {proofs['backward']})"
        [(way, failure)] = proofs.items()
        return f"(mt And.{'left' if way == 'forward' else 'right'} {failure})"

"""The proof of each question about a model, as a rule of ``Soundness.lean`` applied to the certificate's data."""

from __future__ import annotations

from fractions import Fraction

from exact.core.certificates import Json
from exact.formats.lean.models import Model
from exact.formats.lean.sequences import pointwise_product
from exact.formats.lean.syntax import Expression, NotExported, Values, listing, numeral
from exact.numbers.rationals import rational

COMPUTED = "(by decide +kernel)"


def sparse(written: Json) -> dict[int, Fraction]:
    return {int(position): value for position, entry in written.items() if (value := rational(entry))}


def _pairs(numbers: dict[int, Fraction]) -> str:
    return listing(f"({position}, {numeral(value)})" for position, value in numbers.items())


def _rule(name: str, *data: str) -> str:
    return f"(Proof.{name} {' '.join(data)} {COMPUTED})"


class Witnesses:
    """Writes proofs about one model. A ``target`` has values only on sequences, where amounts must be moved."""

    def __init__(self, model: Model) -> None:
        self.model, self.sequences = model, model.sequences

    def _combination(self, written: Json, target: Values = ()) -> str:
        stakes = sparse(written)
        moves = self.sequences.moves(stakes, target) if self.sequences else []
        return f"⟨{_pairs(stakes)}, {listing(f'({to}, {source}, {numeral(amount)})' for to, source, amount in moves)}⟩"

    def _limit(self, proof: Json, target: Values = (), margin: Values = ()) -> str:
        factors = sparse(proof.get("factors", {"1": "1"}))
        a, b = factors.get(0, Fraction(0)), factors[1]
        second = tuple(a * value + b * weight for value, weight in zip(target, margin))
        stakes, direction = self._combination(proof["stakes"], target), proof.get("direction", {})
        return f"⟨{stakes}, {self._combination(direction, second)}, {numeral(a)}, {numeral(b)}⟩"

    def _masses(self, *proofs: Json) -> list[dict[int, Fraction]]:
        layers = [sparse(layer) for proof in proofs for layer in proof.get("layers", [])]
        return [self.sequences.spread(layer) for layer in layers] if self.sequences else layers

    def _layers(self, *proofs: Json) -> str:
        """The layers of the proofs in turn, and then one for the outcomes that they all miss."""
        layers = self._masses(*proofs)
        missed = sorted(set(range(self.model.size)).difference(*layers))
        last = [dict.fromkeys(missed, Fraction(1))] if missed else []
        return listing(map(_pairs, layers + last))

    def _seen(self, *gambles: Values) -> Values:
        return pointwise_product(self.sequences.observed, *filter(None, gambles)) if self.sequences else ()

    def value(self, gamble: Values, given: Values, value: Fraction, rule: str, proof: Json) -> str:
        """That the lower prevision has this value. For an upper one, the gamble and the value come negated."""
        weight = self._seen(given)
        target = tuple(each * (payoff - value) for payoff, each in zip(gamble, weight))
        if rule == "regular" and "null" not in proof:
            return _rule("regular", self._combination(proof["stakes"], target), _pairs(self._masses(proof)[0]))
        natural = _rule("lower", self._limit(proof, target, weight), self._layers(proof, proof["consistency"]))
        if rule == "regular":
            return _rule("regular_null", self._combination(proof["null"]["stakes"]), natural)
        return natural

    def avoids(self, loss: str, holds: bool, proof: Json) -> str:
        if self.model.is_updated:
            raise NotExported("the consistency of an updated model is asked")
        if not holds:
            return _rule("inconsistent" if loss == "nonpositivity" else loss, self._combination(proof["stakes"]))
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
        value, target, weight = rational(raised["value"]), Values(), Values()
        if self.sequences:
            stated = self.sequences.assessments[int(position)]
            weight = self.sequences.gamble(stated.get("given")).values
            gain = abs(value - rational(stated["bound"]))
            target = tuple(payoff - gain * each for payoff, each in zip(self.sequences.payoffs[int(position)], weight))
        layers = self._layers(raised, proof["consistency"])
        return _rule("raised", position, numeral(value), self._limit(raised, target, weight), layers)

    def desirable(self, gamble: Values, holds: bool, proof: Json) -> str:
        if holds:
            return _rule("desirable", self._combination(proof["stakes"], self._seen(gamble)))
        return _rule("undesirable", self._layers(proof, proof["consistency"]))

    def weakly_desirable(self, gamble: Values, holds: bool, proof: Json) -> str:
        if holds and "limits" not in proof:
            return _rule("weakly", self._combination(proof["stakes"], self._seen(gamble)))
        if self.sequences or (holds and self.model.is_updated):
            raise NotExported("this proof of weak desirability needs a plain model that is not updated")
        if not holds:
            yes, no = self.desirable((), True, proof), self.desirable((), False, proof)
            return f"(Proof.not_weakly {_table(proof['addend'])} {yes} {no})"
        limits = [self._limit(limit) for limit in proof["limits"]]
        return _rule("weakly_by_limits", listing(limits[: self.model.size]), listing(limits[self.model.size :]))

    def implies(self, other: Model, holds: bool, proof: Json) -> str:
        if self.sequences or "generators" in proof:
            raise NotExported("this proof of inclusion needs plain models that are not updated")
        if holds:
            return _rule("implies", listing(map(self._limit, proof["proofs"])), "(by rfl)")
        yes, no = Witnesses(other).desirable((), True, proof), self.desirable((), False, proof)
        return f"(Proof.not_implies {_table(proof['gamble'])} {yes} {no})"

    def equals(self, other: Model, holds: bool, proof: Json) -> str:
        directions = {"forward": (self, other), "backward": (Witnesses(other), self.model)}
        proofs = {
            way: first.implies(second, holds, proof[way]) for way, (first, second) in directions.items() if way in proof
        }
        if holds:
            return f"(And.intro {proofs['forward']} {proofs['backward']})"
        [(way, failure)] = proofs.items()
        return f"(mt And.{'left' if way == 'forward' else 'right'} {failure})"


def _table(written: list[str]) -> str:
    return Expression(f"(table {listing(numeral(rational(value)) for value in written)} ω)", varies=True).function

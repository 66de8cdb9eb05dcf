"""One certified statement as a Lean theorem.

Each number that a question asks for is bound by ``∃`` together with its definition. A supremum is unique, so the
theorem says that the number exists and that the claim is true of it.
"""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

from exact.core.certificates import Json
from exact.formats.lean.models import LeanModel, condition, plain_gamble, stated_by_value
from exact.formats.lean.operators import StatedValue, Translated, applied, expect, logical
from exact.formats.lean.outcomes import LeanOutcomes
from exact.formats.lean.syntax import COMPUTED, Expression, NotExported, Proposition, bare, label, number, numeral
from exact.formats.lean.witnesses import Witnesses
from exact.numbers.rationals import rational

_LOSSES = {"nonpositivity": "Nonpositivity", "partial_loss": "PartialLoss", "sure_loss": "SureLoss"}
_BY_LOWER_PREVISION = {"marginally_desirable": "=", "almost_desirable": "≥"}


class Theorem:
    """A ``statement`` and its ``proof``, which are put together from the questions that it asks."""

    def __init__(self, outcomes: LeanOutcomes) -> None:
        self._outcomes = outcomes
        self._bindings: list[str] = []
        self._witnesses: list[str] = []
        self._premises: list[Proposition] = []
        self.remark = ""

    def certified(self, certificate: Json) -> Theorem:
        """What a certificate of the kind ``claims.statement`` shows."""
        problem, proof = certificate["problem"], certificate["proof"]
        self._shared = [self._last(*pair) for pair in zip(problem["shared"], proof["shared"])]
        claim = expect(self._last(problem["terms"], proof["questions"]), Proposition)
        if certificate["answer"] != (problem["keyword"] == "claim"):
            claim = logical("not", [claim])
        self._conclude(claim)
        return self

    def _conclude(self, claim: Proposition) -> None:
        body = logical("and", [*self._premises, claim])
        self.statement = "\n    ".join([*self._bindings, body.text if self._bindings else bare(body.text)])
        self.proof = "\n  ".join([*self._witnesses, f"Iff.mpr {body.reduction} {COMPUTED}"]) + "⟩" * len(self._bindings)

    def _last(self, terms: list[Json], proofs: list[Json]) -> Translated:
        pieces: list[Translated] = []
        unused = iter(proofs)

        def operand(written: object) -> Translated:
            if isinstance(written, bool):
                return Proposition(str(written))
            return pieces[written] if isinstance(written, int) else number(Fraction(rational(written)))

        for term in terms:
            if isinstance(term, list):
                pieces.append(self._applied(term[0], [operand(each) for each in term[1:]]))
            elif "ask" in term:
                arguments = {key: operand(each) for key, each in term["with"].items()}
                pieces.append(self._asked(term["ask"], arguments, next(unused)))
            elif "record" in term:
                entries = {key: operand(each) for key, each in term["record"].items()}
                pieces.append(StatedValue({key: _entry(piece) for key, piece in entries.items()}))
            elif "name" in term:
                value = self._shared[term["shared"]] if "shared" in term else operand(term["is"])
                pieces.append(self._named(term["name"], value))
            else:
                pieces.append(operand(term["unless"]) if "unless" in term else self._leaf(term))
        return pieces[-1]

    def _applied(self, operator: str, operands: list[Translated]) -> Translated:
        if operator != "provided":
            return applied(operator, operands, self._outcomes)
        self._premises += [expect(premise, Proposition) for premise in operands[1:]]
        return operands[0]

    def _leaf(self, term: Json) -> Translated:
        if "label" in term:
            return label(term["label"])
        if "outcome" in term:
            return self._outcomes.outcome(int(term["outcome"]))
        if "variable" in term:
            return self._outcomes.variable(int(term["variable"]))
        if isinstance(term.get("data"), str):
            return label(term["data"])
        if "data" in term:
            return StatedValue(term["data"])
        raise NotExported("a part of it has no proof")

    def _named(self, name: str, value: Translated) -> Translated:
        if isinstance(value, LeanModel) and not value.is_open:
            return replace(value, text=self._outcomes.definitions.define(name, f"Model {value.size}", value.text))
        return self._outcomes.named(name, value) if isinstance(value, Expression) else value

    def _model(self, piece: Translated) -> LeanModel:
        if not isinstance(piece, StatedValue):
            return expect(piece, LeanModel)
        model = stated_by_value(piece.written, self._outcomes)
        return expect(self._named("model", model), LeanModel)

    def _asked(self, kind: str, arguments: dict[str, Translated], given: Json) -> Translated:
        topic, _, word = kind.partition(".")
        if topic != "model":
            raise NotExported(f"questions of the kind {kind} are not defined in Lean")
        model = self._model(arguments["model"])
        witnesses, holds, proof = Witnesses(model), given["answer"], given["proof"]
        if word.startswith("avoids_"):
            loss = word.removeprefix("avoids_")
            return _decided(f"Avoids{_LOSSES[loss]} K {model.text}", holds, witnesses.avoids(loss, holds, proof))
        if word == "coherent":
            return _decided(f"Coherent K {model.text}", holds, witnesses.coherent(holds, proof))
        if word in ("implies", "equals"):
            other = self._model(arguments["other"])
            forward = f"Implies K {model.text} {other.text}"
            if word == "implies":
                return _decided(forward, holds, witnesses.implies(other, holds, proof))
            both = f"{forward} ∧ Implies K {other.text} {model.text}"
            return _decided(both, holds, witnesses.equals(other, holds, proof))
        if "gamble" not in arguments:
            raise NotExported(f"'{word}' is not defined in Lean")
        gamble = _gamble(model, arguments["gamble"])
        if word == "desirable":
            shown = witnesses.desirable(holds, proof)
            return _decided(f"Desirable K {model.text} {gamble.function}", holds, shown)
        if word == "weakly_desirable":
            shown = witnesses.weakly_desirable(holds, proof)
            return _decided(f"WeaklyDesirable K {model.text} {gamble.function}", holds, shown)
        if word in _BY_LOWER_PREVISION:
            lower = self._prevision("lower", "natural", model, gamble, None, proof["value"], proof)
            return Proposition(f"({lower.text} {_BY_LOWER_PREVISION[word]} 0)")
        event = _gamble(model, arguments["given"]) if "given" in arguments else None
        rule = str(expect(arguments["rule"], Expression).constant)
        return self._prevision(word, rule, model, gamble, event, given["answer"], proof)

    def _prevision(
        self,
        side: str,
        rule: str,
        model: LeanModel,
        gamble: Expression,
        given: Expression | None,
        answer: str,
        proof: Json,
    ) -> Expression:
        name, value = f"v{len(self._bindings) + 1}", Fraction(rational(answer))
        definition = f"Is{'Regular' if rule == 'regular' else ''}{side.title()}"
        self._bindings.append(
            f"∃ {name} : Rat, {definition} K {model.text} {gamble.function} {condition(given)} {name} ∧"
        )
        shown = Witnesses(model).value(rule, proof)
        self._witnesses.append(f"⟨{numeral(value)}, {shown},")
        return Expression(name, is_open=True)


def _gamble(model: LeanModel, piece: Translated) -> Expression:
    if not isinstance(piece, StatedValue):
        return expect(piece, Expression)
    return model.sequences.gamble(piece.written) if model.sequences else plain_gamble(model.size, piece.written)


def _entry(piece: Translated) -> object:
    """A part of a problem as JSON, but for a gamble that the statement gives as an expression."""
    if isinstance(piece, list):
        return list(map(_entry, piece))
    if isinstance(piece, Expression) and piece.constant is not None:
        return piece.constant
    return piece.written if isinstance(piece, StatedValue) else piece


def _decided(proposition: str, holds: bool, proof: str) -> Proposition:
    return Proposition(f"({proposition})", f"(iff_{'true' if holds else 'false'}_intro {proof})")

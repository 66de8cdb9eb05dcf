"""Terms and proofs as certificates state them."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction

from exact.core.certificates import Json
from exact.core.parameters.whole import SizedQuestion
from exact.core.terms import Apply, Binder, Constant, Role, Symbol, Term
from exact.errors import LimitError
from exact.numbers.rationals import text
from exact.theorems.induction.emptiness import DerivedFact
from exact.theorems.induction.goals import Proof, ProofRule, SignTree
from exact.theorems.induction.values import question_of

MAX_PARTS = 2_000_000
_UNDEFINED = ["/", "1", "0"]


def in_order(contradiction: DerivedFact) -> tuple[list[DerivedFact], list[DerivedFact]]:
    """The facts behind a contradiction that are known, and then those that are derived, each after its premises."""
    ordered: dict[DerivedFact, None] = {}

    def visit(fact: DerivedFact) -> None:
        if fact not in ordered:
            for premise in fact.premises:
                visit(premise)
            ordered[fact] = None

    visit(contradiction)
    return [fact for fact in ordered if fact.known], [fact for fact in ordered if not fact.known]


class Writer:
    """``questions`` has the place of each that was met."""

    def __init__(self) -> None:
        self.questions: dict[SizedQuestion, int] = {}
        self._bound: dict[Symbol, str] = {}
        self._parts = 0

    def term(self, term: Term, names: Mapping[Symbol, str] | None = None) -> object:
        term, names, self._parts = term.bare, names or {}, self._parts + 1
        if self._parts > MAX_PARTS:
            raise LimitError(f"a statement with its proof may have at most {MAX_PARTS:,} parts")
        if isinstance(term, Constant):
            assert isinstance(term.value, int | Fraction)
            return ["and" if term.value else "or"] if isinstance(term.value, bool) else text(term.value)
        if isinstance(term, Symbol):
            return names[term] if term.role is Role.BOUND else term.name
        if isinstance(term, Binder):
            assert term.domain is not None
            [index], body = self._function(term, names)
            return [term.binding.value, index, *(self.term(end, names) for end in term.domain.parts), body]
        assert isinstance(term, Apply)
        if term.operator == "recursion":
            rule, starts, count = (part.bare for part in term.parts)
            assert isinstance(rule, Binder)
            own, body = self._function(rule, names)
            return ["recursion", ["list", *own], self.term(count, names), self.term(starts, names), body]
        if term.operator == "undefined":
            return _UNDEFINED
        if term.operator == "provided":
            return ["if", self.term(term.parts[1], names), self.term(term.parts[0], names), _UNDEFINED]
        if term.operator == "ask":
            place = self.questions.setdefault(question_of(term), len(self.questions))
            return ["ask", place, *(self.term(part, names) for part in term.parts[1:])]
        return ["if" if term.operator == "cases" else term.operator, *(self.term(part, names) for part in term.parts)]

    def _function(self, binder: Binder, outer: Mapping[Symbol, str]) -> tuple[list[str], object]:
        """A symbol keeps its name wherever it stands, so that a rule can point to its sum."""
        for symbol in binder.symbols:
            name = self._bound.pop(symbol, f"${symbol.name}")
            while name in outer.values() or name in self._bound.values():
                name += "'"
            self._bound[symbol] = name
        names = {**outer, **{symbol: self._bound[symbol] for symbol in binder.symbols}}
        return [names[symbol] for symbol in binder.symbols], self.term(binder.body, names)

    def _argument(self, argument: object) -> object:
        if isinstance(argument, list | tuple):
            return list(map(self._argument, argument))
        return self.term(argument) if isinstance(argument, Term) else argument

    def proof(self, proof: Proof) -> Json:
        if isinstance(proof, ProofRule):
            arguments = {key: self._argument(value) for key, value in proof.arguments.items()}
            return arguments | {"cases": list(map(self.proof, proof.cases))}
        written: Json = {}
        if proof.products:
            written["products"] = [self.term(each.term(proof.unknowns)) for each in proof.products]
        if proof.polynomial is not None:
            sign = self.term(proof.unknowns.term(proof.polynomial))
            return written | {"sign": sign, "cases": list(map(self.proof, proof.cases))}
        return written | (self._contradiction(proof, proof.contradiction) if proof.contradiction else {})

    def _contradiction(self, proof: SignTree, contradiction: DerivedFact) -> Json:
        known, derived = in_order(contradiction)
        places = {fact: place for place, fact in enumerate([*known, *derived])}

        def line(fact: DerivedFact) -> object:
            if fact.rounded:
                return places[fact.rounded]
            return [
                [text(weight), *map(places.get, factors)]
                + ([] if root is None else [{"square": self.term(proof.unknowns.term(root))}])
                for weight, factors, root in fact.addends
            ]

        facts = [self.term(fact.known.term(proof.unknowns)) for fact in known if fact.known]
        return {"facts": facts, "lines": list(map(line, derived))}

"""Linear laws of every coherent model, and the models that refute false ones."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import NamedTuple, TypeVar

from exact.core.certificates import Json
from exact.formats.lean import models
from exact.formats.lean.syntax import COMPUTED, Definitions, NotExported, bare, built, comment, listing, numeral, table
from exact.formats.lean.witnesses import sparse
from exact.numbers.rationals import rational

Result = TypeVar("Result")

_OPERATORS = {"&": "and", "|": "or", "=>": "implies", "!": "not", "@min": "min", "@max": "max", "@abs": "abs"}
_SIGNS = ("+", "-", "*", "/", "^", "<", "<=", "=", "!=", ">=", ">")
_SPELLINGS = {
    **{sign: f"{{0}} {sign} {{1}}" for sign in "+-*/"},
    **{sign: f"({{0}} : K) {sign} {{1}}" for sign in ("<", "<=", "=", ">=", ">")},
    "!=": "({0} : K) ≠ {1}",
    "and": "{0} ∧ {1}",
    "or": "{0} ∨ {1}",
    "implies": "{0} → {1}",
    "not": "¬ {0}",
    "max": "larger (K := K) {0} {1}",
    "min": "-larger (K := K) (-{0}) (-{1})",
    "abs": "larger (K := K) {0} (-{0})",
}


def evaluated(formula: str, leaf: Callable[[str], Result], apply: Callable[[str, list[Result]], Result]) -> Result:
    """A formula in postfix order, from the values of its leaves."""
    stack: list[Result] = []
    for token in formula.split(" "):
        if token in _OPERATORS or token in _SIGNS:
            count = 1 if token in ("!", "@abs") else 2
            stack[-count:] = [apply(_OPERATORS.get(token, token), stack[-count:])]
        else:
            stack.append(leaf(token))
    return stack[0]


class _LowerTerm(NamedTuple):
    """A lower prevision or an infimum. An upper prevision or a supremum is that of the negated gamble, negated."""

    is_prevision: bool
    known: str  # a rational that depends on the outcome ω
    gamble: str  # a value in K that depends on the point x
    value: str


class LeanLaw:
    """The ``statement`` and the ``proof`` of a true claim of the kind ``always.claim``."""

    def __init__(self, problem: Json, proof: Json, definitions: Definitions) -> None:
        outcomes = problem["model"]["frame"]["space"].get("outcomes")
        if outcomes is None or any("given" in term for term in problem["terms"]):
            raise NotExported("Lean has the laws that are linear in unconditional previsions, on listed outcomes")
        self._size = len(outcomes)
        self.remark = comment(
            "Its outcomes are " + "; ".join(f"{place}: {name}" for place, name in enumerate(outcomes))
        )
        assumed = models.by_value(problem["model"]["assessments"], partial(models.plain_gamble, self._size))
        written = listing(bare(each.text) for each in assumed.assessments)
        self._assessments = definitions.define("assessments", f"List (Assessment (Fin {self._size}))", written)
        self._arbitrary = [definitions.bound(name) for name in problem["arbitrary"]]
        self._terms = [self._term(place, term) for place, term in enumerate(problem["terms"])]
        self.statement = "\n    ".join([*self._hypotheses(), evaluated(problem["claim"], self._leaf, _spelled)])
        names = " ".join(f"v{place} h{place}" for place in range(1, len(self._terms) + 1))
        facts = [self._fact(fact) for case in proof["cases"] for fact in case["facts"]]
        start = f"by\n  intro Ω outcome D coherent {' '.join(self._arbitrary)} {names}"
        self.proof = "\n  ".join([start, *facts, "grind (splits := 1000) [larger]"])

    def _term(self, place: int, written: Json) -> _LowerTerm:
        sign = 1 if written["side"] in ("lower", "infimum") else -1
        values = [sign * rational(value) for value in written["gamble"]]
        known = numeral(values[0]) if len(set(values)) == 1 else table(values).text
        parts = [known] if any(values) else []
        if len(set(values)) > 1:
            parts = [f"ofRat {known.replace(' ω)', ' (outcome x))')}"]
        for name, factor in zip(self._arbitrary, map(rational, written["factors"])):
            if factor:
                parts.append(f"{name} x" if sign * factor == 1 else f"{numeral(sign * factor)} * {name} x")
        value = f"v{place + 1}" if sign > 0 else f"(-v{place + 1})"
        return _LowerTerm(written["side"] in ("lower", "upper"), known, " + ".join(parts) or "0", value)

    def _hypotheses(self) -> Iterator[str]:
        yield f"∀ (Ω : Type) (outcome : Ω → Fin {self._size}) (D : (Ω → K) → Prop),"
        yield f"CoherentFor D outcome {self._assessments} →"
        if self._arbitrary:
            yield f"∀ {' '.join(self._arbitrary)} : Ω → K,"
        for place, term in enumerate(self._terms, 1):
            gamble = f"(fun x : Ω => ({term.gamble} : K))"
            defined = f"IsSupremumPrice D {gamble} (fun _ => 1)" if term.is_prevision else f"IsInfimum {gamble}"
            yield f"∀ v{place} : K, {defined} {term.value} →"

    def _leaf(self, token: str) -> str:
        return f"v{int(token[1:]) + 1}" if token[0] == "#" else numeral(rational(token))

    def _price(self, place: int) -> str:
        rule = "lower_price coherent" if self._terms[place].is_prevision else "infimum_price"
        return f"(Proof.{rule} h{place + 1})"

    def _fact(self, fact: Json) -> str:
        """That a price is at least what the other prices and the assessments make it, as a line of the proof."""
        scale, place = rational(fact["scale"]), fact["term"]
        if place is None or not scale:
            scale, target, price = Fraction(1), _LowerTerm(True, "0", "0", "0"), "(Proof.zero_price coherent)"
        else:
            target, price = self._terms[place], self._price(place)
        cone = "(Proof.almost_cone coherent)" if target.is_prevision else "(Proof.nonnegative_cone (Ω := Ω) (K := K))"
        bound = numeral(rational(fact["bound"]) / scale)
        total, least, slack = f"{cone}.zero", [bound], [target.known, bound]
        for other, weight in sparse(fact["others"]).items():
            term, factor, member = self._terms[other], numeral(weight / scale), f"{self._price(other)}.1"
            if target.is_prevision and not term.is_prevision:
                member = f"(Proof.almost_nonnegative coherent {member})"
            total = f"({cone}.add {factor} (by grind) {member} {total})"
            least.append(f"{factor} * {term.value}")
            slack.append(f"{factor} * {term.known}")
        for bet, stake in sparse(fact["stakes"]).items():
            factor = numeral(stake / scale)
            total = f"({cone}.add {factor} (by grind) (Proof.almost_assessed coherent {bet} {COMPUTED}) {total})"
            slack.append(f"{factor} * Proof.payoffAt {self._assessments} {bet} ω")
        return (
            f"have := Proof.priced {cone} {price} ({' + '.join(least)}) {total} fun x => by\n"
            f"    have slack : ∀ ω : Fin {self._size}, (0 : Rat) ≤ {' - '.join(slack)} := by decide +kernel\n"
            "    have slack := Proof.ofRat_nonneg (K := K) (slack (outcome x))\n"
            "    unfolded slack\n"
            "    grind only"
        )


def _spelled(operator: str, operands: list[str]) -> str:
    if operator not in _SPELLINGS:
        raise NotExported(f"'{operator}' is not defined for laws in Lean")
    return built(_SPELLINGS[operator].format(*operands)).text

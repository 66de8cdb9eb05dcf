"""The proof of a claim about every model, written for a person."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from fractions import Fraction
from itertools import chain, islice
from typing import TYPE_CHECKING

from exact.core.certificates import Json
from exact.core.parameters.expressions import Workspace
from exact.numbers.algebraic import from_flint, sum_text
from exact.numbers.rationals import text
from exact.theorems.always.cells import OutcomeCell
from exact.theorems.always.laws import Law, spelled_with
from exact.theorems.always.linear import LinearClaim
from exact.theorems.always.linear_cases import CONSTANT, failures
from exact.theorems.always.naming import text_of, verbatim
from exact.theorems.always.partial import Fact
from exact.theorems.always.trees import Contradiction, Incoherence, SettledCase, Split, Stake, Sum, Tree, used_facts
from exact.theorems.always.unknowns import EXTREMES, NATURAL, REGULAR, SIGNS

if TYPE_CHECKING:
    from flint import fmpq_mpoly

MAX_LINES = 400
MAX_CELLS = 16

_WHY_A_BET = {
    "desirable": "desirable",
    "weakly_desirable": "weakly desirable",
    "almost_desirable": "assumed acceptable",
}


def linear_proof(claim: LinearClaim, proof: Json) -> Iterator[str]:
    names = [term.text for term in claim.unknowns]
    signs = [SIGNS[term.word] for term in claim.unknowns]

    def inequality(form: dict[int, Fraction], relation: str) -> str:
        terms = [(factor, names[place]) for place, factor in form.items() if place != CONSTANT]
        return f"{sum_text(sorted(terms, key=lambda term: term[0] < 0))} {relation} {text(-form.get(CONSTANT, 0))}"

    cases = failures(claim.statement.term, claim.places, Workspace([], []))
    yield f"The claim can fail in {len(cases)} way{'s' if len(cases) != 1 else ''}, and coherence rules out each."
    for case, refutation in zip(cases, proof["cases"]):
        yield "Suppose that these hold. With the weights shown, they and the facts below add up to a contradiction."
        for place, weight in refutation["weights"].items():
            rational_form, strict = case[int(place)]
            yield f"  {inequality(rational_form, '>' if strict else '>=')}   (weight {weight})"  # type: ignore[arg-type]
        for fact in refutation["facts"]:
            form = {int(i): -Fraction(weight) * signs[int(i)] for i, weight in fact["others"].items()}
            if (own := fact["term"]) is not None:
                form[own] = form.get(own, 0) + Fraction(fact["scale"]) * signs[own]
            stakes = f" and {len(fact['stakes'])} of the assessments" if fact["stakes"] else ""
            form[CONSTANT] = -Fraction(fact["bound"])
            yield f"  {inequality(form, '>=')}   (by coherence{stakes}, since the gambles compare so)"


def _indented(lines: Iterator[str]) -> Iterator[str]:
    return (f"  {line}" for line in lines)


def _enclosed(words: str) -> str:
    """As a factor."""
    depth, is_atom = 0, not words.startswith("-")
    for character in words:
        if character in "([{":
            depth += 1
        elif character in ")]}":
            depth -= 1
        is_atom &= depth > 0 or character != " "
    return words if is_atom else f"({words})"


def _zeros(tree: Tree) -> set[Fact]:
    """The two sides of each equation that it uses."""
    used = used_facts(tree)
    return {fact for fact in used if not fact.strict and fact.opposite() in used}


class Wording:
    """The parts of a proof of a law, in the user's names."""

    def __init__(self, law: Law) -> None:
        self.law = law

    def _monomials(self, polynomial: fmpq_mpoly) -> list[tuple[Fraction, str]]:
        names = [str(self.law.names.get(name)) for name in self.law.ring.names()]
        return [
            (from_flint(c), "*".join(f"{name}^{n}" if n > 1 else name for name, n in zip(names, powers) if n))
            for powers, c in polynomial.terms()
        ]

    def polynomial(self, polynomial: fmpq_mpoly) -> str:
        return sum_text(sorted(self._monomials(polynomial), key=lambda term: term[0] < 0))

    def relation(self, polynomial: fmpq_mpoly, sign: str) -> str:
        """With the positive terms on one side and the negative ones on the other, and no bare number first."""
        terms = self._monomials(polynomial)
        left, right = ([(side * c, name) for c, name in terms if side * c > 0] for side in (1, -1))
        if not any(name for _, name in left):
            left, right, sign = right, left, sign.replace(">", "<")
        if len(left) == 1 and not any(name for _, name in right):
            left, right = [(Fraction(1), left[0][1])], [(c / left[0][0], name) for c, name in right]
        return f"{sum_text(left)} {sign} {sum_text(right)}"

    def fact(self, fact: Fact) -> str:
        return self.relation(fact.polynomial, ">" if fact.strict else ">=")

    def facts(self, facts: Sequence[Fact]) -> list[str]:
        """Two opposite ones are an equation."""
        kept = [fact for fact in dict.fromkeys(facts) if fact.strict or fact.strengthened() not in facts]
        paired = [fact for fact in kept if not fact.strict and fact.opposite() in kept]
        first = [fact for fact in paired if kept.index(fact) < kept.index(fact.opposite())]
        return [
            self.relation(x.polynomial, "=") if x in first else self.fact(x)
            for x in kept
            if x in first or x not in paired
        ]

    def products(self, products: Sum, zeros: Container[Fact] = ()) -> str:
        """Without those that have a factor among the ``zeros``."""
        terms = []
        for weight, facts, roots in (each for each in products if not any(fact in zeros for fact in each.facts)):
            factors = [_enclosed(self.polynomial(fact.polynomial)) for fact in facts]
            terms.append((weight, "*".join(factors + [f"{_enclosed(self.polynomial(root))}^2" for root in roots])))
        if (
            len(products) == 1
            and terms
            and products[0].weight == 1
            and len(products[0].facts) == 1
            and not products[0].roots
        ):
            return self.polynomial(products[0].facts[0].polynomial)
        return sum_text(terms)

    def _staked(self, stake: Stake, *, is_bet: bool) -> str:
        law = self.law
        gamble = spelled_with(law.centred(stake.term), law.names)
        if is_bet and (word := law.terms[stake.term].word) in EXTREMES:
            own = spelled_with(law.terms[stake.term].gamble, law.names)
            gamble = f"max({own if word == 'supremum' else f'-{_enclosed(own)}'}, 0)"
        return (
            gamble
            if stake.polynomial.is_one()
            else f"{_enclosed(self.polynomial(stake.polynomial))} * {_enclosed(gamble)}"
        )

    def _why_a_bet(self, stake: Stake) -> str:
        word, name = self.law.terms[stake.term].word, self.law.names[f"t{stake.term}"]
        if word in EXTREMES:
            return "desirable, since it may gain and cannot lose"
        if word in _WHY_A_BET:
            return _WHY_A_BET[word]
        return f"{'fair' if stake.products is None else 'acceptable'} at the price {name}"

    def _own_facts(self, cell: OutcomeCell) -> list[Fact]:
        """Those that are about the arbitrary gambles."""
        return [
            fact
            for fact in cell.facts
            if any(power > 0 for power in fact.polynomial.degrees()[len(self.law.numbers) :])
        ]

    def _place(self, cells: Sequence[OutcomeCell], *, with_numbers: bool) -> str:
        """Cells that have the same facts, in any classes of outcomes."""
        law, members = self.law, {x for cell in cells for x in self.law.classes[cell.outcomes].outcomes}
        parts = self.facts(cells[0].facts if with_numbers else self._own_facts(cells[0]))
        if len(members) < len(law.space):
            event = law.space.gamble([int(outcome in members) for outcome in range(len(law.space))]).as_event()
            parts.insert(0, text_of(law.naming.term(event) or verbatim(str(event))))
        return f"where {', '.join(parts)}" if parts else "everywhere"

    def _slacks(self, leaf: Incoherence) -> Iterator[str]:
        zeros, alike = _zeros(leaf), defaultdict[tuple[str, tuple[Fact, ...]], list[OutcomeCell]](list)
        for cell, (margin, rest) in leaf.slacks.items():
            is_positive = any(all(fact.strict for fact in each.facts) and not each.roots for each in margin)
            remark = ", which is positive" if is_positive else ""
            alike[self.products(margin + rest, zeros) + remark, cell.facts].append(cell)
        with_numbers = len({cell.facts for cell in leaf.slacks}) > len({tuple(self._own_facts(x)) for x in leaf.slacks})
        for (slack, _), cells in islice(alike.items(), MAX_CELLS):
            yield f"{self._place(cells, with_numbers=with_numbers)}: {slack}"
        if len(alike) > MAX_CELLS:
            yield f"and likewise on {len(alike) - MAX_CELLS:,} more cells"
        if any(len(self._own_facts(cell)) == len(cell.facts) for cell in leaf.empty):
            yield "The inequalities so far leave no other outcomes."

    def _conclusion(self, leaf: Incoherence) -> str:
        if leaf.target is None or leaf.target.polynomial.is_zero():
            return "That is a loss from acceptable bets, which coherence forbids."
        word, name = self.law.terms[leaf.target.term].word, self.law.names[f"t{leaf.target.term}"]
        if word in NATURAL | REGULAR:
            is_positive = leaf.target.polynomial.is_constant() and leaf.target.polynomial.leading_coefficient() > 0
            return f"So the model has a better price than {name}{'' if is_positive else ' or a loss'}, which is absurd."
        if word in EXTREMES:
            return f"So the gamble stays away from {name}, which is absurd."
        return f"So {name} is true after all, or the bets incur a loss."

    def incoherence(self, leaf: Incoherence) -> Iterator[str]:
        bets = [bet for bet in leaf.bets if not bet.polynomial.is_zero()]
        if bets:
            yield "Take the sum S of these bets:"
            yield from (f"  {self._staked(bet, is_bet=True)}   ({self._why_a_bet(bet)})" for bet in bets)
        target = self._staked(leaf.target, is_bet=False) if leaf.target and leaf.target.polynomial else ""
        difference = target or "0"
        if bets:
            difference = f"{target} - S" if target else "-S"
        yield f"Then {difference} is:"
        yield from _indented(self._slacks(leaf))
        yield self._conclusion(leaf)

    def refutation(self, tree: Tree) -> Iterator[str]:
        """Why a case is impossible."""
        while isinstance(tree, Split) and tree.is_lemma:
            assert isinstance(tree.question, Fact)
            yield from self._lemma(tree.question, tree.no)
            tree = tree.yes
        if isinstance(tree, Contradiction):
            yield f"Now {self.products(tree.products, _zeros(tree))} is positive by the above, yet it works out to 0."
        elif isinstance(tree, Incoherence):
            yield from self.incoherence(tree)
        elif isinstance(tree, Split):
            assert isinstance(tree.question, Fact)
            for fact, part in ((tree.question, tree.yes), (tree.question.negated(), tree.no)):
                yield f"If {self.fact(fact)}:"
                yield from _indented(self.refutation(part))

    def _lemma(self, fact: Fact, tree: Tree) -> Iterator[str]:
        stakes = [*tree.bets, *filter(None, [tree.target])] if isinstance(tree, Incoherence) else []
        is_alone = len({stake.term for stake in stakes if not stake.polynomial.is_zero()}) == 1
        if is_alone and used_facts(tree) == {fact.negated()} and sum(max(x, 0) for x in fact.polynomial.degrees()) == 1:
            yield f"{self.fact(fact)}, since a prevision lies between the bounds of its gamble."
            return
        yield f"{self.fact(fact)}. For suppose not."
        yield from _indented(self.refutation(tree))


def _failures(tree: Tree, path: tuple[Fact | tuple[int, bool], ...] = ()) -> Iterator[tuple[Sequence[object], Tree]]:
    """The cases in which the claim would be false, each with its refutation."""
    if isinstance(tree, Split) and tree.is_of_claim:
        if isinstance(asked := tree.question, Fact):
            yield from chain(_failures(tree.yes, (*path, asked)), _failures(tree.no, (*path, asked.negated())))
        else:
            yield from chain(_failures(tree.yes, (*path, (asked, True))), _failures(tree.no, (*path, (asked, False))))
    elif not isinstance(tree, SettledCase):
        yield path, tree


def law_proof(law: Law, trees: Sequence[Tree]) -> str:
    wording = Wording(law)
    cases = [case for tree in trees for case in _failures(tree)]

    def lines() -> Iterator[str]:
        if len(cases) != 1:
            yield (
                f"The claim can fail in {len(cases)} ways, and each is impossible."
                if cases
                else "It is true as it stands."
            )
        for path, tree in cases:
            truths = [each for each in path if isinstance(each, tuple)]
            said = [f"{'' if truth else 'not '}{law.names[f't{place}']}" for place, truth in truths]
            needed = used_facts(tree)
            said += wording.facts([each for each in path if isinstance(each, Fact) and each in needed])
            yield f"Suppose, against the claim, that {', and '.join(said)}." if said else "In any case:"
            yield from _indented(wording.refutation(tree))

    shown = list(islice(lines(), MAX_LINES + 1))
    if len(shown) > MAX_LINES:
        shown[-1] = "The rest is in the certificate."
    return "\n".join(shown)

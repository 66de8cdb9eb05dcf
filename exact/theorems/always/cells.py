"""The cells on which the gambles of some terms are polynomials in the arbitrary gambles and the numbers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from exact.core.terms import Apply, Sort, Term, number
from exact.errors import LimitError
from exact.numbers.algebraic import from_flint
from exact.numbers.rational_functions import RationalFunction
from exact.solver.positivity import Condition, refutation
from exact.theorems.always.laws import Law
from exact.theorems.always.partial import Case, Fact, PendingSplit, Quotient
from exact.theorems.always.products import spend
from exact.theorems.always.trees import Sum, WeightedProduct
from exact.theorems.always.unknowns import EXTREMES, SIGNS

if TYPE_CHECKING:
    from flint import fmpq_mpoly

MAX_CELLS = 2048


@dataclass(eq=False)
class OutcomeCell:
    """The points of one class of outcomes at which some facts hold.

    A ``bound`` is what an infimum or a supremum says there, or None if it says nothing.
    """

    outcomes: int
    facts: tuple[Fact, ...]
    gambles: dict[int, fmpq_mpoly] = field(default_factory=dict)  # of each term, as a target
    gains: dict[int, fmpq_mpoly] = field(default_factory=dict)  # the part beyond 0 of a gamble with an extreme
    inside: frozenset[int] = frozenset()  # the terms whose condition holds
    bounds: tuple[Fact | None, ...] = ()


class CellSplit(NamedTuple):
    fact: Fact
    halves: tuple[CellTree, CellTree]


CellTree: TypeAlias = OutcomeCell | CellSplit


def contradiction(facts: Sequence[Fact], *, extra_degree: int = 0, squares: bool = False) -> Sum | None:
    """Products of the facts that show them to have no solution, if such are found."""
    spend((30_000 if squares else 300) + 50 * sum(len(fact.polynomial) for fact in facts))
    conditions = [Condition(RationalFunction(fact.polynomial), fact.strict) for fact in facts]
    if (found := refutation(conditions, extra_degree=extra_degree, squares=squares)) is None:
        return None
    roots = [() if term.root is None else (term.root.top,) for term in found]
    return [
        WeightedProduct(x.weight, tuple(facts[place] for place in x.factors), root) for x, root in zip(found, roots)
    ]


class Cells:
    """The cells of some terms of a law: a tree for each class of outcomes."""

    def __init__(self, law: Law, terms: Sequence[int]) -> None:
        self.law, self.terms = law, terms
        self.extremes = [place for place in terms if law.terms[place].word in EXTREMES]
        self._has_gains = any(law.terms[place].word in ("desirable", "weakly_desirable") for place in terms)
        self.cells: list[OutcomeCell] = []
        self.never: dict[OutcomeCell, Sum] = {}  # those that are empty whatever the numbers are
        self._empty: dict[tuple[Fact, ...], Sum | None] = {}
        self.trees = [self._tree(place, Case(law.ring)) for place in range(len(law.classes))]

    def _tree(self, outcomes: int, case: Case) -> CellTree:
        if len(self.cells) + len(self.never) > MAX_CELLS:
            raise LimitError(f"the gambles may split the outcomes into at most {MAX_CELLS:,} cells")
        cell = OutcomeCell(outcomes, case.facts)
        is_curved = any(fact.degree > 1 for fact in case.facts)
        if (len(case.facts) > 1 or is_curved) and (proof := self._contradiction(case.facts, squares=is_curved)):
            self.never[cell] = proof
            return cell
        if (fact := self._fill(cell, case)) is None:
            self.cells.append(cell)
            return cell
        return CellSplit(fact, (self._tree(outcomes, case + fact), self._tree(outcomes, case + fact.negated())))

    def _fill(self, cell: OutcomeCell, case: Case) -> Fact | None:
        """Work out the gambles on the cell, or else give a fact on which they depend."""
        law, known = self.law, self.law.classes[cell.outcomes].values
        conditions: dict[int, fmpq_mpoly] = {}
        spend(200 * len(self.terms))
        for place in self.terms:
            term = law.terms[place]
            wanted: list[tuple[dict[int, fmpq_mpoly], Term]] = [(cell.gambles, law.centred(place))]
            if term.given is not None:
                wanted.append((conditions, term.given))
            if term.word in EXTREMES and self._has_gains:
                turned = Apply("*", [term.gamble, number(-SIGNS[term.word])], Sort.GAMBLE)
                wanted.append((cell.gains, Apply("max", [turned, number(0)], Sort.GAMBLE)))
            for found, formula in wanted:
                if isinstance(value := law.value(formula, case, known), PendingSplit):
                    assert isinstance(value.question, Fact)
                    return value.question
                assert isinstance(value, Quotient)
                found[place] = value.top
        cell.inside = frozenset(x for x in self.terms if x not in conditions or not conditions[x].is_zero())
        bounds = (cell.gambles[place] for place in self.extremes)
        cell.bounds = tuple(None if each.is_constant() else Fact(str(each), False, each) for each in bounds)
        return None

    def _contradiction(self, facts: tuple[Fact, ...], *, squares: bool = False) -> Sum | None:
        if facts not in self._empty:
            whole = {Fact.of(fact.polynomial, fact.strict): fact for fact in facts}
            found = contradiction(list(whole), squares=squares)
            self._empty[facts] = found and [_rescaled(product, whole) for product in found]
        return self._empty[facts]

    def empty(self, numbers: Sequence[Fact]) -> dict[OutcomeCell, Sum]:
        """The cells that the linear ones among some facts on the numbers leave no point in, each with the proof."""
        found, linear = dict(self.never), tuple(fact for fact in numbers if fact.degree == 1)
        for cell in self.cells:
            own = (*cell.facts, *filter(None, cell.bounds))
            depends_on_numbers = any(self.law.holds_numbers(fact.polynomial) for fact in own)
            if depends_on_numbers and (proof := self._contradiction((*linear, *own))):
                found[cell] = proof
        return found


def _rescaled(product: WeightedProduct, originals: dict[Fact, Fact]) -> WeightedProduct:
    """The same product in terms of the facts of which its own are multiples."""
    weight: Fraction = product.weight
    for fact in product.facts:
        weight *= from_flint(fact.polynomial.leading_coefficient() / originals[fact].polynomial.leading_coefficient())
    return WeightedProduct(weight, tuple(originals[fact] for fact in product.facts), product.roots)

"""The search for a proof of a law.

The claim is split into cases until each makes it true or false. A case in which it is false must be ruled out, by a
combination of bets. With more effort the stakes have a higher degree, simple bounds on the previsions are proved first
so that they can be factors, and a case is split further by whether a number is 0.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import combinations, starmap
from typing import TYPE_CHECKING, TypeAlias

from exact.core.terms import Term
from exact.errors import LimitError
from exact.limits import Budget, OutOfBudget
from exact.theorems.always.cells import Cells, contradiction
from exact.theorems.always.combinations import Combinations, CombinationStep
from exact.theorems.always.laws import Law
from exact.theorems.always.partial import Case, Fact, Partial, PendingSplit, ZeroDivisor, truth_of
from exact.theorems.always.products import TooMany, budget, spend
from exact.theorems.always.trees import Contradiction, SettledCase, Split, Tree, after_lemma, used_facts
from exact.theorems.always.unknowns import QUALITIES, REGULAR, SIGNS

if TYPE_CHECKING:
    from flint import fmpq, fmpq_mpoly

MAX_CASES = 10_000
MAX_DEPTH = 300
MAX_WORK = (1_000_000, 3_000_000, 6_000_000)  # of all programs for one case, at each effort
BUDGETS = (4_000_000, 5_000_000, 8_000_000)  # for all cases of one claim, at each effort
JOINT_SIZE = 5000  # up to here all steps go into one program at once
MAX_SPLITS = 4
MAX_FACTS = 12  # up to here squares are searched for

Facts: TypeAlias = tuple[Fact, ...]


class OpenCase(Exception):
    """A case was not ruled out. In it the claim is false, or it divides by a ``divisor`` that is zero."""

    def __init__(self, facts: Facts, truths: Mapping[int, bool], divisor: fmpq_mpoly | None) -> None:
        self.facts, self.truths, self.divisor = facts, truths, divisor


class LawProver:
    """Remembers the cases that it has ruled out, so that more effort goes to the others alone."""

    def __init__(self, law: Law) -> None:
        self.law, self.degree = law, 0  # the highest degree in the numbers that was tried
        self.is_cut_short = False  # whether the latest case used up the budget
        self._proofs: dict[int, Tree] = {}
        self._refutations: dict[object, Tree] = {}
        self._cells: dict[tuple[int, ...], Cells] = {}
        self._cases = 0

    def prove(self, effort: int) -> list[Tree]:
        """A proof of each claim of the law. Raises ``OpenCase``."""
        self._cases = 0
        for place, claim in enumerate(self.law.claims):
            if place not in self._proofs:
                terms = self.law.terms_in([claim, *self.law.all_assumptions, *self.law.aids])
                token = budget.set(Budget(BUDGETS[effort]))
                try:
                    self._proofs[place] = self._tree(claim, terms, effort, Case(self.law.ring), {}, 0)
                except OutOfBudget:
                    raise LimitError("the search for bets ended at its limit") from None
                finally:
                    budget.reset(token)
        return list(self._proofs.values())

    def _tree(
        self, claim: Term, terms: tuple[int, ...], effort: int, case: Case, truths: dict[int, bool], met: int
    ) -> Tree:
        """The first ``met`` assumptions are true in the case."""
        law, self._cases = self.law, self._cases + 1
        if self._cases > MAX_CASES or len(case.facts) + len(truths) > MAX_DEPTH:
            raise LimitError(f"a claim may split into at most {MAX_CASES:,} cases, of {MAX_DEPTH} conditions each")
        spend(300)
        known = {f"t{place}": int(truth) for place, truth in truths.items()}
        value: Partial = law.value(claim, case, known)
        if truth_of(value):
            return SettledCase()
        while met < len(law.all_assumptions):
            if truth_of(assumed := law.value(law.all_assumptions[met], case, known)) is False:
                return SettledCase(met)
            if isinstance(assumed, PendingSplit):
                value = assumed
                break
            met += 1
        regular = (law.value(law.symbol(place), case, known) for place in terms if law.terms[place].word in REGULAR)
        value = next((each for each in (value, *regular) if isinstance(each, PendingSplit)), value)
        if not isinstance(value, PendingSplit):
            return self._ruled_out(terms, effort, case.facts, truths, value)
        if isinstance(question := value.question, int):
            halves = [(case, truths | {question: truth}) for truth in (True, False)]
        else:
            halves = [(case + question, truths), (case + question.negated(), truths)]
        yes, no = (self._tree(claim, terms, effort, *half, met) for half in halves)
        return Split(question, yes, no, is_of_claim=True)

    def _ruled_out(
        self, terms: tuple[int, ...], effort: int, facts: Facts, truths: dict[int, bool], value: Partial
    ) -> Tree:
        if (key := (frozenset(facts := _strongest(facts)), frozenset(truths.items()))) not in self._refutations:
            if terms not in self._cells:
                self._cells[terms] = Cells(self.law, terms)
            attempt, tree = _CaseProgram(self._cells[terms], facts, truths, effort), None
            with suppress(OutOfBudget):
                tree = attempt.refutation()
            self.degree, self.is_cut_short = max(self.degree, attempt.degree), budget.get().left < 0
            if tree is None:
                raise OpenCase(facts, truths, value.divisor if isinstance(value, ZeroDivisor) else None)
            self._refutations[key] = tree
        return self._refutations[key]


def _strongest(facts: Sequence[Fact]) -> Facts:
    return tuple(fact for fact in dict.fromkeys(facts) if fact.strict or fact.strengthened() not in facts)


def _likely_facts(search: Combinations) -> Iterator[tuple[Fact, list[int]]]:
    """Bounds on each prevision, and equations between two whose gambles differ by scale and shift. With their terms."""
    law = search.law
    own = {k: SIGNS[law.terms[k].word] * law.variable(k) for k in search.terms if law.terms[k].word in SIGNS}
    tables = {k: {cell: cell.gambles[k] + own[k] for cell in search.cells if k in cell.inside} for k in own}
    for place, value in own.items():
        bounds = [value, -value]
        if tables[place] and all(payoff.is_constant() for payoff in tables[place].values()):
            numbers = [payoff.leading_coefficient() for payoff in tables[place].values()]
            bounds = [value - min(numbers), max(numbers) - value]
        yield from ((Fact.of(bound), [place]) for bound in bounds)
    for aid in law.terms_in(law.aids):
        yield from ((Fact.of(-own[aid] + sign * own[k]), [k]) for k in own if k != aid for sign in (1, -1))
    for first, second in combinations(own, 2):
        if tables[first] and tables[first].keys() == tables[second].keys():
            pairs = [(payoff, tables[second][cell]) for cell, payoff in tables[first].items()]
            if (scale := _scale(pairs)) is not None:
                gap = own[second] - pairs[0][1] - scale * (own[first] - pairs[0][0])
                yield from ((Fact.of(each), [first, second]) for each in (gap, -gap))


def _scale(pairs: Sequence[tuple[fmpq_mpoly, fmpq_mpoly]]) -> fmpq | None:
    """The positive factor by which the second of each pair is the first times it plus one constant, if there is one."""
    start, end = pairs[0]
    rises = [(x - start, y - end) for x, y in pairs if x != start] or [(start, end)]
    if not rises[0][0] or (scale := rises[0][1].leading_coefficient() / rises[0][0].leading_coefficient()) <= 0:
        return None
    shift = end - scale * start
    return scale if shift.is_constant() and all(y == scale * x + shift for x, y in pairs) else None


class _CaseProgram:
    """To rule out one case, with stakes whose degree is at most ``effort`` above the least."""

    def __init__(self, cells: Cells, facts: Facts, truths: Mapping[int, bool], effort: int) -> None:
        self.law, self.cells, self.facts, self.truths, self.effort = cells.law, cells, facts, truths, effort
        self.degree, self.work = 0, 0

    def refutation(self) -> Tree | None:
        if len(self.facts) > MAX_FACTS and (products := contradiction([x for x in self.facts if x.degree == 1])):
            return Contradiction(products)
        plain = Combinations(self.cells, self.facts, self.truths)
        if (tree := self._by_steps(plain, 0)) or not self.effort:
            return tree
        lemmas = dict(self._lemmas(plain))
        tree = self._by_cases(_strongest([*self.facts, *lemmas]), MAX_SPLITS)
        for fact, proof in reversed(lemmas.items()) if tree else ():
            tree = after_lemma(fact, proof, tree or proof)
        return tree

    def _lemmas(self, plain: Combinations) -> Iterator[tuple[Fact, Tree]]:
        """The likely facts that can be proved at once and are not obvious already, each with its proof."""
        linear = [fact for fact in self.facts if fact.degree == 1]
        for fact, targets in _likely_facts(plain):
            if fact in self.facts or fact.strengthened() in self.facts:
                continue
            search = Combinations(self.cells, [*linear, fact.negated()], self.truths)
            with suppress(TooMany, OverflowError):
                tree = search.refutation(search.steps(targets), search.least_degree)
                self.work += search.work
                if tree and (len(fact.polynomial) == 1 or not isinstance(tree, Contradiction)):
                    yield fact, tree

    def _targets(self, search: Combinations) -> list[int]:
        """The terms that the case may need to be low as a lower prevision, or high as an upper one."""
        law, keys = self.law, {fact.key for fact in search.facts}
        inner = set(law.terms_in([part for place in search.terms for part in law.terms[place].formulas]))
        unsigned = [k for k in search.numbers.variables if str(law.ring.gen(k)) not in keys]

        def is_wanted(place: int) -> bool:
            sign, name = SIGNS[law.terms[place].word], f"t{place}"
            slopes = (sign * fact.polynomial.derivative(name) for fact in self.facts)
            return any(c < 0 or any(powers[k] for k in unsigned) for slope in slopes for powers, c in slope.terms())

        return [k for k in search.terms if law.terms[k].word in QUALITIES or k in inner or is_wanted(k)]

    def _by_steps(self, search: Combinations, extra: int) -> Tree | None:
        """All steps at once if they are few. Otherwise none, each alone, and then the widest of each target."""
        steps, degree = search.steps(self._targets(search)), search.least_degree + extra
        with suppress(TooMany, OverflowError):
            groups: list[Sequence[CombinationStep]] = [steps]
            if search.size(steps, degree) > JOINT_SIZE:
                widest = {step.target: step for step in reversed(steps) if step.target is not None}
                groups = [[], *([step] for step in steps), *([list(widest.values())] if len(widest) > 1 else [])]
            for group in groups:
                if self.work > MAX_WORK[self.effort]:
                    break
                before, tree = search.work, search.refutation(group, degree)
                self.work, self.degree = self.work + search.work - before, max(self.degree, degree)
                if tree:
                    return tree
        return None

    def _by_degrees(self, facts: Facts) -> Tree | None:
        search = Combinations(self.cells, facts, self.truths)
        attempts = [(search, extra) for extra in range(self.effort + 1)]
        if (needed := max((fact.degree for fact in facts), default=0) - search.least_degree) > 1:
            attempts.insert(2, (Combinations(self.cells, facts, self.truths, is_narrow=True), needed))
        return next(filter(None, starmap(self._by_steps, attempts)), None)

    def _by_cases(self, facts: Facts, splits: int) -> Tree | None:
        if tree := self._by_degrees(facts):
            return tree
        if self.effort > 1 and len(facts) <= MAX_FACTS and (products := contradiction(facts, squares=True)):
            return Contradiction(products)
        question = self._question(facts) if splits and self.work <= MAX_WORK[self.effort] else None
        if question is None or not (yes := self._by_cases(_strongest([*facts, question]), splits - 1)):
            return None
        no = self._by_cases(_strongest([*facts, question.negated()]), splits - 1)
        return no and Split(question, yes, no)

    def _question(self, facts: Facts) -> Fact | None:
        """A weak inequality that would help if it were strict, or else the sign of a number that is multiplied."""
        weak = [fact for fact in facts if not fact.strict and fact.degree == 1 and fact.opposite() not in facts]
        if weak and (tree := self._by_degrees(tuple(x.strengthened() if x in weak else x for x in facts))):
            used = used_facts(tree)
            helpful = [fact.strengthened() for fact in weak if fact.strengthened() in used]
            return min(helpful, key=lambda fact: len(fact.polynomial), default=None)
        if self.effort < 2:
            return None
        keys, ring = {fact.key for fact in facts}, self.law.ring
        products = (powers for fact in facts for powers in fact.polynomial.monoms() if sum(powers) > 1)
        multiplied = (k for powers in products for k, power in enumerate(powers) if power)
        return next((Fact.of(x) for x in map(ring.gen, multiplied) if keys.isdisjoint([str(x), str(-x)])), None)

"""The search for a proof: cases on signs first, and where those end on an open branch, a rule that may close it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import islice
from math import ceil
from typing import NamedTuple

from exact.core.parameters.whole import applied, related
from exact.core.terms import Binder, Symbol, Term, free_symbols, number
from exact.errors import InconsistentError, LimitError
from exact.numbers.algebraic import from_flint
from exact.numbers.rational_functions import RationalFunction
from exact.theorems.induction import guesses, rewriting, urns
from exact.theorems.induction.emptiness import DerivedFact, EmptinessSearch
from exact.theorems.induction.goals import Goal, Proof, ProofRule, SignTree
from exact.theorems.induction.knowledge import KnownSigns, SignNeeded
from exact.theorems.induction.rewriting import Rewriting
from exact.theorems.induction.samples import Samples
from exact.theorems.induction.unknowns import Polynomial, Unknown, Unknowns, Unsupported
from exact.theorems.induction.values import BlockNeeded, Branch, OrderNeeded, SplitNeeded, Undefined, WorkLedger

MAX_CASES = 2000  # of one split
_QUICK, _THOROUGH = 12, 150  # combinations that are tried on a new branch, and on one where the goal is false
_MOST_LEMMAS = 3  # that are tried on one open branch
_MOST_SPLITS = 14  # in a row

Attempt = Callable[[], Proof | None]


class OpenBranch(Exception):
    """A branch on which the goal is false or undefined, and which is not shown to be empty."""

    def __init__(self, found: EmptinessSearch) -> None:
        self.found = found


class NestingLeft(NamedTuple):
    """How many more ``inductions`` and ``splits`` may stand inside each other.

    No induction starts in the step of one. The proof of a lemma has no lemma before its own induction.
    """

    inductions: int
    splits: int = _MOST_SPLITS
    is_step: bool = False
    is_lemma: bool = False


class InductionSearch:
    """``past_methods`` says, for a report, what was past the methods."""

    def __init__(self, ledger: WorkLedger) -> None:
        self.ledger = ledger
        self.past_methods: dict[str, None] = {}

    def prove(self, goal: Goal, room: NestingLeft) -> Proof | None:
        try:
            return self._by_signs(goal, KnownSigns(Unknowns()), 0)
        except SplitNeeded as need:
            return self._split(goal, room, need.name, need.start, need.period)
        except OrderNeeded as need:
            return self._compare(goal, room, need.first, need.second)
        except BlockNeeded as need:
            term = need.term
            found = self._rewriting(goal, room, lambda: rewriting.BlockRewriting(goal, term, self.ledger).rewritings())
            return found or self._each_value(goal, room)
        except (Unsupported, LimitError, InconsistentError) as error:
            if found := self._without_sum(goal, room):
                return found
            self.past_methods[str(error)] = None
            return self._each_value(goal, room)
        except OpenBranch as branch:
            attempts = self._attempts(goal, room, branch.found)
        return next(filter(None, (attempt() for attempt in attempts)), None)

    def _by_signs(self, goal: Goal, known: KnownSigns, noted: int) -> SignTree:
        """The first ``noted`` products are named further up."""
        needed, is_true = None, False
        try:
            is_true = Branch(goal.whole, known, self.ledger).truth(goal.statement, {})
        except SignNeeded as need:
            needed = need.polynomial
        except Undefined:
            pass
        node = SignTree(known.unknowns, list(known.noted.values())[noted:])
        if needed is not None:
            cases = [self._case(goal, known.case(needed, is_nonnegative=side)) for side in (True, False)]
            return replace(node, polynomial=needed, cases=cases)
        if is_true:
            return node
        found = EmptinessSearch(known, self.ledger)
        if contradiction := found.by_elimination(_THOROUGH) or found.by_products():
            return replace(node, contradiction=contradiction)
        raise OpenBranch(found)

    def _case(self, goal: Goal, known: KnownSigns) -> SignTree:
        if contradiction := EmptinessSearch(known, self.ledger).by_elimination(_QUICK):
            return SignTree(known.unknowns, contradiction=contradiction)
        return self._by_signs(goal, known, len(known.noted))

    # The rules

    def _rule(self, arguments: dict[str, object], cases: Sequence[Attempt]) -> ProofRule | None:
        """The last case is the hardest, so it is tried first."""
        proofs = []
        for case in reversed(cases):
            if (proof := case()) is None:
                return None
            proofs.append(proof)
        return ProofRule(next(iter(arguments)), arguments, proofs[::-1])

    def _at(self, goal: Goal, room: NestingLeft, name: Symbol, value: Term) -> Attempt:
        return lambda: self.prove(goal.at(name, value), room)

    def _split(self, goal: Goal, room: NestingLeft, name: Symbol, start: int, period: int = 1) -> ProofRule | None:
        if not room.splits or start + period > MAX_CASES:
            return None
        at = partial(self._at, goal, room._replace(splits=room.splits - 1), name)
        later = (applied("+", start + r, applied("*", period, name)) for r in range(period))
        arguments = {"split": name, "start": start, "period": period}
        return self._rule(arguments, [*map(at, map(number, range(start))), *map(at, later)])

    def _compare(self, goal: Goal, room: NestingLeft, first: Symbol, second: Symbol) -> ProofRule | None:
        if not room.splits:
            return None
        at = partial(self._at, goal, room._replace(splits=room.splits - 1))
        cases = [at(first, applied("+", first, second)), at(second, applied("+", second, first, 1))]
        return self._rule({"compare": [first, second]}, cases)

    def _induction(self, goal: Goal, room: NestingLeft, name: Symbol) -> ProofRule | None:
        inner = NestingLeft(room.inductions - 1, room.splits)
        step = goal.at(name, applied("+", name, 1)).assuming(goal.statement)
        cases: list[Attempt] = [
            self._at(goal, inner, name, number(0)),
            partial(self.prove, step, inner._replace(is_step=True)),
        ]
        return self._rule({"induction": name}, cases)

    def _lemma(self, goal: Goal, room: NestingLeft, lemma: Term) -> ProofRule | None:
        """The lemma has its own induction. What follows it has one fewer, so that lemmas come to an end."""
        rest = partial(self.prove, goal.assuming(lemma), room._replace(inductions=room.inductions - 1))
        own = partial(self.prove, goal.showing(lemma), NestingLeft(room.inductions, is_lemma=True))
        found = self._rule({"lemma": lemma}, [rest, own])
        return found and replace(found, cases=found.cases[::-1])

    def _bounded(self, goal: Goal, room: NestingLeft, find: Callable[[], urns.Bound]) -> ProofRule | None:
        try:
            bound = find()
        except SplitNeeded as need:
            return self._split(goal, room, need.name, need.start, need.period)
        except OrderNeeded as need:
            return self._compare(goal, room, need.first, need.second)
        except (Unsupported, LimitError) as error:
            self.past_methods[str(error)] = None
            return None
        return self._rule(bound.arguments, [partial(self.prove, bound.goal, room)])

    def _rewriting(
        self, goal: Goal, room: NestingLeft, find: Callable[[], Iterable[Rewriting | None]]
    ) -> ProofRule | None:
        try:
            for each in filter(None, find()):
                if each.left.claim == goal.claim:  # the term is in the scope, which no rule changes
                    break
                own = partial(self.prove, each.justifies, NestingLeft(room.inductions))
                if found := self._rule(each.arguments, [partial(self.prove, each.left, room), own]):
                    return replace(found, cases=found.cases[::-1])
        except SplitNeeded as need:
            return self._split(goal, room, need.name, need.start, need.period)
        except (Unsupported, LimitError) as error:
            self.past_methods[str(error)] = None
        return None

    def _without_sum(self, goal: Goal, room: NestingLeft) -> ProofRule | None:
        """A closed form is put for the first sum that seems to have one."""
        found = (rewriting.of_sum(goal, term, self.ledger) for term in rewriting.sums_in(goal))
        return self._rewriting(goal, room, lambda: islice(filter(None, found), 1))

    def _each_value(self, goal: Goal, room: NestingLeft) -> ProofRule | None:
        """If the scope ends, each value in it may be tried."""
        for name in self._whole_in(goal, goal.scope):
            if end := Samples(goal, self.ledger).end_of(name, MAX_CASES):
                return self._split(goal, room, name, end)
        return None

    # Which rule to try

    def _attempts(self, goal: Goal, room: NestingLeft, found: EmptinessSearch) -> Iterator[Attempt]:
        unknowns = found.unknowns
        special = [unknown for unknown in unknowns.within(*found.given_polynomials) if not unknown.is_parameter]
        if (pair := _tied_pair(goal, self.ledger)) and free_symbols(goal.claim).issuperset(pair):
            yield partial(self._compare, goal, room, *pair)
            return
        if special and (later := _later_start(found)):
            yield partial(self._split, goal, room, *later)
        split = _polynomial_split(found)
        for unknown in (unknown for unknown in special if unknown.kind == "ask"):
            rules = urns.untried(goal, found, unknown)
            if len(rules) == 2 or (rules and not split):
                yield partial(self._bounded, goal, room, partial(urns.bound, rules[0], goal, found, unknown))
                yield partial(self._each_value, goal, room)
                return
        growing = [unknown for unknown in special if unknown.kind != "ask"]
        if any(unknown.kind == "recursion" for unknown in growing) and not room.is_step:
            yield partial(self._without_sum, goal, room)
        if growing and room.inductions:
            yield from self._inductions(goal, room, found, growing)
        if split := split or _linear_split(found):
            name, other = split
            yield (
                partial(self._compare, goal, room, name, other)
                if isinstance(other, Symbol)
                else partial(self._split, goal, room, name, other)
            )
        yield partial(self._each_value, goal, room)

    def _inductions(
        self, goal: Goal, room: NestingLeft, found: EmptinessSearch, growing: list[Unknown]
    ) -> Iterator[Attempt]:
        names = self._whole_in(goal, applied("+", *(unknown.term for unknown in growing)))
        if not room.is_step and not goal.assumed:
            yield from (partial(self._induction, goal, room, name) for name in names)
        surviving = (unknown for fact in _candidates(found)[:1] for unknown in found.unknowns.within(fact.polynomial))
        for unknown in surviving if room.is_step else growing:
            is_new = isinstance(unknown.term, Binder) and not guesses.is_treated(goal, found, "closed", unknown)
            if is_new and not room.is_lemma and (lemma := guesses.closed_form(unknown.term)) is not None:
                yield partial(self._lemma, goal.treating("closed", unknown.term), room, lemma)
                return
        samples, tried, later = Samples(goal, self.ledger), 0, None
        for fact in _candidates(found):
            lemma = related(">=" if fact.strict else ">", found.unknowns.term(-fact.polynomial), 0)
            if (start := samples.holds_from(lemma)) is None:
                continue
            if (
                start[1] == 0
                and not room.is_lemma
                and (goal.assumed or len(found.given) > 1 or fact not in found.facts)
            ):
                yield partial(self._lemma, goal, room, lemma)
                tried += 1
            later = later or (start if start[1] else None)
            if tried == _MOST_LEMMAS:
                break
        if later:
            yield partial(self._split, goal, room, *later)
        elif not room.is_step and not room.is_lemma:
            lemmas = (lemma for lemma in guesses.stronger(found, growing) if samples.holds_from(lemma, at_once=True))
            yield from (partial(self._lemma, goal, room, lemma) for lemma, _ in zip(lemmas, range(_MOST_LEMMAS)))

    @staticmethod
    def _whole_in(goal: Goal, term: Term) -> list[Symbol]:
        return sorted((symbol for symbol in free_symbols(term) if symbol.name in goal.whole), key=repr)


def _tied_pair(goal: Goal, ledger: WorkLedger) -> tuple[Symbol, Symbol] | None:
    """Two whole parameters that a linear condition of the scope compares, as in ``k <= n``."""
    known = KnownSigns(Unknowns())
    try:
        Branch(goal.whole, known, ledger).truth(goal.scope, {})
    except SignNeeded as need:
        return _opposed(known.unknowns, need.polynomial) if need.polynomial.total_degree() == 1 else None
    except Undefined:
        pass
    return None


def _later_start(found: EmptinessSearch) -> tuple[Symbol, int] | None:
    """A whole parameter, and the start that a case such as ``n >= 59`` gives it. A case ``n = 0`` is set apart."""
    for equation in found.given_equations:
        if len(equation.polynomial) == 1 and [x.kind for x in found.unknowns.within(equation.polynomial)] == ["whole"]:
            return _symbol(found.unknowns, found.unknowns.places(equation.polynomial)[0]), 1
    for fact in found.facts:
        places = found.unknowns.places(polynomial := fact.polynomial)
        if len(places) == polynomial.total_degree() == 1 and found.unknowns.made[places[0]].kind == "whole":
            slope, *constant = map(from_flint, polynomial.coeffs())
            if constant and slope > 0 > constant[0]:
                return _symbol(found.unknowns, places[0]), ceil(-constant[0] / slope)
    return None


def _candidates(found: EmptinessSearch) -> list[DerivedFact]:
    """The facts whose denial may be a lemma: those with a power or a sum, the ones with the fewest first."""

    def special(fact: DerivedFact) -> list[Unknown]:
        return [unknown for unknown in found.unknowns.within(fact.polynomial) if not unknown.is_parameter]

    facts = [fact for fact in found.derived if special(fact) and all(each.kind != "ask" for each in special(fact))]
    return sorted(facts, key=lambda fact: len(special(fact)))[:12]


def _symbol(unknowns: Unknowns, place: int) -> Symbol:
    term = unknowns.made[place].term
    assert isinstance(term, Symbol)
    return term


def _whole_degrees(unknowns: Unknowns, polynomial: Polynomial) -> list[tuple[list[int], Fraction]]:
    """The terms, each with its powers of the whole parameters alone."""
    return [
        ([int(power) if each.kind == "whole" else 0 for each, power in zip(unknowns.made, powers)], from_flint(c))
        for powers, c in polynomial.terms()
    ]


def _opposed(unknowns: Unknowns, polynomial: Polynomial) -> tuple[Symbol, Symbol] | None:
    """Two whole parameters that pull the terms of the highest degree opposite ways."""
    terms = _whole_degrees(unknowns, polynomial)
    degree = max(sum(powers) for powers, _ in terms)
    rising, falling = ([powers for powers, c in terms if sum(powers) == degree and c * way > 0] for way in (1, -1))
    gaps = [[x - y for x, y in zip(up, down)] for up in rising for down in falling if up != down]
    if not gaps:
        return None
    gap = min(gaps, key=lambda gap: (sum(map(abs, gap)), gap.index(max(gap)) + gap.index(min(gap))))
    return _symbol(unknowns, gap.index(max(gap))), _symbol(unknowns, gap.index(min(gap)))


def _without_signed_factors(found: EmptinessSearch, polynomial: Polynomial) -> Polynomial:
    for factor in found.known.factored(RationalFunction(polynomial), is_split=True).above:
        if found.certain(factor):
            polynomial = polynomial // factor
    return polynomial


def _polynomial_split(found: EmptinessSearch) -> tuple[Symbol, Symbol | int] | None:
    """A parameter with a later start, or two to compare, after which the coefficients may refute a fact."""
    unknowns, polynomials = found.unknowns, []
    for fact in found.derived:
        polynomial = _without_signed_factors(found, fact.polynomial) if len(fact.polynomial) > 1 else fact.polynomial
        kinds = [unknown.kind for unknown in unknowns.within(polynomial)]
        if "whole" in kinds and set(kinds) <= {"whole", "real"}:
            polynomials.append((len(kinds), polynomial))
    ordered = [polynomial for _, polynomial in sorted(polynomials, key=lambda pair: pair[0])]
    for polynomial in filter(partial(guesses.is_mostly_negative, found), ordered):
        if len(places := unknowns.places(polynomial)) == 1:
            return _symbol(unknowns, places[0]), guesses.negative_from(polynomial, places[0], MAX_CASES)
        if pair := _opposed(unknowns, polynomial):
            return pair
        terms = _whole_degrees(unknowns, polynomial)
        rising = max((powers for powers, c in terms if c > 0), key=sum, default=[0] * len(unknowns.made))
        above = [powers for powers, c in terms if c < 0 and all(map(int.__ge__, powers, rising)) and powers != rising]
        if above:
            gap = [x - y for x, y in zip(min(above, key=sum), rising)]
            return _symbol(unknowns, gap.index(max(gap))), 1
    return None


def _linear_split(found: EmptinessSearch) -> tuple[Symbol, Symbol] | None:
    """Two parameters to compare, as in Euclid's algorithm, that a linear fact or equation ties together."""
    linear = [polynomial for polynomial in found.given_polynomials if polynomial.total_degree() == 1]
    return next(filter(None, (_opposed(found.unknowns, polynomial) for polynomial in linear)), None)

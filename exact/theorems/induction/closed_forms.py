"""A closed form for a sum, a product or a prevision that depends on a whole-number parameter."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction

from exact.core.answers import Verdict
from exact.core.parameters.formulas import Formula
from exact.core.parameters.ranges import Parameters
from exact.core.parameters.whole import related
from exact.core.terms import Apply, Binder, Symbol, Term, free_symbols, walk
from exact.errors import InputError, UndecidedError
from exact.numbers.rational_functions import ordered_at
from exact.numbers.rationals import shorten
from exact.theorems.induction.goals import Goal
from exact.theorems.induction.guesses import unfolded, worked_out
from exact.theorems.induction.knowledge import KnownSigns, SignNeeded
from exact.theorems.induction.rewriting import BlockRewriting, of_sum, sums_in
from exact.theorems.induction.samples import at_numbers
from exact.theorems.induction.unknowns import Unknowns, Unsupported
from exact.theorems.induction.values import BlockNeeded, Branch, OrderNeeded, OutOfWork, SplitNeeded, WorkLedger

_GUESS_WORK = 100_000


def _far_out(goal: Goal, point: Mapping[Symbol, Fraction], ledger: WorkLedger) -> Term:
    """The left side of the claim, in the form that it has around one point. Sums and blocks are worked out."""
    known = KnownSigns(Unknowns())
    while True:
        try:
            found = next(filter(None, (of_sum(goal, each, ledger) for each in sums_in(goal))), None)
            if found is None:
                return known.unknowns.term(Branch(goal.whole, known, ledger).value(goal.claim.parts[0], {}))
        except SignNeeded as need:
            is_nonnegative = at_numbers(ledger).value(known.unknowns.term(need.polynomial), point) >= 0
            known = known.case(need.polynomial, is_nonnegative=is_nonnegative)
            continue
        except BlockNeeded as need:
            found = next(BlockRewriting(goal, need.term, ledger).rewritings())
        if found.left.assumed or found.left.claim == goal.claim:
            raise Unsupported("no formula names the block")
        goal = found.left


def _is_arithmetic(term: Term) -> bool:
    """Whether the term is a closed form as it stands, which a guess would only spell differently."""
    parts = [node for node in walk(term) if isinstance(node, Apply | Binder)]
    return all(isinstance(node, Apply) and node.operator in ("+", "-", "*", "/", "^", "neg") for node in parts)


def _has_questions(term: Term) -> bool:
    return any(isinstance(node, Apply) and node.operator == "ask" for node in walk(term))


def _guesses(asked: Formula, parameters: Parameters | None) -> Iterator[Term]:
    plain = unfolded(asked.term)
    if not _has_questions(plain) and (found := worked_out(plain)) is not None:
        yield found
    if _is_arithmetic(plain):
        yield plain
    whole = frozenset(parameters.whole if parameters else ())
    symbols = enumerate(sorted(free_symbols(plain), key=repr))
    point = {x: Fraction(11 + 2 * place) if x.name in whole else Fraction(1, 3 + place) for place, x in symbols}
    goal = Goal(whole, related("and"), related("=", plain, 0), taken=asked.names)
    far_out = None
    with suppress(SplitNeeded, OrderNeeded, Unsupported, InputError, OutOfWork), ordered_at(None):
        found = _far_out(goal, point, WorkLedger(_GUESS_WORK))
        if not _has_questions(found):
            far_out = worked_out(found) or found
    if far_out is not None:
        yield far_out
    if not _has_questions(plain):
        yield plain


def closed_form(asked: Formula, parameters: Parameters | None) -> tuple[Formula, Verdict]:
    """A guess, and the verdict that it equals the formula all over the range."""
    tried: set[Term] = set()
    for term in _guesses(asked, parameters or asked.parameters):
        if term in tried:
            continue
        tried.add(term)
        guess = Formula(term, asked.parameters)
        verdict = (asked == guess).for_all(parameters)
        if verdict.status == "holds":
            return guess, verdict
    raise UndecidedError(f"no formula is known for {shorten(asked.text)} all over the range. Claim one, or a bound")

"""Which method takes a statement with whole-number parameters."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from operator import is_

from exact.core.answers import Evidence, Verdict
from exact.core.parameters.discrete import is_discrete
from exact.core.parameters.formulas import Statement, Symbolic
from exact.core.parameters.questions import Question
from exact.core.parameters.ranges import Parameters
from exact.core.parameters.whole import is_varying_count
from exact.core.terms import Constant, Term, fold
from exact.theorems.induction.gaps import between_whole_numbers
from exact.theorems.induction.verdicts import decided
from exact.theorems.urns import UrnExpectation

OverReals = Callable[[Statement], Verdict]

_MIXED = (
    "a model that holds a parameter is not decided together with a sum, a power, a step or a length that depends on one"
)


def _with_arguments(node: Term, parts: list[Term]) -> Term:
    """MuHy at counts that are whole by their form, or an average, as a question whose arguments a proof can change."""
    ask = node.value.ask if isinstance(node, Constant) and isinstance(node.value, Question) else None
    if isinstance(ask, UrnExpectation) and all(is_varying_count(each) or not each.names for each in ask.counts):
        return ask.on_whole_urn(*ask.counts).term
    if isinstance(ask, partial) and ask.func.__name__ in ("average", "has"):
        found: Symbolic = getattr(ask.args[0].formula, ask.func.__name__)(**ask.keywords)
        return found.term
    return node if all(map(is_, parts, node.parts)) else node.with_parts(parts)


def over_whole_numbers(
    claim: Statement, parameters: Parameters, over_reals: OverReals, *, every: bool, negated: bool
) -> Verdict:
    """``over_reals`` is the driver's verdict on a statement, over the range that this carries."""
    on_urns = Statement(fold(claim.term, _with_arguments), claim.parameters)
    has_no_relaxation = any(is_discrete(each.term) for each in (claim, *parameters.conditions))
    if on_urns.leaves and has_no_relaxation:
        return Verdict(None, Evidence(None, _MIXED, scope=str(parameters)))
    verdict = None if on_urns.leaves else decided(on_urns, parameters, every=every, negated=negated)
    if verdict is not None and (verdict.status != "undecided" or has_no_relaxation):
        return verdict
    relaxed = between_whole_numbers(
        parameters, lambda reals: over_reals(Statement(claim.term, reals)), is_claimed=every != negated
    )
    return relaxed if verdict is None or relaxed.status != "undecided" else verdict

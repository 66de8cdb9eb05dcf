"""Which method takes a statement with whole-number parameters."""

from __future__ import annotations

from collections.abc import Callable

from exact.core.answers import Evidence, Verdict
from exact.core.parameters.discrete import is_discrete
from exact.core.parameters.formulas import Statement
from exact.core.parameters.ranges import Parameters
from exact.theorems.induction.gaps import between_whole_numbers
from exact.theorems.induction.verdicts import decided

OverReals = Callable[[Statement], Verdict]

_MIXED = (
    "a model that holds a parameter is not decided together with a sum, a power, a step or a length that depends on one"
)


def over_whole_numbers(
    claim: Statement, parameters: Parameters, over_reals: OverReals, *, every: bool, negated: bool
) -> Verdict:
    """``over_reals`` is the driver's verdict on a statement, over the range that this carries."""
    has_no_relaxation = any(is_discrete(each.term) for each in (claim, *parameters.conditions))
    if claim.leaves and has_no_relaxation:
        return Verdict(None, Evidence(None, _MIXED, scope=str(parameters)))
    verdict = None if claim.leaves else decided(claim, parameters, every=every, negated=negated)
    if verdict is not None and (verdict.status != "undecided" or has_no_relaxation):
        return verdict
    relaxed = between_whole_numbers(
        parameters, lambda reals: over_reals(Statement(claim.term, reals)), is_claimed=every != negated
    )
    return relaxed if verdict is None or relaxed.status != "undecided" else verdict

"""A closed form for a sum, a product or a prevision that depends on a whole-number parameter."""

from __future__ import annotations

from functools import partial

from exact.core.answers import Verdict
from exact.core.parameters.formulas import Formula
from exact.core.parameters.ranges import Parameters
from exact.core.terms import Apply, Term, fold
from exact.errors import UndecidedError
from exact.numbers.rationals import shorten
from exact.theorems.induction.guesses import worked_out
from exact.theorems.induction.values import question_of


def _unfolded(parameters: Parameters | None, node: Term, parts: list[Term]) -> Term:
    if isinstance(node, Apply) and node.operator == "ask":
        if (closed := question_of(node).closed_form([Formula(part, parameters) for part in parts[1:]])) is None:
            raise UndecidedError("no formula is known for a prevision over urns. Claim one, or a bound")
        return closed.term
    return node.with_parts(parts)


def closed_form(asked: Formula, parameters: Parameters | None) -> tuple[Formula, Verdict]:
    """A guess, and the verdict that it equals the formula all over the range."""
    unfolded = fold(asked.term, partial(_unfolded, asked.parameters))
    guess = Formula(worked_out(unfolded) or unfolded, asked.parameters)
    if (verdict := (asked == guess).for_all(parameters)).status != "holds":
        raise UndecidedError(f"no formula is known for {shorten(asked.text)} all over the range")
    return guess, verdict

"""Whether a statement is true for every value of its parameters, or for some."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from math import floor
from typing import Any

from exact.checker.kernel.formulas import OPERATIONS
from exact.core.answers import Evidence, Verdict
from exact.core.certificates import Certificate, Json
from exact.errors import InputError
from exact.numbers.algebraic import enclosure, real_json
from exact.theorems.answers import pieces_text, set_text
from exact.theorems.explanations import by_piece, found_lines
from exact.theorems.formulas import Statement
from exact.theorems.problems import INCONSISTENT, OUTSIDE, Finding, Problem
from exact.theorems.values import height, reduced, value_at, written

_MOST_FORMULAS = 6
_MOST_WHOLE_POINTS = 400
_LONGEST_PART = 100  # characters, for a set that is known only in part


def quantified(claim: Statement, parameters: Any, *, every: bool, negated: bool = False) -> Verdict:
    """The verdict on the claim, or on its negation. Either way, the reason speaks of the claim itself."""
    problem = Problem(~claim if negated else claim, parameters)
    cover, scope = problem.cover(), str(problem.parameters)

    def verdict(holds: bool, proof: Any, reason: Any, explain: Any, **details: Any) -> Verdict:
        stated = {"kind": f"parameters.{'every' if every else 'some'}", **problem.stated}
        return Verdict(
            holds, Evidence(lambda: Certificate(stated, holds, proof()), reason, explain, scope=scope, **details)
        )

    def is_wanted(outcome: Any) -> bool:
        return outcome is (not every) or (every and outcome is INCONSISTENT)

    points = cover.candidates(is_wanted)
    if points and problem.counts and not (points := _with_whole_counts(problem, points, is_wanted)):
        cause = f"it {'fails' if every != negated else 'holds'} for some counts, but no whole ones were found"
        return Verdict(None, Evidence(None, cause, scope=scope))
    if points:
        point = min(points, key=height)
        finding = problem.solved_at(point)

        def at_point() -> Json:
            return {"point": list(map(real_json, point)), "pieces": [finding.proof]}

        def explain() -> str:
            lines = (f"  {line}" for line in found_lines(problem, finding))
            return "\n".join([f"At {finding.probe}, {problem.asked.text} is {written(finding.outcome)}.", *lines])

        named = dict(zip(problem.parameters.symbols.values(), point))
        reason = lambda: "\n".join(_reasons(cover, finding, not negated))  # noqa: E731
        return verdict(not every, at_point, reason, explain, point=named, place=str(finding.probe))
    if cover.obstacle and every != negated and (proved := _under_hypothesis(claim, problem, every, negated)):
        return proved[0]
    if cover.obstacle:
        sought = "counterexample" if every else "value at which it holds"
        return Verdict(None, Evidence(None, f"no proof and no {sought} was found: {cover.obstacle}", scope=scope))

    def everywhere() -> Json:
        return {"cover": cover.to_json(), "pieces": [piece.finding.proof for piece in cover.pieces]}

    def summary() -> str:
        gaps = list(_inconsistency(cover))
        opening = f"it holds for {'every' if every != negated else 'no'} {scope or 'value'}"
        return "\n".join(
            [opening + " at which the assessments are consistent" * bool(gaps), *gaps, *_formulas(cover, proved=every)]
        )

    return verdict(every, everywhere, summary, lambda: by_piece(cover))


def constant_truth(claim: Statement) -> bool | None:
    """True or False if the statement is so all over its own range, and otherwise None."""
    if claim.parameters is None or not all(leaf.is_solvable for leaf in claim.leaves):
        return None
    cover = Problem(claim, None).cover()
    outcomes = {piece.finding.outcome for piece in cover.pieces} - {OUTSIDE}
    return outcomes.pop() if not cover.obstacle and outcomes in ({True}, {False}) else None


def _implication(claim: Statement) -> tuple[Statement, Statement] | None:
    """The hypothesis and the conclusion, if the statement has that form."""
    if claim.tokens[-1] != "=>":
        return None
    start, missing = len(claim.tokens) - 1, 1
    while missing:
        token = claim.tokens[start := start - 1]
        missing += len(OPERATIONS[token][0]) - 1 if token in OPERATIONS else -1
    return Statement(claim.tokens[:start]), Statement(claim.tokens[start:-1])


def _under_hypothesis(claim: Statement, problem: Problem, every: bool, negated: bool) -> list[Verdict]:
    """A proof of an implication in parameters alone, with its hypothesis as part of the range, if one is found."""
    if claim.leaves or not (parts := _implication(claim)):
        return []
    try:
        verdict = quantified(parts[1], problem.parameters.narrowed(parts[0]), every=every, negated=negated)
    except InputError:  # the hypothesis never holds
        return []
    return [verdict] * (verdict.status == ("holds" if every else "refuted"))


def _with_whole_counts(problem: Problem, points: list[Any], is_wanted: Any) -> list[Any]:
    """A wanted point at which each count of an urn is a whole number, among those given and whole ones near them."""
    size = len(problem.field.names)
    steps = list(product(range(int(_MOST_WHOLE_POINTS ** (1 / size))), repeat=size))
    starts = [[0] * size, [floor(enclosure(x)[0]) for x in min(points, key=height)]]
    near = {tuple(Fraction(x + d) for x, d in zip(start, step)) for start in starts for step in steps}
    for point in sorted({*points, *near}, key=height):
        if is_wanted(problem.solved_at(point).outcome):
            counts = (value_at(reduced(problem.field, problem.field.number(code)), point) for code in problem.counts)
            if all(isinstance(count, Fraction) and count.denominator == 1 for count in counts):
                return [point]
    return []


def _set(cover: Any, outcome: Any) -> str:
    return set_text([where for where, is_it in cover.merged(_marking(outcome)) if is_it is True], cover.names)


def _marking(outcome: Any) -> Any:
    return lambda finding: finding.outcome if finding.outcome is OUTSIDE else finding.outcome is outcome


def _inconsistency(cover: Any) -> Iterator[str]:
    if any(piece.finding.outcome is INCONSISTENT for piece in cover.pieces):
        yield f"the assessments are inconsistent for {_set(cover, INCONSISTENT)}"


def _formulas(cover: Any, *, proved: bool = False) -> Iterator[str]:
    """The value of each prevision in the claim, or else of its left side."""
    problem = cover.problem
    named = [
        leaf.text if leaf.problem["kind"].startswith(("model.lower", "model.upper", "form.")) else ""
        for leaf in problem.asked.leaves
    ]
    if not named and problem.is_comparison and not proved:
        named = ["the left side"]
    for place, name in list(enumerate(named))[:_MOST_FORMULAS]:
        if name and not cover.obstacle:
            pieces = cover.merged(lambda finding: finding.parts[place] if finding.parts else finding.outcome)  # noqa: B023
            yield f"{name} is {pieces_text(pieces, cover.names)}"


def _reasons(cover: Any, finding: Finding, good: bool) -> Iterator[str]:
    """The value that decides, the set on which the outcome is the ``good`` one, and the right formulas."""
    problem, point = cover.problem, finding.probe.point
    opening = f"it {'holds' if finding.outcome is good else 'fails'} at {str(finding.probe) or 'every value'}"
    if finding.outcome is INCONSISTENT:
        yield f"{opening}, where the assessments are inconsistent"
    elif problem.is_comparison:
        left, right = (written(value_at(reduced(problem.field, side), point)) for side in finding.parts[-2:])
        yield f"{opening}, where the left side is {left} and the right side is {right}"
    else:
        yield opening
    holding = _set(cover, good)
    if cover.obstacle:
        yield from [f"it holds at least for {holding}"] * (0 < len(holding) <= _LONGEST_PART)
    else:
        yield f"it holds exactly for {holding}" if holding else "it holds for no value in the range"
    yield from _inconsistency(cover)
    if finding.outcome is INCONSISTENT:
        yield "to leave those values out, narrow the range. A hypothesis before 'implies' does not"
    yield from _formulas(cover)

"""Whether a statement is true for every value of its parameters, or for some."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import product
from math import floor
from typing import Any

from exact.core.answers import Evidence, Verdict
from exact.core.certificates import Certificate, Json
from exact.core.parameters.formulas import Statement, joint_range
from exact.core.parameters.ranges import Parameters, ParametersLike, declared
from exact.errors import InputError
from exact.numbers.algebraic import enclosure, real_json
from exact.numbers.rational_functions import ordered_at
from exact.numbers.rationals import rational, shorten
from exact.theorems.answers import pieces_text, set_text, shown_values
from exact.theorems.covers import Cover, cover_of, proof_of
from exact.theorems.explanations import by_piece, found_lines
from exact.theorems.induction.routes import over_whole_numbers
from exact.theorems.problems import INCONSISTENT, OUTSIDE, Finding, Problem
from exact.theorems.urns import Draws
from exact.theorems.values import height, value_at, written

_MOST_FORMULAS = 6
_MOST_WHOLE_POINTS = 400
_LONGEST_PART = 100  # characters, for a set that is known only in part


def quantified(claim: Statement, parameters: ParametersLike | None, *, every: bool, negated: bool = False) -> Verdict:
    """The verdict on the claim, or on its negation. Either way, the reason speaks of the claim itself."""
    ranges = joint_range([claim.parameters, declared(parameters) if parameters else None]) or Parameters({})
    if claim.is_solvable and ((own := ranges.around(claim.names)).whole or claim.is_discrete):
        over_reals = partial(quantified, parameters=None, every=every, negated=negated)
        return over_whole_numbers(claim, own, over_reals, every=every, negated=negated)
    problem = Problem(~claim if negated else claim, parameters)
    cover, scope = cover_of(problem, (False, INCONSISTENT) if every else (True,)), str(problem.parameters)

    def verdict(holds: bool, proof: Any, reason: Any, explain: Any, **details: Any) -> Verdict:
        def certify() -> Certificate:
            pieces = proof()
            return Certificate(problem.stated("every" if every else "some"), holds, pieces)

        return Verdict(holds, Evidence(certify, reason, explain, scope=scope, **details))

    def is_wanted(outcome: Any) -> bool:
        return outcome is (not every) or (every and outcome is INCONSISTENT)

    points = cover.candidates(is_wanted)
    if points and _counts(problem) and not (points := _with_whole_counts(problem, points, is_wanted)):
        cause = f"it {'fails' if every != negated else 'holds'} for some counts, but no whole ones were found"
        return Verdict(None, Evidence(None, cause, scope=scope))
    if points:
        point = min(points, key=height)
        finding = problem.solved_at(point)
        if finding.obstacle:
            return Verdict(None, Evidence(None, finding.obstacle, scope=scope))

        def at_point() -> Json:
            return {"point": list(map(real_json, point)), **problem.proofs([finding])}

        def explain() -> str:
            lines = (f"  {line}" for line in found_lines(problem, finding))
            return "\n".join([f"At {finding.point}, {problem.asked.text} is {written(finding.outcome)}.", *lines])

        named = dict(zip(problem.parameters.symbols.values(), point))
        reason = lambda: "\n".join(_reasons(cover, finding, not negated))  # noqa: E731
        return verdict(not every, at_point, reason, explain, point=named, place=str(finding.point))
    if cover.obstacle:
        sought = "counterexample" if every else "value at which it holds"
        return Verdict(None, Evidence(None, f"no proof and no {sought} was found: {cover.obstacle}", scope=scope))

    def everywhere() -> Json:
        checked, proof = proof_of(cover)
        return {"cover": checked.to_json(), **proof}

    def summary() -> str:
        gaps = list(_inconsistency(cover))
        opening = f"it holds for {'every' if every != negated else 'no'} {scope or 'value'}"
        return "\n".join(
            [opening + " at which the assessments are consistent" * bool(gaps), *gaps, *_formulas(cover, proved=every)]
        )

    return verdict(every, everywhere, summary, lambda: by_piece(cover))


def constant_truth(claim: Statement) -> bool:
    """The truth value that a statement has all over its own range. If it has none, that is an error."""
    found = "is not shown to be true for all values, or false for all"
    if claim.is_discrete:
        for truth in (True, False):
            if quantified(claim, None, every=True, negated=not truth).status == "holds":
                return truth
    elif claim.is_solvable and (claim.parameters is not None or not claim.names):
        cover = cover_of(Problem(claim, None))
        outcomes = {piece.finding.outcome for piece in cover.pieces} - {OUTSIDE}
        if not cover.obstacle and outcomes in ({True}, {False}):
            return bool(outcomes.pop())
        if not cover.obstacle:
            found = f"is {pieces_text(cover.merged(lambda finding: finding.outcome), cover.names)}"
    raise InputError(
        f"{shorten(claim.text)} depends on a parameter: it {found}. "
        "Narrow the range, or ask for .for_all(), .for_some() or always, and join statements with &, | and ~"
    )


def _counts(problem: Problem) -> list[Any]:
    """The counts of each urn that is asked about."""
    return [count for question in problem.questions if isinstance(question.ask, Draws) for count in question.ask.counts]


def _with_whole_counts(problem: Problem, points: list[Any], is_wanted: Any) -> list[Any]:
    """A wanted point at which each count of an urn is a whole number, among those given and whole ones near them."""
    size = len(problem.names)
    steps = list(product(range(int(_MOST_WHOLE_POINTS ** (1 / size))), repeat=size))
    starts = [[0] * size, [floor(enclosure(x)[0]) for x in min(points, key=height)]]
    near = {tuple(Fraction(x + d) for x, d in zip(start, step)) for start in starts for step in steps}
    for point in sorted({*points, *near}, key=height):
        if is_wanted((finding := problem.searched_at(point)).outcome):
            with ordered_at(finding.point):
                counts = [value_at(rational(count), point) for count in _counts(problem)]
            if all(isinstance(count, Fraction) and count.denominator == 1 for count in counts):
                return [point]
    return []


def _set(cover: Cover, outcome: Any) -> str:
    return set_text([where for where, is_it in cover.merged(_marking(outcome)) if is_it is True], cover.names)


def _marking(outcome: Any) -> Any:
    return lambda finding: finding.outcome if finding.outcome is OUTSIDE else finding.outcome is outcome


def _inconsistency(cover: Cover) -> Iterator[str]:
    if any(piece.finding.outcome is INCONSISTENT for piece in cover.pieces):
        yield f"the assessments are inconsistent for {_set(cover, INCONSISTENT)}"


def _formulas(cover: Cover, *, proved: bool = False) -> Iterator[str]:
    """The value of each prevision in the claim, or else of its left side."""
    problem = cover.problem
    answers = next((piece.finding.parts for piece in cover.pieces if piece.finding.parts), ())
    named = ["" if isinstance(answer, bool) else leaf.text for leaf, answer in zip(problem.questions, answers)]
    if not problem.questions and problem.comparison and not proved:
        named = ["the left side"]
    for place, name in list(enumerate(named))[:_MOST_FORMULAS]:
        if name and not cover.obstacle:
            shown = shown_values(cover, lambda finding: finding.parts[place] if finding.parts else finding.outcome)  # noqa: B023
            yield f"{name} is {shown.line()}"


def _reasons(cover: Cover, finding: Finding, good: bool) -> Iterator[str]:
    """The value that decides, the set on which the outcome is the ``good`` one, and the right formulas."""
    problem, point = cover.problem, finding.point.values
    opening = f"it {'holds' if finding.outcome is good else 'fails'} at {str(finding.point) or 'every value'}"
    if finding.outcome is INCONSISTENT:
        yield f"{opening}, where the assessments are inconsistent"
    elif problem.comparison:
        left, right = (written(value_at(side, point)) for side in finding.parts[-2:])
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

"""Whether a statement is true for every value of its parameters, or for some."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import product
from math import floor

from exact.core.answers import Evidence, Verdict
from exact.core.certificates import Certificate, Json
from exact.core.parameters.formulas import Formula, Statement, joint_range
from exact.core.parameters.ranges import Parameters, ParametersLike, declared
from exact.errors import IN_PYTHON, InputError
from exact.numbers.algebraic import Real, enclosure, real_json
from exact.numbers.rational_functions import ordered_at
from exact.numbers.rationals import for_users, rational, shorten
from exact.theorems.answers import pieces_text, set_text, shown_values
from exact.theorems.covers import Cover, cover_of, proof_of
from exact.theorems.explanations import by_piece, found_lines
from exact.theorems.findings import INCONSISTENT, OUTSIDE, Finding
from exact.theorems.problems import ParametricProblem
from exact.theorems.urns import UrnExpectation
from exact.theorems.values import height, value_at, written

_MOST_FORMULAS = 6
_MOST_WHOLE_POINTS = 400
_LONGEST_PART = 100  # characters, for a set that is known only in part


def quantified(claim: Statement, parameters: ParametersLike | None, *, every: bool, negated: bool = False) -> Verdict:
    """The verdict on the claim, or on its negation. Either way, the reason speaks of the claim itself."""
    ranges = joint_range([claim.parameters, declared(parameters) if parameters else None]) or Parameters({})
    if claim.is_solvable and ((own := ranges.around(claim.names)).whole or claim.is_discrete):
        from exact.theorems.induction.routes import over_whole_numbers

        over_reals = partial(quantified, parameters=None, every=every, negated=negated)
        return over_whole_numbers(claim, own, over_reals, every=every, negated=negated)
    problem = ParametricProblem(~claim if negated else claim, parameters)
    decisive = (False, INCONSISTENT) if every else (True,)
    return _Quantified(cover_of(problem, decisive), decisive, every=every, negated=negated).verdict()


@dataclass(frozen=True)
class _Quantified:
    """A covered range, on which one point with a ``decisive`` outcome would settle the claim."""

    cover: Cover
    decisive: tuple[object, ...]
    every: bool
    negated: bool

    @property
    def scope(self) -> str:
        return str(self.cover.problem.parameters)

    def _is_decisive(self, outcome: object) -> bool:
        return any(outcome is each for each in self.decisive)

    def verdict(self) -> Verdict:
        problem, points = self.cover.problem, list[Sequence[Real]](self.cover.candidates(self._is_decisive))
        if points and _counts(problem):
            points = _with_whole_counts(problem, points, self._is_decisive)
            if not points:
                verb = "fails" if self.every != self.negated else "holds"
                return self._undecided(f"it {verb} for some counts, but no whole ones were found")
        if points:
            return self._at_point(problem.solved_at(min(points, key=height)))
        if self.cover.obstacle:
            sought = "counterexample" if self.every else "value at which it holds"
            return self._undecided(f"no proof and no {sought} was found: {self.cover.obstacle}")
        return self._everywhere()

    def _undecided(self, cause: str) -> Verdict:
        return Verdict(None, Evidence(None, cause, scope=self.scope))

    def _certificate(self, holds: bool, proof: Json) -> Certificate:
        return Certificate(self.cover.problem.stated.problem("every" if self.every else "some"), holds, proof)

    def _at_point(self, finding: Finding) -> Verdict:
        if finding.obstacle:
            return self._undecided(finding.obstacle)
        problem, values = self.cover.problem, finding.point.values

        def certify() -> Certificate:
            proof = {"point": list(map(real_json, values)), **problem.stated.proofs([finding])}
            return self._certificate(not self.every, proof)

        def reason() -> str:
            return "\n".join(_reasons(self.cover, finding, not self.negated))

        def explain() -> str:
            lines = (f"  {line}" for line in found_lines(problem, finding))
            return "\n".join([f"At {finding.point}, {problem.asked.text} is {written(finding.outcome)}.", *lines])

        point = dict(zip(problem.parameters.symbols.values(), map(for_users, values)))
        evidence = Evidence(certify, reason, explain, scope=self.scope, point=point, place=str(finding.point))
        return Verdict(not self.every, evidence)

    def _everywhere(self) -> Verdict:
        def certify() -> Certificate:
            checked, proof = proof_of(self.cover)
            return self._certificate(self.every, {"cover": checked.to_json(), **proof})

        def reason() -> str:
            opening = f"it holds for {'every' if self.every != self.negated else 'no'} {self.scope or 'value'}"
            if gaps := list(_inconsistency(self.cover)):
                opening += " at which the assessments are consistent"
            return "\n".join([opening, *gaps, *_formulas(self.cover, proved=self.every)])

        return Verdict(self.every, Evidence(certify, reason, partial(by_piece, self.cover), scope=self.scope))


def constant_truth(claim: Statement) -> bool:
    """The truth value that a statement has all over its own range. If it has none, that is an error."""
    found = "is not shown to be true for all values, or false for all"
    if claim.is_discrete:
        for truth in (True, False):
            if quantified(claim, None, every=True, negated=not truth).status == "holds":
                return truth
    elif claim.is_solvable and (claim.parameters is not None or not claim.names):
        cover = cover_of(ParametricProblem(claim, None))
        outcomes = {piece.finding.outcome for piece in cover.pieces} - {OUTSIDE}
        if not cover.obstacle and outcomes in ({True}, {False}):
            return bool(outcomes.pop())
        if not cover.obstacle:
            found = f"is {pieces_text(cover.merged(lambda finding: finding.outcome), cover.names)}"
    raise InputError(
        f"{shorten(claim.text)} depends on a parameter: it {found}. Narrow the range"
        f"{IN_PYTHON}you can ask for .for_all(), .for_some() or always, and join statements with &, | and ~"
    )


def _counts(problem: ParametricProblem) -> list[Formula]:
    """The counts of each urn that is asked about."""
    return [
        count
        for question in problem.questions
        if isinstance(question.ask, UrnExpectation)
        for count in question.ask.counts
    ]


def _with_whole_counts(
    problem: ParametricProblem, points: list[Sequence[Real]], is_wanted: Callable[[object], bool]
) -> list[Sequence[Real]]:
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


def _set(cover: Cover, outcome: object) -> str:
    """The values at which there is that outcome."""
    marked = cover.merged(lambda finding: OUTSIDE if finding.outcome is OUTSIDE else finding.outcome is outcome)
    return set_text([where for where, has_it in marked if has_it is True], cover.names)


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
    if not cover.obstacle:
        yield f"it holds exactly for {holding}" if holding else "it holds for no value in the range"
    elif 0 < len(holding) <= _LONGEST_PART:
        yield f"it holds at least for {holding}"
    yield from _inconsistency(cover)
    if finding.outcome is INCONSISTENT:
        yield "to leave those values out, narrow the range. A hypothesis before 'implies' does not"
    yield from _formulas(cover)

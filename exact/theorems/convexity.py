"""Previsions where the parameters stand only in the bounds of unconditional assessments, and affinely.

The pairs of a point and a measure that respects the assessments there form a convex set. So if a measure attains an
affine value at each vertex of a polytope, one does all over it. The stakes give the other inequality, and do not vary.
A piece is then all that has one value, where one basis of the linear program would reach only a part of it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from exact.core.certificates import Json
from exact.core.parameters.expressions import Memory, Workspace
from exact.core.parameters.holders import varies
from exact.core.parameters.questions import Question
from exact.models.desirability.model import Model
from exact.models.desirability.subject import Subject
from exact.numbers.algebraic import from_flint, to_flint
from exact.numbers.rational_functions import Element, RationalFunction
from exact.numbers.rationals import text
from exact.numbers.vectors import Sparse, Vector, sparse_json
from exact.solver import LinearProgram, Optimal, Row, Unbounded
from exact.solver.semialgebraic import Values
from exact.theorems.values import rational_at


class Support(NamedTuple):
    """The ``stakes`` give an affine ``bound`` from below, which the ``measure`` attains at one point.

    Where there is no measure, the bound is a function that is positive only where there is none.
    """

    bound: Element
    stakes: Sparse
    measure: Sparse | None


class _Constraints:
    """The measures that give each of some gains at least its price."""

    def __init__(self, subject: Subject) -> None:
        self.size, self.gains = subject.cone.size, [bet.gain for bet in subject.cone.bets]
        self.bounds = [Fraction(1), *(bet.price * bet.gain.denominator for bet in subject.cone.bets)]
        self._programs: dict[Values, LinearProgram] = {}

    def at(self, point: Values) -> LinearProgram:
        if point not in self._programs:
            rows = [Row(gain.numerators, rational_at(bound, point)) for gain, bound in zip(self.gains, self.bounds[1:])]
            self._programs[point] = LinearProgram(self.size, [Row([1] * self.size, 1, True), *rows])
        return self._programs[point]


class ConvexPrevision:
    """``sign`` times the least expectation of ``gain``. It remembers what it has solved at each point."""

    def __init__(self, constraints: _Constraints, gain: Vector, sign: int, problem: Json) -> None:
        self.constraints, self.gain, self.sign, self.problem = constraints, gain, sign, problem
        self._supports: dict[Values, Support] = {}

    def at(self, point: Values) -> Support:
        if point not in self._supports:
            found = self.constraints.at(point).minimise(self.gain.numerators)
            assert not isinstance(found, Unbounded)
            shares = {row: y / self.gain.denominator for row, y in found.multipliers.items()}
            bound = sum((y * self.constraints.bounds[row] for row, y in shares.items()), Fraction(0))
            stakes = {row - 1: y * self.constraints.gains[row - 1].denominator for row, y in shares.items() if row}
            self._supports[point] = Support(bound, stakes, found.point if isinstance(found, Optimal) else None)
        return self._supports[point]

    def corners(self, vertices: Sequence[Values]) -> list[Json]:
        """A measure at each vertex, as certificates state it."""
        return [{"at": list(map(text, each)), "masses": sparse_json(self.at(each).measure or {})} for each in vertices]


def _is_affine(number: object) -> bool:
    return not isinstance(number, RationalFunction) or (number.bottom is None and number.top.total_degree() == 1)


def is_unconditional(question: Question) -> bool:
    """Whether it asks for a prevision that is one linear program over the measures that respect some bounds."""
    if question.prevision is None:
        return False
    model, _, _, given, _ = question.prevision
    if given is not None or not isinstance(model, Model) or type(model)._previsions is not Model._previsions:
        return False
    return not model.subject.is_updated and all(x.kind != "desirable" and x.given is None for x in model.assessments)


def convex_prevision(question: Question, point: Workspace) -> ConvexPrevision | None:
    """What a question asks around the current point, if it is of the kind that is convex."""
    if question.prevision is None or question.earlier or not is_unconditional(question):
        return None
    model, side, gamble, _, rule = question.prevision
    assert isinstance(model, Model)
    subject = model.subject
    constraints = None if varies(gamble) else point.kept(model, lambda: _constraints(subject, point.lasting))
    if constraints is None:
        return None

    def build() -> ConvexPrevision:
        [gain], sign = subject.frame.gains([gamble]), 1 if side == "lower" else -1
        problem = {"kind": f"model.{side}", "model": subject.statement, **subject.query(gamble), "rule": rule}
        return ConvexPrevision(constraints, gain if sign > 0 else -gain, sign, problem)

    return point.lasting.recall((question, constraints), build)


def _constraints(subject: Subject, lasting: Memory) -> _Constraints | None:
    bets = subject.cone.bets
    if not subject.cone.unconditional or not all(bet.gain.is_rational and _is_affine(bet.price) for bet in bets):
        return None
    key = id(subject), *((bet.gain, getattr(bet.price, "key", bet.price)) for bet in bets)
    return lasting.recall(key, lambda: _Constraints(subject))


@dataclass(frozen=True)
class Segment:
    """The values of the only parameter from ``low`` to ``high``, on which a prevision is affine."""

    prevision: ConvexPrevision
    low: Fraction
    high: Fraction
    support: Support

    @cached_property
    def value(self) -> Element:
        return self.prevision.sign * self.support.bound

    def proof(self) -> Json:
        corners = self.prevision.corners([(self.low,), (self.high,)])
        return {"stakes": sparse_json(self.support.stakes), "corners": corners}


def _root(line: Element) -> Fraction | None:
    if not isinstance(line, RationalFunction):
        return None
    return -from_flint(line.top(to_flint(0)) / line.top.leading_coefficient())


def segments(prevision: ConvexPrevision, low: Fraction, high: Fraction) -> list[Segment]:
    """Those that make up the part of an interval on which the model is consistent, unless that is a point or empty."""
    ends = [low, high]
    for side in (0, 1):
        while (support := prevision.at((ends[side],))).measure is None:
            root = _root(support.bound)
            if root is None or not ends[0] < root < ends[1]:
                return []
            ends[side] = root
    found: list[Segment] = []
    for segment in _between(prevision, *ends):
        is_same_line = bool(found) and _root(found[-1].value - segment.value) is None
        found.append(replace(segment, low=found.pop().low) if is_same_line else segment)
    return found


def _between(prevision: ConvexPrevision, low: Fraction, high: Fraction) -> Iterator[Segment]:
    """If neither end's line reaches the other end, look where the two meet (Eisner and Severance)."""
    waiting = [(low, high)]
    while waiting:
        low, high = waiting.pop()
        first, second = prevision.at((low,)), prevision.at((high,))
        meeting = _root(first.bound - second.bound)
        if meeting is not None and low < meeting < high:
            waiting += [(meeting, high), (low, meeting)]
        else:
            yield Segment(prevision, low, high, second if meeting == low else first)

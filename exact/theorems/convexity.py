"""Large pieces, where the parameters stand only in the bounds of unconditional assessments, and affinely.

The pairs of a point and a measure that respects the assessments there form a convex set. So if a measure attains an
affine value at each vertex of a polytope, one does all over it. The stakes give the other inequality, and do not vary.
A piece is then all that has one value, where one basis of the linear program would reach only a simplex of it.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from exact.core.certificates import Json
from exact.core.parameters.questions import Question, varies
from exact.models.desirability.model import Model
from exact.numbers.rational_functions import NONNEGATIVE, Element, RationalFunction, ordered_at
from exact.numbers.rationals import text
from exact.numbers.vectors import Sparse, Vector, sparse_json
from exact.solver import LinearProgram, Optimal, Row, Unbounded
from exact.solver.positivity import Condition
from exact.solver.semialgebraic import Polyhedra, Values
from exact.theorems.problems import Finding, Problem
from exact.theorems.values import value_at

MAX_PARAMETERS = 9  # a cube has 2^n vertices
MAX_VERTICES = 3000


class _Program(NamedTuple):
    """The least expectation of ``gain``, over the measures that give each of ``gains`` at least its price."""

    gain: Vector
    gains: tuple[Vector, ...]
    prices: tuple[Element, ...]
    sign: int

    def solve(self, point: Values) -> tuple[Element, Sparse | None]:
        """An affine bound from below that is exact at the point, and a measure that attains it there.

        If there is no measure, the function is one that is positive only where there is none.
        """
        bounds = [1, *(price * gain.denominator for gain, price in zip(self.gains, self.prices))]
        rows = [Row(gain.numerators, value_at(bound, point)) for gain, bound in zip(self.gains, bounds[1:])]
        size = len(self.gain)
        found = LinearProgram(size, [Row([1] * size, 1, True), *rows]).minimise(self.gain.numerators)
        assert not isinstance(found, Unbounded)
        total = sum((y * bounds[row] for row, y in found.multipliers.items()), Fraction(0))
        return (total / self.gain.denominator, found.point) if isinstance(found, Optimal) else (total, None)


def _is_affine(number: Element) -> bool:
    return not isinstance(number, RationalFunction) or (number.bottom is None and number.top.total_degree() == 1)


def _program(question: Question) -> _Program | None:
    """At the current point, if the question is of the kind that is convex."""
    if question.prevision is None:
        return None
    model, side, gamble, given = question.prevision
    if not isinstance(model, Model) or given is not None or model.subject.is_updated or varies(gamble):
        return None
    bets, sign = model.subject.cone.bets, 1 if side == "lower" else -1
    is_linear = all(bet.gain.is_rational and _is_affine(bet.price) for bet in bets)  # type: ignore[arg-type]
    if not (is_linear and model.subject.cone.unconditional):
        return None
    [gain] = model.subject.frame.gains([gamble])
    prices = tuple(Fraction(0) + bet.price for bet in bets)
    return _Program(gain if sign > 0 else -gain, tuple(bet.gain for bet in bets), prices, sign)


class Corners:
    """Widens the findings of one problem, and remembers what it has solved at each vertex."""

    def __init__(self, problem: Problem, polyhedra: Polyhedra) -> None:
        self.problem, self.polyhedra = problem, polyhedra
        self._programs: list[_Program] = []  # those of the latest finding, if it was widened
        self._solved: dict[Hashable, tuple[Element, Sparse | None]] = {}

    def _at(self, program: _Program, vertex: Values) -> tuple[Element, Sparse | None]:
        if (key := (program, vertex)) not in self._solved:
            self._solved[key] = program.solve(vertex)
        return self._solved[key]

    def widened(
        self, finding: Finding, region: list[Condition], conditions: Callable[[Finding], list[Condition]]
    ) -> Finding:
        """The finding without its measures and what they need, if it is convex, and otherwise as it is."""
        self._programs, problem = [], self.problem
        if not finding.proof.get("answers") or isinstance(finding.outcome, str) or len(problem.names) > MAX_PARAMETERS:
            return finding
        point = problem.workspace(finding.point.values)
        point.answers.update(zip(problem.questions, finding.parts))
        with ordered_at(point):
            problem.is_inside(point)
            programs = list(filter(None, map(_program, problem.questions)))
            if len(programs) < len(problem.questions):
                return finding
            point.evaluate(problem.asked.term)
        wide = replace(finding, needed=point.needed())
        cuts = self._cuts(programs, finding.parts, region + conditions(wide))
        if cuts is None:
            return finding
        self._programs = programs
        proofs = [{"stakes": proof["stakes"], "corners": []} for proof in finding.proof["proofs"]]
        needed = [*wide.needed, *((cut.polynomial, NONNEGATIVE) for cut in cuts)]
        return replace(finding, proof=finding.proof | {"proofs": proofs}, needed=needed)

    def _cuts(self, programs: list[_Program], values: Sequence[Any], cell: list[Condition]) -> list[Condition] | None:
        """What removes each vertex at which a value is another, until none is left. None if there are too many."""
        cuts: list[Condition] = []
        while (vertices := self.polyhedra.vertices(cell + cuts)) is not None and len(vertices) <= MAX_VERTICES:
            margins = (
                (vertex, self._margin(program, value, vertex))
                for vertex in vertices
                for program, value in zip(programs, values)
            )
            broken = next((margin for vertex, margin in margins if value_at(margin, vertex) < 0), None)
            if broken is None:
                return cuts
            cuts.append(Condition.of(broken.top))
        return None

    def _margin(self, program: _Program, value: Element, vertex: Values) -> Any:
        """An affine function that is nonnegative wherever the value is right, and negative at the vertex if not."""
        bound, measure = self._at(program, vertex)
        return -bound if measure is None else program.sign * value - bound

    def proved(self, finding: Finding, cell: list[Condition]) -> Finding:
        """The latest finding, with a measure at each vertex of its piece if it was widened."""
        if not (self._programs and self.problem.is_certifying):
            return finding
        vertices = self.polyhedra.vertices(cell) or []

        def corner(program: _Program, vertex: Values) -> Json:
            return {"at": list(map(text, vertex)), "masses": sparse_json(self._at(program, vertex)[1] or {})}

        proofs = [
            proof | {"corners": [corner(program, vertex) for vertex in vertices]}
            for proof, program in zip(finding.proof["proofs"], self._programs)
        ]
        return replace(finding, proof=finding.proof | {"proofs": proofs})

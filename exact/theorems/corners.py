"""Several parameters: widening a piece on which every question is convex, until its value changes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from exact.numbers.rational_functions import NONNEGATIVE, Element, RationalFunction, ordered_at
from exact.solver.positivity import Condition
from exact.solver.semialgebraic import Polyhedra, Values
from exact.theorems.convexity import ConvexPrevision, convex_prevision
from exact.theorems.findings import Finding
from exact.theorems.problems import ParametricProblem
from exact.theorems.values import is_number, rational_at

MAX_PARAMETERS = 9  # a cube has 2^n vertices
MAX_VERTICES = 3000


class VertexProofs:
    """Widens the findings of one problem."""

    def __init__(self, problem: ParametricProblem, polyhedra: Polyhedra) -> None:
        self.problem, self.polyhedra = problem, polyhedra
        self._programs: list[ConvexPrevision] = []  # those of the latest finding, if it was widened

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
            programs = list(filter(None, (convex_prevision(question, point) for question in problem.questions)))
            if len(programs) < len(problem.questions):
                return finding
            point.evaluate(problem.asked.term)
        wide = replace(finding, needed=point.needed())
        cuts = self._cuts(programs, list(filter(is_number, finding.parts)), region + conditions(wide))
        if cuts is None:
            return finding
        self._programs = programs
        proofs = [{"stakes": proof["stakes"], "corners": []} for proof in finding.proof["proofs"]]
        needed = [*wide.needed, *((cut.polynomial, NONNEGATIVE) for cut in cuts)]
        return replace(finding, proof=finding.proof | {"proofs": proofs}, needed=needed)

    def _cuts(
        self, programs: list[ConvexPrevision], values: Sequence[Element], cell: list[Condition]
    ) -> list[Condition] | None:
        """What removes each vertex at which a value is another, until none is left. None if there are too many."""
        cuts: list[Condition] = []
        while (vertices := self.polyhedra.vertices(cell + cuts)) is not None and len(vertices) <= MAX_VERTICES:
            margins = (
                (vertex, self._margin(program, value, vertex))
                for vertex in vertices
                for program, value in zip(programs, values)
            )
            broken = next((margin for vertex, margin in margins if rational_at(margin, vertex) < 0), None)
            if broken is None:
                return cuts
            assert isinstance(broken, RationalFunction)  # it is nonnegative at the point of the finding
            cuts.append(Condition.of(broken.top))
        return None

    def _margin(self, program: ConvexPrevision, value: Element, vertex: Values) -> Element:
        """An affine function that is nonnegative wherever the value is right, and negative at the vertex if not."""
        bound, _, measure = program.at(vertex)
        return -bound if measure is None else program.sign * value - bound

    def proved(self, finding: Finding, cell: list[Condition]) -> Finding:
        """The latest finding, with a measure at each vertex of its piece if it was widened."""
        if not (self._programs and self.problem.is_certifying):
            return finding
        vertices = self.polyhedra.vertices(cell) or []
        proofs = [
            proof | {"corners": program.corners(vertices)}
            for proof, program in zip(finding.proof["proofs"], self._programs)
        ]
        return replace(finding, proof=finding.proof | {"proofs": proofs})

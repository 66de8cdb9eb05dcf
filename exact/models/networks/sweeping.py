"""A second search for a proof, for long and narrow networks such as chains: all cases advance one step at a time.

After each step only the tables on the extreme rays of their cone go on, since a bound for those holds for the others.
In a chain of binary nodes there are two, so the work is linear in its length.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from math import prod

from exact.core.progress import track
from exact.limits import Budget
from exact.models.networks.branching import BoundLevel, Outcome, ProofStep
from exact.models.networks.elimination import SUM, EliminationStep, PickedVertices
from exact.numbers.rationals import text
from exact.solver import Infeasible, LinearProgram, Row
from exact.solver.system import Array

_MOST_ENTRIES = 10_000  # in all the tables after one step
_MOST_CASES = 256
_PROGRAM = 2000  # the work of one small linear program, besides its entries


@dataclass(eq=False)
class _VertexChoice:
    """The ``table`` after a step, in which the rows took the vertices in ``picks``.

    If the case goes on, it has the ``splits`` of the next step, which are rows with their vertices, and a child for
    each combination of those.
    """

    table: Array
    picks: Array | None = None
    parent: _VertexChoice | None = None
    splits: list[tuple[int, Sequence[int]]] = field(default_factory=list)
    children: list[_VertexChoice] = field(default_factory=list)


def swept(steps: Sequence[EliminationStep], table: Array, budget: Budget) -> Outcome | None:
    """Whether no Bayesian network expects a loss from the table. None if too many cases stay open."""
    levels = [[_VertexChoice(table)]]
    for step in track(steps, "Sweeping the network", len(steps)):
        cases: list[_VertexChoice] = []
        for case in levels[-1]:
            level = BoundLevel(step.spread(case.table) @ step.vertices, 1)
            case.splits = [(row, step.candidates(row)) for row in level.conflicts.tolist()]
            count = len(cases) + prod(len(vertices) for _, vertices in case.splits)
            if count > _MOST_CASES or count * len(level.table) > _MOST_ENTRIES:
                return None
            for vertices in product(*(vertices for _, vertices in case.splits)):
                picks = level.best.copy()
                picks[level.conflicts] = vertices
                case.children.append(_VertexChoice(level.means[step.rows, :, picks].ravel(), picks, case))
            cases += case.children
        budget.spend(sum(step.work + _PROGRAM + len(cases) * len(case.table) for case in cases))
        levels.append(_extreme(cases))
    if levels[-1]:  # the last table is one number, and a case that is not negative has ended
        return Outcome([], _choice(steps, levels[-1][0]))
    return Outcome(_moves(levels))


def _extreme(cases: list[_VertexChoice]) -> list[_VertexChoice]:
    """Some of the cases, such that each table is at least a nonnegative combination of theirs."""
    kept = list(cases)
    for case in cases:
        if _combination(case, [other for other in kept if other is not case]) is not None:
            kept.remove(case)
    return kept


def _combination(case: _VertexChoice, others: Sequence[_VertexChoice]) -> dict[_VertexChoice, Fraction] | None:
    """Weights on the other cases, under which their tables sum to at most that of this one."""
    if case.table.min() >= 0:
        return {}
    if not others:
        return None
    entries = zip(case.table.tolist(), *(other.table.tolist() for other in others))
    found = LinearProgram(len(others), [Row([-x for x in theirs], -own) for own, *theirs in entries]).feasible_point()
    return None if isinstance(found, Infeasible) else {others[place]: weight for place, weight in found.items()}


def _choice(steps: Sequence[EliminationStep], last: _VertexChoice) -> PickedVertices:
    choice, case = {}, last
    for step in reversed(steps):
        assert case.parent is not None and case.picks is not None
        if step.node != SUM:
            choice[step.node] = case.picks
        case = case.parent
    return choice


def _tree(case: _VertexChoice, step: int) -> Iterator[ProofStep | _VertexChoice]:
    """The moves that split a case, in depth-first order, with each child in its place."""
    children = iter(case.children)

    def below(depth: int) -> Iterator[ProofStep | _VertexChoice]:
        if depth == len(case.splits):
            yield next(children)
            return
        row, vertices = case.splits[depth]
        yield ["split", step, row, list(vertices), []]
        for _ in vertices:
            yield from below(depth + 1)

    return below(0)


def _moves(levels: list[list[_VertexChoice]]) -> list[ProofStep]:
    """The proof. Depth first, the cases that go on are settled in the order in which each level lists them."""
    moves: list[ProofStep] = []
    trees = [_tree(levels[0][0], 0)]
    while trees:
        step, found = len(trees), next(trees[-1], None)
        if found is None:
            trees.pop()
        elif not isinstance(found, _VertexChoice):
            moves.append(found)
        elif found.children:
            moves.append(["settle", step, True])
            trees.append(_tree(found, step))
        elif weights := _combination(found, levels[step]):
            moves.append(["combine", step, {str(levels[step].index(k)): text(w) for k, w in weights.items()}])
        else:
            moves.append([])
    return moves

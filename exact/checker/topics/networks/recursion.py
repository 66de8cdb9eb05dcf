"""Summing the nodes of a network out of a table, and the proof that no Bayesian network expects too little from it.

A Bayesian network takes one vertex of each row. Its expectation is linear in the table at each step, and never falls
when an entry rises. So taking the least over the vertices in each context gives a lower bound for all such networks.
A goal claims that bound for the steps from some ``start`` on, for one table there, with some rows fixed.
The numbers may be of any ordered field. Rational ones are kept whole, for speed.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import chain
from math import prod
from operator import mul
from typing import NamedTuple, TypeVar

from ...allowance import bits_of, keep, spend
from ...reading import (
    Json,
    array,
    boolean,
    formula_reader,
    integer,
    literal,
    over_common_denominator,
    require,
    string,
    weights,
)
from .stated import Node, Table

Entries = list[int]
Fixed = dict[int, dict[int, int]]  # by step and row, the vertex


def _bits(table: Sequence[int]) -> int:
    if formula_reader.get() is None:
        return max(max(table), -min(table)).bit_length()
    return max(map(bits_of, table))  # comparing formulas would need their signs


def _positions(nodes: Sequence[Node], scope: Sequence[int], axes: Sequence[int]) -> list[int]:
    """For each joint value of ``axes``, its position in a table over ``scope``, which is a part of them."""
    spend(3 * prod(nodes[axis].size for axis in axes) + 10 * len(axes) ** 2)
    positions = [0]
    for axis in axes:
        stride = prod(nodes[later].size for later in scope[scope.index(axis) + 1 :]) if axis in scope else 0
        positions = [position + stride * state for position in positions for state in range(nodes[axis].size)]
    return positions


class Step(NamedTuple):
    """``sources[row][context]`` has a position in the table before for each state, or -1 where the entry is 0."""

    node: Node
    sources: list[list[list[int]]]

    def means(self, table: Entries, row: int, vertices: Sequence[int]) -> list[Entries]:
        """For each of some vertices of a row, the mean in each context."""
        slices = [[table[at] if at >= 0 else 0 for at in source] for source in self.sources[row]]
        points = self.node.rows[row]
        return [[sum(map(mul, points[vertex], entries)) for entries in slices] for vertex in vertices]

    def least(self, table: Entries, fixed: dict[int, int]) -> Entries:
        """The table after this step."""
        after: Entries = []
        count = sum(map(len, self.node.rows)) * len(self.sources[0]) * self.node.size
        spend(count + 100, _bits(table), self.node.total.bit_length())
        for row, points in enumerate(self.node.rows):
            means = self.means(table, row, [fixed[row]] if row in fixed else range(len(points)))
            after += map(min, *means) if len(means) > 1 else means[0]
        return after

    def is_covered(self, row: int, vertices: set[int]) -> bool:
        """Whether these are all vertices of the row, or they span the masses of the only state in the condition."""
        points = self.node.rows[row]
        if len(vertices) == len(points):
            return True
        spend(len(self.sources[row]) * self.node.size + len(points))
        states = {state for source in self.sources[row] for state, at in enumerate(source) if at >= 0}
        if len(states) != 1:
            return False
        masses = [point[min(states)] for point in points]
        covered = [masses[vertex] for vertex in vertices]
        return bool(covered) and min(covered) == min(masses) and max(covered) == max(masses)


def _turns(nodes: Sequence[Node], order: list[int]) -> Iterator[tuple[int, Node, bool]]:
    """Each node is multiplied in once, and stays in the table until its children have been too."""
    children, done = Counter(parent for place in order for parent in nodes[place].parents), set()
    require(set(order).issuperset(children), "a parent has no turn")
    for place in order:
        yield place, nodes[place], children[place] > 0
        done.add(place)
        for parent in nodes[place].parents:
            children[parent] -= 1
            if not children[parent] and parent in done:
                size = nodes[parent].size
                yield parent, Node(size, [], [[[1] * size]], 1), False  # this only sums it out


def steps_for(nodes: Sequence[Node], order: list[int], about: list[int], condition: Sequence[Table]) -> list[Step]:
    """A node that is not in the ``order`` has no descendant there, so it has no effect."""
    asked = chain(about, *(event.nodes for event in condition))
    require(set(order).issuperset(asked), "a node asked about has no turn")
    scope, waiting, steps = about, list(condition), []
    for place, node, stays in _turns(nodes, order):
        spend(10 * len(waiting) + 100)
        tied = [other for event in waiting if place in event.nodes for other in event.nodes]
        others = [other for other in dict.fromkeys([*node.parents, *scope, *tied]) if other != place]
        axes = [*others, place]
        keep(20 * prod(nodes[axis].size for axis in axes) * node.size**stays)
        positions = _positions(nodes, scope, axes)
        for event in [event for event in waiting if set(event.nodes).issubset(axes)]:
            inside = (event.entries[at] for at in _positions(nodes, event.nodes, axes))
            positions = [at if is_inside else -1 for at, is_inside in zip(positions, inside)]
            waiting.remove(event)
        sources, states = _grouped(positions, node.size), range(node.size)
        if stays:  # each state is a context of its own
            sources = [[source[x] if x == own else -1 for x in states] for source in sources for own in states]
        steps.append(Step(node, _grouped(sources, len(sources) // len(node.rows))))
        scope = axes if stays else others
    require(not waiting, "a condition is about no node")
    return steps


Item = TypeVar("Item")


def _grouped(items: list[Item], size: int) -> list[list[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def expectation(steps: Sequence[Step], table: Entries, choice: Json) -> int:
    """In one Bayesian network, times the product of the totals."""
    for step, written in zip(steps, array(choice, len(steps))):
        picks = zip(array(written, len(step.node.rows)), step.node.rows)
        table = step.least(table, dict(enumerate(integer(pick, below=len(row)) for pick, row in picks)))
    return table[0]


class _Goal(NamedTuple):
    """``tables`` has those before the first steps, as far as they have been worked out."""

    start: int
    fixed: Fixed
    tables: list[Entries]


class Proof:
    """That every Bayesian network expects at least 0 from a table, or if it ``is_strict`` more than 0."""

    def __init__(self, steps: Sequence[Step], *, is_strict: bool = False) -> None:
        self._steps, self._is_strict = steps, is_strict
        self._lemmas: dict[int, list[Entries]] = {}
        self._combinations: list[tuple[int, Entries, Json]] = []

    def follow(self, table: Entries, moves: Json) -> None:
        """Each move is about the latest goal that is open."""
        goals = [_Goal(0, {}, [table])]
        rules: dict[str, Callable[..., list[_Goal]]]
        rules = {"split": self._split, "settle": self._settle, "combine": self._combine}
        for move in map(array, array(moves)):
            require(bool(goals), "a move has no goal")
            goal = goals.pop()
            if move:
                goals += rules[string(move[0])](goal, *move[1:])
            else:
                bound = self._before(goal, len(self._steps))[0]
                require(bound > 0 if self._is_strict else bound >= 0, "the bound fails in a case")
        require(not goals, "a case is left open")
        for combination in self._combinations:
            self._check_combination(*combination)

    def _before(self, goal: _Goal, place: int) -> Entries:
        for step in range(len(goal.tables) - 1, place):
            goal.tables.append(self._steps[step].least(goal.tables[step], goal.fixed.get(step, {})))
        return goal.tables[place]

    def _split(self, goal: _Goal, step: Json, row_at: Json, vertices: Json, mixtures: Json) -> list[_Goal]:
        """A goal for each vertex of a row, but for those that are no better for the adversary than a mixture."""
        place = integer(step, goal.start, len(self._steps))
        rows, table = self._steps[place].node.rows, self._before(goal, place)
        row = integer(row_at, below=len(rows))
        own = goal.fixed.get(place, {})
        require(row not in own, "a row is split twice")
        cases = [integer(vertex, below=len(rows[row])) for vertex in array(vertices)]
        covered = set(cases)
        for mixture in array(mixtures):
            *written, part = array(mixture, 4)
            vertex, a, b = (integer(each, below=len(rows[row])) for each in written)
            share = literal(part)
            require(place == goal.start, "a mixture is used where the table is not settled")
            require(a in cases and b in cases and 0 <= share <= 1, "a mixture is not of two cases")
            mixed, *ends = self._steps[place].means(table, row, [vertex, a, b])
            require(_is_at_least(mixed, [share, 1 - share], ends), "a vertex is below its mixture")
            covered.add(vertex)
        require(self._steps[place].is_covered(row, covered), "a vertex is left out")
        spend(len(cases) * (len(goal.fixed) + len(own) + place + 20))
        keep(len(cases) * (len(goal.fixed) + len(own) + place) // 8)
        branches = (goal.fixed | {place: own | {row: vertex}} for vertex in reversed(cases))
        return [_Goal(goal.start, fixed, goal.tables[: place + 1]) for fixed in branches]

    def _settle(self, goal: _Goal, step: Json, is_lemma: Json) -> list[_Goal]:
        """From now on the table before a later step stays as it is. If no row is fixed there, that is a lemma."""
        start = integer(step, goal.start + 1, len(self._steps))
        table = self._before(goal, start)
        if boolean(is_lemma):
            require(all(place < start for place in goal.fixed), "a lemma rests on a fixed row")
            keep(len(table), _bits(table))
            self._lemmas.setdefault(start, []).append(table)
        return [goal._replace(start=start)]

    def _combine(self, goal: _Goal, step: Json, shares: Json) -> list[_Goal]:
        """Only lemmas of a later step count, so that no lemma rests on itself, even if it is settled later."""
        start = integer(step, goal.start + 1, len(self._steps))
        table = self._before(goal, start)
        keep(len(table), _bits(table))
        self._combinations.append((start, table, shares))
        return []

    def _check_combination(self, start: int, table: Entries, shares: Json) -> None:
        lemmas = self._lemmas.get(start, [])
        parts = weights(shares, len(lemmas))
        require(bool(parts), "a combination has no parts")
        tables = [lemmas[part] for part in parts]
        require(_is_at_least(table, list(parts.values()), tables), "a table is below its lemmas")


def _is_at_least(table: Entries, shares: Sequence[Fraction], tables: Sequence[Entries]) -> bool:
    whole, scale = over_common_denominator(shares)
    spend(len(table) * (len(tables) + 3), _bits(table), _bits([scale, *whole]))
    return all(scale * entry >= sum(map(mul, whole, others)) for entry, *others in zip(table, *tables))

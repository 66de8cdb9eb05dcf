"""Whether two finite sequences have the same letters."""

from __future__ import annotations

from itertools import compress, count, islice
from operator import ne
from typing import TYPE_CHECKING

from exact.core.answers import Evidence, Verdict
from exact.core.certificates import Certificate
from exact.core.spaces import Space
from exact.numbers.rational_functions import current_point
from exact.numbers.vectors import Vector
from exact.sequences import nodes
from exact.sequences.averages import require_values
from exact.sequences.descriptions import abridged, rules_json
from exact.sequences.letters import Letter, as_measure, simplest
from exact.sequences.nodes import SequenceNode

if TYPE_CHECKING:
    from exact.sequences.finite import FiniteSequence

MAX_COMPARED = 10_000_000


def simplified(node: SequenceNode) -> SequenceNode:
    """The same letters, with an outcome in place of each point mass."""
    return node if all(simplest(letter) is letter for letter in node.counts) else nodes.mapped(node, simplest)


def _merged(space: Space, *roots: SequenceNode) -> list[SequenceNode]:
    """The same letters, with one number for all that agree at the current value of the parameters."""
    distinct: list[Vector] = []

    def number(letter: Letter) -> int:
        if (masses := as_measure(space, letter).vector) not in distinct:
            distinct.append(masses)
        return distinct.index(masses)

    return [nodes.mapped(root, number) for root in roots]


def difference(space: Space, first: SequenceNode, second: SequenceNode) -> str | None:
    """How the letters differ, if they do. Past a limit, equality is known only of equal descriptions."""
    left, right = _merged(space, first, second) if current_point() else (simplified(first), simplified(second))
    if left.length != right.length:
        return f"one has {abridged(left.length)} letters, and the other {abridged(right.length)}"
    if left.counts != right.counts:
        return "some letter occurs more often in one than in the other"
    if len(left.counts) == 1 or rules_json(space, [left]) == rules_json(space, [right]):
        return None
    differs = islice(map(ne, nodes.walk(left), nodes.walk(right)), MAX_COMPARED)
    if index := next(compress(count(1), differs), None):
        return f"they first differ at index {abridged(index)}"
    nodes.require_walkable(left.length, MAX_COMPARED)
    return None


def equals(first: FiniteSequence, second: FiniteSequence) -> Verdict:
    require_values(first, second)
    found = difference(first.space, first._node, second._node)

    def certify() -> Certificate:
        problem = {"kind": "sequences.equals", "sequence": first._defined(first.length)}
        return Certificate(problem | {"other": second._defined(second.length)}, found is None, {})

    return Verdict(found is None, Evidence(certify, found or f"all {abridged(first.length)} letters are the same"))

"""A junction tree cut into connected blocks of bags, and the pieces of outcomes that lie in one block.

A program on pieces needs rows of agreement only where blocks meet. Larger blocks give it fewer rows, but it takes
more rounds to find the pieces that matter.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from exact.models.decomposed.junction import Entry, Junction
from exact.solver.system import Array


class BlockAssignment(NamedTuple):
    """An entry for each bag of a block, which is named after its highest bag. They agree with each other."""

    block: int
    entries: tuple[int, ...]


class Blocks:
    """Blocks of about ``length`` bags. The root is one by itself, since its constant is in nearly every row."""

    def __init__(self, junction: Junction, length: int) -> None:
        self.junction = junction
        self.bags: dict[int, list[int]] = {}  # of each block, parents first
        root = len(junction.nodes) - 1
        for place, node in enumerate(junction.nodes):
            own = [place]
            for child in node.expected:
                if place < root and len(own) + len(self.bags[child]) <= length:
                    own += self.bags.pop(child)
            self.bags[place] = own

    def every_piece(self) -> list[BlockAssignment]:
        """Of blocks that have one bag each."""
        nodes = self.junction.nodes
        return [
            BlockAssignment(place, (entry,)) for place, node in enumerate(nodes) for entry in range(len(node.cells))
        ]

    def entries(self, piece: BlockAssignment) -> Iterator[Entry]:
        return zip(self.bags[piece.block], piece.entries)

    def by_bag(self, pieces: Sequence[BlockAssignment]) -> Iterator[tuple[int, Array]]:
        """For some pieces of one block, each bag with their entries there."""
        return zip(self.bags[pieces[0].block], np.array([piece.entries for piece in pieces]).T)

    def completions(self, best: Sequence[Array], pieces: Iterable[BlockAssignment] = ()) -> list[BlockAssignment]:
        """The pieces of a best outcome, and of the best way down from the state in which each of these starts."""
        nodes = self.junction.nodes
        wanted: dict[int, set[int]] = {block: set() for block in self.bags}
        wanted[len(nodes) - 1].add(0)
        for block, entries in pieces:
            wanted[block].add(nodes[block].states.item(entries[0]))
        found = []
        for block, bags in reversed(self.bags.items()):
            states, chosen = {block: np.array(list(wanted[block]))}, []
            for place in bags:
                chosen.append(best[place].take(states.pop(place)))
                states |= {child: expected.take(chosen[-1]) for child, expected in nodes[place].expected.items()}
            for child, below in states.items():
                wanted[child].update(below.tolist())
            found += [BlockAssignment(block, entries) for entries in zip(*(each.tolist() for each in chosen))]
        return found

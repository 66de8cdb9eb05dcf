"""Inserting letters at indices of density zero."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import count, cycle
from typing import overload

from exact.core.certificates import Json
from exact.core.parameters.formulas import Symbolic
from exact.core.parameters.holders import formulas_of
from exact.errors import InputError, LimitError
from exact.numbers.rationals import excerpt
from exact.sequences import nodes
from exact.sequences.base import Sequence
from exact.sequences.descriptions import letter_json
from exact.sequences.finite import FiniteSequence, node_of
from exact.sequences.infinite import MAX_BLOCKS, GeometricSequence, InfiniteSequence
from exact.sequences.letters import Letter, LetterLike
from exact.sequences.nodes import EMPTY, SequenceNode
from exact.sequences.selection import require_sequence

_POSITIONS: dict[str, Callable[[int], int]] = {"powers": lambda j: 2**j, "squares": lambda j: j * j}


class _Interleaved(InfiniteSequence):
    """Letters inserted at density zero leave the cluster set as it was."""

    def __init__(self, base: InfiniteSequence, letters: list[Letter], at: str) -> None:
        super().__init__(base.space, _inserting(base, letters, at))
        self._base, self._letters, self._at = base, letters, at

    @property
    def formulas(self) -> Symbolic | None:
        return formulas_of(self._base, self._letters)

    def _in_rounds(self) -> GeometricSequence:
        return self._base._in_rounds()

    def to_json(self, stop: int | None) -> Json:
        if stop is not None:
            return super().to_json(stop)
        return {"into": self._base.to_json(None), "insert": list(map(letter_json, self._letters)), "at": self._at}


def _inserting(base: Sequence, letters: list[Letter], at: str) -> Iterator[SequenceNode]:
    taken = 0
    for j, inserted in zip(count(1), cycle([nodes.word([letter]) for letter in letters])):
        needed = _POSITIONS[at](j) - j
        stop = needed if base.length is None else min(needed, base.length)
        yield nodes.join([nodes.cut(base._reaching(stop), taken, stop), inserted if stop == needed else EMPTY])
        if stop < needed:
            return
        taken = stop


@overload
def interleave(sequence: FiniteSequence, letters: Iterable[LetterLike], at: str = "powers") -> FiniteSequence: ...
@overload
def interleave(sequence: InfiniteSequence, letters: Iterable[LetterLike], at: str = "powers") -> InfiniteSequence: ...
@overload
def interleave(sequence: Sequence, letters: Iterable[LetterLike], at: str = "powers") -> Sequence: ...
def interleave(sequence: Sequence, letters: Iterable[LetterLike], at: str = "powers") -> Sequence:
    """The sequence with some letters inserted in turn at the indices 2, 4, 8, ..., or ``at="squares"``.

    These indices have density zero, so each letter recurs and the cluster set stays the same: that is
    Fröhlich and Williamson's Proposition A.7. A prefix of length ``n`` has ``log n`` blocks, or ``sqrt n``.

    >>> from exact import Space, interleave, periodic
    >>> s = interleave(periodic(Space("ht").sequence("h")), ["t"], at="squares")
    >>> print(*s.prefix(10), "|", s.liminf([1, 0]))
    t h h t h h h h t h | 1
    """
    require_sequence(sequence)
    if at not in _POSITIONS:
        raise InputError(f"letters are inserted at 'powers' or at 'squares', not at {excerpt(at)}")
    given = node_of(sequence.space, letters)
    if not 0 < given.length <= MAX_BLOCKS:
        raise InputError(f"give from 1 to {MAX_BLOCKS:,} letters to insert")
    inserted = list(nodes.walk(given))
    if isinstance(sequence, InfiniteSequence):
        return _Interleaved(sequence, inserted, at)
    if _POSITIONS[at](MAX_BLOCKS) < (sequence.length or 0):
        raise LimitError(f"at most {MAX_BLOCKS:,} letters are inserted into a finite sequence")
    return FiniteSequence(sequence.space, nodes.join(_inserting(sequence, inserted, at)))

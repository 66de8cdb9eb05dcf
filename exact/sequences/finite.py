"""Finite sequences, compressed or observed."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Mapping, Set
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, overload

from exact.core.answers import Verdict
from exact.core.certificates import Json
from exact.core.labelled import in_rows
from exact.core.parameters.formulas import Formula, Symbolic
from exact.core.parameters.holders import formulas_of, varies
from exact.core.parameters.questions import lifted
from exact.core.spaces import GambleLike, Space, require_space
from exact.core.tables import Table
from exact.core.terms import Sort
from exact.errors import InputError, LimitError, ParameterError
from exact.numbers.rationals import Number, shorten, text, whole
from exact.sequences import equality, nodes
from exact.sequences.base import Sequence
from exact.sequences.descriptions import abridged, outline
from exact.sequences.formulas import SequenceFormula
from exact.sequences.letters import Letter, LetterLike, read_letter, simplest
from exact.sequences.nodes import Repeat, SequenceNode
from exact.sequences.questions import SequenceDescription, word_of

if TYPE_CHECKING:
    from numpy import generic
    from numpy.typing import NDArray

_FEW_LABELS = 16


class FiniteSequence(Sequence):
    """A sequence with an end. Make one with ``Space.sequence``. ``*`` repeats it and ``+`` concatenates.

    >>> from exact import Space
    >>> coin = Space("ht")
    >>> coin.sequence("ht") * 1000 + coin.sequence("h")
    Sequence of 2001 letters: [h, t] * 1000 + [h]
    """

    length: int
    takes_formulas = True

    def __init__(self, space: Space, node: SequenceNode) -> None:
        self.space, self._node, self.length = space, node, node.length

    @cached_property
    def formulas(self) -> Symbolic | None:
        """Internal. The formulas in its letters, as one tuple."""
        return formulas_of(*self._node.counts)

    def _argument(self, name: str, value: GambleLike) -> object:
        if name == "other" and not isinstance(value, FiniteSequence):
            return FiniteSequence(self.space, node_of(self.space, value))
        return super()._argument(name, value)

    def _reaching(self, stop: int) -> SequenceNode:
        return self._node

    def _blocks(self) -> Iterator[SequenceNode]:
        return iter([self._node])

    def _described(self, stop: int | None) -> SequenceNode:
        return self._node

    def _description(self) -> SequenceDescription:
        return SequenceDescription(word_of(self.space, self._node))

    def __add__(self, other: object) -> FiniteSequence:
        if isinstance(other, SequenceFormula) or (isinstance(other, Sequence) and other.length is None):
            return NotImplemented
        return FiniteSequence(self.space, nodes.append(self._node, node_of(self.space, other)))

    @overload
    def __mul__(self, times: Formula) -> SequenceFormula: ...
    @overload
    def __mul__(self, times: Number) -> FiniteSequence: ...
    def __mul__(self, times: Number | Formula) -> FiniteSequence | SequenceFormula:
        if isinstance(times, Formula):
            return self.formula * times
        body, already = (self._node.body, self._node.times) if isinstance(self._node, Repeat) else (self._node, 1)
        return FiniteSequence(self.space, nodes.repeat(body, already * whole(times, "the number of repeats")))

    __rmul__ = __mul__

    def __len__(self) -> int:
        if self.length > 10 * nodes.MAX_WALK:
            raise LimitError(f"{abridged(self.length)} letters are too many for len() and list(). Read .length")
        return self.length

    def __bool__(self) -> bool:
        return self.length > 0

    def __contains__(self, letter: object) -> bool:
        wanted = read_letter(self.space, letter)
        if varies(self, wanted):
            raise ParameterError("which letters are the same depends on the parameters. Ask has(letter, index)")
        return simplest(wanted) in map(simplest, self._node.counts)

    @lifted(Sort.TRUTH)
    def equals(self, other: FiniteSequence | Iterable[object]) -> Verdict:
        """Whether the other sequence, or list, has the same letters. An outcome is the same as its point mass.

        The certificate states a slice or a subsequence by what it was taken from.

        >>> from exact import Space, periodic
        >>> periodic(Space("ht").sequence("htt")).slice(3, 5).equals(["t", "h", "h"])
        refuted: some letter occurs more often in one than in the other
        """
        node = node_of(self.space, other)
        return equality.equals(self, other if isinstance(other, FiniteSequence) else FiniteSequence(self.space, node))

    def __eq__(self, other: object) -> bool:
        if isinstance(other, list | tuple | str):
            other = FiniteSequence(self.space, node_of(self.space, other))
        if not isinstance(other, FiniteSequence):
            return NotImplemented
        if self.space == other.space and varies(self, other):
            return self._node is other._node or bool(self.equals(other))
        return self.space == other.space and equality.difference(self.space, self._node, other._node) is None

    def __hash__(self) -> int:
        return hash(frozenset(equality.simplified(self._node).counts.items()))

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickled, (self.space, nodes.in_order([self._node]))  # parts come first, so that pickle stays shallow

    def _table(self) -> Table:
        return Table(f"Sequence of {abridged(self.length)} letters: {shorten(outline(self.space, self._node), 400)}")


def sliced(source: Sequence, start: Number, stop: Number | None) -> FiniteSequence:
    first, last = source._range(start, stop)
    found = FiniteSequence(source.space, nodes.cut(source._reaching(last), first - 1, last))

    def definition(_: int) -> Json:
        return {"slice": source._defined(last), "start": text(first), "stop": text(last)}

    if found.length <= equality.MAX_COMPARED:  # a longer one is compared by its own description
        found._derive(definition, source)
    return found


def _unpickled(space: Space, ordered: list[SequenceNode]) -> FiniteSequence:
    return FiniteSequence(space, ordered[-1])


def sequence(space: Space, letters: Iterable[LetterLike]) -> FiniteSequence:
    """The sequence of some outcomes or measures, from a list, a numpy array or any other iterable.

    An item that is itself a finite sequence stands for its letters. ``space.sequence(letters)`` is the same.

    >>> from exact import Space, sequence
    >>> print(sequence(Space("ht"), ["h", "t", "h"]).frequencies())
    (h: 2/3, t: 1/3)
    """
    require_space(space)
    return FiniteSequence(space, node_of(space, letters))


def node_of(space: Space, letters: object) -> SequenceNode:
    """The description of a finite sequence, or of the letters of one."""
    if isinstance(letters, Sequence):
        space.require_same(letters.space, "sequence")
        if not isinstance(letters, FiniteSequence):
            raise InputError("a finite sequence is needed here. Take a prefix of the infinite one")
        return letters._node
    letters = in_rows(letters)
    if isinstance(letters, Set | Mapping | bytes) or not isinstance(letters, Iterable) or hasattr(letters, "space"):
        raise InputError(f"give the letters of a sequence as a list, not {shorten(str(letters))}")
    if "numpy" in sys.modules and isinstance(letters, sys.modules["numpy"].ndarray):
        return _from_array(space, letters)
    items = letters if isinstance(letters, list | tuple) else list(islice(letters, nodes.MAX_WALK + 1))
    nodes.require_walkable(len(items))
    if set(map(type, items)) <= {str, int, bool} and len(distinct := dict.fromkeys(items)) <= 256:
        alphabet = [_letter(space, item, items) for item in distinct]
        places = {item: place for place, item in enumerate(distinct)}
        return nodes.coded(alphabet, bytes(map(places.__getitem__, items)))
    return _from_items(space, items)


def _letter(space: Space, item: object, row: int | list[object] | tuple[object, ...]) -> Letter:
    """The letter for an item. An error names its row, which is given or is looked up in a list."""
    try:
        return read_letter(space, item)
    except InputError as error:
        raise type(error)(f"row {row if isinstance(row, int) else row.index(item) + 1}: {error}") from None


def _from_items(space: Space, items: Iterable[object]) -> SequenceNode:
    parts: list[SequenceNode] = []
    letters: list[Letter] = []
    for row, item in enumerate(items, 1):
        if isinstance(item, Sequence):
            parts += [nodes.word(letters), node_of(space, item)]
            letters = []
        else:
            letters.append(_letter(space, item, row))
    return nodes.join([*parts, nodes.word(letters)])


def _from_array(space: Space, array: NDArray[generic]) -> SequenceNode:
    import numpy as np

    if array.ndim != 1:
        raise InputError(f"an array of outcomes must have one dimension, but this one has the shape {array.shape}")
    if np.ma.is_masked(array):
        raise InputError(f"row {int(np.ma.getmaskarray(array).argmax()) + 1}: the outcome is masked")
    if array.dtype.kind in "biuU":
        codes, unseen, alphabet = np.zeros(len(array), np.uint8), np.ones(len(array), bool), list[Letter]()
        while unseen.any() and len(alphabet) < _FEW_LABELS:
            first = int(unseen.argmax())
            same = np.asarray(array == array[first])
            codes += same.view(np.uint8) * np.uint8(len(alphabet))
            unseen ^= same
            alphabet.append(_letter(space, array[first].item(), first + 1))
        if not unseen.any():
            return nodes.coded(alphabet, codes.tobytes())
    return node_of(space, array.tolist())

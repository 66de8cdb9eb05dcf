"""The description of a finite sequence: words, joins and repeats, which may share parts. Nothing is expanded.

A range ``(after, stop)`` holds the indices ``after + 1`` to ``stop``.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain
from math import log10

from exact.errors import LimitError
from exact.limits import MAX_NESTING, require_digits
from exact.numbers.vectors import LONG
from exact.sequences.letters import Letter, LetterCounts

MAX_WALK = 100_000_000
_WORD = 1 << 15  # small enough for the processor's cache
_FAN = 32


class SequenceNode:
    """Nodes compare by identity, so that a shared part is worked on once."""

    length: int
    depth = 0
    counts: LetterCounts


class LetterString(SequenceNode):
    """Letters that are written out, each as one byte that is its place in ``alphabet``."""

    def __init__(self, alphabet: Sequence[Letter], codes: bytes) -> None:
        self.alphabet, self.codes, self.length = alphabet, codes, len(codes)
        self.counts = self.counts_to(self.length)

    def counts_to(self, stop: int) -> LetterCounts:
        if stop < LONG:
            found: Iterable[tuple[int, int]] = Counter(self.codes[:stop]).items()
        else:
            import numpy as np

            found = enumerate(np.bincount(np.frombuffer(self.codes, np.uint8, stop)).tolist())
        return {self.alphabet[code]: count for code, count in found if count}


class Join(SequenceNode):
    """Two or more nonempty parts in a row. Part ``i`` follows index ``offsets[i]``."""

    def __init__(self, parts: Sequence[SequenceNode]) -> None:
        self.parts, self.offsets = tuple(parts), [0, *accumulate(part.length for part in parts)]
        self.length, self.depth = self.offsets[-1], _deeper(max(part.depth for part in parts))

    @cached_property
    def running(self) -> list[LetterCounts]:
        """The counts at each offset."""
        found: list[LetterCounts] = [{}]
        for part in self.parts:
            found.append(add(dict(found[-1]), part.counts))
        return found

    @cached_property
    def counts(self) -> LetterCounts:  # type: ignore[override]
        found: dict[Letter, int] = {}
        for part in self.parts:
            add(found, part.counts)
        return found

    def spans(self, after: int, stop: int) -> Iterator[tuple[SequenceNode, int, int, int]]:
        """Each part that meets a range, with its offset and its own share of the range."""
        for place in range(bisect_right(self.offsets, after) - 1, bisect_left(self.offsets, stop)):
            part, offset = self.parts[place], self.offsets[place]
            yield part, offset, max(after - offset, 0), min(stop - offset, part.length)


class Repeat(SequenceNode):
    """A nonempty body, two or more times."""

    def __init__(self, body: SequenceNode, times: int) -> None:
        require_digits((body.length.bit_length() + times.bit_length() - 2) * log10(2))
        self.body, self.times, self.length, self.depth = body, times, body.length * times, _deeper(body.depth)
        self.counts = add({}, body.counts, times)


EMPTY = LetterString((), b"")


def _deeper(depth: int) -> int:
    if depth >= MAX_NESTING:
        raise LimitError(f"the parts of a sequence may nest at most {MAX_NESTING} deep")
    return depth + 1


def require_walkable(length: int, most: int = MAX_WALK) -> None:
    if length > most:
        raise LimitError(f"this goes through the letters one by one, which is done for at most {most:,} of them")


def add(counts: dict[Letter, int], more: LetterCounts, times: int = 1) -> dict[Letter, int]:
    """``counts``, after ``times`` times ``more`` has been added to it."""
    for letter, count in more.items():
        counts[letter] = counts.get(letter, 0) + times * count
    return counts


def coded(alphabet: Sequence[Letter], codes: bytes) -> SequenceNode:
    """The letters at these places of an alphabet of distinct letters."""
    return join(LetterString(alphabet, codes[at : at + _WORD]) for at in range(0, len(codes), _WORD))


def word(letters: Sequence[Letter]) -> SequenceNode:
    places = {letter: place for place, letter in enumerate(dict.fromkeys(letters))}
    if len(places) > 256:
        return join(word(letters[at : at + 256]) for at in range(0, len(letters), 256))
    return coded(tuple(places), bytes(map(places.__getitem__, letters)))


def join(nodes: Iterable[SequenceNode]) -> SequenceNode:
    """The nodes in a row, as a shallow tree."""
    parts = [node for node in nodes if node.length]
    if len(parts) > _FAN:
        return join(join(parts[at : at + _FAN]) for at in range(0, len(parts), _FAN))
    if len(parts) > 1:
        return Join(parts)
    return parts[0] if parts else EMPTY


def append(left: SequenceNode, right: SequenceNode) -> SequenceNode:
    """Two nodes in a row. The tree stays shallow when a sequence is built up one block at a time."""
    before, behind = (node.parts if isinstance(node, Join) else (node,) for node in (left, right))
    parts = [*before, right] if len(before) >= len(behind) else [left, *behind]
    if len(parts) > _FAN:
        depths = [part.depth for part in parts]
        pairs = list(map(max, depths, depths[1:]))
        at = pairs.index(min(pairs))
        parts[at : at + 2] = [join(parts[at : at + 2])]
    return join(parts)


def repeat(node: SequenceNode, times: int) -> SequenceNode:
    if not times or not node.length:
        return EMPTY
    return Repeat(node, times) if times > 1 else node


def cover(node: SequenceNode, after: int, stop: int) -> list[SequenceNode]:
    """Nodes that spell a range, a few for each level."""
    if after >= stop:
        return []
    if stop - after == node.length:
        return [node]
    if isinstance(node, LetterString):
        return [LetterString(node.alphabet, node.codes[after:stop])]
    if isinstance(node, Join):
        return [piece for part, _, a, b in node.spans(after, stop) for piece in cover(part, a, b)]
    assert isinstance(node, Repeat)
    (first, a), (last, b) = divmod(after, node.body.length), divmod(stop, node.body.length)
    if first == last:
        return cover(node.body, a, b)
    whole_turns = last - first - 1 if a else last - first
    middle = [repeat(node.body, whole_turns)] if whole_turns > 0 else []
    return [*(cover(node.body, a, node.body.length) if a else ()), *middle, *cover(node.body, 0, b)]


def cut(node: SequenceNode, after: int, stop: int) -> SequenceNode:
    return join(cover(node, after, stop))


def counts_to(node: SequenceNode, stop: int) -> LetterCounts:
    """How often each letter occurs among the first ``stop``."""
    found: dict[Letter, int] = {}
    while 0 < stop < node.length:
        if isinstance(node, LetterString):
            return add(found, node.counts_to(stop))
        if isinstance(node, Join):
            place = bisect_right(node.offsets, stop) - 1
            add(found, node.running[place])
            stop -= node.offsets[place]
            node = node.parts[place]
        elif isinstance(node, Repeat):
            times, stop = divmod(stop, node.body.length)
            node = node.body
            if times:
                add(found, node.counts, times)
    return add(found, node.counts) if stop else found


def letter_at(node: SequenceNode, index: int) -> Letter:
    return next(iter(cut(node, index - 1, index).counts))


def walk(node: SequenceNode) -> Iterator[Letter]:
    """Every letter in turn, in constant memory."""
    return chain.from_iterable(map(each.alphabet.__getitem__, each.codes) for each in words(node))


def words(node: SequenceNode) -> Iterator[LetterString]:
    """Words that spell the node. A short body is written out many times over, to keep the words few."""
    if isinstance(node, LetterString):
        yield node
    elif isinstance(node, Join):
        for part in node.parts:
            yield from words(part)
    elif isinstance(node, Repeat):
        body, times = node.body, node.times
        if body.length < LONG < node.length and isinstance(flat := word(list(walk(body))), LetterString):
            batch = min(times, _WORD // body.length)
            yield LetterString(flat.alphabet, flat.codes * (times % batch))
            body, times = LetterString(flat.alphabet, flat.codes * batch), times // batch
        for _ in range(times):
            yield from words(body)


def in_order(roots: Iterable[SequenceNode]) -> list[SequenceNode]:
    """Each distinct node once, after its parts."""
    found: dict[SequenceNode, None] = {}

    def visit(node: SequenceNode) -> None:
        if node not in found:
            for part in node.parts if isinstance(node, Join) else [node.body] if isinstance(node, Repeat) else ():
                visit(part)
            found[node] = None

    for root in roots:
        visit(root)
    return list(found)


def mapped(root: SequenceNode, image: Callable[[Letter], Letter]) -> SequenceNode:
    """The node with each letter replaced by its image."""
    images, built = {letter: image(letter) for letter in root.counts}, dict[SequenceNode, SequenceNode]()
    for node in in_order([root]):
        if isinstance(node, LetterString):
            alphabet = tuple(dict.fromkeys(images[letter] for letter in node.counts))
            table = bytes(alphabet.index(images[old]) if old in node.counts else 0 for old in node.alphabet)
            built[node] = LetterString(alphabet, node.codes.translate(table.ljust(256, b"\0")))
        elif isinstance(node, Join):
            built[node] = Join([built[part] for part in node.parts])
        elif isinstance(node, Repeat):
            built[node] = Repeat(built[node.body], node.times)
    return built[root]

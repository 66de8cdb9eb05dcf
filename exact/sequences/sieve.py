"""Selecting from one compressed description by another, without expanding either."""

from __future__ import annotations

from itertools import chain, compress, pairwise
from math import lcm

from exact.errors import LimitError
from exact.sequences import nodes
from exact.sequences.infinite import MAX_BLOCKS
from exact.sequences.nodes import EMPTY, Join, LetterString, Repeat, SequenceNode

_SPELLED = 64


class Sieve:
    """Selects from a window of one description by a window of another."""

    def __init__(self) -> None:
        self.known: dict[tuple[SequenceNode, int, SequenceNode, int, int], SequenceNode] = {}
        self.steps = 0

    def kept(self, data: SequenceNode, at: int, rule: SequenceNode, rule_at: int, length: int) -> SequenceNode:
        key = (*_narrowed(data, at, length), *_narrowed(rule, rule_at, length), length)
        if key not in self.known:
            self.known[key] = self._kept(*key)
        return self.known[key]

    def _kept(self, data: SequenceNode, at: int, rule: SequenceNode, rule_at: int, length: int) -> SequenceNode:
        ones = nodes.counts_to(rule, rule_at + length).get(1, 0) - nodes.counts_to(rule, rule_at).get(1, 0)
        if ones in (0, length) or len(data.counts) == 1:
            return nodes.cut(data, at, at + ones)
        if length <= _SPELLED or isinstance(data, LetterString) or isinstance(rule, LetterString):
            letters, bits = nodes.cut(data, at, at + length), nodes.cut(rule, rule_at, rule_at + length)
            return nodes.word(list(compress(nodes.walk(letters), nodes.walk(bits))))
        if isinstance(data, Repeat) and isinstance(rule, Repeat):
            period = lcm(data.body.length, rule.body.length)
            if period < length:
                once, rest = (self.kept(data, at, rule, rule_at, n) if n else EMPTY for n in (period, length % period))
                return nodes.join([nodes.repeat(once, length // period), rest])
        node, shift = max((data, at), (rule, rule_at), key=lambda window: _stride(window[0], length))
        cuts = node.offsets if isinstance(node, Join) else range(0, shift + length, _stride(node, length))
        parts = []
        for a, b in pairwise(chain([0], (cut - shift for cut in cuts if shift < cut < shift + length), [length])):
            self.steps += 1
            if self.steps > MAX_BLOCKS:
                raise LimitError(f"the subsequence needs more than {MAX_BLOCKS:,} blocks. Select from a shorter prefix")
            parts.append(self.kept(data, at + a, rule, rule_at + a, b - a))
        return nodes.join(parts)


def _stride(node: SequenceNode, length: int) -> int:
    """How coarsely a node cuts a window. A join goes before any repeat."""
    return node.body.length if isinstance(node, Repeat) else node.length + length * length


def _narrowed(node: SequenceNode, at: int, length: int) -> tuple[SequenceNode, int]:
    """The innermost node that holds a window, and the window's place in it."""
    while True:
        if isinstance(node, Join) and len(spans := list(node.spans(at, at + length))) == 1:
            node, _, at, _ = spans[0]
        elif isinstance(node, Repeat):
            at %= node.body.length
            if at + length > node.body.length:
                return node, at
            node = node.body
        else:
            return node, at

"""Selection rules, and the subsequences that they pick."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import partial
from itertools import pairwise
from math import lcm
from typing import TypeAlias, overload

from exact.core.certificates import Json
from exact.core.parameters.formulas import formula
from exact.core.parameters.holders import varies
from exact.core.spaces import Space
from exact.errors import InputError, LimitError, ParameterError
from exact.numbers.rationals import shorten, text
from exact.sequences import nodes
from exact.sequences.base import Sequence
from exact.sequences.finite import FiniteSequence, node_of
from exact.sequences.infinite import GeometricSequence, InfiniteSequence
from exact.sequences.letters import Letter, LetterLike, as_measure, read_letter, written
from exact.sequences.nodes import EMPTY, SequenceNode
from exact.sequences.patterns import periodic
from exact.sequences.sieve import Sieve

SelectionRule: TypeAlias = Sequence | Callable[[FiniteSequence], object]  # bits, or a predicate of the past

BITS = Space([0, 1])
MAX_PREDICATE = 10_000_000
MAX_STATED_SELECTION = 100_000


def selection_rule(bits: Iterable[int]) -> FiniteSequence:
    """A selection rule that keeps the indices at which its ``bits`` are 1. It is a sequence of zeros and ones.

    So ``*``, ``+``, ``periodic`` and ``geometric`` build periodic rules, and rules by blocks.

    >>> from exact import Space, periodic, select, selection_rule
    >>> odd = periodic(selection_rule([1, 0]))
    >>> print(*select(Space("ht").sequence("hhtht"), odd))
    h t t
    """
    return FiniteSequence(BITS, _bits(node_of(BITS, bits)))


def _bits(node: SequenceNode) -> SequenceNode:
    if not set(node.counts) <= {0, 1}:
        raise InputError("a selection rule holds zeros and ones, not measures")
    return node


@overload
def select(sequence: FiniteSequence, rule: SelectionRule) -> FiniteSequence: ...
@overload
def select(sequence: InfiniteSequence, rule: SelectionRule) -> InfiniteSequence: ...
@overload
def select(sequence: Sequence, rule: SelectionRule) -> Sequence: ...
def select(sequence: Sequence, rule: SelectionRule) -> Sequence:
    """The subsequence that a rule keeps. Neither is expanded.

    The rule is a sequence of zeros and ones that is at least as long. For a finite sequence, it may also be
    a predicate, which is given the letters before each index: that index is their ``length`` plus 1.

    >>> from exact import Space, select
    >>> after_heads = lambda past: past.length > 0 and past[past.length] == "h"
    >>> print(*select(Space("ht").sequence("hhtht"), after_heads))
    h t t
    """
    require_sequence(sequence)
    if callable(rule):
        if not isinstance(sequence, FiniteSequence):
            raise InputError("a predicate needs a finite sequence. Take a prefix first")
        nodes.require_walkable(sequence.length, MAX_PREDICATE)
        rule = selection_rule([bool(rule(_Past(sequence, length))) for length in range(sequence.length)])
    if not isinstance(rule, Sequence) or rule.space != BITS:
        raise InputError("a rule is a predicate or is made with selection_rule, as in periodic(selection_rule([1, 0]))")
    if rule.length is not None and (sequence.length is None or rule.length < sequence.length):
        raise InputError("the rule is shorter than the sequence. Repeat it with periodic, or take a prefix")
    found = _selected(sequence, rule)
    found._derive(partial(_definition, sequence, rule), sequence, rule)
    return found


def _definition(sequence: Sequence, rule: Sequence, count: int) -> Json | None:
    """The subsequence as a certificate states it, as far as ``count`` letters, unless that is too many to list."""
    if count > MAX_STATED_SELECTION:
        return None
    stop = _index_of_one(rule, count) if sequence.length is None else sequence.length
    if not stop or rule.counts(stop).get(1, 0) > MAX_STATED_SELECTION:
        return None
    return {"select": sequence._defined(stop), "rule": rule._defined(stop), "stop": text(stop)}


def _index_of_one(rule: Sequence, count: int) -> int:
    """The index at which a rule keeps its ``count``-th letter."""
    index = 0
    for node in rule._blocks():
        if node.counts.get(1, 0) >= count:
            break
        index, count = index + node.length, count - node.counts.get(1, 0)
    low, high = 0, node.length
    while high - low > 1:
        middle = (low + high) // 2
        if nodes.counts_to(node, middle).get(1, 0) < count:
            low = middle
        else:
            high = middle
    return index + high


def _selected(sequence: Sequence, rule: Sequence) -> Sequence:
    if isinstance(sequence, FiniteSequence):
        return FiniteSequence(sequence.space, _kept(sequence._node, rule, 0))
    if isinstance(rule, GeometricSequence):
        if not any(1 in phase for phase in rule.phases):
            raise InputError("a rule for an infinite sequence must select infinitely often")
        if isinstance(sequence, GeometricSequence) and (found := _in_rounds(sequence, rule)):
            return found
    return InfiniteSequence(sequence.space, _kept_blocks(sequence, rule))


def require_sequence(given: object) -> None:
    if not isinstance(given, Sequence):
        raise InputError(f"a sequence is needed here, not {shorten(str(given))}. Make one with space.sequence")


class _Past(FiniteSequence):
    """A prefix that is cut only if a question needs it."""

    def __init__(self, whole: FiniteSequence, length: int) -> None:
        self.space, self._whole, self.length = whole.space, whole._node, length

    @property
    def _node(self) -> SequenceNode:  # type: ignore[override]
        return nodes.cut(self._whole, 0, self.length)

    def _reaching(self, stop: int) -> SequenceNode:
        return self._whole


def _in_rounds(sequence: GeometricSequence, rule: GeometricSequence) -> GeometricSequence | None:
    """The subsequence with its rounds, where both are periodic or both can be given the same rounds."""
    space, ratio = sequence.space, sequence.ratio
    if varies(ratio, rule.ratio):
        if formula(ratio).term != formula(rule.ratio).term:
            return None
    elif ratio == rule.ratio == 1:
        head = max(sequence.head.length, rule.head.length)
        stop = head + lcm(sequence.phases[0].length, rule.phases[0].length)
        root = sequence._reaching(stop)
        first, period = (
            FiniteSequence(space, _kept(nodes.cut(root, a, b), rule, a)) for a, b in pairwise((0, head, stop))
        )
        return periodic(period).__radd__(first)
    elif ratio == 1:
        rule = _lengthened(rule, sequence)
        sequence = _cut_like(sequence, rule)
    elif rule.ratio == 1:
        sequence = _lengthened(sequence, rule)
        rule = _cut_like(rule, sequence)
    parts, rules = (sequence.head, *sequence.phases), (rule.head, *rule.phases)
    is_same_ratio = varies(ratio) or sequence.ratio == rule.ratio
    if not is_same_ratio or [part.length for part in parts] != [part.length for part in rules]:
        return None
    first, *phases = (FiniteSequence(space, _kept(part._node, bits, 0)) for part, bits in zip(parts, rules))
    return GeometricSequence(first, filter(None, phases), rule.ratio)


def _lengthened(growing: GeometricSequence, steady: GeometricSequence) -> GeometricSequence:
    """The same sequence with early rounds in its head, so that each phase is whole periods of a periodic one."""
    period, ratio = steady.phases[0].length, growing._growth.numerator
    if growing._growth.denominator > 1:
        return growing
    rounds = max(period, steady.head.length).bit_length()
    while rounds and _fits(growing, steady, ratio ** (rounds - 1)):
        rounds -= 1
    if not _fits(growing, steady, factor := ratio**rounds):
        return growing
    head = growing.prefix(_before(growing, factor))
    return GeometricSequence(head, (phase * factor for phase in growing.phases), growing.ratio)


def _before(growing: GeometricSequence, factor: int) -> int:
    """The number of letters before the round that repeats each phase ``factor`` times."""
    one_round = sum(phase.length for phase in growing.phases)
    return growing.head.length + int(one_round * (factor - 1) / (growing._growth - 1))


def _fits(growing: GeometricSequence, steady: GeometricSequence, factor: int = 1) -> bool:
    whole_periods = all(phase.length * factor % steady.phases[0].length == 0 for phase in growing.phases)
    return whole_periods and _before(growing, factor) >= steady.head.length


def _cut_like(steady: GeometricSequence, growing: GeometricSequence) -> GeometricSequence:
    """A periodic sequence with the rounds of a growing one, if they fit."""
    if not _fits(growing, steady):
        return steady
    head = growing.head.length
    phases = (steady.slice(head + 1, head + phase.length) for phase in growing.phases)
    return GeometricSequence(steady.prefix(head), phases, growing.ratio)


def _kept_blocks(sequence: Sequence, rule: Sequence) -> Iterator[SequenceNode]:
    offset = 0
    for block in sequence._blocks():
        yield _kept(block, rule, offset)
        offset += block.length


def _kept(data: SequenceNode, rule: Sequence, offset: int) -> SequenceNode:
    """The letters of ``data`` that the rule keeps, where they follow the index ``offset``."""
    if not data.length:
        return EMPTY
    try:
        return Sieve().kept(data, 0, _bits(rule._reaching(offset + data.length)), offset, data.length)
    except RecursionError:
        raise LimitError("the sequence and the rule nest too deeply to be combined") from None


@overload
def revealing_rule(sequence: FiniteSequence, measure: LetterLike) -> FiniteSequence: ...
@overload
def revealing_rule(sequence: InfiniteSequence, measure: LetterLike) -> InfiniteSequence: ...
@overload
def revealing_rule(sequence: Sequence, measure: LetterLike) -> Sequence: ...
def revealing_rule(sequence: Sequence, measure: LetterLike) -> Sequence:
    """The selection rule that reveals a measure, as in Fröhlich and Williamson's Proposition 3.8.

    For a finite, periodic or geometric sequence it keeps each index that holds the measure. For any other,
    the ``j``-th block from which it keeps anything gives the letters within ``1 / 2**j`` of the measure.

    >>> from exact import Space, by_digit, revealing_rule, select
    >>> p, q = ["1/3", "2/3"], ["2/3", "1/3"]
    >>> s = by_digit(Space("ht").sequence([p, q]), 2)
    >>> print(*select(s, revealing_rule(s, q)).cluster_set())
    (h: 2/3, t: 1/3)
    """
    require_sequence(sequence)
    space = sequence.space
    letter = read_letter(space, measure)
    wanted = as_measure(space, letter)

    def marked(node: SequenceNode, radius: Fraction | int = 0) -> FiniteSequence:
        def near(other: Letter) -> int:
            if varies(other, wanted):
                raise ParameterError("a rule is one for all values, but which letters agree depends on the parameters")
            gap = as_measure(space, other).vector.plus(-1, wanted.vector)
            return int(gap.dot(gap) <= radius**2)

        return FiniteSequence(BITS, nodes.mapped(node, near))

    def ever_nearer() -> Iterator[SequenceNode]:
        radius = Fraction(1, 2)
        for block in sequence._blocks():
            yield (bits := marked(block, radius))._node
            radius /= 2 if 1 in bits else 1

    if isinstance(sequence, FiniteSequence):
        return marked(sequence._node)
    if not isinstance(sequence, GeometricSequence):
        return InfiniteSequence(BITS, ever_nearer())
    phases = [marked(phase._node) for phase in sequence.phases]
    if not any(1 in phase for phase in phases):
        raise InputError(f"{written(space, letter)} does not recur in the sequence, so no rule reveals it")
    return GeometricSequence(marked(sequence.head._node), phases, sequence.ratio)

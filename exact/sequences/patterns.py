"""The ways to make an infinite sequence."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import count
from typing import TypeAlias, overload

from exact.core.arguments import in_order
from exact.core.parameters.formulas import Formula, FormulaLike, Scalar, scalar
from exact.core.parameters.holders import with_ranges
from exact.core.parameters.ranges import ParametersLike
from exact.core.parameters.whole import bound_name
from exact.core.spaces import Space
from exact.errors import InputError, LimitError
from exact.numbers.rationals import Number, whole
from exact.sequences.base import Sequence
from exact.sequences.descriptions import abridged
from exact.sequences.finite import FiniteSequence, node_of
from exact.sequences.formulas import SequenceFormula
from exact.sequences.infinite import GeometricSequence, InfiniteSequence
from exact.sequences.letters import LetterLike

Block: TypeAlias = FiniteSequence | Iterable[LetterLike]
Phases: TypeAlias = Iterable[FiniteSequence]


@overload
def periodic(period: FiniteSequence) -> GeometricSequence: ...
@overload
def periodic(period: SequenceFormula) -> SequenceFormula: ...
def periodic(period: FiniteSequence | SequenceFormula) -> GeometricSequence | SequenceFormula:
    """The sequence that repeats a finite one, its ``period``, for ever.

    >>> from exact import Space, periodic
    >>> coin = Space("ht")
    >>> print(*periodic(coin.sequence([["1/3", "2/3"], ["2/3", "1/3"]])).cluster_set())
    (h: 1/2, t: 1/2)
    """
    return period.for_ever() if isinstance(period, SequenceFormula) else _rounds([period], Fraction(1))


def geometric(phases: Phases, ratio: FormulaLike, *, parameters: ParametersLike | None = None) -> GeometricSequence:
    """The sequence whose round ``j = 0, 1, ...`` repeats each phase in turn ``ceil(ratio**j)`` times.

    If the ratio is a formula in ``parameters``, the result has only its limits, as formulas.

    >>> from exact import Space, geometric
    >>> coin = Space("ht")
    >>> s = geometric([coin.sequence("t"), coin.sequence("hh")], 4)
    >>> print(s.liminf([1, 0]), s.limsup([1, 0]))
    1/3 2/3
    """
    growth = scalar(ratio)
    if isinstance(growth, Formula):
        growth = Formula(growth.term, with_ranges([growth], parameters).parameters)
    elif growth <= 1:
        raise InputError(f"the ratio must be above 1, not {abridged(growth)}. For no growth, use periodic")
    listing = isinstance(phases, Iterable) and not isinstance(phases, Sequence)
    return _rounds(list(in_order(phases, "the phases")) if listing else [], growth)


def _rounds(phases: list[FiniteSequence], ratio: Scalar) -> GeometricSequence:
    if not phases or not all(isinstance(phase, FiniteSequence) and phase for phase in phases):
        raise InputError("a period, or each phase in a list, must be a finite sequence with at least one letter")
    for phase in phases:
        phases[0].space.require_same(phase.space, "phase")
    return GeometricSequence(phases[0] * 0, phases, ratio)


def by_digit(letters: FiniteSequence, place: Number) -> GeometricSequence:
    """The sequence whose letter at an index is chosen by that index's ``place``-th most significant digit.

    The digit 0 takes the first of ``letters``, 1 the second, and so on: their number is the base.
    An index with fewer digits takes the first. Fröhlich and Williamson's Example 3.2 is:

    >>> from exact import Space, by_digit
    >>> s = by_digit(Space("ht").sequence([["1/3", "2/3"], ["2/3", "1/3"]]), 2)
    >>> print(s.liminf([1, 0]), s.limsup([1, 0]))
    4/9 1/2
    """
    if not isinstance(letters, FiniteSequence) or not 2 <= letters.length <= 100:
        raise InputError("give a finite sequence of 2 to 100 letters, one for each digit")
    base, position = letters.length, whole(place, "the place of the digit", least=1)
    if position > 10 or base**position > 1024:
        raise LimitError("the base to the power of the place may be at most 1,024")
    single = [letters.slice(digit, digit) for digit in range(1, base + 1)]
    shortest = base ** (position - 1)
    phases = [single[leading % base] for leading in range(shortest, base * shortest)]
    return GeometricSequence(single[0] * (shortest - 1), phases, Fraction(base))


def from_blocks(space: Space, blocks: Iterable[Block] | Callable[[int], Block]) -> InfiniteSequence:
    """The sequence of the blocks that a generator yields, or that a function gives for 1, 2, 3 and so on.

    A block is a finite sequence or a list of letters, on ``space``. Blocks are drawn as they are needed. No limit is
    claimed.

    >>> from exact import Space, from_blocks
    >>> coin = Space("ht")
    >>> s = from_blocks(coin, lambda j: coin.sequence("ht"[j % 2]) * 2 ** (j * j))
    >>> print(s.highest_average([1, 0], stop=500))
    8/9
    """
    if not callable(blocks) and (isinstance(blocks, Sequence) or not isinstance(blocks, Iterable)):
        raise InputError("give the blocks by a generator, or by a function of 1, 2, 3 and so on")
    source = map(blocks, count(1)) if callable(blocks) else in_order(blocks, "the blocks")
    return InfiniteSequence(space, (node_of(space, block) for block in source))


def blocks_by_formula(space: Space, block: Callable[[Formula], object]) -> SequenceFormula:
    """The sequence of the blocks for 1, 2, 3 and so on, from one formula for all. So it has proofs about every index.

    The function is called once, with a formula for the number of the block. It gives a finite sequence on ``space``, or
    a list of such and of letters. A number of repeats and the masses of a letter may be formulas.

    >>> from exact import Parameters, Space, blocks_by_formula
    >>> coin, n = Space("ht"), Parameters({"n": "1.."})["n"]
    >>> s = blocks_by_formula(coin, lambda j: [coin.sequence("t") * j, "h"])
    >>> s.has("h", n * (n + 3) / 2).for_all().status
    'holds'
    """
    if not callable(block):
        raise InputError("give the blocks by a function of their number, as in lambda j: word * j")
    found = block(number := bound_name("j"))
    return SequenceFormula.joined(space, found if isinstance(found, list | tuple | str) else [found]).as_blocks(number)

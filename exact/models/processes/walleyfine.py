"""The estimator of Walley and Fine, and a sequence on which it never settles."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from itertools import accumulate, count, islice
from math import floor

from exact.core.answers import Evidence, Listing, Value, Verdict
from exact.core.certificates import Certificate
from exact.core.gambles import Gamble
from exact.core.parameters.holders import varies
from exact.core.progress import track
from exact.core.spaces import GambleLike
from exact.core.tables import Table, Tabular
from exact.errors import InputError, LimitError, ParameterError
from exact.limits import MAX_DIGITS
from exact.models.processes.windows import Window, window_start
from exact.numbers.rationals import Number, rational, rounded, shorten, text, whole
from exact.sequences import FiniteSequence, InfiniteSequence, Sequence, from_blocks
from exact.sequences.base import read_index
from exact.sequences.descriptions import as_json
from exact.sequences.finite import node_of
from exact.sequences.letters import whole_values
from exact.sequences.nodes import walk
from exact.sequences.selection import require_sequence

MAX_TRAJECTORY = 2_000_000


def walley_fine(
    sequence: Sequence, gamble: GambleLike, n: Number | None = None, window: Window = None
) -> tuple[Value, Value]:
    """The least and the greatest average of a gamble on a sequence, at the indices from ``window(n)`` to ``n``.

    The window is a function of ``n`` or a number, and is rounded up. It is ``sqrt(n)`` unless it is given.
    Each has the first ``index`` at which it is reached.

    >>> from exact import Space, walley_fine
    >>> s = Space("ht").sequence("hhhttttht")
    >>> print(*walley_fine(s, [1, 0]), *walley_fine(s, [1, 0], 8, window=lambda n: n // 2))
    3/7 1 3/7 3/4
    """
    require_sequence(sequence)
    stop = read_index(sequence, n)
    start = window_start(window, stop)
    return sequence.lowest_average(gamble, start, stop), sequence.highest_average(gamble, start, stop)


def _lowest_indices(sums: list[int], starts: list[int]) -> Iterator[int]:
    """For each ``n``, where the average is least in its window. The stack holds the indices that no later one beats."""
    stack: list[int] = []
    for n, start in enumerate(track(starts, "windows", len(starts)), 1):
        while stack and sums[stack[-1]] * n >= sums[n] * stack[-1]:
            stack.pop()
        stack.append(n)
        yield stack[bisect_left(stack, start)]


def walley_fine_trajectory(
    sequence: Sequence, gamble: GambleLike, stop: Number | None = None, window: Window = None
) -> Listing[tuple[Fraction, Fraction]]:
    """The pair of Walley-Fine estimates at each of the indices from 1 to ``stop``.

    The other parameters are those of ``walley_fine``.

    >>> from exact import Space, walley_fine_trajectory
    >>> print(*(lower for lower, upper in walley_fine_trajectory(Space("ht").sequence("htthh"), [1, 0])))
    1 1/2 1/3 1/3 1/3
    """
    require_sequence(sequence)
    last, read = read_index(sequence, stop), sequence.space.gamble(gamble)
    if last > MAX_TRAJECTORY:
        raise LimitError(f"a trajectory may have {MAX_TRAJECTORY:,} points. Ask walley_fine at the indices you need")
    root = node_of(sequence.space, sequence.prefix(last))
    if varies(read, sequence):
        raise ParameterError("a trajectory is a list of numbers. With parameters, ask walley_fine at each index")
    values, scale = whole_values(read, root.counts)
    sums = list(accumulate(map(values.__getitem__, walk(root)), initial=0))
    starts = [window_start(window, n) for n in range(1, last + 1)]
    average = cache(lambda index: Fraction(sums[index], scale * index))
    sides = (map(average, _lowest_indices(side, starts)) for side in (sums, [-total for total in sums]))
    lowest, highest = sides
    points = list(zip(lowest, highest))

    def certify() -> Certificate:
        problem = {"sequence": sequence.to_json(last), "gamble": read.to_json(), "starts": starts}
        written = cache(text)
        answer = [[written(lower), written(upper)] for lower, upper in points]
        return Certificate({"kind": "estimation.trajectory", **problem}, answer, {})

    reason = f"the least and greatest average of {read} in the window of each index up to {last:,}"
    return Listing(points, Evidence(certify, reason), "Walley-Fine estimates")


@dataclass(frozen=True, init=False, repr=False)
class SlowSequence(Tabular):
    """A sequence of two words on which the Walley-Fine estimates of a gamble do not converge, whatever the window.

    Block ``j`` repeats the words ``first`` and ``second`` in turn, until every average in the window of its last index
    is within ``within / j`` of the word's own. ``within`` is a quarter of the gap between the words unless it is given.
    See Fröhlich and Williamson, Proposition 5.3 for words of measures, and Corollary 5.4 for words of outcomes.

    >>> from exact import SlowSequence, Space
    >>> coin = Space("ht")
    >>> slow = SlowSequence(coin.sequence("t"), coin.sequence("h"), [1, 0])
    >>> print(slow.checkpoints(3), bool(slow.oscillates(6)))
    (1, 65, 1048641) True
    """

    words: tuple[FiniteSequence, FiniteSequence]
    gamble: Gamble
    window: Window
    within: Fraction

    def __init__(
        self,
        first: FiniteSequence,
        second: FiniteSequence,
        gamble: GambleLike,
        window: Window = None,
        within: Number | None = None,
    ) -> None:
        if not all(isinstance(word, FiniteSequence) and word for word in (first, second)):
            raise InputError("give two finite sequences to repeat, as in space.sequence([p]) and space.sequence([q])")
        first.space.require_same(second.space, "second word")
        read = first.space.gamble(gamble)
        if varies(first, second, read, within):
            raise ParameterError("a slow sequence takes no parameter, since the lengths of its blocks are rounded")
        gap = abs(first.average(read) - second.average(read))
        if not gap:
            raise InputError("the two words have the same average, so the estimates converge")
        near = gap / 4 if within is None else rational(within)
        if not 0 < near < gap / 2:
            raise InputError(f"the tolerance must be above 0 and below {text(gap / 2)}, half the gap between the words")
        vars(self).update(words=(first, second), gamble=read, window=window, within=near)

    def _repeats(self) -> Iterator[tuple[FiniteSequence, int, int]]:
        """Each word with the number of its repeats, and the length after them."""
        length, total = 0, Fraction(0)
        for block in count(1):
            word = self.words[1 - block % 2]
            mean = Fraction(word.average(self.gamble))
            drift = abs(total - length * mean) + (word.length - 1) * (self.gamble.max() - self.gamble.min())
            settled = max(length + 1, floor(drift * block / self.within) + 1)
            times = self._enough(length, word.length, settled, block)
            length, total = length + times * word.length, total + times * word.length * mean
            yield word, times, length

    def _enough(self, length: int, step: int, settled: int, block: int) -> int:
        """A power of 2 of repeats after which the window starts at ``settled`` or later."""

        def late(exponent: int) -> bool:
            return window_start(self.window, length + (step << exponent)) >= settled

        low = high = max((settled - length) // step, 1).bit_length() - 1
        while not late(high):
            if high >= 3 * MAX_DIGITS:
                raise LimitError(
                    f"block {block} would need a length of more than {MAX_DIGITS:,} digits. "
                    "The window must tend to infinity, and a slow one allows only a few blocks"
                )
            low, high = high + 1, min(2 * high + 1, 3 * MAX_DIGITS)
        return 1 << bisect_left(range(high + 1), True, low, high, key=late)

    @cached_property
    def sequence(self) -> InfiniteSequence:
        """The whole sequence."""
        return from_blocks(self.gamble.space, (word * times for word, times, _ in self._repeats()))

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "sequence"}

    def checkpoints(self, blocks: int) -> tuple[int, ...]:
        """The last index of each of the first blocks."""
        number = whole(blocks, "the number of blocks", least=1)
        if number > 1000:
            raise LimitError("at most 1,000 blocks of a slow sequence are built")
        return tuple(length for _, _, length in islice(self._repeats(), number))

    def oscillates(self, blocks: int) -> Verdict:
        """Whether at the checkpoints of the first ``blocks`` the estimates are in turn near the two words.

        This is about a prefix only. The verdict has those ``indices``, and the ``estimates`` there.

        >>> from exact import SlowSequence, Space
        >>> SlowSequence(Space("ht").sequence("t"), Space("ht").sequence("h"), [1, 0]).oscillates(2).status
        'holds'
        """
        ends = self.checkpoints(whole(blocks, "the number of blocks", least=2))
        windows = [(window_start(self.window, end), end) for end in ends]
        means = [Fraction(word.average(self.gamble)) for word in self.words]
        estimates = [walley_fine(self.sequence, self.gamble, end, start) for start, end in windows]
        assert all(abs(value - means[i % 2]) < self.within for i, pair in enumerate(estimates) for value in pair)

        def certify() -> Certificate:
            stated = as_json({"gamble": self.gamble, "windows": windows, "levels": means, "within": self.within})
            problem = {"kind": "estimation.oscillation", "sequence": self.sequence.to_json(ends[-1]), **stated}
            return Certificate(problem, True, {})

        def table() -> str:
            rows = [[text(end), *(f"{rounded(v):g}" for v in pair)] for end, pair in zip(ends, estimates)]
            return f"{reason}:\n{Table('', ['index', 'lower', 'upper'], rows)}"

        reason = (
            f"at {len(ends)} indices up to {shorten(text(ends[-1]))}, both estimates are in turn within "
            f"{text(self.within)} of {text(means[0])} and of {text(means[1])}. A prefix proves no limit"
        )
        return Verdict(True, Evidence(certify, reason, table, indices=ends, estimates=tuple(estimates)))

    def _table(self) -> Table:
        return Table(f"Slow sequence for the averages of {self.gamble}")

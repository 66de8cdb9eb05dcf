"""The lowest running average in a range, and the first index past a bound, from the description alone.

Both rest on one pass: give each letter the weight ``value - x``, and find the prefix of least weight.
It is negative exactly when some average is below ``x``.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import accumulate
from operator import le, lt

from exact.numbers.rational_functions import current_point
from exact.numbers.vectors import LONG
from exact.sequences.letters import Letter, weighted_sum
from exact.sequences.nodes import Join, LetterString, Repeat, SequenceNode, counts_to, cover

Values = Mapping[Letter, int]  # with parameters, rational functions stand in for the integers
Below = Callable[[int, int], bool]


class _PrefixSums(dict[Letter, int]):
    """The weights ``bottom * value - top`` of the letters, and the lightest prefix of each node."""

    def __init__(self, values: Values, top: int, bottom: int) -> None:
        self.worth, self.top, self.bottom = values, top, bottom
        self._lightest: dict[SequenceNode, tuple[int, int]] = {}

    def __missing__(self, letter: Letter) -> int:
        weight = self[letter] = self.bottom * self.worth.get(letter, 0) - self.top
        return weight

    def floor(self, node: SequenceNode) -> int:
        """A quick lower bound on the weight of every prefix."""
        return sum(count * weight for letter, count in node.counts.items() if (weight := self[letter]) < 0)

    def lightest(self, node: SequenceNode) -> tuple[int, int]:
        """The least weight of a nonempty prefix, and the first length that has it."""
        if node in self._lightest:
            return self._lightest[node]
        if isinstance(node, LetterString):
            found = self._lightest_of_word(node)
        elif isinstance(node, Repeat):
            found, step = self.lightest(node.body), weighted_sum(node.body.counts, self)
            if step < 0:
                found = found[0] + (node.times - 1) * step, found[1] + node.length - node.body.length
        else:
            assert isinstance(node, Join)
            before, options = 0, []
            for part, offset in zip(node.parts, node.offsets):
                weight, index = self.lightest(part)
                options.append((before + weight, offset + index))
                before += weighted_sum(part.counts, self)
            found = min(options)
        self._lightest[node] = found
        return found

    def _lightest_of_word(self, node: LetterString) -> tuple[int, int]:
        table = [self[letter] for letter in node.alphabet]
        if node.length >= LONG and not current_point() and max(map(abs, table)) * node.length < 2**63:
            import numpy as np

            sums = np.array(table, np.int64).take(np.frombuffer(node.codes, np.uint8)).cumsum()
            place = int(sums.argmin())
            return int(sums[place]), place + 1
        running = list(accumulate(map(table.__getitem__, node.codes)))
        return (least := min(running)), running.index(least) + 1

    def first_below(self, node: SequenceNode, level: int, below: Below) -> int:
        """The length of the first prefix whose weight is ``below`` the level. There must be one."""
        if isinstance(node, LetterString):
            running = accumulate(self[node.alphabet[code]] for code in node.codes)
            return next(index for index, weight in enumerate(running, 1) if below(weight, level))
        if isinstance(node, Repeat):
            spare, step = self.lightest(node.body)[0] - level, weighted_sum(node.body.counts, self)
            skipped = _turns_until(below, spare, step, node.times)
            return skipped * node.body.length + self.first_below(node.body, level - skipped * step, below)
        assert isinstance(node, Join)
        place = 0
        while not below(self.lightest(node.parts[place])[0], level):
            level -= weighted_sum(node.parts[place].counts, self)
            place += 1
        return node.offsets[place] + self.first_below(node.parts[place], level, below)


def _turns_until(below: Below, spare: int, step: int, times: int) -> int:
    """The least number of steps that take the spare weight below 0. It is less than ``times``."""
    if below(spare, 0):
        return 0
    if not current_point():
        whole, rest = divmod(spare, -step)
        return whole if below(rest, 0) else whole + 1
    too_few, enough = 0, times - 1  # a field has no rounding
    while enough - too_few > 1:
        middle = (too_few + enough) // 2
        too_few, enough = (too_few, middle) if below(spare + middle * step, 0) else (middle, enough)
    return enough


def _blocks(root: SequenceNode, values: Values, start: int, stop: int) -> Iterator[tuple[SequenceNode, int, int]]:
    """The blocks of a range, each with the length and the sum before it. A shared join is opened only once."""
    length, before = start - 1, weighted_sum(counts_to(root, start - 1), values)
    waiting, opened = cover(root, length, stop)[::-1], set()
    while waiting:
        node = waiting.pop()
        if isinstance(node, Join) and node not in opened:
            opened.add(node)
            waiting += node.parts[::-1]
        else:
            yield node, length, before
            length, before = length + node.length, before + weighted_sum(node.counts, values)


def lowest(root: SequenceNode, values: Values, start: int, stop: int) -> tuple[int, int]:
    """The sum and the first index at which the running average is least.

    The best of the blocks' ends is the first guess. Newton's iteration then improves it within each block.
    """
    blocks = list(_blocks(root, values, start, stop))
    best, index = weighted_sum(counts_to(root, stop), values), stop
    for _, length, before in blocks[1:]:
        if before * index < best * length:
            best, index = before, length
    weights = _PrefixSums(values, best, index)
    for node, length, before in blocks:
        while (carried := weights.bottom * before - weights.top * length) + weights.floor(node) <= 0:
            weight, place = weights.lightest(node)
            if (carried + weight, length + place) >= (0, index):
                break
            best, index = before + weighted_sum(counts_to(node, place), values), length + place
            if carried + weight == 0:
                break
            weights = _PrefixSums(values, best, index)
    return best, index


def index_below(
    root: SequenceNode, values: Values, bound: tuple[int, int], start: int, stop: int, *, strict: bool, is_first: bool
) -> int | None:
    """An index at which the average is below the fraction ``bound``, or if not ``strict`` at most that.

    The first one moves with a parameter through each index of a repeat. Any other is in its first or last period.
    """
    weights, below = _PrefixSums(values, *bound), lt if strict else le
    for node, length, before in _blocks(root, values, start, stop):
        level = weights.top * length - weights.bottom * before
        if (
            is_first and isinstance(node, LetterString) and current_point()
        ):  # a running minimum would need far more signs
            running = enumerate(accumulate(weights[node.alphabet[code]] for code in node.codes), length + 1)
            if index := next((index for index, weight in running if below(weight, level)), None):
                return index
        elif below(weights.floor(node), level) and below(weights.lightest(node)[0], level):
            return length + (weights.first_below(node, level, below) if is_first else weights.lightest(node)[1])
    return None

"""The steps of Fröhlich and Williamson's construction, Lemmas A.8 to A.11 and the pair subroutine."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import ceil, floor, isqrt

from exact.core.arguments import positive
from exact.core.measures import Measure
from exact.core.spaces import MeasureLike, Space
from exact.errors import InputError
from exact.numbers.rationals import Number, text, whole
from exact.numbers.vectors import dot
from exact.sequences import nodes
from exact.sequences.finite import FiniteSequence, node_of
from exact.sequences.geometry import ScaledPoint, Weights, combination, nearest, squared_distance
from exact.sequences.letters import (
    Letter,
    LetterLike,
    MeasuresLike,
    as_point,
    mean,
    read_measure,
    read_measures,
    require_numbers,
)
from exact.sequences.nodes import SequenceNode


def word_length(size: int, delta: Fraction) -> int:
    """The paper's ``v``: words of this length approximate any point to within less than ``delta``."""
    return ceil(4 * (size + 1) / delta) + 1


def safe_length(size: int, delta: Fraction) -> int:
    """The paper's ``l``: from this length on, one word moves the average by at most ``delta``."""
    length = word_length(size, delta)
    return max(1, ceil(2 * length / delta - length))


class Builder:
    """A sequence of given letters that grows block by block."""

    def __init__(self, space: Space, letters: Sequence[Letter], begun: SequenceNode = nodes.EMPTY) -> None:
        self.space, self.size, self.letters = space, len(space), letters
        self.hull = [as_point(space, letter) for letter in letters]
        self.single = [nodes.word([letter]) for letter in letters]
        self.blocks, self.counts, self.length = [begun], dict(begun.counts), begun.length
        self._words: dict[tuple[ScaledPoint, int], SequenceNode] = {}

    def sequence(self) -> FiniteSequence:
        return FiniteSequence(self.space, nodes.join(self.blocks))

    def average(self) -> ScaledPoint:
        return mean(self.counts, self.size)

    def append(self, block: SequenceNode) -> None:
        self.blocks.append(block)
        self.length += block.length
        nodes.add(self.counts, block.counts)

    def weights(self, centre: ScaledPoint) -> Weights:
        """A point as a mixture of affinely independent letters."""
        found = nearest(self.hull, centre)
        if combination(self.hull, found) != centre:
            raise InputError(f"{centre.measure(self.space)} is outside the convex hull of the measures")
        return found

    def word(self, centre: ScaledPoint, length: int) -> SequenceNode:
        """Each letter as often as its weight allows, and then the first letter for what is left."""
        if (centre, length) not in self._words:
            times = [(place, floor(weight * length)) for place, weight in self.weights(centre).items()]
            times.append((0, length - sum(count for _, count in times)))
            self._words[centre, length] = nodes.join(nodes.repeat(self.single[place], count) for place, count in times)
        return self._words[centre, length]

    def repeats_to_enter(self, word: SequenceNode, centre: ScaledPoint, delta: Fraction) -> int:
        """The fewest repeats after which the average is nearer than ``delta`` to the centre, as the word's is."""
        # After t repeats the sum is a line in t, so being in the ball is a quadratic inequality.
        now, then = self.average(), mean(word.counts, self.size)
        past = _offset(now, centre, delta, then.scale // word.length)
        step = _offset(then, centre, delta, now.scale // self.length)
        a, b, c = (dot(x, y) - r * s for (x, r), (y, s) in ((step, step), (past, step), (past, past)))
        return 0 if c < 0 else (b + isqrt(b * b - a * c)) // -a + 1

    def approach(self, centre: ScaledPoint, delta: Fraction) -> None:
        word = self.word(centre, word_length(self.size, delta))
        self.append(nodes.repeat(word, self.repeats_to_enter(word, centre, delta)))

    def grow(self, centre: ScaledPoint, delta: Fraction, length: int) -> None:
        word = self.word(centre, word_length(self.size, delta))
        self.append(nodes.repeat(word, max(0, -((self.length - length) // word.length))))


def _offset(average: ScaledPoint, centre: ScaledPoint, delta: Fraction, factor: int) -> tuple[list[int], int]:
    """How far a sum of letters is from the centre's, and how far it may be, both times one whole number."""
    gap, scale = average.minus(centre)
    return [entry * factor * delta.denominator for entry in gap], scale * factor * delta.numerator


def _continuing(sequence: FiniteSequence, centre: MeasureLike, measures: MeasuresLike) -> tuple[Builder, ScaledPoint]:
    if not isinstance(sequence, FiniteSequence) or not sequence:
        raise InputError("a finite sequence with at least one letter is needed here")
    space = sequence.space
    letters, point = read_measures(space, measures), read_measure(space, centre)
    require_numbers(sequence, letters, point)
    return Builder(space, letters, sequence._node), ScaledPoint.of(point)


def concatenate(first: FiniteSequence, *others: FiniteSequence | Iterable[LetterLike]) -> FiniteSequence:
    """The ``first`` finite sequence and then the ``others``, as with ``+``.

    Their averages mix in proportion to their lengths (Lemma A.8).

    >>> from exact import Space, concatenate
    >>> print(concatenate(Space("ht").sequence("hhh"), "t").frequencies())
    (h: 3/4, t: 1/4)
    """
    if not isinstance(first, FiniteSequence):
        raise InputError("the first of the parts must be a finite sequence")
    return FiniteSequence(first.space, nodes.join(node_of(first.space, part) for part in (first, *others)))


def approximating_word(point: Measure, length: Number, measures: MeasuresLike = None) -> FiniteSequence:
    """A word of ``measures``, or of outcomes, whose average is within ``4 (k + 1) / length`` of a point (Lemma A.10).

    >>> from exact import Space, approximating_word
    >>> print(*approximating_word(Space("abc").measure(["1/6", "5/12", "5/12"]), 7))
    a b b c c a a
    """
    if not isinstance(point, Measure):
        raise InputError("the point must be a measure. Make one with space.measure")
    letters = read_measures(point.space, measures)
    require_numbers(point, letters)
    builder = Builder(point.space, letters)
    centre = ScaledPoint.of(read_measure(point.space, point))
    return FiniteSequence(point.space, builder.word(centre, whole(length, "the length of a word", least=1)))


def approach(
    sequence: FiniteSequence, centre: MeasureLike, delta: Number, measures: MeasuresLike = None
) -> FiniteSequence:
    """The pair subroutine: append a centre's word until the average is nearer than ``delta`` to that centre.

    The word follows the ``sequence``, and is made of ``measures``, or without them of outcomes.

    >>> from exact import Space, approach
    >>> approach(Space("ht").sequence("h") * 1000, [0, 1], "1/10")
    Sequence of 14189 letters: [h] * 1000 + [t] * 121 * 109
    """
    builder, point = _continuing(sequence, centre, measures)
    builder.approach(point, positive(delta))
    return builder.sequence()


def stay_and_grow(
    sequence: FiniteSequence, centre: MeasureLike, delta: Number, length: Number, measures: MeasuresLike = None
) -> FiniteSequence:
    """Append a centre's word until there are ``length`` letters, staying within ``2 * delta`` of it (Lemma A.11).

    The sequence must end nearer than ``delta`` to the centre, and so does the result.
    The word is made of ``measures``, or without them of outcomes.

    >>> from exact import Space, stay_and_grow
    >>> fair = Space("ht").measure(["1/2", "1/2"])
    >>> grown = stay_and_grow(fair.space.sequence("ht") * 200, fair, "1/4", 10**50)
    >>> bool(grown.stays_within("1/2", fair, start=400))
    True
    """
    (builder, point), radius = _continuing(sequence, centre, measures), positive(delta)
    if squared_distance(builder.average(), point) >= radius**2:
        raise InputError(f"the average is not nearer than {text(radius)} to the centre. Approach it first")
    if sequence.length < (needed := safe_length(builder.size, radius)):
        raise InputError(f"to stay near the centre at this tolerance, the sequence needs {text(needed)} letters first")
    builder.grow(point, radius, whole(length, "the length"))
    return builder.sequence()

"""The questions that every sequence answers, finite or not."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property, wraps
from typing import TYPE_CHECKING, TypeVar, cast

from exact.core.answers import Value, Verdict
from exact.core.certificates import Json
from exact.core.gambles import Gamble
from exact.core.measures import Measure
from exact.core.parameters.formulas import Formula, ScalarLike, Symbolic, scalar
from exact.core.parameters.holders import varies
from exact.core.parameters.questions import lifted, read_argument
from exact.core.spaces import GambleLike, Outcome, Space
from exact.core.tables import Tabular
from exact.core.terms import Sort
from exact.errors import InputError, LimitError, ParameterError
from exact.numbers.rationals import Number, whole
from exact.numbers.rings import stand_in
from exact.sequences import averages, coverage, tubes
from exact.sequences.descriptions import abridged, rules_json
from exact.sequences.formulas import SequenceFormula
from exact.sequences.letters import LetterLike, as_measure, read_letter, shown
from exact.sequences.nodes import SequenceNode, counts_to, cut, letter_at, walk
from exact.sequences.pieces import BUDGET
from exact.sequences.questions import SequenceDescription
from exact.sequences.targets import TargetLike, as_target

if TYPE_CHECKING:
    from exact.sequences.finite import FiniteSequence

_MAX_DERIVATIONS = 8

Method = TypeVar("Method", bound=Callable[..., object])


def _also_at_formulas(method: Method) -> Method:
    """If the index is a formula, the method of that name of ``formula`` answers."""

    @wraps(method)
    def asked(self: Sequence, *arguments: object, **named: object) -> object:
        if any(isinstance(each, Formula) for each in (*arguments, *named.values())):
            return getattr(self.formula, method.__name__)(*arguments, **named)
        return method(self, *arguments, **named)

    return cast("Method", asked)


class Sequence(Tabular):
    """A finite or infinite sequence of outcomes or measures, which are its letters.

    Indices count from 1, and a range includes ``start`` and ``stop``. The average at index ``n`` is that of
    the first ``n`` letters, where a measure counts with its expectation. ``length`` is None if there is no end.
    The index of a letter, of ``counts``, of ``frequencies`` or of an ``average`` may hold a whole-number parameter.
    Letters, gambles, bounds, radii and targets may hold any parameter, and the answer is then a formula.

    >>> from exact import Space
    >>> s = Space("ht").sequence("htt") * 10**100
    >>> print(s[10**50], s.average([1, 0], 4), s.lowest_average([1, 0], start=2))
    h 1/2 1/3
    """

    space: Space
    """The outcomes that its letters are, or are measures on."""
    length: int | None = None
    _definition: Callable[[int], Json | None] | None = None
    _derivations = 0
    __array_ufunc__ = None  # so that numpy integers defer to __rmul__
    __reversed__ = None  # Python would count from 0

    @property
    def formulas(self) -> Symbolic | None:
        """Internal. The formulas in its letters, as one tuple."""
        raise NotImplementedError

    def _argument(self, name: str, value: GambleLike) -> object:
        if name in ("index", "start", "stop"):
            return read_index(self, value, f"the {name}")
        if name == "letter":
            return as_measure(self.space, read_letter(self.space, value))
        if name == "target":
            return as_target(value, self.space)
        return scalar(value) if name in ("bound", "radius") else read_argument(name, value, self.space.gamble)

    def _reaching(self, stop: int) -> SequenceNode:
        """The description of some prefix of at least ``stop`` letters."""
        raise NotImplementedError

    def _blocks(self) -> Iterator[SequenceNode]:
        """The whole sequence, block by block."""
        raise NotImplementedError

    def _described(self, stop: int | None) -> SequenceNode:
        """The description that the checker will work on, for a question that looks no further than ``stop``."""
        assert stop is not None
        return cut(self._reaching(stop), 0, stop)

    def to_json(self, stop: int | None) -> Json:
        """Internal. The sequence as a certificate states it, for a question that looks no further than ``stop``."""
        return rules_json(self.space, [self._described(stop)])[0]

    def _derive(self, definition: Callable[[int], Json | None], *sources: Sequence) -> None:
        """Note how a new slice or subsequence is defined. A long chain is cut off, so that its start can be freed."""
        depth = 1 + max(source._derivations for source in sources)
        if depth <= _MAX_DERIVATIONS and not varies(*sources):  # a source may hold parameters that this one has lost
            self._definition, self._derivations = definition, depth

    def _defined(self, stop: int) -> Json:
        """As ``to_json``, but a slice or a subsequence is stated by what it was taken from."""
        return (self._definition and self._definition(stop)) or self.to_json(stop)

    def _clusters_past(self, gamble: Gamble, relation: str, bound: Fraction) -> bool:
        """Whether a cluster point of the averages is known to lie strictly on the wrong side of a bound."""
        return False

    def _breach_ever(
        self, gamble: Gamble, relation: str, bound: Fraction, start: int, *, is_first: bool
    ) -> tuple[int | None, int | str]:
        """A breach of a bound if one is found, and the index that settles the question or why none does."""
        return None, "this sequence is known only by its prefixes, and no prefix shows what holds for ever"

    def _range(self, start: Number, stop: Number | None) -> tuple[int, int]:
        last, first = read_index(self, stop, "the stop"), read_index(self, start, "the start")
        if first > last:
            raise InputError(f"the range from {abridged(first)} to {abridged(last)} is empty")
        return first, last

    def _open_range(self, start: Number, stop: Number | None) -> tuple[int, int | None]:
        endless = stop is None and self.length is None
        return (read_index(self, start, "the start"), None) if endless else self._range(start, stop)

    def _description(self) -> SequenceDescription | str:
        """The sequence in terms, or why it has none."""
        return "this sequence is known only by its prefixes, and no prefix shows what holds for ever"

    @cached_property
    def formula(self) -> SequenceFormula:
        """Internal. The same sequence, whose answers are formulas. It answers when an index holds a parameter."""
        ranges = None if self.formulas is None else self.formulas.parameters
        try:
            return SequenceFormula(self.space, self._description(), ranges, self)
        except LimitError as limit:
            return SequenceFormula(self.space, str(limit), ranges, self)

    def __getitem__(self, index: Number | Formula) -> Outcome:
        if isinstance(index, Formula):
            return self.formula[index]
        if isinstance(index, slice):
            raise InputError("indices count from 1 and a range includes both ends, so write s.slice(start, stop)")
        found = read_index(self, index)
        return shown(self.space, letter_at(self._reaching(found), found))

    def __iter__(self) -> Iterator[Outcome]:
        return (shown(self.space, letter) for block in self._blocks() for letter in walk(block))

    @_also_at_formulas
    @lifted(Sort.TRUTH)
    def has(self, letter: LetterLike, index: Number) -> Verdict:
        """Whether the letter at an index is this one. An outcome is the same as the point mass on it.

        >>> from exact import Space
        >>> (Space("ht").sequence("htt") * 100).has("h", 298).status
        'holds'
        """
        return averages.has(self, read_letter(self.space, letter), read_index(self, index))

    def slice(self, start: Number, stop: Number | None = None) -> FiniteSequence:
        """The letters from ``start`` to ``stop``, as a sequence of their own.

        >>> from exact import Space
        >>> print(*Space("abcd").sequence("abcd").slice(2, 3))
        b c
        """
        from exact.sequences.finite import sliced

        return sliced(self, start, stop)

    def prefix(self, length: Number) -> FiniteSequence:
        """The first ``length`` letters.

        >>> from exact import Space, periodic
        >>> print(*periodic(Space("ht").sequence("ht")).prefix(3))
        h t h
        """
        return self.slice(1, length) if whole(length, "the length of a prefix") else self.space.sequence([])

    @_also_at_formulas
    def counts(self, index: Number | None = None) -> dict[Outcome | Measure, int]:
        """How often each letter occurs up to an index, or in all. Letters that do not occur are left out.

        >>> from exact import Space
        >>> Space("ht").sequence("htthh").counts(3)
        {'h': 1, 't': 2}
        """
        last = read_index(self, index)
        return {shown(self.space, letter): n for letter, n in counts_to(self._reaching(last), last).items()}

    @_also_at_formulas
    def frequencies(self, index: Number | None = None) -> averages.Frequencies:
        """The relative frequencies at an index, as a ``Measure``. For measures, that is their average.

        >>> from exact import Space
        >>> print(Space("ht").sequence("htthh").frequencies(3))
        (h: 1/3, t: 2/3)
        """
        last = read_index(self, index)
        self._reaching(last)  # so that the parameters in its letters are known
        if varies(self):
            masses = [self.average(self.space.event([outcome]), last) for outcome in self.space]
            return cast(averages.Frequencies, self.space.measure(masses))
        return averages.frequencies(self, last)

    @_also_at_formulas
    @lifted(Sort.NUMBER)
    def average(self, gamble: GambleLike, index: Number | None = None) -> Value:
        """The average of a gamble over the first ``index`` letters, or over all.

        >>> from exact import Space
        >>> print(Space("ht").sequence("htthh").average([5, 0]))
        3
        """
        return averages.average(self, self.space.gamble(gamble), read_index(self, index))

    @lifted(Sort.NUMBER)
    def lowest_average(self, gamble: GambleLike, start: Number = 1, stop: Number | None = None) -> Value:
        """The least average of a gamble from ``start`` to ``stop``. Its ``index`` is the first at which it is reached.

        >>> from exact import Space
        >>> lowest = Space("ht").sequence("htthh").lowest_average([1, 0])
        >>> print(lowest, lowest.index)
        1/3 3
        """
        return averages.extreme(self, self.space.gamble(gamble), 1, *self._range(start, stop))

    @lifted(Sort.NUMBER)
    def highest_average(self, gamble: GambleLike, start: Number = 1, stop: Number | None = None) -> Value:
        """The greatest average of a gamble. The parameters and the witness are those of ``lowest_average``.

        >>> from exact import Space
        >>> print(Space("ht").sequence("htthh").highest_average([1, 0], start=2))
        3/5
        """
        return averages.extreme(self, self.space.gamble(gamble), -1, *self._range(start, stop))

    @lifted(Sort.TRUTH)
    def stays(
        self, gamble: GambleLike, relation: str, bound: ScalarLike, start: Number = 1, stop: Number | None = None
    ) -> Verdict:
        """Whether every average of a gamble from ``start`` to ``stop`` stands in a ``relation`` to the ``bound``.

        The relation is ``"<"``, ``"<="``, ``"=="``, ``">="`` or ``">"``. Without a stop, the range has no end.
        A no has the first ``index`` that fails, and the ``average`` there.

        >>> from exact import Space
        >>> verdict = Space("ht").sequence("htthh").stays([1, 0], ">=", "1/2")
        >>> print(verdict.status, verdict.index, verdict.average)
        refuted 3 1/3
        """
        return averages.stays(
            self, self.space.gamble(gamble), relation, stand_in(scalar(bound)), *self._open_range(start, stop)
        )

    @lifted(Sort.NUMBER)
    def first_crossing(
        self, gamble: GambleLike, relation: str, bound: ScalarLike, start: Number = 1, stop: Number | None = None
    ) -> Value | None:
        """The first index from ``start`` to ``stop`` where a gamble's average is in a ``relation`` to the ``bound``.

        The relation is ``"<"``, ``"<="``, ``"!="``, ``">="`` or ``">"``. The witness ``average`` is that at the index.
        If there is none the result is None, and ``stays`` has the proof.

        >>> from exact import Space
        >>> crossing = Space("ht").sequence("htthh").first_crossing([1, 0], "<", "1/2")
        >>> print(crossing, crossing.average)
        3 1/3
        """
        first, last = self._open_range(start, stop)
        return averages.first_crossing(self, self.space.gamble(gamble), relation, stand_in(scalar(bound)), first, last)

    @lifted(Sort.TRUTH)
    def stays_within(
        self,
        radius: ScalarLike,
        target: TargetLike,
        start: Number = 1,
        stop: Number | None = None,
        *,
        budget: int = BUDGET,
    ) -> Verdict:
        """Whether all frequencies from ``start`` to ``stop`` are within a Euclidean ``radius`` of the target.

        The radius itself is allowed. A no has an ``index`` that is farther, and the ``average`` there. The verdict is
        undecided once ``budget`` indices have been looked at.

        >>> from exact import Space
        >>> Space("ht").sequence("hthh").stays_within("1/4", Space("ht").measure(["1/2", "1/2"]), start=2).index
        4
        """
        return tubes.stays_within(self, *self._about(radius, target, start, stop, budget))

    def comes_within(
        self, radius: Number, target: TargetLike, start: Number = 1, stop: Number | None = None, *, budget: int = BUDGET
    ) -> Verdict:
        """Whether each point of the target is at most ``radius`` from the frequencies at some index in the range.

        The range is from ``start`` to ``stop``. A no has a ``point`` that they all miss. The verdict is undecided once
        ``budget`` steps have been taken.

        >>> from exact import Space, Target
        >>> Space("ht").sequence("httt").comes_within("1/2", Target.hull(Space("ht"), [[1, 0], [0, 1]])).status
        'holds'
        """
        question, steps = self._about(radius, target, start, stop, budget)
        if varies(self, question):
            raise ParameterError(
                "comes_within takes no parameter, since its proof cuts the target into ever more cells "
                "as the radius nears the true distance. Claim it for each of some values"
            )
        return coverage.comes_within(self, question, steps)

    def _about(
        self, radius: ScalarLike, target: TargetLike, start: Number, stop: Number | None, budget: int
    ) -> tuple[tubes.DistanceQuestion, int]:
        if not varies(distance := stand_in(scalar(radius))) and distance < 0:
            raise InputError("a radius cannot be negative")
        question = tubes.DistanceQuestion(as_target(target, self.space), distance, *self._range(start, stop))
        return question, whole(budget, "the budget", least=1)


def read_index(sequence: Sequence, index: object, what: str = "the index") -> int:
    """An index that the sequence has. None stands for its last."""
    if index is None:
        if sequence.length is None:
            raise InputError(f"this sequence is infinite, so {what} must be given")
        if not sequence.length:
            raise InputError("this sequence is empty")
        return sequence.length
    if isinstance(index, Formula):
        raise ParameterError(
            f"{what} counts letters, so it takes no parameter here. "
            "For each index of a range, declare 'parameter k in 1..n' and ask for the average at k"
        )
    found = whole(index, f"{what}, which counts from 1,", least=1)
    if sequence.length is not None and found > sequence.length:
        raise InputError(f"{what} is {abridged(found)}, but the sequence has only {abridged(sequence.length)} letters")
    return found

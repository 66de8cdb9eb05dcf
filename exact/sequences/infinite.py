"""Infinite sequences. Periodic and geometric ones have exact cluster sets, and others are known by their prefixes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cached_property, partial
from itertools import count
from math import ceil, log2, log10
from threading import RLock
from typing import NoReturn, TypeAlias, cast

from exact.core.answers import Evidence, Later, Listing, Value, Verdict
from exact.core.certificates import Json
from exact.core.gambles import Gamble
from exact.core.measures import Measure
from exact.core.parameters.formulas import Formula, Symbolic
from exact.core.parameters.gambles import ParametricMeasure
from exact.core.parameters.holders import formulas_of, keeping_formulas, varies
from exact.core.parameters.questions import Undecidable, lifted
from exact.core.parameters.whole import applied, bound_name
from exact.core.spaces import GambleLike, Space
from exact.core.tables import Table, listed
from exact.core.terms import Sort
from exact.errors import InputError, LimitError, UndecidedError
from exact.limits import require_digits
from exact.numbers.rational_functions import current_point
from exact.numbers.rationals import rational, whole
from exact.numbers.vectors import dot, quotient
from exact.sequences import nodes
from exact.sequences.averages import BOUNDS, breach, certifier
from exact.sequences.base import Sequence
from exact.sequences.descriptions import abridged, as_json, outline, rules_json
from exact.sequences.finite import FiniteSequence, node_of
from exact.sequences.geometry import ScaledPoint
from exact.sequences.letters import Letter, mean
from exact.sequences.lines import compare_with_line
from exact.sequences.nodes import EMPTY, SequenceNode
from exact.sequences.questions import SequenceDescription, repeated, then, word_of
from exact.sequences.targets import Target, TargetLike, as_target

Describe: TypeAlias = Callable[[], SequenceDescription | str]

MAX_BLOCKS = 200_000
MAX_GEOMETRIC_BLOCKS = 20_000
_TRIAL_BLOCKS = 2048
_ROUNDED = "each power of the ratio is rounded, so with a parameter in the ratio only the limits are known"


class InfiniteSequence(Sequence):
    """A sequence without end, from ``periodic``, ``geometric``, ``by_digit`` or ``from_blocks``.

    It answers all that a finite one does, up to any index. ``finite + infinite`` puts a head before it.

    >>> from exact import Space, periodic
    >>> coin = Space("ht")
    >>> s = coin.sequence("ttt") + periodic(coin.sequence("hht"))
    >>> print(s.average([1, 0], 6), s.liminf([1, 0]))
    1/3 2/3
    """

    _most_blocks = MAX_BLOCKS

    def __init__(self, space: Space, source: Iterator[SequenceNode], describe: Describe | None = None) -> None:
        self.space, self._source, self._describe, self._lock = space, source, describe, RLock()
        self._drawn: list[SequenceNode] = []
        self._root: SequenceNode = EMPTY
        self._joined = 0
        self._with_formulas: dict[Letter, None] = {}
        self._failure: BaseException | None = None

    @property
    def formulas(self) -> Symbolic | None:
        """Internal. The formulas in the letters that have been drawn, as one tuple."""
        return formulas_of(*self._with_formulas) if self._with_formulas else None

    def _block(self, number: int) -> SequenceNode:
        """A block, counted from 0. Each is drawn once, so that every question sees the same sequence."""
        with self._lock, keeping_formulas():
            while len(self._drawn) <= number:
                if len(self._drawn) >= self._most_blocks:
                    raise LimitError(f"at most {self._most_blocks:,} blocks of this infinite sequence are drawn")
                if self._failure:
                    raise InputError(f"the blocks of this sequence broke off earlier: {self._failure!r}")
                try:
                    self._drawn.append(next(self._source))
                except StopIteration:
                    length = abridged(sum(block.length for block in self._drawn))
                    raise InputError(f"the blocks of this infinite sequence end after {length} letters") from None
                except BaseException as error:
                    self._failure = error
                    raise
                letters = self._drawn[-1].counts
                self._with_formulas |= dict.fromkeys(x for x in letters if type(x) is ParametricMeasure)
            return self._drawn[number]

    def _description(self) -> SequenceDescription | str:
        return self._describe() if self._describe else super()._description()

    def _blocks(self) -> Iterator[SequenceNode]:
        return map(self._block, count())

    def _reaching(self, stop: int) -> SequenceNode:
        with self._lock:
            if self._root.length < stop:
                missing, blocks = stop - self._root.length, list[SequenceNode]()
                while missing > 0:
                    blocks.append(self._block(self._joined + len(blocks)))
                    missing -= blocks[-1].length
                    if missing > 0:
                        self._require_within_reach(stop, self._joined + len(blocks))
                self._root = nodes.append(self._root, nodes.join(blocks))
                self._joined += len(blocks)
            return self._root

    def _require_within_reach(self, stop: int, drawn: int) -> None:
        """Refuse early if the length has grown steadily, like a power of the number of blocks, and far too slowly."""
        if drawn < _TRIAL_BLOCKS or drawn.bit_count() > 1:
            return
        quarter, half, full = (1 + sum(block.length for block in self._drawn[: drawn // k]) for k in (4, 2, 1))
        growth, earlier_growth = log2(full) - log2(half), log2(half) - log2(quarter)
        reach = log2(full) + growth * log2(self._most_blocks / drawn)
        if growth <= earlier_growth + 0.05 and log2(stop) > reach + 2:
            raise LimitError(
                f"at most {self._most_blocks:,} blocks of this infinite sequence are drawn. The first {drawn:,} have "
                f"{abridged(full - 1)} letters, and at their rate of growth index {abridged(stop)} needs more"
            )

    def __radd__(self, head: object) -> InfiniteSequence:
        first = node_of(self.space, head)

        def describe() -> SequenceDescription | str:
            own = self._description()
            return own if isinstance(own, str) else own._replace(head=then([word_of(self.space, first), own.head]))

        return InfiniteSequence(self.space, (block for part in ([first], self._blocks()) for block in part), describe)

    def __add__(self, other: object) -> NoReturn:
        raise InputError("nothing can follow an infinite sequence. Take a prefix of it first")

    __mul__ = __rmul__ = __add__

    def __len__(self) -> NoReturn:
        raise InputError("this sequence is infinite. Take a prefix of it first")

    def __contains__(self, letter: object) -> bool:
        return bool(len(self))

    def __bool__(self) -> bool:
        return True

    def __reduce__(self) -> tuple[object, ...]:
        raise InputError("a sequence that is drawn block by block cannot be pickled. Take a prefix of it first")

    def _in_rounds(self) -> GeometricSequence:
        """A geometric sequence with the same cluster set."""
        raise InputError(
            "limits are known only for periodic and geometric sequences, and no prefix proves one. "
            "Ask for lowest_average and highest_average up to an index"
        )

    def cluster_set(self) -> Listing[Measure]:
        """The corners of the closed polygonal line that is the set of cluster points of the averages.

        The cluster set is that line, and not its convex hull. One corner alone is the limit.
        With parameters there is a measure for each phase, since corners may agree at some values only.

        >>> from exact import Space, geometric
        >>> coin = Space("ht")
        >>> print(*geometric([coin.sequence("h"), coin.sequence("t")], 2).cluster_set())
        (h: 1/2, t: 1/2) (h: 2/3, t: 1/3)
        """
        rounds = self._in_rounds()
        if varies(self):
            events = [self.space.event([outcome]) for outcome in self.space]
            masses = ([self.corner(phase + 1, each) for each in events] for phase in range(len(rounds.phases)))
            return cast("Listing[Measure]", tuple(map(self.space.measure, masses)))
        corners = rounds._corners()

        def reason() -> str:
            if len(corners) == 1:
                return f"the averages converge to {corners[0]}"
            return f"the averages cluster on the closed line through {listed(map(str, corners), len(corners))}"

        return Listing(corners, Evidence(certifier("cluster", self, None, corners), reason), "Cluster set, corners")

    @lifted(Sort.TRUTH)
    def clusters_on(self, target: TargetLike) -> Verdict:
        """Whether the cluster set is exactly the target. A no may have a ``point`` that is in only one of them.

        >>> from exact import Space, periodic
        >>> periodic(Space("ht").sequence("hht")).clusters_on(Space("ht").measure(["2/3", "1/3"])).status
        'holds'
        """
        given = as_target(target, self.space)
        line = Target.path(self.space, self._in_rounds()._corners(), closed=True)
        same, reason, point = compare_with_line(line, given)
        return Verdict(same, Evidence(certifier("clusters_on", self, None, same, target=given), reason, point=point))

    @lifted(Sort.NUMBER)
    def corner(self, phase: int, gamble: GambleLike) -> Value:
        """The limit of the averages of a gamble at the start of a ``phase``, counted from 1.

        >>> from exact import Space, geometric
        >>> print(geometric([Space("ht").sequence("h"), Space("ht").sequence("t")], 2).corner(2, [1, 0]))
        2/3
        """
        phases = len(self._in_rounds().phases)
        if (number := whole(phase, "the number of a phase", least=1)) > phases:
            raise InputError(f"there is no phase {number}, only {phases}")
        return self._limit("corner", self.space.gamble(gamble), phase=number - 1)

    @lifted(Sort.NUMBER)
    def liminf(self, gamble: GambleLike) -> Value:
        """The least cluster point of the averages of a gamble. Its ``measure`` is a corner that gives it.

        >>> from exact import Space, geometric
        >>> print(geometric([Space("ht").sequence("h"), Space("ht").sequence("t")], 2).liminf([1, 0]))
        1/2
        """
        return self._limit("liminf", self.space.gamble(gamble))

    @lifted(Sort.NUMBER)
    def limsup(self, gamble: GambleLike) -> Value:
        """The greatest cluster point of the averages of a gamble. Its ``measure`` is a corner that gives it.

        >>> from exact import Space, geometric
        >>> print(geometric([Space("ht").sequence("h"), Space("ht").sequence("t")], 2).limsup([1, 0]))
        2/3
        """
        return self._limit("limsup", self.space.gamble(gamble))

    def _limit(self, kind: str, gamble: Gamble, phase: int | None = None) -> Value:
        corners, payoffs = self._in_rounds()._phase_limits(), gamble.vector
        values = [quotient(dot(x.entries, payoffs.numerators), x.scale * payoffs.denominator) for x in corners]
        choose = max if kind == "limsup" else min
        place = choose(range(len(values)), key=values.__getitem__) if phase is None else phase
        corner = partial(corners[place].measure, self.space)

        def reason() -> str:
            return f"the {kind} of {gamble} is at the cluster point {corner()}"

        stated = {"gamble": gamble} if phase is None else {"gamble": gamble, "phase": phase}
        certify = certifier(kind, self, None, values[place], **stated)
        return Value(values[place], Evidence(certify, reason, measure=Later(corner)))

    def _table(self) -> Table:
        return Table(f"Infinite sequence on {self.space.names()}, drawn block by block")


class GeometricSequence(InfiniteSequence):
    """A head, and then rounds ``j = 0, 1, ...`` that repeat each phase ``ceil(ratio**j)`` times.

    A periodic sequence has one phase and the ratio 1.

    >>> from exact import Space, geometric
    >>> coin = Space("ht")
    >>> s = geometric([coin.sequence("h"), coin.sequence("t")], 2)
    >>> print(*s.prefix(10), "|", s.ratio, len(s.phases), s.head.length)
    h t h h t t h h h h | 2 2 0
    """

    _most_blocks = MAX_GEOMETRIC_BLOCKS

    def __init__(self, head: FiniteSequence, phases: Iterable[FiniteSequence], ratio: Fraction | Formula) -> None:
        self.head, self.phases, self.ratio = head, tuple(phases), ratio
        super().__init__(head.space, self._rounds())

    @cached_property
    def formulas(self) -> Symbolic | None:
        """Internal. The formulas in its letters and its ratio, as one tuple."""
        return formulas_of(self.head, self.phases, self.ratio)

    @property
    def _growth(self) -> Fraction:
        """The ratio, for a question about indices."""
        if isinstance(self.ratio, Formula):
            raise (Undecidable if current_point() else UndecidedError)(_ROUNDED)
        return self.ratio

    def _rounds(self) -> Iterator[SequenceNode]:
        yield self.head._node
        size = Fraction(1)
        while True:
            require_digits(log10(size.numerator))
            yield from (nodes.repeat(phase._node, ceil(size)) for phase in self.phases)
            size *= 2 if self._growth == 1 else self._growth  # a period may be drawn in blocks of any size

    def _reaching(self, stop: int) -> SequenceNode:
        if self._growth > 1:
            return super()._reaching(stop)
        period = self.phases[0]._node
        return nodes.join([self.head._node, nodes.repeat(period, stop // period.length + 1)])

    def _described(self, stop: int | None) -> SequenceNode:
        return self._reaching(stop or 0)

    def _description(self) -> SequenceDescription | str:
        if isinstance(self.ratio, Formula):
            return _ROUNDED
        head, *phases = (word_of(self.space, part._node) for part in (self.head, *self.phases))
        if self.ratio == 1:
            return SequenceDescription(head, period=phases[0])
        number = bound_name("j")
        times = applied("^", self.ratio, applied("-", number.term, 1))
        times = times if self.ratio.denominator == 1 else applied("ceil", times)
        return SequenceDescription(head, block=then(repeated(phase, times) for phase in phases), number=number)

    def to_json(self, stop: int | None) -> Json:
        stated, (head, *phases) = rules_json(self.space, [part._node for part in (self.head, *self.phases)])
        return {**stated, "head": head, "phases": phases, "ratio": as_json(self.ratio)}

    def _in_rounds(self) -> GeometricSequence:
        return self

    def _phase_limits(self) -> list[ScaledPoint]:
        """Up to a factor, the past at the start of a phase is all phases once, plus ratio - 1 times those before it."""
        ratio = rational(self.ratio)
        if isinstance(self.ratio, Formula) and ratio <= 1:
            raise InputError("the ratio is not above 1")
        counts: dict[Letter, int] = {}
        for phase in self.phases:
            nodes.add(counts, phase._node.counts, ratio.denominator)
        limits = []
        for phase in self.phases:
            limits.append(mean(counts, len(self.space)))
            nodes.add(counts, phase._node.counts, ratio.numerator - ratio.denominator)
        return limits

    def _corners(self) -> list[Measure]:
        """The corners of the closed polygonal line on which the averages cluster."""
        corners = [limit.measure(self.space) for limit in self._phase_limits()]
        distinct = [corner for corner, following in zip(corners, corners[1:] + corners[:1]) if corner != following]
        return distinct or corners[:1]

    def _clusters_past(self, gamble: Gamble, relation: str, bound: Fraction) -> bool:
        limits = {1: self.liminf, -1: self.limsup}
        return any(sign * (rational(limits[sign](gamble)) - bound) < 0 for sign in BOUNDS[relation][0])

    def _breach_ever(
        self, gamble: Gamble, relation: str, bound: Fraction, start: int, *, is_first: bool
    ) -> tuple[int | None, int | str]:
        # With a whole ratio, the sum of gamble - bound at a place in round j is a + b * ratio**j, or a + b * j.
        # If no corner is past the bound then b >= 0, so the first whole round in the range decides.
        must_fail = self._clusters_past(gamble, relation, bound)
        length = sum(phase.length for phase in self.phases)
        stop = 2 * ceil(self._growth) ** 2 * (start + self.head.length + length)
        while (index := breach(self, gamble, relation, bound, start, stop, is_first=is_first)) is None and must_fail:
            stop <<= 1 + stop.bit_length() // 4
        if self._growth.denominator > 1:
            return index, f"the bound holds up to index {abridged(stop)} and in the limit, but the ratio is not whole"
        return index, stop

    def __radd__(self, head: object) -> GeometricSequence:
        return GeometricSequence(self.space.sequence([head, self.head]), self.phases, self.ratio)

    def __contains__(self, letter: object) -> bool:
        return any(letter in part for part in (self.head, *self.phases))

    def __eq__(self, other: object) -> bool:
        """Whether the two are described alike."""
        return self.__reduce__() == other.__reduce__() if isinstance(other, GeometricSequence) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.__reduce__())

    def __reduce__(self) -> tuple[object, ...]:
        return GeometricSequence, (self.head, self.phases, self.ratio)

    def _table(self) -> Table:
        head = f"{outline(self.space, self.head._node)}, then " if self.head else ""
        phases = listed((outline(self.space, phase._node) for phase in self.phases), len(self.phases), 6)
        ratio = self.ratio.text if isinstance(self.ratio, Formula) else abridged(self.ratio)
        growth = "for ever" if ratio == "1" else f"in turn, growing by {ratio} each round"
        return Table(f"Infinite sequence: {head}{phases} {growth}")

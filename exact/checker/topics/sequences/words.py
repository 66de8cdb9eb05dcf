"""A sequence as a certificate states it: words, joins and repeats. A range ``(after, stop)`` leaves out ``after``."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, islice
from math import ceil
from operator import mul

from ...allowance import bits_of, grant, keep, spend
from ...arithmetic.formulas import RATIONAL
from ...arithmetic.infix import infix
from ...printing import listed, show
from ...reading import (
    Json,
    Number,
    Scalar,
    Space,
    array,
    fields,
    integer,
    integers,
    is_array,
    mass_function,
    rational,
    require,
    strings,
)

MAX_BITS = 340_000
MAX_WALK = 10_000_000
MAX_DEPTH = 250
MAX_GEOMETRIC_BLOCKS = 20_000
_CHUNK = 1024
_SHOWN = 24


class Rule:
    """A word of letters, or else parts in a row, all of it ``times`` times."""

    def __init__(self, word: Sequence[int] = (), parts: Sequence["Rule"] = (), times: int = 1) -> None:
        self.word, self.parts, self.times = word, parts, times
        longest = max((part.length.bit_length() for part in parts), default=0)
        spend(100 + len(parts), longest)
        keep(len(parts) + 3, longest + 1)
        self.offsets = [0, *accumulate(part.length for part in parts)]
        self.period: int = len(word) + self.offsets[-1]
        self.length: int = self.period * times
        self.depth: int = max((part.depth + 1 for part in parts), default=0)
        require(self.length.bit_length() <= MAX_BITS and self.depth <= MAX_DEPTH, "the sequence is too long or deep")
        self.running = [Counter[int]()]  # at each offset, or at each chunk of a word
        for counts in (part.counts for part in parts) if parts else map(Counter, self._chunks()):
            spend(30 + 4 * (held := len(self.running[-1]) + len(counts)), longest)
            keep(6 + 2 * held, longest + 1)
            self.running.append(self.running[-1] + counts)
        keep(2 * len(self.running[-1]), self.length.bit_length())
        self.counts: Counter[int] = self.counts_to(self.length)

    def _chunks(self) -> Iterator[Sequence[int]]:
        return (self.word[at : at + _CHUNK] for at in range(0, len(self.word), _CHUNK))

    def _visit(self, stop: int) -> None:
        """Count the work of finding the repetition that holds an index, and of a pass over the counts."""
        bits = self.period.bit_length()
        spend(30)
        spend(2 + 3 * len(self.running[-1]), bits, max(stop.bit_length() - bits, 0))

    def counts_to(self, stop: int) -> Counter[int]:
        """How often each letter occurs among the first ``stop``."""
        self._visit(stop)
        times, rest = divmod(stop, self.period or 1)
        found = Counter({letter: times * count for letter, count in self.running[-1].items()} if times else ())
        if rest and self.parts:
            place = bisect_right(self.offsets, rest) - 1
            found.update(self.running[place])
            found.update(self.parts[place].counts_to(rest - self.offsets[place]))
        elif rest:
            spend(rest % _CHUNK)
            found.update(self.running[rest // _CHUNK])
            found.update(self.word[rest - rest % _CHUNK : rest])
        return found

    def windows(self, after: int, stop: int) -> Iterator[tuple[int, int, int]]:
        """The first and the last period of a range, as the number of a repetition and a range within it.

        The sums at one place of the period lie on a line, so these two decide every convex question.
        """
        self._visit(stop)
        for a, b in dict.fromkeys([(after, min(stop, after + self.period)), (max(after, stop - self.period), stop)]):
            for turn in range(a // self.period, (b - 1) // self.period + 1):
                offset = turn * self.period
                yield turn, max(a - offset, 0), min(b - offset, self.period)

    def spans(self, after: int, stop: int) -> Iterator[tuple[int, int, int]]:
        """The place of each part that meets a range within one period, and its share of the range."""
        for place in range(bisect_right(self.offsets, after) - 1, bisect_left(self.offsets, stop)):
            spend(10 + 2 * len(self.running[place]), self.period.bit_length())
            if length := self.parts[place].length:
                yield place, max(after - self.offsets[place], 0), min(stop - self.offsets[place], length)

    def deciding(self, after: int, stop: int, shift: int = 0) -> Iterator[int]:
        """Indices whose averages, with that at ``after``, have all others of the range in their convex hull."""
        if stop - after > self.period:
            if len(self.counts) == 1:
                yield shift + stop
                return
            yield shift + stop - self.period
        for turn, a, b in self.windows(after, stop):
            offset = shift + turn * self.period
            if self.word:
                spend(2 * (b - a))
                yield from (offset + n for n in range(a + 1, b + 1) if n == b or self.word[n - 1] != self.word[n])
            else:
                for place, c, d in self.spans(a, b):
                    yield from self.parts[place].deciding(c, d, offset + self.offsets[place])

    def lightest(self, weights: Sequence[int], after: int, stop: int, known: dict[tuple["Rule", int, int], int]) -> int:
        """The least sum of the letters' weights over a prefix that ends in the range."""
        if (self, after, stop) not in known:
            step, options = weigh(self.running[-1], weights), []
            for turn, a, b in self.windows(after, stop):
                if self.word:
                    spend(2 * len(self.word), max(map(bits_of, map(weights.__getitem__, self.counts))))
                    options.append(turn * step + min(list(accumulate(map(weights.__getitem__, self.word)))[a:b]))
                else:
                    for place, c, d in self.spans(a, b):
                        inner = self.parts[place].lightest(weights, c, d, known)
                        options.append(turn * step + weigh(self.running[place], weights) + inner)
            known[self, after, stop] = min(options)
        return known[self, after, stop]

    def low_points(
        self, weights: Sequence[int], after: int, stop: int, before: int, known: dict[tuple["Rule", int, int], int]
    ) -> Iterator[int]:
        """Sums, from ``before`` on, over prefixes that end in the range. The least is among them.

        Formulas are then compared with a bound alone, and not with each other. A shared rule is opened only once.
        """
        if self.times > 1 or (self, 0, 0) in known:
            yield before + self.lightest(weights, after, stop, known)
            return
        known[self, 0, 0] = 0  # no range is empty, so this only marks the rule
        if self.word:
            spend(2 * len(self.word))
            yield from list(accumulate(map(weights.__getitem__, self.word), initial=before))[after + 1 : stop + 1]
            return
        for place, a, b in self.spans(after, stop):
            yield from self.parts[place].low_points(weights, a, b, before + weigh(self.running[place], weights), known)

    def letters(self) -> Iterator[int]:
        for _ in range(self.times if self.period else 0):
            spend(3 + len(self.parts))
            yield from self.word
            for part in self.parts:
                yield from part.letters()

    def first(self, count: int) -> Iterator[int]:
        """The letters up to an index."""
        grant(3 * min(count, 10**7) * (3 + self.depth))
        spend(count * (3 + self.depth))
        return islice(self.letters(), count)

    def shown(self, name: Callable[[int], str]) -> Iterator[str]:
        """The letters, with the brackets of each repeat."""
        if self.times != 1:
            yield "["
        yield from map(name, self.word)
        for part in self.parts:
            spend(10)
            yield from part.shown(name) if part.length else ()
        if self.times != 1:
            yield f"]*{show(self.times)}"


def weigh(counts: Mapping[int, int] | Mapping[int, Scalar], weights: Sequence[Scalar]) -> Scalar:
    spend(5 + 4 * len(counts))
    total: Scalar = sum(map(mul, counts.values(), map(weights.__getitem__, counts)))
    return total


def read_letter(written: Json, space: Space) -> dict[int, Fraction]:
    """The positive masses of a measure, or of the point mass on an outcome."""
    if isinstance(written, list):
        return {outcome: mass for outcome, mass in enumerate(mass_function(written, space.size)) if mass}
    return {integer(written, below=space.size): Fraction(1)}


def show_letter(letter: dict[int, Fraction], space: Space) -> str:
    """An outcome, or the positive masses of a measure."""
    if len(letter) == 1:
        label = space.label(*letter)
        return f'"{label}"' if " " in label and label[0] not in '("' else label
    return f"{{{listed((f'{space.label(x)}: {show(mass)}' for x, mass in letter.items()), len(letter))}}}"


class StatedSequence:
    """A finite sequence, or an infinite one with a head, phases and a ratio."""

    has_insertions = False

    def __init__(self, written: Json) -> None:
        self.infinite = "phases" in written
        fields(written, "space letters rules" + " head phases ratio" * self.infinite)
        self.space = Space(written["space"])
        self.letters = [read_letter(letter, self.space) for letter in array(written["letters"])]
        self.rules: list[Rule] = []
        for rule in array(written["rules"]):
            self.rules.append(self._rule(rule))
        self.head = self._named(written["head"]) if self.infinite else self.rules[-1]
        if self.infinite:
            self.phases, self.ratio = list(map(self._named, array(written["phases"]))), rational(written["ratio"])
            require(self.ratio >= 1 and min(p.length for p in self.phases) > 0, "the rounds do not go on for ever")

    def _named(self, number: Json) -> Rule:
        return self.rules[integer(number)]

    def _rule(self, written: Json) -> Rule:
        fields(written, next((key for key in ("word", "join") if key in written), "repeat times"))
        if "word" in written:
            require(set(map(type, array(written["word"]))) <= {int}, "a word holds an unknown letter")
            letters = integers(written["word"])
            require(all(0 <= n < len(self.letters) for n in set(letters)), "a word holds an unknown letter")
            return Rule(letters)
        if "join" in written:
            return Rule(parts=list(map(self._named, array(written["join"]))))
        return Rule(parts=[self._named(written["repeat"])], times=integer(written["times"]))

    def rounds(self, start: int, more: int = 0) -> Rule:
        """The head and the whole rounds that reach ``start``, and ``more`` further rounds."""
        if self.ratio == 1:
            period = Rule(parts=self.phases)
            return Rule(parts=[self.head, Rule(parts=[period], times=start // period.length + 1 + more)])
        blocks, length, size = [self.head], self.head.length, Fraction(1)
        while length < start or (more := more - 1) >= 0:
            require(len(blocks) <= MAX_GEOMETRIC_BLOCKS and size.numerator.bit_length() <= MAX_BITS, "too many rounds")
            spend(4, size.denominator.bit_length(), size.numerator.bit_length() - size.denominator.bit_length())
            blocks += [Rule(parts=[phase], times=ceil(size)) for phase in self.phases]
            length, size = length + ceil(size) * self.round_length, size * self.ratio
        return Rule(parts=blocks)

    @cached_property
    def round_length(self) -> int:
        return sum(phase.length for phase in self.phases)

    def reaching(self, stop: int) -> Rule:
        """A prefix that holds the index ``stop``."""
        found = self.rounds(stop) if self.infinite else self.head
        require(stop <= found.length, "an index is past the end of the sequence")
        return found

    def values(self, gamble: Sequence[Fraction]) -> list[Fraction]:
        """The expectation of a gamble under each letter."""
        return [weigh(letter, gamble) for letter in self.letters]

    def mean(self, counts: Mapping[int, Number]) -> list[Fraction]:
        """The average of letters that are counted, or weighted."""
        spend(30 * (self.space.size + sum(len(self.letters[letter]) for letter in counts)))
        keep(3 * self.space.size, 1)
        sums, length = [Fraction(0)] * self.space.size, sum(counts.values())
        for letter, count in counts.items():
            for outcome, mass in self.letters[letter].items():
                sums[outcome] += count * mass
        return [entry / length for entry in sums]

    def _pasts(self) -> Iterator[dict[int, Fraction]]:
        """Up to a factor, the weights that the letters tend to have at the start of each phase."""
        require(self.infinite, "a finite prefix proves no limit")
        one_round = sum((phase.counts for phase in self.phases), Counter[int]())
        counts = {letter: Fraction(count) for letter, count in one_round.items()}
        for phase in self.phases:
            yield counts
            counts = counts | {letter: counts[letter] + (self.ratio - 1) * n for letter, n in phase.counts.items()}

    def limits(self, gamble: Sequence[Fraction]) -> list[Fraction]:
        """The limit of the averages of a gamble at the start of each phase."""
        values = self.values(gamble)
        return [weigh(past, values) / sum(past.values()) for past in self._pasts()]

    def corners(self) -> list[list[Fraction]]:
        """The limits of the averages at the start of each phase, without one that equals the next."""
        found = list(map(self.mean, self._pasts()))
        return [a for a, b in zip(found, found[1:] + found[:1]) if a != b] or found[:1]

    def __str__(self) -> str:
        ratio = show(self.ratio) if self.infinite else ""
        return self.text(lambda place: show_letter(self.letters[place], self.space), ratio)

    def text(self, letter: Callable[[int], str], ratio: str) -> str:
        """The sequence, with this text for the letter at each place and for its ratio."""

        def shown(rule: Rule) -> str:
            found = list(islice(rule.shown(letter), _SHOWN + 1))
            if len(found) > _SHOWN:
                found[_SHOWN:] = ["..."]
            return f"<{' '.join(found)}>"

        if not self.infinite:
            return f"the sequence {shown(self.head)} on {self.space}"
        head = f"{shown(self.head)} and then " if self.head.length > 0 else ""
        phases = listed(map(shown, self.phases), len(self.phases))
        growth = "repeated for ever" if ratio == "1" else f"each ceil(({ratio})^j) times in round j"
        inserted = ", with insertions at density zero" if self.has_insertions else ""
        return f"the sequence ({head}{phases}, {growth}{inserted}) on {self.space}"


def without_letters(written: Json) -> tuple[StatedSequence, str]:
    """A sequence with only its repeats read, and its text. Its letters and ratio may be formulas, outside any cell."""
    letters, ratio = array(written["letters"]), {"ratio": "1"} if "ratio" in written else {}
    blank = StatedSequence(written | {"letters": [0] * len(letters)} | ratio)

    def letter(place: int) -> str:
        given = letters[place]
        if is_array(given) and not all(map(RATIONAL.fullmatch, strings(given))):
            return f"[{listed(map(infix, given), len(given))}]"
        return show_letter(read_letter(given, blank.space), blank.space)

    return blank, blank.text(letter, infix(written["ratio"]) if ratio else "")


def with_limits(written: Json) -> StatedSequence:
    """The sequence without the letters that were inserted at density zero, which change no cluster point."""
    if "into" not in written:
        return StatedSequence(written)
    fields(written, "into insert at")
    require(written["at"] in ("powers", "squares"), "the letters are not inserted at density zero")
    sequence = with_limits(written["into"])
    for letter in array(written["insert"]):
        read_letter(letter, sequence.space)
    sequence.has_insertions = True
    return sequence

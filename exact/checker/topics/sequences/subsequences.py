"""Slices and subsequences, and whether two finite sequences have the same letters."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from ...allowance import keep, spend
from ...printing import show
from ...reading import Json, Verified, boolean, fields, formula_reader, integer, require
from .words import MAX_WALK, Rule, StatedSequence


class Prefix(NamedTuple):
    """The first letters of a sequence. They are positions among the letters of its ``source``."""

    source: StatedSequence
    rule: Rule
    text: str


def _cut(rule: Rule, after: int, stop: int) -> Rule:
    """The letters of a range."""
    if stop - after == rule.length:
        return rule
    if after == stop:
        return Rule()
    (first, start), (last, end) = divmod(after, rule.period), divmod(stop, rule.period)
    if first == last:
        return _cut_period(rule, start, end)
    whole_periods = Rule(rule.word, rule.parts, last - first - 1)
    return Rule(parts=[_cut_period(rule, start, rule.period), whole_periods, _cut_period(rule, 0, end)])


def _cut_period(rule: Rule, after: int, stop: int) -> Rule:
    if rule.word:
        spend(stop - after)
        keep(stop - after)
        return Rule(rule.word[after:stop])
    return Rule(parts=[_cut(rule.parts[place], a, b) for place, a, b in rule.spans(after, stop)])


def _indices(rule: Rule, wanted: set[int], offset: int = 0) -> Iterator[int]:
    """The indices that hold one of the wanted letters. Parts without any are skipped."""
    if wanted.isdisjoint(rule.counts):
        return
    for start in range(offset, offset + rule.length, rule.period):
        spend(20 + 2 * len(rule.word) + 5 * len(rule.parts))
        yield from (start + index for index, letter in enumerate(rule.word, 1) if letter in wanted)
        for part, before in zip(rule.parts, rule.offsets):
            yield from _indices(part, wanted, start + before)


def _selected(written: Json) -> Prefix:
    """The letters up to the index ``stop`` at which the rule has the outcome 1."""
    fields(written, "select rule stop")
    stop = integer(written["stop"])
    whole, bits = read_prefix(written["select"], stop), read_prefix(written["rule"], stop)
    space = bits.source.space
    require([space.label(x) for x in range(min(space.size, 3))] == ["0", "1"], "a rule is not on zeros and ones")
    require(all(len(letter) == 1 for letter in bits.source.letters), "a rule holds a measure")
    ones = {place for place, letter in enumerate(bits.source.letters) if 1 in letter}
    word: list[int] = []
    for index in _indices(bits.rule, ones):
        keep(1)
        word += whole.rule.counts_to(index) - whole.rule.counts_to(index - 1)
    return Prefix(whole.source, Rule(word), f"what {bits.text} selects from {whole.text}, up to index {show(stop)}")


def read_prefix(written: Json, length: int | None = None) -> Prefix:
    """So many letters of a sequence, a slice or a subsequence, or all letters of a finite one."""
    if "slice" in written:
        fields(written, "slice start stop")
        start = integer(written["start"], 1)
        stop = integer(written["stop"], start)
        source, rule, text = read_prefix(written["slice"], stop)
        found = Prefix(source, _cut(rule, start - 1, stop), f"letters {show(start)} to {show(stop)} of {text}")
    elif "select" in written:
        found = _selected(written)
    else:
        source = StatedSequence(written)
        require(length is not None or not source.infinite, "an infinite sequence has no end")
        found = Prefix(source, source.head if length is None else source.reaching(length), str(source))
    if length is None:
        return found
    require(length <= found.rule.length, "an index is past the end of the sequence")
    return found._replace(rule=_cut(found.rule, 0, length))


def _numbered(letters: list[dict[int, Fraction]]) -> list[int]:
    """A number for each letter, which is the same exactly for equal ones. Formulas can only be compared."""
    if formula_reader.get() is not None:
        spend(len(letters) * sum(map(len, letters)))
        return list(map(letters.index, letters))
    codes: dict[object, int] = {}
    return [codes.setdefault(frozenset(letter.items()), len(codes)) for letter in letters]


def _have_same_letters(first: Prefix, second: Prefix) -> bool:
    names = _numbered([*first.source.letters, *second.source.letters])
    left, right = names[: len(first.source.letters)], names[len(first.source.letters) :]

    def counts(rule: Rule, names: list[int]) -> Counter[int]:
        found = Counter[int]()
        for letter, count in rule.counts.items():
            found[names[letter]] += count
        return found

    @cache
    def are_built_alike(one: Rule, other: Rule) -> bool:
        spend(20 + 4 * len(one.word) + len(one.parts))
        if one.times != other.times or len(one.parts) != len(other.parts):
            return False
        same_word = [left[letter] for letter in one.word] == [right[letter] for letter in other.word]
        return same_word and all(map(are_built_alike, one.parts, other.parts))

    if (used := counts(first.rule, left)) != counts(second.rule, right):
        return False
    if len(used) == 1 or are_built_alike(first.rule, second.rule):
        return True
    length = min(first.rule.length, MAX_WALK)
    for a, b in zip(first.rule.first(length), second.rule.first(length)):
        if left[a] != right[b]:
            return False
    require(length == first.rule.length, "the sequences are too long to walk")
    return True


def equals(problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind sequence other")
    first, second = read_prefix(problem["sequence"]), read_prefix(problem["other"])
    require(first.source.space.written == second.source.space.written, "the sequences are on different spaces")
    require(boolean(answer) == _have_same_letters(first, second), "the letters show the opposite")
    verb = "have the same letters" if answer else "differ"
    return Verified(f"two sequences {verb}\nthe first is {first.text}\nthe second is {second.text}")

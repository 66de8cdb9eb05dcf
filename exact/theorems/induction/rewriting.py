"""The rules that put one term for another: a closed form for a sum, and the block that holds an index."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice, product
from typing import NamedTuple

from exact.core.parameters.whole import applied, bound_name, is_whole, related, undefined
from exact.core.terms import Apply, Binder, Binding, Sort, Symbol, Term, free_symbols, number, substituted, walk
from exact.errors import InputError
from exact.numbers.algebraic import from_flint
from exact.numbers.rationals import rational
from exact.sequences.questions import Letters
from exact.theorems.induction import guesses
from exact.theorems.induction.goals import Goal
from exact.theorems.induction.knowledge import KnownSigns, SignNeeded
from exact.theorems.induction.samples import Samples, at_numbers
from exact.theorems.induction.unknowns import Unknowns, Unsupported
from exact.theorems.induction.values import BlockNeeded, Branch, OrderNeeded, SplitNeeded, WorkLedger, question_of

_LONGEST_PERIOD = 12  # of the items of a sum
_MOST_PIECES = 3  # signs inside each other, on which the form of an item depends
_MOST_OFFSETS = 3  # blocks next to each other, among which an index is looked for
_LARGEST_SAMPLE, _FARTHEST_BLOCK = 14, 64
_GUESS_WORK = 3000  # what one closed form is charged


class Rewriting(NamedTuple):
    """The ``arguments`` of a rule, the goal that ``justifies`` it, and the goal that is ``left``."""

    arguments: dict[str, object]
    justifies: Goal
    left: Goal


def _adds_up(closed: Term, name: Symbol, item: Term) -> Term:
    first, following = (substituted(closed, {name: value}) for value in (number(0), applied("+", name, 1)))
    return related("and", related("=", first, 0), related("=", following, applied("+", closed, item)))


def _falling(top: Term, times: int) -> list[Term]:
    return [applied("-", top, earlier) for earlier in range(times)]


# Sums


def sums_in(goal: Goal) -> list[Binder]:
    """Those that stand in the claim, and in no other sum."""
    outside = walk(goal.claim, skip=lambda node: isinstance(node, Binder))
    parts = (part for node in outside for part in node.parts if isinstance(part, Binder))
    return list(dict.fromkeys(part for part in parts if part.binding is Binding.SUM))


def of_sum(goal: Goal, term: Binder, ledger: WorkLedger) -> Rewriting | None:
    assert term.domain is not None
    (first, last), (wider, name) = term.domain.parts, goal.with_new(term.symbols[0].name)
    span, item = applied("-", last, first), substituted(term.body, {term.symbols[0]: applied("+", first, name)})
    are_whole, is_inside = related("and", is_whole(first), is_whole(last)), related("<=", name, span)
    if found := guesses.binomial_form(item, name, span):
        x, y, *factors = found
        polynomial = applied("+", *(applied("*", c, *_falling(name, r)) for r, c in enumerate(factors)))
        powers = applied("^", x, name), applied("^", y, applied("-", span, name))
        is_so = related("=", item, applied("*", applied("binomial", span, name), *powers, polynomial))
        parts = []
        for r, factor in enumerate(factors):
            others = applied("^", applied("+", x, y), applied("max", applied("-", span, r), 0))
            parts.append(applied("*", factor, *_falling(span, r), applied("^", x, r), others))
        return Rewriting(
            {"binomial": term, "name": name, "bases": [x, y], "factors": factors},
            wider.showing(are_whole, related(">=", span, 0), related("implies", is_inside, is_so)),
            goal.rewritten(term, applied("+", *parts)),
        )
    if (closed := _SumGuesser(wider, name, ledger).closed_form(item)) is None:
        return None
    total = applied("cases", related(">=", span, 0), substituted(closed, {name: applied("+", span, 1)}), 0)
    return Rewriting(
        {"telescoped": term, "name": name, "closed": closed},
        wider.showing(are_whole, related("implies", is_inside, _adds_up(closed, name, item))),
        goal.rewritten(term, total),
    )


class _SumGuesser:
    """Guesses the sum of some items, as ``name`` goes from 0 to just below ``name``."""

    def __init__(self, goal: Goal, name: Symbol, ledger: WorkLedger) -> None:
        self._whole, self._name, self._ledger = goal.whole, name, ledger

    def closed_form(self, item: Term) -> Term | None:
        """It may raise that another parameter needs cases."""
        try:
            return self._in_pieces(item, KnownSigns(Unknowns()), _MOST_PIECES)
        except (Unsupported, InputError, BlockNeeded, OrderNeeded):
            return self._of(guesses.unfolded(item))

    def _of(self, item: Term) -> Term | None:
        self._ledger.spend(_GUESS_WORK)
        return guesses.partial_sums(item, self._name)

    def _at(self, term: Term, value: Term) -> Term:
        return substituted(term, {self._name: value})

    def _in_pieces(self, item: Term, known: KnownSigns, depth: int) -> Term | None:
        try:
            return self._by_remainders(item, known)
        except SignNeeded as need:
            if not depth:
                raise Unsupported("an item of a sum has too many forms") from None
            polynomial, unknowns = need.polynomial, known.unknowns
        cases = (known.case(polynomial, is_nonnegative=side) for side in (True, False))
        above, below = (self._in_pieces(item, case, depth - 1) for case in cases)
        if above is None or below is None:
            return None
        sign = unknowns.term(polynomial)
        if self._name not in free_symbols(sign):
            return applied("cases", related(">=", sign, 0), above, below)
        slopes = [polynomial.derivative(x) for x in unknowns.places(polynomial) if unknowns.made[x].term == self._name]
        if not slopes or not slopes[0].is_constant():
            return None
        slope = from_flint(slopes[0].leading_coefficient())
        root = applied("/", self._at(sign, number(0)), -slope)
        early, late, turn = (below, above, applied("ceil", root))
        if slope < 0:
            early, late, turn = above, below, applied("+", applied("floor", root), 1)
        turn = applied("min", self._name, applied("max", turn, 0))
        return applied("+", self._at(early, turn), applied("-", late, self._at(late, turn)))

    def _by_remainders(self, item: Term, known: KnownSigns) -> Term | None:
        name, period = self._name, 1
        while True:
            try:
                places = (applied("+", applied("*", period, name), r) for r in range(period))
                branch = Branch(self._whole, known.copy(), self._ledger)
                items = [known.unknowns.term(branch.value(self._at(item, place), {})) for place in places]
                break
            except SplitNeeded as need:
                if need.name != name and need.period > 1:
                    raise
                if need.period == 1 or (period := period * need.period) > _LONGEST_PERIOD:
                    raise Unsupported("the items of a sum have no short period") from None
        if (rounds := self._of(applied("+", *items) if items[1:] else items[0])) is None or period == 1:
            return rounds
        turns = applied("floor", applied("/", name, period))
        rest = applied("-", name, applied("*", period, turns))
        begun = (applied("cases", related(">", rest, r), self._at(each, turns), 0) for r, each in enumerate(items[:-1]))
        return applied("+", self._at(rounds, turns), *begun)


# Blocks


class BlockRewriting:
    """The ways to work out a question about a sequence in the block that holds its index."""

    def __init__(self, goal: Goal, term: Term, ledger: WorkLedger) -> None:
        question = question_of(term)
        assert isinstance(question, Letters)
        self._goal, self._term, self._question, self._ledger = goal, term, question, ledger
        self._arguments, self._index = term.parts[1:], term.parts[1]
        self._wider, self._name = goal.with_new("j")
        self._head = question.head(self._arguments)
        self._each = question.block(self._arguments, applied("+", self._name, 1))
        self._length, self._total = map(self._summed, (self._each.length, self._each.total))

    def _summed(self, item: Term) -> Term:
        if (closed := _SumGuesser(self._wider, self._name, self._ledger).closed_form(item)) is not None:
            return closed
        index = bound_name("i").term
        assert isinstance(index, Symbol)
        domain = Apply("..", [number(1), self._name], Sort.RANGE)
        body = substituted(item, {self._name: applied("-", index, 1)})
        return Binder(Binding.SUM, [index], domain, body, Sort.NUMBER)

    def _end(self, blocks: Term) -> Term:
        """The last index in so many blocks."""
        return applied("+", self._head.length, substituted(self._length, {self._name: blocks}))

    def rewritings(self) -> Iterator[Rewriting]:
        if (passed := self._beside_another() or self._in_equal_blocks() or self._fitted()) is not None:
            yield self._rewriting(passed)
        yield self._rewriting(None)

    def _rewriting(self, guess: Term | None) -> Rewriting:
        name, index, head, each = self._name, self._index, self._head, self._each
        passed, is_new = guess or name, guess is None
        add_up = [_adds_up(self._length, name, each.length), _adds_up(self._total, name, each.total)]
        is_not_empty = [related(">", each.length, 0)] if is_new else []
        justifies = self._wider.showing(each.is_valid, *add_up, *is_not_empty)

        own = self._question.block(self._arguments, applied("+", passed, 1))
        rest = applied("-", index, self._end(passed))
        bounds = related(">=", passed, 0), related(">=", rest, 1), related("<=", rest, own.length)
        is_inside, none = related("and", is_whole(passed), *bounds), undefined("the index is in another block")
        later = applied("+", head.total, substituted(self._total, {name: passed}), own.up_to(rest))
        is_early = related("<=", index, head.length)
        value = applied("cases", is_early, head.up_to(index), applied("cases", is_inside, later, none))
        goal = self._wider if is_new else self._goal
        left = goal.rewritten(self._term, applied("cases", head.is_valid, value, none))
        arguments: dict[str, object] = {"block": self._term, "name": name, "length": self._length, "total": self._total}
        if not is_new:
            return Rewriting(arguments | {"passed": passed}, justifies, left)
        located = related("implies", related("and", head.is_valid, related(">", index, head.length)), is_inside)
        left = replace(left, assumed=(located, *left.assumed))
        return Rewriting(arguments, justifies, left.treating("block", Apply("tuple", [index, name], Sort.TUPLE)))

    def _among(self, candidates: Sequence[Term]) -> Term:
        """The first of some numbers of blocks such that one more reaches the index."""
        *others, found = candidates
        for passed in reversed(others):
            reaches = related("<=", self._index, self._end(applied("+", passed, 1)))
            found = applied("cases", related("and", related(">=", passed, 0), reaches), passed, found)
        return found

    def _constant(self, term: Term) -> Fraction | None:
        with suppress(SignNeeded, SplitNeeded, OrderNeeded, BlockNeeded, Unsupported, InputError):
            value = Branch(self._wider.whole, KnownSigns(Unknowns()), self._ledger).value(term, {})
            return value if isinstance(value, Fraction) else None
        return None

    def _beside_another(self) -> Term | None:
        """An index that is near one whose block has a name is near that block."""
        for index, passed in (term.parts for word, term in self._goal.treated if word == "block"):
            gap = self._constant(applied("-", self._index, index))
            if gap is not None and abs(gap) < _MOST_OFFSETS:
                near = [applied("+", passed, way) for way in range(min(int(gap), 0), max(int(gap), 0) + 1)]
                return self._among([*map(number, range(int(gap))), *near]) if gap else passed
        return None

    def _in_equal_blocks(self) -> Term | None:
        length = self._constant(self._each.length)
        earlier = applied("-", self._index, applied("+", self._head.length, 1))
        return applied("floor", applied("/", earlier, length)) if length else None

    def _fitted(self) -> Term | None:
        """A sum of multiples of the parameters that is within a few blocks of the index, at some small values."""
        symbols = free_symbols(applied("+", self._index, self._end(number(1))))
        names = sorted((symbol for symbol in free_symbols(self._index) if symbol.name in self._goal.whole), key=repr)
        branch, end, seen = at_numbers(self._ledger), self._end(self._name), []
        for point in islice(Samples(self._goal, self._ledger).points(symbols), 80):
            with suppress(InputError):
                index = rational(branch.value(self._index, point))

                def ends(blocks: int) -> Fraction:
                    return rational(branch.value(end, {**point, self._name: Fraction(blocks)}))  # noqa: B023

                if all(point[name] <= _LARGEST_SAMPLE for name in names) and ends(0) < index:
                    reach = next((x for x in (1, 4, 16) if ends(x) >= index), _FARTHEST_BLOCK)
                    seen.append((point, bisect_left(range(reach), index, key=ends) - 1))

        def offsets(slopes: Sequence[int]) -> list[int]:
            bases = (sum(slope * point[name] for slope, name in zip(slopes, names)) for point, _ in seen)
            return sorted({passed - int(base) for base, (_, passed) in zip(bases, seen)})

        slopes = min(islice(product(range(5), repeat=len(names)), 125), key=lambda each: len(offsets(each)))
        most = _MOST_OFFSETS if any(slopes) else _MOST_OFFSETS - 2
        if not 0 < len(offsets(slopes)) <= most:
            return None
        base = [name if slope == 1 else applied("*", slope, name) for slope, name in zip(slopes, names) if slope]
        return self._among(
            [applied("+", *base, *([offset] if offset != 0 or not base else [])) for offset in offsets(slopes)]
        )

"""The letter at an index, and the sum up to it, as terms. The checker's ``induction/sequences.py`` defines them.

The term of a *word* is ``letter(masses...)``, ``then(words...)`` or ``repeat(word, times)``.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from exact.core.certificates import Json
from exact.core.measures import Measure
from exact.core.parameters.expressions import contents, rational_of
from exact.core.parameters.formulas import Formula
from exact.core.parameters.gambles import ParametricMeasure
from exact.core.parameters.whole import SizedQuestion, Write, applied, bound_name, is_whole, related, undefined
from exact.core.spaces import Space
from exact.core.tables import label
from exact.core.terms import Apply, Sort, Symbol, Term, free_symbols, number, substituted, walk
from exact.errors import LimitError, UndecidedError
from exact.sequences import nodes
from exact.sequences.letters import LetterLike, as_measure, read_letter

if TYPE_CHECKING:
    from exact.sequences.base import Sequence as Source

MAX_LETTERS = 5000  # that are written out in a description


def letter_term(masses: Iterable[Term]) -> Term:
    return Apply("letter", masses, Sort.SEQUENCE)


def then(words: Iterable[Term]) -> Term:
    parts = [word for word in words if word.parts]
    return parts[0] if len(parts) == 1 else Apply("then", parts, Sort.SEQUENCE)


def repeated(word: Term, times: Term) -> Term:
    return Apply("repeat", [word, times], Sort.SEQUENCE)


def masses_of(word: Term) -> Sequence[Term]:
    """Those of a letter, and otherwise none."""
    return word.parts if isinstance(word, Apply) and word.operator == "letter" else ()


def is_repeat(word: Term) -> bool:
    return isinstance(word, Apply) and word.operator == "repeat"


def only_if(condition: Term, word: Term) -> Term:
    """The word where the condition is true. Elsewhere it is empty, and its formulas are not read."""

    def inside(part: Term) -> Term:
        if is_repeat(part):
            return repeated(inside(part.parts[0]), applied("cases", condition, part.parts[1], 0))
        if None in map(rational_of, masses := masses_of(part)):
            return letter_term(applied("cases", condition, mass, int(not place)) for place, mass in enumerate(masses))
        return part if masses else then(map(inside, part.parts))

    if masses_of(word):
        return repeated(inside(word), applied("cases", condition, 1, 0))
    return inside(word) if is_repeat(word) else then(only_if(condition, part) for part in word.parts)


def named(space: Space, values: Sequence[str]) -> str:
    """A number for each outcome, or the one outcome at which that is 1 and not 0."""
    is_outcome = values.count("0") == len(values) - 1 and "1" in values
    return label(space.outcome(values.index("1"))) if is_outcome else f"[{', '.join(values)}]"


def _mass_terms(measure: Measure) -> Iterable[Term]:
    return measure.terms if isinstance(measure, ParametricMeasure) else map(number, measure)


def word_of(space: Space, root: nodes.SequenceNode) -> Term:
    """The term of a description whose numbers of repeats are numbers."""
    letters = {letter: letter_term(_mass_terms(as_measure(space, letter))) for letter in root.counts}
    made: dict[nodes.SequenceNode, tuple[Term, int]] = {}
    for node in nodes.in_order([root]):
        if isinstance(node, nodes.Join):
            made[node] = then(made[part][0] for part in node.parts), sum(made[part][1] for part in node.parts)
        elif isinstance(node, nodes.Repeat):
            made[node] = repeated(made[node.body][0], number(node.times)), made[node.body][1]
        else:
            made[node] = then(map(letters.__getitem__, nodes.walk(node))), node.length
        if made[node][1] > MAX_LETTERS:
            raise LimitError(f"beside a parameter, a sequence may have at most {MAX_LETTERS:,} letters written out")
    return made[root][0]


class SequenceDescription(NamedTuple):
    """A ``head``. After it may come a ``period`` for ever, or a ``block`` for each ``number`` from 1 on."""

    head: Term
    period: Term | None = None
    block: Term | None = None
    number: Formula | None = None

    @property
    def words(self) -> list[Term]:
        return [word for word in (self.head, self.period, self.block) if word is not None]

    @property
    def is_finite(self) -> bool:
        return len(self.words) == 1


class Weights(NamedTuple):
    """The weight of a letter, from its masses, and whether those before the index count too."""

    of: Callable[[Sequence[Term]], Term]
    is_sum: bool


class WordTerms(NamedTuple):
    """``up_to`` gives the answer at an index in the word, and ``total`` is what the word adds to later answers."""

    is_valid: Term
    length: Term
    total: Term
    up_to: Callable[[Term], Term]

    @classmethod
    def of(cls, word: Term, weights: Weights | None) -> WordTerms:
        assert isinstance(word, Apply)
        if word.operator == "then":
            return cls._joined([cls.of(part, weights) for part in word.parts])
        if word.operator == "repeat":
            return cls.of(word.parts[0], weights)._times(word.parts[1])
        weight, checks = weights.of(word.parts) if weights else _ZERO, list[Term]()
        if None in map(rational_of, word.parts):
            checks = [*(related(">=", mass, 0) for mass in word.parts), related("=", applied("+", *word.parts), 1)]
        is_measure = _required(checks, "the masses of a letter are not those of a measure")
        return cls(is_measure, _ONE, weight if weights and weights.is_sum else _ZERO, lambda index: weight)

    @classmethod
    def _joined(cls, parts: Sequence[WordTerms]) -> WordTerms:
        if len(parts) < 2:
            return parts[0] if parts else cls(_TRUE, _ZERO, _ZERO, lambda index: PAST_THE_END)
        left, right = cls._joined(parts[: len(parts) // 2]), cls._joined(parts[len(parts) // 2 :])

        def up_to(index: Term) -> Term:
            later = _plus(left.total, right.up_to(applied("-", index, left.length)))
            return applied("cases", related("<=", index, left.length), left.up_to(index), later)

        is_valid = _both(left.is_valid, right.is_valid)
        return cls(is_valid, _plus(left.length, right.length), _plus(left.total, right.total), up_to)

    def _times(self, times: Term) -> WordTerms:
        def up_to(index: Term) -> Term:
            earlier = applied("-", index, 1)
            turns = earlier if self.length is _ONE else applied("floor", applied("/", earlier, self.length))
            rest = applied("-", index, applied("*", turns, self.length))
            return applied("+", applied("*", turns, self.total), self.up_to(rest))

        is_count = _required([is_whole(times), related(">=", times, 0)], "a number of repeats is negative or not whole")
        length, total = (applied("*", times, each) for each in (self.length, self.total))
        return WordTerms(_both(self.is_valid, is_count), length, total, up_to)


_ZERO, _ONE, _TRUE = number(0), number(1), related("and")
PAST_THE_END = undefined("the index is past the end of the sequence")


def _required(conditions: Sequence[Term], failure: str) -> Term:
    """A statement that is true under the conditions, and is otherwise undefined for this reason."""
    return related("or", related("and", *conditions), related("=", undefined(failure), 0)) if conditions else _TRUE


def _both(first: Term, second: Term) -> Term:
    if first is _TRUE:
        return second
    return first if second is _TRUE else related("and", first, second)


def _plus(first: Term, second: Term) -> Term:
    left, right = rational_of(first), rational_of(second)
    return applied("+", first, second) if left is None or right is None else number(left + right)


class Letters(SizedQuestion):
    """The arguments are the index, a number for each outcome, and the ``parameters`` that the description holds.

    The ``shape`` is "letter" or "sum", and the ``weight`` is "expectation" or "match". A ``source`` is the same
    sequence in numbers. If the description is a text, that says why only the source can answer.
    """

    def __init__(
        self, space: Space, description: SequenceDescription | str, source: Source | None, shape: str, weight: str
    ) -> None:
        self.space, self.description, self.source, self.shape, self.weight = space, description, source, shape, weight
        self.parameters: list[Symbol] = []
        if not isinstance(description, str):
            written = then(description.words)
            if contents(written).leaves or any(isinstance(x, Apply) and x.operator == "ask" for x in walk(written)):
                raise UndecidedError("a sequence that holds a parameter cannot hold an answer that depends on one")
            own = description.number.term if description.number is not None else None
            self.parameters = sorted((symbol for symbol in free_symbols(written) if symbol != own), key=repr)
        names = (bound_name(f"a{place}").term for place in range(1, 2 + len(space) + len(self.parameters)))
        self.names = [name for name in names if isinstance(name, Symbol)]
        self._drawn = 0

    def words(self, arguments: Sequence[str]) -> str:
        index, what = arguments[0], named(self.space, arguments[1 : 1 + len(self.space)])
        if self.shape == "letter":
            return f"letter[{index}]({what})" if self.weight == "expectation" else f"(letter[{index}] = {what})"
        return f"{'total' if self.weight == 'expectation' else 'count'}({what}, letters 1..{index})"

    def at(self, arguments: Sequence[Fraction]) -> Fraction | None:
        if self.source is None or self.parameters:
            return None
        index, values = arguments[0], list(arguments[1:])
        counts = self.source.counts(index) if self.shape == "sum" else {self.source[index]: 1}
        return sum((count * self._weight_of(letter, values) for letter, count in counts.items()), Fraction(0))

    def _weight_of(self, letter: LetterLike, values: list[Fraction]) -> Fraction:
        masses = list(as_measure(self.space, read_letter(self.space, letter)).vector)
        if self.weight == "match":
            return Fraction(masses == values)
        return sum((mass * value for mass, value in zip(masses, values) if mass), Fraction(0))

    def cost(self, arguments: Sequence[Fraction]) -> int:
        """Each block is charged once, when it is first drawn."""
        before, self._drawn = self._drawn, len(getattr(self.source, "_drawn", ()))
        return 10 + 100 * (self._drawn - before)

    @property
    def _described(self) -> SequenceDescription:
        assert not isinstance(self.description, str)
        return self.description

    def _head(self, index: Term) -> Term:
        """A period that is repeated as often as the index says reaches it."""
        head, period, *_ = self._described
        return head if period is None else then([head, repeated(period, index)])

    def _read(self, word: Term, arguments: Sequence[Term], more: Mapping[Symbol, Term]) -> WordTerms:
        values, given = arguments[1 : 1 + len(self.space)], arguments[1 + len(self.space) :]

        def weight(masses: Sequence[Term]) -> Term:
            pairs = list(zip(masses, values))
            if self.weight == "match":
                return applied("cases", related("and", *(related("=", *pair) for pair in pairs)), 1, 0)
            return applied("+", *(applied("*", *pair) for pair in pairs if rational_of(pair[0]) != 0))

        word = substituted(word, {**dict(zip(self.parameters, given)), **more})
        return WordTerms.of(word, Weights(weight, self.shape == "sum"))

    def head(self, arguments: Sequence[Term]) -> WordTerms:
        index, own = arguments[0], self.names[0]
        head = self._read(self._head(own), arguments, {own: index})
        checks = [*(related("=", each, each) for each in arguments[1:]), is_whole(index), related(">=", index, 1)]
        is_index = _required(checks, "an index must be a whole number from 1 on")
        return head._replace(is_valid=_both(is_index, head.is_valid))

    def block(self, arguments: Sequence[Term], place: Term) -> WordTerms:
        _, _, block, own = self._described
        assert block is not None and own is not None and isinstance(own.term, Symbol)
        return self._read(block, arguments, {own.term: place})

    @cached_property
    def in_names(self) -> tuple[WordTerms, Symbol, WordTerms | None]:
        """The head, a name for the number of a block, and the block, with ``names`` for the arguments."""
        place = bound_name("j").term
        assert isinstance(place, Symbol)
        return self.head(self.names), place, self.block(self.names, place) if self._described.block else None

    def stated(self, write: Write, points: Sequence[Sequence[Fraction]]) -> Json:
        """A sequence with no formula is stated as far as it was asked about."""
        problem: Json = {"kind": "sequence", "space": self.space.to_json(), "shape": self.shape, "weight": self.weight}
        if isinstance(self.description, str):
            assert self.source is not None
            last = int(max((point[0] for point in points), default=1))
            return problem | {"head": write(word_of(self.space, nodes.cut(self.source._reaching(last), 0, last)), {})}
        names = {name: f"${name.name}" for name in self.names}
        given = dict(zip(self.parameters, self.names[1 + len(self.space) :]))
        problem["head"] = write(substituted(self._head(self.names[0]), given), names)
        _, _, block, own = self.description
        if block is not None and own is not None and isinstance(own.term, Symbol):
            problem["block"] = write(substituted(block, given), names | {own.term: "$j"})
        return problem

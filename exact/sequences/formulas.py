"""Sequences that hold formulas, and the letters and averages of any sequence at an index that is a formula."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from typing import TYPE_CHECKING, NoReturn

from exact.core.labelled import in_rows
from exact.core.measures import Measure
from exact.core.parameters.expressions import rational_of, written
from exact.core.parameters.formulas import Formula, FormulaLike, Statement, conjunction, formula, joint_range, together
from exact.core.parameters.ranges import Parameters
from exact.core.spaces import GambleLike, Outcome, Space
from exact.core.tables import Table, Tabular
from exact.core.terms import Term, walk
from exact.errors import InputError
from exact.numbers.rationals import shorten
from exact.sequences.letters import LetterLike, read_letter, shown, simplest
from exact.sequences.questions import (
    Letters,
    SequenceDescription,
    WordTerms,
    is_repeat,
    letter_term,
    masses_of,
    named,
    only_if,
    repeated,
    then,
)

if TYPE_CHECKING:
    from exact.sequences.base import Sequence


class SequenceFormula(Tabular):
    """A sequence whose masses, numbers of repeats or index hold parameters. Its answers are formulas.

    ``word * n`` makes one. A finite one has ``+``, ``*`` and a ``length``.

    >>> from exact import Parameters, Space
    >>> coin, n = Space("ht"), Parameters({"n": "1.."})["n"]
    >>> s = coin.sequence("h") * n + coin.sequence("ht") * n
    >>> (s.average([1, 0]) == "2/3").for_all().status, s.has("t", 2 * n + 1).for_all().point
    ('holds', {'n': Fraction(2, 1)})
    """

    __array_ufunc__ = None
    takes_formulas = True

    def __init__(
        self,
        space: Space,
        description: SequenceDescription | str,
        parameters: Parameters | None,
        source: Sequence | None = None,
    ) -> None:
        """If the ``source`` has no formula, the description says why."""
        self.space, self.description, self.parameters, self._source = space, description, parameters, source
        self._questions: dict[tuple[str, str], Letters] = {}

    @classmethod
    def of_letter(cls, space: Space, letter: LetterLike) -> SequenceFormula:
        """Internal. The sequence of one letter."""
        masses = _masses(space, letter)
        return cls(space, SequenceDescription(letter_term(mass.term for mass in masses)), together(masses).parameters)

    @classmethod
    def joined(cls, space: Space, parts: Iterable[object]) -> SequenceFormula:
        """Internal. Finite sequences and single letters in a row."""
        found = [as_formula(space, part) for part in parts]
        word = then(part.word for part in found)
        return cls(space, SequenceDescription(word), joint_range(part.parameters for part in found))

    @property
    def word(self) -> Term:
        """Internal. The term of a finite one."""
        if isinstance(self.description, str):
            raise InputError(self.description)
        if not self.description.is_finite:
            raise InputError("a finite sequence is needed here, and this one never ends")
        return self.description.head

    def _beside(self, other: object) -> SequenceFormula:
        """A list holds letters, as it does beside a sequence of numbers. It is never one measure."""
        if isinstance(other, Iterable) and not isinstance(other, Set | Mapping) and not hasattr(other, "space"):
            return SequenceFormula.joined(self.space, in_rows(other))
        return as_formula(self.space, other)

    def __add__(self, other: object) -> SequenceFormula:
        later = self._beside(other)
        if isinstance(later.description, str):
            raise InputError(later.description)
        description = later.description._replace(head=then([self.word, later.description.head]))
        return SequenceFormula(self.space, description, joint_range([self.parameters, later.parameters]))

    def __radd__(self, other: object) -> SequenceFormula:
        return self._beside(other) + self

    def __mul__(self, times: FormulaLike) -> SequenceFormula:
        count = formula(times)
        description = SequenceDescription(repeated(self.word, count.term))
        return SequenceFormula(self.space, description, joint_range([self.parameters, count.parameters]))

    __rmul__ = __mul__

    def __eq__(self, other: object) -> bool:
        if other is not self:
            raise InputError("sequences that hold parameters have no comparison. Compare their letters and lengths")
        return True

    __hash__ = object.__hash__

    def or_else(self, condition: Statement, other: SequenceFormula) -> SequenceFormula:
        """Internal. This finite sequence where the condition is true, and the other one elsewhere."""
        word = then([only_if(condition.term, self.word), only_if((~condition).term, other.word)])
        parameters = joint_range(each.parameters for each in (condition, self, other))
        return SequenceFormula(self.space, SequenceDescription(word), parameters)

    def for_ever(self) -> SequenceFormula:
        """Internal. This finite sequence, repeated without end."""
        return SequenceFormula(self.space, SequenceDescription(then([]), period=self.word), self.parameters)

    def as_blocks(self, number: Formula) -> SequenceFormula:
        """Internal. This finite sequence for each of 1, 2, 3 and so on as the bound name ``number``."""
        return SequenceFormula(
            self.space, SequenceDescription(then([]), block=self.word, number=number), self.parameters
        )

    @property
    def length(self) -> Formula:
        """The number of letters of a finite one."""
        return Formula(WordTerms.of(self.word, None).length, self.parameters)

    def _asked(self, shape: str, weight: str, values: Iterable[FormulaLike], index: FormulaLike) -> Formula:
        if (shape, weight) not in self._questions:
            self._questions[shape, weight] = Letters(self.space, self.description, self._source, shape, weight)
        question = self._questions[shape, weight]
        return question(index, *values, *(Formula(symbol, self.parameters) for symbol in question.parameters))

    def _index(self, index: FormulaLike | None) -> Formula:
        return self.length if index is None else formula(index)

    def __getitem__(self, index: FormulaLike) -> LetterAt:
        return LetterAt(self, formula(index))

    def __iter__(self) -> NoReturn:
        raise InputError("a sequence that holds a parameter has no list of letters")

    def has(self, letter: LetterLike, index: FormulaLike) -> Statement:
        """The statement that the letter at an index is this one.

        >>> from exact import Parameters, Space
        >>> n = Parameters({"n": "1.."})["n"]
        >>> (Space("ht").sequence("ht") * n).has("t", 2 * n).for_all().status
        'holds'
        """
        return self._asked("letter", "match", _masses(self.space, letter), index) == 1

    def average(self, gamble: GambleLike, index: FormulaLike | None = None) -> Formula:
        """The average of a gamble over the first ``index`` letters, or over all.

        >>> from exact import Parameters, Space
        >>> coin, n = Space("ht"), Parameters({"n": "1.."})["n"]
        >>> print((coin.sequence("h") * n + coin.sequence("t")).average([1, 0]).at(n=3))
        3/4
        """
        last = self._index(index)
        return self._asked("sum", "expectation", self.space.gamble(gamble), last) / last

    def frequencies(self, index: FormulaLike | None = None) -> Measure:
        """The average of the first ``index`` letters, or of all, as a measure whose masses are formulas.

        >>> from exact import Parameters, Space
        >>> print((Space("ht").sequence("hht") * Parameters({"n": "1.."})["n"]).frequencies()["h"].at(n=5))
        2/3
        """
        return self.space.measure([self.average(self.space.event([outcome]), index) for outcome in self.space])

    def count(self, letter: LetterLike, index: FormulaLike | None = None) -> Formula:
        """How often a letter occurs up to an index, or in all.

        >>> from exact import Parameters, Space
        >>> print((Space("ht").sequence("hht") * Parameters({"n": "1.."})["n"]).count("h").at(n=5))
        10
        """
        return self._asked("sum", "match", _masses(self.space, letter), self._index(index))

    def counts(self, index: FormulaLike | None = None) -> dict[Outcome | Measure, Formula]:
        """The ``count`` of each letter in the description, up to an ``index`` or in all.

        >>> from exact import Parameters, Space
        >>> print((Space("ht").sequence("hht") * Parameters({"n": "1.."})["n"]).counts()["t"].at(n=5))
        5
        """
        if (letters := self.letters) is None:
            raise InputError("the letters of this sequence are not a known list. Ask for the average of an event")
        return {letter: self.count(letter, index) for letter in letters}

    @property
    def letters(self) -> list[Outcome | Measure] | None:
        """The distinct letters, if they are known and hold no formula."""
        if isinstance(self.description, str):
            return None
        nodes = (node for word in self.description.words for node in walk(word))
        rows = dict.fromkeys(tuple(map(rational_of, masses)) for node in nodes if (masses := masses_of(node)))
        if any(None in row for row in rows):
            return None
        return [shown(self.space, simplest(self.space.measure(list(row)))) for row in rows]

    def _spelled(self, word: Term) -> str:
        if masses := masses_of(word):
            return named(self.space, list(map(written, masses)))
        if is_repeat(word):
            return f"[{self._spelled(word.parts[0])}] * ({written(word.parts[1])})"
        return ", ".join(filter(None, map(self._spelled, word.parts)))

    def _table(self) -> Table:
        if isinstance(found := self.description, str):
            return Table(f"Sequence on {self.space.names()}")
        parts = [self._spelled(found.head)]
        parts += [f"[{self._spelled(found.period)}] for ever"] if found.period else []
        parts += [f"[{self._spelled(found.block)}] for j = 1, 2, ..."] if found.block else []
        return Table(f"Sequence with formulas: {shorten(', then '.join(filter(None, parts)), 400)}")


class LetterAt:
    """The letter at an index that is a formula. ``==`` and ``!=`` give statements."""

    def __init__(self, sequence: SequenceFormula, index: Formula) -> None:
        self.sequence, self.index, self.space = sequence, index, sequence.space

    def expectation(self, gamble: GambleLike) -> Formula:
        """The value of a gamble at the letter, or its expectation if that is a measure."""
        return self.sequence._asked("letter", "expectation", self.space.gamble(gamble), self.index)

    def __eq__(self, other: object) -> Statement:  # type: ignore[override]
        if not isinstance(other, LetterAt):
            return self.sequence.has(other, self.index)
        self.space.require_same(other.space, "letter")
        events = (self.space.event([outcome]) for outcome in list(self.space)[1:] or self.space)
        return conjunction(self.expectation(event) == other.expectation(event) for event in events)

    def __ne__(self, other: object) -> Statement:  # type: ignore[override]
        return ~(self == other)

    def __repr__(self) -> str:
        return f"the letter at index {self.index.text}"


def _masses(space: Space, letter: LetterLike) -> list[Formula]:
    found = space.measure(letter) if isinstance(letter, Measure | list | dict) else read_letter(space, letter)
    if isinstance(found, int):
        return [formula(int(place == found)) for place in range(len(space))]
    return list(map(formula, getattr(found, "entries", found)))


def as_formula(space: Space, part: object) -> SequenceFormula:
    """A sequence of either kind, or one letter."""
    if hasattr(part, "formula"):
        part = part.formula
    if not isinstance(part, SequenceFormula):
        return SequenceFormula.of_letter(space, part)
    space.require_same(part.space, "sequence")
    return part

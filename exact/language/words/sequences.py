"""Making sequences and selection rules."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from typing import Annotated

from exact import sequences
from exact.core.answers import Verdict
from exact.core.arithmetic import is_rational
from exact.core.gambles import Event
from exact.core.interface import UncertaintyModel
from exact.core.measures import Measure
from exact.core.parameters.cases import ChosenOutcome
from exact.core.parameters.discrete import is_discrete
from exact.core.parameters.formulas import Formula, Statement
from exact.core.parameters.gambles import ParametricMeasure
from exact.core.parameters.holders import formulas_in
from exact.core.parameters.questions import call_it
from exact.core.parameters.whole import bound_name
from exact.core.tables import label
from exact.core.terms import Sort
from exact.errors import InputError, UndecidedError
from exact.language.file import File
from exact.language.resolution import Function
from exact.language.signatures import Scalar, items, scalar, whole
from exact.language.signatures import vocabulary as words
from exact.language.values import IndexedValues, Members, Span, declare, describe, distinct, sort_of
from exact.language.words.cases import SequenceCases
from exact.models.credal.sets import credal_set_of
from exact.sequences import FiniteSequence, InfiniteSequence, Sequence
from exact.sequences.finite import node_of
from exact.sequences.formulas import LetterAt, SequenceFormula
from exact.sequences.questions import SequenceDescription
from exact.sequences.selection import BITS

ABOUT = "the sequences and targets as they are defined"


@dataclass(frozen=True, repr=False)
class Letter:
    """``s[n]``. It is no event, so that comparing it gives a statement about the sequence."""

    source: Sequence
    index: int
    value: object

    def __repr__(self) -> str:
        return label(self.value)


declare(LetterAt, Sort.OBJECT, "a letter at an index that is a parameter")
declare(Sequence, Sort.SEQUENCE)
declare(SequenceFormula, Sort.SEQUENCE, "a sequence with a parameter")


def letter(file: File, value: object) -> object:
    """A measure, which may be written as a list or a table, or an outcome."""
    if isinstance(value, Letter):
        return value.value
    if isinstance(value, Measure):
        return value
    if isinstance(value, ChosenOutcome):
        return ParametricMeasure(value.space, value.entries)
    return file.world.measure(value) if isinstance(value, list | dict) else file.world.outcome(value)


def sequence(file: File, value: object, like: object = None) -> Sequence:
    """A sequence, a list of letters, or one letter. Next to a selection rule, a list holds zeros and ones."""
    if isinstance(value, Sequence):
        return value
    if isinstance(value, SequenceFormula):
        raise UndecidedError(
            "a sequence whose repeats or blocks hold a parameter answers only at an index: "
            "ask for a letter, a count, an average or the frequencies"
        )
    if isinstance(value, Members):
        raise InputError("a set has no order. Give the letters as a list, such as [p, q]")
    found = items(file, value) if isinstance(value, list | IndexedValues | Span) else [value]
    if isinstance(like, Sequence) and like.space is BITS:
        return sequences.selection_rule(map(whole, found))
    parts = [item if isinstance(item, Sequence) else letter(file, item) for item in found]
    space = next((part.space for part in parts if isinstance(part, Sequence | Measure)), None) or file.world.space
    return sequences.sequence(space, parts)


def _varies(value: object) -> bool:
    """Whether a sequence, a letter or a list of letters holds what only a whole-number parameter allows."""
    if type(value) is list or type(value) is dict:
        return any(map(_varies, value.values() if isinstance(value, dict) else value))
    if isinstance(value, ParametricMeasure | ChosenOutcome | Formula):
        return any(is_discrete(held.term) for held in formulas_in(value))
    return isinstance(value, SequenceFormula | SequenceCases)


def _formula(file: File, value: object, *, is_letter: bool = False) -> SequenceFormula:
    """What ``sequence`` reads, if it may hold a parameter. Inside a list, a list ``is_letter``."""
    if isinstance(value, SequenceFormula):
        return value
    if isinstance(value, SequenceCases):
        yes, no = (_formula(file, each, is_letter=is_letter) for each in (value.yes, value.no))
        return yes.or_else(value.condition, no)
    if not _varies(value):
        return sequence(file, [value] if is_letter else value).formula
    if type(value) is list and not is_letter:
        parts = [_formula(file, item, is_letter=True) for item in value]
        return SequenceFormula.joined(parts[0].space, parts)
    if isinstance(value, Formula):
        raise UndecidedError(f"a letter is an outcome or a measure, and not the formula {value.text}")
    measure = letter(file, value)
    assert isinstance(measure, Measure)
    return SequenceFormula.of_letter(measure.space, measure)


def _finite(file: File, value: object) -> FiniteSequence:
    if not isinstance(found := sequence(file, value), FiniteSequence):
        raise InputError("a finite sequence is needed here, and this one never ends")
    return found


def letters(file: File, value: object) -> object:
    """The measures or outcomes in a set or a list. A credal set stands for its points."""
    if isinstance(value, UncertaintyModel):
        return credal_set_of(value)
    found = [letter(file, item) for item in ([value] if isinstance(value, Measure | dict) else items(file, value))]
    return distinct(found) if isinstance(value, Members) else found


def rule(file: File, value: object) -> Sequence | Callable[[FiniteSequence], bool]:
    """A selection rule, or a statement about the index."""
    if isinstance(value, Sequence) and value.space is BITS:
        return value
    if not isinstance(value, Function):
        raise InputError(
            "a selection rule is written like every(2), periodic(bits([1, 0])) or i -> mod(i, 2) = 1, "
            f"but this is {describe(value)}"
        )

    def keeps(past: FiniteSequence) -> bool:
        if not isinstance(found := value(past.length + 1), bool):
            raise InputError(f"a selection rule must be a statement about the index, not {describe(found)}")
        return found

    return keeps


AsSequence = Annotated[Sequence, sequence]
AsFinite = Annotated[FiniteSequence, _finite]
Letters = Annotated[list[object], letters]
Rule = Annotated[Sequence | Callable[[FiniteSequence], bool], rule]


@words.definition("sequence")
def _sequence(file: File, value: object) -> object:
    """Names a sequence, whose letters are outcomes or measures."""
    if sort_of(value) is Sort.SEQUENCE:
        return value
    return _formula(file, value) if _varies(value) else sequence(file, value)


@words.definition("rule")
def _rule(file: File, value: object) -> object:
    """Names a selection rule, which says which indices of a sequence to keep."""
    rule(file, value)
    return value


@words.operator("then", object)
def _then(file: File, left: object, right: object) -> Sequence | SequenceFormula:
    """The first sequence followed by the second."""
    if _varies([left, right]):
        return _formula(file, left) + _formula(file, right)
    first, second = sequence(file, left, right), sequence(file, right, left)
    if not isinstance(first, FiniteSequence):
        raise InputError("nothing can follow a sequence that never ends")
    return first + second


@words.operator("=", FiniteSequence)
def _same(file: File, left: object, right: object) -> Verdict:
    first, second = (_finite(file, sequence(file, *sides)) for sides in ((left, right), (right, left)))
    return first.equals(second)


@words.function("repeat")
def _repeat(file: File, letters: object, times: object) -> Sequence | SequenceFormula:
    """A finite sequence, repeated so many times."""
    if isinstance(times, Formula) or _varies(letters):
        return _formula(file, letters) * (times if isinstance(times, Formula) else whole(times))
    return _finite(file, letters) * whole(times)


@words.function("periodic")
def _periodic(file: File, period: object) -> Sequence | SequenceFormula:
    """A finite sequence, repeated for ever."""
    return _formula(file, period).for_ever() if _varies(period) else sequences.periodic(_finite(file, period))


def _is_phase(value: object) -> bool:
    """A sequence, or a list of letters that is not itself a measure."""
    if type(value) is list:
        return any(isinstance(item, Measure | Event | ChosenOutcome | Letter | list | dict) for item in value)
    return isinstance(value, Sequence)


@words.function("geometric")
def _geometric(file: File, *phases: object, ratio: Scalar) -> object:
    """The endless sequence whose round ``j``, from 0, repeats each phase in turn ``ceil(ratio^j)`` times."""
    if len(phases) == 1 and type(listed := phases[0]) is list and len(listed) > 1:
        if not all(map(_is_phase, listed)):
            raise InputError(
                "this is one phase, which only repeats. For that write periodic([p, q]), "
                "and for two phases geometric([p], [q], ratio: r)"
            )
        phases = tuple(listed)
    return sequences.geometric([_finite(file, phase) for phase in phases], ratio)


@words.function("by_digit")
def _by_digit(choices: AsFinite, place: int) -> Sequence:
    """The endless sequence in which one leading digit of the index picks the letter."""
    return sequences.by_digit(choices, place)


@words.function("blocks")
def _blocks(file: File, block: object) -> InfiniteSequence | SequenceFormula:
    """The endless sequence of the blocks that a function gives for 1, 2, 3 and so on."""
    if not isinstance(block, Function):
        raise InputError("'blocks' takes a function of 1, 2, 3 and so on, as in blocks(j -> repeat([h], j) then [t])")

    def by_formula() -> SequenceFormula:
        return _formula(file, block(number := bound_name("j"))).as_blocks(number)

    def described() -> SequenceDescription | str:
        try:
            return by_formula().description
        except (InputError, UndecidedError) as error:
            return f"the blocks of this sequence are not one formula in their number: {str(error).partition('. ')[0]}"

    if _varies(first := block(1)):
        return by_formula()
    space = sequence(file, first).space
    return InfiniteSequence(space, (node_of(space, sequence(file, block(j))) for j in count(1)), described)


@words.function("read_sequence")
def _read_sequence(file: File, path: str, *, column: object = None) -> Sequence:
    """The observed outcomes in a file."""
    from exact.formats.files import read_sequence

    place = column if column is None or isinstance(column, str) else whole(column)
    return read_sequence(file.folder / path, file.world.space, place)


@words.function("bits")
def _bits(file: File, pattern: object) -> Sequence:
    """A finite selection rule, from a list of zeros and ones."""
    if isinstance(pattern, Members):
        raise InputError("a set has no order. Give the bits as a list, such as [1, 0]")
    return sequences.selection_rule(map(whole, items(file, pattern)))


@words.function("every")
def _every(step: int, *, from_: int | None = None) -> Sequence:
    """The selection rule that keeps indices at equal distances.

    The indices ``from``, ``from + step`` and so on. They start at ``step``, unless that is given.
    """
    first = step if from_ is None else from_
    if min(step, first) < 1:
        raise InputError("'every' is written every(3) or every(2, from: 1), with positive numbers")
    skip, keep = (sequences.selection_rule([bit]) for bit in (0, 1))
    return skip * (first - 1) + sequences.periodic(keep + skip * (step - 1))


@words.function("select")
def _select(file: File, source: AsSequence, chosen: Rule) -> object:
    """The subsequence that a selection rule keeps."""
    file.repeated((source.length or 0) if callable(chosen) else 0)
    return sequences.select(source, chosen)


@words.function("revealing")
def _revealing(file: File, source: AsSequence, measure: object) -> object:
    """The selection rule that keeps the indices at which the sequence has this measure, or comes ever nearer to it.

    It keeps exactly those with the measure if the sequence is finite, periodic or geometric. For any other, the
    ``j``-th block from which it keeps anything gives the letters within ``1 / 2^j`` of the measure.
    """
    return sequences.revealing_rule(source, letter(file, measure))


@words.function("interleave")
def _interleave(source: AsSequence, inserted: Letters, *, at: str = "powers") -> object:
    """The sequence with other letters inserted so rarely that its cluster set stays the same."""
    return sequences.interleave(source, inserted, at)


@words.method("[]", Sequence, SequenceFormula)
def _letter_at(file: File, source: Sequence | SequenceFormula, place: object) -> object:
    if isinstance(source, SequenceFormula) or isinstance(place, Formula):
        file.about(ABOUT)
        at = (source if isinstance(source, SequenceFormula) else source.formula)[scalar(file, place)]
        are_numbers = all(map(is_rational, [*(at.sequence.letters or [None]), *source.space]))
        return at.expectation(list(source.space)) if are_numbers else at
    if isinstance(place, Span):
        return source.slice(place.first, place.last)
    found = source[whole(place)]
    return found if is_rational(found) else Letter(source, whole(place), found)


def _is_at(file: File, at: LetterAt, claimed: object) -> Statement:
    if isinstance(claimed, SequenceCases):
        yes, no = (_is_at(file, at, each) for each in (claimed.yes, claimed.no))
        return claimed.condition.implies(yes) & (~claimed.condition).implies(no)
    return at == (claimed if isinstance(claimed, LetterAt) else letter(file, claimed))


@words.operator("=", Letter, LetterAt)
def _is_letter(file: File, left: object, right: object) -> Verdict | Statement:
    for at, other in ((left, right), (right, left)):
        if isinstance(at, LetterAt):
            return _is_at(file, at, other)
    found, claimed = (left, right) if isinstance(left, Letter) else (right, left)
    assert isinstance(found, Letter)
    file.about(ABOUT)
    verdict: Verdict | Statement = found.source.has(wanted := letter(file, claimed), found.index)
    if isinstance(verdict, Statement):
        call_it(verdict, lambda: f"letter {found.index} = {label(wanted)}")
    return verdict


@words.method("()", LetterAt)
def _expectation_at(file: File, at: LetterAt, of: object) -> Formula:
    return at.expectation(file.world.gamble(Members([of]) if is_rational(of) or type(of) is tuple else of))


@words.method("letters", FiniteSequence)
def _letters(file: File, source: FiniteSequence) -> list[Fraction | int | Letter]:
    """The letters of a finite sequence, as a list."""
    file.repeated(source.length)
    return [x if is_rational(x) else Letter(source, index, x) for index, x in enumerate(source, 1)]


@words.method("prefix", Sequence)
def _prefix(source: Sequence, length: int) -> Sequence:
    """The first letters of the sequence."""
    return source.prefix(length)

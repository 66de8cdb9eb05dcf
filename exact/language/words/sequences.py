"""Making sequences and selection rules."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from exact import sequences
from exact.core.answers import Verdict
from exact.core.arithmetic import is_rational
from exact.core.gambles import Event
from exact.core.interface import UncertaintyModel
from exact.core.measures import Measure
from exact.core.tables import label
from exact.core.terms import Sort
from exact.errors import InputError
from exact.language.file import File
from exact.language.resolution import Function
from exact.language.signatures import Scalar, items, whole
from exact.language.signatures import vocabulary as words
from exact.language.values import Indexed, Members, Span, declare, describe, distinct, sort_of
from exact.sequences import FiniteSequence, InfiniteSequence, Sequence
from exact.sequences.growth import ParametricSequence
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


declare(Sequence, Sort.SEQUENCE)
declare(ParametricSequence, Sort.SEQUENCE, "a sequence with a parameter")


def letter(file: File, value: object) -> object:
    """A measure, which may be written as a list or a table, or an outcome."""
    if isinstance(value, Letter):
        return value.value
    if isinstance(value, Measure):
        return value
    return file.world.measure(value) if isinstance(value, list | dict) else file.world.outcome(value)


def sequence(file: File, value: object, like: object = None) -> Sequence:
    """A sequence, a list of letters, or one letter. Next to a selection rule, a list holds zeros and ones."""
    if isinstance(value, Sequence):
        return value
    if isinstance(value, Members):
        raise InputError("a set has no order. Give the letters as a list, such as [p, q]")
    found = items(file, value) if isinstance(value, list | Indexed | Span) else [value]
    if isinstance(like, Sequence) and like.space is BITS:
        return sequences.selection_rule(map(whole, found))
    parts = [item if isinstance(item, Sequence) else letter(file, item) for item in found]
    space = next((part.space for part in parts if isinstance(part, Sequence | Measure)), None) or file.world.space
    return sequences.sequence(space, parts)


def _finite(file: File, value: object) -> FiniteSequence:
    if not isinstance(found := sequence(file, value), FiniteSequence):
        raise InputError("a finite sequence is needed here, and this one never ends")
    return found


def letters(file: File, value: object) -> object:
    """The measures or outcomes in a set or a list. A credal set stands for its points."""
    if isinstance(value, UncertaintyModel):
        return value.credal_set()
    found = [letter(file, item) for item in ([value] if isinstance(value, Measure) else items(file, value))]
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
    return value if sort_of(value) is Sort.SEQUENCE else sequence(file, value)


@words.definition("rule")
def _rule(file: File, value: object) -> object:
    """Names a selection rule, which says which indices of a sequence to keep."""
    rule(file, value)
    return value


@words.operator("then", object)
def _then(file: File, left: object, right: object) -> Sequence:
    """The first sequence followed by the second."""
    first, second = sequence(file, left, right), sequence(file, right, left)
    if not isinstance(first, FiniteSequence):
        raise InputError("nothing can follow a sequence that never ends")
    return first + second


@words.operator("=", FiniteSequence)
def _same(file: File, left: object, right: object) -> Verdict:
    first, second = (_finite(file, sequence(file, *sides)) for sides in ((left, right), (right, left)))
    return first.equals(second)


@words.function("repeat")
def _repeat(letters: AsFinite, times: int) -> Sequence:
    """A finite sequence, repeated so many times."""
    return letters * times


@words.function("periodic")
def _periodic(period: AsFinite) -> Sequence:
    """A finite sequence, repeated for ever."""
    return sequences.periodic(period)


def _is_phase(value: object) -> bool:
    """A sequence, or a list of letters that is not itself a measure."""
    if type(value) is list:
        return any(isinstance(item, Measure | Event | Letter | list | dict) for item in value)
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
def _blocks(file: File, block: object) -> InfiniteSequence:
    """The endless sequence of the blocks that a function gives for 1, 2, 3 and so on."""
    if not isinstance(block, Function):
        raise InputError("'blocks' takes a function of 1, 2, 3 and so on, as in blocks(j -> repeat([h], j) then [t])")
    return sequences.from_blocks(sequence(file, block(1)).space, lambda j: sequence(file, block(j)))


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
    """The selection rule that keeps the indices at which the sequence has this measure."""
    return sequences.revealing_rule(source, letter(file, measure))


@words.function("interleave")
def _interleave(source: AsSequence, inserted: Letters, *, at: str = "powers") -> object:
    """The sequence with other letters inserted so rarely that its cluster set stays the same."""
    return sequences.interleave(source, inserted, at)


@words.method("[]", Sequence)
def _letter_at(source: Sequence, place: object) -> object:
    if isinstance(place, Span):
        return source.slice(place.first, place.last)
    found = source[whole(place)]
    return found if is_rational(found) else Letter(source, whole(place), found)


@words.operator("=", Letter)
def _is_letter(file: File, left: object, right: object) -> Verdict:
    found, claimed = (left, right) if isinstance(left, Letter) else (right, left)
    assert isinstance(found, Letter)
    file.about(ABOUT)
    return found.source.has(letter(file, claimed), found.index)


@words.method("letters", FiniteSequence)
def _letters(file: File, source: FiniteSequence) -> list[Fraction | int | Letter]:
    """The letters of a finite sequence, as a list."""
    file.repeated(source.length)
    return [x if is_rational(x) else Letter(source, index, x) for index, x in enumerate(source, 1)]


@words.method("prefix", Sequence)
def _prefix(source: Sequence, length: int) -> Sequence:
    """The first letters of the sequence."""
    return source.prefix(length)

"""Making sequences and selection rules."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from exact.core.gambles import Event
from exact.core.measures import Measure
from exact.core.tables import label
from exact.errors import InputError
from exact.language.scope import Scope
from exact.language.truths import negation
from exact.language.values import Family, Function, Members, Span, describe, is_number
from exact.language.words import Words

words = Words()

ABOUT = "the sequences and targets as they are defined"


def library() -> Any:
    from exact import sequences

    return sequences


@dataclass(frozen=True)
class Letter:
    """``s[n]``. It is no event, so that comparing it gives a statement about the sequence."""

    source: Any
    index: int
    value: Any

    def __str__(self) -> str:
        return label(self.value)


def letter(scope: Scope, value: Any) -> Any:
    """A measure, which may be written as a list or a table, or an outcome."""
    if isinstance(value, Letter):
        return value.value
    if isinstance(value, Measure):
        return value
    return scope.measure(value) if isinstance(value, list | dict) else scope.outcome(value)


def sequence(scope: Scope, value: Any, like: Any = None) -> Any:
    """A sequence, a list of letters, or one letter. Next to a selection rule, a list holds zeros and ones."""
    kind = library().Sequence
    if isinstance(value, kind):
        return value
    if isinstance(value, Members):
        raise InputError("a set has no order. Give the letters as a list, such as [p, q]")
    items = scope.items(value) if isinstance(value, list | Family | Span) else [value]
    if isinstance(like, kind) and like.space is library().selection.BITS:
        return library().selection_rule(items)
    letters = [item if isinstance(item, kind) else letter(scope, item) for item in items]
    return next((item.space for item in letters if hasattr(item, "space")), scope.space).sequence(letters)


def letters(scope: Scope, value: Any) -> Any:
    """The measures or outcomes in a set or a list. A credal set stands for its points."""
    if value is None or hasattr(value, "points"):
        return value
    return [letter(scope, item) for item in ([value] if isinstance(value, Measure) else scope.items(value))]


def rule(scope: Scope, value: Any) -> Any:
    """A selection rule, or a statement about the index."""
    if isinstance(value, Function):

        def keeps(past: Any) -> bool:
            if not isinstance(found := value(past.length + 1), bool):
                raise InputError(f"a selection rule must be a statement about the index, not {describe(found)}")
            return found

        return keeps
    if not callable(value) and getattr(value, "space", None) is not library().selection.BITS:
        raise InputError(
            "a selection rule is written like every(2), periodic(bits([1, 0])) or i -> mod(i, 2) = 1, "
            f"but this is {describe(value)}"
        )
    return value


words.definition("measure")(Scope.measure)
words.definition("sequence")(lambda scope, value: value if hasattr(value, "ratio") else sequence(scope, value))
words.definition("rule")(rule)


@words.operator("then", "Sequence list Measure Event Letter")
def _then(scope: Scope, sign: str, left: Any, right: Any) -> Any:
    return sequence(scope, left, right) + sequence(scope, right, left)


@words.operator("= !=", "FiniteSequence")
def _same(scope: Scope, sign: str, left: Any, right: Any) -> bool:
    sides = sequence(scope, left, right), sequence(scope, right, left)
    return bool(sides[0] == sides[1]) == (sign == "=")


@words.operator("= !=", "Measure")
def _same_measure(scope: Scope, sign: str, left: Any, right: Any) -> Any:
    if not all(isinstance(side, Measure | list | dict) for side in (left, right)):
        return NotImplemented
    first, second = scope.measure(left), scope.measure(right)
    if hasattr(first, "entries") or hasattr(second, "entries"):  # formulas, whose spelling says nothing
        return scope.operate(sign, list(first), list(second))
    return (first == second) == (sign == "=")


@words.function("repeat")
def _repeat(scope: Scope, word: Any, times: Any) -> Any:
    return sequence(scope, word) * scope.whole(times)


@words.function("periodic")
def _periodic(scope: Scope, period: Any) -> Any:
    return library().periodic(sequence(scope, period))


def _is_phase(value: Any) -> bool:
    """A sequence, or a list of letters that is not itself a measure."""
    if type(value) is list:
        return any(isinstance(item, Measure | Event | Letter | list | dict) for item in value)
    return isinstance(value, library().Sequence)


@words.function("geometric")
def _geometric(scope: Scope, *phases: Any, ratio: Any) -> Any:
    if len(phases) == 1 and type(phases[0]) is list and len(phases[0]) > 1:
        if not all(map(_is_phase, phases[0])):
            raise InputError(
                "this is one phase, which only repeats. For that write periodic([p, q]), "
                "and for two phases geometric([p], [q], ratio: r)"
            )
        phases = tuple(phases[0])
    growth = ratio if hasattr(ratio, "free_symbols") else scope.number(ratio)
    return library().geometric([sequence(scope, phase) for phase in phases], growth)


@words.function("by_digit")
def _by_digit(scope: Scope, choices: Any, place: Any) -> Any:
    return library().by_digit(sequence(scope, choices), scope.whole(place))


@words.function("blocks")
def _blocks(scope: Scope, block: Any) -> Any:
    if not isinstance(block, Function):
        raise InputError("'blocks' takes a function of 1, 2, 3 and so on, as in blocks(j -> repeat([h], j) then [t])")
    return library().from_blocks(sequence(scope, block(1)).space, lambda j: sequence(scope, block(j)))


@words.function("read_sequence")
def _read_sequence(scope: Scope, path: Any, *, column: Any = None) -> Any:
    from exact.formats.files import read_sequence

    place = column if column is None or isinstance(column, str) else scope.whole(column)
    return read_sequence(scope.path(path), scope.space, place)


@words.function("bits")
def _bits(scope: Scope, pattern: Any) -> Any:
    if isinstance(pattern, Members):
        raise InputError("a set has no order. Give the bits as a list, such as [1, 0]")
    return library().selection_rule(scope.items(pattern))


@words.function("every")
def _every(scope: Scope, step: Any, **keys: Any) -> Any:
    """The indices ``from``, ``from + step`` and so on. They start at ``step``, unless that is given."""
    gap, first = scope.whole(step), scope.whole(keys.pop("from", step))
    if keys or min(gap, first) < 1:
        raise InputError("'every' is written every(3) or every(2, from: 1), with positive numbers")
    skip, keep = (library().selection_rule([bit]) for bit in (0, 1))
    return skip * (first - 1) + library().periodic(keep + skip * (gap - 1))


@words.function("select")
def _select(scope: Scope, source: Any, chosen: Any) -> Any:
    source, chosen = sequence(scope, source), rule(scope, chosen)
    if callable(chosen):
        scope.repeated(source.length or 0)
    return library().select(source, chosen)


@words.function("revealing")
def _revealing(scope: Scope, source: Any, measure: Any) -> Any:
    return library().revealing_rule(sequence(scope, source), letter(scope, measure))


@words.function("interleave")
def _interleave(scope: Scope, source: Any, inserted: Any, *, at: Any = "powers") -> Any:
    return library().interleave(sequence(scope, source), letters(scope, inserted), scope.string(at))


@words.method("Sequence", "[]")
def _letter_at(scope: Scope, source: Any, place: Any) -> Any:
    if isinstance(place, Span):
        return source.slice(place.first, place.last)
    found = source[scope.whole(place)]
    return found if is_number(found) else Letter(source, scope.whole(place), found)


@words.operator("= !=", "Letter")
def _is_letter(scope: Scope, sign: str, left: Any, right: Any) -> Any:
    found, claimed = (left, right) if isinstance(left, Letter) else (right, left)
    scope.about(ABOUT)
    same = scope.as_truth(found.source.has(letter(scope, claimed), found.index), f"letter {label(found.index)}")
    return same if sign == "=" else negation(same)


words.shown("Letter")(lambda scope, found: str(found))


@words.method("FiniteSequence", "letters")
def _letters(scope: Scope, source: Any) -> list[Any]:
    scope.repeated(source.length)
    return [x if is_number(x) else Letter(source, index, x) for index, x in enumerate(source, 1)]


words.expose("Sequence", "prefix(whole)")

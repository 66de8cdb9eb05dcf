"""The letters of a sequence: outcomes, kept as their positions, and measures."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from fractions import Fraction
from math import lcm
from typing import TypeAlias

from exact.core.gambles import Gamble
from exact.core.interface import AnyModel, UncertaintyModel
from exact.core.labelled import in_rows, is_series
from exact.core.measures import Measure
from exact.core.parameters.gambles import ParametricMeasure
from exact.core.parameters.holders import varies
from exact.core.spaces import MeasureLike, Outcome, Space
from exact.core.tables import label
from exact.errors import InputError, ParameterError
from exact.models.credal.sets import credal_set_of
from exact.numbers.rationals import is_numpy, refuse_float
from exact.numbers.vectors import cleared
from exact.sequences.geometry import ScaledPoint

Letter: TypeAlias = int | Measure
LetterCounts: TypeAlias = Mapping[Letter, int]
LetterLike: TypeAlias = Outcome | MeasureLike
MeasuresLike: TypeAlias = "Iterable[LetterLike] | AnyModel | None"


def read_letter(space: Space, given: LetterLike) -> Letter:
    """An outcome of the space, or a measure on it, which may be written as a list or a dict."""
    if isinstance(given, Measure | list | dict) or is_series(given) or is_numpy(given, "ndarray"):
        return read_measure(space, given)
    if isinstance(given, Gamble):
        raise InputError(f"a sequence holds outcomes or measures, but {given} is an event or a gamble")
    refuse_float(given)
    return space.index(given)


def read_measure(space: Space, given: MeasureLike) -> Measure:
    """A measure, without any proof that it came with."""
    measure = space.measure(given)
    return measure if type(measure) in (Measure, ParametricMeasure) else Measure(space, measure.vector)


def require_numbers(*parts: object) -> None:
    if varies(*parts):
        raise ParameterError("a construction takes no parameter, since its numbers of steps and repeats are rounded")


def shown(space: Space, letter: Letter) -> Outcome | Measure:
    """The letter as the user gave it."""
    return space.outcome(letter) if isinstance(letter, int) else letter


def written(space: Space, letter: Letter) -> str:
    return label(shown(space, letter))


def as_measure(space: Space, letter: Letter) -> Measure:
    """A measure, or the point mass on an outcome."""
    return Measure.from_sparse(space, {letter: Fraction(1)}) if isinstance(letter, int) else letter


def simplest(letter: Letter) -> Letter:
    """The outcome of a point mass, and any other letter as it is."""
    if isinstance(letter, int | ParametricMeasure) or letter.vector.denominator > 1:
        return letter
    return letter.vector.numerators.index(1)


def expected_payoff(gamble: Gamble, letter: Letter) -> Fraction:
    """The gamble's value at an outcome, or its expectation under a measure."""
    return gamble.vector[letter] if isinstance(letter, int) else gamble.vector.dot(letter.vector)


def whole_values(gamble: Gamble, letters: Iterable[Letter]) -> tuple[dict[Letter, int], int]:
    """The worth of each letter, as integers over one denominator. Rational functions stay as they are."""
    values = {letter: expected_payoff(gamble, letter) for letter in letters}
    numerators, scale = cleared(values.values())
    return dict(zip(values, numerators)), scale


def weighted_sum(counts: LetterCounts, values: Mapping[Letter, int]) -> int:
    return sum(count * values[letter] for letter, count in counts.items())


def mean(counts: LetterCounts, size: int) -> ScaledPoint:
    """The average of the counted letters, on a space of that size."""
    scale = lcm(*(letter.vector.denominator for letter in counts if not isinstance(letter, int)))
    entries = [0] * size
    for letter, count in counts.items():
        if isinstance(letter, int):
            entries[letter] += count * scale
        else:
            share = count * (scale // letter.vector.denominator)
            entries = [entry + share * mass for entry, mass in zip(entries, letter.vector.numerators)]
    return ScaledPoint(tuple(entries), scale * sum(counts.values()))


def points_of(given: object) -> object:
    """Measures whose hull is the credal set of a model. Anything else is returned as it is."""
    return credal_set_of(given).points if isinstance(given, UncertaintyModel) else given


def read_measures(space: Space, given: object) -> tuple[Letter, ...]:
    """The distinct letters that a construction may use: those listed, a credal set's points, or all outcomes."""
    if given is None:
        return tuple(range(len(space)))
    items = points_of(given)
    if isinstance(items, Measure | Set | Mapping) or not isinstance(items, Iterable):
        raise InputError("give the measures as a list or a CredalSet")
    letters = tuple(dict.fromkeys(read_letter(space, item) for item in in_rows(items)))
    if not letters:
        raise InputError("at least one measure is needed")
    return letters


def as_point(space: Space, letter: Letter) -> ScaledPoint:
    return mean({letter: 1}, len(space))

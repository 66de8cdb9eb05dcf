"""Running averages as answers with certificates."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING

from exact.core.answers import Evidence, Later, ProvedMeasure, Value, Verdict, Words
from exact.core.arguments import require_one_of
from exact.core.certificates import Certificate, Json
from exact.core.gambles import Gamble
from exact.core.measures import Measure
from exact.errors import InputError
from exact.sequences import extremes
from exact.sequences.descriptions import abridged, as_json, letter_json
from exact.sequences.letters import Letter, as_measure, mean, weighted_sum, whole_values, written
from exact.sequences.nodes import counts_to, letter_at

if TYPE_CHECKING:
    from exact.sequences.base import Sequence

# For each relation: the signs that make it a lower bound, and whether equality meets it.
BOUNDS = {">=": ((1,), True), ">": ((1,), False), "<=": ((-1,), True), "<": ((-1,), False), "==": ((1, -1), True)}
OPPOSITE = {">=": "<", ">": "<=", "<=": ">", "<": ">=", "!=": "=="}


class Frequencies(ProvedMeasure):
    """A running average of outcomes or measures: a ``Measure`` with its proof."""

    sequence: Sequence
    index: int


def certifier(
    kind: str, sequence: Sequence, stop: int | None, answer: object, proof: Json | None = None, /, **stated: object
) -> Callable[[], Certificate]:
    """What builds the certificate of a question that looks no further than ``stop``."""

    def certify() -> Certificate:
        problem = {"kind": f"sequences.{kind}", "sequence": sequence.to_json(stop), **as_json(stated)}
        return Certificate(problem, as_json(answer), as_json(proof or {}))

    return certify


def span(start: int, stop: int | None) -> str:
    if start == stop:
        return f"at index {abridged(start)}"
    return f"from index {abridged(start)} {'on' if stop is None else f'to {abridged(stop)}'}"


def length(sequence: Sequence) -> Value:
    if sequence.length is None:
        raise InputError("this sequence is infinite, so it has no length")
    return Value(
        sequence.length, Evidence(certifier("length", sequence, None, sequence.length), "the blocks add up so")
    )


def has(sequence: Sequence, letter: Letter, index: int) -> Verdict:
    space, found = sequence.space, letter_at(sequence._reaching(index), index)
    same = found == letter or as_measure(space, found) == as_measure(space, letter)
    certify = certifier("letter", sequence, index, same, index=index, letter=lambda: letter_json(letter))
    return Verdict(same, Evidence(certify, lambda: f"the letter at index {abridged(index)} is {written(space, found)}"))


def frequencies(sequence: Sequence, index: int) -> Frequencies:
    measure = mean(counts_to(sequence._reaching(index), index), len(sequence.space)).measure(sequence.space)
    certify = certifier("frequencies", sequence, index, measure, index=index)
    reason = f"the average of the first {abridged(index)} letters"
    return Frequencies(measure, Evidence(certify, reason, sequence=Later(lambda: sequence.prefix(index)), index=index))


def average(sequence: Sequence, gamble: Gamble, index: int) -> Value:
    counts = counts_to(sequence._reaching(index), index)
    values, scale = whole_values(gamble, counts)
    value = Fraction(weighted_sum(counts, values), scale * index)

    def reason() -> str:
        return f"{gamble} sums to {abridged(value * index)} over the first {abridged(index)} letters"

    certify = certifier("average", sequence, index, value, gamble=gamble, index=index)
    return Value(value, Evidence(certify, reason, index=index))


def expectation(measure: Measure, gamble: Gamble) -> Value:
    """A measure's expectation, certified as the average of the sequence of that one letter."""
    value = measure.expectation(gamble)
    certify = certifier("average", measure.space.sequence([measure]), 1, value, gamble=gamble, index=1)
    return Value(value, Evidence(certify, lambda: f"the expectation of {gamble} under {measure}"))


def extreme(sequence: Sequence, gamble: Gamble, sign: int, start: int, stop: int) -> Value:
    """The lowest average, or with a sign of -1 the highest."""
    root = sequence._reaching(stop)
    values, scale = whole_values(gamble * sign, root.counts)
    best, index = extremes.lowest(root, values, start, stop)
    value, kind = Fraction(sign * best, scale * index), "lowest" if sign > 0 else "highest"

    def reason() -> str:
        return f"the {kind} average of {gamble} {span(start, stop)} is first reached at index {abridged(index)}"

    certify = certifier(kind, sequence, stop, value, {"index": index}, gamble=gamble, start=start, stop=stop)
    proof = _with_method(reason, gamble, ">=" if sign > 0 else "<=", value)
    crossing = Later(lambda: first_crossing(sequence, gamble, "<=" if sign > 0 else ">=", value, start, stop))
    return Value(value, Evidence(certify, reason, proof, index=index, crossing=crossing))


def _with_method(reason: Callable[[], str], gamble: Gamble, relation: str, bound: Fraction) -> Words:
    return lambda: (
        f"{reason()}.\nThe sum of {gamble} - {abridged(bound)} over each prefix in that range is {relation} 0.\n"
        "That sum changes by the same amount with each repetition of a block, so the first and last ones decide."
    )


def first_breach(
    sequence: Sequence, gamble: Gamble, relation: str, bound: Fraction, start: int, stop: int
) -> int | None:
    """The first index in a range at which the average is not in that relation to the bound."""
    root, (signs, closed), found = sequence._reaching(stop), BOUNDS[relation], []
    for sign in signs:
        values, scale = whole_values(gamble * sign, root.counts)
        level = sign * bound.numerator * scale, bound.denominator
        found.append(extremes.first_below(root, values, level, closed, start, stop))
    return min(filter(None, found), default=None)


def stays(sequence: Sequence, gamble: Gamble, relation: str, bound: Fraction, start: int, stop: int | None) -> Verdict:
    require_one_of(BOUNDS, relation, "the relation")
    if stop is None:
        index, settled = sequence._breach_ever(gamble, relation, bound, start)
    else:
        index, settled = first_breach(sequence, gamble, relation, bound, start, stop), stop
    claim = f"{relation} {abridged(bound)}"
    stated: Json = {"gamble": gamble, "relation": relation, "bound": bound, "start": start, "stop": stop}
    if index is not None:
        value = average(sequence, gamble, index)
        certify = certifier("stays", sequence, stop or index, False, {"index": index}, **stated)
        breach = f"the average of {gamble} first fails to be {claim} at index {abridged(index)}, where it is "
        return Verdict(False, Evidence(certify, lambda: breach + abridged(value), index=index, average=value))
    if isinstance(settled, str):
        return Verdict(None, Evidence(None, settled, index=None))

    def reason() -> str:
        return f"the average of {gamble} is {claim} {span(start, stop)}"

    certify = certifier("stays", sequence, stop, True, **stated)
    return Verdict(True, Evidence(certify, reason, _with_method(reason, gamble, relation, bound), index=None))


def first_crossing(
    sequence: Sequence, gamble: Gamble, relation: str, bound: Fraction, start: int, stop: int | None
) -> Value | None:
    require_one_of(OPPOSITE, relation, "the relation")
    verdict = stays(sequence, gamble, OPPOSITE[relation], bound, start, stop)
    if verdict.status == "undecided":
        raise InputError(f"give a stop: {verdict.reason}")
    if verdict:
        return None
    index, value = verdict.index, verdict.average
    assert index is not None
    assert isinstance(value, Fraction)
    certify = certifier("crossing", sequence, index, index, gamble=gamble, relation=relation, bound=bound, start=start)

    def reason() -> str:
        return (
            f"from index {abridged(start)} on, the average of {gamble} is first {relation} {abridged(bound)} "
            f"at index {abridged(index)}, where it is {abridged(value)}"
        )

    return Value(index, Evidence(certify, reason, index=index, average=value))

"""Running averages as answers with certificates."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from exact.core.answers import Evidence, Later, ProvedMeasure, Value, Verdict, Words
from exact.core.arguments import require_one_of
from exact.core.certificates import Certificate, Json
from exact.core.gambles import Gamble
from exact.core.measures import Measure
from exact.core.parameters.expressions import workspace
from exact.core.parameters.holders import varies
from exact.core.parameters.questions import Undecidable
from exact.errors import InputError
from exact.numbers.rational_functions import current_point, unrecorded
from exact.numbers.rationals import rational
from exact.numbers.vectors import quotient
from exact.sequences import extremes
from exact.sequences.descriptions import abridged, as_json, letter_json
from exact.sequences.letters import Letter, as_measure, mean, weighted_sum, whole_values, written
from exact.sequences.nodes import SequenceNode, counts_to, letter_at

if TYPE_CHECKING:
    from exact.sequences.base import Sequence

# For each relation: the signs that make it a lower bound, and whether equality meets it.
BOUNDS = {">=": ((1,), True), ">": ((1,), False), "<=": ((-1,), True), "<": ((-1,), False), "==": ((1, -1), True)}
OPPOSITE = {">=": "<", ">": "<=", "<=": ">", "<": ">=", "!=": "=="}
MAX_PIECES = 300


class Frequencies(ProvedMeasure):
    """A running average of outcomes or measures: a ``Measure`` with its proof."""

    sequence: Sequence
    index: int


def require_values(*parts: object) -> None:
    """A question that states a parameter is put off, also if its answer happens to need none."""
    if varies(*parts):
        workspace("numbers are needed here, but the sequence or the question holds a parameter")


def certifier(
    kind: str, sequence: Sequence, stop: int | None, answer: object, proof: Json | None = None, /, **stated: object
) -> Callable[[], Certificate]:
    """What builds the certificate of a question that looks no further than ``stop``."""
    if kind != "length" and sequence.formulas is not None:
        require_values(sequence)

    def certify() -> Certificate:
        problem = {"kind": f"sequences.{kind}", "sequence": sequence.to_json(stop), **as_json(stated)}
        return Certificate(problem, as_json(answer), as_json(proof or {}))

    return certify


def count_piece(cause: str, *question: object) -> None:
    """Give up on a question whose proof may change without end as a parameter moves."""
    if current_point():
        counts, key = workspace().lasting.recall(count_piece, Counter[Hashable]), (cause, *map(id, question))
        counts[key] += 1
        if counts[key] > MAX_PIECES:
            raise Undecidable(f"{cause} changes on more than {MAX_PIECES} pieces of the range")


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
    if isinstance(found, Measure) or isinstance(letter, Measure):
        require_values(found, letter)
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
    value = quotient(weighted_sum(counts, values), scale * index)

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
    root = _letters(sequence, stop)
    values, scale = _signed_values(gamble, sign, root)
    with unrecorded():
        best, index = extremes.lowest(root, values, start, stop)
    if current_point():  # this records where the guess is right
        lower = extremes.index_below(root, values, (best, index), start, stop, strict=True, is_first=True)
        assert lower is None
    value, kind = quotient(sign * best, scale * index), "lowest" if sign > 0 else "highest"

    def reason() -> str:
        return f"the {kind} average of {gamble} {span(start, stop)} is first reached at index {abridged(index)}"

    certify = certifier(kind, sequence, stop, value, {"index": index}, gamble=gamble, start=start, stop=stop)
    proof = _with_method(reason, gamble, ">=" if sign > 0 else "<=", value)
    crossing = Later(lambda: first_crossing(sequence, gamble, "<=" if sign > 0 else ">=", value, start, stop))
    return Value(value, Evidence(certify, reason, proof, index=index, crossing=crossing))


def _letters(sequence: Sequence, stop: int) -> SequenceNode:
    """A prefix that reaches the stop. Blocks that were drawn for another question may hold other parameters."""
    return sequence._described(stop) if current_point() else sequence._reaching(stop)


def _signed_values(gamble: Gamble, sign: int, root: SequenceNode) -> tuple[dict[Letter, int], int]:
    values, scale = whole_values(gamble, root.counts)
    return {letter: sign * value for letter, value in values.items()}, scale


def _with_method(reason: Callable[[], str], gamble: Gamble, relation: str, bound: Fraction) -> Words:
    return lambda: (
        f"{reason()}.\nThe sum of {gamble} - {abridged(bound)} over each prefix in that range is {relation} 0.\n"
        "That sum changes by the same amount with each repetition of a block, so the first and last ones decide."
    )


def breach(
    sequence: Sequence, gamble: Gamble, relation: str, bound: Fraction, start: int, stop: int, *, is_first: bool
) -> int | None:
    """An index in a range at which the average is not in that relation to the bound."""
    root, (signs, closed), found = _letters(sequence, stop), BOUNDS[relation], []
    for sign in signs:
        values, scale = _signed_values(gamble, sign, root)
        level = sign * bound.numerator * scale, bound.denominator
        below = partial(extremes.index_below, root, values, level, strict=closed)
        with unrecorded():
            guess = None if is_first else below(start, stop, is_first=False)
        found.append(below(guess or start, guess or stop, is_first=True))
    return min(filter(None, found), default=None)


def stays(sequence: Sequence, gamble: Gamble, relation: str, bound: Fraction, start: int, stop: int | None) -> Verdict:
    """With parameters a no does not name the first index, which may have endlessly many values over their range."""
    require_one_of(BOUNDS, relation, "the relation")
    return _stays(sequence, gamble, relation, bound, start, stop, is_first=not current_point())


def _stays(
    sequence: Sequence, gamble: Gamble, relation: str, given: Fraction, start: int, stop: int | None, *, is_first: bool
) -> Verdict:
    if stop is not None:
        sequence._reaching(stop)  # first, so that the parameters in its letters are known
    bound = rational(given)
    claim = f"{relation} {abridged(bound)}"
    stated: Json = {"gamble": gamble, "relation": relation, "bound": given, "start": start, "stop": stop}
    if stop is not None:
        index = breach(sequence, gamble, relation, bound, start, stop, is_first=is_first)
        settled: int | str = stop
    elif not is_first and sequence._clusters_past(gamble, relation, bound):
        certify = certifier("stays", sequence, None, False, {"in_the_limit": True}, **stated)
        return Verdict(False, Evidence(certify, f"the averages of {gamble} have a cluster point past the bound"))
    else:
        index, settled = sequence._breach_ever(gamble, relation, bound, start, is_first=is_first)
    if index is not None:
        value = average(sequence, gamble, index)
        certify = certifier("stays", sequence, stop or index, False, {"index" if is_first else "at": index}, **stated)
        fails = f"the average of {gamble} {'first ' if is_first else ''}fails to be {claim} at index {abridged(index)}"
        evidence = Evidence(certify, lambda: f"{fails}, where it is {abridged(value)}", index=index, average=value)
        return Verdict(False, evidence)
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
    count_piece("the first index", sequence, gamble, bound, start)
    verdict = _stays(sequence, gamble, OPPOSITE[relation], bound, start, stop, is_first=True)
    if verdict.status == "undecided":
        raise InputError(f"give a stop: {verdict.reason}")
    if verdict and current_point():
        raise InputError("no average in this range crosses the bound")
    if verdict:
        return None
    index, value = verdict.index, verdict.average
    assert index is not None
    stated = {"gamble": gamble, "relation": relation, "bound": bound, "start": start}
    certify = certifier("crossing", sequence, stop if current_point() else index, index, **stated)

    def reason() -> str:
        return (
            f"from index {abridged(start)} on, the average of {gamble} is first {relation} {abridged(rational(bound))} "
            f"at index {abridged(index)}, where it is {abridged(rational(value))}"
        )

    return Value(index, Evidence(certify, reason, index=index, average=value))

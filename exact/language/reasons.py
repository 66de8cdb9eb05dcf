"""Why a statement is true or false, in a few lines."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from exact.core.answers import Answer, Bounds, Listing, Verdict
from exact.core.gambles import Event, Gamble
from exact.core.measures import Measure
from exact.core.tables import Table, label
from exact.errors import InconsistentError
from exact.language.truths import Enclosure, Traced, Truth, result_of
from exact.language.values import is_number
from exact.numbers.rationals import with_decimal

_MOST_LINES = 12
_MOST_VALUES = 8  # for one comparison, which leaves room for its two sides


def written(value: Any) -> str:
    """A value in full."""
    if is_number(value):
        return with_decimal(value)
    if isinstance(value, Bounds):
        return f"between {with_decimal(value.lower)} and {with_decimal(value.upper)}"
    if isinstance(value, Listing):
        return Table(f"{value.title} ({len(value)})".strip(), (), [[_inline(item)] for item in value]).text()
    if type(value) in (list, tuple, dict) or isinstance(value, Gamble | Measure | str):
        return _inline(value)
    return str(value)


def _inline(value: Any) -> str:
    if type(value) is dict:
        return f"{{{', '.join(f'{label(key)}: {_inline(item)}' for key, item in value.items())}}}"
    if type(value) in (list, tuple) or (type(value) is Gamble and value.space.size <= 1000):
        return ("({})" if type(value) is tuple else "[{}]").format(", ".join(map(_inline, value)))
    if type(value) is Event and value.space.size <= 1000:
        return f"{{{', '.join(map(label, value.outcomes))}}}"
    if type(value) is Measure and value.space.size <= 1000:
        return f"({', '.join(f'{label(outcome)}: {label(mass)}' for outcome, mass in value.items() if mass)})"
    return label(result_of(value, "") if isinstance(value, Verdict) else value)


def reasons(truth: Truth, answers: Sequence[tuple[str, Answer]]) -> list[str]:
    """The facts that settle a statement."""
    sources = {id(answer): text for text, answer in answers}
    lines = list(dict.fromkeys(islice(_facts(truth, sources, alone=True), 4 * _MOST_LINES)))
    return lines[:_MOST_LINES] + ["and so on"] * (len(lines) > _MOST_LINES)


def _facts(truth: Truth, sources: dict[int, str], *, alone: bool) -> Iterator[str]:
    if truth.operation in ("and", "or", "not") and truth.answer is None:
        if truth.text:
            yield f"{truth.text} is {truth}"
        deciding = [part for part in truth.operands if truth.operation == "not" or part.holds == truth.holds]
        for part in deciding:
            inner = _facts(part, sources, alone=alone and len(truth.operands) == 1)
            yield from (f"{truth.note}: {fact}" for fact in inner) if truth.note else inner
        return
    status = str(truth)
    if truth.answer is not None:
        yield truth.answer.reason if alone or not truth.text else f"{truth.text} is {status}: {truth.answer.reason}"
        return
    found = dict.fromkeys(fact for operand in truth.operands for fact in islice(_values(operand, sources), 50))
    facts = list(found) if len(found) <= _MOST_VALUES else [*islice(found, _MOST_VALUES - 1), "and so on"]
    sides = [operand for operand in truth.operands if is_number(operand)]
    if not truth.text and not facts and len(sides) == 2:
        facts.append(f"{with_decimal(sides[0])} is compared with {with_decimal(sides[1])}")
    elif len(sides) == 2 and (not facts or any(type(side) is Traced and side.operands for side in sides)):
        facts.append(f"the left side is {with_decimal(sides[0])}, and the right side is {with_decimal(sides[1])}")
    if truth.note or not facts:
        facts.append(": ".join(filter(None, (truth.text and f"{truth.text} is {status}", truth.note))) or status)
    yield from facts


def _values(value: Any, sources: dict[int, str]) -> Iterator[str]:
    """Each answer or computed number inside an operand."""
    waiting, seen = [value], set[int]()
    while waiting and len(seen) < 10_000:
        value = waiting.pop()
        if id(value) in seen:
            continue
        seen.add(id(value))
        if type(value) is Traced:
            waiting += reversed(value.operands)
            if value.text:
                why = "" if value.answer is None else f", {value.answer.reason}"
                yield f"{value.text} is {with_decimal(value)}{why}"
        elif isinstance(value, Enclosure):
            waiting += reversed(value.operands)
        elif isinstance(value, Listing):
            shown = f"{{{', '.join(map(_inline, value[:20]))}{', …' * (len(value) > 20)}}}"
            yield f"{sources.get(id(value), 'the listing')} is {shown}: {value.reason}"
        elif isinstance(value, Answer):
            yield f"{sources.get(id(value), 'the value')} is {written(value)}, {value.reason}"


def failure_reasons(failure: Exception) -> list[str]:
    """Why a line has no value to judge."""
    if isinstance(failure, InconsistentError):
        return [f"the assumptions are inconsistent: {failure.verdict.reason}"]
    return [str(failure)]

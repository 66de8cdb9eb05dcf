"""Why a statement is true or false, in a few lines."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice

from exact.core.answers import Answer, Bounds, Listing, Verdict
from exact.core.arithmetic import OPERATORS, is_rational
from exact.core.gambles import Event, Gamble
from exact.core.measures import Measure
from exact.core.tables import Table, label
from exact.core.terms import Apply, Sort, Term
from exact.errors import InconsistentError
from exact.language.evaluation import Source
from exact.language.findings import EvaluatedClaim
from exact.language.rules import operator_of
from exact.language.values import Truth, holds, is_settled
from exact.numbers.rationals import with_decimal

_CONNECTIVES = ("and", "or", "not", "implies", "all")
_MOST_LINES = 12
_MOST_VALUES = 8  # for one comparison, which leaves room for its two sides


def written(value: object) -> str:
    """A value in full."""
    if is_rational(value):
        return with_decimal(value)
    if is_settled(value):
        return {True: "true", False: "false", None: "undecided"}[holds(value)]
    if isinstance(value, Bounds):
        return f"between {with_decimal(value.lower)} and {with_decimal(value.upper)}"
    if isinstance(value, Listing):
        return Table(f"{value.title} ({len(value)})".strip(), (), [[_inline(item)] for item in value]).text()
    if type(value) in (list, tuple, dict) or isinstance(value, Gamble | Measure | str):
        return _inline(value)
    return str(value)


def _inline(value: object) -> str:
    if type(value) is dict:
        return f"{{{', '.join(f'{label(key)}: {_inline(item)}' for key, item in value.items())}}}"
    if type(value) is list or type(value) is tuple or (type(value) is Gamble and value.space.size <= 1000):
        return ("({})" if type(value) is tuple else "[{}]").format(", ".join(map(_inline, value)))
    if type(value) is Event and value.space.size <= 1000:
        return f"{{{', '.join(map(label, value.outcomes))}}}"
    if type(value) is Measure and value.space.size <= 1000:
        return f"({', '.join(f'{label(outcome)}: {label(mass)}' for outcome, mass in value.items() if mass)})"
    return label(written(value) if isinstance(value, bool | Truth | Verdict) else value)


def reasons(finding: EvaluatedClaim) -> list[str]:
    """The facts that settle a statement."""
    lines = list(dict.fromkeys(islice(_facts(finding, finding.term, alone=True), 4 * _MOST_LINES)))
    return lines[:_MOST_LINES] + (["and so on"] if len(lines) > _MOST_LINES else [])


def _facts(finding: EvaluatedClaim, statement: Term, *, alone: bool) -> Iterator[str]:
    term, source, value = statement.bare, finding.source(statement), finding.value(statement)
    status = written(value)
    if isinstance(value, Verdict):
        yield value.reason if alone or not source.text else f"{source.text} is {status}: {value.reason}"
    elif isinstance(term, Apply) and term.operator in _CONNECTIVES:
        if source.text:
            yield f"{source.text} is {status}"
        deciding = _deciding(finding, term)
        is_single = len(term.parts) == 1 or (bool(source.turns) and value is False)
        for place in deciding:
            inner = _facts(finding, term.parts[place], alone=alone and is_single)
            is_named = source.turns and (value is not True or term.operator == "all")  # a link, only if it fails
            turn = source.turns[place] if is_named else ""
            for count, fact in enumerate(inner):
                yield f"{turn}: {fact}" if turn and (not count or term.operator == "all") else fact
    else:
        yield from _compared(finding, term, source, status)


def _deciding(finding: EvaluatedClaim, term: Apply) -> list[int]:
    """The places of the parts that give a connective its value."""
    wanted = [holds(finding.value(term))] * len(term.parts)
    if term.operator in ("not", "implies") and wanted[0] is not None:
        wanted[0] = not wanted[0]
    places = []
    for place, part in enumerate(term.parts):
        if holds(finding.value(part)) is wanted[place]:
            places.append(place)
            if finding.source(term).turns and wanted[place] is False:
                break
    return places


def _compared(finding: EvaluatedClaim, term: Term, source: Source, status: str) -> list[str]:
    found = dict.fromkeys(fact for operand in term.parts for fact in islice(_values(finding, operand), 50))
    facts = list(found) if len(found) <= _MOST_VALUES else [*islice(found, _MOST_VALUES - 1), "and so on"]
    value, numbers = finding.value(term), [part for part in term.parts if part.sort is Sort.NUMBER]
    remark = value.remark if isinstance(value, Truth) else ""
    if len(sides := [side for side in map(finding.value, numbers) if is_rational(side)]) == 2:
        left, right = map(with_decimal, sides)
        if not source.text and not facts:
            facts.append(f"{left} is compared with {right}")
        elif not facts or any(_is_worked_out(finding, side, value is False) for side in numbers):
            facts.append(f"the left side is {left}, and the right side is {right}")
        if source.rounding and 0 < abs(Fraction(sides[0] - sides[1])) <= source.rounding[0]:
            remark = source.rounding[1]
    if remark or not facts:
        facts.append(": ".join(filter(None, (source.text and f"{source.text} is {status}", remark))) or status)
    return facts


def _is_worked_out(finding: EvaluatedClaim, side: Term, is_false: bool) -> bool:
    """Whether the value of a side of a comparison is worth saying, since it is not plain from the facts."""
    return operator_of(side) in OPERATORS and (is_false or any(_values(finding, side)))


def _values(finding: EvaluatedClaim, operand: Term) -> Iterator[str]:
    """Each answer or computed number inside an operand."""
    waiting, seen = [operand], set[int]()
    while waiting and len(seen) < 10_000:
        term = waiting.pop().bare
        if id(term) in seen or term.sort not in (Sort.NUMBER, Sort.OBJECT) or not isinstance(term, Apply):
            continue
        seen.add(id(term))
        value, text = finding.value(term), finding.text(term)
        if term.operator in OPERATORS:
            waiting += reversed(term.parts)
        elif isinstance(value, Listing):
            shown = f"{{{', '.join(map(_inline, value[:20]))}{', …' if len(value) > 20 else ''}}}"
            yield f"{text or 'the listing'} is {shown}: {value.reason}"
        elif isinstance(value, Answer):
            yield f"{text or 'the value'} is {written(value)}, {value.reason}"
        elif text and is_rational(value):
            yield f"{text} is {with_decimal(value)}"


def failure_reasons(failure: Exception) -> list[str]:
    """Why a line has no value to judge."""
    if isinstance(failure, InconsistentError):
        return [f"the assumptions are inconsistent: {failure.verdict.reason}"]
    return [str(failure)]

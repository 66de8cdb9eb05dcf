"""``assume``, and the previsions that it bounds and compares."""

from __future__ import annotations

from fractions import Fraction
from functools import reduce
from typing import Annotated

from exact.core.arithmetic import is_rational
from exact.core.gambles import Event, Gamble, stored_values
from exact.core.parameters.formulas import Formula
from exact.core.terms import Named, Sort
from exact.errors import InputError, UndecidedError
from exact.language import loops
from exact.language.file import File
from exact.language.lines import Line
from exact.language.operations import as_assumed
from exact.language.scope import Scope
from exact.language.signatures import vocabulary as words
from exact.language.values import declare, describe, sort_of
from exact.limits import require_model_entries
from exact.models.desirability.assessments import Assessment, Assessments, desirable
from exact.models.desirability.assumptions import AssumedBounds, Hypothesis, PrevisionSum, PrevisionTerm, related

declare(PrevisionSum, Sort.NUMBER, "a prevision")
_SAMPLED_TURNS = 3  # of a loop, from which its size is estimated

declare(AssumedBounds, Sort.TRUTH, "an assumption")
declare(Assessment, Sort.TRUTH, "an assumption")


def _is_arbitrary(value: object) -> bool:
    return sort_of(value) is Sort.GAMBLE and not isinstance(value, Gamble)


def _any_gamble(file: File, value: object) -> object:
    return value if _is_arbitrary(value) else file.world.gamble(value)


AnyGamble = Annotated[Gamble, _any_gamble]  # an arbitrary one too
Condition = Annotated[Event, lambda file, value: file.world.condition(value)]
AnyCondition = Annotated[Event, lambda file, value: value if _is_arbitrary(value) else file.world.condition(value)]


@words.statement("assume")
def _assume(scope: Scope, line: Line) -> None:
    """States assessments, from which the model is made by natural extension."""
    assumptions, assuming = scope.assumptions, scope.inner({})
    if assumptions.asked_on:
        raise InputError(
            f"this assumption comes after line {assumptions.asked_on}, which asks about the same model, so it could "
            "apply to that line or not. Move it up, or put it in a 'model NAME:' block"
        )
    if not line.entries:
        raise InputError("write an assumption as 'assume P(f) >= c' or 'assume desirable(f)'")
    assuming.assuming = True
    for place, entry in enumerate(line.entries, 1):
        turns = list(loops.unrolled(assuming, entry))
        loops.require_turns(scope, len(turns), "nothing would be assumed")
        entries = []
        scope.file.trail.needs_outcomes = False  # a loop only picks the assumptions
        for inner, node in turns:
            term = inner.term(node)
            if assumptions.asked_on:
                raise InputError("an assumption cannot ask about the model that it is part of")
            where = list(filter(None, (line.label, f"item {place}" if len(line.entries) > 1 else "", inner.where)))
            name = f"line {line.number}" + (f" ({', '.join(where)})" if where else "")
            assumed = _add(scope, Named(name, term), node.text)
            entries.append(sum(stored_values(each.gamble) for each in assumed.assessments))
            if len(entries) == _SAMPLED_TURNS:
                require_model_entries(min(entries) * len(turns))
        assumptions.needs_outcomes |= scope.file.trail.needs_outcomes
    assumptions.lines[line.number] = None


def _add(scope: Scope, term: Named, text: str) -> AssumedBounds:
    assumptions = scope.assumptions
    try:
        found = as_assumed(scope.value(term), text)
    except UndecidedError:  # so is each claim that needs the model
        found = AssumedBounds(())
    if found.constraints and not scope.file.only_always:
        raise InputError(
            "this is no assessment: natural extension has no way to keep a lower prevision low or an upper one "
            "high, or a gamble weakly desirable. It is allowed only where every claim is an 'always' claim. "
            "Write upper(f) <= c or lower(f) >= c"
        )
    assumptions.terms.append(term)
    assumptions.has_tight |= bool(found.tight)
    if found.constraints:
        assumptions.constraint = assumptions.constraint or term.name
    return found


@words.function("p lower upper")
def _prevision(word: str, gamble: AnyGamble, *, given: AnyCondition | None = None) -> PrevisionSum:
    """``p``, usually written ``P``, is the expectation that an assumption bounds or compares.
    In an assumption, ``lower`` is a lower prevision to bound from below.
    In an assumption, ``upper`` is an upper prevision to bound from above.
    """
    return PrevisionSum((PrevisionTerm(1, "P" if word == "p" else word, gamble, given),))


@words.function("desirable")
def _desirable(gamble: AnyGamble) -> AssumedBounds:
    """The assumption that this very gamble is desirable."""
    return AssumedBounds((desirable(gamble),))


@words.function("weakly_desirable")
def _weakly_desirable(word: str, gamble: AnyGamble) -> AssumedBounds:
    """For ``always`` claims, the assumption that the sum of this gamble and any desirable one is desirable."""
    return AssumedBounds((Hypothesis(PrevisionSum((PrevisionTerm(1, word, gamble),))),))


@words.operator("and", AssumedBounds, Assessment, Assessments)
def _all(*parts: object) -> AssumedBounds:
    return AssumedBounds.joined(map(as_assumed, parts))


@words.operator("or not implies", AssumedBounds, Assessment, Assessments)
def _neither(word: str, *parts: object) -> AssumedBounds:
    raise InputError(f"assumptions can be joined by 'and' only, not by '{word}'")


def _combination(file: File, value: object) -> PrevisionSum:
    if isinstance(value, PrevisionSum):
        return value
    if is_rational(value) or isinstance(value, Formula):
        return PrevisionSum((), value)
    if sort_of(value) is Sort.NUMBER:
        raise InputError(f"an assumption needs exact rationals, not {describe(value)}")
    advice = ". For an interval, write P(f) in [a, b]" if type(value) is list else ""
    raise InputError(f"a prevision goes with a number or another prevision, not with {describe(value)}{advice}")


Side = Annotated[PrevisionSum, _combination]


@words.operator("+ - * / neg", PrevisionSum)
def _linear(word: str, first: Side, *others: Side) -> PrevisionSum:
    if word in "+*":
        return reduce(PrevisionSum.plus if word == "+" else PrevisionSum.times, others, first)
    if word == "/":
        if isinstance(divisor := others[0].as_number(), int | Fraction) and not divisor:
            raise InputError("division by zero")
        return first.scaled(Fraction(1) / divisor)
    return first.plus(others[0].scaled(-1)) if others else first.scaled(-1)


@words.operator("^ abs floor ceil min max", PrevisionSum)
def _not_linear(word: str, *operands: object) -> PrevisionSum:
    raise InputError(f"'{word}' of a prevision is not linear, so it cannot be assessed")


@words.operator("< > !=", PrevisionSum)
def _strict(word: str, left: object, right: object) -> AssumedBounds:
    raise InputError(
        f"'{word}' on a prevision is no assessment. Write >= or <=, or desirable(f - c) to accept that very bet. "
        "To condition as if P(B) > 0, ask for the regular extension, regular_lower(f | B)"
    )


@words.operator("= <= >=", PrevisionSum)
def _relation(word: str, left: Side, right: Side) -> AssumedBounds:
    return related(left, word, right)

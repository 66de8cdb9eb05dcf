"""The values of the operators that all topics share. Each gets the file, the term and the values of its parts."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING, TypeAlias, cast

from exact.core import answers
from exact.core.answers import Bounds, Listing, Value
from exact.core.arithmetic import OPERATORS, compared, enclosed, is_rational, within_limit
from exact.core.gambles import Event, Gamble
from exact.core.interface import UncertaintyModel
from exact.core.measures import Measure
from exact.core.parameters.formulas import Formula, formula
from exact.core.tables import label, listed
from exact.core.terms import Apply, Named, Sort, Term, free_symbols
from exact.core.variables.gambles import VariableGamble, intersection, total
from exact.core.variables.layouts import Layout
from exact.errors import InputError, UndecidedError
from exact.language.errors import FailedAssumptions
from exact.language.signatures import items, number, whole
from exact.language.values import (
    DeclaredVariable,
    IndexedValues,
    InfiniteEnd,
    Members,
    Run,
    Span,
    Truth,
    describe,
    distinct,
    hashable,
    holds,
    sort_of,
)
from exact.models.desirability import Assessment
from exact.models.desirability.assumptions import AssumedBounds
from exact.numbers.intervals import Interval
from exact.numbers.rationals import power, shorten
from exact.numbers.relations import TERM_RELATIONS

if TYPE_CHECKING:
    from exact.language.file import File

    Operation: TypeAlias = Callable[[File, Apply, list[object]], object]

OPERATIONS: dict[str, Operation] = {}
PYTHON: dict[str, Callable[..., object]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "neg": operator.neg,
    "abs": abs,
    "floor": math.floor,
    "ceil": math.ceil,
    **TERM_RELATIONS,
}
MIRRORED = {"<": ">", "<=": ">=", "=": "=", "!=": "!=", ">=": "<=", ">": "<"}


def _operation(names: str) -> Callable[[Operation], Operation]:
    def add(action: Operation) -> Operation:
        OPERATIONS.update(dict.fromkeys(names.split(), action))
        return action

    return add


def does_not_apply(sign: str, descriptions: Sequence[str]) -> InputError:
    return InputError(f"'{'-' if sign == 'neg' else sign}' does not apply to {' and '.join(descriptions[:3])}")


def in_python(sign: str, operands: Sequence[object]) -> object:
    """An operator on values that bring their own."""
    return PYTHON[sign](*operands) if len(operands) == 1 and sign not in "+*" else reduce(PYTHON[sign], operands)


# Numbers and gambles


@_operation(" ".join(OPERATORS))
def _arithmetic(file: File, term: Apply, operands: list[object]) -> object:
    if term.sort is Sort.GAMBLE:
        return pointwise(term.operator, operands)
    bounded = [each for each in operands if isinstance(each, Bounds) or is_rational(each)]
    return enclosed(term.operator, bounded) if len(bounded) == len(operands) else _on_numbers(term.operator, operands)


def _on_numbers(sign: str, operands: Sequence[object]) -> object:
    """An operator on numbers that bring their own, as formulas do."""
    if any(isinstance(each, InfiniteEnd) for each in operands):
        raise does_not_apply(sign, list(map(describe, operands)))
    operands = _exact(operands)
    if sign not in PYTHON or any(isinstance(each, Bounds | answers.Infinity) for each in operands):
        raise UndecidedError(f"'{sign}' is not worked out for {' and '.join(map(describe, operands[:3]))}")
    return in_python(sign, operands)


def _exact(operands: Sequence[object]) -> list[object]:
    """Bounds that meet, as their number."""
    return [each.lower if isinstance(each, Bounds) and not each.width else each for each in operands]


def _is_about_steps(gamble: Gamble) -> bool:
    return bool(gamble.spaces) if isinstance(gamble, VariableGamble) else isinstance(gamble.space, Layout)


def _require_alike(operands: Sequence[object]) -> None:
    gambles = [each for each in operands if isinstance(each, Gamble)]
    for gamble in gambles if any(map(_is_about_steps, gambles)) else ():
        if not isinstance(gamble, VariableGamble) and not _is_about_steps(gamble):
            raise InputError(f"{describe(gamble)} is about no step. Say which, as in (X[1] = h) or f(X[1])")
    for each in operands:
        if isinstance(each, Bounds) and each.width:
            raise UndecidedError("a number that is known only between bounds cannot be part of a gamble")
        if infinite_sign(each):
            raise InputError("a gamble is bounded, so it cannot be combined with an infinite number")


def pointwise(sign: str, operands: list[object]) -> object:
    """Arithmetic on gambles and numbers, outcome by outcome."""
    _require_alike(operands := _exact(operands))
    first, last = operands[0], operands[-1]
    if sign in ("min", "max"):
        middle = len(operands) // 2
        if not middle:
            return first
        halves = [pointwise(sign, operands[:middle]), pointwise(sign, operands[middle:])]
        gap = in_python("abs", [in_python("-", halves)])
        return in_python("*", [in_python("-" if sign == "min" else "+", [in_python("+", halves), gap]), Fraction(1, 2)])
    if sign in ("abs", "floor", "ceil") and isinstance(first, Gamble):
        return first.map(PYTHON[sign])
    if sign == "^" and isinstance(last, Gamble):
        return last.powers_of(number(first))
    if sign == "^" and type(first) is Gamble:
        power(max(first.max(), -first.min()), abs(whole(last)))  # refuses before the other values are raised
    if sign == "+" and len(summands := [each for each in operands if isinstance(each, VariableGamble)]) > 2:
        return in_python(sign, [total(summands), *(each for each in operands if not isinstance(each, VariableGamble))])
    result = in_python(sign, operands)
    if type(result) is Gamble:
        within_limit(result.vector.denominator)
        if isinstance(entries := result.vector.numerators, tuple):
            within_limit(max(map(abs, entries)))
    return result


@_operation(" ".join(MIRRORED))
def _relation(file: File, term: Apply, operands: list[object]) -> object:
    sign, (left, right) = term.operator, operands
    if term.sort is Sort.EVENT:
        if not isinstance(left, DeclaredVariable) and (
            isinstance(right, DeclaredVariable) or not isinstance(left, Gamble)
        ):
            sign, left, right = MIRRORED[sign], right, left
        relation = "==" if sign == "=" else sign
        if isinstance(left, DeclaredVariable):
            return file.world.compare(relation, left, right)
        _require_alike(operands)
        return file.world.gamble(left).compare(relation, right)
    if (is_rational(left) and is_rational(right)) or isinstance(left, str | Measure):
        return PYTHON[sign](left, right)
    if isinstance(left, int | Fraction | Bounds) and isinstance(right, int | Fraction | Bounds):
        return compared(sign, left, right)
    if any(orders := list(map(infinite_sign, operands))):
        truth = PYTHON[sign](*orders)
        if varying := [each for each in operands if isinstance(each, Formula)]:
            return in_python("=" if truth else "!=", varying * 2)  # it is finite only where it has a value
        return truth
    return _on_numbers(sign, operands)


def infinite_sign(value: object) -> int:
    """0 for a finite number."""
    return value.sign if isinstance(value, InfiniteEnd) else int(isinstance(value, answers.Infinity))


@_operation("infimum supremum")
def _extreme(file: File, term: Apply, operands: list[object]) -> object:
    file.use_outcomes()
    gamble, side = file.world.gamble(operands[0]), "lower" if term.operator == "infimum" else "upper"
    file.trail.needs_outcomes |= bool(file.arbitrary) and len(set(gamble.to_json())) > 1
    if file.process and isinstance(gamble, VariableGamble):
        from exact.models.processes.imprecise import extreme_value

        return extreme_value(side, gamble)
    return gamble.min() if side == "lower" else gamble.max()


@_operation("gamble")
def _gamble(file: File, term: Apply, operands: list[object]) -> object:
    """An entry that varies with the model, as ``lower(a)`` does under ``always``, is the factor of its outcome."""
    _require_alike(operands)
    [written] = operands
    entries = written if type(written) is dict else {}
    if type(written) is list:
        entries = dict(enumerate(written))
    varying = {key: entry for key, entry in entries.items() if isinstance(entry, Formula) and not entry.is_solvable}
    if not varying:
        return file.world.gamble(written)

    def gamble(values: Mapping[object, object]) -> Gamble:
        return file.world.gamble(values if type(written) is dict else list(values.values()))

    scaled = [in_python("*", [entry, gamble(dict.fromkeys(entries, 0) | {key: 1})]) for key, entry in varying.items()]
    return in_python("+", [*scaled, gamble(entries | dict.fromkeys(varying, 0))])


@_operation("event")
def _event(file: File, term: Apply, operands: list[object]) -> Event:
    return file.world.event(operands[0])


@_operation("constant")
def _constant(file: File, term: Apply, operands: list[object]) -> Gamble:
    _require_alike(operands)
    return file.world.everything * operands[0]


@_operation("()")
def _value_at(file: File, term: Apply, operands: list[object]) -> object:
    gamble, where = file.world.gamble(operands[0]), operands[1]
    if isinstance(where, DeclaredVariable):
        return file.world.lifted(gamble, where)
    file.use_outcomes()
    return gamble[file.world.outcome(where)]


# Statements and events


@_operation("and or not implies")
def _logic(file: File, term: Apply, operands: list[object]) -> object:
    if term.sort is Sort.EVENT:
        left, right = operands[0], operands[-1]
        if len(operands) == 2 and type(left) is Event and type(right) is Event and _are_own(file, left, right):
            return left & right if term.operator == "and" else left.union(right)
        _require_alike(operands)
        first, *others = events = [file.world.event(each) for each in operands]
        if term.operator == "and" and len(many := [e for e in events if isinstance(e, VariableGamble)]) == len(events):
            return intersection(many)
        if term.operator == "not":
            return ~first
        return reduce(operator.and_, events) if term.operator == "and" else first.union(*others)
    if term.operator == "implies":
        premise, conclusion = map(holds, operands)
        if premise is False or conclusion:
            return True
        return None if None in (premise, conclusion) else False
    found = set(map(holds, operands))
    if term.operator == "not":
        return None if None in found else False in found
    deciding = term.operator == "or"  # an undecided part counts only if it matters
    if deciding in found:
        return deciding
    return None if None in found else not deciding


def _are_own(file: File, left: Event, right: Event) -> bool:
    """Whether two events need no reading, as those of a loop over ``subsets`` do not."""
    return left.space is right.space and file.world.event(left) is left


@_operation("everywhere")
def _everywhere(file: File, term: Apply, operands: list[object]) -> Truth:
    file.use_outcomes()
    missed = ~file.world.event(operands[0])
    if missed.is_empty:
        return Truth(True)
    file.trail.needs_outcomes = True
    if isinstance(missed, VariableGamble) and missed.space.size > 100_000:
        return Truth(False)
    return Truth(False, f"not at the outcome {label(missed.space.outcome(missed.vector.support()[0]))}")


@_operation("in")
def _within(file: File, term: Apply, operands: list[object]) -> bool:
    file.use_outcomes()
    return file.world.outcome(operands[0]) in file.world.event(operands[1])


# Collections

OPERATIONS["set"] = lambda file, term, operands: Members(distinct(operands))
OPERATIONS["table"] = lambda file, term, operands: dict(zip(operands[::2], operands[1::2]))
OPERATIONS["indexed"] = lambda file, term, operands: IndexedValues(operands[1::2])
OPERATIONS[".."] = lambda file, term, operands: Span(*map(whole, operands))


@_operation("list each tuple")
def _ordered(file: File, term: Apply, operands: list[object]) -> object:
    return operands if term.sort is Sort.LIST else tuple(operands)


@_operation("interval")
def _interval(file: File, term: Apply, operands: list[object]) -> object:
    low, high = (None if isinstance(end, InfiniteEnd) else end for end in operands[:2])
    return Interval(low, high, bool(operands[2]) and low is not None, bool(operands[3]) and high is not None)  # type: ignore[arg-type]


@_operation("[]")
def _item(file: File, term: Apply, operands: list[object]) -> object:
    collection, *index = operands
    if isinstance(collection, Run):
        return collection.part(index[0]) if isinstance(index[0], Span) else collection.variable(whole(index[0]))
    if isinstance(collection, dict):
        return collection[index[0] if len(index) == 1 else tuple(index)]
    assert isinstance(collection, list | tuple)
    return collection[whole(index[0]) - 1]


@_operation("size")
def _size(file: File, term: Apply, operands: list[object]) -> int:
    [collection] = operands
    if isinstance(collection, Event):
        file.world.require_listed("size")
        if _is_about_steps(collection):
            raise InputError("an event about steps has no size, since the sequences in it never end")
        file.use_outcomes()
        file.trail.needs_outcomes = True
        return len(collection.outcomes)
    if isinstance(collection, Span | Run):
        return collection.size
    return len(collection if isinstance(collection, dict) else items(file, collection))


@_operation("same_members")
def _same_members(file: File, term: Apply, operands: list[object]) -> Truth:
    found, written = (items(file, each) for each in operands)
    if found and isinstance(example := found[0], Measure) and isinstance(operands[0], Listing):
        written = [file.world.measure(each, example.space) for each in written]
    actual, claimed = (dict.fromkeys(map(hashable, side)) for side in (found, written))
    differences = {"missing": [x for x in actual if x not in claimed], "extra": [x for x in claimed if x not in actual]}
    text = shorten(file.values.source(term.parts[1]).text or "the set")
    remark = "; ".join(f"{way} in {text}: {listed(map(label, x), len(x))}" for way, x in differences.items() if x)
    file.trail.needs_outcomes |= bool(remark) and any(sort_of(item) is Sort.EVENT for item in written)
    return Truth(not remark, remark, operands[0] if isinstance(operands[0], Listing) else None, written)


# Models


def assumed(file: File, assumptions: Sequence[Term]) -> AssumedBounds:
    """All that some assumptions say, each part under the name of its line."""
    named = ((as_assumed(file.values.value(each)), each) for each in assumptions)
    return AssumedBounds.joined(found.named(each.name) if isinstance(each, Named) else found for found, each in named)


def as_assumed(value: object, text: str = "") -> AssumedBounds:
    """An assumption, an assessment, or a list of them."""
    if isinstance(value, AssumedBounds):
        return value
    if isinstance(value, Assessment):
        return AssumedBounds((value,))
    if isinstance(value, list | tuple) and all(
        isinstance(each, Assessment | AssumedBounds | list | tuple) for each in value
    ):
        return AssumedBounds.joined(map(as_assumed, value))
    subject = f"'{shorten(text)}' is {describe(value)}, which" if text else describe(value)
    if sort_of(value) in (Sort.TRUTH, Sort.NUMBER):
        advice = "P(f) >= c or desirable(f)"
    elif sort_of(value) in (Sort.MODEL, Sort.OBJECT):
        advice = "'assume NAME.assessments'"
    else:
        advice = "P(A) = 1, or 'impossible not A'"
    raise InputError(f"{subject} cannot be assumed. Write {advice}")


@_operation("natural_extension")
def _natural_extension(file: File, term: Apply, operands: list[object]) -> object:
    if "gambles" in file.arbitrary and any(symbol.sort is Sort.GAMBLE for symbol in free_symbols(term)):
        raise InputError("these assumptions are about arbitrary gambles, so only 'always' claims can use them")
    return file.world.model(assumed(file, term.parts).assessments, file.parameters)


@_operation("tight")
def _tight(file: File, term: Apply, operands: list[object]) -> object:
    """The model, if each bound that is written with ``=`` is its own."""
    [model] = operands
    assert isinstance(model, UncertaintyModel)
    for bound in assumed(file, term.parts[0].parts).tight:
        ask = model.lower if bound.kind == "lower" else model.upper
        _require_tight(bound, ask(cast("Gamble", bound.gamble), bound.given))
    return model


def _require_tight(bound: Assessment, value: object) -> None:
    loose = f"{bound} is stated with = but is not tight"
    if isinstance(value, Value):
        if value != bound.bound:
            change = f"{label(bound.bound)} {'rises' if bound.kind == 'lower' else 'falls'} to {label(value)}"
            raise FailedAssumptions(f"{loose}: {change}", value, bound)
    elif isinstance(value, Bounds):
        # Natural extension never loosens a bound, so one that equals the far end of the bounds is tight.
        if compared("=", value, bound.bound) is False:
            raise FailedAssumptions(f"{loose}: {value.reason}", value, bound)
        if bound.bound != (value.upper if bound.kind == "lower" else value.lower):
            raise UndecidedError(f"{bound} is stated with =, and it is not known to be tight: {value.reason}")
    elif (
        verdict := (formula(value) == bound.bound).for_all()
    ).status == "undecided":  # at every value of the parameters
        raise UndecidedError(f"{bound} is stated with =, and it is not known to be tight: {verdict.reason}")
    elif not verdict:
        raise FailedAssumptions(f"{loose}: {verdict.reason}", verdict)

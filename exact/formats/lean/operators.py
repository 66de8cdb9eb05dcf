"""The operators of a certified statement, spelled in Lean. A gamble is a number that depends on the outcome ``ω``."""

from __future__ import annotations

import operator as arithmetic
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from typing import NamedTuple, TypeAlias, TypeVar

from exact.core.certificates import Json
from exact.formats.lean import models
from exact.formats.lean.models import LeanAssessments, LeanModel, LeanPrevision, LinearForm
from exact.formats.lean.outcomes import LeanOutcomes
from exact.formats.lean.syntax import Expression, NotExported, Proposition, bare, built, number

Kind = TypeVar("Kind")


class StatedValue(NamedTuple):
    """Part of a problem that the certificate states by value."""

    written: Json


Translated: TypeAlias = (
    "Expression | Proposition | LinearForm | LeanAssessments | LeanModel | StatedValue | list[Translated] | None"
)

RELATIONS = {"=": "=", "!=": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥"}
_CONNECTIVES = {
    "and": ("∧", "and_congr"),
    "or": ("∨", "or_congr"),
    "implies": ("→", "imp_congr"),
    "equal": ("↔", "iff_congr"),
}
_ARITHMETIC: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
    "+": arithmetic.add,
    "-": arithmetic.sub,
    "*": arithmetic.mul,
    "/": arithmetic.truediv,
}
_OF_ONE = {
    "neg": "-{}",
    "not": "1 - {}",
    "abs": "Rat.abs {}",
    "floor": "(Rat.floor {} : Rat)",
    "ceil": "(Rat.ceil {} : Rat)",
}
_OF_A_GAMBLE = {"infimum": "infimum", "supremum": "supremum", "count_outcomes": "total"}


def expect(piece: Translated, kind: type[Kind]) -> Kind:
    if not isinstance(piece, kind):
        raise NotExported("it has a value of a kind that is not defined in Lean")
    return piece


def applied(operator: str, operands: Sequence[Translated], outcomes: LeanOutcomes) -> Translated:
    if operator in ("list", "omitted"):
        return list(operands) if operator == "list" else None
    if operator in ("P", "lower", "upper"):
        gamble, *given = (expect(operand, Expression) for operand in operands)
        return LinearForm((LeanPrevision(operator, gamble, given[0] if given else None),))
    if any(isinstance(operand, LinearForm) for operand in operands):
        forms = [
            each if isinstance(each, LinearForm) else LinearForm((), expect(each, Expression)) for each in operands
        ]
        return models.assumed(operator, *forms) if operator in RELATIONS else models.linear(operator, forms)
    if operator == "desirable":
        gamble = expect(operands[0], Expression)
        return LeanAssessments((built(f".desirable {gamble.function}", gamble),))
    if operator in ("natural_extension", "exchangeable_extension"):
        sequences = outcomes.sequences() if operator == "exchangeable_extension" else None
        return models.extension([expect(operand, LeanAssessments) for operand in operands], outcomes.size, sequences)
    if operator == "given":
        return expect(operands[0], LeanModel).given(expect(operands[1], Expression))
    if any(isinstance(operand, LeanAssessments) for operand in operands):
        return LeanAssessments(
            tuple(each for operand in operands for each in expect(operand, LeanAssessments).assessments)
        )
    if all(isinstance(operand, Proposition | None) for operand in operands) and operator != "event":
        return logical(operator, [operand for operand in operands if isinstance(operand, Proposition)])
    if operator in ("gamble", "measure", "table", "event", "at", "equal", "in", "item", "size"):
        return _on_collections(operator, operands, outcomes)
    return _on_numbers(operator, [expect(operand, Expression) for operand in operands], outcomes)


def logical(operator: str, parts: Sequence[Proposition]) -> Proposition:
    if operator == "not":
        return Proposition(f"(¬ {parts[0].text})", f"(not_congr {parts[0].reduction})")
    if operator not in _CONNECTIVES:
        raise NotExported(f"'{operator}' is not defined on statements in Lean")
    sign, congruence = _CONNECTIVES[operator]
    if len(parts) < 2:
        return parts[0] if parts else Proposition("True" if operator == "and" else "False")
    if len(parts) > 8:  # Lean is slow to read a long chain, and finds no way to decide it
        halves = logical(operator, parts[: len(parts) // 2]), logical(operator, parts[len(parts) // 2 :])
        parts = [replace(half, text=f"({bare(half.text)} : Prop)") for half in halves]
    text = f"({f' {sign} '.join(part.text for part in parts)})"
    if all(part == Proposition(part.text) for part in parts):
        return Proposition(text)
    reduction = "".join(f"({congruence} {part.reduction} " for part in parts[:-1]) + parts[-1].reduction
    return Proposition(text, reduction + ")" * (len(parts) - 1))


def _on_numbers(operator: str, parts: Sequence[Expression], outcomes: LeanOutcomes) -> Translated:
    first, texts = parts[0], [part.text for part in parts]
    constants = [part.constant for part in parts if isinstance(part.constant, Fraction)]
    if operator in RELATIONS:
        if first.is_label != parts[1].is_label:
            raise NotExported("a label is compared with a number")
        relation = f"({first.typed} {RELATIONS[operator]} {texts[1]})"
        is_event = any(part.varies for part in parts)
        return built(f"indicator {relation}", *parts) if is_event else Proposition(relation)
    if operator in _ARITHMETIC:
        result = built(f" {operator} ".join(texts), *parts)
        return (
            replace(result, constant=reduce(_ARITHMETIC[operator], constants))
            if len(constants) == len(parts)
            else result
        )
    if operator == "neg" and constants:
        return replace(built(f"-{first.text}", first), constant=-constants[0])
    if operator in _OF_ONE:
        return built(_OF_ONE[operator].format(first.text), first)
    if operator in ("min", "max", "and", "or"):
        word = {"and": "min", "or": "max"}.get(operator, operator)
        return reduce(lambda left, right: built(f"{word} {left.typed} {right.text}", left, right), parts)
    if operator == "^" and isinstance(exponent := parts[1].constant, Fraction) and exponent.denominator == 1:
        return built(f"{first.typed} ^ ({bare(number(exponent).text)} : Int)", first)
    if operator == "constant":
        return replace(first, varies=True, constant=None)
    if operator == "everywhere":
        return Proposition(f"(∀ ω : Fin {outcomes.size}, {first.typed} = 1)")
    if operator == "expectation":
        return _on_numbers("count_outcomes", [built(" * ".join(texts), *parts)], outcomes)
    if operator in _OF_A_GAMBLE:
        return replace(built(f"{_OF_A_GAMBLE[operator]} (n := {outcomes.size}) {first.function}", first), varies=False)
    raise NotExported(f"'{operator}' is not defined in Lean" + (" for this exponent" if operator == "^" else ""))


def _on_collections(operator: str, operands: Sequence[Translated], outcomes: LeanOutcomes) -> Translated:
    if operator in ("gamble", "measure"):
        return _gamble(operands[0], outcomes)
    if operator == "event":
        events = [_event(operand, outcomes) for operand in operands]
        return _on_numbers("or", events, outcomes) if events else Expression("0", varies=True)
    if operator == "table":
        pairs = zip(operands[::2], operands[1::2])
        terms = [(_event(key, outcomes), expect(value, Expression)) for key, value in pairs]
        return _on_numbers("+", [built(f"{value.text} * {key.text}", key, value) for key, value in terms], outcomes)
    if operator == "at":
        gamble, place = _gamble(operands[0], outcomes), _event(operands[1], outcomes).outcome
        if place is None:
            raise NotExported("a gamble is read at an outcome that is impossible, or is given by a condition")
        return replace(built(f"({gamble.function} : Fin {outcomes.size} → Rat) {place}", gamble), varies=False)
    if operator == "equal":
        return _equal(operands[0], operands[1], outcomes)
    if operator == "in":
        return logical("or", [_equal(operands[0], item, outcomes) for item in expect(operands[1], list)])
    items: list[Translated] = expect(operands[0], list)
    if operator == "size":
        return number(Fraction(len(items)))
    place_in_list = expect(operands[1], Expression).constant
    if not isinstance(place_in_list, Fraction):
        raise NotExported("a list is read at a place that is computed")
    return items[int(place_in_list) - 1]


def _gamble(piece: Translated, outcomes: LeanOutcomes) -> Expression:
    if isinstance(piece, list):
        return outcomes.table([expect(entry, Expression) for entry in piece])
    return replace(expect(piece, Expression), varies=True, constant=None)


def _event(piece: Translated, outcomes: LeanOutcomes) -> Expression:
    """An event, or that of an outcome: a value, or a list with one for each variable."""
    if isinstance(piece, Expression) and piece.varies:
        return piece
    values = [expect(each, Expression).constant for each in (piece if isinstance(piece, list) else [piece])]
    if None in values:
        raise NotExported("an outcome is computed")
    return outcomes.event(tuple(value for value in values if value is not None))


def _equal(left: Translated, right: Translated, outcomes: LeanOutcomes) -> Proposition:
    if isinstance(left, list) and isinstance(right, list):
        pairs = [_equal(*pair, outcomes) for pair in zip(left, right)]
        return logical("and", pairs) if len(left) == len(right) else Proposition("False")
    if all(isinstance(side, Expression) and not side.varies for side in (left, right)):
        return expect(_on_numbers("=", [expect(left, Expression), expect(right, Expression)], outcomes), Proposition)
    first, second = _gamble(left, outcomes), _gamble(right, outcomes)
    return Proposition(f"(∀ ω : Fin {outcomes.size}, {first.typed} = {second.text})")

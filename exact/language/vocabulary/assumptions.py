"""``assume``, and the previsions that it bounds and compares."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from exact.errors import InputError
from exact.language import logic
from exact.language.lines import Line
from exact.language.operators import is_gamble_like
from exact.language.scope import Scope
from exact.language.stated import Constraint, Prevision, Term
from exact.language.syntax import Node
from exact.language.truths import Truth, plain
from exact.language.values import describe, is_number
from exact.language.words import Words
from exact.models.desirability.assessments import Assessment, P, desirable
from exact.numbers.rationals import shorten

words = Words()


@dataclass(frozen=True)
class Assumed:
    """Assessments and constraints. ``tight`` has those that were written ``lower(f) = c`` or ``upper(f) = c``."""

    parts: tuple[Assessment | Constraint, ...]
    tight: tuple[Assessment, ...] = ()


@words.statement("assume")
def _assume(scope: Scope, line: Line) -> None:
    stated = scope.stated
    if stated.asked_on:
        raise InputError(
            f"this assumption comes after line {stated.asked_on}, which asks about the same model, so it could apply "
            "to that line or not. Move it up, or put it in a 'model NAME:' block"
        )
    if not line.entries:
        raise InputError("write an assumption as 'assume P(f) >= c' or 'assume desirable(f)'")
    for place, entry in enumerate(line.entries, 1):
        turns = list(logic.unrolled(replace(scope, assuming=True), entry))
        logic.require_turns(scope, turns, "nothing would be assumed")
        for inner, node in turns:
            found = _assumed(inner.traced(node), node)
            if stated.asked_on:
                raise InputError("an assumption cannot ask about the model that it is part of")
            where = list(filter(None, (line.label, f"item {place}" * (len(line.entries) > 1), inner.where)))
            _add(scope, found, f"line {line.number}" + (f" ({', '.join(where)})" if where else ""))
    stated.lines[line.number] = None


def _assumed(value: Any, node: Node | None = None) -> Assumed:
    if isinstance(value, Assumed):
        return value
    if isinstance(value, Assessment):
        return Assumed((value,))
    if isinstance(value, list | tuple) and all(isinstance(each, Assessment | Assumed | list | tuple) for each in value):
        found = [_assumed(each) for each in value]
        return Assumed(*(tuple(x for each in found for x in getattr(each, part)) for part in ("parts", "tight")))
    subject = f"'{shorten(node.text)}' is {describe(value)}, which" if node else describe(value)
    advice = "P(f) >= c or desirable(f)" if isinstance(value, Truth | Prevision) else "P(A) = 1, or 'impossible not A'"
    advice = "'assume NAME.model.assessments'" if hasattr(value, "model") and hasattr(value, "space") else advice
    raise InputError(f"{subject} cannot be assumed. Write {advice}")


def _add(scope: Scope, found: Assumed, name: str) -> None:
    kinds = [getattr(part, "kind", "") for part in found.parts]
    for place, part in enumerate(found.parts, 1):
        own = name if len(kinds) == 1 else f"part {place} of {name}"
        if sorted(kinds) == ["lower", "upper"]:
            own = f"the {kinds[place - 1]} bound of {name}"
        named = replace(part, name=f"{name}: {part.name}" if part.name else own)
        if isinstance(named, Assessment):
            scope.stated.assessments.append(named)
            scope.stated.tight += [named] * any(part is bound for bound in found.tight)
        elif scope.file.only_always:
            scope.stated.constraints.append(named)
        else:
            raise InputError(
                "this is no assessment: natural extension has no way to keep a lower prevision low or an upper one "
                "high. It is allowed only where every claim is an 'always' claim. Write upper(f) <= c or lower(f) >= c"
            )


def _prevision(side: str, scope: Scope, gamble: Any, *, given: Any = None) -> Any:
    if not scope.assuming:
        return NotImplemented
    return Prevision((Term(1, side, scope.gamble(gamble), scope.condition(given)),))


for _side in ("lower", "upper"):
    words.function(_side)(partial(_prevision, _side))


@words.function("p")
def _precise(scope: Scope, gamble: Any, *, given: Any = None) -> Any:
    if not scope.assuming:
        raise InputError("a bare P has two readings outside 'assume'. Write lower(..) or upper(..)")
    return _prevision("P", scope, gamble, given=given)


@words.function("desirable", takes="nodes")
def _desirable(scope: Scope, node: Node) -> Any:
    return desirable(bare_gamble(scope, node)) if scope.assuming else NotImplemented


def bare_gamble(scope: Scope, node: Node) -> Any:
    """The argument of ``desirable``, where ``X = 1 - 1/3`` is likelier to be a slip than an event."""
    if node.kind == "conditional":
        raise InputError("desirable takes no condition. For a bet that is called off outside B, write B*(f)")
    if node.kind == "compare" and not node.grouped and any(c.kind == "chain" and not c.grouped for c in node.children):
        raise InputError(
            f"'{shorten(node.text)}' has two readings. A comparison inside arithmetic needs parentheses: "
            "write (X = 1) - 1/3 for the gamble, or (X = Y - 1) for the event"
        )
    return scope.gamble(scope.evaluate(node))


@words.operator("and", "Assumed Assessment Assessments")
def _both(scope: Scope, sign: str, left: Any, right: Any) -> Assumed:
    return _assumed([left, right])


@words.operator("or not", "Assumed Assessment Assessments")
def _neither(scope: Scope, sign: str, *operands: Any) -> None:
    raise InputError(f"assumptions can be joined by 'and' only, not by '{sign}'")


def _form(scope: Scope, value: Any) -> Prevision:
    if isinstance(value, Prevision):
        return value
    if is_number(value) or (hasattr(value, "free_symbols") and not is_gamble_like(scope, value)):
        return Prevision((), value)
    advice = ". For an interval, write P(f) in [a, b]" * (type(value) is list)
    raise InputError(f"a prevision goes with a number or another prevision, not with {describe(value)}{advice}")


@words.operator("+ - * / neg", "Prevision")
def _linear(scope: Scope, sign: str, left: Any, right: Any = -1) -> Prevision:
    first, second = _form(scope, left), _form(scope, right)
    if sign in ("+", "-"):
        second = second if sign == "+" else _linear(scope, "neg", second)
        return Prevision(first.terms + second.terms, plain(scope.operate("+", first.constant, second.constant)))
    if sign == "*" and not first.terms:
        first, second = second, first
    if second.terms:
        raise InputError("a product or a ratio of previsions cannot be assessed. Multiply it out, or write P(f | B)")

    def scaled(number: Any) -> Any:
        return plain(scope.operate("/" if sign == "/" else "*", number, second.constant))

    return Prevision(tuple(replace(term, factor=scaled(term.factor)) for term in first.terms), scaled(first.constant))


@words.operator("< > !=", "Prevision")
def _strict(scope: Scope, sign: str, left: Any, right: Any) -> None:
    raise InputError(
        f"'{sign}' on a prevision is no assessment. Write >= or <=, or desirable(f - c) to accept that very bet. "
        "To condition as if P(B) > 0, ask for the regular extension, regular_lower(f | B)"
    )


@words.operator("= <= >=", "Prevision")
def _relation(scope: Scope, sign: str, left: Any, right: Any) -> Assumed:
    first, second = _form(scope, left), _form(scope, right)
    if not first.terms:
        first, second, sign = second, first, {"<=": ">=", ">=": "<=", "=": "="}[sign]
    terms, signs = first.terms + second.terms, (">=", "<=") if sign == "=" else (sign,)
    if all(term.side == "P" for term in terms):
        one, other = (_as_p(form) for form in (first, second))
        return Assumed(tuple(one >= other if way == ">=" else one <= other for way in signs))
    excess = _linear(scope, "-", first, second)
    [term, *others] = excess.terms
    if not others and is_number(term.factor) and term.factor:
        assessable = ">=" if (term.side == "lower") == (term.factor > 0) else "<="
        if assessable in signs:
            bound = plain(scope.operate("/", scope.operate("neg", excess.constant), term.factor))
            prevision = P(term.gamble, term.given)
            assessment = prevision >= bound if term.side == "lower" else prevision <= bound
            return Assumed((assessment,), (assessment,) * (sign == "="))
    return Assumed(tuple(Constraint(excess if way == ">=" else _linear(scope, "neg", excess)) for way in signs))


def _as_p(form: Prevision) -> Any:
    parts = [P(term.gamble, term.given) for term in form.terms]
    scaled = [part if term.factor == 1 else part * term.factor for part, term in zip(parts, form.terms)]
    return sum(scaled[1:], scaled[0]) + form.constant if scaled else form.constant

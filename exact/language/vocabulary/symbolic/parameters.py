"""``parameter``, and the formulas and statements that hold parameters."""

from __future__ import annotations

import operator
from functools import partial
from typing import Any

from exact.core.answers import Verdict
from exact.core.gambles import Event
from exact.errors import InputError
from exact.language.errors import Undecided
from exact.language.lines import Line
from exact.language.operators import ARITHMETIC, RELATIONS
from exact.language.scope import Scope
from exact.language.syntax import Node
from exact.language.truths import Truth, negation, plain, resting_on
from exact.language.values import describe, is_number
from exact.language.words import Words
from exact.numbers.rationals import shorten

words = Words()

_VACUOUS = (
    "with no assumptions this would be about the vacuous model alone, where false theorems hold as 0 >= 0. "
    "Write 'claim always ...'"
)


def parameters_of(scope: Scope) -> Any:
    return scope.file.model_options.get("parameters")


def _is_formula(value: Any) -> bool:
    from exact.core.parameters.formulas import Formula

    return is_number(value) or isinstance(value, Formula)


def as_statement(value: Any) -> Any:
    """A statement that may vary, from one or from a truth value."""
    from exact.core.parameters.formulas import Statement, statement

    if isinstance(value, Verdict) and value.status == "undecided":
        raise Undecided(f"a part of this is undecided: {value.reason}")
    if isinstance(value, Event):
        raise InputError("an event is neither true nor false. To assume A <= B, add a line 'impossible A and not B'")
    if not isinstance(value, Truth | Verdict | Statement):
        raise InputError(f"{describe(value)} is neither true nor false. Compare it with something")
    return statement(value.decided() if isinstance(value, Truth) else value)


@words.statement("parameter parameters")
def _parameter(scope: Scope, line: Line) -> None:
    from exact.core.parameters.expressions import parameter
    from exact.core.parameters.formulas import Formula
    from exact.core.parameters.ranges import Parameters
    from exact.numbers.intervals import Interval

    if asked := scope.file.first_question:
        raise InputError(f"this parameter comes after line {asked}, which asks about a model. Move it up")
    ranges, where = scope.file.topics.setdefault("ranges", ({}, []))
    entries, conditions = list(line.entries), []
    while entries and entries[-1].kind == "chain" and entries[-1].value[-1] == "where":
        entries[-1], *found = entries[-1].children
        conditions += found
    for target, written in Line(line.number, line.text, line.keyword, tuple(entries)).declarations():
        if target.kind != "name":
            raise InputError(
                f"'{shorten(target.text)}' cannot be a parameter. Write a name, as in 'parameter e in [0, 1]'"
            )
        span = scope.interval(scope.evaluate(written))
        if not all(end is None or _is_formula(end) for end in (span.low, span.high)):
            raise InputError("the ends of a range are numbers, or formulas in earlier parameters")
        scope.declare(target.value, Formula(parameter(target.value)))
        ranges[target.value] = Interval(span.low, span.high, span.low_closed, span.high_closed)
    where += [as_statement(scope.statement(node)) for node in conditions]
    scope.file.model_options["parameters"] = Parameters(ranges, where)
    scope.file.decide = decide


@words.operator("where", "Symbolic")
def _where(scope: Scope, sign: str, *operands: Any) -> None:
    raise InputError("'where' belongs on a 'parameter' line. In a claim, write (S) implies (T)")


@words.operator("+ - * / ^ neg = != < <= > >=", "Formula")
def _calculate(scope: Scope, sign: str, *operands: Any) -> Any:
    if not all(map(_is_formula, operands)):
        return NotImplemented
    return (ARITHMETIC | RELATIONS)[sign](*operands)


@words.operator("<min> <max> <abs>", "Formula")
def _extreme(scope: Scope, name: str, *operands: Any) -> Any:
    from exact.core.parameters.formulas import maximum, minimum

    if not all(map(_is_formula, operands)):
        return NotImplemented
    return abs(operands[0]) if name == "abs" else (minimum if name == "min" else maximum)(*operands)


_LOGIC: dict[str, Any] = {
    "and": operator.and_,
    "or": operator.or_,
    "not": operator.invert,
    "implies": lambda first, second: first.implies(second),
    "=": lambda first, second: first.implies(second) & second.implies(first),
    "!=": lambda first, second: (first | second) & ~(first & second),
}


@words.operator(" ".join(_LOGIC), "Statement")
def _logic(scope: Scope, sign: str, *operands: Any) -> Any:
    return _LOGIC[sign](*map(as_statement, operands))


def _require_closed(scope: Scope, value: Any) -> None:
    if not all(leaf.is_solvable for leaf in value.leaves):
        raise InputError("this depends on which model is meant, so it can only be part of an 'always' claim")


def judged(scope: Scope, verdict: Verdict, node: Node, *, negated: bool) -> Truth:
    """The truth of a statement, from the verdict on it or on its negation."""
    truth = resting_on(scope.as_truth(verdict, node.text), scope.file.trail.distinct().constants)
    return negation(truth) if negated else truth


def _quantified(every: bool, scope: Scope, line: Line) -> Any:
    """Whether the statement is true for every value, or for some. A refutation is about its negation."""
    from exact.core.parameters.formulas import Statement
    from exact.theorems.verdicts import quantified

    require_always(scope)
    found = scope.statement(line.node)
    own = scope.file.stated[0]
    if scope.file.topics.get("arbitrary") and not own.lines and own.is_in(scope.file.trail):
        raise InputError(_VACUOUS)
    if not isinstance(found, Statement):
        return found
    negated = line.keyword == "refute"
    verdict = quantified(found, parameters_of(scope), every=every != negated, negated=negated)
    if verdict.scope:
        scope.about(("every " if every else "some ") + verdict.scope)
    return judged(scope, verdict, line.node, negated=negated)


def require_always(scope: Scope) -> None:
    """Refuse a claim that reads like a theorem, and would be about the vacuous model."""
    if scope.file.topics.get("arbitrary") and not any(stated.lines for stated in scope.file.stated):
        raise InputError(_VACUOUS)


decide = partial(_quantified, True)


@words.mode("sometimes")
def _sometimes(scope: Scope, line: Line) -> Any:
    if parameters_of(scope) is None:
        raise InputError(
            "'sometimes' asks for a value of a parameter, and none is declared. "
            "To ask for a model, write 'refute always not ...'"
        )
    return _quantified(False, scope, line)


@words.truth("Statement")
def _condition(scope: Scope, value: Any) -> Any:
    """A statement inside an expression, such as the filter of a loop, must not vary."""
    _require_closed(scope, value)
    for holds, asked in ((True, value), (False, ~value)):
        if (verdict := asked.for_all(parameters_of(scope))).status == "undecided":
            raise Undecided(verdict.reason)
        if verdict:
            return holds
    raise InputError(f"the condition {shorten(value.text)} depends on a parameter. Use min and max, or (S) implies (T)")


@words.shown("Symbolic")
def shown(scope: Scope, value: Any) -> str:
    from exact.theorems.answers import NotDecided

    try:
        answer = plain(value).solved(parameters_of(scope))
    except NotDecided as obstacle:
        raise Undecided(str(obstacle)) from None
    scope.file.trail.answers.append((value.text, answer))
    if answer.parameters.symbols:
        scope.about(f"every {answer.parameters}")
    return str(answer.listing())

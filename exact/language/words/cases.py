"""``cases`` on a condition that is true for some values of the parameters and false for others."""

from __future__ import annotations

from dataclasses import dataclass
from typing import cast

from exact.core.arithmetic import is_rational
from exact.core.gambles import Gamble
from exact.core.measures import Measure
from exact.core.parameters.cases import cases
from exact.core.parameters.formulas import Formula, Statement
from exact.core.terms import Apply, Sort, Term
from exact.errors import UndecidedError
from exact.language import rules
from exact.language.scope import Scope
from exact.language.signatures import Scalar
from exact.language.signatures import vocabulary as words
from exact.language.syntax import Node
from exact.language.values import declare, describe, sort_of

_DEEPEST = 8  # calls inside each other
_OF_GAMBLES = {Sort.NUMBER, Sort.EVENT, Sort.GAMBLE, Sort.SET}
_OF_LETTERS = {Sort.MEASURE, Sort.SEQUENCE, Sort.LIST, Sort.OBJECT}


@dataclass(frozen=True)
class SequenceCases:
    """``cases(condition, yes, no)`` of letters or sequences."""

    condition: Statement
    yes: object
    no: object


declare(SequenceCases, Sort.OBJECT, "a choice of letters that depends on a parameter")


@words.function("<varying>")
def _varying(scope: Scope, test: Term, yes: Node, no: Node) -> Term:
    if scope.calls > _DEEPEST:
        raise UndecidedError("a function cannot call itself up to a parameter. Write recursion((k, u) -> .., [u0], n)")
    return _between(scope, test, scope.term(yes), scope.term(no))


def _between(scope: Scope, test: Term, *branches: Term) -> Term:
    sorts = {branch.sort for branch in branches}
    if sorts == {Sort.NUMBER}:
        return Apply("<cases>", [test, *branches], Sort.NUMBER)
    if sorts == {Sort.TRUTH}:
        otherwise = rules.operate(scope, "not", test)
        parts = (rules.operate(scope, "and", *pair) for pair in zip((test, otherwise), branches))
        return rules.operate(scope, "or", *parts)
    if sorts == {Sort.MEASURE}:
        return Apply("<measure_cases>", [test, *branches], Sort.MEASURE)
    if sorts <= _OF_GAMBLES:
        read = (each if each.sort is Sort.NUMBER else rules.as_gamble(scope, each) for each in branches)
        return Apply("<gamble_cases>", [test, *read], Sort.GAMBLE)
    if sorts == {Sort.LIST} and _are_alike(scope, test, *(scope.value(branch) for branch in branches)):
        pairs = zip(*(rules.items(scope, branch) for branch in branches))
        is_written = all(rules.operator_of(branch) == "list" for branch in branches)  # only then is [a, b] an interval
        return Apply("list" if is_written else "each", [_between(scope, test, *pair) for pair in pairs], Sort.LIST)
    if sorts & _OF_LETTERS or any(map(rules.is_outcome, branches)):
        return Apply("<choice>", [test, *branches], Sort.OBJECT)
    raise UndecidedError("cases that depend on a parameter must be numbers, gambles, measures, letters or sequences")


def _are_alike(scope: Scope, test: Term, yes: object, no: object) -> bool:
    """Whether two lists hold equally many numbers, which are not the letters of two words on numbered outcomes."""
    if type(yes) is not list or type(no) is not list or len(yes) != len(no):
        return False
    items, condition, world = [*yes, *no], scope.value(test), scope.world
    may_be_words = isinstance(condition, Statement) and condition.is_discrete and world.is_listed
    are_words = may_be_words and all(is_rational(item) and item in world.space for item in items)
    return not are_words and all(sort_of(item) is Sort.NUMBER for item in items)


@words.function("<cases>")
def _of_numbers(test: Statement, yes: Scalar, no: Scalar) -> Formula:
    return cases(test, yes, no)


@words.function("<gamble_cases>")
def _of_gambles(test: Statement, yes: object, no: object) -> Gamble:
    return cases(test, *(_gamble_or_number(each) for each in (yes, no)))


def _gamble_or_number(value: object) -> Gamble | Scalar:
    if isinstance(value, Gamble | Formula) or is_rational(value):
        return cast("Gamble | Scalar", value)
    raise UndecidedError(f"cases that depend on a parameter are not worked out for {describe(value)}")


@words.function("<measure_cases>")
def _of_measures(test: Statement, yes: Measure, no: Measure) -> Measure:
    return cases(test, yes, no)


@words.function("<choice>")
def _choice(test: Statement, yes: object, no: object) -> SequenceCases:
    return SequenceCases(test, yes, no)

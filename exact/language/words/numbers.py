"""Arithmetic beyond the signs, on numbers and, outcome by outcome, on gambles."""

from __future__ import annotations

from collections.abc import Sequence

from exact.core.arithmetic import is_rational
from exact.core.gambles import Gamble
from exact.core.terms import Apply, Constant, Sort, Term, number
from exact.errors import InputError
from exact.language import comparisons, resolution, rules
from exact.language.rules import COLLECTIONS, VARYING, operate
from exact.language.scope import Scope
from exact.language.signatures import vocabulary as words
from exact.language.syntax import Node
from exact.language.values import InfiniteEnd
from exact.numbers.rationals import shorten


@words.function("abs floor ceil factorial")
def _of_one(scope: Scope, word: str, value: Term) -> Term:
    """``abs`` is the absolute value.
    ``floor`` rounds down to a whole number.
    ``ceil`` rounds up to a whole number.
    ``factorial`` is the product of the whole numbers from 1 to this one.
    """
    return operate(scope, word, value)


@words.function("binomial")
def _binomial(scope: Scope, n: Term, k: Term) -> Term:
    """The number of ways to choose ``k`` items out of ``n``."""
    return operate(scope, "binomial", n, k)


@words.function("mod")
def _mod(scope: Scope, value: Term, modulus: Term) -> Term:
    """The remainder of a division, which has the sign of the modulus."""
    whole_times = operate(scope, "floor", operate(scope, "/", value, modulus))
    return operate(scope, "-", value, operate(scope, "*", modulus, whole_times))


def one_reading(scope: Scope, entries: Sequence[Node]) -> list[Term]:
    """The arguments of a word that goes through a list. One with values for impossible outcomes is refused."""
    terms, keys = resolution.arguments(scope, entries)
    if keys:
        raise InputError("this word takes plain arguments, with no '|' or ':'")
    if len(terms) == 1 and entries[0].kind != "for" and comparisons.has_impossible_values(scope, terms[0]):
        f = shorten(entries[0].text, 30)
        raise InputError(
            f"{f} has values for impossible outcomes, so this has two readings. Go through {f}(x) for x in outcomes, "
            f"or through x for x in {f}"
        )
    return terms


def _is_one_gamble(terms: Sequence[Term]) -> bool:
    """Whether the only argument is a gamble, which may be written as a table. A list is gone through instead."""
    return len(terms) == 1 and terms[0].sort in (*VARYING, Sort.TABLE)


def _are_numbers(scope: Scope) -> bool:
    """Whether the outcomes are numbers, so that an event is also a set of numbers."""
    world = scope.world
    is_plain = world.listed is not None or len(world.variables) == 1
    return is_plain and not scope.file.arbitrary and all(map(is_rational, world.space))


def _collected(scope: Scope, terms: list[Term], *, may_repeat: bool) -> Sequence[Term]:
    """The arguments, or the members of a single one that is a collection."""
    if len(terms) != 1 or not (terms[0].sort in (*COLLECTIONS, Sort.RANGE) or rules.is_listing(scope, terms[0])):
        return terms
    return comparisons.members(scope, terms[0], may_repeat=may_repeat)


@words.function("min max inf sup")
def _extreme(scope: Scope, word: str, text: str, *entries: Node) -> Term:
    """``min`` is the least of its arguments, or the least value of one gamble.
    ``max`` or ``sup`` is the greatest of its arguments, or the greatest value of one gamble.
    ``inf`` is another name for ``min``, and with no argument it is infinity.
    """
    if word == "inf" and not entries:
        return Constant(InfiniteEnd(), Sort.NUMBER)
    terms, name = one_reading(scope, entries), "min" if word in ("min", "inf") else "max"
    if _is_one_gamble(terms):
        return (_extreme_value if entries[0].kind == "compare" else _of_a_gamble)(scope, name, text, terms[0])
    if [term.sort for term in terms] == [Sort.SET] and any(map(rules.is_outcome, rules.items(scope, terms[0]))):
        raise InputError(
            f"'{shorten(text)}' has two readings. Write {word}(1*A) for a number, or {word}(a, b) for a gamble"
        )
    if not (found := _collected(scope, terms, may_repeat=True)):
        raise InputError(f"'{word}' needs at least one value")
    return operate(scope, name, *found)


@words.method("min max", Gamble)
def _of_a_gamble(scope: Scope, word: str, text: str, gamble: Term) -> Term:
    """``min`` is the least value of the gamble.
    ``max`` is the greatest value of the gamble.
    """
    if _may_be_event(gamble) and _are_numbers(scope):
        raise InputError(
            f"the outcomes are numbers, so '{shorten(text)}' has two readings. "
            f"Write {word}(outcomes(A)) for an outcome in A, or {word}(1*A) for a value of its gamble"
        )
    return _extreme_value(scope, word, text, gamble)


def _may_be_event(gamble: Term) -> bool:
    """Whether it is an event, at least for some values of the parameters."""
    is_choice = rules.operator_of(gamble) == "<gamble_cases>"
    return any(map(_may_be_event, gamble.bare.parts[1:])) if is_choice else gamble.sort is Sort.EVENT


def _extreme_value(scope: Scope, word: str, text: str, gamble: Term) -> Term:
    extreme = Apply("infimum" if word == "min" else "supremum", [rules.as_gamble(scope, gamble)], Sort.NUMBER)
    return rules.quoted(scope, extreme, text)


@words.function("sum product")
def _folded(scope: Scope, word: str, *entries: Node) -> Term:
    """``sum`` adds its arguments, or the items of a list or a loop.
    ``product`` multiplies its arguments, or the items of a list or a loop.
    """
    if scope.file.whole and (up_to_a_parameter := scope.file.whole.over_range(scope, word, entries)):
        return up_to_a_parameter
    terms, sign = one_reading(scope, entries), "+" if word == "sum" else "*"
    if _is_one_gamble(terms):
        raise InputError("to go through the values of a gamble, write sum(f(x) for x in outcomes)")
    if len(terms) == 1 and word == "sum" and comparisons.is_run(scope, terms[0]):
        return rules.call(scope, "<total>", terms[0])
    found = _collected(scope, terms, may_repeat=False)
    return operate(scope, sign, *found) if found else number(int(sign == "*"))


@words.function("constant")
def _constant(scope: Scope, value: Term) -> Term:
    """The gamble that pays this number at every outcome."""
    if value.sort is not Sort.NUMBER:
        raise InputError(f"a number is needed here, not {scope.describe(value)}")
    return Apply("constant", [value], Sort.GAMBLE)

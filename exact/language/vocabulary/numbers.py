"""Arithmetic beyond the signs, on numbers and, outcome by outcome, on gambles."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial, reduce
from typing import Any

from exact.core.answers import Bounds
from exact.core.gambles import Gamble
from exact.errors import InputError
from exact.language.evaluation import recorded
from exact.language.operators import is_gamble_like, within_limit
from exact.language.scope import Scope
from exact.language.syntax import Node
from exact.language.truths import Enclosure, derived, plain
from exact.language.values import Family, Infinity, Members, Span, Variable, describe, is_number
from exact.language.words import Words, vocabulary
from exact.limits import multinomial_digits, require_digits
from exact.numbers.rationals import shorten

words = Words()

_OF_ONE: dict[str, Callable[[Any], Any]] = {"abs": abs, "floor": math.floor, "ceil": math.ceil}


def _by_topic(scope: Scope, name: str, values: list[Any]) -> Any:
    """``abs``, ``floor``, ``ceil``, ``min`` and ``max`` are operators for a topic's own values."""
    for word in vocabulary.typed("operator", f"<{name}>", *values):
        if (result := word.action(scope, name, *values)) is not NotImplemented:
            return result
    raise InputError(f"'{name}' does not apply to {' and '.join(map(describe, values[:3]))}")


def _of_one(name: str, scope: Scope, value: Any) -> Any:
    if is_number(value):
        return derived(_OF_ONE[name](value), name, (value,))
    if isinstance(value, Bounds) and name == "abs":
        return Enclosure([*map(abs, value), *[0] * (0 in value)], name, (value,))
    if is_gamble_like(scope, value):
        gamble = scope.gamble(value)
        if name != "abs" and hasattr(gamble, "entries"):
            raise InputError(f"'{name}' does not apply to a gamble that holds a parameter")
        return gamble.map(_OF_ONE[name])
    return _by_topic(scope, name, [value])


def _collected(scope: Scope, values: tuple[Any, ...]) -> list[Any]:
    """The arguments, or the items of a single one that is a collection."""
    is_collection = len(values) == 1 and isinstance(values[0], list | tuple | Span | Family)
    return scope.items(values[0]) if is_collection else list(values)


def _extreme(name: str, scope: Scope, *values: Any) -> Any:
    if len(values) == 1 and isinstance(values[0], Gamble | Variable):
        scope.file.trail.needs_outcomes = True
        return recorded(scope, getattr(scope.gamble(values[0]), name)(), f"the {name}imum of a gamble")
    items = _collected(scope, values)
    if not items:
        raise InputError(f"'{name}' needs at least one value")
    if all(map(is_number, items)):
        return derived((min if name == "min" else max)(items), name, items)
    if not all(is_number(item) or is_gamble_like(scope, item) for item in items):
        return _by_topic(scope, name, scope.file.trail.flattened(items))

    def of_two(left: Any, right: Any) -> Any:
        gap = _of_one("abs", scope, scope.operate("-", left, right))
        return scope.operate("/", scope.operate("-" if name == "min" else "+", scope.operate("+", left, right), gap), 2)

    return reduce(of_two, items)


def _in_halves(sign: str, numbers: list[Any]) -> Any:
    """The sum or the product. Long numbers meet only at the end, so the time is about that of the last step."""
    if len(numbers) == 1:
        return numbers[0] + 0
    first, second = _in_halves(sign, numbers[: len(numbers) // 2]), _in_halves(sign, numbers[len(numbers) // 2 :])
    return within_limit(first + second if sign == "+" else first * second)


def _folded(sign: str, scope: Scope, *values: Any) -> Any:
    if len(values) == 1 and isinstance(values[0], Gamble | Variable):
        raise InputError("to go through the values of a gamble, write sum(f(x) for x in outcomes)")
    items = _collected(scope, values)
    if all(map(is_number, items)):
        return derived(_in_halves(sign, items) if items else int(sign == "*"), sign, items)
    first = scope.gamble(items[0]) if is_gamble_like(scope, items[0]) else items[0]
    return reduce(partial(scope.operate, sign), items[1:], first)


@words.function("min max inf sup sum product size", takes="nodes")
def _one_reading(scope: Scope, *entries: Node) -> Any:
    """Refuse a list with values for impossible outcomes, and otherwise pass on."""
    may_be_listed = scope.world.kept is not None and len(entries) == 1 and entries[0].kind in ("name", "index", "list")
    if may_be_listed and scope.world.has_impossible_values(scope.evaluate(entries[0])):
        f = shorten(entries[0].text, 30)
        raise InputError(
            f"{f} has values for impossible outcomes, so this has two readings. Go through {f}(x) for x in outcomes, "
            f"or through x for x in {f}"
        )
    return NotImplemented


for _name in _OF_ONE:
    words.function(_name, takes="traced")(partial(_of_one, _name))
for _name in ("min", "max"):
    words.function(_name, takes="traced")(partial(_extreme, _name))
words.function("sup", takes="traced")(partial(_extreme, "max"))
words.function("sum", takes="traced")(partial(_folded, "+"))
words.function("product", takes="traced")(partial(_folded, "*"))


def _natural(scope: Scope, value: Any) -> int:
    number = scope.whole(value)
    if number < 0:
        raise InputError(f"a whole number of at least 0 is needed here, not {describe(value)}")
    return number


@words.function("factorial", takes="traced")
def _factorial(scope: Scope, n: Any) -> int | Fraction:
    require_digits(math.lgamma(min(_natural(scope, n), 10**6) + 1) / math.log(10))
    return derived(math.factorial(scope.whole(n)), "factorial", (n,))


@words.function("binomial", takes="traced")
def _binomial(scope: Scope, n: Any, k: Any) -> Any:
    if not is_number(n) or not is_number(k):
        return _by_topic(scope, "binomial", [plain(n), plain(k)])
    top, chosen = _natural(scope, n), scope.whole(k)
    fewer = min(chosen, top - chosen)
    if fewer > 0:
        least = min(fewer, 10**6) * (math.log10(top) - math.log10(fewer))  # a lower bound on its digits
        if top < 10**12:
            least = multinomial_digits([fewer, top - fewer]) - 1
        require_digits(least)
    return derived(within_limit(math.comb(top, fewer)) if fewer >= 0 else 0, "binomial", (n, k))


@words.function("mod", takes="traced")
def _mod(scope: Scope, value: Any, modulus: Any) -> Any:
    whole_times = _of_one("floor", scope, scope.operate("/", value, modulus))
    return scope.operate("-", value, scope.operate("*", modulus, whole_times))


@words.function("inf", takes="traced")
def _infinity(scope: Scope, *values: Any) -> Any:
    return _extreme("min", scope, *values) if values else Infinity()


@words.function("constant")
def _constant(scope: Scope, number: Any) -> Any:
    if isinstance(number, Members) or scope.world.is_gamble(number):
        raise InputError(f"a number is needed here, not {describe(number)}")
    return scope.world.constant(number)


@words.method("Gamble Variable", "()")
def _value_at(scope: Scope, gamble: Any, *outcome: Any) -> Any:
    return scope.gamble(gamble)[scope.outcome(outcome[0] if len(outcome) == 1 else outcome)]


@words.method("list", "()")
def _listed_value_at(scope: Scope, values: list[Any], *outcome: Any) -> Any:
    return _value_at(scope, values, *outcome) if is_gamble_like(scope, values) else NotImplemented


for _name in ("min", "max"):
    words.method("Gamble", _name, takes="traced")(partial(_extreme, _name))
words.expose("Bounds", "lower", "upper", "width")

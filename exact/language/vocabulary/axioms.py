"""Sets of gambles as they are written down, and their axioms."""

from __future__ import annotations

from functools import partial
from typing import Any

from exact.core.gambles import RELATIONS, Event
from exact.errors import InputError
from exact.language.operators import ARITHMETIC
from exact.language.scope import Scope
from exact.language.values import Builder, Function, Members, describe, is_number
from exact.language.vocabulary.exchangeability.variables import observe
from exact.language.words import Word, Words, checked_call
from exact.models.desirability import GambleSet
from exact.models.desirability.sets.axioms import EVERYTHING, NAMES
from exact.models.desirability.sets.forms import Form
from exact.models.desirability.sets.unknown import Unknown

words = Words()
_SETS = "GambleSet Builder"


def _holds_unknown(value: Any, seen: set[int]) -> bool:
    """Whether the value depends on an unknown gamble, other than one that it introduces."""
    if id(value) in seen:
        return False
    seen.add(id(value))
    if isinstance(value, Builder | Function):
        own, body = ((value.name,), value.condition) if isinstance(value, Builder) else (value.parameters, value.body)
        names = {node.value for node in body.walk() if node.kind == "name"}.difference(own)
        return any(_holds_unknown(found.value, seen) for name in names if (found := value.scope.binding(name)))
    if isinstance(value, list | tuple | dict):
        return any(_holds_unknown(item, seen) for item in (value.values() if isinstance(value, dict) else value))
    return isinstance(value, Unknown | Form)


def _numeric(scope: Scope, value: Any) -> Any:
    if hasattr(gamble := scope.gamble(value), "entries"):
        raise InputError("a set of gambles needs numbers, but this gamble holds a parameter")
    return gamble


@words.definition("set")
def _set(scope: Scope, value: Any) -> GambleSet:
    if isinstance(value, Builder):
        if _holds_unknown(value, set()):
            raise InputError(f"{value!r} depends on the gamble of a set around it. Write that as one condition")
        value = value.scope.bind({value.name: GambleSet.unknown(scope.space)}).evaluate(value.condition)
    elif isinstance(value, Members):
        value = GambleSet.of(scope.space, [_numeric(scope, item) for item in value])
    if not isinstance(value, GambleSet):
        raise InputError(f"a set of gambles such as {{f : f(a) + f(b) > 0}} is needed here, not {describe(value)}")
    return value


@words.function("generated")
def _generated(scope: Scope, *, open: Any = (), closed: Any = ()) -> GambleSet:
    opened, closed = (_gambles(scope, each) for each in (open, closed))
    return GambleSet.generated(scope.space, open=opened, closed=closed)


def _gambles(scope: Scope, several: Any) -> list[Any]:
    items = scope.items(several)
    if any(map(is_number, items)):
        raise InputError("a list of gambles is needed here, such as [[1, -1]] or [f, g]")
    return [_numeric(scope, item) for item in items]


@words.function("lexicographic")
def _lexicographic(scope: Scope, measures: Any) -> GambleSet:
    return GambleSet.lexicographic(scope.space, map(scope.measure, scope.items(measures)))


@words.function("positive_gambles")
def _positive(scope: Scope) -> GambleSet:
    return GambleSet.positive(scope.space)


@words.method("Unknown", "() []")
def _value_at(scope: Scope, unknown: Any, *parts: Any) -> Any:
    outcome = parts[0] if len(parts) == 1 else parts
    return unknown[scope.outcome(outcome) if unknown.space == scope.space or isinstance(outcome, Event) else outcome]


words.expose("Unknown", "expectation(measure)")


@words.operator("= != < <= > >=", "Form")
def _condition(scope: Scope, sign: str, left: Any, right: Any) -> Any:
    if not all(isinstance(side, Form) or is_number(side) for side in (left, right)):
        return NotImplemented
    return RELATIONS["==" if sign == "=" else sign](left, right)


def _beside(scope: Scope, space: Any, value: Any) -> Any:
    """A gamble on the space of a set or of an unknown. If that is not the file's space, a list is read on it."""
    if isinstance(value, Unknown) or (type(value) is list and space != scope.space):
        return value
    return space.everything * value if is_number(value) and space != scope.space else _numeric(scope, value)


@words.operator("+ - * / neg = != < <= > >=", "Unknown")
def _pointwise(scope: Scope, sign: str, *operands: Any) -> Any:
    unknown = next(each for each in operands if isinstance(each, Unknown))
    values = [each if is_number(each) else _beside(scope, unknown.space, each) for each in operands]
    if sign in ARITHMETIC:
        if sign == "/" and values[0] is not unknown:
            raise InputError("the conditions of a set of gambles must be linear in its values")
        return ARITHMETIC[sign](*values)
    return RELATIONS["==" if sign == "=" else sign](values[0] - values[1], 0)


@words.operator("+", _SETS)
def _sum(scope: Scope, sign: str, left: Any, right: Any) -> GambleSet:
    for side in (left, right):
        if isinstance(side, Members) and len(side) > 1 and all(isinstance(each, Event) for each in side):
            raise InputError(f"{side} could be one event or a set of gambles. Name it with 'set' first")
    return _set(scope, left) + _set(scope, right)


@words.operator("-", _SETS)
def _difference(scope: Scope, sign: str, left: Any, right: Any) -> None:
    raise InputError("R - S has two readings. Write R + (-S) for differences, or 'R and not S' to leave members out")


@words.operator("neg not", _SETS)
def _opposite(scope: Scope, sign: str, gambles: Any) -> GambleSet:
    return -_set(scope, gambles) if sign == "neg" else ~_set(scope, gambles)


@words.function("coni")
def _conical_hull(scope: Scope, gambles: Any) -> GambleSet:
    return _set(scope, gambles).conical_hull()


@words.function("all_gambles")
def _all(scope: Scope) -> GambleSet:
    return GambleSet(scope.space, EVERYTHING)


@words.method("Model", "desirable_gambles")
def _of_model(scope: Scope, model: Any) -> GambleSet:
    return GambleSet.desirable_in(model)


@words.operator("and or", _SETS)
def _joined(scope: Scope, sign: str, left: Any, right: Any) -> GambleSet:
    first, second = _set(scope, left), _set(scope, right)
    return first & second if sign == "and" else first.union(second)


@words.operator("in", _SETS)
def _member(scope: Scope, sign: str, gamble: Any, gambles: Any) -> Any:
    found = _set(scope, gambles)
    return gamble.within(found) if isinstance(gamble, Unknown) else found.contains(_beside(scope, found.space, gamble))


words.method("GambleSet", "observe")(observe)


@words.method("GambleSet", "weakly_desirable")
def _weakly(scope: Scope, gambles: GambleSet, gamble: Any) -> Any:
    return gambles.is_weakly_desirable(_beside(scope, gambles.space, gamble))


@words.operator("= !=", _SETS)
def _same(scope: Scope, sign: str, left: Any, right: Any) -> Any:
    if sign == "!=":
        return scope.operate("not", scope.operate("=", left, right))
    return _set(scope, left).equals(_set(scope, right))


@words.method("GambleSet", "includes")
def _includes(scope: Scope, gambles: GambleSet, other: Any) -> Any:
    return gambles.includes(_set(scope, other))


def _subspace(scope: Scope, within: Any) -> Any:
    if within is None:
        return None
    return _set(scope, within) if isinstance(within, Builder | GambleSet) else _gambles(scope, within)


@words.method("GambleSet", "coherent")
def _coherent(scope: Scope, gambles: GambleSet, *, relative_to: Any = None) -> Any:
    return gambles.is_coherent(_subspace(scope, relative_to))


def _axiom(name: str, scope: Scope, gambles: GambleSet, *, relative_to: Any = None) -> Any:
    return gambles.satisfies(name, relative_to=_subspace(scope, relative_to))


for _name in NAMES:
    words.method("GambleSet", _name.lower())(partial(_axiom, _name))

words.expose(
    "GambleSet",
    "exchangeable=is_exchangeable",
    "permutable=is_permutable",
    "weakly_desirable_gambles",
    "image(any)",
    "restricted(condition)",
)


def _of_builder(name: str, word: Word, scope: Scope, builder: Builder, *values: Any, **keys: Any) -> Any:
    return checked_call(name, word.action, [scope, _set(scope, builder), *values], keys)


# A set can be asked where it is written, as in {f : f(a) > 0}.coherent.
for _key, _found in list(words.entries.items()):
    if _key[0] == "method" and _key[2] == "GambleSet":
        words.method("Builder", _key[1])(partial(_of_builder, _key[1], _found[0]))

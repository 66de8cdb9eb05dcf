"""The typing rules: which term an operator or a word makes of other terms. Nothing here looks at the text."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from typing import TYPE_CHECKING

from exact.core.answers import Listing
from exact.core.arithmetic import OPERATORS, is_rational
from exact.core.gambles import Event, Gamble
from exact.core.parameters.formulas import Formula
from exact.core.parameters.holders import varies
from exact.core.printing import spelled
from exact.core.tables import label
from exact.core.terms import FALSE, TRUE, Apply, Constant, Named, Role, Sort, Symbol, Term, number
from exact.errors import InputError
from exact.language.evaluation import FAILURES, Source
from exact.language.operations import does_not_apply
from exact.language.signatures import Word, vocabulary
from exact.language.syntax import Node
from exact.language.values import Run, sort_of, term_of
from exact.numbers.rationals import shorten

if TYPE_CHECKING:
    from exact.language.scope import Scope

PARENTHESES = "A comparison inside arithmetic needs parentheses"
VARYING = (Sort.GAMBLE, Sort.EVENT, Sort.VARIABLE)
ORDERED = (Sort.LIST, Sort.TUPLE)
COLLECTIONS = (*ORDERED, Sort.SET)
READY_MADE = (Sort.MEASURE, Sort.MODEL, Sort.SEQUENCE, Sort.OBJECT)  # the class of the value says what applies

_NUMBERS, _EVENTS = {Sort.NUMBER}, {Sort.EVENT}
_OPPOSITE = {"<": ">=", "<=": ">", "=": "!=", "!=": "=", ">=": "<", ">": "<="}
_WRITTEN_OUT = ("list", "each", "tuple", "set")


def operator_of(term: Term) -> str:
    bare = term.bare
    return bare.operator if isinstance(bare, Apply) else ""


def is_outcome(term: Term) -> bool:
    bare = term.bare
    return isinstance(bare, Symbol) and bare.role is Role.OUTCOME


def quoted(scope: Scope, term: Term, text: str) -> Term:
    """The term, which reports will call by this text."""
    return scope.file.values.quote(Source(term, text)) if text else term


# Words


def call(scope: Scope, name: str, *arguments: Term, text: str = "", **keys: Term) -> Term:
    """The term of a function."""
    return applied(scope, vocabulary.function_named(name), name, arguments, keys, text)


def method_of(scope: Scope, name: str, receiver: Term) -> Word | None:
    return vocabulary.find_method(name, scope.value(as_stated(receiver)))


def ask(scope: Scope, name: str, receiver: Term, *arguments: Term, text: str = "") -> Term:
    """The term of a method that the receiver has."""
    word = method_of(scope, name, receiver)
    assert word is not None, name
    return applied(scope, word, name, [receiver, *arguments], {}, text)


def as_stated(model: Term) -> Term:
    """The model of the assumptions, whether or not the bounds that they say are tight are so."""
    if operator_of(model) != "tight":
        return model
    inner = model.bare.parts[0]
    return Named(model.name, inner) if isinstance(model, Named) else inner


def applied(
    scope: Scope, word: Word, name: str, arguments: Sequence[Term | Node], keys: Mapping[str, Term], text: str = ""
) -> Term:
    """The term of a word, with each argument read as its signature says."""
    if word.is_macro:
        made = expanded(scope, word, name, arguments, keys, text)
        assert isinstance(made, Term)
        return made
    names, terms = sorted(keys), []
    for parameter, part in zip(word.fitted(name, len(arguments), names), [*arguments, *map(keys.get, names)]):
        assert isinstance(part, Term)
        reading = _READINGS.get(parameter.classes)
        terms.append(reading(scope, part) if reading else part)
    if len(terms) > 1 and terms[0].sort is Sort.MODEL:
        scope.world.require_one_reading(scope.value(as_stated(terms[0])), terms[1:])
    if word.as_stated:
        terms[0] = as_stated(terms[0])
    plain, named = terms[: len(arguments)], dict(zip(names, terms[len(arguments) :]))
    term = quoted(scope, Apply(name, plain, word.sort or Sort.OBJECT, named), text)
    if word.sort is None and sort_of(value := scope.value(term)) is not term.sort:
        scope.file.values.remember(term := quoted(scope, Apply(name, plain, sort_of(value), named), text), value)
    return term


def expanded(
    scope: Scope, word: Word, name: str, arguments: Sequence[Term | Node], keys: Mapping[str, Term], text: str = ""
) -> object:
    """What a word returns that runs while the line is resolved."""
    names = sorted(keys)
    pairs = zip(word.fitted(name, len(arguments), names), [*arguments, *(keys[key] for key in names)])
    read = [
        part if isinstance(part, Node) or each.classes == (Term,) else each.read(scope.file, scope.value(part))
        for each, part in pairs
    ]
    return word.call({"scope": scope, "word": name, "text": text}, read, names)


def overloaded(scope: Scope, sign: str, operands: Sequence[Term], text: str = "") -> Term | None:
    """The term that a topic makes of an operator on its own values, if one does."""
    values = [scope.value(each) if each.sort in READY_MADE else None for each in operands]
    word = vocabulary.find_operator(sign, values)
    return applied(scope, word, sign, operands, {}, text) if word else None


def overloads(scope: Scope, sign: str, term: Term) -> bool:
    return term.sort in READY_MADE and vocabulary.find_operator(sign, [scope.value(term)]) is not None


# Readings


def is_gamble_like(scope: Scope, term: Term) -> bool:
    """A gamble or an event in any spelling, but not a list or a set of other things."""
    if term.sort is Sort.LIST:
        return all(item.sort is Sort.NUMBER for item in items(scope, term))
    if term.sort is Sort.TABLE and operator_of(term) == "table":
        return all(item.sort is Sort.NUMBER for item in term.bare.parts[1::2])
    if term.sort is Sort.SET:
        return all(item.sort in _IN_AN_EVENT for item in items(scope, term))
    return term.sort in VARYING


_IN_AN_EVENT = (Sort.EVENT, Sort.GAMBLE, Sort.LABEL, Sort.TUPLE, Sort.NUMBER)


def as_gamble(scope: Scope, term: Term) -> Term:
    if term.sort in (Sort.GAMBLE, Sort.EVENT):
        return term
    if term.sort in (Sort.SET, Sort.LABEL, Sort.TRUTH):
        return as_event(scope, term, "a gamble")
    return Apply("gamble", [term], Sort.GAMBLE)


def as_event(scope: Scope, term: Term, needed: str = "an event") -> Term:
    if term.sort is not Sort.TRUTH:
        return term if term.sort is Sort.EVENT else Apply("event", [term], Sort.EVENT)
    if (event := pointwise_reading(scope, term)) is None:
        raise InputError(f"{needed} is needed here, not a statement")
    return event


_READINGS: dict[tuple[type, ...], Callable[[Scope, Term], Term]] = {(Gamble,): as_gamble, (Event,): as_event}


def pointwise_reading(scope: Scope, statement: Term) -> Term | None:
    """The event that a statement would be if the lists or gambles in it were compared outcome by outcome."""
    bare = statement.bare
    if sides := scope.file.values.source(bare).sides:
        return Apply("=", [each if each.sort is Sort.NUMBER else as_gamble(scope, each) for each in sides], Sort.EVENT)
    if operator_of(bare) not in ("not", "and", "or") or not bare.parts:
        return None
    events = []
    for part in bare.parts:
        if (event := pointwise_reading(scope, part)) is None:
            return None
        events.append(event)
    return Apply(operator_of(bare), events, Sort.EVENT)


def require_statement(scope: Scope, term: Term, text: str) -> Term:
    if term.sort is not Sort.TRUTH:
        advice = "Compare it with something"
        if term.sort is Sort.EVENT:
            advice = "Write lower(A) = 1, or everywhere(A)"
            if scope.file.arbitrary:
                advice = "To assume A <= B, add a line 'impossible A and not B'"
            if "gambles" in scope.file.arbitrary:
                advice += ". To compare gambles, write everywhere(f <= g)"
        raise InputError(f"'{shorten(text)}' is {scope.describe(term)}, which is neither true nor false. {advice}")
    return term


# Collections


def items(scope: Scope, collection: Term) -> Sequence[Term]:
    """The terms of the members of a list, a set, a range, a run or a listing, or of the keys of a table.

    A set may have a member more than once here. ``comparisons.members`` has each once.
    """
    bare, operator = collection.bare, operator_of(collection)
    if operator in _WRITTEN_OUT:
        return bare.parts
    if operator in ("indexed", "table"):
        return bare.parts[operator == "indexed" :: 2]
    if bare.sort is Sort.RANGE:
        scope.repeated((span := scope.span(bare)).size)
        return list(map(number, span))
    value = scope.value(collection)
    if isinstance(value, dict):
        return list(map(term_of, value))
    if not isinstance(value, list | tuple | Run):
        raise InputError(f"a list, a set or a range is needed here, not {scope.describe(collection)}")
    size = value.size if isinstance(value, Run) else len(value)
    scope.repeated(size if isinstance(value, Run) else 0)
    return [item(scope, collection, place) for place in range(1, size + 1)]


def item(scope: Scope, collection: Term, place: int) -> Term:
    """The term at a place of a list, a run or a listing, counted from 1."""
    bare = collection.bare
    found = bare.parts if operator_of(bare) in _WRITTEN_OUT else scope.value(collection)
    if isinstance(found, Run):
        return Apply("[]", [collection, number(place)], Sort.VARIABLE)
    assert isinstance(found, list | tuple)
    if not 1 <= place <= len(found):
        raise InputError(f"the places of this list run from 1 to {len(found)}, so there is no place {label(place)}")
    if found is bare.parts:
        return bare.parts[place - 1]
    text = f"item {place} of {scope.file.values.source(bare).text or 'a list'}"
    return quoted(scope, Apply("[]", [collection, number(place)], sort_of(found[place - 1])), text)


def entry(scope: Scope, table: Term, index: Term) -> Term:
    """The term that a table has for a key."""
    key, bare = scope.key(index), table.bare
    if operator_of(bare) == "table":
        found = {scope.value(each): term for each, term in zip(bare.parts[::2], bare.parts[1::2])}.get(key)
    else:
        values = scope.value(table)
        assert isinstance(values, dict)
        found = Apply("[]", [table, term_of(key)], sort_of(values[key])) if key in values else None
    if found is None:
        raise InputError(f"this table has nothing for {label(key)}")
    return found


def is_listing(scope: Scope, term: Term) -> bool:
    return term.sort is Sort.OBJECT and isinstance(scope.value(term), Listing)


# Operators


def operate(scope: Scope, sign: str, *operands: Term, text: str = "") -> Term:
    """The term of an operator that is no comparison."""
    sorts = {each.sort for each in operands}
    if sorts == _NUMBERS and sign in OPERATORS:
        return Apply(sign, operands, Sort.NUMBER)
    if sorts == _EVENTS and sign in ("and", "or", "not"):
        return Apply(sign, operands, Sort.EVENT)
    if sign in ("and", "or", "not") and sorts <= {Sort.TRUTH}:
        if operands:
            return Apply(sign, operands, Sort.TRUTH)
        return TRUE if sign == "and" else FALSE
    if sign in ("and", "or", "not") and all(_may_be_event(scope, each) for each in operands):
        return Apply(sign, [as_event(scope, each) for each in operands], Sort.EVENT)
    if sign in OPERATORS and all(each.sort is Sort.NUMBER or _may_be_event(scope, each) for each in operands):
        return _pointwise(scope, sign, operands)
    if len(operands) > 2 or (sign in ("and", "or", "+", "*") and len(operands) == 1):
        return reduce(lambda left, right: operate(scope, sign, left, right), operands)
    if sign in ("and", "or") and sorts == {Sort.TRUTH, Sort.EVENT}:
        event = next(each for each in operands if each.sort is Sort.EVENT)
        require_statement(scope, event, spelled(event))
    vocabulary.load_operator(sign)
    values = [scope.value(each) for each in operands]
    if word := vocabulary.find_operator(sign, values):
        return applied(scope, word, sign, operands, {}, text)
    if sign in OPERATORS and Sort.TRUTH in sorts:
        raise InputError("a statement is not a number. Write cases(statement, 1, 0)")
    if sign in ("and", "or", "not") and Sort.NUMBER in sorts:
        scope.world.event(next(value for value, each in zip(values, operands) if each.sort is Sort.NUMBER))
    raise does_not_apply(sign, [scope.describe(each) for each in operands])


def _may_be_event(scope: Scope, term: Term) -> bool:
    if term.sort is Sort.TRUTH:
        return pointwise_reading(scope, term) is not None
    return term.sort is Sort.LABEL or is_gamble_like(scope, term)


def _pointwise(scope: Scope, sign: str, operands: Sequence[Term]) -> Term:
    if sign in ("factorial", "binomial"):
        raise does_not_apply(sign, [scope.describe(each) for each in operands])
    if all(each.sort in (Sort.NUMBER, Sort.LABEL) for each in operands):
        raise InputError(f"{does_not_apply(sign, [scope.describe(each) for each in operands])}. {PARENTHESES}")
    if sign == "^" and Sort.NUMBER not in (operands[0].sort, operands[1].sort):
        exponent = scope.describe(operands[1])
        raise InputError(f"a gamble has powers by numbers only, not by {exponent}. For A^c, write not A")
    return Apply(sign, [each if each.sort is Sort.NUMBER else as_gamble(scope, each) for each in operands], Sort.GAMBLE)


def everywhere(scope: Scope, event: Term, text: str = "") -> Term:
    """The statement that an event is sure."""
    event = as_event(scope, event)
    may_vary = scope.file.parameters and not scope.file.arbitrary
    if may_vary and (statement := _outcome_by_outcome(scope, event, text)):
        return statement
    if scope.file.process and type(scope.value(event)) is not Event:
        return call(scope, "<everywhere>", event, text=text)
    return quoted(scope, Apply("everywhere", [event], Sort.TRUTH), text)


def _outcome_by_outcome(scope: Scope, event: Term, text: str) -> Term | None:
    """A comparison that holds a parameter is no one event, but it is a statement at each outcome."""
    is_negated = operator_of(event) == "not"
    comparison = (event.bare.parts[0] if is_negated else event).bare
    if (sign := operator_of(comparison)) not in _OPPOSITE or Sort.VARIABLE in {side.sort for side in comparison.parts}:
        return None
    with suppress(*FAILURES):  # those are reported when the statement is evaluated
        sides = list(map(scope.value, comparison.parts))
        if all(map(_is_given, sides)) and varies(sides):
            relation = label_term(_OPPOSITE[sign] if is_negated else sign)
            return call(scope, "<throughout>", relation, *comparison.parts, text=text)
    return None


def _is_given(value: object) -> bool:
    """Whether it is one gamble or number once the parameters have values, whatever the model."""
    return value.is_solvable if isinstance(value, Formula) else isinstance(value, Gamble) or is_rational(value)


def negation(statement: Term) -> Term:
    return Apply("not", [statement], statement.sort)


def label_term(name: str) -> Term:
    return Constant(name, Sort.LABEL)

"""The value of each kind of node."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from exact.core.answers import Answer
from exact.core.gambles import Event
from exact.core.tables import label
from exact.errors import InputError, suggestion
from exact.language import advice, logic
from exact.language.comparisons import comparison, is_arithmetic, varies
from exact.language.errors import WrongCount
from exact.language.operators import joined, operate
from exact.language.syntax import Node
from exact.language.truths import plain, result_of
from exact.language.values import (
    Builder,
    Family,
    Function,
    Interval,
    Members,
    Outcome,
    Span,
    Variable,
    describe,
    is_number,
)
from exact.language.words import Word, checked_call, vocabulary
from exact.numbers.rationals import shorten

if TYPE_CHECKING:
    from exact.language.scope import Scope

# Questions about the assumptions themselves, which a bound that is not tight does not void.
_AS_STATED = {"coherent", "consistent", "avoids_nonpositivity", "avoids_partial_loss", "avoids_sure_loss", "corrected"}


def evaluate(scope: Scope, node: Node) -> Any:
    return _KINDS[node.kind](scope, node)


def _number(scope: Scope, node: Node) -> Any:
    mantissa, letter, exponent = node.text.strip("() ").partition("e")
    if letter and mantissa != "1" and not exponent[0].isdigit() and scope.binding("e"):
        raise InputError(
            f"{shorten(node.text)} has two readings, since e is declared. "
            f"Write {shorten(f'{mantissa}*e {exponent[0]} {exponent[1:]}')}, or {shorten(f'{mantissa}*10^{exponent}')}"
        )
    return node.value


def _name(scope: Scope, node: Node) -> Any:
    binding = scope.binding(node.value)
    return scope.resolve(binding) if binding else _built_in(scope, node, node.value, ())


def _logical_operand(scope: Scope, node: Node, word: str, operand: Node) -> Any:
    value = evaluate(scope, operand)
    if is_arithmetic(operand) and varies(scope, value):
        raise InputError(f"'{shorten(node.text)}' has two readings. Put parentheses around what '{word}' applies to")
    return value


def _prefix(scope: Scope, node: Node) -> Any:
    if node.value == "not":
        return operate(scope, "not", (_logical_operand(scope, node, "not", node.children[0]),), node)
    operand = evaluate(scope, node.children[0])
    if node.value == "+":
        return operate(scope, "*", (1, operand))
    return operate(scope, "neg", (operand,), node)


def _chain(scope: Scope, node: Node) -> Any:
    if node.value[0] in ("and", "or"):
        word = node.value[0]
        return joined(scope, word, [_logical_operand(scope, node, word, child) for child in node.children])
    result = evaluate(scope, node.children[0])
    for sign, child in zip(node.value, node.children[1:]):
        result = operate(scope, sign, (result, evaluate(scope, child)), node)
    return result


def _range(scope: Scope, node: Node) -> Span:
    if len(node.children) < 2:
        raise InputError("this range needs its last number, as in 1..9")
    return Span(*(scope.whole(evaluate(scope, end)) for end in node.children))


def _call(scope: Scope, node: Node) -> Any:
    head, *entries = node.children
    if head.kind == "attribute":
        return _method(scope, node, head, entries)
    if head.kind == "name":
        binding = scope.binding(head.value)
        is_word = binding is not None and _cannot_be_called(binding.value) and _is_word(head.value.casefold())
        if binding is None or is_word:
            return _built_in(scope, node, head.value, entries)
    target = evaluate(scope, head)
    if isinstance(target, Function):
        values, keys = arguments(scope, entries)
        if keys:
            raise InputError(f"'{shorten(head.text)}' takes plain arguments, with no '|' or ':'")
        return target.applied(scope, tuple(values))
    return _applied(scope, node, "()", target, entries, "called. For a product, write *")


def _cannot_be_called(value: Any) -> bool:
    return isinstance(value, Outcome | Variable | str) or is_number(value)


def _is_word(name: str) -> bool:
    return name in vocabulary.basic_methods or any(vocabulary.find(("function", name))) or name in vocabulary.methods


def _index(scope: Scope, node: Node, *, as_stated: bool = False) -> Any:
    head, *entries = node.children
    target = evaluate(scope, head)
    if type(target) is not Family:
        return _applied(scope, node, "[]", target, entries, "indexed. For a product, write *")
    parts = [plain(evaluate(scope, entry)) for entry in entries]
    if len(parts) == 1 and isinstance(parts[0], Span):
        return [_member(scope, target, (place,), as_stated) for place in scope.items(parts[0])]
    return _member(scope, target, tuple(map(scope.key, parts)), as_stated)


def _member(scope: Scope, family: Family, index: tuple[Any, ...], as_stated: bool) -> Any:
    if index not in family.members:
        first, last = next(iter(family.members)), next(reversed(family.members))
        declared = f"{family.spelled(first)} to {family.spelled(last)}"
        raise InputError(f"{shorten(family.spelled(index))} is not declared, only {declared}")
    return scope.resolve(family.members[index], as_stated=as_stated)


def _applied(scope: Scope, node: Node, brackets: str, target: Any, entries: Sequence[Node], verb: str) -> Any:
    result = _first(scope, node, vocabulary.typed("method", brackets, plain(target)), [target], entries)
    if result is NotImplemented:
        raise InputError(f"'{shorten(node.children[0].text)}' is {describe(target)}, which cannot be {verb}")
    return result


def _method(scope: Scope, node: Node, attribute: Node, entries: Sequence[Node] = ()) -> Any:
    name, [owner] = attribute.value.casefold(), attribute.children
    if name in _AS_STATED and owner.kind == "name" and (binding := scope.binding(owner.value)):
        target = scope.resolve(binding, as_stated=True)
    elif name in _AS_STATED and owner.text.casefold() in ("model", "prior") and scope.stated.lines:
        target = scope.stated.model(scope, as_stated=True) if scope.subject is None else scope.subject
    else:
        target = _index(scope, owner, as_stated=name in _AS_STATED) if owner.kind == "index" else evaluate(scope, owner)
    result = _first(scope, node, vocabulary.typed("method", name, plain(target)), [target], entries)
    if result is NotImplemented:
        hint = suggestion(name, filter(str.isidentifier, vocabulary.names("method", plain(target))))
        raise InputError(f"'{shorten(owner.text)}' is {describe(target)}, which has no {attribute.value!r}{hint}")
    return result


def _built_in(scope: Scope, node: Node, written: str, entries: Sequence[Node]) -> Any:
    """A function, or else a method of the current model."""
    name, result = written.casefold(), NotImplemented
    is_basic = name in vocabulary.basic_methods and not scope.assuming
    if is_basic:
        result = _of_model(scope, node, name, entries)
    if result is NotImplemented:
        result = _first(scope, node, vocabulary.find(("function", name)), [], entries)
    if result is NotImplemented and not is_basic and name in vocabulary.methods:
        if scope.assuming:
            raise InputError(f"{written!r} cannot be assumed. Write P(f) >= c or desirable(f)")
        if scope.world.is_declared or scope.subject is not None:
            result = _of_model(scope, node, name, entries)
    if result is not NotImplemented:
        return result
    declared = [known for outer in scope.scopes() for known in outer.names]
    if _is_word(name) and (node.kind == "call" or not suggestion(written, declared)):
        raise InputError(f"{written!r} does not apply here" + ("" if is_basic else f". Ask it as NAME.{name}"))
    words = sorted({*vocabulary.names("function"), *vocabulary.basic_methods})
    pools = (words + declared,) if node.kind == "call" else (declared, sorted(vocabulary.basic_words))
    hint = advice.on_name(shorten(written), declared, is_called=node.kind == "call")
    hint = hint or next(filter(None, (suggestion(shorten(written), pool) for pool in pools)), "")
    raise InputError(f"unknown name {shorten(written)!r}{hint}")


def _of_model(scope: Scope, node: Node, name: str, entries: Sequence[Node]) -> Any:
    scope.file.trail.asks_bare |= scope.subject is None
    model = scope.stated.model(scope, as_stated=name in _AS_STATED) if scope.subject is None else scope.subject
    named, is_vacuous = scope.file.named_model, scope.subject is None and not (scope.stated.name or scope.stated.lines)
    if named and is_vacuous and any(vocabulary.typed("method", name, model)):
        raise InputError(
            f"a bare {name!r} has two readings, since the file assumes nothing outside {named}. "
            f"Write {named}.{name}, or model.{name} for the model with no assumptions"
        )
    return _first(scope, node, vocabulary.typed("method", name, model), [model], entries)


def _first(scope: Scope, node: Node, words: Iterable[Word], targets: list[Any], entries: Sequence[Node]) -> Any:
    """The result of the first of the words that takes these arguments."""
    found = None
    for word in words:
        if word.takes == "nodes":
            values, keys = [*map(plain, targets), *entries], {}
        else:
            found = found or arguments(scope, entries)
            values, keys = targets + found[0], found[1]
            if word.takes == "values":
                values, keys = [_passed(scope, x) for x in values], {key: _passed(scope, x) for key, x in keys.items()}
        head = node.children[0] if node.kind == "call" else node
        try:
            result = checked_call(shorten(head.text), word.action, [scope, *values], keys)
        except WrongCount as error:
            if found and len(found[0]) > 1 and isinstance(plain(found[0][-1]), Event):
                raise WrongCount(f"{error}. {advice.JOINED}") from None
            raise
        if result is not NotImplemented:
            return (
                recorded(scope, result, node.text) if word.takes == "values" or isinstance(result, Answer) else result
            )
    return NotImplemented


def _passed(scope: Scope, value: Any) -> Any:
    """An argument as a Python function takes it."""
    return value.asked_from(scope) if isinstance(value, Function) else plain(value)


def recorded(scope: Scope, result: Any, text: str) -> Any:
    """What a word returned, once each answer in it is on the trail."""
    text += scope.remark
    if is_number(result) or isinstance(result, bool | list | Members):
        scope.file.use_outcomes()
    for answer in result if type(result) is tuple else (result,):
        if isinstance(answer, Answer):
            scope.file.trail.answers.append((text, answer))
    return result_of(result, text)


def arguments(scope: Scope, entries: Sequence[Node]) -> tuple[list[Any], dict[str, Any]]:
    """The plain and the named arguments of a call. ``f | B`` names ``B`` as ``given``."""
    values: list[Any] = []
    keys: dict[str, Any] = {}
    for entry in entries:
        key, named = "", entry
        if entry.kind == "conditional" and not entry.grouped:
            values.append(evaluate(scope, entry.children[0]))
            key, named = "given", entry.children[1]
        elif entry.kind == "pair" and entry.children[0].kind == "name":
            key, named = entry.children[0].value.casefold(), entry.children[1]
        if key in keys or key.startswith("_"):
            raise InputError(f"the argument {key!r} is " + ("given twice" if key in keys else "unknown"))
        if key:
            keys[key] = evaluate(scope, named)
        else:
            values.append(spliced(scope, entry) if entry.kind == "for" else evaluate(scope, entry))
    return values, keys


def spliced(scope: Scope, entry: Node) -> list[Any]:
    """The items that an entry of a list stands for: one, or all of a range or a loop."""
    if entry.kind == "for":
        items = []
        for inner in logic.instances(scope, entry.children[1:]):
            inner.remark = f"{scope.remark} at {inner.turn_within(scope)}"
            items.append(evaluate(inner, entry.children[0]))
        return items
    value = evaluate(scope, entry)
    return scope.items(value) if entry.kind == "range" and not entry.grouped else [value]


def _list(scope: Scope, node: Node) -> list[Any]:
    return [item for entry in node.children for item in spliced(scope, entry)]


def _braces(scope: Scope, node: Node) -> Any:
    bodies = [entry.children[0] if entry.kind == "for" else entry for entry in node.children]
    if any(body.kind == "pair" for body in bodies):
        return _builder(scope, node) or _table(scope, node)
    items, names = [], []
    for entry in node.children:
        found = [plain(item) for item in spliced(scope, entry)]
        items += found
        names += [label(item) for item in found] if entry.kind in ("for", "range", "string") else [entry.text]
    return Members(items, names)


def _builder(scope: Scope, node: Node) -> Builder | None:
    if len(node.children) != 1 or node.children[0].kind != "pair":
        return None
    name, condition = node.children[0].children
    if name.kind != "name":
        return None
    binding = scope.binding(name.value)
    is_key = binding is not None and _cannot_be_called(binding.value)
    return Builder(name.value, condition, scope) if not is_key and condition.mentions(name.value) else None


def _table(scope: Scope, node: Node) -> dict[Any, Any]:
    table = {}
    for entry in node.children:
        pair = entry.children[0] if entry.kind == "for" else entry
        if pair.kind != "pair":
            raise InputError(f"'{shorten(pair.text)}' needs a value, as in {{a: 1, b: 2}}")
        for inner in logic.instances(scope, entry.children[1:]) if entry.kind == "for" else [scope]:
            key = scope.key(evaluate(inner, pair.children[0]))
            if key in table:
                raise InputError(f"{shorten(label(key))} is given twice")
            table[key] = plain(evaluate(inner, pair.children[1]))
    return table


def _interval(scope: Scope, node: Node) -> Interval:
    low, high = (evaluate(scope, end) for end in node.children)
    return Interval.between(low, high, node.value[0] == "[", node.value[1] == "]")


def _misplaced(cause: str) -> Callable[[Scope, Node], Any]:
    def refuse(scope: Scope, node: Node) -> Any:
        raise InputError(cause)

    return refuse


_KINDS: dict[str, Callable[[Scope, Node], Any]] = {
    "number": _number,
    "string": lambda scope, node: node.value,
    "name": _name,
    "prefix": _prefix,
    "chain": _chain,
    "compare": comparison,
    "range": _range,
    "call": _call,
    "index": _index,
    "attribute": lambda scope, node: _method(scope, node, node),
    "list": _list,
    "tuple": lambda scope, node: tuple(_list(scope, node)),
    "braces": _braces,
    "interval": _interval,
    "function": lambda scope, node: Function(node.value, node.children[0], scope),
    "for": lambda scope, node: joined(scope, "and", spliced(scope, node)),
    "pair": _misplaced('a colon has no meaning here. A label goes in quotes, as in claim "Lemma 3": ...'),
    "conditional": _misplaced("'|' means \"given\" and nothing else, as in lower(f | B). Write 'A or B' for a union"),
}

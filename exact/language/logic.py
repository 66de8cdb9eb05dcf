"""Statements and loops."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from exact.core.answers import Answer
from exact.core.gambles import Event
from exact.core.tables import label
from exact.errors import InputError
from exact.language.comparisons import DIRECTIONS, comparison, links
from exact.language.operators import joined, operate
from exact.language.syntax import Node
from exact.language.truths import Truth, result_of
from exact.language.values import Members, Span, describe, is_number
from exact.language.words import vocabulary
from exact.numbers.rationals import shorten

if TYPE_CHECKING:
    from exact.language.scope import Scope


def as_truth(scope: Scope, value: Any, text: str = "") -> Truth:
    value = Truth(None, text=text) if value is None else value
    if not isinstance(value, Truth):
        if isinstance(value, Answer):
            scope.file.trail.answers.append((text, value))
        value = result_of(value, text) if not is_number(value) else value
    if isinstance(value, Truth):
        return value
    for word in vocabulary.typed("method", "<truth>", value):
        if (found := word.action(scope, value)) is not NotImplemented:
            return as_truth(scope, found, text)
    advice = "Write lower(A) = 1, or everywhere(A)" if isinstance(value, Event) else "Compare it with something"
    raise InputError(f"'{shorten(text)}' is {describe(value)}, which is neither true nor false. {advice}")


def statement(scope: Scope, node: Node) -> Any:
    """The value of a node that must be true or false."""
    if node.kind == "compare":
        return comparison(scope, node, is_statement=True)
    if node.kind == "for":
        return _for_all(scope, node)
    if node.kind == "prefix" and node.value == "not":
        return operate(scope, "not", (statement(scope, node.children[0]),), node)
    if node.kind == "chain" and node.value[0] in ("and", "or"):
        return joined(scope, node.value[0], [statement(scope, child) for child in node.children])
    return scope.traced(node)


def instances(scope: Scope, clauses: Sequence[Node]) -> Iterator[Scope]:
    """A scope for each turn of nested loops that passes the filters."""
    if not clauses:
        yield scope
    elif clauses[0].kind == "filter":
        needed = scope.file.trail.needs_outcomes  # a filter only picks instances, so no verdict rests on it
        passes = replace(scope, assuming=False).truth(clauses[0].children[0]).decided()
        scope.file.trail.needs_outcomes = needed
        if passes:
            yield from instances(scope, clauses[1:])
    else:
        yield from _turns(scope, clauses, _collection(scope, clauses[0]))


def unrolled(scope: Scope, node: Node) -> Iterator[tuple[Scope, Node]]:
    """What stands inside any loops of a node, with the scope of each turn."""
    if node.kind != "for":
        yield scope, node
        return
    for inner in instances(scope, node.children[1:]):
        yield from unrolled(inner, node.children[0])


def _collection(scope: Scope, loop: Node) -> Any:
    [node] = loop.children
    for name in set(loop.value).intersection(getattr(scope.file.model_options.get("parameters"), "symbols", ())):
        raise InputError(
            f"a loop cannot set the parameter {name}. For some of its values, write ({name} < 1) implies (S). "
            "For a new name, choose another"
        )
    collection = replace(scope, assuming=False).traced(node)
    if node.kind in ("list", "tuple") and len(node.children) == 2 and all(map(is_number, collection)):
        first, last = (shorten(child.text) for child in node.children)
        raise InputError(
            f"a loop over {shorten(node.text)} has two readings. Write {{{first}, {last}}} or {first}..{last}"
        )
    return collection


def _turns(scope: Scope, clauses: Sequence[Node], collection: Any) -> Iterator[Scope]:
    names, items = clauses[0].value, scope.items(collection)
    repeats = scope.repeated(len(items))
    for place, item in enumerate(items):
        parts = [item] if len(names) == 1 else scope.items(item)
        if len(parts) != len(names):
            raise InputError(f"the loop has {len(names)} names, but an item has {len(parts)} parts")
        inner = scope.bind(dict(zip(names, parts)))
        spelled = collection.names[place] if isinstance(collection, Members) else _spelled(item)
        inner.where, inner.repeats = (
            f"{scope.where}{', ' * bool(scope.where)}{', '.join(names)} = {shorten(spelled)}",
            repeats,
        )
        yield from instances(inner, clauses[1:])


def require_turns(scope: Scope, turns: Any, consequence: str) -> None:
    """Refuse a loop with no turn, unless a loop or a call around it may give it some at another time."""
    if not turns and not scope.where and not scope.calls:
        raise InputError(f"the loop is empty, so {consequence}")


def _spelled(item: Any) -> str:
    if type(item) in (list, tuple):
        return ("[{}]" if type(item) is list else "({})").format(", ".join(map(_spelled, item)))
    return label(item if is_number(item) else str(item).partition("\n")[0])


def _for_all(scope: Scope, node: Node) -> Any:
    body, *clauses = node.children
    collection = _collection(scope, clauses[0])
    if isinstance(collection, Span) and collection.size and len(clauses) == len(clauses[0].value) == 1:
        return _over_span(scope, body, clauses[0], collection)
    return _each(scope, body, _turns(scope, clauses, collection))


def _over_span(scope: Scope, body: Node, loop: Node, span: Span) -> Any:
    """Ask the topics first, since they may decide a whole range at once."""
    if body.kind == "compare" and len(body.value) > 1 and any(set(body.value) <= way for way in DIRECTIONS):
        parts = links(body)
    else:
        parts = list(body.children) if body.kind == "chain" and body.value[0] == "and" else []
    if parts:
        return joined(scope, "and", [_over_span(scope, part, loop, span) for part in parts])
    for word in vocabulary.find(("quantifier",)) if any(node.kind == "attribute" for node in body.walk()) else ():
        if (found := word.action(scope, loop.value[0], span, body)) is not NotImplemented:
            return as_truth(scope, found, f"{body.text} {loop.text}")
    return _each(scope, body, _turns(scope, [loop], span))


def _each(scope: Scope, body: Node, turns: Iterator[Scope]) -> Any:
    """The conjunction of the instances. The first that fails settles it, and is all that the report shows."""
    parts, trails = [], []
    for inner in turns:
        with scope.file.fresh_trail() as trail:
            part = statement(inner, body)
        trails.append(trail)
        if isinstance(part, Truth):
            part = Truth(part.holds, "and", (part,), note=f"at {inner.turn_within(scope)}")
            if part.holds is False:
                parts, trails = [part], [trail]
                break
        parts.append(part)
    require_turns(scope, parts, "this would hold whatever it said")
    for trail in trails:
        scope.file.trail.include(trail)
    return joined(scope, "and", parts)

"""Lists, sets and listings, and statements about all or some of their members."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from itertools import combinations, permutations
from math import comb, perm
from typing import Any

from exact.core.answers import Listing
from exact.core.gambles import Event, Gamble
from exact.core.tables import label
from exact.errors import InputError
from exact.language.comparisons import equal, everywhere, has_variables
from exact.language.evaluation import spliced
from exact.language.logic import require_turns
from exact.language.members import count_members, is_listed, same_members
from exact.language.operators import is_gamble_like, joined
from exact.language.scope import Scope
from exact.language.syntax import Node
from exact.language.truths import Truth, junction, negation, result_of
from exact.language.values import Family, Members, Span, Variable, is_number
from exact.language.words import Words

words = Words()


@words.function("outcomes")
def _outcomes(scope: Scope, of: Any = None) -> Members:
    """All outcomes, those of an event, or the values of a variable. A named outcome comes as its event."""
    if isinstance(of, Variable):
        return Members(of.values)
    scope.world.require_listed("outcomes")
    scope.repeated(scope.space.size)
    found = list(scope.space) if of is None else scope.event(of).outcomes
    are_named = scope.world.listed is not None
    return Members((scope.event(x) if are_named and isinstance(x, str) else x for x in found), map(label, found))


@words.function("outcome")
def _outcome(scope: Scope) -> Any:
    """The gamble that pays the outcome itself, where the outcomes are numbers."""
    if not all(map(is_number, scope.space)):
        raise InputError("'outcome' is a gamble only where the outcomes are numbers. Did you mean 'outcomes'?")
    return scope.space.gamble(list(scope.space))


@words.function("everything")
def _everything(scope: Scope) -> Any:
    return scope.world.constant(1).as_event()


@words.function("subsets")
def _subsets(scope: Scope, of: Any = None) -> list[Event]:
    """Every event, or every one inside an event, the smallest first."""
    scope.world.require_listed("subsets")
    outcomes = list(scope.space) if of is None else scope.event(of).outcomes
    scope.repeated(2 ** min(len(outcomes), 64))
    return [scope.space.event(part) for size in range(len(outcomes) + 1) for part in combinations(outcomes, size)]


@words.function("combinations")
def _combinations(scope: Scope, collection: Any, size: Any) -> list[tuple[Any, ...]]:
    items = scope.items(collection)
    chosen = min(max(scope.whole(size), 0), len(items) + 1)
    scope.repeated(comb(len(items), min(chosen, len(items) - chosen, 30)) if chosen <= len(items) else 0)
    return list(combinations(items, chosen))


@words.function("permutations")
def _permutations(scope: Scope, collection: Any) -> list[tuple[Any, ...]]:
    items = scope.items(collection)
    scope.repeated(perm(min(len(items), 20)))
    return list(permutations(items))


@words.function("size")
def _size(scope: Scope, collection: Any) -> Any:
    if isinstance(collection, Event):
        scope.world.require_listed("size")
        scope.file.trail.needs_outcomes = True
        return len(collection.outcomes)
    if isinstance(collection, Span):
        return collection.size
    if isinstance(collection, Members):
        return count_members(scope, collection)
    return len(scope.items(collection)) if isinstance(collection, list | tuple | Mapping | Family) else NotImplemented


@words.method("list tuple", "[]", takes="traced")
def _item(scope: Scope, items: Any, place: Any) -> Any:
    if isinstance(items, Members):
        raise InputError("a set has no order, so it cannot be indexed. Write a list, [..]")
    if not 1 <= scope.whole(place) <= len(items):
        raise InputError(f"the places of this list run from 1 to {len(items)}, so there is no place {label(place)}")
    item = items[scope.whole(place) - 1]
    outcomes = _numbered_outcomes(scope, items) if type(items) is list else None
    if outcomes and place in outcomes and (meant := outcomes.outcome(scope.whole(place) - 1)) != place:
        raise InputError(
            f"the outcomes are numbers, so [{label(place)}] after a gamble has two readings. "
            f"Write f({label(place)}) for that outcome, or f({label(meant)}) for the one in that place"
        )
    if not isinstance(items, Listing):
        return item
    source = next((text for text, answer in reversed(scope.file.trail.answers) if answer is items), "a listing")
    return result_of(item, f"item {label(place)} of {source}")


def _numbered_outcomes(scope: Scope, items: list[Any]) -> Any:
    """The outcomes on which the list is a gamble, if they are not tuples."""
    world = scope.world
    spaces = (world.declared, world.space) if world.listed is not None or len(world.variables) == 1 else ()
    fitting = next((space for space in spaces if space.size == len(items)), None)
    return fitting if fitting is not None and is_gamble_like(scope, items) else None


@words.method("dict", "[]")
def _entry(scope: Scope, table: dict[Any, Any], key: Any) -> Any:
    if scope.key(key) not in table:
        raise InputError(f"this table has nothing for {label(scope.key(key))}")
    return table[scope.key(key)]


def _quantified(operation: str, scope: Scope, *entries: Node) -> Any:
    values = [value for entry in entries for value in spliced(scope, entry)]
    require_turns(scope, values, "this says nothing")
    if len(values) == 1 and type(values[0]) is list:
        values = values[0]
    return joined(scope, operation, values)


words.function("all", takes="nodes")(partial(_quantified, "and"))
words.function("any", takes="nodes")(partial(_quantified, "or"))


@words.function("everywhere", takes="nodes")
def _everywhere(scope: Scope, event: Node) -> Truth:
    return everywhere(scope, scope.event(scope.evaluate(event)), event.text)


@words.function("somewhere", takes="nodes")
def _somewhere(scope: Scope, event: Node) -> Truth:
    return negation(everywhere(scope, ~scope.event(scope.evaluate(event)), f"not ({event.text})"))


@words.function("cases", takes="nodes")
def _cases(scope: Scope, condition: Node, yes: Node, no: Node) -> Any:
    """Only the branch that applies is evaluated. With an event as the condition, both are gambles."""
    test = scope.traced(condition)
    if isinstance(test, Gamble | Members):
        event = scope.event(test)
        return scope.operate("+", *(scope.operate("*", e, scope.traced(n)) for e, n in ((event, yes), (~event, no))))
    return scope.traced(yes if scope.as_truth(test, condition.text).decided() else no)


@words.operator("= !=", "str")
def _same_label(scope: Scope, sign: str, left: Any, right: Any) -> Any:
    return (left == right) == (sign == "=") if isinstance(left, str) and isinstance(right, str) else NotImplemented


@words.operator("= !=", "Truth Verdict")
def _equivalent(scope: Scope, sign: str, left: Any, right: Any) -> Any:
    if hasattr(right, "for_all"):  # a statement that varies has its own equivalence
        return NotImplemented
    one, other = (scope.as_truth(side, "one side of the equation") for side in (left, right))
    both, neither = junction("and", (one, other)), negation(junction("or", (one, other)))
    return junction("or", (both, neither)) if sign == "=" else negation(junction("or", (both, neither)))


def same_values(scope: Scope, sign: str, left: Any, right: Any) -> Any:
    """The event ``(X, Y) = (h, t)``, or its complement."""
    if len(left) != len(right):
        raise InputError(f"one side has {len(left)} items, the other {len(right)}")
    same = joined(scope, "and", [scope.operate("=", one, other) for one, other in zip(left, right)])
    return same if sign == "=" else scope.operate("not", same)


@words.operator("= !=", "list tuple")
def _same_items(scope: Scope, sign: str, left: Any, right: Any) -> Any:
    """Lists agree place by place. A set agrees with a set or a listing that has the same members."""
    if not isinstance(left, list | tuple) or not isinstance(right, list | tuple):
        return NotImplemented
    is_ordered = not isinstance(left, Members) and not isinstance(right, Members)
    if is_ordered and has_variables([left, right]):
        return same_values(scope, sign, left, right)
    if not is_ordered:
        same = same_members(scope, *((left, right) if isinstance(right, Members) else (right, left)))
    elif len(left) != len(right):
        same = Truth(False, operands=(left, right), note=f"one side has {len(left)} items, the other {len(right)}")
    else:
        same = _in_order(scope, left, right)
    return same if sign == "=" else scope.operate("not", same)


def _in_order(scope: Scope, left: Any, right: Any) -> Any:
    same = joined(scope, "and", [equal(scope, one, other) for one, other in zip(left, right)])
    if isinstance(same, Truth) and (isinstance(left, Listing) or isinstance(right, Listing)):
        return Truth(same.holds, operands=(left, right), text="the comparison of a listing with a list")
    differ = getattr(same, "holds", None) is False and all(map(scope.world.has_impossible_values, (left, right)))
    if differ and scope.gamble(left) == scope.gamble(right):
        raise InputError(
            "these lists differ only at impossible outcomes, so this has two readings. "
            "Write 1*f = g for the gambles, or compare the items one by one"
        )
    return same


@words.operator("in", "Listing")
def _listed(scope: Scope, sign: str, item: Any, listing: Any) -> Any:
    return is_listed(scope, item, listing) if isinstance(listing, Listing) else NotImplemented

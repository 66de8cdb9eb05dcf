"""Lists, sets and listings, and statements about all or some of their members."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations, permutations
from math import comb, perm

from exact.core.answers import Listing, Value, Verdict
from exact.core.arithmetic import is_rational
from exact.core.gambles import Gamble
from exact.core.measures import Measure
from exact.core.parameters.formulas import Formula, Statement
from exact.core.parameters.holders import varies
from exact.core.parameters.listings import VaryingListing, VectorListing
from exact.core.spaces import Outcome
from exact.core.tables import Tabular
from exact.core.terms import Apply, Constant, Role, Sort, Symbol, Term, number, walk
from exact.errors import InputError
from exact.language import comparisons, loops, resolution, rules
from exact.language.file import File
from exact.language.rules import as_event, negation, operate
from exact.language.scope import Scope
from exact.language.signatures import vocabulary as words
from exact.language.syntax import Node
from exact.language.values import (
    DeclaredVariable,
    MarginalModel,
    Members,
    declare,
    describe,
    form,
    hashable,
    sort_of,
    term_of,
)
from exact.language.words.numbers import one_reading
from exact.language.world import World
from exact.numbers.rationals import shorten

Vectors = VectorListing | VaryingListing  # type: ignore[type-arg]

declare(VaryingListing, Sort.OBJECT, "a listing that depends on a parameter")


def _listed(scope: Scope, word: str, event: Term | None) -> list[Outcome]:
    """The outcomes, or those of an event."""
    world, file = scope.world, scope.file
    if file.arbitrary == {"gambles"}:
        raise InputError(f"'{word}' has two readings here, since 'gambles' is about any space. Declare 'events A, B'")
    world.require_listed(word)
    file.use_outcomes()
    file.trail.needs_outcomes = True
    scope.repeated(world.space.size)
    return list(world.space if event is None else world.space.event(world.event(scope.value(event))).outcomes)


@words.function("outcomes")
def _outcomes(scope: Scope, of: Term | None = None) -> Term:
    """All outcomes, those of an event, or the values of a variable.

    A named outcome comes as its event.
    """
    if of is not None and isinstance(variable := scope.value(of), DeclaredVariable):
        return Apply("set", map(term_of, variable.space), Sort.SET)
    are_named = scope.world.listed is not None
    found = _listed(scope, "outcomes", of)
    terms = (Symbol(x, Sort.EVENT, Role.OUTCOME) if are_named and isinstance(x, str) else term_of(x) for x in found)
    return Apply("set", terms, Sort.SET)


@words.function("outcome")
def _outcome(world: World) -> Gamble:
    """The gamble that pays the outcome itself, where the outcomes are numbers."""
    if not all(map(is_rational, world.space)):
        raise InputError("'outcome' is a gamble only where the outcomes are numbers. Did you mean 'outcomes'?")
    return world.space.gamble(list(world.space))


@words.function("everything")
def _everything(scope: Scope) -> Term:
    """The sure event."""
    return as_event(scope, Apply("constant", [number(1)], Sort.GAMBLE))


@words.function("subsets")
def _subsets(scope: Scope, of: Term | None = None) -> Term:
    """Every event, or every one inside an event, the smallest first."""
    outcomes = _listed(scope, "subsets", of)
    scope.repeated(2 ** min(len(outcomes), 64))
    parts = (part for size in range(len(outcomes) + 1) for part in combinations(outcomes, size))
    return Apply("each", (Constant(scope.world.space.event(part), Sort.EVENT) for part in parts), Sort.LIST)


@words.function("combinations")
def _combinations(scope: Scope, collection: Term, size: Term) -> Term:
    """The tuples of so many different items of a list, a set or a range, in their own order."""
    found = comparisons.members(scope, collection)
    chosen = scope.whole(size)
    chosen = chosen if 0 <= chosen <= len(found) else len(found) + 1  # there are none
    scope.repeated(comb(len(found), min(chosen, len(found) - chosen, 30)) if chosen <= len(found) else 0)
    return Apply("each", (Apply("each", each, Sort.TUPLE) for each in combinations(found, chosen)), Sort.LIST)


@words.function("permutations")
def _permutations(scope: Scope, collection: Term) -> Term:
    """All orders of the items of a list, a set or a range."""
    found = comparisons.members(scope, collection)
    scope.repeated(perm(min(len(found), 20)))
    return Apply("each", (Apply("each", each, Sort.TUPLE) for each in permutations(found)), Sort.LIST)


@words.function("size")
def _size(scope: Scope, text: str, *entries: Node) -> Term:
    """The number of items in a list, a set or a range, or of outcomes in an event."""
    if len(terms := one_reading(scope, entries)) != 1:
        raise InputError("'size' takes one list, set, range or event")
    [collection] = terms
    if collection.sort is Sort.SET or rules.operator_of(collection) in ("list", "each", "tuple", "indexed"):
        members = comparisons.members(scope, collection)
        if collection.sort is Sort.SET and scope.file.arbitrary and len(members) > 1:
            has_gambles = any(part.sort in rules.VARYING for part in walk(collection))
            scope.file.trail.needs_outcomes |= has_gambles  # on another space, two of them may be one
        return number(len(members))
    if collection.sort is Sort.OBJECT and (counted := rules.overloaded(scope, "<size>", [collection], text)):
        return counted
    return rules.quoted(scope, Apply("size", [collection], Sort.NUMBER), text)


@words.function("all any")
def _quantified(scope: Scope, word: str, *entries: Node) -> Term:
    """``all`` joins statements or events by ``and``.
    ``any`` joins statements or events by ``or``.
    """
    if scope.file.whole and (up_to_a_parameter := scope.file.whole.over_range(scope, word, entries)):
        return up_to_a_parameter
    terms = [term for entry in entries for term in resolution.spliced(scope, entry, may_repeat=True)]
    loops.require_turns(scope, len(terms), "this says nothing")
    if len(terms) == 1 and terms[0].sort is Sort.LIST:
        terms = list(rules.items(scope, terms[0]))
    return operate(scope, "and" if word == "all" else "or", *terms)


@words.function("everywhere")
def _everywhere(scope: Scope, event: Node) -> Term:
    """Says that the event has every possible outcome."""
    return rules.everywhere(scope, scope.term(event), event.text)


@words.function("somewhere")
def _somewhere(scope: Scope, event: Node) -> Term:
    """Says that the event has some possible outcome."""
    return negation(rules.everywhere(scope, negation(as_event(scope, scope.term(event))), f"not ({event.text})"))


def _varies(scope: Scope, test: Term) -> bool:
    """Whether a statement has one reading, and is not known to be the same for all values of the parameters."""
    found = scope.value(test)
    if not isinstance(found, Statement) or not found.is_solvable or rules.pointwise_reading(scope, test) is not None:
        return False
    return found.is_discrete or all(each.for_all(scope.file.parameters).status != "holds" for each in (found, ~found))


@words.function("cases")
def _cases(scope: Scope, condition: Node, yes: Node, no: Node) -> Term:
    """The second argument where the condition is true, and the third where it is false.

    Only the branch that applies is resolved, or both if that depends on a parameter.
    With an event as the condition, both are gambles.
    """
    test = scope.term(condition)
    if scope.file.parameters and test.sort is Sort.TRUTH and _varies(scope, test):
        return rules.applied(scope, words.function_named("<varying>"), "<varying>", [test, yes, no], {})
    if test.sort in (Sort.GAMBLE, Sort.EVENT, Sort.SET):
        event = as_event(scope, test)
        if comparisons.compares_events(test):
            raise InputError(
                f"'{shorten(condition.text)}' has two readings, since it compares events. "
                "Write everywhere(A = B) for the statement, or 1*A = B for the event, with the sign that you mean"
            )
        branches = (operate(scope, "*", on, scope.term(node)) for on, node in ((event, yes), (negation(event), no)))
        return operate(scope, "+", *branches)
    if test.sort is Sort.TRUTH and (pointwise := rules.pointwise_reading(scope, test)) is not None:
        agreed = pointwise if scope.decided(test, condition.text) else negation(pointwise)
        if not scope.decided(rules.everywhere(scope, agreed)):
            raise InputError(
                f"'{shorten(condition.text)}' has two readings, since it compares gambles. "
                "Write 1*f = g for the event, or everywhere(f = g) for the statement"
            )
    return scope.term(yes if scope.decided(test, condition.text) else no)


def _as_listed(scope: Scope, listing: Listing[object], written: Term) -> Term:
    """An item as the listing would have it."""
    if not listing:
        return written
    sort, term = sort_of(listing[0]), written
    if sort is Sort.LABEL and written.sort is not Sort.LABEL:
        raise InputError('this lists names, so write the name in quotes, as in "switch"')
    if isinstance(example := listing[0], Measure) and written.sort is not Sort.MEASURE:
        if example.space != scope.world.space and form(scope.value(written)) is not None:
            return written  # the masses of the values of some variables
        term = rules.call(scope, "<measure>", written)
    item = scope.value(term := comparisons.like(scope, sort, term))
    if form(listing[0]) is not None and form(item) is None:
        raise InputError(f"a listing is compared with exact numbers only, not with {describe(item)} like this one")
    if sort_of(hashable(listing[0])) is not sort_of(hashable(item)) and sort not in (Sort.GAMBLE, Sort.EVENT):
        raise InputError(f"{describe(listing[0])} cannot be compared with {describe(item)}")
    return term


def _is_asked(scope: Scope, listing: Listing[object], items: Sequence[Term]) -> bool:
    """Whether the listing itself must compare, since its items or these can be written in many ways."""
    if not isinstance(listing, VectorListing):
        return False
    return listing.title != "Vertices" or varies(*map(scope.value, items))


def _vector(file: File, term: Term, listing: Vectors, item: object) -> object:
    """A measure or a gamble on the outcomes of the listing that the term asks about, or an item of another listing."""
    world, owners = file.world, map(file.values.value, term.parts[0].bare.parts[:1])
    if listing.title == "Vertices":
        return world.measure(item, listing.space)
    if sort_of(item) is Sort.OBJECT and isinstance(item, Tabular) and hasattr(item, "gamble"):
        return item
    if isinstance(owner := next(owners, None), MarginalModel):
        from exact.language.words.credal import own_gamble

        return own_gamble(world, owner, item)
    if listing.space == world.space:
        return world.gamble(item)
    if type(item) is not list:
        raise InputError(f"these {listing.title.lower()} are on other outcomes, so write each gamble as a list")
    return item


@words.function("<contains>")
def _contains(file: File, term: Term, listing: Vectors, item: object) -> Verdict | Statement:
    return listing.contains(_vector(file, term, listing, item))


@words.function("<equals>")
def _equals(file: File, term: Term, listing: Vectors, written: object) -> Verdict | Statement:
    if isinstance(written, Vectors):
        raise InputError("such a list can be written in many ways, so compare the sets or the models themselves: K = L")
    if not isinstance(written, Members):
        raise InputError(f"{listing.title.lower()} have no order, so write them in braces, as in {{[1, 0], [0, 1]}}")
    return listing.equals(_vector(file, term, listing, each) for each in written)


def _compare_with(scope: Scope, word: str, text: str, found: Term, written: Term) -> Term:
    """``written in found`` or ``written = found``, which the listing answers."""
    listing = scope.value(found)
    assert isinstance(listing, Vectors)
    for item in rules.items(scope, written) if word == "=" and written.sort is Sort.SET else [written]:
        if _looks_like_a_constraint(item, listing.title):
            raise InputError(
                f"a comparison among {listing.title.lower()} has two readings. For the constraint on the expectations "
                "of f and g, write f - g where f is the greater. For the event, write 1*(..)"
            )
    return rules.call(scope, "<equals>" if word == "=" else "<contains>", found, written, text=text)


def _looks_like_a_constraint(item: Term, title: str) -> bool:
    """Whether an event is written as ``f >= g`` among facets, or as ``f = g`` of numbers among equalities."""
    signs = {"Facets": ("<", "<=", ">=", ">"), "Equalities": ("=",)}.get(title, ())
    return isinstance(item, Apply) and item.operator in signs and all(x.sort is not Sort.LABEL for x in item.parts)


@words.operator("= in", VaryingListing)
def _in_varying_listing(scope: Scope, word: str, text: str, left: Term, right: Term) -> Term:
    is_first = word == "=" and isinstance(scope.value(left), VaryingListing)
    return _compare_with(scope, word, text, *((left, right) if is_first else (right, left)))


@words.operator("size", VectorListing, VaryingListing)
def _size_of_listing(listing: Vectors) -> int | Value | Formula:
    return len(listing) if isinstance(listing, VectorListing) and listing.title == "Vertices" else listing.size


@words.operator("=", Listing)
def _same_listing(scope: Scope, text: str, left: Term, right: Term) -> Term:
    """A listing agrees with a set that has its members, and with a list place by place."""
    found, other = (left, right) if rules.is_listing(scope, left) else (right, left)
    listing = scope.value(found)
    assert isinstance(listing, Listing)
    if _is_asked(scope, listing, rules.items(scope, other) if other.sort is Sort.SET else []):
        return _compare_with(scope, "=", text, found, other)
    if other.sort is Sort.SET or (listing.title == "Vertices" and rules.is_listing(scope, other)):
        claimed = [_as_listed(scope, listing, each) for each in rules.items(scope, other)]
        return comparisons.has_members(scope, found, claimed, other, text)
    if listing.title == "Vertices":
        raise InputError("vertices have no order, so write them in braces, as in {[1, 0], [0, 1]}")
    if other.sort not in rules.ORDERED and not rules.is_listing(scope, other):
        raise InputError(f"a listing is compared with a set or a list, not with {scope.describe(other)}")
    return comparisons.in_order(scope, left, right)


@words.operator("in", Listing)
def _in_listing(scope: Scope, text: str, item: Term, found: Term) -> Term:
    listing = scope.value(found)
    assert isinstance(listing, Listing)
    if _is_asked(scope, listing, [item]):
        return _compare_with(scope, "in", text, found, item)
    claimed = [*map(term_of, listing), _as_listed(scope, listing, item)]
    return comparisons.has_members(scope, found, claimed, item, text)

"""The typing rules of comparisons: of numbers and gambles, of lists and sets by their values, and of membership."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from exact.core.arithmetic import are_rational, is_rational
from exact.core.gambles import Event
from exact.core.terms import FALSE, Apply, Constant, Sort, Symbol, Term, number, walk
from exact.errors import InputError
from exact.language import rules
from exact.language.evaluation import Source
from exact.language.operations import MIRRORED, does_not_apply
from exact.language.rules import COLLECTIONS, ORDERED, READY_MADE, as_gamble, is_gamble_like, items, negation, operate
from exact.language.signatures import vocabulary
from exact.language.values import DeclaredVariable, InfiniteEnd, Run, Truth, form, hashable

if TYPE_CHECKING:
    from exact.language.scope import Scope

_OF_A_VARIABLE = (Sort.VARIABLE, Sort.LABEL, Sort.NUMBER)


def compare(scope: Scope, sign: str, left: Term, right: Term, text: str = "") -> Term:
    """A statement, or for gambles the event at whose outcomes the relation holds."""
    sorts = {left.sort, right.sort}
    if sorts == {Sort.NUMBER}:
        return rules.quoted(scope, Apply(sign, [left, right], Sort.TRUTH), text)
    if not sorts.isdisjoint(READY_MADE) and (found := rules.overloaded(scope, sign, [left, right], text)):
        return found
    if sign == "=" and (found := _same(scope, left, right, text)):
        return found
    if sign == "!=":
        equation = text.replace("!=", "=").replace("≠", "=") if text.count("=") + text.count("≠") == 1 else ""
        if found := _same(scope, left, right, equation) or rules.overloaded(scope, "=", [left, right], equation):
            return operate(scope, "not", found)
    if Sort.VARIABLE in sorts and (sorts.issubset(_OF_A_VARIABLE) or _is_step_and_outcome(scope, left, right)):
        return Apply(sign, [left, right], Sort.EVENT)
    if Sort.LABEL in sorts and any(is_gamble_like(scope, side) for side in (left, right)):
        raise InputError(f"{scope.describe(left)} cannot be compared with {scope.describe(right)}")
    if Sort.SET in sorts and any(x.sort is Sort.VARIABLE or rules.operator_of(x) == "outcome" for x in (left, right)):
        raise InputError(
            f"'{sign}' between a variable and a set has two readings. "
            "Write X in {..} for its values, or 1*{..} for the gamble that pays 1 on the set"
        )
    if all(side.sort is Sort.NUMBER or is_gamble_like(scope, side) for side in (left, right)):
        return Apply(sign, [x if x.sort is Sort.NUMBER else as_gamble(scope, x) for x in (left, right)], Sort.EVENT)
    if any(is_run(scope, side) for side in (left, right)):
        raise InputError("compare one variable, as in X[1] = h, or a value for each, as in X[1..2] = (h, t)")
    raise does_not_apply(sign, [scope.describe(left), scope.describe(right)])


def _is_step_and_outcome(scope: Scope, left: Term, right: Term) -> bool:
    """The values of a step are the file's outcomes, and a named one comes as its event."""
    other = (right if left.sort is Sort.VARIABLE else left).bare
    is_outcome = other.sort is Sort.TUPLE or (other.sort is Sort.EVENT and type(scope.value(other)) is Event)
    return bool(scope.file.process) and is_outcome and _is_step(scope, left if left.sort is Sort.VARIABLE else right)


def _is_step(scope: Scope, variable: Term) -> bool:
    return rules.operator_of(variable) == "[]" and is_run(scope, variable.bare.parts[0])


def is_run(scope: Scope, term: Term) -> bool:
    is_opaque = term.sort is Sort.TUPLE and rules.operator_of(term) not in ("tuple", "indexed")
    return is_opaque and isinstance(scope.value(term), Run)


def _same(scope: Scope, left: Term, right: Term, text: str) -> Term | None:
    """The term of ``left = right``, if the sides are neither numbers nor compared outcome by outcome."""
    sorts = {left.sort, right.sort}
    if Sort.LABEL in sorts and Sort.EVENT in sorts:
        left, right = _as_label(scope, left, right), _as_label(scope, right, left)
        sorts = {left.sort, right.sort}
    if sorts == {Sort.LABEL}:
        return rules.quoted(scope, Apply("=", [left, right], Sort.TRUTH), text)
    if sorts == {Sort.TRUTH}:
        both, either = (Apply(word, [left, right], Sort.TRUTH) for word in ("and", "or"))
        return Apply("or", [both, negation(either)], Sort.TRUTH)
    if Sort.MEASURE in sorts and sorts <= {Sort.MEASURE, Sort.LIST, Sort.TABLE}:
        if any(rules.overloads(scope, "=", side) for side in (left, right)):
            return None
        return rules.quoted(scope, Apply("=", [_as_measure(scope, left), _as_measure(scope, right)], Sort.TRUTH), text)
    if Sort.INTERVAL in sorts:
        return _same_interval(scope, *((left, right) if left.sort is Sort.INTERVAL else (right, left)))
    if Sort.SET in sorts and sorts.issubset(COLLECTIONS):
        if has_variables(scope, left) or has_variables(scope, right):
            raise InputError("a set has no order. Compare variables with a list of outcomes, as in X[1..2] = [h, t]")
        return same_members(scope, *((left, right) if right.sort is Sort.SET else (right, left)), text)
    return in_order(scope, left, right) if sorts.issubset(ORDERED) else None


def _as_label(scope: Scope, term: Term, other: Term) -> Term:
    """A named outcome as its label, beside the label of a possible outcome. A word gives those to a function."""
    if isinstance(outcome := term.bare, Symbol) and rules.is_outcome(term) and scope.value(other) in scope.world.space:
        return rules.label_term(outcome.name)
    return term


def _as_measure(scope: Scope, term: Term) -> Term:
    return term if term.sort is Sort.MEASURE else rules.call(scope, "<measure>", term)


def equal(scope: Scope, left: Term, right: Term) -> Term:
    """The statement that two values are the same, gambles being the same if they agree everywhere."""
    if has_variables(scope, left) or has_variables(scope, right):
        raise InputError("a variable has no single value to compare")
    found = compare(scope, "=", left, right)
    if found.sort is not Sort.EVENT:
        return found
    same, values = rules.everywhere(scope, found), scope.file.values
    is_numeric = Sort.GAMBLE in (left.sort, right.sort)  # a list or a set of gambles may be meant outcome by outcome
    return values.quote(replace(values.source(same), sides=(left, right))) if is_numeric else same


def has_variables(scope: Scope, term: Term) -> bool:
    """Whether the term is a variable, a run such as ``X[1..3]``, or a list that holds one."""
    if term.sort not in ORDERED:
        return term.sort is Sort.VARIABLE
    return is_run(scope, term) or any(has_variables(scope, each) for each in items(scope, term))


def compares_events(test: Term) -> bool:
    """Whether an event is written as ``A = B`` or ``A <= B``, which elsewhere is a statement."""
    if not isinstance(test, Apply):
        return False
    if test.operator in ("and", "or", "not"):
        return any(map(compares_events, test.parts))
    is_written_out = any(isinstance(part, Apply) and part.operator in MIRRORED for part in test.parts)
    return test.operator in MIRRORED and not is_written_out and all(part.sort is Sort.EVENT for part in test.parts)


# Lists


def in_order(scope: Scope, left: Term, right: Term) -> Term:
    """Lists agree place by place. With variables among the items, that is an event."""
    ones, others = items(scope, left), items(scope, right)
    lengths = f"one side has {len(ones)} items, the other {len(others)}"
    if has_variables(scope, left) or has_variables(scope, right):
        if len(ones) != len(others):
            raise InputError(lengths)
        return operate(scope, "and", *(compare(scope, "=", *pair) for pair in zip(ones, others)))
    same: Term = Constant(Truth(False, lengths), Sort.TRUTH)
    if len(ones) == len(others):
        same = Apply("and", [equal(scope, *pair) for pair in zip(ones, others)], Sort.TRUTH)
    if not all(fits_the_outcomes(scope, side) for side in (left, right)):
        return same
    is_long = any(has_impossible_values(scope, side) for side in (left, right))
    if is_long and _differ_where_impossible(scope, ones, others) and _may_be_one_gamble(scope, left, right):
        raise InputError(
            "these lists differ only at impossible outcomes, so this has two readings. "
            "Write 1*f = g for the gambles, or compare the items one by one"
        )
    return scope.file.values.quote(Source(same, "", sides=(left, right)))


def _differ_where_impossible(scope: Scope, ones: Sequence[Term], others: Sequence[Term]) -> bool:
    kept = set(scope.world.kept or ())
    pairs = (pair for place, pair in enumerate(zip(ones, others)) if place not in kept and pair[0] != pair[1])
    return len(ones) != len(others) or any(scope.value(equal(scope, *pair)) is not True for pair in pairs)


def _may_be_one_gamble(scope: Scope, *lists: Term) -> bool:
    """Whether no two numbers tell the gambles apart. Formulas may agree for some values of the parameters."""
    first, second = (scope.world.gamble(scope.value(each)) for each in lists)
    return all(not are_rational(pair) or pair[0] == pair[1] for pair in zip(first, second))


def fits_the_outcomes(scope: Scope, term: Term) -> bool:
    """Whether the term is a list with a number for each outcome."""
    world = scope.world
    if term.sort is not Sort.LIST or not (world.listed or world.variables) or not is_gamble_like(scope, term):
        return False
    return len(items(scope, term)) in (world.size, len(world.kept or ()) or world.size)


def has_impossible_values(scope: Scope, term: Term) -> bool:
    """Whether the term is a list that, as a gamble, loses the values of impossible outcomes."""
    kept = scope.world.kept
    return kept is not None and fits_the_outcomes(scope, term) and len(items(scope, term)) > len(kept)


# Sets. Spelling never decides: {e} = {lower(a)} compares the values.


def members(scope: Scope, collection: Term, *, may_repeat: bool = False) -> Sequence[Term]:
    """The items of a collection, and of a set each member once.

    If it does no harm that they ``may_repeat``, only plain values are told apart, and no question is asked for that.
    """
    if collection.sort is not Sort.SET:
        return items(scope, collection)
    found = items(scope, collection) if may_repeat else _possible(scope, collection)
    if may_repeat and not all(isinstance(each.bare, Constant) for each in found):
        return found
    if any(each.sort in (Sort.GAMBLE, Sort.EVENT) for each in found):
        scope.world.prefer_list()  # expressions in different variables may be one gamble
    if _have_one_spelling(scope, found):
        distinct = list({hashable(scope.value(each)): each for each in reversed(found)}.values())
        kept = set(map(id, distinct))
        if scope.file.values.asks(collection):
            size = Apply("size", [Apply("set", found, Sort.SET)], Sort.NUMBER)
            scope.file.trail.premises.append(Apply("=", [size, number(len(distinct))], Sort.TRUTH))
        return list({id(each): each for each in found if id(each) in kept}.values())
    scope.repeated(0 if may_repeat else len(found) ** 2)
    distinct = []
    for each in found:
        if may_repeat or not any(_are_one(scope, each, earlier) for earlier in distinct):
            distinct.append(each)
    return distinct


def _are_one(scope: Scope, one: Term, other: Term) -> bool:
    if one == other:
        return True
    if {one.sort, other.sort} == {Sort.VARIABLE, Sort.GAMBLE} and all(
        _varies_in_numbers(scope, x) for x in (one, other)
    ):
        one, other = as_gamble(scope, one), as_gamble(scope, other)
    if one.sort in (Sort.VARIABLE, Sort.FUNCTION) or other.sort in (Sort.VARIABLE, Sort.FUNCTION):
        return one.sort is other.sort and scope.value(one) == scope.value(other)
    try:
        same = equal(scope, one, other)
    except InputError:
        if fits_the_outcomes(scope, one) and fits_the_outcomes(scope, other):
            raise  # they differ as lists, but not as gambles
        return _are_one_without_comparison(scope, one, other)
    return scope.decided(same, "the equality of two members of a set")


def _are_one_without_comparison(scope: Scope, one: Term, other: Term) -> bool:
    """Things of different kinds differ. Two of one kind, such as sequences, may be the same though built apart."""
    if one.sort in ORDERED and other.sort in ORDERED:
        ones, others = items(scope, one), items(scope, other)
        return len(ones) == len(others) and all(_are_one(scope, *pair) for pair in zip(ones, others))
    if one.sort is not other.sort:
        return False
    if scope.value(one) == scope.value(other):
        return True
    raise InputError("'=' cannot tell whether two members of this set are the same. Write a list, as [..]")


def _possible(scope: Scope, collection: Term) -> Sequence[Term]:
    """The items, less those of a set that name an impossible outcome."""
    found = items(scope, collection)
    if scope.world.kept is None or collection.sort is not Sort.SET:
        return found
    return [each for each in found if not (rules.is_outcome(each) and scope.world.event(scope.value(each)).is_empty)]


def _have_one_spelling(scope: Scope, terms: Sequence[Term]) -> bool:
    if not all(term.sort not in (Sort.MODEL, Sort.OBJECT, Sort.VARIABLE) for term in terms):
        return False
    if any(has_impossible_values(scope, term) for term in terms):
        return False
    forms = {form(scope.value(term)) for term in terms}
    return len(forms) < 2 and None not in forms


def like(scope: Scope, sort: Sort, term: Term) -> Term:
    """An item as written, as a measure, an event or a gamble if the items beside it are such."""
    if sort is Sort.MEASURE:
        return _as_measure(scope, term) if term.sort in (Sort.LIST, Sort.TABLE) else term
    if sort is Sort.EVENT and term.sort not in (Sort.GAMBLE, Sort.LIST):
        return rules.as_event(scope, term)
    return as_gamble(scope, term) if sort in (Sort.GAMBLE, Sort.EVENT) else term


def same_members(scope: Scope, found: Term, written: Term, text: str) -> Term:
    """The statement that a set or a list has the members of a set."""
    if found.sort is Sort.LIST and is_gamble_like(scope, found):
        raise InputError("[..] is a gamble or a list, and {..} an event or a set. Write both sides alike")
    sides = [_possible(scope, side) for side in (found, written)]
    sorts = (each.sort for side in sides for each in side if each.sort in (Sort.GAMBLE, Sort.EVENT, Sort.MEASURE))
    sort = next(sorts, Sort.OBJECT)
    ones, others = ([like(scope, sort, each) for each in side] for side in sides)
    if _have_one_spelling(scope, [*ones, *others]):
        return has_members(scope, Apply("set", ones, Sort.SET), others, written, text)
    scope.repeated(len(ones) * len(others))
    rows = [[equal(scope, one, other) for other in others] for one in ones]
    columns = [[row[place] for row in rows] for place in range(len(others))]
    return operate(scope, "and", *(operate(scope, "or", *each) for each in (*rows, *columns)))


def has_members(scope: Scope, found: Term, claimed: Sequence[Term], written: Term, text: str) -> Term:
    """The statement that a set or a listing has these members, which are spelled as its own are."""
    listed = rules.quoted(scope, Apply("set", claimed, Sort.SET), scope.file.values.source(written.bare).text)
    return rules.quoted(scope, Apply("same_members", [found, listed], Sort.TRUTH), text)


# Intervals and membership


def interval(scope: Scope, low: Term, high: Term, *, low_closed: bool, high_closed: bool) -> Term:
    """The term of an interval. The bracket at an infinite end matters only to an item that is infinite itself."""
    first, last = scope.value(low), scope.value(high)
    is_inside_out = any(isinstance(end, InfiniteEnd) and end.sign == sign for end, sign in ((first, 1), (last, -1)))
    if is_inside_out or (is_rational(first) and is_rational(last) and first > last):
        raise InputError("the ends of this interval are in the wrong order")
    closed = (Constant(each, Sort.TRUTH) for each in (low_closed, high_closed))
    return Apply("interval", [low, high, *closed], Sort.INTERVAL)


def _is_infinite(end: Term) -> bool:
    bare = end.bare
    return isinstance(bare, Constant) and isinstance(bare.value, InfiniteEnd)


def as_interval(scope: Scope, term: Term) -> Term:
    """From ``[a, b]``, ``(a, b)``, ``[a, b)`` or ``(a, b]``."""
    if term.sort is Sort.INTERVAL:
        return term.bare
    if term.sort not in ORDERED or len(ends := items(scope, term)) != 2:
        raise InputError(f"an interval such as [0, 1] or (0, inf) is needed here, not {scope.describe(term)}")
    return interval(scope, *ends, low_closed=term.sort is Sort.LIST, high_closed=term.sort is Sort.LIST)


def _may_be_infinite(item: Term) -> bool:
    if item.sort is not Sort.NUMBER:
        return False
    used = (vocabulary.functions.get(rules.operator_of(part)) for part in walk(item))
    return _is_infinite(item) or any(word and word.unbounded for word in used)


def inside(scope: Scope, item: Term, ends: Term, text: str) -> Term:
    low, high, low_closed, high_closed = ends.parts
    sides = (">" if low_closed == FALSE else ">=", low), ("<" if high_closed == FALSE else "<=", high)
    bounds = [(sign, end) for sign, end in sides if not _is_infinite(end) or _may_be_infinite(item)]
    bounds = bounds or [("=", item)]  # even on the whole line, the item needs a value
    return operate(scope, "and", *(compare(scope, sign, item, end, text) for sign, end in bounds))


def _are_numbers(scope: Scope, collection: Term) -> bool:
    return all(each.sort is Sort.NUMBER for each in items(scope, collection))


def _same_interval(scope: Scope, found: Term, claimed: Term) -> Term:
    """A number stands for the interval that has no other."""
    if claimed.sort is Sort.NUMBER:
        claimed = Apply("list", [claimed, claimed], Sort.LIST)
    if claimed.sort is not Sort.INTERVAL and (claimed.sort not in ORDERED or not _are_numbers(scope, claimed)):
        raise InputError(f"an interval is compared with a number or with [a, b], not with {scope.describe(claimed)}")
    pairs = list(zip(found.bare.parts, as_interval(scope, claimed).parts))
    sides = [(ends, closed) for ends, closed in zip(pairs[:2], pairs[2:]) if not all(map(_is_infinite, ends))]
    if any(one != other for ends, (one, other) in sides if not any(map(_is_infinite, ends))):
        return Constant(Truth(False, "one interval has an end that the other leaves out"), Sort.TRUTH)
    return operate(scope, "and", *(compare(scope, "=", *ends) for ends, _ in sides))


def _varies_in_numbers(scope: Scope, term: Term) -> bool:
    """Whether the term is a gamble that is no event, or a variable whose values are numbers."""
    if term.sort is not Sort.VARIABLE:
        return term.sort is Sort.GAMBLE
    variable = scope.value(term)  # at a step that is a parameter, it has the file's outcomes
    return all(map(is_rational, variable.space if isinstance(variable, DeclaredVariable) else scope.world.space))


def is_interval(scope: Scope, ends: Term, text: str) -> bool:
    """Whether what follows ``in`` is an interval. Two numbers are one only if they are written as one."""
    is_ordered = ends.sort in ORDERED or rules.is_listing(scope, ends)
    if not is_ordered or rules.operator_of(ends) == "indexed" or is_run(scope, ends):
        return ends.sort is Sort.INTERVAL
    found, is_written = items(scope, ends), rules.operator_of(ends) in ("list", "tuple")
    varying = (_varies_in_numbers(scope, each) or rules.overloads(scope, "<", each) for each in found)
    if is_written and len(found) == 2 and all(each.sort is not Sort.NUMBER for each in found) and any(varying):
        raise InputError(f"'in {text}' has two readings. Write a <= x <= b for the interval, or {{a, b}} for the set")
    sorts = [each.sort for each in found]
    if len(sorts) != 2 or Sort.NUMBER not in sorts:
        return False
    if is_written:
        return Sort.LABEL not in sorts
    raise InputError(
        f"{text} has two items, so 'in' has two readings. For such a list L, "
        "write [L[1], L[2]] for the interval, or {x for x in L} for the set"
    )


def within(scope: Scope, item: Term, collection: Term, text: str) -> Term:
    """``item in collection``, where that is no interval."""
    if collection.sort is Sort.RANGE:
        return _in_range(scope, item, collection, text)
    if collection.sort is Sort.EVENT:
        if item.sort is Sort.VARIABLE:
            return Apply("()", [collection, item], Sort.EVENT)
        return rules.quoted(scope, Apply("in", [item, collection], Sort.TRUTH), text)
    if collection.sort not in COLLECTIONS:
        if word := vocabulary.find_operator("in", [scope.value(collection)]):
            return rules.applied(scope, word, "in", [item, collection], {}, text)
        raise does_not_apply("in", [scope.describe(item), scope.describe(collection)])
    found = items(scope, collection)
    sorts = {each.sort for each in found}
    is_written_out = item.sort is Sort.TABLE or fits_the_outcomes(scope, item)
    is_gamble = item.sort is Sort.GAMBLE or (sorts == {Sort.NUMBER} and is_written_out)
    if not found and item.sort in (Sort.GAMBLE, Sort.VARIABLE):
        return compare(scope, "!=", item, item)
    if (is_gamble and sorts.isdisjoint((Sort.GAMBLE, Sort.EVENT, Sort.LIST))) or (found and has_variables(scope, item)):
        return operate(scope, "or", *(compare(scope, "=", item, each) for each in found))
    if Sort.VARIABLE in sorts and item.sort is not Sort.VARIABLE:
        return operate(scope, "or", *(compare(scope, "=", each, item) for each in found))
    is_member = operate(scope, "or", *(equal(scope, item, each) for each in found))
    return rules.quoted(scope, is_member, text if found else "")


def _in_range(scope: Scope, item: Term, span: Term, text: str) -> Term:
    numbers = item if item.sort is Sort.NUMBER else as_gamble(scope, item)
    scope.span(span)
    between = [compare(scope, sign, numbers, end, text) for sign, end in zip((">=", "<="), span.bare.parts)]
    is_whole = compare(scope, "=", operate(scope, "floor", numbers), numbers, text)
    if item.sort is Sort.NUMBER:
        return operate(scope, "and", *between, is_whole)
    if not scope.world.event(scope.value(negation(is_whole))).is_empty:
        raise InputError(f"{scope.value(span)} has whole numbers only. For all numbers between its ends, write [a, b]")
    return operate(scope, "and", *between)

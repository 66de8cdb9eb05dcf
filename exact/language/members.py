"""When two sets have the same members. Spelling never decides: ``{e} = {lower(a)}`` compares the values."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from exact.core.answers import Listing
from exact.core.gambles import Event, Gamble
from exact.core.measures import Measure
from exact.core.tables import label, listed
from exact.errors import InputError
from exact.language.comparisons import equal
from exact.language.operators import joined
from exact.language.truths import Truth, plain
from exact.language.values import Members, describe, is_number
from exact.numbers.rationals import shorten

if TYPE_CHECKING:
    from exact.language.scope import Scope


def same_members(scope: Scope, found: Any, written: Any) -> Any:
    """The statement that a set, a list or a listing has the members of a written set."""
    if type(found) is list and all(map(is_number, found)):
        raise InputError("[..] is a gamble or a list, and {..} an event or a set. Write both sides alike")
    if isinstance(found, Listing):
        names = zip(written, written.names)
        are_names = isinstance(next(iter(found), None), str)
        items = [name if are_names and not isinstance(x, str) else _as_in(scope, found, x) for x, name in names]
    else:
        example = next((item for item in (*found, *written) if isinstance(item, Gamble | Measure)), None)
        found, items = ([_like(scope, example, item) for item in _possible(scope, side)] for side in (found, written))
        if not _have_one_spelling([*found, *items]):
            scope.repeated(len(found) * len(items))
            same = [[equal(scope, one, other) for other in items] for one in found]
            columns = [[row[place] for row in same] for place in range(len(items))]
            return joined(scope, "and", [joined(scope, "or", each) for each in (*same, *columns)])
    actual, claimed = (dict.fromkeys(map(_hashable, side)) for side in (found, items))
    differences = {"missing": [x for x in actual if x not in claimed], "extra": [x for x in claimed if x not in actual]}
    note = "; ".join(
        f"{way} in {shorten(str(written))}: {listed(map(label, x), len(x))}" for way, x in differences.items() if x
    )
    scope.file.trail.needs_outcomes |= bool(note) and any(isinstance(item, Gamble) for item in items)
    return Truth(not note, "same", (found, items), note=note)


def count_members(scope: Scope, members: Members) -> int:
    """How many different members a set has."""
    items = _possible(scope, members)
    if _have_one_spelling(items):
        return len(set(map(_hashable, items)))
    scope.repeated(len(items) ** 2)
    return sum(
        not any(scope.as_truth(equal(scope, item, earlier)).decided() for earlier in items[:place])
        for place, item in enumerate(items)
    )


def is_listed(scope: Scope, item: Any, listing: Listing[Any]) -> bool:
    if isinstance(next(iter(listing), None), str) and not isinstance(item, str):
        raise InputError('this lists names, so write the name in quotes, as in "switch" in maximal')
    return _hashable(_as_in(scope, listing, item)) in set(map(_hashable, listing))


def _possible(scope: Scope, members: Any) -> list[Any]:
    """The members, less those that name an impossible outcome."""
    if scope.world.kept is None or not isinstance(members, Members):
        return list(members)
    named = zip(members, members.names)
    return [
        item for item, name in named if not (getattr(item, "is_empty", None) is True and name in scope.world.declared)
    ]


def _form(item: Any) -> Any:
    """Items of one form are equal exactly when Python finds them so. Formulas, bounds and models have none."""
    if isinstance(item, Gamble | Measure):
        return None if hasattr(item, "entries") else (isinstance(item, Gamble), item.space)
    if type(item) in (list, tuple):
        forms = tuple(map(_form, item))
        return None if None in forms else forms
    return "plain" if is_number(item) or isinstance(item, str) else None


def _have_one_spelling(items: list[Any]) -> bool:
    forms = set(map(_form, items))
    return len(forms) < 2 and None not in forms


def _like(scope: Scope, example: Any, item: Any) -> Any:
    """An item as written, as a value of the example's type if that is a measure or a gamble."""
    if isinstance(example, Measure):
        return example.space.measure(item) if isinstance(item, list | dict) else item
    if isinstance(example, Event) and not isinstance(item, Gamble | list):
        return scope.event(item)
    return scope.gamble(item) if isinstance(example, Gamble) else item


def _as_in(scope: Scope, listing: Listing[Any], written: Any) -> Any:
    """An item as the listing would have it."""
    example = next(iter(listing), None)
    is_other = isinstance(example, Measure) and not isinstance(written, list | dict)
    item = plain(scope.measure(written) if is_other else _like(scope, example, written))
    if _form(example) is not None and _form(item) is None:
        raise InputError(f"a listing is compared with exact numbers only, not with {describe(item)} like this one")
    is_alike = isinstance(example, Measure | Gamble) or (is_number(example) and is_number(item))
    if example is None or is_alike or type(_hashable(example)) is type(_hashable(item)):
        return item
    raise InputError(f"{describe(example)} cannot be compared with {describe(item)}")


def _hashable(item: Any) -> Any:
    item = plain(item)
    if isinstance(item, Members):
        return frozenset(map(_hashable, item))
    return tuple(map(_hashable, item)) if isinstance(item, list | tuple) else item

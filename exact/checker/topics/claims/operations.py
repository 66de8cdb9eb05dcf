"""What each operator of a statement means, given the values of its operands."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from itertools import repeat
from typing import TypeVar

from ...allowance import keep, spend
from ...arithmetic import reals
from ...reading import RELATIONS, Rejected, require
from . import models
from .gambles import Gamble, Outcomes, Sparse
from .models import Assessment, Assumed, ExchangeableModel, LinearForm, Model, Prevision
from .numbers import OPERATIONS, Bounds, Infinite, Number, Truth, are_exact, calculate, compare, connect, exact, whole

Kind = TypeVar("Kind")

_DIGITS = (20, 160, 1280)  # irrational numbers are enclosed to these many digits in turn
_DIGITS_BESIDE_BOUNDS = 80


@dataclass(frozen=True, eq=False)
class Data:
    """Part of a problem or an answer, in the form that its topic defines."""

    written: object


@dataclass(frozen=True, eq=False)
class Set:
    """Members that differ in value, each under its ``key``."""

    members: dict[Hashable, object]


class Measure(Gamble):
    """The mass of each outcome."""

    @cached_property
    def masses(self) -> list[Number]:
        keep(len(values := self.values))
        return values


def _as(kind: type[Kind], value: object) -> Kind:
    if not isinstance(value, kind):
        raise Rejected(f"an operand is no {kind.__name__.lower()}")
    return value


def _has(operands: Sequence[object], *kinds: type) -> bool:
    return any(map(isinstance, operands, repeat(kinds)))


def key(value: object) -> Hashable:
    """The same for two values exactly when they are equal. A gamble equals the list of its values."""
    spend(20)
    if isinstance(value, Gamble):
        keep(len(values := value.values))
        return tuple(values)
    if isinstance(value, Set):
        return frozenset(value.members)
    if isinstance(value, list):
        keep(8 + len(value))
        return tuple(map(key, value))
    if isinstance(value, bool):
        return "true" if value else "false", None  # in Python, True equals 1
    return value if isinstance(value, str) else exact(value)


def _set(items: Sequence[object]) -> Set:
    return Set({key(item): item for item in items})


def _items(collection: object) -> list[object]:
    items = list(collection.members.values()) if isinstance(collection, Set) else _as(list, collection)
    spend(len(items))
    return items


def _arithmetic(operation: str, outcomes: Outcomes, operands: Sequence[object]) -> object:
    is_rational = operation in OPERATIONS and not (operation == "^" and type(operands[-1]) is Fraction)
    if is_rational and are_exact(operands):
        return calculate(operation, operands)
    if _has(operands, LinearForm):
        return models.linear(operation, operands)
    if _has(operands, Gamble):
        return _pointwise(operation, outcomes, operands)
    if _has(operands, Bounds) and _has(operands, reals.Root, reals.Applied):
        return calculate(operation, [_enclosed(operand, _DIGITS_BESIDE_BOUNDS) for operand in operands])
    if not is_rational or _has(operands, reals.Root, reals.Applied):
        found = reals.OPERATIONS[operation](*map(_real, operands))
        return calculate("+", [found]) if isinstance(found, Fraction) else found
    return calculate(operation, operands)


def _spend_on_parts(number: object) -> None:
    """Terms may share their parts, and the work on a real number is that on all its parts written out."""
    spend(20)
    for operand in number.operands if isinstance(number, reals.Applied) else ():
        _spend_on_parts(operand)


def _real(value: object) -> reals.Real:
    _spend_on_parts(value)
    return value if isinstance(value, reals.Root | reals.Applied) else Fraction(exact(value))


def _pointwise(operation: str, outcomes: Outcomes, operands: Sequence[object]) -> Gamble:
    require(operation not in ("sqrt", "exp", "log", "implies"), f"'{operation}' does not apply to a gamble")
    return Gamble(outcomes, operation, [Gamble.of(outcomes, operand) for operand in operands])


def _relation(relation: str, outcomes: Outcomes, operands: Sequence[object]) -> object:
    left, right = operands
    if are_exact(operands):
        return compare(relation, left, right)
    if _has(operands, LinearForm):
        return models.assumed(relation, left, right)
    if _has(operands, Gamble):
        return _pointwise(relation, outcomes, operands)
    if _has(operands, reals.Root, reals.Applied):
        return _compare_reals(relation, left, right)
    return compare(relation, left, right)


def _enclosed(value: object, digits: int) -> object:
    return Bounds(*reals.enclose(_real(value), digits)) if isinstance(value, reals.Root | reals.Applied) else value


def _compare_reals(relation: str, *sides: object) -> Truth:
    if not _has(sides, Bounds, Infinite) and _real(sides[0]) == _real(sides[1]):
        return 0 in RELATIONS[relation]
    for digits in _DIGITS:
        if (found := compare(relation, *(_enclosed(side, digits) for side in sides))) is not None:
            return found
        if digits == _DIGITS[0] and not _has(sides, Bounds) and reals.are_same_sum_of_logarithms(*map(_real, sides)):
            return 0 in RELATIONS[relation]
    return None


def _logic(connective: str, outcomes: Outcomes, operands: Sequence[object]) -> object:
    if connective == "and" and _has(operands, Assumed):
        return models.joined(operands)
    return _pointwise(connective, outcomes, operands) if _has(operands, Gamble) else connect(connective, operands)


def _equal(outcomes: Outcomes, left: object, right: object) -> bool:
    """Lists are equal place by place. A set equals a set or a list that has the same members."""
    if _has((left, right), Set):
        left, right = _set(_items(left)), _set(_items(right))
    return key(left) == key(right)


def _item(outcomes: Outcomes, items: object, place: object) -> object:
    require(whole(place) >= 1, "the places of a list count from 1")
    return _as(list, items)[whole(place) - 1]


def _size(outcomes: Outcomes, collection: object) -> int:
    return len(_items(collection))


def _occurrences(outcomes: Outcomes, values: object, sample: object) -> list[int]:
    counts = Counter(map(key, _as(list, sample)))
    return [counts[key(value)] for value in _as(list, values)]


def _count_outcomes(outcomes: Outcomes, event: object) -> int:
    return _as(Gamble, event).indicator.count(1)


def _constant(outcomes: Outcomes, number: object) -> Gamble:
    return Gamble.of(outcomes, exact(number))


def _gamble(outcomes: Outcomes, value: object) -> Gamble:
    if isinstance(value, list):
        spend(5 * len(value))
        keep(len(value))
        return Gamble.listing(outcomes, value)
    return _as(Gamble, value)


def _table(outcomes: Outcomes, *pairs: object) -> Gamble:
    """An outcome, its value, the next outcome, and so on. Each possible outcome must have a value."""
    entries = {outcomes.position(outcome): exact(value) for outcome, value in zip(pairs[::2], pairs[1::2], strict=True)}
    require(2 * len(entries) == len(pairs), "a table has an outcome twice")
    return Gamble(outcomes, "table", table=Sparse(None, {**entries}))


def _event(outcomes: Outcomes, *members: object) -> Gamble:
    """The union of some events and outcomes."""
    positions = [outcomes.position(member) for member in members if not isinstance(member, Gamble)]
    listed = Gamble(outcomes, "table", table=Sparse(0, dict.fromkeys(positions, 1)))
    events = [member for member in members if isinstance(member, Gamble)]
    return Gamble(outcomes, "or", [listed, *events]) if events else listed


def _everywhere(outcomes: Outcomes, event: object) -> bool:
    values = _as(Gamble, event).range
    require(values <= {0, 1}, "a gamble stands where an event is needed")
    return values == {1}


def _value_at(outcomes: Outcomes, gamble: object, outcome: object) -> object:
    position = outcomes.position(outcome)
    return _as(Gamble, gamble).values[position if outcomes.possible is None else outcomes.possible.index(position)]


def _measure(outcomes: Outcomes, masses: object) -> Measure:
    gamble = _gamble(outcomes, masses)
    require(min(gamble.range) >= 0 and calculate("+", gamble.values) == 1, "the masses are no measure")
    return Measure(outcomes, "table", table=gamble.table)


def _expectation(outcomes: Outcomes, measure: object, gamble: object) -> object:
    pairs = zip(_as(Measure, measure).masses, Gamble.of(outcomes, gamble).values, strict=True)
    return calculate("+", [mass if value == 1 else calculate("*", (mass, value)) for mass, value in pairs if value])


def _prevision(side: str) -> Callable[..., LinearForm]:
    def prevision(outcomes: Outcomes, gamble: object, given: object = ...) -> LinearForm:
        return LinearForm((Prevision(1, side, _as(Gamble, gamble), None if given is ... else _as(Gamble, given)),))

    return prevision


def _provided(outcomes: Outcomes, value: object, *premises: object) -> object:
    require(all(premise is True for premise in premises), "a premise of the statement is not shown")
    return value


def _extreme(pick: Callable[[set[Number]], Number], outcomes: Outcomes, gamble: object) -> Number:
    return pick(_as(Gamble, gamble).range)


def _desirable(outcomes: Outcomes, gamble: object) -> Assumed:
    return Assumed((Assessment("desirable", _as(Gamble, gamble)),))


def _updated(outcomes: Outcomes, model: object, event: object) -> Model:
    return _as(Model, model).given(_as(Gamble, event))


_WORDS: dict[str, Callable[..., object]] = {
    "list": lambda outcomes, *items: list(items),
    "set": lambda outcomes, *items: _set(items),
    "equal": _equal,
    "item": _item,
    "size": _size,
    "occurrences": _occurrences,
    "count_outcomes": _count_outcomes,
    "constant": _constant,
    "gamble": _gamble,
    "table": _table,
    "event": _event,
    "everywhere": _everywhere,
    "infimum": partial(_extreme, min),
    "supremum": partial(_extreme, max),
    "at": _value_at,
    "measure": _measure,
    "expectation": _expectation,
    "P": _prevision("P"),
    "lower": _prevision("lower"),
    "upper": _prevision("upper"),
    "desirable": _desirable,
    "natural_extension": lambda outcomes, *assumptions: Model(outcomes, models.joined(assumptions)),
    "decomposed_extension": lambda outcomes, *parts: models.DecomposedModel(outcomes, models.joined(parts)),
    "exchangeable_extension": lambda outcomes, *parts: ExchangeableModel(outcomes, models.joined(parts)),
    "given": _updated,
    "provided": _provided,
    "omitted": lambda outcomes, *nothing: None,
}


def apply(operator: str, outcomes: Outcomes, operands: Sequence[object]) -> object:
    if operator in OPERATIONS or operator in ("sqrt", "exp", "log"):
        return _arithmetic(operator, outcomes, operands)
    if operator in RELATIONS:
        return _relation(operator, outcomes, operands)
    if operator in ("not", "and", "or", "implies"):
        return _logic(operator, outcomes, operands)
    if operator not in _WORDS:
        raise Rejected(f"the operator {operator[:40]!r} is unknown")
    return _WORDS[operator](outcomes, *operands)

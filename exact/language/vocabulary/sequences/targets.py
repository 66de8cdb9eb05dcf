"""Targets, and the construction of a sequence that clusters on one."""

from __future__ import annotations

from functools import partial
from typing import Any

from exact.core.gambles import Event
from exact.core.measures import Measure
from exact.errors import InputError
from exact.language.evaluation import recorded
from exact.language.scope import Scope
from exact.language.values import Members, describe, is_number
from exact.language.vocabulary.sequences.making import ABOUT, Letter, letter, letters, library, sequence
from exact.language.words import Words

words = Words()

_SETS = "Target ClusterSet"


def _point(scope: Scope, value: Any) -> Any:
    """A measure, or the point mass on an outcome."""
    found = letter(scope, value)
    return found if isinstance(found, Measure) else scope.measure(list(scope.space.event([found])))


@words.method("Measure Letter", "()")
def _expectation(scope: Scope, measure: Any, *of: Any, **keys: Any) -> Any:
    """``p(f)``, which is a formula if either holds a parameter. A number or a tuple stands for that outcome."""
    if len(of) != 1 or keys:
        raise InputError("a measure takes one gamble, event or outcome, as in p(h). For a condition, divide")
    point, is_outcome = _point(scope, measure), is_number(of[0]) or type(of[0]) is tuple
    values = scope.gamble(scope.space.event([scope.outcome(of[0])]) if is_outcome else of[0])
    point.space.require_same(values.space, "gamble")
    if hasattr(point, "entries"):
        return point.expectation(values)
    if hasattr(values, "entries"):
        return sum(mass * value for mass, value in zip(point, values))
    return library().averages.expectation(point, values)


def target(scope: Scope, value: Any) -> Any:
    """A target, a cluster set, a credal set, a measure, or a set of single measures."""
    value = _point(scope, value) if isinstance(value, Letter | Event) else getattr(value, "target", value)
    if isinstance(value, Members) or (type(value) is list and all(map(is_number, value))):
        points = [_point(scope, item) for item in (value if isinstance(value, Members) else [value])]
        return library().Target(points[0].space if points else scope.space, points)
    if not isinstance(value, library().Target | Measure) and not hasattr(value, "points"):
        raise InputError(
            f"a target such as segment(p, q), path(p, q, r) or {{p}} is needed here, not {describe(value)}"
        )
    return library().targets.as_target(value)


words.definition("target")(target)


def _shape(word: str, scope: Scope, *values: Any) -> Any:
    listing = len(values) == 1 and type(values[0]) is list and not all(map(is_number, values[0]))
    points = [_point(scope, value) for value in (values[0] if listing else values)]
    if not points or (word == "segment" and len(points) != 2):
        raise InputError(f"'{word}' takes {'two' if word == 'segment' else 'one or more'} measures")
    if word in ("segment", "polytope"):
        return library().Target.hull(points[0].space, points)
    return library().Target.path(points[0].space, points, closed=word == "closed_path")


for _word in ("segment", "polytope", "path", "closed_path"):
    words.function(_word)(partial(_shape, _word))


@words.operator("or", _SETS)
def _union(scope: Scope, sign: str, left: Any, right: Any) -> Any:
    return target(scope, left).union(target(scope, right))


@words.operator("in", _SETS)
def _member(scope: Scope, sign: str, item: Any, goal: Any) -> Any:
    if not isinstance(getattr(goal, "target", goal), library().Target):
        return NotImplemented
    return scope.operate("=", recorded(scope, _squared_distance(scope, item, goal), "the squared distance"), 0)


@words.function("squared_distance")
def _squared_distance(scope: Scope, point: Any, goal: Any) -> Any:
    scope.about(ABOUT)
    return target(scope, goal).squared_distance(_point(scope, point))


@words.method(_SETS, "connected")
def _connected(scope: Scope, goal: Any) -> Any:
    return _attainable(scope, goal)


@words.method(_SETS, "attainable")
def _attainable(scope: Scope, goal: Any, measures: Any = None) -> Any:
    scope.about(ABOUT)
    return target(scope, goal).is_attainable(letters(scope, measures))


@words.method(_SETS, "cover")
def _cover(scope: Scope, goal: Any, radius: Any) -> list[Any]:
    return list(target(scope, goal).cover(scope.number(radius)))


@words.method(_SETS, "tour")
def _tour(scope: Scope, goal: Any, gap: Any) -> list[Any]:
    return list(target(scope, goal).tour(scope.number(gap)))


@words.method(_SETS, "chain")
def _chain(scope: Scope, goal: Any, first: Any, last: Any, gap: Any) -> list[Any]:
    return list(target(scope, goal).chain(_point(scope, first), _point(scope, last), scope.number(gap)))


@words.function("approximating_word")
def _word_for(scope: Scope, point: Any, length: Any, *, using: Any = None) -> Any:
    return library().approximating_word(_point(scope, point), scope.whole(length), letters(scope, using))


@words.function("approach")
def _approach(scope: Scope, begun: Any, centre: Any, delta: Any, *, using: Any = None) -> Any:
    return library().approach(sequence(scope, begun), _point(scope, centre), scope.number(delta), letters(scope, using))


@words.function("stay_and_grow")
def _stay_and_grow(scope: Scope, begun: Any, centre: Any, delta: Any, length: Any, *, using: Any = None) -> Any:
    terms = _point(scope, centre), scope.number(delta), scope.whole(length), letters(scope, using)
    return library().stay_and_grow(sequence(scope, begun), *terms)


def _construct(name: str, scope: Scope, goal: Any, tolerances: Any, *, using: Any = None, using_all: Any = None) -> Any:
    if using is not None and using_all is not None:
        raise InputError("give the measures by using: or by using_all:, not by both")
    if isinstance(tolerances, Members):
        raise InputError("a set has no order. Give the tolerances as a list, such as [1/4, 1/8]")
    measures = letters(scope, using if using_all is None else using_all)
    schedule = tolerances if type(tolerances) is list else [tolerances]
    return getattr(library(), name)(target(scope, goal), schedule, measures, recurring=using_all is not None)


for _word in ("construct", "short_construction"):
    words.function(_word)(partial(_construct, _word))


@words.method("Construction", "stage")
def _stage(scope: Scope, built: Any, number: Any) -> Any:
    if not 1 <= scope.whole(number) <= len(built.stages):
        raise InputError(f"the stages of this construction run from 1 to {len(built.stages)}")
    return built.stages[scope.whole(number) - 1]


@words.method("Construction", "full_length")
def _full_length(scope: Scope, built: Any) -> Any:
    if built.full_length is None:
        raise InputError("the full iteration is too large to run for comparison. Ask for construct(..).length")
    return built.full_length


@words.method("Construction", "length")
def _length(scope: Scope, built: Any) -> Any:
    return library().averages.length(built.sequence)


def _confirmed(name: str, scope: Scope, built: Any) -> Any:
    scope.about("every index of the constructed prefix")
    return getattr(built, name)


for _kind, _word in ("Construction", "confirmed"), ("Stage", "tube"), ("Stage", "coverage"):
    words.method(_kind, _word)(partial(_confirmed, _word))

words.expose("Construction", "sequence")
words.expose("Stage", "start", "stop", "radius", "reach")

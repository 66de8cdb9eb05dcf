"""Estimators, and the estimability of intervals."""

from __future__ import annotations

from functools import partial
from typing import Any

from exact.errors import InputError
from exact.language.scope import Scope
from exact.language.vocabulary.datamodels.models import in_turn
from exact.language.vocabulary.sequences.making import rule, sequence
from exact.language.words import Words

words = Words()

words.export("exact.models.processes", "total_variation(any, any, whole)")
words.expose("SlowSequence", "sequence", "checkpoints(whole)", "oscillates(whole)")
words.expose("SelectionBound", "means", "event", "probability", "bound", "hoeffding", "holds")
words.expose("Overlap", "mean", "mixtures", "model")
words.expose(
    "Touch", "point", "sequences(number)", "distance(number, whole)", "divergences(number, whole)", "bound(number)"
)
words.expose("Verdict", "estimator")
words.expose("IntervalEstimator", "estimate(whole, whole)")


def _estimates(name: str, scope: Scope, letters: Any, gamble: Any, n: Any = None, *, window: Any = None) -> Any:
    from exact.models import processes as datamodels

    return getattr(datamodels, name)(sequence(scope, letters), scope.gamble(gamble), n, window)


for _name in ("walley_fine", "walley_fine_trajectory"):
    words.function(_name)(partial(_estimates, _name))


@words.function("slow_sequence")
def _slow(scope: Scope, first: Any, second: Any, gamble: Any, *, window: Any = None, within: Any = None) -> Any:
    from exact.models.processes import SlowSequence

    return SlowSequence(sequence(scope, first), sequence(scope, second), scope.gamble(gamble), window, within)


def _rules(scope: Scope, value: Any) -> list[Any]:
    return [rule(scope, item) for item in scope.items(value)]


@words.function("selection_estimate theoretical_means")
def _selected(scope: Scope, letters: Any, rules: Any, n: Any = None, *, least: Any = 1) -> Any:
    from exact.models.processes import selection_estimate

    return selection_estimate(sequence(scope, letters), _rules(scope, rules), n, least)


@words.function("selection_bound")
def _selection_bound(scope: Scope, measures: Any, rules: Any, n: Any, *, least: Any, within: Any) -> Any:
    from exact.models.processes import SelectionBound
    from exact.models.processes.limits import horizon
    from exact.models.processes.selection import decisions

    blank = scope.space.sequence([scope.space.outcome(0)]) * horizon(n)  # a rule in a file sees only the index
    bits = [decisions(each, blank.length, blank) for each in _rules(scope, rules)]
    return SelectionBound(in_turn(scope, measures), bits, n, least, within)


def _interval(scope: Scope, value: Any) -> tuple[Any, Any]:
    interval = scope.interval(value)
    if not interval.low_closed or not interval.high_closed:
        raise InputError(f"estimability is about closed intervals, so write [a, b], not {interval}")
    return interval.low, interval.high


def _family(scope: Scope, value: Any) -> list[tuple[Any, Any]]:
    return [_interval(scope, item) for item in scope.items(value)]


@words.function("estimable")
def _estimable(scope: Scope, intervals: Any = None, *, length: Any = None) -> Any:
    from exact.models.processes import estimable

    family = None if intervals is None else _family(scope, intervals)
    return estimable(family, length=None if length is None else scope.number(length))


@words.method("Verdict", "obstacle")
def _obstacle(scope: Scope, verdict: Any) -> Any:
    if not hasattr(verdict, "obstacle"):
        raise InputError("only a family that is not estimable has an obstacle")
    return verdict.obstacle


@words.function("interval_estimator")
def _estimator(scope: Scope, intervals: Any, *, margin: Any = None, decay: Any = None) -> Any:
    from exact.models.processes import IntervalEstimator

    return IntervalEstimator(_family(scope, intervals), margin, decay=decay)


@words.method("IntervalEstimator", "is_right")
def _is_right(scope: Scope, estimator: Any, interval: Any, one: Any, n: Any) -> Any:
    return estimator.is_right(_interval(scope, interval), scope.whole(n), scope.space, scope.outcome(one))

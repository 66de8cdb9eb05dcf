"""Estimators, and the estimability of intervals."""

from __future__ import annotations

from fractions import Fraction

from exact.core.answers import Bounds, Listing, Value, Verdict
from exact.core.gambles import Event, Gamble
from exact.core.measures import Measure
from exact.language.signatures import Ends
from exact.language.signatures import vocabulary as words
from exact.language.words.processes import InTurn, Window
from exact.language.words.sequences import AsSequence, Rule
from exact.language.world import World
from exact.models import processes
from exact.models.processes import IntervalEstimator, LocallyPrecise, Overlap, SelectionBound, SlowSequence, Touch
from exact.models.processes.limits import horizon
from exact.models.processes.selection import decisions
from exact.sequences import Sequence


@words.function("total_variation")
def _total_variation(first: LocallyPrecise, second: LocallyPrecise, n: int) -> Value:
    return processes.total_variation(first, second, n)


@words.function("walley_fine walley_fine_trajectory")
def _estimates(
    word: str, letters: AsSequence, gamble: Gamble, n: int | None = None, *, window: Window = None
) -> object:
    estimate = processes.walley_fine if word == "walley_fine" else processes.walley_fine_trajectory
    return estimate(letters, gamble, n, window)


@words.function("slow_sequence")
def _slow(
    first: AsSequence, second: AsSequence, gamble: Gamble, *, window: Window = None, within: Fraction | None = None
) -> SlowSequence:
    return SlowSequence(first, second, gamble, window, within)


@words.method("sequence", SlowSequence)
def _slow_letters(slow: SlowSequence) -> Sequence:
    return slow.sequence


@words.method("checkpoints oscillates", SlowSequence)
def _slow_blocks(word: str, slow: SlowSequence, blocks: int) -> tuple[int, ...] | Verdict:
    return slow.checkpoints(blocks) if word == "checkpoints" else slow.oscillates(blocks)


@words.function("selection_estimate theoretical_means")
def _selected(letters: AsSequence, rules: list[Rule], n: int | None = None, *, least: int = 1) -> Listing[Measure]:
    return processes.selection_estimate(letters, rules, n, least)


@words.function("selection_bound")
def _bound(
    world: World, measures: InTurn, rules: list[Rule], n: int, *, least: int, within: Fraction
) -> SelectionBound:
    blank = world.space.sequence([world.space.outcome(0)]) * horizon(n)  # a rule in a file sees only the index
    return SelectionBound(measures, [decisions(each, n, blank) for each in rules], n, least, within)


@words.method("means event probability bound hoeffding holds", SelectionBound)
def _of_bound(word: str, bound: SelectionBound) -> object:
    return bound.holds() if word == "holds" else getattr(bound, word)


@words.function("estimable")
def _estimable(intervals: list[Ends] | None = None, *, length: Fraction | None = None) -> Verdict:
    return processes.estimable(intervals, length=length)


@words.method("mean mixtures model", Overlap)
def _of_overlap(word: str, overlap: Overlap) -> object:
    return {"mean": overlap.mean, "mixtures": overlap.mixtures, "model": overlap.model}[word]


@words.method("point", Touch)
def _point(touch: Touch) -> Fraction:
    return touch.point


@words.method("sequences bound", Touch)
def _near_the_point(word: str, touch: Touch, alpha: Fraction) -> tuple[LocallyPrecise, ...] | Bounds:
    return touch.sequences(alpha) if word == "sequences" else touch.bound(alpha)


@words.method("distance", Touch)
def _distance(touch: Touch, alpha: Fraction, n: int) -> Value:
    return touch.distance(alpha, n)


@words.method("divergences", Touch)
def _divergences(touch: Touch, alpha: Fraction, n: int | None = None) -> tuple[Bounds, ...]:
    return touch.divergences(alpha, n)


@words.function("interval_estimator")
def _estimator(intervals: list[Ends], *, margin: object = None, decay: Fraction | None = None) -> IntervalEstimator:
    return IntervalEstimator(intervals, margin, decay=decay)


@words.method("estimate", IntervalEstimator)
def _estimate(estimator: IntervalEstimator, ones: int, n: int) -> Listing[Fraction | None]:
    return estimator.estimate(ones, n)


@words.method("is_right", IntervalEstimator)
def _is_right(world: World, estimator: IntervalEstimator, interval: Ends, one: object, n: int) -> Event:
    return estimator.is_right(interval, n, world.space, world.outcome(one)).as_event()

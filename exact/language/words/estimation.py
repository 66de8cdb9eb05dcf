"""Estimators, and the estimability of intervals."""

from __future__ import annotations

from fractions import Fraction
from typing import Annotated

from exact.core.answers import Bounds, Listing, Value, Verdict
from exact.core.gambles import Event, Gamble
from exact.core.measures import Measure
from exact.language.signatures import Ends
from exact.language.signatures import vocabulary as words
from exact.language.words.processes import InTurn, Window
from exact.language.words.sequences import AsFinite, AsSequence, Rule
from exact.language.world import World
from exact.models import processes
from exact.models.processes import IntervalEstimator, LocallyPrecise, Overlap, SelectionBound, SlowSequence, Touch
from exact.models.processes.intervals import MarginLike
from exact.models.processes.limits import horizon
from exact.models.processes.selection import decisions
from exact.sequences import Sequence


@words.function("total_variation")
def _total_variation(first: LocallyPrecise, second: LocallyPrecise, n: int) -> Value:
    """The total variation distance between two precise data models, on their first ``n`` steps."""
    return processes.total_variation(first, second, n)


@words.function("walley_fine walley_fine_trajectory")
def _estimates(
    word: str, letters: AsSequence, gamble: Gamble, n: int | None = None, *, window: Window = None
) -> object:
    """``walley_fine`` is the least and the greatest running average of the gamble, from index ``window(n)`` to ``n``.
    ``walley_fine_trajectory`` lists the Walley-Fine estimates for every length up to ``n``.
    """
    estimate = processes.walley_fine if word == "walley_fine" else processes.walley_fine_trajectory
    return estimate(letters, gamble, n, window)


@words.function("slow_sequence")
def _slow(
    first: AsFinite, second: AsFinite, gamble: Gamble, *, window: Window = None, within: Fraction | None = None
) -> SlowSequence:
    """Repeats two words in turn, so slowly that the Walley-Fine estimates do not converge."""
    return SlowSequence(first, second, gamble, window, within)


@words.method("sequence", SlowSequence)
def _slow_letters(slow: SlowSequence) -> Sequence:
    """The letters of the slow sequence."""
    return slow.sequence


@words.method("checkpoints oscillates", SlowSequence)
def _slow_blocks(word: str, slow: SlowSequence, blocks: int) -> tuple[int, ...] | Verdict:
    """``checkpoints`` lists the indices at which the first blocks of the slow sequence end.
    ``oscillates`` says that the Walley-Fine estimates swing between the two averages on the first blocks.
    """
    return slow.checkpoints(blocks) if word == "checkpoints" else slow.oscillates(blocks)


@words.function("selection_estimate theoretical_means")
def _selected(letters: AsSequence, rules: list[Rule], n: int | None = None, *, least: int = 1) -> Listing[Measure]:
    """``selection_estimate`` or ``theoretical_means`` lists the average letter along each selection rule."""
    return processes.selection_estimate(letters, rules, n, least)


@words.function("selection_bound")
def _bound(
    world: World, measures: InTurn, rules: list[Rule], n: int, *, least: int, within: Fraction
) -> SelectionBound:
    """Compares the chance that the frequencies along some rule miss their means with two bounds on it."""
    blank = world.space.sequence([world.space.outcome(0)]) * horizon(n)  # a rule in a file sees only the index
    return SelectionBound(measures, [decisions(each, n, blank) for each in rules], n, least, within)


@words.method("means event probability bound hoeffding holds", SelectionBound)
def _of_bound(word: str, bound: SelectionBound) -> object:
    """``means`` lists the theoretical mean along each rule.
    ``event`` is the event that the frequencies along some rule miss their mean.
    ``probability`` is the exact chance that the frequencies along some rule miss their mean.
    ``bound`` encloses Fröhlich and Williamson's bound on the chance of a miss.
    ``hoeffding`` encloses Hoeffding's bound on the chance of a miss.
    ``holds`` says that the chance of a miss is within Fröhlich and Williamson's bound.
    """
    return bound.holds() if word == "holds" else getattr(bound, word)


@words.function("estimable")
def _estimable(intervals: list[Ends] | None = None, *, length: Fraction | None = None) -> Verdict:
    """Says that zeros and ones can reveal which interval of the family their chances range over."""
    return processes.estimable(intervals, length=length)


@words.method("mean mixtures model", Overlap)
def _of_overlap(word: str, overlap: Overlap) -> object:
    """``mean`` is a chance that lies inside both intervals.
    ``mixtures`` has, for each interval, the mixture of its ends that has the common mean.
    ``model`` is the law that both mixtures give to the outcomes.
    """
    return getattr(overlap, word)


@words.method("point", Touch)
def _point(touch: Touch) -> Fraction:
    """The end that the two intervals share."""
    return touch.point


@words.method("sequences bound", Touch)
def _near_the_point(word: str, touch: Touch, alpha: Fraction) -> tuple[LocallyPrecise, ...] | Bounds:
    """``sequences`` has one law for each interval, whose step ``i`` takes the far end with chance ``alpha / i``.
    ``bound`` encloses Pinsker's bound on the distance between the laws of the two intervals.
    """
    return touch.sequences(alpha) if word == "sequences" else touch.bound(alpha)


@words.method("distance", Touch)
def _distance(touch: Touch, alpha: Fraction, n: int) -> Value:
    """The total variation distance between the laws of the two intervals, on ``n`` steps."""
    return touch.distance(alpha, n)


@words.method("divergences", Touch)
def _divergences(touch: Touch, alpha: Fraction, n: int | None = None) -> tuple[Bounds, ...]:
    """Encloses the Kullback-Leibler divergence from the iid law at the common end to the law of each interval."""
    return touch.divergences(alpha, n)


@words.function("interval_estimator")
def _estimator(
    intervals: list[Ends],
    *,
    margin: Annotated[MarginLike, lambda file, value: value] | None = None,
    decay: Fraction | None = None,
) -> IntervalEstimator:
    """Cattaneo's estimator of which interval in the family holds the chances."""
    return IntervalEstimator(intervals, margin, decay=decay)


@words.method("estimate", IntervalEstimator)
def _estimate(estimator: IntervalEstimator, ones: int, n: int) -> Listing[Fraction | None]:
    """The estimated ends of the interval, after so many ones in ``n`` steps."""
    return estimator.estimate(ones, n)


@words.method("is_right", IntervalEstimator)
def _is_right(world: World, estimator: IntervalEstimator, interval: Ends, one: object, n: int) -> Event:
    """The event that the estimate after ``n`` steps is this interval."""
    return estimator.is_right(interval, n, world.space, world.outcome(one)).as_event()

"""Seeded sampling with exact probabilities."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import accumulate, islice
from random import Random

from exact.core.measures import Measure
from exact.core.spaces import MeasureLike, Outcome, Space
from exact.errors import InputError, LimitError
from exact.limits import MAX_OUTCOMES
from exact.models.processes.measures import checked_measure
from exact.numbers.rationals import whole


def draw(
    space: Space,
    measures: Iterator[MeasureLike],
    allows: Callable[[Measure], bool],
    past: list[Outcome],
    n: int,
    seed: int,
) -> list[Outcome]:
    """Outcomes, each from a uniform whole number below its measure's denominator. They are also added to ``past``."""
    length, bits = whole(n, "the number of outcomes"), Random(whole(seed, "the seed")).getrandbits
    if length > MAX_OUTCOMES:
        raise LimitError(f"a sample may have at most {MAX_OUTCOMES:,} outcomes")
    outcomes, drawn, previous = list(space), list[Outcome](), object()

    @lru_cache(maxsize=1024)
    def thresholds(measure: Measure) -> list[int]:
        if not allows(measure):
            raise InputError(f"the measure {measure} at step {len(drawn) + 1} is not one of the model's")
        return list(accumulate(measure.vector.numerators))

    for measure in islice(measures, length):
        if measure is not previous:
            previous, sums = measure, thresholds(checked_measure(measure, space))
            size = (sums[-1] - 1).bit_length()
        while (point := bits(size)) >= sums[-1]:
            pass
        drawn.append(outcomes[bisect_right(sums, point)])
        past.append(drawn[-1])
    if len(drawn) < length:
        raise InputError(f"{length:,} outcomes were asked for, but there are only {len(drawn):,} measures")
    return drawn

"""The iteration in the proof of Fröhlich and Williamson's Theorem 3.4 (their section A.2.1)."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import zip_longest

from exact.core.progress import track
from exact.sequences import tours
from exact.sequences.geometry import step_count
from exact.sequences.stages import StagePlan, Tolerance
from exact.sequences.steps import Builder, safe_length
from exact.sequences.targets import Target
from exact.sequences.tours import Leg


def starting_leg(target: Target) -> Leg:
    """The leg that stays at the first vertex, where every tour starts and ends."""
    vertex, weights = target._points[0][0], {0: Fraction(1)}
    return Leg(0, (vertex, vertex), (weights, weights))


def iterate(
    builder: Builder, target: Target, tolerances: Sequence[Tolerance], recurring: bool, most: int = tours.MAX_CENTRES
) -> list[StagePlan]:
    """Append one stage for each tolerance, after an opening that reaches the first centre."""
    rest, size = starting_leg(target), builder.size
    base, walks, centres = rest.ends[0], [], 0
    for tolerance in tolerances:
        walks.append(tours.legs(target, tolerance.epsilon))
        centres += 1 + sum(step_count(*leg.ends, tolerance.epsilon) for leg in walks[-1])
        tours.require_few(centres, most)

    # In the paper's first iteration delta is 4 (k + 1): every ball is the whole simplex, so its tour appends nothing.
    builder.append(builder.single[0])
    builder.grow(base, Fraction(4 * (size + 1)), safe_length(size, tolerances[0].delta))
    builder.approach(base, tolerances[0].delta)

    plans = []
    for tolerance, walk, following in zip_longest(tolerances, walks, tolerances[1:]):
        plan = StagePlan(tolerance, builder.length, [(builder.length, rest)], [builder.length])
        pairs = [(leg, centre) for leg in walk for centre in tours.along(leg.ends[0], leg.ends[1], tolerance.epsilon)]
        for leg, centre in track(pairs, "Building a stage", len(pairs)):
            builder.approach(centre, tolerance.delta)
            plan.blocks.append((builder.length, leg))
            plan.visits.append(builder.length)
        for member in builder.single if recurring else ():
            builder.append(member)
            builder.approach(base, tolerance.delta)
            plan.blocks.append((builder.length, rest))
        if following:
            builder.grow(base, tolerance.delta, safe_length(size, following.delta))
            builder.approach(base, following.delta)
            plan.blocks.append((builder.length, rest))
        plans.append(plan)
    return plans

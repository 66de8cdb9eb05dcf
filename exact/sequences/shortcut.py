"""One stage in few letters.

Fröhlich and Williamson's iteration repeats a word of the next centre, so it slows down at each one. This heads for the
far side of the hull of the measures instead, stops short of each corner, spreads the letters of a word evenly, and
tours once.
"""

from __future__ import annotations

from fractions import Fraction
from itertools import chain, count, pairwise
from math import floor, lcm

from exact.numbers.vectors import Vector
from exact.sequences import nodes, tours
from exact.sequences.geometry import ScaledPoint, Weights, combination, squared_distance, step_count
from exact.sequences.iteration import starting_leg
from exact.sequences.nodes import SequenceNode
from exact.sequences.stages import StagePlan, Tolerance
from exact.sequences.steps import Builder
from exact.sequences.targets import Target
from exact.solver import LinearProgram, Optimal, Row

_SLICES = 1024


def _rounded(weights: Weights, length: int) -> dict[int, int]:
    """Whole numbers in about these proportions, by largest remainders."""
    times = {place: floor(weight * length) for place, weight in weights.items()}
    by_remainder = sorted(weights, key=lambda place: times[place] - weights[place] * length)
    for place in by_remainder[: length - sum(times.values())]:
        times[place] += 1
    return times


def _even_word(builder: Builder, weights: Weights, error: Fraction) -> SequenceNode:
    """A short word whose average is within ``error`` of a mixture, with its letters spread evenly."""
    aim = combination(builder.hull, weights)
    for length in chain(range(1, 16), (2**power for power in count(4))):
        times = _rounded(weights, length)
        average = combination(builder.hull, {place: Fraction(n, length) for place, n in times.items()})
        if squared_distance(average, aim) <= error**2:
            break
    slices = min(length, _SLICES)
    word = nodes.join(
        nodes.repeat(builder.single[place], (2 * b * n + slices) // (2 * slices) - (2 * a * n + slices) // (2 * slices))
        for a, b in pairwise(range(slices + 1))
        for place, n in times.items()
    )
    return nodes.word(list(nodes.walk(word))) if length <= 16 * _SLICES else word


def _far_side(hull: list[ScaledPoint], x: ScaledPoint, corner: ScaledPoint) -> tuple[Weights, Fraction]:
    """Where the ray from ``x`` through a corner leaves the hull, and how many times as far as the corner that is."""
    gap, rows = corner.minus(x), []
    scale = lcm(gap.scale, *(point.scale for point in hull))
    for outcome, entry in enumerate(x.entries):
        masses = [point.entries[outcome] * (scale // point.scale) for point in hull]
        row = Vector([*masses, -gap.entries[outcome] * (scale // gap.scale)], scale)
        rows.append(Row(row.numerators, Fraction(entry * row.denominator, x.scale), equal=True))
    best = LinearProgram(len(hull) + 1, rows).minimise([0] * len(hull) + [-1])
    assert isinstance(best, Optimal)
    return {place: weight for place, weight in best.point.items() if place < len(hull)}, -best.value


def _spell(builder: Builder, word: SequenceNode, length: int) -> None:
    builder.append(nodes.cut(nodes.repeat(word, length // word.length + 1), 0, length))


def sweep(builder: Builder, target: Target, tolerance: Tolerance, opening: int, recurring: bool) -> StagePlan:
    """Append an opening of that many letters and one tour. The longer the opening, the truer the course."""
    (epsilon, delta), rest = tolerance, starting_leg(target)
    thin = all(len(part) <= 2 for part in target.parts)
    shortfall = delta / 2 + min(epsilon, delta) * thin
    walk = tours.legs(target, epsilon, closed=False)
    tours.require_few(sum(step_count(*leg.ends, delta) for leg in walk))
    _spell(builder, _even_word(builder, builder.weights(rest.ends[0]), delta / 8), opening)
    plan = StagePlan(tolerance, builder.length, [], [builder.length])
    for member in builder.single if recurring else ():
        builder.append(member)
    plan.blocks.append((builder.length, rest))
    for leg in walk:
        x, before = builder.average(), builder.length
        if squared_distance(x, leg.ends[1]) > shortfall**2:
            weights, overshoot = _far_side(builder.hull, x, leg.ends[1])
            share = (1 - Fraction(64, step_count(x, leg.ends[1], shortfall / 64))) / overshoot
            marks = step_count(x, leg.ends[1], delta / 4)
            # To move a share s of the way to the far side takes s / (1 - s) times the letters so far.
            whole, step = share.denominator * marks, share.numerator
            plan.visits.extend(-(before * whole // (step * mark - whole)) for mark in range(1, marks + 1))
            _spell(builder, _even_word(builder, weights, delta / 8), plan.visits[-1] - before)
            plan.blocks.append((builder.length, leg))
    return plan

"""Whether a target is the same set as a polygonal line."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from exact.core.measures import Measure
from exact.numbers.vectors import dot, quotient
from exact.sequences.geometry import ScaledPoint, between

if TYPE_CHECKING:
    from exact.sequences.targets import Target

Segment = tuple[ScaledPoint, ScaledPoint]


def _place(segment: Segment, x: ScaledPoint) -> Fraction | None:
    """Where a point is on the line from the segment's start, at 0, to its end, at 1. None if it is off the line."""
    gap, edge = x.minus(segment[0]), segment[1].minus(segment[0])
    along, length = dot(gap.entries, edge.entries), dot(edge.entries, edge.entries)
    if not length:
        return None if any(gap.entries) else Fraction(0)
    on_line = along**2 == dot(gap.entries, gap.entries) * length
    return quotient(along * edge.scale, length * gap.scale) if on_line else None


def _ends(part: Sequence[ScaledPoint]) -> Segment | None:
    """The ends of a convex part, if it is a point or a segment."""
    places = {vertex: _place((part[0], part[-1]), vertex) for vertex in part}
    order = sorted((place, vertex) for vertex, place in places.items() if place is not None)
    return (order[0][1], order[-1][1]) if len(order) == len(places) else None


def _holds(segments: Sequence[Segment], x: ScaledPoint) -> bool:
    return any((place := _place(segment, x)) is not None and 0 <= place <= 1 for segment in segments)


def _missed(segment: Segment, others: Sequence[Segment]) -> ScaledPoint | None:
    """A point of the segment that is on none of the others."""
    ends = ([_place(segment, end) for end in other] for other in others)
    spans = sorted((min(a, b), max(a, b)) for a, b in ends if a is not None and b is not None)
    low, high = Fraction(0), Fraction(1)
    for start, stop in spans:
        if start > low:
            high = min(high, start)
            break
        low = max(low, stop)
    # Each of the others crosses the gap from low to high at most once.
    tries = (between(*segment, low + (high - low) / count) for count in range(2, len(others) + 3))
    return next((x for x in tries if not _holds(others, x)), None) if low < high else None


def compare_with_line(line: Target, target: Target) -> tuple[bool, str, Measure | None]:
    """Whether a cluster set is the target, why, and a point that is in only one of them."""
    edges, parts = ([ends for part in each._points if (ends := _ends(part))] for each in (line, target))
    if len(parts) < len(target.parts):
        return False, f"the target has a part of two or more dimensions, but the cluster set is {line}", None
    sides = (edges, parts, "a cluster point outside the target"), (parts, edges, "in the target, but no cluster point")
    for segments, others, wording in sides:
        for segment in segments:
            if point := _missed(segment, others):
                measure = point.measure(line.space)
                return False, f"{measure} is {wording}: the cluster set is {line}", measure
    return True, f"the cluster set is {line}", None

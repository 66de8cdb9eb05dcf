"""The double description method in any ordered field (Motzkin, Raiffa, Thompson and Thrall, 1953).

The libraries that list extreme rays take whole numbers only.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product

from exact.numbers.vectors import dot, primitive

Ray = tuple[int, ...]


def _meeting(inner: Ray, gain: int, other: Ray, value: int) -> Ray:
    """The combination of two vectors at which a form with these values is zero. The ``gain`` is positive."""
    return other if type(value) is int and not value else primitive(gain * y - value * x for x, y in zip(inner, other))


def generators_in_any_field(width: int, inequalities: Sequence[Ray]) -> tuple[list[Ray], list[Ray]]:
    """The extreme rays and a basis of the lines of the cone on which each form is nonnegative."""
    lines = [tuple(int(x == place) for x in range(width)) for place in range(width)]
    rays: list[tuple[Ray, set[int]]] = []  # each with the inequalities that are tight at it
    for place, form in enumerate(inequalities):
        by_simplicity = sorted(lines, key=lambda line: type(dot(form, line)) is not int)  # a number needs no sign
        if (pivot := next((line for line in by_simplicity if dot(form, line)), None)) is None:
            rays = _cut(rays, [dot(form, ray) for ray, _ in rays], place)
            continue
        # Half of the line becomes a ray, and all else slides along it to the boundary.
        inner = pivot if dot(form, pivot) > 0 else tuple(-entry for entry in pivot)
        gain = dot(form, inner)
        lines = [_meeting(inner, gain, line, dot(form, line)) for line in lines if line is not pivot]
        rays = [(_meeting(inner, gain, ray, dot(form, ray)), tight | {place}) for ray, tight in rays]
        rays.append((inner, set(range(place))))
    return [ray for ray, _ in rays], lines


def _cut(rays: list[tuple[Ray, set[int]]], values: list[int], place: int) -> list[tuple[Ray, set[int]]]:
    """The rays that stay, and one between each two adjacent ones on opposite sides."""
    inside = [(ray, tight, value) for (ray, tight), value in zip(rays, values) if value > 0]
    outside = [(ray, tight, value) for (ray, tight), value in zip(rays, values) if value < 0]
    kept = [(ray, tight if value else tight | {place}) for (ray, tight), value in zip(rays, values) if value >= 0]
    for (inner, first, gain), (outer, second, loss) in product(inside, outside):
        if sum(first & second <= tight for _, tight in rays) == 2:
            kept.append((_meeting(inner, gain, outer, loss), first & second | {place}))
    return kept

"""Mixtures of independent, identically distributed variables. They are exchangeable at every length."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from operator import mul

from exact.core.certificates import Json
from exact.core.gambles import Gamble
from exact.core.measures import Measure
from exact.core.spaces import Space
from exact.core.variables.counts import CountSpace, count_vectors
from exact.models.exchangeability.bernstein import Bernstein
from exact.models.exchangeability.frames import CountFrame
from exact.numbers.rational_functions import current_point
from exact.numbers.rationals import power, text
from exact.numbers.vectors import Vector
from exact.solver.simplices import Shares

_GRIDS = (1, 2, 6, 12, 60, 120, 840)  # denominators with many divisors, so that simple fractions are hit


@dataclass(frozen=True)
class MixtureFrame(CountFrame):
    """The outcomes of ``space`` are mass functions for one variable. A gamble goes to its polynomial at each."""

    def image(self, gamble: Gamble) -> Vector:
        points, seen = list(self.space), self.groups[0].seen
        is_constant = gamble.space.size == 1
        values = Vector.constant(gamble.min(), len(points)) if is_constant else Bernstein(gamble).at(points)
        return (
            values.times(Vector.of([prod(map(pow if current_point() else power, point, seen)) for point in points]))
            if seen
            else values
        )

    def note(self) -> str:
        return (
            f"The outcomes below are the chances of {self.groups[0].base.names()} in independent draws, and a measure "
            "mixes them. Each gamble stands for its expectation under those chances"
            + (", times the chance of the observed sample." if self.groups[0].seen else ".")
        )


def candidates(base: Space, fineness: int, most: int, hints: Iterable[Measure]) -> Space:
    """Chances worth mixing: a grid of at most ``most`` points, and the frequencies in measures on count vectors."""
    size = len(base)
    finest = 2 if current_point() else max(fineness, 12)  # each point may cut the range of a parameter in two
    steps = max((n for n in _GRIDS if n <= finest and count_vectors(n, size) <= most), default=1)
    grid = (_frequencies(counts) for counts in CountSpace(base, steps))
    hinted = (point for measure in hints for point in _hinted(measure))
    return Space(list(dict.fromkeys([*grid, _frequencies([1] * size), *hinted])))


def _frequencies(counts: Iterable[int]) -> Shares:
    entries = list(counts)
    total = sum(entries)
    return tuple(Fraction(count, total) for count in entries)


def _hinted(measure: Measure) -> Iterator[Shares]:
    """The frequencies that the measure holds possible, and their mean if that is simple."""
    masses = {place: measure.vector[place] for place in measure.vector.support()}
    points = [_frequencies(measure.space.outcome(place)) for place in masses]
    yield from points
    mean = tuple(sum(map(mul, masses.values(), column), Fraction(0)) for column in zip(*points))
    if all(chance.denominator <= 10**6 for chance in mean):
        yield mean


def mixture_proof(points: Space, **layered: list[Json]) -> Json:
    """Lists of layers, renumbered to the few points that they use."""
    every_layer = [layer for layers in layered.values() for layer in layers]
    used = sorted({int(place) for layer in every_layer for place in layer}) or [0]
    numbers = {str(place): str(number) for number, place in enumerate(used)}
    proof: Json = {"points": [list(map(text, points.outcome(place))) for place in used]}
    for name, layers in layered.items():
        proof[name] = {"layers": [{numbers[place]: mass for place, mass in layer.items()} for layer in layers]}
    return proof

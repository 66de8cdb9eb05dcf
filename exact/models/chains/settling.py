"""A proof that the lower transition operator ``T`` acts linearly on the gambles ``T^n f`` from some ``n`` on.

The proof is a trap: a gamble ``h`` and some points, such that

- ``T^n f`` is a mixture of the points and ``h``,
- each of the next ``m`` steps of ``T`` is linear on their convex hull, and
- those steps keep ``h``, and take each point to a mixture of the points in which ``h`` has a positive share.

Then ``T^(n + k m) f`` tends to ``h``, and obeys a linear recurrence. ``T`` is concave, so it is linear on a hull as
soon as it is additive on the corners. No trap need exist: the best measures may change for ever without a period.

The search reads ``h`` from a linear dependence along the orbit. It then tries a ball around ``h``, and narrow cones
around the direction from which the orbit comes, both within the space that the orbit spans.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import gcd, lcm
from typing import NamedTuple

from exact.core.certificates import Json
from exact.limits import Budget
from exact.models.chains.cones import OrderCone, cones_around
from exact.models.processes.limits import work
from exact.models.processes.recursion import Transitions
from exact.numbers.rational_functions import current_point, unrecorded
from exact.numbers.rings import stand_in
from exact.numbers.vectors import Sparse, Vector, combine, integer_rows, quotient, sparse_json
from exact.solver.echelon import first_dependence, reduced_basis

MAX_DIMENSION = 60  # of the space that the orbit spans
_STARTS = (0, 4, 16, 48, 160)
_WITH_PARAMETERS = ((1, 0), (1, 1), (2, 0), (2, 2), (1, 4), (2, 4))  # few, since a formula grows with each step
_CONE_STARTS = (0, 1, 2, 4, 8)
_PERIODS = (1, 2, 3, 4, 6)  # times that of the graph, since the best measures may have a period of their own
_OPENINGS = (Fraction(1, 4), Fraction(1, 64), Fraction(1, 4096))


class Orbit:
    """The gambles ``T^n f``, as far as they have been needed. Each step is paid from a budget."""

    def __init__(self, transitions: Transitions, gamble: Vector, budget: int) -> None:
        self.transitions, self.gambles, self.budget = transitions.whole, [gamble], Budget(budget)

    def again(self) -> Orbit:
        """The same orbit from its start, on the same budget. What is guessed on it leaves this one as it is."""
        fresh = copy(self)
        fresh.gambles = self.gambles[:1]
        return fresh

    def spend(self, operations: int, like: Sequence[int]) -> None:
        self.budget.spend(operations if current_point() else work(operations, 8 * max(map(int.bit_length, like))))

    def scaled_step(self, values: Sequence[int]) -> Sequence[int]:
        self.spend(10 * self.transitions.size, values)
        return stand_in(self.transitions.step(values))

    def step(self, gamble: Vector) -> Vector:
        return Vector(self.scaled_step(gamble.numerators), gamble.denominator * self.transitions.total)

    def __getitem__(self, steps: int) -> Vector:
        while len(self.gambles) <= steps:
            self.gambles.append(self.step(self.gambles[-1]))
        return self.gambles[steps]

    def at_start(self, gamble: Vector) -> Fraction:
        """The lower prevision of a gamble on the first state."""
        [lower] = self.transitions.lower(gamble.numerators, time=0)
        return quotient(lower, gamble.denominator * self.transitions.total)


class TrappingRegion(NamedTuple):
    """``shares`` has the weights of the points in ``T^start f``, then in the image of each after ``steps``."""

    start: int
    steps: int
    centre: Vector
    points: Sequence[Vector]
    shares: Sequence[Sparse]

    def to_json(self) -> Json:
        gambles = {"centre": self.centre.to_json(), "points": [point.to_json() for point in self.points]}
        return {"start": self.start, "steps": self.steps, **gambles, "shares": list(map(sparse_json, self.shares))}


def find_trap(orbit: Orbit, with_first: bool) -> TrappingRegion | None:
    """``with_first`` asks that the row of the first state acts linearly too."""
    period = _period(orbit.transitions)
    for multiple, start in _WITH_PARAMETERS if current_point() else product(_PERIODS, _STARTS):
        for shape in _shapes(orbit, start, multiple * period):
            if trap := _closed(orbit, shape, start, multiple * period, with_first):
                return trap
    return None


def find_cone(orbit: Orbit, with_first: bool) -> TrappingRegion | None:
    """A trap from ``cones``. Only the signs that the successful one needs are recorded."""
    period = _period(orbit.transitions)
    with unrecorded():
        guide = orbit.again()
        tries = ((start, multiple * period) for multiple in _PERIODS for start in _CONE_STARTS)
        cones = ((cone, start, steps) for start, steps in tries for cone in cones_around(guide[start]))
        found = next((each for each in cones if _kept(guide, *each, with_first)), None)
    return found and _kept(orbit, *found, with_first)


def _kept(orbit: Orbit, cone: OrderCone, start: int, steps: int, with_first: bool) -> TrappingRegion | None:
    """The trap, if so many steps are linear on the cone and stay in it."""
    images = points = cone.points()
    for _ in range(steps):
        total = combine([(1, image) for image in images])
        if with_first and orbit.at_start(total) != sum(map(orbit.at_start, images)):
            return None
        images = list(map(orbit.step, images))
        if orbit.step(total) != combine([(1, image) for image in images]):
            return None
    shares = [found for gamble in (orbit[start], *images) if (found := cone.shares(gamble)) is not None]
    if len(shares) <= len(images):
        return None
    return TrappingRegion(start, steps, Vector.constant(0, cone.size), points, shares)


def _period(transitions: Transitions) -> int:
    """The least common multiple of the periods of the communicating classes."""
    import networkx as nx

    graph = nx.DiGraph(
        (x, y) for x, place in enumerate(transitions.after) for y in transitions.rows[place].successors()
    )
    periods = []
    for states in nx.strongly_connected_components(graph):
        own = graph.subgraph(states)
        depth = nx.single_source_shortest_path_length(own, min(states))
        periods.append(gcd(*(depth[x] + 1 - depth[y] for x, y in own.edges)) or 1)
    return lcm(*periods)


@dataclass(frozen=True)
class _InvariantHull:
    """The hull of ``centre`` and the points ``centre + apex``, plus or minus ``radius`` times one of the ``axes``.

    Each axis is 1 at its own pivot, and 0 at the other pivots and at the ``height``, where the apex is not 0.
    """

    centre: Vector
    apex: Vector
    height: int | None
    axes: Sequence[Vector]
    pivots: Sequence[int]
    radius: Fraction

    def points(self) -> list[Vector]:
        middle = self.centre.plus(1, self.apex)
        return [middle, *(middle.plus(sign * self.radius, axis) for axis in self.axes for sign in (1, -1))]

    def shares(self, gamble: Vector) -> Sparse | None:
        """Weights of the points that leave some to the centre, if the gamble's pivots are those of such a mixture."""
        offset = gamble.plus(-1, self.centre)
        along = Fraction(0) if self.height is None else offset[self.height] / self.apex[self.height]
        aside = [(offset[pivot] - along * self.apex[pivot]) / self.radius for pivot in self.pivots]
        shares = {2 * place + (1 if share > 0 else 2): abs(share) for place, share in enumerate(aside)}
        shares[0] = Fraction(0) if self.height is None else along - sum(map(abs, aside))
        return shares if shares[0] >= 0 and sum(shares.values()) < 1 else None


def _shapes(orbit: Orbit, start: int, period: int) -> Iterator[_InvariantHull]:
    size = min(len(orbit[0]), MAX_DIMENSION)
    for count in sorted({min(size, 4), min(size, 16), size}):
        gambles = [orbit[start + turn * period] for turn in range(count + 1)]
        orbit.spend(count * count * len(gambles[0]), gambles[-1].numerators)
        if (factors := first_dependence(gambles)) is not None:
            break
    else:
        return
    centre = _fixed_part(gambles, factors)
    image = centre
    for _ in range(period):
        image = orbit.step(image)
    if image != centre:
        return
    offset, nothing = gambles[0].plus(-1, centre), Vector.constant(0, len(centre))
    basis = reduced_basis([gamble.plus(-1, centre) for gamble in gambles[: len(factors) + 1]])
    axes, pivots = list(basis.values()), list(basis)
    sizes = [abs(offset[pivot]) for pivot in pivots]
    yield _InvariantHull(centre, nothing, None, axes, pivots, 2 * sum(sizes, Fraction(0)))
    if pivots:
        place = sizes.index(max(sizes))
        others = axes[:place] + axes[place + 1 :], pivots[:place] + pivots[place + 1 :]
        for opening in _OPENINGS if len(pivots) > 1 else _OPENINGS[:1]:
            yield _InvariantHull(centre, offset.plus(1, offset), pivots[place], *others, opening * max(sizes))


def _fixed_part(gambles: Sequence[Vector], factors: Sequence[Fraction]) -> Vector:
    """The part of the first gamble that a linear step keeps, if that takes each gamble to the next.

    The dependence is a polynomial in the step. Its quotient by ``z - 1`` removes all other parts.
    """
    quotient = [sum(factors[: place + 1], Fraction(0)) for place in range(len(factors))]
    if not quotient or quotient[-1] != 1 or not sum(quotient):
        return Vector.constant(0, len(gambles[0]))
    return combine([(factor / sum(quotient), gamble) for factor, gamble in zip(quotient, gambles)])


def _closed(orbit: Orbit, shape: _InvariantHull, start: int, period: int, with_first: bool) -> TrappingRegion | None:
    """Follow the points until they are back in the shape, or until a step is not linear on them."""
    points, transitions = shape.points(), orbit.transitions
    scale = lcm(*(gamble.denominator for gamble in (shape.centre, *points)))
    corners: Sequence[Sequence[int]] = integer_rows([shape.centre, *points])
    for steps in range(1, max(2 if current_point() else 16, 2 * start) * period + 1):
        total = list(map(sum, zip(*corners)))
        if with_first and transitions.lower(total, 0)[0] != sum(transitions.lower(each, 0)[0] for each in corners):
            return None
        corners, scale = list(map(orbit.scaled_step, corners)), scale * transitions.total
        if orbit.scaled_step(total) != list(map(sum, zip(*corners))):
            return None
        turns, rest = divmod(steps, period)
        if not rest and not turns & (turns - 1):  # only after 1, 2, 4, ... turns, since the test costs more than a step
            gambles = [orbit[start], *(Vector(corner, scale) for corner in corners[1:])]
            if (shares := _all_shares(shape, points, gambles)) is not None:
                return TrappingRegion(start, steps, shape.centre, points, shares)
    return None


def _all_shares(shape: _InvariantHull, points: Sequence[Vector], gambles: Sequence[Vector]) -> list[Sparse] | None:
    found = []
    for gamble in gambles:
        shares = shape.shares(gamble)
        if shares is None:
            return None
        mixture = [(share, points[place]) for place, share in shares.items()]
        if combine([(1 - sum(shares.values()), shape.centre), *mixture]) != gamble:
            return None
        found.append(shares)
    return found

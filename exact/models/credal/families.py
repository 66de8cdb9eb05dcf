"""Ready-made models. Each is a ``Model`` whose assessments are the family's definition."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from operator import le
from typing import Any

from exact.core.gambles import Event, Gamble
from exact.core.measures import Measure
from exact.core.parameters.formulas import may_be_nonzero, require, scalar
from exact.core.parameters.questions import varies
from exact.core.spaces import GambleLike, Space
from exact.core.tables import label
from exact.errors import InputError, LimitError
from exact.models.credal.masks import by_event, event_of
from exact.models.desirability.assessments import Assessment, P
from exact.models.desirability.model import Model
from exact.numbers.rationals import Number, shorten
from exact.numbers.vectors import Vector, quotient

MAX_UNIONS = 20_000


def _singletons(space: Space) -> list[Event]:
    return [Event(space, Vector.indicator([index], len(space))) for index in range(len(space))]


def _probabilities(space: Space, values: GambleLike, what: str) -> Gamble:
    if not isinstance(space, Space):
        raise InputError("a ready-made model needs a Space first")
    bounds = space.gamble(values)
    for outcome, value in bounds.items():
        require(
            (value >= 0) & (value <= 1),
            f"the {what} at {label(outcome)} is {label(value)}, which is not between 0 and 1",
        )
    return bounds


def _between(events: list[Event], lower: Gamble, upper: Gamble) -> list[Assessment]:
    return [half for event, low, high in zip(events, lower, upper) for half in P(event).between(low, high)]


def contaminated(measure: Measure, epsilon: Number) -> Model:
    """The linear-vacuous model: all mixtures ``(1 - epsilon) * measure + epsilon * q``, for any measure ``q``.

    >>> from exact import Space, contaminated
    >>> print(contaminated(Space("abc").measure(["1/2", "1/4", "1/4"]), "1/5").upper([1, 0, 0]))
    3/5
    """
    if not isinstance(measure, Measure):
        raise InputError("contamination starts from a measure, as in space.measure(['1/2', '1/2'])")
    share = scalar(epsilon)
    require((share >= 0) & (share <= 1), f"epsilon must be between 0 and 1, not {shorten(label(share))}")
    return Model(measure.space, shrunk(measure, 1 - share))


def shrunk(measure: Measure, share: Any) -> list[Assessment]:
    """Each outcome keeps at least a share of its mass. The share may be a formula in parameters."""
    masses = zip(_singletons(measure.space), map(measure.__getitem__, measure.space) if varies(measure) else measure)
    return [P(one) >= share * mass for one, mass in masses if may_be_nonzero(mass)]


def probability_intervals(space: Space, lower: GambleLike, upper: GambleLike) -> Model:
    """Bounds on the probability of each outcome. The model ``is_coherent`` exactly when all are reachable.

    >>> from exact import Space, probability_intervals
    >>> model = probability_intervals(Space("abc"), ["1/5", "1/5", "1/5"], ["1/2", "1/2", "4/5"])
    >>> print(model.upper([0, 0, 1]), bool(model.is_coherent()))
    3/5 False
    """
    bounds = _probabilities(space, lower, "lower bound"), _probabilities(space, upper, "upper bound")
    return Model(space, _between(_singletons(space), *bounds))


def p_box(space: Space, lower: GambleLike, upper: GambleLike) -> Model:
    """Bounds on the distribution function: on the probability of each outcome together with those listed before it.

    >>> from exact import Space, p_box
    >>> model = p_box(Space([1, 2, 3]), [0, "1/2", 1], ["1/4", "3/4", 1])
    >>> print(model.lower([1, 2, 3]), model.upper([1, 2, 3]))
    2 5/2
    """
    bounds = _probabilities(space, lower, "lower bound"), _probabilities(space, upper, "upper bound")
    for which, bound in zip(("lower", "upper"), bounds):
        values = list(bound)
        for holds in (values[-1] == 1, *map(le, values, values[1:])):
            require(holds, f"the {which} distribution function must never fall, and must end at 1")
    size = len(space)
    return Model(space, _between([event_of(space, (1 << count) - 1) for count in range(1, size)], *bounds))


def belief_function(space: Space, masses: Mapping[Any, Number]) -> Model:
    """The model whose lower probability of an event is the total mass of the focal sets inside it.

    ``masses`` is a dict from nonempty events, or tuples of outcomes, to numbers that sum to 1.

    >>> from exact import Space, belief_function
    >>> model = belief_function(Space("abc"), {("a",): "1/2", ("a", "b"): "1/4", ("b", "c"): "1/4"})
    >>> print(model.lower([1, 1, 0]), model.upper([0, 1, 0]))
    3/4 1/2
    """
    focal = {mask: mass for mask, mass in by_event(space, masses, "masses").items() if may_be_nonzero(mass)}
    for mask, mass in focal.items():
        if varies(mass) or mass < 0 or not mask:
            require(mass >= 0 if mask else mass == 0, f"the mass of {event_of(space, mask)} cannot be {label(mass)}")
    total = sum(focal.values(), Fraction(0))
    require(total == 1, f"the masses sum to {label(total)}, not to 1")
    shares = Vector.of(list(focal.values()))
    assessments = []
    for union in _connected_unions(list(focal)):
        inside = sum(share for mask, share in zip(focal, shares.numerators) if not mask & ~union)
        assessments.append(P(event_of(space, union)) >= quotient(inside, shares.denominator))
    return Model(space, assessments)


def _connected_unions(focal: list[int]) -> list[int]:
    """The unions of focal sets that overlap in a chain. Belief in any other event is a sum of beliefs in these."""
    unions, seen = list(focal), set(focal)
    for union in unions:
        new = {union | mask for mask in focal if union & mask} - seen
        seen |= new
        unions.extend(sorted(new))
        if len(unions) > MAX_UNIONS:
            raise LimitError(f"the focal sets of a belief function may have at most {MAX_UNIONS:,} overlapping unions")
    return unions

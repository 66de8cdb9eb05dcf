"""Ready-made models, whose assessments are the family's definition."""

from __future__ import annotations

from fractions import Fraction
from itertools import accumulate, permutations
from operator import le

from exact.core.gambles import Event, Gamble
from exact.core.labelled import Keyed
from exact.core.measures import Measure
from exact.core.parameters.formulas import Scalar, ScalarLike, maximum, may_be_nonzero, require, scalar
from exact.core.parameters.holders import varies
from exact.core.spaces import GambleLike, Space
from exact.core.tables import label
from exact.errors import InputError, LimitError
from exact.limits import require_model_entries
from exact.models.credal.lattice import bits
from exact.models.credal.masks import by_event, event_of
from exact.models.credal.setfunctions import SetFunction
from exact.models.credal.sets import CredalSet
from exact.models.desirability.assessments import Assessment, P
from exact.models.desirability.model import Model
from exact.numbers.rationals import shorten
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


def contaminated(measure: Measure, epsilon: ScalarLike) -> Model:
    """The linear-vacuous model: all mixtures ``(1 - epsilon) * measure + epsilon * q``, for any measure ``q``.

    >>> from exact import Space, contaminated
    >>> print(contaminated(Space("abc").measure(["1/2", "1/4", "1/4"]), "1/5").upper([1, 0, 0]))
    3/5
    """
    _require_measure(measure, "contamination")
    return Model(measure.space, lower_shares(measure, 1 - varying_proportion(epsilon, "epsilon")))


def _require_measure(measure: object, family: str) -> None:
    if not isinstance(measure, Measure):
        raise InputError(f"{family} starts from a measure, as in space.measure(['1/2', '1/2'])")


def varying_proportion(number: ScalarLike, name: str) -> Scalar:
    """A number from 0 to 1, or a formula that stays there."""
    share = scalar(number)
    require((share >= 0) & (share <= 1), f"{name} must be between 0 and 1, not {shorten(label(share))}")
    return share


def _masses(measure: Measure) -> list[Fraction]:
    return list(map(measure.__getitem__, measure.space) if varies(measure) else measure)


def lower_shares(measure: Measure, share: int | Scalar) -> list[Assessment]:
    """Each outcome keeps at least a share of its mass. The share may be a formula in parameters."""
    masses = zip(_singletons(measure.space), _masses(measure))
    return [P(one) >= share * mass for one, mass in masses if may_be_nonzero(mass)]


def pari_mutuel(measure: Measure, delta: ScalarLike) -> Model:
    """The pari-mutuel model: no event has more than ``1 + delta`` times its probability under ``measure``.

    The upper probability of ``A`` is ``min(1, (1 + delta) * p(A))``, for any ``delta`` of at least 0.

    >>> from exact import Space, pari_mutuel
    >>> model = pari_mutuel(Space("abc").measure(["1/2", "1/4", "1/4"]), "1/5")
    >>> print(model.lower([1, 0, 0]), model.upper([1, 0, 0]))
    2/5 3/5
    """
    _require_measure(measure, "the pari-mutuel model")
    loading = scalar(delta)
    require(loading >= 0, f"delta must be at least 0, not {shorten(label(loading))}")
    bounds = zip(_singletons(measure.space), ((1 + loading) * mass for mass in _masses(measure)))
    return Model(measure.space, [P(one) <= bound for one, bound in bounds if varies(bound) or bound <= 1])


def constant_odds_ratio(measure: Measure, delta: ScalarLike) -> Model:
    """The model in which the odds between any two events keep at least ``1 - delta`` of their value under ``measure``.

    The lower probability of ``A`` is ``(1 - delta) * p(A) / (1 - delta * p(A))``. ``delta`` is at least 0, and below 1.

    >>> from exact import Space, constant_odds_ratio
    >>> model = constant_odds_ratio(Space("abc").measure(["1/2", "1/4", "1/4"]), "1/2")
    >>> print(model.lower([1, 0, 0]), model.upper([1, 0, 0]))
    1/3 2/3
    """
    _require_measure(measure, "the constant odds-ratio model")
    share, space = scalar(delta), measure.space
    require((share >= 0) & (share < 1), f"delta must be at least 0 and below 1, not {shorten(label(share))}")
    require_model_entries(space.size**3)
    outcomes = list(zip(_singletons(space), _masses(measure)))
    pairs = permutations([(one, mass) for one, mass in outcomes if may_be_nonzero(mass)], 2)
    odds = [P(x * other - y * ((1 - share) * mass)) >= 0 for (x, mass), (y, other) in pairs]
    return Model(space, odds + [P(one) <= 0 for one, mass in outcomes if not may_be_nonzero(mass)])


def total_variation_ball(measure: Measure, delta: ScalarLike) -> CredalSet:
    """The measures that differ from ``measure`` by at most ``delta`` on every event, for ``delta`` from 0 to 1.

    It is stated with a bound for each outcome, not for each event: a member keeps at most the given mass of
    each outcome, and moves at most ``delta`` in all. So it is a ``CredalSet``, whose ``model()`` has the facets.

    >>> from exact import Space, total_variation_ball
    >>> ball = total_variation_ball(Space("abc").measure(["1/2", "1/4", "1/4"]), "1/3")
    >>> print(ball.lower([1, 0, 0]), ball.lower([0, 1, 0]), ball.upper([0, 1, 0]))
    1/6 0 7/12
    """
    _require_measure(measure, "the total-variation model")
    sources = Space(["kept", "moved"]) * Space(range(measure.space.size))
    kept = [P(one) <= mass for one, mass in zip(_singletons(sources), _masses(measure))]
    moved = P(sources.event(lambda source: source[0] == "moved")) <= varying_proportion(delta, "delta")
    parts = Model(sources, [*kept, moved]).credal_set()
    return parts.image(lambda source: measure.space.outcome(source[1]), measure.space)


def possibility(space: Space, degrees: GambleLike) -> Model:
    """The model whose upper probability of an event is the greatest degree of possibility in it.

    Each outcome of the ``space`` has a degree from 0 to 1, and at least one has 1.

    >>> from exact import Space, possibility
    >>> model = possibility(Space("abc"), [1, "1/2", "1/5"])
    >>> print(model.upper([0, 1, 1]), model.lower([1, 1, 0]))
    1/2 4/5
    """
    degree = _probabilities(space, degrees, "degree of possibility")
    if varies(degree):
        return _varying_possibility(degree)
    levels = sorted(set(degree.vector))
    if levels[-1] != 1:
        raise InputError(f"some outcome must have the possibility 1, but the greatest is {shorten(label(levels[-1]))}")
    require_model_entries(len(levels) * space.size)
    return Model(space, [P(degree.compare("<=", level)) <= level for level in levels[:-1]])


def _varying_possibility(degree: Gamble) -> Model:
    """The order of the degrees may change, so each event that can be a level set is bounded."""
    require(degree.max() == 1, "some outcome must have the possibility 1")
    degrees = list(degree)
    fixed = sorted((place for place, each in enumerate(degrees) if not varies(each)), key=degrees.__getitem__)
    masks = list(accumulate((1 << place for place in fixed), initial=0))
    for place in set(range(len(degrees))).difference(fixed):
        masks += [mask | 1 << place for mask in masks]
        if len(masks) > MAX_UNIONS:
            raise LimitError(f"degrees of possibility with parameters may allow at most {MAX_UNIONS:,} level sets")
    levels = ((event_of(degree.space, mask), [degrees[place] for place in bits(mask)]) for mask in masks if mask)
    return Model(degree.space, [P(event) <= maximum(*inside) for event, inside in levels])


def probability_intervals(space: Space, lower: GambleLike, upper: GambleLike) -> Model:
    """Bounds ``lower`` and ``upper`` on the probability of each outcome of a space.

    The model ``is_coherent`` exactly when all are reachable.

    >>> from exact import Space, probability_intervals
    >>> model = probability_intervals(Space("abc"), ["1/5", "1/5", "1/5"], ["1/2", "1/2", "4/5"])
    >>> print(model.upper([0, 0, 1]), bool(model.is_coherent()))
    3/5 False
    """
    bounds = _probabilities(space, lower, "lower bound"), _probabilities(space, upper, "upper bound")
    return Model(space, _between(_singletons(space), *bounds))


def p_box(space: Space, lower: GambleLike, upper: GambleLike) -> Model:
    """Bounds on the distribution function: on the probability of each outcome together with those listed before it.

    ``lower`` and ``upper`` have a bound for each outcome of the ``space``.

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
    require_model_entries(2 * size**2)
    firsts = [Event(space, Vector.indicator(range(count), size)) for count in range(1, size)]
    return Model(space, _between(firsts, *bounds))


def belief_function(space: Space, masses: Keyed[ScalarLike] | SetFunction) -> Model:
    """The model on a space whose lower probability of an event is the total mass of the focal sets inside it.

    ``masses`` is a dict from nonempty events, or tuples of outcomes, to numbers that sum to 1, or a ``SetFunction``.

    >>> from exact import Space, belief_function
    >>> model = belief_function(Space("abc"), {("a",): "1/2", ("a", "b"): "1/4", ("b", "c"): "1/4"})
    >>> print(model.lower([1, 1, 0]), model.upper([0, 1, 0]))
    3/4 1/2
    """
    if isinstance(masses, SetFunction):
        masses.space.require_same(space, "mass function")
        masses = dict(masses.items()) if varies(masses) else masses.nonzero()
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

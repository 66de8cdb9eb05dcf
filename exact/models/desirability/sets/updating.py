"""Updates of a set of gambles, and the set that a model stands for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from exact.core.gambles import Event, Gamble, require_nonempty
from exact.core.spaces import Outcome, Space, is_power
from exact.errors import InputError
from exact.models.desirability.frames import Frame
from exact.models.desirability.inclusion import payoff_and_margin
from exact.models.desirability.losses import require_consistent
from exact.models.desirability.model import Model
from exact.models.desirability.sets.gamble_set import GambleSet
from exact.numbers.rationals import whole


def _called_off(gambles: GambleSet, event: Event, space: Space, places: Sequence[int]) -> GambleSet:
    """The gambles on a space that are members once they are spread over the event, as ``places`` says."""
    spread = GambleSet.unknown(space).linearly(lambda gamble: gamble.pulled_back(gambles.space, places) * event)
    return spread.within(gambles)


def restricted(gambles: GambleSet, event: Event) -> GambleSet:
    require_nonempty(event)
    space = Space(event.outcomes)
    return _called_off(gambles, event, space, [space.index(x) if inside else 0 for x, inside in event.items()])


def observed(gambles: GambleSet, sample: Iterable[Outcome] | None, counts: Mapping[Outcome, int] | None) -> GambleSet:
    space = gambles.space
    if not is_power(space):
        raise InputError("observe is about gambles on a power of one space, such as coin**2")
    base, length = space.factors[0], len(space.factors)
    if isinstance(sample, Iterable) and not isinstance(sample, Mapping) and counts is None:
        seen = tuple(base.outcome(base.index(outcome)) for outcome in sample)
        size, event = len(seen), space.event(lambda x: x[: len(seen)] == seen)
    elif sample is None and isinstance(counts, Mapping):
        urn = +Counter({base.outcome(base.index(x)): whole(n, "a count", least=0) for x, n in counts.items()})
        size, event = urn.total(), space.event(lambda x: Counter(x[: urn.total()]) == urn)
    else:
        raise InputError("give either a sample, as a list, or counts=, as a dict")
    if size >= length:
        raise InputError(f"observing {size} of {length} variables leaves none to predict")
    rest = base ** (length - size)
    return _called_off(gambles, event, rest, [place % rest.size for place in range(space.size)])


def natural_extension(model: Model) -> GambleSet:
    if not isinstance(model, Model) or type(model.subject.frame) is not Frame:
        raise InputError("a plain Model is needed here. For an exchangeable one, take its count_model")
    require_consistent(model.subject)
    space, cone, event = model.space, model.subject.cone, model.subject.frame.observed
    bets = [(bet, [Gamble(space, vector) for vector in payoff_and_margin(cone, bet)]) for bet in cone.bets]
    closed = [payoff for bet, (payoff, _) in bets if bet.closed] + [space.event([outcome]) for outcome in space]
    opened = (GambleSet.generated(space, open=pair) for bet, pair in bets if not bet.closed)
    extension = GambleSet.generated(space, closed=closed).union(*opened).conical_hull()
    return extension if event is None else extension.restricted(event)

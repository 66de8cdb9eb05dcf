"""What a set of gambles can be updated on: an event, a sample, or the counts in a sample."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from exact.core.gambles import Event, Gamble, require_nonempty
from exact.core.labelled import by_label
from exact.core.spaces import Outcome, Space, is_power
from exact.errors import InputError
from exact.numbers.rationals import whole


class Update(NamedTuple):
    """Each outcome of the ``event`` stands for the outcome of the new ``space`` that has its entry in ``places``."""

    event: Event
    space: Space
    places: Sequence[int]

    def called_off(self, gamble: Gamble) -> Gamble:
        """A gamble on the new space as one on the old, which pays 0 outside the event."""
        return gamble.pulled_back(self.event.space, self.places) * self.event


def on_event(event: Event) -> Update:
    require_nonempty(event)
    space = Space(event.outcomes)
    return Update(event, space, [space.index(x) if inside else 0 for x, inside in event.items()])


def on_sample(space: Space, sample: Iterable[Outcome] | None, counts: Mapping[Outcome, int] | None) -> Update:
    if not is_power(space):
        raise InputError("observe is about gambles on a power of one space, such as coin**2")
    counts = by_label(counts)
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
    return Update(event, rest, [place % rest.size for place in range(space.size)])

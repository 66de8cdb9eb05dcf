"""Ready-made events, from Fröhlich and Williamson, Data Models With Two Manifestations of Imprecision."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from math import ceil, floor
from typing import TypeAlias, cast, overload

from exact.core.arguments import in_order, positive, require_one_of
from exact.core.certificates import Json
from exact.core.gambles import Event, Gamble
from exact.core.measures import Measure
from exact.core.parameters.formulas import Formula
from exact.core.parameters.whole import is_varying_count
from exact.core.spaces import Space
from exact.core.tables import listed
from exact.core.variables import VariableEvent, VariableGamble, intersection
from exact.core.variables.counts import CountSpace
from exact.core.variables.diagrams import CountDiagram, Diagram, Move, explore
from exact.core.variables.formulas import holds_formulas, rearranged
from exact.core.variables.leaves import PathEvent
from exact.errors import InputError, LimitError
from exact.models.processes.any_step import ShiftedGamble
from exact.models.processes.limits import horizon, require_work
from exact.models.processes.measures import Measures, listed_measures
from exact.models.processes.paths import as_path, base_of
from exact.models.processes.windows import Window, window_start
from exact.numbers.rationals import Number, rational, text

_MAX_OUTCOMES_FOR_ALL_EVENTS = 12

# The states of two diagrams. None is a path that has left the event.
_Sums: TypeAlias = tuple[int, int, int] | None
_Passage: TypeAlias = tuple[int, bool] | None


def one_step(gamble: object) -> Gamble:
    """A gamble that was made on the space of one step."""
    if not isinstance(gamble, Gamble) or isinstance(gamble, VariableGamble):
        raise InputError("give a gamble or an event on one step, made with space.gamble or space.event")
    return gamble


def _subsets(space: Space) -> list[tuple[int, ...]]:
    """One of each nontrivial event and its complement."""
    if len(space) > _MAX_OUTCOMES_FOR_ALL_EVENTS:
        raise LimitError(f"an event about all events needs at most {_MAX_OUTCOMES_FOR_ALL_EVENTS} outcomes")
    return [subset for size in range(1, len(space)) for subset in combinations(range(len(space) - 1), size)]


@dataclass(frozen=True, repr=False)
class Rectangle(PathEvent):
    sides: tuple[Event, ...]

    def build(self) -> Diagram:
        """The outcomes of a step are of two kinds, in its side or not, and one of each is explored."""
        bits = [side.vector.numerators for side in self.sides]

        def move_at(step: int) -> Move[int]:
            kinds = int(0 not in bits[step - 1]), int(1 in bits[step - 1])  # an absent kind acts as the other
            return lambda inside, kind: inside and kinds[kind]

        by_kind = explore(2, self.length, 1, move_at, int)
        layers = [list(map(layer.__getitem__, own)) for layer, own in zip(by_kind.layers, bits)]
        return Diagram(len(self.space), self.length, by_kind.leaves, layers)

    def to_json(self) -> Json:
        return {"type": "rectangle", "sides": [side.to_json() for side in self.sides]}

    def describe(self) -> str:
        return f"the rectangle {listed(map(str, self.sides), self.length)}"


def rectangle(sides: Iterable[Event]) -> VariableEvent:
    """The event that the first outcome is in the first side, the second in the second, and so on.

    >>> from exact import LocallyImprecise, Space, rectangle
    >>> coin = Space("ht")
    >>> model = LocallyImprecise([coin.measure(["1/3", "2/3"]), coin.measure(["2/3", "1/3"])])
    >>> print(model.lower(rectangle([coin.event(["h"]), coin.event(["t"])] * 2)))
    1/81
    """
    given = list(in_order(sides, "the sides of a rectangle")) if isinstance(sides, Iterable) else [sides]
    length = horizon(len(given), "the number of sides of a rectangle")
    space = one_step(given[0]).space
    return VariableEvent.of(Rectangle(space, length, tuple(space.event(one_step(side)) for side in given)))


@overload
def shift(gamble: Gamble, steps: int, space: Space | None = None) -> VariableGamble: ...
@overload
def shift(gamble: Gamble, steps: Formula, space: Space | None = None) -> ShiftedGamble: ...
def shift(gamble: Gamble, steps: int | Formula, space: Space | None = None) -> VariableGamble | ShiftedGamble:
    """The same gamble about the outcomes that follow the first ``steps``.

    Name the ``space`` of one step if that is itself a power of a space. The steps may be a formula in whole-number
    parameters, for a chain or for a data model that offers the same measures at each step.

    >>> from exact import LocallyPrecise, Space, shift
    >>> coin = Space("ht")
    >>> model = LocallyPrecise([coin.measure(["1/3", "2/3"]), coin.measure(["2/3", "1/3"])])
    >>> print(model.lower(coin.event(["h"])), model.lower(shift(coin.event(["h"]), 1)))
    1/3 2/3
    """
    if holds_formulas(gamble):
        fixed = 0 if is_varying_count(steps) else horizon(steps, "a shift", least=0)
        moved = rearranged(gamble, lambda pattern: shift(pattern, fixed, space))
        return ShiftedGamble(moved, steps + 1) if is_varying_count(steps) else cast(VariableGamble, moved)
    if not isinstance(gamble, VariableGamble):
        gamble = as_path(space or base_of(one_step(gamble).space), gamble)
    if is_varying_count(steps):
        return ShiftedGamble(gamble, steps + 1)
    later = horizon(steps, "a shift", least=0)
    horizon(gamble.length + later)
    return gamble.shifted(later)


@dataclass(frozen=True, repr=False)
class WeakLaw(PathEvent):
    measures: tuple[Measure, ...]
    within: Fraction

    def build(self) -> Diagram:
        counts, subsets = CountSpace(self.space, self.length), _subsets(self.space)
        require_work(4 * len(counts) * len(subsets), 0)
        allowed = []
        for subset in subsets:
            masses = [sum(measure.vector[x] for x in subset) for measure in self.measures]
            low, high = self.length * (min(masses) - self.within), self.length * (max(masses) + self.within)
            allowed.append((subset, range(floor(low) + 1, ceil(high))))
        inside = (all(sum(map(c.__getitem__, subset)) in span for subset, span in allowed) for c in counts)
        return CountDiagram.of(len(self.space), self.length, map(int, inside))

    def to_json(self) -> Json:
        measures = [measure.to_json() for measure in self.measures]
        return {"type": "weak_law", "length": self.length, "measures": measures, "within": text(self.within)}

    def describe(self) -> str:
        return f"every relative frequency is within {text(self.within)} of its lower and upper probability"


def weak_law(measures: Measures, n: int, within: Number) -> VariableEvent:
    """The event that ``lower(A) - within < r_n(A) < upper(A) + within`` for every event ``A``.

    ``r_n`` is the relative frequency after ``n`` steps, and the bounds are those of the measures or credal set.

    >>> from exact import LocallyImprecise, Space, weak_law
    >>> coins = [Space("ht").measure(["1/3", "2/3"]), Space("ht").measure(["2/3", "1/3"])]
    >>> print(LocallyImprecise(coins).lower(weak_law(coins, 3, "1/10")))
    2/3
    """
    members = listed_measures(measures)
    return VariableEvent.of(WeakLaw(members[0].space, horizon(n), members, positive(within)))


@dataclass(frozen=True, repr=False)
class Averaging(PathEvent):
    """An event about the averages of a gamble from step ``start`` on."""

    gamble: Gamble
    start: int
    within: Fraction

    def to_json(self) -> Json:
        return {
            "length": self.length,
            "gamble": self.gamble.to_json(),
            "start": self.start,
            "within": text(self.within),
        }


class Convergence(Averaging):
    def build(self) -> Diagram:
        """A state is the sum so far, and the least and greatest final sums that would agree with the past."""
        gains, n = self.gamble.vector.numerators, self.length
        top, bottom = (self.within * self.gamble.vector.denominator).as_integer_ratio()

        def move_at(step: int) -> Move[_Sums]:
            least, most = min(gains) * (n - step), max(gains) * (n - step)

            def move(state: _Sums, outcome: int) -> _Sums:
                if state is None:
                    return None
                total = state[0] + gains[outcome]
                low, high = max(state[1], total + least), min(state[2], total + most)
                if step >= self.start:
                    low = max(low, n * (total * bottom - step * top) // (step * bottom) + 1)
                    high = min(high, (n * (total * bottom + step * top) - 1) // (step * bottom))
                return (total, low, high) if low <= high else None

            return move

        start: _Sums = 0, min(gains) * n, max(gains) * n
        return explore(len(gains), n, start, move_at, lambda s: int(s is not None))

    def to_json(self) -> Json:
        return {"type": "convergence", **super().to_json()}

    def describe(self) -> str:
        return f"the averages of {self.gamble} from step {self.start} are within {text(self.within)} of the last"


def _start(start: int, length: int) -> int:
    first = horizon(start, "the first step of the window")
    if first > length:
        raise InputError(f"the window starts at step {first}, after its end at step {length}")
    return first


def apparent_convergence(of: Gamble | Space, n: int, start: int, within: Number) -> VariableEvent:
    """The event that the averages at steps ``start`` to ``n`` all differ from the last by less than ``within``.

    They are averages of one event or gamble. Given a space, they are the relative frequencies of all its events.

    >>> from exact import Space, apparent_convergence
    >>> settled = apparent_convergence(Space("ht"), 4, start=2, within="1/4")
    >>> print(settled("htht"), settled("hhtt"))
    1 0
    """
    length = horizon(n)
    if isinstance(of, Space):
        gambles = [of.event(map(of.outcome, subset)) for subset in _subsets(of) or [()]]
        return intersection(apparent_convergence(gamble, n, start, within) for gamble in gambles)
    return VariableEvent.of(Convergence(one_step(of).space, length, of, _start(start, length), positive(within)))


def apparent_divergence(of: Gamble | Space, n: int, start: int, within: Number) -> VariableEvent:
    """The event that the averages have not apparently converged. The parameters are those of ``apparent_convergence``.

    >>> from exact import Space, apparent_divergence
    >>> print(apparent_divergence(Space("ht"), 4, start=2, within="1/4")("hhtt"))
    1
    """
    return ~apparent_convergence(of, n, start, within)


@dataclass(frozen=True, repr=False)
class EstimateWithin(Averaging):
    target: Fraction
    side: str

    def build(self) -> Diagram:
        """A state is the sum so far, and whether an average has come close enough. One that overshoots ends it."""
        sign = 1 if self.side == "lower" else -1
        gains, scale = [sign * gain for gain in self.gamble.vector.numerators], self.gamble.vector.denominator

        def move_at(step: int) -> Move[_Passage]:
            if step < self.start:
                return lambda state, outcome: state and (state[0] + gains[outcome], False)
            beyond = floor((sign * self.target - self.within) * scale * step)
            short = ceil((sign * self.target + self.within) * scale * step)

            def move(state: _Passage, outcome: int) -> _Passage:
                if state is None or (total := state[0] + gains[outcome]) <= beyond:
                    return None
                return total, state[1] or total < short

            return move

        start: _Passage = 0, False
        return explore(len(gains), self.length, start, move_at, lambda s: int(s is not None and s[1]))

    def to_json(self) -> Json:
        return {"type": "estimate", **super().to_json(), "target": text(self.target), "side": self.side}

    def describe(self) -> str:
        return (
            f"the {self.side} Walley-Fine estimate of {self.gamble}, with a window from step {self.start}, "
            f"is within {text(self.within)} of {text(self.target)}"
        )


def estimate_within(
    gamble: Gamble, n: int, target: Number, within: Number, *, window: Window = None, side: str = "lower"
) -> VariableEvent:
    """The event that the lower, or upper, Walley-Fine estimate at step ``n`` is less than ``within`` from ``target``.

    The estimate is that of the ``gamble``. ``side`` is ``"lower"`` or ``"upper"``, and ``window`` is that of
    ``walley_fine``.

    >>> from exact import LocallyImprecise, Space, estimate_within
    >>> coin = Space("ht")
    >>> model = LocallyImprecise([coin.measure(["1/3", "2/3"]), coin.measure(["2/3", "1/3"])])
    >>> print(model.lower(estimate_within(coin.event(["h"]), 3, "1/3", "1/6", window=3)))
    2/9
    """
    require_one_of(("lower", "upper"), side, "the side")
    length = horizon(n)
    start = window_start(window, length)
    return VariableEvent.of(
        EstimateWithin(one_step(gamble).space, length, gamble, start, positive(within), rational(target), side)
    )

"""What every data model answers, and the precise ones."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Set
from fractions import Fraction
from itertools import count, islice, repeat
from typing import TypeAlias, Unpack, cast

from exact.core.answers import Bounds, Value
from exact.core.arguments import positive
from exact.core.certificates import Json
from exact.core.gambles import Event, Gamble
from exact.core.interface import Query, UncertaintyModel
from exact.core.measures import Measure
from exact.core.parameters.formulas import Symbolic, together
from exact.core.parameters.holders import formulas_in, keeping_formulas, varies, with_ranges
from exact.core.parameters.ranges import ParametersLike
from exact.core.spaces import EventLike, GambleLike, MeasureLike, Outcome, Space
from exact.core.tables import Table
from exact.core.updated import UpdatedModel
from exact.core.variables import VariableGamble
from exact.core.variables.formulas import holds_formulas, rearranged
from exact.errors import InputError
from exact.models.credal.products import strong_product
from exact.models.credal.sets import CredalSet
from exact.models.processes import optima
from exact.models.processes.limits import DEFAULT_BUDGET, require_listable
from exact.models.processes.measures import checked_measure
from exact.models.processes.paths import as_path, as_path_event, at_next_step, on_paths, steps_needed
from exact.models.processes.previsions import PathQuery, prevision
from exact.models.processes.sampling import draw
from exact.models.processes.typicality import Accuracy, quotient
from exact.numbers.rational_functions import current_point
from exact.sequences.finite import FiniteSequence, sequence

Steps: TypeAlias = Measure | Iterable[MeasureLike] | Callable[..., MeasureLike] | None

_WIDTH = Fraction(1, 10**12)


class DataModel(UncertaintyModel[Value | Bounds]):
    """What all data models answer, for gambles on ``space``, ``space**n`` or ``CountSpace(space, n)`` and on paths.

    A lower prevision is the least expectation over the model's choices of measures, and its ``choice`` attains it.
    If the condition can have probability zero, it is the least value of the gamble there, unless ``rule="regular"``.
    Where it is not found exactly, it is ``Bounds``: by default 1e-12 apart at most, within 30,000,000 operations.

    >>> from exact import Adaptive, IIDEnvelope, LocallyImprecise, Space
    >>> coin = Space("ht")
    >>> coins = [coin.measure(["1/3", "2/3"]), coin.measure(["2/3", "1/3"])]
    >>> same = (coin**2).event(lambda x: x[0] == x[1])
    >>> print(*(kind(coins).lower(same) for kind in (IIDEnvelope, LocallyImprecise, Adaptive)))
    5/9 4/9 1/3
    """

    _kind = "a data model"
    space: Space
    chooses = True  # whether there is more than one law for the process

    @property
    def _adds_mixtures(self) -> bool:
        return self.chooses

    def _hold(self, measures: Iterable[object], parameters: ParametersLike | None) -> None:
        """Note the formulas in the measures."""
        held = list(formulas_in(*measures))
        self.formulas = with_ranges(held, parameters) if held or parameters is not None else None

    def optimiser(self, length: int) -> optima.Optimiser:
        """Internal. What solves problems about that many steps."""
        raise NotImplementedError

    def to_json(self, length: int) -> Json:
        """Internal. The space and the model as a certificate about that many steps states them."""
        raise NotImplementedError

    def with_formulas(self, length: int) -> tuple[Json, Json]:
        """Internal. The model as a certificate with parameters states it, and the proof that goes with that."""
        raise NotImplementedError

    def premises(self) -> Json:
        """Internal. The part of a proof that is about the model alone."""
        return {}

    def _chosen(self, choice: Steps, past: list[Outcome]) -> Iterator[MeasureLike]:
        """The measures of the steps in turn. ``past`` grows as outcomes are drawn."""
        raise NotImplementedError

    def _allows(self, measure: Measure) -> bool:
        return True

    def _key(self) -> Hashable:
        raise NotImplementedError

    def _previsions(self, gambles: Sequence[GambleLike], query: Query) -> list[Value | Bounds]:
        width = _WIDTH if query.width is None else positive(query.width)
        budget = DEFAULT_BUDGET if query.budget is None else query.budget
        return [self._prevision(query.side, gamble, query.given, query.rule, width, budget) for gamble in gambles]

    def _prevision(
        self, side: str, gamble: GambleLike, given: EventLike | None, rule: str, width: Fraction, budget: int
    ) -> Value | Bounds:
        condition = None if given is None else as_path_event(self.space, given)
        if len({name for each in (gamble, given) if isinstance(each, VariableGamble) for name in each.spaces}) > 1:
            raise InputError("the gamble and any condition must be about variables of one name, numbered from 1")
        return prevision(PathQuery(self, side, as_path(self.space, gamble), condition, rule, width, budget))

    def _condition(self, given: EventLike) -> Event:
        return as_path_event(self.space, given)

    def _gamble(self, values: GambleLike) -> Gamble:
        read = values if isinstance(values, Gamble) else self.space.gamble(values)
        return rearranged(read, self._gamble) if holds_formulas(read) else as_path(self.space, read)

    def _credal_gamble(self, values: GambleLike) -> Gamble | None:
        if isinstance(values, Gamble) and values.space != self.space:
            return None
        return self.space.gamble(values)

    def _tabulated(self, gambles: Sequence[Gamble]) -> tuple[CredalSet, list[Gamble]]:
        paths = list(map(self._gamble, gambles))
        require_listable(self.space.size, length := steps_needed(paths))
        with keeping_formulas():
            laws = self.credal_set() if length == 1 else self._laws(length)
        return laws, [on_paths(laws.space, length, path) for path in paths]

    def _laws(self, length: int) -> CredalSet:
        """The convex hull of the laws of the first two or more steps."""
        raise NotImplementedError

    def _extremes(self, gamble: GambleLike) -> tuple[Fraction, Fraction]:
        read = self._gamble(gamble)
        return read.min(), read.max()

    def given(self, event: EventLike, *, rule: str = "natural") -> UpdatedModel:
        return UpdatedModel.of(self, event, rule)

    def favourability(self, event: GambleLike, **search: Unpack[Accuracy]) -> Value | Bounds:
        """``lower(not A) / lower(A)``, for an ``event`` A. Events are asymptotically favoured if this tends to 0.

        ``search`` may have the ``width`` and the ``budget`` of ``lower``. The witness ``parts`` has both previsions.

        >>> from exact import IID, Space
        >>> print(IID(Space("ht").measure(["2/3", "1/3"])).favourability(Space("ht").event(["h"])))
        1/2
        """
        path = as_path(self.space, event).as_event()
        parts = self.lower(~path, **search), self.lower(path, **search)
        return quotient(self, path.length, {"of": "favourability", "event": path}, parts, ("lower(not A)", "lower(A)"))

    def typicality_distance(self, first: GambleLike, second: GambleLike, **search: Unpack[Accuracy]) -> Value | Bounds:
        """The upper probability that exactly one of the events ``first`` and ``second`` happens.

        ``search`` may have the ``width`` and the ``budget`` of ``lower``.
        Its ``choice`` of measures attains it.

        >>> from exact import IID, Space, Variables
        >>> X = Variables(Space("ht"))
        >>> print(IID(X.space.measure(["2/3", "1/3"])).typicality_distance(X[1]["h"], X[2]["h"]))
        4/9
        """
        return self.upper(as_path(self.space, first) ^ second, **search)

    def typicality(
        self, event: GambleLike, given: GambleLike | None = None, **search: Unpack[Accuracy]
    ) -> Value | Bounds:
        """Galvan's measure of an ``event`` A: ``upper(not A)``, or ``given`` B, ``upper(B and not A) / upper(B)``.

        0 is typical. ``search`` may have the ``width`` and the ``budget`` of ``lower``.

        >>> from exact import IID, Space
        >>> print(IID(Space("ht").measure(["2/3", "1/3"])).typicality(Space("ht").event(["h"])))
        1/3
        """
        path = as_path(self.space, event).as_event()
        if given is None:
            return self.upper(~path, **search)
        # The least distance from a part of A to a superset of B is that of what only B has.
        condition = as_path_event(self.space, given)
        outside, stated = condition & ~path, {"of": "typicality", "event": path, "given": condition}
        parts = self.upper(outside, **search), self.upper(condition, **search)
        return quotient(self, outside.length, stated, parts, ("upper(B and not A)", "upper(B)"))

    def sample(self, n: int, seed: int, choice: Steps = None) -> FiniteSequence:
        """A sequence of ``n`` outcomes, drawn with exactly the chosen probabilities. A seed fixes it for good.

        ``choice`` is one measure for all steps, a list or sequence of them, or an answer's ``choice``. It may be a
        function of the step, from 1, or in the adaptive model of the list of outcomes so far.

        >>> from exact import LocallyImprecise, Space
        >>> coin = Space("ht")
        >>> heads, tails = coin.measure([1, 0]), coin.measure([0, 1])
        >>> print(*LocallyImprecise([heads, tails]).sample(3, seed=1, choice=[heads, tails, heads]))
        h t h
        """
        if self.chooses == (choice is None):
            raise InputError("name the choice of measures" if self.chooses else "a precise model leaves no choice")
        past: list[Outcome] = []
        return sequence(self.space, draw(self.space, self._chosen(choice, past), self._allows, past, n, seed))

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def _table(self) -> Table:
        return Table(f"Data model: {self}")


def in_turn(measures: Steps) -> Iterator[MeasureLike]:
    """The measures of the steps, from one for all, a list, a sequence or a function of the step."""
    if isinstance(measures, Measure):
        return repeat(measures)
    if isinstance(measures, Iterable) and not isinstance(measures, Set | Mapping):
        return iter(measures)
    if callable(measures):
        return map(measures, count(1))
    raise InputError("give the measures in their order: as a list, a sequence, or a function of the step")


class LocallyPrecise(DataModel):
    """Independent steps with given measures: a list, a sequence, or a function of the step, from 1.

    This is the non-stationary, locally precise model of Fröhlich and Williamson, Definition 3.6.
    ``parameters`` has the ranges of any symbols in the measures.

    >>> from exact import CountSpace, LocallyPrecise, Space
    >>> coin = Space("ht")
    >>> model = LocallyPrecise(lambda i: coin.measure([f"1/{i}", f"{i - 1}/{i}"]))
    >>> print(model.lower(CountSpace(coin, 3).count("h")))
    11/6
    """

    chooses = False

    def __init__(
        self, measures: Iterable[Measure] | Callable[[int], Measure], *, parameters: ParametersLike | None = None
    ) -> None:
        if isinstance(measures, Iterator):
            raise InputError("an iterator can be read only once. Give a list, a sequence, or a function of the step")
        self.measures: Steps = tuple(measures) if isinstance(measures, list) else measures
        self.space = checked_measure(next(in_turn(self.measures), None)).space
        is_listed = isinstance(self.measures, tuple) or varies(self.measures)
        self._hold([self.measures] if is_listed else self.steps(1), parameters)

    def steps(self, length: int) -> tuple[Measure, ...]:
        """The measures of the first ``length`` steps.

        >>> from exact import LocallyPrecise, Space
        >>> print(*LocallyPrecise(lambda i: Space("ht").measure([1, i], normalize=True)).steps(2))
        (h: 1/2, t: 1/2) (h: 1/3, t: 2/3)
        """
        with keeping_formulas():
            steps = tuple(checked_measure(measure, self.space) for measure in islice(in_turn(self.measures), length))
        if current_point() and not _are_known(together(formulas_in(steps)), self.formulas or together([])):
            raise InputError("a later step holds a parameter that the first does not. Give the measures as a list")
        if len(steps) < length:
            raise InputError(f"the question is about {length:,} steps, but the model has only {len(steps):,} measures")
        return steps

    def credal_set(self) -> CredalSet:
        """The one measure of the first step."""
        return CredalSet.from_points(self.space, self.steps(1))

    def _laws(self, length: int) -> CredalSet:
        return strong_product(*self.steps(length))

    def optimiser(self, length: int) -> optima.Optimiser:
        return optima.PreciseSteps(self.steps(length))

    def with_formulas(self, length: int) -> tuple[Json, Json]:
        kind, count = ("iid_envelope", 1) if isinstance(self.measures, Measure) else ("locally_precise", max(length, 1))
        return {"type": kind, "measures": [measure.to_json() for measure in self.steps(count)]}, {}

    def to_json(self, length: int) -> Json:
        places: dict[Measure, int] = {}
        steps = [places.setdefault(measure, len(places)) for measure in self.steps(length)]
        model = {"type": "locally_precise", "measures": [measure.to_json() for measure in places], "steps": steps}
        return {"space": self.space.to_json(), "model": model}

    def _chosen(self, choice: Steps, past: list[Outcome]) -> Iterator[MeasureLike]:
        return in_turn(self.measures)

    def _key(self) -> Hashable:
        return cast(Hashable, (self.measures,))

    def __str__(self) -> str:
        return "the locally precise model"


def _are_known(used: Symbolic, known: Symbolic) -> bool:
    return used.names <= known.names and set(used.leaves) <= set(known.leaves)


class IID(LocallyPrecise):
    """Independent steps with one measure. ``parameters`` has the ranges of any symbols in it.

    >>> from exact import IID, CountSpace, Space
    >>> coin = Space("ht")
    >>> print(IID(coin.measure(["1/3", "2/3"])).lower(CountSpace(coin, 3).event([(1, 2)])))
    4/9
    """

    def __init__(self, measure: Measure, *, parameters: ParametersLike | None = None) -> None:
        super().__init__(checked_measure(measure), parameters=parameters)  # type: ignore[arg-type]

    def _doubtful_events(self, *gambles: Gamble) -> dict[tuple[int, ...], Event]:
        return at_next_step(self.steps(1), gambles)

    def to_json(self, length: int) -> Json:
        stated = super().to_json(length)
        stated["model"]["iid"] = True
        return stated

    def __str__(self) -> str:
        return f"the iid model of {self.measures}"

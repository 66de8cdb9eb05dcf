"""Data models that choose their measures from a set."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from itertools import product, repeat
from math import prod

from exact.core.answers import Value
from exact.core.certificates import Json
from exact.core.gambles import Event, Gamble
from exact.core.interface import CURVED, Query, Side, UncertaintyModel
from exact.core.measures import Measure
from exact.core.parameters.holders import varies
from exact.core.parameters.ranges import ParametersLike
from exact.core.parameters.whole import SizedQuestion
from exact.core.spaces import MeasureLike, Outcome
from exact.core.tables import listed
from exact.core.variables import VariableGamble
from exact.core.variables.formulas import holds_formulas
from exact.errors import InputError, NotApplicableError, UndecidedError
from exact.models.credal.products import enumerated_chain, strong_product
from exact.models.credal.sets import CredalSet, credal_set_of
from exact.models.credal.spanned import VaryingHull
from exact.models.processes import optima
from exact.models.processes.measures import Measures, listed_measures
from exact.models.processes.models import DataModel, Steps, in_turn
from exact.models.processes.paths import as_path, at_next_step
from exact.models.processes.step_questions import OverListedMeasures, OverSteps
from exact.numbers.rational_functions import current_point
from exact.sequences.targets import TargetLike, as_target


class _FromSet(DataModel):
    _type: str
    _name: str

    measures: tuple[Measure, ...]
    """The members of a finite set, or the vertices of a credal set. With parameters, those that it was given by."""
    convex: bool
    """Whether mixtures of the measures may be chosen."""

    def __init__(self, measures: Measures, *, parameters: ParametersLike | None = None) -> None:
        self._given = credal_set_of(measures._on_outcomes()) if isinstance(measures, UncertaintyModel) else None
        self.convex = self._given is not None
        if self._given is not None and varies(self._given):
            self.measures, self.space = self._given._given_points, self._given.space
        else:
            self.measures = listed_measures(measures if self._given is None else self._given)
            self.space = self.measures[0].space
        self._hold(self.measures if self._given is None else [self._given], parameters)

    @property
    def _members(self) -> tuple[Measure, ...]:
        """The ``measures``. With parameters, a credal set has other points at each point of their range."""
        if self._given is None or not (current_point() or varies(self._given)):
            return self.measures
        return tuple(Measure(self.space, point) for point in self._spanned.points)

    def with_formulas(self, length: int) -> tuple[Json, Json]:
        if self._given is None:
            return {"type": self._type, "measures": [measure.to_json() for measure in self.measures]}, {}
        return {"type": self._type, "set": self._given.polytope.statement}, self._spanned.premise()

    @cached_property
    def _spanned(self) -> VaryingHull:
        return VaryingHull(self.credal_set() if self._given is None else self._given)

    def _at_any_step(self, side: Side, shape: str, gamble: Gamble) -> SizedQuestion:
        if holds_formulas(gamble):
            raise UndecidedError("in a data model, a gamble about a step that is a parameter holds numbers only")
        if self.formulas is not None:
            if not self.measures:
                raise UndecidedError("with a parameter in the measures and in a step, give the set by its points")
            if (path := as_path(self.space, gamble)).length > 1 or path.space.size != self.space.size:
                raise UndecidedError("with a parameter in the measures and in a step, a gamble is about one step")
            return OverListedMeasures(side, shape, path, self.measures)
        [first] = self._previsions([gamble], Query(side))
        if not isinstance(first, Value) or "cluster" in first.certificate.problem["model"]:
            return super()._at_any_step(side, shape, gamble)
        return OverSteps(side, shape, gamble, first)

    def credal_set(self) -> CredalSet:
        """The measures of the next observation: the convex hull of those that may be chosen."""
        return CredalSet.from_points(self.space, self.measures) if self.measures else self._spanned.members

    def _doubtful_events(self, *gambles: Gamble) -> dict[tuple[int, ...], Event]:
        return at_next_step(self._members, gambles)

    def to_json(self, length: int) -> Json:
        model = {"type": self._type, "measures": [each.to_json() for each in self.measures], "convex": self.convex}
        if self._given is not None:
            model["set"] = self._given.polytope.statement
        return {"space": self.space.to_json(), "model": model}

    def premises(self) -> Json:
        """Internal. The proof that the measures are the vertices of the credal set."""
        if self._given is None:
            return {}
        vertices = self._given.vertices().certificate
        return {"set": {"answer": vertices.answer, "proof": vertices.proof}}

    def _chosen(self, choice: Steps, past: list[Outcome]) -> Iterator[MeasureLike]:
        return in_turn(choice)

    def _allows(self, measure: Measure) -> bool:
        return measure in self.measures or (self.convex and measure in self.credal_set())

    def _key(self) -> Hashable:
        return self.measures or self._given, self.convex

    def __str__(self) -> str:
        if not self.measures:
            return f"the {self._name} over the measures with {self._spanned.described()[0]}"
        members = listed(map(str, self.measures), len(self.measures), 4)
        return f"the {self._name} over the {'convex hull of' if self.convex else 'finite set'} {{{members}}}"


class IIDEnvelope(_FromSet):
    """One measure is chosen for all steps, from a list or from a credal set, which is convex. The two differ.

    ``parameters`` has the ranges of any symbols in the measures. A prevision's ``choice`` is the measure that
    attains it.

    >>> from exact import CredalSet, IIDEnvelope, Space
    >>> coin = Space("ht")
    >>> coins = [coin.measure(["1/3", "2/3"]), coin.measure(["2/3", "1/3"])]
    >>> same = (coin**2).event(lambda x: x[0] == x[1])
    >>> print(IIDEnvelope(coins).lower(same), IIDEnvelope(CredalSet(coin, coins)).lower(same))
    5/9 1/2
    """

    _type, _name = "iid_envelope", "iid envelope"

    def _laws(self, length: int) -> CredalSet:
        if self.convex and len(self.measures) != 1:
            raise NotApplicableError(CURVED.format("the iid envelope of a convex set"))
        paths = self.space**length
        laws = (list(map(prod, product(measure, repeat=length))) for measure in self.measures)
        return CredalSet.from_points(paths, laws)

    def optimiser(self, length: int) -> optima.Optimiser:
        if not self.convex:
            return optima.IIDOverFiniteSet(self._members)
        return (optima.IIDAtAVertex if current_point() else optima.IIDOverPolytope)(self._members)

    def _chosen(self, choice: Steps, past: list[Outcome]) -> Iterator[MeasureLike]:
        if not isinstance(choice, Measure):
            raise InputError("in the iid envelope, the choice is one measure for all steps")
        return repeat(choice)


class LocallyImprecise(_FromSet):
    """A measure is chosen for each step in advance, from a list or a credal set.

    This is the stationary, locally imprecise model of Fröhlich and Williamson, Definition 4.1. With a
    ``cluster``, a ``Target``, a credal set or a measure, the averages of the chosen measures must cluster on exactly
    that set (Definition 4.4). Any finite choice can be continued in that way, so no answer changes (Corollary 4.7).
    ``parameters`` is as for ``IIDEnvelope``. A prevision's ``choice`` has the measure of each step.

    >>> from exact import LocallyImprecise, Space
    >>> coin = Space("ht")
    >>> model = LocallyImprecise([coin.measure(["1/3", "2/3"]), coin.measure(["2/3", "1/3"])])
    >>> value = model.lower((coin**2).event([("h", "t")]))
    >>> print(value, *value.choice)
    1/9 (h: 1/3, t: 2/3) (h: 2/3, t: 1/3)
    """

    _type, _name = "locally_imprecise", "locally imprecise model"

    def __init__(
        self, measures: Measures, *, cluster: TargetLike | None = None, parameters: ParametersLike | None = None
    ) -> None:
        super().__init__(measures, parameters=parameters)
        if cluster is not None and varies(self, cluster):
            raise InputError("a cluster set can be required only if neither it nor the measures hold parameters")
        self.cluster = None if cluster is None else as_target(cluster, self.space)
        self._attainable = None if self.cluster is None else self.cluster.is_attainable(list(self.measures))
        if self._attainable is not None and not self._attainable:
            raise InputError(f"no sequence of these measures has that cluster set: {self._attainable.reason}")

    def optimiser(self, length: int) -> optima.Optimiser:
        return (optima.EverySequence if current_point() else optima.IndependentSteps)(self._members)

    def _laws(self, length: int) -> CredalSet:
        return strong_product(*[self.credal_set()] * length)

    def to_json(self, length: int) -> Json:
        stated = super().to_json(length)
        stated["model"] |= {} if self.cluster is None else {"cluster": self.cluster.to_json()}
        return stated

    def premises(self) -> Json:
        return super().premises() | ({"cluster": self._attainable.certificate.proof} if self._attainable else {})

    def _key(self) -> Hashable:
        return super()._key(), self.cluster

    def __str__(self) -> str:
        return super().__str__() + ("" if self.cluster is None else f", clustering on {self.cluster}")


class Adaptive(_FromSet):
    """Each measure is chosen knowing the outcomes so far, as in the model of Fierens and Fine.

    The arguments are those of ``IIDEnvelope``. A prevision's ``choice`` is the ``Policy`` that attains it.

    >>> from exact import Adaptive, CountSpace, Space
    >>> coin = Space("ht")
    >>> model = Adaptive([coin.measure(["1/3", "2/3"]), coin.measure(["2/3", "1/3"])])
    >>> print(model.upper(CountSpace(coin, 4).event([(2, 2)])))
    16/27
    """

    _type, _name = "adaptive", "adaptive model"

    def optimiser(self, length: int) -> optima.Optimiser:
        return optima.BackwardInduction(self._members)

    def _laws(self, length: int) -> CredalSet:
        row = self.credal_set()
        return enumerated_chain(row, [row] * self.space.size, length).credal_set()

    def _chosen(self, choice: Steps, past: list[Outcome]) -> Iterator[MeasureLike]:
        return map(choice, repeat(past)) if callable(choice) and not isinstance(choice, Iterable) else in_turn(choice)


def extreme_value(side: str, gamble: VariableGamble) -> Value:
    """The ``lower`` or ``upper`` end of a gamble's values, proved as a prevision where every outcome may be chosen."""
    space = gamble.step_space
    vacuous = Adaptive([space.measure([int(x == y) for y in space]) for x in space])
    value = vacuous.lower(gamble) if side == "lower" else vacuous.upper(gamble)
    assert isinstance(value, Value)
    return value


def extreme_path(gamble: VariableGamble, extreme: Value) -> list[Outcome]:
    """Outcomes on which the gamble pays what ``extreme_value`` found."""
    past: list[Outcome] = []
    assert callable(extreme.choice)
    for _ in range(gamble.length):
        past.append(max(gamble.step_space, key=extreme.choice(past).__getitem__))
    return past

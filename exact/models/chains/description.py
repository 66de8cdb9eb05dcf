"""The rows of a chain, from the forms in which users give them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias, TypeVar

from exact.core.arithmetic import is_rational
from exact.core.certificates import Json
from exact.core.interface import AnyModel, UncertaintyModel
from exact.core.measures import Measure
from exact.core.parameters.formulas import scalar
from exact.core.parameters.holders import varies
from exact.core.spaces import MeasureLike, Outcome, Space
from exact.core.tables import label
from exact.errors import InputError, ParameterError
from exact.models.credal.families import probability_intervals
from exact.models.credal.products import for_each_outcome, local_model
from exact.models.credal.sets import CredalSet
from exact.models.credal.shapes import Hull
from exact.models.credal.spanned import VaryingHull
from exact.models.desirability.losses import require_consistent
from exact.models.desirability.model import Model
from exact.models.processes.recursion import Transitions
from exact.models.processes.rows import IntervalRow, Masses, OpenRow, PointRow, TransitionRow
from exact.numbers.intervals import Interval
from exact.numbers.rationals import excerpt, rational, text
from exact.numbers.rings import stand_in
from exact.numbers.vectors import Rational, cleared, quotient

Item = TypeVar("Item")
RowLike: TypeAlias = AnyModel | Measure | Mapping[Outcome, object] | Sequence[object]
RowsLike: TypeAlias = Mapping[Outcome, RowLike] | Callable[[Outcome], RowLike]


class Bounded(NamedTuple):
    """The least and the greatest mass of each state that may have any."""

    bounds: tuple[tuple[int, Rational, Rational], ...]


class SparseMeasures(NamedTuple):
    """Measures, each by the states that have mass."""

    points: tuple[tuple[tuple[int, Rational], ...], ...]


LocalModel: TypeAlias = AnyModel | Measure | Bounded | SparseMeasures


def local_of(states: Space, given: RowLike) -> LocalModel:
    """A model as it is, and anything else as a value that the user can no longer change."""
    if isinstance(given, UncertaintyModel | Measure):
        states.require_same(given.space, "transition model")
        return given
    if isinstance(given, Mapping):
        if not any(isinstance(mass, tuple | list | Interval) for mass in given.values()):
            return SparseMeasures((_point(states, given),))
        bounds = tuple((states.index(state), *_ends(mass)) for state, mass in given.items())
        if len(states) == 2 and len(bounds) == 1 and not varies(bounds) and bounds[0][1] < bounds[0][2]:
            raise InputError("the other state could have the rest of the mass, or none. Give it bounds too")
        return Bounded(bounds)
    if not isinstance(given, list | tuple) or not given:
        raise InputError(f"a row is a model, a measure, a dict of masses or a list of measures, not {excerpt(given)}")
    if not isinstance(given[0], Measure | Mapping | list | tuple):
        return SparseMeasures((_point(states, given),))
    return SparseMeasures(tuple(_point(states, point) for point in given))


def _point(states: Space, given: MeasureLike) -> tuple[tuple[int, Rational], ...]:
    if isinstance(given, list | tuple):
        given = dict(zip(states, states.gamble(given)))
    masses = given.items() if isinstance(given, Mapping) else zip(states, states.measure(given))
    return tuple((states.index(state), stand_in(scalar(mass))) for state, mass in masses)


def _ends(mass: object) -> tuple[Rational, Rational]:
    if isinstance(mass, Interval):
        if not (mass.low_closed and mass.high_closed):
            raise InputError(f"the interval {mass} must include its ends")
        mass = mass.low, mass.high
    low, *others = mass if isinstance(mass, tuple | list) and mass else (mass, mass)
    if len(others) != 1:
        raise InputError(f"give the bounds on a mass as a pair, not as {excerpt(mass)}")
    return stand_in(scalar(low)), stand_in(scalar(others[0]))


class StatedRow(NamedTuple):
    """A row, and how certificates state it: as the user wrote it, so that it is the same for all parameter values.

    The ``premise`` proves the points of a row that is stated as a set. A row ``is_plain`` if only the gains and the
    gambles with a positive lower expectation are desirable in it.
    """

    row: TransitionRow
    written: Callable[[], Json]
    premise: Callable[[], Json] | None = None
    is_plain: bool = True


def _written(masses: Iterable[tuple[int, str]]) -> Json:
    return {str(state): mass for state, mass in masses if mass != "0"}


def _stated(states: Space, local: LocalModel) -> StatedRow:
    if isinstance(local, SparseMeasures):
        row, points = PointRow(tuple(_masses(states, point) for point in local.points)), local.points
        return StatedRow(row, lambda: {"points": [_written((x, text(mass)) for x, mass in point) for point in points]})
    if isinstance(local, Bounded):
        return _bounded(states, *({bound[0]: bound[end] for bound in local.bounds} for end in (1, 2)))
    if isinstance(local, Measure):
        return _hull(states, [local])
    if isinstance(local, CredalSet) and isinstance(local.polytope.shape, Hull):
        return _hull(states, local.points)
    model = local_model(local)
    if stated := _from_bounds(model):
        return stated
    require_consistent(model.subject)
    is_plain = all(each.kind != "desirable" and each.given is None for each in model.assessments)
    if varies(model):  # its vertices differ from piece to piece, so only the set is stated
        spanned = VaryingHull(model.credal_set())
        hull = _hull(states, [Measure(states, point) for point in spanned.points])
        return StatedRow(hull.row, lambda: {"set": spanned.members.polytope.statement}, spanned.premise, is_plain)
    vertices = model.credal_set().vertices()
    hull = _hull(states, vertices)

    def premise() -> Json:
        return {"answer": vertices.certificate.answer, "proof": vertices.certificate.proof}

    return StatedRow(hull.row, lambda: hull.written() | {"set": vertices.certificate.problem["set"]}, premise, is_plain)


def _hull(states: Space, measures: Sequence[Measure]) -> StatedRow:
    vectors = (measure.vector for measure in measures)
    row = PointRow(tuple(_masses(states, ((x, vector[x]) for x in vector.support())) for vector in vectors))
    return StatedRow(row, lambda: {"points": [_written(enumerate(measure.to_json())) for measure in measures]})


def _bounded(states: Space, low: Masses, high: Masses | None) -> StatedRow:
    """With no ``high``, any state may have any mass above its ``low``."""
    bounds = {"lower": low} | ({} if high is None else {"upper": high})
    numbers = ({state: rational(mass) for state, mass in masses.items()} for masses in bounds.values())
    return StatedRow(
        _between(states, *numbers),
        lambda: {key: _written((x, text(mass)) for x, mass in masses.items()) for key, masses in bounds.items()},
    )


def _masses(states: Space, point: Iterable[tuple[int, Rational]]) -> Masses:
    masses = {state: rational(mass) for state, mass in point}
    for state, mass in masses.items():
        if mass < 0:
            raise InputError(f"the mass of {label(states.outcome(state))} is {text(mass)}, which is negative")
    if (total := sum(masses.values())) != 1:
        raise InputError(f"the masses sum to {text(total)}, not to 1")
    return {state: mass for state, mass in masses.items() if mass != 0}


def _between(states: Space, low: Masses, high: Masses | None = None) -> TransitionRow:
    """The bounds are compared and added over their common denominator, which is much faster than as fractions."""
    whole, one = cleared([*low.values(), *(high or {}).values()])
    least, most = dict(zip(low, whole)), dict(zip(high or (), whole[len(low) :]))
    for state, top in most.items():
        if not 0 <= least.get(state, 0) <= top <= one:
            ends = (quotient(end, one) for end in (least.get(state, 0), top))
            bounds = f"[{', '.join(text(end) if is_rational(end) else str(end) for end in ends)}]"
            raise InputError(f"the mass of {label(states.outcome(state))} is in {bounds}, which is no part of [0, 1]")
    floor = {state: low[state] for state, mass in least.items() if mass != 0}
    spare = one - sum(least.values())
    if any(mass < 0 for mass in least.values()):
        raise InputError("a lower bound is negative")
    if spare < 0:
        raise InputError(f"the lower bounds sum to {text(sum(low.values()))}, which is more than 1")
    if spare == 0:
        return PointRow((floor,))
    if high is None:
        return OpenRow(floor, quotient(spare, one), len(states))
    if sum(most.values()) < one:
        raise InputError(f"the upper bounds sum to {text(sum(high.values()))}, which is less than 1")
    room = {state: top - least.get(state, 0) for state, top in most.items()}
    return IntervalRow(floor, {state: quotient(x, one) for state, x in room.items() if x != 0}, quotient(spare, one))


def _from_bounds(model: Model) -> StatedRow | None:
    """The row of a consistent model that only bounds the masses of single states, each once from either side."""
    low: dict[int, Rational] = {}
    high: dict[int, Rational] = {}
    for each in model.assessments:
        members, bounds = each.gamble.vector.support(), high if each.kind == "upper" else low
        if each.kind == "desirable" or each.given is not None or len(members) != 1:
            return None
        if each.gamble.vector[members[0]] != 1 or members[0] in bounds:
            return None
        bounds[members[0]] = each.bound
    try:
        return _bounded(model.space, low, dict.fromkeys(range(len(model.space)), 1) | high if high else None)
    except InputError as error:
        if isinstance(error, ParameterError):
            raise
        return None  # the model itself says which assessments are at fault, if any are


@dataclass(frozen=True)
class ChainDescription:
    """The ``first`` state has its own local model. After the state at place ``x`` comes ``locals[after[x]]``."""

    states: Space
    first: AnyModel | Measure
    locals: tuple[LocalModel, ...]
    after: tuple[int, ...]

    @staticmethod
    def read(initial: AnyModel | Measure, transitions: RowsLike) -> ChainDescription:
        if not isinstance(initial, UncertaintyModel | Measure):
            raise InputError("a chain starts from a model or a measure on its states, such as space.measure([1, 0])")
        states = initial.space
        given = for_each_outcome(states, transitions, "give the rows as a dict from each state, or as a function of it")
        places, read = dict[int, int](), list[LocalModel]()
        for state, row in zip(states, given):
            if places.setdefault(id(row), len(read)) == len(read):
                read.append(_in_row(state, lambda row=row: local_of(states, row)))  # type: ignore[misc]
        return ChainDescription(states, initial, tuple(read), tuple(places[id(row)] for row in given))

    def rows(self) -> ChainRows:
        """The rows as numbers. With parameters, they are those at the present point."""
        owners = dict(zip(reversed(self.after), reversed(list(self.states))))
        rows = [
            _in_row(owners[place], lambda local=local: _stated(self.states, local))  # type: ignore[misc]
            for place, local in enumerate(self.locals)
        ]
        return ChainRows(self.states, _stated(self.states, self.first), rows, self.after)

    def corrected(self) -> ChainDescription:
        """The same with each assessed bound made tight."""

        def tight(local: LocalModel) -> Model:
            return local_model(model_of(self.states, local)).corrected()

        first = self.first if isinstance(self.first, Measure) else tight(self.first)
        rows = tuple(local if isinstance(local, Measure | SparseMeasures) else tight(local) for local in self.locals)
        return ChainDescription(self.states, first, rows, self.after)

    def models(self) -> list[AnyModel | Measure]:
        """The local model after each state, with a mass or its bounds for every state."""
        models = [model_of(self.states, local) for local in self.locals]
        return [models[place] for place in self.after]


def dense_masses(states: Space, masses: Iterable[tuple[int, Rational]]) -> list[Rational]:
    return list((dict.fromkeys(range(len(states)), 0) | dict(masses)).values())


def model_of(states: Space, local: LocalModel) -> AnyModel | Measure:
    """A row with a mass or its bounds for every state."""
    if isinstance(local, Bounded):
        low, high = (dense_masses(states, ((bound[0], bound[end]) for bound in local.bounds)) for end in (1, 2))
        return probability_intervals(states, low, high)
    if isinstance(local, SparseMeasures):
        return CredalSet(states, [dense_masses(states, point) for point in local.points])
    return local


def _in_row(state: Outcome, read: Callable[[], Item]) -> Item:
    try:
        return read()
    except InputError as error:
        if type(error) is not InputError or isinstance(error, ParameterError):
            raise
        raise InputError(f"in the row of {label(state)}, {error}") from None


@dataclass(frozen=True)
class ChainRows:
    """The rows of a chain, for recursions and for certificates."""

    states: Space
    first: StatedRow
    rows: Sequence[StatedRow]
    after: Sequence[int]

    @cached_property
    def transitions(self) -> Transitions:
        return Transitions(self.first.row, [stated.row for stated in self.rows], self.after)

    @property
    def are_plain(self) -> bool:
        return all(stated.is_plain for stated in (self.first, *self.rows))

    @cached_property
    def statement(self) -> Json:
        rows = [stated.written() for stated in self.rows]
        return {"space": self.states.to_json(), "first": self.first.written(), "rows": rows, "after": list(self.after)}

    def premises(self) -> Json:
        """The proof that the points of each row that is stated as a set are its vertices."""
        proofs = [stated.premise() for stated in (self.first, *self.rows) if stated.premise]
        return {"sets": proofs} if proofs else {}

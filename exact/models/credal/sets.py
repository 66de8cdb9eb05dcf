"""Credal sets: closed convex sets of measures with finitely many vertices."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from operator import attrgetter
from typing import Any, TypeAlias, cast

from exact.core.answers import Value, Verdict
from exact.core.gambles import Event, Gamble
from exact.core.interface import AnyModel, Loss, Query, UncertaintyModel, require_model
from exact.core.labelled import in_rows, is_frame
from exact.core.measures import Measure
from exact.core.parameters.formulas import Formula, ScalarLike, maximum, minimum, statement
from exact.core.parameters.holders import for_all_points, formulas_of, per_point, varies
from exact.core.parameters.listings import VaryingListing, VectorListing, listed_now_or_later
from exact.core.parameters.questions import lifted
from exact.core.spaces import EventLike, GambleLike, MeasureLike, Outcome, ProductSpace, Space
from exact.core.tables import Table
from exact.core.terms import Sort
from exact.errors import InputError, UndecidedError
from exact.models.credal import derived, inclusion
from exact.models.credal.envelopes import Conditioning, envelopes
from exact.models.credal.facets import Constraint, FacetDescription
from exact.models.credal.polytope import Polytope
from exact.models.credal.shapes import Hull
from exact.models.credal.vertices import vertices
from exact.models.desirability.assessments import Assessment, AssessmentsLike, P, ResolvedAssessment, assessments_in
from exact.models.desirability.frames import Frame
from exact.models.desirability.losses import avoids, require_consistent
from exact.models.desirability.model import Model
from exact.numbers.rational_functions import current_point
from exact.numbers.rationals import whole

ConstraintLike: TypeAlias = "Constraint | Assessment | AssessmentsLike"


class CredalSet(UncertaintyModel[Value]):
    """A polytope of measures: the convex hull of some points, or all that satisfy some constraints.

    The ``members`` are those points, on ``space``, or those constraints. ``normalize`` is as for ``from_points``.
    Constraints are written as for a ``Model``. That masses are nonnegative and sum to 1 goes without saying.

    >>> from exact import CredalSet, P, Space
    >>> space = Space("abc")
    >>> by_points = CredalSet(space, [[1, 0, 0], ["3/5", "2/5", 0], ["3/5", 0, "2/5"]])
    >>> by_bounds = CredalSet(space, [P(space.event(["a"])) >= "3/5"])
    >>> print(by_points.lower([1, 2, 0]), len(by_bounds.vertices()), bool(by_points.equals(by_bounds)))
    3/5 3 True
    """

    _kind = "a credal set"
    _space: Space
    _recipe: tuple[Any, ...]  # a function that gives ``polytope``, and its arguments

    def __init__(
        self, space: Space, members: Iterable[MeasureLike | ConstraintLike], *, normalize: bool = False
    ) -> None:
        items = _items(space, members)
        kinds = {_is_constraint(item) for item in items}
        if len(kinds) != 1:
            raise InputError(
                "give a credal set either points or constraints, and at least one. "
                "For the set of all measures, write CredalSet.from_constraints(space, [])"
            )
        if not kinds.pop():
            made = CredalSet.from_points(space, items, normalize=normalize)
        elif normalize:
            raise InputError("normalize=True scales points, but these are constraints")
        else:
            made = CredalSet.from_constraints(space, items)
        vars(self).update(vars(made))

    @staticmethod
    def from_points(space: Space, points: Iterable[MeasureLike], *, normalize: bool = False) -> CredalSet:
        """The convex hull of one or more ``points``, which are measures on a space.

        With ``normalize=True``, each is given by weights or counts.

        >>> from exact import CredalSet, Space
        >>> print(CredalSet.from_points(Space("ht"), [[1, 3], [1, 1]], normalize=True).lower([1, 0]))
        1/4
        """
        items = _items(space, points)
        return built(space, derived.of_points, space, tuple(space.measure(item, normalize=normalize) for item in items))

    @staticmethod
    def from_constraints(space: Space, constraints: Iterable[ConstraintLike]) -> CredalSet:
        """The measures on a space that respect ``constraints``: assessments, facets or equalities. There may be none.

        >>> from exact import CredalSet, P, Space
        >>> print(CredalSet.from_constraints(Space("ht"), [P([1, 0]) >= "1/4"]).upper([0, 1]))
        3/4
        """
        items = _items(space, constraints)
        return credal_set_of_model(Model(space, [c.assessments if isinstance(c, Constraint) else c for c in items]))

    @property
    def space(self) -> Space:
        """The outcomes."""
        return self._space

    @per_point
    def polytope(self) -> Polytope:
        """Internal. What the other modules build on."""
        describe, *arguments = self._recipe
        described: Polytope = describe(*arguments)
        return described

    def _argument(self, name: str, value: GambleLike) -> object:
        return self.space.measure(value) if name == "measure" else super()._argument(name, value)

    @property
    def points(self) -> tuple[Measure, ...]:
        """Measures whose hull is the set: the distinct points that it was given by, or else its vertices."""
        if varies(self) and not current_point():
            return self._given_points or tuple(self.vertices())  # which says that vertices vary
        shape = self.polytope.shape
        if isinstance(shape, Hull):
            return tuple(Measure(self.space, point) for point in shape.measures)
        return tuple(self.vertices())

    @property
    def _given_points(self) -> tuple[Measure, ...]:
        """Those that it was given by, as they were written. There are none if it was given in another way."""
        return self._recipe[-1] if self._recipe[0] is derived.of_points else ()

    @property
    def _given_bounds(self) -> tuple[Assessment, ...]:
        """The same for assessments on its own outcomes."""
        is_plain = self._recipe[0] is _of_model and self._recipe[1].subject.frame == Frame(self.space)
        return self._recipe[1].assessments if is_plain else ()

    def _previsions(self, gambles: Sequence[GambleLike], query: Query) -> list[Value]:
        read = list(map(self.space.gamble, gambles))
        if query.given is None:
            return envelopes(self.polytope, query.side, read)
        event = self.space.event(query.given)
        updated = self.given(event, rule=query.rule).polytope
        return envelopes(updated, query.side, read, Conditioning(self.polytope, event, query.rule))

    def _credal_gamble(self, values: GambleLike) -> Gamble:
        return self.space.gamble(values)

    def _extremes(self, gamble: GambleLike) -> tuple[Fraction, Fraction]:
        payoffs = [payoff for payoff, possible in zip(self.space.gamble(gamble), self.polytope.possible) if possible]
        return min(payoffs), max(payoffs)

    def _doubtful_events(self, *gambles: Gamble) -> dict[tuple[int, ...], Event]:
        return {(place,): self.space.event([outcome]) for place, outcome in enumerate(self.space)}

    def _avoids(self, loss: Loss) -> Verdict:
        if self.polytope.subject and self.polytope.sure_loss is not None:
            return avoids(self.polytope.subject, loss)
        return super()._avoids(loss)

    def credal_set(self) -> CredalSet:
        return self

    def vertices(self) -> VectorListing[Measure]:
        """The extreme points. Their certificate says whether it also shows that the list is complete.

        With parameters, the answer is a ``VaryingListing``, as it is for the facets and the equalities.

        >>> from exact import CredalSet, P, Space
        >>> print(*CredalSet(Space("ht"), [P([1, 0]) >= "1/4"]).vertices())
        (h: 1) (h: 1/4, t: 3/4)
        """
        return listed_now_or_later("Vertices", self, attrgetter("_vertices"))

    @per_point
    def _vertices(self) -> VectorListing[Measure]:
        return vertices(self.polytope)

    def facets(self) -> VectorListing[Constraint]:
        """Inequalities that cut out the set together with its ``equalities()``, with none to spare.

        >>> from exact import CredalSet, Space
        >>> print(*CredalSet(Space("ht"), [["1/4", "3/4"], [1, 0]]).facets(), sep="; ")
        P({h}) >= 1/4; P({t}) >= 0
        """
        return listed_now_or_later("Facets", self, attrgetter("_description.facets"))

    def equalities(self) -> VectorListing[Constraint]:
        """Independent equalities that give all those which every member satisfies, other than total mass 1.

        >>> from exact import CredalSet, Space
        >>> print(*CredalSet(Space("abc"), [[1, 0, 0], [0, 1, 0]]).equalities())
        P({c}) = 0
        """
        return listed_now_or_later("Equalities", self, attrgetter("_description.equalities"))

    @per_point
    def _description(self) -> FacetDescription:
        return FacetDescription(self.polytope)

    @lifted(Sort.TRUTH)
    def is_empty(self) -> Verdict:
        """Does no measure satisfy the constraints? A yes has the ``stakes`` of a sure loss, and a no a ``measure``.

        >>> from exact import CredalSet, P, Space
        >>> CredalSet(Space("ht"), [P([1, 0]) >= "2/3", P([0, 1]) >= "2/3"]).is_empty().status
        'holds'
        """
        return self.polytope.is_empty()

    @lifted(Sort.TRUTH)
    def contains(self, measure: MeasureLike) -> Verdict:
        """Is the measure a member? A no has a ``gamble`` from which it expects a loss, and no member does.

        >>> from exact import CredalSet, P, Space
        >>> CredalSet(Space("ht"), [P([1, 0]) >= "2/3"]).contains(["1/2", "1/2"]).status
        'refuted'
        """
        return inclusion.contains(self.polytope, self.space.measure(measure))

    def __contains__(self, measure: MeasureLike) -> bool:
        return bool(self.contains(measure))

    @lifted(Sort.TRUTH)
    def includes(self, other: CredalSet) -> Verdict:
        """Is every member of ``other`` in this set? A no has a ``measure`` that is not.

        >>> from exact import CredalSet, Space
        >>> fair, unfair = CredalSet(Space("ht"), [["1/2", "1/2"]]), CredalSet(Space("ht"), [[1, 0]])
        >>> print(fair.includes(unfair).measure)
        (h: 1)
        """
        return inclusion.includes(self.polytope, _polytope(other))

    @lifted(Sort.TRUTH)
    def implies(self, other: AnyModel) -> Verdict:
        """Are its lower previsions at least those of ``other``? That is ``other.includes(self)``."""
        return inclusion.includes(_polytope(other), self.polytope)

    @lifted(Sort.TRUTH)
    def equals(self, other: AnyModel) -> Verdict:
        """Does the ``other`` have the same members? ``==`` compares only the descriptions as written."""
        return inclusion.equals(self.polytope, _polytope(other))

    def given(self, event: EventLike, *, rule: str = "natural") -> CredalSet:
        """The set after Bayes' rule is applied to each member.

        If some member gives the event probability zero, natural extension leaves every measure on the event.
        ``rule="regular"`` drops such members instead, unless all are such.
        """
        return built(self.space, _conditioned, self, self.space.event(event), rule)

    def marginal(self, *positions: int) -> CredalSet:
        """The distributions of the factors of a product space at some ``positions``, which are counted from 0.

        >>> from exact import CredalSet, Space
        >>> print(*CredalSet(Space("ht") ** 2, [["1/2", "1/4", "1/4", 0]]).marginal(1).points)
        (h: 3/4, t: 1/4)
        """
        factors = self.space.factors if isinstance(self.space, ProductSpace) else ()
        places = [whole(position, "the position of a factor") for position in positions]
        if not places or max(places) >= len(factors) or len(set(places)) < len(places):
            raise InputError("name different factors of a product space, counted from 0. Otherwise use .image(...)")
        if len(places) == 1:
            return self.image(lambda outcome: outcome[places[0]], factors[places[0]])
        kept = ProductSpace(factors[place] for place in places)
        return self.image(lambda outcome: tuple(outcome[place] for place in places), kept)

    def image(self, variable: Callable[[Outcome], Outcome], space: Space) -> CredalSet:
        """The distributions of a ``variable``: a function of the outcome, whose values are in ``space``.

        >>> from exact import CredalSet, Space
        >>> print(*CredalSet(Space([1, 2, 3]), [["1/6", "1/3", "1/2"]]).image(lambda x: x % 2, Space([0, 1])).points)
        (0: 1/3, 1: 2/3)
        """
        if not callable(variable) or not isinstance(space, Space):
            raise InputError("an image needs a function of the outcome, and the Space of its values")
        return built(space, _marginal, self, space, tuple(space.index(variable(outcome)) for outcome in self.space))

    def constraints(self) -> tuple[ResolvedAssessment, ...]:
        """Assessments that cut out the set: those that it was given by, or else its facets and equalities.

        With parameters, some may be to spare.

        >>> from exact import CredalSet, P, Space
        >>> print(*CredalSet(Space("ht"), [P([1, 0]) >= "1/4"]).constraints())
        P([1, 0]) >= 1/4
        """
        if varies(self) and self._recipe[0] is _of_model and _has_plain_bounds(self._recipe[1]):
            return tuple(self._recipe[1].assessments)
        if varies(self):
            return self._by_previsions
        subject = self.polytope.subject
        if subject is None:
            return tuple(half for each in (*self.facets(), *self.equalities()) for half in each.assessments)
        is_plain = subject.frame == Frame(self.space)
        return tuple(
            bet
            if is_plain and bet.kind != "desirable" and bet.given is None
            else ResolvedAssessment("comparison", self.polytope.gamble(payoff), name=bet.name)
            for bet, payoff in zip(subject.assessments, self.polytope.shape.payoffs)
        )

    @for_all_points
    def _by_previsions(self) -> tuple[ResolvedAssessment, ...]:
        """Each gamble that bounds the set on some piece of the range, with its previsions all over the range."""
        bounded: list[tuple[Gamble, str]] = [(self.space.event([outcome]), "=") for outcome in self.space]
        if self.space.size > 2 and len(self._given_points) != 1:
            facets, equalities = (cast(VaryingListing, each).anywhere() for each in (self.facets(), self.equalities()))
            bounded = list((equalities | facets).values()) or bounded
        elif self.space.size == 2:
            del bounded[1]
        lower = [P(f) >= self._bound(f, minimum, self.lower) for f, relation in bounded if relation != "<="]
        upper = [P(f) <= self._bound(f, maximum, self.upper) for f, relation in bounded if relation != ">="]
        return Frame(self.space).read([lower, upper])

    def _bound(self, gamble: Gamble, extreme: Callable[..., Formula], prevision: Callable[..., Value]) -> ScalarLike:
        """That of given points is a formula in their masses, which asks no question."""
        points = self._given_points
        return extreme(*(point.expectation(gamble) for point in points)) if points else prevision(gamble)

    def model(self) -> Model:
        """The least committal model with this credal set.

        >>> from exact import CredalSet, Space
        >>> CredalSet(Space("ht"), [["1/2", "1/2"]]).model().is_desirable([1, -1]).status
        'refuted'
        """
        return Model(self.space, self.constraints())

    def __iter__(self) -> Iterator[Measure]:
        raise InputError("a credal set is convex, so its members cannot be listed. Write .vertices()")

    def __eq__(self, other: object) -> bool:
        return self._recipe == other._recipe if isinstance(other, CredalSet) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._recipe)

    def __reduce__(self) -> tuple[object, ...]:
        return built, (self.space, *self._recipe)

    def _table(self) -> Table:
        title = f"Credal set on {self.space.names()}"
        if varies(self) and (points := self._given_points):
            return Table.abridged(f"{title}, the hull of", list(self.space), map(list, points), len(points))
        if varies(self):
            return Table(f"{title}, which depends on parameters")
        shape = self.polytope.shape
        if isinstance(shape, Hull):
            rows = (list(point) for point in shape.measures)
            if self.space.size > _SHOWN_OUTCOMES:
                return Table(f"{title}, the hull of {len(shape.measures)} points")
            return Table.abridged(f"{title}, the hull of", list(self.space), rows, len(shape.measures))
        how = "cut out by" if self.polytope.subject else "a marginal or update of the set cut out by"
        how = how if shape.names else "with no constraints"
        named = any(each.name for each in shape.names)
        bounds = ([each.named(""), each.name] if named else [each] for each in shape.names)
        return Table.abridged(f"{title}, {how}", (), bounds, len(shape.names))


_SHOWN_OUTCOMES = 16


def built(space: Space, describe: Callable[..., Polytope], *arguments: Hashable) -> CredalSet:
    """The set that a function describes. It compares and pickles as that function and its arguments."""
    made = object.__new__(CredalSet)
    made._space, made._recipe = space, (describe, *arguments)
    made.formulas = formulas_of(arguments)
    if not varies(made):
        vars(made)["polytope"] = describe(*arguments)
    return made


def credal_set_of(model: object) -> CredalSet:
    """The credal set that stands for a model in a product, a row, a data model or a target.

    An inconsistent model is refused if it still has measures, since their values would pass for its own.
    """
    members = require_model(model, "this").credal_set()
    if not isinstance(model, Model) or all(x.kind != "desirable" and x.given is None for x in model.assessments):
        return members  # plain bounds are inconsistent only if no measure meets them
    if varies(model) and not current_point():
        is_sound = statement(model.avoids_sure_loss()).implies(model.avoids_nonpositivity()).for_all()
        if is_sound.status != "holds":
            raise UndecidedError("the assumptions may be inconsistent for some values, and still have measures there")
    elif model.avoids_sure_loss():
        require_consistent(model.subject)
    return members


def credal_set_of_model(model: Model) -> CredalSet:
    return built(model.space, _of_model, model)


def _has_plain_bounds(model: Model) -> bool:
    is_plain = model.subject.frame == Frame(model.space)
    return is_plain and all(each.kind != "desirable" and each.given is None for each in model.assessments)


def _of_model(model: Model) -> Polytope:
    return derived.of_model(model.subject)


def _conditioned(prior: CredalSet, event: Event, rule: str) -> Polytope:
    return derived.conditioned(prior.polytope, event, rule)


def _marginal(joint: CredalSet, space: Space, targets: Sequence[int]) -> Polytope:
    return derived.marginal(joint.polytope, space, targets)


def _polytope(other: object) -> Polytope:
    if not isinstance(other, CredalSet):
        advice = ". Compare it with the credal set of that model" if isinstance(other, UncertaintyModel) else ""
        raise InputError(
            f"a credal set can be compared only with a CredalSet, not with a {type(other).__name__}{advice}"
        )
    return other.polytope


def _items(space: object, members: object) -> list[Any]:
    if (
        not isinstance(space, Space)
        or not isinstance(members, Iterable)
        or isinstance(members, Measure | str | Mapping)
    ):
        raise InputError("a credal set needs a Space and a list, as in CredalSet(Space('ab'), [[1, 0], [0, 1]])")
    if is_frame(members):
        others = {str(column).casefold() for column in members.columns if column not in space}
        if others & {"lower", "upper", "desirable"}:
            return assessments_in(members, space)
    return list(in_rows(members))


def _is_constraint(item: object) -> bool:
    if isinstance(item, list | tuple):
        return len(item) > 0 and _is_constraint(item[0])
    return isinstance(item, Assessment | Constraint)

"""The natural extension of assessments on many variables, as a model that does not list their joint outcomes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, reduce
from math import prod
from operator import add
from typing import TYPE_CHECKING, Self

from exact.core.answers import Value, Verdict
from exact.core.arguments import require_rule
from exact.core.certificates import Json
from exact.core.gambles import Gamble, require_nonempty
from exact.core.interface import Desirability, Loss, Query
from exact.core.parameters.formulas import Symbolic, formula, scalar
from exact.core.parameters.holders import for_all_points, formulas_in, varies, with_ranges
from exact.core.spaces import EventLike, GambleLike, ProductSpace, Space
from exact.core.tables import Table, label
from exact.core.variables import Variable, VariableEvent, VariableGamble, Variables, on_variables, total
from exact.core.variables.formulas import expression_of, holds_formulas, rearranged, table_on
from exact.core.variables.layouts import Layout
from exact.errors import InputError, LimitError, ParameterError
from exact.limits import MAX_OUTCOMES
from exact.models.decomposed.trees import MAX_BAG, TooWide
from exact.models.desirability.assessments import Assessment, AssessmentsLike, ResolvedAssessment, Sum, flattened
from exact.models.desirability.model import Model
from exact.models.desirability.subject import Subject
from exact.numbers.rational_functions import current_point
from exact.numbers.rationals import shorten

if TYPE_CHECKING:
    from exact.models.credal.sets import CredalSet
    from exact.models.decomposed.answers import DecomposedSolver

MAX_VARIABLES = 20_000


class DecomposedModel(Model):
    """The natural extension of assessments that each mention few of many ``variables``, with no independence.

    Its answers are those of the ``Model`` on all joint outcomes, but they are found on a tree decomposition, so the
    work grows with the number of variables and with the joint values of the largest bag. Gambles may be long sums,
    conjunctions and counts. A model that is too wide raises ``LimitError``, which gives the width.

    ``variables`` is one ``Variables`` with a length, or a list of them. In place of a ``measure``, an answer has its
    ``marginals``. What needs a list of the outcomes, such as ``generators()``, is answered by ``enumerated()``.
    So is a question with parameters.

    >>> from exact import DecomposedModel, P, Space, Variables
    >>> X = Variables(Space(["up", "down"]), 100)
    >>> stays = [P(X[i + 1]["up"], given=X[i]["up"]) >= "9/10" for i in range(1, 100)]
    >>> model = DecomposedModel(X, [P(X[1]["up"]) == 1, stays])
    >>> print(model.lower(X[3]["up"]), model.lower(X[52]["up"], given=X[50]["up"]), model.width)
    81/100 0 1
    """

    _kind = "a model of many variables"
    _largest_bag, _has_squares = MAX_BAG, False

    def __init__(
        self, variables: Variables | Iterable[Variables | Variable], assessments: AssessmentsLike = ()
    ) -> None:
        self.variables = self._among = _listed(variables)
        self._assessments = tuple(map(self._resolved, flattened(assessments)))
        self._observed: VariableEvent | None = None
        if self.formulas is None:
            _ = self._answering  # so that a model that is too wide is refused at once

    @cached_property
    def _answering(self) -> DecomposedSolver:
        from exact.models.decomposed.answers import DecomposedSolver  # these load numpy and HiGHS
        from exact.models.decomposed.assessed import DecomposedAssessments

        if self.formulas is not None:
            raise ParameterError("a tree decomposition needs numbers, but the assessments hold a parameter")
        return DecomposedSolver(
            DecomposedAssessments(self.variables, self._assessments, self._largest_bag), self._observed
        )

    def _resolved(self, assessment: Assessment) -> ResolvedAssessment:
        raw = assessment.gamble
        if isinstance(raw, Sum):
            terms = [self._gamble(self._gamble(gamble) * scalar(factor)) for factor, gamble in raw.terms]
            raw = reduce(add, terms) if varies(terms) else total(map(expression_of, terms))
        given = None if assessment.given is None else self._condition(assessment.given)
        return ResolvedAssessment(assessment.kind, self._gamble(raw), given, assessment.bound, assessment.name)

    def _with(self, assessments: Iterable[ResolvedAssessment], observed: VariableEvent | None) -> Self:
        model = object.__new__(type(self))
        vars(model).update(vars(self), _assessments=tuple(assessments), _observed=observed)
        for cached in ("_answering", "_enumerated", "formulas"):
            vars(model).pop(cached, None)
        return model

    @property
    def assessments(self) -> tuple[ResolvedAssessment, ...]:
        return self._assessments

    @property
    def width(self) -> int:
        """One less than the number of variables in the largest bag that the assessments need."""
        return self._answering.assessed.cone.junction.tree.width

    @property
    def statement(self) -> Json:
        return self._answering.statement

    # The model on all joint outcomes

    @cached_property
    def space(self) -> Space:
        """The joint values of the variables."""
        spaces = [variable.space for variable in self.variables]
        return ProductSpace(spaces) if len(spaces) > 1 else spaces[0]

    def enumerated(self) -> Model:
        """The same model on ``space``, if that is small enough to list.

        >>> from exact import DecomposedModel, Space, Variables
        >>> len(DecomposedModel(Variables(Space("ht"), 3)).enumerated().space)
        8
        """
        return self._enumerated

    @for_all_points
    def _enumerated(self) -> Model:
        if not is_enumerable(self.variables):
            raise LimitError(unlisted(len(self.variables)))
        tables = [
            replace(
                each,
                gamble=self._table_of(each.gamble),
                given=None if each.given is None else self._table_of(each.given).as_event(),
            )
            for each in self.assessments
        ]
        model, observed = Model(self.space, tables), self._observed
        return model if observed is None else model.given(self._table_of(observed))

    @cached_property
    def formulas(self) -> Symbolic | None:  # type: ignore[override]
        """Internal. The formulas in its assessments, as one tuple."""
        held = list(formulas_in([(each.gamble, each.bound) for each in self._assessments]))
        return with_ranges(held) if held else None

    @property
    def subject(self) -> Subject:  # type: ignore[override]
        """Internal. The subject of the same model with its joint outcomes listed."""
        return self.enumerated().subject

    def _table_of(self, gamble: GambleLike) -> Gamble:
        return table_on(self.space, self._gamble(gamble), self.variables)

    # Reading gambles

    def _gamble(self, values: GambleLike) -> Gamble:
        if isinstance(values, VariableGamble):
            return values
        if isinstance(values, Gamble) and isinstance(values.space, Layout):
            return values.space.gamble(values)
        if not isinstance(values, Gamble) and not is_enumerable(self.variables):
            raise InputError(f"say which variables {shorten(label(values))} is about, as in X.at(gamble, 1)")
        if isinstance(values, Gamble) and values.space != self.space:
            raise InputError(f"say which variables the gamble {values} is about, as in X.at(gamble, 1)")
        table = self.space.gamble(values)
        return rearranged(table, self._gamble) if holds_formulas(table) else on_variables(table, self.variables)

    def _condition(self, given: EventLike) -> VariableEvent:
        is_listed = not isinstance(given, Gamble) and is_enumerable(self.variables)
        event = expression_of(self._gamble(self.space.event(given) if is_listed else given)).as_event()
        require_nonempty(event)
        return event

    def _credal_gamble(self, values: GambleLike) -> Gamble | None:  # type: ignore[override]
        return self._table_of(values) if current_point() else None

    def _tabulated(self, gambles: Sequence[Gamble]) -> tuple[Model, list[Gamble]]:
        return self.enumerated(), list(map(self._table_of, gambles))

    # Questions

    def _previsions(self, gambles: Sequence[GambleLike], query: Query) -> list[Value]:
        placed, given = list(map(self._gamble, gambles)), None if query.given is None else self._condition(query.given)
        if current_point():
            listed = query._replace(given=None if given is None else self._table_of(given))
            return self.enumerated()._previsions(list(map(self._table_of, placed)), listed)
        read = list(map(expression_of, placed))
        try:
            return self._answering.previsions(query.side, read, given, query.rule)
        except TooWide:
            if len(read) < 2:
                raise
        return [value for gamble in read for value in self._previsions([gamble], query)]

    def _desirability(self, quality: Desirability, gamble: GambleLike) -> Verdict:
        if current_point():
            return self.enumerated()._desirability(quality, self._table_of(gamble))
        answering, read = self._answering, expression_of(self._gamble(gamble))
        if quality == "desirable":
            return answering.is_desirable(read)
        by_sign = answering.by_lower_prevision(read, quality)
        if quality != "weakly_desirable" or not by_sign:
            return by_sign
        return answering.is_desirable(read, quality) or self.enumerated().is_weakly_desirable(self._table_of(read))

    def _avoids(self, loss: Loss) -> Verdict:
        # If the bets only cancel, the proof needs a mass at each outcome.
        if current_point() or (loss == "partial_loss" and self._answering.only_cancels()):
            return self.enumerated()._avoids(loss)
        return self._answering.avoids(loss)

    def is_coherent(self) -> Verdict:
        return self.enumerated().is_coherent() if self.formulas else self._answering.is_coherent()

    def corrected(self) -> Self:
        raised: Mapping[int, Fraction | int]
        if self.formulas:
            raised = {place: each.bound for place, each in enumerate(self.enumerated().corrected().assessments)}
        else:
            raised = self._answering.raised()
        assessments = [
            replace(x, bound=raised[k], name="") if k in raised else x for k, x in enumerate(self.assessments)
        ]
        return self._with(assessments, self._observed)

    def given(self, event: EventLike, *, rule: str = "natural") -> Self:
        require_rule(rule)
        if rule == "regular":
            self._refuse("given", "regular extension updates measures, not desirable gambles. Ask with that rule")
        observed, earlier = self._condition(event), self._observed
        both = observed if earlier is None else self._condition(earlier & observed)
        updated = self._with(self._assessments, both)
        if self.formulas is None:
            vars(updated)["_answering"] = replace(self._answering, observed=both)  # which shares the programs
        return updated

    def credal_set(self) -> CredalSet:
        return self.enumerated().credal_set()

    def _as_written(self) -> object:
        written = [
            (each.kind, each.gamble, each.given, formula(each.bound).term, each.name) for each in self.assessments
        ]
        return self.variables, written, self._observed

    def __eq__(self, other: object) -> bool:
        return isinstance(other, DecomposedModel) and self._as_written() == other._as_written()

    def __hash__(self) -> int:
        return hash((self.variables, len(self.assessments)))

    def __reduce__(self) -> tuple[object, ...]:
        return _rebuilt, (self.variables, self.assessments, self._observed)

    def _table(self) -> Table:
        observed, assessments = self._observed, self.assessments
        title = f"Model on {len(self.variables):,} variables" + ("" if observed is None else f", given {observed}")
        return Table.abridged(title, (), ([each] for each in assessments), len(assessments))


def _rebuilt(variables: Sequence[Variable], assessments: AssessmentsLike, observed: VariableEvent | None) -> Model:
    model = DecomposedModel(variables, assessments)
    return model if observed is None else model.given(observed)


def unlisted(variables: int) -> str:
    """Why a question about so many variables is refused."""
    return (
        f"this needs a list of all joint values of the {variables:,} variables, and such a list may have at most "
        f"{MAX_OUTCOMES:,}. Previsions, desirability, coherence and decisions need none"
    )


def is_enumerable(variables: Sequence[Variable]) -> bool:
    return prod(variable.space.size for variable in variables) <= MAX_OUTCOMES


def _listed(variables: Variables | Iterable[Variables | Variable]) -> tuple[Variable, ...]:
    listed: list[Variable] = []
    for group in (
        variables if isinstance(variables, list | tuple) and not isinstance(variables, Variable) else [variables]
    ):
        if isinstance(group, Variables) and group.length is not None:
            listed += map(group.variable, range(1, min(group.length, MAX_VARIABLES + 1) + 1))
        elif isinstance(group, Variable):
            listed.append(group)
        else:
            raise InputError("the model needs its variables first, with a length, as in Variables(Space('ht'), 100)")
        if len(listed) > MAX_VARIABLES:
            raise LimitError(f"a model may have at most {MAX_VARIABLES:,} variables")
    if not listed or len(set(map(str, listed))) < len(listed):
        raise InputError("the model needs one or more variables, each with a name of its own")
    return tuple(listed)

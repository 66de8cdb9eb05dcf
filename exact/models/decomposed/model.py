"""The natural extension of assessments on many variables, as a model that does not list their joint outcomes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from math import prod
from typing import TYPE_CHECKING, Self

from exact.core.answers import Value, Verdict
from exact.core.arguments import require_rule
from exact.core.certificates import Json
from exact.core.gambles import Gamble, require_nonempty
from exact.core.interface import Desirability, Loss, Query
from exact.core.parameters.questions import formulas_in
from exact.core.spaces import EventLike, GambleLike, ProductSpace, Space
from exact.core.tables import Table, label
from exact.core.variables import Variable, VariableEvent, VariableGamble, Variables, on_variables, total
from exact.errors import InputError, LimitError, ParameterError
from exact.limits import MAX_OUTCOMES, require_enumerable
from exact.models.decomposed.trees import MAX_BAG, TooWide
from exact.models.desirability.assessments import Assessment, AssessmentsLike, ResolvedAssessment, Sum, flattened
from exact.models.desirability.model import Model
from exact.models.desirability.subject import Subject
from exact.numbers.rationals import rational, shorten

if TYPE_CHECKING:
    from exact.models.credal.sets import CredalSet
    from exact.models.decomposed.answers import Answering

MAX_VARIABLES = 20_000


class DecomposedModel(Model):
    """The natural extension of assessments that each mention few of many ``variables``, with no independence.

    Its answers are those of the ``Model`` on all joint outcomes, but they are found on a tree decomposition, so the
    work grows with the number of variables and with the joint values of the largest bag. Gambles may be long sums,
    conjunctions and counts. A model that is too wide raises ``LimitError``, which gives the width.

    ``variables`` is one ``Variables`` with a length, or a list of them. In place of a ``measure``, an answer has its
    ``marginals``. What needs a list of the outcomes, such as ``generators()``, is answered by ``enumerated()``.

    >>> from exact import DecomposedModel, P, Space, Variables
    >>> X = Variables(Space(["up", "down"]), 100)
    >>> stays = [P(X[i + 1]["up"], given=X[i]["up"]) >= "9/10" for i in range(1, 100)]
    >>> model = DecomposedModel(X, [P(X[1]["up"]) == 1, stays])
    >>> print(model.lower(X[3]["up"]), model.lower(X[52]["up"], given=X[50]["up"]), model.width)
    81/100 0 1
    """

    _takes_parameters = False
    _kind = "a model of many variables"
    _largest_bag = MAX_BAG

    def __init__(
        self, variables: Variables | Iterable[Variables | Variable], assessments: AssessmentsLike = ()
    ) -> None:
        self.variables = _listed(variables)
        resolved = tuple(map(self._resolved, flattened(assessments)))
        self._answering = self._answering_for(resolved)

    def _answering_for(
        self, assessments: Sequence[ResolvedAssessment], observed: VariableEvent | None = None
    ) -> Answering:
        from exact.models.decomposed.answers import Answering  # these load numpy and HiGHS
        from exact.models.decomposed.assessed import Assessed

        return Answering(Assessed(self.variables, assessments, self._largest_bag), observed)

    def _resolved(self, assessment: Assessment) -> ResolvedAssessment:
        raw = assessment.gamble
        if isinstance(raw, Sum):
            raw = total(self._gamble(self._gamble(gamble) * rational(factor)) for factor, gamble in raw.terms)
        given = None if assessment.given is None else self._condition(assessment.given)
        rational(assessment.bound)  # no formula
        return ResolvedAssessment(assessment.kind, self._gamble(raw), given, assessment.bound, assessment.name)

    def _with(self, answering: Answering) -> Self:
        model = object.__new__(type(self))
        vars(model).update(vars(self), _answering=answering)
        vars(model).pop("_enumerated", None)
        return model

    @property
    def assessments(self) -> tuple[ResolvedAssessment, ...]:
        return tuple(self._answering.assessed.assessments)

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
        """The same model on ``space``, if that is small enough to list."""
        return self._enumerated

    @cached_property
    def _enumerated(self) -> Model:
        require_enumerable(self._answering.assessed.circuit.cells(range(len(self.variables))))
        tables = [
            replace(
                each,
                gamble=self._table_of(self._gamble(each.gamble)),
                given=None if each.given is None else self._table_of(self._gamble(each.given)).as_event(),
            )
            for each in self.assessments
        ]
        model, observed = Model(self.space, tables), self._answering.observed
        return model if observed is None else model.given(self._table_of(observed))

    @property
    def formulas(self) -> None:  # type: ignore[override]
        """None, since its assessments hold no parameters."""
        return None

    @property
    def subject(self) -> Subject:  # type: ignore[override]
        """The subject of the same model with its joint outcomes listed."""
        return self.enumerated().subject

    def _table_of(self, gamble: VariableGamble) -> Gamble:
        table = gamble.table(self.variables)
        return type(table)(self.space, table.vector)

    # Reading gambles

    def _gamble(self, values: GambleLike) -> VariableGamble:
        if isinstance(values, VariableGamble):
            return values
        if list(formulas_in(values)):
            raise ParameterError(f"{self._kind} takes only numbers, but this holds a parameter")
        if not isinstance(values, Gamble) and not is_enumerable(self.variables):
            raise InputError(f"say which variables {shorten(label(values))} is about, as in X.at(gamble, 1)")
        if isinstance(values, Gamble) and values.space != self.space:
            raise InputError(f"say which variables the gamble {values} is about, as in X.at(gamble, 1)")
        return on_variables(self.space.gamble(values), self.variables)

    def _condition(self, given: EventLike) -> VariableEvent:
        is_listed = not isinstance(given, Gamble) and is_enumerable(self.variables)
        event = self._gamble(self.space.event(given) if is_listed else given).as_event()
        require_nonempty(event)
        return event

    def _credal_gamble(self, values: GambleLike) -> None:  # type: ignore[override]
        return None

    # Questions

    def _previsions(self, gambles: Sequence[GambleLike], query: Query) -> list[Value]:
        read, given = list(map(self._gamble, gambles)), None if query.given is None else self._condition(query.given)
        try:
            return self._answering.previsions(query.side, read, given, query.rule)
        except TooWide:
            if len(read) < 2:
                raise
        return [value for gamble in read for value in self._previsions([gamble], query)]

    def _desirability(self, quality: Desirability, gamble: GambleLike) -> Verdict:
        answering, read = self._answering, self._gamble(gamble)
        if quality == "desirable":
            return answering.is_desirable(read)
        by_sign = answering.by_lower_prevision(read, quality)
        if quality != "weakly_desirable" or not by_sign:
            return by_sign
        return answering.is_desirable(read, quality) or self.enumerated().is_weakly_desirable(self._table_of(read))

    def _avoids(self, loss: Loss) -> Verdict:
        if loss == "partial_loss" and self._answering.only_cancels():  # then the proof needs a mass at each outcome
            return self.enumerated()._avoids(loss)
        return self._answering.avoids(loss)

    def is_coherent(self) -> Verdict:
        return self._answering.is_coherent()

    def corrected(self) -> Self:
        raised = self._answering.raised()
        assessments = [
            replace(x, bound=raised[k], name="") if k in raised else x for k, x in enumerate(self.assessments)
        ]
        return self._with(self._answering_for(assessments, self._answering.observed))

    def given(self, event: EventLike, *, rule: str = "natural") -> Self:
        require_rule(rule)
        if rule == "regular":
            self._refuse("given", "regular extension updates measures, not desirable gambles. Ask with that rule")
        observed, earlier = self._condition(event), self._answering.observed
        both = observed if earlier is None else self._condition(earlier & observed)
        return self._with(replace(self._answering, observed=both))

    def credal_set(self) -> CredalSet:
        return self.enumerated().credal_set()

    def _as_written(self) -> object:
        return self.variables, self.assessments, self._answering.observed

    def __eq__(self, other: object) -> bool:
        return isinstance(other, DecomposedModel) and self._as_written() == other._as_written()

    def __hash__(self) -> int:
        return hash((self.variables, len(self.assessments)))

    def __reduce__(self) -> tuple[object, ...]:
        return _rebuilt, (self.variables, self.assessments, self._answering.observed)

    def _table(self) -> Table:
        observed, assessments = self._answering.observed, self.assessments
        title = f"Model on {len(self.variables):,} variables" + ("" if observed is None else f", given {observed}")
        return Table.abridged(title, (), ([each] for each in assessments), len(assessments))


def _rebuilt(variables: Sequence[Variable], assessments: AssessmentsLike, observed: VariableEvent | None) -> Model:
    model = DecomposedModel(variables, assessments)
    return model if observed is None else model.given(observed)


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

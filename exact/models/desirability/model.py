"""The one model: assessments, and the questions that their natural extension answers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Self

from exact.core.answers import Value, Verdict
from exact.core.arguments import require_rule
from exact.core.certificates import Json
from exact.core.gambles import Event, Gamble
from exact.core.interface import AnyModel, Desirability, Loss, Query, UncertaintyModel
from exact.core.parameters.formulas import Symbolic, formula
from exact.core.parameters.holders import varies
from exact.core.parameters.listings import VectorListing, listed_now_or_later
from exact.core.parameters.questions import lifted
from exact.core.parameters.ranges import Parameters, ParametersLike
from exact.core.spaces import EventLike, GambleLike, Space
from exact.core.tables import Table
from exact.core.terms import Sort
from exact.core.variables import Variables
from exact.errors import InputError
from exact.models.desirability import attainment, coherence, inclusion, losses, membership
from exact.models.desirability.assessments import Assessment, AssessmentsLike, ResolvedAssessment
from exact.models.desirability.frames import Frame
from exact.models.desirability.generators import Generator, generators
from exact.models.desirability.previsions import prevision, previsions
from exact.models.desirability.subject import Subject, subject_of

if TYPE_CHECKING:
    from exact.models.credal.sets import CredalSet


class Model(UncertaintyModel[Value]):
    """Assessments on a space, and their natural extension: the least committal coherent model they allow.

    Every answer carries a certificate. If the assessments fail to avoid non-positivity, a question
    about a value or about desirability raises ``InconsistentError``. With ``parameters``, a dict from
    names or sympy symbols to their ranges, the answers are formulas.

    >>> from exact import Model, P, Space
    >>> space = Space("abc")
    >>> a, b, c = (space.event([outcome]) for outcome in space)
    >>> model = Model(space, [P(a) >= "1/10", P(b) >= "1/5", P(c) >= "3/20"])
    >>> print(model.upper(a), model.lower(a, given=~c))
    13/20 2/17
    """

    _kind = "this model"
    subject: Subject  # what the other packages build on

    def __init__(
        self, space: Space, assessments: AssessmentsLike = (), *, parameters: ParametersLike | None = None
    ) -> None:
        if not isinstance(space, Space):
            advice = ". For Variables, write DecomposedModel(X, [...])" if isinstance(space, Variables) else ""
            raise InputError(f"a model needs a Space first, as in Model(Space(['a', 'b']), [...]){advice}")
        self._assess(Frame(space), assessments, parameters)

    def _assess(self, frame: Frame, assessments: AssessmentsLike, parameters: ParametersLike | None = None) -> None:
        self.subject = subject_of(frame, assessments, parameters)

    @property
    def formulas(self) -> Symbolic | None:  # type: ignore[override]
        """Internal. The formulas in its assessments, as one tuple."""
        return self.subject.formulas

    @property
    def parameters(self) -> Parameters | None:
        """The ranges of its parameters, if it knows any."""
        return None if self.formulas is None else self.formulas.parameters

    def _viewed(self, frame: Frame) -> Self:
        """The same cone, asked through another frame."""
        view = object.__new__(type(self))
        view.subject = replace(self.subject, frame=frame)
        return view

    @classmethod
    def _built(
        cls, prior: Frame, assessments: AssessmentsLike, frame: Frame, parameters: Parameters | None = None
    ) -> Self:
        model = object.__new__(cls)
        model._assess(prior, assessments, parameters)
        return model if frame is prior else model._viewed(frame)

    @property
    def space(self) -> Space:
        """The outcomes that measures and generators are about."""
        return self.subject.frame.space

    @property
    def assessments(self) -> tuple[ResolvedAssessment, ...]:
        """The assessments, with each two-sided one split in two."""
        return self.subject.assessments

    @property
    def statement(self) -> Json:
        """Internal. The model as certificates state it."""
        return self.subject.statement

    def given(self, event: EventLike, *, rule: str = "natural") -> Self:
        """The updated model, in which ``f`` is desirable when ``I_event f`` is desirable here.

        Any nonempty event will do, also one of lower or upper probability zero. The only ``rule`` is
        ``"natural"``, since regular extension updates measures: ask ``credal_set()`` for that.

        >>> from exact import Model, P, Space
        >>> model = Model(Space("abc"), [P([1, 0, 0]) >= "1/4"])
        >>> print(model.given(["a", "b"]).lower([1, 0, 0]), model.given(["b", "c"]).lower([0, 1, 0]))
        1/4 0
        """
        require_rule(rule)
        if rule == "regular":
            self._refuse("given", "regular extension updates measures, not desirable gambles. Ask its credal set")
        return self._viewed(self.subject.frame.updated(event))

    def _previsions(self, gambles: Sequence[GambleLike], query: Query) -> list[Value]:
        frame = self.subject.frame
        if len(gambles) == 1 and query.given is None:
            return [prevision(self.subject, query.side, frame.gamble(gambles[0]), query.rule)]
        read = list(map(frame.gamble, gambles))
        return previsions(self.subject, query.side, read, frame.condition(query.given), query.rule)

    def _gamble(self, values: GambleLike) -> Gamble:
        return self.subject.frame.gamble(values)

    def _condition(self, given: EventLike) -> Event | None:
        self.subject.frame.weight(event := self.subject.frame.condition(given))  # the update must not make it empty
        return event

    def _credal_gamble(self, values: GambleLike) -> Gamble:
        return self.subject.frame.gamble(values)

    def _avoids(self, loss: Loss) -> Verdict:
        return losses.avoids(self.subject, loss)

    def _desirability(self, quality: Desirability, gamble: GambleLike) -> Verdict:
        read = self.subject.frame.gamble(gamble)
        if quality == "desirable":
            return membership.is_desirable(self.subject, read)
        if quality == "weakly_desirable":
            return membership.is_weakly_desirable(self.subject, read)
        return membership.by_lower_prevision(self.subject, read, quality.removesuffix("_desirable"))

    @lifted(Sort.TRUTH)
    def is_coherent(self) -> Verdict:
        if varies(self) and not self.subject.is_updated:
            return attainment.is_coherent(self.subject)
        return coherence.is_coherent(self.subject)

    def corrected(self) -> Self:
        assessments = self._with_tight_bounds() if varies(self) else coherence.corrected(self.subject)
        return self._built(self.subject.prior, assessments, self.subject.frame, self.parameters)

    def _with_tight_bounds(self) -> Iterator[Assessment]:
        prior = self._viewed(self.subject.prior)
        for each in self.assessments:
            prevision = {"lower": prior.lower, "upper": prior.upper}.get(each.kind)
            yield replace(each, bound=prevision(each.gamble, each.given), name="") if prevision else each

    @lifted(Sort.TRUTH)
    def implies(self, other: AnyModel) -> Verdict:
        self._require_one_order(other)
        return inclusion.implies(self.subject, _subject(other))

    @lifted(Sort.TRUTH)
    def equals(self, other: AnyModel) -> Verdict:
        self._require_one_order(other)
        return inclusion.equals(self.subject, _subject(other))

    def generators(self) -> VectorListing[Generator]:
        return listed_now_or_later("Generators", self, _generators)

    def credal_set(self) -> CredalSet:
        """The measures that respect every assessment. After an update, those above the lower previsions."""
        from exact.models.credal.sets import credal_set_of_model

        return credal_set_of_model(self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Model):
            return NotImplemented
        if varies(self, other):
            return self.parameters == other.parameters and self._as_written() == other._as_written()
        return (self.subject.frame, self.assessments) == (other.subject.frame, other.assessments)

    def _as_written(self) -> object:
        assessments = [
            (a.kind, type(a.gamble), a.gamble, a.given, formula(a.bound).term, a.name) for a in self.assessments
        ]
        return self.subject.frame, assessments

    def __hash__(self) -> int:
        return hash((self.subject.frame, self.assessments))

    def __reduce__(self) -> tuple[object, ...]:
        return self._built, (self.subject.prior, self.assessments, self.subject.frame, self.parameters)

    def _table(self) -> Table:
        named = any(assessment.name for assessment in self.assessments)
        title = f"Model {self.subject.frame.describe()}" + (f", for {self.parameters}" if self.parameters else "")
        rows = ([each.named(""), each.name] if named else [each] for each in self.assessments)
        return Table.abridged(title, (), rows, len(self.assessments))


def rebuilt(prior: Frame, assessments: AssessmentsLike, frame: Frame) -> Model:
    """The model of assessments that are made in one frame, and asked through that one or an update of it."""
    return Model._built(prior, assessments, frame)


def _generators(model: Model) -> VectorListing[Generator]:
    return generators(model.subject)


def _subject(model: object) -> Subject:
    if not isinstance(model, Model):
        kind = type(model).__name__
        raise InputError(f"a model can be compared only with a Model, not with a {kind}. Compare their credal sets")
    return model.subject

"""The one model: assessments, and the questions that their natural extension answers."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Self

from exact.core.answers import Listing, Value, Verdict
from exact.core.spaces import EventLike, GambleLike, Space
from exact.core.tables import Table, Tabular
from exact.errors import InputError
from exact.models.desirability import coherence, inclusion, losses, membership
from exact.models.desirability.assessments import Assessment
from exact.models.desirability.cone import Cone
from exact.models.desirability.frames import Frame, bet_of
from exact.models.desirability.generators import Generator, generators
from exact.models.desirability.previsions import previsions
from exact.models.desirability.subject import Subject


class Model(Tabular):
    """Assessments on a space, and their natural extension: the least committal coherent model they allow.

    Every answer carries a certificate. If the assessments fail to avoid non-positivity, a question
    about a value or about desirability raises ``InconsistentError``. With ``parameters``, a dict from
    sympy symbols to their ranges, the answers are formulas.

    >>> from exact import Model, P, Space
    >>> space = Space("abc")
    >>> a, b, c = (space.event([outcome]) for outcome in space)
    >>> model = Model(space, [P(a) >= "1/10", P(b) >= "1/5", P(c) >= "3/20"])
    >>> print(model.upper(a), model.lower(a, given=~c))
    13/20 2/17
    """

    subject: Subject  # what the other packages build on

    def __new__(cls, *arguments: Any, parameters: Any = None, **options: Any) -> Any:
        if parameters is None:
            return super().__new__(cls)
        from exact.theorems.models import parametric_model

        return parametric_model(cls, parameters, *arguments, **options)

    def __init__(self, space: Space, assessments: Iterable[Any] = (), *, parameters: Any = None) -> None:
        if not isinstance(space, Space):
            raise InputError("a model needs a Space first, as in Model(Space(['a', 'b']), [...])")
        self._assess(Frame(space), assessments)

    def _assess(self, frame: Frame, assessments: Iterable[Any]) -> None:
        resolved = frame.read(assessments)
        cone = Cone(len(frame.space), [bet_of(frame, each, each.bound) for each in resolved])
        self.subject = Subject(resolved, cone, frame, frame)

    def _viewed(self, frame: Frame) -> Self:
        """The same cone, asked through another frame."""
        view = object.__new__(type(self))
        view.subject = replace(self.subject, frame=frame)
        return view

    @classmethod
    def _built(cls, prior: Frame, assessments: Iterable[Any], frame: Frame) -> Self:
        model = object.__new__(cls)
        model._assess(prior, assessments)
        return model if frame is prior else model._viewed(frame)

    @property
    def space(self) -> Space:
        """The outcomes that measures and generators are about."""
        return self.subject.frame.space

    @property
    def assessments(self) -> tuple[Assessment, ...]:
        """The assessments, with each two-sided one split in two."""
        return self.subject.assessments

    def given(self, event: EventLike) -> Self:
        """The updated model, in which ``f`` is desirable when ``I_event f`` is desirable here.

        Any nonempty event will do, also one of lower or upper probability zero.
        """
        return self._viewed(self.subject.frame.updated(event))

    def lower(self, gamble: GambleLike, given: EventLike | None = None, *, rule: str = "natural") -> Value:
        """The supremum of the prices ``mu`` at which ``I_given (gamble - mu)`` is desirable.

        ``rule="regular"`` takes the least conditional expectation over the measures in the credal set
        that give the condition positive probability, or the natural extension if there are none.
        The answer has the ``measure`` that attains it and the ``stakes`` that support it.
        """
        return self._previsions("lower", [gamble], given, rule)[0]

    def upper(self, gamble: GambleLike, given: EventLike | None = None, *, rule: str = "natural") -> Value:
        """Minus the lower prevision of minus the gamble."""
        return self._previsions("upper", [gamble], given, rule)[0]

    def lower_many(
        self, gambles: Iterable[GambleLike], given: EventLike | None = None, *, rule: str = "natural"
    ) -> list[Value]:
        """The lower prevision of each gamble. Faster than asking one at a time."""
        return self._previsions("lower", gambles, given, rule)

    def upper_many(
        self, gambles: Iterable[GambleLike], given: EventLike | None = None, *, rule: str = "natural"
    ) -> list[Value]:
        """The upper prevision of each gamble. Faster than asking one at a time."""
        return self._previsions("upper", gambles, given, rule)

    def _previsions(self, side: str, gambles: Iterable[GambleLike], given: Any, rule: str) -> list[Value]:
        frame = self.subject.frame
        return previsions(self.subject, side, list(map(frame.gamble, gambles)), frame.condition(given), rule)

    def avoids_sure_loss(self) -> Verdict:
        """Does some ``measure`` respect every assessment? A no has the ``stakes`` of a sure loss."""
        return losses.avoids(self.subject, "sure_loss")

    def avoids_partial_loss(self) -> Verdict:
        """Is no nonzero gamble ``<= 0`` desirable? A no has the ``stakes`` of the loss."""
        return losses.avoids(self.subject, "partial_loss")

    def avoids_nonpositivity(self) -> Verdict:
        """Is the model consistent, so that the zero gamble is not desirable? A no has its ``stakes``."""
        return losses.avoids(self.subject, "nonpositivity")

    def is_coherent(self) -> Verdict:
        """Is the model consistent, with every assessed bound tight?

        ``raised`` maps each assessment that is not to its natural extension.
        """
        return coherence.is_coherent(self.subject)

    def corrected(self) -> Self:
        """The coherent model with the same natural extension: each bound is made tight."""
        return self._built(self.subject.prior, coherence.corrected(self.subject), self.subject.frame)

    def is_desirable(self, gamble: GambleLike) -> Verdict:
        """Is the gamble in the natural extension? A yes has ``stakes``, and a no has ``layers`` of measures."""
        return membership.is_desirable(self.subject, self.subject.frame.gamble(gamble))

    def is_weakly_desirable(self, gamble: GambleLike) -> Verdict:
        """Is its sum with every desirable gamble desirable? A no has such an ``addend`` that fails."""
        return membership.is_weakly_desirable(self.subject, self.subject.frame.gamble(gamble))

    def is_marginally_desirable(self, gamble: GambleLike) -> Verdict:
        """Is its ``lower`` prevision 0?"""
        return membership.by_lower_prevision(self.subject, self.subject.frame.gamble(gamble), "marginally")

    def is_almost_desirable(self, gamble: GambleLike) -> Verdict:
        """Is its ``lower`` prevision at least 0?"""
        return membership.by_lower_prevision(self.subject, self.subject.frame.gamble(gamble), "almost")

    def implies(self, other: Model) -> Verdict:
        """Is every gamble that is desirable in ``other`` desirable here? A no has a ``gamble`` that is not."""
        return inclusion.implies(self.subject, _subject(other))

    def equals(self, other: Model) -> Verdict:
        """Do both have the same natural extension? ``==`` compares only the assessments as written."""
        return inclusion.equals(self.subject, _subject(other))

    def generators(self) -> Listing[Generator]:
        """Open and closed gambles that generate the natural extension, with none to spare."""
        return generators(self.subject)

    def credal_set(self) -> Any:
        """The measures that respect every assessment, as a ``CredalSet``."""
        from exact.models.credal.sets import credal_set_of

        return credal_set_of(self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Model):
            return NotImplemented
        return (self.subject.frame, self.assessments) == (other.subject.frame, other.assessments)

    def __hash__(self) -> int:
        return hash((self.subject.frame, self.assessments))

    def __reduce__(self) -> tuple[Any, ...]:
        return self._built, (self.subject.prior, self.assessments, self.subject.frame)

    def _table(self) -> Table:
        named = any(assessment.name for assessment in self.assessments)
        rows = ([each.named(""), each.name] if named else [each] for each in self.assessments)
        return Table.abridged(f"Model {self.subject.frame.describe()}", (), rows, len(self.assessments))


def rebuilt(prior: Frame, assessments: Iterable[Any], frame: Frame) -> Model:
    """The model of assessments that are made in one frame, and asked through that one or an update of it."""
    return Model._built(prior, assessments, frame)


def _subject(model: object) -> Subject:
    if not isinstance(model, Model):
        raise InputError(f"a model can be compared only with a Model, not with a {type(model).__name__}")
    return model.subject

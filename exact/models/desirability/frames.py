"""How the gambles that a user writes become the vectors that a cone is made of."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Self, cast

from exact.core.certificates import Json
from exact.core.gambles import Event, Gamble, require_nonempty
from exact.core.labelled import is_frame
from exact.core.spaces import EventLike, GambleLike, Space
from exact.core.variables.formulas import holds_formulas, linear_parts
from exact.errors import InputError
from exact.limits import require_model_entries
from exact.models.desirability.assessments import (
    Assessment,
    AssessmentsLike,
    ResolvedAssessment,
    Sum,
    assessments_in,
    flattened,
)
from exact.models.desirability.cone import Bet
from exact.models.desirability.witnesses import compact_json
from exact.numbers.rationals import rational
from exact.numbers.sparse import stored_entries
from exact.numbers.vectors import Vector, combine


@dataclass(frozen=True)
class Frame:
    """Gambles on ``space`` itself, called off outside ``observed``."""

    space: Space
    observed: Event | None = None

    def gamble(self, values: GambleLike) -> Gamble:
        return values if type(values) is Gamble and values.space is self.space else self.space.gamble(values)

    def event(self, outcomes: EventLike) -> Event:
        return self.space.event(outcomes)

    def total(self, terms: Sum) -> Gamble:
        first, *others = (self.gamble(gamble) * factor for factor, gamble in terms.terms)
        total: Gamble = sum(others, first)
        return total

    def updated(self, observed: EventLike) -> Self:
        """The frame after observing an event."""
        event = self.condition(observed)
        if event is None:
            raise InputError("name the event that was observed")
        return replace(self, observed=self._within(event))

    def weight(self, given: Event | None = None) -> Vector | None:
        """The image of a condition, together with what was observed. None stands for the constant 1."""
        condition = self._within(given)
        return None if condition is None else condition.vector

    def gain(self, gamble: Gamble, given: Event | None = None) -> Vector:
        """The image of a gamble that is called off outside a condition, and outside what was observed."""
        if given is None and self.observed is None:
            return gamble.vector
        return self.gains([gamble], given)[0]

    def gains(self, gambles: Sequence[Gamble], given: Event | None = None) -> list[Vector]:
        """The images of gambles that are called off outside a condition, and outside what was observed."""
        weight = self.weight(given)
        return [gamble.vector if weight is None else gamble.vector.times(weight) for gamble in gambles]

    def state(self, gamble: Gamble) -> object:
        """A gamble or an event as certificates state it."""
        is_table = type(gamble) in (Gamble, Event)
        return (is_table and compact_json(gamble.vector)) or gamble.to_json()

    def to_json(self) -> Json:
        observed = {} if self.observed is None else {"observed": self.state(self.observed)}
        return {"type": "plain", "space": self.space.to_json(), **observed}

    def describe(self) -> str:
        """What a model in this frame is about."""
        return f"on {self.space.names()}" + ("" if self.observed is None else f", given {self.observed}")

    def note(self) -> str:
        """What a reader of a proof must know to see where its vectors come from."""
        return "" if self.observed is None else f"Every gamble asked about is called off outside {self.observed}."

    def condition(self, given: EventLike | None) -> Event | None:
        """A nonempty event, or None for no condition."""
        if given is None:
            return None
        event = self.event(given)
        require_nonempty(event)
        return event

    def resolved(self, assessment: Assessment) -> ResolvedAssessment:
        """The assessment with a true gamble and event in place of lists, functions and sums."""
        raw = assessment.gamble
        gamble = self.total(raw) if isinstance(raw, Sum) else self.gamble(raw)
        given = self.condition(assessment.given)
        if gamble is raw and given is assessment.given:
            return cast("ResolvedAssessment", assessment)
        return ResolvedAssessment(assessment.kind, gamble, given, assessment.bound, assessment.name)

    def read(self, assessments: AssessmentsLike) -> tuple[ResolvedAssessment, ...]:
        """The resolved assessments in nested lists."""
        listed = assessments_in(assessments, self.space) if is_frame(assessments) else assessments
        stated, entries = [], 0
        for assessment in flattened(listed):
            entries += self.entries_of(assessment.gamble)
            require_model_entries(entries)
            stated.append(assessment)
        resolved: list[ResolvedAssessment] = []
        for before, each in zip([None, *stated], stated):
            if before is not None and each.gamble is before.gamble and each.given is before.given:  # an interval
                last = resolved[-1]
                resolved.append(ResolvedAssessment(each.kind, last.gamble, last.given, each.bound, each.name))
            else:
                resolved.append(self.resolved(each))
        return tuple(resolved)

    def entries_of(self, gamble: object) -> int:
        """How many numbers the vector of an assessed gamble will store."""
        if isinstance(gamble, Sum):
            return min(self.space.size, sum(self.entries_of(term) for _, term in gamble.terms))
        if isinstance(gamble, Gamble) and type(gamble) in (Gamble, Event):
            return stored_entries(gamble.vector.numerators)
        return self.space.size

    def _within(self, given: Event | None) -> Event | None:
        if given is None or self.observed is None:
            return self.observed if given is None else given
        both = given & self.observed
        if both.is_empty:
            raise InputError(f"the condition is empty: {given} has no outcome in the observed {self.observed}")
        return both


def bet_of(frame: Frame, assessment: ResolvedAssessment, bound: Fraction) -> Bet:
    """What a resolved assessment adds to the cone, given its bound as a number of the cone's field."""
    gain, weight = frame.gain(assessment.gamble, assessment.given), frame.weight(assessment.given)
    if assessment.kind == "upper":
        return Bet(-gain, weight, -bound)
    return Bet(gain, weight, bound, closed=assessment.kind == "desirable")


class MappedFrame(Frame):
    """A frame with another linear map between the user's gambles and the vectors on ``space``."""

    def image(self, gamble: Gamble) -> Vector:
        raise NotImplementedError

    def entries_of(self, gamble: object) -> int:
        return self.space.size

    def weight(self, given: Event | None = None) -> Vector | None:
        condition = self._within(given)
        return None if condition is None else self.image(condition)

    def gains(self, gambles: Sequence[Gamble], given: Event | None = None) -> list[Vector]:
        condition = self._within(given)
        return [self._gain(gamble, condition) for gamble in gambles]

    def gain(self, gamble: Gamble, given: Event | None = None) -> Vector:
        return self._gain(gamble, self._within(given))

    def _gain(self, gamble: Gamble, condition: Event | None) -> Vector:
        if holds_formulas(gamble):
            return combine([(rational(factor), self._gain(part, condition)) for factor, part in linear_parts(gamble)])
        return self.image(gamble if condition is None else condition * gamble)

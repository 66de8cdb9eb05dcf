"""A lower envelope after an observation, where the result is no model of the same kind."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Self

from exact.core.answers import Bounds, Value, Verdict
from exact.core.arguments import require_rule
from exact.core.gambles import Event, Gamble
from exact.core.interface import AnyModel, Loss, Query, UncertaintyModel
from exact.core.parameters.formulas import Symbolic
from exact.core.spaces import EventLike, GambleLike, Space
from exact.core.tables import Table
from exact.errors import InputError

if TYPE_CHECKING:
    from exact.core.variables import Variable
    from exact.models.credal.sets import CredalSet


@dataclass(frozen=True, repr=False)
class UpdatedModel(UncertaintyModel[Value | Bounds]):
    """What ``given`` makes of a network, a data model or Dirichlet draws. It asks the ``prior``, with the condition.

    >>> from exact import IIDEnvelope, Space, maximal
    >>> coin = Space("ht")
    >>> first, second = ((coin**2).event(lambda x, i=i: x[i] == "h") for i in range(2))
    >>> model = IIDEnvelope([coin.measure(["1/3", "2/3"]), coin.measure(["2/3", "1/3"])]).given(first.union(second))
    >>> print(model.lower(first), *maximal(model, {"heads": first, "tails": ~first}))
    3/5 heads
    """

    _kind = "an updated model of this kind"
    prior: AnyModel
    observed: Event
    rule: str

    @classmethod
    def of(cls, prior: AnyModel, event: EventLike, rule: str) -> Self:
        require_rule(rule)
        observed = prior._condition(event)
        if observed is None or observed.is_empty:
            raise InputError("the condition is empty: no outcome satisfies it")
        return cls(prior, observed, rule)

    @property
    def _adds_mixtures(self) -> bool:
        return self.prior._adds_mixtures

    @property
    def space(self) -> Space:
        """That of the prior."""
        return self.prior.space

    @property
    def formulas(self) -> Symbolic | None:  # type: ignore[override]
        """Those of the prior."""
        return self.prior.formulas

    @property
    def _among(self) -> Sequence[Variable]:  # type: ignore[override]
        return self.prior._among

    def _gamble(self, values: GambleLike) -> Gamble:
        return self.prior._gamble(values)

    def _condition(self, given: EventLike) -> Event | None:
        return self.prior._condition(given)

    def _also(self, given: EventLike, rule: str) -> Event:
        """Two conditions in turn are their intersection, if both go by one rule."""
        if rule != self.rule:
            self._refuse(f"{rule} extension", f"it was updated by {self.rule} extension. Use one rule for both")
        event = self._condition(given)
        return self.observed if event is None else self.observed & self._gamble(event).as_event()

    def _previsions(self, gambles: Sequence[GambleLike], query: Query) -> list[Value | Bounds]:
        given = self.observed if query.given is None else self._also(query.given, query.rule)
        return self.prior._previsions(gambles, query._replace(given=given, rule=self.rule))

    def _extremes(self, gamble: GambleLike) -> tuple[Fraction, Fraction] | None:
        return self.prior._extremes(self._gamble(gamble) * self.observed)

    def _doubtful_events(self, *gambles: Gamble) -> dict[tuple[int, ...], Event]:
        return self.prior._doubtful_events(self.observed, *gambles)

    def _avoids(self, loss: Loss) -> Verdict:
        return self.prior._avoids(loss)

    def given(self, event: EventLike, *, rule: str = "natural") -> UpdatedModel:
        return self.of(self.prior, self._also(event, rule), rule)

    def _tabulated(self, gambles: Sequence[Gamble]) -> tuple[CredalSet, list[Gamble]]:
        listed, [observed, *tables] = self.prior._tabulated([self.observed, *gambles])
        return listed.credal_set().given(observed.as_event(), rule=self.rule), tables

    def credal_set(self) -> CredalSet:
        """For a model of a sequence, the measures of the first step."""
        joint, _ = self._tabulated([])
        if joint.space == self.space:
            return joint
        later = joint.space.size // self.space.size
        return joint.image(lambda path: self.space.outcome(joint.space.index(path) // later), self.space)

    def _table(self) -> Table:
        return Table(f"Updated on {self.observed} by {self.rule} extension, from this model:\n{self.prior!r}")

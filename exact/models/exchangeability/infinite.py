"""Infinite exchangeability, between a finite length and mixtures of independent draws."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple, Self

from exact.core.answers import Bounds, Evidence, Value, Verdict
from exact.core.certificates import Certificate
from exact.core.gambles import Event, Gamble
from exact.core.progress import track
from exact.core.spaces import EventLike, GambleLike, Outcome, Space
from exact.core.tables import Table, Tabular
from exact.errors import InconsistentError, InputError
from exact.models.desirability import explanations as say
from exact.models.desirability.assessments import Assessment
from exact.models.desirability.model import Model
from exact.models.exchangeability.counts import CountsLike
from exact.models.exchangeability.extension import BUDGET, Family, is_extendable, layers_of
from exact.models.exchangeability.invariance import from_below
from exact.models.exchangeability.mixtures import mixture_proof
from exact.models.exchangeability.variables import Variables
from exact.numbers.rationals import Number, rational, text, with_decimal


@dataclass(frozen=True, repr=False, init=False)
class InfinitelyExchangeable(Tabular):
    """Assessments on an endless exchangeable sequence. A gamble is desirable if it is so at some finite length.

    A prevision is a limit over all lengths, so the answer is ``Bounds``. The outer bound is the value at one
    length, and the inner one comes from a mixture of independent draws that respects the assessments.

    >>> from exact import InfinitelyExchangeable, P, Space
    >>> coin = Space("ht")
    >>> heads, same = coin.event(["h"]), (coin**2).event(lambda x: x[0] == x[1])
    >>> print(*InfinitelyExchangeable(coin, [P(heads) == "1/2"]).lower(same, width="1/100"))
    31/63 1/2
    """

    family: Family

    def __init__(self, space: Space, assessments: Iterable[Any] = (), *, name: str = "X") -> None:
        object.__setattr__(self, "family", Family.of(Variables(space, None, name), assessments))

    @property
    def variables(self) -> Variables:
        """All the variables. They keep their numbers after ``observe``."""
        return self.family.group.variables

    @property
    def assessments(self) -> tuple[Assessment, ...]:
        """The assessments, with each two-sided one split in two."""
        return self.family.assessments

    def _viewed(self, frame: Any) -> Self:
        view = object.__new__(type(self))
        object.__setattr__(view, "family", replace(self.family, frame=frame))
        return view

    def observe(self, sample: Iterable[Outcome] | None = None, *, counts: CountsLike | None = None) -> Self:
        """The model of the remaining variables, after the next ones showed this sample or these counts."""
        return self._viewed(self.family.frame.after(sample, counts))

    def given(self, event: EventLike) -> Self:
        """The model updated on an event about finitely many variables."""
        return self._viewed(self.family.frame.updated(event))

    def avoids_nonpositivity(self, *, budget: int = BUDGET) -> Verdict:
        """Is it consistent at every length? A no has the ``length`` that fails first, and the ``stakes`` there."""
        return is_extendable(self.family.prior, None, budget)

    def lower(
        self, gamble: GambleLike, given: EventLike | None = None, *, width: Number = "1/100", budget: int = BUDGET
    ) -> Bounds:
        """Bounds on the lower prevision, at most ``width`` apart.

        Their ``status`` is ``"undecided"`` if that takes more than ``budget`` count vectors. They have the
        ``length`` behind the outer bound, and the ``mixture`` behind the inner one.
        """
        return _bounds(self.family, "lower", gamble, given, rational(width), budget)

    def upper(
        self, gamble: GambleLike, given: EventLike | None = None, *, width: Number = "1/100", budget: int = BUDGET
    ) -> Bounds:
        """Bounds on the upper prevision, as for ``lower``."""
        return _bounds(self.family, "upper", gamble, given, rational(width), budget)

    def _table(self) -> Table:
        rows = ([assessment] for assessment in self.assessments)
        return Table.abridged(f"Model {self.family.frame.describe()}", (), rows, len(self.assessments))


class _Side(NamedTuple):
    """A prevision in one of the family's models."""

    model: Model
    value: Value


def _bounds(family: Family, side: str, values: Any, condition: Any, width: Fraction, budget: int) -> Bounds:
    if width < 0:
        raise InputError(f"the width must not be negative, but it is {text(width)}")
    gamble, given = family.frame.gamble(values), family.frame.condition(condition)
    sign, inner = 1 if side == "lower" else -1, None
    for length in track(family.lengths(family.least(gamble, given), None, budget), "Tightening the bounds"):
        model = family.finite(length)
        try:
            outer = _Side(model, getattr(model, side)(gamble, given))
        except InconsistentError:
            raise InconsistentError(is_extendable(family.prior, length, max(budget, model.space.size))) from None
        hints = layers_of(outer.value) + layers_of(model.avoids_nonpositivity())
        mixed = family.mixed(length, hints, gamble, given)
        try:
            found = _Side(mixed, getattr(mixed, side)(gamble, given))
        except InconsistentError:  # these few mixtures are not enough
            pass
        else:
            inner = found if inner is None or sign * found.value < sign * inner.value else inner
        if inner and abs(inner.value - outer.value) <= width:
            break
    if inner is None:
        reason = f"the assessments are consistent for {length} variables, but may not be for more"
        return Bounds(gamble.min(), gamble.max(), Evidence(None, reason), reached=False)
    lower, upper = (outer.value, inner.value)[::sign]
    evidence = _evidence(family, side, gamble, given, length, outer, inner)
    return Bounds(lower, upper, evidence, reached=upper - lower <= width)


def _evidence(
    family: Family, side: str, gamble: Gamble, given: Event | None, length: int, outer: _Side, inner: _Side
) -> Evidence:
    def certify() -> Certificate:
        problem = family.problem(side, outer.model) | outer.model.subject.query(gamble, given)
        ends = [text(outer.value), text(inner.value)][:: 1 if side == "lower" else -1]
        mixed = inner.value.certificate.proof
        proof = mixture_proof(inner.model.space, consistency=mixed["consistency"]["layers"], inner=mixed["layers"])
        proof |= {"length": length, "outer": from_below(outer.value)}
        return Certificate(problem, dict(zip(("lower", "upper"), ends)), proof)

    def reason() -> str:
        return (
            f"it is {with_decimal(outer.value)} for {length} variables, and {with_decimal(inner.value)} "
            f"under independent draws with their chances mixed as {inner.value.measure}"
        )

    def explain() -> str:
        return say.paragraphs(
            f"The outer bound is the value for {length} variables, since more variables only add to what is desirable.",
            outer.value.explain(),
            "The inner bound is the value among some mixtures of independent draws, which exist at every length.",
            inner.value.explain(),
        )

    return Evidence(certify, reason, explain, length=length, mixture=inner.value.measure)

"""Infinite exchangeability, between a finite length and mixtures of independent draws."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, NoReturn, Self

from exact.core.answers import Bounds, Evidence, Value, Verdict
from exact.core.arguments import require_rule
from exact.core.certificates import Certificate, Json
from exact.core.gambles import Event, Gamble
from exact.core.interface import Desirability, Loss, Query, Side, UncertaintyModel
from exact.core.parameters.formulas import Symbolic
from exact.core.parameters.holders import formulas_in, with_ranges
from exact.core.parameters.questions import lifted
from exact.core.progress import track
from exact.core.spaces import EventLike, GambleLike, Outcome, Space
from exact.core.tables import Table
from exact.core.terms import Sort
from exact.core.variables.counts import CountsLike
from exact.core.variables.numbered import Variables
from exact.errors import InconsistentError
from exact.models.desirability import explanations as say
from exact.models.desirability.assessments import AssessmentsLike, ResolvedAssessment
from exact.models.desirability.model import Model
from exact.models.exchangeability.de_finetti import ExactLimit, exact_limit
from exact.models.exchangeability.extension import BUDGET, ExchangeableFamily, is_extendable, layers_of
from exact.models.exchangeability.frames import CountFrame
from exact.models.exchangeability.invariance import from_below
from exact.models.exchangeability.mixtures import mixture_proof
from exact.numbers.rational_functions import current_point
from exact.numbers.rationals import text, with_decimal

_WIDTH = Fraction(1, 100)
_LIMITS = "a tight bound is a limit over all lengths, known only between bounds. Ask a model of one length"


@dataclass(frozen=True, repr=False, init=False)
class InfinitelyExchangeable(UncertaintyModel[Bounds]):
    """Assessments on an endless exchangeable sequence. A gamble is desirable if it is so at some finite length.

    A prevision is a limit over all lengths, so the answer is ``Bounds``. The inner bound comes from a ``mixture`` of
    independent draws that respects the assessments. Where a polynomial shows that no mixture does better, both bounds
    are that value. Otherwise the outer bound is the value at one ``length``. By default they are then 1/100 apart at
    most, unless that takes more than a ``budget`` of 200,000 count vectors.
    ``space`` has the outcomes of one variable, and ``name`` is the letter that the variables are printed with.

    >>> from exact import InfinitelyExchangeable, P, Space
    >>> coin = Space("ht")
    >>> heads, same = coin.event(["h"]), (coin**2).event(lambda x: x[0] == x[1])
    >>> print(*InfinitelyExchangeable(coin, [P(heads) == "1/2"]).lower(same))
    1/2 1/2
    """

    _kind = "an infinitely exchangeable model"
    family: ExchangeableFamily

    def __init__(self, space: Space, assessments: AssessmentsLike = (), *, name: str = "X") -> None:
        object.__setattr__(self, "family", ExchangeableFamily.of(Variables(space, None, name), assessments))

    @cached_property
    def formulas(self) -> Symbolic | None:  # type: ignore[override]
        """Internal. The formulas in its assessments, as one tuple."""
        held = list(formulas_in([(each.gamble, each.bound) for each in self.assessments]))
        return with_ranges(held) if held else None

    @property
    def space(self) -> Space:
        """The outcomes of one variable."""
        return self.family.group.base

    @property
    def variables(self) -> Variables:
        """All the variables. They keep their numbers after ``observe``."""
        return self.family.group.variables

    @property
    def assessments(self) -> tuple[ResolvedAssessment, ...]:
        """The assessments, with each two-sided one split in two."""
        return self.family.assessments

    def _viewed(self, frame: CountFrame) -> Self:
        view = object.__new__(type(self))
        object.__setattr__(view, "family", replace(self.family, frame=frame))
        return view

    def observe(self, sample: Iterable[Outcome] | None = None, *, counts: CountsLike | None = None) -> Self:
        """The model of the remaining variables, after the next ones showed this sample or these counts."""
        return self._viewed(self.family.frame.after(sample, counts))

    def given(self, event: EventLike, *, rule: str = "natural") -> Self:
        """The model updated on an event about finitely many variables."""
        self._require_natural(rule)
        return self._viewed(self.family.frame.updated(event))

    def _require_natural(self, rule: str) -> None:
        require_rule(rule)
        if rule == "regular":
            self._refuse("regular", "the model is defined by the desirable gambles of each length, not by measures")

    @lifted(Sort.TRUTH)
    def avoids_nonpositivity(self, *, budget: int = BUDGET) -> Verdict:
        """Is it consistent at every length? A no has the ``length`` that fails first, and the ``stakes`` there.

        The search ends undecided past ``budget`` count vectors.
        """
        return is_extendable(self.family.prior, None, budget)

    def _avoids(self, loss: Loss) -> Verdict:
        """A consistent model avoids every loss, and a loss at one length is a loss at all greater ones."""
        consistent = self.avoids_nonpositivity()
        if consistent.status != "refuted":
            return consistent
        avoided = self.family.prior.finite(consistent.length)._avoids(loss)
        if not avoided:
            return avoided
        reason = f"the assessments are inconsistent for {consistent.length} variables, but that loss may take more"
        return Verdict(None, Evidence(None, reason))

    def _desirability(self, quality: Desirability, gamble: GambleLike) -> Verdict:
        """Where the bounds leave it open, the gamble may yet be desirable at the length behind them."""
        read = self._gamble(gamble)
        verdict = super()._desirability(quality, read)
        bounds = verdict.lower
        if verdict.status != "undecided" or quality != "desirable" or bounds.evidence.is_unproved:
            return verdict
        assert isinstance(bounds, Bounds)
        finite = self.family.finite(bounds.length).is_desirable(read)
        if not finite:
            return verdict

        def certify() -> Certificate:
            part = bounds.certificate
            proof = {"answer": part.answer, "proof": part.proof, "finite": finite.certificate.proof}
            return Certificate({"kind": "previsions.desirable", "lower": part.problem}, True, proof)

        reason = f"for {bounds.length} variables, {finite.reason}"
        return Verdict(True, Evidence(certify, reason, finite.explain, lower=bounds, stakes=finite.stakes))

    def _gamble(self, values: GambleLike) -> Gamble:
        return self.family.frame.gamble(values)

    def _condition(self, given: EventLike) -> Event | None:
        return self.family.frame.condition(given)

    def _previsions(self, gambles: Sequence[GambleLike], query: Query) -> list[Bounds]:
        if query.given is not None:
            self._require_natural(query.rule)
        width = _WIDTH if query.width is None else query.width
        width = Fraction(0) if current_point() else width  # a formula is exact
        budget = BUDGET if query.budget is None else query.budget
        return [_bounds(self.family, query.side, gamble, query.given, width, budget) for gamble in gambles]

    def is_coherent(self) -> NoReturn:
        self._refuse("is_coherent", _LIMITS)

    def corrected(self) -> NoReturn:
        self._refuse("corrected", _LIMITS)

    def generators(self) -> NoReturn:
        self._refuse("generators", "each further variable adds some, so there is no finite list")

    def _table(self) -> Table:
        rows = ([assessment] for assessment in self.assessments)
        return Table.abridged(f"Model {self.family.frame.describe()}", (), rows, len(self.assessments))


class _FamilyPrevision(NamedTuple):
    """A prevision in one of the family's models."""

    model: Model
    value: Value


def _bounds(
    family: ExchangeableFamily,
    side: Side,
    values: GambleLike,
    condition: EventLike | None,
    width: Fraction,
    budget: int,
) -> Bounds:
    gamble, given = family.frame.gamble(values), family.frame.condition(condition)
    sign, inner, least = 1 if side == "lower" else -1, None, family.least(gamble, given)
    for length in track(family.lengths(least, None, budget), "Tightening the bounds"):
        model = family.finite(length)
        try:
            outer = _FamilyPrevision(model, *model._previsions([gamble], Query(side, given)))
        except InconsistentError:
            raise InconsistentError(is_extendable(family.prior, length, max(budget, model.space.size))) from None
        hints = layers_of(outer.value) + layers_of(model.avoids_nonpositivity())
        mixed = family.mixed(length, hints, gamble, given)
        try:
            found = _FamilyPrevision(mixed, *mixed._previsions([gamble], Query(side, given)))
        except InconsistentError:  # these few mixtures are not enough
            pass
        else:
            inner = found if inner is None or sign * found.value < sign * inner.value else inner
        if inner and inner.value != outer.value and length == least:
            chances = [inner.model.space.outcome(place) for place in inner.value.measure.vector.support()]
            if limit := exact_limit(family, side, gamble, given, chances):
                return Bounds(limit.value, limit.value, _exact_evidence(family, side, gamble, given, limit))
        if inner and abs(inner.value - outer.value) <= width:
            break
    if inner is None:
        reason = f"the assessments are consistent for {length} variables, but may not be for more"
        return Bounds(gamble.min(), gamble.max(), Evidence(None, reason), reached=False)
    lower, upper = (outer.value, inner.value)[::sign]
    evidence = _evidence(family, side, gamble, given, length, outer, inner)
    return Bounds(lower, upper, evidence, reached=upper - lower <= width)


def _certificate(
    family: ExchangeableFamily,
    side: Side,
    gamble: Gamble,
    given: Event | None,
    outer: Fraction,
    inner: _FamilyPrevision,
    proof: Json,
) -> Certificate:
    """``proof`` is that of the outer bound."""
    problem = family.problem(side, inner.model) | inner.model.subject.query(gamble, given)
    ends = [text(outer), text(inner.value)][:: 1 if side == "lower" else -1]
    mixed = inner.value.certificate.proof
    mixture = mixture_proof(inner.model.space, consistency=mixed["consistency"]["layers"], inner=mixed["layers"])
    return Certificate(problem, dict(zip(("lower", "upper"), ends)), mixture | proof)


def _exact_evidence(
    family: ExchangeableFamily, side: Side, gamble: Gamble, given: Event | None, limit: ExactLimit
) -> Evidence:
    value, length = limit.value, family.least(gamble, given)

    def certify() -> Certificate:
        proof = {"length": length, "outer": limit.proof}
        return _certificate(family, side, gamble, given, value, _FamilyPrevision(limit.model, value), proof)

    def reason() -> str:
        return f"it is {with_decimal(value)}, under independent draws with their chances mixed as {value.measure}"

    def explain() -> str:
        stakes = ", ".join(f"{text(stake)} on {bet}" for bet, stake in zip(family.assessments, limit.stakes) if stake)
        trade, less = "Buy" if side == "lower" else "Sell", f", less the stakes {stakes}," if stakes else ""
        return say.paragraphs(
            f"{trade} the gamble at {text(value)}. Under independent draws, the expected gain{less} is a polynomial in "
            "their chances with no negative coefficient on any piece of their simplex. "
            "So at any better price, the trade is desirable for a long enough sequence.",
            "No other price is acceptable, as a mixture of independent draws shows. It exists at every length.",
            value.explain(),
        )

    return Evidence(certify, reason, explain, length=length, mixture=value.measure)


def _evidence(
    family: ExchangeableFamily,
    side: Side,
    gamble: Gamble,
    given: Event | None,
    length: int,
    outer: _FamilyPrevision,
    inner: _FamilyPrevision,
) -> Evidence:
    def certify() -> Certificate:
        proof = {"length": length, "outer": from_below(outer.value)}
        return _certificate(family, side, gamble, given, outer.value, inner, proof)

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

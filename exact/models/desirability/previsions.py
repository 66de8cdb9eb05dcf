"""Lower and upper previsions, by natural or regular extension."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from exact.core.answers import Evidence, Value
from exact.core.certificates import Certificate, Json
from exact.core.gambles import Event, Gamble
from exact.models.desirability import explanations as say
from exact.models.desirability.cone import Lower
from exact.models.desirability.losses import require_consistent
from exact.models.desirability.subject import Subject
from exact.models.desirability.witnesses import Combination
from exact.numbers.rational_functions import current_point
from exact.numbers.rationals import reduced, text, with_decimal
from exact.numbers.vectors import Vector
from exact.solver import Batch, Infeasible, Optimal


@dataclass
class _Queries:
    """A solved batch. ``null`` holds bets against the condition, if regular extension found it impossible."""

    subject: Subject
    side: str
    rule: str
    given: Event | None
    weight: Vector | None
    gambles: Sequence[Gamble]
    gains: Sequence[Vector]
    solved: Callable[[int], Lower]
    null: Combination | None

    def evidence(self, place: int, value: Fraction) -> Evidence:
        subject, gamble, lower = self.subject, self.gambles[place], self.solved(place)
        below, above = lower.below, lower.above
        weight = subject.cone.ones if self.weight is None else self.weight
        given = "" if self.given is None else f" given {self.given}"

        def certify() -> Certificate:
            if self.weight is None and not current_point():
                subject.cone.note_member(lower.optimum.point)
            proof: Json = below.to_json() | above.to_json()
            if self.null:
                proof["null"] = self.null.to_json()
            query = subject.query(gamble, self.given) | {"rule": self.rule}
            return subject.certificate(self.side, query, text(value), proof)

        def reason() -> str:
            condition = " and ".join(str(event) for event in (self.given, subject.frame.observed) if event is not None)
            layers = list(map(subject.measure, above.masses))
            return say.attained_by(layers, None if self.weight is None else condition or "the observed counts")

        def proof() -> str:
            name = f"f - {text(value)}" if self.side == "lower" else f"{text(value)} - f"
            name = name if self.weight is None else f"({name}) on the condition"
            target = self.gains[place].plus(-lower.value, weight)
            better, worse = ("lower", "higher") if self.side == "lower" else ("higher", "lower")
            regular = self.rule == "regular" and not self.null
            return say.paragraphs(
                f"The {self.side} prevision of f = {gamble}{given} is {with_decimal(value)}, by {self.rule} extension.",
                subject.frame.note(),
                "The condition has upper probability zero, so natural extension applies." if self.null else "",
                f"It is no {better}: the bets below pay at most {name}, so "
                + ("no measure that respects them expects a loss from it." if regular else _ANY_MARGIN),
                say.limit(subject, below, target, weight, name),
                f"It is no {worse}: at any such price, a measure that respects the bets expects a loss.",
                say.layers(subject, above, target, name),
            )

        remarks = {"is_given_null": True} if len(above.masses) > 1 else {}
        return subject.evidence(certify, reason, proof, below, above, **remarks)


_ANY_MARGIN = "it is desirable at any better price."


class _LazyValue(Value):
    """A value whose evidence is put together only when someone asks, since batches are large."""

    _source: tuple[_Queries, int]

    @cached_property
    def evidence(self) -> Evidence:  # type: ignore[override]
        queries, place = self._source
        return queries.evidence(place, Fraction(self))


class _Unconditional(Value):
    """The same for the commonest question, which has no condition. Even its batch is put off."""

    _source: tuple[Subject, str, str, Gamble, Vector, Callable[[Sequence[int]], Optimal]]

    @cached_property
    def evidence(self) -> Evidence:  # type: ignore[override]
        subject, side, rule, gamble, gain, optimum = self._source
        lower = Lower(subject.cone.credal, optimum(gain.numerators), gain.denominator)
        queries = _Queries(subject, side, rule, None, None, [gamble], [gain], lambda _: lower, None)
        return queries.evidence(0, Fraction(self))


def prevision(subject: Subject, side: str, gamble: Gamble, rule: str) -> Value:
    """As ``previsions``, of one gamble with no condition. On a tiny model that takes half the time."""
    if not current_point() and subject.frame.weight() is None and (cone := subject.cone).unconditional:
        gain = subject.frame.gain(gamble) if side == "lower" else -subject.frame.gain(gamble)
        found = cone.credal.program.least(gain.numerators)
        if not isinstance(found, Infeasible):
            top, bottom, optimum = found
            value = reduced(_Unconditional, top if side == "lower" else -top, bottom * gain.denominator)
            value._source = subject, side, rule, gamble, gain, optimum
            return value
    return previsions(subject, side, [gamble], None, rule)[0]


def previsions(subject: Subject, side: str, gambles: Sequence[Gamble], given: Event | None, rule: str) -> list[Value]:
    """The ``side``, "lower" or "upper", of the prevision of each gamble."""
    cone, frame, weight = subject.cone, subject.frame, subject.frame.weight(given)
    if weight is not None or not cone.unconditional or not gambles:  # otherwise any optimum proves it
        require_consistent(subject)
    gains = frame.gains(gambles, given)
    if side == "upper":
        gains = [-gain for gain in gains]
    costs = [gain.numerators for gain in gains]

    null = None
    if weight is not None and len(gains) == 1 and (ratio := cone.least_ratio(gains[0], weight, rule == "regular")):
        prices, batch = ratio[0], Batch.collect(ratio[1:])
    else:
        prices = cone.regular_prices(weight) if rule == "regular" and weight is not None else cone.prices(weight)
        batch = prices.program.minimise_many(costs)
    if isinstance(batch, Infeasible):
        require_consistent(subject)
        null, prices = Combination(prices.stakes(batch.multipliers)), cone.prices(weight)
        batch = prices.program.minimise_many(costs)
        assert not isinstance(batch, Infeasible)

    def solved(place: int) -> Lower:
        return Lower(prices, batch.optimum(place), gains[place].denominator)

    queries = _Queries(subject, side, rule, given, weight, gambles, gains, solved, null)
    sign, values = -1 if side == "upper" else 1, list[Value]()
    if current_point():
        found = [sign * solved(place).value for place in range(len(gains))]
        return [Value(value, queries.evidence(place, value)) for place, value in enumerate(found)]
    for place, (top, bottom, gain) in enumerate(zip(batch.numerators, batch.denominators, gains)):
        value = reduced(_LazyValue, sign * top, bottom * gain.denominator)
        value._source = queries, place
        values.append(value)
    return values

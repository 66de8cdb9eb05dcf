"""Lower and upper expectations over a credal set."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from exact.core.answers import Evidence, Later, Value
from exact.core.certificates import Certificate
from exact.core.gambles import Event, Gamble
from exact.core.interface import Side
from exact.core.measures import Measure
from exact.models.credal.polytope import Polytope
from exact.models.desirability.explanations import attained_by, paragraphs
from exact.numbers.rationals import text, with_decimal
from exact.numbers.vectors import Vector


@dataclass(frozen=True)
class Conditioning:
    """How a set came from a ``prior`` one. The witness of a conditional prevision is a member of that one."""

    prior: Polytope
    event: Event
    rule: str

    @cached_property
    def null(self) -> Measure | None:
        """A member that gives the event probability zero, if the rule then leaves every measure on the event."""
        inside = self.event.vector
        probability, proof = self.prior.shape.minimum(inside if self.rule == "natural" else -inside)
        return None if probability else self.prior.measure(proof.weights)


def envelopes(
    polytope: Polytope, side: Side, gambles: Sequence[Gamble], conditioning: Conditioning | None = None
) -> list[Value]:
    """The least or the greatest expectation of each gamble."""
    polytope.require_members()
    gains = [gamble.vector if side == "lower" else -gamble.vector for gamble in gambles]
    values, proof = polytope.shape.minima(gains)

    def answer(place: int, least: Fraction) -> Value:
        gamble, value = gambles[place], least if side == "lower" else -least

        def certify() -> Certificate:
            query = {"gamble": gamble.to_json()}
            return polytope.certificate(f"credal.{side}", query, text(value), proof(place).to_json())

        def layers() -> tuple[Measure, ...]:
            weights = proof(place).weights
            if conditioning is None:
                return (polytope.measure(weights),)
            if conditioning.null is None:
                return (conditioning.prior.measure(weights),)
            return conditioning.null, polytope.measure(weights)

        def reason() -> str:
            return attained_by(layers(), None if conditioning is None else str(conditioning.event))

        def explain() -> str:
            return paragraphs(
                f"The {side} expectation of {gamble} is {with_decimal(value)}. It is {reason()}.",
                polytope.why_no_loss(
                    gains[place].plus(-least, Vector.constant(1, len(gamble.vector))), proof(place).stakes
                ),
            )

        measure = Later(lambda: layers()[-1])
        stakes = Later(lambda: polytope.stakes(proof(place).stakes))
        witnesses: dict[str, object] = {"measure": measure, "layers": Later(layers), "stakes": stakes}
        if conditioning is not None and conditioning.null is not None:
            witnesses["is_given_null"] = True
        return Value(value, Evidence(certify, reason, explain, **witnesses))

    return [answer(place, least) for place, least in enumerate(values)]

"""Lower and upper expectations over a credal set."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from exact.core.answers import Evidence, Later, Value
from exact.core.certificates import Certificate
from exact.core.gambles import Gamble
from exact.models.credal.polytope import Polytope
from exact.models.desirability.explanations import paragraphs
from exact.numbers.rationals import text, with_decimal
from exact.numbers.vectors import Vector


def envelopes(polytope: Polytope, side: str, gambles: Sequence[Gamble]) -> list[Value]:
    """The ``side``, "lower" or "upper", of the expectations of each gamble."""
    polytope.require_members()
    gains = [gamble.vector if side == "lower" else -gamble.vector for gamble in gambles]
    values, proof = polytope.shape.minima(gains)

    def answer(place: int, least: Fraction) -> Value:
        gamble, value = gambles[place], least if side == "lower" else -least

        def certify() -> Certificate:
            query = {"gamble": gamble.to_json()}
            return polytope.certificate(f"credal.{side}", query, text(value), proof(place).to_json())

        def reason() -> str:
            return f"attained by the measure {polytope.measure(proof(place).weights)}"

        def explain() -> str:
            return paragraphs(
                f"The {side} expectation of {gamble} is {with_decimal(value)}. It is {reason()}.",
                polytope.why_no_loss(
                    gains[place].plus(-least, Vector.constant(1, len(gamble.vector))), proof(place).stakes
                ),
            )

        measure = Later(lambda: polytope.measure(proof(place).weights))
        stakes = Later(lambda: polytope.stakes(proof(place).stakes))
        return Value(value, Evidence(certify, reason, explain, measure=measure, stakes=stakes))

    return [answer(place, least) for place, least in enumerate(values)]

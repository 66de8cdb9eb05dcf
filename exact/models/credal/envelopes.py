"""Lower and upper expectations over a credal set."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from exact.core.answers import Evidence, Later, Value
from exact.core.certificates import Certificate
from exact.core.gambles import Gamble
from exact.models.credal.stated import Stated
from exact.models.desirability.explanations import paragraphs
from exact.numbers.rationals import text, with_decimal
from exact.numbers.vectors import Vector


def envelopes(stated: Stated, side: str, gambles: Sequence[Gamble]) -> list[Value]:
    """The ``side``, "lower" or "upper", of the expectations of each gamble."""
    stated.require_members()
    gains = [gamble.vector if side == "lower" else -gamble.vector for gamble in gambles]
    values, proof = stated.shape.minima(gains)

    def answer(place: int, least: Fraction) -> Value:
        gamble, value = gambles[place], least if side == "lower" else -least

        def certify() -> Certificate:
            query = {"gamble": gamble.to_json()}
            return stated.certificate(f"credal.{side}", query, text(value), proof(place).to_json())

        def reason() -> str:
            return f"attained by the measure {stated.measure(proof(place).weights)}"

        def explain() -> str:
            return paragraphs(
                f"The {side} expectation of {gamble} is {with_decimal(value)}. It is {reason()}.",
                stated.why_no_loss(
                    gains[place].plus(-least, Vector.constant(1, len(gamble.vector))), proof(place).stakes
                ),
            )

        measure = Later(lambda: stated.measure(proof(place).weights))
        stakes = Later(lambda: stated.stakes(proof(place).stakes))
        return Value(value, Evidence(certify, reason, explain, measure=measure, stakes=stakes))

    return [answer(place, least) for place, least in enumerate(values)]

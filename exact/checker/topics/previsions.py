"""The kinds ``previsions.*``: verdicts that one unconditional lower prevision settles, in any kind of model.

Credal sets, Dirichlet models and data models are lower envelopes of measures. There a gamble is desirable
exactly when its lower prevision is positive, or it is a gain: it never loses, and may gain.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial

from ..dispatch import check
from ..printing import named
from ..reading import (
    Json,
    Kind,
    Number,
    Rejected,
    Verified,
    array,
    boolean,
    fields,
    integer,
    is_array,
    rational,
    require,
    string,
)
from .chains.kinds import is_desirable
from .envelopes import Envelope, OnOutcomes, Place, envelope_of
from .exchangeability.polynomials import with_length
from .theorems.forms import FORMS, described


@dataclass
class Prevision:
    """It lies from ``low`` to ``high``, in a model that may be an ``envelope``."""

    low: Fraction
    high: Fraction
    verified: Verified
    envelope: Envelope | None = None
    is_desirable_at_a_length: bool = False  # which defines desirability for an endless exchangeable sequence
    at_zero: bool | None = None  # whether the gamble is desirable at a prevision of 0, if the model says

    @cached_property
    def payoffs(self) -> list[Number]:
        """Those of the gamble on the possible outcomes of an envelope. Otherwise there are none."""
        envelope = self.envelope
        return [] if envelope is None else [payoff for [payoff] in envelope.payoffs([envelope.problem["gamble"]])]

    @property
    def never_loses(self) -> bool:
        return bool(self.payoffs and min(self.payoffs) >= 0)

    @property
    def is_gain(self) -> bool:
        return self.never_loses and max(self.payoffs) > 0


def _in_closed_form(problem: Json, answer: Json, proof: Json) -> Verified:
    """A prevision in a data model whose measures may hold parameters."""
    fields(problem, "kind space type side gamble rule", "measures set given")
    FORMS["form.process"](problem, answer, proof)
    return Verified(f"{described(problem)} is {named(string(answer))}")


def is_updated(problem: Json) -> bool:
    return "updated" in problem and boolean(problem["updated"])


def checked_prevision(side: str, problem: Json, part: Json, *, is_updated: bool) -> Prevision:
    """The lower or upper prevision that a part proves. In an updated model, its condition is what was observed."""
    answer, proof, kind = part["answer"], part["proof"], problem["kind"]
    require(("given" in problem) == is_updated, "the prevision is conditional exactly if the model is updated")
    envelope = envelope_of(problem, proof)
    is_updatable = envelope is not None and not isinstance(envelope, OnOutcomes)
    require(not is_updated or is_updatable, "a model of this kind states its own update")
    if kind == f"variables.{side}":
        require(problem["rule"] == "natural", "the prevision is not by natural extension")
        verified, value = check(problem, answer, proof), rational(answer)
        if value != 0 or "tree" not in part:
            return Prevision(value, value, verified)
        question = {"kind": "variables.desirable", "model": problem["model"], "gamble": problem["gamble"]}
        check(question, "stakes" in part, part)
        return Prevision(value, value, verified, at_zero="stakes" in part)
    if kind == "chains.value":
        require(problem["side"] == side and "rule" not in problem, f"the part is no {side} prevision")
        verified, value = check(problem, answer, proof), rational(answer)
        return Prevision(value, value, verified, at_zero=bool(value == 0 and is_desirable(problem, proof)))
    if kind == f"exchangeability.{side}":
        verified = check(problem, answer, proof)
        if "finite" in part:
            model = with_length(problem["model"], integer(proof["length"]))
            check({"kind": "model.desirable", "model": model, "gamble": problem["gamble"]}, True, part["finite"])
        return Prevision(rational(answer["lower"]), rational(answer["upper"]), verified, None, "finite" in part)
    has_side = problem["side"] == side if is_updatable else string(kind).endswith(side)
    require(envelope is not None and has_side, f"the part is no {side} prevision")
    verified = _in_closed_form(problem, answer, proof) if kind in FORMS else check(problem, answer, proof)
    low, high = answer if is_array(answer) else (answer, answer)
    return Prevision(rational(low), rational(high), verified, envelope)


def checked_part(side: str, model: Json, part: Json, *, is_updated: bool) -> Prevision:
    """The same for a part whose ``question`` is added to the keys that state the model.

    No two kinds of envelope are stated with the same keys, so a part cannot change the kind.
    """
    fields(part["question"], "kind gamble", "side size")
    return checked_prevision(side, model | part["question"], part, is_updated=is_updated)


def desirable(lower: Prevision, holds: bool) -> bool:
    if holds:
        return lower.low > 0 or lower.is_gain or lower.is_desirable_at_a_length or bool(lower.at_zero)
    return lower.high < 0 or (
        lower.high == 0 and (lower.at_zero is False or (lower.envelope is not None and not lower.is_gain))
    )


def _weakly_desirable(lower: Prevision, holds: bool) -> bool:
    if holds:
        return lower.low > 0 or lower.never_loses
    return lower.high < 0


def _almost_desirable(lower: Prevision, holds: bool) -> bool:
    return lower.low >= 0 if holds else lower.high < 0


def _marginally_desirable(lower: Prevision, holds: bool) -> bool:
    return lower.low == lower.high == 0 if holds else not lower.low <= 0 <= lower.high


def _has_a_measure(lower: Prevision, holds: bool) -> bool:
    """An envelope or a chain with a prevision is not empty, and so avoids every kind of loss."""
    return holds and (lower.envelope is not None or lower.at_zero is not None)


def settled(
    words: str, follows: Callable[[Prevision, bool], bool], problem: Json, answer: Json, proof: Json
) -> Verified:
    fields(problem, "kind lower", "updated")
    lower = checked_prevision("lower", problem["lower"], proof, is_updated=is_updated(problem))
    require(follows(lower, boolean(answer)), "the lower prevision does not settle that")
    conclusion = "once the condition is observed, " * is_updated(problem) + words.format("" if answer else "not ")
    return Verified(f"{conclusion}, since\n{lower.verified.statement}", lower.verified.uncovered)


def _by_added_gains(problem: Json, proof: Json, uncovered: list[str], lower: Prevision, holds: bool) -> bool:
    """In an envelope, for a gamble ``f`` that may lose and has the lower prevision 0.

    Only addends ``eps * I_A`` can fail. The lower prevision of ``f + eps * I_A`` is concave and never falls as
    ``eps`` grows, so it is positive for every ``eps > 0`` exactly when it is for 1.
    """
    envelope, asked = lower.envelope, problem["lower"]
    if envelope is None or not lower.low == lower.high == 0 or lower.never_loses:
        raise Rejected("the gamble is not at the border of an envelope")
    raised: dict[Place, Prevision] = {}
    for part in array(proof["raised"]):
        place = tuple(map(integer, array(part["event"])))
        raised[place] = checked_part("lower", asked, part, is_updated=is_updated(problem))
        gambles = [asked["gamble"], envelope.event(place), part["question"]["gamble"]]
        require(all(f + gain == total for f, gain, total in envelope.payoffs(gambles)), "a gain is not added")
        uncovered += raised[place].verified.uncovered

    def is_possible(place: Place) -> bool:
        return any(gain for [gain] in envelope.payoffs([envelope.event(place)]))

    if holds:
        return all(place in raised and raised[place].low > 0 for place in filter(is_possible, envelope.doubtful()))
    return any(found.high <= 0 and is_possible(place) for place, found in raised.items())


def weakly_desirable(problem: Json, answer: Json, proof: Json) -> Verified:
    uncovered: list[str] = []
    follows = partial(_by_added_gains, problem, proof, uncovered) if "raised" in proof else _weakly_desirable
    verified = settled("the gamble is {}weakly desirable", follows, problem, answer, proof)
    return Verified(verified.statement, tuple(dict.fromkeys([*verified.uncovered, *uncovered])))


KINDS: dict[str, Kind] = {
    "desirable": partial(settled, "the gamble is {}desirable", desirable),
    "weakly_desirable": weakly_desirable,
    "almost_desirable": partial(settled, "the gamble is {}almost desirable", _almost_desirable),
    "marginally_desirable": partial(settled, "the gamble is {}marginally desirable", _marginally_desirable),
    "avoids_sure_loss": partial(settled, "the model avoids sure loss", _has_a_measure),
    "avoids_partial_loss": partial(settled, "the model avoids partial loss", _has_a_measure),
    "avoids_nonpositivity": partial(settled, "the model avoids non-positivity", _has_a_measure),
}

"""The kinds ``previsions.*``: verdicts that one unconditional lower prevision settles, in any kind of model.

Credal sets, Dirichlet models and data models are lower envelopes of measures. There a gamble is desirable
exactly when its lower prevision is positive, or it is a gain: it never loses, and may gain.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from ..arithmetic.vectors import combine
from ..dispatch import check
from ..printing import named
from ..reading import Json, Kind, Space, Verified, array, boolean, fields, integer, is_array, rational, require, string
from .chains.kinds import is_desirable
from .credal.stated import read_gamble, read_set, unit
from .exchangeability.polynomials import with_length
from .networks.kinds import payoffs_given
from .processes.graphs import paired
from .processes.paths import read_event, read_path
from .theorems.forms import FORMS, described

_UPDATABLE = ("networks.value", "networks.bounds", "datamodels.value", "datamodels.bounds", "form.process")


class Prevision(NamedTuple):
    """It lies from ``low`` to ``high``. ``payoffs`` has the signs of the gamble, if the model is an envelope."""

    low: Fraction
    high: Fraction
    payoffs: Sequence[int | Fraction] | None
    verified: Verified
    is_desirable_at_a_length: bool = False  # which defines desirability for an endless exchangeable sequence
    at_zero: bool | None = None  # whether the gamble is desirable at a prevision of 0, if the model says

    @property
    def is_gain(self) -> bool:
        return bool(self.payoffs and min(self.payoffs) >= 0 and max(self.payoffs) > 0)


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
    require(not is_updated or kind in _UPDATABLE, "a model of this kind states its own update")
    if kind == f"variables.{side}":
        require(problem["rule"] == "natural", "the prevision is not by natural extension")
        verified, value = check(problem, answer, proof), rational(answer)
        if value != 0 or "tree" not in part:
            return Prevision(value, value, None, verified)
        question = {"kind": "variables.desirable", "model": problem["model"], "gamble": problem["gamble"]}
        check(question, "stakes" in part, part)
        return Prevision(value, value, None, verified, at_zero="stakes" in part)
    if kind == "chains.value":
        require(problem["side"] == side and "rule" not in problem, f"the part is no {side} prevision")
        verified, value = check(problem, answer, proof), rational(answer)
        return Prevision(value, value, None, verified, at_zero=bool(value == 0 and is_desirable(problem, proof)))
    if string(kind).startswith("networks."):
        require(problem["side"] == side, f"the part is no {side} prevision")
        verified, ends = check(problem, answer, proof), answer if kind == "networks.bounds" else [answer, answer]
        payoffs: Sequence[int | Fraction] = payoffs_given(problem, proof)
        return Prevision(rational(ends[0]), rational(ends[1]), payoffs, verified)
    if kind == "exchangeability.draws":
        require(problem["side"] == side, f"the part is no {side} prevision")
        verified, ends = check(problem, answer, proof), answer if is_array(answer) else [answer, answer]
        payoffs = list(map(rational, array(problem["gamble"]["values"])))
        return Prevision(rational(ends[0]), rational(ends[1]), payoffs, verified)
    in_process = kind in ("datamodels.value", "datamodels.bounds", "form.process") and problem["side"] == side
    others = (f"credal.{side}", f"exchangeability.dirichlet_{side}", f"exchangeability.{side}")
    require(in_process or kind in others, f"the part is no {side} prevision")
    verified = _in_closed_form(problem, answer, proof) if kind in FORMS else check(problem, answer, proof)
    if kind == f"exchangeability.{side}":
        if "finite" in part:
            model = with_length(problem["model"], integer(proof["length"]))
            check({"kind": "model.desirable", "model": model, "gamble": problem["gamble"]}, True, part["finite"])
        return Prevision(rational(answer["lower"]), rational(answer["upper"]), None, verified, "finite" in part)
    if in_process:
        graph = read_path(problem["gamble"], space := Space(problem["space"]))[0]
        if is_updated:
            payoffs = [x for x, inside in paired(graph, read_event(problem["given"], space)[0]).payoffs if inside]
        else:
            payoffs = graph.payoffs
    elif kind == f"credal.{side}":
        stated = read_set(problem["set"], proof["set"])
        payoffs = stated.called_off(read_gamble(problem["gamble"], stated.space)).entries
    else:
        payoffs = read_gamble(problem["gamble"], Space(problem["space"])).entries
    low, high = array(answer, 2) if kind == "datamodels.bounds" else (answer, answer)
    return Prevision(rational(low), rational(high), payoffs, verified)


def desirable(lower: Prevision, holds: bool) -> bool:
    if holds:
        return lower.low > 0 or lower.is_gain or lower.is_desirable_at_a_length or bool(lower.at_zero)
    return lower.high < 0 or (
        lower.high == 0 and (lower.at_zero is False or (lower.payoffs is not None and not lower.is_gain))
    )


def _weakly_desirable(lower: Prevision, holds: bool) -> bool:
    if holds:
        return lower.low > 0 or (lower.payoffs is not None and min(lower.payoffs) >= 0)
    return lower.high < 0


def _almost_desirable(lower: Prevision, holds: bool) -> bool:
    return lower.low >= 0 if holds else lower.high < 0


def _marginally_desirable(lower: Prevision, holds: bool) -> bool:
    return lower.low == lower.high == 0 if holds else not lower.low <= 0 <= lower.high


def _has_a_measure(lower: Prevision, holds: bool) -> bool:
    """An envelope or a chain with a prevision is not empty, and so avoids every kind of loss."""
    return holds and (lower.payoffs is not None or lower.at_zero is not None)


def settled(
    words: str, follows: Callable[[Prevision, bool], bool], problem: Json, answer: Json, proof: Json
) -> Verified:
    fields(problem, "kind lower", "updated")
    lower = checked_prevision("lower", problem["lower"], proof, is_updated=is_updated(problem))
    require(follows(lower, boolean(answer)), "the lower prevision does not settle that")
    conclusion = "once the condition is observed, " * is_updated(problem) + words.format("" if answer else "not ")
    return Verified(f"{conclusion}, since\n{lower.verified.statement}", lower.verified.uncovered)


def _by_unit_gains(problem: Json, proof: Json, lower: Prevision, holds: bool) -> bool:
    """In a credal set, for a gamble ``f`` that may lose and has the lower prevision 0.

    Only addends ``eps * I_x`` can fail. The lower prevision of ``f + eps * I_x`` is concave and never falls as
    ``eps`` grows, so it is positive for every ``eps > 0`` exactly when it is for 1.
    """
    require(problem["kind"] == "credal.lower", "the part is not about a credal set")
    require(lower.low == 0 and min(lower.payoffs or [0]) < 0, "the gamble is not at the border")
    stated = read_set(problem["set"], proof["proof"]["set"])
    gamble, raised = read_gamble(problem["gamble"], stated.space), {}
    for minimum in array(proof["units"]):
        outcome = integer(minimum["outcome"], below=stated.space.size)
        raised[outcome] = stated.least(combine([(1, gamble), (1, unit(outcome, stated.space))]), minimum)
    possible = [outcome for outcome in range(stated.space.size) if outcome not in stated.ruled_out]
    if holds:
        return all(raised.get(outcome, 0) > 0 for outcome in possible)
    return any(raised.get(outcome) == 0 for outcome in possible)


def weakly_desirable(problem: Json, answer: Json, proof: Json) -> Verified:
    follows = partial(_by_unit_gains, problem["lower"], proof) if "units" in proof else _weakly_desirable
    return settled("the gamble is {}weakly desirable", follows, problem, answer, proof)


KINDS: dict[str, Kind] = {
    "desirable": partial(settled, "the gamble is {}desirable", desirable),
    "weakly_desirable": weakly_desirable,
    "almost_desirable": partial(settled, "the gamble is {}almost desirable", _almost_desirable),
    "marginally_desirable": partial(settled, "the gamble is {}marginally desirable", _marginally_desirable),
    "avoids_sure_loss": partial(settled, "the model avoids sure loss", _has_a_measure),
    "avoids_partial_loss": partial(settled, "the model avoids partial loss", _has_a_measure),
    "avoids_nonpositivity": partial(settled, "the model avoids non-positivity", _has_a_measure),
}

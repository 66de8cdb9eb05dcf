"""The kinds ``previsions.*``: verdicts that one unconditional lower prevision settles, in any kind of model.

Credal sets, Dirichlet models and data models are lower envelopes of measures. There a gamble is desirable
exactly when its lower prevision is positive, or it is a gain: it never loses, and may gain.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from ..dispatch import check
from ..reading import Json, Space, Verified, array, boolean, fields, rational, require
from .credal.stated import read_gamble, read_set
from .processes.paths import read_path


class LowerPrevision(NamedTuple):
    """It lies from ``low`` to ``high``. ``payoffs`` has the signs of the gamble, if the model is an envelope."""

    low: Fraction
    high: Fraction
    payoffs: Sequence[int | Fraction] | None

    @property
    def is_gain(self) -> bool:
        return bool(self.payoffs and min(self.payoffs) >= 0 and max(self.payoffs) > 0)


def _of_credal_set(problem: Json, answer: Json, proof: Json) -> LowerPrevision:
    stated = read_set(problem["set"], proof["set"])
    gamble = stated.called_off(read_gamble(problem["gamble"], stated.space))
    return LowerPrevision(rational(answer), rational(answer), gamble.entries)


def _of_dirichlet(problem: Json, answer: Json, proof: Json) -> LowerPrevision:
    gamble = read_gamble(problem["gamble"], Space(problem["space"]))
    return LowerPrevision(rational(answer), rational(answer), gamble.entries)


def _of_data_model(problem: Json, answer: Json, proof: Json) -> LowerPrevision:
    require(problem["side"] == "lower", "the prevision is not a lower one")
    low, high = array(answer, 2) if problem["kind"] == "datamodels.bounds" else (answer, answer)
    graph, _ = read_path(problem["gamble"], Space(problem["space"]))
    return LowerPrevision(rational(low), rational(high), graph.payoffs)


def _of_endless_sequence(problem: Json, answer: Json, proof: Json) -> LowerPrevision:
    return LowerPrevision(rational(answer["lower"]), rational(answer["upper"]), None)


_READERS = {
    "credal.lower": _of_credal_set,
    "exchangeability.dirichlet_lower": _of_dirichlet,
    "datamodels.value": _of_data_model,
    "datamodels.bounds": _of_data_model,
    "exchangeability.lower": _of_endless_sequence,
}


def _desirable(lower: LowerPrevision, holds: bool) -> bool:
    if holds:
        return lower.low > 0 or lower.is_gain
    if lower.high == 0:
        return lower.payoffs is not None and not lower.is_gain
    return lower.high < 0


def _weakly_desirable(lower: LowerPrevision, holds: bool) -> bool:
    if holds:
        return lower.low > 0 or (lower.payoffs is not None and min(lower.payoffs) >= 0)
    return lower.high < 0


def _almost_desirable(lower: LowerPrevision, holds: bool) -> bool:
    return lower.low >= 0 if holds else lower.high < 0


def _marginally_desirable(lower: LowerPrevision, holds: bool) -> bool:
    return lower.low == lower.high == 0 if holds else not lower.low <= 0 <= lower.high


def _has_a_measure(lower: LowerPrevision, holds: bool) -> bool:
    """An envelope with a prevision is not empty, and so avoids every kind of loss."""
    return holds and lower.payoffs is not None


def settled(
    words: str, follows: Callable[[LowerPrevision, bool], bool], problem: Json, answer: Json, proof: Json
) -> Verified:
    fields(problem, "kind lower")
    part = problem["lower"], proof["answer"], proof["proof"]
    require(problem["lower"]["kind"] in _READERS, "the part is no lower prevision")
    require("given" not in problem["lower"], "the prevision is conditional")
    verified = check(*part)
    lower = _READERS[problem["lower"]["kind"]](*part)
    require(follows(lower, boolean(answer)), "the lower prevision does not settle that")
    return Verified(f"{words.format('' if answer else 'not ')}, since\n{verified.statement}", verified.uncovered)


KINDS = {
    "desirable": partial(settled, "the gamble is {}desirable", _desirable),
    "weakly_desirable": partial(settled, "the gamble is {}weakly desirable", _weakly_desirable),
    "almost_desirable": partial(settled, "the gamble is {}almost desirable", _almost_desirable),
    "marginally_desirable": partial(settled, "the gamble is {}marginally desirable", _marginally_desirable),
    "avoids_sure_loss": partial(settled, "the model avoids sure loss", _has_a_measure),
    "avoids_partial_loss": partial(settled, "the model avoids partial loss", _has_a_measure),
    "avoids_nonpositivity": partial(settled, "the model avoids non-positivity", _has_a_measure),
}

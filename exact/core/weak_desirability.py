"""Weak desirability in a lower envelope, of a gamble that may lose and has the lower prevision 0.

Adding a gamble with a positive lower prevision always makes it desirable, so only small gains ``eps * I_A`` matter.
The lower prevision of ``f + eps * I_A`` is concave and never falls as ``eps`` grows. So it is positive for every
``eps > 0`` exactly when it is positive for ``eps = 1``.
"""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from exact.core.answers import Bounds, Evidence, Value, Verdict, ends
from exact.core.certificates import Certificate
from exact.core.gambles import Event
from exact.core.parts import as_part, resting_on


class Raised(NamedTuple):
    """The ``lower`` prevision of the gamble plus the indicator of an ``event``."""

    event: Event
    lower: Value | Bounds


def at_the_border(lower: Value | Bounds, loss: Fraction, raised: Mapping[tuple[int, ...], Raised]) -> Verdict:
    """``raised`` has each event that may be null, by its name in certificates. The gamble may pay ``loss``.

    A no has the ``addend`` whose sum with the gamble is not desirable.
    """
    failing = next((place for place, each in raised.items() if ends(each.lower)[1] == 0), None)
    shown = raised if failing is None else {failing: raised[failing]}

    def certify() -> Certificate:
        parts = [{"event": list(place), **as_part(each.lower)} for place, each in shown.items()]
        return resting_on("weakly_desirable", failing is None, lower, raised=parts)

    if failing is None and all(ends(each.lower)[0] > 0 for each in raised.values()):
        reason = "its lower prevision is 0, and any gain added to it makes that positive"
        return Verdict(True, Evidence(certify, reason, lower=lower))
    if failing is None:
        reason = "its lower prevision is 0, and after a gain is added, that is known only between bounds"
        return Verdict(None, Evidence(None, reason, lower=lower))
    event, after = raised[failing]
    addend = event * (-loss / 2)
    reason = (
        f"{addend} is desirable, but its sum with the gamble may lose, and has the lower prevision 0, "
        f"since {event} may have probability zero: {after.reason}"
    )
    return Verdict(
        False, Evidence(certify, reason, after.explain, lower=lower, addend=addend, **after.evidence.witnesses)
    )

"""Variances from previsions alone, in a model whose measures are too many to list, or form a curved set.

A lower or upper variance is the least, over all centres ``c``, of that prevision of ``(f - c)^2``. Less ``c^2``, the
lower prevision is concave in ``c``, and the upper one convex. So between two centres that were tried, the first lies
above their chord, and the second above the chords on either side. The next centre is where those bounds are least.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, pairwise
from typing import NamedTuple

from exact.core.answers import Bounds, Ends, Evidence, Value, ends
from exact.core.certificates import Certificate
from exact.core.gambles import Gamble
from exact.core.interface import AnyModel, Side
from exact.core.parts import as_part, stated_once
from exact.core.tables import Table
from exact.errors import UndecidedError
from exact.numbers.rationals import text, with_decimal

WIDTH = Fraction(1, 10**9)
_MOST_CENTRES = 80


class _Chord(NamedTuple):
    slope: Fraction
    height: Fraction  # at 0

    @staticmethod
    def through(centre: Fraction, value: Fraction, other: Fraction, its_value: Fraction) -> _Chord:
        """Through two previsions, each less the square of its centre."""
        slope = (its_value - value) / (other - centre) - centre - other
        return _Chord(slope, value - centre * (centre + slope))


def _floors(side: Side, tried: dict[Fraction, Ends]) -> Iterator[tuple[Fraction, Fraction]]:
    """Between each two centres, a bound from below on the prevision, and the centre that is best to try next."""
    centres = sorted(tried)
    for place, (left, right) in enumerate(pairwise(centres)):
        if side == "lower":
            lines = [_Chord.through(left, tried[left][0], right, tried[right][0])]
        else:
            beyond = [(left, far) for far in centres[:place][-1:]] + [(right, far) for far in centres[place + 2 :][:1]]
            lines = [_Chord.through(near, tried[near][0], far, tried[far][1]) for near, far in beyond]
        turns = [-line.slope / 2 for line in lines]
        turns += [(b.height - a.height) / (a.slope - b.slope) for a, b in combinations(lines, 2) if a.slope != b.slope]
        inside = (min(max(turn, left), right) for turn in turns)
        floor, centre = min((c * c + max(line.slope * c + line.height for line in lines), c) for c in inside)
        yield floor, centre if left < centre < right else (left + right) / 2


def _short(centre: Fraction, others: list[Fraction]) -> Fraction:
    """A centre with few digits that is much nearer to this one than any other is."""
    scale = 1 << int(16 / min(abs(centre - other) for other in others)).bit_length()
    return Fraction(round(centre * scale), scale)


def variance_by_previsions(model: AnyModel, side: Side, gamble: Gamble) -> Value | Bounds:
    """It is exact if the bounds come to meet, as they do once the centres lie on the right pieces of a polytope."""
    ask = model.lower if side == "lower" else model.upper
    found: dict[Fraction, Value | Bounds] = {}

    def attempt(centre: Fraction) -> None:
        found[centre] = ask((gamble - centre) ** 2)
        if found[centre].evidence.is_unproved:
            raise UndecidedError(found[centre].reason)

    least, most = gamble.min(), max(gamble.max(), gamble.min() + 1)
    for centre in (least, (least + most) / 2, most):
        attempt(centre)
    aims = set[Fraction]()
    while True:
        tried = {centre: ends(prevision) for centre, prevision in found.items()}
        (low, aim), (high, best) = min(_floors(side, tried)), min((ends[1], c) for c, ends in tried.items())
        noise = 10 * max(top - bottom for bottom, top in tried.values())
        is_close = high - low <= max(WIDTH, noise) and (noise > 0 or aim not in aims)
        if low == high or is_close or len(found) == _MOST_CENTRES:
            break
        attempt(aim if aim in aims else _short(aim, list(found)))  # a long centre is worth trying if it comes again
        aims.add(aim)

    def certify() -> Certificate:
        mean = model.lower(gamble)
        problem = {"kind": "variances.by_previsions", "side": side, **stated_once(mean)}
        parts = [{"centre": text(centre), **as_part(found[centre])} for centre in sorted(found)]
        proof = {"mean": as_part(mean), "centres": parts}
        answer = text(low) if low == high else [text(low), text(high)]
        return Certificate(problem | {"gamble": mean.certificate.problem["gamble"]}, answer, proof)

    reason = (
        f"the {side} prevision of the squared distance from {with_decimal(best)} is at most {with_decimal(high)}, "
        f"and {len(found)} such previsions show that from no number it is below {with_decimal(low)}"
    )

    def explain() -> str:
        rows = [[centre, found[centre]] for centre in sorted(found)]
        table = Table.abridged("", ["c", f"{side}((f - c)²)"], rows, len(rows)).text()
        shape = "concave" if side == "lower" else "convex"
        return (
            f"The {side} variance of f = {gamble} is the least of these previsions over all numbers c.\n{table}\n"
            f"Less c², they are {shape} in c, which bounds them between the rows. So {reason}."
        )

    evidence = Evidence(certify, reason, explain)
    return Value(low, evidence) if low == high else Bounds(low, high, evidence, reached=high - low <= max(WIDTH, noise))

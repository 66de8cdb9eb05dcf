"""The verdict that a counterexample gives."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from exact.core.answers import Evidence, Later, Verdict
from exact.theorems.always.counterexamples import Candidate

_FEW_POINTS = 2


def _smallest(candidate: Candidate) -> Candidate:
    """Drop what is not needed, and then search anew on fewer points."""
    found, law = candidate.smallest(), candidate.law
    if len(found.points) <= max(_FEW_POINTS, len(law.space) * law.has_every_outcome):
        return found
    from exact.theorems.always import populations

    sizes = [size for size in populations.sizes(law, 4) if size < len(found.points)]
    smaller = populations.candidates(law, sizes, draws=3, generations=10, seed=0)
    return next((each.smallest() for each in smaller if each.broken), found)


def refuted(candidate: Callable[[], Candidate], *, has_parameters: bool = False) -> Verdict:
    """The counterexample is made, and made small, when it is first needed."""
    found = cache(lambda: _smallest(candidate()))
    witnesses = {"counterexample": Later(lambda: found().claim_file())}
    if has_parameters:
        witnesses["point"] = Later(lambda: dict(zip(found().law.ranges.symbols.values(), found().parameters)))
    return Verdict(False, Evidence(lambda: found().certificate(), lambda: found().reason(), "", **witnesses))

"""E-admissibility from previsions alone, in a model whose measures are too many to list, or form a curved set.

Some member attains the lower prevision of a gamble ``h``. Its expectation of any ``d`` is at least
``lower(h + d) - lower(h)``, and equals that if ``h`` is large and no other member attains it. So previsions find
members. Either a mixture of those makes an option best, or a mixture of rivals beats it under them all. That mixture
is the next ``h``, unless it beats the option under every member.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import reduce
from operator import add
from random import Random
from typing import NamedTuple

from exact.core.answers import Bounds, Value, ends
from exact.core.certificates import Json
from exact.core.gambles import Gamble
from exact.core.parts import as_part
from exact.core.progress import track
from exact.errors import LimitError
from exact.models.credal.options import Choice, PrevisionDecision, Rejection
from exact.numbers.rationals import text
from exact.numbers.vectors import Sparse, cleared, sparse_json
from exact.solver import Infeasible, LinearProgram, Row

_MOST_MEMBERS = 60  # for one option
_PRECISIONS = (2**4, 2**8, 2**16)


class _Member(NamedTuple):
    """It attains the ``base`` prevision. ``raised`` has that with the option less each rival added."""

    base: Value | Bounds
    raised: Mapping[int, Value | Bounds]

    def lead(self, rival: int) -> Fraction:
        """It expects at least so much more from the option than from the rival."""
        return ends(self.raised[rival])[0] - ends(self.base)[1]


class _Contest:
    """One option against its rivals. At the end it is ``best`` under a mixture of the ``members``, or ``beaten``."""

    def __init__(self, decision: PrevisionDecision, option: int, rivals: Iterable[int]) -> None:
        self.decision, self.option = decision, option
        self.leads = {rival: decision.gambles[option] - decision.gambles[rival] for rival in rivals}
        self.members: list[_Member] = []
        self.best: Sparse = {}
        self.beaten: tuple[Sparse, Value | Bounds] | None = None
        if self.leads:
            self._settle()

    def _settle(self) -> None:
        shares: Sparse = dict.fromkeys(self.leads, Fraction(1, len(self.leads)))
        for _ in range(_MOST_MEMBERS):
            margin = self._lower(self._deficit(shares))
            if ends(margin)[0] > 0:
                self.beaten = shares, margin
                return
            self.members.append(self._member_against(shares))
            rows, scales = zip(*(cleared([member.lead(rival) for member in self.members]) for rival in self.leads))
            total = Row([1] * len(self.members), 1, equal=True)
            found = LinearProgram(len(self.members), [*map(Row, rows), total]).feasible_point()
            if not isinstance(found, Infeasible):
                self.best = found
                return
            stakes = [found.multipliers.get(row, 0) * Fraction(scale) for row, scale in enumerate(scales)]
            shares = {rival: stake / sum(stakes) for rival, stake in zip(self.leads, stakes) if stake}
        raise self._undecided()

    def _deficit(self, weights: Mapping[int, Fraction | int]) -> Gamble:
        """What the rivals, with these weights, pay more than the option."""
        return reduce(add, (self.leads[rival] * -weight for rival, weight in weights.items()))

    def _lower(self, gamble: Gamble) -> Value | Bounds:
        found = self.decision.model.lower(gamble)
        if isinstance(found, Bounds) and found.status == "undecided":
            raise self._undecided()
        return found

    def _member_against(self, shares: Sparse) -> _Member:
        """A member under which the option is no worse than this mixture of rivals."""
        random = Random(len(self.members))
        for precision in _PRECISIONS:
            # A slight random turn leaves only one member that attains the prevision.
            weights = {g: int(shares.get(g, 0) * precision**3) + random.randrange(2, precision**2) for g in self.leads}
            base = self._deficit(weights)
            member = _Member(self._lower(base), {g: self._lower(base + lead) for g, lead in self.leads.items()})
            if sum(share * member.lead(rival) for rival, share in shares.items()) >= 0:
                return member
        raise self._undecided()

    def _undecided(self) -> LimitError:
        return LimitError(
            f"the choice is undecided, since {self.decision.name(self.option)} is too near a tie with a mixture of "
            "other options for previsions to tell"
        )

    def proof(self, kept: Iterable[int]) -> Json | list[Json]:
        if self.beaten:
            return {"shares": sparse_json(self.beaten[0]), **as_part(self.beaten[1])}
        rivals = [rival for rival in kept if rival != self.option]
        mixed = ((share, self.members[place]) for place, share in self.best.items())
        return [
            {"share": text(share), "base": as_part(base), "raised": [as_part(raised[rival]) for rival in rivals]}
            for share, (base, raised) in mixed
        ]


def e_admissible_by_previsions(decision: PrevisionDecision) -> Choice:
    """The options that are best under some member. The members are not named."""
    lowers = decision.previsions("lower")
    contests: dict[int, _Contest] = {}
    rejected: dict[int, Rejection] = {}
    places = sorted(range(len(lowers)), key=lowers.__getitem__)  # the weakest first, so that fewer rivals are left
    for f in track(places, "Testing each option", len(places)):
        contests[f] = _Contest(decision, f, (g for g in places if g != f and g not in rejected))
        if beaten := contests[f].beaten:
            rejected[f] = decision.beaten_by_mixture(beaten[0], ends(beaten[1])[0])

    def proof() -> Json:
        kept = sorted(set(places).difference(rejected))
        return {
            "members": [contests[f].proof(kept) for f in kept],
            "rejected": [contests[f].proof(kept) for f in sorted(rejected)],
        }

    why = "Each chosen option is best under a mixture of measures that attain lower previsions."
    return decision.choice("e_admissible", rejected, lambda: why, proof)

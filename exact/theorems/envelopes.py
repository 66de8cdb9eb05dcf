"""Deciding a statement about every coherent model, by looking for a lower envelope of measures that breaks it.

Numbers are the lower previsions of some gambles exactly when each is attained by a measure that puts none of
the others lower. So each way in which a linear statement can fail is one linear program.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from random import Random
from typing import Any

from exact.core.certificates import Json
from exact.core.parameters.expressions import workspace
from exact.core.parameters.questions import Undecidable
from exact.core.progress import track
from exact.errors import LimitError
from exact.models.desirability.losses import require_consistent
from exact.models.desirability.subject import Subject
from exact.numbers.rational_functions import Element
from exact.numbers.rationals import text
from exact.numbers.vectors import Vector, sparse_json
from exact.solver import LinearProgram, Optimal, Row, Unbounded
from exact.theorems.cases import CONSTANT, Case, NotLinear, failures
from exact.theorems.unknowns import Claim, Copy, Unknown

MAX_ENTRIES = 60_000_000
TRIALS = 2000


def _plain(number: Any) -> Any:
    return number.numerator if type(number) is Fraction and number.denominator == 1 else number


def _entries(vector: Vector) -> list[Any]:
    return list(vector.numerators if vector.denominator == 1 else vector)


class Search:
    """A claim about every model that meets some assessments, at the current point."""

    def __init__(self, subject: Subject, claim: Claim) -> None:
        require_consistent(subject)
        self.subject, self.claim, self.size, self.arbitrary = subject, claim, subject.cone.size, len(claim.arbitrary)
        self.signs = [unknown.sign for unknown in claim.unknowns]
        self.is_prevision = [unknown.is_prevision for unknown in claim.unknowns]
        self.unconditional = [place for place, unknown in enumerate(claim.unknowns) if unknown.given is None]
        self.blocks = list(map(self._block, claim.unknowns))

    def _block(self, unknown: Unknown) -> list[Any]:
        """Its gamble, or the negative, as a row on one measure and its values of the arbitrary gambles."""
        factors = list(map(_plain, unknown.scales(self.claim.arbitrary)))
        row = [*_entries(unknown.known.vector), *factors, *(-factor for factor in factors)]
        return row if unknown.sign > 0 else [-entry for entry in row]

    def solve(self) -> Json | list[Copy]:
        """The proof of the claim, or else copies of the space whose lower envelope breaks it."""
        try:
            refutations = []
            cases = failures(self.claim.statement.term, self.claim.places, workspace())
            for case in track(cases, "Trying each case", len(cases)):
                found = self._case(case)
                if isinstance(found, list) and self._breaks(found):
                    return self._fewest(found)
                refutations.append(found)
            if not any(isinstance(found, list) for found in refutations):
                return {"cases": refutations}
            obstacle = "a conditional prevision is not linear in the model"
        except NotLinear as failure:
            obstacle = str(failure)
        for copies in track(self._trials(), "Searching for a model", TRIALS):
            if self._meets_assessments(copies) and self._breaks(copies):
                return self._fewest(copies)
        raise Undecidable(obstacle)

    def _case(self, case: Case) -> Json | list[Copy]:
        """The proof that the case is impossible, or else copies of the space on which it happens."""
        used = [i for i in self.unconditional if any(i in form for form, _ in case)]
        low = [i for i in used if any(form.get(i, 0) * self.signs[i] < 0 for form, _ in case)]
        attained: list[int | None] = [*low, *[None] * (not any(self.is_prevision[i] for i in low))]
        terms, span = len(self.signs), self.size + 2 * self.arbitrary
        width = len(attained) * span + 2 * terms + 1
        bets = [_entries(self.subject.cone.payoff(index)) for index in self.subject.cone.every_bet]
        if width * len(attained) * (len(used) + len(bets) + 2) > MAX_ENTRIES:
            raise LimitError(
                f"the linear program of a claim about every model may have at most {MAX_ENTRIES:,} entries"
            )
        rows: list[Row] = []
        roles: list[tuple[Any, ...]] = []

        def add(
            role: tuple[Any, ...], block: Sequence[Any], form: dict[int, Any], bound: Any = 0, margin: int = 0
        ) -> None:
            row = [0] * width
            row[role[1] * span : role[1] * span + len(block)] = block
            for term, factor in form.items():
                row[-2 - 2 * term], row[-3 - 2 * term] = _plain(factor), _plain(-factor)
            row[-1] = margin
            rows.append(Row(row, bound, role[0] == "bound"))
            roles.append(role)

        for copy, own in enumerate(attained):
            is_measure = own is None or self.is_prevision[own]
            add(("bound", copy, 0), [1] * self.size, {}, 1)
            for i in (i for i in used if is_measure or not self.is_prevision[i]):
                add(("others", copy, i), self.blocks[i], {i: -self.signs[i]})
            if own is not None:
                add(("scale", copy, 0), [-x for x in self.blocks[own]], {own: self.signs[own]})
            for index, payoff in enumerate(bets if is_measure else ()):
                add(("stakes", copy, index), payoff, {})
        for place, (form, strict) in enumerate(case):
            unknowns = {term: factor for term, factor in form.items() if term != CONSTANT}
            add(("weights", 0, place), (), unknowns, -form.get(CONSTANT, 0), -int(strict))
        add(("margin", 0, 0), (), {}, -1, -1)
        found = LinearProgram(width, rows).minimise([0] * (width - 1) + [-1])
        assert not isinstance(found, Unbounded)
        if isinstance(found, Optimal) and found.value < 0:
            return [self._copy(found.point, copy * span, own) for copy, own in enumerate(attained)]
        return self._refutation(attained, {roles[row]: y for row, y in found.multipliers.items()})

    def _copy(self, point: dict[int, Any], start: int, own: int | None) -> Copy:
        ups, downs = start + self.size, start + self.size + self.arbitrary
        values = [point.get(ups + k, Fraction(0)) - point.get(downs + k, 0) for k in range(self.arbitrary)]
        masses = {x - start: mass for x, mass in point.items() if start <= x < ups}
        is_measure = own is None or self.is_prevision[own]
        return Copy([[value] * self.size for value in values], masses if is_measure else None)

    def _refutation(self, attained: list[int | None], multipliers: dict[tuple[Any, ...], Any]) -> Json:
        def part(name: str, copy: int) -> dict[int, Any]:
            return {role[2]: y for role, y in multipliers.items() if role[:2] == (name, copy)}

        facts = [
            {
                "term": own,
                **{name: text(part(name, copy).get(0, 0)) for name in ("scale", "bound")},
                **{name: sparse_json(part(name, copy)) for name in ("others", "stakes")},
            }
            for copy, own in enumerate(attained)
            if any(part(name, copy) for name in ("scale", "bound", "others", "stakes"))
        ]
        return {"facts": facts, "weights": sparse_json(part("weights", 0))}

    def _meets_assessments(self, copies: list[Copy]) -> bool:
        cone = self.subject.cone
        measures: list[Any] = [copy.masses for copy in copies]
        return all(cone.payoff(bet).weigh(masses) >= 0 for masses in measures for bet in cone.every_bet)

    def _breaks(self, copies: list[Copy]) -> bool:
        offers = [offer for offer in map(self.claim.candidates, copies) if offer is not None]
        return len(offers) == len(copies) and self.claim.is_false_at(self.claim.values(offers))

    def _fewest(self, copies: list[Copy]) -> list[Copy]:
        """Those that are needed to break the claim."""
        kept = [(copy, self.claim.candidates(copy) or []) for copy in copies]
        for place in reversed(range(len(kept))):
            fewer = kept[:place] + kept[place + 1 :]
            has_measure = any(copy.masses is not None for copy, _ in fewer)
            if has_measure and self.claim.is_false_at(self.claim.values([offer for _, offer in fewer])):
                kept = fewer
        return [copy for copy, _ in kept]

    def _trials(self) -> Iterator[list[Copy]]:
        """Small models with simple numbers first."""
        random, cone = Random(0), self.subject.cone
        costs = ([random.randint(0, 9) for _ in range(self.size)] for _ in range(20 if cone.bets else 0))
        corners = [cone.lower(Vector(cost)).optimum.point for cost in costs]
        for trial in range(TRIALS):
            copies = []
            for _ in range(random.randint(1, 3)):
                draws = random.randint(2, 4 + trial // 100)
                is_mixed = corners and trial % 2
                masses: dict[int, Any] = {}
                for _ in range(draws):
                    for x, mass in (random.choice(corners) if is_mixed else {random.randrange(self.size): 1}).items():
                        masses[x] = masses.get(x, 0) + mass * Fraction(1, draws)
                gambles: list[list[Element]] = [
                    [Fraction(random.randint(-2, 2)) for _ in range(self.size)] for _ in range(self.arbitrary)
                ]
                copies.append(Copy(gambles, masses))
            yield copies

"""Deciding a linear statement about every coherent model, by looking for a lower envelope of measures that breaks it.

Numbers are the lower previsions of some gambles exactly when each is attained by a measure that puts none of
the others lower. So each way in which a linear statement can fail is one linear program.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from operator import mul
from typing import NamedTuple, TypeAlias

from exact.core.certificates import Certificate, Json
from exact.core.parameters.expressions import Leaf, Workspace, workspace
from exact.core.parameters.formulas import Statement
from exact.core.progress import track
from exact.core.terms import Apply, Constant, Term, fold
from exact.errors import LimitError
from exact.models.desirability.losses import require_consistent
from exact.models.desirability.subject import Subject
from exact.numbers.rationals import rational, text
from exact.numbers.rings import stand_in
from exact.numbers.vectors import Rational, Vector, cleared, quotient, sparse_json
from exact.solver import LinearProgram, Optimal, Row, Unbounded
from exact.theorems.always.linear_cases import CONSTANT, Case, failures, plain
from exact.theorems.always.unknowns import NATURAL, SIGNS, ModelQuantity

MAX_ENTRIES = 60_000_000

_Role: TypeAlias = tuple[str, int, int]  # of a row: its name in the proof, its copy of the space, and a position


class SpaceCopy(NamedTuple):
    """A copy of the space, with the value on it of each arbitrary gamble, and perhaps a measure."""

    values: list[Fraction]
    masses: dict[int, Fraction] | None

    def to_json(self, size: int) -> Json:
        masses = {} if self.masses is None else {"masses": sparse_json(self.masses)}
        return {"gambles": [[text(value)] * size for value in self.values], **masses}


class LinearClaim:
    """A ``statement`` that is piecewise linear in some ``unknowns``, which are linear in the ``arbitrary`` gambles."""

    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.unknowns = [leaf for leaf in statement.leaves if isinstance(leaf, ModelQuantity)]
        self.places: dict[Leaf, int] = {unknown: place for place, unknown in enumerate(self.unknowns)}
        self.parts = [unknown.linear for unknown in self.unknowns if unknown.linear]
        self.arbitrary = sorted({name for _, parts in self.parts for name in parts.factors})

    @cached_property
    def is_linear(self) -> bool:
        """Whether the statement is of that kind."""

        def degree(node: Term, parts: list[int]) -> int:
            if not isinstance(node, Apply):
                return int(isinstance(node, Constant) and isinstance(node.value, ModelQuantity)) or sum(parts)
            if node.operator in ("^", "provided") or (node.operator == "/" and parts[1]):
                return 2 * any(parts)
            return sum(parts) if node.operator == "*" else max(parts)

        return len(self.parts) == len(self.unknowns) and fold(self.statement.term, degree) <= 1

    def factors(self, place: int) -> list[object]:
        return [self.parts[place][1].factors.get(name, 0) for name in self.arbitrary]

    def certificate(self, subject: Subject, found: Json | list[SpaceCopy]) -> Certificate:
        terms = [
            {"side": unknown.word, "gamble": known.to_json(), "factors": list(map(text, self.factors(place)))}  # type: ignore[arg-type]
            for place, (unknown, (known, _)) in enumerate(zip(self.unknowns, self.parts))
        ]
        problem = {"kind": "always.claim", "model": subject.statement, "arbitrary": self.arbitrary, "terms": terms}
        proof = found if isinstance(found, dict) else {"copies": [copy.to_json(subject.cone.size) for copy in found]}
        stated = problem | {"claim": str(self.statement.code)}
        return Certificate(stated, isinstance(found, dict), {"consistency": subject.consistency, **proof})


def _entries(vector: Vector) -> list[Rational]:
    return list(vector.numerators if vector.denominator == 1 else vector)


class LinearClaimSearch:
    """A claim about every model that meets some assessments, at the current point."""

    def __init__(self, subject: Subject, claim: LinearClaim) -> None:
        if subject.cone.bets:
            require_consistent(subject)
        self.subject, self.claim, self.size, self.arbitrary = subject, claim, subject.cone.size, len(claim.arbitrary)
        self.signs = [SIGNS[unknown.word] for unknown in claim.unknowns]
        self.is_prevision = [unknown.word in NATURAL for unknown in claim.unknowns]
        self.blocks = list(map(self._block, range(len(self.signs))))

    def _block(self, place: int) -> list[Rational]:
        """The gamble of an unknown, or the negative, as a row on a measure and its values of the arbitrary gambles."""
        factors = [plain(rational(factor)) for factor in self.claim.factors(place)]
        row = [*_entries(self.claim.parts[place][0].vector), *factors, *(-factor for factor in factors)]
        return row if self.signs[place] > 0 else [-entry for entry in row]

    def solve(self) -> Json | list[SpaceCopy]:
        """The proof of the claim, or else copies of the space whose lower envelope breaks it."""
        refutations = []
        cases = failures(self.claim.statement.term, self.claim.places, workspace())
        for case in track(cases, "Trying each case", len(cases)):
            if isinstance(found := self._case(case), list):
                return found
            refutations.append(found)
        return {"cases": refutations}

    def _case(self, case: Case) -> Json | list[SpaceCopy]:
        """The proof that the case is impossible, or else copies of the space on which it happens.

        A term that the case only wants low is its expectation on its own copy, since a lower one elsewhere does no
        harm. With a single copy, so is every term. Only the ``free`` ones are unknowns of the program.
        """
        used = [i for i in range(len(self.signs)) if any(i in form for form, _ in case)]
        low, high = (
            [i for i in used if any(x.get(i, 0) * way * self.signs[i] > 0 for x, _ in case)] for way in (-1, 1)
        )
        attained: list[int | None] = [*low] if any(self.is_prevision[i] for i in low) else [*low, None]
        homes = {i: copy for copy, i in enumerate(low) if i not in high} if attained[1:] else dict.fromkeys(used, 0)
        span = self.size + 2 * self.arbitrary
        free = {i: len(attained) * span + 2 * place for place, i in enumerate(i for i in used if i not in homes)}
        width = len(attained) * span + 2 * len(free) + 1
        bets = [_entries(self.subject.cone.payoff(index)) for index in self.subject.cone.every_bet]
        if width * len(attained) * (len(free) + len(bets) + 2) > MAX_ENTRIES:
            raise LimitError(
                f"the linear program of a claim about every model may have at most {MAX_ENTRIES:,} entries"
            )
        rows: list[Row] = []
        roles: list[_Role] = []

        def add(
            role: _Role, block: Sequence[Rational], form: dict[int, Rational], bound: Rational = 0, margin: int = 0
        ) -> None:
            row: list[Rational] = [0] * width
            row[role[1] * span : role[1] * span + len(block)] = block
            for term, factor in form.items():
                if term in free:
                    row[free[term] : free[term] + 2] = plain(factor), plain(-factor)
                else:
                    own, scale = slice(homes[term] * span, (homes[term] + 1) * span), plain(factor * self.signs[term])
                    row[own] = [total + scale * entry for total, entry in zip(row[own], self.blocks[term])]
            row[-1] = margin
            rows.append(Row(stand_in(row), bound, role[0] == "bound"))
            roles.append(role)

        for copy, own in enumerate(attained):
            is_measure = own is None or self.is_prevision[own]
            add(("bound", copy, 0), [1] * self.size, {}, 1)
            for i in (i for i in free if is_measure or not self.is_prevision[i]):
                add(("others", copy, i), self.blocks[i], {i: -self.signs[i]})
            if own is not None and own in free:
                add(("scale", copy, 0), [-x for x in self.blocks[own]], {own: self.signs[own]})
            for index, payoff in enumerate(bets if is_measure else ()):
                add(("stakes", copy, index), payoff, {})
        for place, (form, strict) in enumerate(case):
            unknowns = {term: factor for term, factor in form.items() if term != CONSTANT}
            add(("weights", 0, place), (), unknowns, -form.get(CONSTANT, 0), -1 if strict else 0)
        add(("margin", 0, 0), (), {}, -1, -1)
        found = LinearProgram(width, rows).minimise([0] * (width - 1) + [-1])
        assert not isinstance(found, Unbounded)
        if isinstance(found, Optimal) and found.value < 0:
            return [self._copy(found.point, copy * span, own) for copy, own in enumerate(attained)]
        multipliers: dict[_Role, Rational] = {roles[row]: y for row, y in found.multipliers.items()}
        weighted = [(y, case[role[2]][0]) for role, y in multipliers.items() if role[0] == "weights"]
        for i, copy in homes.items():
            if share := self.signs[i] * sum(y * form[i] for y, form in weighted if i in form):
                multipliers[("others", copy, i) if share > 0 else ("scale", copy, 0)] = share if share > 0 else -share
        return self._refutation(attained, multipliers)

    def _copy(self, point: dict[int, Fraction], start: int, own: int | None) -> SpaceCopy:
        ups, downs = start + self.size, start + self.size + self.arbitrary
        values = [point.get(ups + k, Fraction(0)) - point.get(downs + k, 0) for k in range(self.arbitrary)]
        masses = {x - start: mass for x, mass in point.items() if start <= x < ups}
        is_measure = own is None or self.is_prevision[own]
        return SpaceCopy(values, masses if is_measure else None)

    def _refutation(self, attained: list[int | None], multipliers: dict[_Role, Rational]) -> Json:
        def part(name: str, copy: int) -> dict[int, Rational]:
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

    def _offers(self, copy: SpaceCopy) -> list[Fraction | None]:
        """What a copy offers for each unknown, or its negative. One with no measure offers no prevision."""
        values, masses = copy
        shares, denominator = cleared(list((masses or {}).values()))
        offers: list[Fraction | None] = []
        for block, is_prevision in zip(self.blocks, self.is_prevision):
            if is_prevision and masses is None:
                offers.append(None)
                continue
            known = (
                quotient(sum(map(mul, map(block.__getitem__, masses), shares)), denominator)
                if masses and is_prevision
                else block[0]
            )
            offers.append(Fraction(0) + known + sum(c * value for c, value in zip(block[self.size :], values)))
        return offers

    def _least(self, offers: Iterable[list[Fraction | None]]) -> list[Fraction]:
        columns = zip(self.signs, zip(*offers))
        return [sign * min(offer for offer in column if offer is not None) for sign, column in columns]

    def values(self, copies: Sequence[SpaceCopy]) -> list[Fraction]:
        """The unknowns in the lower envelope."""
        return self._least(map(self._offers, copies))

    def _breaks(self, values: list[Fraction]) -> bool:
        trial = Workspace(workspace().names, workspace().values)
        trial.answers.update(zip(self.claim.unknowns, values))
        return not trial.evaluate(self.claim.statement.term)

    def fewest(self, copies: list[SpaceCopy]) -> list[SpaceCopy]:
        """Those that are needed to break the claim."""
        kept = [(copy, self._offers(copy)) for copy in copies] if copies[1:] else []
        for place in reversed(range(len(kept))):
            fewer = kept[:place] + kept[place + 1 :]
            has_measure = any(copy.masses is not None for copy, _ in fewer)
            if has_measure and self._breaks(self._least(offers for _, offers in fewer)):
                kept = fewer
        return [copy for copy, _ in kept] or copies

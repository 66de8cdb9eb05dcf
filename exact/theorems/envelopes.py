"""Deciding a statement about every coherent model, by looking for a lower envelope of measures that breaks it.

Numbers are the lower previsions of some gambles exactly when each is attained by a measure that puts none of
the others lower. So each way in which a linear statement can fail is one linear program.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from random import Random
from typing import Any

from exact.checker.kernel.cases import CONSTANT, Case, NotLinear, failures
from exact.checker.kernel.rational_functions import Undefined
from exact.checker.reading import Rejected
from exact.checker.topics.desirability.stated import Model as StatedModel
from exact.checker.topics.theorems import always as checker
from exact.core.certificates import Json
from exact.core.progress import track
from exact.errors import LimitError
from exact.models.desirability.subject import Subject
from exact.numbers.rationals import text
from exact.numbers.vectors import Vector, sparse_json
from exact.solver import Optimal, Row
from exact.theorems.points import Undecidable, Workspace
from exact.theorems.programs import LiftedProgram
from exact.theorems.questions import Solution, consistent

MAX_ENTRIES = 60_000_000
TRIALS = 2000


def _plain(number: Any) -> Any:
    return number.numerator if type(number) is Fraction and number.denominator == 1 else number


class Search:
    """The problem of kind ``always.claim``, at the point of a workspace."""

    def __init__(self, field: Workspace, subject: Subject, problem: Json) -> None:
        self.field, self.subject, self.problem, self.size = field, consistent(subject), problem, subject.cone.size
        terms, self.arbitrary = problem["terms"], len(problem["arbitrary"])
        self.signs = [checker.SIDES[term["side"]] for term in terms]
        self.is_prevision = [term["side"] in ("lower", "upper") for term in terms]
        self.unconditional = [place for place, term in enumerate(terms) if "given" not in term]
        self.blocks = [self._block(term, sign) for term, sign in zip(terms, self.signs)]

    def _block(self, term: Json, sign: int) -> list[Any]:
        """The term's gamble, or its negative, as a row on one measure and its values of the arbitrary gambles."""
        values = {code: _plain(sign * self.field.number(code)) for code in {*term["gamble"], *term["factors"]}}
        factors = [values[code] for code in term["factors"]]
        return [*(values[code] for code in term["gamble"]), *factors, *(-factor for factor in factors)]

    def solve(self) -> Solution:
        proof: Json = {"consistency": self.subject.consistency}
        try:
            refutations = []
            for case in track(
                cases := failures(self.problem["claim"], self.field.number), "Trying each case", len(cases)
            ):
                found = self._case(case)
                if isinstance(found, list) and self._breaks(found):
                    return False, proof | {"copies": self._fewest(found)}
                refutations.append(found)
            if not any(isinstance(found, list) for found in refutations):
                return True, proof | {"cases": refutations}
            obstacle = "a conditional prevision is not linear in the model"
        except NotLinear as failure:
            obstacle = str(failure)
        for copies in track(self._trials(), "Searching for a model", TRIALS):
            if self._breaks(copies):
                return False, proof | {"copies": self._fewest(copies)}
        raise Undecidable(obstacle)

    def _case(self, case: Case) -> Json | list[Json]:
        """The proof that the case is impossible, or else copies of the space on which it happens."""
        used = [i for i in self.unconditional if any(i in form for form, _ in case)]
        low = [i for i in used if any(form.get(i, 0) * self.signs[i] < 0 for form, _ in case)]
        attained: list[int | None] = [*low, *[None] * (not any(self.is_prevision[i] for i in low))]
        terms, span = len(self.signs), self.size + 2 * self.arbitrary
        width = len(attained) * span + 2 * terms + 1
        bets = [list(self.subject.cone.payoff(index)) for index in self.subject.cone.every_bet]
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
                add(("stakes", copy, index), list(map(_plain, payoff)), {})
        for place, (form, strict) in enumerate(case):
            unknowns = {term: factor for term, factor in form.items() if term != CONSTANT}
            add(("weights", 0, place), (), unknowns, -form.get(CONSTANT, 0), -int(strict))
        add(("margin", 0, 0), (), {}, -1, -1)
        found = LiftedProgram(self.field, width, rows).minimise([0] * (width - 1) + [-1])
        if isinstance(found, Optimal) and found.value < 0:
            return [self._copy(found.point, copy * span, own) for copy, own in enumerate(attained)]
        return self._refutation(attained, {roles[row]: y for row, y in found.multipliers.items()})

    def _copy(self, point: dict[int, Any], start: int, own: int | None) -> Json:
        ups, downs = start + self.size, start + self.size + self.arbitrary
        values = [point.get(ups + k, 0) - point.get(downs + k, 0) for k in range(self.arbitrary)]
        masses = {"masses": sparse_json({x - start: mass for x, mass in point.items() if start <= x < ups})}
        return {"gambles": [[text(value)] * self.size for value in values]} | (
            masses if own is None or self.is_prevision[own] else {}
        )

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

    def _stated(self) -> Any:
        """The model and the terms, as the checker reads them."""
        if (key := id(self.problem)) not in self.field.memo:
            model = StatedModel(self.problem["model"], self.field.number)
            self.field.memo[key] = model, checker.read_terms(model, self.problem)
        return self.field.memo[key]

    def _breaks(self, copies: list[Json]) -> bool:
        model, terms = self._stated()
        try:
            return checker.truth(model, terms, self.problem["claim"], copies) is False
        except Rejected:
            return False

    def _fewest(self, copies: list[Json]) -> list[Json]:
        """Those that are needed to break the claim. Each is evaluated once, with a borrowed measure if it has none."""
        borrowed = {"masses": next(copy["masses"] for copy in copies if "masses" in copy)}
        model, terms = self._stated()
        kept = [(copy, checker.values(model, terms, [borrowed | copy])) for copy in copies]
        for place in reversed(range(len(kept))):
            fewer = kept[:place] + kept[place + 1 :]
            if measured := [each for each in fewer if "masses" in each[0]]:
                values = [
                    (min if sign > 0 else max)(own[term] for _, own in (measured if self.is_prevision[term] else fewer))
                    for term, sign in enumerate(self.signs)
                ]
                with suppress(Undefined):
                    kept = kept if self.field.value(self.problem["claim"], values) else fewer
        return [copy for copy, _ in kept]

    def _trials(self) -> Iterator[list[Json]]:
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
                gambles = [[text(random.randint(-2, 2)) for _ in range(self.size)] for _ in range(self.arbitrary)]
                copies.append({"gambles": gambles, "masses": sparse_json(masses)})
            yield copies

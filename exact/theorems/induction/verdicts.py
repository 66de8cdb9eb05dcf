"""Whether a statement is true for every value of parameters that include whole numbers, or for some."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import islice

from exact import checker
from exact.core.answers import Evidence, Verdict
from exact.core.certificates import Certificate
from exact.core.parameters.expressions import COMPARISONS, parameter, parameter_name
from exact.core.parameters.formulas import Key, Statement, Symbolic
from exact.core.parameters.ranges import Parameters
from exact.core.parameters.whole import related
from exact.core.tables import label
from exact.core.terms import Apply, Sort, Term, walk
from exact.errors import InputError, LimitError, UndecidedError
from exact.numbers.rational_functions import ordered_at
from exact.numbers.rationals import for_users, rational, shorten, text
from exact.sequences.descriptions import abridged
from exact.sequences.questions import Letters
from exact.theorems.induction import explanations
from exact.theorems.induction.goals import Proof
from exact.theorems.induction.points import CounterexampleScan, FailingPoint, place
from exact.theorems.induction.problems import Point, WholeProblem
from exact.theorems.induction.samples import at_numbers
from exact.theorems.induction.search import InductionSearch, NestingLeft
from exact.theorems.induction.unknowns import Unsupported
from exact.theorems.induction.values import OutOfWork, WorkLedger, question_of

# Work is counted in operations on fractions or small polynomials, of which a million take a few seconds.
FIRST_SCAN, PROOF_WORK, SECOND_SCAN, FAR_SCAN = 12_000, 400_000, 200_000, 100_000
_INDUCTIONS = (1, 3)  # how many may stand inside each other, in each round


def decided(claim: Statement, parameters: Parameters, *, every: bool, negated: bool) -> Verdict:
    """As ``theorems.verdicts.quantified``, for a statement that asks no question with a parameter in its model."""
    with ordered_at(None):
        return _QuantifiedClaim(claim, parameters, every, negated).verdict()


class _QuantifiedClaim:
    """``universal`` is what would be true all over the range: the statement, or for "some" its negation."""

    def __init__(self, claim: Statement, parameters: Parameters, every: bool, negated: bool) -> None:
        self.problem, self.every = WholeProblem(~claim if negated else claim, parameters), every
        self.claim, self.is_claimed = claim.term, every != negated
        self.universal = claim.term if self.is_claimed else related("not", claim.term)
        self.scope, self.past_methods = str(parameters), dict[str, None]()

    def verdict(self) -> Verdict:
        scan = CounterexampleScan(self.problem, self.universal)
        try:
            point = scan.onwards(FIRST_SCAN)
            if point is None and (proved := self._proved(scan)) is not None:
                return proved
            if (point := scan.onwards(SECOND_SCAN) if point is None else point) is not None:
                return self._at(scan.least(point, PROOF_WORK))
            if (point := scan.far_out(FAR_SCAN)) is not None:
                return self._at(FailingPoint(point, is_least=False))
        except (Unsupported, LimitError) as error:
            self.past_methods[str(error)] = None
        return self._undecided(scan)

    def _undecided(self, scan: CounterexampleScan) -> Verdict:
        sought = "counterexample" if self.is_claimed else "value at which it holds"
        lines = [f"no proof and no {sought} was found. Cases, induction and lemmas were tried", *self.past_methods]
        if scan.last:
            some = ", with some simple values of the other parameters" if self.problem.real else ""
            lines.append(f"single values were tried up to {place(scan.last)}{some}, which proves nothing of the rest")
        return Verdict(None, Evidence(None, "\n".join(lines), scope=self.scope))

    def _search(self, universal: Term) -> tuple[Proof, WorkLedger] | None:
        ledger, goal = WorkLedger(PROOF_WORK), self.problem.goal(universal)
        search = InductionSearch(ledger)
        try:
            proof = next(filter(None, (search.prove(goal, NestingLeft(most)) for most in _INDUCTIONS)), None)
        except (OutOfWork, RecursionError):
            proof = None
            self.past_methods["the search for a proof ended at its limit"] = None
        self.past_methods |= search.past_methods
        return None if proof is None else (proof, ledger)

    def _proved(self, scan: CounterexampleScan) -> Verdict | None:
        if not scan.is_inhabited and self._search(related("or")):
            raise InputError(f"the range is empty: there is no {self.scope}")
        if (found := self._search(self.universal)) is None:
            return None
        proof, ledger = found
        certificate = self.problem.certificate(self.every, self.every, proof, None, ledger)
        if not self._is_accepted(certificate):
            return None
        reason = f"it holds for {'every' if self.is_claimed else 'no'} {self.scope}, {explanations.method(proof)}"
        explain = lambda: explanations.explained(self.problem, proof, self.universal)  # noqa: E731
        return Verdict(self.every, Evidence(lambda: certificate, reason, explain, scope=self.scope))

    def _is_accepted(self, certificate: Certificate) -> bool:
        """The search only foresees what the checker will know, so the checker has the last word."""
        result = checker.judge(certificate.to_dict())
        if not result.accepted:
            self.past_methods[f"a proof was found that cannot be certified: {result.message}"] = None
        return result.accepted

    def _at(self, failure: FailingPoint) -> Verdict:
        point, ledger = failure.point, WorkLedger(10 * PROOF_WORK)
        proof = InductionSearch(ledger).prove(
            self.problem.goal_at(related("not", self.universal), point), NestingLeft(0)
        )
        assert proof is not None
        certificate = self.problem.certificate(self.every, not self.every, proof, point, ledger)
        where, word = place(point) or "every value", "fails" if self.is_claimed else "holds"
        if any(isinstance(question, Letters) for question in ledger.asked) and not self._is_accepted(certificate):
            raise Unsupported(f"it seems that it {word} at {where}")  # the checker goes through each block
        opening = f"it {word} {'first ' if failure.is_least and self.problem.whole else ''}at {where}"
        reason = opening + "".join(self._sides(point, ledger))
        named = {self.problem.parameters.symbols[name.name]: for_users(value) for name, value in point.items()}
        details = {"scope": self.scope, "point": named, "place": where, "is_least": failure.is_least}
        return Verdict(not self.every, Evidence(lambda: certificate, reason, "", **details))

    def _sides(self, point: Point, ledger: WorkLedger) -> Iterator[str]:
        term = self.claim.bare
        while isinstance(term, Apply) and term.operator in ("not", "implies"):
            term = term.parts[-1].bare
        if letters := dict.fromkeys(_letters(self.claim, point, ledger)):
            yield f", where {' and '.join(islice(letters, 4))}"
        elif isinstance(term, Apply) and term.operator in COMPARISONS and not _is_about_letters(term):
            with suppress(InputError):  # a hypothesis may have kept it from being read
                left, right = (
                    shorten(text(rational(at_numbers(ledger).value(side, point))), 200) for side in term.parts
                )
                yield f", where the left side is {left} and the right side is {right}"


def _letter_question(term: Term) -> Letters | None:
    question = question_of(term) if isinstance(term, Apply) and term.operator == "ask" else None
    return question if isinstance(question, Letters) and question.shape == "letter" else None


def _is_about_letters(comparison: Term) -> bool:
    return any((question := _letter_question(side.bare)) and question.weight == "match" for side in comparison.parts)


def _letters(claim: Term, point: Point, ledger: WorkLedger) -> Iterator[str]:
    """Those of which the claim speaks, as far as they are defined at the point."""
    for term in walk(claim):
        if (question := _letter_question(term)) and question.source is not None:
            with suppress(InputError):
                index = rational(at_numbers(ledger).value(term.parts[1], point))
                yield f"the letter at index {abridged(index)} is {label(question.source[index])}"


def value_at(asked: Symbolic, values: Mapping[Key, object]) -> Fraction | bool:
    """The number or the truth value at one point of the range."""
    parameters = (asked.parameters or Parameters({})).around(asked.names)
    named = {parameter_name(symbol): rational(value) for symbol, value in values.items()}
    if missing := [name for name in parameters.symbols if name not in named]:
        raise InputError(f"give a value of {', '.join(missing)}")
    point, branch = (
        {parameter(name): named[name] for name in parameters.symbols},
        at_numbers(WorkLedger(100 * PROOF_WORK)),
    )
    try:
        with ordered_at(None):
            is_whole = all(named[name].denominator == 1 for name in parameters.whole)
            if not is_whole or not all(branch.truth(each.term, point) for each in parameters.conditions):
                raise InputError(f"the point is outside the range, which is {parameters}")
            if asked.term.sort is Sort.TRUTH:
                return branch.truth(asked.term, point)
            return for_users(rational(branch.value(asked.term, point)))
    except OutOfWork:
        raise LimitError(f"{shorten(asked.text)} takes too many steps at {place(point)}") from None
    except Unsupported as error:
        raise UndecidedError(str(error)) from None

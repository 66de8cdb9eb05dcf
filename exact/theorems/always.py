"""Claims about every coherent model."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from exact.core.answers import Evidence, Verdict
from exact.core.certificates import Certificate
from exact.core.gambles import Gamble
from exact.core.parameters.expressions import Workspace, parameter
from exact.core.parameters.formulas import Formula, Statement, conjunction, formula, joint_range, statement
from exact.core.parameters.questions import Undecidable, deferred, varies
from exact.core.parameters.ranges import ParametersLike, declared
from exact.core.spaces import EventLike, Space
from exact.core.tables import Table, Tabular
from exact.core.terms import Constant, Sort
from exact.errors import InputError
from exact.models.desirability.assessments import Assessment, Sum, flattened
from exact.models.desirability.frames import Frame
from exact.models.desirability.model import Model
from exact.numbers.rational_functions import ordered_at
from exact.theorems import counterexamples
from exact.theorems.arbitrary import EXTREMES, Arbitrary, TruthValues
from exact.theorems.envelopes import Search
from exact.theorems.unknowns import Claim, Unknown
from exact.theorems.verdicts import quantified


class EveryModel(Tabular):
    """Stands for each coherent lower prevision on a space that meets some assessments, not only the least one.

    ``lower`` and ``upper`` give formulas, and ``always`` decides a statement made of them. With no space, the
    gambles are ``arbitrary_gambles`` and numbers.

    >>> from exact import EveryModel, arbitrary_events
    >>> A, B = arbitrary_events("A B")
    >>> every = EveryModel(A.space)
    >>> every.always(every.upper(A.union(B)) <= every.upper(A) + every.upper(B)).status
    'holds'
    >>> every.always(every.lower(A.union(B)) <= every.lower(A) + every.lower(B)).status
    'refuted'
    """

    def __init__(
        self, space: Space | None = None, assessments: Iterable[Any] = (), *, parameters: ParametersLike | None = None
    ) -> None:
        self.space, self.parameters = space or Space(["any"]), declared({} if parameters is None else parameters)
        known, self._assumed = [], []
        for each in flattened(assessments):
            gamble = each.gamble
            if isinstance(gamble, Sum) and any(isinstance(part, Arbitrary) for _, part in gamble.terms):
                gamble = sum(self._arbitrary(part) * factor for factor, part in gamble.terms)
            if isinstance(gamble, Arbitrary):
                self._assumed.append(self._met(replace(each, gamble=gamble)))
            else:
                known.append(each)
        self._model = Model(self.space, known, parameters=parameters)

    def _met(self, assessment: Assessment) -> Any:
        if assessment.kind == "desirable" or assessment.given is not None:
            raise InputError("of an arbitrary gamble, only bounds on unconditional previsions can be assumed")
        if assessment.kind == "upper":
            return self.upper(assessment.gamble) <= assessment.bound
        return self.lower(assessment.gamble) >= assessment.bound

    def _arbitrary(self, gamble: Any) -> Arbitrary:
        if isinstance(gamble, Arbitrary):
            return gamble
        is_listed = isinstance(gamble, Gamble | list | tuple | dict) or (
            callable(gamble) and not hasattr(gamble, "args")
        )
        return Arbitrary({}) + (self.space.gamble(gamble) if is_listed else gamble)

    def term(self, side: str, gamble: Any, given: EventLike | None = None, words: str = "") -> Formula:
        """``lower``, ``upper``, ``infimum`` or ``supremum``, under the name by which reports call it."""
        parts = self._arbitrary(gamble)
        known = self.space.gamble(parts.known if isinstance(parts.known, Gamble) else [parts.known] * len(self.space))
        condition = Frame(self.space).condition(given)
        if side in EXTREMES:
            if isinstance(self.space, TruthValues) and not parts.factors and len(set(known.to_json())) > 1:
                raise InputError(f"the {side} depends on which truth values of the arbitrary events are possible")
            if not parts.factors:
                return formula(known.min() if side == "infimum" else known.max())
            if len(set(known.to_json())) > 1:
                raise InputError(f"the {side} is known for a given gamble or an arbitrary one, but not for their sum")
        if not words:
            spelled = getattr(self.space, "spelled", str)
            shown = spelled(known) if isinstance(parts.known, Gamble) else parts.known
            words = f"{parts if parts.factors else shown}{'' if condition is None else f' | {spelled(condition)}'}"
            words = f"{EXTREMES.get(side, side)}({words})"
        condition = None if condition == self.space.everything else condition
        unknown = Unknown(side, known, parts.factors, condition, words)
        return Formula(Constant(unknown, Sort.NUMBER), joint_range([self.parameters, unknown.inputs.parameters]))

    def lower(self, gamble: Any, given: EventLike | None = None) -> Formula:
        """The lower prevision that the model gives a gamble, an arbitrary gamble or a constant."""
        return self.term("lower", gamble, given)

    def upper(self, gamble: Any, given: EventLike | None = None) -> Formula:
        """Minus the lower prevision of minus the gamble."""
        return self.term("upper", gamble, given)

    def infimum(self, gamble: Any) -> Formula:
        """The greatest number that the gamble never falls below."""
        return self.term("infimum", gamble)

    def supremum(self, gamble: Any) -> Formula:
        """The least number that the gamble never exceeds."""
        return self.term("supremum", gamble)

    def _answer(self, claim: Claim) -> Verdict:
        """Whether the claim always holds, at the current point."""
        subject = self._model.subject
        found = Search(subject, claim).solve()
        holds = isinstance(found, dict)

        def certify() -> Certificate:
            terms = [unknown.to_json(claim.arbitrary) for unknown in claim.unknowns]
            problem = {"kind": "always.claim", "model": subject.statement, "arbitrary": claim.arbitrary, "terms": terms}
            proof = found if isinstance(found, dict) else {"copies": [copy.to_json() for copy in found]}
            stated = problem | {"claim": str(claim.statement.code)}
            return Certificate(stated, holds, {"consistency": subject.consistency, **proof})

        return Verdict(holds, counterexamples.evidence(certify, self._model, claim, found))

    def _decided(self, claim: Statement, *, every: bool) -> Verdict:
        """Whether the claim always holds. With parameters and not ``every``, whether some model breaks it."""
        read = self._read(claim)
        if varies(claim, self._model):
            found = quantified(self._varying(read), None, every=every, negated=not every)
            return counterexamples.added(found, self._model, read)
        try:
            with ordered_at(Workspace([], [])):
                return self._answer(read)
        except Undecidable as obstacle:
            return Verdict(None, Evidence(None, f"no proof and no counterexample was found: {obstacle}"))

    def _read(self, claim: Statement) -> Claim:
        if not all(isinstance(leaf, Unknown) and leaf.known.space == self.space for leaf in claim.leaves):
            raise InputError("a claim about every model cannot use the previsions of another model")
        return Claim(claim)

    def _varying(self, claim: Claim) -> Statement:
        """The statement, in the parameters alone, that the claim always holds."""
        ranges = joint_range([self.parameters, claim.statement.parameters])
        held = [Formula(parameter(name)) for name in sorted(claim.statement.names)]
        words, ask = f"always {claim.statement.text}", partial(self._answer, claim)
        found: Statement = deferred(Sort.TRUTH, words, ask, [claim, self._model, *held], ranges)
        return found

    def always(self, claim: Any, assuming: Iterable[Any] = ()) -> Verdict:
        """Is the statement true of every such model for which those in ``assuming`` are, and of every parameter?

        It is decided if it is linear in unconditional previsions. A no has a ``counterexample``, which is the
        text of a claim file. If no model meets the assumptions, the answer is no as well.
        """
        return verdict_on(self, claim, assuming, every=True)

    def _unless_vacuous(self, verdict: Verdict, assumed: Statement) -> Verdict:
        is_varying = varies(assumed, self._model)
        never = self._varying(self._read(~assumed)).for_some() if is_varying else self._decided(~assumed, every=True)
        if never.status == "refuted":
            return verdict
        if never.status == "undecided":
            return Verdict(None, Evidence(None, "no model was found that meets the assumptions"))
        where = f" where {never.place}" if is_varying else ""
        reason = f"no coherent model meets the assumptions{where}"
        return Verdict(False, Evidence(lambda: never.certificate, reason, never.explain, vacuous=True))

    def _table(self) -> Table:
        rows = [[each] for each in self._model.assessments] + [[each.text] for each in self._assumed]
        return Table.abridged(f"Every coherent model on {self.space.names()}", (), rows, len(rows))


def verdict_on(models: EveryModel, claim: Any, assuming: Iterable[Any], *, every: bool) -> Verdict:
    """As ``always``. With parameters and not ``every``, whether some model breaks the claim."""
    hypotheses = [*models._assumed, *map(statement, assuming if isinstance(assuming, Iterable) else [assuming])]
    if not hypotheses:
        return models._decided(statement(claim), every=every)
    assumed = conjunction(hypotheses)
    verdict = models._decided(assumed.implies(claim), every=every)
    if verdict.status != "holds" or (not every and hasattr(verdict, "scope")):
        return verdict
    return models._unless_vacuous(verdict, assumed)

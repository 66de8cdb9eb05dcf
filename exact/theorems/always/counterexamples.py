"""A candidate for a counterexample to a law: an ordinary ``Model``, whose own answers decide whether it is one."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import ceil, floor
from typing import NamedTuple

from exact.core.answers import Answer, Value, Verdict
from exact.core.certificates import Certificate
from exact.core.gambles import Gamble
from exact.core.parameters.expressions import rational_of
from exact.core.spaces import Space
from exact.core.tables import label, listed
from exact.core.terms import Apply, Sort, Term, number
from exact.errors import InconsistentError
from exact.models.desirability.assessments import Assessment, Kind, ResolvedAssessment
from exact.models.desirability.model import Model
from exact.numbers.rational_functions import SIGNS_OF_RELATION
from exact.numbers.rationals import text
from exact.numbers.vectors import sparse_json
from exact.theorems.always.families import subsets
from exact.theorems.always.laws import Law, LawTerm, spelled_with, with_values
from exact.theorems.always.naming import verbatim
from exact.theorems.always.unknowns import EXTREMES, NATURAL, QUALITIES, REGULAR, SIGNS

MAX_TRIALS = 120  # smaller candidates that are tried
MAX_SHOWN = 12
MAX_LISTED = 32  # outcomes, for the claim file to be part of the reason
_DENOMINATORS = (1, 2, 3, 4, 5, 10, 100)


class ValuedOutcome(NamedTuple):
    """An outcome of the law with a value of each arbitrary gamble. A precise model gives it a weight in some layer."""

    outcome: int
    values: tuple[Fraction, ...] = ()
    layer: int = 0
    weight: Fraction = Fraction(1)


class Judgement(NamedTuple):
    """An assessment, on formulas that hold no term."""

    kind: Kind
    gamble: Term
    given: Term | None = None
    bound: Fraction = Fraction(0)


def judgements(law: Law, place: int, values: Mapping[str, Fraction], *, barely: bool = False) -> Iterator[Judgement]:
    """The assessment by which a term has at least its value, as a lower prevision or as a truth value.

    A gamble that is ``barely`` weakly desirable is not desirable.
    """
    terms = {name: value for name, value in values.items() if name[0] == "t"}
    word, value = law.terms[place].word, values[f"t{place}"]
    gamble, given = law.terms[place].at(terms)
    if word in NATURAL:
        yield Judgement("lower" if SIGNS[word] > 0 else "upper", gamble, given, value)
    elif word in REGULAR:
        yield Judgement("lower", with_values(law.centred(place), terms))
    elif word == "almost_desirable" and value:
        yield _as_bound(gamble, given)
    elif word == "weakly_desirable" and value and barely:
        yield Judgement("lower", gamble)
        yield Judgement("lower", Apply("<", [gamble, number(0)], Sort.EVENT), None, Fraction(1, 100))
    elif word in QUALITIES and value:
        yield Judgement("desirable", gamble)


def _as_bound(gain: Term, given: Term | None) -> Judgement:
    """That a gamble is almost desirable, as the user assessed it."""
    if isinstance(gain, Apply) and gain.operator == "-":
        if (bound := rational_of(gain.parts[1])) is not None:
            return Judgement("lower", gain.parts[0], given, bound)
        if (bound := rational_of(gain.parts[0])) is not None:
            return Judgement("upper", gain.parts[1], given, bound)
    return Judgement("lower", gain, given)


@dataclass(frozen=True)
class Candidate:
    """The natural extension of some judgements on some points, at one value of the parameters and masses."""

    law: Law
    parameters: tuple[Fraction, ...]
    points: tuple[ValuedOutcome, ...]
    judged: tuple[Judgement, ...] = ()
    is_plain: bool = False  # whether to leave out the layers of a precise model, while they are being found

    @staticmethod
    def matching(
        law: Law,
        parameters: Sequence[Fraction],
        points: Iterable[ValuedOutcome],
        terms: Sequence[Fraction],
        *,
        barely: bool = False,
    ) -> Candidate:
        """The least model in which the terms have these values, if any has."""
        values = {f"t{place}": value for place, value in enumerate(terms)}
        judged = (each for place in range(len(terms)) for each in judgements(law, place, values, barely=barely))
        wanted = (each for each in judged if law.family != "precise" or each.kind == "desirable")
        return Candidate(law, tuple(parameters), tuple(sorted(set(points))), tuple(dict.fromkeys(wanted)))

    @cached_property
    def space(self) -> Space:
        """Given outcomes keep their names where a claim file can use them."""
        law = self.law
        names = [str(law.space.outcome(point.outcome)) for point in self.points]
        taken, prefix = {*law.arbitrary, *law.parameters, *law.naming.events}, "w"
        is_usable = all(name.isidentifier() and len(name) < 3 and name not in ("or", "in", "if") for name in names)
        if law.has_every_outcome and is_usable and len({*names} - taken - {"P", "p"}) == len(names):
            return Space(names)
        while any(name.startswith(prefix) for name in taken):
            prefix += "_"
        return Space([f"{prefix}{place}" for place in range(1, len(names) + 1)])

    @cached_property
    def _places(self) -> list[dict[str, Fraction]]:
        law, free = self.law, dict(zip(self.law.free, self.parameters))
        return [free | law.known_at(x.outcome) | {f"g{k}": y for k, y in enumerate(x.values)} for x in self.points]

    def table(self, formula: Term, terms: Mapping[str, Fraction] | None = None) -> Gamble:
        return self.space.gamble([self.law.number(formula, {**place, **(terms or {})}) for place in self._places])

    @cached_property
    def layers(self) -> list[dict[int, Fraction]]:
        """The measures of a precise model, each on what the earlier ones leave out."""
        levels = (
            sorted({point.layer for point in self.points}) if self.law.family == "precise" and not self.is_plain else []
        )
        weights = [{k: x.weight for k, x in enumerate(self.points) if x.layer == level} for level in levels]
        return [{place: weight / sum(each.values()) for place, weight in each.items()} for each in weights]

    @cached_property
    def _of_family(self) -> list[ResolvedAssessment]:
        """Those that the checker writes itself, in its order."""
        space, left, found = self.space, self.space.everything, []
        masses = dict(enumerate(self.parameters[len(self.law.parameters) :], 1))
        for event in masses:
            members = space.gamble([event >> place & 1 for place in range(len(space))]).as_event()
            found.append(ResolvedAssessment("lower", members, None, sum(masses[each] for each in subsets(event))))
        for layer in self.layers:
            found += [
                ResolvedAssessment("lower", space.event([space.outcome(x)]), left, mass) for x, mass in layer.items()
            ]
            left &= ~space.event(list(map(space.outcome, layer)))
        return found

    @cached_property
    def model(self) -> Model | None:
        """None if a condition is empty."""
        own = []
        for kind, gamble, given, bound in self.judged:
            if (
                condition := None if given is None else self.table(given).as_event()
            ) is not None and condition.is_empty:
                return None
            if (payoffs := self.table(gamble)).min() < 0 or kind != "desirable":
                own.append(Assessment(kind, payoffs, condition, bound))
        return Model(self.space, [*self._of_family, *own])

    def ask(self, model: Model, term: LawTerm, values: Mapping[str, Fraction]) -> tuple[Fraction, Answer | None] | None:
        gamble, *given = (self.table(each, values) for each in term.formulas)
        if term.word in EXTREMES:
            return Fraction(gamble.min() if term.word == "infimum" else gamble.max()), None
        if term.word in ("desirable", "weakly_desirable"):
            verdict: Verdict = (model.is_desirable if term.word == "desirable" else model.is_weakly_desirable)(gamble)
            return Fraction(bool(verdict)), verdict
        if given and given[0].max() == 0:
            return None
        ask = model.lower if SIGNS.get(term.word, 1) > 0 else model.upper
        value = ask(gamble, *(each.as_event() for each in given), rule="regular" if term.word in REGULAR else "natural")
        assert isinstance(value, Value)
        return Fraction(value >= 0 if term.word in QUALITIES else value), value

    @cached_property
    def _answers(self) -> tuple[dict[str, Fraction], list[Answer | None]] | None:
        values, answers = dict(zip(self.law.free, self.parameters)), []
        if (model := self.model) is None:
            return None
        try:
            for place, term in enumerate(self.law.terms):
                if (found := self.ask(model, term, values)) is None:
                    return None
                values[f"t{place}"] = found[0]
                answers.append(found[1])
        except InconsistentError:
            return None
        return values, answers

    @property
    def values(self) -> dict[str, Fraction] | None:
        """Of the parameters and the terms. None if the model is inconsistent, or a condition is empty."""
        return self._answers and self._answers[0]

    @cached_property
    def broken(self) -> Term | None:
        """A claim that is false here, if the assumptions are true."""
        law, values = self.law, self.values
        if any(
            value.denominator > 1 for name, value in zip(law.parameters, self.parameters) if name in law.ranges.whole
        ):
            return None
        if values is None or not all(law.number(each, values) for each in law.all_assumptions):
            return None
        return next((claim for claim in law.claims if law.number(claim, values) == 0), None)

    # Smaller ones

    def smallest(self) -> Candidate:
        """A counterexample from which no point or judgement can be dropped, if the trials suffice."""
        best, trials = self, MAX_TRIALS
        fewer = (Candidate._with_fewer_points, Candidate._with_fewer_judgements)
        for smaller in (*fewer, Candidate._with_fewer_points, Candidate._with_simpler_bounds):
            tried: set[Candidate] = set()
            while found := next((x for x in smaller(best) if _is_new(x, tried, trials) and x.broken), None):
                best = found
            trials = max(trials - len(tried), MAX_TRIALS // 4)
        return best

    def _with_fewer_points(self) -> Iterator[Candidate]:
        points, step = self.points, len(self.points)
        while step := step // 2:
            for start in range(0, len(points), step):
                kept = points[:start] + points[start + step :]
                if not self.law.has_every_outcome or len({point.outcome for point in kept}) == len(self.law.space):
                    yield replace(self, points=kept)

    def _with_fewer_judgements(self) -> Iterator[Candidate]:
        if len(self.judged) <= MAX_SHOWN:
            for place in reversed(range(len(self.judged))):
                yield replace(self, judged=self.judged[:place] + self.judged[place + 1 :])

    def _with_simpler_bounds(self) -> Iterator[Candidate]:
        for place, own in enumerate(self.judged):
            if own.bound.denominator > 10 and own.bound not in self.law.constants:
                for scale in (each for each in _DENOMINATORS if each < own.bound.denominator):
                    for rounded in (floor, ceil):
                        simpler = own._replace(bound=Fraction(rounded(own.bound * scale), scale))
                        yield replace(self, judged=(*self.judged[:place], simpler, *self.judged[place + 1 :]))

    # As it is written

    def certificate(self) -> Certificate:
        assert self._answers is not None
        assert self.model is not None
        proofs = (None if answer is None else answer.certificate for answer in self._answers[1])
        proof = {
            "parameters": list(map(text, self.parameters)),
            "points": [[point.outcome, *map(text, point.values)] for point in self.points],
            "assessments": self.model.subject.statement["assessments"][len(self._of_family) :],
            "answers": [each and [each.answer, each.proof] for each in proofs],
        }
        return Certificate(self.law.to_json(), False, proof | {"layers": list(map(sparse_json, self.layers))})

    def _literal(self, gamble: Gamble) -> str:
        values, names = list(gamble), list(map(str, self.space))
        if not set(values) <= {0, 1} or 1 not in values:
            return f"[{', '.join(map(text, values))}]"
        return f"{{{', '.join(name for name, value in zip(names, values) if value)}}}"

    def _pulled_back(self, gamble: Gamble) -> str:
        return self._literal(gamble.pulled_back(self.space, [point.outcome for point in self.points]))

    def _declarations(self, used: Container[str]) -> Iterator[str]:
        law, names = self.law, list(map(str, self.space))
        yield f"outcomes {', '.join(names)}"
        for name, event in ((name, event) for name, event in law.naming.events.items() if name in used):
            members = self._pulled_back(event)
            yield f"let {name} = {members if members[0] == '{' else f'not {self._literal(self.space.everything)}'}"
        for name, point in zip(names, self.points) if law.has_every_outcome and len(law.space) > 1 else ():
            if name != (own := label(law.space.outcome(point.outcome))):
                yield f"# {name} is {own}"
        for place, name in enumerate(law.arbitrary):
            yield f"let {name} = [{', '.join(text(point.values[place]) for point in self.points)}]"
        yield from (f"let {name} = {text(value)}" for name, value in zip(law.parameters, self.parameters))

    def _assumptions(self, names: Mapping[str, Term]) -> Iterator[str]:
        assert self.model is not None
        for each in self._of_family:
            parts = (x for x in self._of_family if x is not each and (each.gamble - x.gamble).min() >= 0)
            is_implied = each.given is None and (each.gamble.min() == 1 or any(x.bound == each.bound for x in parts))
            if each.bound and not is_implied:
                given = "" if each.given in (None, self.space.everything) else f" | {self._literal(each.given)}"
                relation = ">=" if each.given is None else "="
                yield f"assume P({self._literal(each.gamble)}{given}) {relation} {text(each.bound)}"
        for kind, gamble, condition, bound in self.judged:
            asked = " | ".join(spelled_with(each, names) for each in (gamble, condition) if each is not None)
            if kind == "desirable":
                if self.table(gamble).min() < 0:
                    yield f"assume desirable({asked})"
            elif (found := self.ask(self.model, LawTerm(kind, gamble, condition), {})) and found[0] == bound:
                yield f"assume {kind}({asked}) = {text(bound)}"
            else:
                yield f"assume P({asked}) {'>=' if kind == 'lower' else '<='} {text(bound)}"

    def claim_file(self) -> str:
        """A file in which the same claim is refuted by natural extension."""
        law = self.law
        assert self.broken is not None
        names = law.spelling([law.naming.term(gamble) or verbatim(self._pulled_back(gamble)) for gamble in law.known])
        lines = [*self._assumptions(names), f"claim {spelled_with(self.broken, names)}"]
        return "\n".join([*self._declarations(re.findall(r"\w+", " ".join(lines))), *lines])

    def _sides(self, claim: Term, values: Mapping[str, Fraction]) -> str:
        """Of the comparison that fails, unless each is a single term or a number."""
        if isinstance(claim, Apply) and claim.operator == "implies":
            claim = claim.parts[1]
        if (
            not isinstance(claim, Apply)
            or claim.operator not in SIGNS_OF_RELATION
            or not any(x.parts for x in claim.parts)
        ):
            return ""
        left, right = (label(self.law.number(side, values)) for side in claim.parts)
        return f". So the left side is {left} and the right side is {right}"

    def reason(self) -> str:
        law, values = self.law, self.values
        assert values is not None
        assert self.broken is not None
        said = [f"{name} is {text(value)}" for name, value in zip(law.parameters, self.parameters)]
        for place in (place for place in law.terms_in([self.broken]) if place in law.places.values()):
            value = values[name := f"t{place}"]
            shown = str(bool(value)).lower() if law.terms[place].word in QUALITIES else text(value)
            said.append(f"{law.names[name]} is {shown}")
        opening = (
            f"it fails in a model where {listed(said, len(said), MAX_SHOWN)}" if said else "it fails in every model"
        )
        opening += self._sides(self.broken, values)
        if len(self.points) > MAX_LISTED:
            return f"{opening}. That model has {len(self.points):,} outcomes, and is in the certificate"
        return "\n".join([f"{opening}. As a claim file:", *(f"  {line}" for line in self.claim_file().split("\n"))])


def _is_new(candidate: Candidate, tried: set[Candidate], most: int) -> bool:
    is_new = candidate not in tried and len(tried) < most
    tried.add(candidate)
    return is_new

"""The same assessments at every length, and the search for the first length at which they fail."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from exact.core.answers import Evidence, Later, Value, Verdict
from exact.core.certificates import Certificate, Json
from exact.core.gambles import Gamble
from exact.core.measures import Measure
from exact.core.parameters.formulas import scalar
from exact.core.progress import track
from exact.core.variables.counts import count_vectors
from exact.core.variables.layouts import layout_of
from exact.core.variables.numbered import Variables
from exact.models.desirability import explanations as say
from exact.models.desirability.assessments import AssessmentsLike, ResolvedAssessment
from exact.models.desirability.model import Model, rebuilt
from exact.models.exchangeability.frames import ENDLESS, CountFrame, Group
from exact.models.exchangeability.mixtures import MixtureFrame, candidates, mixture_proof
from exact.numbers.rational_functions import current_point
from exact.numbers.rationals import whole
from exact.numbers.rings import stand_in

BUDGET = 200_000  # count vectors

_LONGER = 4  # times the least length, with parameters. Each length may cut their range into more pieces
_MOST_POINTS = 2000
_MOST_PRODUCTS = 200_000  # points times the terms of one polynomial


@dataclass(frozen=True)
class ExchangeableFamily:
    """Assessments on exchangeable variables whose number is left open. The frame holds what was observed."""

    frame: CountFrame
    assessments: tuple[ResolvedAssessment, ...]

    @staticmethod
    def of(variables: Variables, assessments: AssessmentsLike) -> ExchangeableFamily:
        frame = CountFrame(variables.space, None, (Group(variables.name, variables.space, ENDLESS),))
        read = frame.read(assessments)
        return ExchangeableFamily(frame, tuple(replace(each, bound=stand_in(scalar(each.bound))) for each in read))

    @property
    def group(self) -> Group:
        return self.frame.groups[0]

    @property
    def prior(self) -> ExchangeableFamily:
        return ExchangeableFamily(CountFrame(self.frame.space, None, (self.group._replace(seen=()),)), self.assessments)

    def _gambles(self, *asked: Gamble | None) -> list[Gamble]:
        assessed = (each for assessment in self.assessments for each in (assessment.gamble, assessment.given))
        return [gamble for gamble in (*assessed, *asked, self.frame.observed) if gamble is not None]

    def least(self, *asked: Gamble | None) -> int:
        """The shortest length that holds every variable that is named."""
        last = (part.spans[-1][1] for gamble in self._gambles(*asked) for part in layout_of(gamble).parts)
        return max([sum(self.group.seen) + 1, *last])

    def lengths(self, least: int, most: int | None, budget: int) -> Iterator[int]:
        """Doubling lengths from ``least`` on, up to ``most`` or the last one within the budget."""
        categories, budget = len(self.group.base), min(whole(budget, "the budget", least=1), 10**18)
        last = bisect_right(range(budget), budget, key=lambda total: count_vectors(total, categories)) - 1
        last = min(last, most or (_LONGER * least if current_point() else last))
        yield least
        while least < last:
            yield (least := min(2 * least, last))

    def model_on(self, prior: CountFrame) -> Model:
        seen = replace(prior, observed=self.frame.observed, groups=(prior.groups[0]._replace(seen=self.group.seen),))
        return rebuilt(prior, self.assessments, prior if seen == prior else seen)

    def finite(self, length: int) -> Model:
        return self.model_on(CountFrame.of(self.prior.group._replace(length=length)))

    def mixed(self, length: int, hints: Iterable[Measure], *asked: Gamble | None) -> Model:
        """The model on some mixtures, chosen with the help of measures on count vectors."""
        terms = max((gamble.space.size for gamble in self._gambles(*asked)), default=1)
        points = candidates(self.group.base, length, min(_MOST_POINTS, _MOST_PRODUCTS // terms), hints)
        return self.model_on(MixtureFrame(points, None, self.prior.frame.groups))

    def problem(self, kind: str, model: Model) -> Json:
        """The problem as certificates state it, with the assessments of any of the family's models."""
        return {"kind": f"exchangeability.{kind}", "model": model.subject.statement | {"frame": self.frame.to_json()}}


def layers_of(answer: Value | Verdict) -> tuple[Measure, ...]:
    """The measures behind an answer. Consistency with no assessments may need none."""
    return answer.layers if "layers" in answer.evidence.witnesses else ()


def is_extendable(family: ExchangeableFamily, length: int | None, budget: int) -> Verdict:
    least = family.least()
    asked = None if length is None else whole(length, "the length, which must hold every assessed variable,", least)
    longest = None
    for total in track(family.lengths(least, asked, budget), "Trying longer sequences"):
        model = family.finite(total)
        consistent = model.avoids_nonpositivity()
        if not consistent:
            return _first_failure(family, asked, longest, total)
        if total == asked:
            return _extendable(family, asked, total, model)
        mixed = family.mixed(total, layers_of(consistent))
        if mixed.avoids_nonpositivity():
            return _extendable(family, asked, total, mixed)
        longest = total
    reason = (
        f"the assessments are consistent for {longest} exchangeable variables, but no mixture of independent "
        "draws was found for them, and a longer sequence is past the budget"
    )
    return Verdict(None, Evidence(None, reason, reached=longest))


def _certificate(family: ExchangeableFamily, model: Model, asked: int | None, holds: bool, proof: Json) -> Certificate:
    return Certificate(family.problem("extendable", model) | ({"length": str(asked)} if asked else {}), holds, proof)


def _extendable(family: ExchangeableFamily, asked: int | None, total: int, model: Model) -> Verdict:
    consistent, mixes = model.avoids_nonpositivity(), isinstance(model.subject.frame, MixtureFrame)

    def certify() -> Certificate:
        proof = consistent.certificate.proof
        if mixes:
            proof = {"length": total} | mixture_proof(model.space, consistency=proof["layers"])
        return _certificate(family, model, asked, True, proof)

    def reason() -> str:
        where = "at every length, as a mixture of independent draws" if mixes else f"for {total} variables"
        return f"{where}, {consistent.reason}"

    return Verdict(True, Evidence(certify, reason, consistent.explain, layers=Later(lambda: layers_of(consistent))))


def _first_failure(family: ExchangeableFamily, asked: int | None, longest: int | None, failing: int) -> Verdict:
    while longest and longest + 1 < failing:
        middle = (longest + failing) // 2
        longest, failing = (middle, failing) if family.finite(middle).avoids_nonpositivity() else (longest, middle)
    model = family.finite(failing)
    loss = model.avoids_nonpositivity()

    def certify() -> Certificate:
        before = {"consistency": family.finite(longest).subject.consistency} if longest else {}
        return _certificate(family, model, asked, False, {"length": failing, **loss.certificate.proof, **before})

    opening = f"{longest} exchangeable variables are the most: " if longest else "no length will do: "

    def reason() -> str:
        return f"{opening}for {failing}, {loss.reason}"

    def explain() -> str:
        return say.paragraphs(f"{opening}these bets lose on {failing}, and so on any more.", loss.explain())

    return Verdict(False, Evidence(certify, reason, explain, longest=longest, length=failing, stakes=loss.stakes))

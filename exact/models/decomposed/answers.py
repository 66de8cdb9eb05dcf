"""The answers of a decomposed model, with their certificates and their reasons."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial

from exact.core.answers import Evidence, Later, Value, Verdict, Words
from exact.core.certificates import Certificate, Json
from exact.core.interface import Loss, Side
from exact.core.measures import Measure
from exact.core.tables import listed
from exact.core.variables import Variable, VariableEvent, VariableGamble
from exact.errors import InconsistentError, InputError
from exact.models.decomposed.assessed import DecomposedAssessments
from exact.models.decomposed.cone import Tight, TreeCone
from exact.models.desirability.assessments import by_assessment
from exact.models.desirability.cone import Lower
from exact.models.desirability.explanations import paragraphs
from exact.models.desirability.witnesses import Combination, Layers, Limit
from exact.numbers.rationals import shorten, text, with_decimal
from exact.numbers.vectors import Sparse

_MOST_LINES = 200

Witness = Combination | Layers | Limit


@dataclass(frozen=True, eq=False)
class DecomposedSolver:
    """Some assessments, updated on the event ``observed`` if there is one."""

    assessed: DecomposedAssessments
    observed: VariableEvent | None = None

    @cached_property
    def statement(self) -> Json:
        """The model as certificates state it."""
        frame = {"type": "variables", "variables": self.assessed.written_variables}
        observed = {} if self.observed is None else {"observed": self.assessed.state(self.observed)["gamble"]}
        return {"frame": frame | observed, "assessments": self.assessed.written_assessments}

    def _certificate(self, kind: str, query: Json, answer: object, proof: Json) -> Certificate:
        return Certificate({"kind": f"variables.{kind}", "model": self.statement, **query}, answer, proof)

    def _proof(self, cone: TreeCone, *witnesses: Witness) -> Json:
        """About a consistent model."""
        return {"consistency": self.assessed.consistency} | _written(cone, *witnesses)

    # Witnesses and words

    def _marginals(self, cone: TreeCone, layer: Sparse) -> dict[Variable, Measure]:
        """A variable that is in no bag may have any measure, and gets all mass on its first value."""
        found = cone.junction.marginals(cone.findings.masses(layer))
        variables = enumerate(self.assessed.circuit.variables)
        return {each: Measure.from_sparse(each.space, found.get(place, {0: Fraction(1)})) for place, each in variables}

    def _measure(self, cone: TreeCone, layer: Sparse) -> str:
        marginals = self._marginals(cone, layer)
        shown = listed((shorten(f"{name} {own}") for name, own in marginals.items()), len(marginals), most=3)
        return f"a measure on a tree decomposition of width {cone.junction.tree.width}, with the marginals {shown}"

    def _bets(self, stakes: Sparse, most: int = 6) -> str:
        terms = (f"{shorten(text(stakes[index]))} × [{self.assessed.assessments[index]}]" for index in sorted(stakes))
        return listed(terms, len(stakes), most=most)

    def _told(self, cone: TreeCone, witness: Witness) -> str:
        if isinstance(witness, Layers):
            layers = enumerate(witness.masses, 1)
            return paragraphs(*(f"  layer {place}: {self._measure(cone, layer)}" for place, layer in layers))
        return f"  the bets: {self._bets(witness.stakes, _MOST_LINES) or 'none'}"

    def _evidence(
        self, certify: Callable[[], Certificate], reason: Words, cone: TreeCone, *witnesses: Witness, **details: object
    ) -> Evidence:
        for witness in witnesses:
            if not isinstance(witness, Layers):
                details["stakes"] = Later(partial(by_assessment, self.assessed.assessments, witness.stakes))
            elif witness.masses:
                details["marginals"] = Later(partial(self._marginals, cone, witness.masses[-1]))

        def explain() -> str:
            told = (self._told(cone, witness) for witness in witnesses)
            return paragraphs(f"In short: {evidence.reason}.", *told, _HOW)

        evidence = Evidence(certify, reason, explain, **details)
        return evidence

    # Losses

    def require_consistent(self) -> None:
        if isinstance(self.assessed.cone.nonpositivity, Combination):
            raise InconsistentError(DecomposedSolver(self.assessed).avoids("nonpositivity"))

    def only_cancels(self) -> bool:
        """Whether the model is inconsistent, but the bets that show it add up to exactly zero."""
        cone = self.assessed.cone
        found = None if self.observed is not None else cone.nonpositivity
        return isinstance(found, Combination) and cone.least(cone.payoff_of(found.stakes)) == 0

    def avoids(self, loss: Loss) -> Verdict:
        """Unless the model ``only_cancels``, it avoids partial loss exactly if it is consistent."""
        cone = self.assessed.cone
        if self.observed is not None:  # the update of a consistent model avoids all three
            self.require_consistent()
            loss, cone = "nonpositivity", self.assessed.ask([], self.observed).cone
        found = cone.sure_loss if loss == "sure_loss" else cone.nonpositivity
        holds = isinstance(found, Layers)

        def reason() -> str:
            if isinstance(found, Combination):
                payoff = cone.payoff_of(found.stakes)
                if cone.least(-payoff) > 0:
                    return f"the bets {self._bets(found.stakes)} incur a sure loss"
                fate = "incur a partial loss" if cone.least(payoff) else "never gain"
                return f"the bets {self._bets(found.stakes)} {fate}"
            if len(found.masses) == 1:
                return f"every assessment is respected by {self._measure(cone, found.masses[0])}"
            return f"{len(found.masses)} layers of measures rule out every losing combination"

        certify = lambda: self._certificate(f"avoids_{loss}", {}, holds, _written(cone, found))  # noqa: E731
        return Verdict(holds, self._evidence(certify, reason, cone, found))

    # Coherence

    def _tightness(self) -> Iterator[Tight | tuple[int, Lower]]:
        kinds = enumerate(each.kind for each in self.assessed.assessments)
        return self.assessed.cone.tightness([index for index, kind in kinds if kind in ("lower", "upper")])

    def _bound(self, index: int, lower: Lower) -> Fraction:
        return -lower.value if self.assessed.assessments[index].kind == "upper" else lower.value

    def raised(self) -> dict[int, Fraction]:
        """The natural extension of each assessed bound that is not tight, by its position."""
        self.require_consistent()
        return {each[0]: self._bound(*each) for each in self._tightness() if not isinstance(each, Tight)}

    def is_coherent(self) -> Verdict:
        consistent, cone = self.avoids("nonpositivity"), self.assessed.cone
        if self.observed is not None:  # it states no bounds of its own
            return consistent
        if isinstance(loss := cone.nonpositivity, Combination):
            certify = lambda: self._certificate("coherent", {}, False, _written(cone, loss))  # noqa: E731
            reason = lambda: f"inconsistent: {consistent.reason}"  # noqa: E731
            return Verdict(False, self._evidence(certify, reason, cone, loss, raised={}))
        groups = []
        for found in self._tightness():
            if not isinstance(found, Tight):
                return self._incoherent(*found)
            groups.append(found)

        def certify_tight() -> Certificate:
            tight = [cone.written(layers) | {"assessments": bets} for layers, bets in groups]
            return self._certificate("coherent", {}, True, self._proof(cone) | {"tight": tight})

        layers = (group.layers for group in groups[:_MOST_LINES])
        words = "consistent, and each assessed bound is attained"
        explained = self._evidence(certify_tight, words, cone, *layers)
        return Verdict(True, Evidence(certify_tight, words, explained.explain, raised={}))

    def _incoherent(self, index: int, lower: Lower) -> Verdict:
        """The first bound that is found to be raised settles it. The others are looked for on request."""
        cone, assessments, value = self.assessed.cone, self.assessed.assessments, self._bound(index, lower)
        stated = assessments[index]

        def certify() -> Certificate:
            found = lower.below.to_json() | cone.written(lower.above) | {"value": text(value)}
            proof = self._proof(cone) | {"raised": {str(index): found}, "tight": []}
            return self._certificate("coherent", {}, False, proof)

        moves = "falls" if stated.kind == "upper" else "rises"
        reason = f"consistent, but {stated} is not tight: {text(stated.bound)} {moves} to {shorten(text(value), 400)}"
        raised = Later(lambda: {assessments[place]: bound for place, bound in self.raised().items()})
        return Verdict(False, self._evidence(certify, reason, cone, lower.below, raised=raised))

    # Previsions

    def previsions(
        self, side: Side, gambles: Sequence[VariableGamble], given: VariableEvent | None, rule: str
    ) -> list[Value]:
        cone, gains, weight = self.assessed.ask(gambles, given, self.observed)
        if weight is not None and cone.least(-weight) == 0:
            raise InputError(f"the condition is empty: no outcome satisfies {self._condition(given)}")
        if weight is not None or not cone.unconditional or not gambles:  # otherwise any optimum proves it
            self.require_consistent()
        prices = cone.regular_prices(weight) if rule == "regular" and weight is not None else cone.prices(weight)
        null, values = None, []
        for gamble, gain in zip(gambles, gains):
            lower = prices.lower(-gain if side == "upper" else gain)
            if isinstance(lower, Combination):  # no measure reaches the condition
                self.require_consistent()
                null, prices = lower, cone.prices(weight)
                lower = cone.lower(-gain if side == "upper" else gain, weight)
            values.append(self._prevision(side, gamble, given, rule, cone, lower, null))
        return values

    def _condition(self, given: VariableEvent | None) -> str:
        return " and ".join(str(event) for event in (given, self.observed) if event is not None)

    def _prevision(
        self,
        side: Side,
        gamble: VariableGamble,
        given: VariableEvent | None,
        rule: str,
        cone: TreeCone,
        lower: Lower,
        null: Combination | None,
    ) -> Value:
        value, below, above = -lower.value if side == "upper" else lower.value, lower.below, lower.above

        def certify() -> Certificate:
            proof = self._proof(cone, below, above) | ({"null": null.to_json()} if null else {})
            return self._certificate(side, self.assessed.state(gamble, given) | {"rule": rule}, text(value), proof)

        def reason() -> str:
            condition = self._condition(given)
            words = f"attained by {self._measure(cone, above.masses[-1])}"
            if condition:
                words += f", conditioned on {condition}"
            return words + (", after the condition has had probability 0" if len(above.masses) > 1 else "")

        return Value(value, self._evidence(certify, reason, cone, below, above))

    # Desirability

    def is_desirable(self, gamble: VariableGamble, kind: str = "desirable") -> Verdict:
        """Whether it is desirable. For the kind ``weakly_desirable``, a yes says that it is desirable or zero."""
        self.require_consistent()
        cone, [gain], _ = self.assessed.ask([gamble], self.observed)
        found = cone.membership(gain)
        if kind != "desirable" and found == Layers([]):
            found = Combination({})
        holds = isinstance(found, Combination)

        def reason() -> str:
            if isinstance(found, Combination):
                return (
                    f"it pays at least as much as the bets {self._bets(found.stakes)}"
                    if found.stakes
                    else "it never loses"
                )
            if not found.masses:
                return "the zero gamble is not desirable"
            expectation = shorten(text(gain.weigh(last := found.masses[-1]) / last[0]))
            return f"it has the expectation {expectation} under {self._measure(cone, last)}"

        certify = lambda: self._certificate(kind, self.assessed.state(gamble), holds, self._proof(cone, found))  # noqa: E731
        lower = Later(lambda: self.previsions("lower", [gamble], None, "natural")[0])
        return Verdict(holds, self._evidence(certify, reason, cone, found, lower=lower))

    def by_lower_prevision(self, gamble: VariableGamble, kind: str) -> Verdict:
        """Whether the lower prevision is 0, for the kind ``marginally_desirable``, or else at least 0."""
        [lower] = self.previsions("lower", [gamble], None, "natural")
        holds = lower == 0 if kind == "marginally_desirable" else lower >= 0

        def certify() -> Certificate:
            proof = {"value": text(lower), **lower.certificate.proof}
            return self._certificate(kind, self.assessed.state(gamble), holds, proof)

        reason = lambda: f"its lower prevision is {with_decimal(lower)}, {lower.reason}"  # noqa: E731
        return Verdict(holds, Evidence(certify, reason, lower.explain, lower=lower))


def _written(cone: TreeCone, *witnesses: Witness) -> Json:
    proof: Json = {"tree": cone.junction.tree.written}
    for witness in witnesses:
        proof |= cone.written(witness) if isinstance(witness, Layers) else witness.to_json()
    return proof


_HOW = (
    "The certificate has the tree, each stake, and each measure as a table on each bag. Tables that agree where bags "
    "overlap are those of a joint measure, and one pass over the tree finds the most that the bets can pay."
)

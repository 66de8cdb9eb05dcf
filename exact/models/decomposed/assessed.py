"""Assessments on variables, and the tree and the cone that each question about them needs."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, cast

from exact.core.arithmetic import is_rational
from exact.core.certificates import Json
from exact.core.tables import label
from exact.core.variables import Variable, VariableGamble
from exact.models.decomposed.blocks import BlockAssignment
from exact.models.decomposed.cone import SplitBet, TreeCone
from exact.models.decomposed.gates import Circuit, Gate
from exact.models.decomposed.junction import Junction
from exact.models.decomposed.trees import TooWide, Tree, decompose
from exact.models.desirability.assessments import ResolvedAssessment
from exact.models.desirability.witnesses import Layers
from exact.numbers.rationals import rational, text
from exact.numbers.vectors import Vector

# A term on at most so many variables gets a bag that holds them all. One on more is worked out by running values,
# which widen the tree by little wherever its variables are. An assessment's variables tend to belong together.
WHOLE_ASSESSMENT, WHOLE_QUERY = 10, 4


class _Prior(NamedTuple):
    """The assessments alone, with the terms that are kept whole."""

    bets: list[SplitBet]
    cliques: set[frozenset[int]]
    tree: Tree
    useful: list[Sequence[BlockAssignment]]


class ConeQuery(NamedTuple):
    """A cone, with the gambles of a question called off outside their condition, and that condition."""

    cone: TreeCone
    gains: list[Vector]
    weight: Vector | None


class DecomposedAssessments:
    """What a model and all its updates share. No bag may have more than ``largest_bag`` joint values."""

    def __init__(
        self, variables: Sequence[Variable], assessments: Sequence[ResolvedAssessment], largest_bag: int
    ) -> None:
        self.circuit, self.assessments, self._largest_bag = Circuit(variables), assessments, largest_bag
        self._gates = [(self.circuit.read(gamble), self.condition(given)) for gamble, given in map(_about, assessments)]
        self._priors: dict[int, _Prior] = {}

    def condition(self, *events: VariableGamble | None) -> Gate:
        """The gate of all the events."""
        return self.circuit.product(self.circuit.read(event) for event in events if event is not None)

    def _split(self, gamble: Gate, condition: Gate, limit: int) -> SplitBet:
        circuit = self.circuit
        weight = None if condition is circuit.one else circuit.summands(condition, limit)
        return SplitBet(circuit.summands(circuit.product([condition, gamble]), limit), weight)

    def _cliques(self, bets: Sequence[SplitBet], limit: int) -> set[frozenset[int]]:
        terms = {term for bet in bets for term in bet.terms}
        return {clique for term in terms for clique in self.circuit.cliques(term, limit)}

    def _prior(self, limit: int) -> _Prior:
        if limit not in self._priors:
            bets = []
            for assessment, gates in zip(self.assessments, self._gates):
                gain, weight, *_ = self._split(*gates, limit)
                price = rational(assessment.bound)
                if assessment.kind == "upper":
                    gain, price = {term: -factor for term, factor in gain.items()}, -price
                bets.append(SplitBet(gain, weight, price, closed=assessment.kind == "desirable"))
            cliques = self._cliques(bets, limit)
            self._priors[limit] = _Prior(bets, cliques, self._tree(cliques), [])
        return self._priors[limit]

    def _tree(self, cliques: set[frozenset[int]]) -> Tree:
        return decompose(cliques, self.circuit.sizes, self._largest_bag)

    def ask(self, gambles: Sequence[VariableGamble], *conditions: VariableGamble | None) -> ConeQuery:
        """The cone for some gambles, given all the conditions."""
        condition = self.condition(*conditions)
        gates = list(map(self.circuit.read, gambles)) or [self.circuit.one]
        try:
            return self._ask(gates, condition, WHOLE_ASSESSMENT, WHOLE_QUERY)
        except TooWide as first:
            if max((len(gamble.scope | given.scope) for gamble, given in self._gates), default=0) <= WHOLE_QUERY:
                raise
            try:
                return self._ask(gates, condition, WHOLE_QUERY, WHOLE_QUERY)
            except TooWide:
                raise first from None

    def _ask(self, gambles: Sequence[Gate], condition: Gate, assessed_limit: int, limit: int) -> ConeQuery:
        prior = self._prior(assessed_limit)
        queries = [self._split(gamble, condition, limit) for gamble in gambles]
        tree, cliques = prior.tree, self._cliques(queries, limit)
        if any(tree.home(clique) is None for clique in cliques):
            tree = self._tree(prior.cliques | cliques)
        junction = Junction(self.circuit, tree, (term for bet in [*prior.bets, *queries] for term in bet.terms))
        has_same_entries = tree is prior.tree and all(tree.home(x.scope) is not None for q in queries for x in q.terms)
        cone = TreeCone(junction, prior.bets, prior.useful if has_same_entries else [])
        bets = list(map(cone.bet, queries))
        return ConeQuery(cone, [bet.gain for bet in bets], bets[0].weight)

    @cached_property
    def cone(self) -> TreeCone:
        """For questions about the assessments themselves."""
        return self.ask([]).cone

    @cached_property
    def consistency(self) -> Json:
        """The proof that the model avoids non-positivity, which it must."""
        assert isinstance(self.cone.nonpositivity, Layers)
        return {"tree": self.cone.junction.tree.written} | self.cone.written(self.cone.nonpositivity)

    def state(self, gamble: VariableGamble, given: VariableGamble | None = None) -> Json:
        """The keys of a problem that state a gamble and its condition."""
        stated = {"gamble": gamble} | ({} if given is None else {"given": given})
        return {key: self.circuit.to_json(self.circuit.read(each)) for key, each in stated.items()}

    @cached_property
    def written_variables(self) -> list[Json]:
        def entry(value: object) -> object:
            return text(value) if is_rational(value) else {"label": value if isinstance(value, str) else label(value)}

        return [{"name": str(each), "values": list(map(entry, each.space))} for each in self.circuit.variables]

    @cached_property
    def written_assessments(self) -> list[Json]:
        return [each._stated(self.state(*_about(each))) for each in self.assessments]


def _about(assessment: ResolvedAssessment) -> tuple[VariableGamble, VariableGamble | None]:
    """Its gamble and its condition, which the model has put on its variables."""
    return cast("VariableGamble", assessment.gamble), cast("VariableGamble | None", assessment.given)
